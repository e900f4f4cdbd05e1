//! What a circuit costs on the kind of CPU that it is meant for.

use crate::circuit::{Circuit, Gate};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Target {
    /// The only product is a doubling, which takes three x86 instructions.
    #[default]
    Doublings,
    /// Any product is one instruction, as with GFNI. So is a sum of three, with AVX-512.
    Instructions,
}

/// The cycles from a GFNI product to a sum that reads it, on Ice Lake.
const PRODUCT_LATENCY: usize = 5;

impl Circuit {
    /// What the search makes small.
    pub(crate) fn cost(&self) -> usize {
        match self.target {
            Target::Doublings => self.gates.len() + 2 * self.products(),
            Target::Instructions => self.time(),
        }
    }

    /// The instructions, with a smaller charge for each link of the longest chain: a CPU sees only some
    /// dozens of instructions at a time, and cannot overlap a long chain with enough other work.
    pub(crate) fn time(&self) -> usize {
        match self.target {
            Target::Doublings => 3 * self.cost() + self.depth(),
            // Every gate counts a little, for the CPUs that have GFNI but no sums of three.
            Target::Instructions => {
                let columns = 16 / self.inputs();
                3 * self.instructions() + self.gates.len() + 2 * self.depth() / columns
            }
        }
    }

    /// The gates, less the sums that the compiler can merge into the one sum that reads them.
    pub(crate) fn instructions(&self) -> usize {
        let mut readers = vec![0_u8; self.values.len()];
        let operands = self.gates.iter().flat_map(|gate| gate.operands());
        for signal in operands.chain(self.outputs.iter().copied()) {
            readers[signal] += 1;
        }
        let mut can_merge = vec![false; self.values.len()];
        let mut count = self.gates.len();
        for (signal, gate) in (self.inputs()..).zip(&self.gates) {
            match *gate {
                Gate::Add(a, b) if can_merge[a] || can_merge[b] => count -= 1,
                Gate::Add(..) => can_merge[signal] = readers[signal] == 1,
                Gate::Scale(..) => {}
            }
        }
        count
    }

    /// The longest chain, in cycles.
    pub(crate) fn depth(&self) -> usize {
        self.depths().into_iter().max().unwrap_or(0)
    }

    /// The longest chain that ends in each signal.
    pub(crate) fn depths(&self) -> Vec<usize> {
        let product = match self.target {
            // Two of a doubling's instructions run side by side.
            Target::Doublings => 2,
            Target::Instructions => PRODUCT_LATENCY,
        };
        let mut depths = Vec::with_capacity(self.values.len());
        depths.resize(self.inputs(), 0);
        for gate in &self.gates {
            depths.push(match *gate {
                Gate::Add(a, b) => depths[a].max(depths[b]) + 1,
                Gate::Scale(_, x) => depths[x] + product,
            });
        }
        depths
    }
}
