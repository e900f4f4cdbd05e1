//! Elements of GF(2^8).

mod logarithms;
pub mod polynomial;
mod slices;
mod traits;

use core::hint::black_box;

/// An element of GF(2^8) = GF(2)\[x\] / `POLY`; bit i is the coefficient of x^i.
///
/// The default polynomial is that of AES. One that is reducible, or not of degree 8, fails to
/// build. No operation branches on an element or indexes memory with one.
///
/// [`Gf256::new`] makes an element of AES's field. `Gf256(byte)` makes one of any field, so the
/// type has to be named somewhere.
///
/// ```
/// use hadamix_gf256::Gf256;
///
/// let (a, b) = (Gf256::new(0x57), Gf256::new(0x83));
/// assert_eq!(format!("{:#x}", a * b), "0xc1");
/// assert_eq!(a * b / b, a);
/// assert_eq!(Gf256::<0x11d>(0x80) * Gf256(2), Gf256(0x1d));
///
/// // Operators cannot be used in a constant, so the methods are `const`.
/// const PRODUCT: Gf256 = Gf256(0x57).mul(Gf256(0x83));
///
/// // All the elements of a slice, multiplied together and added up.
/// assert_eq!([a, b].iter().product::<Gf256>(), PRODUCT);
/// assert_eq!([a, b].iter().sum::<Gf256>(), Gf256(0x57 ^ 0x83));
/// ```
///
/// Each element is its own negative, so `-a` is `a`. **Division by zero gives zero**: see
/// [`div`](Self::div). [`mul_slice`](Self::mul_slice) multiplies many bytes by one element.
///
/// ```compile_fail,E0080
/// let _ = hadamix_gf256::Gf256::<0x101>(3).inv(); // x^8 + 1 = (x + 1)^8
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Gf256<const POLY: u16 = 0x11b>(pub u8);

impl Gf256 {
    /// An element of the field of AES. Unlike `Gf256(byte)`, it needs no type annotation.
    ///
    /// ```
    /// use hadamix_gf256::Gf256;
    ///
    /// assert_eq!((Gf256::new(3) * Gf256::new(7)).0, 9);
    /// ```
    #[inline]
    pub const fn new(byte: u8) -> Self {
        Self(byte)
    }
}

#[allow(clippy::should_implement_trait)] // The traits are implemented too, but cannot be const.
impl<const POLY: u16> Gf256<POLY> {
    /// The additive identity.
    pub const ZERO: Self = Self(0);
    /// The multiplicative identity.
    pub const ONE: Self = Self(1);

    /// x^8, reduced.
    const OVERFLOW: u8 = {
        assert!(
            POLY >> 8 == 1 && polynomial::least_factor(POLY).is_none(),
            "POLY must be an irreducible polynomial of degree 8, such as 0x11b or 0x11d"
        );
        POLY as u8
    };

    /// The sum, which is also the difference.
    #[inline]
    pub const fn add(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    /// The product with x.
    #[inline]
    pub const fn double(self) -> Self {
        Self((self.0 << 1) ^ (bit_mask(self.0, 7) & Self::OVERFLOW))
    }

    /// The product.
    #[inline]
    pub const fn mul(self, other: Self) -> Self {
        // If the optimiser knew that each mask is all ones or all zeros, it would turn a loop of products
        // with one shared factor into branches on that factor's bits. So it may not see this 1.
        let one = black_box(1_u8);
        let (mut sum, mut multiple, mut bit) = (0, self, 0);
        while bit < 8 {
            sum ^= multiple.0 & (other.0 >> bit & one).wrapping_neg();
            multiple = multiple.double();
            bit += 1;
        }
        Self(sum)
    }

    /// The power; 0^0 is 1. The time depends on the exponent.
    pub const fn pow(self, mut exponent: u32) -> Self {
        let (mut result, mut square) = (Self::ONE, self);
        while exponent != 0 {
            if exponent & 1 == 1 {
                result = result.mul(square);
            }
            square = square.mul(square);
            exponent >>= 1;
        }
        result
    }

    /// The inverse, with 0 mapped to 0 as in the AES S-box.
    pub const fn inv(self) -> Self {
        self.pow(254)
    }

    /// The quotient, which is `/` too.
    ///
    /// Division by zero gives zero, since it is the product with [`inv`](Self::inv). A panic would
    /// be a branch on the divisor, which may be secret, so compare it with [`ZERO`](Self::ZERO)
    /// first where zero is an error.
    pub const fn div(self, divisor: Self) -> Self {
        self.mul(divisor.inv())
    }
}

/// 0xff if the bit is set, and otherwise 0.
#[inline(always)]
pub(crate) const fn bit_mask(byte: u8, bit: u32) -> u8 {
    ((byte >> bit) & 1).wrapping_neg()
}

/// The image of `byte` under the linear map that sends bit i to `images[i]`.
#[inline(always)]
pub(crate) fn linear_image(images: &[u8; 8], byte: u8) -> u8 {
    (0..8).fold(0, |sum, bit| sum ^ images[bit] & bit_mask(byte, bit as u32))
}
