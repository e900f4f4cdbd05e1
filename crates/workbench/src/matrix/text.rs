//! Matrices as reports show them. The reader takes each of these forms back.

use hadamix_gf256::Permutation;

use super::algebra::DynMatrix;

/// What a verdict adds if nothing gave the field.
pub(crate) const ASSUMED_FIELD: &str = "in AES's field 0x11b, which was assumed";

/// The line above the results of a search.
pub(crate) const SEARCH_COLUMNS: &str = "direct XORs  matrix";

/// The line between a matrix and its circuit, in the results of a search over words.
pub(crate) const CIRCUIT_HEADING: &str = "# Its circuit";

/// `had(...)` or `circ(...)`, if the matrix is one.
pub(crate) fn short_form(matrix: &DynMatrix) -> Option<String> {
    let (name, row) = match matrix.hadamard_row() {
        Some(row) => ("had", row),
        None => ("circ", matrix.circulant_row()?),
    };
    let entries: Vec<_> = row.iter().map(|entry| format!("{entry:02x}")).collect();
    Some(format!("{name}({})", entries.join(",")))
}

/// The size and field, and then every entry.
pub(crate) fn as_read(matrix: &DynMatrix) -> String {
    let (n, field) = (matrix.size(), matrix.field());
    let form = short_form(matrix).map_or_else(String::new, |form| format!(", {form}"));
    format!("{n}x{n} over {field}{form}\n{}", indented(matrix))
}

pub(crate) fn indented(matrix: &DynMatrix) -> String {
    format!("  {}", matrix.to_string().replace('\n', "\n  "))
}

/// A byte's number along the rows of the 4×4 state, from its number down the columns, or the reverse.
pub(super) fn other_order(byte: u8) -> u8 {
    byte % 4 * 4 + byte / 4
}

/// The 4x4 state before and after `permutation`, with its bytes numbered as the user counts them.
pub(crate) fn drawn(permutation: Permutation, row_order: bool) -> String {
    let (order, number): (_, fn(u8) -> u8) = match row_order {
        true => ("along the rows", other_order),
        false => ("down the columns", |byte| byte),
    };
    let row = |row: usize| {
        let cells = |state: Permutation| -> String {
            let bytes = state.sources().into_iter().skip(row).step_by(4);
            bytes.map(|byte| format!("{:>3}", number(byte))).collect()
        };
        let arrow = if row == 1 { "->" } else { "" };
        format!(
            "\n {}  {arrow:2} {}",
            cells(Permutation::IDENTITY),
            cells(permutation)
        )
    };
    let rows: String = (0..4).map(row).collect();
    format!("The permutation moves the state's bytes, counted {order}, like this:{rows}")
}
