//! From a program to a graph, and back.

use std::collections::HashMap;

use super::table::Table;
use super::{NO_DEADLINE, Signal, SumGraph};
use crate::xor::Program;
use crate::xor::symmetry::Group;

impl SumGraph {
    /// There is one deadline for each output.
    pub(in crate::xor) fn new(program: &Program, deadlines: &[u32]) -> Self {
        Self::symmetric(program, deadlines, Group::trivial(program.inputs()))
    }

    /// The circuit in which each gate of `program` has all its images, less those that no output needs.
    pub(in crate::xor) fn symmetric(program: &Program, deadlines: &[u32], group: Group) -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            table: Table::new(program.inputs() + program.xor_count(), group.order()),
            live: Vec::new(),
            live_hashes: Vec::new(),
            free: Vec::new(),
            arrivals: program.arrivals.clone(),
            inputs: Vec::new(),
            input_nodes: program.inputs() / group.order(),
            outputs: Vec::new(),
            xor_count: 0,
            bounded: deadlines.iter().any(|&deadline| deadline != NO_DEADLINE),
            visit: 0,
            group,
        };
        graph.inputs = (0..program.inputs())
            .map(|input| graph.input(input))
            .collect();
        let inputs: Vec<_> = graph.inputs.iter().copied().map(Some).collect();
        graph.outputs = program.apply(&inputs, None, |a, b| match (a, b) {
            (Some(a), Some(b)) => (!graph.are_equal(a, b)).then(|| graph.shallowest_sum(a, b)),
            _ => a.or(b),
        });
        for (output, &deadline) in graph.outputs.iter().zip(deadlines) {
            if let Some(node) = output.map(|signal| &mut graph.nodes[signal.node()]) {
                node.uses += 1;
                node.deadline = node.deadline.min(deadline);
            }
        }
        while let Some(&unused) = graph.gates().iter().find(|&&id| graph.nodes[id].uses == 0) {
            graph.remove_if_unused(unused);
        }
        graph
    }

    fn input(&mut self, input: usize) -> Signal {
        self.table
            .find(self.table.value_of_input(input))
            .unwrap_or_else(|| {
                let images: Vec<usize> = self.group.images(input).collect();
                let value = |graph: &Self, turn: usize| graph.table.value_of_input(images[turn]);
                Signal::new(self.add_node(value, self.arrivals[input]), 0)
            })
    }

    /// The signal `a + b`, built from `a` and `b` unless it is already there at no greater depth.
    fn shallowest_sum(&mut self, a: Signal, b: Signal) -> Signal {
        let sum = self.find_or_add(a, b);
        if self.nodes[sum.node()].operands.is_some() && self.depth_of_sum(a, b) < self.depth(sum) {
            // The old operands stay for now: later gates of the program may read them.
            let back = self.group.inverse(sum.turn);
            self.connect(sum.node(), [a, b].map(|operand| self.turned(operand, back)));
        }
        sum
    }

    pub(in crate::xor) fn to_program(&self) -> Program {
        let value = |signal| self.table.value(signal).inputs;
        let images = |&id| (0..self.order()).map(move |turn| Signal::new(id, turn));
        let mut gates: Vec<Signal> = self.gates().iter().flat_map(images).collect();
        gates.sort_by_key(|&gate| (self.depth(gate), value(gate)));
        gates.dedup_by_key(|gate| value(*gate));

        let mut program = Program::new(&self.arrivals);
        let mut numbers: HashMap<u128, usize> = self
            .inputs
            .iter()
            .map(|&input| value(input))
            .zip(0..)
            .collect();
        for gate in gates {
            let number = |operand| numbers[&value(self.turned(operand, gate.turn))];
            let [a, b] = self.operands(gate.node()).map(number);
            numbers.insert(value(gate), program.push(a.min(b), a.max(b)));
        }
        let number = |output: &Option<Signal>| output.map(|signal| numbers[&value(signal)]);
        program.with_outputs(self.outputs.iter().map(number).collect())
    }
}
