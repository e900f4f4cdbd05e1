//! The folders of the crate form layers, so that no import cycle can grow between them.

/// Each may use only those before it.
const LAYERS: [&str; 12] = [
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
];

#[test]
fn each_folder_uses_only_those_above_it() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/src/lib.rs");
    test_support::modules::assert_layers(root, &LAYERS);
}
