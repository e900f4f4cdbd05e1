//! Numbers as types, which each generation of the `cipher` traits bounds in its own way.

#[cfg(feature = "cipher04")]
use cipher04::generic_array::{ArrayLength, GenericArray};

use cipher::array::ArraySize;

/// A number of bytes, as a type such as `U16`.
#[cfg(feature = "cipher04")]
pub trait Length: ArraySize + ArrayLength<u8> {}
#[cfg(feature = "cipher04")]
impl<T: ArraySize + ArrayLength<u8>> Length for T {}

/// A number of blocks of `Bytes` bytes each, as a type such as `U64`.
#[cfg(feature = "cipher04")]
pub trait Count<Bytes: Length>: ArraySize + ArrayLength<GenericArray<u8, Bytes>> {}
#[cfg(feature = "cipher04")]
impl<Bytes: Length, T: ArraySize + ArrayLength<GenericArray<u8, Bytes>>> Count<Bytes> for T {}

/// A number of bytes, as a type such as `U16`.
#[cfg(not(feature = "cipher04"))]
pub trait Length: ArraySize {}
#[cfg(not(feature = "cipher04"))]
impl<T: ArraySize> Length for T {}

/// A number of blocks of `Bytes` bytes each, as a type such as `U64`.
#[cfg(not(feature = "cipher04"))]
pub trait Count<Bytes>: ArraySize {}
#[cfg(not(feature = "cipher04"))]
impl<Bytes, T: ArraySize> Count<Bytes> for T {}
