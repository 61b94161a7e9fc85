//! Control flow. A function with a `goto` becomes a graph, to be structured; any other becomes the
//! very instructions that its text names.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::cursor::unknown;
use super::{Pending, Reader};
use crate::Stage;
use crate::builder::flow::{BlockId, Exit};
use crate::error::{Result, ensure, refuse};
use crate::ir::{FunctionId, Op, Span, Type, Value};
use crate::text::lexer::{Kind, Token};
use crate::text::words::{ORDERS, meaning_of};

/// The validator compares each label with those before it, and each exit with all that is open.
const MOST_CASES: usize = 1 << 14;
const DEEPEST: usize = 1 << 14;

struct Open<'a> {
    op: Op,
    /// What started its present arm.
    arm: Op,
    /// The instruction, unless the function is a graph.
    construct: Value,
    label: Option<&'a str>,
    /// A switch's.
    selector: Type,
    cases: usize,
    /// Where its names start among those of the open scopes.
    scope: usize,
    /// It follows an `else` with no brace between, so its end is that of the outer `if` too.
    is_chained: bool,
}

struct Label<'a> {
    block: BlockId,
    first_use: Token<'a>,
    is_placed: bool,
}

#[derive(Default)]
pub(super) struct Body<'a> {
    pub function: Option<FunctionId>,
    /// It decides whether a built-in that is not declared is an input or an output.
    pub stage: Stage,
    is_graph: bool,
    start: usize,
    ends_unreachable: bool,
    open: Vec<Open<'a>>,
    labels: IndexMap<&'a str, Label<'a>, FxBuildHasher>,
}

impl Body<'_> {
    pub fn is_outermost(&self) -> bool {
        self.open.is_empty()
    }
}

impl<'a> Reader<'a> {
    pub(super) fn begin_body(&mut self, pending: &Pending<'a>) -> Result<()> {
        let (function, is_graph) = (Some(pending.function), pending.has_jumps);
        let (stage, start) = (self.body.stage, self.m.code.len());
        self.body = Body { function, stage, is_graph, start, ..Body::default() };
        if is_graph { self.nesting.begin_function(self.m) } else { Ok(()) }
    }

    pub(super) fn end_body(&mut self, function: FunctionId) -> Result<()> {
        let Body { is_graph, start, ends_unreachable, labels, .. } = std::mem::take(&mut self.body);
        if let Some(missing) = labels.values().find(|label| !label.is_placed) {
            let placed = labels.iter().filter(|label| label.1.is_placed).map(|label| label.0);
            return Err(unknown("label", missing.first_use, placed));
        }
        if is_graph {
            return self.nesting.end_function(self.m, function);
        }
        let result = self.m.function(function).result;
        if ends_unreachable && self.m.lacks_return(start..self.m.code.len(), result) {
            self.m.return_zero(result)?;
        }
        self.m.functions[function.index()].body = Span::new(start, self.m.code.len());
        let is_complete =
            ends_unreachable || !crate::text::reach::may_miss_return(self.m, function);
        ensure!(is_complete, "a function with a result must end in `return` or `unreachable`");
        Ok(())
    }

    pub(super) fn check_has_case(&self, first: Token<'_>) -> Result<()> {
        let has_no_case = self.body.open.last().is_some_and(|open| open.arm == Op::Switch);
        if has_no_case && !matches!(first.text, "case" | "default" | "}") {
            return Err(self.expected("`case` or `default`"));
        }
        Ok(())
    }

    fn selector(&mut self) -> Result<Value> {
        let expression = self.expression()?;
        let selector = self.value(&expression, None)?;
        self.m.result_type(Op::Switch, Type::VOID, &[selector], 0).map(|_| selector)
    }

