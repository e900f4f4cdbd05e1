//! Draws results. A [`Chart`] has axes, and is written as SVG. A [`Picture`] has grids of coloured
//! cells, as a heat map does, and is written as SVG or PNG.

mod axis;
mod chart;
mod grids;
mod page;

pub use axis::Axis;
pub use chart::{Chart, PALETTE};
pub use grids::{Image, Picture};
pub use page::{Anchor, Colour};
