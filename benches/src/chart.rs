//! The README's chart.

use std::{error::Error, fs, path::Path};

use hadamix_workbench::picture::{Axis, Chart, Colour, PALETTE};

use crate::{CIPHERS, results::Results};

const GROUP: &str = "encrypt 16384";
/// Blue, light blue and orange.
const COLOURS: [Colour; 3] = [PALETTE[0], PALETTE[6], PALETTE[5]];

/// A bar for each cipher on the best back end, `aesni` and `ssse3`.
pub(crate) fn draw(results: &Results, best: &str, path: &Path) -> Result<(), Box<dyn Error>> {
    let speeds = results
        .0
        .get(GROUP)
        .ok_or("nothing was measured on 16 KiB")?;
    let fastest = speeds.values().copied().fold(0.0, f64::max);
    let mut chart = Chart::new(
        (820, 360),
        "Encryption of 16 KiB on one core, 128-bit key",
        Axis::names(&CIPHERS),
        Axis::numbers("GB/s", 0.0..1.08 * fastest, |speed| speed.to_string()),
    );
    for (slot, backend) in [best, "aesni", "ssse3"].into_iter().enumerate() {
        for (index, cipher) in CIPHERS.iter().enumerate() {
            if let Some(speed) = results.get(GROUP, &format!("{backend} {cipher}")) {
                let left = index as f64 - 0.42 + 0.28 * slot as f64;
                chart.bar(
                    left..left + 0.27,
                    speed,
                    COLOURS[slot],
                    &format!("{speed:.1}"),
                );
            }
        }
        chart.explain(COLOURS[slot], backend);
    }
    Ok(fs::write(path, chart.to_svg())?)
}
