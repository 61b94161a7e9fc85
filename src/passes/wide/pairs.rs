//! Makes a 64-bit integer of either sign a `uvec2`, the low word first, and a vector of them an
//! array of those. Loads, stores, calls and indices then mean what they did.

use super::{Before, INTEGERS, arithmetic, constants, scans};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::ir::{Edit, Global, Length, Module, Op, Storage, Type, Value};
use crate::passes::Context;
use crate::passes::retype::TypeMap;

pub(super) fn is_wide(ty: Type) -> bool {
    ty.is_integer() && ty.bits() == 64
}

fn as_pairs(m: &mut Module, ty: Type) -> Result<Type> {
    match ty.rows() {
        1 => Ok(Type::UVEC2),
        rows => m.array_type(Type::UVEC2, Length::Fixed(rows)),
    }
}

/// Builds what stands for a scalar or vector of the old type, component by component.
pub(super) fn assemble(
    m: &mut Module,
    old: Type,
    mut component: impl FnMut(&mut Module, u32) -> Result<Value>,
) -> Result<Value> {
    match old.rows() {
        1 => component(m, 0),
        _ if is_wide(old) => as_pairs(m, old).and_then(|ty| m.composite_from(ty, component)),
        rows => m.vector_from(rows, component),
    }
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let extension = if context.host.is_vulkan() { Extension::Int64 } else { Extension::ArbInt64 };
    check_globals(context, extension)?;
    constants::compute_in_code(context)?;
    let types = TypeMap::new(context.m, INTEGERS, as_pairs)?;
    let moved = constants::lower(context, &types)?;
    let m = &mut *context.m;
    let before = Before::of(m);
    types.apply(m);
    // A block that was replaced by words still has the layout of its old type.
    let usage = &context.scratch.usage;
    let is_dead_block = |global: &Global| global.storage.is_block() && !usage.is_used(global.value);
    for global in m.globals.iter().filter(|global| is_dead_block(global)) {
        m.insts[global.value.index()].ty = before.ty(global.value);
    }
    let new_constant = |value: Value| moved.get(value.index()).copied().flatten().unwrap_or(value);
    m.globals
        .iter_mut()
        .for_each(|global| global.initializer = global.initializer.map(new_constant));
    context.mark_changed();
    context.rewrite(|m, value| {
        for slot in m.arg_span(value).range() {
            m.operands[slot] = new_constant(m.operands[slot]);
        }
        if m[value].op == Op::Extract && m.args(value) != before.args(value) {
            // What was just put together need not be taken apart.
            return m.extract(m.arg(value, 0), m[value].immediate as u32).map(Edit::Replace);
        }
        let touches = before.args(value).iter().chain([&value]).any(|&it| is_wide(before.ty(it)));
        if touches {
            Lowering { before: &before, value, extension }.edit(m)
        } else {
            Ok(Edit::Keep)
        }
    })
}

fn check_globals(context: &mut Context<'_>, extension: Extension) -> Result<()> {
    for index in 0..context.m.globals.len() {
        let (m, global) = (&*context.m, context.m.globals[index]);
        let ty = m.ty(global.value);
        if m.traits(ty).kinds & INTEGERS == 0 || !context.is_used(&global) {
            continue;
        }
        if let Some(builtin) = global.varying.builtin {
            refuse!(Unsupported, "{} needs {}", builtin.row().name, extension.name());
        }
        if global.storage == Storage::Uniform
            && global.varying.location.is_some()
            && super::changes_layout(m, ty, INTEGERS)
        {
            let message = format!(
                "each 64-bit component of the uniform {} now takes a location, so the driver \
                 places it; look it up by name",
                m.describe_global(&global)
            );
            context.report(Code::BindingMoved, message);
            context.m.globals[index].varying.location = None;
        }
    }
    Ok(())
}

/// An instruction that had a 64-bit integer, or a vector of them, as an operand or its result.
struct Lowering<'a> {
    before: &'a Before,
    value: Value,
    extension: Extension,
}

impl Lowering<'_> {
    fn old_operand(&self, index: usize) -> Type {
        self.before.ty(self.before.args(self.value)[index])
    }

    /// A scalar operand serves for every lane.
    fn lane(&self, m: &mut Module, index: usize, lane: u32) -> Result<Value> {
        let arg = m.arg(self.value, index);
        if self.old_operand(index).is_vector() { m.extract(arg, lane) } else { Ok(arg) }
    }

    fn edit(&self, m: &mut Module) -> Result<Edit> {
        let (value, op, old) = (self.value, m[self.value].op, self.before.ty(self.value));
        let count = m.args(value).len();
        Ok(Edit::Replace(match op {
            Op::Access | Op::Load | Op::Store | Op::Call | Op::Return | Op::Extract | Op::Index => {
                return Ok(Edit::Keep);
            }
            Op::Construct if !old.is_numeric() => return Ok(Edit::Keep),
            Op::PackUint64 | Op::UnpackUint64 => m.arg(value, 0),
            Op::Bitcast if !old.is_float() && !self.old_operand(0).is_float() => {
                m.bitcast(m.arg(value, 0), m.ty(value))?
            }
            Op::Construct => {
                let lanes_of = |part| (0..self.old_operand(part).rows()).map(move |it| (part, it));
                let sources = Vec::from_iter((0..count).flat_map(lanes_of).cycle().take(4));
                assemble(m, old, |m, lane| {
                    let (part, lane) = sources[lane as usize];
                    self.lane(m, part, lane)
                })?
            }
            Op::Swizzle => assemble(m, old, |m, lane| self.lane(m, 0, m.lanes(value).get(lane)))?,
            Op::StoreLanes => {
                for (from, to) in (0..).zip(m.lanes(value).iter()) {
                    let (place, pair) = (m.part(m.arg(value, 0), to)?, self.lane(m, 1, from)?);
                    m.store(place, pair)?;
                }
                return Ok(Edit::Drop);
            }
            Op::VoteEqual => {
                let mut all = m.boolean(true);
                for lane in 0..self.old_operand(0).rows() {
                    let vote = self.lane(m, 0, lane).and_then(|pair| m.op(op, &[pair]))?;
                    all = m.select(all, vote, all)?;
                }
                all
            }
            _ if count == 0 || op.is_place() || op.is_texture() || op.is_atomic() => {
                self.refuse()?
            }
            Op::ArbBallot | Op::Print => self.refuse()?,
            _ => assemble(m, old, |m, lane| {
                let args = (0..count).map(|index| self.lane(m, index, lane));
                let args = args.collect::<Result<Vec<_>>>()?;
                let (from, to) = (self.old_operand(0).component(), old.component());
                match op {
                    _ if op.is_subgroup() => scans::lower(m, op, to.is_signed(), &args),
                    Op::Convert | Op::Bitcast => arithmetic::convert(m, op, args[0], from, to),
                    _ => arithmetic::compute(m, op, from.is_signed(), &args),
                }
            })?,
        }))
    }

    fn refuse(&self) -> Result<Value> {
        refuse!(Unsupported, "this needs 64-bit integers ({})", self.extension.name())
    }
}
