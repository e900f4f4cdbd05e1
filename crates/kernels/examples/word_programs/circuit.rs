//! A program of sums and products, in a form that is easy to edit.

use std::{array::from_fn, fmt};

use hadamix_gf256::{
    Algebra, Matrix,
    hadamard::{subset_factors, subset_product},
    reed_solomon::extend,
};

use crate::{
    rows::{Row, times},
    target::Target,
};

/// A step, on the numbers of signals. The inputs come first, and each gate adds one.
#[derive(Clone, Copy)]
pub(crate) enum Gate {
    Add(usize, usize),
    Scale(u8, usize),
}

impl Gate {
    pub(crate) fn operands(self) -> [usize; 2] {
        match self {
            Self::Add(a, b) => [a, b],
            Self::Scale(_, x) => [x, x],
        }
    }

    pub(crate) fn renamed(self, names: &[usize]) -> Self {
        match self {
            Self::Add(a, b) => Self::Add(names[a], names[b]),
            Self::Scale(factor, x) => Self::Scale(factor, names[x]),
        }
    }

    pub(crate) fn value(self, values: &[Row]) -> Row {
        match self {
            Self::Add(a, b) => values[a] ^ values[b],
            Self::Scale(factor, x) => times(factor, values[x]),
        }
    }
}

/// As a step of a stored program.
impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Add(a, b) => write!(f, "Add({a}, {b})"),
            Self::Scale(2, x) => write!(f, "Double({x})"),
            Self::Scale(factor, x) => write!(f, "Scale({factor:#04x}, {x})"),
        }
    }
}

/// It has as many inputs as outputs.
#[derive(Clone, Default)]
pub(crate) struct Circuit {
    pub(crate) target: Target,
    pub(crate) gates: Vec<Gate>,
    /// For each signal.
    pub(crate) values: Vec<Row>,
    pub(crate) outputs: Vec<usize>,
}

impl Circuit {
    fn with_inputs(count: usize, target: Target) -> Self {
        Self {
            target,
            gates: Vec::new(),
            values: (0..count).map(|input| 1 << (8 * input)).collect(),
            outputs: vec![0; count],
        }
    }

    /// Each entry times its input, by doublings.
    pub(crate) fn by_definition<const N: usize>(matrix: &Matrix<N>) -> Self {
        let mut circuit = Self::with_inputs(N, Target::Doublings);
        for (output, row) in matrix.rows().iter().enumerate() {
            let terms: [_; N] = from_fn(|input| circuit.scale(row[input], Some(input)));
            let sum = terms
                .into_iter()
                .fold(None, |sum, term| circuit.add(sum, term));
            circuit.outputs[output] = sum.expect("no row is zero");
        }
        circuit
    }

    /// The fast product with an involutory Hadamard matrix, by doublings.
    pub(crate) fn by_subsets<const N: usize>(matrix: &Matrix<N>) -> Self {
        let (mut circuit, factors) = (
            Self::with_inputs(N, Target::Doublings),
            subset_factors(matrix.rows()[0]),
        );
        let outputs = subset_product(&mut circuit, &factors, from_fn(Some));
        circuit.outputs = outputs.into_iter().flatten().collect();
        circuit
    }

    /// The FFT that multiplies by the matrix of `scheme3-mds`.
    pub(crate) fn by_extension() -> Self {
        let mut circuit = Self::with_inputs(16, Target::Instructions);
        let outputs = extend(&mut circuit, from_fn(Some));
        circuit.outputs = outputs.into_iter().flatten().collect();
        circuit
    }

    /// The signal that has a gate's value, which is new only if none has.
    pub(crate) fn find_or_push(&mut self, gate: Gate) -> usize {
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

    pub(crate) fn products(&self) -> usize {
        self.gates
            .iter()
            .filter(|gate| matches!(gate, Gate::Scale(..)))
            .count()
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
        if self.target == Target::Instructions && factor > 1 {
            return Some(self.find_or_push(Gate::Scale(factor, x?)));
        }
        let (mut sum, mut power) = (None, x?);
        for bit in 0..=factor.checked_ilog2()? {
            if bit > 0 {
                power = self.find_or_push(Gate::Scale(2, power));
            }
            sum = self.add(sum, (factor >> bit & 1 == 1).then_some(power));
        }
        sum
    }
}
