//! The choice of tower field and offset, and every matrix that follows from it.

use std::fmt;
use std::str::FromStr;

use hadamix_gf256::{Gf256, INV_SBOX, LinearLayer, SBOX};
use hadamix_logic::xor::BitMatrix;

/// The constant of the S-box's affine map.
pub(crate) const AFFINE_CONSTANT: u8 = SBOX[0];

pub(crate) fn multiply(a: u8, b: u8) -> u8 {
    <Gf256>::mul(Gf256(a), Gf256(b)).0
}

/// Multiplication by `factor`.
pub(crate) fn scaling(factor: u8) -> BitMatrix {
    BitMatrix::of_byte_map(|x| multiply(factor, x))
}

/// What byte `column` adds to byte `row` under the matrix M of `layer`.
pub(crate) fn entry(layer: &LinearLayer, row: usize, column: usize) -> BitMatrix {
    let images = &layer.map().columns()[8 * column..][..8];
    BitMatrix::from_byte_columns(images.iter().map(|image| image.to_le_bytes()[row]))
}

/// The same for M + I: what a full round adds to the last round, which has no matrix.
pub(crate) fn excess_entry(layer: &LinearLayer, row: usize, column: usize) -> BitMatrix {
    entry(layer, row, column).plus(&scaling((row == column).into()))
}

pub(crate) fn invert(a: u8) -> u8 {
    <Gf256>::inv(Gf256(a)).0
}

pub(crate) fn power(a: u8, exponent: u32) -> u8 {
    <Gf256>::pow(Gf256(a), exponent).0
}

/// A, the linear part of the S-box's affine map.
pub(crate) fn affine(x: u8) -> u8 {
    SBOX[usize::from(invert(x))] ^ AFFINE_CONSTANT
}

/// A', the inverse of A.
pub(crate) fn inverse_affine(x: u8) -> u8 {
    invert(INV_SBOX[usize::from(x ^ AFFINE_CONSTANT)])
}

/// How wires encode an element of the AES field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// The polynomial basis of FIPS-197.
    Aes,
    /// l1..l4, then h1..h4.
    Tower,
    /// l0..l4, then h0..h4. Complementing either half leaves the element unchanged.
    Redundant,
}

/// An isomorphism (β, α) between the AES field and GF((2⁴)²), and a multiplicative offset γ.
///
/// All three are bytes of the AES field. β is a root of x⁴ + x³ + x² + x + 1, α is a root of
/// x² + (β + β⁴)x + β, and γ is not zero. An element is l·α + h·α¹⁶, with l and h sums of powers of β.
/// The text form is three hex bytes: `50,15,6e`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Basis {
    beta: u8,
    alpha: u8,
    gamma: u8,
    /// The element that each bit of a redundant word stands for.
    elements: [u8; 10],
    /// The tower byte of each bit of an AES byte.
    tower_bytes: [u8; 8],
}

impl Basis {
    /// Checks the three bytes.
    pub fn new(beta: u8, alpha: u8, gamma: u8) -> Result<Basis, BadBasis> {
        if !Basis::pairs().any(|pair| pair == (beta, alpha)) {
            return Err(BadBasis::NoIsomorphism);
        }
        if gamma == 0 {
            return Err(BadBasis::ZeroOffset);
        }
        Ok(Basis::spanned_by(beta, alpha, gamma))
    }

    /// The 8 isomorphisms with each of the 255 offsets.
    pub fn all() -> impl Iterator<Item = Basis> {
        Basis::pairs()
            .flat_map(|(beta, alpha)| Basis::spanned_by(beta, alpha, 1).with_each_offset())
    }

    pub(crate) fn with_each_offset(self) -> impl Iterator<Item = Basis> {
        (1..=255).map(move |gamma| Basis { gamma, ..self })
    }

    fn pairs() -> impl Iterator<Item = (u8, u8)> {
        (2..=255)
            .filter(|&beta| power(beta, 5) == 1)
            .flat_map(|beta| {
                let mu = beta ^ power(beta, 4);
                (0..=255)
                    .filter(move |&alpha| multiply(alpha, alpha ^ mu) == beta)
                    .map(move |alpha| (beta, alpha))
            })
    }

    /// The matrices hold for any α outside GF(2⁴); the inversion circuit is for those of `pairs`.
    pub(crate) fn spanned_by(beta: u8, alpha: u8, gamma: u8) -> Basis {
        Basis::with_halves(beta, [alpha, power(alpha, 16)], gamma)
    }

    /// An element is `l·halves[0] + h·halves[1]`. Unless those are conjugates, the text form does not
    /// describe the result, so it must stay inside the crate.
    pub(crate) fn with_halves(beta: u8, halves: [u8; 2], gamma: u8) -> Basis {
        let alpha = halves[0];
        let elements =
            std::array::from_fn(|bit| multiply(halves[bit / 5], power(beta, bit as u32 % 5)));
        let mut basis = Basis {
            beta,
            alpha,
            gamma,
            elements,
            tower_bytes: [0; 8],
        };
        let to_aes = basis.map(Form::Tower, Form::Aes, |x| x);
        for tower_byte in 1..=255 {
            let element = to_aes.apply_to_byte(tower_byte);
            if element.is_power_of_two() {
                basis.tower_bytes[element.ilog2() as usize] = tower_byte;
            }
        }
        basis
    }

    /// β, which generates GF(2⁴).
    pub fn beta(&self) -> u8 {
        self.beta
    }

    /// α, which generates GF(2⁸) over GF(2⁴).
    pub fn alpha(&self) -> u8 {
        self.alpha
    }

