//! Declares a texture, image or sampler for each traced handle, and has the code use that.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::choices::{Choice, choose};
use super::handles::{Traced, trace};
use super::moves::Moves;
use crate::HandleSource;
use crate::bindings::take_tag;
use crate::error::Result;
use crate::ir::{
    Binding, Edit, Flags, Global, ImageKind, Length, Memory, Module, Name, Op, Rewriter, Space,
    Storage, Type, Value,
};
use crate::passes::simplify::make;

pub(super) fn run(m: &mut Module, moves: &Moves, rewriter: &mut Rewriter) -> Result<()> {
    let mut traced: IndexMap<Value, Traced, FxBuildHasher> = IndexMap::default();
    for place in m.all_code().filter(|&value| m[value].op == Op::Handle) {
        traced.extend(trace(m, moves, m.arg(place, 0)).map(|found| (place, found)));
    }
    let globals = declare(m, &traced)?;
    keep_tags(m, &traced, &globals);
    let mut elements = Elements {
        path: traced.values().flat_map(|it| &it.path).copied().collect(),
        ..Elements::default()
    };
    rewriter.run(m, |m, value| {
        if let Some(Traced { sources, .. }) = traced.get(&value) {
            let &[source] = &sources[..] else { return Ok(Edit::Keep) };
            let global = globals[&(source, m.ty(value))];
            let Some(&index) =
                elements.numbers.get(&m.arg(value, 0)).filter(|_| source.stride != 0)
            else {
                return Ok(Edit::Replace(global));
            };
            let element = m.access(global, &[index])?;
            m.set_flag(element, Flags::NON_UNIFORM);
            return Ok(Edit::Replace(element));
        }
        if let Some(image) = m.image_used_by(value) {
            let pair = Some(m.arg(value, 0)).filter(|&first| m[first].op == Op::Pair);
            let choice = |place: Value| {
                let sources = traced.get(&place)?.sources.iter();
                let options = sources.map(|&source| (source, globals[&(source, m.ty(place))]));
                Some(Choice { handle: m.arg(place, 0), options: options.collect() })
            };
            let (image, sampler) = (choice(image), pair.and_then(|pair| choice(m.arg(pair, 1))));
            if image.is_some() || sampler.is_some() {
                return choose(m, value, image, sampler);
            }
        }
        elements.follow(m, value).map(|()| Edit::Keep)
    })
}

/// Moves the caller's tags from the handles to the slots that these have now.
fn keep_tags(
    m: &mut Module,
    traced: &IndexMap<Value, Traced, FxBuildHasher>,
    globals: &FxHashMap<(HandleSource, Type), Value>,
) {
    let set = |m: &mut Module, global: Value, tag: Option<u32>| {
        let key = m.as_global(global).and_then(|global| m.tag_key(global));
        key.inspect(|&(class, slot)| m.set_tag(class, slot, tag));
    };
    globals.values().for_each(|&global| set(m, global, None));
    for place in Vec::from_iter(m.all_code().filter(|&value| m[value].op == Op::Handle)) {
        let Some(tag) = take_tag(&mut m[place].immediate) else { continue };
        for &source in traced.get(&place).into_iter().flat_map(|it| &it.sources) {
            set(m, globals[&(source, m.ty(place))], Some(tag));
        }
    }
}

/// A name, qualifiers, and an array's length if that is known.
type Wishes = (Name, Memory, Option<u32>);

