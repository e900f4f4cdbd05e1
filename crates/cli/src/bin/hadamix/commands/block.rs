//! `hadamix block`.

use hadamix::raw::Stream;
use hadamix::{Cipher, Direction, Mode};
use serde::Serialize;

use crate::cipher_args::{CipherArgs, direction_name};
use crate::error::{Error, Result};
use crate::key_args::hex_argument;
use crate::print::Format;

/// Encrypt or decrypt single blocks, and print one line of hex for each
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hadamix block encrypt --cipher scheme1 --key 000102030405060708090a0b0c0d0e0f \\
      00112233445566778899aabbccddeeff
  hadamix block decrypt --cipher aes --key-file my.key --trace 00112233445566778899aabbccddeeff
  hadamix block encrypt --matrix 'had(01,02,04,06)' --no-shift-rows --key-file my.key \\
      00112233445566778899aabbccddeeff")]
pub(crate) struct Args {
    /// Which way to run the cipher
    #[arg(value_parser = direction_name())]
    direction: Direction,
    /// Whole blocks: 16 bytes each, or 32 for falcon
    #[arg(value_name = "HEX", required = true)]
    blocks: Vec<String>,
    /// Show the state after each step of each round
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    cipher: CipherArgs,
}

#[derive(Serialize)]
struct Report {
    blocks: Vec<Block>,
}

#[derive(Serialize)]
struct Block {
    input: String,
    output: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    trace: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    round: usize,
    step: String,
    state: String,
}

pub(crate) fn run(args: Args) -> Result {
    let direction = args.direction;
    let cipher = args.cipher.build()?;
    let inputs = read_blocks(&args.blocks, cipher.block_size())?;
    let blocks = inputs
        .chunks(cipher.block_size())
        .map(|input| transform(&cipher, direction, input, args.trace))
        .collect::<Result<_>>()?;
    let report = Report { blocks };
    args.format.report(&report, || {
        report.blocks.iter().map(Block::to_text).collect::<String>()
    })
}

/// Each argument is whole blocks, or else the arguments are equal groups of bytes, as a shell
/// splits unquoted hex. A short block beside a long one is a slip, and is not joined to it.
fn read_blocks(arguments: &[String], block_size: usize) -> Result<Vec<u8>> {
    let mut groups = Vec::new();
    for (text, number) in arguments.iter().zip(1..) {
        groups.push(hex_argument(&format!("HEX argument {number}"), text)?);
    }
    let is_whole = |bytes: &[u8]| !bytes.is_empty() && bytes.len().is_multiple_of(block_size);
    let joined = groups.concat();
    let is_split = is_whole(&joined)
        && groups
            .iter()
            .all(|group| group.len() == groups[0].len() && group.len() <= 8);
    match groups.iter().zip(1..).find(|(group, _)| !is_whole(group)) {
        Some((group, number)) if !is_split => Err(Error::usage(format!(
            "HEX argument {number} has {} bytes, and a block has {block_size} ({} hex digits)",
            group.len(),
            2 * block_size
        ))
        .hint("give whole blocks; `hadamix raw` takes data of any length")),
        _ => Ok(joined),
    }
}

fn transform(cipher: &Cipher, direction: Direction, input: &[u8], trace: bool) -> Result<Block> {
    let mut output = input.to_vec();
    Stream::new(cipher, Mode::Ecb, direction, None)?.apply(&mut output)?;
    let steps = if trace {
        cipher.trace(direction, input)?
    } else {
        Vec::new()
    };
    let trace = steps
        .into_iter()
        .map(|step| Step {
            round: step.round,
            step: step.name,
            state: hex::encode(step.state),
        })
        .collect();
    Ok(Block {
        input: hex::encode(input),
        output: hex::encode(output),
        trace,
    })
}

impl Block {
    fn to_text(&self) -> String {
        let width = self
            .trace
            .iter()
            .map(|step| step.step.len())
            .max()
            .unwrap_or(0);
        let steps = self.trace.iter().map(|Step { round, step, state }| {
            format!("round {round:2}  {step:width$}  {state}\n")
        });
        steps.chain([format!("{}\n", self.output)]).collect()
    }
}
