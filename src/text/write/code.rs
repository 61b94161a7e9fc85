//! The bodies of functions.

use rustc_hash::FxHashMap;

use super::expressions::lanes_text;
use super::{Item, Writer};
use crate::ir::{Effect, Flags, FunctionId, Op, Type, Value};
use crate::text::reach::may_miss_return;
use crate::text::words;

/// Instructions inside one another on a line.
const INLINE_DEPTH: u32 = 6;
/// Deeper code is indented no further, so that the text grows in proportion to it.
const INDENTS: usize = 32;

impl Writer<'_> {
    pub(super) fn body(&mut self, function: FunctionId) {
        let m = self.m;
        let code: Vec<_> =
            m.body(function).iter().copied().filter(|&it| m[it].op != Op::Nop).collect();
        self.out.push_str(" {\n");
        let operands = code.iter().flat_map(|&value| m.args(value)).copied();
        let mut locals: Vec<_> = operands.filter(|&value| m[value].op == Op::Local).collect();
        locals.sort_unstable();
        locals.dedup();
        for local in locals {
            let name = self.name_value(local);
            self.put_item(
                Item::Value(local),
                &format!("    var {name}: {}\n", self.ty(m.ty(local))),
            );
        }
        let mut end = code.len();
        while end > 0 {
            end = self.inline_operands(&code[..end], 0, false);
        }
        let (labels, mut depth) = (self.labels(&code), 1);
        let mut first_on_line = 0;
        for (index, &value) in code.iter().enumerate() {
            let (op, start) = (m[value].op, self.out.len());
            if !self.is_inline[value] {
                depth -= usize::from(op == Op::End);
                let indent = depth - usize::from(op.starts_arm());
                let line = self.statement(value, &labels);
                put!(self.out, "{}{line}\n", "    ".repeat(indent.min(INDENTS)));
                code[first_on_line..=index]
                    .iter()
                    .for_each(|&it| self.note(Item::Value(it), start));
                first_on_line = index + 1;
                depth += usize::from(op.opens_construct());
            }
        }
        if may_miss_return(m, function) {
            self.out.push_str("    unreachable\n");
        }
        self.out.push_str("}\n");
    }

    /// Takes into the last instruction those before it that the reader would emit in this very
    /// order. Returns how many are left.
    fn inline_operands(&mut self, code: &[Value], depth: u32, in_precise: bool) -> usize {
        let (m, mut left) = (self.m, code.len() - 1);
        let user = &m[code[left]];
        let in_precise = in_precise || user.flags.contains(Flags::PRECISE);
        let mut args = m.args(code[left]).to_vec();
        if !self.is_assignment(code[left]) {
            args.reverse();
        }
        for arg in args.into_iter().filter(|_| depth < INLINE_DEPTH) {
            let inst = &m[arg];
            let keeps_flag =
                inst.flags.contains(Flags::PRECISE) == words::takes_precise(inst.op, inst.ty);
            let is_plain = self.uses[arg] == 1 && !inst.name.is_some() && inst.ty != Type::VOID;
            if code[..left].last() == Some(&arg) && is_plain && (keeps_flag || !in_precise) {
                self.is_inline[arg] = true;
                left = self.inline_operands(&code[..left], depth + 1, in_precise);
            }
        }
        left
    }

    /// It is written with `=`, and so its value comes before its place.
    fn is_assignment(&self, value: Value) -> bool {
        match self.m[value].op {
            Op::StoreLanes => self.m.lanes(value).count() > 1,
            op => matches!(op, Op::Store | Op::Write),
        }
    }

    /// A label for each exit that skips the innermost construct it could mean, and for its target.
    fn labels(&self, code: &[Value]) -> FxHashMap<Value, String> {
        let (m, mut labels, mut count) = (self.m, FxHashMap::default(), 0);
        let (mut breakable, mut loops) = (Vec::new(), Vec::new());
        for &value in code {
            let (op, target) = (m[value].op, m.args(value).first().copied());
            let innermost = if op == Op::Break { breakable.last() } else { loops.last() };
            match (op, target) {
                (Op::Loop | Op::Block | Op::Switch, _) => {
                    breakable.push(value);
                    loops.extend((op == Op::Loop).then_some(value));
                }
                (Op::End, Some(construct)) => {
                    breakable.pop_if(|last| *last == construct);
                    loops.pop_if(|last| *last == construct);
                }
                (Op::Break | Op::Continue, Some(construct)) if innermost != Some(&construct) => {
                    let label = labels.entry(construct).or_insert_with(|| {
                        count += 1;
                        format!("outer{count}")
                    });
                    let label = label.clone();
                    labels.insert(value, label);
                }
                _ => {}
            }
        }
        labels
    }

    fn statement(&mut self, value: Value, labels: &FxHashMap<Value, String>) -> String {
        let (m, inst, args) = (self.m, self.m[value], self.m.args(value));
        let (keyword, label) = (inst.op.row().name, labels.get(&value));
        let operand = |index: usize| self.operand(args[index], false).0;
        let prefix = label.map(|label| format!("{label}: ")).unwrap_or_default();
        match inst.op {
            Op::If => {
                let keyword = if inst.flags.contains(Flags::NEGATED) { "unless" } else { keyword };
                let order = words::ORDERS.iter().find(|order| order.1 == inst.immediate);
                let order = order.map(|order| format!(" {}", order.0)).unwrap_or_default();
                format!("{keyword} {}{order} {{", operand(0))
            }
            Op::Switch => format!("{prefix}{keyword} {} {{", operand(0)),
            Op::Loop | Op::Block => format!("{prefix}{keyword} {{"),
            Op::Else | Op::Continuing => format!("}} {keyword} {{"),
            Op::End => "}".into(),
            Op::Case if args.len() == 1 && inst.immediate == 1 => "default:".into(),
            Op::Case => {
                let default = (inst.immediate == 1).then(|| "default".into());
                format!(
                    "case {}:",
                    Vec::from_iter((1..args.len()).map(operand).chain(default)).join(", ")
                )
            }
            Op::Break | Op::Continue => {
                label.map_or(keyword.into(), |it| format!("{keyword} {it}"))
            }
            Op::Return if !args.is_empty() => format!("return {}", operand(0)),
            Op::Return | Op::Discard => keyword.into(),
            Op::Store => format!("{} = {}", operand(0), operand(1)),
            Op::Write => format!("{} = {}", self.register(value), operand(1)),
            Op::StoreLanes if self.is_assignment(value) => {
                format!(
                    "{}.{} = {}",
                    self.base(args[0], false),
                    lanes_text(m.lanes(value)),
                    operand(1)
                )
            }
            op => {
                let expression = self.definition(value, false).0;
                let acts = matches!(op.row().effect, Effect::Writes | Effect::Orders);
                if inst.ty == Type::VOID || acts && self.uses[value] == 0 && !inst.name.is_some() {
                    return expression;
                }
                let keyword = if op.is_place() { "ref" } else { "let" };
                format!("{keyword} {} = {expression}", self.name_value(value))
            }
        }
    }
}
