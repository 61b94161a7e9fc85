//! The little that has to be read from a container itself.

use std::collections::HashMap;

use crate::harness::{Plain, Stage};

const CUSTOM_DATA: u32 = 53;
const MODEL_5_1: u32 = 0x51;

pub fn is_container(source: &[u8]) -> bool {
    source.starts_with(b"DXBC")
}

/// The tokens of the code, from its version on.
fn code(container: &[u8]) -> Option<Vec<u32>> {
    let word = |offset: usize| u32::from_bytes(&container[offset..][..4]) as usize;
    let mut chunks = (0..word(28)).map(|index| word(32 + 4 * index));
    let start = chunks.find(|&at| matches!(&container[at..][..4], b"SHDR" | b"SHEX"))?;
    Some(container[start + 8..][..4 * word(start + 12)].chunks(4).map(u32::from_bytes).collect())
}

/// `None` for the stages that are not compared.
pub fn stage(container: &[u8]) -> Option<Stage> {
    match code(container)?[0] >> 16 {
        0 => Some(Stage::Fragment),
        1 => Some(Stage::Vertex),
        5 => Some(Stage::Compute),
        _ => None,
    }
}

pub struct Range {
    pub space: u32,
    pub first: u32,
    pub last: u32,
}

/// The ranges of registers, by letter and id. Before shader model 5.1 there are none.
pub fn ranges(container: &[u8]) -> HashMap<(char, u32), Range> {
    let (code, mut ranges) = (code(container).unwrap(), HashMap::new());
    let mut rest = if code[0] & 0xff == MODEL_5_1 { &code[2..] } else { &[] };
    while let Some(token) = rest.first() {
        let opcode = token & 0x7ff;
        let length = if opcode == CUSTOM_DATA { rest[1] } else { token >> 24 & 0x7f };
        let (instruction, after) = rest.split_at(length as usize);
        let letter = match opcode {
            88 | 161 | 162 => Some('t'),
            89 => Some('b'),
            90 => Some('s'),
            156..=158 => Some('u'),
            _ => None,
        };
        if let (Some(letter), &[_, _, id, first, last, .., space]) = (letter, instruction) {
            ranges.insert((letter, id), Range { space, first, last });
        }
        rest = after;
    }
    ranges
}
