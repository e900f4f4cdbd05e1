//! A buffer of blocks, and how it is divided between the two kernels of a cipher.
//!
//! A mode describes its buffer as [`Work`]. A cipher that implements [`Kernels`] passes that to
//! [`share()`], which gives the whole [`Batches`] to one kernel and the few other blocks to the other.

mod batches;
mod share;
mod work;

pub use batches::{Batches, sixteen};
pub use share::{Kernels, share};
pub use work::{CounterBlock, Work};
