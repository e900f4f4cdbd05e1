//! Sums and choices of whole states, which are lists of bytes with byte 0 first.

use hadamix_logic::netlist::{Builder, Byte, GateKind, Wire};

/// The sum of several bytes, with the latest added last.
pub(crate) fn sum(b: &mut Builder, terms: &[Byte]) -> Byte {
    std::array::from_fn(|bit| {
        b.reduce(
            GateKind::Xor,
            &terms.iter().map(|term| term[bit]).collect::<Vec<_>>(),
        )
    })
}

/// The bytewise sum of two states.
pub(crate) fn add(b: &mut Builder, x: &[Byte], y: &[Byte]) -> Vec<Byte> {
    bytes(&b.xor_bus(x.as_flattened(), y.as_flattened()))
}

/// Constant bytes as wires.
pub(crate) fn constants(values: impl IntoIterator<Item = u8>) -> Vec<Byte> {
    values.into_iter().map(Wire::constant_byte).collect()
}

/// `high` while `select` is high, and `low` otherwise.
pub(crate) fn select(b: &mut Builder, select: Wire, low: &[Byte], high: &[Byte]) -> Vec<Byte> {
    bytes(&b.mux_bus(select, low.as_flattened(), high.as_flattened()))
}

/// `x` while `pass` is high, and zero otherwise.
pub(crate) fn mask(b: &mut Builder, pass: Wire, x: &[Byte]) -> Vec<Byte> {
    bytes(&b.and_bus(pass, x.as_flattened()))
}

/// The words whose line is high, or zero if none is. At most one choice may be other than zero. A
/// choice that is zero anyway while it is not wanted needs no line, and is given [`Wire::ONE`].
///
/// Two choices with a line each take one AND-OR-invert cell, which is smaller and faster than a
/// multiplexer.
pub(crate) fn one_of<const N: usize>(
    b: &mut Builder,
    choices: &[(Wire, &[[Wire; N]])],
) -> Vec<[Wire; N]> {
    let bit = |at: usize| {
        let (mut terms, mut gated) = (Vec::new(), Vec::new());
        for &(line, words) in choices {
            let list = if line == Wire::ONE {
                &mut terms
            } else {
                &mut gated
            };
            list.push(b.and(line, words.as_flattened()[at]));
        }
        if !gated.is_empty() {
            terms.push(b.reduce(GateKind::Or, &gated));
        }
        b.reduce(GateKind::Or, &terms)
    };
    let chosen: Vec<Wire> = (0..N * choices[0].1.len()).map(bit).collect();
    chosen.as_chunks().0.to_vec()
}

/// Cuts wires into bytes, in the same order.
pub(crate) fn bytes(wires: &[Wire]) -> Vec<Byte> {
    wires.as_chunks().0.to_vec()
}

/// The bytes of a port or register, whose top byte is byte 0.
pub(crate) fn from_bus(bus: &[Wire]) -> Vec<Byte> {
    bus.as_chunks().0.iter().rev().copied().collect()
}

/// The inverse of [`from_bus`].
pub(crate) fn to_bus(bytes: &[Byte]) -> Vec<Wire> {
    bytes.iter().rev().flatten().copied().collect()
}

/// Names a state that leaves a block, with byte 0 on top as in the ports.
pub(crate) fn labelled(b: &mut Builder, name: &str, bytes: Vec<Byte>) -> Vec<Byte> {
    from_bus(&b.result(name, &to_bus(&bytes)))
}

/// The block in front of the state register.
pub(crate) fn selector(b: &mut Builder, body: impl FnOnce(&mut Builder) -> Vec<Byte>) -> Vec<Byte> {
    b.block("selector", "selector", |b| {
        let chosen = body(b);
        labelled(b, "chosen", chosen)
    })
}

/// A [`selector`] between a round's result and, while `open` is high, a new block. Most rounds of an
/// unrolled core never open, and have none.
pub(crate) fn two_way_selector(
    b: &mut Builder,
    open: Wire,
    round: &[Byte],
    first: &[Byte],
) -> Vec<Byte> {
    if open == Wire::ZERO {
        return round.to_vec();
    }
    selector(b, |b| {
        b.label("open", &[open]);
        b.label("round", &to_bus(round));
        b.label("first", &to_bus(first));
        select(b, open, round, first)
    })
}
