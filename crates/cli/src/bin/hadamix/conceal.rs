//! Keeps the secrets on a command line out of its error messages, which end up in logs.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::error::{ContextKind, ContextValue, ErrorKind};

/// The commands that are given keys and passphrases, where any misplaced word may be one.
const COMMANDS_WITH_SECRETS: [&str; 5] = ["encrypt", "decrypt", "keygen", "block", "raw"];

/// `message`, without any of the `arguments`, or any part of one, that looks like a key.
pub(crate) fn keys(message: &str, arguments: &[String]) -> String {
    let mut message = message.to_owned();
    for argument in arguments {
        let value = match argument.split_once('=') {
            Some((option, value)) if option.starts_with('-') => value,
            _ => argument,
        };
        // Files are named after hashes, too.
        if Path::new(value).exists() {
            continue;
        }
        let name = value
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or(value);
        let words = name.split(|character: char| !character.is_alphanumeric());
        let whole = Some(value).filter(|value| is_encoded_key(value));
        for key in whole
            .into_iter()
            .chain(words.filter(|word| is_nearly_hex(word)))
        {
            message = message.replace(key, "<hidden, as it looks like a key>");
        }
    }
    message
}

/// Whether the text looks like a key of at least 128 bits: hex in any spelling, or padded Base64.
fn is_encoded_key(text: &str) -> bool {
    let base64 = || {
        BASE64_STANDARD
            .decode(text)
            .ok()
            .filter(|_| text.ends_with('='))
    };
    let bytes = hadamix::hex::decode(text).ok().or_else(base64);
    bytes.is_some_and(|bytes| bytes.len() >= 16)
}

/// Whether the text holds much of a key. A key that has a typing error, is cut short, or is run
/// together with its option still gives most of its bits away.
fn is_nearly_hex(word: &str) -> bool {
    let digits = word.chars().filter(char::is_ascii_hexdigit).count();
    digits >= 24 && 4 * digits >= 3 * word.len()
}

/// Takes the argument out of clap's complaint if it may be a secret, and says where it stands.
///
/// `parse` is what failed on `arguments`, whose first is the program's name.
pub(crate) fn misplaced_word(
    error: &mut clap::Error,
    arguments: &[String],
    parse: impl Fn(&[String]) -> Option<clap::Error>,
) {
    let text = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let command = arguments.get(1).map_or("", String::as_str);
    let takes_secrets = COMMANDS_WITH_SECRETS.contains(&command);
    let is_a_slip = [ContextKind::SuggestedArg, ContextKind::SuggestedValue]
        .into_iter()
        .any(|kind| error.get(kind).is_some());
    // clap stops at the first wrong argument, so the shortest failing start ends in it.
    let fails_alike =
        |&end: &usize| parse(&arguments[..=end]).is_some_and(|e| e.kind() == error.kind());
    let position = || (1..arguments.len()).find(fails_alike).unwrap_or(1);
    let quoted = match error.kind() {
        // As in `--passphrase=WORDS`.
        ErrorKind::TooManyValues => ContextKind::InvalidValue,
        ErrorKind::InvalidValue
            if takes_secrets && !is_a_slip && text(ContextKind::InvalidArg).starts_with('<') =>
        {
            ContextKind::InvalidValue
        }
        ErrorKind::UnknownArgument => {
            let word = text(ContextKind::InvalidArg);
            let may_be_secret = if word.starts_with('-') {
                let follows_its_option = arguments[position() - 1] == "--passphrase";
                follows_its_option && !is_a_slip || runs_into_a_value(&word)
            } else {
                let unescaped = std::env::args_os().nth(position()).unwrap_or_default();
                takes_secrets && !Path::new(&unescaped).exists()
            };
            if !may_be_secret {
                return;
            }
            ContextKind::InvalidArg
        }
        _ => return,
    };
    let position = position();
    let mut tips =
        vec![format!("argument {position} is not shown, since it may be a secret").into()];
    if arguments
        .iter()
        .any(|word| word == "--passphrase" || word.starts_with("--passphrase="))
    {
        tips.push("--passphrase takes no value, since other users can see arguments".into());
    }
    error.insert(quoted, ContextValue::String("...".to_owned()));
    // The tips that this replaces quote the argument too.
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
}

/// Whether an unknown option is more than a name, as `--passphraseWORDS` and `--key:HEX` are.
fn runs_into_a_value(option: &str) -> bool {
    let is_plain = |byte: u8| byte == b'-' || byte.is_ascii_lowercase();
    ["--pas", "--key"]
        .iter()
        .any(|start| option.starts_with(start))
        && (option.len() > "--passphrase".len() || !option.bytes().all(is_plain))
}
