//! The first byte is the stage, and every three after it seed a call.

#![no_main]

#[path = "../../tests/builder/careless.rs"]
mod careless;
#[allow(dead_code, reason = "only the generator is needed")]
#[path = "../../tests/compute/random.rs"]
mod random;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&stage, calls)) = input.split_first() else { return };
    let stage = careless::STAGES[usize::from(stage) % careless::STAGES.len()];
    let seeds =
        calls.as_chunks().0.iter().map(|&[a, b, c]| u32::from_le_bytes([a, b, c, 0]).into());
    let module = careless::build(stage, seeds.take(120));
    glslgen_fuzz::check_module(&mut glslgen_fuzz::translator_for(input), &module, input);
});
