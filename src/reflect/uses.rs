//! Which parts of varyings and of uniform buffers the code reaches. It follows loads and stores;
//! anything else that takes a place, such as a call, counts as reaching the whole variable.

use crate::error::Result;
use crate::ir::{
    Cursor, Distance, Global, Layout, Module, Op, Qualifiers, Storage, Table, Type, Usage, Value,
};

/// How far an array without a size can go in a uniform buffer.
const LARGEST_UNIFORM_BLOCK: u32 = 1 << 16;

#[derive(Debug, Clone, Copy, Default)]
struct Reach {
    /// The loads or stores that were followed.
    accesses: u32,
    /// For a block: the end of what is read, and the offset of the member that this is in.
    end: u32,
    last_member: u32,
    /// For a varying: a bit for each scalar.
    components: u128,
}

#[derive(Debug, Clone, Copy, Default)]
struct Taken {
    /// For a vector: the users that pick some of its lanes, and a bit for each of those.
    pickers: u16,
    lanes: u8,
    /// For a texture or sampler.
    is_compared: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Uses {
    globals: Vec<Reach>,
    values: Table<Taken>,
}

impl Uses {
    pub fn find(&mut self, m: &Module, usage: &Usage) {
        self.globals.clear();
        self.globals.resize(m.globals.len(), Reach::default());
        self.values.reset(m.insts.len());
        // Backwards, so that a load's users come before it.
        for &function in &m.order {
            for &value in m.body(function).iter().rev() {
                match m[value].op {
                    Op::Extract => self.pick(m, value, 1 << (m[value].immediate & 3)),
                    Op::Swizzle => self.pick(m, value, m.lanes(value).mask() as u8),
                    Op::Load => self.load(m, usage, value),
                    Op::Store | Op::StoreLanes => self.store(m, value),
                    Op::Sample | Op::SampleExplicit | Op::Gather => self.sample(m, value),
                    Op::Call => self.call(m, value),
                    _ => {}
                }
            }
        }
    }

    #[inline]
    fn pick(&mut self, m: &Module, user: Value, lanes: u8) {
        let taken = &mut self.values[m.arg(user, 0)];
        taken.pickers = taken.pickers.saturating_add(1);
        taken.lanes |= lanes;
    }

    #[inline]
    fn load(&mut self, m: &Module, usage: &Usage, load: Value) {
        let place = m.arg(load, 0);
        let Some(global) = m.global_of(place) else { return };
        let reach = &mut self.globals[m[global.value].immediate as usize];
        match global.storage {
            Storage::Input => {
                let taken = self.values[load];
                let is_picked =
                    u32::from(taken.pickers) == usage[load].count && m.ty(load).is_vector();
                reach.components |= components(m, global, place, is_picked.then_some(taken.lanes));
                reach.accesses += 1;
            }
            Storage::UniformBuffer | Storage::PushConstants => {
                reach.accesses += u32::from(extend(m, global, place, reach).is_ok());
            }
            _ => {}
        }
    }

    #[inline]
    fn store(&mut self, m: &Module, store: Value) {
        let place = m.arg(store, 0);
        if let Some(global) = m.global_of(place).filter(|it| it.storage == Storage::Output) {
            let lanes = (m[store].op == Op::StoreLanes).then(|| m.lanes(store).mask() as u8);
            let reach = &mut self.globals[m[global.value].immediate as usize];
            reach.components |= components(m, global, place, lanes);
            reach.accesses += 1;
        }
    }

    fn sample(&mut self, m: &Module, sample: Value) {
        if m.texture_args(sample).reference.is_none() {
            return;
        }
        let texture = &m.args(sample)[..1];
        let parts = if m[texture[0]].op == Op::Pair { m.args(texture[0]) } else { texture };
        parts.iter().for_each(|&part| self.values[m.root(part)].is_compared = true);
    }

    /// A function comes before its callers, so its parameters are marked by now.
    fn call(&mut self, m: &Module, call: Value) {
        for (&param, &arg) in m.params(m.callee(call)).iter().zip(m.args(call)) {
            if self.values[param].is_compared {
                self.values[m.root(arg)].is_compared = true;
            }
        }
    }

    fn of(&self, m: &Module, global: &Global) -> &Reach {
        &self.globals[m[global.value].immediate as usize]
    }

    pub fn is_compared(&self, global: &Global) -> bool {
        self.values[global.value].is_compared
    }

