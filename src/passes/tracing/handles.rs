//! The constant words that a handle is made of.

use super::moves::{DEPTH, Moves, STEPS, Step, Word};
use crate::HandleSource;
use crate::handles::HandlePart;
use crate::ir::{Module, Op, Value};

/// The most sources that branches can choose a handle from.
const CHOICES: usize = 8;

/// A handle is one of its sources.
#[derive(Debug)]
pub(super) struct Traced {
    pub sources: Vec<HandleSource>,
    /// For an array: the values and variables that the handle passes through.
    pub path: Vec<Value>,
}

struct Tracer<'a> {
    m: &'a Module,
    moves: &'a Moves,
    open: Vec<Word>,
    /// The outermost of the open variables that the trace has come back to.
    cycle: Option<usize>,
    steps: u32,
    path: Vec<Value>,
}

pub(super) fn trace(m: &Module, moves: &Moves, handle: Value) -> Option<Traced> {
    let mut tracer =
        Tracer { m, moves, open: Vec::new(), cycle: None, steps: STEPS, path: Vec::new() };
    let sources = tracer.trace((handle, 0), DEPTH).filter(|sources| !sources.is_empty())?;
    if sources.iter().all(|source| source.stride == 0) {
        return Some(Traced { sources, path: Vec::new() });
    }
    // The element's number takes the same way as the handle, which one integer can only do alone.
    let is_alone = |&value: &Value| match m[value].op {
        Op::Param | Op::Call => false,
        Op::Load => m.ty(value).is_scalar() || m[m.arg(value, 0)].op == Op::Bytes,
        _ => m.ty(value).is_scalar(),
    };
    (sources.len() == 1 && tracer.path.iter().all(is_alone))
        .then_some(Traced { sources, path: tracer.path })
}

impl Tracer<'_> {
    fn trace(&mut self, word: Word, depth: u32) -> Option<Vec<HandleSource>> {
        (self.steps, _) = (self.steps.checked_sub(1)?, depth.checked_sub(1)?);
        let start = self.path.len();
        self.path.push(word.0);
        let sources = self.step(word, depth)?;
        // A plain word that is ORed with an array's has no element's number to carry.
        if sources.first().is_some_and(|source| source.stride == 0) {
            self.path.truncate(start);
        }
        Some(sources)
    }

    fn step(&mut self, word: Word, depth: u32) -> Option<Vec<HandleSource>> {
        match self.moves.step(self.m, word) {
            Step::Constant(word, stride) => {
                let first = HandlePart { word, rotation: 0, mask: u32::MAX };
                Some(vec![HandleSource { first, second: None, stride: stride.unwrap_or(0) }])
            }
            Step::Same(sources) => self.any_of(&sources, depth),
            Step::Variable(variable, sources) => {
                if let Some(index) = self.open.iter().position(|&open| open == variable) {
                    self.cycle = Some(self.cycle.map_or(index, |earlier| earlier.min(index)));
                    return Some(Vec::new());
                }
                self.path.push(variable.0);
                self.open.push(variable);
                let found = self.any_of(&sources, depth);
                self.open.pop();
                self.cycle.take_if(|index| *index == self.open.len());
                found
            }
            Step::Computed if self.m.ty(word.0).bits() == 32 && self.m.ty(word.0).is_scalar() => {
                // A loop that changes the handle in each pass has no end of sources.
                let earlier = self.cycle.take();
                let found = self.computed(word.0, depth);
                std::mem::replace(&mut self.cycle, earlier).is_none().then_some(found?)
            }
            _ => None,
        }
    }

    fn any_of(&mut self, words: &[Word], depth: u32) -> Option<Vec<HandleSource>> {
        let mut all = Vec::new();
        for &word in words {
            all.extend(self.trace(word, depth - 1)?);
            all.sort_unstable();
            all.dedup();
        }
        (all.len() <= CHOICES).then_some(all)
    }

    fn computed(&mut self, value: Value, depth: u32) -> Option<Vec<HandleSource>> {
        use Op::*;
        let (m, args) = (self.m, self.m.args(value));
        let number = |index: usize| m.literal_bits(*args.get(index)?).map(|bits| bits as u32);
        let count = |index| number(index).filter(|&count| count < 32);
        let low_bits = |index| {
            number(index).map(|width| u32::MAX.checked_shr(32 - width.min(32)).unwrap_or(0))
        };
        // The bits of an operand, rotated left and masked.
        let mut bits = |index: usize, rotation: u32, mask: u32| {
            let change = |part: HandlePart| HandlePart {
                rotation: (part.rotation + rotation) % 32,
                mask: part.mask.rotate_left(rotation) & mask,
                ..part
            };
            let sources = self.trace((args[index], 0), depth - 1)?.into_iter();
            Some(Vec::from_iter(sources.map(|it| HandleSource {
                first: change(it.first),
                second: it.second.map(change),
                ..it
            })))
        };
        let is_unsigned = !m.ty(value).is_signed();
        match m[value].op {
            BitAnd => bits(0, 0, number(1)?),
            ShiftLeft | ShiftLeftMasked | ShiftLeftClamped => {
                bits(0, count(1)?, u32::MAX << count(1)?)
            }
            ShiftRight | ShiftRightMasked | ShiftRightClamped if is_unsigned => {
                bits(0, 32 - count(1)?, u32::MAX >> count(1)?)
            }
            FieldExtract | FieldExtractClamped if is_unsigned => {
                bits(0, 32 - count(1)?, u32::MAX >> count(1)? & low_bits(2)?)
            }
            BitOr => either(bits(0, 0, u32::MAX)?, bits(1, 0, u32::MAX)?),
            FieldInsert | FieldInsertClamped => {
                let field = low_bits(3)? << count(2)?;
                either(bits(0, 0, !field)?, bits(1, count(2)?, field)?)
            }
            _ => None,
        }
    }
}

/// The two ORed together.
fn either(left: Vec<HandleSource>, right: Vec<HandleSource>) -> Option<Vec<HandleSource>> {
    let pairs = left
        .iter()
        .flat_map(|&a| right.iter().map(move |&b| if b.stride == 0 { (a, b) } else { (b, a) }));
    let join = |(a, b): (HandleSource, HandleSource)| {
        (a.second.or(b.second).is_none() && b.stride == 0)
            .then_some(HandleSource { second: Some(b.first), ..a })
    };
    pairs.map(join).collect::<Option<Vec<_>>>().filter(|all| all.len() <= CHOICES)
}
