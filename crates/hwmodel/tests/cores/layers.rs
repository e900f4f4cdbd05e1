//! The folders of the crate form layers, so that no import cycle can grow between them.

use test_support::modules::{assert_layers, assert_no_circles};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/lib.rs");

/// So a wrapper can read nothing but the protocol, and no schedule or protection can name a round.
#[test]
fn each_folder_uses_only_those_above_it() {
    assert_layers(
        ROOT,
        &[
            "choices",
            "protocol",
            "template",
            "wrapper",
            "parts",
            "spec",
            "schedule",
            "protection",
            "recipe",
            "round",
            "measure",
            "cores",
        ],
    );
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    assert_no_circles(ROOT);
}
