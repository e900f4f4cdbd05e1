//! Welch's t over time, with a row for each circuit and a column for each order.

use hadamix::hw::leakage::{OrderFigures, PowerFigures, Report};
use hadamix_workbench::picture::{Axis, Chart, PALETTE};

use crate::print::grouped;

const PANEL_SIZE: (u32, u32) = (450, 260);

pub(super) fn svg(report: &Report) -> String {
    let row = |power: &PowerFigures| power.orders.iter().map(|o| panel(power, o)).collect();
    let rows: Vec<Vec<Chart>> = report.power.iter().map(row).collect();
    Chart::grid_to_svg(&format!("{}, fixed against random", report.core), &rows)
}

fn panel(power: &PowerFigures, order: &OrderFigures) -> Chart {
    let time = |sample| power.first_cycle as f64 + sample as f64 / power.samples_per_cycle as f64;
    let (start, end) = (time(0), time(order.t.len()));
    let reach = 1.15 * order.largest.max(power.threshold);
    let traces = grouped(power.traces as f64);
    let mut chart = Chart::new(
        PANEL_SIZE,
        &format!("{}, order {}, {traces} traces", power.circuit, order.order),
        Axis::numbers("Cycle", start..end, |cycle| cycle.to_string()),
        Axis::numbers("t", -reach..reach, grouped),
    );
    for bound in [-power.threshold, power.threshold] {
        chart.line(&[(start, bound), (end, bound)], PALETTE[1], 1.0);
    }
    let point = |(sample, &t): (usize, &f64)| (time(sample), t);
    let points: Vec<_> = order.t.iter().enumerate().map(point).collect();
    chart.line(&points, PALETTE[0], 2.0);
    chart
}
