//! `hadamix man`.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

use crate::error::Result;
use crate::output::OutputArgs;

/// Print the manual page, which covers every command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix man -o hadamix.1
  hadamix man | man -l -")]
pub(crate) struct Args {
    #[command(flatten)]
    output: OutputArgs,
}

pub(crate) fn run(args: Args, program: Command) -> Result {
    let output = args.output.open(&[])?;
    let mut root = program.disable_help_subcommand(true);
    root.build();
    let (mut page, man) = (Vec::new(), Man::new(root.clone()));
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    write_examples(&root, &mut page)?;
    write_subcommands(&root, &mut page)?;
    output.write_and_commit(&page)
}

/// One section for each command that does work, with the generator's sections one level down.
fn write_subcommands(parent: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    for command in parent.get_subcommands() {
        if command.has_subcommands() {
            write_subcommands(command, page)?;
            continue;
        }
        let (mut body, man) = (Vec::new(), Man::new(command.clone()));
        man.render_synopsis_section(&mut body)?;
        man.render_description_section(&mut body)?;
        man.render_options_section(&mut body)?;
        let name = command.get_bin_name().unwrap_or(command.get_name());
        writeln!(page, ".SH \"{}\"", name.to_uppercase())?;
        page.extend(
            String::from_utf8_lossy(&body)
                .replace("\n.SH ", "\n.SS ")
                .bytes(),
        );
        write_examples(command, page)?;
    }
    Ok(())
}

/// The generator would join the lines of the examples into one paragraph.
fn write_examples(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let text = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let text = text
        .replace('\\', r"\e")
        .replace('-', r"\-")
        .replace('\'', r"\(aq");
    writeln!(page, ".PP\n.nf\n{text}\n.fi")
}
