//! The results as Markdown tables.

use crate::{CIPHERS, results::Results};

const PEER: &str = "aes crate";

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

/// Our AES beside the `aes` crate, in the same build.
pub(crate) fn peers(results: &Results) {
    // Where a row has two groups, they are encryption and decryption.
    let rows: [(&str, &[&str]); 8] = [
        ("ECB, 16 KiB", &DIRECTIONS),
        ("ECB, 1,504 B", &["encrypt 1504", "decrypt 1504"]),
        ("ECB, 64 B", &["encrypt 64", "decrypt 64"]),
        ("CTR, 16 KiB", &["ctr 16384"]),
        ("CTR, 1,500 B", &["ctr 1500"]),
        ("CTR, 64 B", &["ctr 64"]),
        ("CBC, 16 KiB", &["cbc-encrypt 16384", "cbc-decrypt 16384"]),
        ("Key setup, ns", &["key-setup"]),
    ];
    println!("\nAES-128 in GB/s\n\n| | `Aes128` | The `aes` crate |\n|---|--:|--:|");
    for (row, groups) in rows {
        let cell = |name: &str| {
            // Each has its fastest counter mode: ours `Ctr`, and the peer the `ctr` crate.
            let figure = |group: &&str| {
                let in_ctr_crate = || results.get(&group.replace("ctr", "ctr crate"), name);
                number(results.get(group, name).or_else(in_ctr_crate))
            };
            Vec::from_iter(groups.iter().map(figure)).join(" / ")
        };
        println!("| {row} | {} | {} |", cell("Aes128"), cell(PEER));
    }
    println!(
        "\nA bare loop of AES instructions: {}",
        number(results.get(DIRECTIONS[0], "bare loop"))
    );
}

/// The first back end is the best.
pub(crate) fn ciphers(results: &Results, backends: &[&str]) {
    let best = backends[0];
    let on = |backend: &str, group: &str, cipher: &str| {
        results.get(group, &format!("{backend} {cipher}"))
    };

    table(
        "GB/s at 16 KiB, encrypt / decrypt",
        &CIPHERS,
        backends,
        |cipher, column| both(|group| number(on(backends[column], group, cipher))),
    );

    let groups = [
        "ctr 64",
        "ctr 1500",
        "ctr 16384",
        "ctr crate 64",
        "ctr crate 1500",
        "ctr crate 16384",
        "cbc-encrypt 16384",
        "cbc-decrypt 16384",
        "key-setup",
    ];
    table(
        &format!("Modes on {best}, and key setup in ns"),
        &CIPHERS,
        &groups,
        |cipher, column| number(on(best, groups[column], cipher)),
    );
    for name in ["Aes128", "Aes128Enc"] {
        println!(
            "Key setup of {name}: {} ns",
            number(results.get("key-setup", name))
        );
    }

    let kinds = ["secret", "any-layer"];
    table(
        "A layer given at run time (÷ built in)",
        &CIPHERS[1..4],
        &kinds,
        |cipher, column| {
            let ours = |group: &str| on(best, group, &format!("{} {cipher}", kinds[column]));
            let shares = both(|group| ratio(ours(group), on(best, group, cipher)));
            format!("{} ({shares})", both(|group| number(ours(group))))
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
