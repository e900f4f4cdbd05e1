//! Random matrices, printed in each form and read back.

use fastrand::Rng;
use hadamix_workbench::BinaryField;
use hadamix_workbench::matrix::{DynMatrix, Parser};

/// The text before the rows, before each row, between entries, after each row, between rows, and
/// after them all.
type Layout = [&'static str; 6];

type Spelling = fn(u8) -> String;

const TABLES: [Layout; 7] = [
    ["", "", " ", "", "\n", "\n"],
    ["A title\n", "", ",", "", "\r\n", "\nA caption"],
    ["", "", ";", "", "\n", ""],
    ["", "", "\t", "", "; ", ""],
    ["", "| ", " | ", " |", "\n", ""],
    ["", "⎜ ", "  ", " ⎟", "\n", ""],
    [
        "\\begin{pmatrix}\n",
        "",
        " & ",
        "",
        " \\\\\n",
        "\n\\end{pmatrix}",
    ],
];

/// In these, plain digits are decimal.
const ARRAYS: [Layout; 7] = [
    ["", "[", " ", "]", "\n", ""],
    ["M = [", "", " ", "", "; ", "];"],
    ["np.array([", "[", ", ", "]", ",\n", "], dtype=np.uint8)"],
    ["uint8_t m[][] = {\n", "{", ", ", "}", ",\n", "\n};"],
    [
        "const M: [[u8; N]; N] = [\n",
        "[",
        ", ",
        "]",
        ",\n",
        ",\n];",
    ],
    ["matrix(F, [", "[", ", ", "]", ", ", "])"],
    ["matrix:\n", "  - [", ", ", "]", "\n", ""],
];

fn random_matrix(rng: &mut Rng, field: BinaryField) -> DynMatrix {
    let (size, largest) = (rng.usize(2..8), rng.u8(1..=field.max_element()));
    let mut row = |_| (0..size).map(|_| rng.u8(..=largest)).collect();
    DynMatrix::from_rows(field, &(0..size).map(&mut row).collect::<Vec<Vec<u8>>>()).unwrap()
}

fn random_field(rng: &mut Rng) -> BinaryField {
    std::iter::repeat_with(|| rng.u16(4..0x200))
        .find_map(|p| BinaryField::new(p).ok())
        .unwrap()
}

/// The pieces of `matrix` in `layout`.
fn pieces(matrix: &DynMatrix, layout: Layout, entry: &dyn Fn(u8) -> String) -> Vec<String> {
    let [start, open, between, close, row_end, end] = layout;
    let mut pieces = vec![start.to_owned()];
    for (i, row) in matrix.rows().enumerate() {
        pieces.extend([if i > 0 { row_end } else { "" }, open].map(str::to_owned));
        for (j, &value) in row.iter().enumerate() {
            pieces.extend([if j > 0 { between } else { "" }.to_owned(), entry(value)]);
        }
        pieces.push(close.to_owned());
    }
    pieces.push(end.to_owned());
    pieces
}

fn sum_of_powers(bits: u16, letter: &str) -> String {
    let term = |exponent| match exponent {
        0 => "1".to_owned(),
        1 => letter.to_owned(),
        _ => format!("{letter}^{exponent}"),
    };
    let terms: Vec<_> = (0..9)
        .rev()
        .filter(|e| bits >> e & 1 == 1)
        .map(term)
        .collect();
    if terms.is_empty() {
        "0".to_owned()
    } else {
        terms.join(" + ")
    }
}

fn statement(rng: &mut Rng, field: BinaryField) -> String {
    let (polynomial, degree) = (field.polynomial(), field.degree());
    match rng.u8(..6) {
        0 => format!("# {field}\n"),
        1 => format!("#define POLY {polynomial:#x}\n"),
        2 => format!("% GF({})/{polynomial:#X}\n", 1 << degree),
        3 => format!("// modulus {polynomial:#b}\n"),
        4 => format!(
            "Over $\\mathbb{{F}}_{{2^{degree}}}$ with $p(t) = {}$:\n",
            sum_of_powers(polynomial, "t")
        ),
        _ => format!(
            "F = GF(2^{degree}, modulus={})\n",
            sum_of_powers(polynomial, "x")
        ),
    }
}

#[track_caller]
fn assert_reads(parser: Parser, text: &str, matrix: &DynMatrix) {
    let read = parser.parse(text).map(|parsed| parsed.matrix);
    assert_eq!(read.as_ref(), Ok(matrix), "{text}");
}

#[test]
fn a_matrix_with_a_stated_field_reads_back_in_every_layout_and_spelling() {
    let spellings: [Spelling; 7] = [
        |n| format!("{n:#04x}"),
        |n| format!("{n:02X}_x"),
        |n| format!("\\mathtt{{{n:02x}}}_{{16}}"),
        |n| format!("{n:#010b}"),
        |n| format!("8'd{n}"),
        |n| format!("{n}.000e+00"),
        |n| sum_of_powers(n.into(), "α"),
    ];
    let mut rng = Rng::with_seed(1);
    for layout in TABLES.into_iter().chain(ARRAYS).cycle().take(14 * 6) {
        for spelling in spellings {
            let field = random_field(&mut rng);
            let matrix = random_matrix(&mut rng, field);
            let text = statement(&mut rng, field) + &pieces(&matrix, layout, &spelling).concat();
            assert_reads(Parser::new(), &text, &matrix);
        }
    }
}

#[test]
fn arrays_and_json_are_decimal() {
    let mut rng = Rng::with_seed(2);
    for layout in ARRAYS.into_iter().cycle().take(200) {
        let field = random_field(&mut rng);
        let matrix = random_matrix(&mut rng, field);
        let text =
            statement(&mut rng, field) + &pieces(&matrix, layout, &|n| n.to_string()).concat();
        assert_reads(Parser::new(), &text, &matrix);
        let rows: Vec<_> = matrix.rows().collect();
        let json = serde_json::json!({ "matrix": rows, "polynomial": field.polynomial() });
        assert_reads(Parser::new(), &format!("{json:#}"), &matrix);
    }
}

#[test]
fn unmarked_entries_are_right_or_refused_and_an_option_settles_them() {
    let spellings: [(Spelling, bool); 3] = [
        (|n| format!("{n:02x}"), false),
        (|n| format!("{n:X}"), false),
        (|n| n.to_string(), true),
    ];
    let (mut rng, mut read, mut refused) = (Rng::with_seed(3), 0, 0);
    for layout in TABLES.into_iter().cycle().take(300) {
        for (spelling, is_decimal) in spellings {
            let matrix = random_matrix(&mut rng, BinaryField::AES);
            let text = pieces(&matrix, layout, &spelling).concat();
            let radix = if is_decimal {
                Parser::decimal
            } else {
                Parser::hex
            };
            assert_reads(radix(Parser::new()), &text, &matrix);
            match Parser::new().parse(&text) {
                Ok(parsed) => {
                    assert_eq!(parsed.matrix, matrix, "{text}");
                    read += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(read > 300 && refused > 100, "{read} {refused}");
}

#[test]
fn bits_and_programs_read_back() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..100 {
        // Row additions on the identity are a program in place.
        let size = rng.usize(4..20);
        let mut rows: Vec<Vec<u8>> = (0..size)
            .map(|i| (0..size).map(|j| u8::from(i == j)).collect())
            .collect();
        let mut in_place = String::new();
        for from in (0..size).cycle().take(3 * size) {
            let to = (from + rng.usize(1..size)) % size;
            rows[to] = rows[to]
                .iter()
                .zip(&rows[from])
                .map(|(a, b)| a ^ b)
                .collect();
            in_place += &format!("x[{to}] = x[{to}] ^ x[{from:2}]\n");
        }
        let sums = |base: usize| -> String {
            let gate = |(i, row): (usize, &Vec<u8>)| {
                let inputs = (0..size)
                    .filter(|&j| row[j] == 1)
                    .map(|j| format!("x{}", j + base));
                format!(
                    "y{} = {}\n",
                    i + base,
                    inputs.collect::<Vec<_>>().join(" + ")
                )
            };
            rows.iter().enumerate().map(gate).collect()
        };
        let matrix = DynMatrix::from_rows(BinaryField::GF2, &rows).unwrap();
        let runs = pieces(&matrix, ["", "", "", "", "\n", ""], &|n| n.to_string()).concat();
        let column = |j| {
            rows.iter()
                .fold(0, |bits, row| bits << 1 | u32::from(row[j]))
        };
        let columns: String = (0..size)
            .map(|j| format!("{:#010x},\n", column(j)))
            .collect();
        let header = format!("#define DIM {size}\nuint64_t mds[] = {{\n{columns}}};");
        for text in [in_place, sums(0), sums(1), runs, header] {
            assert_reads(Parser::new(), &text, &matrix);
        }
    }
}

/// Neither entries nor operators.
const STRANGERS: &str = r"foo NaN x0 O3 g _ _q ? ! @ - -3 . 2.5 / < > = : ( ) [ ] { } [] () , ; & | ' ` $ ~
    \ \\ \foo \frac \hline \quad \dots \mathtt \begin \end{array} \label \tag \phantom \caption dtype
    ... … é † None had circ( serial inv sage: >>> /* */";

#[test]
fn a_stray_token_among_the_entries_never_changes_the_matrix() {
    let strangers = STRANGERS
        .split_whitespace()
        .chain(["\n", "\"", "\nwords here\n"]);
    let strangers: Vec<&str> = strangers.collect();
    let (mut rng, mut refused, mut unchanged) = (Rng::with_seed(5), 0, 0);
    for layout in TABLES.into_iter().chain(ARRAYS).cycle().take(8000) {
        let matrix = random_matrix(&mut rng, BinaryField::AES);
        let mut pieces = pieces(&matrix, layout, &|n| format!("{n:#04x}"));
        let stranger = strangers[rng.usize(..strangers.len())];
        // From just before the first entry to just after the last.
        pieces.insert(rng.usize(4..pieces.len() - 1), format!(" {stranger} "));
        let text = pieces.concat();
        match Parser::new().poly(BinaryField::AES).parse(&text) {
            Ok(parsed) => {
                assert_eq!(parsed.matrix, matrix, "{text}");
                unchanged += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1000 && unchanged > 500, "{refused} {unchanged}");
}
