//! Reads a helper file with glsl-lang: a user's at run time, and ours for `table.rs`.
//!
//! It checks syntax, names and the number of a call's arguments. Types inside a function are left
//! to the driver's compiler.

pub(super) mod items;
pub(super) mod link;
mod nesting;
mod tokens;
pub(super) mod words;

use std::fmt::Display;

use super::HELPERS;
use crate::Error;
use crate::error::{Result, error, refuse};
use crate::file_kind::{EMPTY, FileKind, GLSL};
use crate::fnv::hash_of;
use crate::glsl::reserved::{self, Reserved};
use crate::glsl::types::plain_name;
use crate::ir::{HelperFile, Op, ROWS, Row, Scalar, Spelling, Type};

const MOST_BYTES: usize = 1 << 20;

/// What is wrong, and at which byte.
#[derive(Debug)]
pub(super) struct Fault {
    at: usize,
    message: String,
}

impl Fault {
    fn new(at: usize, message: impl Display) -> Self {
        Self { at, message: message.to_string() }
    }

    pub fn in_file(self, name: &str, source: &str) -> Error {
        let before = source.get(..self.at).unwrap_or(source);
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let (line, column) =
            (before.matches('\n').count() + 1, before[start..].chars().count() + 1);
        error!(Invalid, "{name}:{line}:{column}: {}", self.message)
    }
}

pub(super) fn read(name: &str, source: &str) -> Result<HelperFile> {
    if source.len() > MOST_BYTES {
        refuse!(Limit, "the helper file {name} has over {MOST_BYTES} bytes");
    }
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let outline = check_characters(&source).and_then(|()| items::outline(&source, &[]));
    let outline = outline.map_err(|fault| match FileKind::of(source.as_bytes()) {
        Some(kind) if ![GLSL, EMPTY].contains(&kind.name) => Fault::new(
            fault.at,
            format_args!("this looks like {}, not GLSL: {}", kind.name, fault.message),
        ),
        _ => fault,
    });
    let file = outline.and_then(|outline| link::link(&outline));
    let file = file.map_err(|fault| fault.in_file(name, &source))?;
    Ok(HelperFile { name: name.into(), source, ..file })
}

/// Comments are printed with their functions, so every compiler has to end them where we do.
fn check_characters(source: &str) -> Result<(), Fault> {
    if let Some(at) = source.find('\0') {
        return Err(Fault::new(at, "a NUL character would end the shader here"));
    }
    let mut end = 0;
    for line in source.split_inclusive('\n') {
        end += line.len();
        if let Some(text) = line.strip_suffix("\\\n")
            && (text.contains("//") || text.contains('#') || text.ends_with(['/', '*', '\\']))
        {
            let message =
                "this backslash would join the next line to a comment or a directive; remove it";
            return Err(Fault::new(end - 2, message));
        }
    }
    Ok(())
}

fn numeric_types() -> impl Iterator<Item = Type> {
    Scalar::ALL.into_iter().flat_map(|scalar| {
        let shapes = (1..=4).flat_map(|columns| (1..=4).map(move |rows| (columns, rows)));
        shapes
            .filter(move |&(columns, rows)| columns == 1 || rows > 1 && scalar.is_float())
            .map(move |(columns, rows)| Type::matrix(scalar, columns, rows))
    })
}

fn is_number_type(name: &str) -> bool {
    numeric_types().any(|ty| plain_name(ty) == name)
}

/// A keyword, a type or a function of GLSL's.
fn is_glsl_name(name: &str) -> bool {
    reserved::lookup(hash_of(name.as_bytes()), true) != Reserved::No
        && !HELPERS.iter().any(|helper| helper.name == name)
}

fn glsl_function(name: &str) -> Option<&'static Row> {
    let spells = |row: &&Row| matches!(row.spelling, Spelling::Call(it) | Spelling::Compare(_, _, it) if it == name);
    if name == "discard" { Some(Op::Discard.row()) } else { ROWS.iter().find(spells) }
}

/// A constructor, or a function without a row whose result follows from its arguments.
fn only_computes(name: &str) -> bool {
    let is_conversion =
        name.contains("BitsTo") || name.starts_with("pack") || name.starts_with("unpack");
    is_glsl_name(name) && (is_conversion || matches!(name, "mix" | "matrixCompMult"))
        || is_number_type(name)
}
