//! Random programs of a small register machine, and what walking one gives.

use crate::oracle::random::Random;

/// Registers that hold any bits.
pub const WORDS: usize = 5;
/// The components of a vector register that holds small whole floats.
pub const FLOATS: usize = 4;
pub const PREDICATES: usize = 3;
/// The words that a lane can store to. The last is for the trace of its blocks.
pub const SLOTS: usize = 8;
pub const TABLE: usize = 64;
/// The jumps back that a lane may take.
pub const FUEL: u32 = 12;

/// A predicate, and the value that it must have.
pub type Guard = Option<(usize, bool)>;

/// The destination comes first.
#[derive(Debug, Clone, Copy)]
pub enum Instruction {
    Constant(usize, u32),
    Move(usize, usize),
    Add(usize, usize, usize),
    Stir(usize, usize),
    SignedShift(usize, usize),
    Load(usize, usize),
    /// A word's low bits, as a float in a word.
    ToFloat(usize, usize),
    /// A float's bits.
    FromFloat(usize, usize),
    /// A word's low bits, into the floats under a mask.
    Spread(u32, usize),
    /// The floats, rotated by so many, are added to those under a mask.
    AddFloats(u32, usize),
    TestBit(usize, usize, u32),
    SignedLess(usize, usize, usize),
    FloatLess(usize, usize, usize),
    Either(usize, usize, usize),
    Store(usize, usize),
    Trace(u32),
    Exit,
}

/// How a block ends. Where it does not jump, it runs on into the next.
#[derive(Debug, Clone)]
pub enum Jump {
    None,
    To(Guard, usize),
    /// The same, from inside a predicated statement.
    Inside(Guard, usize),
    /// By a word's low bits.
    Table(usize, Vec<usize>),
}

#[derive(Debug, Clone)]
pub struct Block {
    pub code: Vec<(Guard, Instruction)>,
    pub jump: Jump,
}

#[derive(Debug, Clone)]
pub struct Program {
    pub seed: u64,
    /// A jump may also go to the end, which is one past the last.
    pub blocks: Vec<Block>,
}

fn instruction(random: &mut Random) -> Instruction {
    use Instruction::*;
    let [d, a, b] = [(); 3].map(|()| random.below(WORDS));
    let [f, g] = [(); 2].map(|()| random.below(FLOATS));
    let [p, q, r] = [(); 3].map(|()| random.below(PREDICATES));
    let (mask, bits) = (1 + random.below(15) as u32, random.bits() as u32);
    let choices = [
        Constant(d, bits >> (bits % 32)),
        Move(d, a),
        Add(d, a, b),
        Add(d, d, b),
        Stir(d, a),
        Stir(d, d),
        SignedShift(d, a),
        Load(d, a),
        Load(d, a),
        ToFloat(d, a),
        FromFloat(d, f),
        Spread(mask, a),
        AddFloats(mask, f),
        SignedLess(p, a, b),
        FloatLess(p, f, g),
        Either(p, q, r),
        Store(random.below(SLOTS - 1), a),
    ];
    random.pick(&choices)
}

fn guard(random: &mut Random) -> Guard {
    Some((random.below(PREDICATES), random.one_in(2)))
}

