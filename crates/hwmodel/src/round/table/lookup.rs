//! A byte table as logic.

use std::collections::BTreeMap;

use hadamix_logic::netlist::{Builder, Byte, GateKind, Wire};

/// The low address bits, which are not decoded. Two gives the smallest S-box.
const LOW_BITS: usize = 2;

/// `table[address]`. The high address bits are decoded to one row of the table. Within a row, an
/// output bit is one of a few functions of the low bits, and rows with the same function share its gate.
pub(super) fn lookup(b: &mut Builder, table: &[u8; 256], address: Byte) -> Byte {
    let (low, high) = address.split_at(LOW_BITS);
    let (columns, rows) = (decode(b, low), decode(b, high));
    std::array::from_fn(|bit| {
        let mut rows_by_function: BTreeMap<Vec<Wire>, Vec<Wire>> = BTreeMap::new();
        for (entries, &row) in table.chunks(columns.len()).zip(&rows) {
            let ones = entries
                .iter()
                .zip(&columns)
                .filter(|(entry, _)| *entry >> bit & 1 == 1);
            rows_by_function
                .entry(ones.map(|(_, &column)| column).collect())
                .or_default()
                .push(row);
        }
        let term = |(ones, rows): (Vec<Wire>, Vec<Wire>)| {
            let function = if ones.len() == columns.len() {
                Wire::ONE
            } else {
                b.reduce(GateKind::Or, &ones)
            };
            let chosen = b.reduce(GateKind::Or, &rows);
            b.and(function, chosen)
        };
        let terms: Vec<Wire> = rows_by_function.into_iter().map(term).collect();
        b.reduce(GateKind::Or, &terms)
    })
}

/// One wire for each value of `bits`.
fn decode(b: &mut Builder, bits: &[Wire]) -> Vec<Wire> {
    if let [bit] = *bits {
        return vec![b.not(bit), bit];
    }
    let (low, high) = bits.split_at(bits.len() / 2);
    let (low, high) = (decode(b, low), decode(b, high));
    high.iter()
        .flat_map(|&high| b.and_bus(high, &low))
        .collect()
}
