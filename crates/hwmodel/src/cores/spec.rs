//! Which core to build.

use std::fmt;
use std::str::FromStr;

use super::Scheme;
use crate::tower::Basis;

/// An enum whose variants have names on the command line.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every choice.
            pub const ALL: &[$name] = &[$($name::$variant),*];

            /// The name that [`FromStr`] accepts.
            pub const fn name(self) -> &'static str {
                match self {
                    $($name::$variant => $text,)*
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $name {
            type Err = UnknownName;

            fn from_str(text: &str) -> Result<Self, UnknownName> {
                let found = Self::ALL.iter().copied().find(|choice| choice.name() == text);
                found.ok_or(UnknownName { choices: &[$($text),*] })
            }
        }
    };
}

named_enum! {
    /// The architecture of a core.
    #[derive(Default)]
    Arch {
        /// The paper's architecture with a round found by search: the most throughput per gate.
        #[default]
        Tuned = "tuned",
        /// Ueno et al.: the whole round in the tower field, with a multiplicative offset.
        Paper = "paper",
        /// The same with γ = 1.
        NoOffset = "no-offset",
        /// The conventional design: into and out of the tower field at every S-box.
        Tower = "tower",
        /// The S-box as a table.
        Table = "table",
    }
}

named_enum! {
    /// What a core can do.
    #[derive(Default)]
    Direction {
        /// Encrypt only.
        #[default]
        Enc = "enc",
        /// Encrypt or decrypt, as chosen with each key.
        Both = "both",
    }
}

named_enum! {
    /// The length of a core's key.
    #[derive(Default)]
    KeySize {
        /// 128 bits and 10 rounds.
        #[default]
        Bits128 = "128",
        /// 256 bits and 14 rounds.
        Bits256 = "256",
    }
}

named_enum! {
    /// How the diffusion matrix is built.
    Mix {
        /// A circuit for each direction, merged with the affine map where that pays.
        Separate = "separate",
        /// One optimised XOR circuit for both directions. The matrix must be an involution.
        Shared = "shared",
        /// As `Shared`, but by the Hadamard recursion: 9, 27 or 81 constant multipliers.
        Recursive = "recursive",
        /// As `Recursive`, with the additions of all levels merged: 5, 19 or 65 multipliers.
        Subset = "subset",
    }
}

impl KeySize {
    /// The width of the `key` port.
    pub const fn bits(self) -> usize {
        match self {
            KeySize::Bits128 => 128,
            KeySize::Bits256 => 256,
        }
    }

    /// The number of rounds.
    pub const fn rounds(self) -> usize {
        self.bits() / 32 + 6
    }
}

/// The text names none of an option's choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    choices: &'static [&'static str],
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the choices are {}", self.choices.join(", "))
    }
}

impl std::error::Error for UnknownName {}

/// Describes a core. [`build`](Spec::build) makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spec {
    /// The architecture.
    pub arch: Arch,
    /// Whether the core also decrypts.
    pub direction: Direction,
    /// The cipher; AES by default.
    pub cipher: Scheme,
    /// The key length; 128 bits by default.
    pub key_size: KeySize,
    /// Adds a register after the inversion, so that two blocks are in flight.
    pub pipeline: bool,
    /// Replaces the usual way to build the matrix; see [`mixing`](Spec::mixing).
    pub mix: Option<Mix>,
    /// Replaces the architecture's own tower field and offset.
    pub basis: Option<Basis>,
    /// Holds the inputs of the idle direction's path still, which saves power. On by default.
    pub gating: bool,
}

impl Default for Spec {
    fn default() -> Spec {
        Spec::new(Arch::default(), Direction::default())
    }
}

impl Spec {
    /// An AES-128 core without a pipeline. Set the fields to change that.
    pub const fn new(arch: Arch, direction: Direction) -> Spec {
        Spec {
            arch,
            direction,
            cipher: Scheme::Aes,
            key_size: KeySize::Bits128,
            pipeline: false,
            mix: None,
            basis: None,
            gating: true,
        }
    }

    /// How the matrix is built. Unless `mix` says otherwise, two directions share an involution.
    pub fn mixing(&self) -> Mix {
        let shares = self.cipher != Scheme::Aes && self.direction == Direction::Both;
        self.mix
            .unwrap_or(if shares { Mix::Shared } else { Mix::Separate })
    }

    /// Clock cycles for each block while `start` is held high.
    pub const fn cycles_per_block(&self) -> usize {
        self.key_size.rounds()
    }

    /// Clock cycles from the edge that accepts `start` to the edge that samples `dout`.
    pub const fn latency(&self) -> usize {
        self.cycles_per_block() * if self.pipeline { 2 } else { 1 }
    }

    /// The default name of the top module, such as `aes128_paper_enc`.
    pub fn module_name(&self) -> String {
        let separator = if self.cipher == Scheme::Aes { "" } else { "_" };
        let pipeline = if self.pipeline { "_pipeline" } else { "" };
        let Spec {
            key_size,
            arch,
            direction,
            ..
        } = self;
        format!(
            "{}{separator}{key_size}_{arch}_{direction}{pipeline}",
            self.cipher.name()
        )
        .replace('-', "_")
    }

    /// Whether this combination is built, without building it.
    pub fn check(&self) -> Result<(), Unsupported> {
        let baseline = matches!(self.arch, Arch::Tower | Arch::Table);
        let two_paths = self.direction == Direction::Both && self.mixing() == Mix::Separate;
        let rules = [
            (
                self.arch == Arch::Tuned && *self != Spec::new(Arch::Tuned, self.direction),
                "the tuned architecture is AES-128 with no further options; use the paper architecture for those",
            ),
            (
                baseline && self.pipeline,
                "the tower and table baselines have no pipeline; use the paper architecture",
            ),
            (
                self.cipher == Scheme::Aes && self.mixing() != Mix::Separate,
                "the AES matrix is neither involutory nor Hadamard, so its only mix is `separate`",
            ),
            (
                self.arch == Arch::Table && self.basis.is_some(),
                "the table architecture has no tower field, so it takes no basis",
            ),
            (
                self.arch == Arch::NoOffset && self.basis.is_some_and(|basis| basis.gamma() != 1),
                "the no-offset architecture needs gamma = 01; use the paper architecture for an offset",
            ),
            (
                !self.gating && (baseline || !two_paths),
                "only a paper or no-offset core with a separate path for each direction has gating to turn off",
            ),
        ];
        rules
            .into_iter()
            .find(|(broken, _)| *broken)
            .map_or(Ok(()), |(_, reason)| Err(Unsupported(reason)))
    }
}

/// The options that select this core on the command line.
impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--arch {} --direction {}", self.arch, self.direction)?;
        let options = [
            (self.cipher != Scheme::Aes).then(|| format!("--cipher {}", self.cipher.name())),
            (self.key_size != KeySize::Bits128).then(|| format!("--key-bits {}", self.key_size)),
            self.pipeline.then(|| "--pipeline".into()),
            self.mix.map(|mix| format!("--mix {mix}")),
            self.basis.map(|basis| format!("--basis {basis}")),
            (!self.gating).then(|| "--no-gating".into()),
        ];
        options
            .into_iter()
            .flatten()
            .try_for_each(|option| write!(f, " {option}"))
    }
}

/// A [`Spec`] combines options that are not built together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported(pub(crate) &'static str);

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for Unsupported {}
