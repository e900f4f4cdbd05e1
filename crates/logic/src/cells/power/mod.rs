//! Power from an event-driven simulation with the cells' delays, so that glitches count.

mod annotate;
mod events;
mod recorder;

use std::ops::RangeInclusive;

use super::library::Role;
use super::mapped::{CLOCK, MappedNetlist};
use annotate::Annotated;
use events::{Replay, Tally};
pub use recorder::MappedSimulator;
use recorder::{LANES, Snapshot};

/// One fJ in each cycle at 100 MHz, in µW.
const MICROWATTS_PER_FEMTOJOULE: f64 = 0.1;

/// Mean power at a clock of 100 MHz, in µW.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Power {
    /// Clock wires, clock gates and the flip-flops' clock pins. There is no tree of buffers.
    pub clock: f64,
    /// The edges that are needed: one in a cycle for each wire that ends it with a new value.
    pub useful: f64,
    /// All other edges, which a wire makes and takes back while the logic settles.
    pub glitches: f64,
    /// What the cells draw at rest.
    pub leakage: f64,
    /// Half the width of the 95% confidence interval of [`total`](Self::total).
    pub margin: f64,
}

impl Power {
    /// The sum of the four parts.
    pub fn total(&self) -> f64 {
        self.clock + self.useful + self.glitches + self.leakage
    }

    fn of(tally: Tally, cycles: usize) -> Self {
        let dynamic = MICROWATTS_PER_FEMTOJOULE / cycles as f64;
        Self {
            clock: tally.clock * dynamic,
            useful: tally.useful * dynamic,
            glitches: tally.glitches * dynamic,
            leakage: tally.leakage / cycles as f64 / 1e3,
            margin: 0.0,
        }
    }

    /// The mean of at least two independent samples.
    #[doc(hidden)]
    pub fn mean(samples: &[Power]) -> Self {
        let count = samples.len() as f64;
        let mean = |part: &dyn Fn(&Power) -> f64| samples.iter().map(part).sum::<f64>() / count;
        let total = mean(&Power::total);
        let variance_of_mean = mean(&|sample| (sample.total() - total).powi(2)) / (count - 1.0);
        Self {
            clock: mean(&|sample| sample.clock),
            useful: mean(&|sample| sample.useful),
            glitches: mean(&|sample| sample.glitches),
            leakage: mean(&|sample| sample.leakage),
            margin: student_t(count - 1.0) * variance_of_mean.sqrt(),
        }
    }
}

/// The 97.5% point of Student's t, by Fisher's expansion: within 0.3% from 7 degrees of freedom.
fn student_t(freedom: f64) -> f64 {
    1.959_964 + 2.372_272 / freedom + 2.822_499 / (freedom * freedom)
}

impl MappedSimulator<'_> {
    /// The power in the [recorded](Self::record) cycles, or `None` if there are none to measure.
    ///
    /// Each lane is one sample, so give the lanes independent inputs. Inputs change at the clock's
    /// edge, and each cycle lasts until the circuit is at rest.
    pub fn power(&self) -> Option<Power> {
        let samples = || self.mapped.power_samples(self.cycles(), LANES, &|| {});
        (self.cycles().len() > 1).then(|| Power::mean(&samples()))
    }

    /// The power in each of the first `lanes`, over part of the recording: the first of `cycles`
    /// gives the initial values. `None` if the recording is too short.
    #[doc(hidden)]
    pub fn power_samples(
        &self,
        cycles: RangeInclusive<usize>,
        lanes: usize,
        on_lane: &dyn Fn(),
    ) -> Option<Vec<Power>> {
        let cycles = self.cycles().get(cycles)?;
        Some(self.mapped.power_samples(cycles, lanes, on_lane))
    }

    /// The Verilog name of each net but the clocks, and its edges in lane 0 of the recording.
    #[doc(hidden)]
    pub fn toggle_counts(&self) -> Vec<(String, u64)> {
        let annotated = Annotated::new(self.mapped);
        let mut replay = Replay::new(self.mapped, &annotated);
        replay.run(self.cycles(), 0);
        let names = self.mapped.names().wires.into_iter();
        let nets = names.zip(replay.toggles).zip(self.mapped.clock_wires());
        nets.skip(CLOCK.index() + 1)
            .filter_map(|(net, is_clock)| (!is_clock && !net.0.is_empty()).then_some(net))
            .collect()
    }

    fn cycles(&self) -> &[Snapshot] {
        self.recording.as_deref().unwrap_or_default()
    }
}

/// Turns recordings of one netlist into power traces.
pub(crate) struct Tracer {
    annotated: Annotated,
    period_ps: usize,
    samples_per_cycle: usize,
}

impl Tracer {
    pub(crate) fn new(mapped: &MappedNetlist<'_>, samples_per_cycle: usize) -> Self {
        Self {
            annotated: Annotated::new(mapped),
            period_ps: (mapped.timing().period_ns * 1e3) as usize,
            samples_per_cycle,
        }
    }

    /// For each lane, the energy in fJ in equal parts of the shortest clock period, over the
    /// recorded cycles after the first.
    pub(crate) fn traces<'a>(
        &'a self,
        sim: &'a MappedSimulator<'a>,
    ) -> impl Iterator<Item = Vec<f32>> {
        let mut replay = Replay::new(sim.mapped, &self.annotated);
        let (period, samples) = (self.period_ps, self.samples_per_cycle);
        (0..LANES).map(move |lane| replay.trace(sim.cycles(), lane, period, samples))
    }
}

impl MappedNetlist<'_> {
    /// The power in each of the first `lanes`, from the first of `cycles` through the others.
    fn power_samples(&self, cycles: &[Snapshot], lanes: usize, on_lane: &dyn Fn()) -> Vec<Power> {
        let annotated = Annotated::new(self);
        let mut replay = Replay::new(self, &annotated);
        let samples = (0..lanes).map(|lane| Power::of(replay.run(cycles, lane), cycles.len() - 1));
        samples.inspect(|_| on_lane()).collect()
    }

    /// Cell models, and a module `delays` that gives the netlist at the path `scope` the delays of
    /// the power simulation, one time unit to the ps.
    #[doc(hidden)]
    pub fn timed_cell_models(&self, scope: &str) -> String {
        let drivers = Annotated::new(self).drivers;
        let mut text = self.models(true) + "\nmodule delays;\n";
        for (instance, name) in self.instances.iter().zip(self.names().instances) {
            for (pin, net) in instance.outputs.iter().enumerate() {
                if let Some(net) = net.filter(|_| self.cell(instance).role != Role::ClockGate) {
                    let [fall, rise] = drivers[net.index()].delays;
                    let path = format!("{scope}.{name}");
                    text += &format!(
                        "  defparam {path}.RISE{pin} = {rise}, {path}.FALL{pin} = {fall};\n"
                    );
                }
            }
        }
        text + "endmodule\n"
    }
}

#[cfg(test)]
mod tests {
    use super::Power;

    #[test]
    fn the_margin_is_students() {
        let samples = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].map(|useful| Power {
            useful,
            ..Power::default()
        });
        let mean = Power::mean(&samples);
        assert_eq!(mean.total(), 5.0);
        // The tables give t = 2.365 for 7 degrees of freedom, and s² = 32/7.
        assert!((mean.margin - 2.365 * (32.0f64 / 7.0 / 8.0).sqrt()).abs() < 0.01);
    }
}
