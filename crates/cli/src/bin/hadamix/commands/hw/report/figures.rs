//! What a report holds. These are also the fields of its JSON.

use std::collections::BTreeMap;

use hwmodel::cells::{Goal, MappedNetlist, Performance, Power};
use hwmodel::cores::{Core, Direction, Spec};
use hwmodel::netlist::CriticalPath;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) library: String,
    pub(super) generic_library: bool,
    pub(super) passes: usize,
    pub(super) seed: u64,
    pub(super) clock_gating: bool,
    pub(super) power_blocks: usize,
    pub(super) cores: Vec<CoreFigures>,
}

#[derive(Serialize)]
pub(super) struct CoreFigures {
    #[serde(skip)]
    pub(super) spec: Spec,
    pub(super) arch: &'static str,
    direction: &'static str,
    cipher: &'static str,
    key_bits: usize,
    pipeline: bool,
    /// The first is the whole core.
    pub(super) blocks: Vec<BlockFigures>,
    pub(super) critical_path: GatePath,
    pub(super) critical_register_path: GatePath,
    pub(super) mapped: Vec<MappedFigures>,
}

#[derive(Serialize)]
pub(super) struct BlockFigures {
    pub(super) name: String,
    pub(super) level: usize,
    pub(super) instances: usize,
    pub(super) gates: BTreeMap<&'static str, usize>,
    pub(super) flip_flops: usize,
    pub(super) ge: f64,
}

#[derive(Serialize)]
pub(super) struct GatePath {
    #[serde(skip)]
    pub(super) summary: String,
    pub(super) from: String,
    pub(super) to: String,
    and: usize,
    xor: usize,
    selectors: usize,
}

#[derive(Serialize)]
pub(super) struct MappedFigures {
    pub(super) optimize: &'static str,
    pub(super) ge: f64,
    pub(super) area: f64,
    pub(super) period_ns: f64,
    pub(super) latency_cycles: usize,
    pub(super) latency_ns: f64,
    pub(super) frequency_mhz: f64,
    /// With blocks back to back, and with a cycle between them.
    pub(super) throughput: [Throughput; 2],
    pub(super) power: Vec<PowerFigures>,
    pub(super) critical_path: CellPath,
    pub(super) cells: BTreeMap<String, usize>,
}

#[derive(Serialize)]
pub(super) struct Throughput {
    pub(super) cycles: usize,
    pub(super) gbps: f64,
    pub(super) kbps_per_ge: f64,
}

#[derive(Serialize)]
pub(super) struct PowerFigures {
    pub(super) operation: &'static str,
    pub(super) total_uw: f64,
    pub(super) margin_uw: f64,
    pub(super) clock_uw: f64,
    pub(super) useful_uw: f64,
    pub(super) glitches_uw: f64,
    pub(super) leakage_uw: f64,
    pub(super) power_latency: f64,
}

#[derive(Serialize)]
pub(super) struct CellPath {
    pub(super) from: String,
    pub(super) to: String,
    pub(super) cells: Vec<CellStep>,
}

#[derive(Serialize)]
pub(super) struct CellStep {
    pub(super) cell: String,
    pub(super) arrival_ns: f64,
    fanout: usize,
}

pub(super) fn directions(core: &Core) -> usize {
    1 + usize::from(core.spec().direction == Direction::Both)
}

impl CoreFigures {
    pub(super) fn new(core: &Core) -> Self {
        let (spec, netlist) = (*core.spec(), core.netlist());
        let blocks = netlist.block_counts().into_iter().map(|row| BlockFigures {
            gates: (row.counts.gates.iter())
                .map(|(kind, &count)| (kind.name(), count))
                .collect(),
            flip_flops: row.counts.flip_flops,
            ge: rounded(row.counts.gate_equivalents(), 2),
            name: row.kind,
            level: row.level,
            instances: row.instances,
        });
        Self {
            spec,
            arch: spec.arch.name(),
            direction: spec.direction.name(),
            cipher: spec.cipher.name(),
            key_bits: spec.key_size.bits(),
            pipeline: spec.pipeline,
            blocks: blocks.collect(),
            critical_path: netlist.critical_path().into(),
            critical_register_path: netlist.critical_register_path().into(),
            mapped: Vec::new(),
        }
    }
}

impl From<CriticalPath> for GatePath {
    fn from(path: CriticalPath) -> Self {
        Self {
            summary: path.to_string(),
            and: path.and_levels(),
            xor: path.xor_levels(),
            selectors: path.selector_levels(),
            from: path.from,
            to: path.to,
        }
    }
}

impl MappedFigures {
    pub(super) fn new(
        spec: &Spec,
        goal: Goal,
        mapped: &MappedNetlist<'_>,
        performance: &Performance,
    ) -> Self {
        let throughput = |cycles| Throughput {
            cycles,
            gbps: rounded(performance.gbps(cycles), 3),
            kbps_per_ge: rounded(performance.kbps_per_ge(cycles), 1),
        };
        let power = |operation, power: Power| PowerFigures {
            operation,
            total_uw: rounded(power.total(), 2),
            margin_uw: rounded(power.margin, 2),
            clock_uw: rounded(power.clock, 2),
            useful_uw: rounded(power.useful, 2),
            glitches_uw: rounded(power.glitches, 2),
            leakage_uw: rounded(power.leakage, 2),
            power_latency: rounded(performance.power_latency(&power), 1),
        };
        let decrypt = performance.decrypt.map(|figures| power("decrypt", figures));
        let timing = &performance.timing;
        let steps = timing.path.iter().map(|step| CellStep {
            cell: step.cell.clone(),
            arrival_ns: rounded(step.arrival_ns, 4),
            fanout: step.fanout,
        });
        let cells = mapped.cell_counts().into_iter();
        Self {
            optimize: goal.name(),
            ge: rounded(performance.gate_equivalents, 2),
            area: rounded(mapped.area(), 4),
            period_ns: rounded(timing.period_ns, 4),
            latency_cycles: performance.latency_cycles,
            latency_ns: rounded(performance.latency_ns(), 3),
            frequency_mhz: rounded(performance.frequency_mhz(), 1),
            throughput: [0, 1].map(|gap| throughput(spec.cycles_per_block() + gap)),
            power: [power("encrypt", performance.encrypt)]
                .into_iter()
                .chain(decrypt)
                .collect(),
            critical_path: CellPath {
                from: timing.from.clone(),
                to: timing.to.clone(),
                cells: steps.collect(),
            },
            cells: cells.map(|(name, count)| (name.into(), count)).collect(),
        }
    }
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (value * scale).round() / scale
}
