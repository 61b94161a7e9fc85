//! Generates `docs/operations.md` from the table.

use std::fmt::Write;

use super::row::Class;
use super::{Effect, Operand, ROWS, Row, Spelling};
use crate::ir::Scalar;

const INTRODUCTION: &str = "# Operations

The IR's operations, generated from the table in `src/ir/op/mod.rs` by `scripts/refresh`.

`T` is the type of the first operand: a scalar or vector of the kinds listed. `T|s` also takes one
scalar for all components, `s` is a component of `T`, and `bool…` has as many components as `T`.
An operation without a signature has its rules in the validator. *Exact* means that every
conforming driver gives the same bits. A GLSL name with a star is a helper from `helpers-glsl/`.

| operation | signature | T | effect | exact | undefined if | GLSL |
|---|---|---|---|---|---|---|
";

fn kind(scalar: Scalar) -> String {
    format!("{scalar:?}").to_lowercase()
}

fn operand(operand: Operand) -> String {
    let fixed = |ty: crate::ir::Type| match (ty.scalar(), ty.rows()) {
        (None, _) => "void".to_string(),
        (Some(scalar), 1) => kind(scalar),
        (Some(scalar), rows) => format!("{}x{rows}", kind(scalar)),
    };
    match operand {
        Operand::Same => "T".into(),
        Operand::Spread => "T\\|s".into(),
        Operand::Component => "s".into(),
        Operand::Many(scalar) => format!("{}…", kind(scalar)),
        Operand::Counts => "i32… or u32…".into(),
        Operand::Is(ty) => fixed(ty),
        Operand::Constant(ty) => format!("constant {}", fixed(ty)),
        Operand::Out => "out T".into(),
        Operand::OutInts => "out i32…".into(),
        Operand::Atomic => "shared place of T".into(),
        Operand::Interpolant => "input of T".into(),
    }
}

fn class(class: Class) -> String {
    let kinds = Scalar::ALL.into_iter().filter(|scalar| class.scalars & scalar.bit() != 0);
    let kinds = kinds.map(kind).collect::<Vec<_>>().join(" ");
    match (class.min_rows(), class.max_rows()) {
        _ if class.has_matrices() => format!("{kinds}, matrices too"),
        (1, 4) => kinds,
        (1, 1) => format!("{kinds}, scalars only"),
        (least, most) if least == most => format!("{kinds}, {least} components"),
        _ => format!("{kinds}, vectors only"),
    }
}

fn line(row: &Row) -> String {
    let (signature, types) = row.signature.map_or_else(Default::default, |signature| {
        let operands: Vec<_> = signature.operands.iter().copied().map(operand).collect();
        (format!("{} → {}", operands.join(", "), operand(signature.result)), class(signature.class))
    });
    let effect = if row.effect == Effect::None {
        String::new()
    } else {
        format!("{:?}", row.effect).to_lowercase()
    };
    let glsl = match row.spelling {
        Spelling::Infix(text, _) | Spelling::Prefix(text) | Spelling::Call(text) => {
            format!("`{text}`")
        }
        Spelling::Compare(symbol, _, function) => format!("`{symbol}`, `{function}`"),
        Spelling::Atomic(suffix) => format!("`atomic{suffix}`"),
        Spelling::Helper(name) => format!("`{name}`*"),
        Spelling::Special => String::new(),
    };
    let (glsl, undefined) = (glsl.replace('|', "\\|"), row.undefined.replace('|', "\\|"));
    let exact = if row.exact { "yes" } else { "no" };
    format!(
        "| `{}` | {signature} | {types} | {effect} | {exact} | {undefined} | {glsl} |",
        row.name
    )
}

#[test]
fn reference_matches_the_table() {
    let mut text = INTRODUCTION.to_string();
    ROWS.iter().for_each(|row| writeln!(text, "{}", line(row)).unwrap());
    crate::generated::check("docs/operations.md", &text);
}

#[test]
fn names_are_distinct() {
    let names: std::collections::HashSet<_> = ROWS.iter().map(|row| row.name).collect();
    assert_eq!(names.len(), ROWS.len());
}
