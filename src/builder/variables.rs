//! Registers, variables, and the parts of vectors and arrays.

use super::handles::{Given, Operand, Place, Register, Value, Variable};
use super::{Builder, State, Type};
use crate::error::{Result, ensure, refuse};
use crate::ir::{self, Few, Global, Lanes, Name, Op, Scalar};

impl Builder {
    /// A new register of one component.
    pub fn register(&self) -> Register {
        self.run("register", |s| s.add_register(1, false))
    }

    /// A new register of one to four components, which can be [selected](Register::swizzle) and
    /// written [under a mask](Register::mask).
    pub fn vector_register(&self, components: u32) -> Register {
        self.run("vector_register", |s| s.add_register(components, false))
    }

    /// A new register that holds a `bool`.
    pub fn predicate(&self) -> Register {
        self.run("predicate", |s| s.add_register(1, true))
    }

    /// A new variable of the present function. The name may be empty.
    pub fn variable(&self, name: &str, ty: Type) -> Variable {
        self.locate("variable", |s| {
            let (name, ty) = (s.m.add_name(name), ty.intern(&mut s.m)?);
            Ok(s.m.add_local(name, ty))
        })
    }

    /// A new variable that all functions of an invocation share.
    pub fn global_variable(&self, name: &str, ty: Type) -> Variable {
        self.locate("global_variable", |s| {
            let (name, ty) = (s.m.add_name(name), ty.intern(&mut s.m)?);
            Ok(s.m.add_global(name, ty, Global::default()))
        })
    }

    /// Says what to call a register, a variable, a varying or a value in the text.
    pub fn name(&self, subject: impl Into<Operand>, name: &str) {
        let subject = subject.into();
        self.act("name", |s| {
            let inst = match subject.0 {
                Given::Value(handle) | Given::Variable(handle) => s.inst(handle)?,
                Given::Register(register) => s.register(register)?,
                Given::Number(..) => return Ok(()),
            };
            // A constant is shared by all who spell it.
            if !s.m[inst].is_constant() && s.m.name_of(inst) != name {
                s.m[inst].name = s.m.add_name(name);
            }
            Ok(())
        });
    }

    /// What an operand is now. A register gives its bits as a `uint`, and a predicate its `bool`.
    pub fn get(&self, source: impl Into<Operand>) -> Value {
        let source = source.into();
        self.compute("get", |s| s.any_value(source))
    }

    /// Writes a variable or a register. A register takes the bits of any 32-bit type, and all ones
    /// for true. A scalar goes to every component.
    pub fn set(&self, place: impl Into<Place>, value: impl Into<Operand>) {
        let (place, value) = (place.into(), value.into());
        self.act("set", |s| s.assign(place, value));
    }

    /// Writes the components of a variable that a mask has, with bit 0 for x. The value has one
    /// component for each of them, or is a scalar for all.
    pub fn set_masked(&self, variable: Variable, mask: u32, value: impl Into<Operand>) {
        let value = value.into();
        self.act("set_masked", |s| {
            let place = s.inst(variable.0)?;
            let ty = s.m.ty(place);
            let fits = ty.is_scalar_or_vector() && mask != 0 && mask >> ty.rows() == 0;
            ensure!(fits, "{} does not have the components {mask:#b}", s.m.describe(ty));
            let value = s.typed(value, ty.with_rows(mask.count_ones()))?;
            if mask.count_ones() == ty.rows() {
                return s.m.store(place, value);
            }
            let lanes =
                (0..4).filter(|lane| mask >> lane & 1 != 0).fold(Lanes::default(), Lanes::and);
            s.m.emit(Op::StoreLanes, ir::Type::VOID, &[place, value], lanes.0)
        });
    }

    /// A number as a value of a type, such as a `double`, or a vector with it in each component.
    pub fn constant(&self, ty: Type, number: impl Into<Operand>) -> Value {
        let number = number.into();
        self.compute("constant", |s| s.typed(number, ty.numeric()?))
    }

    /// The value of a type where the guest leaves it open: zero.
    pub fn undefined(&self, ty: Type) -> Value {
        self.compute("undefined", |s| ty.intern(&mut s.m).and_then(|ty| s.m.zero(ty)))
    }

    /// An element of an array, a vertex of a varying, or a component of a vector.
    pub fn element(&self, variable: Variable, index: impl Into<Operand>) -> Variable {
        let index = index.into();
        self.locate("element", |s| {
            let (base, index) = (s.inst(variable.0)?, s.value(index, Scalar::I32)?);
            s.check_index(s.m.ty(base), index)?;
            s.m.access(base, &[index])
        })
    }