    pub fn bytes(&self, m: &Module, usage: &Usage, block: &Global, size: u32) -> Option<u32> {
        let reach = self.of(m, block);
        let is_followed = reach.accesses == usage[block.value].reads;
        let end = if is_followed { reach.end } else { reach.end.max(size) };
        (block.storage != Storage::StorageBuffer).then_some(end)
    }

    pub fn components(&self, m: &Module, usage: &Usage, varying: &Global) -> u128 {
        let (reach, counts) = (self.of(m, varying), usage[varying.value]);
        let accesses = if varying.storage == Storage::Input { counts.reads } else { counts.writes };
        match reach.accesses < accesses
            || varying.varying.qualifiers.contains(Qualifiers::PASSTHROUGH)
        {
            true => ones(scalars(m, m.vertex_type(varying))),
            false => reach.components,
        }
    }
}

#[inline]
fn scalars(m: &Module, ty: Type) -> u32 {
    if ty.is_numeric() {
        return ty.rows() * ty.columns();
    }
    let inner = Some(m.innermost(ty)).filter(|inner| inner.is_numeric());
    let each = inner.map_or(u128::BITS, |inner| inner.rows() * inner.columns());
    m.element_count(ty).unwrap_or(u128::BITS).saturating_mul(each)
}

fn ones(count: u32) -> u128 {
    1u128.checked_shl(count).map_or(u128::MAX, |bit| bit - 1)
}

/// The scalars of a varying that a place, or some lanes of it, can be.
#[inline]
fn components(m: &Module, varying: &Global, place: Value, lanes: Option<u8>) -> u128 {
    let is_whole = place == varying.value;
    let ty = if is_whole { m.vertex_type(varying) } else { m.ty(place) };
    let bits = lanes.map_or_else(|| ones(scalars(m, ty)), u128::from);
    if is_whole { bits } else { spread(m, varying, place, bits) }
}

/// Each index moves the bits on by its elements, and a run-time one to every element that it can be.
fn spread(m: &Module, varying: &Global, place: Value, bits: u128) -> u128 {
    let vertices = usize::from(varying.is_arrayed());
    m.steps(place).skip(vertices).fold(bits, |bits, (ty, index)| {
        let Some(part) = m.part_type(ty, 0).ok().filter(|_| !m.is_struct(ty)) else {
            return u128::MAX;
        };
        let size = scalars(m, part);
        let moved = |index: u32| bits.checked_shl(index.saturating_mul(size)).unwrap_or(0);
        match m.literal_bits(index) {
            Some(index) => moved(index as u32),
            None => {
                let last = last_index(m, ty, index).min(u128::BITS);
                (0..=last).fold(0, |all, index| all | moved(index))
            }
        }
    })
}

fn last_index(m: &Module, ty: Type, index: Value) -> u32 {
    m.greatest_index(index).min(m.part_count(ty).map_or(u32::MAX, |count| count.saturating_sub(1)))
}

/// Takes a block's reach to the end of the last bytes that a place can be.
fn extend(m: &Module, block: &Global, place: Value, reach: &mut Reach) -> Result<()> {
    let ty = m.ty(block.value);
    let path = m.path(place).get(m.dimensions(ty).count()..).unwrap_or_default();
    let member = path.first().and_then(|&index| m.literal_bits(index)).unwrap_or(0);
    let member = m.fields_of(block.layout).get(member as usize).map_or(0, |field| field.offset);
    if member < reach.last_member && !path.is_empty() {
        return Ok(());
    }
    let (mut cursor, mut offset, mut most) =
        (Cursor::new(m.innermost(ty), block.layout), 0u32, u32::MAX);
    for &index in path {
        // A column of such a matrix has a component in every row.
        if matches!(m.layout(cursor.layout), Layout::Matrix { row_major: true, .. }) {
            break;
        }
        let last = m.literal_bits(index).map(|bits| bits as u32).unwrap_or_else(|| {
            most = if m.part_count(cursor.ty).is_none() { LARGEST_UNIFORM_BLOCK } else { most };
            last_index(m, cursor.ty, index)
        });
        let (part, distance) = cursor.step(m, last)?;
        offset = offset.saturating_add(match distance {
            Distance::Bytes(bytes) => bytes,
            Distance::Stride(stride) => stride.saturating_mul(last),
        });
        cursor = part;
    }
    let end = offset.saturating_add(m.byte_size(cursor.ty, cursor.layout)).min(most);
    reach.end = reach.end.max(end);
    if !path.is_empty() {
        reach.last_member = member;
    }
    Ok(())
}
