//! Matrix files as people bring them, and as the program prints them.

use std::fs;
use std::path::Path;

use crate::common::{Sandbox, transcript};
use hadamix_workbench::BinaryField;
use hadamix_workbench::matrix::{DynMatrix, Parser};
use serde_json::{Value, json};

/// The report and the warnings of `matrix check` on a file of tests/matrices.
fn check(file: &str, options: &str) -> (Value, String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/matrices")
        .join(file);
    let line = format!("matrix check - --json {options}");
    let output = Sandbox::new().pipe(&line, &fs::read(path).unwrap());
    let report = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (report, String::from_utf8(output.stderr).unwrap())
}

#[test]
fn samples_give_their_right_results() {
    let (aes, inverse) = (json!([2, 3, 1, 1]), json!([0x0e, 0x0b, 0x0d, 0x09]));
    for (file, options, first_row, branch_number) in [
        ("alpha.tex", "--poly 0x11b", &json!([1, 1, 2, 4]), 4),
        ("sage-generator.txt", "--poly 0x11b", &aes, 5),
        ("sage-printed.txt", "--hex", &json!([1, 1, 10]), 4),
        ("sage-printed.txt", "--poly a^4+a+1", &json!([1, 1, 2]), 4),
        ("power.tex", "--poly 0x13", &json!([4, 1, 2, 2]), 5),
        ("two-matrices.json", "", &aes, 5),
        ("labels-pandas.csv", "", &inverse, 5),
        ("numpy-savetxt.txt", "", &aes, 5),
        ("key-after-matrix.json", "", &aes, 5),
        ("search-output.json", "", &json!([1, 2, 0x8d, 0x8f]), 5),
        ("check-output.json", "", &inverse, 5),
        ("circuit-output.v", "", &json!([1, 2]), 2),
        ("size-header.txt", "", &json!([0, 1, 1, 1]), 4),
        ("in-place.txt", "", &json!([1, 0, 0, 1]), 2),
        ("stated.h", "", &json!([1, 142]), 3),
    ] {
        let (report, messages) = check(file, options);
        assert_eq!(&report["matrix"][0], first_row, "{file}: {messages}");
        assert_eq!(report["branch_number"], branch_number, "{file}");
        assert_eq!(messages, "", "{file}");
    }
    for (file, cause) in [
        ("equation-number.txt", "\"(3)\""),
        ("alpha.tex", "--poly"),
        ("sage-printed.txt", "--generator"),
    ] {
        let (report, messages) = check(file, "");
        assert!(report.is_null() && messages.contains(cause), "{messages}");
    }
}

/// Each line has a `text`, its `options`, and the `matrix` and `polynomial` that it means. A null
/// matrix must be refused, and with `may_refuse` an error is right too.
#[test]
fn hard_texts_give_what_their_authors_meant_or_an_error() {
    let (sandbox, cases) = (Sandbox::new(), include_str!("../matrices/hard-texts.jsonl"));
    for case in cases
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let options = case["options"].as_array().unwrap().iter();
        let options: String = options.map(|option| format!(" {option}")).collect();
        let text = case["text"].as_str().unwrap();
        let output = sandbox.pipe(&format!("matrix check - --json{options}"), text.as_bytes());
        let said = String::from_utf8_lossy(&output.stderr);
        if output.status.success() {
            let report: Value = serde_json::from_slice(&output.stdout).unwrap();
            let polynomial = format!("{:#x}", case["polynomial"].as_u64().expect(text));
            assert_eq!(report["matrix"], case["matrix"], "{text}");
            assert_eq!(
                (&report["polynomial"], &*said),
                (&json!(polynomial), ""),
                "{text}"
            );
        } else {
            assert!(
                case["matrix"].is_null() || case["may_refuse"] == true,
                "{text}{said}"
            );
            assert!(
                said.contains(": line ") || said.contains("'--poly"),
                "{text}{said}"
            );
        }
    }
    assert_eq!(cases.lines().count(), 43);
}

#[test]
fn a_wide_binary_matrix_gets_its_branch_numbers() {
    let (report, _) = check("wide-binary.txt", "--poly 0x3");
    let figures = ["size", "branch_number", "linear_branch_number"];
    assert_eq!(figures.map(|name| &report[name]), [20, 4, 4]);
}

#[test]
fn a_key_or_a_passphrase_in_place_of_a_matrix_is_not_repeated() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o key");
    sandbox.write("words", "correct horse (battery 1234 staple\n");
    let key = String::from_utf8(sandbox.read("key")).unwrap();
    let key = key.lines().find(|line| !line.starts_with('#')).unwrap();
    for (line, place) in [
        // A key that starts with a letter is a word, and its error has no line.
        ("matrix check key".to_owned(), "error: key: "),
        ("matrix circuit key".to_owned(), "error: key: "),
        (
            "analyze --matrix words".to_owned(),
            "words: line 1: the text at character 15",
        ),
        (format!("matrix check {key}"), "the argument is neither"),
    ] {
        let said = transcript(&sandbox.run(&line));
        assert!(said.contains(place), "{said}");
        assert!(
            !said.contains(&key[..8]) && !said.contains("battery"),
            "{said}"
        );
    }
}

