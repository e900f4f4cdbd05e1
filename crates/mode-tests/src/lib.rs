//! The tests are in tests/. This library only has what takes a compiler to check: the Rust blocks of
//! the manual, and the programs that must not build.

#[cfg(doctest)]
mod refused;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/design/circuits.md")]
struct Circuits;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/hardware/leakage.md")]
struct Leakage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/design/matrices.md")]
struct Matrices;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust/security.md")]
struct Security;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/design/tutorial.md")]
struct Tutorial;
