//! The hex reader never panics, and invents or drops no digit.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    match hadamix::hex::decode(text) {
        Ok(bytes) => {
            let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            let lines = text.lines().filter_map(|line| line.split('#').next());
            let plain = lines.map(|line| line.to_lowercase().replace("0x", ""));
            let mut expected: String = plain.collect();
            expected.retain(|character| character.is_ascii_hexdigit());
            assert_eq!(digits, expected);
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
