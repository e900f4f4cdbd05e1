//! The tests are in tests/. This library has the checks of GCM and XTS, which the probes run on other
//! processors and the fuzzer on its own inputs. It also has what takes a compiler to check: the Rust
//! blocks of the manual, and the programs that must not build.

mod buffers;
mod cases;
mod gcm;
mod peer;
mod xts;

pub use buffers::random;
pub use cases::Cases;
pub use gcm::{GcmCase, ghash_product};
pub use peer::Peer;
pub use xts::XtsCase;

#[cfg(doctest)]
mod refused;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust/libraries.md")]
struct Libraries;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust/security.md")]
struct Security;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/design/tutorial.md")]
struct Tutorial;
