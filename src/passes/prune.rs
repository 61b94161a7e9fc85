//! Drops what has no effect, counts the uses of the rest, and sums up what each function does.

use crate::ir::{Effect, Effects, Flags, FunctionId, Module, Op, Usage, Value};

/// Returns whether a call was dropped, which may leave a function unreachable.
pub(super) fn run(m: &mut Module, usage: &mut Usage) -> bool {
    usage.reset(m.insts.len());
    let mut dropped_call = false;
    for index in 0..m.order.len() {
        dropped_call |= sweep(m, usage, m.order[index]);
    }
    dropped_call
}

/// Walks backwards, so that all users of a value have been counted, and packs what stays at the end.
fn sweep(m: &mut Module, usage: &mut Usage, function: FunctionId) -> bool {
    let body = m.function(function).body.range();
    let (mut kept, mut dropped_call, mut effects) = (body.end, false, Effects::empty());
    // Where the outermost loop around the instruction starts.
    let mut loop_start = body.end;
    let is_called = m.entries.len() > 1 || m.order.last() != Some(&function);
    for at in body.clone().rev() {
        let value = m.code[at];
        let inst = &m[value];
        let is_dead = match inst.op.row().effect {
            // Most instructions are of these two kinds, which need none of the rest.
            Effect::None if inst.op != Op::Pair => {
                if usage[value].count > 0 {
                    usage.tally_operands(m.args(value));
                    kept -= 1;
                    m.code[kept] = value;
                }
                continue;
            }
            Effect::Reads if inst.op == Op::Load && !is_called => {
                if usage[value].count > 0 {
                    let place = m.arg(value, 0);
                    usage[place].count += 1;
                    usage[m.root(place)].reads += 1;
                    kept -= 1;
                    m.code[kept] = value;
                }
                continue;
            }
            Effect::None | Effect::Reads | Effect::Converges => {
                let writes_texel =
                    || inst.op.is_texture() && m.writes_arg(value, m.args(value).len() - 1);
                usage[value].count == 0 && !writes_texel()
            }
            Effect::Writes if inst.op.is_store() => {
                let root = m.root(m.arg(value, 0));
                m[root].op == Op::Local
                    && usage[root].reads == 0
                    && !(at > loop_start && usage[root].is_read_in_loop)
            }
            Effect::Writes if inst.op == Op::CallWritingHelper => {
                let is_read_later = |&arg: &Value| {
                    let root = m.root(arg);
                    m[arg].op.is_place()
                        && (m[root].op != Op::Local || usage[root].reads > 0 || at > loop_start)
                };
                usage[value].count == 0 && !m.args(value).iter().any(is_read_later)
            }
            Effect::Orders if inst.op == Op::Call => {
                usage[value].count == 0 && is_pure_call(m, value)
            }
            Effect::Structure => {
                match (inst.op, m.code[kept..body.end].first().map(|&next| m[next].op)) {
                    (Op::End, _) if at < loop_start && m[m.arg(value, 0)].op == Op::Loop => {
                        loop_start = note_loop_reads(m, usage, at);
                        false
                    }
                    (Op::Else | Op::Continuing, Some(Op::End)) => true,
                    (Op::If | Op::Block, Some(Op::End)) => {
                        kept += 1;
                        true
                    }
                    (Op::If, Some(Op::Else)) => {
                        kept += 1;
                        m[value].flags.toggle(Flags::NEGATED);
                        false
                    }
                    _ => false,
                }
            }
            _ => false,
        };
        if is_dead {
            dropped_call |= m[value].op == Op::Call;
        } else {
            usage.tally(m, value);
            kept -= 1;
            m.code[kept] = value;
            if is_called {
                effects |= effects_of(m, value);
            }
        }
    }
    let function = &mut m.functions[function.index()];
    function.body.start = kept as u32;
    function.effects = effects;
    dropped_call
}

/// Marks what the loop that ends at `end` reads. Returns where it starts.
fn note_loop_reads(m: &Module, usage: &mut Usage, end: usize) -> usize {
    let construct = m.arg(m.code[end], 0);
    for (at, &value) in m.code[..end].iter().enumerate().rev() {
        match m[value].op {
            Op::Load => usage[m.root(m.arg(value, 0))].is_read_in_loop = true,
            Op::Loop if value == construct => return at,
            op if op == Op::Call || op.calls_helper() => {
                m.args(value).iter().for_each(|&arg| usage[m.root(arg)].is_read_in_loop = true)
            }
            _ => {}
        }
    }
    0
}

fn is_pure_call(m: &Module, call: Value) -> bool {
    !m.function(m.callee(call)).effects.contains(Effects::WRITES)
        && !(0..m.args(call).len()).any(|index| m.writes_arg(call, index))
}

fn effects_of(m: &Module, value: Value) -> Effects {
    let op = m[value].op;
    let is_outside = |place: Value| {
        let root = &m[m.root(place)];
        !matches!(root.op, Op::Local | Op::Param) || m.is_opaque(root.ty)
    };
    match op.row().effect {
        Effect::Reads if op == Op::Load => {
            let place = m.arg(value, 0);
            let can_change = is_outside(place)
                && !m.storage_of(place).is_some_and(|storage| storage.is_read_only());
            match m.is_synchronised(place) {
                true => Effects::READS | Effects::WRITES,
                false if can_change => Effects::READS,
                false => Effects::empty(),
            }
        }
        Effect::Reads => Effects::READS,
        Effect::Converges => Effects::READS | Effects::CONVERGES,
        Effect::Writes
            if m.args(value).iter().any(|&arg| m[arg].op.is_place() && is_outside(arg)) =>
        {
            Effects::READS | Effects::WRITES
        }
        Effect::Orders if op == Op::Call => {
            let passes_global = m
                .args(value)
                .iter()
                .any(|&arg| m[arg].op.is_place() && is_outside(arg) && !m.is_opaque(m.ty(arg)));
            m.function(m.callee(value)).effects
                | if passes_global { Effects::READS | Effects::WRITES } else { Effects::empty() }
        }
        Effect::Orders => Effects::all(),
        Effect::Leaves if op == Op::Discard => Effects::WRITES,
        _ => Effects::empty(),
    }
}
