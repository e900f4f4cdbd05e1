//! The binary's side of the workbench: the arguments that give a matrix, and the showing of a job's
//! progress, report and errors.

mod args;
pub(crate) mod job;
mod layer;

pub(crate) use args::MatrixArgs;
pub(crate) use layer::LayerArgs;
