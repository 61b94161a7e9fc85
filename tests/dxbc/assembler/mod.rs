//! Assembles fxc's listings into containers. It shares nothing with the reader.
//!
//! Code is spelled as fxc lists it, one instruction to a line. `_indexable(..)` is optional, a
//! register without components means `.xyzw`, a short swizzle repeats its last letter, and a float
//! may be `inf`, `-inf` or `nan`. `.words 0x0100003a` adds tokens as they are.
//!
//! Signatures are fxc's tables in comments, or the directives of [`signatures`]. The directives of
//! [`definitions`] make an RDEF chunk.

#![allow(dead_code, reason = "it covers the format, whatever the tests take of it")]

mod declarations;
mod definitions;
mod instructions;
pub mod opcodes;
mod operands;
mod signatures;

pub type Chunk = (&'static str, Vec<u8>);

pub fn assemble(listing: &str) -> Vec<u8> {
    container(&chunks(listing))
}

/// The code is the last.
pub fn chunks(listing: &str) -> Vec<Chunk> {
    let (statements, code) = (statements(listing), tokens(listing));
    let mut chunks = Vec::from_iter(definitions::chunk(&statements, code[0]));
    chunks.extend(signatures::chunks(listing, &statements));
    chunks.push((if code[0] >> 4 & 15 == 4 { "SHDR" } else { "SHEX" }, bytes(&code)));
    chunks
}

/// The words of the code chunk.
pub fn tokens(listing: &str) -> Vec<u32> {
    let statements = statements(listing);
    let mut code = statements.iter().filter(|it| !it.starts_with('.') || it.starts_with(".words"));
    let model = Vec::from_iter(code.next().expect("the listing is empty").split('_'));
    let kind = choose(model[0], "ps vs gs hs ds cs");
    let mut words = vec![kind << 16 | number(model[1]) << 4 | number(model[2]), 0];
    code.for_each(|statement| words.extend(instructions::encode(statement)));
    words[1] = words.len() as u32;
    words
}

/// The version, and each instruction without its length.
pub fn instructions(code: &[u32]) -> Vec<Vec<u32>> {
    let (mut all, mut rest) = (vec![vec![code[0]]], &code[2..code[1] as usize]);
    while let [first, ..] = *rest {
        let length = if first & 0x7ff == 53 { rest[1] } else { first >> 24 & 127 } as usize;
        all.push([&[first & !(127 << 24)], &rest[1..length]].concat());
        rest = &rest[length..];
    }
    all
}

/// With a checksum of zeros.
pub fn container(chunks: &[Chunk]) -> Vec<u8> {
    let (mut offsets, mut body) = (Vec::new(), Vec::new());
    let header_size = 32 + 4 * chunks.len();
    for (name, data) in chunks {
        offsets.push((header_size + body.len()) as u32);
        body.extend([name.as_bytes(), &bytes(&[data.len() as u32]), data].concat());
    }
    let header = [0, 0, 0, 0, 1, (header_size + body.len()) as u32, chunks.len() as u32];
    [b"DXBC".to_vec(), bytes(&header), bytes(&offsets), body].concat()
}

/// The lines without comments. One with an open brace goes on until that closes.
fn statements(listing: &str) -> Vec<String> {
    let mut all = Vec::<String>::new();
    for line in listing.lines().map(|line| line.split("//").next().unwrap().trim()) {
        match all.last_mut() {
            Some(open) if open.matches('{').count() > open.matches('}').count() => *open += line,
            _ if line.is_empty() || line.starts_with('#') => {}
            _ => all.push(line.to_owned()),
        }
    }
    all
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The bits of an integer or a float.
fn number(text: &str) -> u32 {
    let text = text.trim();
    let bits = match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => (text.parse::<i64>().map(|integer| integer as u32).ok())
            .or_else(|| text.parse().map(f32::to_bits).ok()),
    };
    bits.unwrap_or_else(|| panic!("{text:?} is no number"))
}

/// The place of a word among others.
fn position(word: &str, words: &str) -> Option<u32> {
    words.split_whitespace().position(|it| it.eq_ignore_ascii_case(word.trim())).map(|it| it as u32)
}

#[track_caller]
fn choose(word: &str, words: &str) -> u32 {
    position(word, words).unwrap_or_else(|| panic!("{word:?} is not one of: {words}"))
}

/// The number in a field such as `space=2`.
fn setting(fields: &[&str], key: &str) -> Option<u32> {
    fields.iter().find_map(|field| field.strip_prefix(key)?.strip_prefix('=')).map(number)
}

/// Splits at the commas that are outside brackets.
fn list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|letter| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        letter == ',' && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// What is in the brackets that the text starts with, and what follows them.
fn bracketed(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
        depth == 0
    });
    let end = end.unwrap_or_else(|| panic!("a bracket is not closed in {text:?}"));
    (&text[1..end], text[end + 1..].trim_start())
}
