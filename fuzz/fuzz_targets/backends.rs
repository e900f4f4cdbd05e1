//! Every back end against the reference, in both directions.
#![no_main]

libfuzzer_sys::fuzz_target!(|case: hadamix_fuzz::Case| {
    let encrypted = case.on_reference();
    for backend in case.backends() {
        assert!(
            case.on_backend(backend, false, &case.data) == encrypted,
            "{backend} encrypts wrongly"
        );
        assert!(
            case.on_backend(backend, true, &encrypted) == case.data,
            "{backend} decrypts wrongly"
        );
    }
});
