//! `analyze`.

mod common;

use std::io::Cursor;

use common::Sandbox;
use expect_test::expect;
use serde_json::json;

#[test]
fn scheme2_never_mixes_its_halves() {
    Sandbox::new().snapshot("analyze --cipher scheme2 --rounds 3 --samples 256", expect![[""]]);
}

#[test]
fn shift_rows_is_on_by_default_below_16x16() {
    let sandbox = Sandbox::new();
    let run = |arguments| sandbox.json(&format!("analyze --samples 8 --matrix {arguments}"));
    assert_eq!(run("khazad")["active_sboxes"], json!([1, 9, 14, 27, 28, 36]));
    assert_eq!(run("khazad")["rounds_to_full_diffusion"], 2);
    assert_eq!(run("khazad --no-shift-rows")["rounds_to_full_diffusion"], json!(null));
    assert_eq!(run("scheme3-mds")["shift_rows"], false);
    assert_eq!(run("scheme3-mds --shift-rows")["shift_rows"], true);
}

#[test]
fn falcon_gets_a_verdict_even_if_one_round_is_shown() {
    let report = Sandbox::new().json("analyze --cipher falcon --rounds 1 --samples 128");
    assert_eq!(report["two_round_claim"]["verdict"], "holds");
    assert_eq!(report["rounds_to_full_diffusion"], 2);
}

#[test]
fn the_heat_map_shows_the_halves() {
    let sandbox = Sandbox::new();
    sandbox.ok("analyze --cipher scheme2 --rounds 2 --samples 512 --heat-map map.PNG");
    let mut reader = png::Decoder::new(Cursor::new(sandbox.read("map.PNG"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    // Round 2's panel starts at (624, 96) and has four pixels for each bit.
    let red = |input: usize, output: usize| pixels[3 * ((96 + 4 * output) * width + 624 + 4 * input)];
    assert!(red(10, 10) > 200 && red(100, 100) > 200, "mixed bits are pale");
    assert!(red(10, 100) < 20 && red(100, 10) < 20, "independent bits are dark blue");

    sandbox.ok("analyze --cipher falcon --rounds 3 --samples 16 -o map.svg");
    let svg = String::from_utf8(sandbox.read("map.svg")).unwrap();
    assert!(svg.starts_with("<svg") && svg.contains("Round 3: mean 0.50"));
    assert_eq!(svg.matches("<image").count(), 4, "three panels and the legend");
}

#[test]
fn mistakes_are_named_and_leave_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("old.svg", "precious");
    sandbox.snapshot("analyze --cipher aes --heat-map old.svg", expect![[""]]);
    sandbox.snapshot("analyze --cipher aes --heat-map map.jpg", expect![[""]]);
    sandbox.snapshot("analyze --cipher aes --rounds 15", expect![[""]]);
    sandbox.snapshot("analyze --matrix 'had(1,1)' --heat-map map.png", expect![[""]]);
    sandbox.snapshot("analyze --matrix 'circ(1,2,2)'", expect![[""]]);
    assert_eq!(sandbox.files(), ["old.svg"]);
    assert_eq!(sandbox.read("old.svg"), b"precious");
}
