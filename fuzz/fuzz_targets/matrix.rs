//! The matrix parser never panics, and reads back whatever it read and printed.
#![no_main]

use hadamix_workbench::BinaryField;
use hadamix_workbench::matrix::Parser;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let small_field = Parser::new().poly(BinaryField::new(0x13).unwrap());
    let symbolic = small_field.generator("a".parse().unwrap());
    for parser in [
        Parser::new(),
        Parser::new().decimal().any_shape(true),
        small_field,
        symbolic,
    ] {
        match parser.parse(&text) {
            Ok(parsed) => {
                let (matrix, size) = (&parsed.matrix, parsed.matrix.size());
                let report = format!("{size}x{size} over {}\n{matrix}", matrix.field());
                assert_eq!(&Parser::new().parse(&report).unwrap().matrix, matrix);
            }
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
});
