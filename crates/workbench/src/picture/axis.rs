//! The axis of a chart, and where its ticks go.

use std::ops::Range;

/// The most steps between ticks that fit on an axis.
const MAX_STEPS: f64 = 9.0;

/// One axis of a [`Chart`](super::Chart).
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) title: String,
    pub(super) range: Range<f64>,
    /// The value and the label of each tick.
    pub(super) ticks: Vec<(f64, String)>,
    /// Whether a line crosses the chart at each tick.
    pub(super) has_grid: bool,
}

impl Axis {
    /// An axis over `range`, which must not be empty. It has ticks at round numbers, which `label` writes.
    pub fn numbers(title: &str, range: Range<f64>, label: fn(f64) -> String) -> Self {
        let ticks = round_numbers(&range).into_iter();
        Self {
            title: title.to_owned(),
            ticks: ticks.map(|value| (value, label(value))).collect(),
            range,
            has_grid: true,
        }
    }

    /// An axis with the first of `names` at 0, the second at 1, and so on.
    pub fn names(names: &[&str]) -> Self {
        let tick = |(place, name): (u32, &&str)| (place.into(), (*name).to_owned());
        Self {
            title: String::new(),
            range: -0.5..names.len() as f64 - 0.5,
            ticks: (0..).zip(names).map(tick).collect(),
            has_grid: false,
        }
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        (value - self.range.start) / (self.range.end - self.range.start)
    }
}

/// The multiples within `range` of the least step that fits: 1, 2 or 5 times a power of ten.
fn round_numbers(range: &Range<f64>) -> Vec<f64> {
    let least_step = (range.end - range.start) / MAX_STEPS;
    if !least_step.is_normal() {
        return Vec::new();
    }
    let exponent = least_step.log10().floor() as i32;
    // Dividing by a whole power of ten gives 0.3, where 3 times 0.1 would give 0.30000000000000004.
    let scaled = |digits: i64| match exponent {
        0.. => digits as f64 * 10_f64.powi(exponent),
        _ => digits as f64 / 10_f64.powi(-exponent),
    };
    let mut digits = [1, 2, 5].into_iter();
    let digit = digits.find(|&d| scaled(d) >= least_step).unwrap_or(10);
    let [first, last] = [range.start, range.end].map(|end| (end / scaled(digit)).round() as i64);
    let values = (first..=last).map(|count| scaled(count * digit));
    let is_within = |value: &f64| (range.start..=range.end).contains(value);
    values.filter(is_within).collect()
}

#[cfg(test)]
mod tests {
    use super::round_numbers;

    #[test]
    fn ticks_are_round_and_lie_within_the_range() {
        assert_eq!(round_numbers(&(0.05..0.62)), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]);
        assert_eq!(round_numbers(&(-5.2..5.2)), [-4.0, -2.0, 0.0, 2.0, 4.0]);
        assert_eq!(round_numbers(&(4100.0..24000.0)), [5e3, 10e3, 15e3, 20e3]);
        assert!(round_numbers(&(1.0..1.0)).is_empty());
        assert!(round_numbers(&(0.0..f64::INFINITY)).is_empty());
    }
}
