//! Matrices as people paste them: each gives what its author meant, or an error.

mod errors;
mod printed;

use hadamix_workbench::BinaryField;
use hadamix_workbench::matrix::{DynMatrix, Modulus, Parser};
use serde_json::{Value, json};

/// The parser that these options of the command line ask for. `None` if they are refused.
fn parser(options: &[Value]) -> Option<Parser> {
    let (mut parser, mut words) = (Parser::new(), options.iter().flat_map(Value::as_str));
    while let Some(option) = words.next() {
        parser = match option {
            "--hex" => parser.hex(),
            "--decimal" => parser.decimal(),
            "--generator" => parser.generator(words.next()?.parse().unwrap()),
            "--word-bits" => parser.word_bits(words.next()?.parse().unwrap()),
            "--poly" => parser.poly(words.next()?.parse::<Modulus>().ok()?),
            _ => panic!("unknown option {option}"),
        };
    }
    Some(parser)
}

/// Each line has a `text`, its `options`, and the `matrix` and `polynomial` that it means. A null
/// matrix must be refused, and with `may_refuse` the text has another reading too.
///
/// A model typed these texts and labelled them, from the ciphers' specifications.
fn check_cases(lines: &str) -> usize {
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = case["text"].as_str().unwrap();
        match parser(case["options"].as_array().unwrap()).map(|parser| parser.parse(text)) {
            Some(Ok(parsed)) => {
                let matrix = parsed.matrix;
                assert_eq!(
                    json!(matrix.rows().collect::<Vec<_>>()),
                    case["matrix"],
                    "{text}"
                );
                assert_eq!(matrix.field().polynomial(), case["polynomial"], "{text}");
            }
            refused => assert!(
                case["matrix"].is_null() || case["may_refuse"] == true,
                "{text}{refused:?}"
            ),
        }
    }
    lines.lines().count()
}

#[test]
fn texts_in_the_forms_of_papers_notebooks_and_repositories() {
    assert_eq!(check_cases(include_str!("published-forms.jsonl")), 50);
}

#[test]
fn variations_on_each_kind_of_text() {
    assert!(check_cases(include_str!("variations.jsonl")) > 700);
}

#[test]
fn words_around_the_entries_are_obeyed_or_refused() {
    assert!(check_cases(include_str!("surrounding-words.jsonl")) > 70);
}

