//! Puts an operand in a variable where the GLSL compiler must not work with it in advance.
//!
//! - glslang computes with doubles, from the digits as they are written: its `int(0.29 * 100.0)` is
//!   28, where floats give 29.
//! - It folds `abs` and `sign` wrongly for integers of other than 32 bits.
//! - A constant index that is out of range does not compile, even in code that never runs.
//! - To resize an unsigned specialisation constant, glslang uses what needs SPIR-V 1.4.

use rustc_hash::FxHashSet as Set;

use super::Context;
use super::vertex_indices::vertex_count;
use crate::error::Result;
use crate::ir::{Edit, Effect, Global, Module, Name, Op, Scalar, Spelling, Type, Value};
use crate::stage::Stages;

/// The compilers' `gl_MaxPatchVertices`, which is the length of a patch's inputs to them.
const LONGEST_PATCH: u32 = 32;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let (m, is_vulkan) = (&*context.m, context.host.is_vulkan());
    // Without one of these the compiler has nothing to start from.
    let has_start = m.may_use(Op::Specialization)
        || Stages::TESSELLATION.has(context.stage())
            && context.used_globals().any(|it| is_long_patch(m, it))
        || (is_vulkan || context.landmarks().any(|value| may_fold_index(m, value)))
            && m.all_code().any(|value| computes_on_constants(m, value));
    if !has_start {
        return Ok(());
    }
    let mut survey = Survey {
        m,
        is_vulkan,
        folded: Set::default(),
        open: Set::default(),
        hidden: Set::default(),
    };
    for value in m.all_code() {
        survey.check_indices(value);
        survey.check_folding(value);
    }
    let hidden = survey.hidden;
    if hidden.is_empty() {
        return Ok(());
    }
    context.rewrite(|m, value| {
        // lavapipe would see through the variable, and lose the high half.
        if m[value].op == Op::UnpackHalf2x16 && hidden.contains(&(value, 0)) {
            m.set_op(value, Op::UnpackHalves);
            return Ok(Edit::Keep);
        }
        // It would also spread a negative byte's sign over the bytes above.
        if m[value].op == Op::PackSnorm4x8 && hidden.contains(&(value, 0)) {
            return pack_bytes_apart(m, m.arg(value, 0)).map(Edit::Replace);
        }
        for position in (0..m.args(value).len()).filter(|&at| hidden.contains(&(value, at))) {
            let operand = m.arg(value, position);
            let variable = m.add_local(Name::NONE, m.ty(operand));
            m.store(variable, operand)?;
            let loaded = m.load(variable)?;
            m.set_arg(value, position, loaded);
        }
        Ok(Edit::Keep)
    })
}

fn pack_bytes_apart(m: &mut Module, vector: Value) -> Result<Value> {
    let (variable, mut word) = (m.add_local(Name::NONE, Type::VEC4), m.uint(0));
    m.store(variable, vector)?;
    for lane in 0..4 {
        let number = m.part(variable, lane).and_then(|place| m.load(place))?;
        let packed =
            m.construct(Type::VEC4, &[number; 4]).and_then(|all| m.op(Op::PackSnorm4x8, &[all]))?;
        let args = [word, packed, m.int(8 * lane as i32), m.int(8)];
        word = m.op(Op::FieldInsert, &args)?;
    }
    Ok(word)
}

struct Survey<'a> {
    m: &'a Module,
    is_vulkan: bool,
    /// What the compiler will fold.
    folded: Set<Value>,
    /// What it will leave to the pipeline, to compute from specialisation constants.
    open: Set<Value>,
    /// The instructions and positions of the operands to hide.
    hidden: Set<(Value, usize)>,
}

