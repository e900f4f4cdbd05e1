//! The prime factors of 2^k - 1, the order of the multiplicative group of GF(2^k), for k ≤ 128.
//!
//! Every modulus here divides 2^k - 1, so products are reduced by shifts alone.

/// The bases of the Miller-Rabin test. 2 is no use: it has order k.
const BASES: [u128; 12] = [3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

/// How many steps of Pollard's rho method share one gcd.
const BATCH: usize = 128;

/// Arithmetic modulo 2^k - 1.
#[derive(Clone, Copy)]
pub(super) struct Mersenne(pub(super) u32);

impl Mersenne {
    pub(super) fn value(self) -> u128 {
        u128::MAX >> (128 - self.0)
    }

    /// The distinct prime factors.
    pub(super) fn primes(self) -> Vec<u128> {
        let divisors = (1..self.0).filter(|&d| self.0.is_multiple_of(d));
        let mut primes: Vec<u128> = divisors.flat_map(|d| Self(d).primes()).collect();
        let mut rest = self.value();
        for prime in &primes {
            while rest.is_multiple_of(*prime) {
                rest /= prime;
            }
        }
        let mut pending = vec![rest];
        while let Some(number) = pending.pop() {
            if number > 1 && self.is_prime(number) {
                primes.push(number);
            } else if number > 1 {
                let factor = self.factor_of(number);
                pending.extend([factor, number / factor]);
            }
        }
        primes.sort_unstable();
        primes.dedup();
        primes
    }

    fn add(self, a: u128, b: u128) -> u128 {
        match self.value() - b {
            gap if a >= gap => a - gap,
            _ => a + b,
        }
    }

    fn mul(self, a: u128, b: u128) -> u128 {
        let halves = |x: u128| (x & u128::from(u64::MAX), x >> 64);
        let ((a0, a1), (b0, b1)) = (halves(a), halves(b));
        let (middle, overflow) = (a0 * b1).overflowing_add(a1 * b0);
        let (low, carry) = (a0 * b0).overflowing_add(middle << 64);
        let high = a1 * b1 + (middle >> 64) + (u128::from(overflow) << 64) + u128::from(carry);
        let above = high << (128 - self.0) | low.checked_shr(self.0).unwrap_or(0);
        self.add(low & self.value(), above)
    }

    fn is_prime(self, number: u128) -> bool {
        let twos = (number - 1).trailing_zeros();
        let odd = (number - 1) >> twos;
        let mul = |a, b| self.mul(a, b) % number;
        let passes = |base: u128| {
            let power = (0..128).rev().fold(1, |power, bit| {
                mul(
                    mul(power, power),
                    if odd >> bit & 1 == 1 { base } else { 1 },
                )
            });
            let squares = std::iter::successors(Some(power), |&x| Some(mul(x, x)));
            power == 1 || squares.take(twos as usize).any(|x| x == number - 1)
        };
        BASES.into_iter().filter(|&base| base < number).all(passes)
    }

    /// A proper factor of a composite `number`, by trial and then by Pollard's rho method.
    fn factor_of(self, number: u128) -> u128 {
        let small = (3..number.min(1 << 16)).find(|&d| number.is_multiple_of(d));
        let by_rho = |constant: u128| {
            let step = |x| self.add(self.mul(x, x), constant);
            let (mut slow, mut fast, mut product) = (3, 3, 1);
            loop {
                for _ in 0..BATCH {
                    (slow, fast) = (step(slow), step(step(fast)));
                    product = self.mul(product, slow.abs_diff(fast));
                }
                match gcd(product, number) {
                    1 => {}
                    factor => return (factor < number).then_some(factor),
                }
            }
        };
        small
            .or_else(|| (1..).find_map(by_rho))
            .expect("the search has no end")
    }
}

pub(super) fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factors_are_complete_and_the_mersenne_primes_are_the_known_ones() {
        let mut exponents = Vec::new();
        for k in 1..=128 {
            let (primes, mut rest) = (Mersenne(k).primes(), Mersenne(k).value());
            if primes == [rest] {
                exponents.push(k);
            }
            for prime in primes {
                assert!(rest.is_multiple_of(prime), "{k}");
                while rest.is_multiple_of(prime) {
                    rest /= prime;
                }
            }
            assert_eq!(rest, 1, "{k}");
        }
        assert_eq!(exponents, [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127]);
        assert_eq!(Mersenne(67).primes(), [193_707_721, 761_838_257_287]);
    }
}
