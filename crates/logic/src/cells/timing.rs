//! Static timing from the library's slew and load tables.
//!
//! The clock is ideal, and the ports meet the library's boundary. Rising and falling edges are timed
//! apart, a net takes the worst slew of the arcs into it, and wires follow the library's
//! wire-load model for the netlist's area.

use super::library::{Arc, DATA_PIN, Role};
use super::mapped::{Instance, MappedNetlist};
use super::wires::WireLoad;
use crate::netlist::{Signal, Wire, bit_name};

/// A clock that is promised to other tools is this many times the period found here, since they model
/// wires and waveforms differently.
pub(crate) const CLOCK_MARGIN: f64 = 1.04;

/// That clock also allows for slews this many times those of the tables, which is where the tools differ most.
/// That asks for more on a library whose delays depend much on slews.
const SLEW_MARGIN: f32 = 1.2;

/// What happens to an edge between its driver and a pin.
#[derive(Clone, Copy)]
struct Wiring<'a> {
    model: &'a WireLoad,
    slew_scale: f32,
}

/// The slowest path of a mapped netlist.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The shortest clock period in ns: the path's delay, with the setup time or the boundary's
    /// delays at its ends. If a cell's `min_period` or `min_pulse_width` asks for more, it is that,
    /// and the path is the one from `clk` to that cell.
    pub period_ns: f64,
    /// The register or input at which the path starts.
    pub from: String,
    /// The register, clock gate or output at which it ends.
    pub to: String,
    /// The cells along it.
    pub path: Vec<PathStep>,
}

/// One cell on the slowest path.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathStep {
    /// The cell's name in the library.
    pub cell: String,
    /// When its output switches, in ns after the clock's edge.
    pub arrival_ns: f64,
    /// The number of pins that it drives.
    pub fanout: usize,
}

/// A net's figures, by edge.
#[derive(Clone, Copy, Default)]
pub(crate) struct NetTiming {
    pub(crate) load: [f32; 2],
    pub(crate) slew: [f32; 2],
    fanout: usize,
    /// Whether a cell drives it, be that outside the circuit. If not, its wire takes no time.
    is_driven: bool,
    /// `None` if the net never switches.
    arrival: [Option<f32>; 2],
    /// The driving instance, and the net and edge from which the latest arrival comes.
    cause: [Option<(usize, Wire, usize)>; 2],
}

