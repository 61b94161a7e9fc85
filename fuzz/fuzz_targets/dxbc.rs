#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(b"DXBC") {
        glslgen_fuzz::check_file(input);
    }
});
