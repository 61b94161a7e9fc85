//! Accesses of every width, at every form of offset, against arrays of bytes.

#[path = "../../compute/random.rs"]
#[allow(dead_code, clippy::duplicate_mod, reason = "several suites use a part")]
mod random;

use super::scaffold::*;
use crate::Builder;
use crate::builder::{Operand, Type, Variable};
use crate::harness::bytes;
use crate::oracle::kit::{Case, register};
use random::{Random, for_each_seed};

register!(every_width, slots, one_word_in_several_types, small_stores_under_contention);

const SIZE: u32 = 192;
/// A carry lies within the piece, and its start is no multiple of the host's alignment.
const ADDRESS: u64 = 0x1_ffff_ff94;
const PADDING: usize = ADDRESS as usize % 256;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Space {
    Constant,
    Storage,
    Shared,
    Local,
    Traced,
    Searched,
}

const SPACES: [Space; 6] =
    [Space::Constant, Space::Storage, Space::Shared, Space::Local, Space::Traced, Space::Searched];

/// A type in memory, the type of its value, and its bytes.
const WIDTHS: [(Type, Type, u32); 16] = [
    (Type::UINT8, Type::UINT, 1),
    (Type::INT8, Type::INT, 1),
    (Type::UINT16, Type::UINT, 2),
    (Type::INT16, Type::INT, 2),
    (Type::UINT, Type::UINT, 4),
    (Type::INT, Type::INT, 4),
    (Type::FLOAT, Type::FLOAT, 4),
    (Type::UVEC2, Type::UVEC2, 8),
    (Type::UINT64, Type::UINT64, 8),
    (Type::INT64, Type::INT64, 8),
    (Type::DOUBLE, Type::DOUBLE, 8),
    (Type::IVEC3, Type::IVEC3, 12),
    (Type::UVEC4, Type::UVEC4, 16),
    (Type::VEC4, Type::VEC4, 16),
    (Type::DOUBLE.vector(2), Type::DOUBLE.vector(2), 16),
    (Type::INT64.vector(2), Type::INT64.vector(2), 16),
];

/// How an offset is spelled.
#[derive(Debug, Clone, Copy)]
enum Form {
    Fixed,
    Arbitrary,
    /// An index times this, plus what is left and so many elements more.
    Scaled(u32, i32),
}

const FORMS: [Form; 9] = [
    Form::Fixed,
    Form::Arbitrary,
    Form::Scaled(1, 3),
    Form::Scaled(2, 0),
    Form::Scaled(4, 0),
    Form::Scaled(4, -5),
    Form::Scaled(12, 20),
    Form::Scaled(16, -2),
    Form::Scaled(32, 1),
];

#[derive(Debug, Clone, Copy)]
struct Access {
    space: Space,
    width: (Type, Type, u32),
    form: Form,
    offset: u32,
    /// A store takes its value from this offset of the constant buffer.
    source: Option<u32>,
}

impl Access {
    fn spell(self, b: &Builder) -> Operand {
        match self.form {
            Form::Fixed => self.offset.into(),
            Form::Arbitrary => unknown(b, self.offset).into(),
            Form::Scaled(stride, elements) => {
                let index = (self.offset / stride) as i32 - elements;
                let (register, rest) = (b.register(), self.offset as i32 - index * stride as i32);
                b.set(register, unknown(b, index as u32));
                let scaled = match stride.is_power_of_two() {
                    true => b.shift_left(b.as_int(register), stride.ilog2()),
                    false => b.mul(b.as_int(register), stride),
                };
                b.add(scaled, rest).into()
            }
        }
    }

    fn place(self, b: &Builder) -> Variable {
        let (offset, ty) = (self.spell(b), self.width.0);
        let global = |low, high| {
            let sum = b.add_with_flags(low, offset, false);
            b.global_memory(sum.value, b.add_with_flags(high, 0, sum.carry).value, ty)
        };
        match self.space {
            Space::Constant => b.constant_memory(0, offset, ty),
            Space::Storage => b.storage_memory(1, offset, ty),
            Space::Shared => b.shared_memory(offset, ty),
            Space::Local => b.local_memory(offset, ty),
            Space::Traced => global(constant(b, 1, 0), constant(b, 1, 4)),
            Space::Searched => global(unknown(b, ADDRESS as u32), unknown(b, 1)),
        }
    }

