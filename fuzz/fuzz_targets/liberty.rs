//! The Liberty reader never panics, and a library that it accepts has a unit of area.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match hwmodel::cells::Library::from_liberty(bytes) {
        Ok(library) => assert!(library.nand2_area().is_finite() && library.nand2_area() > 0.0),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
