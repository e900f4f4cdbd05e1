//! The state of one GCM message, and the standard's limits on it.

use cipher::Array;

use crate::modes::{Block, ModeError, are_equal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Encrypt,
    Decrypt,
}

/// The bytes of a message, which are within the standard's limits.
#[derive(Clone, Copy, Default)]
pub(super) struct Lengths {
    pub(super) associated_data: u64,
    pub(super) text: u64,
}

impl Lengths {
    /// With more, the counter would come round to the block that masks the tag.
    const MOST_TEXT: u64 = (1 << 36) - 32;
    /// With more, the number of bits would not fit 64. The IV has the same limit.
    pub(super) const MOST_HASHED: u64 = u64::MAX / 8;

    #[inline]
    pub(super) fn plus(self, associated_data: usize, text: usize) -> Result<Self, ModeError> {
        let sum = Self {
            associated_data: self.associated_data.saturating_add(associated_data as u64),
            text: self.text.saturating_add(text as u64),
        };
        if sum.associated_data > Self::MOST_HASHED {
            Err(ModeError::AssociatedDataTooLong)
        } else if sum.text > Self::MOST_TEXT {
            Err(ModeError::TextTooLong)
        } else {
            Ok(sum)
        }
    }

    /// The last block that is hashed, as a big-endian number.
    #[inline]
    pub(super) fn in_bits(self) -> u128 {
        u128::from(8 * self.associated_data) << 64 | u128::from(8 * self.text)
    }
}

/// How far a message has come.
pub(super) struct Message {
    /// The hash so far, with its bytes reversed. At the end it is replaced by the tag.
    pub(super) hash: [u8; 16],
    /// The standard's J0, as a big-endian number. Its encryption masks the tag, and the counters after
    /// it make the key stream. Only the low 32 bits count, and they wrap around.
    pub(super) first_counter: u128,
    /// The blocks of key stream that have been made.
    pub(super) blocks: u32,
    /// Whether `first_counter` is the hash of the IV, and so would reveal the hash key.
    pub(super) counter_is_secret: bool,
}

impl Message {
    /// The counter block `number` places after the first.
    #[inline]
    pub(super) fn counter(&self, number: u32) -> Block {
        let low = (self.first_counter as u32).wrapping_add(number);
        Array((self.first_counter >> 32 << 32 | u128::from(low)).to_be_bytes())
    }

    /// Takes the next counter block.
    #[inline]
    pub(super) fn next_counter(&mut self) -> Block {
        self.blocks += 1;
        self.counter(self.blocks)
    }

    /// Whether the tag of a finished message starts with `tag`. The time does not show where they differ.
    #[inline]
    pub(super) fn has_tag(&self, tag: &[u8]) -> bool {
        let mut claimed = self.hash;
        claimed[..tag.len()].copy_from_slice(tag);
        are_equal(claimed, self.hash)
    }
}

#[cfg(feature = "zeroize")]
impl Drop for Message {
    #[inline]
    fn drop(&mut self) {
        use zeroize::Zeroize;
        self.hash.zeroize();
        self.first_counter.zeroize();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(feature = "zeroize")]
    fn dropping_clears_the_hash_and_the_counter() {
        use crate::modes::remains::after_drop;
        let message = || Message {
            hash: [0xa5; 16],
            first_counter: u128::MAX,
            blocks: 0,
            counter_is_secret: true,
        };
        assert_eq!(after_drop(message(), |message| &message.hash), [0; 16]);
        assert_eq!(after_drop(message(), |message| &message.first_counter), 0);
    }

    /// Section 5.2.1.1 of the standard gives the limits in bits.
    #[test]
    fn lengths_stop_at_the_limits_of_the_standard() {
        let nearly = Lengths {
            associated_data: u64::MAX / 8 - 1,
            text: ((1 << 39) - 256) / 8 - 1,
        };
        let full = nearly.plus(1, 1).unwrap();
        assert_eq!(full.in_bits(), 0xffff_ffff_ffff_fff8_0000_007f_ffff_ff00);
        for more in [1, usize::MAX] {
            assert_eq!(
                full.plus(more, 0).err(),
                Some(ModeError::AssociatedDataTooLong)
            );
            assert_eq!(full.plus(0, more).err(), Some(ModeError::TextTooLong));
        }
    }
}