/// A global for each source and type, in the slots after those that the shader names.
fn declare(
    m: &mut Module,
    traced: &IndexMap<Value, Traced, FxBuildHasher>,
) -> Result<FxHashMap<(HandleSource, Type), Value>> {
    let mut wanted: IndexMap<(HandleSource, Type), Wishes, FxBuildHasher> = IndexMap::default();
    for (&place, Traced { sources, path }) in traced {
        for &source in sources {
            let (name, memory, length) = wanted.entry((source, m.ty(place))).or_insert((
                Name::NONE,
                Memory::empty(),
                Some(1),
            ));
            *name = m[place].name.max(*name);
            *memory |= Memory::from_bits_truncate(m[place].immediate as u8) & Memory::COHERENT;
            *length = length.zip(array_length(m, source, path)).map(|(a, b)| a.max(b));
        }
    }
    let class = |m: &Module, ty: Type| {
        m.as_image(m.innermost(ty)).map(|image| image.kind == ImageKind::Storage)
    };
    let mut next_slots: FxHashMap<Option<bool>, u32> = FxHashMap::default();
    for global in m.globals.iter().filter(|global| m.is_opaque(m.ty(global.value))) {
        let (ty, slot) =
            (m.ty(global.value), global.source_binding.map_or(0, |binding| binding.slot));
        let next = next_slots.entry(class(m, ty)).or_default();
        *next = slot.saturating_add(m.element_count(ty).unwrap_or(1)).max(*next);
    }
    let mut globals = FxHashMap::default();
    for ((source, inner), (name, memory, length)) in wanted {
        let ty = match source.stride {
            0 => inner,
            _ => m.array_type(inner, length.map_or(Length::Runtime, Length::Fixed))?,
        };
        let next = next_slots.entry(class(m, ty)).or_default();
        let source_binding = Some(Binding { set: 0, slot: *next });
        *next = next.saturating_add(length.unwrap_or(1));
        let global = Global {
            storage: Storage::Uniform,
            source_binding,
            memory,
            handle: Some(source),
            ..Global::default()
        };
        globals.insert((source, inner), m.add_global(name, ty, global));
    }
    Ok(globals)
}

/// How many elements the code can reach, if its indices or the size of the buffer say so.
fn array_length(m: &Module, source: HandleSource, path: &[Value]) -> Option<u32> {
    let word = source.first.word;
    let loads =
        path.iter().filter(|&&value| m[value].op == Op::Load && m[m.arg(value, 0)].op == Op::Bytes);
    let mut indices = loads.map(|&load| m.linear_form(m.offset_of(m.arg(load, 0))));
    let by_index = indices.try_fold(1, |most: u32, (index, stride, _)| {
        let Some(index) = index else { return Some(most) };
        let is_bound =
            m[index].op == Op::BitAnd || m[index].op == Op::Min && !m.ty(index).is_signed();
        let greatest = m.literal_bits(*m.args(index).get(1).filter(|_| is_bound)?)?;
        let last = greatest * u64::from(stride) / u64::from(source.stride);
        (last < 1 << 14).then(|| most.max(last as u32 + 1))
    });
    let buffer =
        m.buffers.iter().find(|buffer| (buffer.space, buffer.slot) == (Space::Constant, word.slot));
    let by_size = || Some(buffer?.size?.saturating_sub(word.offset).div_ceil(source.stride).max(1));
    by_index.or_else(by_size)
}

/// Carries the number of an array's element along the way that its handle takes.
#[derive(Default)]
struct Elements {
    path: FxHashSet<Value>,
    /// For a value, the number; for a variable, the one that holds that.
    numbers: FxHashMap<Value, Value>,
}

impl Elements {
    fn variable(&mut self, m: &mut Module, of: Value) -> Value {
        *self.numbers.entry(of).or_insert_with(|| match m[of].op {
            Op::Local => m.add_local(Name::NONE, Type::UINT),
            _ => m.add_global(Name::NONE, Type::UINT, Global::default()),
        })
    }

    fn follow(&mut self, m: &mut Module, value: Value) -> Result<()> {
        let (op, args) = (m[value].op, m.args(value).to_vec());
        if !self.path.contains(if op == Op::Store { &args[0] } else { &value }) {
            return Ok(());
        }
        let number_of = |arg: &Value| self.numbers.get(arg).copied();
        let number = match op {
            Op::Store => {
                let (number, variable) = (number_of(&args[1]), self.variable(m, args[0]));
                return number.map_or(Ok(()), |number| m.store(variable, number).map(drop));
            }
            Op::Load if m[args[0]].op == Op::Bytes => {
                let (Some(index), stride, _) = m.linear_form(m.offset_of(args[0])) else {
                    return Ok(());
                };
                let mut index = m.with_sign(index, false)?;
                if stride % 4 != 0 {
                    let (stride, two) = (m.uint(stride), m.int(2));
                    index = make(m, Op::Multiply, &[index, stride])
                        .and_then(|bytes| m.op(Op::ShiftRight, &[bytes, two]))?;
                }
                Some(index)
            }
            Op::Load => {
                let variable = self.variable(m, args[0]);
                Some(m.load(variable)?)
            }
            Op::Select => number_of(&args[1])
                .zip(number_of(&args[2]))
                .map(|(yes, no)| m.select(args[0], yes, no))
                .transpose()?,
            _ => args.iter().find_map(number_of),
        };
        self.numbers.extend(number.map(|number| (value, number)));
        Ok(())
    }
}
