//! Where a buffer or an attribute is chosen at run time, a function chooses it: one for each kind
//! of access, however often the shader makes it.

use super::{attributes, constants};
use crate::diagnostic::Code;
use crate::error::{Result, error};
use crate::ir::{
    Attributes, Buffer, Bytes, Edit, FunctionId, Module, Op, Passing, Space, Span, Type, Value,
};
use crate::passes::Context;
use crate::passes::vertex_indices;

/// The instruction's operation, and its place's operation, immediate, type and number of operands.
type Kind = (Op, Op, u64, Type, u16);

fn kind(m: &Module, user: Value) -> Option<Kind> {
    let place = *m.args(user).first()?;
    let is_open = match m[place].op {
        Op::Bytes => m.slot_of(place).is_none(),
        Op::Attribute => !m[m.arg(place, 0)].is_literal(),
        _ => false,
    };
    let inst = &m[place];
    is_open.then_some((m[user].op, inst.op, inst.immediate, inst.ty, inst.arg_count))
}

/// One such function while it is built.
pub(super) struct Accessor {
    pub user: Value,
    /// The place's operands, and the instruction's others.
    pub at: Vec<Value>,
    pub operands: Vec<Value>,
    result: Option<Value>,
}

impl Accessor {
    /// Does the instruction on a place of its own type.
    pub fn perform(&self, m: &mut Module, place: Value) -> Result<()> {
        let args = [&[place], &self.operands[..]].concat();
        m.op(m[self.user].op, &args).and_then(|done| self.keep(m, done))
    }

    pub fn keep(&self, m: &mut Module, done: Value) -> Result<()> {
        self.result.map_or(Ok(()), |result| m.store(result, done).map(drop))
    }
}

/// `users` are the instructions on a guest's places. Returns whether any became a call.
pub(super) fn run(
    context: &mut Context<'_>,
    attributes: &attributes::Map,
    users: &[Value],
) -> Result<bool> {
    let mut functions: Vec<(Kind, FunctionId)> = Vec::new();
    let mut searches = false;
    for &user in users {
        let m = &mut *context.m;
        if let Some(kind) =
            kind(m, user).filter(|kind| functions.iter().all(|known| known.0 != *kind))
        {
            m.position = m[user].position;
            let function = define(m, attributes, user).map_err(|error| m.blame(user, error))?;
            searches |= kind.1 == Op::Bytes && Bytes::decode(kind.2).space == Space::Global;
            functions.push((kind, function));
        }
    }
    if functions.is_empty() {
        return Ok(false);
    }
    if searches {
        let message = "a global address could not be traced to one buffer, so it is searched for among \
            the shader's global buffers; outside them it reads 0 and ignores stores";
        context.report(Code::AddressSearched, message);
    }
    context.m.order.splice(..0, functions.iter().map(|known| known.1));
    context.rewrite(|m, user| {
        let Some(kind) = kind(m, user) else { return Ok(Edit::Keep) };
        let function = functions.iter().find(|known| known.0 == kind).map(|known| known.1);
        let place = m.arg(user, 0);
        let mut args = [m.args(place), &m.args(user)[1..]].concat();
        if (kind.1, kind.4) == (Op::Attribute, 2) {
            let is_input = !m.attributes(place).contains(Attributes::OUTPUT);
            if let Some(count) = m.entry().fixed_vertices(is_input) {
                args[1] = vertex_indices::below(m, count, args[1]);
            }
        }
        m.call(function.unwrap_or_default(), &args).map(Edit::Replace)
    })?;
    Ok(true)
}

fn define(m: &mut Module, attributes: &attributes::Map, user: Value) -> Result<FunctionId> {
    let (place, start, ty) = (m.arg(user, 0), m.code.len(), m.ty(user));
    let space = (m[place].op == Op::Bytes).then(|| m.bytes(place).space);
    let (noun, names) = match space {
        Some(Space::Constant) => ("Constant", ["slot", "offset"]),
        Some(Space::Storage) => ("Storage", ["slot", "offset"]),
        Some(_) => ("Global", ["address", ""]),
        None => (attributes::noun(m.attributes(place)), ["address", "vertex"]),
    };
    let mut params = Vec::new();
    let mut declare = |m: &mut Module, like: Vec<Value>, names: [&str; 2]| {
        let declare_one = |(like, name): (Value, &str)| {
            let name = m.add_name(name);
            let param = m.add_param(name, m.ty(like), Passing::In);
            params.push(param);
            m.load(param)
        };
        like.into_iter().zip(names).map(declare_one).collect::<Result<Vec<_>>>()
    };
    let at = declare(m, m.args(place).to_vec(), names)?;
    let operands = declare(m, m.args(user)[1..].to_vec(), ["value", "newValue"])?;
    let name = m.add_name("result");
    let accessor =
        Accessor { user, at, operands, result: (ty != Type::VOID).then(|| m.add_local(name, ty)) };
    if ty != Type::VOID {
        m.zero(ty).and_then(|zero| accessor.keep(m, zero))?;
    }
    match space {
        Some(Space::Global) => search(m, &accessor)?,
        Some(space) => by_slot(m, &accessor, space)?,
        None => attributes.by_address(m, &accessor)?,
    }
    if let Some(result) = accessor.result {
        m.load(result).and_then(|result| m.op(Op::Return, &[result]))?;
    }
    let words = m[user].op.row().name.split('_').enumerate();
    let verb =
        words.map(
            |(index, word)| {
                if index == 0 { word.into() } else { word[..1].to_uppercase() + &word[1..] }
            },
        );
    let name = m.add_name(&(verb.collect::<String>() + noun));
    let function = m.add_function(name, ty, &params);
    m.functions[function.index()].body = Span::new(start, m.code.len());
    Ok(function)
}