    fn bytes(self) -> std::ops::Range<usize> {
        let start = self.offset & !(self.width.2.min(4) - 1);
        start as usize..(start + self.width.2) as usize
    }
}

fn run_accesses(contents: &[u32], accesses: &[Access]) -> Case {
    let initial = bytes(contents);
    let memory_of = |space| (space as usize).min(Space::Traced as usize);
    let mut memories = vec![initial.clone(); 5];
    let mut loaded = Vec::new();
    for access in accesses {
        let (memory, size) = (&mut memories[memory_of(access.space)], access.width.2 as usize);
        if let Some(source) = access.source {
            memory[access.bytes()].copy_from_slice(&initial[source as usize..][..size]);
            continue;
        }
        let mut value = memory[access.bytes()].to_vec();
        let is_negative = access.width.1 == Type::INT && value[size - 1] >= 0x80;
        value.resize(size.max(4), if is_negative { 0xff } else { 0 });
        loaded.push(Vec::from_iter(value.as_chunks().0.iter().copied().map(u32::from_le_bytes)));
    }
    let case = reporting(|b, report| {
        b.declare_constant_buffer(0, "", Some(SIZE));
        b.declare_global_buffer(2, word_at(1, 0));
        b.set_shared_size(SIZE);
        b.set_local_size(SIZE);
        let own = [Space::Shared, Space::Local].into_iter();
        let own = Vec::from_iter(own.filter(|&space| accesses.iter().any(|it| it.space == space)));
        let word = |space, offset: Operand| match space {
            Space::Shared => b.shared_memory(offset, Type::UINT),
            _ => b.local_memory(offset, Type::UINT),
        };
        for &space in &own {
            repeat(b, SIZE / 4, |index| {
                let offset = b.mul(index, 4);
                b.set(word(space, offset.into()), constant(b, 0, offset));
            });
        }
        let mut loaded = loaded.iter();
        for access in accesses {
            let (place, ty) = (access.place(b), access.width.1);
            match access.source {
                Some(source) => b.set(place, b.constant_memory(0, source, ty)),
                None => report.expect(place, ty, loaded.next().unwrap()),
            }
        }
        for space in own {
            for (index, wanted) in (0u32..).zip(memories[memory_of(space)].as_chunks().0) {
                report.word(word(space, (4 * index).into()), u32::from_le_bytes(*wanted));
            }
        }
    });
    let padded = |memory: &[u8]| [&[7; PADDING], memory].concat();
    case.uniform(0, contents)
        .uniform(1, &[ADDRESS as u32, 1, SIZE, 0])
        .storage(1, contents)
        .expect(1, &memories[1])
        .storage(2, &padded(&initial))
        .expect(2, &padded(&memories[4]))
}

fn random_access(random: &mut Random, space: Space, width: (Type, Type, u32)) -> Access {
    let (form, offset) = (random.pick(&FORMS), random.below(SIZE as usize - 16) as u32);
    let stores = space != Space::Constant && random.one_in(2);
    let source = stores.then(|| 4 * random.below(SIZE as usize / 4 - 4) as u32);
    Access { space, width, form, offset, source }
}

/// Each width is loaded and stored in each space.
fn every_width() -> Vec<Case> {
    let random = &mut Random::new(1);
    let contents = random.words(SIZE as usize / 4);
    let mut in_space = |space: Space, forms: &[Form]| {
        let mut accesses = Vec::new();
        for (index, width) in WIDTHS.into_iter().enumerate() {
            for step in 0..3 {
                let source = (step == 1 && space != Space::Constant).then_some(8 * index as u32);
                let form = forms[(4 * index + 2 * step) % forms.len()];
                accesses.push(Access { source, form, ..random_access(random, space, width) });
            }
        }
        run_accesses(&contents, &accesses).named(format!("{space:?} at {} forms", forms.len()))
    };
    let mut cases = Vec::from(SPACES.map(|space| in_space(space, &FORMS)));
    cases.push(in_space(Space::Constant, &[Form::Fixed]));
    cases
}

#[test]
fn random_accesses_match_an_array_of_bytes() {
    for_each_seed(3, |seed| {
        let random = &mut Random::new(seed);
        let spaces = [0; 2].map(|_| random.pick(&SPACES));
        let mut accesses = Vec::from_iter((0..40).map(|_| {
            let (space, width) = (random.pick(&spaces), random.pick(&WIDTHS));
            random_access(random, space, width)
        }));
        accesses.push(Access { source: None, ..accesses[0] });
        run_accesses(&random.words(SIZE as usize / 4), &accesses).check();
    });
}

