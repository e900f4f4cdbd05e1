//! What goes around a core: a bus in front of modes of operation, as readable Verilog.
//!
//! A wrapper reads nothing but the core's [`Protocol`]. The [`Modes`] give the modules, with empty blocks
//! where the bus reaches their registers, and the bus's [`Front`] fills those in. So another bus is a
//! folder and a name in [`Bus`], and other modes are a folder too.

mod axi;
mod classic;
pub(crate) mod erase;

use hadamix_logic::verilog::ModuleName;
use minijinja::value::merge_maps;
use minijinja::{Value, context};

use crate::choices::named_enum;
use crate::protocol::answers::Vector;
use crate::protocol::{DriveError, Protocol};
use crate::template::{Declared, Templates, port_list};

named_enum! {
    /// The buses through which a [`Wrapper`] is used.
    Bus {
        /// AXI4-Stream for the data, and AXI4-Lite for the key, the IV, the mode and the status.
        Axi = "axi",
    }
}

impl Bus {
    fn front(self) -> &'static dyn Front {
        match self {
            Bus::Axi => &axi::Axi,
        }
    }
}

/// The registers fill a page of 4 KiB.
const ADDRESS_BITS: usize = 12;

/// The part of a wrapper that knows the modes of operation, as templates.
#[derive(Debug)]
struct Modes {
    block_bits: usize,
    /// The comment that opens the Verilog.
    header: &'static str,
    /// The top module, and then its parts.
    modules: &'static [&'static str],
    /// The names that these templates use, and `registers` and `modes_in_words` for all the others.
    values: fn(&Protocol) -> Value,
}

/// The part of a wrapper that knows the bus.
trait Front {
    /// The ports of the top module.
    fn ports(&self) -> Vec<Declared>;

    /// A template that fills in the blocks of the [`Modes`]. axi/blocks.v.in says what each must do.
    fn blocks(&self) -> &'static str;

    /// The names that it uses, and `bus_in_words`.
    fn values(&self) -> Value;

    /// A testbench for `runs`, each of which has the vectors of one key.
    fn testbench(&self, templates: &Templates, values: Value, runs: &[&[Vector]]) -> String;
}

/// Readable Verilog that runs ECB, CBC and CTR on a core, behind a [`Bus`]. It uses only the core's
/// ports, so the core may be behavioural, generic gates or library cells.
#[derive(Clone, Debug)]
pub struct Wrapper {
    bus: Bus,
    modes: &'static Modes,
    protocol: Protocol,
    top: ModuleName,
    core: ModuleName,
    /// Whether the header must warn that the cipher never diffuses fully.
    is_weak: bool,
}

/// Why a [`Wrapper`] or one of its files cannot be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WrapperError {
    /// The core's name, which is the wrapper's and `_core`, would be too long.
    #[error("the name leaves no room for the suffix _core")]
    LongName,
    /// The wrapper would have the name of one of its ports.
    #[error("the module would have the name of one of its ports, and would not compile")]
    NameOfPort,
    /// FuseSoC would not find a file of this name.
    #[error("FuseSoC takes only file names of letters, digits, dots, hyphens and underscores")]
    FileName,
    /// The core is masked.
    #[error("the buses carry whole keys and blocks, which would undo the core's masking")]
    Masked,
    /// The core's block has this many bits.
    #[error("the modes and the buses take blocks of 128 bits, not {0}")]
    BlockLength(usize),
    /// Some bytes of the cipher's block never meet. [`Wrapper::new_weak`] takes such a cipher.
    #[error(
        "the cipher never reaches full diffusion, so the wrapper's CTR can repeat part of its key stream in every block and leak plaintext"
    )]
    NoFullDiffusion,
}

impl Wrapper {
    pub(crate) fn around(
        protocol: Protocol,
        bus: Bus,
        top: ModuleName,
        is_weak: bool,
    ) -> Result<Wrapper, WrapperError> {
        let modes = &classic::MODES;
        if protocol.is_masked() {
            return Err(WrapperError::Masked);
        }
        if protocol.block_bits() != modes.block_bits {
            return Err(WrapperError::BlockLength(protocol.block_bits()));
        }
        if bus
            .front()
            .ports()
            .iter()
            .any(|port| port.name == top.as_str())
        {
            return Err(WrapperError::NameOfPort);
        }
        let core = format!("{top}_core")
            .parse()
            .or(Err(WrapperError::LongName))?;
        Ok(Wrapper {
            bus,
            modes,
            protocol,
            top,
            core,
            is_weak,
        })
    }

    /// The name of the top module.
    pub fn name(&self) -> &ModuleName {
        &self.top
    }

    /// The name that the core's top module must have.
    pub fn core_name(&self) -> &ModuleName {
        &self.core
    }

    /// A header with the register map, then the wrapper's modules, without the core.
    pub fn verilog(&self) -> String {
        let (templates, values) = (self.templates(), self.values());
        let fill =
            |outline| templates.fill_blocks(outline, self.bus.front().blocks(), values.clone());
        let modules = self.modes.modules.iter().copied().map(fill).collect();
        fill(self.modes.header) + &templates.file(modules) + "\n"
    }

    /// The registers' offsets and bits, as C macros that start with the module's name in capitals.
    pub fn c_header(&self) -> String {
        (self.templates()).fill(include_str!("registers.h.in"), self.values())
    }

    /// A FuseSoC core file, for the folder that holds the files of these names. A core that is mapped
    /// to a library needs `cell_models`.
    pub fn fusesoc(
        &self,
        verilog: &str,
        c_header: &str,
        cell_models: Option<&str>,
    ) -> Result<String, WrapperError> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        let names = [verilog, c_header, cell_models.unwrap_or_default()];
        if !names.concat().chars().all(is_plain) {
            return Err(WrapperError::FileName);
        }
        let values = context! { verilog, c_header, cell_models, version => env!("CARGO_PKG_VERSION"), ..self.values() };
        Ok((self.templates()).fill(include_str!("fusesoc.core.in"), values))
    }

    /// As [`Core::testbench`](crate::cores::Core::testbench), through the bus, in ECB.
    pub fn testbench(&self, vectors: &[Vector]) -> Result<String, DriveError> {
        let runs = self.protocol.runs_under_one_key(vectors)?;
        let values = context! { blocks => vectors.len(), ..self.values() };
        Ok(self.bus.front().testbench(&self.templates(), values, &runs))
    }

    fn templates(&self) -> Templates {
        Templates::new(&self.protocol, &self.top)
    }

    fn values(&self) -> Value {
        let erase_cycles = erase::cycles(&self.protocol);
        context! {
            erase_cycles,
            timer_bits => bits_for(erase_cycles),
            is_weak => self.is_weak,
            core => self.core.as_str(),
            port_list => port_list(&self.bus.front().ports()),
            bus => self.bus.name(),
            address_bits => ADDRESS_BITS,
            ..merge_maps([self.bus.front().values(), (self.modes.values)(&self.protocol)])
        }
    }
}

/// The width of a counter that reaches `largest`.
fn bits_for(largest: usize) -> u32 {
    largest.ilog2() + 1
}
