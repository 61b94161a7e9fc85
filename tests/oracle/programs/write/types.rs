//! Random types, their literals, and their layouts.

use std::fmt;
use std::rc::Rc;

use super::Writer;
use crate::ir::{Extent, Packing, Scalar, Type};

#[derive(Debug, Clone, PartialEq)]
pub enum Ty {
    Numeric(Type),
    Array(Rc<Ty>, u32),
    Struct(Rc<(String, Vec<Ty>)>),
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Self {
        Self::Numeric(ty)
    }
}

impl Ty {
    pub fn numeric(&self) -> Option<Type> {
        if let Self::Numeric(ty) = self { Some(*ty) } else { None }
    }

    pub fn part_count(&self) -> u32 {
        match self {
            Self::Numeric(ty) if ty.is_matrix() => ty.columns(),
            Self::Numeric(ty) if ty.is_vector() => ty.rows(),
            Self::Numeric(_) => 0,
            Self::Array(_, length) => *length,
            Self::Struct(definition) => definition.1.len() as u32,
        }
    }

    pub fn part(&self, index: u32) -> Self {
        match self {
            Self::Numeric(ty) if ty.is_matrix() => Type::vector(scalar_of(*ty), ty.rows()).into(),
            Self::Numeric(ty) => ty.component().into(),
            Self::Array(element, _) => (**element).clone(),
            Self::Struct(definition) => definition.1[index as usize].clone(),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = Self> {
        (0..self.part_count()).map(|index| self.part(index))
    }

    /// It is the type, or has a part of it at some depth.
    pub fn holds(&self, wanted: &Self) -> bool {
        self == wanted || self.parts().any(|part| part.holds(wanted))
    }

    pub fn has_bools(&self) -> bool {
        self.holds(&Type::BOOL.into())
    }

    fn scalar_count(&self) -> u32 {
        self.parts().map(|part| part.scalar_count()).sum::<u32>().max(1)
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut inner, mut lengths) = (self, String::new());
        loop {
            match inner {
                Self::Array(element, length) => {
                    lengths += &format!("[{length}]");
                    inner = element;
                }
                Self::Struct(definition) => return write!(f, "{}{lengths}", definition.0),
                Self::Numeric(ty) => return write!(f, "{}{lengths}", spelled(*ty)),
            }
        }
    }
}

pub fn scalar_of(ty: Type) -> Scalar {
    ty.scalar().unwrap()
}

pub fn spelled(ty: Type) -> String {
    let counts = [ty.columns(), ty.rows()].into_iter().filter(|&count| count > 1);
    let name = format!("{:?}", scalar_of(ty)).to_lowercase();
    counts.fold(name, |name, count| format!("{name}x{count}"))
}

/// A number in each component.
pub fn splat(ty: Type, number: impl fmt::Display) -> String {
    match ty.is_scalar() {
        true => format!("{number}:{}", spelled(ty)),
        false => format!("{}({number})", spelled(ty)),
    }
}

const MOST_SCALARS: u32 = 20;

impl Writer {
    pub fn scalar(&mut self) -> Scalar {
        self.random.pick(&self.palette)
    }

    pub fn rows(&mut self) -> u32 {
        self.random.pick(&[1, 1, 1, 2, 2, 3, 4])
    }

    pub fn float_scalar(&mut self) -> Scalar {
        Some(self.scalar()).filter(|scalar| scalar.is_float()).unwrap_or(Scalar::F32)
    }

    pub fn vector_type(&mut self) -> Type {
        Type::vector(self.scalar(), self.rows())
    }

    pub fn matrix_side(&mut self) -> u32 {
        self.random.pick(&[2, 2, 2, 3, 3, 4])
    }

    pub fn matrix_type(&mut self) -> Type {
        Type::matrix(self.float_scalar(), self.matrix_side(), self.matrix_side())
    }

    /// Often one that a variable has already, so that copies and aliases can be found.
    pub fn any_type(&mut self) -> Ty {
        if self.roots.is_empty() || self.random.one_in(3) {
            return self.new_type(2);
        }
        let mut ty = self.random.pick(&self.roots).ty;
        while ty.part_count() > 0 && self.random.one_in(2) {
            ty = ty.part(self.random.below(ty.part_count() as usize) as u32);
        }
        ty
    }

