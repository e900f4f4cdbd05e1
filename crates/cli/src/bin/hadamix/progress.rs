//! Progress bars on standard error. They show only on a terminal, and vanish when dropped.

use std::ops::Deref;
use std::thread;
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
pub(crate) fn steps(label: &str, total: u64) -> Progress {
    let template = "{spinner} {msg} {wide_bar} {percent}%, after {elapsed}";
    Progress::start(bar(Some(total), template), label)
}

/// A bar for the work called `label`, as a function to call with each fraction of it that is done.
pub(crate) fn fractions(label: &str) -> impl Fn(f64) + Sync + use<> {
    const TICKS: u64 = 1 << 40;
    let bar = steps(label, TICKS);
    move |fraction| bar.inc((fraction * TICKS as f64) as u64)
}

/// A spinner, for work of unknown length.
pub(crate) fn spinner(label: &str) -> Progress {
    Progress::start(bar(None, "{spinner} {msg} {elapsed}"), label)
}

/// A bar that shows at once and redraws itself, so that a long step never looks like a hang.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    /// Shows that `done` of `total` steps are done, for work that learns its total only as it starts.
    pub(crate) fn show(&self, done: usize, total: usize) {
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
    }

    fn start(bar: ProgressBar, label: &str) -> Self {
        let bar = bar.with_message(label.to_owned());
        if !bar.is_hidden() {
            bar.tick();
            let turning = bar.clone();
            // indicatif's own ticker panics if it gets no thread. Without one, only the work redraws.
            let _ = thread::Builder::new().spawn(move || {
                while !turning.is_finished() {
                    turning.tick();
                    thread::sleep(Duration::from_millis(100));
                }
            });
        }
        Self(bar)
    }
}

impl Deref for Progress {
    type Target = ProgressBar;

    fn deref(&self) -> &ProgressBar {
        &self.0
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn bar(total: Option<u64>, template: &str) -> ProgressBar {
    total
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(ProgressStyle::with_template(template).expect("the templates above are valid"))
        .with_finish(ProgressFinish::AndClear)
}
