#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(b"DXBC") {
        glslgen_fuzz::check_file(input);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    glslgen_fuzz::mutate::word(data, size, room, seed)
});
