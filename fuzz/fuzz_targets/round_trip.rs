//! What one back end encrypts, any other decrypts.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: ([u8; 2], hadamix_fuzz::Case)| {
    let (choices, case) = input;
    let backends: Vec<_> = case.backends().collect();
    let [first, second] = choices.map(|choice| backends[usize::from(choice) % backends.len()]);
    let encrypted = case.on_backend(first, false, &case.data);
    assert!(
        case.on_backend(second, true, &encrypted) == case.data,
        "{first}, then {second}"
    );
});
