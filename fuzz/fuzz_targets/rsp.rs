//! A response file that parses can be checked without a panic, and survives being written out.
#![no_main]

use hadamix::{CipherName, kat::Suite, rsp};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = match rsp::parse(bytes) {
        Ok(file) => file,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    if !file.is_monte_carlo() {
        let files = [(String::new(), file.clone())];
        for cipher in CipherName::all() {
            let report = Suite::new(cipher).check(&files, &|_, _| ());
            let _ = report.map_err(|error| error.to_string());
        }
    }
    let mut again = rsp::parse(file.to_string().as_bytes()).unwrap();
    for record in file.records.iter_mut().chain(&mut again.records) {
        record.line = 0;
    }
    assert_eq!(file.records, again.records);
});
