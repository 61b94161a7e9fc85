//! Statements: branches, counted loops, switches, exits from several of them, and jumps.

use super::Writer;
use super::memory::{Root, Use};
use crate::ir::Type;

/// What encloses a statement and can be left by name.
#[derive(Clone)]
pub enum Construct {
    Loop(String),
    Breakable(String),
    /// Labels that can be jumped to in any order, for as long as the variable is above 0.
    Labels(Vec<String>, String),
    /// It cannot be left: an `if` has no name, and a loop's continuing part ends in no exit.
    Arm,
    Continuing,
}

const DEEPEST: usize = 4;

impl Writer {
    pub fn statement(&mut self) {
        self.budget -= 1;
        let can_leave = !self.open.iter().any(|it| matches!(it, Construct::Continuing));
        match self.random.below(if self.open.len() < DEEPEST { 30 } else { 20 }) {
            0 | 1 => {
                let ty = self.any_type();
                self.variable(ty);
            }
            2..5 => {
                let (ty, depth) = (self.any_type(), 1 + self.random.below(3) as u32);
                let value = self.computed(&ty, depth);
                self.keep(ty, value);
            }
            5 => {
                // It may be used after stores to where it came from.
                let ty = self.any_type();
                let place = self.place(&ty, Use::Write);
                let value = self.define(&ty, vec![place]);
                self.keep(ty, value);
            }
            6 | 7 => self.any_row(),
            8 => self.reference(),
            9..12 if !self.functions.is_empty() => self.any_call(),
            12..15 if can_leave && (!self.open.is_empty() || self.random.one_in(4)) => {
                let condition = self.condition();
                self.line(format!("if {condition} {{"));
                self.scope(Self::exit);
                self.line("}");
            }
            20..24 => self.branch(can_leave),
            24..27 => self.counted_loop(),
            27 => self.switch(can_leave),
            28 | 29 if self.has_jumps && can_leave => self.labels(),
            28 => {
                let label = self.label();
                self.line(format!("{label}: block {{"));
                self.arm(Construct::Breakable(label), false);
                self.line("}");
            }
            _ => self.assignment(),
        }
    }

    fn condition(&mut self) -> String {
        match self.random.below(3) {
            0 => format!("({} & {}) == 0", self.varying_word(), 1 << self.random.below(2)),
            _ => self.value(&Type::BOOL.into(), 2),
        }
    }

    fn arm(&mut self, construct: Construct, may_leave: bool) {
        self.open.push(construct);
        self.scope(|writer| (0..1 + writer.random.below(2)).for_each(|_| writer.statement()));
        if may_leave && self.random.one_in(5) {
            self.scope(Self::exit);
        }
        self.open.pop();
    }

    /// Nothing may follow it in its arm.
    fn exit(&mut self) {
        let targets = self.open.iter().filter(|it| !matches!(it, Construct::Arm));
        let targets = Vec::from_iter(targets.cloned());
        if targets.is_empty() || self.random.one_in(8) {
            return self.return_statement();
        }
        match self.random.pick(&targets) {
            Construct::Loop(label) if self.random.one_in(2) => {
                self.line(format!("continue {label}"))
            }
            Construct::Loop(label) | Construct::Breakable(label) => {
                self.line(format!("break {label}"))
            }
            Construct::Labels(labels, fuel) => self.jump(&labels, &fuel),
            Construct::Arm | Construct::Continuing => unreachable!("these have no exits"),
        }
    }

    fn branch(&mut self, can_leave: bool) {
        let (condition, word) = (self.condition(), self.random.pick(&["if", "if", "unless"]));
        self.line(format!("{word} {condition} {{"));
        self.arm(Construct::Arm, can_leave);
        if self.random.one_in(5) {
            let lanes = self.seed_lanes(1);
            self.line(format!("}} else if (seed.{lanes} & 4) == 0 {{"));
            self.arm(Construct::Arm, can_leave);
        }
        if self.random.one_in(2) {
            self.line("} else {");
            self.arm(Construct::Arm, can_leave);
        }
        self.line("}");
    }

