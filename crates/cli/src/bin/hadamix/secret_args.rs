//! The key or passphrase of `encrypt` and `decrypt`.

use std::io::Read;
use std::path::{Path, PathBuf};

use hadamix::container::{self, Decryptor, KEY_SIZE, Secret, check_passphrase, old_secrets};
use hadamix::{Direction, text};
use zeroize::Zeroizing;

use crate::error::{About, Error, Result};
use crate::input::names_stdin;
use crate::key_args::{Decoder, KeyFormat, read_key_file, read_secret_file};
use crate::{escape, print, prompt};

#[derive(clap::Args)]
#[command(next_help_heading = "Secret", group = clap::ArgGroup::new("secret").required(true))]
pub(crate) struct SecretArgs {
    /// Use the 256-bit key in a file of at most 64 KiB, as `keygen` writes it
    #[arg(long, value_name = "FILE", group = "secret")]
    key_file: Option<PathBuf>,
    /// What the key file holds [default: hex]
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["passphrase", "passphrase_file"])]
    key_format: Option<KeyFormat>,
    /// Ask for a passphrase on the terminal
    #[arg(long, group = "secret")]
    passphrase: bool,
    /// Use the passphrase in a file of one line and at most 64 KiB
    #[arg(long, value_name = "FILE", group = "secret")]
    passphrase_file: Option<PathBuf>,
}

pub(crate) enum OwnedSecret {
    Key(Zeroizing<[u8; KEY_SIZE]>),
    Passphrase(Zeroizing<String>),
}

impl OwnedSecret {
    pub(crate) fn get(&self) -> Secret<'_> {
        match self {
            Self::Key(key) => Secret::Key(key),
            Self::Passphrase(passphrase) => Secret::Passphrase(passphrase),
        }
    }
}

impl SecretArgs {
    pub(crate) fn file(&self) -> Option<&Path> {
        self.key_file.as_deref().or(self.passphrase_file.as_deref())
    }

    pub(crate) fn is_passphrase(&self) -> bool {
        self.key_file.is_none()
    }

    /// Catches `--passphrase WORDS`, where the words would be printed as a missing file's name.
    pub(crate) fn check_input(&self, input: &Path) -> Result {
        if self.passphrase && !names_stdin(input) && !input.exists() {
            return Err(Error::failed("the input file does not exist").hint(
                "check the path; --passphrase takes no value, since other users can see arguments",
            ));
        }
        Ok(())
    }

    /// The secret, unless it is to be typed. Call it before opening the input, which may stall.
    pub(crate) fn read_file(&self, direction: Direction) -> Result<Option<OwnedSecret>> {
        if let Some(path) = &self.key_file {
            let key = read_key_file(
                path,
                self.key_format.unwrap_or_default(),
                decoder(direction),
            )?;
            let key = key[..].try_into().map_err(|_| {
                Error::usage(format!(
                    "the key must have 32 bytes (64 hex digits), not {}",
                    key.len()
                ))
                .about(path.display())
                .hint("make a key with `hadamix keygen -o FILE`")
            })?;
            return Ok(Some(OwnedSecret::Key(Zeroizing::new(key))));
        }
        let read = |path| read_passphrase_file(path, direction).map(OwnedSecret::Passphrase);
        self.passphrase_file.as_deref().map(read).transpose()
    }
}

fn decoder(direction: Direction) -> Decoder {
    match direction {
        Direction::Encrypt => text::decode,
        Direction::Decrypt => old_secrets::decode,
    }
}

fn read_passphrase_file(path: &Path, direction: Direction) -> Result<Zeroizing<String>> {
    // The name is left out, since it may be the passphrase itself.
    if let (false, Err(error)) = (names_stdin(path), path.metadata()) {
        return Err(Error::from(error)
            .about("--passphrase-file")
            .hint("check the path; the option takes a file's name, not the passphrase"));
    }
    let (bytes, name) = read_secret_file(path)?;
    let refuse = |problem: &dyn std::fmt::Display| {
        Error::usage(problem)
            .about(&name)
            .hint("put the passphrase, and nothing else, on one line")
    };
    let text = decoder(direction)(&bytes);
    let text = Zeroizing::new(text.map_err(|error| refuse(&error).hint("save it as UTF-8"))?);
    // Taking the first of several lines could make a comment or a title the passphrase.
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let line = match (lines.next(), lines.next()) {
        (Some(line), None) => line,
        (None, _) => return Err(refuse(&container::Error::EmptyPassphrase)),
        _ => return Err(refuse(&"the file has more than one line")),
    };
    match (check_passphrase(line), direction) {
        (Ok(()), _) => {}
        // Windows' `echo words > file` adds a space that nobody sees.
        (Err(flaw), Direction::Encrypt) => return Err(refuse(&flaw).hint(UNTYPABLE_HINT)),
        (Err(flaw), Direction::Decrypt) => {
            print::warning(format_args!(
                "{}: {flaw}; it is used as it is",
                escape::name(&name)
            ));
        }
    }
    Ok(Zeroizing::new(line.to_owned()))
}

const UNTYPABLE_HINT: &str = "leave that out, so that you can be sure to type the passphrase again";

fn as_text(line: &[u8]) -> Result<Zeroizing<String>> {
    let text = str::from_utf8(line).map_err(|_| {
        Error::failed("the terminal sent a passphrase that is not UTF-8")
            .hint("set the terminal to UTF-8, or use --passphrase-file with a file in UTF-8")
    })?;
    if text.trim().is_empty() {
        return Err(Error::failed(container::Error::EmptyPassphrase)
            .hint("run the command again, and type one"));
    }
    Ok(Zeroizing::new(text.to_owned()))
}

pub(crate) fn ask_new_passphrase() -> Result<OwnedSecret> {
    prompt::hold(|prompt| {
        let line = prompt.ask("Passphrase: ")?.line;
        let passphrase = as_text(&line)?;
        check_passphrase(&passphrase).map_err(|flaw| Error::failed(flaw).hint(UNTYPABLE_HINT))?;
        if prompt.ask("Passphrase again: ")?.line != line {
            return Err(Error::failed("the two passphrases differ").hint("run the command again"));
        }
        Ok(OwnedSecret::Passphrase(passphrase))
    })
}

pub(crate) fn ask_passphrase_of(file: &Decryptor<impl Read + Send>) -> Result<OwnedSecret> {
    let typed = prompt::hold(|prompt| prompt.ask("Passphrase: "))?;
    if let Some(lossy) = old_secrets::lossy_passphrase(file, typed.keys, &typed.line)? {
        print::warning(
            "an earlier version locked this file, and lost some of these keys, so other passphrases open it too; encrypt it again",
        );
        return Ok(OwnedSecret::Passphrase(lossy));
    }
    as_text(&typed.line)
        .map(OwnedSecret::Passphrase)
        .about("wrong passphrase")
}
