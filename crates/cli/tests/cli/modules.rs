//! No modules of the library or of the program use each other in a circle.

use std::panic::catch_unwind;
use std::path::Path;

use test_support::modules::{assert_layers, assert_no_circles};

use crate::common::Sandbox;

#[test]
fn the_library_and_the_program_have_no_circles() {
    for root in ["src/lib.rs", "src/bin/hadamix/main.rs"] {
        assert_no_circles(Path::new(env!("CARGO_MANIFEST_DIR")).join(root));
    }
}

#[test]
fn a_circle_is_found_however_it_is_spelled() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("high")).unwrap();
    sandbox
        .write(
            "lib.rs",
            "mod high;\nmod low;\npub use high::{Top, b};\nstruct Root;",
        )
        .write("high.rs", "mod a;\npub mod b;\npub use a::Top;")
        .write(
            "high/a.rs",
            "use super::b::B;\nuse crate::{low::{self, Low}};",
        );
    let root = sandbox.path("lib.rs");
    for (low, b, is_layered, has_circle) in [
        (
            "// crate::Top",
            "mod inner {\n    use super::*;\n}",
            true,
            false,
        ),
        ("mod tests {\n    use crate::Top;\n}", "", true, false),
        ("use crate::high;", "", false, true),
        ("use crate::{\n    Top as T,\n};", "", false, true),
        ("fn f() { super::high::f() }", "", false, true),
        ("use crate::Root;", "", false, true),
        ("", "use super::Top;", true, true),
        ("", "mod inner {\n    use super::super::a;\n}", true, true),
    ] {
        sandbox.write("low.rs", low).write("high/b.rs", b);
        let layers = catch_unwind(|| assert_layers(&root, &["low", "high"]));
        let circles = catch_unwind(|| assert_no_circles(&root));
        assert_eq!(
            (layers.is_ok(), circles.is_err()),
            (is_layered, has_circle),
            "{low}{b}"
        );
    }
}
