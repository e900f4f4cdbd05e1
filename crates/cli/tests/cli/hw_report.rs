//! `hw report`, and `hw export --liberty`.

use crate::common::Sandbox;
use expect_test::expect;
use serde_json::Value;

const QUICK: &str = "--passes 1 --blocks 8";

/// A sandbox that holds the three cells of tiny.lib.
fn with_library() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tiny.lib",
        include_str!("../../../logic/tests/logic/tiny.lib"),
    );
    sandbox
}

#[track_caller]
fn assert_close(value: &Value, expected: f64) {
    let value = value.as_f64().unwrap();
    assert!((value / expected - 1.0).abs() < 1e-3, "{value}, {expected}");
}

#[test]
fn the_columns_follow_the_papers_definitions() {
    let report = Sandbox::new().json(&format!("hw report --arch paper --direction both {QUICK}"));
    assert_eq!(report["generic_library"], true);
    let mapped = &report["cores"][0]["mapped"][0];
    let [ge, ns] = ["ge", "period_ns"].map(|field| mapped[field].as_f64().unwrap());
    assert_close(&mapped["latency_ns"], 11.0 * ns);
    assert_close(&mapped["frequency_mhz"], 1e3 / ns);
    for (index, cycles) in [10.0, 11.0].into_iter().enumerate() {
        let gbps = 128.0 / cycles / ns;
        assert_close(&mapped["throughput"][index]["gbps"], gbps);
        assert_close(&mapped["throughput"][index]["kbps_per_ge"], gbps * 1e6 / ge);
    }
    for (index, operation) in ["encrypt", "decrypt"].into_iter().enumerate() {
        let power = &mapped["power"][index];
        let parts = ["clock_uw", "useful_uw", "glitches_uw", "leakage_uw"];
        let total = parts.iter().map(|part| power[part].as_f64().unwrap()).sum();
        assert_eq!(power["operation"], operation);
        assert_close(&power["total_uw"], total);
        assert_close(&power["power_latency"], total * 11.0 * ns);
    }
}

#[test]
fn a_core_for_any_key_size_is_reported_as_for_256_bits() {
    let report = Sandbox::new().json(&format!("hw report --key-bits any {QUICK}"));
    let (core, mapped) = (&report["cores"][0], &report["cores"][0]["mapped"][0]);
    assert_eq!(core["key_bits"], 256);
    assert_eq!(core["key_sizes"], serde_json::json!([128, 192, 256]));
    assert_eq!(mapped["latency_cycles"], 15);
    assert_eq!(mapped["throughput"][0]["cycles"], 14);
}

#[test]
#[ignore = "exhaustive: scripts/test runs it"]
fn an_unrolled_core_is_reported_at_a_block_a_cycle() {
    let figures = |options| {
        let report = Sandbox::new().json(&format!("hw report --arch paper {options} {QUICK}"));
        report["cores"][0]["mapped"][0].clone()
    };
    let (unrolled, one_round) = (figures("--unroll"), figures(""));
    assert_eq!(unrolled["latency_cycles"], 12);
    let ns = unrolled["period_ns"].as_f64().unwrap();
    assert_close(&unrolled["throughput"][0]["gbps"], 128.0 / ns);
    // All ten rounds work in every cycle, but the key schedule rests.
    let [ten, one] =
        [unrolled, one_round].map(|core| core["power"][0]["useful_uw"].as_f64().unwrap());
    assert!((5.0..10.0).contains(&(ten / one)), "{ten} and {one}");
}

