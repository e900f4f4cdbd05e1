//! Writes a netlist as Verilog-2001, with one module for each distinct block.
//!
//! ```
//! use hadamix_logic::netlist::Builder;
//! use hadamix_logic::verilog::{self, ModuleName};
//!
//! let mut b = Builder::new("half_adder");
//! let (x, y) = (b.input_bit("x"), b.input_bit("y"));
//! let sum = [b.xor(x, y), b.and(x, y)];
//! b.output("sum", &sum);
//!
//! let text = verilog::modules(&b.finish()?, &"adder".parse::<ModuleName>()?);
//! assert!(text.contains("module adder (") && text.contains("x ^ y"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod module;
mod names;
mod ports;
mod scope;
mod text;

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use crate::netlist::{BlockId, Netlist};
use module::{Instance, Module};
pub(crate) use names::{Names, identifier, library_name};
use ports::Interface;
use scope::Scope;
pub(crate) use scope::{flip_flop_names, port_names};
pub(crate) use text::{Layout, ModuleText, literal};

/// A legal name for a Verilog module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleName(String);

impl ModuleName {
    /// Leaves room for the suffixes of inner modules within the 127 characters that tools keep.
    const MAX_LENGTH: usize = 80;

    /// The netlist's own name, made legal.
    pub fn of(netlist: &Netlist) -> ModuleName {
        ModuleName(identifier(netlist.name()))
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for ModuleName {
    type Err = BadModuleName;

    fn from_str(name: &str) -> Result<Self, BadModuleName> {
        let legal = name.len() <= Self::MAX_LENGTH && identifier(name) == name;
        legal.then(|| ModuleName(name.into())).ok_or(BadModuleName)
    }
}

impl fmt::Display for ModuleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The text is not a [`ModuleName`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "use up to {} letters, digits and underscores, with no digit first, and no Verilog keyword",
    ModuleName::MAX_LENGTH
)]
#[non_exhaustive]
pub struct BadModuleName;

/// The Verilog of `netlist`: the module `top`, then its parts, whose names start with `top`.
///
/// The same netlist always gives the same text. The clock is the port `clk`.
pub fn modules(netlist: &Netlist, top: &ModuleName) -> String {
    let mut writer = Writer::new(netlist.drawing(), top);
    writer.add(BlockId::TOP);
    writer.texts.reverse();
    format!(
        "// All modules share this file, so most cannot be named after it.\n\
         /* verilator lint_off DECLFILENAME */\n`default_nettype none\n\n{}\n`default_nettype wire\n\
         /* verilator lint_on DECLFILENAME */\n",
        writer.texts.join("\n")
    )
}

/// The modules written so far.
struct Writer<'a> {
    netlist: &'a Netlist,
    top: &'a ModuleName,
    interfaces: Vec<Interface>,
    scopes: Vec<Scope>,
    names: Names,
    /// The module for each kind of block, attribute and text.
    known: HashMap<(&'a str, &'a str, String), String>,
    texts: Vec<String>,
}

impl<'a> Writer<'a> {
    fn new(netlist: &'a Netlist, top: &'a ModuleName) -> Self {
        Self {
            netlist,
            top,
            interfaces: ports::interfaces(netlist),
            scopes: scope::scopes(netlist),
            names: Names::default(),
            known: HashMap::new(),
            texts: Vec::new(),
        }
    }

    fn add(&mut self, block: BlockId) -> Instance {
        let netlist = self.netlist;
        let has_gates = |child: &BlockId| !self.interfaces[child.index()].outputs.is_empty();
        let children: Vec<BlockId> = netlist.children(block).filter(has_gates).collect();
        let children: Vec<Instance> = children.into_iter().map(|child| self.add(child)).collect();
        let mut interface = std::mem::take(&mut self.interfaces[block.index()]);
        let mut scope = std::mem::take(&mut self.scopes[block.index()]);
        let name = std::mem::take(&mut scope.instance);
        let text = Module::text(netlist, block, scope, &mut interface, &children);
        let kind = netlist.block(block).kind.as_str();
        let attribute = match netlist.block(block).kept_apart {
            true => "(* keep_hierarchy = \"yes\" *)\n",
            false => "",
        };
        let module = self
            .known
            .entry((kind, attribute, text))
            .or_insert_with_key(|(.., text)| {
                let name = match block {
                    BlockId::TOP => self.top.to_string(),
                    _ => self.names.claim(&format!("{}_{kind}", self.top)),
                };
                self.texts.push(format!("{attribute}module {name}{text}"));
                name
            });
        Instance {
            block,
            module: module.clone(),
            name,
            interface,
        }
    }
}
