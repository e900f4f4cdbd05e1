//! The name of a top module.

use hwmodel::verilog::ModuleName;

use crate::error::{Error, Result};

/// Refuses the name of one of the module's `ports`, as Verilator does.
pub(crate) fn unless_a_port<'a>(
    top: ModuleName,
    mut ports: impl Iterator<Item = &'a str>,
) -> Result<ModuleName> {
    if ports.any(|port| port == top.as_str()) {
        let taken = hadamix::hw::export::Error::NameTaken(top.to_string(), "one of its ports");
        return Err(Error::usage(taken).hint("give another name with --top"));
    }
    Ok(top)
}