/// For each block, the first blocks of the loops around it, outermost first.
fn nested_loops(random: &mut Random, count: usize) -> Vec<Vec<usize>> {
    let mut open = Vec::new();
    let around = (0..count).map(|block| {
        while random.one_in(4) && open.pop().is_some() {}
        open.extend(random.one_in(5).then_some(block));
        open.clone()
    });
    around.chain([Vec::new()]).collect()
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let random = &mut Random::new(seed);
        let most = if random.one_in(40) { 300 } else { random.pick(&[4, 8, 8, 16, 16, 40]) };
        let (count, reach) = (2 + random.below(most), random.pick(&[3, 6, 20, 300]));
        let loops = random.one_in(2).then(|| nested_loops(random, count));
        let target = |random: &mut Random, from: usize| {
            let reach = if random.one_in(4) { reach } else { 3 };
            let ahead = (from + 1 + random.below(reach + 1)).min(count);
            match &loops {
                None if random.one_in(3) => from.saturating_sub(random.below(reach)),
                None => ahead,
                Some(loops) if random.one_in(3) && !loops[from].is_empty() => {
                    random.pick(&loops[from])
                }
                // A loop is entered at its first block only.
                Some(loops) => *loops[ahead].iter().find(|&&first| first > from).unwrap_or(&ahead),
            }
        };
        let block = |from: usize| {
            let mut code = Vec::new();
            // The others are empty or only test.
            if !random.one_in(4) {
                code.push((None, Instruction::Trace(from as u32 + 1)));
                for _ in 0..random.below(4) {
                    code.push((guard(random).filter(|_| random.one_in(4)), instruction(random)));
                }
                code.extend(random.one_in(12 + count).then(|| (guard(random), Instruction::Exit)));
            }
            let tested = guard(random);
            if let Some((predicate, _)) = tested.filter(|_| !random.one_in(4)) {
                let (word, bit) = (random.below(WORDS), random.below(12) as u32);
                code.push((None, Instruction::TestBit(predicate, word, bit)));
            }
            let jump = match random.below(12) {
                0 | 1 => Jump::None,
                2 => Jump::To(None, target(random, from)),
                3 => {
                    let targets = (0..1 + random.below(4)).map(|_| target(random, from)).collect();
                    Jump::Table(random.below(WORDS), targets)
                }
                4..=6 => Jump::Inside(tested, target(random, from)),
                _ => Jump::To(tested, target(random, from)),
            };
            Block { code, jump }
        };
        Self { seed, blocks: (0..count).map(block).collect() }
    }

    /// What a lane stores. Its last word register, the floats and the predicates start unwritten.
    pub fn walk(&self, lane: usize, table: &[u32]) -> [u32; SLOTS] {
        let mut state = State::default();
        (0..WORDS - 1).for_each(|word| state.words[word] = table[lane + 8 * word]);
        let (mut at, mut spent) = (0, 0);
        while let Some(Block { code, jump }) = self.blocks.get(at) {
            for &(guard, instruction) in code {
                if state.allows(guard) && !state.run(instruction, table) {
                    return state.slots;
                }
            }
            let goes_back = jump.goes_back(at);
            spent += u32::from(goes_back);
            let target = match jump {
                _ if goes_back && spent > FUEL => None,
                Jump::None => None,
                &(Jump::To(guard, target) | Jump::Inside(guard, target)) => {
                    state.allows(guard).then_some(target)
                }
                Jump::Table(word, targets) => targets.get(state.words[*word] as usize & 3).copied(),
            };
            at = target.unwrap_or(at + 1);
        }
        for instruction in self.ending() {
            state.run(instruction, table);
        }
        state.slots
    }

    /// What runs after the last block. It leaves some registers dead.
    pub fn ending(&self) -> impl Iterator<Item = Instruction> {
        let words = (0..WORDS).filter(|word| self.seed >> word & 1 != 0);
        let float =
            [Instruction::FromFloat(0, self.seed as usize % FLOATS), Instruction::Store(WORDS, 0)];
        words.map(|word| Instruction::Store(word, word)).chain(float).chain([Instruction::Exit])
    }
}

impl Jump {
    /// It then costs fuel, and without any is not taken.
    pub fn goes_back(&self, from: usize) -> bool {
        match self {
            Self::None => false,
            Self::To(_, target) | Self::Inside(_, target) => *target <= from,
            Self::Table(_, targets) => targets.iter().any(|&target| target <= from),
        }
    }
}

#[derive(Default)]
struct State {
    words: [u32; WORDS],
    floats: [f32; FLOATS],
    predicates: [bool; PREDICATES],
    trace: u32,
    slots: [u32; SLOTS],
}

impl State {
    fn allows(&self, guard: Guard) -> bool {
        guard.is_none_or(|(predicate, wanted)| self.predicates[predicate] == wanted)
    }

    /// Returns whether the lane goes on.
    fn run(&mut self, instruction: Instruction, table: &[u32]) -> bool {
        use Instruction::*;
        let Self { words: w, floats: f, predicates: p, .. } = self;
        let (old, under) = (*f, |mask: u32| (0..FLOATS).filter(move |lane| mask >> lane & 1 != 0));
        match instruction {
            Constant(d, bits) => w[d] = bits,
            Move(d, a) => w[d] = w[a],
            Add(d, a, b) => w[d] = w[a].wrapping_add(w[b]),
            Stir(d, a) => w[d] = (w[a] ^ w[a] >> 7).wrapping_mul(0x9e37_79b9),
            SignedShift(d, a) => w[d] = (w[a] as i32 >> 3) as u32,
            Load(d, a) => w[d] = table[w[a] as usize % TABLE],
            ToFloat(d, a) => w[d] = ((w[a] & 0xffff) as f32).to_bits(),
            FromFloat(d, a) => w[d] = f[a].to_bits(),
            Spread(mask, a) => under(mask).for_each(|lane| f[lane] = (w[a] & 0xff) as f32),
            AddFloats(mask, by) => {
                under(mask).for_each(|at| f[at] = (old[at] + old[(at + by) % FLOATS]).min(4096.0))
            }
            TestBit(d, a, bit) => p[d] = w[a] >> bit & 1 != 0,
            SignedLess(d, a, b) => p[d] = (w[a] as i32) < w[b] as i32,
            FloatLess(d, a, b) => p[d] = f[a] < f[b],
            Either(d, a, b) => p[d] = p[a] || !p[b],
            Store(slot, a) => self.slots[slot] = w[a],
            Trace(number) => self.trace = self.trace.wrapping_mul(31).wrapping_add(number),
            Exit => self.slots[SLOTS - 1] = self.trace,
        }
        !matches!(instruction, Exit)
    }
}
