//! What a file says that it tests.

use std::borrow::Cow;

use super::entries::split_comment;
use crate::Mode;

/// Modes that are built on a classic one. NIST also writes them with an ending, as in `XTSGen`.
/// GMAC is GCM without any text to encrypt.
const BUILT_MODES: [(&str, Mode); 3] =
    [("GCM", Mode::Gcm), ("GMAC", Mode::Gcm), ("XTS", Mode::Xts)];
/// Modes that are not offered, which may have an ending too.
const OTHER_MODES: [&str; 5] = ["CCM", "CMAC", "XPN", "OCB", "EAX"];
/// More of them, which are too short or too common to be known by their start.
const OTHER_MODE_WORDS: [&str; 3] = ["KW", "KWP", "SIV"];
/// Feedback of less than a block. Its first unit is that of CFB128, so short records would pass.
const NARROW_CFB: [&str; 5] = ["CFB1", "CFB8", "CFB16", "CFB32", "CFB64"];

/// The comment lines before the first field.
pub(super) fn header(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .map(split_comment)
        .take_while(|(content, _)| !content.contains('='))
        .filter(|(content, comment)| content.trim().is_empty() && !comment.is_empty())
        .map(|(_, comment)| comment.trim())
}

/// The mode that a header names, as in `AESVS MMT test data for CFB128`. The error is the name of
/// a mode that is not offered.
///
/// The first name counts, except that `CFB` waits for a width, and that a mode built on others
/// yields to them: `CTR, as used in GCM` is CTR. GCM and XTS also yield to a mode that is not offered,
/// so `AES-GCM-SIV` is refused.
pub(crate) fn named_mode<'a>(
    header: impl Iterator<Item = &'a str>,
) -> Result<Option<Mode>, &'static str> {
    let (mut cfb, mut built, mut other) = (None, None, None);
    for word in header.flat_map(words) {
        if let Some(narrow) = NARROW_CFB
            .iter()
            .find(|name| word.eq_ignore_ascii_case(name))
        {
            return Err(narrow);
        }
        // In small letters, as in a file's name, a mode is only mentioned.
        let is_in_capitals = !word.contains(char::is_lowercase);
        let name = if word == "CFB128" { "CFB" } else { &*word };
        match Mode::CLASSIC
            .iter()
            .find(|mode| is_in_capitals && mode.name().eq_ignore_ascii_case(name))
        {
            Some(&mode) if word == "CFB" => cfb = Some(mode),
            Some(&mode) => return Ok(cfb.or(Some(mode))),
            None => {
                let named = BUILT_MODES
                    .iter()
                    .find(|(name, _)| starts_with(&word, name));
                built = built.or(named.map(|&(_, mode)| mode));
                other = other.or_else(|| other_mode(&word));
            }
        }
    }
    match (cfb, other) {
        (None, Some(other)) => Err(other),
        _ => Ok(cfb.or(built)),
    }
}

/// The mode, not offered, that explains why `text` does not parse.
pub(super) fn unparsable_mode(text: &str) -> Option<&'static str> {
    // This field gives CCM away when the header has been cut off.
    let is_adata = |line: &str| {
        let assignment = line.split_once('=');
        assignment.is_some_and(|(name, _)| name.trim().eq_ignore_ascii_case("Adata"))
    };
    let by_header = named_mode(header(text)).err();
    by_header.or_else(|| text.lines().any(is_adata).then_some("CCM"))
}

/// The mode, not offered, that a comment between records announces, as in files joined by `cat`.
pub(super) fn announced_mode(text: &str) -> Option<&'static str> {
    let lines = text.lines().map(split_comment);
    lines
        .skip_while(|(content, _)| !content.contains('='))
        .filter(|(content, _)| content.trim().is_empty())
        .filter_map(|(_, comment)| comment.split_once("test data for"))
        .find_map(|(_, subject)| named_mode([subject].into_iter()).err())
}

/// ACVP and Wycheproof publish their vectors as JSON.
pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '[');
    text.starts_with('{')
}

fn starts_with(word: &str, name: &str) -> bool {
    let start = word.get(..name.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(name))
}

fn other_mode(word: &str) -> Option<&'static str> {
    let by_start = OTHER_MODES.into_iter().find(|name| starts_with(word, name));
    by_start.or_else(|| OTHER_MODE_WORDS.into_iter().find(|&name| name == word))
}

/// The words of a line, with `CFB-8` as `CFB` and `CFB8`.
fn words(line: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let is_separator = |c: char| !c.is_alphanumeric();
    let mut previous = "";
    line.split_inclusive(is_separator).map(move |piece| {
        let before = std::mem::replace(&mut previous, piece);
        let word = piece.trim_end_matches(is_separator);
        let follows_cfb =
            before.eq_ignore_ascii_case("CFB-") || before.eq_ignore_ascii_case("CFB_");
        match word.parse::<u8>() {
            Ok(width) if follows_cfb => format!("CFB{width}").into(),
            _ => word.into(),
        }
    })
}
