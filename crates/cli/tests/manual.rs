//! Help, completions and the manual page.

mod common;

use common::Sandbox;
use expect_test::expect;

#[test]
fn an_existing_file_needs_force() {
    let sandbox = Sandbox::new();
    sandbox.write("page", "old").snapshot(
        "man -o page",
        expect![[r#"
            error: page already exists
            hint: pass --force to replace it, or choose another name
            [exit 1]
        "#]],
    );
    assert_eq!(sandbox.read("page"), b"old");
    sandbox.ok("man -o page --force");
    assert_eq!(sandbox.read("page"), sandbox.ok("man").as_bytes());
    assert_eq!(sandbox.files(), ["page"]);
}
