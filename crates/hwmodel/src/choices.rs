//! The options of a core that have names on the command line.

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

            /// The name that [`FromStr`](std::str::FromStr) accepts.
            pub const fn name(self) -> &'static str {
                match self {
                    $($name::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::choices::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().copied().find(|choice| choice.name() == text);
                found.ok_or($crate::choices::UnknownName { choices: &[$($text),*] })
            }
        }
    };
}

pub(crate) use named_enum;

named_enum! {
    /// The circuit of the round, for AES and its variants.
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
    /// The length of an AES core's key.
    #[derive(Default)]
    KeySize {
        /// 128 bits and 10 rounds.
        #[default]
        Bits128 = "128",
        /// 192 bits and 12 rounds.
        Bits192 = "192",
        /// 256 bits and 14 rounds.
        Bits256 = "256",
        /// Any of those, as chosen with each key. Where one figure is given, it is that for 256 bits.
        Any = "any",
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
        32 * self.words()
    }

    /// The number of rounds.
    pub const fn rounds(self) -> usize {
        self.words() + 6
    }

    /// The sizes of key that such a core takes, shortest first. None is [`Any`](KeySize::Any).
    pub const fn choices(self) -> &'static [KeySize] {
        match self {
            KeySize::Bits128 => &[KeySize::Bits128],
            KeySize::Bits192 => &[KeySize::Bits192],
            KeySize::Bits256 => &[KeySize::Bits256],
            KeySize::Any => &[KeySize::Bits128, KeySize::Bits192, KeySize::Bits256],
        }
    }

    /// The size that has `bits` bits, which must be 128, 192 or 256.
    pub(crate) fn of_bits(bits: usize) -> KeySize {
        let mut sizes = KeySize::Any.choices().iter().copied();
        (sizes.find(|size| size.bits() == bits)).expect("AES has a key of this length")
    }

    pub(crate) const fn bytes(self) -> usize {
        4 * self.words()
    }

    /// Nk of FIPS-197: the key's length in words of 32 bits.
    pub(crate) const fn words(self) -> usize {
        match self {
            KeySize::Bits128 => 4,
            KeySize::Bits192 => 6,
            KeySize::Bits256 | KeySize::Any => 8,
        }
    }
}

/// The text names none of an option's choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the choices are {}", choices.join(", "))]
pub struct UnknownName {
    pub(crate) choices: &'static [&'static str],
}
