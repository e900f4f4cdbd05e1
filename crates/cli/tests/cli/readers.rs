//! Text, hex and response files as people have them.

use hadamix::hex::{self, Error, Position};
use hadamix::{rsp, text};

/// `text` as various editors and shells would save it.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        format!("{windows}\x1a").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
    ]
}

#[test]
fn every_encoding_gives_the_same_text() {
    let original = "# clé\n\n00ff\n";
    for bytes in encodings(original) {
        assert_eq!(text::decode(&bytes).unwrap(), original, "{bytes:x?}");
    }
}

#[test]
fn no_other_encoding_is_guessed() {
    let binary = "binary data, not text; or UTF-16 without a byte order mark";
    let cases: [(&[u8], &str); 8] = [
        (b"a\0b\0", binary),
        (b"\0a\0\xe9", binary),
        (b"\xff\xfe\0\0a\0\0\0", binary),
        (b"cl\xe9", "line 1 is not UTF-8 text"),
        (b"\xef\xbb\xbfa\r\n\r\n\x92", "line 3 is not UTF-8 text"),
        (b"a\r\xc3", "line 2 is not UTF-8 text"),
        (b"\xff\xfea", "line 1 is not UTF-16LE text"),
        (b"\xfe\xff\0\n\xd8\0", "line 2 is not UTF-16BE text"),
    ];
    for (bytes, problem) in cases {
        assert_eq!(text::decode(bytes).unwrap_err().to_string(), problem);
    }
}

#[test]
fn the_size_limit_is_exact_and_ends_endless_input() {
    assert_eq!(text::read_bytes(&[1; 10][..], 10).unwrap().len(), 10);
    assert!(matches!(
        text::read_bytes(std::io::repeat(1), 10),
        Err(text::Error::TooLarge(10))
    ));
}

#[test]
fn hex_takes_the_usual_spellings() {
    let spellings = [
        "0aff10",
        "0AFF10",
        "0x0aFF10",
        "0X0a, 0xff, 0x10",
        "0a:ff:10",
        " 0a ff\t10\n",
        "0af\nf10",
        "# c\n\n0aff # c\n10",
    ];
    for text in spellings {
        assert_eq!(hex::decode(text).unwrap(), [0x0a, 0xff, 0x10], "{text:?}");
    }
}

#[test]
fn hex_errors_give_the_position() {
    let at = |line, column| Position { line, column };
    assert_eq!(hex::decode("00\n0g"), Err(Error::NotHex(at(2, 2))));
    assert_eq!(hex::decode("000x11"), Err(Error::NotHex(at(1, 4))));
    assert_eq!(hex::decode("dead#beef"), Err(Error::NotHex(at(1, 5))));
    assert_eq!(hex::decode("00é"), Err(Error::NotHex(at(1, 3))));
    assert_eq!(hex::decode("abc"), Err(Error::OddLength(at(1, 3))));
    // Joining these would turn two bytes into one.
    assert_eq!(hex::decode("a:b"), Err(Error::OddLength(at(1, 1))));
    assert_eq!(hex::decode("0xa\n0xb"), Err(Error::OddLength(at(1, 3))));
}

const RESPONSES: &str = "\
# MCT für CBC

[DECRYPT]

COUNT = 4
KEY = 00
IV = 01
CIPHERTEXT = 02
PLAINTEXT = 03

COUNT = 5
KEYBITS = 0
KEY =
CIPHERTEXT = 04
PLAINTEXT = 05
";

#[test]
fn response_files_survive_every_encoding() {
    for bytes in encodings(RESPONSES) {
        let file = rsp::parse(&bytes).unwrap();
        assert!(file.is_monte_carlo());
        assert_eq!(
            (file.records[1].input(), file.records[1].output()),
            (&[4][..], &[5][..])
        );
        assert_eq!(file.to_string(), RESPONSES);
    }
}

#[test]
fn spacing_and_case_do_not_matter_in_response_files() {
    for text in [
        RESPONSES.replace("\n\n", "\n"),
        RESPONSES.replace('\n', " \n\n"),
        RESPONSES.replace("KEY = ", "key=0x"),
    ] {
        assert_eq!(rsp::parse(text.as_bytes()).unwrap().to_string(), RESPONSES);
    }
}

#[test]
fn malformed_records_name_their_line() {
    let error = |from, to| {
        rsp::parse(RESPONSES.replace(from, to).as_bytes())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        error("PLAINTEXT = 03\n", ""),
        "line 5: the record has no PLAINTEXT"
    );
    assert_eq!(
        error("IV = 01", "IV = 0z"),
        "line 7: IV: the character at column 7 is not a hex digit"
    );
    assert_eq!(error("= 4", "= -4"), "line 5: COUNT is not a whole number");
    assert!(error("= 05", "= 0505").starts_with("line 11: PLAINTEXT has 2 bytes and CIPHERTEXT 1"));
    assert!(error("IV =", "NONCE =").starts_with("line 7: unknown field"));
    assert!(error("DECRYPT", "SIGN").starts_with("line 3: the section"));
}

#[test]
fn a_record_does_not_take_the_next_ones_count_or_rounds() {
    let body = "KEY = 20\nPLAINTEXT = 00\nCIPHERTEXT = 01\n";
    let text = format!("{body}\nCOUNT = 2\nROUNDS = 7\n{body}");
    let records = rsp::parse(text.as_bytes()).unwrap().records;
    let headings: Vec<_> = records.iter().map(|r| (r.count, r.rounds)).collect();
    assert_eq!(headings, [(None, None), (Some(2), Some(7))]);
}

#[test]
fn i_is_a_count_unless_it_is_a_tweak() {
    let record = |i: &str| {
        let text = format!("[ENCRYPT]\n{i}\nKEY = 20\nPT = 00\nCT = 01\n");
        let record = rsp::parse(text.as_bytes()).unwrap().records.remove(0);
        (record.count, record.iv)
    };
    assert_eq!(record("I = 7"), (Some(7), None));
    assert_eq!(record("DataUnitLen = 8\nI = 07"), (None, Some(vec![7])));
    assert_eq!(
        record(&format!("i = {}", "07".repeat(16))),
        (None, Some(vec![7; 16]))
    );
}
