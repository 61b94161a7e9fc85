#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(&0x0723_0203u32.to_le_bytes()) {
        glslgen_fuzz::check_file(input);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    glslgen_fuzz::mutate::instruction(data, size, room, seed)
});