    pub fn new_type(&mut self, depth: u32) -> Ty {
        let ty = match self.random.below(if depth == 0 { 7 } else { 11 }) {
            0..6 => self.vector_type().into(),
            6 => self.matrix_type().into(),
            7 | 8 => Ty::Array(self.new_type(depth - 1).into(), 1 + self.random.below(3) as u32),
            _ => {
                let count = 1 + self.random.below(3);
                let members = Vec::from_iter((0..count).map(|_| self.new_type(depth - 1)));
                self.declare_struct(members)
            }
        };
        if ty.scalar_count() <= MOST_SCALARS { ty } else { self.new_type(depth) }
    }

    /// One that a buffer can hold.
    pub fn stored_type(&mut self) -> Ty {
        std::iter::repeat_with(|| self.new_type(2)).find(|ty| !ty.has_bools()).unwrap()
    }

    pub fn declare_struct(&mut self, members: Vec<Ty>) -> Ty {
        let list = Vec::from_iter(members.iter().map(|ty| format!("{}: {ty}", self.name())));
        let name = self.name();
        self.declare(format!("struct {name} {{ {} }}", list.join(", ")));
        Ty::Struct(Rc::new((name, members)))
    }

    pub fn literal(&mut self, ty: &Ty) -> String {
        let Some(numeric) = ty.numeric().filter(|ty| ty.is_scalar()) else {
            let parts = Vec::from_iter(ty.parts().map(|part| self.literal(&part))).join(", ");
            return match ty.numeric() {
                Some(_) => format!("{ty}({parts})"),
                None if self.random.one_in(3) => format!("zero():{ty}"),
                None => format!("construct({parts}):{ty}"),
            };
        };
        if numeric == Type::BOOL {
            return self.random.one_in(2).to_string();
        }
        if numeric.is_float() {
            return format!("{:?}:{ty}", (self.random.below(25) as f32 - 8.0) / 4.0);
        }
        let (width, any) = (u64::from(numeric.bits()), self.random.bits());
        let top = 1 << (width - 1);
        let edges =
            [0, 1, 1, 2, any % 8, any % 8, width - 1, width, !0, !1, top, top - 1, any, any];
        format!("{:#x}:{ty}", self.random.pick(&edges) & (top | (top - 1)))
    }

    /// A packing's word, or offsets and strides that may fit no packing.
    pub fn layout(&mut self, ty: &Ty) -> String {
        let packing = self.random.pick(&[Packing::Std140, Packing::Std430, Packing::Scalar]);
        if self.random.one_in(2) {
            return packing.name().into();
        }
        let gaps = self.random.pick(&[3, 8, 1000]);
        self.spelled_layout(ty, packing, gaps).0
    }

    /// One part in `gaps` has a gap before it.
    fn spelled_layout(&mut self, ty: &Ty, packing: Packing, gaps: usize) -> (String, Extent) {
        let mut repeated = |element: Extent, count: u32| {
            let Extent { size, align } = packing.element(element);
            let stride = size + align * u64::from(self.random.one_in(gaps));
            (stride, Extent { size: stride * u64::from(count), align })
        };
        match ty {
            Ty::Numeric(ty) if !ty.is_matrix() => (String::new(), packing.vector(*ty)),
            Ty::Numeric(ty) => {
                let by_columns = repeated(packing.vector(*ty), ty.columns());
                let by_rows = repeated(packing.vector(ty.with_rows(ty.columns())), ty.rows());
                let (word, (stride, extent)) =
                    self.random.pick(&[("columns", by_columns), ("rows", by_rows)]);
                (format!("{word}({stride})"), extent)
            }
            Ty::Array(element, length) => {
                let (inner, extent) = self.spelled_layout(element, packing, gaps);
                let Extent { size, align } = packing.element(extent);
                let stride = size + align * u64::from(self.random.one_in(gaps));
                let extent = Extent { size: stride * u64::from(*length), align };
                (format!("array({stride}) {inner}"), extent)
            }
            Ty::Struct(definition) => {
                let (mut whole, mut fields) = (Extent { size: 0, align: 1 }, Vec::new());
                for member in &definition.1 {
                    let (inner, Extent { size, align }) =
                        self.spelled_layout(member, packing, gaps);
                    let gap = align * u64::from(self.random.one_in(gaps));
                    let offset = whole.size.next_multiple_of(align) + gap;
                    fields.push(format!("{offset} {inner}"));
                    whole = Extent { size: offset + size, align: whole.align.max(align) };
                }
                (format!("{{ {} }}", fields.join(", ")), packing.element(whole))
            }
        }
    }
}
