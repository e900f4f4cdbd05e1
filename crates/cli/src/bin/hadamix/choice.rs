//! Arguments that name one value of a library's enum.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Parses one of `choices` by name, and lists the names in the help.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let find = move |text: String| {
        choices
            .iter()
            .copied()
            .find(|&choice| name(choice) == text)
            .ok_or("unknown choice")
    };
    PossibleValuesParser::new(choices.iter().map(|&choice| name(choice))).try_map(find)
}
