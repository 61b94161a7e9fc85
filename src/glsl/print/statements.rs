//! Functions and statements.

use super::Printer;
use crate::error::Result;
use crate::glsl::plan::{Kind, LoopHeader, Statement};
use crate::ir::{Effect, Flags, FunctionId, ModeFlags, Op, Passing, Precedence, Value};

/// Deeper statements are indented no further, so that the text stays in proportion to the code.
const SPACES: &str = "                                                                                                ";

impl Printer<'_> {
    pub fn function(&mut self, function: FunctionId) -> Result<()> {
        let m = self.m;
        self.out.push('\n');
        self.ty(m.function(function).result);
        self.out.push(' ');
        self.put(self.names.function(function));
        self.out.push('(');
        self.list(m.params(function), |printer, &param| {
            printer.put(match m[param].passing() {
                Passing::In => "",
                Passing::Out => "out ",
                Passing::Reference => "inout ",
            });
            printer.declarator(param);
        });
        self.out.push(')');
        let flags = m.entry().modes.flags;
        if function == m.entry().function {
            // The grammar has room for one list of attributes.
            let has = |flag| flags.contains(flag);
            self.put(
                match (has(ModeFlags::UNIFORM_CONTROL_FLOW), has(ModeFlags::MAXIMAL_RECONVERGENCE))
                {
                    (true, true) => " [[subgroup_uniform_control_flow, maximally_reconverges]]",
                    (true, false) => " [[subgroup_uniform_control_flow]]",
                    (false, true) => " [[maximally_reconverges]]",
                    (false, false) => "",
                },
            );
        }
        self.put(" {\n");
        self.indent = 1;
        let statements = &self.plan.statements;
        for (index, statement) in
            statements.iter().enumerate().filter(|(_, statement)| !statement.is_hidden)
        {
            let op = m[statement.value].op;
            if op.is_structure() {
                self.structure(index);
            } else if op != Op::Return
                || index + 1 < statements.len()
                || !m.args(statement.value).is_empty()
            {
                self.start_line(statement.value);
                self.simple(statement);
                self.put(";\n");
            }
            self.check_length()?;
        }
        self.put("}\n");
        Ok(())
    }

    fn start_line(&mut self, value: Value) {
        self.lines.push((self.out.len() as u32, value));
        let end = self.out.len() + SPACES.len().min(4 * self.indent);
        // A copy of a fixed length is the quicker.
        self.put(SPACES);
        self.out.truncate(end);
    }

    fn declarator(&mut self, value: Value) {
        let inst = &self.m[value];
        if inst.flags.contains(Flags::PRECISE) {
            self.put("precise ");
        }
        self.put(self.names.ty(inst.ty));
        self.out.push(' ');
        self.name(value);
        self.sizes(inst.ty);
    }

    /// A statement that opens nothing, without its semicolon.
    fn simple(&mut self, statement: &Statement) {
        let (m, value) = (self.m, statement.value);
        match statement.kind {
            Kind::Declare { zeroed } => {
                self.declarator(value);
                if zeroed {
                    self.put(" = ");
                    self.zero(m.ty(value));
                }
                return;
            }
            Kind::Initialize => {
                self.declarator(m.arg(value, 0));
                self.put(" = ");
                return self.stored_value(value);
            }
            _ if m[value].op.is_store() => return self.store(value),
            Kind::Define => self.declarator(value),
            _ => self.name(value),
        }
        if self.names.has_name(value) {
            self.put(" = ");
            return self.right_side(value, true);
        }
        self.definition(value, Precedence::Conditional);
    }

    /// The condition under which an `If` runs its first arm, or under which it does not.
    fn condition(&mut self, construct: Value, runs: bool) {
        let condition = self.m.arg(construct, 0);
        match self.m[construct].flags.contains(Flags::NEGATED) == runs {
            true if self.negations_saved(condition) >= 0 => {
                self.opposite(condition, Precedence::Conditional)
            }
            true => self.negation(condition, Precedence::Conditional),
            false => self.value(condition),
        }
    }

    /// How many fewer `!` there are when each part of an `&&` or `||` is negated by itself.
    fn negations_saved(&self, condition: Value) -> i32 {
        let args = self.m.args(condition);
        let on_integers = || self.m.ty(args[0]).is_integer();
        match self.folded(condition) {
            Some(Op::And | Op::Or) => args.iter().map(|&part| self.negations_saved(part)).sum(),
            Some(Op::Not) => -self.negations_saved(args[0]),
            Some(Op::Equal | Op::NotEqual) => 0,
            Some(Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual) if on_integers() => 0,
            _ => -1,
        }
    }

    /// A negation by De Morgan's laws. The size of an expression bounds the recursion.
    fn opposite(&mut self, condition: Value, least: Precedence) {
        let (symbol, own) = match self.folded(condition) {
            Some(Op::And) => (" || ", Precedence::LogicalOr),
            Some(Op::Or) => (" && ", Precedence::LogicalAnd),
            _ if least == Precedence::Conditional => return self.negation(condition, least),
            _ => return self.negation(condition, Precedence::Equality),
        };
        // `&&` and `||` are never mixed without parentheses.
        let is_enclosed = least != Precedence::Conditional && least != own;
        self.put(if is_enclosed { "(" } else { "" });
        self.opposite(self.m.arg(condition, 0), own);
        self.put(symbol);
        self.opposite(self.m.arg(condition, 1), own);
        self.put(if is_enclosed { ")" } else { "" });
    }

    fn structure(&mut self, index: usize) {
        let (m, statements) = (self.m, &self.plan.statements);
        let Statement { value, kind, .. } = statements[index];
        let op = m[value].op;
        let construct = if op.opens_construct() { op } else { m[m.arg(value, 0)].op };
        if construct == Op::Switch
            && op != Op::Switch
            && m[statements[index - 1].value].op != Op::Switch
        {
            self.end_case(index);
        }
        self.indent -= usize::from(matches!(op, Op::Else | Op::End));
        self.start_line(value);
        match (op, kind) {
            (Op::Case, _) => {
                self.braced_cases.push(kind == Kind::BracedCase);
                self.labels(value);
                self.put(if kind == Kind::BracedCase { " {\n" } else { "\n" });
                self.indent += 1;
                return;
            }
            (Op::End, Kind::Loop(header)) if self.plan.loops[header].test_after.is_some() => {
                self.put("} while (");
                let LoopHeader { steps, test_after, .. } = &self.plan.loops[header];
                for step in &statements[steps.clone()] {
                    self.simple(step);
                    self.put(", ");
                }
                test_after.inspect(|&test| self.condition(statements[test].value, false));
                return self.put(");\n");
            }
            (Op::End, _) => {
                return self.put(if construct == Op::Block { "} while (false);\n" } else { "}\n" });
            }
            (Op::If, _) | (Op::Else, Kind::ElseIf) => {
                self.put(if op == Op::If { "if (" } else { "} else if (" });
                self.condition(statements[index + usize::from(op == Op::Else)].value, true);
                self.out.push(')');
            }
            (Op::Else, _) => self.put("} else"),
            (Op::Switch, _) => self.call("switch ", m.args(value)),
            (_, Kind::Loop(header)) => self.loop_header(&self.plan.loops[header]),
            _ => self.put("do"),
        }
        self.put(" {\n");
        self.indent += 1;
    }

    /// GLSL wants a statement after the last label.
    fn end_case(&mut self, index: usize) {
        let (value, before) =
            (self.plan.statements[index].value, self.plan.statements[index - 1].value);
        if self.m[value].op == Op::End && self.m[before].op.row().effect != Effect::Leaves {
            self.start_line(value);
            self.put("break;\n");
        }
        self.indent -= 1;
        if self.braced_cases.pop() == Some(true) {
            self.start_line(value);
            self.put("}\n");
        }
    }

    fn labels(&mut self, case: Value) {
        let labels = self.m.args(case)[1..].iter().map(Some);
        for (index, label) in
            labels.chain((self.m[case].immediate == 1).then_some(None)).enumerate()
        {
            if index > 0 {
                self.out.push('\n');
                self.start_line(case);
            }
            self.put(if label.is_some() { "case " } else { "default" });
            label.inspect(|&&label| self.value(label));
            self.out.push(':');
        }
    }

    fn loop_header(&mut self, header: &LoopHeader) {
        let statements = &self.plan.statements;
        let test = header.test_before.map(|test| statements[test].value);
        if header.test_after.is_some() {
            return self.put("do");
        }
        if header.steps.is_empty() {
            self.put("while (");
            match test {
                Some(test) => self.condition(test, false),
                None => self.put("true"),
            }
            return self.out.push(')');
        }
        self.put("for (");
        header.init.inspect(|&init| self.simple(&statements[init]));
        self.put(if test.is_some() { "; " } else { ";" });
        test.inspect(|&test| self.condition(test, false));
        self.put("; ");
        self.list(&statements[header.steps.clone()], Self::simple);
        self.out.push(')');
    }
}
