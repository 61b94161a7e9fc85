//! Declares varyings of 64-bit types as words, with the same bytes at the same locations.

use crate::Stage;
use crate::error::{Result, refuse};
use crate::ir::{Edit, Global, Lanes, Length, Module, Op, Storage, Type, Value};
use crate::passes::{Context, global_index};

/// What stands for a varying. A location holds two components, so a vector of three or four takes
/// two elements of an array, or else two variables.
#[derive(Clone, Copy)]
struct Words {
    first: Value,
    second: Option<Value>,
}

pub(super) fn run(context: &mut Context<'_>, kinds: u16) -> Result<()> {
    let mut words = vec![None; context.m.globals.len()];
    for (index, words) in words.iter_mut().enumerate() {
        let global = context.m.globals[index];
        if global.storage.is_varying()
            && global.varying.builtin.is_none()
            && context.m.traits(context.m.ty(global.value)).kinds & kinds != 0
            && (global.is_interface || context.is_used(&global))
        {
            check(context, &global)?;
            *words = Some(declare(context.m, global)?);
            context.m.globals[index].is_interface = false;
        }
    }
    if words.iter().all(Option::is_none) {
        return Ok(());
    }
    context.mark_changed();
    context.rewrite(|m, value| {
        let words_of = |&place: &Value| Some((place, (*words.get(global_index(m, place)?)?)?));
        let found = m.args(value).iter().find_map(words_of);
        let Some((place, words)) = found.filter(|_| m[value].op != Op::Access) else {
            return Ok(Edit::Keep);
        };
        match m[value].op {
            Op::Load => words.load_place(m, place).map(Edit::Replace),
            Op::Store | Op::StoreLanes => words.store_place(m, place, value).map(|()| Edit::Drop),
            _ => refuse!(Unsupported, "the host has no {} for a varying", m.describe(m.ty(place))),
        }
    })
}

/// The path to the scalar, vector or larger part that a place is or lies in, with its type, and
/// the index of the place's component.
fn split_path(m: &Module, place: Value) -> (Vec<Value>, Type, Option<Value>) {
    let mut path = m.path(place).to_vec();
    let vector = m.steps(place).last().map(|step| step.0).filter(|holder| holder.is_vector());
    let lane = vector.and_then(|_| path.pop());
    (path, vector.unwrap_or(m.ty(place)), lane)
}

/// The type for one vertex, and how many of those there are.
fn split_vertices(m: &Module, global: &Global) -> (Type, Option<Length>) {
    let (ty, is_arrayed) = (m.ty(global.value), global.is_arrayed());
    m.as_array(ty).filter(|_| is_arrayed).map_or((ty, None), |array| (array.0, Some(array.1)))
}

fn check(context: &Context<'_>, global: &Global) -> Result<()> {
    let m = &*context.m;
    let (ty, name) = (split_vertices(m, global).0, m.describe_global(global));
    let (inner, first) = (m.innermost(ty), global.varying.location.unwrap_or(0));
    let component = m.describe(inner.component());
    if inner.rows() == 3 && !ty.is_vector() && global.varying.capture_offset.is_some() {
        refuse!(Unsupported, "without {component} the host cannot capture {name}, which has gaps");
    }
    // OpenGL numbers such a vertex input as if it took one location.
    let is_inside = |other: &Global| {
        let offset = other.varying.location.and_then(|location| location.checked_sub(first));
        other.storage == Storage::Input
            && other.varying.component == 0
            && offset.is_some_and(|offset| (1..m.location_count(ty)).contains(&offset))
    };
    let is_attribute = context.stage() == Stage::Vertex && global.storage == Storage::Input;
    if is_attribute && inner.rows() > 2 && context.used_globals().any(is_inside) {
        let count = m.location_count(ty);
        refuse!(
            Unsupported,
            "without {component} the input {name} needs {count} locations to itself"
        );
    }
    Ok(())
}

fn declare(m: &mut Module, global: Global) -> Result<Words> {
    let ((ty, vertices), name) = (split_vertices(m, &global), m[global.value].name);
    let add = |m: &mut Module, name, ty, global| {
        let ty = vertices.map_or(Ok(ty), |length| m.array_type(ty, length))?;
        Ok(m.add_global(name, ty, global))
    };
    if !ty.is_vector() || ty.rows() <= 2 {
        let first = words_type(m, ty).and_then(|ty| add(m, name, ty, global))?;
        return Ok(Words { first, second: None });
    }
    let mut rest = global;
    rest.varying.location = global.varying.location.map(|location| location.saturating_add(1));
    rest.varying.capture_offset = global.varying.capture_offset.map(|it| it.saturating_add(16));
    let suffix = m.add_name(if name.is_some() { &"zw"[..ty.rows() as usize - 2] } else { "" });
    let (first, rest_name) = (add(m, name, Type::UVEC4, global)?, m.join_names(name, suffix));
    let second = add(m, rest_name, Type::UINT.with_rows(2 * ty.rows() - 4), rest)?;
    Ok(Words { first, second: Some(second) })
}