impl MappedNetlist<'_> {
    /// Finds the slowest path from a register or input to a register or output.
    pub fn timing(&self) -> Timing {
        let slowest = self.slowest_path(1.0);
        let min_period = |instance: &Instance| f64::from(self.cell(instance).min_period) / 1e3;
        let instances = self.instances.iter();
        match instances.max_by(|a, b| min_period(a).total_cmp(&min_period(b))) {
            Some(instance) if min_period(instance) > slowest.period_ns.max(0.0) => Timing {
                period_ns: min_period(instance),
                from: "clk".into(),
                to: end_name(instance),
                path: Vec::new(),
            },
            _ => slowest,
        }
    }

    /// The period in ns that other tools, too, will find to be met, over [`CLOCK_MARGIN`].
    pub(crate) fn cautious_period_ns(&self) -> f64 {
        let with_slow_slews = self.slowest_path(SLEW_MARGIN).period_ns;
        self.timing().period_ns.max(with_slow_slews / CLOCK_MARGIN)
    }

    fn wiring(&self, slew_scale: f32) -> Wiring<'_> {
        let model = self.wire_load();
        Wiring { model, slew_scale }
    }

    fn slowest_path(&self, slew_scale: f32) -> Timing {
        let wiring = self.wiring(slew_scale);
        let nets = self.net_timings_with(wiring);
        let mut ends = Vec::new();
        for instance in &self.instances {
            let cell = self.cell(instance);
            for edge in (0..2).filter(|_| cell.role != Role::Logic) {
                let net = instance.inputs[DATA_PIN];
                if let Some([time, slew]) = self.edge_at(instance, DATA_PIN, edge, &nets, wiring) {
                    let setup = cell.setup_time(edge, slew, other_load(instance, None, &nets));
                    ends.push((time + setup, net, edge, end_name(instance)));
                }
            }
        }
        let output_delay = self.library.boundary.output_delay_ps();
        for (net, name) in named_bits(self.netlist.outputs()) {
            for (edge, arrival) in nets[net.index()].arrival.into_iter().enumerate() {
                ends.extend(arrival.map(|time| (time + output_delay, net, edge, name.clone())));
            }
        }
        let Some((period, mut net, mut edge, to)) =
            ends.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return Timing::default();
        };
        let (mut path, mut from) = (Vec::new(), None);
        while let Some((index, earlier_net, earlier_edge)) = nets[net.index()].cause[edge] {
            let instance = &self.instances[index];
            path.push(PathStep {
                cell: self.cell(instance).name.clone(),
                arrival_ns: f64::from(nets[net.index()].arrival[edge].unwrap_or(0.0)) / 1e3,
                fanout: nets[net.index()].fanout,
            });
            (net, edge, from) = (earlier_net, earlier_edge, instance.register_name());
        }
        path.reverse();
        let mut inputs = named_bits(self.netlist.inputs());
        let input = inputs.find(|bit| bit.0 == net).map(|bit| bit.1);
        Timing {
            period_ns: f64::from(period) / 1e3,
            from: from.map(String::from).or(input).unwrap_or_default(),
            to,
            path,
        }
    }

    pub(crate) fn net_timings(&self) -> Vec<NetTiming> {
        self.net_timings_with(self.wiring(1.0))
    }

    fn net_timings_with(&self, wiring: Wiring<'_>) -> Vec<NetTiming> {
        let mut nets = vec![NetTiming::default(); self.wire_count()];
        let cell_pins = self.instances.iter().flat_map(|instance| {
            let pins = self.cell(instance).inputs.iter().map(|pin| pin.capacitance);
            instance.inputs.iter().copied().zip(pins)
        });
        let ports = self.netlist.output_wires();
        let output_load = [self.library.boundary.output_load_ff as f32; 2];
        for (net, [fall, rise]) in cell_pins.chain(ports.map(|net| (net, output_load))) {
            let net = &mut nets[net.index()];
            net.fanout += 1;
            net.load = [net.load[0] + fall, net.load[1] + rise];
        }
        for (net, is_clock) in nets.iter_mut().zip(self.clock_wires()) {
            let wire = wiring.model.capacitance(net.fanout);
            net.load = net.load.map(|pins| pins + wire);
            net.arrival = [is_clock.then_some(0.0); 2];
        }
        let input_timing = self.library.input_timing();
        for net in self.netlist.input_wires() {
            let net = &mut nets[net.index()];
            let edges = [0, 1].map(|edge| input_timing(edge, net.load[edge]));
            net.arrival = edges.map(|[arrival, _]| Some(arrival));
            net.slew = edges.map(|[_, slew]| slew);
            net.is_driven = self.library.boundary.driving_cell.is_some();
        }
        for role in [Role::FlipFlop, Role::Logic] {
            for (index, instance) in self.instances.iter().enumerate() {
                let cell = self.cell(instance);
                let outputs = cell.outputs.iter().zip(&instance.outputs);
                for (pin, &net) in outputs.filter(|_| cell.role == role) {
                    let Some(net) = net else { continue };
                    for arc in &pin.arcs {
                        self.propagate(index, arc, net, &mut nets, wiring);
                    }
                }
            }
        }
        nets
    }

    fn propagate(
        &self,
        index: usize,
        arc: &Arc,
        output: Wire,
        nets: &mut [NetTiming],
        wiring: Wiring<'_>,
    ) {
        let instance = &self.instances[index];
        let Some([start, slew]) = self.edge_at(instance, arc.input, arc.input_edge, nets, wiring)
        else {
            return;
        };
        let (input, edge) = (instance.inputs[arc.input], arc.output_edge);
        let other_load = other_load(instance, Some(output), nets);
        let net = &mut nets[output.index()];
        net.is_driven = true;
        let arrival = start + arc.delay.beside(slew, net.load[edge], other_load);
        net.slew[edge] = net.slew[edge].max(arc.slew.beside(slew, net.load[edge], other_load));
        if net.arrival[edge].is_none_or(|latest| arrival > latest) {
            net.arrival[edge] = Some(arrival);
            net.cause[edge] = Some((index, input, arc.input_edge));
        }
    }

    /// When an edge reaches a pin, after the wire, and its slew there.
    fn edge_at(
        &self,
        instance: &Instance,
        pin: usize,
        edge: usize,
        nets: &[NetTiming],
        wiring: Wiring<'_>,
    ) -> Option<[f32; 2]> {
        let net = &nets[instance.inputs[pin].index()];
        let (arrival, slew) = (net.arrival[edge]?, net.slew[edge]);
        if !net.is_driven {
            return Some([arrival, slew]);
        }
        let capacitance = self.cell(instance).inputs[pin].capacitance[edge];
        let delay = wiring.model.delay(net.fanout, capacitance, net.load[edge]);
        Some([
            arrival + delay,
            wiring.model.slew_after(edge, slew, delay) * wiring.slew_scale,
        ])
    }
}

/// Each wire of `ports` with its name, such as `dout[3]`.
fn named_bits(ports: &[Signal]) -> impl Iterator<Item = (Wire, String)> {
    ports.iter().flat_map(|Signal { name, wires, .. }| {
        (wires.iter().enumerate()).map(|(bit, &wire)| (wire, bit_name(name, bit, wires.len())))
    })
}

fn end_name(instance: &Instance) -> String {
    instance.register_name().unwrap_or("a clock gate").into()
}

/// The largest load on an output of `instance` other than `own`.
pub(super) fn other_load(instance: &Instance, own: Option<Wire>, nets: &[NetTiming]) -> f32 {
    let others = instance.outputs.iter().filter(|&&net| net != own).flatten();
    others
        .flat_map(|&net| nets[net.index()].load)
        .fold(0.0, f32::max)
}
