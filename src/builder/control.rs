//! Statements, labels and jumps. They mix freely: a jump may enter or leave any statement.

use std::fmt;

use rustc_hash::FxHashSet;

use super::flow::{BlockId, Exit};
use super::nesting::Nesting;
use super::{Builder, Label, Operand, State};
use crate::error::{Result, ensure, error, refuse};
use crate::ir::{self, FunctionId, Scalar};

#[derive(Debug)]
pub(super) struct LabelState {
    /// Both are set when it is first placed or jumped to.
    block: Option<BlockId>,
    function: FunctionId,
    /// The method and its position.
    first_use: (&'static str, u32),
    address: Option<u32>,
    is_placed: bool,
}

impl fmt::Display for LabelState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.address {
            Some(address) => write!(f, "the label for {address:#x}"),
            None => f.write_str("the label"),
        }
    }
}

#[derive(Debug)]
pub(super) enum Statement {
    /// With its mark among the writes to registers.
    If(usize),
    Loop,
    /// With its cases so far.
    Switch(FxHashSet<u32>),
}

impl Statement {
    fn name(&self) -> &'static str {
        match self {
            Self::If(_) => "if",
            Self::Loop => "loop",
            Self::Switch(_) => "switch",
        }
    }
}

impl Builder {
    /// A new label, to be [placed](Self::place) once.
    pub fn label(&self) -> Label {
        self.run("label", |s| Ok(s.add_label(None)))
    }

    /// The present function's label for an address of the guest's code: the same one each time.
    pub fn label_for(&self, address: u32) -> Label {
        self.run("label_for", |s| {
            let known = s.body.labels_by_address.get(&address).copied();
            let label = known.unwrap_or_else(|| s.add_label(Some(address)));
            s.body.labels_by_address.insert(address, label);
            Ok(label)
        })
    }

    /// Puts a label here. The code before runs on into it.
    pub fn place(&self, label: Label) {
        self.join("place", |s| {
            let block = s.block_of(label, "place")?;
            let is_placed = std::mem::replace(&mut s.labels[label.index as usize].is_placed, true);
            ensure!(!is_placed, "{} is placed twice", s.labels[label.index as usize]);
            s.body.nesting.place_label(&s.m, block)
        });
    }

    /// Goes to a label. What follows, up to the next label, never runs.
    pub fn jump(&self, label: Label) {
        self.act("jump", |s| {
            s.block_of(label, "jump").and_then(|block| s.body.nesting.jump(&s.m, block))
        });
    }

    /// Goes to a label if the condition holds. A register holds if it is not 0.
    pub fn jump_if(&self, condition: impl Into<Operand>, label: Label) {
        let condition = condition.into();
        self.act("jump_if", |s| {
            let (condition, block) =
                (s.typed(condition, ir::Type::BOOL)?, s.block_of(label, "jump_if")?);
            // What follows a loop takes registers from their variables, and needs no copies carried out.
            if s.labels[label.index as usize].is_placed {
                s.registers.forget();
            }
            s.body.nesting.jump_if(&s.m, condition, true, block)
        });
    }

    /// Goes to the label that is listed with the selector's value, or else to `default`.
    pub fn jump_table(&self, selector: impl Into<Operand>, cases: &[(u32, Label)], default: Label) {
        let selector = selector.into();
        self.act("jump_table", |s| {
            let selector = s.value(selector, Scalar::U32)?;
            let mut seen = FxHashSet::default();
            cases.iter().try_for_each(|case| add_case(&mut seen, case.0))?;
            for &(number, label) in [(0, default)].iter().chain(cases) {
                let block = s.block_of(label, "jump_table")?;
                s.body.nesting.flow.add_edge(block, number);
            }
            s.body.nesting.leave(&s.m, Exit::Switch(selector))
        });
    }

    /// What `then` builds runs only if the condition holds: a predicated instruction.
    pub fn when(&self, condition: impl Into<Operand>, then: impl FnOnce()) {
        self.begin_if(condition);
        then();
        self.end_if();
    }

    /// Opens an `if`, up to [`end_if`](Self::end_if).
    pub fn begin_if(&self, condition: impl Into<Operand>) {
        let condition = condition.into();
        self.act("begin_if", |s| {
            let condition = s.typed(condition, ir::Type::BOOL)?;
            s.body.statements.push((Statement::If(s.registers.begin_if()), s.m.position));
            s.body.nesting.begin_if(&s.m, condition, true)
        });
    }

    /// Starts the second arm of the open `if`.
    pub fn begin_else(&self) {
        self.act("begin_else", |s| {
            s.end_arm();
            s.body.nesting.begin_else(&s.m)
        });
    }

