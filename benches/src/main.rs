//! Turns the runs of `scripts/bench` into the tables and the chart of the docs.
#![forbid(unsafe_code)]

mod chart;
mod results;
mod tables;

use std::{
    error::Error,
    path::{Path, PathBuf},
};

use hadamix_gf256::Backend;
use hadamix_gf256::named::SCHEMES;
use results::Results;

const CIPHERS: [&str; SCHEMES.len() + 1] = {
    let (mut names, mut at) = (["falcon"; SCHEMES.len() + 1], 0);
    while at < SCHEMES.len() {
        names[at] = SCHEMES[at].name;
        at += 1;
    }
    names
};

/// The peers are always run, and the other benchmarks either all or none.
fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .ok_or("usage: summary RESULTS_FOLDER")?,
    );
    tables::peers(&Results::read(&folder.join("peers"))?);
    if folder.join("ciphers").exists() {
        ciphers(&folder)?;
        tables::listing(&Results::read(&folder.join("papers"))?);
    }
    Ok(())
}

fn ciphers(folder: &Path) -> Result<(), Box<dyn Error>> {
    let results = Results::read(&folder.join("ciphers"))?;
    let was_run = |backend: &&str| {
        results
            .get("encrypt 16384", &format!("{backend} aes"))
            .is_some()
    };
    // The fastest comes first, and `table` last.
    let mut backends: Vec<_> = Backend::ALL
        .iter()
        .rev()
        .map(|backend| backend.name())
        .filter(was_run)
        .collect();
    backends.sort_by_key(|&name| name == Backend::Table.name());
    let best = *backends.first().ok_or("no back end was measured")?;
    tables::ciphers(&results, &backends);
    chart::draw(&results, best, &folder.join("speed.svg"))
}
