//! Progress bars on standard error. They show only on a terminal, and vanish when dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar for `total` bytes, or a counter if the total is unknown, of which `done` are done.
pub(crate) fn bytes(total: Option<u64>, done: u64) -> ProgressBar {
    let template = match total {
        Some(_) => "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left",
        None => "{spinner} {bytes}, {bytes_per_sec}",
    };
    let bar = bar(total, template).with_position(done);
    bar.reset_eta();
    bar
}

/// A bar for `total` steps of the work called `label`.
pub(crate) fn steps(label: &str, total: u64) -> ProgressBar {
    bar(Some(total), "{msg} {wide_bar} {percent}%, {eta} left").with_message(label.to_owned())
}

/// A spinner that turns by itself, for work of unknown length.
pub(crate) fn spinner(label: &str) -> ProgressBar {
    let spinner = bar(None, "{spinner} {msg} {elapsed}").with_message(label.to_owned());
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

fn bar(total: Option<u64>, template: &str) -> ProgressBar {
    total
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(ProgressStyle::with_template(template).expect("the templates above are valid"))
        .with_finish(ProgressFinish::AndClear)
}
