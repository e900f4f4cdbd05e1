//! What an error says, and what it keeps to itself.

use hadamix_workbench::matrix::{DynMatrix, Parser};
use hadamix_workbench::{BinaryField, ErrorKind};

/// The message, and any advice after it.
#[track_caller]
fn refusal(text: &str) -> String {
    let error = Parser::new().parse(text).expect_err(text);
    assert!(matches!(error.kind(), ErrorKind::BadText { .. }));
    match error.advice() {
        Some(advice) => format!("{error}; {advice}"),
        None => error.to_string(),
    }
}

#[test]
fn a_program_gets_the_place_as_numbers() {
    let place = |text| Parser::new().parse(text).unwrap_err().kind();
    let at = |place| ErrorKind::BadText { place };
    assert_eq!(place("# A comment\ncirc(14,11)"), at(Some((2, 6))));
    assert_eq!(place("just words"), at(None));
}

#[test]
fn an_error_gives_the_place_the_cause_and_the_option() {
    for (text, expected) in [
        ("", "no matrix found"),
        ("just words", "no matrix found"),
        (
            "circ(14,11,13,9)",
            "line 1: \"14\", at character 6, could be hex or decimal, so 0x14 or 0x0e; pass `hex` or `decimal`",
        ),
        ("01 10\n10 11", "could be hex or binary, so 0x10 or 0x02"),
        (
            "circ(1,1,A,B)",
            "\"A\", at character 10, could be hex or a symbol; pass `hex`",
        ),
        (
            "circ(1,α)",
            "its field is not given; give the field's polynomial with `poly`",
        ),
        ("circ(z8,1)", "pass `poly` 0x11d"),
        ("[z6 1]\n[1 1]", "pass `poly` 0x5b"),
        (
            "# GF(2^4)\n1 2\n2 1",
            "line 1: \"GF(2^4\", at character 3, gives the size of a field, but not its polynomial; pass `poly` 0x13",
        ),
        (
            "# GF(7)\n1 2\n2 1",
            "states a ring, or a field that is no GF(2^m)",
        ),
        ("# GF(2^32)\n1 2\n2 1", "above GF(2^8)"),
        (
            "# 0x11b\n# 0x11d\n1 2\n2 1",
            "line 2: \"0x11d\", at character 3, states a second field, beside GF(2^8) modulo 0x11b",
        ),
        ("# polynomial 19\n1 2\n2 1", "write 0x19 or 0x13"),
        ("# polynomial 0x11a\n1 2\n2 1", "0x2 divides it"),
        (
            "title\r\n1 2 3\r\n\r\n4 5\r\n6 7 8",
            "line 4: \"4\", at character 1, is in a ragged matrix: row 2 has length 2",
        ),
        ("1 2 3\n4 5 6", "it is 2x3"),
        ("02 03 01 01", "put it in had(...) or circ(...)"),
        ("[2,3,1,1]", "one flat list"),
        (
            "flip([[1, 2], [3, 4]])",
            "\"flip\", at character 1, is an unknown function",
        ),
        ("02 O3 01\n1 2 3\n1 2 3", "line 1: \"O3\""),
        (
            "1 2 3\n1 2 3\n1 2 -3",
            "line 3: \"-\", at character 5, makes an entry negative",
        ),
        ("1 2\n3 1ff", "\"1ff\", at character 3, is outside GF(2^8)"),
        ("had(1,2,3)", "this one has 3"),
        ("had(1,2)\nhad(3,4)", "second matrix"),
        (
            "circ(1, 2, ..., 4)",
            "\"...\", at character 12, is an ellipsis",
        ),
        ("circ(1,,2)", "follows an empty entry"),
        (
            "M = circ(02,03,01,01)    (3)",
            "\"(3)\", at character 26, is not part",
        ),
        ("circ(1, 2, 3", "never closed"),
        ("circ(1, 1)^-1", "singular"),
        ("circ(2^3, 1)", "XOR in a program"),
        ("circ(α, β)", "second symbol"),
        (
            "0 1 2 3\n1 4 5 6\n2 6 4 5\n3 5 6 4",
            "could begin entries, or labels",
        ),
        (
            r#"{"matrix": [[1, 2], [3, 4]],}"#,
            "at character 29, is broken JSON",
        ),
        ("y0 = x0 + x1\ny1 = x0 * x1", "line 2: \"y1 = x0 * x1\""),
    ] {
        assert!(
            refusal(text).contains(expected),
            "{text}: {}",
            refusal(text)
        );
    }
}