    /// A vector or an array from its parts. A vector's may be vectors themselves.
    pub fn construct<T: Into<Operand>>(
        &self,
        ty: Type,
        parts: impl IntoIterator<Item = T>,
    ) -> Value {
        let parts = Few::from_iter(parts.into_iter().map(T::into));
        self.compute("construct", |s| {
            let ty = ty.intern(&mut s.m)?;
            let scalar = s.m.innermost(ty).scalar().unwrap_or(Scalar::U32);
            let mut values = Few::new();
            for &part in &parts {
                values.push(s.value(part, scalar)?);
            }
            match values[..] {
                [only] if s.m.ty(only) == ty => Ok(only),
                ref parts => s.m.construct(ty, parts),
            }
        })
    }

    /// A component of a vector or an element of an array. A scalar is its own component 0.
    pub fn extract(&self, composite: impl Into<Operand>, index: impl Into<Operand>) -> Value {
        let (composite, index) = (composite.into(), index.into());
        self.compute("extract", |s| {
            let (composite, index) = (s.any_value(composite)?, s.value(index, Scalar::I32)?);
            match s.m.literal_bits(index) {
                Some(0) if s.m.ty(composite).is_scalar() => Ok(composite),
                _ => match s.check_index(s.m.ty(composite), index)? {
                    Some(index) => s.m.extract(composite, index),
                    None => s.m.op(Op::Index, &[composite, index]),
                },
            }
        })
    }

    /// A copy of a vector or an array with one part replaced.
    pub fn insert(
        &self,
        composite: impl Into<Operand>,
        index: impl Into<Operand>,
        part: impl Into<Operand>,
    ) -> Value {
        let (composite, index, part) = (composite.into(), index.into(), part.into());
        self.compute("insert", |s| {
            let (composite, index) = (s.any_value(composite)?, s.value(index, Scalar::I32)?);
            let part = s.typed(part, s.m.part_type(s.m.ty(composite), 0)?)?;
            match s.check_index(s.m.ty(composite), index)? {
                Some(index) => s.m.insert(composite, &[index], part),
                None => s.m.insert_at(composite, index, part),
            }
        })
    }

    /// These components of a vector in this order, with 0 for x.
    pub fn swizzle(&self, vector: impl Into<Operand>, components: &[u32]) -> Value {
        let vector = vector.into();
        self.compute("swizzle", |s| {
            let vector = s.any_value(vector)?;
            s.m.shuffle(&Few::from_iter(components.iter().map(|&lane| (vector, lane))))
        })
    }

    /// `yes` if the condition holds, else `no`. A vector of conditions chooses each component.
    pub fn select(
        &self,
        condition: impl Into<Operand>,
        yes: impl Into<Operand>,
        no: impl Into<Operand>,
    ) -> Value {
        let (condition, arms) = (condition.into(), [yes.into(), no.into()]);
        self.compute("select", |s| {
            let scalar = s.common_scalar(arms.into_iter()).unwrap_or(Scalar::U32);
            let condition = s.value(condition, Scalar::Bool)?;
            let (yes, no) = (s.value(arms[0], scalar)?, s.value(arms[1], scalar)?);
            let rows =
                [condition, yes, no].map(|arg| s.m.ty(arg).rows()).into_iter().fold(1, u32::max);
            let (yes, no) = (s.spread(yes, rows)?, s.spread(no, rows)?);
            s.m.select(condition, yes, no)
        })
    }
}

impl State {
    /// The index, if it is a literal.
    fn check_index(&self, ty: ir::Type, index: ir::Value) -> Result<Option<u32>> {
        self.m.step_type(ty, index)?;
        let Some(bits) = self.m.literal_bits(index) else { return Ok(None) };
        // Of what has parts, only an array without a length has no count.
        let count = self.m.part_count(ty).unwrap_or(u32::MAX);
        ensure!(bits < count.into(), "{} has no part {}", self.m.describe(ty), bits as i32);
        Ok(Some(bits as u32))
    }

    #[inline]
    pub(super) fn assign(&mut self, place: Place, value: Operand) -> Result<ir::Value> {
        match place.0 {
            Given::Register(register) => {
                self.register(register)?;
                let value = match value.0 {
                    _ if register.is_predicate => self.typed(value, ir::Type::BOOL)?,
                    Given::Register(source) if !source.is_predicate => {
                        let held = self.held_scalar(source).filter(|&it| it != Scalar::Bool);
                        self.read(source, held.unwrap_or(Scalar::U32))?
                    }
                    _ => self.any_value(value)?,
                };
                let value = self.spread(value, register.lanes().count())?;
                self.write(register, value)
            }
            Given::Variable(handle) => {
                let place = self.inst(handle)?;
                let value = self.typed(value, self.m.ty(place))?;
                self.m.store(place, value)
            }
            _ => refuse!(Invalid, "a value where a variable or register is needed"),
        }
    }

    pub(super) fn assign_value(&mut self, place: Place, value: ir::Value) -> Result<ir::Value> {
        self.assign(place, Value(self.handle(value)).into())
    }

    pub(super) fn add_temporary(&mut self, ty: ir::Type) -> ir::Value {
        self.m.add_local(Name::NONE, ty)
    }
}
