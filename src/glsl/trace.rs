//! What each part of the text stands for. It is worked out afterwards, and only for a review.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Generator;
use super::plan::{Form, Kind, Planner};
use super::scan::{Reasons, TypeUse};
use crate::error::Result;
use crate::host::Host;
use crate::ir::{Module, Op, Type, Usage, Value};
use crate::text::Item;

#[derive(Debug)]
pub(crate) struct Trace {
    /// For each of the shader's statements: its own instruction, then the others that its line shows.
    pub statements: Vec<Vec<Value>>,
    /// What is declared outside functions, by its name in the text.
    pub declarations: Vec<(Item, String)>,
    pub reasons: Reasons,
}

/// For a statement, the others that are printed as a part of it.
type Parts = FxHashMap<Value, Vec<Value>>;

impl Generator {
    /// For the shader that was generated last.
    pub fn trace(&mut self, m: &Module, host: &Host, usage: &Usage) -> Result<Trace> {
        let mut parts = Parts::default();
        self.planner.reset(m);
        for &function in &m.order {
            self.planner.plan(m, usage, function, &mut self.names)?;
            note_parts(m, &self.planner, &mut parts);
        }
        let shown = |&(_, own): &(u32, Value)| shown_with(m, &self.planner, &parts, own);
        Ok(Trace {
            statements: self.output.lines.iter().map(shown).collect(),
            declarations: self.declarations(m),
            reasons: Reasons::find(m, host, usage, &self.scan, &self.names)?,
        })
    }

    fn declarations(&self, m: &Module) -> Vec<(Item, String)> {
        let Self { scan, names, .. } = self;
        let mut all = Vec::new();
        let mut add = |item, name: &str| all.push((item, name.to_owned()));
        for global in scan.globals.iter().map(|&index| &m.globals[index]) {
            if global.storage.is_block() {
                add(Item::Value(global.value), names.block(m, global));
                add(Item::Type(m.innermost(m.ty(global.value))), names.block(m, global));
            } else {
                add(Item::Value(global.value), names.value(global.value));
            }
        }
        let used = (0..scan.types.len()).filter(|&index| scan.types[index] != TypeUse::Unused);
        for ty in used.map(Type::from_interned).filter(|&ty| m.is_struct(ty) || m.is_address(ty)) {
            add(Item::Type(ty), names.ty(ty));
        }
        scan.constants.iter().for_each(|&it| add(Item::Value(it), names.value(it)));
        m.order.iter().for_each(|&it| add(Item::Function(it), names.function(it)));
        all
    }
}

fn note_parts(m: &Module, plan: &Planner, parts: &mut Parts) {
    for (index, statement) in plan.statements.iter().enumerate() {
        let taken = match statement.kind {
            Kind::Initialize => vec![index],
            Kind::ElseIf => vec![index + 1],
            Kind::Loop(header) => {
                let (header, is_end) = (&plan.loops[header], m[statement.value].op == Op::End);
                if is_end != header.test_after.is_some() {
                    continue;
                }
                // A test is an `If`, a `Break` and an `End`.
                let test = header.test_before.or(header.test_after).map_or(0..0, |it| it..it + 3);
                header.init.into_iter().chain(test).chain(header.steps.clone()).collect()
            }
            _ => continue,
        };
        let own = parts.entry(statement.value).or_default();
        for part in taken.into_iter().map(|index| plan.statements[index]) {
            own.push(part.value);
            own.extend((part.kind == Kind::Initialize).then(|| m.arg(part.value, 0)));
        }
    }
}

fn shown_with(m: &Module, plan: &Planner, parts: &Parts, own: Value) -> Vec<Value> {
    let (mut shown, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = parts.get(&own).cloned().unwrap_or_default();
    pending.push(own);
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        shown.push(value);
        let is_folded = |&&operand: &&Value| match plan.form(operand) {
            _ if m[operand].floats() || m[operand].op.is_structure() => false,
            Form::Folded => true,
            Form::Stored(_) => plan.is_first_store(value),
            Form::Stated => false,
        };
        pending.extend(m.args(value).iter().filter(is_folded));
    }
    shown
}
