//! The results as Markdown tables.

use crate::{BACKENDS, CIPHERS, PEER, results::Results};

const DIRECTIONS: [&str; 2] = ["encrypt 16384", "decrypt 16384"];

/// Three significant digits, or a dash for what was not run.
fn number(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| {
        let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
        format!("{value:.decimals$}")
    })
}

fn ratio(ours: Option<f64>, theirs: Option<f64>) -> String {
    ours.zip(theirs)
        .map_or("-".into(), |(ours, theirs)| format!("{:.2}", ours / theirs))
}

/// "encrypt / decrypt".
fn both(cell: impl Fn(&str) -> String) -> String {
    DIRECTIONS.map(cell).join(" / ")
}

fn table(title: &str, rows: &[&str], columns: &[&str], cell: impl Fn(&str, usize) -> String) {
    println!(
        "\n{title}\n\n| | {} |\n|---|{}",
        columns.join(" | "),
        "--:|".repeat(columns.len())
    );
    for row in rows {
        let cells: Vec<String> = (0..columns.len()).map(|column| cell(row, column)).collect();
        println!("| {row} | {} |", cells.join(" | "));
    }
}

/// `soft` is a run in which the `aes` crate used its portable back end.
pub(crate) fn ciphers(results: &Results, soft: &Results, best: &str) {
    let on = |backend: &str, group: &str, cipher: &str| match cipher {
        PEER => results.get(group, PEER),
        _ => results.get(group, &format!("{backend} {cipher}")),
    };
    let with_peer = [&CIPHERS[..], &[PEER]].concat();

    table(
        "GB/s at 16 KiB, encrypt / decrypt",
        &CIPHERS,
        &BACKENDS,
        |cipher, column| both(|group| number(on(BACKENDS[column], group, cipher))),
    );
    println!(
        "\n{PEER}, portable: {}",
        both(|group| number(soft.get(group, PEER)))
    );

    let columns = [
        &format!("{best} ÷ aes crate"),
        "avx2 ÷ table",
        "portable ÷ aes crate's portable",
    ];
    table("Against the peers", &CIPHERS, &columns, |cipher, column| {
        both(|group| match column {
            0 => ratio(on(best, group, cipher), results.get(group, PEER)),
            1 => ratio(on("avx2", group, cipher), on("table", group, cipher)),
            _ => ratio(
                soft.get(group, &format!("portable {cipher}")),
                soft.get(group, PEER),
            ),
        })
    });

    let sizes = ["16", "64", "1504", "16384", "1048576"];
    for backend in [best, "table"] {
        table(
            &format!("GB/s by size on {backend}"),
            &with_peer,
            &sizes,
            |cipher, column| {
                both(|group| number(on(backend, &group.replace("16384", sizes[column]), cipher)))
            },
        );
    }

    let columns = [
        "CTR, 1,500 B",
        "CTR (÷ ECB)",
        "CBC decrypt (÷ ECB)",
        "CBC encrypt (÷ table)",
        "Key setup, ns",
    ];
    table(
        &format!("Modes on {best}"),
        &with_peer,
        &columns,
        |cipher, column| {
            let against = |group: &str, base: Option<f64>| {
                let ours = on(best, group, cipher);
                format!("{} ({})", number(ours), ratio(ours, base))
            };
            match column {
                0 => number(on(best, "ctr 1500", cipher)),
                1 => against("ctr 16384", on(best, DIRECTIONS[0], cipher)),
                2 => against("cbc-decrypt 16384", on(best, DIRECTIONS[1], cipher)),
                3 => against(
                    "cbc-encrypt 16384",
                    results.get("cbc-encrypt 16384", &format!("table {cipher}")),
                ),
                _ => number(on(best, "key-setup", cipher)),
            }
        },
    );
    println!(
        "\nEncrypt-only key setup: {} ns",
        number(on(best, "key-setup", "aes encrypt-only"))
    );

    table(
        "A matrix given at run time",
        &CIPHERS[1..4],
        &["GB/s", "÷ built in"],
        |cipher, column| {
            both(|group| {
                let ours = on(best, group, &format!("run-time {cipher}"));
                if column == 0 {
                    number(ours)
                } else {
                    ratio(ours, on(best, group, cipher))
                }
            })
        },
    );
}

/// Every figure, a group to a line.
pub(crate) fn listing(results: &Results) {
    println!("\nThe papers' claims, in GB/s where a name ends in a size and otherwise in ns\n");
    for (group, figures) in &results.0 {
        let figures = figures
            .iter()
            .map(|(name, &figure)| format!("{name} {}", number(Some(figure))));
        println!("- {group}: {}", figures.collect::<Vec<_>>().join(", "));
    }
}
