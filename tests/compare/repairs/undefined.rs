//! Gives a meaning to what SPIR-V leaves undefined.

use std::collections::HashMap;

use ::spirv::{GlslStd450Op, Op, StorageClass};

use crate::spirv::{Instruction, Module, Number};

pub fn zero_variables(module: &Module) -> Module {
    use StorageClass::{Function, Output, Private};
    module.edited(|editor, Instruction { op, operands }| match (op, &operands[..]) {
        (Op::Variable, &[pointer, id, class])
            if [Function, Output, Private].iter().any(|it| *it as u32 == class) =>
        {
            let zero = editor.null(module.definition(pointer).1[2]);
            editor.push(*op, &[pointer, id, class, zero]);
        }
        (Op::Undef, &[ty, id]) if editor.is_in_code() => {
            let zero = editor.null(ty);
            editor.push(Op::CopyObject, &[ty, id, zero]);
        }
        (Op::Undef, _) => editor.push(Op::ConstantNull, operands),
        _ => editor.push(*op, operands),
    })
}

/// An index past the end of an array, a matrix or a vector becomes `substitute` of its length.
pub fn replace_indices(module: &Module, substitute: fn(u32) -> u32) -> Module {
    let mut pointer_types = HashMap::new();
    module.edited(|editor, Instruction { op, operands }| {
        let is_chain = matches!(op, Op::AccessChain | Op::InBoundsAccessChain);
        if is_chain || matches!(op, Op::Variable | Op::FunctionParameter | Op::CopyObject) {
            pointer_types.insert(operands[1], operands[0]);
        }
        let mut operands = operands.clone();
        if is_chain && let Some(pointer) = pointer_types.get(&operands[2]) {
            let mut ty = module.definition(*pointer).1[2];
            for index in &mut operands[3..] {
                let (kind, parts) = module.definition(ty);
                let length = match kind {
                    Op::TypeArray => module.constant(parts[2]),
                    Op::TypeVector | Op::TypeMatrix => Some(parts[2]),
                    _ => None,
                };
                let member =
                    if kind == Op::TypeStruct { module.constant(*index).unwrap() } else { 0 };
                ty = parts[1 + member as usize];
                if let (Some(length), None) = (length, module.constant(*index)) {
                    let (test, uint) = (editor.ty(None, 1), editor.ty(Some(Number::Uint), 1));
                    let [end, other] =
                        [length, substitute(length)].map(|it| editor.constant(Number::Uint, 1, it));
                    let unsigned = editor.value(Op::Bitcast, uint, &[*index]);
                    let is_within = editor.value(Op::ULessThan, test, &[unsigned, end]);
                    *index = editor.value(Op::Select, uint, &[is_within, unsigned, other]);
                }
            }
        }
        editor.push(*op, &operands);
    })
}

/// The functions that are undefined below zero get the magnitude.
pub fn drop_signs(module: &Module) -> Module {
    use GlslStd450Op::{FAbs, InverseSqrt, Log, Log2, Pow, Sqrt};
    let needs_it =
        |function| [Pow, Sqrt, InverseSqrt, Log, Log2].iter().any(|it| *it as u32 == function);
    module.edited(|editor, Instruction { op, operands }| {
        let mut operands = operands.clone();
        if *op == Op::ExtInst
            && Some(operands[2]) == module.glsl_functions()
            && needs_it(operands[3])
        {
            operands[4] = editor.extended(FAbs, operands[0], &[operands[4]]);
        }
        editor.push(*op, &operands);
    })
}
