//! Operations by the names of their rows, and the types that their open operands take.

use super::Reader;
use super::cursor::{lookup, unknown};
use super::syntax::{Expression, Form, Guess, is_generic};
use super::values::lanes;
use crate::error::{Result, ensure, error, refuse};
use crate::ir::{
    Bytes, Effect, Image, ImageKind, Lanes, Memory, Module, Op, Operand, Passing, Rounding, Space,
    TextureArgs, Type, Value,
};
use crate::text::lexer::{self, Token};
use crate::text::words::{self, ATTRIBUTES, ROUNDINGS, SPACES};

/// What an operand has to be, with the type for one whose own is open.
pub(super) enum Want {
    Value(Option<Type>),
    Place(Option<Type>),
    /// A place if it has one of these types, and else a value.
    PlaceOf(Vec<Type>, Option<Type>),
    Rounding,
}

const ANY: Want = Want::Value(None);
const WORD: Want = Want::Value(Some(Type::UINT));

/// The operands that are known so far.
pub(super) type Known<'k> = &'k [Option<Value>];

fn strongest_guess(parts: &[Expression<'_>]) -> Type {
    parts.iter().filter_map(|part| part.guess).max().unwrap_or(Guess::Integer).ty()
}

/// What an operand of a row with a signature has to be.
fn tabled(m: &Module, op: Op, index: usize, known: Known<'_>, fallback: Type) -> Want {
    let operands = op.row().signature.map_or(&[][..], |signature| signature.operands);
    let given = operands.iter().zip(known).filter(|it| is_generic(*it.0)).filter_map(|it| *it.1);
    let generic = given.map(|value| m.ty(value)).max_by_key(|ty| ty.rows()).unwrap_or(fallback);
    match operands[index] {
        operand @ (Operand::Out | Operand::OutInts | Operand::Atomic | Operand::Interpolant) => {
            Want::Place(Some(operand.resolve(generic)))
        }
        Operand::Spread => Want::Value(Some(generic.component())),
        operand => Want::Value(Some(operand.resolve(generic))),
    }
}

/// The same for the rows that have code of their own in the validator.
fn special(m: &Module, op: Op, index: usize, known: Known<'_>, ty: Option<Type>) -> Want {
    let type_at = |index: usize| Some(m.ty((*known.get(index)?)?));
    match (op, index) {
        (Op::Load | Op::Store | Op::StoreLanes | Op::ArrayLength, 0) | (Op::Pair, _) => {
            Want::Place(ty)
        }
        (Op::Store, _) => Want::Value(type_at(0)),
        (Op::StoreLanes | Op::Product, _) => {
            Want::Value(type_at(0).or(type_at(1)).map(Type::component))
        }
        (Op::Select, 0) => Want::Value(Some(Type::BOOL)),
        (Op::Select, _) => Want::Value(type_at(1).or(type_at(2)).or(ty)),
        (Op::Construct, _) => Want::Value(ty.and_then(|ty| m.part_type(ty, index as u32).ok())),
        (Op::Bytes | Op::Attribute | Op::Handle | Op::Bindless, _) | (Op::ConvertSaturated, 1) => {
            WORD
        }
        _ => ANY,
    }
}

/// The type of the components of a texture operand.
fn texture_operand(op: Op, name: &str, image: Option<Image>) -> Want {
    let filters = matches!(op, Op::Sample | Op::SampleExplicit | Op::Gather | Op::QueryLod);
    match name {
        "sparse" => Want::Place(None),
        "value" => Want::Value(image.map(Image::texel_type)),
        "offsets" => ANY,
        "offset" | "sample" | "component" => Want::Value(Some(Type::INT)),
        _ => Want::Value(Some(if filters { Type::FLOAT } else { Type::INT })),
    }
}

/// The operand that is a bare word, and the others.
fn split_word<'e, 'a>(
    parts: &'e [Expression<'a>],
    index: usize,
    what: &str,
) -> Result<(Token<'a>, Vec<&'e Expression<'a>>)> {
    let Some(word) = parts.get(index).filter(|part| matches!(part.form, Form::Name)) else {
        refuse!(Invalid, "operand {} must be {what}", index + 1)
    };
    Ok((word.token, parts[..index].iter().chain(&parts[index + 1..]).collect()))
}