#[test]
fn a_bare_polynomial_must_be_irreducible_in_just_one_radix() {
    for (text, polynomial) in [
        ("285", 0x11d),
        ("11b", 0x11b),
        ("10011", 0x13),
        ("7", 7),
        ("2", 3),
    ] {
        assert_eq!(
            text.parse::<BinaryField>().map(BinaryField::polynomial),
            Ok(polynomial)
        );
    }
    for (text, expected) in [
        ("19", "write 0x19 or 0x13"),
        ("0x11a", "0x2 divides"),
        ("0x1002b", "not of degree 1 to 8"),
        ("x^128+x^7+x^2+x+1", "not of degree 1 to 8"),
        ("x^4+y+1", "not a polynomial"),
        ("", "not a polynomial"),
    ] {
        let error = text.parse::<BinaryField>().unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn no_error_repeats_a_key_or_a_passphrase() {
    for secret in [
        "2b7e151628aed2a6abf7158809cf4f3c\n",
        "0x2B7E151628AED2A6ABF7158809CF4F3C2B7E151628AED2A6ABF7158809CF4F3C",
        "# my key, not circ(1,2)\n2b7e1516 28aed2a6\nabf71588 09cf4f3c # second half\n",
        "2b:7e:15:16:28:ae:d2:a6:ab:f7:15:88:09:cf:4f:3c",
        "0x2b, 0x7e, 0x15, 0x16, 0x28, 0xae, 0xd2, 0xa6,\n0xab, 0xf7, 0x15, 0x88, 0x09, 0xcf, 0x4f, 0x3c",
        "2b7e151628aed2a6a\nbf7158809cf4f3c",
        "15 16 28 88\n28 16 15 88\n88 15 16 28\n16 88 28 15",
        "+~\u{15}\u{16}(2b 7e\n15 88 [[28,",
        "correct horse (battery staple 1516",
        "horse 1516 28 88 staple",
        "{\"horse staple",
        "horse([15, 16]) mod 283",
    ] {
        let said = refusal(secret);
        for part in [
            "\"", "2b", "2B", "7e", "abf7", "1516", "0x15", "horse", "staple",
        ] {
            assert!(!said.contains(part), "{secret}: {said}");
        }
        assert!(
            said.starts_with("line ") || said.starts_with("no matrix"),
            "{said}"
        );
    }
}

#[test]
fn the_largest_matrix_is_read_and_a_larger_one_is_not() {
    let row = "1 ".repeat(DynMatrix::MAX_SIZE);
    let largest = format!("{row}\n").repeat(DynMatrix::MAX_SIZE);
    let size = Parser::new()
        .parse(&largest)
        .map(|parsed| parsed.matrix.size());
    assert_eq!(size, Ok(DynMatrix::MAX_SIZE));
    for text in [
        format!("{largest}{row}"),
        "1\n".repeat(300),
        "1 ".repeat(500_000),
        format!("{}\n", "1".repeat(257)).repeat(257),
        format!("circ({}1)", "1,".repeat(256)),
        format!("[{}]", "[1, 2],".repeat(300)),
        format!(
            r"\begin{{matrix}} {} \end{{matrix}}",
            r"1 & 2 \\".repeat(300)
        ),
        format!(r#"{{"matrix": [{} [1, 2]]}}"#, "[1, 2],".repeat(300)),
    ] {
        assert!(
            refusal(&text).contains("the limit is 256"),
            "{}",
            &text[..30]
        );
    }
    assert!(refusal("y0 = x0 + x257").contains("up to 256"));
    assert!(refusal(&"[".repeat(1000)).contains("too many brackets"));
}
