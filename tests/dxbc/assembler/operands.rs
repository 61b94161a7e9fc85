//! Encodes an operand, such as `-|cb0[r1.x + 2].xyzx| {min16f}`.

use super::{bracketed, choose, list, number, position};

/// In the order of their numbers.
const FILES: &str = "r v o x l d s t cb icb label vPrim oDepth null rasterizer oMask m fb ft fp - -
    vOutputControlPointID vForkInstanceID vJoinInstanceID vicp vocp vpc vDomain this u g vThreadID
    vThreadGroupID vThreadIDInGroup vCoverage vThreadIDInGroupFlattened vGSInstanceID oDepthGE
    oDepthLE vCycleCounter oStencilRef vInnerCoverage";
/// Without components, these have one, and these none. Any other has all four.
const SCALARS: &str = "vPrim oDepth oMask vCoverage oDepthGE oDepthLE oStencilRef vInnerCoverage
    vOutputControlPointID vForkInstanceID vJoinInstanceID vThreadIDInGroupFlattened vGSInstanceID";
const OPAQUE: &str = "s t label null rasterizer m fb ft fp u g";

pub const PRECISIONS: &str = "def32 min16f min2_8f - min16i min16u";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Destination,
    Source,
}

pub fn mask(letters: &str) -> u32 {
    letters.chars().map(|letter| 1 << lane(letter)).sum()
}

fn lane(letter: char) -> u32 {
    "xyzw".find(letter).unwrap_or_else(|| panic!("{letter:?} is no component")) as u32
}

pub fn encode(text: &str, role: Role) -> Vec<u32> {
    let (mut text, mut modifiers) = (text.trim(), 0);
    while let Some((rest, note)) = text.strip_suffix('}').and_then(|it| it.rsplit_once('{')) {
        modifiers |= match note.split(' ').next().unwrap() {
            "nonuniform" => 1 << 17,
            precision => choose(precision, PRECISIONS) << 14,
        };
        text = rest.trim_end();
    }
    if let Some(rest) = text.strip_prefix('-') {
        (text, modifiers) = (rest, modifiers | 1 << 6);
    }
    if text.starts_with('|') {
        (text, modifiers) = (text.trim_matches('|'), modifiers | 1 << 7);
    }
    let mut words = match text.split_at_checked(2) {
        Some(("l(", _)) => immediate(4, list(bracketed(&text[1..]).0), |it| vec![number(it)]),
        Some(("d(", _)) => immediate(5, list(bracketed(&text[1..]).0), double),
        _ => register(text, role),
    };
    if modifiers != 0 {
        words[0] |= 1 << 31;
        words.insert(1, modifiers | 1);
    }
    words
}

fn immediate(file: u32, values: Vec<&str>, encode: fn(&str) -> Vec<u32>) -> Vec<u32> {
    let mut words = vec![file << 12 | if values.len() == 1 { 1 } else { 2 }];
    words.extend(values.iter().flat_map(|value| encode(value)));
    assert!(values.len() == 1 || words.len() == 5, "{values:?} are neither one value nor all");
    words
}

fn double(text: &str) -> Vec<u32> {
    let bits = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).unwrap(),
        None => text.trim_end_matches('l').parse::<f64>().unwrap().to_bits(),
    };
    vec![bits as u32, (bits >> 32) as u32]
}

fn register(text: &str, role: Role) -> Vec<u32> {
    let (name, rest) =
        text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
    let (first, mut rest) = rest.split_at(rest.find(['[', '.']).unwrap_or(rest.len()));
    let name = if name == "l" { "label" } else { name };
    let mut indices = Vec::from_iter(Some(first).filter(|it| !it.is_empty()));
    while rest.starts_with('[') {
        let (inside, after) = bracketed(rest);
        indices.extend(inside.split(':'));
        rest = after;
    }
    let letters = match rest.strip_prefix('.') {
        Some(letters) => letters,
        None if position(name, SCALARS).or(position(name, OPAQUE)).is_some() => "",
        None => "xyzw",
    };
    let lanes = Vec::from_iter(letters.chars().map(lane));
    let selection = match (&lanes[..], role) {
        ([], _) => position(name, SCALARS).is_some().into(),
        (_, Role::Destination) => 2 | mask(letters) << 4,
        ([lane], _) => 10 | lane << 4,
        ([.., last], _) => {
            (0..4).fold(6, |all, at| all | lanes.get(at).unwrap_or(last) << (4 + 2 * at))
        }
    };
    let mut words = vec![selection | choose(name, FILES) << 12 | (indices.len() as u32) << 20];
    for (at, text) in indices.iter().enumerate() {
        let (form, more) = index(text.trim());
        words[0] |= form << (22 + 3 * at);
        words.extend(more);
    }
    words
}

fn index(text: &str) -> (u32, Vec<u32>) {
    if text == "*" {
        return (0, vec![u32::MAX]);
    }
    if !text.starts_with(char::is_alphabetic) {
        return (0, vec![number(text)]);
    }
    let sum = text.rsplit_once('+').filter(|(_, constant)| !constant.contains(']'));
    let (added, constant) = sum.map_or((text, 0), |(added, constant)| (added, number(constant)));
    let added = encode(added, Role::Source);
    if constant == 0 { (2, added) } else { (3, [vec![constant], added].concat()) }
}
