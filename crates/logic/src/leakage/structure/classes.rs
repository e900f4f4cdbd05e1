//! Disjoint sets of wires.

use crate::netlist::Wire;

/// For each wire, another of its class, on a chain that ends at the class's first wire.
pub(super) struct Classes(Vec<Wire>);

impl Classes {
    pub(super) fn new(wires: usize) -> Self {
        Self((0..wires).map(Wire::at).collect())
    }

    pub(super) fn leader(&mut self, mut wire: Wire) -> Wire {
        while self.0[wire.index()] != wire {
            let skipped = self.0[self.0[wire.index()].index()];
            self.0[wire.index()] = skipped;
            wire = skipped;
        }
        wire
    }

    /// Returns the leader of the joined class.
    pub(super) fn join(&mut self, a: Wire, b: Wire) -> Wire {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b).index()] = a.min(b);
        a.min(b)
    }
}