    pub(super) fn open_construct(
        &mut self,
        label: Option<Token<'a>>,
        is_chained: bool,
    ) -> Result<()> {
        let keyword = self.take();
        if self.body.open.len() == DEEPEST {
            refuse!(Limit, "statements are nested more than {DEEPEST} deep");
        }
        if let Some(label) = label {
            self.place_label(label)?;
        }
        let (op, operand) = match keyword.text {
            "loop" => (Op::Loop, None),
            "block" => (Op::Block, None),
            "switch" => (Op::Switch, Some(self.selector()?)),
            _ => (Op::If, Some(self.value_of(Type::BOOL)?)),
        };
        self.m.position = keyword.position;
        let (wanted, mut construct) = (keyword.text != "unless", Value::default());
        match (self.body.is_graph, op, operand) {
            (false, Op::If, Some(condition)) => construct = self.m.open_if(condition, !wanted)?,
            (false, ..) => construct = self.m.emit(op, Type::VOID, operand.as_slice(), 0)?,
            (true, Op::If, Some(condition)) => self.nesting.begin_if(self.m, condition, wanted)?,
            (true, _, Some(selector)) => self.nesting.begin_switch(self.m, selector)?,
            (true, Op::Loop, _) => self.nesting.begin_loop(self.m)?,
            (true, ..) => self.nesting.begin_block(),
        }
        if let Some(order) = meaning_of(ORDERS, self.peek().text).filter(|_| op == Op::If) {
            self.take();
            ensure!(!self.body.is_graph, "a function with `goto` has the order of its text");
            self.m[construct].immediate = order;
        }
        self.body.open.push(Open {
            op,
            arm: op,
            construct,
            label: label.map(|label| label.text),
            selector: operand.map_or(Type::VOID, |operand| self.m.ty(operand)),
            cases: 0,
            scope: self.names.hidden.len(),
            is_chained,
        });
        self.open_brace()
    }

    /// Reads a `}`, and an `else` or `continuing` after it.
    pub(super) fn close_arm(&mut self) -> Result<()> {
        self.take();
        let arm = match self.body.open.last().map(|open| open.arm) {
            Some(Op::If) if self.eat_after_line_ends("else") => Op::Else,
            Some(Op::Loop) if self.eat_after_line_ends("continuing") => Op::Continuing,
            _ => return self.end_constructs(),
        };
        let construct = self.begin_arm(arm);
        match (self.body.is_graph, arm) {
            (false, _) => _ = self.m.mark(arm, construct),
            (true, Op::Else) => self.nesting.begin_else(self.m)?,
            (true, _) => self.nesting.begin_continuing(self.m)?,
        }
        match self.peek().text {
            "if" | "unless" if arm == Op::Else => self.open_construct(None, true),
            _ => self.open_brace(),
        }
    }

    fn begin_arm(&mut self, arm: Op) -> Value {
        let Some(open) = self.body.open.last_mut() else { return Value::default() };
        open.arm = arm;
        let (construct, scope) = (open.construct, open.scope);
        self.leave_scope(scope);
        construct
    }

