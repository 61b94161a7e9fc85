//! The reference for Direct3D bytecode: the SPIR-V of `vkd3d-compiler` 1.2.

use std::collections::HashMap;
use std::process::Command;

use ::spirv::Op;
use glslgen::ScalarKind;

use crate::dxbc;
use crate::reference::Key;
use crate::spirv::{Field, Instruction, Module, Number};

/// With these in its log, vkd3d has left out a part of the code.
const OMISSIONS: [&str; 4] = [
    "Unhandled instruction",
    "Unrecognized opcode",
    "Relative addressing not implemented",
    "Unhandled register",
];

pub fn compile(container: &[u8]) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shader.dxbc");
    std::fs::write(&path, container).unwrap();
    let mut command = Command::new("vkd3d-compiler");
    let output = command.env("VKD3D_SHADER_DEBUG", "fixme").arg(path).output();
    let output = output.expect("cannot run vkd3d-compiler; install the package of that name");
    let log = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        Err("vkd3d refuses it".into())
    } else if OMISSIONS.iter().any(|it| log.contains(it)) {
        Err("vkd3d leaves out some of its code".into())
    } else if dxbc::ranges(container).values().any(|it| it.first != it.last) {
        Err("vkd3d has no arrays of resources".into())
    } else {
        Ok(output.stdout)
    }
}

/// From a variable's name: `cb1_0`, `t3`, `s0`, `u2` or `u2_counter`. In shader model 5.1 the
/// number is a range's id.
pub fn key(container: &[u8], name: &str) -> Key {
    let (register, suffix) = name.split_once('_').unwrap_or((name, ""));
    let (letters, number) =
        register.split_at(register.find(|it: char| it.is_ascii_digit()).unwrap());
    let (letter, number) = (letters.chars().last().unwrap(), number.parse().unwrap());
    let (space, register) = dxbc::ranges(container)
        .get(&(letter, number))
        .map_or((0, number), |it| (it.space, it.first));
    if suffix == "counter" {
        Key::Counter(space, register)
    } else {
        Key::Register(letter, space, register)
    }
}

/// vkd3d declares a constant buffer as rows of floats. This makes integers of the words that the
/// code casts straight away.
pub fn find_integers(module: &Module, buffer: u32, fields: &mut [Field]) {
    // For each pointer and value: the word of the buffer that each of its components is.
    let mut words = HashMap::<u32, Vec<usize>>::new();
    for Instruction { op, operands } in &module.instructions {
        let pick = |from: &u32, lanes: &[u32]| -> Option<Vec<usize>> {
            let from = words.get(from)?;
            lanes.iter().map(|lane| from.get(*lane as usize % 4).copied()).collect()
        };
        let found = match (op, &operands[..]) {
            (Op::AccessChain, [_, _, base, _, row]) if *base == buffer => {
                module.constant(*row).map(|row| (4 * row as usize..).take(4).collect())
            }
            (Op::InBoundsAccessChain, [_, _, base, lane]) => {
                module.constant(*lane).and_then(|lane| pick(base, &[lane]))
            }
            (Op::Load, [_, _, pointer]) => words.get(pointer).cloned(),
            (Op::CompositeExtract, [_, _, from, lanes @ ..]) => pick(from, lanes),
            (Op::VectorShuffle, [_, _, from, other, lanes @ ..]) if from == other => {
                pick(from, lanes)
            }
            (Op::Bitcast, [_, _, value]) => {
                for word in words.get(value).into_iter().flatten() {
                    fields.get_mut(*word).into_iter().for_each(|it| it.number = Number::Uint);
                }
                None
            }
            _ => None,
        };
        words.extend(found.map(|found| (operands[1], found)));
    }
}

/// Makes integers of the members that the container's reflection data has as such.
pub fn take_types(buffer: glslgen::Resource, fields: &mut [Field]) {
    let is_integer = |kind| matches!(kind, Some(ScalarKind::Int | ScalarKind::Uint));
    // Without that data there is one member, whose type says nothing.
    for member in buffer.members().filter(|it| is_integer(it.scalar_kind()) && it.name() != "rows")
    {
        let bytes = member.offset()..member.offset() + member.size();
        for field in fields.iter_mut().filter(|it| bytes.contains(&it.offset)) {
            field.number = Number::Uint;
        }
    }
}
