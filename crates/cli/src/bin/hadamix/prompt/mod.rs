//! Asks for a passphrase on the terminal, and loses none of what is typed.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;

use zeroize::Zeroizing;

use crate::error::{Error, Result};
use crate::signals;
#[cfg(unix)]
use unix::Terminal;
#[cfg(windows)]
use windows::Terminal;

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const CTRL_W: u8 = 0x17;
const DELETE: u8 = 0x7f;

/// A buffer of this size never has to grow. Growing would leave a copy of the secret behind.
const ROOM: usize = 64 << 10;

/// One answer.
pub(crate) struct Typed {
    /// Every byte before Enter.
    pub(crate) keys: Zeroizing<Vec<u8>>,
    /// What those bytes spell once Backspace, Ctrl-W and Ctrl-U have erased their part.
    pub(crate) line: Zeroizing<Vec<u8>>,
}

impl Typed {
    fn new() -> Self {
        Self {
            keys: Zeroizing::new(Vec::with_capacity(ROOM)),
            line: Zeroizing::new(Vec::with_capacity(ROOM)),
        }
    }

    fn press(&mut self, key: u8) {
        self.keys.push(key);
        let line = &self.line;
        let kept = match key {
            BACKSPACE | DELETE => line.len() - last_character_length(line),
            CTRL_U => 0,
            CTRL_W => (line.trim_ascii_end().iter())
                .rposition(|&byte| byte == b' ')
                .map_or(0, |space| space + 1),
            _ => return self.line.push(key),
        };
        self.line.truncate(kept);
    }
}

/// A byte that is no part of a UTF-8 character counts as a character of its own.
fn last_character_length(line: &[u8]) -> usize {
    let tail = &line[line.len().saturating_sub(4)..];
    match tail.utf8_chunks().last() {
        Some(chunk) if chunk.invalid().is_empty() => {
            chunk.valid().chars().last().map_or(0, char::len_utf8)
        }
        Some(_) => 1,
        None => 0,
    }
}

/// The terminal, with its echo off.
pub(crate) struct Prompt {
    terminal: Terminal,
    was_interrupted: bool,
}

/// Runs `dialogue`. The echo stays off between its questions, since a paste may answer them all.
pub(crate) fn hold<T>(dialogue: impl FnOnce(&mut Prompt) -> Result<T>) -> Result<T> {
    signals::restoring_terminal(|| {
        let terminal = Terminal::open().map_err(|_| {
            Error::usage("there is no terminal to ask for the passphrase on")
                .hint("use --passphrase-file or --key-file")
        })?;
        let mut prompt = Prompt {
            terminal,
            was_interrupted: false,
        };
        let outcome = dialogue(&mut prompt);
        if outcome.is_err() {
            // The rest of a pasted secret would reach the shell.
            prompt.terminal.discard_input();
        }
        if prompt.was_interrupted {
            prompt.terminal.interrupt();
        }
        outcome
    })
}

impl Prompt {
    pub(crate) fn ask(&mut self, question: &str) -> Result<Typed> {
        let typed = self.terminal.show(question).and_then(|()| self.read_line());
        let _ = self.terminal.show("\n");
        typed.map_err(|_| Error::failed("no passphrase was given"))
    }

    /// The terminal's own line editing would cut a long line short, and split UTF-8 when it erases.
    fn read_line(&mut self) -> io::Result<Typed> {
        let mut typed = Typed::new();
        loop {
            match self.terminal.read_byte()? {
                b'\n' | b'\r' => return Ok(typed),
                CTRL_C => {
                    self.was_interrupted = true;
                    return Err(io::ErrorKind::Interrupted.into());
                }
                CTRL_D if typed.line.is_empty() => return Err(io::ErrorKind::UnexpectedEof.into()),
                key => typed.press(key),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_keys_that_erase_remove_anything() {
        let cases: [(&[u8], &[u8]); 7] = [
            (b"a\tb\x1b[D\xd3\x04", b"a\tb\x1b[D\xd3\x04"),
            ("a🔑é\x7f\x08b".as_bytes(), b"ab"),
            (b"\xd3\xc5\xcb\x7f", b"\xd3\xc5"),
            (b"\x7fa", b"a"),
            (b"wrong\x15right", b"right"),
            (b"one two  \x17three", b"one three"),
            (b"one\x17", b""),
        ];
        for (keys, line) in cases {
            let mut typed = Typed::new();
            keys.iter().for_each(|&key| typed.press(key));
            assert_eq!((&typed.keys[..], &typed.line[..]), (keys, line));
        }
    }
}
