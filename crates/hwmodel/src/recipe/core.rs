//! A built core, its Verilog and its testbench.

use hadamix_logic::netlist::Netlist;
use hadamix_logic::verilog::{self, ModuleName};

use super::Recipe;
use crate::protection::Built;
use crate::protocol::answers::Vector;
use crate::protocol::{DriveError, Protocol};
use crate::spec::Spec;

/// The gates of a core, with the ports of its [`protocol`](Core::protocol).
#[derive(Clone, Debug)]
pub struct Core {
    recipe: Recipe,
    netlist: Netlist,
    /// Lines for the header that say what decided the gates, beside the recipe.
    origin: String,
}

impl Core {
    pub(super) fn new(recipe: Recipe, Built { netlist, origin }: Built) -> Core {
        Core {
            recipe,
            netlist,
            origin,
        }
    }

    /// The options that it was built with.
    pub fn spec(&self) -> &Spec {
        self.recipe.spec()
    }

    /// Those options together with the cipher, which may have a layer of the user's own.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The ports and their timing.
    pub fn protocol(&self) -> Protocol {
        self.recipe.protocol()
    }

    /// The gates.
    pub fn netlist(&self) -> &Netlist {
        &self.netlist
    }

    /// [`header`](Core::header), then the modules, of which `top` is the first.
    pub fn verilog(&self, top: &ModuleName) -> String {
        format!(
            "{}\n{}",
            self.header(),
            verilog::modules(&self.netlist, top)
        )
    }

    /// A Verilog comment that says what the core is and how its ports behave.
    pub fn header(&self) -> String {
        self.recipe.header("", &self.origin)
    }

    /// A self-checking testbench, the module `{top}_tb`, that runs `vectors` in order through `top`.
    ///
    /// It prints one line that starts with `PASS` or `FAIL`. A failure also calls `$stop`, which
    /// `vvp -N` turns into exit status 1.
    pub fn testbench(&self, top: &ModuleName, vectors: &[Vector]) -> Result<String, DriveError> {
        self.protocol().testbench(top, vectors)
    }
}
