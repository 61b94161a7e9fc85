//! Random SSA code for a graph: its assembly, and its meaning.

use std::fmt::Write;

use super::shape::Node;
use crate::random::Random;

/// How many backward branches an invocation may pass before every loop is left.
const STEP_BUDGET: u32 = 12;

type Value = usize;
/// The instruction, and its meaning with Booleans as 0 and 1.
type Operation = (&'static str, fn(u32, u32) -> u32);

const ADD: Operation = ("OpIAdd %u32", u32::wrapping_add);
const MULTIPLY: Operation = ("OpIMul %u32", u32::wrapping_mul);
const SUBTRACT: Operation = ("OpISub %u32", u32::wrapping_sub);
const XOR: Operation = ("OpBitwiseXor %u32", |a, b| a ^ b);
const MODULO: Operation = ("OpUMod %u32", |a, b| a % b);
const LESS: Operation = ("OpULessThan %bool", |a, b| (a < b).into());
const AT_LEAST: Operation = ("OpUGreaterThanEqual %bool", |a, b| (a >= b).into());
const AND: Operation = ("OpLogicalAnd %bool", |a, b| a & b);
const OR: Operation = ("OpLogicalOr %bool", |a, b| a | b);

enum Instruction {
    Parameter(usize),
    Constant(u32),
    /// The type, and a value for each predecessor.
    Phi(&'static str, Vec<(usize, Value)>),
    Binary(Operation, Value, Value),
    Select(Value, Value, Value),
    LoadTrace,
    StoreTrace(Value),
}

/// What a block can use.
#[derive(Clone, Default)]
struct Scope {
    numbers: Vec<Value>,
    conditions: Vec<Value>,
    steps: Value,
}

#[derive(Default)]
struct Block {
    phis: Vec<Value>,
    body: Vec<Value>,
    /// The result, condition or selector.
    operand: Value,
    at_end: Scope,
}

/// A function of three words, which also changes the private variable that holds the trace.
pub struct Function {
    nodes: Vec<Node>,
    blocks: Vec<Block>,
    instructions: Vec<Instruction>,
}

impl Function {
    pub fn new(nodes: Vec<Node>, random: &mut Random) -> Self {
        let mut instructions = Vec::from([0, 1, 2].map(Instruction::Parameter));
        instructions.push(Instruction::Constant(0));
        let mut function = Self { nodes, blocks: Vec::new(), instructions };
        for block in 0..function.nodes.len() {
            function.add_block(block, random);
        }
        for block in 0..function.nodes.len() {
            function.fill_phis(block, random);
        }
        function
    }

    fn predecessors(&self, block: usize) -> Vec<usize> {
        (0..self.nodes.len()).filter(|&from| self.nodes[from].targets.contains(&block)).collect()
    }

    fn is_reachable(&self, block: usize, avoiding: Option<usize>) -> bool {
        let (mut seen, mut pending) = (Vec::from_iter(avoiding), vec![0]);
        while let Some(next) = pending.pop() {
            if !seen.contains(&next) {
                seen.push(next);
                pending.extend(&self.nodes[next].targets);
            }
        }
        seen.contains(&block)
    }

    fn value(&mut self, instruction: Instruction) -> Value {
        self.instructions.push(instruction);
        self.instructions.len() - 1
    }

    fn emit(&mut self, instruction: Instruction) -> Value {
        let is_phi = matches!(instruction, Instruction::Phi(..));
        let value = self.value(instruction);
        let block = self.blocks.last_mut().unwrap();
        if is_phi { &mut block.phis } else { &mut block.body }.push(value);
        value
    }

    fn with_constant(&mut self, operation: Operation, value: Value, constant: u32) -> Value {
        let constant = self.value(Instruction::Constant(constant));
        self.emit(Instruction::Binary(operation, value, constant))
    }

    fn add_block(&mut self, block: usize, random: &mut Random) {
        let is_reachable = self.is_reachable(block, None);
        let dominator = (0..block).rfind(|&d| is_reachable && !self.is_reachable(block, Some(d)));
        let mut scope = match dominator {
            Some(dominator) => self.blocks[dominator].at_end.clone(),
            None => Scope { numbers: vec![0, 1, 2], conditions: Vec::new(), steps: 3 },
        };
        self.blocks.push(Block::default());
        if self.predecessors(block).len() > 1 {
            scope.steps = self.emit(Instruction::Phi("%u32", Vec::new()));
            for _ in 0..random.below(4) {
                scope.numbers.push(self.emit(Instruction::Phi("%u32", Vec::new())));
            }
            if random.one_in(3) {
                scope.conditions.push(self.emit(Instruction::Phi("%bool", Vec::new())));
            }
        }
        for _ in 0..random.pick(&[0, 0, 1, 2, 4]) {
            self.add_statement(&mut scope, random);
        }
        if self.nodes[block].targets.iter().any(|&target| target <= block) {
            scope.steps = self.with_constant(ADD, scope.steps, 1);
        }
        self.blocks[block].operand = self.branch_operand(block, &mut scope, random);
        self.blocks[block].at_end = scope;
    }

    fn add_statement(&mut self, scope: &mut Scope, random: &mut Random) {
        let [a, b] = [(); 2].map(|()| recent(&scope.numbers, random));
        let number = match random.below(8) {
            0..3 => {
                let trace = self.emit(Instruction::LoadTrace);
                let scaled = self.with_constant(MULTIPLY, trace, random.bits() as u32 | 1);
                let mixed = self.emit(Instruction::Binary(ADD, scaled, a));
                self.emit(Instruction::StoreTrace(mixed));
                return;
            }
            3 => self.emit(Instruction::LoadTrace),
            4 => {
                let condition = self.condition(scope, random);
                self.emit(Instruction::Select(condition, a, b))
            }
            _ if a == b => self.with_constant(ADD, a, random.bits() as u32),
            _ => self.emit(Instruction::Binary(random.pick(&[ADD, SUBTRACT, XOR]), a, b)),
        };
        scope.numbers.push(number);
    }

    fn condition(&mut self, scope: &mut Scope, random: &mut Random) -> Value {
        if !scope.conditions.is_empty() && random.one_in(4) {
            return recent(&scope.conditions, random);
        }
        let number = recent(&scope.numbers, random);
        let scrambled = self.with_constant(MULTIPLY, number, random.bits() as u32 | 1);
        let condition = self.with_constant(random.pick(&[LESS, AT_LEAST]), scrambled, 1 << 31);
        scope.conditions.push(condition);
        condition
    }

    fn branch_operand(&mut self, block: usize, scope: &mut Scope, random: &mut Random) -> Value {
        let Node { targets, is_switch, escape, .. } = self.nodes[block].clone();
        let number = recent(&scope.numbers, random);
        if is_switch {
            let selector = self.with_constant(MODULO, number, targets.len() as u32 + 1);
            let Some(escape) = escape else { return selector };
            let may_go_on = self.with_constant(LESS, scope.steps, STEP_BUDGET);
            let escape = self.value(Instruction::Constant(escape as u32));
            return self.emit(Instruction::Select(may_go_on, selector, escape));
        }
        match escape {
            _ if targets.len() < 2 => number,
            None => self.condition(scope, random),
            Some(escape) => {
                let (compare, combine) = [(AT_LEAST, OR), (LESS, AND)][escape];
                let limit = 1 + random.below(STEP_BUDGET as usize) as u32;
                let budget = self.with_constant(compare, scope.steps, limit);
                if random.one_in(2) {
                    return budget;
                }
                let condition = self.condition(scope, random);
                self.emit(Instruction::Binary(combine, budget, condition))
            }
        }
    }

    fn fill_phis(&mut self, block: usize, random: &mut Random) {
        for (position, phi) in self.blocks[block].phis.clone().into_iter().enumerate() {
            let Instruction::Phi(ty, _) = self.instructions[phi] else { unreachable!() };
            let mut sources = Vec::new();
            for from in self.predecessors(block) {
                let scope = &self.blocks[from].at_end;
                let choices = if ty == "%bool" { &scope.conditions } else { &scope.numbers };
                let value = if position == 0 {
                    scope.steps
                } else if !choices.is_empty() && !random.one_in(8) {
                    recent(choices, random)
                } else if ty == "%bool" {
                    // Made in the predecessor, which may have no condition of its own.
                    let comparison = self.value(Instruction::Binary(LESS, random.below(3), 1));
                    self.blocks[from].body.push(comparison);
                    comparison
                } else {
                    self.value(Instruction::Constant(random.below(3) as u32))
                };
                sources.push((from, value));
            }
            self.instructions[phi] = Instruction::Phi(ty, sources);
        }
    }

    /// The result and the trace.
    pub fn walk(&self, arguments: &[u32]) -> [u32; 2] {
        let mut values = Vec::from_iter(self.instructions.iter().map(|known| match *known {
            Instruction::Parameter(index) => arguments[index],
            Instruction::Constant(constant) => constant,
            _ => 0,
        }));
        let (mut previous, mut current, mut trace) = (0, 0, 1);
        loop {
            let (node, block) = (&self.nodes[current], &self.blocks[current]);
            let on_entry = values.clone();
            for &value in block.phis.iter().chain(&block.body) {
                values[value] = match self.instructions[value] {
                    Instruction::Phi(_, ref sources) => {
                        on_entry[sources.iter().find(|source| source.0 == previous).unwrap().1]
                    }
                    Instruction::Binary((_, compute), a, b) => compute(values[a], values[b]),
                    Instruction::Select(test, a, b) => values[[b, a][values[test] as usize]],
                    Instruction::LoadTrace => trace,
                    Instruction::StoreTrace(source) => {
                        trace = values[source];
                        continue;
                    }
                    Instruction::Parameter(_) | Instruction::Constant(_) => unreachable!(),
                };
            }
            let operand = values[block.operand];
            previous = current;
            current = match node.targets[..] {
                [] => return [operand, trace],
                [default, ..] if node.is_switch => {
                    node.targets.get(operand as usize).copied().unwrap_or(default)
                }
                [next] => next,
                _ => node.targets[usize::from(operand == 0)],
            };
        }
    }

    fn name(&self, value: Value) -> String {
        match self.instructions[value] {
            Instruction::Constant(constant) => format!("%u32_{constant}"),
            _ => format!("%v{value}"),
        }
    }

    /// Defines `%walk`.
    pub fn assembly(&self, with_merges: bool) -> String {
        let mut text = String::from("%walk = OpFunction %u32 None %fn_u32_u32_u32_u32\n");
        (0..3).for_each(|parameter| text += &self.statement(parameter));
        for (number, (node, block)) in self.nodes.iter().zip(&self.blocks).enumerate() {
            writeln!(text, "%b{number} = OpLabel").unwrap();
            block.phis.iter().chain(&block.body).for_each(|&value| text += &self.statement(value));
            text += &match (node.merge.filter(|_| with_merges), node.continue_target) {
                (Some(merge), Some(next)) => format!("OpLoopMerge %b{merge} %b{next} None\n"),
                (Some(merge), None) => format!("OpSelectionMerge %b{merge} None\n"),
                (None, _) => String::new(),
            };
            let operand = self.name(block.operand);
            text += &match node.targets[..] {
                [] => format!("OpReturnValue {operand}\n"),
                [default, ref cases @ ..] if node.is_switch => {
                    let cases = (1..).zip(cases).map(|(case, to)| format!(" {case} %b{to}"));
                    format!("OpSwitch {operand} %b{default}{}\n", String::from_iter(cases))
                }
                [next] => format!("OpBranch %b{next}\n"),
                [yes, no, ..] => format!("OpBranchConditional {operand} %b{yes} %b{no}\n"),
            };
        }
        text + "OpFunctionEnd"
    }

    fn statement(&self, value: Value) -> String {
        let name = |value| self.name(value);
        let definition = match self.instructions[value] {
            Instruction::Parameter(_) => "OpFunctionParameter %u32".into(),
            Instruction::Phi(ty, ref sources) => {
                let sources = sources.iter().map(|&(from, v)| format!(" {} %b{from}", name(v)));
                format!("OpPhi {ty}{}", String::from_iter(sources))
            }
            Instruction::Binary((op, _), a, b) => format!("{op} {} {}", name(a), name(b)),
            Instruction::Select(test, a, b) => {
                format!("OpSelect %u32 {} {} {}", name(test), name(a), name(b))
            }
            Instruction::LoadTrace => "OpLoad %u32 %private_u32".into(),
            Instruction::StoreTrace(v) => return format!("OpStore %private_u32 {}\n", name(v)),
            Instruction::Constant(_) => unreachable!(),
        };
        format!("{} = {definition}\n", name(value))
    }
}

/// Favours the last values, so that few results go unused.
fn recent(values: &[Value], random: &mut Random) -> Value {
    let window = if random.one_in(4) { values.len() } else { values.len().min(4) };
    random.pick(&values[values.len() - window..])
}
