//! Small `if`s that only choose a value, as `?:`, `&&` and `||`.

use crate::error::Result;
use crate::ir::{Effect, Flags, Module, Op, Storage, Usage, Value};

/// The most instructions in an `if` that becomes an expression.
const SELECT_LIMIT: usize = 24;

/// Replaces the `If` at `start`, whose arms only give a nameless variable a value, with a store
/// of a `Select`.
pub(super) fn make_select(m: &mut Module, usage: &Usage, start: usize) -> Result<Option<Value>> {
    let (construct, inside) = (m.code[start], &m.code[start + 1..]);
    if m[construct].op != Op::If || inside.len() > SELECT_LIMIT {
        return Ok(None);
    }
    let mut others = inside.iter().copied().filter(|&value| !can_run_early(m, value));
    let (Some(first), Some(middle), Some(second), None) =
        (others.next(), others.next(), others.next(), others.next())
    else {
        return Ok(None);
    };
    if [first, middle, second].map(|value| m[value].op) != [Op::Store, Op::Else, Op::Store] {
        return Ok(None);
    }
    let variable = m.arg(first, 0);
    // A value that an arm uses twice would need a variable, and so be computed in any case.
    let is_shared = |&value: &Value| {
        let is_cheap = matches!(m[value].op, Op::Load | Op::Access | Op::Extract | Op::Swizzle);
        m[value].name.is_some()
            || !is_cheap && usage.get(value).is_some_and(|usage| usage.count > 1)
    };
    let follows_store = |store| {
        inside
            .iter()
            .skip_while(|&&value| value != store)
            .skip(1)
            .take_while(|&&value| value != middle)
            .any(|&value| m[value].op == Op::Load)
    };
    if m.arg(second, 0) != variable
        || m[variable].op != Op::Local
        || m[variable].name.is_some()
        || !m.ty(variable).is_numeric()
        || inside.iter().any(is_shared)
        || follows_store(first)
        || follows_store(second)
    {
        return Ok(None);
    }
    let mut kept = start;
    for at in start + 1..m.code.len() {
        let value = m.code[at];
        if ![first, middle, second].contains(&value) {
            m.code[kept] = value;
            kept += 1;
        }
    }
    m.code.truncate(kept);
    let (yes, no) =
        if m[construct].flags.contains(Flags::NEGATED) { (second, first) } else { (first, second) };
    let chosen = m.select(m.arg(construct, 0), m.arg(yes, 1), m.arg(no, 1))?;
    m.set_arg(second, 1, chosen);
    m.code.push(second);
    Ok(Some(second))
}

/// It can neither fail nor be seen if it runs on a path where the source did not run it.
fn can_run_early(m: &Module, value: Value) -> bool {
    let inst = &m[value];
    match inst.op {
        Op::Access => {
            m.path(value).iter().all(|&index| m[index].is_literal())
                && !m.traits(m.ty(m.root(value))).runtime_sized
        }
        Op::Load => {
            let place = m.arg(value, 0);
            let is_memory = m[m.root(place)].op == Op::Deref
                || m.storage_of(place) == Some(Storage::StorageBuffer);
            !is_memory
                && !m.is_synchronised(place)
                && m.path(place).iter().all(|&index| m[index].is_literal())
        }
        Op::Index | Op::Deref => false,
        Op::Divide | Op::UnsignedModulo | Op::SignedRemainder | Op::SignedModulo
            if inst.ty.is_integer() =>
        {
            m.literal_bits(m.arg(value, 1)).is_some_and(|divisor| divisor != 0)
        }
        op => {
            op.row().effect == Effect::None
                && !op.is_texture()
                && !inst.flags.contains(Flags::PRECISE)
        }
    }
}