    fn counted_loop(&mut self) {
        let (counter, label) = (self.value_name(), self.label());
        let bound = match self.random.below(3) {
            0 => (1 + self.random.below(3)).to_string(),
            1 => format!("(seed.{} & 3)", self.seed_lanes(1)),
            _ => {
                let word = self.varying_word();
                self.define(&Type::UINT.into(), vec![format!("{word} & 3")])
            }
        };
        let test = format!("unless {counter} < {bound} {{ break {label} }}");
        let step = format!("{counter} = {counter} + 1");
        let (top, bottom) = match self.random.below(4) {
            0 => (vec![step, test], vec![]),
            1 => (vec![], vec![step, test]),
            _ => (vec![test], vec![step]),
        };
        self.line(format!("var {counter}: u32 = 0"));
        self.roots.push(Root::local(counter, Type::UINT.into(), Use::Read));
        self.line(format!("{label}: loop {{"));
        top.into_iter().for_each(|line| self.line(line));
        let can_leave = !self.open.iter().any(|it| matches!(it, Construct::Continuing));
        self.arm(Construct::Loop(label), can_leave);
        if !bottom.is_empty() {
            self.line("} continuing {");
            if self.random.one_in(4) {
                self.arm(Construct::Continuing, false);
            }
            bottom.into_iter().for_each(|line| self.line(line));
        }
        self.line("}");
    }

    fn switch(&mut self, can_leave: bool) {
        let (word, label) = (self.varying_word(), self.label());
        let (selector, mut cases) = match self.random.one_in(2) {
            true => (format!("{word} & 3"), vec!["0", "1", "2", "3", "default"]),
            false => (format!("bitcast({word} & 3):i32 - 1"), vec!["-1", "0", "1", "2", "default"]),
        };
        self.line(format!("{label}: switch {selector} {{"));
        for _ in 0..2 + self.random.below(2) {
            let count = if cases.len() > 3 { 1 + self.random.below(2) } else { 1 };
            let labels =
                Vec::from_iter((0..count).map(|_| cases.remove(self.random.below(cases.len()))));
            self.line(format!("case {}:", labels.join(", ")));
            let falls_through = self.random.one_in(3);
            self.arm(Construct::Breakable(label.clone()), can_leave && falls_through);
            if !falls_through {
                self.line(format!("break {label}"));
            }
        }
        self.line("}");
    }

    /// Any graph, with jumps into branches and loops that have several entries.
    fn labels(&mut self) {
        let labels = Vec::from_iter((0..2 + self.random.below(2)).map(|_| self.label()));
        let fuel = self.value_name();
        self.line(format!("var {fuel}: i32 = 4"));
        for label in &labels {
            if self.random.one_in(2) {
                self.scope(|writer| writer.jump(&labels, &fuel));
            }
            let is_inside = self.random.one_in(4);
            if is_inside {
                let lanes = self.seed_lanes(1);
                self.line(format!("if (seed.{lanes} & 1) == 0 {{"));
            }
            self.line(format!("{label}:"));
            self.arm(Construct::Labels(labels.clone(), fuel.clone()), false);
            if is_inside {
                self.line("}");
            }
        }
        self.scope(|writer| writer.jump(&labels, &fuel));
    }

    fn jump(&mut self, labels: &[String], fuel: &str) {
        let [first, second] = [(); 2].map(|()| self.random.pick(labels));
        let word = self.varying_word();
        self.line(format!("{fuel} = {fuel} - 1"));
        let form = self.random.below(4);
        self.line(match form {
            0 => format!("goto [{first}, {second}] by select({fuel} > 0, {word} & 3, 2u)"),
            1 => format!("goto {first} unless {fuel} <= 0 || ({word} & 2) == 0"),
            _ => format!("goto {first} if {fuel} > 0 && ({word} & 1) == 0"),
        });
    }
}
