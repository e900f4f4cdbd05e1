//! The tests are in tests/. This library only runs the example of the project's README.

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
