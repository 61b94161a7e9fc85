//! Structured statements, labels and jumps in any mix, as the blocks of a graph.
//!
//! There is always a block to emit into: after a jump or a return it is one that nothing reaches.

mod rebuild;

use super::flow::{BlockId, Exit, Flow, Merge};
use crate::error::{Result, ensure, refuse};
use crate::ir::{FunctionId, Module, Type, Value};

#[derive(Debug)]
enum Kind {
    /// The block for a false condition, until `Else` begins it.
    If(Option<BlockId>),
    Loop {
        header: BlockId,
        /// Where `Continue` goes, until the continuing part begins.
        latch: Option<BlockId>,
    },
    Block,
    /// Its labels are known only at its end, so the block that tests them comes last.
    Switch {
        test: BlockId,
        selector: Value,
        position: u32,
        default: Option<BlockId>,
        cases: Vec<(u32, BlockId)>,
    },
}

#[derive(Debug)]
struct Construct {
    kind: Kind,
    after: BlockId,
    /// The depths of the innermost constructs, from this one outwards, to break from and to continue.
    break_depth: Option<usize>,
    loop_depth: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Nesting {
    pub flow: Flow,
    open: Vec<Construct>,
    /// In a function that is rebuilt: the instructions that opened them.
    constructs: Vec<Value>,
}

impl Nesting {
    pub fn begin_function(&mut self, m: &Module) -> Result<()> {
        self.open.clear();
        self.flow.begin_function(m);
        self.begin_new_block(m).map(drop)
    }

    /// Running off the end returns, with zero if there is a result.
    pub fn end_function(&mut self, m: &mut Module, function: FunctionId) -> Result<()> {
        ensure!(self.open.is_empty(), "an if, loop or switch is never ended");
        let ty = m.function(function).result;
        let result = (ty != Type::VOID).then(|| m.zero(ty)).transpose()?;
        self.flow.end_block(m, Exit::Return(result))?;
        self.flow.end_function(m, function)
    }

    fn begin_new_block(&mut self, m: &Module) -> Result<BlockId> {
        let block = self.flow.new_block();
        self.flow.begin_block(m, block).map(|()| block)
    }

    fn end_with_jump(&mut self, m: &Module, target: BlockId) -> Result<()> {
        self.flow.add_edge(target, 0);
        self.flow.end_block(m, Exit::Jump)
    }

    /// The code before runs on into the label.
    pub fn place_label(&mut self, m: &Module, label: BlockId) -> Result<()> {
        self.end_with_jump(m, label)?;
        self.flow.begin_block(m, label)
    }

    pub fn jump(&mut self, m: &Module, target: BlockId) -> Result<()> {
        self.flow.add_edge(target, 0);
        self.leave(m, Exit::Jump)
    }

    /// Jumps if the condition is `wanted`, and else runs on.
    pub fn jump_if(
        &mut self,
        m: &Module,
        condition: Value,
        wanted: bool,
        target: BlockId,
    ) -> Result<()> {
        let next = self.flow.new_block();
        self.branch(m, condition, if wanted { [target, next] } else { [next, target] })?;
        self.flow.begin_block(m, next)
    }

    fn branch(&mut self, m: &Module, condition: Value, targets: [BlockId; 2]) -> Result<()> {
        targets.into_iter().for_each(|target| self.flow.add_edge(target, 0));
        self.flow.end_block(m, Exit::Branch(condition))
    }

    /// Ends the block in any way. The edges that the exit needs have been added.
    pub fn leave(&mut self, m: &Module, exit: Exit) -> Result<()> {
        self.flow.end_block(m, exit)?;
        self.begin_new_block(m).map(drop)
    }

    fn open(&mut self, kind: Kind, after: BlockId) {
        let (own, outer) = (Some(self.open.len()), self.open.last());
        let (break_depth, loop_depth) = match kind {
            Kind::If(_) => outer.map_or((None, None), |it| (it.break_depth, it.loop_depth)),
            Kind::Loop { .. } => (own, own),
            _ => (own, outer.and_then(|it| it.loop_depth)),
        };
        self.open.push(Construct { kind, after, break_depth, loop_depth });
    }

    pub fn begin_if(&mut self, m: &Module, condition: Value, wanted: bool) -> Result<()> {
        let [first, second, after] = [(); 3].map(|()| self.flow.new_block());
        self.flow.set_merge(Merge::Selection(after));
        self.branch(m, condition, if wanted { [first, second] } else { [second, first] })?;
        self.open(Kind::If(Some(second)), after);
        self.flow.begin_block(m, first)
    }

