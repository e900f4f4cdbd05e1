//! Replays a recorded clock cycle with the cells' delays, to see every edge that it makes.
//!
//! The settled values come from the simulator, and this adds only what happens in between.
//! Delays are inertial, as in Verilog: a cell swallows a pulse that is shorter than its delay.

use super::annotate::{Annotated, Driver};
use super::recorder::Snapshot;
use crate::cells::library::{CLOCK_PIN, Role, STATE};
use crate::cells::mapped::MappedNetlist;
use crate::netlist::Wire;
use crate::truth;

/// Sums over cycles: energies in fJ, leakage in nW.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) clock: f64,
    pub(super) useful: f64,
    pub(super) glitches: f64,
    pub(super) leakage: f64,
}

#[derive(Clone, Copy, Default)]
struct NetState {
    value: bool,
    /// The time of the coming edge, and the energy that the driver will spend on it.
    pending: Option<(usize, f32)>,
    /// In this cycle.
    edges: u32,
    energy: f32,
}

pub(super) struct Replay<'a> {
    mapped: &'a MappedNetlist<'a>,
    annotated: &'a Annotated,
    is_clock: Vec<bool>,
    nets: Vec<NetState>,
    /// Each instance's row in its truth table, with the clock low.
    rows: Vec<u8>,
    /// The nets with an edge due, by time modulo the length. Cancelled ones stay listed.
    wheel: Vec<Vec<Wire>>,
    queued: usize,
    /// The edges of each net in all cycles so far.
    pub(super) toggles: Vec<u64>,
    /// The energy of the latest cycle's edges by their time, in steps of `step_ps`. The last step has
    /// all that comes later.
    spent: Vec<f32>,
    step_ps: u32,
}

impl<'a> Replay<'a> {
    pub(super) fn new(mapped: &'a MappedNetlist<'a>, annotated: &'a Annotated) -> Self {
        let slowest = annotated
            .drivers
            .iter()
            .flat_map(|driver| driver.delays)
            .max();
        Self {
            mapped,
            annotated,
            is_clock: mapped.clock_wires(),
            nets: vec![NetState::default(); mapped.wire_count()],
            rows: vec![0; mapped.instances.len()],
            wheel: vec![Vec::new(); (slowest.unwrap_or(0) + 1).next_power_of_two()],
            queued: 0,
            toggles: vec![0; mapped.wire_count()],
            spent: vec![0.0],
            step_ps: 1,
        }
    }

    /// Runs one lane from the first of `cycles` through the others.
    pub(super) fn run(&mut self, cycles: &[Snapshot], lane: usize) -> Tally {
        let mut tally = Tally::default();
        if let Some(first) = cycles.first() {
            self.start_from(first, lane);
        }
        for pair in cycles.windows(2) {
            tally.clock += self.clock_energy(&pair[0], lane);
            self.launch(&pair[1], lane);
            self.propagate();
            self.close_cycle(&mut tally);
            debug_assert!(
                (self.mapped.instances.iter().flat_map(|cell| &cell.inputs))
                    .map(|wire| wire.index())
                    .all(
                        |net| self.is_clock[net] || self.nets[net].value == bit(pair[1][net], lane)
                    )
            );
        }
        tally
    }

    /// As [`run`](Self::run), but gives the energy in fJ in each of `steps` parts of each cycle of `period_ps`.
    pub(super) fn trace(
        &mut self,
        cycles: &[Snapshot],
        lane: usize,
        period_ps: usize,
        steps: usize,
    ) -> Vec<f32> {
        self.step_ps = period_ps.div_ceil(steps).max(1) as u32;
        self.start_from(&cycles[0], lane);
        let mut trace = Vec::new();
        for pair in cycles.windows(2) {
            self.spent = vec![0.0; steps];
            self.spent[0] = self.clock_energy(&pair[0], lane) as f32;
            self.launch(&pair[1], lane);
            self.propagate();
            trace.extend(&self.spent);
        }
        trace
    }

    fn spend(&mut self, net: Wire, now: usize, energy: f32) {
        self.nets[net.index()].energy += energy;
        let step = ((now as u32 / self.step_ps) as usize).min(self.spent.len() - 1);
        self.spent[step] += energy;
    }

    fn start_from(&mut self, values: &Snapshot, lane: usize) {
        for (net, state) in self.nets.iter_mut().enumerate() {
            state.value = bit(values[net], lane) && !self.is_clock[net];
        }
        for (index, instance) in self.mapped.instances.iter().enumerate() {
            let pins = instance.inputs.iter().rev();
            let row = pins.fold(0, |row, &net| {
                row << 1 | u8::from(self.nets[net.index()].value)
            });
            self.rows[index] =
                row | u8::from(bit(values[self.mapped.state(instance).index()], lane)) << STATE;
        }
    }

