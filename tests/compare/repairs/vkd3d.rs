//! Gives vkd3d's SPIR-V the behaviour that Direct3D defines, or that glslgen picks where it is open.

use std::collections::HashMap;

use ::spirv::{GlslStd450Op, Op};

use crate::spirv::{Instruction, Module, Number};

pub fn clamp_conversions(module: &Module) -> Module {
    module.edited(|editor, Instruction { op, operands }| {
        let (number, least, too_great, greatest) = match op {
            Op::ConvertFToU => (Number::Uint, 0.0, 2f32.powi(32), u32::MAX),
            Op::ConvertFToS => (Number::Int, -2f32.powi(31), 2f32.powi(31), i32::MAX as u32),
            _ => return editor.push(*op, operands),
        };
        let (ty, id, value) = (operands[0], operands[1], operands[2]);
        let rows = module.extent(ty).0;
        let [least, too_great] =
            [least, too_great].map(|it: f32| editor.constant(Number::Float, rows, it.to_bits()));
        let (tests, floats) = (editor.ty(None, rows), editor.ty(Some(Number::Float), rows));
        let is_low = editor.value(Op::FOrdLessThan, tests, &[value, least]);
        let raised = editor.value(Op::Select, floats, &[is_low, least, value]);
        let converted = editor.value(*op, ty, &[raised]);
        let is_high = editor.value(Op::FOrdGreaterThanEqual, tests, &[value, too_great]);
        let [zero, greatest] = [0, greatest].map(|bits| editor.constant(number, rows, bits));
        let clamped = editor.value(Op::Select, ty, &[is_high, greatest, converted]);
        let is_nan = editor.value(Op::IsNan, tests, &[value]);
        editor.push(Op::Select, &[ty, id, is_nan, zero, clamped]);
    })
}

/// vkd3d packs a number with 0. A half that came out greater than the number goes one step back.
pub fn truncate_halves(module: &Module) -> Module {
    module.edited(|editor, Instruction { op, operands }| match (op, &operands[..]) {
        (Op::ExtInst, &[ty, id, _, function, pair])
            if function == GlslStd450Op::PackHalf2x16 as u32 =>
        {
            let [float, vector] = [1, 2].map(|rows| editor.ty(Some(Number::Float), rows));
            let nearest = editor.extended(GlslStd450Op::PackHalf2x16, ty, &[pair]);
            let back = editor.extended(GlslStd450Op::UnpackHalf2x16, vector, &[nearest]);
            let sizes = [back, pair].map(|it| {
                let first = editor.value(Op::CompositeExtract, float, &[it, 0]);
                editor.extended(GlslStd450Op::FAbs, float, &[first])
            });
            let test = editor.ty(None, 1);
            let has_grown = editor.value(Op::FOrdGreaterThan, test, &sizes);
            let [zero, one] = [0, 1].map(|bits| editor.constant(Number::Uint, 1, bits));
            let step = editor.value(Op::Select, ty, &[has_grown, one, zero]);
            editor.push(Op::ISub, &[ty, id, nearest, step]);
        }
        _ => editor.push(*op, operands),
    })
}

pub fn clamp_temporaries(module: &Module) -> Module {
    bound_arrays(module, "x", false)
}

pub fn bound_shared_memory(module: &Module) -> Module {
    bound_arrays(module, "g", true)
}

pub fn bound_immediates(module: &Module) -> Module {
    bound_arrays(module, "icb", true)
}

/// An index past the end of an array with such a name takes the last row, or else gives 0.
fn bound_arrays(module: &Module, prefix: &str, gives_zero: bool) -> Module {
    let named = module.variables().filter(|it| module.name(it.id).starts_with(prefix));
    let lengths =
        HashMap::<_, _>::from_iter(named.map(|it| (it.id, module.definition(it.ty).1[2])));
    // For each pointer into one: whether it is within the array.
    let mut tests = HashMap::new();
    module.edited(|editor, Instruction { op, operands }| match (op, &operands[..]) {
        (Op::AccessChain, &[ty, id, base, row, ref rest @ ..])
            if lengths.contains_key(&base) && module.constant(row).is_none() =>
        {
            let (test, uint) = (editor.ty(None, 1), editor.ty(Some(Number::Uint), 1));
            let last =
                editor.constant(Number::Uint, 1, module.constant(lengths[&base]).unwrap() - 1);
            let is_within = editor.value(Op::ULessThanEqual, test, &[row, last]);
            let unsigned = editor.value(Op::Bitcast, uint, &[row]);
            let row = editor.value(Op::Select, uint, &[is_within, unsigned, last]);
            tests.insert(id, is_within);
            editor.push(*op, &[&[ty, id, base, row], rest].concat());
        }
        (Op::InBoundsAccessChain, &[_, id, base, ..]) if tests.contains_key(&base) => {
            tests.insert(id, tests[&base]);
            editor.push(*op, operands);
        }
        (Op::Load, &[ty, id, pointer]) if gives_zero && tests.contains_key(&pointer) => {
            let (rows, mut is_within) = (module.extent(ty).0, tests[&pointer]);
            if rows > 1 {
                let vector = editor.ty(None, rows);
                is_within =
                    editor.value(Op::CompositeConstruct, vector, &vec![is_within; rows as usize]);
            }
            let (loaded, zero) = (editor.value(Op::Load, ty, &[pointer]), editor.null(ty));
            editor.push(Op::Select, &[ty, id, is_within, loaded, zero]);
        }
        _ => editor.push(*op, operands),
    })
}
