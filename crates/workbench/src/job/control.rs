//! How a caller follows a long job, and stops it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::Error;

/// Lets the caller of a job see its progress and stop it. The default does neither.
#[derive(Clone)]
pub struct Control<'a> {
    /// The job calls this now and then, from any thread. A search for matrices never calls it,
    /// because it cannot tell how long it will take.
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// Set this from another thread to stop the job. A search then reports its best result so far.
    /// Any other job fails with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub stop: Arc<AtomicBool>,
}

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1.
    pub fraction: f64,
    /// In a search for a circuit, the gates of the smallest one so far.
    pub gates: Option<usize>,
}

impl Control<'_> {
    pub(crate) fn report(&self, fraction: f64) {
        let gates = None;
        (self.progress)(Progress { fraction, gates });
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub(crate) fn fail_if_stopped(&self) -> Result<(), Error> {
        match self.is_stopped() {
            true => Err(Error::interrupted()),
            false => Ok(()),
        }
    }
}

impl Default for Control<'_> {
    fn default() -> Self {
        Self {
            progress: &|_| {},
            stop: Arc::default(),
        }
    }
}

impl fmt::Debug for Control<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control")
            .field("stop", &self.stop)
            .finish_non_exhaustive()
    }
}
