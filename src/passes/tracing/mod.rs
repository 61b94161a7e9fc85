//! Follows a guest's handles and global addresses back to the constant buffers that they come
//! from, so that the caller can bind what they name.

mod addresses;
mod choices;
mod handles;
mod moves;
mod textures;

use crate::error::{Result, error};
use crate::ir::{Effect, Flags, Module, Op, Rewriter, Space, Value};
use moves::Moves;

/// The most constant and storage buffers.
const BUFFERS: usize = 256;

pub(super) fn run(m: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
    let has_addresses = declare_buffers(m)?;
    if has_addresses || m.may_use(Op::Handle) {
        let moves = Moves::find(m);
        if m.may_use(Op::Handle) {
            textures::run(m, &moves, rewriter)?;
        }
        if has_addresses {
            addresses::run(m, &moves, rewriter)?;
        }
    }
    if m.flags_seen.contains(Flags::NON_UNIFORM) {
        let is_needless = |&place: &Value| {
            m[place].flags.contains(Flags::NON_UNIFORM)
                && m.path(place).iter().all(|&index| is_uniform(m, index, 4))
        };
        for place in Vec::from_iter(m.all_code().filter(is_needless)) {
            m[place].flags -= Flags::NON_UNIFORM;
        }
    }
    Ok(())
}

/// Declares each buffer that the code names. Returns whether it uses global memory.
pub(super) fn declare_buffers(m: &mut Module) -> Result<bool> {
    let mut has_addresses = false;
    for function in 0..if m.may_use(Op::Bytes) { m.order.len() } else { 0 } {
        for at in m.function(m.order[function]).body.range() {
            let place = m.code[at];
            if m[place].op != Op::Bytes {
                continue;
            }
            let space = m.bytes(place).space;
            has_addresses |= space == Space::Global;
            if let Some(slot) = m.slot_of(place)
                && m.buffer(space, slot) >= BUFFERS
            {
                return Err(m.blame(place, error!(Limit, "the shader has over {BUFFERS} buffers")));
            }
        }
    }
    Ok(has_addresses)
}

/// It is plain to see that all invocations compute the same.
fn is_uniform(m: &Module, value: Value, depth: u32) -> bool {
    let op = m[value].op;
    let is_function_of_operands = match op {
        Op::Load => m[m.arg(value, 0)].op == Op::Bytes,
        Op::Bytes => m.bytes(value).space == Space::Constant,
        _ => op.row().effect == Effect::None && op > Op::Nop && op < Op::Dx,
    };
    m[value].is_constant()
        || depth > 0
            && is_function_of_operands
            && m.args(value).iter().all(|&arg| is_uniform(m, arg, depth - 1))
}