impl Survey<'_> {
    #[inline]
    fn is_known(&self, value: Value) -> bool {
        let inst = &self.m[value];
        inst.is_literal() || !self.is_vulkan && inst.is_constant() || self.folded.contains(&value)
    }

    fn check_indices(&mut self, value: Value) {
        let m = self.m;
        let mut check = |position: usize, count: Option<u32>, index: Value| {
            if self.is_known(index) && may_be_out_of_range(m, count, index) {
                self.hidden.insert((value, position));
            }
        };
        match m[value].op {
            Op::Access => {
                let mut vertices = m.global_of(value).and_then(|global| {
                    vertex_count(m, global).or(is_long_patch(m, global).then_some(LONGEST_PATCH))
                });
                for (position, (holder, index)) in (1..).zip(m.steps(value)) {
                    check(position, vertices.take().or(m.part_count(holder)), index);
                }
            }
            Op::Index => check(1, m.part_count(m.ty(m.arg(value, 0))), m.arg(value, 1)),
            _ => {}
        }
    }

    fn check_folding(&mut self, value: Value) {
        let (m, args) = (self.m, self.m.args(value));
        let is_open =
            |&arg: &Value| m[arg].is_constant() || self.is_known(arg) || self.open.contains(&arg);
        if !can_fold(m, value) {
            return;
        }
        if args.iter().all(|&arg| self.is_known(arg)) {
            match self.is_vulkan && (may_round(m, value) || is_misfolded(m, value)) {
                true => self.hidden.insert((value, 0)),
                false => self.folded.insert(value),
            };
        } else if self.is_vulkan && args.iter().all(is_open) {
            match m.resizes_unsigned(value) {
                true => self.hidden.insert((value, 0)),
                false => self.open.insert(value),
            };
        }
    }
}

fn is_long_patch(m: &Module, global: &Global) -> bool {
    global.is_arrayed() && m.last_part(m.ty(global.value)) >= LONGEST_PATCH
}

/// On OpenGL only an index can be misfolded.
fn may_fold_index(m: &Module, value: Value) -> bool {
    let may_fold = |&index: &Value| {
        let is_load = |&arg: &Value| m[arg].op == Op::Load;
        m[index].is_constant() || can_fold(m, index) && !m.args(index).iter().any(is_load)
    };
    let is_computed = |index: &&Value| m[**index].op != Op::Literal;
    m[value].op == Op::Index || m.path(value).iter().filter(is_computed).any(may_fold)
}

#[inline]
fn computes_on_constants(m: &Module, value: Value) -> bool {
    m.args(value).iter().all(|&arg| m[arg].is_constant()) && can_fold(m, value)
}

/// Where a length is open, glslang goes by its default. It has values for what is undefined, too.
fn may_be_out_of_range(m: &Module, count: Option<u32>, index: Value) -> bool {
    let count = count.unwrap_or(1 << 31);
    m.evaluate_code(index).is_none_or(|bits| bits >= count.into())
}

fn can_fold(m: &Module, value: Value) -> bool {
    let op = m[value].op;
    op.row().effect == Effect::None
        && !m.args(value).is_empty()
        && !op.is_place()
        && !op.calls_helper()
        && !matches!(op.row().spelling, Spelling::Helper(_))
}

/// The shortest digits of floats keep their order, so comparing and choosing are safe.
fn may_round(m: &Module, value: Value) -> bool {
    use Op::*;
    let is_narrow = |ty: Type| matches!(ty.scalar(), Some(Scalar::F16 | Scalar::F32));
    let is_safe = matches!(
        m[value].op,
        Construct | Extract | Swizzle | Index | Select | Bitcast | Transpose | Negate | Abs | Sign
    ) || matches!(
        m[value].op,
        Min | Max | Clamp | Step | Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual
    );
    let first = m.arg(value, 0);
    let is_exact = m[value].op == Convert && is_small_integer(m, first);
    !is_safe && !is_exact && (is_narrow(m.ty(value)) || is_narrow(m.ty(first)))
}

fn is_misfolded(m: &Module, value: Value) -> bool {
    matches!(m[value].op, Op::Abs | Op::Sign)
        && m.ty(value).is_integer()
        && m.ty(value).bits() != 32
}

/// Even a half holds it, or each of its components.
fn is_small_integer(m: &Module, value: Value) -> bool {
    match m[value].op {
        Op::Literal => !m.ty(value).is_float() && m[value].immediate <= 1 << 11,
        Op::Construct if m[value].is_literal() => {
            m.args(value).iter().all(|&part| is_small_integer(m, part))
        }
        _ => false,
    }
}
