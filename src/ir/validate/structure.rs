//! The rules that span instructions.

use rustc_hash::FxHashSet;

use crate::error::{Result, ensure};
use crate::ir::{FunctionId, Module, Op, Scopes, Table, Type, Value};

/// A construct that is open, and the instruction that started its present arm.
struct Open {
    construct: Value,
    arm: Op,
    /// A switch's labels so far; `None` is the default.
    labels: FxHashSet<Option<u64>>,
}

struct Checker<'m> {
    m: &'m Module,
    scopes: Scopes,
    owners: Table<Option<FunctionId>>,
    open: Vec<Open>,
}

/// Checks every rule on the reachable functions.
pub(crate) fn check_module(m: &Module) -> Result<()> {
    let mut checker =
        Checker { m, scopes: Scopes::default(), owners: Table::default(), open: Vec::new() };
    checker.scopes.reset();
    checker.owners.reset(m.insts.len());
    for &function in &m.order {
        checker.scopes.begin_function(m);
        for &value in m.body(function) {
            checker.check(function, value).map_err(|error| m.blame(value, error))?;
            checker.scopes.pass(m, value);
        }
        ensure!(checker.open.is_empty(), "a construct is never closed");
    }
    Ok(())
}

impl Checker<'_> {
    fn check(&mut self, function: FunctionId, value: Value) -> Result<()> {
        let (m, inst, args) = (self.m, &self.m[value], self.m.args(value));
        if inst.op == Op::Nop {
            return Ok(());
        }
        for &arg in args {
            ensure!(self.scopes.is_visible(m, arg), "a value is used where it is not visible");
            let owned = match m[arg].op {
                Op::Local => *self.owners[arg].get_or_insert(function) == function,
                Op::Param => m.params(function).contains(&arg),
                _ => true,
            };
            ensure!(owned, "a variable of another function is used");
        }
        let ty = match inst.op {
            op if op.is_texture() || op == Op::Texel => {
                m.texture_result(op, &m.texture_args(value))?
            }
            op => m.result_type(op, inst.ty, args, inst.immediate)?,
        };
        m.expect_type(inst.ty, ty)?;
        if inst.op == Op::Return {
            let returned = args.first().map_or(Ok(Type::VOID), |&result| m.value_type(result))?;
            m.expect_type(returned, m.function(function).result)?;
        }
        self.check_structure(value)
    }

    fn check_structure(&mut self, value: Value) -> Result<()> {
        let (m, op, args) = (self.m, self.m[value].op, self.m.args(value));
        let has_no_case = self.open.last().is_some_and(|open| open.arm == Op::Switch);
        ensure!(!has_no_case || matches!(op, Op::Case | Op::End), "code before the first case");
        if op.opens_construct() {
            self.open.push(Open { construct: value, arm: op, labels: FxHashSet::default() });
        } else if matches!(op, Op::Break | Op::Continue) {
            let kind = m[args[0]].op;
            let fits = kind == Op::Loop || op == Op::Break && kind != Op::If;
            let arm = self.open.iter().find(|open| open.construct == args[0]).map(|open| open.arm);
            ensure!(fits && arm.is_some(), "an exit from a construct that it is not in");
            ensure!(
                op == Op::Break || arm != Some(Op::Continuing),
                "a continue in the continuing part"
            );
        } else if op.starts_arm() || op == Op::End {
            let innermost = self.open.pop().filter(|open| open.construct == args[0]);
            let follows = |open: &Open| match op {
                Op::Else => open.arm == Op::If,
                Op::Continuing => open.arm == Op::Loop,
                Op::Case => matches!(open.arm, Op::Switch | Op::Case),
                _ => true,
            };
            let innermost = innermost.filter(follows);
            ensure!(innermost.is_some(), "an arm or an end that is not the innermost construct's");
            if let Some(mut open) = innermost.filter(|_| op != Op::End) {
                open.arm = op;
                if op == Op::Case {
                    self.check_labels(value, &mut open.labels)?;
                }
                self.open.push(open);
            }
        }
        Ok(())
    }

    fn check_labels(&self, case: Value, labels: &mut FxHashSet<Option<u64>>) -> Result<()> {
        let (m, args) = (self.m, self.m.args(case));
        for &label in &args[1..] {
            m.expect_value(label, m.ty(m.arg(args[0], 0)))?;
            ensure!(m[label].op == Op::Literal, "a label that is not a literal");
        }
        let default = (m[case].immediate == 1).then_some(None);
        for label in args[1..].iter().map(|&label| m.literal_bits(label)).chain(default) {
            ensure!(labels.insert(label), "a label is given twice");
        }
        Ok(())
    }
}
