#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The bodies of a user's helpers need not compile.
    match input.windows(7).any(|word| word == b"helpers") {
        true => drop(glslgen_fuzz::translator_for(input).translate(input)),
        false => glslgen_fuzz::check_file(input),
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    glslgen_fuzz::mutate::piece(data, size, room, seed)
});
