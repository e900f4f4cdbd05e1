//! Polynomials over GF(2), in which bit i is the coefficient of x^i.

/// The remainder of a division. It panics if the divisor is zero.
pub const fn remainder(mut dividend: u16, divisor: u16) -> u16 {
    assert!(divisor != 0, "division by the zero polynomial");
    while dividend.leading_zeros() <= divisor.leading_zeros() {
        dividend ^= divisor << (divisor.leading_zeros() - dividend.leading_zeros());
    }
    dividend
}

/// The least factor, or `None` if the polynomial is irreducible. It panics if the polynomial is zero.
pub const fn least_factor(polynomial: u16) -> Option<u16> {
    // Of two factors, one has at most half the degree.
    let mut divisor = 2_u16;
    while 2 * divisor.ilog2() <= polynomial.ilog2() {
        if remainder(polynomial, divisor) == 0 {
            return Some(divisor);
        }
        divisor += 1;
    }
    None
}
