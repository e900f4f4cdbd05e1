//! A program of sums and doublings, in a form that is easy to edit.

use std::array::from_fn;

use hadamix_gf256::{
    Algebra, Matrix,
    hadamard::{subset_factors, subset_product},
};

/// What a signal holds: byte j is the factor of input j.
pub(crate) type Row = u128;

/// A step, on the numbers of signals. The inputs come first, and each gate adds one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gate {
    Add(usize, usize),
    Double(usize),
}

impl Gate {
    pub(crate) fn operands(self) -> [usize; 2] {
        match self {
            Self::Add(a, b) => [a, b],
            Self::Double(x) => [x, x],
        }
    }

    pub(crate) fn renamed(self, names: &[usize]) -> Self {
        match self {
            Self::Add(a, b) => Self::Add(names[a], names[b]),
            Self::Double(x) => Self::Double(names[x]),
        }
    }

    pub(crate) fn value(self, values: &[Row]) -> Row {
        match self {
            Self::Add(a, b) => values[a] ^ values[b],
            Self::Double(x) => double(values[x]),
        }
    }
}

pub(crate) fn double(row: Row) -> Row {
    let tops = row & Row::from_le_bytes([0x80; 16]);
    ((row ^ tops) << 1) ^ ((tops >> 7) * 0x1b)
}

/// It has as many inputs as outputs.
#[derive(Clone, Default)]
pub(crate) struct Circuit {
    pub(crate) gates: Vec<Gate>,
    /// For each signal.
    pub(crate) values: Vec<Row>,
    pub(crate) outputs: Vec<usize>,
}

impl Circuit {
    fn with_inputs(count: usize) -> Self {
        Self {
            gates: Vec::new(),
            values: (0..count).map(|input| 1 << (8 * input)).collect(),
            outputs: vec![0; count],
        }
    }

    /// Each entry times its input.
    pub(crate) fn by_definition<const N: usize>(matrix: &Matrix<N>) -> Self {
        let mut circuit = Self::with_inputs(N);
        for (output, row) in matrix.rows().iter().enumerate() {
            let terms: [_; N] = from_fn(|input| circuit.scale(row[input], Some(input)));
            let sum = terms
                .into_iter()
                .fold(None, |sum, term| circuit.add(sum, term));
            circuit.outputs[output] = sum.expect("no row is zero");
        }
        circuit
    }

    /// The fast product with an involutory Hadamard matrix.
    pub(crate) fn by_subsets<const N: usize>(matrix: &Matrix<N>) -> Self {
        let (mut circuit, factors) = (Self::with_inputs(N), subset_factors(matrix.rows()[0]));
        let outputs = subset_product(&mut circuit, &factors, from_fn(Some));
        circuit.outputs = outputs.into_iter().flatten().collect();
        circuit
    }

    /// The signal that has a gate's value, which is new only if none has.
    fn find_or_push(&mut self, gate: Gate) -> usize {
        let value = gate.value(&self.values);
        let known = self.values.iter().position(|&other| other == value);
        known.unwrap_or_else(|| self.push(gate))
    }

    pub(crate) fn push(&mut self, gate: Gate) -> usize {
        self.values.push(gate.value(&self.values));
        self.gates.push(gate);
        self.values.len() - 1
    }

    pub(crate) fn inputs(&self) -> usize {
        self.outputs.len()
    }

    /// The gate that makes a signal, unless it is an input.
    pub(crate) fn gate(&self, signal: usize) -> Option<Gate> {
        Some(self.gates[signal.checked_sub(self.inputs())?])
    }

    pub(crate) fn doublings(&self) -> usize {
        self.gates
            .iter()
            .filter(|gate| matches!(gate, Gate::Double(_)))
            .count()
    }

    /// In x86 instructions, of which a doubling takes three.
    pub(crate) fn cost(&self) -> usize {
        self.gates.len() + 2 * self.doublings()
    }

    /// The cost in thirds, with one more for each link of the longest chain: a CPU sees only some
    /// dozens of instructions at a time, and cannot overlap a long chain with enough other work.
    pub(crate) fn time(&self) -> usize {
        3 * self.cost() + self.depth()
    }

    /// The longest chain of instructions.
    pub(crate) fn depth(&self) -> usize {
        self.depths().into_iter().max().unwrap_or(0)
    }

    /// The longest chain that ends in each signal. Two of a doubling's instructions run side by side.
    pub(crate) fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.inputs()];
        for gate in &self.gates {
            depths.push(match *gate {
                Gate::Add(a, b) => depths[a].max(depths[b]) + 1,
                Gate::Double(x) => depths[x] + 2,
            });
        }
        depths
    }
}

/// A product that runs on a circuit adds its gates. `None` is zero.
impl Algebra for Circuit {
    type Element = Option<usize>;

    fn add(&mut self, a: Option<usize>, b: Option<usize>) -> Option<usize> {
        match (a, b) {
            (Some(a), Some(b)) => Some(self.find_or_push(Gate::Add(a, b))),
            _ => a.or(b),
        }
    }

    fn scale(&mut self, factor: u8, x: Option<usize>) -> Option<usize> {
        let (mut sum, mut power) = (None, x?);
        for bit in 0..=factor.checked_ilog2()? {
            if bit > 0 {
                power = self.find_or_push(Gate::Double(power));
            }
            sum = self.add(sum, (factor >> bit & 1 == 1).then_some(power));
        }
        sum
    }
}