    /// The energy of the pulse that ends the cycle `before`, on every clock net that carries it.
    fn clock_energy(&self, before: &Snapshot, lane: usize) -> f64 {
        let mut energy = 0.0;
        for net in (0..self.nets.len()).filter(|&net| self.is_clock[net] && bit(before[net], lane))
        {
            let driver = &self.annotated.drivers[net];
            for edge in [true, false] {
                energy +=
                    driver.switching + driver.internal.typical(CLOCK_PIN, edge).unwrap_or(0.0);
                for load in &self.annotated.loads[net] {
                    // A flip-flop has taken its data by the time that the clock falls.
                    let row = usize::from(self.rows[load.instance]);
                    let row = if edge {
                        row
                    } else {
                        row & !(1 << STATE) | (row & 1) << STATE
                    };
                    energy += load.internal.when(CLOCK_PIN, edge, row).unwrap_or(0.0);
                }
            }
        }
        f64::from(energy)
    }

    /// Starts the edges of the inputs and flip-flops that differ in the cycle `next`.
    fn launch(&mut self, next: &Snapshot, lane: usize) {
        for net in self.mapped.netlist().input_wires() {
            self.aim(net, bit(next[net.index()], lane), 0, |_| 0.0);
        }
        for (index, instance) in self.mapped.instances.iter().enumerate() {
            let role = self.mapped.cell(instance).role;
            if role == Role::Logic {
                continue;
            }
            let row = self.rows[index] & !(1 << STATE)
                | u8::from(bit(next[self.mapped.state(instance).index()], lane)) << STATE;
            self.rows[index] = row;
            for &net in instance
                .outputs
                .iter()
                .flatten()
                .filter(|_| role == Role::FlipFlop)
            {
                let value = bit(next[net.index()], lane);
                self.aim(net, value, 0, |driver| {
                    internal_energy(driver, CLOCK_PIN, value, row)
                });
            }
        }
    }

    /// Has `net` head for `value` from the time `now`. Returns whether that changes its course.
    fn aim(&mut self, net: Wire, value: bool, now: usize, energy: impl Fn(&Driver) -> f32) -> bool {
        let state = &mut self.nets[net.index()];
        if value == state.value {
            return state.pending.take().is_some();
        } else if state.pending.is_some() {
            return false;
        }
        let driver = &self.annotated.drivers[net.index()];
        let time = now + driver.delays[usize::from(value)];
        state.pending = Some((time, energy(driver) + driver.switching));
        let slot = time & (self.wheel.len() - 1);
        self.wheel[slot].push(net);
        self.queued += 1;
        true
    }

    fn propagate(&mut self) {
        let annotated = self.annotated;
        let mut now = 0;
        while self.queued > 0 {
            let slot = now & (self.wheel.len() - 1);
            let mut due = std::mem::take(&mut self.wheel[slot]);
            self.queued -= due.len();
            // Edges of the same instant all land before any cell looks at its inputs.
            due.retain(|&net| self.land(net, now));
            for net in due.drain(..) {
                for load in &annotated.loads[net.index()] {
                    let row = self.rows[load.instance];
                    let changes = load.output.is_some_and(|output| {
                        let value =
                            truth::value_at(annotated.drivers[output.index()].function, row.into());
                        self.aim(output, value, now, |driver| {
                            internal_energy(driver, load.pin, value, row)
                        })
                    });
                    if !changes {
                        let edge = self.nets[net.index()].value;
                        if let Some(energy) = load.internal.when(load.pin, edge, row.into()) {
                            self.spend(net, now, energy);
                        }
                    }
                }
            }
            self.wheel[slot] = due;
            now += 1;
        }
    }

    fn land(&mut self, net: Wire, now: usize) -> bool {
        let state = &mut self.nets[net.index()];
        let Some((_, energy)) = state.pending.take_if(|pending| pending.0 == now) else {
            return false;
        };
        state.value = !state.value;
        state.edges += 1;
        self.spend(net, now, energy);
        for load in &self.annotated.loads[net.index()] {
            self.rows[load.instance] ^= 1 << load.pin;
        }
        true
    }

    /// A net that ends the cycle changed needed one of its edges. All others are glitches.
    fn close_cycle(&mut self, tally: &mut Tally) {
        for (state, toggles) in self.nets.iter_mut().zip(&mut self.toggles) {
            let (edges, energy) = (
                std::mem::take(&mut state.edges),
                std::mem::take(&mut state.energy),
            );
            let useful = energy * (edges % 2) as f32 / edges.max(1) as f32;
            tally.useful += f64::from(useful);
            tally.glitches += f64::from(energy - useful);
            *toggles += u64::from(edges);
        }
        for (instance, &row) in self.mapped.instances.iter().zip(&self.rows) {
            tally.leakage += f64::from(self.annotated.leakage[instance.cell][usize::from(row)]);
        }
    }
}

fn internal_energy(driver: &Driver, input: usize, edge: bool, row: u8) -> f32 {
    let energy = driver.internal.when(input, edge, row.into());
    energy
        .or_else(|| driver.internal.typical(input, edge))
        .unwrap_or(0.0)
}

fn bit(word: u64, lane: usize) -> bool {
    word >> lane & 1 == 1
}