fn slots() -> Vec<Case> {
    let case = reporting(|b, report| {
        b.declare_constant_buffer(1, "first", Some(16));
        b.declare_constant_buffer(7, "", Some(32));
        b.declare_storage_buffer(2, "", false);
        b.declare_storage_buffer(5, "other", true);
        for (slot, offset, wanted) in [(1, 4, 11), (7, 20, 75), (4, 0, 0), (u32::MAX, 0, 0)] {
            report.word(b.constant_memory(unknown(b, slot), offset, Type::UINT), wanted);
        }
        report.expect(b.constant_memory(unknown(b, 7), 12, Type::IVEC2), Type::IVEC2, &[73, 74]);
        for (slot, wanted) in [(2, 21), (5, 51), (3, 0)] {
            let place = |offset: u32, ty| b.storage_memory(unknown(b, slot), offset, ty);
            report.word(place(4, Type::UINT), wanted);
            report.word(b.atomic(crate::builder::Atomic::Add, place(4, Type::UINT), 100), wanted);
            b.set(place(1, Type::UINT8), 1);
            b.set(place(8, Type::FLOAT), 1.0);
        }
    });
    let one = 1f32.to_bits();
    let case = case.uniform(1, &[10, 11, 12, 13]).uniform(7, &Vec::from_iter(70..78));
    let case = case.storage(2, &[20, 21, 22]).expect(2, &[276, 121, one]);
    vec![
        case.storage(5, &[50, 51, 52]).expect(5, &[306, 151, one]).storage(3, &[9]).expect(3, &[9]),
    ]
}

/// Bits that a float would lose on its way through arithmetic.
fn one_word_in_several_types() -> Vec<Case> {
    let words = [0x7fa0_0001_u32, 0xffff_ffff, 1, 0x807f_ffff, 0x8000_0000, 0x7f80_0000, 5, 6];
    let one = |is_indexed: bool, types: &'static [Type]| {
        let case = reporting(|b, report| {
            b.declare_constant_buffer(0, "", Some(32));
            for (offset, word) in (0u32..).step_by(4).zip(words) {
                let offset: Operand =
                    if is_indexed { unknown(b, offset).into() } else { offset.into() };
                for &ty in types {
                    let register = b.register();
                    b.set(register, b.constant_memory(0, offset, ty));
                    b.set(b.local_memory(0, ty), register);
                    report.word(b.local_memory(0, Type::UINT), word);
                }
            }
        });
        case.uniform(0, &words)
    };
    let types: [&[Type]; 2] = [&[Type::FLOAT], &[Type::FLOAT, Type::INT, Type::UINT]];
    types.into_iter().flat_map(|types| [one(false, types), one(true, types)]).collect()
}

/// Four invocations share each word, and two each word of the second half.
fn small_stores_under_contention() -> Vec<Case> {
    let case = case(crate::Stage::Compute, |b| {
        b.set_workgroup_size([64, 1, 1]);
        b.set_shared_size(192);
        let (id, half) = (thread(b), b.add(b.mul(thread(b), 2), 64));
        let own_word = b.mul(b.min(id, 47), 4);
        b.when(b.less(id, 48), || b.set(b.shared_memory(own_word, Type::UINT), u32::MAX));
        b.barrier();
        b.set(b.shared_memory(id, Type::UINT8), b.add(id, 0x100));
        b.set(b.shared_memory(half, Type::INT16), b.neg(b.as_int(id)));
        b.set(b.storage_memory(0, id, Type::INT8), id);
        b.set(b.storage_memory(0, half, Type::UINT16), b.neg(id));
        b.barrier();
        b.when(b.less(id, 48), || {
            b.set(b.storage_memory(1, own_word, Type::UINT), b.shared_memory(own_word, Type::UINT));
        });
    });
    let wanted = Vec::from_iter((0..64).chain((0..64i16).flat_map(|id| (-id).to_le_bytes())));
    let case = case.storage(0, &[0xaa_u8; 192]).storage(1, &[0u8; 192]);
    vec![case.expect(0, &wanted).expect(1, &wanted)]
}
