//! Turns on `precompile` in a debug build that asks for this crate to be optimised. The kernels would
//! otherwise be compiled in the crate that calls them, without that optimisation.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_debug_build = var("PROFILE").is_ok_and(|profile| profile == "debug");
    let is_optimised = var("OPT_LEVEL").is_ok_and(|level| level != "0" && level != "1");
    if is_debug_build && is_optimised {
        println!(r#"cargo::rustc-cfg=feature="precompile""#);
    }
}