fn words_type(m: &mut Module, ty: Type) -> Result<Type> {
    if ty.is_scalar_or_vector() {
        return Ok(Type::UINT.with_rows(2 * ty.rows().min(2)));
    }
    let (part, count) = (m.part_type(ty, 0)?, m.expandable_parts(ty)?);
    let each = if part.is_vector() { part.rows().div_ceil(2) } else { 1 };
    let part = words_type(m, part)?;
    m.array_type(part, Length::Fixed(count * each))
}

impl Words {
    /// The location that holds a lane of the scalar or vector at the end of a path.
    fn location(self, m: &mut Module, path: &[Value], ty: Type, lane: u32) -> Result<Value> {
        let mut path = path.to_vec();
        if let Some(last) = path.last_mut().filter(|_| ty.rows() > 2 && self.second.is_none()) {
            *last = match m.literal_bits(*last) {
                Some(index) => m.int((2 * index) as i32 + lane as i32 / 2),
                None if lane < 2 => m.op_with(Op::Multiply, *last, 2)?,
                None => {
                    m.op_with(Op::Multiply, *last, 2).and_then(|it| m.op_with(Op::Add, it, 1))?
                }
            };
        }
        m.access(self.second.filter(|_| lane >= 2).unwrap_or(self.first), &path)
    }

    fn load_place(self, m: &mut Module, place: Value) -> Result<Value> {
        let (path, ty, lane) = split_path(m, place);
        let whole = self.load(m, &path, ty)?;
        match lane.map(|lane| (lane, m.literal_bits(lane))) {
            None => Ok(whole),
            Some((_, Some(lane))) => m.extract(whole, lane as u32),
            Some((lane, None)) => m.op(Op::Index, &[whole, lane]),
        }
    }

    /// A run-time index is spelled out: a component may be in either variable, and NVIDIA's OpenGL
    /// does not compile such a store to an array of words.
    fn store_place(self, m: &mut Module, place: Value, store: Value) -> Result<()> {
        let vertices = m.global_of(place).and_then(|global| split_vertices(m, global).1);
        let is_open = |&(at, (_, index)): &(usize, (Type, Value))| {
            m.literal_bits(index).is_none() && (at > 0 || vertices.is_none())
        };
        let open = m.steps(place).enumerate().find(is_open);
        if let Some((at, (holder, index))) = open {
            let mut path = m.path(place).to_vec();
            return (0..m.expandable_parts(holder)?).try_for_each(|candidate| {
                path[at] = m.int(candidate as i32);
                let is_it = m.op_with(Op::Equal, index, candidate.into())?;
                let place = m.access(m.root(place), &path)?;
                m.when(is_it, false, |m| self.store_place(m, place, store))
            });
        }
        let ((path, ty, lane), value) = (split_path(m, place), m.arg(store, 1));
        let lanes = match lane.and_then(|lane| m.literal_bits(lane)) {
            Some(lane) => Lanes::default().and(lane as u32),
            None if m[store].op == Op::StoreLanes => m.lanes(store),
            None => return self.store(m, &path, value),
        };
        self.store_lanes(m, &path, ty, lanes, value)
    }

    fn load(self, m: &mut Module, path: &[Value], ty: Type) -> Result<Value> {
        if !ty.is_scalar_or_vector() {
            return m.composite_from(ty, |m, index| {
                let (path, part) = ([path, &[m.int(index as i32)]].concat(), m.part_type(ty, 0)?);
                self.load(m, &path, part)
            });
        }
        m.vector_from(ty.rows(), |m, lane| {
            let words = self.location(m, path, ty, lane).and_then(|place| m.load(place))?;
            let pair = m.swizzle(words, pair_of(lane))?;
            let packed =
                m.op(if ty.is_float() { Op::PackDouble } else { Op::PackUint64 }, &[pair])?;
            m.bitcast(packed, ty.component())
        })
    }

    fn store(self, m: &mut Module, path: &[Value], value: Value) -> Result<()> {
        let ty = m.ty(value);
        if ty.is_scalar_or_vector() {
            return self.store_lanes(m, path, ty, Lanes::range(0, ty.rows()), value);
        }
        (0..m.expandable_parts(ty)?).try_for_each(|index| {
            let (path, part) = ([path, &[m.int(index as i32)]].concat(), m.extract(value, index)?);
            self.store(m, &path, part)
        })
    }

    fn store_lanes(
        self,
        m: &mut Module,
        path: &[Value],
        ty: Type,
        lanes: Lanes,
        value: Value,
    ) -> Result<()> {
        for (from, to) in (0..).zip(lanes.iter()) {
            let scalar = m.component(value, from)?;
            let pair = match ty.is_float() {
                true => m.op(Op::UnpackDouble, &[scalar])?,
                false => m.with_sign(scalar, false).and_then(|it| m.op(Op::UnpackUint64, &[it]))?,
            };
            let place = self.location(m, path, ty, to)?;
            match m.ty(place) {
                Type::UVEC2 => m.store(place, pair)?,
                _ => m.emit(Op::StoreLanes, Type::VOID, &[place, pair], pair_of(to).0)?,
            };
        }
        Ok(())
    }
}

/// The words of a lane in its location.
fn pair_of(lane: u32) -> Lanes {
    Lanes::range(lane % 2 * 2, lane % 2 * 2 + 2)
}