impl<'a> Reader<'a> {
    /// Those with a type of their own go first, but the code keeps the order of the text.
    pub(super) fn operands(
        &mut self,
        parts: &[&Expression<'a>],
        want: &dyn Fn(&Module, usize, Known<'_>) -> Want,
    ) -> Result<Vec<Value>> {
        let (position, start) = (self.m.position, self.m.code.len());
        let (mut known, mut code) = (vec![None; parts.len()], vec![0..0; parts.len()]);
        for is_open in [false, true] {
            for (index, part) in
                parts.iter().enumerate().filter(|it| it.1.guess.is_some() == is_open)
            {
                code[index].start = self.m.code.len() - start;
                known[index] = Some(match want(self.m, index, &known) {
                    Want::Value(hint) => self.value(part, hint)?,
                    Want::Place(hint) => self.evaluate(part, hint)?,
                    Want::PlaceOf(types, hint) => {
                        let value = self.evaluate(part, hint)?;
                        if types.contains(&self.m.ty(value)) { value } else { self.loaded(value)? }
                    }
                    Want::Rounding => self.rounding(part)?,
                });
                code[index].end = self.m.code.len() - start;
            }
        }
        let emitted = self.m.code.split_off(start);
        self.m.code.extend(code.into_iter().flat_map(|range| &emitted[range]));
        self.m.position = position;
        Ok(known.into_iter().flatten().collect())
    }

    fn rounding(&mut self, operand: &Expression<'a>) -> Result<Value> {
        self.m.position = operand.token.position;
        let mode = lookup("rounding", operand.token, ROUNDINGS)?;
        ensure!(matches!(operand.form, Form::Name), "a rounding is a word alone");
        Ok(self.m.uint(Rounding::ALL.iter().position(|&it| it == mode).unwrap_or(0) as u32))
    }

    pub(super) fn operation(
        &mut self,
        op: Op,
        token: Token<'a>,
        parts: &[Expression<'a>],
        hint: Option<Type>,
    ) -> Result<Value> {
        match op {
            Op::Specialization => self.specialization(parts, hint),
            _ if op.is_texture() || op == Op::Texel => self.texture(op, parts),
            _ if op.row().signature.is_some() => self.tabled_operation(op, token, parts, hint),
            _ => self.special_operation(op, parts, hint),
        }
    }

    fn tabled_operation(
        &mut self,
        op: Op,
        token: Token<'a>,
        parts: &[Expression<'a>],
        hint: Option<Type>,
    ) -> Result<Value> {
        let (row, count) = (op.row(), parts.len());
        let Some(signature) = row.signature.filter(|it| it.operands.len() == count) else {
            let needed = row.signature.map_or(0, |it| it.operands.len());
            refuse!(Invalid, "{} takes {needed} operands, not {count}", row.name)
        };
        ensure!(op != Op::Discard, "`discard` is a statement, without parentheses");
        let generic = parts.iter().zip(signature.operands).filter(|it| is_generic(*it.1));
        let guess = generic.filter_map(|it| it.0.guess).max().map(Guess::ty);
        let scalars = guess.into_iter().chain([Type::UINT, Type::INT, Type::FLOAT, Type::BOOL]);
        let mut candidates = (hint.filter(|_| signature.result == Operand::Same).into_iter())
            .chain(scalars.map(|ty| ty.with_rows(signature.class.min_rows())));
        let fallback = candidates.find(|&ty| signature.class.has(ty)).unwrap_or(Type::UINT);
        let args =
            self.operands(
                &Vec::from_iter(parts),
                &|m, index, known| match words::takes_rounding(op) && index + 1 == count {
                    true => Want::Rounding,
                    false => tabled(m, op, index, known, fallback),
                },
            )?;
        let has_matrix = token.text == "*" && args.iter().any(|&arg| self.m.ty(arg).is_matrix());
        self.emit_tabled(if has_matrix { Op::Product } else { op }, args)
    }

    fn special_operation(
        &mut self,
        op: Op,
        parts: &[Expression<'a>],
        hint: Option<Type>,
    ) -> Result<Value> {
        let (mut ty, mut immediate) = (hint, 0);
        let parts = self.take_immediate(op, parts, &mut ty, &mut immediate)?;
        let args = self.operands(&parts, &|m, index, known| match (op, index) {
            (Op::ConvertRounded, 1) => Want::Rounding,
            _ => special(m, op, index, known, ty),
        })?;
        self.emit_special(op, ty, &args, immediate)
    }

    /// Reads the operand that stands for an immediate, and gives the others.
    fn take_immediate<'e>(
        &mut self,
        op: Op,
        parts: &'e [Expression<'a>],
        ty: &mut Option<Type>,
        immediate: &mut u64,
    ) -> Result<Vec<&'e Expression<'a>>> {
        let name = op.row().name;
        let rest = match op {
            Op::Bytes => {
                let (word, rest) = split_word(parts, 0, "the kind of memory")?;
                let space: Space = lookup("kind of memory", word, SPACES)?;
                let given = ty.unwrap_or(Type::UINT);
                let narrow = (given.is_scalar() && given.is_integer() && given.bits() < 32)
                    .then(|| given.bits());
                *ty = Some(narrow.map_or(given, |_| Type::INT.with_sign(given.is_signed())));
                *immediate = Bytes { space, narrow }.encode();
                rest
            }
            Op::Attribute => {
                let (word, rest) = split_word(parts, 0, "the kind of attribute")?;
                *immediate = lookup("kind of attribute", word, ATTRIBUTES)?.bits();
                ty.get_or_insert(Type::FLOAT);
                rest
            }
            Op::Swizzle | Op::StoreLanes => {
                let (word, rest) = split_word(parts, 1, "components, such as `xy`")?;
                *immediate = lanes(word)?.0;
                rest
            }
            Op::Handle if parts.len() == 2 => {
                let (word, rest) = split_word(parts, 1, "`coherent`")?;
                *immediate =
                    lookup("property of a handle", word, &[("coherent", Memory::COHERENT)])?
                        .bits()
                        .into();
                rest
            }
            Op::Print => {
                let (word, rest) = split_word(parts, 0, "a quoted format")?;
                ensure!(word.text.starts_with('"'), "print starts with a quoted format");
                *immediate = self.m.add_name(&lexer::name_in(word.text)?).0.into();
                rest
            }
            Op::Select => {
                ty.get_or_insert(strongest_guess(parts.get(1..).unwrap_or_default()));
                parts.iter().collect()
            }
            Op::Access | Op::Extract => refuse!(Invalid, "{name} is written as `a.b` or `a[i]`"),
            Op::Read | Op::Write => refuse!(Invalid, "a register is used as in `r.xy = s.zw:f32`"),
            _ if op.calls_helper() => refuse!(Invalid, "a helper is called as `call name(..)`"),
            _ if op.is_variable()
                || op == Op::Literal
                || matches!(op.row().effect, Effect::Structure | Effect::Leaves) =>
            {
                refuse!(Invalid, "`{name}` is not written as an operation")
            }
            _ => parts.iter().collect(),
        };
        Ok(rest)
    }

    fn emit_special(
        &mut self,
        op: Op,
        ty: Option<Type>,
        args: &[Value],
        immediate: u64,
    ) -> Result<Value> {
        let (name, first) = (op.row().name, args.first().map(|&arg| self.m.ty(arg)));
        let is_conversion =
            matches!(op, Op::Convert | Op::Bitcast | Op::ConvertRounded | Op::ConvertSaturated);
        let ty = match (ty, first) {
            (Some(ty), Some(from)) if is_conversion && ty.is_scalar() => ty.with_rows(from.rows()),
            (None, Some(texture)) if op == Op::Pair => match self.m.as_image(texture) {
                Some(image) => self.m.image_type(Image { kind: ImageKind::Combined, ..image }),
                None => texture,
            },
            (None, _) if words::needs_type(op) => {
                refuse!(Invalid, "the type of this {name} is not known; write `{name}(..):TYPE`")
            }
            _ => ty.unwrap_or_default(),
        };
        match (op, args) {
            (Op::Zero, []) => self.m.zero(ty),
            (Op::Convert, &[same]) if first == Some(ty) && ty.is_scalar_or_vector() => Ok(same),
            (Op::Bytes, _) => {
                let place = self.m.emit(op, ty, args, immediate)?;
                self.declare_buffer_of(place).map(|()| place)
            }
            (Op::StoreLanes, &[place, value]) => self.store_lanes(place, Lanes(immediate), value),
            (Op::Construct, _) if self.m.is_opaque(ty) => {
                refuse!(Invalid, "a texture cannot be a value")
            }
            // A chain of constants that only copy each other could be deeper than the stack.
            (Op::Construct, &[same]) if first == Some(ty) && self.m[same].is_constant() => Ok(same),
            (Op::Construct, &[same]) if first == Some(ty) && self.body.function.is_none() => {
                Ok(same)
            }
            _ => self.m.emit(op, ty, args, immediate),
        }
    }

    /// A vector or matrix, which is a constant if its parts are.
    pub(super) fn numeric(&mut self, ty: Type, parts: &[Expression<'a>]) -> Result<Value> {
        let value = self.special_operation(Op::Construct, parts, Some(ty))?;
        let is_known = self.m.args(value).iter().all(|&arg| self.m[arg].is_constant());
        if is_known && self.m.code.pop_if(|last| *last == value).is_some() {
            self.m.mark_constant(value);
        }
        Ok(value)
    }

    fn specialization(&mut self, parts: &[Expression<'a>], hint: Option<Type>) -> Result<Value> {
        ensure!(self.body.function.is_none(), "a specialisation constant is declared by `const`");
        let [id, default] = parts else {
            refuse!(Invalid, "specialization takes an id and a default")
        };
        let id = self.value(id, Some(Type::UINT))?;
        let id = self.m.literal_bits(id).filter(|_| self.m.ty(id) == Type::UINT);
        let id = id.ok_or_else(|| error!(Invalid, "an id is a whole number"))?;
        ensure!(
            self.specialization_ids.insert(id),
            "two specialisation constants have the id {id}"
        );
        let default = self.value(default, hint)?;
        ensure!(self.m[default].op == Op::Literal, "a default is one number, `true` or `false`");
        Ok(self.m.add_constant(Op::Specialization, self.m.ty(default), &[default], id))
    }

    /// The image, the coordinate and a store's value need no names.
    fn texture(&mut self, op: Op, parts: &[Expression<'a>]) -> Result<Value> {
        ensure!(
            parts.first().is_some_and(|it| it.label.is_none()),
            "a texture or image comes first"
        );
        let mut slots = vec![0];
        for (index, part) in parts.iter().enumerate().skip(1) {
            let word = match (part.label, index) {
                (Some(label), _) => label,
                (None, 1) => Token { text: "coordinate", ..part.token },
                (None, 2) if op == Op::ImageStore => Token { text: "value", ..part.token },
                _ => {
                    let error = error!(Invalid, "this operand needs its name, as in `lod = 0`");
                    return Err(error.at("", part.token.position));
                }
            };
            let slot = TextureArgs::NAMES.iter().position(|&name| name == word.text);
            let slot = slot.ok_or_else(|| unknown("texture operand", word, TextureArgs::NAMES))?;
            ensure!(!slots[1..].contains(&slot), "`{}` is given twice", word.text);
            slots.push(slot);
        }
        let values = self.operands(&Vec::from_iter(parts), &|m, index, known| {
            let image = known[0].and_then(|image| m.as_image(m.ty(image)));
            match index {
                0 => Want::Place(None),
                _ => texture_operand(op, TextureArgs::NAMES[slots[index]], image),
            }
        })?;
        let mut args = TextureArgs { image: values[0], ..TextureArgs::default() };
        for (&slot, &value) in slots.iter().zip(&values).skip(1) {
            *args.optional()[slot] = Some(value);
        }
        let is_plain = args.sparse.is_none_or(|texel| self.is_own_variable(texel));
        ensure!(is_plain, "`sparse` takes a local or private variable");
        self.m.texture(op, args)
    }

    pub(super) fn call(&mut self, word: Token<'a>, parts: &[Expression<'a>]) -> Result<Value> {
        let Some(&function) = self.names.functions.get(word.text) else {
            return self.call_helper(word, parts);
        };
        let args = self.operands(&Vec::from_iter(parts), &|m, index, _| {
            let Some(&param) = m.params(function).get(index) else { return Want::Place(None) };
            match m[param].passing() == Passing::In && !m.is_opaque(m.ty(param)) {
                true => Want::Value(Some(m.ty(param))),
                false => Want::Place(Some(m.ty(param))),
            }
        })?;
        let has_pair = args.iter().any(|&arg| self.m[arg].op == Op::Pair);
        ensure!(!has_pair, "GLSL cannot pass a pair; pass its texture and its sampler");
        self.m.call(function, &args)
    }
}
