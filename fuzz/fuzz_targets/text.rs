//! The text decoder never panics, and gives one result whatever the encoding.
#![no_main]

use hadamix::text::decode;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes) else { return };
    assert!(!text.contains(['\0', '\r', '\u{feff}']));
    // Decoding again would strip a Ctrl-Z that has become the last character.
    let text = text.trim_end_matches('\x1a');
    assert_eq!(decode(text.as_bytes()).unwrap(), text);
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let units = [0xfeff].into_iter().chain(text.encode_utf16());
        let encoded: Vec<u8> = units.flat_map(to_bytes).collect();
        assert_eq!(decode(&encoded).unwrap(), text);
    }
});
