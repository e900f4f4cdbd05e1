//! Products of one element with many.

use core::array;

use super::{Gf256, linear_image};
use crate::{
    lanes::Packed,
    simd::{Job, Platform, Vector},
};

impl<const POLY: u16> Gf256<POLY> {
    /// Multiplies each of `bytes` by this element, on the fastest constant-time
    /// [`Backend`](crate::Backend).
    ///
    /// ```
    /// use hadamix_gf256::Gf256;
    ///
    /// let mut bytes = [0x01, 0x13, 0x83];
    /// Gf256::new(0x57).mul_slice(&mut bytes);
    /// assert_eq!(bytes, [0x57, 0xfe, 0xc1]);
    /// ```
    pub fn mul_slice(self, bytes: &mut [u8]) {
        self.scale_on(Platform::detect(), None, bytes);
    }

    /// Adds to each of `sums` the product of this element with the byte of `bytes` in the same place.
    /// That is the inner loop of an erasure code.
    ///
    /// ```
    /// use hadamix_gf256::Gf256;
    ///
    /// let mut parity = [0x10, 0x00];
    /// Gf256::<0x11d>(2).mul_add_slice(&[0x03, 0x80], &mut parity);
    /// assert_eq!(parity, [0x16, 0x1d]);
    /// ```
    ///
    /// # Panics
    ///
    /// If the two lengths differ.
    #[track_caller]
    pub fn mul_add_slice(self, bytes: &[u8], sums: &mut [u8]) {
        self.scale_on(Platform::detect(), Some(bytes), sums);
    }

    /// Multiplies on a chosen back end. With a `source` this is [`mul_add_slice`](Self::mul_add_slice),
    /// which adds the products to `output`. Without one it is [`mul_slice`](Self::mul_slice).
    ///
    /// # Panics
    ///
    /// If `source` and `output` differ in length.
    #[track_caller]
    pub fn scale_on(self, platform: Platform, source: Option<&[u8]>, output: &mut [u8]) {
        if let Some(source) = source {
            assert_eq!(
                source.len(),
                output.len(),
                "the slices must be equally long"
            );
        }
        scale(platform, self.bit_images(), source, output);
    }

    /// The products with 1, x, x², ... They say all about the product, which is linear, in any field.
    fn bit_images(self) -> [u8; 8] {
        array::from_fn(|bit| self.mul(Self(1 << bit)).0)
    }
}

/// This is not generic, so that all fields share one copy of the kernels. It is `inline`, so that only
/// a crate that calls it compiles them.
#[inline]
fn scale(platform: Platform, images: [u8; 8], source: Option<&[u8]>, output: &mut [u8]) {
    platform.run(Scale {
        images,
        source,
        output,
    });
}

struct Scale<'a> {
    images: [u8; 8],
    source: Option<&'a [u8]>,
    output: &'a mut [u8],
}

impl Job for Scale<'_> {
    type Output = ();

    #[inline(always)]
    fn vector<V: Vector>(self, lanes: V) {
        let (map, zero, width) = (V::byte_map(self.images), lanes.splat(0), V::Bytes::BYTES);
        let whole = self.output.len() / width * width;
        let (output, rest) = self.output.split_at_mut(whole);
        for (i, bytes) in output.chunks_exact_mut(width).enumerate() {
            let old = zero.load(bytes);
            let new = match self.source {
                Some(source) => old ^ lanes.map_bytes(&map, &zero.load(&source[i * width..])),
                None => lanes.map_bytes(&map, &old),
            };
            new.store(bytes);
        }
        let tail = Scale {
            images: self.images,
            source: self.source.map(|source| &source[whole..]),
            output: rest,
        };
        tail.portable();
    }

    /// Out of line: beside the vector code, the compiler has turned these masks into branches on the data.
    #[inline]
    fn portable(self) {
        out_of_line(move || {
            let product = |byte| linear_image(&self.images, byte);
            match self.source {
                Some(source) => {
                    let pairs = self.output.iter_mut().zip(source);
                    pairs.for_each(|(sum, &byte)| *sum ^= product(byte));
                }
                None => (self.output.iter_mut()).for_each(|byte| *byte = product(*byte)),
            }
        });
    }
}

/// It is generic, so that only a crate that calls it compiles it.
#[inline(never)]
fn out_of_line(work: impl FnOnce()) {
    work();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;

    #[test]
    fn every_back_end_multiplies_every_pair_at_every_boundary() {
        let bytes: [u8; 321] = array::from_fn(|i| (i * 77) as u8);
        let platforms = Backend::ALL.iter().filter_map(|&on| Platform::new(on).ok());
        for platform in platforms {
            for factor in (0..=255).map(Gf256::<0x11d>) {
                let products = bytes.map(|byte| (factor * Gf256(byte)).0);
                for length in [0, 1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 321] {
                    let (mut scaled, mut sums) = (bytes, [0xa5; 321]);
                    let (images, source) = (factor.bit_images(), Some(&bytes[..length]));
                    scale(platform, images, None, &mut scaled[..length]);
                    scale(platform, images, source, &mut sums[..length]);
                    let expected = |i: usize| match i < length {
                        true => (products[i], products[i] ^ 0xa5),
                        false => (bytes[i], 0xa5),
                    };
                    let is_right = |i| (scaled[i], sums[i]) == expected(i);
                    assert!((0..321).all(is_right), "{platform:?}, {factor}, {length}");
                }
            }
        }
    }
}