#[test]
fn the_text_names_the_generic_library_the_blocks_and_the_papers_path() {
    let text = Sandbox::new().ok(&format!("hw report --arch paper --pipeline {QUICK}"));
    for part in [
        "built-in generic library",
        "key_schedule",
        "The paper's (AES): 3 AND + 11 XOR + 1 selector",
        "(21 cycles)",
        "Glitches",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn a_comparison_has_each_architecture_that_suits_and_a_plot() {
    let sandbox = Sandbox::new();
    let line = format!("hw report --compare --pipeline --basis 50,15,6e --plot plot.svg {QUICK}");
    let output = sandbox.run(&line);
    let [table, warnings] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(warnings.contains("leaving out table"), "{warnings}");
    let plot = String::from_utf8(sandbox.read("plot.svg")).unwrap();
    for arch in ["paper", "tower"] {
        assert_eq!(
            table.lines().filter(|row| row.starts_with(arch)).count(),
            2,
            "{table}"
        );
        assert!(plot.starts_with("<svg") && plot.contains(arch));
    }
    assert_eq!(sandbox.run(&line).status.code(), Some(1));
}

#[test]
fn a_comparison_agrees_with_a_single_report() {
    let report =
        |options| Sandbox::new().json(&format!("hw report --basis 50,15,6e --passes 1 {options}"));
    let (all, single) = (report("--compare --optimize speed"), report("--arch tower"));
    assert!(
        all["cores"]
            .as_array()
            .unwrap()
            .contains(&single["cores"][0])
    );
}

#[test]
fn the_plot_is_checked_before_the_library_is_read() {
    let sandbox = with_library();
    for (plot, cause) in [
        ("tiny.lib", "already exists"),
        ("absent/a.svg", "absent/a.svg"),
        (".", ".: "),
    ] {
        let line = format!("hw report --compare --liberty absent.lib --plot {plot}");
        let said = crate::common::transcript(&sandbox.run(&line));
        assert!(
            said.contains(cause) && !said.contains("absent.lib"),
            "{said}"
        );
    }
}

#[test]
fn export_writes_the_netlist_that_report_measured() {
    let sandbox = with_library();
    let options = "--liberty tiny.lib --arch tower --optimize area --passes 1 --seed 5";
    let report = sandbox.json(&format!("hw report {options} --blocks 8"));
    let netlist = sandbox.ok(&format!(
        "hw export {options} --top aes --cell-models cells.v"
    ));
    let models = String::from_utf8(sandbox.read("cells.v")).unwrap();
    assert!(netlist.contains("module aes (clk, "));
    let cells = report["cores"][0]["mapped"][0]["cells"]
        .as_object()
        .unwrap();
    assert_eq!(cells.len(), 3);
    for (cell, count) in cells {
        assert_eq!(*count, netlist.matches(&format!("\n  {cell} ")).count());
        assert!(models.contains(&format!("module {cell} (")));
    }
}

#[test]
fn a_bad_library_is_refused_and_nothing_is_written() {
    let sandbox = with_library();
    let text = String::from_utf8(sandbox.read("tiny.lib")).unwrap();
    sandbox.write("cut.lib", &text[..text.find("area : 4").unwrap()]);
    sandbox.write("no-nand.lib", text.replace("!(A B)", "A B"));
    sandbox.snapshot("hw export --liberty cut.lib -o aes.v", expect![[r#"
        error: cut.lib: line 44: the file ends inside the `cell` group that begins on line 43; it is cut short or lacks a closing bracket
        hint: --liberty takes a whole standard-cell library as Liberty text (.lib or .lib.gz)
        [exit 1]
    "#]]);
    sandbox.snapshot("hw report --liberty no-nand.lib", expect![[r#"
        error: no-nand.lib: the library has no usable two-input NAND gate; it needs one that has an area and delay tables and is not marked dont_use
        hint: repeat --liberty for each file of a library that has several
        [exit 1]
    "#]]);
    sandbox.snapshot(
        "hw report --liberty absent.lib",
        expect![[r#"
        error: absent.lib: No such file or directory
        hint: check the path
        [exit 1]
    "#]],
    );
    assert_eq!(sandbox.files(), ["cut.lib", "no-nand.lib", "tiny.lib"]);
}

#[test]
fn misuse_is_refused() {
    let sandbox = with_library();
    sandbox.snapshot("hw export --optimize area", expect![[r#"
        error: --optimize, --passes, --seed and --no-clock-gating apply only to a netlist of library cells
        hint: add --liberty FILE
        [exit 2]
    "#]]);
    sandbox.snapshot(
        "hw export --liberty tiny.lib -o tiny.lib --force",
        expect![[r#"
            error: the output (tiny.lib) is the same file as an input (tiny.lib)
            hint: write to another file, and rename it afterwards
            [exit 2]
        "#]],
    );
    sandbox.snapshot(
        "hw export --liberty tiny.lib -o a.v --cell-models ./a.v",
        expect![[r#"
            error: two outputs would go to the same file
            hint: give -o and --cell-models different names
            [exit 2]
        "#]],
    );
    sandbox.snapshot(
        "hw report --compare --plot -",
        expect![[r#"
        error: the report already goes to standard output
        hint: give --plot a file name
        [exit 2]
    "#]],
    );
    for options in [
        "--compare --arch paper",
        "--plot a.svg",
        "--passes 0",
        "--blocks 1",
    ] {
        assert_eq!(
            sandbox.run(&format!("hw report {options}")).status.code(),
            Some(2),
            "{options}"
        );
    }
}
