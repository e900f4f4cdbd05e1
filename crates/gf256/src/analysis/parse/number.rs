//! One entry, in the spellings of papers and programming languages.

use std::string::{String, ToString};

/// A number whose radix may still be open.
#[derive(Clone, Debug)]
pub(super) struct Number {
    digits: String,
    /// It has `0x` or a trailing `x`, so it is hex whatever was asked for.
    marked_hex: bool,
}

impl Number {
    pub(super) fn read(word: &str) -> Option<Self> {
        let lower = word.trim_matches('*').to_lowercase();
        let untyped = without_suffix(&lower, &["_u8", "u8", "ul", "u", ".00", ".0", "."]);
        let digits = untyped
            .strip_prefix("0x")
            .filter(|digits| !digits.is_empty())
            .unwrap_or_else(|| without_suffix(untyped, &["_x", "x", "ₓ", "h"]));
        (!digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then(|| {
            Self {
                digits: digits.to_string(),
                marked_hex: digits.len() < untyped.len(),
            }
        })
    }

    /// The value, saturated; `None` if it has letters but is to be decimal.
    pub(super) fn value(&self, decimal: bool) -> Option<u32> {
        let radix = if decimal && !self.marked_hex { 10 } else { 16 };
        self.digits.chars().try_fold(0u32, |value, digit| {
            Some(
                value
                    .saturating_mul(radix)
                    .saturating_add(digit.to_digit(radix)?),
            )
        })
    }
}

fn without_suffix<'a>(word: &'a str, suffixes: &[&str]) -> &'a str {
    suffixes
        .iter()
        .find_map(|suffix| word.strip_suffix(suffix))
        .unwrap_or(word)
}