#[test]
fn every_notation_gives_the_same_matrix() {
    let rows = [[0x02, 0x0b, 0x1e], [0xff, 0x00, 0x10], [0x01, 0xa0, 0x07]];
    for text in [
        "02 0b 1e\nff 00 10\n01 a0 07",
        "\u{feff}02\t0B\t1E\r\n\r\nFF\t00\t10\r\n01\tA0\t07\r\n",
        "02 0b 1e\rff 00 10\r01 a0 07\r",
        "02x 0Bx 1EX\nffx 00x 10x\n01ₓ a0_x 07h",
        "sep=;\n2;b;1e;;\nff;0;10;;\n1;a0;7;;\n;;;;\n",
        "\"My layer, 3 by 3\",,\n\"02\",\"0b\",\"1e\"\n\"ff\",\"00\",\"10\"\n\"01\",\"a0\",\"07\"",
        "Table 2: a 3 x 3 matrix over GF(2^8)\nn = 3\npoly: 11b\nGF(256)\n\n02 0b 1e\nff 00 10\n01 a0 07\n\nFigure 1. The end",
        "Scheme 1\nTable 2 (2017)\n02 0b 1e # first\nff 00 10 // second\n% third\n01 a0 07",
        "Circulant matrix (not really)\n02 0b 1e\nff 00 10\n01 a0 07",
        "Hadamard (or not)\n02 0b 1e\nff 00 10\n01 a0 07",
        "#include <stdint.h>\n/* 1 2\n3 */\nstatic const uint8_t M[3][3] =\n{\n {0x02U, 0x0b, 0X1E},\n {0xff, 0,\n 0x10},\n {1, 0xa0, 7},\n};",
        "const uint8_t m[9] = {\n 0x02, 0x0b, 0x1e,\n 0xff, 0x00, 0x10,\n 0x01, 0xa0, 0x07 };",
        "const M: [[u8; 3]; 3] = [[0x02u8, 0x0b, 0x1e], [0xff, 0, 0x10], [1, 0xa0, 7]];",
        "let m = vec![vec![0x02, 0x0b, 0x1e], vec![0xff, 0, 0x10], vec![1, 0xa0, 7]];",
        "import numpy as np\nA = np.array([[0x2, 0xb, 0x1e],\n [0xff, 0x0, 0x10],\n [0x1, 0xa0, 0x7]], dtype=np.uint8)\nprint(A)",
        "[['0x2', '0xb', '0x1e'], ['0xff', '0x0', '0x10'], ['0x1', '0xa0', '0x7']]",
        "{\n \"matrix\": [[\"02\", \"0b\", \"1e\"], [\"ff\", \"00\", \"10\"], [\"01\", \"a0\", \"07\"]]\n}",
        "M = [02 0b 1e; ff 00 10; 01 a0 07];",
        "02 0b {1e}\nff {\\bf 00} 10\n01 a0 07",
        "{02} {0b} {1e}\n{ff} {00} {10}\n{01} {a0} {07}",
        "| **02** | 0b | 1e |\n|:--|---|--:|\n| ff | 00 | 10 |\n| 01 | a0 | 07 |",
        "⎛ 02 0b 1e ⎞\n⎜ ff\u{a0}00 10 ⎟\n⎝ 01 a0 07 ⎠",
        r"$$M = \begin{pmatrix} 02 & 0B & 1E \\ FF & 00 & 10 \\ 01 & A0 & 07 \end{pmatrix}.$$",
        r"\[ H_{3} = \left[\begin{array}{ccc}
            \mathtt{02}_x & \texttt{0B}_{x} & 1E_{\mathrm{x}} \\[2pt] \hline
            {\tt FF} & 00 &
            10 \\ 01 & A0 & 07 \\
          \end{array}\right] \label{eq:3} \]",
    ] {
        let parsed = Parser::new().poly(BinaryField::AES).parse(text);
        let parsed = parsed.unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(
            Ok(parsed.matrix),
            DynMatrix::from_rows(BinaryField::AES, &rows),
            "{text}"
        );
    }
}

#[test]
fn a_name_brings_its_field_and_its_words() {
    for name in DynMatrix::names() {
        let (parsed, named) = (
            Parser::new().parse(name).unwrap(),
            DynMatrix::named(name).unwrap(),
        );
        let word_bits = name
            .strip_prefix("light")
            .map(|rest| rest[..1].parse().unwrap());
        assert_eq!(
            (parsed.word_bits, parsed.field_is_assumed),
            (word_bits, false),
            "{name}"
        );
        assert_eq!(parsed.matrix, named);
        let transposed = Parser::new().parse(&format!("{name}.T")).unwrap();
        assert_eq!(
            (transposed.matrix, transposed.word_bits),
            (named.transpose(), word_bits)
        );
    }
}

#[test]
fn only_a_field_that_nothing_gives_is_assumed() {
    let is_assumed = |parser: Parser, text| parser.parse(text).unwrap().field_is_assumed;
    assert!(is_assumed(Parser::new(), "circ(2,3,1,1)"));
    assert!(!is_assumed(Parser::new(), "circ(2,3,1,1) mod 0x11b"));
    assert!(!is_assumed(
        Parser::new().poly(BinaryField::AES),
        "circ(2,3,1,1)"
    ));
}

#[test]
fn rows_that_make_no_square() {
    let shape = |text| {
        Parser::new()
            .any_shape(true)
            .parse(text)
            .map(|parsed| parsed.shape)
    };
    assert_eq!(shape("1 2 3\n4 5 6"), Ok((2, 3)));
    assert_eq!(shape("[[1], [2], [3]]"), Ok((3, 1)));
    assert_eq!(shape("1\n2 3\n1 0 1\n0 1 1"), Ok((2, 3)));
    assert_eq!(shape("y0 = x0 + x1\ny1 = x2 + x3"), Ok((2, 4)));
    // Labels or a row; two matrices or one; a list with no shape; a row with a slip.
    for text in [
        "0 1\n2 3\n3 2",
        "2 3\n3 2\n\n4 5\n5 4",
        "[1, 2, 3]",
        "2 3\n3 2\n4 O5",
    ] {
        assert!(shape(text).is_err(), "{text}");
    }
}
