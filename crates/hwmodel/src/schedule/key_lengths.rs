//! The key's length on wires. In a core for one length they are constants, and their gates fall away.

use hadamix_logic::netlist::{Builder, Wire};

use super::KeyLength;

/// A line for each length that a core takes, of which exactly one is high.
#[derive(Clone)]
pub(crate) struct LengthLines(Vec<(KeyLength, Wire)>);

impl LengthLines {
    /// Decodes the port `key_size`, which a core with one length of key lacks.
    pub(super) fn decode(b: &mut Builder, lengths: &[KeyLength], port: &[Wire]) -> LengthLines {
        let lines = match (lengths, port) {
            ([_], []) => vec![Wire::ONE],
            ([_, _, _], &[low, high]) => {
                let not_high = b.not(high);
                vec![b.nor(low, high), b.and(low, not_high), high]
            }
            _ => unreachable!("a plan has one length of key, or three"),
        };
        LengthLines(lengths.iter().copied().zip(lines).collect())
    }

    /// High while the key has this length.
    pub(super) fn is(&self, length: KeyLength) -> Wire {
        let line = self.0.iter().find(|line| line.0 == length);
        line.map_or(Wire::ZERO, |line| line.1)
    }

    /// The bus that `bus` builds for the present length.
    pub(crate) fn select(
        &self,
        b: &mut Builder,
        mut bus: impl FnMut(&mut Builder, KeyLength) -> Vec<Wire>,
    ) -> Vec<Wire> {
        let mut chosen = bus(b, self.0[self.0.len() - 1].0);
        for &(length, line) in self.0.iter().rev().skip(1) {
            let candidate = bus(b, length);
            chosen = b.mux_bus(line, &chosen, &candidate);
        }
        chosen
    }

    /// A register that takes these lines while `enable` is high: its outputs, and their next values.
    /// A reset sets it to the shortest length, so that the control reads no unknown value.
    pub(super) fn stored(
        &self,
        b: &mut Builder,
        name: &str,
        rst_n: Wire,
        enable: Wire,
    ) -> (LengthLines, LengthLines) {
        let (mut now, mut next) = (self.clone(), self.clone());
        if self.0.len() > 1 {
            for (at, flop) in b.register(name, self.0.len()).into_iter().enumerate() {
                let kept = b.mux(enable, flop, self.0[at].1);
                (now.0[at].1, next.0[at].1) = (flop, b.mux(rst_n, Wire::constant(at == 0), kept));
                b.connect(&[flop], &[next.0[at].1]);
            }
        }
        (now, next)
    }
}
