//! Encodes a statement: its mnemonic with suffixes and brackets, and its operands.

use super::operands::{self, Role};
use super::{bracketed, choose, declarations, list, number, opcodes, setting};

pub const DIMENSIONS: &str = "- buffer texture1d texture2d texture2dms texture3d texturecube
    texture1darray texture2darray texture2dmsarray texturecubearray raw_buffer structured_buffer";

/// Four bits for each of `float,float,float,float`. One type stands for all.
pub fn return_types(text: &str) -> u32 {
    let types = list(text).into_iter().cycle().zip(0..4);
    let code =
        |name| choose(name, "- unorm snorm sint uint float mixed double <continued> <unused>");
    types.map(|(name, lane)| code(name) << (4 * lane)).sum()
}

pub fn encode(statement: &str) -> Vec<u32> {
    if let Some(words) = statement.strip_prefix(".words") {
        return words.split_whitespace().map(number).collect();
    }
    let (mut mnemonic, mut groups, mut rest) = (String::new(), Vec::new(), statement);
    while rest.starts_with(['(', '_']) || mnemonic.is_empty() {
        if rest.starts_with('(') {
            let (group, after) = bracketed(rest);
            groups.push(group);
            rest = after;
        } else {
            let (word, after) = rest.split_at(rest.find([' ', '(']).unwrap_or(rest.len()));
            mnemonic += word;
            rest = after.trim_start();
        }
    }
    let (opcode, suffixes) = opcodes::find(&mnemonic);
    let mut words = match opcode.name {
        "dcl_immediateConstantBuffer" => {
            let values = rest.split(['{', '}', ',']).filter(|it| !it.trim().is_empty());
            let values = Vec::from_iter(values.map(number));
            return [vec![opcode.number | 3 << 11, values.len() as u32 + 2], values].concat();
        }
        "fcall" => {
            let (interface, site) = rest.rsplit_once('[').unwrap();
            [vec![0, number(site.trim_end_matches(']'))], operands::encode(interface, Role::Source)]
                .concat()
        }
        name if name.starts_with("dcl_") => declarations::encode(name, &suffixes, &groups, rest),
        _ => instruction(opcode, &suffixes, &groups, rest),
    };
    words[0] |= opcode.number | (words.len() as u32) << 24;
    words
}

fn instruction(
    opcode: opcodes::Opcode,
    suffixes: &[&str],
    groups: &[&str],
    mut rest: &str,
) -> Vec<u32> {
    // An old fxc lists `discard_nz` so.
    let mut words = vec![u32::from(opcode.name == "discard" && suffixes.is_empty()) << 18];
    for &suffix in suffixes {
        words[0] |= match (opcode.name, suffix) {
            (_, "z" | "aoffimmi" | "indexable") => 0,
            (_, "sat") => 1 << 13,
            (_, "nz") => 1 << 18,
            ("resinfo", _) => choose(suffix, "float rcpFloat uint") << 11,
            ("sampleinfo", "uint") => 1 << 11,
            ("sync", _) => 1 << 11 << choose(suffix, "t g ugroup uglobal"),
            (name, _) => panic!("{name} has no suffix {suffix:?}"),
        };
    }
    if rest.starts_with("[precise") {
        let (note, after) = bracketed(rest);
        let letters = note["precise".len()..].trim_matches(['(', ')']);
        words[0] |= if letters.is_empty() { 15 } else { operands::mask(letters) } << 19;
        rest = after;
    }
    for group in groups {
        *words.last_mut().unwrap() |= 1 << 31;
        words.push(extension(group));
    }
    for (at, operand) in list(rest).into_iter().enumerate() {
        let role = if at < opcode.destinations { Role::Destination } else { Role::Source };
        words.extend(operands::encode(operand, role));
    }
    words
}

/// A texel offset, a resource's dimension, or its types.
fn extension(group: &str) -> u32 {
    let fields = list(group);
    if !group.starts_with(char::is_alphabetic) {
        fields
            .iter()
            .zip([9, 13, 17])
            .fold(1, |all, (offset, at)| all | (number(offset) & 15) << at)
    } else if fields.len() < 4 {
        2 | choose(fields[0], DIMENSIONS) << 6 | setting(&fields, "stride").unwrap_or(0) << 11
    } else {
        3 | return_types(group) << 6
    }
}