    pub fn begin_else(&mut self, m: &Module) -> Result<()> {
        let Some(&mut Construct { kind: Kind::If(ref mut second @ Some(_)), after, .. }) =
            self.open.last_mut()
        else {
            refuse!(Invalid, "an else without its if")
        };
        let second = second.take().unwrap_or_default();
        self.end_with_jump(m, after)?;
        self.flow.begin_block(m, second)
    }

    pub fn begin_loop(&mut self, m: &Module) -> Result<()> {
        let [header, latch, after] = [(); 3].map(|()| self.flow.new_block());
        self.place_label(m, header)?;
        self.flow.set_merge(Merge::Loop(after));
        self.open(Kind::Loop { header, latch: Some(latch) }, after);
        // The header is a block of its own, since an `if` would give it another merge.
        let body = self.flow.new_block();
        self.place_label(m, body)
    }

    pub fn begin_continuing(&mut self, m: &Module) -> Result<()> {
        match self.open.last_mut().map(|construct| &mut construct.kind) {
            Some(Kind::Loop { latch: latch @ Some(_), .. }) => {
                let latch = latch.take().unwrap_or_default();
                self.place_label(m, latch)
            }
            _ => refuse!(Invalid, "a continuing part without its loop"),
        }
    }

    pub fn begin_block(&mut self) {
        let after = self.flow.new_block();
        self.open(Kind::Block, after);
    }

    pub fn begin_switch(&mut self, m: &Module, selector: Value) -> Result<()> {
        let [test, after] = [(); 2].map(|()| self.flow.new_block());
        let position = m.position;
        let kind = Kind::Switch { test, selector, position, default: None, cases: Vec::new() };
        self.open(kind, after);
        self.jump(m, test)
    }

    /// `None` is the default. The case before falls into this one.
    pub fn begin_case(
        &mut self,
        m: &Module,
        labels: impl IntoIterator<Item = Option<u32>>,
    ) -> Result<()> {
        let Some(Construct { kind: Kind::Switch { default, cases, .. }, .. }) =
            self.open.last_mut()
        else {
            refuse!(Invalid, "a case without its switch")
        };
        let block = self.flow.new_block();
        for label in labels {
            match label {
                Some(label) => cases.push((label, block)),
                None => ensure!(default.replace(block).is_none(), "a switch has two defaults"),
            }
        }
        self.place_label(m, block)
    }

    /// Ends the innermost construct.
    pub fn end(&mut self, m: &mut Module) -> Result<()> {
        match self.open.last().map(|construct| &construct.kind) {
            Some(Kind::If(Some(_))) => self.begin_else(m)?,
            Some(Kind::Loop { latch: Some(_), .. }) => self.begin_continuing(m)?,
            _ => {}
        }
        let Some(Construct { kind, after, .. }) = self.open.pop() else {
            refuse!(Invalid, "an end without an if, loop or switch")
        };
        match kind {
            Kind::Loop { header, .. } => self.end_with_jump(m, header)?,
            Kind::Switch { test, selector, position, default, cases } => {
                self.end_with_jump(m, after)?;
                self.flow.begin_block(m, test)?;
                self.flow.set_merge(Merge::Selection(after));
                self.flow.add_edge(default.unwrap_or(after), 0);
                cases.into_iter().for_each(|(label, block)| self.flow.add_edge(block, label));
                let end = std::mem::replace(&mut m.position, position);
                self.flow.end_block(m, Exit::Switch(selector))?;
                m.position = end;
            }
            _ => self.end_with_jump(m, after)?,
        }
        self.flow.begin_block(m, after)
    }

    /// Where a `Break` goes from the construct at a depth, or else from the innermost but an `if`.
    pub fn break_target(&self, depth: Option<usize>) -> Result<BlockId> {
        let found = self.target(depth, |it| it.break_depth);
        let Some(construct) = found else { refuse!(Invalid, "a break outside a loop or switch") };
        Ok(construct.after)
    }

    /// The same for a `Continue`.
    pub fn continue_target(&self, depth: Option<usize>) -> Result<BlockId> {
        match self.target(depth, |it| it.loop_depth) {
            Some(&Construct { kind: Kind::Loop { latch: Some(latch), .. }, .. }) => Ok(latch),
            Some(_) => refuse!(Invalid, "a continue in the continuing part"),
            None => refuse!(Invalid, "a continue outside a loop"),
        }
    }

    fn target(
        &self,
        depth: Option<usize>,
        innermost: fn(&Construct) -> Option<usize>,
    ) -> Option<&Construct> {
        let found = innermost(depth.map_or(self.open.last(), |depth| self.open.get(depth))?)?;
        depth.is_none_or(|depth| depth == found).then(|| &self.open[found])
    }
}