/// Emits a `switch` with a case for each label.
pub(super) fn switch<T>(
    m: &mut Module,
    selector: Value,
    cases: impl IntoIterator<Item = (u32, T)>,
    mut case: impl FnMut(&mut Module, T) -> Result<()>,
) -> Result<()> {
    let mut construct = None;
    for (label, subject) in cases {
        let switch = construct.map_or_else(|| m.op(Op::Switch, &[selector]), Ok)?;
        construct = Some(switch);
        let label = m.uint(label);
        m.push(Op::Case, Type::VOID, &[switch, label], 0);
        case(m, subject)?;
        m.mark(Op::Break, switch);
    }
    construct.inspect(|&switch| _ = m.mark(Op::End, switch));
    Ok(())
}

fn by_slot(m: &mut Module, accessor: &Accessor, space: Space) -> Result<()> {
    let place = m.arg(accessor.user, 0);
    let buffers =
        m.buffers.iter().filter(|buffer| buffer.space == space && buffer.located_by.is_none());
    let mut slots = Vec::from_iter(buffers.map(|buffer| (buffer.slot, *buffer)));
    slots.sort_unstable_by_key(|slot| slot.0);
    switch(m, accessor.at[0], slots, |m, buffer| {
        let mut offset = accessor.at[1];
        if space == Space::Constant {
            // NVIDIA's OpenGL inlines the call, and refuses an offset that only another buffer has.
            let ty = m.ty(place);
            let width = m.bytes(place).narrow.unwrap_or(ty.rows() * ty.bits()) / 8;
            let end = constants::size_of(buffer).next_multiple_of(16).max(16);
            offset = m.op_with(Op::Min, offset, (end - width).into())?;
        }
        m.bytes_in(m.bytes(place), buffer.slot, offset, m.ty(place))
            .and_then(|place| accessor.perform(m, place))
    })
}

fn search(m: &mut Module, accessor: &Accessor) -> Result<()> {
    let located = |buffer: &Buffer| Some((buffer.slot, buffer.located_by?));
    let (place, buffers) =
        (m.arg(accessor.user, 0), Vec::from_iter(m.buffers.iter().filter_map(located)));
    if buffers.is_empty() {
        return Err(error!(
            Unsupported,
            "a global address does not come from a constant buffer, and the shader declares no global buffers to search"
        ));
    }
    let (low, high) = (m.extract(accessor.at[0], 0)?, m.extract(accessor.at[0], 1)?);
    let (block, name) = (m.op(Op::Block, &[])?, m.add_name("offset"));
    for (slot, word) in buffers {
        let (start, page, size) =
            (m.load_constant(word, 0)?, m.load_constant(word, 1)?, m.load_constant(word, 2)?);
        let offset = m.op(Op::Subtract, &[low, start])?;
        m[offset].name = name;
        let borrows = m.op(Op::Less, &[low, start])?;
        let (pages, borrow) =
            (m.op(Op::Subtract, &[high, page])?, m.convert(borrows, crate::ir::Scalar::U32)?);
        let tests = [m.op(Op::Less, &[offset, size])?, m.op(Op::Equal, &[pages, borrow])?];
        let is_inside = m.op(Op::And, &tests)?;
        m.when(is_inside, false, |m| {
            let bytes = Bytes { space: Space::Storage, ..m.bytes(place) };
            m.bytes_in(bytes, slot, offset, m.ty(place))
                .and_then(|place| accessor.perform(m, place))?;
            Ok(m.mark(Op::Break, block))
        })?;
    }
    m.mark(Op::End, block);
    Ok(())
}