/// The matrix, the field and the words that `source` gives, whatever its shape.
fn reading(sandbox: &Sandbox, source: &str) -> [Value; 3] {
    let report = sandbox.json(&format!("matrix circuit {source} --effort 0"));
    ["matrix", "polynomial", "word_bits"].map(|name| report[name].clone())
}

#[test]
fn whatever_is_printed_about_a_matrix_reads_back() {
    let sandbox = Sandbox::new();
    let circuits = ["listing", "verilog", "c", "rust", "python"].map(|to| format!("--format {to}"));
    let circuits =
        circuits
            .iter()
            .map(String::as_str)
            .chain(["--json", "--front", "--front --json"]);
    let circuits: Vec<_> = circuits
        .map(|format| format!("matrix circuit --effort 0 {format}"))
        .collect();
    for (matrix, more) in [
        (
            "twofish",
            &[
                "matrix check",
                "analyze --samples 1 --matrix",
                "analyze --samples 1 --json --matrix",
            ][..],
        ),
        // No letter shows that these are hex.
        ("'had(0x10,0x11)' --poly 0x25", &["matrix check --json"]),
        (
            "'0x10 0 0; 1 1 0x11; 1 0 0x10' --poly 0x25",
            &["matrix check"],
        ),
        ("light4", &["matrix check", "matrix check --json"]),
        ("'1 0 0; 3 0 0' --poly 0x7", &[]),
        ("'1 0; 0 1' --poly 0x13", &[]),
    ] {
        let expected = reading(&sandbox, matrix);
        for command in circuits
            .iter()
            .map(String::as_str)
            .chain(more.iter().copied())
        {
            sandbox.write("printed", sandbox.ok(&format!("{command} {matrix}")));
            assert_eq!(
                reading(&sandbox, "printed --decimal"),
                expected,
                "{command} {matrix}"
            );
        }
    }
    let printed = sandbox.write("printed", sandbox.ok("matrix check anubis"));
    assert_eq!(reading(printed, "printed --poly 0x11b")[1], "0x11b");
    let twice = transcript(&sandbox.pipe("matrix check -", &sandbox.read("printed").repeat(2)));
    assert!(
        twice.contains("a second matrix") && twice.ends_with("[exit 1]\n"),
        "{twice}"
    );
}

#[test]
fn a_search_reads_back_as_its_first_result() {
    let sandbox = Sandbox::new();
    let search = "matrix search --poly 0x1c3 --count 3";
    let expected = sandbox.ok("matrix check had(01,02,e1,e3) --poly 0x1c3");
    for format in ["", "--json", "--format csv", "--format latex"] {
        let printed = sandbox.ok(&format!("{search} {format}"));
        assert_eq!(
            transcript(&sandbox.pipe("matrix check -", printed.as_bytes())),
            format!(
                "{expected}warning: the search lists 3 matrices; only the first was read\n[exit 0]\n"
            )
        );
    }
}

#[test]
fn each_stored_circuit_reads_as_the_matrix_of_its_name() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../circuits");
    let read = |text: &str| {
        Parser::new()
            .parse(text)
            .map(|read| (read.matrix, read.word_bits))
    };
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let name = match name.split_once("-depth") {
            Some((cipher, _)) if !name.starts_with("light") => cipher,
            _ => name,
        };
        let expected = read(&name.replace("-inverse", "^-1")).unwrap();
        assert_eq!(
            read(&fs::read_to_string(&path).unwrap()),
            Ok(expected),
            "{path:?}"
        );
    }
}

#[test]
fn exhaustive_is_done_or_refused() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.json("matrix check anubis --exhaustive")["method"],
        "all minors"
    );
    let reciprocal = |x| format!("{:#x}", BinaryField::AES.inv(x).unwrap());
    let cauchy = format!(
        "had({})",
        (32..64).map(reciprocal).collect::<Vec<_>>().join(",")
    );
    assert_eq!(sandbox.json(&format!("matrix check {cauchy}"))["mds"], true);
    let refused = transcript(&sandbox.run(&format!("matrix check {cauchy} --exhaustive")));
    assert!(
        refused.starts_with("error: --exhaustive cannot"),
        "{refused}"
    );
    let blocks = format!("matrix check had(1,2{}) --exhaustive", ",0".repeat(30));
    let done = transcript(&sandbox.run(&blocks));
    assert!(
        done.contains("of each independent block") && done.ends_with("[exit 0]\n"),
        "{done}"
    );
}

#[test]
fn the_corpus_loads_as_it_is() {
    let Some(folder) = test_support::shared_path("matrices/corpus") else {
        return;
    };
    let mut files = 0;
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.extension().is_none_or(|extension| extension != "txt") {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let bits = |line: &str| {
            line.split_whitespace()
                .map(|bit| bit.parse().unwrap())
                .collect()
        };
        let rows: Vec<Vec<u8>> = text.trim().lines().skip(2).map(bits).collect();
        let parsed = Parser::new().parse(&text).unwrap();
        let expected = DynMatrix::from_rows(BinaryField::new(0x3).unwrap(), &rows).unwrap();
        assert_eq!(parsed.matrix, expected, "{path:?}");
        files += 1;
    }
    assert!(files >= 60);
}
