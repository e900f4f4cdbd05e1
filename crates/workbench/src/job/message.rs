//! Text for a person, which may name a job's options.

use std::fmt;

/// Text for a person, which may name options such as `word_bits`.
///
/// An option has one name in this crate, but each kind of caller writes it in its own way: the
/// command line puts two dashes before it, for example. A message displays each name in backticks,
/// and [`naming_options`](Self::naming_options) writes them in any other way.
///
/// ```
/// use hadamix_workbench::matrix::Parser;
///
/// let error = Parser::new().parse("circ(14, 11)").unwrap_err();
/// let advice = error.advice().unwrap();
/// assert_eq!(advice.to_string(), "pass `hex` or `decimal`");
/// assert_eq!(advice.naming_options(&|name| format!("{name}=True")), "pass hex=True or decimal=True");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Plain text at the even places, and the names of options at the odd ones.
    parts: Vec<String>,
}

impl Message {
    /// A message in which each option is written like `‹word_bits›`. The text must quote no input,
    /// since that could hold the same marks. Make any other message with `From`.
    pub(crate) fn with_options(text: &str) -> Self {
        Self {
            parts: text.split(['‹', '›']).map(str::to_owned).collect(),
        }
    }

    /// The text, with each option written as `spell` makes it from its name.
    pub fn naming_options(&self, spell: &dyn Fn(&str) -> String) -> String {
        let part = |(place, part): (usize, &String)| match place % 2 {
            0 => part.clone(),
            _ => spell(part),
        };
        self.parts.iter().enumerate().map(part).collect()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { parts: vec![text] }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.naming_options(&|name| format!("`{name}`")))
    }
}
