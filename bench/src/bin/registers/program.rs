//! Seeded fragment shaders for a scalar register machine like a console's.

pub const REGISTERS: usize = 32;
pub const PREDICATES: usize = 4;

#[derive(Clone, Copy)]
pub enum Source {
    Register(usize),
    /// A byte offset in the constant buffer.
    Constant(u32),
    Immediate(f32),
}

#[derive(Clone, Copy)]
pub enum Action {
    Move(usize, Source),
    Add(usize, [Source; 2]),
    Multiply(usize, [Source; 2]),
    Fma(usize, [Source; 3]),
    InverseRoot(usize, Source),
    Truncate(usize, Source),
    AddInteger(usize, usize, i32),
    ShiftLeft(usize, usize, i32),
    /// From the constant buffer, at the offset in a register.
    LoadConstant(usize, usize),
    LoadInput(usize, u32),
    StoreOutput(u32, usize),
    /// Into two neighbouring registers.
    Sample(usize, [usize; 2], u32),
    SetLess(usize, [Source; 2]),
    SetLessInteger(usize, usize, i32),
    Jump(usize),
}

#[derive(Clone, Copy)]
pub struct Instruction {
    pub predicate: Option<usize>,
    pub action: Action,
    pub is_target: bool,
}

impl Instruction {
    /// The instructions that SPIR-V needs for it at least: the operation, a load for each register
    /// or predicate, an access chain and a load for each constant or input, and a store.
    pub fn steps(&self) -> usize {
        let loads = |sources: &[Source]| -> usize {
            let each = sources.iter().map(|source| match source {
                Source::Immediate(_) => 0,
                Source::Register(_) => 1,
                Source::Constant(_) => 2,
            });
            each.sum()
        };
        let own = match self.action {
            Action::Move(_, x) => loads(&[x]) + 1,
            Action::InverseRoot(_, x) | Action::Truncate(_, x) => loads(&[x]) + 2,
            Action::Add(_, sources)
            | Action::Multiply(_, sources)
            | Action::SetLess(_, sources) => loads(&sources) + 2,
            Action::Fma(_, sources) => loads(&sources) + 2,
            Action::LoadConstant(..) => 4,
            Action::Sample(..) => 9,
            Action::Jump(_) => 1,
            _ => 3,
        };
        own + 2 * usize::from(self.predicate.is_some())
    }
}

struct Writer {
    code: Vec<Instruction>,
    random: u64,
    /// The latest results. Each instruction uses the last, so that almost no code is dead.
    recent: [usize; 4],
    next_is_target: bool,
}

/// About one instruction in 16 is a jump and one in 10 is predicated.
pub fn generate(length: usize) -> Vec<Instruction> {
    let mut writer = Writer { code: Vec::new(), random: 1, recent: [0; 4], next_is_target: false };
    while writer.code.len() < length {
        writer.statement(0);
    }
    for (component, register) in (0..).zip(writer.recent) {
        writer.put(None, Action::StoreOutput(component, register));
    }
    writer.code
}

impl Writer {
    fn below(&mut self, end: usize) -> usize {
        self.random =
            self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 33) as usize % end
    }

    fn put(&mut self, predicate: Option<usize>, action: Action) -> usize {
        let is_target = std::mem::take(&mut self.next_is_target);
        self.code.push(Instruction { predicate, action, is_target });
        self.code.len() - 1
    }

    /// Aims a jump at the next instruction.
    fn land(&mut self, jump: usize) {
        self.code[jump].action = Action::Jump(self.code.len());
        self.next_is_target = true;
    }

    /// The last four registers are for addresses and loop counters.
    fn target(&mut self) -> usize {
        self.recent.rotate_right(1);
        self.recent[0] = self.below(REGISTERS - 5);
        self.recent[0]
    }

    fn source(&mut self) -> Source {
        match self.below(8) {
            0..3 => Source::Register(self.recent[self.below(4)]),
            3..5 => Source::Register(self.below(REGISTERS - 4)),
            5..7 => Source::Constant(4 * self.below(96) as u32),
            _ => Source::Immediate(self.below(64) as f32 / 8.0),
        }
    }

    fn test(&mut self) -> usize {
        let (predicate, sources) =
            (self.below(PREDICATES), [Source::Register(self.recent[0]), self.source()]);
        self.put(None, Action::SetLess(predicate, sources));
        predicate
    }

    fn arithmetic(&mut self, predicate: Option<usize>) {
        let (last, [a, b, c]) =
            (self.recent[0], [Source::Register(self.recent[0]), self.source(), self.source()]);
        let (kind, address) = (self.below(32), REGISTERS - 4);
        let target = self.target();
        let action = match kind {
            0..10 => Action::Fma(target, [a, b, c]),
            10..17 => Action::Multiply(target, [a, b]),
            17..23 => Action::Add(target, [a, b]),
            23..25 => Action::Move(target, a),
            25 => Action::InverseRoot(target, a),
            26 => {
                self.put(predicate, Action::Truncate(address, a));
                self.put(predicate, Action::ShiftLeft(address, address, 4));
                Action::LoadConstant(target, address)
            }
            27 => Action::Sample(target, [last, self.recent[2]], self.below(4) as u32),
            _ => {
                let component = self.below(32) as u32;
                self.put(predicate, Action::LoadInput(address, component));
                Action::Fma(target, [a, Source::Register(address), b])
            }
        };
        self.put(predicate, action);
    }

    fn body(&mut self, depth: usize) {
        for _ in 0..2 + self.below(5) {
            self.statement(depth + 1);
        }
    }

    fn statement(&mut self, depth: usize) {
        match self.below(if depth < 3 { 48 } else { 44 }) {
            0..41 => self.arithmetic(None),
            41..44 => {
                let predicate = Some(self.test());
                (0..1 + self.below(2)).for_each(|_| self.arithmetic(predicate));
            }
            kind @ 44..47 => {
                let predicate = Some(self.test());
                let mut jump = self.put(predicate, Action::Jump(0));
                self.body(depth);
                if kind == 46 {
                    let over = self.put(None, Action::Jump(0));
                    self.land(std::mem::replace(&mut jump, over));
                    self.body(depth);
                }
                self.land(jump);
            }
            _ => {
                let counter = REGISTERS - 1 - depth;
                self.put(None, Action::Move(counter, Source::Immediate(0.0)));
                let start = self.code.len();
                self.next_is_target = true;
                self.body(depth);
                let predicate = Some(self.test());
                let exit = self.put(predicate, Action::Jump(0));
                self.put(None, Action::AddInteger(counter, counter, 1));
                self.put(None, Action::SetLessInteger(0, counter, 8));
                self.put(Some(0), Action::Jump(start));
                self.land(exit);
            }
        }
    }
}