    /// Closes the open `if`.
    pub fn end_if(&self) {
        self.act("end_if", |s| {
            s.end_arm();
            s.end_statement("if")
        });
    }

    /// Opens a loop, which runs until something leaves it.
    pub fn begin_loop(&self) {
        self.join("begin_loop", |s| {
            s.body.statements.push((Statement::Loop, s.m.position));
            s.body.nesting.begin_loop(&s.m)
        });
    }

    /// Closes the open loop.
    pub fn end_loop(&self) {
        self.join("end_loop", |s| s.end_statement("loop"));
    }

    /// Opens a `switch` on a 32-bit integer.
    pub fn begin_switch(&self, selector: impl Into<Operand>) {
        let selector = selector.into();
        self.act("begin_switch", |s| {
            let selector = s.value(selector, Scalar::I32)?;
            s.m.result_type(ir::Op::Switch, ir::Type::VOID, &[selector], 0)?;
            s.body.statements.push((Statement::Switch(FxHashSet::default()), s.m.position));
            s.body.nesting.begin_switch(&s.m, selector)
        });
    }

    /// Starts the case for the selector's bits. The case before falls into it.
    pub fn case(&self, bits: u32) {
        self.join("case", |s| {
            if let Some((Statement::Switch(seen), _)) = s.body.statements.last_mut() {
                add_case(seen, bits)?;
            }
            s.body.nesting.begin_case(&s.m, [Some(bits)])
        });
    }

    /// Starts the case for all other values.
    pub fn default_case(&self) {
        self.join("default_case", |s| s.body.nesting.begin_case(&s.m, [None]));
    }

    /// Closes the open `switch`.
    pub fn end_switch(&self) {
        self.join("end_switch", |s| s.end_statement("switch"));
    }

    /// Leaves the innermost loop or `switch`.
    pub fn break_out(&self) {
        self.act("break_out", |s| s.leave_for(Nesting::break_target));
    }

    /// Starts the next pass of the innermost loop.
    pub fn continue_loop(&self) {
        self.act("continue_loop", |s| s.leave_for(Nesting::continue_target));
    }
}

fn add_case(seen: &mut FxHashSet<u32>, bits: u32) -> Result<()> {
    ensure!(seen.insert(bits), "the case {bits} is given twice");
    Ok(())
}

impl State {
    fn add_label(&mut self, address: Option<u32>) -> Label {
        let function = self.function();
        self.labels.push(LabelState {
            block: None,
            function,
            first_use: ("", 0),
            address,
            is_placed: false,
        });
        Label { builder: self.id, index: self.labels.len() as u32 - 1 }
    }

    fn block_of(&mut self, label: Label, call: &'static str) -> Result<BlockId> {
        self.check_builder(label.builder)?;
        let (function, state) = (self.function(), &mut self.labels[label.index as usize]);
        if let Some(block) = state.block {
            ensure!(state.function == function, "a label of another function");
            return Ok(block);
        }
        (state.function, state.first_use) = (function, (call, self.m.position));
        self.body.labels.push(label.index);
        Ok(*state.block.insert(self.body.nesting.flow.new_block()))
    }

    fn leave_for(&mut self, target: fn(&Nesting, Option<usize>) -> Result<BlockId>) -> Result<()> {
        let target = target(&self.body.nesting, None)?;
        self.body.nesting.jump(&self.m, target)
    }

    fn end_arm(&mut self) {
        if let Some(&(Statement::If(start), _)) = self.body.statements.last() {
            self.registers.end_arm(start);
        }
    }

    fn end_statement(&mut self, name: &str) -> Result<()> {
        match self.body.statements.pop() {
            Some((open, _)) if open.name() == name => self.body.nesting.end(&mut self.m),
            Some((open, _)) => {
                refuse!(Invalid, "the innermost open statement needs end_{}", open.name())
            }
            None => refuse!(Invalid, "no {name} is open"),
        }
    }

    /// What can only be told at the end of a function.
    pub(super) fn check_control_flow(&self) -> Result<()> {
        if let Some(&(ref statement, position)) = self.body.statements.last() {
            let name = statement.name();
            return Err(error!(Invalid, "this {name} is never ended")
                .in_call(&format!("begin_{name}"), position));
        }
        let mut labels = self.body.labels.iter().map(|&index| &self.labels[index as usize]);
        if let Some(label) = labels.find(|label| !label.is_placed) {
            let (call, position) = label.first_use;
            return Err(error!(Invalid, "{label} is never placed").in_call(call, position));
        }
        self.body.far_uses.check(&self.body.nesting.flow)
    }
}
