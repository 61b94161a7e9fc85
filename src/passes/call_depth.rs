//! Mesa's software drivers go wrong past some depth, in which each early `return`, `continue`, or
//! `break` from a `Block` counts for all that follows it. The structuriser keeps each function below
//! that, but calls add up. Where they add up to too much, the functions get a flatter form; what is
//! still too deep gets a diagnostic.

use super::{Context, placement};
use crate::builder::nesting::Nesting;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::host::Quirk;
use crate::ir::{FunctionId, Module, Op, Value};

/// The depth that a function keeps when calls go too deep.
const SHALLOW: usize = 12;

/// The depth of nested statements from which results go wrong.
const MISCOMPILED_DEPTH: usize = 78;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.host.suffers(Quirk::MiscompilesDeepNesting) {
        return Ok(());
    }
    let limit = MISCOMPILED_DEPTH;
    // Each level takes a construct.
    let constructs = context.landmarks().filter(|&value| context.m[value].op == Op::End);
    if !context.m.may_use(Op::End) || constructs.count() < limit {
        return Ok(());
    }
    let m = &mut *context.m;
    let mut depths = std::mem::take(&mut context.scratch.exits.depths);
    let mut deepest = depths.measure(m);
    if deepest >= limit && m.order.len() > 1 {
        let mut nesting = Nesting::default();
        nesting.flow.resume_module();
        nesting.flow.limit_depth(SHALLOW as u32);
        for index in 0..m.order.len() {
            let function = m.order[index];
            if depths.of_function[function.index()] > SHALLOW {
                nesting.rebuild(m, function, placement::fences(m))?;
            }
        }
        context.scratch.call_order.update(m)?;
        deepest = depths.measure(m);
        context.mark_changed();
    }
    context.scratch.exits.depths = depths;
    if deepest >= limit {
        let message = format!(
            "statements and early exits nest {deepest} deep, and Mesa's software drivers go wrong from about 80"
        );
        context.report(Code::DeepNesting, message);
    }
    Ok(())
}

#[derive(Debug, Default)]
pub(super) struct Depths {
    /// With all that it calls.
    of_function: Vec<usize>,
    /// For each open construct: the depth outside it, and the outermost one that a guard in it leaves.
    open: Vec<(Value, usize, Option<usize>)>,
}

impl Depths {
    /// Returns the depth of `main`.
    fn measure(&mut self, m: &Module) -> usize {
        self.of_function.resize(m.functions.len(), 0);
        for &function in &m.order {
            self.of_function[function.index()] = self.measure_function(m, function);
        }
        self.of_function[m.entry().function.index()]
    }

    fn measure_function(&mut self, m: &Module, function: FunctionId) -> usize {
        let open = &mut self.open;
        let (mut depth, mut deepest) = (0, 0);
        for &value in m.body(function) {
            let op = m[value].op;
            let left = match op {
                Op::Return => Some(0),
                Op::Break | Op::Continue
                    if op == Op::Continue || m[m.arg(value, 0)].op == Op::Block =>
                {
                    open.iter().rposition(|entry| entry.0 == m.arg(value, 0)).map(|index| index + 1)
                }
                Op::End => open.pop().and_then(|(_, outside, left)| {
                    let left = left.filter(|&left| left <= open.len());
                    depth = outside + usize::from(left.is_some());
                    left
                }),
                _ if op.opens_construct() => {
                    open.push((value, depth, None));
                    depth += 1;
                    None
                }
                _ if op.starts_arm() => {
                    depth = open.last().map_or(depth, |entry| entry.1 + 1);
                    None
                }
                _ => None,
            };
            if let Some((entry, left)) = open.last_mut().zip(left) {
                entry.2 = Some(entry.2.map_or(left, |earlier| earlier.min(left)));
            }
            let callee = if op == Op::Call { self.of_function[m.callee(value).index()] } else { 0 };
            deepest = deepest.max(depth + callee);
        }
        deepest
    }
}
