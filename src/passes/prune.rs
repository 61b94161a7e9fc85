//! Drops what has no effect, counts the uses of the rest, and sums up what each function does.

use crate::ir::{Effect, Effects, Few, Flags, FunctionId, Module, Op, Usage, Value};

/// Returns whether a call was dropped, which may leave a function unreachable.
pub(super) fn run(m: &mut Module, usage: &mut Usage) -> bool {
    usage.reset(m.insts.len());
    m.needs_recount = false;
    let (mut code, mut dropped_call) = (std::mem::take(&mut m.code), false);
    for index in 0..m.order.len() {
        let (function, first_landmark) = (m.order[index], usage.landmarks.len());
        let mut sweep = Sweep::new(m, function);
        let dropped = sweep.run(m, usage, &mut code[m.function(function).body.range()]);
        usage.landmarks[first_landmark..].reverse();
        sweep.turned.iter().for_each(|&construct| m[construct].flags.toggle(Flags::NEGATED));
        let function = &mut m.functions[function.index()];
        function.body.start += dropped as u32;
        function.effects = sweep.effects;
        dropped_call |= sweep.dropped_call;
    }
    m.code = code;
    dropped_call
}

/// One function's walk. It goes backwards, so that all users of a value have been counted.
struct Sweep {
    is_called: bool,
    effects: Effects,
    dropped_call: bool,
    /// The `If`s that have lost their first arm.
    turned: Few<Value>,
    /// The outermost loop around the instruction, and how far back its reads have been marked.
    in_loop: Option<(Value, usize)>,
}

impl Sweep {
    fn new(m: &Module, function: FunctionId) -> Self {
        Self {
            is_called: m.entries.len() > 1 || m.order.last() != Some(&function),
            effects: Effects::empty(),
            dropped_call: false,
            turned: Few::new(),
            in_loop: None,
        }
    }

    /// Packs what stays at the end, and returns where that starts.
    #[inline(never)]
    fn run(&mut self, m: &Module, usage: &mut Usage, code: &mut [Value]) -> usize {
        let mut kept = code.len();
        for at in (0..code.len()).rev() {
            let (value, inst) = (code[at], &m[code[at]]);
            let is_landmark = match (inst.op, m.args_of(inst)) {
                (op, args) if op.is_plain() || op == Op::Access => {
                    if usage[value].count == 0 {
                        continue;
                    }
                    usage.tally_operands(args);
                    if op == Op::Access { m.is_landmark(value) } else { !inst.ty.is_numeric() }
                }
                (Op::Load, &[place]) => {
                    if usage[value].count == 0 {
                        continue;
                    }
                    let root = m.root(place);
                    usage[place].count += 1;
                    usage[root].reads += 1;
                    self.note_access(m, value, root);
                    !inst.ty.is_numeric()
                }
                (Op::Store | Op::StoreLanes, &[place, stored]) => {
                    let root = m.root(place);
                    if m[root].op == Op::Local
                        && usage[root].reads == 0
                        && !self.is_read_in_next_pass(m, usage, root, &code[..at])
                    {
                        continue;
                    }
                    usage.tally_operands(&[place, stored]);
                    usage[root].writes += 1;
                    self.note_access(m, value, root);
                    inst.op != Op::Store || !m.ty(place).is_numeric()
                }
                (op, _) => {
                    let next = code.get(kept).map(|&next| m[next].op);
                    if matches!(
                        (op, next),
                        (Op::If | Op::Block, Some(Op::End)) | (Op::If, Some(Op::Else))
                    ) {
                        kept += 1;
                        usage.landmarks.pop();
                    }
                    if !self.keeps(m, usage, value, next) {
                        continue;
                    }
                    true
                }
            };
            if is_landmark {
                usage.landmarks.push(value);
            }
            kept -= 1;
            code[kept] = value;
        }
        kept
    }

    #[inline(always)]
    fn note_access(&mut self, m: &Module, access: Value, root: Value) {
        if self.is_called && is_outside(m, root) {
            self.effects |= effects_of(m, access);
        }
    }

    /// For the rarer instructions; counts those that stay. `next` is what stays after it.
    #[inline(never)]
    fn keeps(&mut self, m: &Module, usage: &mut Usage, value: Value, next: Option<Op>) -> bool {
        let (op, is_unused) = (m[value].op, usage[value].count == 0);
        let is_dead = match op.row().effect {
            Effect::Structure => self.is_empty(m, value, next),
            Effect::None | Effect::Reads | Effect::Converges => {
                is_unused && !(op.is_texture() && m.writes_arg(value, m.args(value).len() - 1))
            }
            Effect::Writes if op == Op::CallWritingHelper => {
                let is_read_later = |&arg: &Value| {
                    let root = m.root(arg);
                    m[arg].op.is_place()
                        && (m[root].op != Op::Local
                            || usage[root].reads > 0
                            || self.in_loop.is_some())
                };
                is_unused && !m.args(value).iter().any(is_read_later)
            }
            Effect::Orders if op == Op::Call => is_unused && is_pure_call(m, value),
            _ => false,
        };
        if is_dead {
            self.dropped_call |= op == Op::Call;
            return false;
        }
        usage.tally_operands(m.args(value));
        if !op.is_structure() && (op.row().effect != Effect::None || op == Op::Pair) {
            usage.tally_places(m, value, |_| true);
            if self.is_called {
                self.effects |= effects_of(m, value);
            }
        }
        true
    }

    /// Passes a part of a construct, and says whether it starts one, or an arm, with nothing in it.
    fn is_empty(&mut self, m: &Module, value: Value, next: Option<Op>) -> bool {
        match (m[value].op, next) {
            (Op::Else | Op::Continuing | Op::If | Op::Block, Some(Op::End)) => return true,
            (Op::If, Some(Op::Else)) => self.turned.push(value),
            (Op::End, _) if m[m.arg(value, 0)].op == Op::Loop => {
                self.in_loop.get_or_insert((m.arg(value, 0), usize::MAX));
            }
            (Op::Loop, _) => _ = self.in_loop.take_if(|outermost| outermost.0 == value),
            _ => {}
        }
        false
    }

    /// Marks what the code `before` reads, as far back in the loop as it takes to tell.
    fn is_read_in_next_pass(
        &mut self,
        m: &Module,
        usage: &mut Usage,
        variable: Value,
        before: &[Value],
    ) -> bool {
        let Some((construct, marked)) = &mut self.in_loop else { return false };
        *marked = before.len().min(*marked);
        while !usage[variable].is_read_in_loop
            && let Some(&value) = before[..*marked].last().filter(|&value| value != construct)
        {
            let op = m[value].op;
            if matches!(op, Op::Load | Op::Call) || op.calls_helper() {
                m.args(value).iter().for_each(|&arg| usage[m.root(arg)].is_read_in_loop = true);
            }
            *marked -= 1;
        }
        usage[variable].is_read_in_loop
    }
}

#[inline]
fn is_outside(m: &Module, root: Value) -> bool {
    !matches!(m[root].op, Op::Local | Op::Param) || m.is_opaque(m.ty(root))
}

fn is_pure_call(m: &Module, call: Value) -> bool {
    !m.function(m.callee(call)).effects.contains(Effects::WRITES)
        && !(0..m.args(call).len()).any(|index| m.writes_arg(call, index))
}

fn effects_of(m: &Module, value: Value) -> Effects {
    let op = m[value].op;
    let is_outside = |place: Value| is_outside(m, m.root(place));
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
