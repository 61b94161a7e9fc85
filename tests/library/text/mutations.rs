//! Damaged text is translated or refused, never with a panic or a hang, and what is read prints as
//! text that can be read. `GLSLGEN_MUTATIONS` sets how many are tried for each sample.

use glslgen::Request;

use super::{SAMPLES, documented, translator};
use crate::inputs::examples;
use crate::mutations::{Random, count, try_all};
use crate::support::TARGETS;

const DEFAULT_COUNT: u64 = 40;
const NUMBERS: [&str; 9] = ["0", "1", "2", "3", "5", "255", "0x7fffffff", "0xffffffff", "-1"];
const TYPES: [&str; 12] =
    ["bool", "u8", "i16", "i32", "u32", "u64", "f16", "f32", "f64", "f32x2", "f32x4", "f32x2x2"];

/// Words, and every other character on its own.
fn pieces(line: &str) -> Vec<&str> {
    let is_letter = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let parts = line.split_inclusive(|letter| !is_letter(letter));
    let parts = parts.flat_map(|part| {
        <[_; 2]>::from(part.split_at(part.trim_end_matches(|it| !is_letter(it)).len()))
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// Most changes keep the syntax whole, so that they reach the validator and the passes.
fn mutate(original: &str, donors: &[&str], seed: u64) -> Vec<u8> {
    let mut random = Random::new(seed);
    let mut lines = Vec::from_iter(original.lines().map(String::from));
    for _ in 0..1 + random.below(2) {
        let [at, other] = [(); 2].map(|()| 1 + random.below(lines.len() - 1));
        let donor = donors[random.below(donors.len())];
        let (line, near) = (lines[at].clone(), lines[other].clone());
        let mut parts = pieces(&line);
        let mut replace = |random: &mut Random, fits: &dyn Fn(&str) -> bool, choices: &[&str]| {
            let places = Vec::from_iter((0..parts.len()).filter(|&index| fits(parts[index])));
            let choices = Vec::from_iter(choices.iter().filter(|choice| fits(choice)));
            if places.is_empty() || choices.is_empty() {
                return parts.concat();
            }
            let rest = parts.split_off(places[random.below(places.len())]);
            parts.concat() + choices[random.below(choices.len())] + &rest[1..].concat()
        };
        let is_word = |part: &str| part.starts_with(|it: char| it.is_alphabetic() || it == '$');
        let is_number = |part: &str| part.starts_with(|it: char| it.is_ascii_digit());
        lines[at] = match random.below(12) {
            0 => String::new(),
            1 => format!("{line}\n{near}"),
            2 => std::mem::replace(&mut lines[other], line),
            3 => format!(
                "{line}\n{}",
                ["return", "break", "continue", "discard", "barrier()"][random.below(5)]
            ),
            4 => format!("{line} {}", donor.split(' ').next_back().unwrap_or_default()),
            5 => replace(&mut random, &is_word, &pieces(&near)),
            6 => replace(&mut random, &is_word, &pieces(donor)),
            7 => replace(&mut random, &is_number, &NUMBERS),
            8 => replace(&mut random, &|part| TYPES.contains(&part), &TYPES),
            9 => replace(&mut random, &|_| true, &pieces(donor)),
            10 => line.rsplit_once(' ').map_or("", |parts| parts.0).to_owned(),
            _ => format!("{line}\n{donor}"),
        };
    }
    lines.join("\n").into_bytes()
}

#[test]
fn damaged_text_neither_panics_nor_hangs() {
    let mut texts = Vec::from_iter(SAMPLES.into_iter().chain(documented()).map(String::from));
    for (index, (_, bytes)) in examples().into_iter().enumerate() {
        let mut translator = translator(TARGETS[index % 2]);
        let module = translator.read(&bytes).unwrap();
        texts.extend([module.to_text(), translator.emit_ir(&module, &Request::new()).unwrap()]);
    }
    let donors = Vec::from_iter(texts.iter().flat_map(|text| text.lines()));
    let inputs = texts.iter().enumerate().flat_map(|(index, text)| {
        let donors = &donors;
        (0..count(DEFAULT_COUNT)).map(move |seed| {
            (format!("{seed}-{index}.ir"), mutate(text, donors, seed << 8 | index as u64))
        })
    });
    try_all(inputs, |translator, input| {
        let Ok(module) = translator.read(input) else { return false };
        translator.read(module.to_text().as_bytes()).unwrap();
        let emitted = module.entry_points().map(|(name, _)| {
            let request = Request::new().entry(name);
            let (outline, shader) = (module.outline(&request), translator.emit(&module, &request));
            assert!(outline.is_ok() || shader.is_err(), "{outline:?}");
            shader
        });
        emitted.filter(Result::is_ok).count() > 0
    });
}