    /// γ, the offset.
    pub fn gamma(&self) -> u8 {
        self.gamma
    }

    /// A line for the header of a core's Verilog.
    pub(crate) fn in_words(&self) -> String {
        format!("Tower field and offset (beta,alpha,gamma): {self}\n")
    }

    /// Δ: the tower byte of an AES byte.
    pub(crate) fn encode(&self, x: u8) -> u8 {
        (0..8)
            .filter(|bit| x >> bit & 1 == 1)
            .fold(0, |sum, bit| sum ^ self.tower_bytes[bit])
    }

    /// The matrix of a GF(2)-linear `function` of the AES field, between two forms.
    /// A redundant result is given as a tower byte.
    pub(crate) fn map(&self, from: Form, to: Form, function: impl Fn(u8) -> u8) -> BitMatrix {
        let elements = match from {
            Form::Aes => (0..8).map(|bit| 1 << bit).collect(),
            Form::Tower => [&self.elements[1..5], &self.elements[6..]].concat(),
            Form::Redundant => self.elements.to_vec(),
        };
        let images = elements.into_iter().map(function);
        BitMatrix::from_byte_columns(
            images.map(|x| if to == Form::Aes { x } else { self.encode(x) }),
        )
    }

    pub(crate) fn times_offset(&self, x: u8) -> u8 {
        multiply(self.gamma, x)
    }

    pub(crate) fn over_offset(&self, x: u8) -> u8 {
        multiply(invert(self.gamma), x)
    }

    /// In(x) = Δ(γx), from an AES byte to a tower byte.
    pub fn input(&self) -> BitMatrix {
        self.map(Form::Aes, Form::Tower, |x| self.times_offset(x))
    }

    /// Out(y) = Δ'(y)/γ, from a redundant word to an AES byte.
    pub fn output(&self) -> BitMatrix {
        self.output_from(Form::Redundant)
    }

    pub(crate) fn output_from(&self, from: Form) -> BitMatrix {
        self.map(from, Form::Aes, |y| self.over_offset(y))
    }

    /// Ω(y) = Δ(γ·u·A(γ·Δ'(y))), from a redundant word: the affine map, then the matrix entry u.
    pub fn omega(&self, u: u8) -> BitMatrix {
        self.omega_of(&scaling(u))
    }

    /// Ω for an entry that is any linear map of a byte.
    pub(crate) fn omega_of(&self, entry: &BitMatrix) -> BitMatrix {
        self.map(Form::Redundant, Form::Tower, |y| {
            self.times_offset(entry.apply_to_byte(affine(self.times_offset(y))))
        })
    }

    /// In ∘ `entry` ∘ Out: a matrix entry alone, between tower bytes.
    pub(crate) fn conjugate(&self, entry: &BitMatrix) -> BitMatrix {
        self.map(Form::Tower, Form::Tower, |y| {
            self.times_offset(entry.apply_to_byte(self.over_offset(y)))
        })
    }

    /// Φ, which is Ω for the entry 1.
    pub fn phi(&self) -> BitMatrix {
        self.omega(1)
    }

    /// Λ(y) = Δ(A'(v·Δ'(y)/γ)/γ), from a redundant word: the entry v, then the inverse affine map.
    pub fn lambda(&self, v: u8) -> BitMatrix {
        self.lambda_from(Form::Redundant, &scaling(v))
    }

    pub(crate) fn lambda_from(&self, from: Form, entry: &BitMatrix) -> BitMatrix {
        self.map(from, Form::Tower, |y| {
            self.over_offset(inverse_affine(entry.apply_to_byte(self.over_offset(y))))
        })
    }

    /// Ψ, which is Λ for the entry 1, from a tower byte.
    pub fn psi(&self) -> BitMatrix {
        self.lambda_from(Form::Tower, &BitMatrix::identity(8))
    }

    /// C = Δ(γ·63), which follows Φ.
    pub fn constant(&self) -> u8 {
        self.encode(self.times_offset(AFFINE_CONSTANT))
    }

    /// C' = Δ(05/γ) = Ψ(C), which follows Ψ.
    pub fn inverse_constant(&self) -> u8 {
        self.psi().apply_to_byte(self.constant())
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02x},{:02x},{:02x}", self.beta, self.alpha, self.gamma)
    }
}

impl fmt::Debug for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Basis({self})")
    }
}

impl FromStr for Basis {
    type Err = BadBasis;

    fn from_str(text: &str) -> Result<Basis, BadBasis> {
        let byte = |part: &str| {
            let digits = part.trim().trim_start_matches("0x");
            u8::from_str_radix(digits, 16)
                .ok()
                .filter(|_| !digits.starts_with('+'))
        };
        match text.split(',').map(byte).take(4).collect::<Vec<_>>()[..] {
            [Some(beta), Some(alpha), Some(gamma)] => Basis::new(beta, alpha, gamma),
            _ => Err(BadBasis::Syntax),
        }
    }
}

/// Why there is no such [`Basis`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadBasis {
    /// The text is not three hex bytes.
    #[error("write beta, alpha and gamma as three hex bytes, such as 50,15,6e")]
    Syntax,
    /// (β, α) is not one of the eight isomorphisms.
    #[error("beta and alpha must be one of these pairs:{}", listed_pairs())]
    NoIsomorphism,
    /// γ is zero.
    #[error("gamma must not be zero; 01 means no offset")]
    ZeroOffset,
}

fn listed_pairs() -> String {
    Basis::pairs()
        .map(|(beta, alpha)| format!(" {beta:02x},{alpha:02x}"))
        .collect()
}
