//! Each instance's delays and energies, looked up once at its own slews and loads.

use crate::cells::library::{Cell, Energy, OutputPin, Role};
use crate::cells::mapped::{CLOCK, Instance, MappedNetlist};
use crate::cells::timing::{NetTiming, other_load};
use crate::netlist::Wire;
use crate::truth::{self, Truth};

/// Bounds the event queue's size, in ps.
const MAX_DELAY: f32 = 100_000.0;

/// The energies of the edges at one pin, in order of supply.
#[derive(Default)]
pub(super) struct Energies(Vec<Entry>);

/// An [`Energy`] whose table has been looked up.
struct Entry {
    input: u8,
    rises: bool,
    supply: u8,
    when: Truth,
    femtojoules: f32,
}

impl Energies {
    fn new(entries: &[Energy], slew_and_loads: impl Fn(&Energy) -> [f32; 3]) -> Self {
        let look_up = |entry: &Energy| {
            let [slew, load, other_load] = slew_and_loads(entry);
            Entry {
                input: entry.input as u8,
                rises: entry.edge == 1,
                supply: entry.supply,
                when: entry.when,
                femtojoules: entry.table.beside(slew, load, other_load),
            }
        };
        Self(entries.iter().map(look_up).collect())
    }

    /// The energy of this edge and cause in the state `row`.
    pub(super) fn when(&self, input: usize, edge: bool, row: usize) -> Option<f32> {
        self.total(input, edge, 1 << row)
    }

    /// The energy of this edge and cause in any state.
    pub(super) fn typical(&self, input: usize, edge: bool) -> Option<f32> {
        self.total(input, edge, !0)
    }

    /// The sum, over the supplies, of the mean of the entries that hold in one of `rows`.
    fn total(&self, input: usize, edge: bool, rows: Truth) -> Option<f32> {
        let applies = |entry: &&Entry| {
            (usize::from(entry.input), entry.rises) == (input, edge) && entry.when & rows != 0
        };
        let mut entries = self.0.iter().filter(applies).peekable();
        let mut total = None;
        while let Some(first) = entries.next() {
            let (mut sum, mut count) = (first.femtojoules, 1.0);
            while let Some(entry) = entries.next_if(|entry| entry.supply == first.supply) {
                (sum, count) = (sum + entry.femtojoules, count + 1.0);
            }
            *total.get_or_insert(0.0) += sum / count;
        }
        total
    }
}

/// What drives a net.
#[derive(Default)]
pub(super) struct Driver {
    pub(super) function: Truth,
    /// In whole ps, by edge: the mean of the arcs to it.
    pub(super) delays: [usize; 2],
    pub(super) internal: Energies,
    /// ½CV².
    pub(super) switching: f32,
}

/// A pin that a net feeds.
pub(super) struct Load {
    pub(super) instance: usize,
    pub(super) pin: usize,
    /// The net that it can change: none for a flip-flop or clock gate.
    pub(super) output: Option<Wire>,
    pub(super) internal: Energies,
}

pub(super) struct Annotated {
    /// By net. An input's is empty, since its energy comes from outside.
    pub(super) drivers: Vec<Driver>,
    pub(super) loads: Vec<Vec<Load>>,
    /// By cell of the library and row of its truth table, in nW.
    pub(super) leakage: Vec<[f32; 64]>,
}

impl Annotated {
    pub(super) fn new(mapped: &MappedNetlist<'_>) -> Self {
        let nets = mapped.net_timings();
        let volts = mapped.library.volts;
        let switching = |net: Wire| {
            (nets[net.index()].load[0] + nets[net.index()].load[1]) / 4.0 * volts * volts
        };
        let mut drivers: Vec<_> = nets.iter().map(|_| Driver::default()).collect();
        let mut loads: Vec<_> = nets.iter().map(|_| Vec::new()).collect();
        for (index, instance) in mapped.instances.iter().enumerate() {
            let cell = mapped.cell(instance);
            for (pin, net) in cell.outputs.iter().zip(&instance.outputs) {
                if let Some(net) = *net {
                    drivers[net.index()] = Driver {
                        switching: switching(net) + pin.capacitance / 2.0 * volts * volts,
                        ..driver(instance, pin, net, &nets)
                    };
                }
            }
            for (pin, &net) in instance.inputs.iter().enumerate() {
                let slew = |entry: &Energy| [nets[net.index()].slew[entry.edge], 0.0, 0.0];
                loads[net.index()].push(Load {
                    instance: index,
                    pin,
                    output: instance.outputs[0].filter(|_| cell.role == Role::Logic),
                    internal: Energies::new(&cell.inputs[pin].energy, slew),
                });
            }
        }
        drivers[CLOCK.index()].switching = switching(CLOCK);
        let leakage = mapped.library.cells.iter().map(leakage).collect();
        Self {
            drivers,
            loads,
            leakage,
        }
    }
}

fn driver(instance: &Instance, pin: &OutputPin, net: Wire, nets: &[NetTiming]) -> Driver {
    let slews = |input: usize| nets[instance.inputs[input].index()].slew;
    let (load, other_load) = (
        nets[net.index()].load,
        other_load(instance, Some(net), nets),
    );
    let delay = |edge| {
        let arcs = pin.arcs.iter().filter(|arc| arc.output_edge == edge);
        let delays = arcs.clone().map(|arc| {
            arc.delay
                .beside(slews(arc.input)[arc.input_edge], load[edge], other_load)
        });
        let mean = delays.sum::<f32>() / arcs.count() as f32;
        (mean.min(MAX_DELAY).round() as usize).max(1)
    };
    let conditions = |entry: &Energy| {
        let [fall, rise] = slews(entry.input);
        [(fall + rise) / 2.0, load[entry.edge], other_load]
    };
    Driver {
        function: pin.function,
        delays: if pin.arcs.is_empty() {
            [1; 2]
        } else {
            [0, 1].map(delay)
        },
        internal: Energies::new(&pin.energy, conditions),
        switching: 0.0,
    }
}

fn leakage(cell: &Cell) -> [f32; 64] {
    std::array::from_fn(|row| {
        let holds = |entry: &&(Truth, f32)| truth::value_at(entry.0, row);
        cell.leakage_when
            .iter()
            .find(holds)
            .map_or(cell.leakage, |entry| entry.1)
    })
}
