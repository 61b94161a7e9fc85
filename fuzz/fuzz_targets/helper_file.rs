//! A file that is accepted has its functions called. Their bodies need not compile.

#![no_main]

use glslgen::builder::{Builder, Helpers, Operand, Type};
use glslgen::{Request, Stage};

const TYPES: [Type; 4] = [Type::FLOAT, Type::UINT, Type::INT, Type::VEC3];

fn call(helpers: &Helpers, name: &str, ty: Type, count: usize) -> Option<glslgen::Module> {
    let b = Builder::new(Stage::Fragment);
    b.add_helpers(helpers);
    let arguments = Vec::from_iter((0..count).map(|_| Operand::from(b.variable("", ty))));
    let result = b.call_helper(name, &arguments);
    b.set(b.output(0, ty), if count == 1 { result.into() } else { arguments[count - 1] });
    b.finish().ok()
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(helpers) = Helpers::read("fuzzed.glsl", source) else { return };
    let mut translator = glslgen_fuzz::translator_for(source.as_bytes());
    let heads = source.lines().filter(|line| !line.starts_with(' '));
    for name in heads.filter_map(|line| line.split_once('(')?.0.rsplit(' ').next()).take(4) {
        let calls = TYPES.iter().flat_map(|&ty| (1..=3).map(move |count| (ty, count)));
        for module in calls.filter_map(|(ty, count)| call(&helpers, name, ty, count)) {
            drop(translator.emit(&module, &Request::new()));
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    glslgen_fuzz::mutate::piece(data, size, room, seed)
});