    fn end_constructs(&mut self) -> Result<()> {
        while let Some(open) = self.body.open.pop() {
            self.leave_scope(open.scope);
            match self.body.is_graph {
                true => self.nesting.end(self.m)?,
                false => _ = self.m.mark(Op::End, open.construct),
            }
            if !open.is_chained {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn case(&mut self) -> Result<()> {
        let position = self.m.position;
        let Some(&Open { op: Op::Switch, selector, cases, .. }) = self.body.open.last() else {
            refuse!(Invalid, "a case stands directly inside a `switch`")
        };
        self.eat("case");
        let (mut args, mut is_default) = (vec![self.begin_arm(Op::Case)], false);
        loop {
            match self.eat("default") {
                true => is_default = true,
                false => args.push(self.case_label(selector)?),
            }
            if !self.eat(",") {
                break;
            }
        }
        self.expect(":")?;
        self.m.position = position;
        let cases = cases + args.len() - 1;
        if cases > MOST_CASES {
            refuse!(Limit, "a switch has over {MOST_CASES} labels");
        }
        self.body.open.last_mut().into_iter().for_each(|open| open.cases = cases);
        if !self.body.is_graph {
            return self.m.emit(Op::Case, Type::VOID, &args, is_default.into()).map(drop);
        }
        let labels = args[1..].iter().map(|&label| Some(self.m[label].immediate as u32));
        self.nesting.begin_case(self.m, labels.chain(is_default.then_some(None)))
    }

    fn case_label(&mut self, selector: Type) -> Result<Value> {
        let is_negative = self.eat("-");
        let label = match self.peek() {
            Token { kind: Kind::Number, text, .. } => {
                self.take();
                self.literal(text, is_negative, Some(selector))?
            }
            word @ Token { kind: Kind::Word, .. } if !is_negative => {
                self.take();
                self.symbol(word, false)?.value
            }
            _ => return Err(self.expected("a number or `default`")),
        };
        ensure!(self.m[label].op == Op::Literal, "a case's label must be a literal");
        self.m.expect_type(self.m.ty(label), selector).map(|()| label)
    }

    pub(super) fn exit(&mut self) -> Result<()> {
        let keyword = self.take();
        let op = if keyword.text == "break" { Op::Break } else { Op::Continue };
        let fits = |open: &Open<'_>| open.op == Op::Loop || op == Op::Break && open.op != Op::If;
        let depth = match self.next_word() {
            Some(word) => {
                let found = self.body.open.iter().rposition(|open| open.label == Some(word.text));
                let labels = self.body.open.iter().filter_map(|open| open.label);
                Some(found.ok_or_else(|| unknown("enclosing label", word, labels))?)
            }
            None => self.body.open.iter().rposition(fits),
        };
        let Some(depth) = depth.filter(|&depth| fits(&self.body.open[depth])) else {
            let around = if op == Op::Break { "loop, block or switch" } else { "loop" };
            refuse!(Invalid, "`{}` needs a {around} around it", keyword.text)
        };
        self.m.position = keyword.position;
        let target = match (self.body.is_graph, op) {
            (false, _) => {
                self.m.mark(op, self.body.open[depth].construct);
                return Ok(());
            }
            (true, Op::Break) => self.nesting.break_target(Some(depth))?,
            (true, _) => self.nesting.continue_target(Some(depth))?,
        };
        self.nesting.jump(self.m, target)
    }

    pub(super) fn leave_function(&mut self) -> Result<()> {
        let keyword = self.take();
        let ty = self.m.function(self.body.function.unwrap_or_default()).result;
        let exit = match keyword.text {
            "discard" => Exit::Discard,
            "unreachable" => Exit::Unreachable,
            _ => Exit::Return((ty != Type::VOID).then(|| self.value_of(ty)).transpose()?),
        };
        self.m.position = keyword.position;
        match exit {
            _ if self.body.is_graph => return self.nesting.leave(self.m, exit),
            Exit::Return(result) => {
                _ = self.m.emit(Op::Return, Type::VOID, result.as_slice(), 0)?
            }
            Exit::Discard => _ = self.m.op(Op::Discard, &[])?,
            _ => self.body.ends_unreachable |= self.body.is_outermost(),
        }
        Ok(())
    }

    fn label(&mut self, word: Token<'a>) -> &mut Label<'a> {
        let flow = &mut self.nesting.flow;
        let new = || Label { block: flow.new_block(), first_use: word, is_placed: false };
        self.body.labels.entry(word.text).or_insert_with(new)
    }

    pub(super) fn place_label(&mut self, word: Token<'a>) -> Result<()> {
        if !self.body.is_graph {
            return Ok(());
        }
        self.m.position = word.position;
        let label = self.label(word);
        let (block, was_placed) = (label.block, std::mem::replace(&mut label.is_placed, true));
        ensure!(!was_placed, "the label `{}` is placed twice", word.text);
        self.nesting.place_label(self.m, block)
    }

    fn target(&mut self) -> Result<BlockId> {
        let word = self.word("a label")?;
        Ok(self.label(word).block)
    }

    pub(super) fn jump(&mut self) -> Result<()> {
        let position = self.take().position;
        if self.eat("[") {
            return self.jump_table(position);
        }
        let target = self.target()?;
        if self.at_statement_end() {
            return self.nesting.jump(self.m, target);
        }
        let wanted = self.choose("kind of condition", &[("if", true), ("unless", false)])?;
        let condition = self.value_of(Type::BOOL)?;
        self.m.position = position;
        self.nesting.jump_if(self.m, condition, wanted, target)
    }

    /// Without an `else`, an index that is not in the table runs on.
    fn jump_table(&mut self, position: u32) -> Result<()> {
        let targets = self.list("]", Self::target)?;
        if targets.len() > MOST_CASES {
            refuse!(Limit, "a table has over {MOST_CASES} labels");
        }
        self.expect("by")?;
        let (selector, next) = (self.selector()?, self.nesting.flow.new_block());
        let otherwise = if self.eat("else") { self.target()? } else { next };
        self.m.position = position;
        let flow = &mut self.nesting.flow;
        flow.add_edge(otherwise, 0);
        (0..).zip(targets).for_each(|(index, target)| flow.add_edge(target, index));
        flow.end_block(self.m, Exit::Switch(selector))?;
        flow.begin_block(self.m, next)
    }
}
