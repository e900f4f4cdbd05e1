//! The gates of a circuit, generic or mapped, for a checker to walk.
//!
//! Both kinds of circuit are a [`Netlist`], so a check is written once. It sees wires, each driven by a
//! [`Node`](crate::netlist::Node): a constant, an input, a flip-flop or a gate with a truth table.
//!
//! ```
//! use hadamix_logic::cells::{Library, Mapper};
//! use hadamix_logic::netlist::Builder;
//! use hadamix_logic::view::View;
//!
//! /// The inputs and flip-flops that reach the first output within a cycle.
//! fn sources(view: &View) -> Vec<String> {
//!     let output = view.outputs()[0].wires[0];
//!     view.fan_in(output).into_iter().map(|wire| view.wire_name(wire)).collect()
//! }
//!
//! let mut b = Builder::new("example");
//! let x = b.input("x", 3);
//! let y = b.xor(x[0], x[2]);
//! b.output("y", &[y]);
//! let (netlist, library) = (b.finish()?, Library::generic());
//!
//! assert_eq!(sources(&netlist.view()), ["x[0]", "x[2]"]);
//! assert_eq!(sources(&Mapper::new(&library).map(&netlist).view()), ["x[0]", "x[2]"]);
//! # Ok::<(), hadamix_logic::netlist::BuildError>(())
//! ```

use std::borrow::Cow;

use crate::cells::MappedNetlist;
use crate::netlist::Netlist;

/// The [`Netlist`] of a generic or a mapped circuit. It has all the methods of one, and `&view` goes
/// wherever a `&Netlist` does.
pub type View<'a> = Cow<'a, Netlist>;

impl Netlist {
    /// This netlist, as the type that a mapped circuit gives too.
    pub fn view(&self) -> View<'_> {
        Cow::Borrowed(self)
    }
}

impl MappedNetlist<'_> {
    /// A copy of the circuit's [`netlist`](Self::netlist), which can outlive it and its library.
    pub fn view(&self) -> View<'static> {
        Cow::Owned(self.netlist().clone())
    }
}
