//! Types. Scalars, vectors and matrices are encoded in the handle; the others are interned.

mod handle;

use std::fmt;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Image, ImageKind, Module, Name, Span, Value, beginning};
use crate::error::{Result, ensure, refuse};
use crate::limits::Bound;
pub(crate) use handle::{Scalar, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u32),
    /// Given by a specialisation constant, which is `current` unless the pipeline says otherwise.
    Specialized {
        constant: Value,
        current: u32,
    },
    Runtime,
}

impl Length {
    pub fn count(self) -> Option<u32> {
        match self {
            Self::Fixed(count) | Self::Specialized { current: count, .. } => Some(count),
            Self::Runtime => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Void,
    Numeric,
    Sampler,
    Image(Image),
    Array {
        element: Type,
        length: Length,
    },
    Struct {
        name: Name,
        members: Span,
    },
    /// A buffer address: an index into the module's pointees, which may refer back to it.
    Address(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Member {
    pub name: Name,
    pub ty: Type,
}

/// What holds for a type with all its parts.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Traits {
    pub depth: u32,
    /// The number of members and array types inside, saturating.
    pub parts: u32,
    pub has_struct: bool,
    /// The number of scalars, saturating.
    pub scalars: u32,
    /// A mask of the scalar kinds.
    pub kinds: u16,
    /// It holds a texture, an image or a sampler, so it is only ever a place.
    pub opaque: bool,
    pub runtime_sized: bool,
    pub specialized: bool,
    pub has_address: bool,
}

impl Traits {
    fn include(&mut self, part: Self, count: u32) {
        self.depth = self.depth.max(part.depth + 1);
        self.scalars = self.scalars.saturating_add(part.scalars.saturating_mul(count));
        self.parts = self.parts.saturating_add(part.parts).saturating_add(1);
        self.has_struct |= part.has_struct;
        self.kinds |= part.kinds;
        self.opaque |= part.opaque;
        self.runtime_sized |= part.runtime_sized;
        self.specialized |= part.specialized;
        self.has_address |= part.has_address;
    }
}

impl Module {
    #[inline]
    pub fn shape(&self, ty: Type) -> Shape {
        if ty.is_numeric() {
            return Shape::Numeric;
        }
        match ty.interned().and_then(|index| self.types.get_index(index)) {
            Some((shape, _)) => *shape,
            None if ty == Type::SAMPLER => Shape::Sampler,
            None => Shape::Void,
        }
    }

    #[inline]
    pub fn traits(&self, ty: Type) -> Traits {
        match ty.interned() {
            Some(index) => self.types[index],
            None => Traits {
                scalars: ty.rows() * ty.columns(),
                kinds: ty.kind(),
                opaque: ty == Type::SAMPLER,
                ..Traits::default()
            },
        }
    }

    #[inline]
    pub fn is_opaque(&self, ty: Type) -> bool {
        !ty.is_numeric() && self.traits(ty).opaque
    }

    fn intern(&mut self, shape: Shape, traits: Traits) -> Type {
        self.scalars_seen |= traits.kinds;
        Type::from_interned(self.types.insert_full(shape, traits).0)
    }

    fn intern_aggregate(&mut self, shape: Shape, traits: Traits) -> Result<Type> {
        let (limits, Traits { depth, parts, .. }) = (&self.allowance.limits, traits);
        limits.check(
            Bound::TypeNesting,
            depth as usize,
            format_args!("types nest {depth} deep"),
        )?;
        limits.check(
            Bound::TypeMembers,
            parts as usize,
            format_args!("a type has {parts} members"),
        )?;
        Ok(self.intern(shape, traits))
    }

    pub fn image_type(&mut self, image: Image) -> Type {
        self.intern(Shape::Image(image), Traits { opaque: true, scalars: 1, ..Traits::default() })
    }

    pub fn address_type(&mut self, pointee: usize) -> Type {
        let traits = Traits { scalars: 1, has_address: true, ..Traits::default() };
        self.intern(Shape::Address(pointee as u32), traits)
    }

    pub fn array_type(&mut self, element: Type, length: Length) -> Result<Type> {
        ensure!(element != Type::VOID, "an array of void");
        let is_open = self.as_array(element).is_some_and(|inner| inner.1 == Length::Runtime);
        ensure!(!is_open, "an array of arrays that have no length");
        let in_range = length.count().is_none_or(|count| count as i32 > 0);
        ensure!(in_range, "an array length that is not positive");
        let mut traits = Traits {
            runtime_sized: length == Length::Runtime,
            specialized: matches!(length, Length::Specialized { .. }),
            ..Traits::default()
        };
        traits.include(self.traits(element), length.count().unwrap_or(1));
        self.intern_aggregate(Shape::Array { element, length }, traits)
    }

    /// The struct whose members are those pushed to `self.members` from `first` on. Structs with
    /// the same names and types are one type, whatever their layouts in buffers.
    pub fn struct_type(&mut self, name: Name, first: usize) -> Result<Type> {
        let members = Span::new(first, self.members.len());
        let mut traits = Traits { has_struct: true, ..Traits::default() };
        let mut hasher = FxHasher::default();
        self.text(name).hash(&mut hasher);
        for member in &self.members[first..] {
            ensure!(member.ty != Type::VOID, "a struct member of type void");
            traits.include(self.traits(member.ty), 1);
            member.ty.hash(&mut hasher);
        }
        // GLSL gives an empty struct a member, and an array of them must not count as small.
        traits.scalars = traits.scalars.max(1);
        let key = hasher.finish();
        if let Some(&twin) = self.structs.get(&key)
            && self.is_struct_of(twin, name, members)
        {
            self.members.truncate(first);
            return Ok(twin);
        }
        let ty = self.intern_aggregate(Shape::Struct { name, members }, traits)?;
        self.structs.insert(key, ty);
        Ok(ty)
    }

    pub fn struct_of(&mut self, name: Name, members: &[Member]) -> Result<Type> {
        let first = self.members.len();
        self.members.extend_from_slice(members);
        self.struct_type(name, first)
    }

    fn is_struct_of(&self, ty: Type, name: Name, members: Span) -> bool {
        let spelled = |member: &Member| (member.ty, self.text(member.name));
        let wanted = self.members[members.range()].iter().map(spelled);
        self.text(self.struct_name(ty)) == self.text(name)
            && self.members_of(ty).iter().map(spelled).eq(wanted)
    }

    pub fn struct_name(&self, ty: Type) -> Name {
        match self.shape(ty) {
            Shape::Struct { name, .. } => name,
            _ => Name::NONE,
        }
    }

    pub fn is_struct(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Struct { .. })
    }

    pub fn is_address(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Address(_))
    }

    /// A struct's members as a span of `self.members`; empty for other types.
    pub fn member_span(&self, ty: Type) -> Span {
        match self.shape(ty) {
            Shape::Struct { members, .. } => members,
            _ => Span::default(),
        }
    }

    pub fn members_of(&self, ty: Type) -> &[Member] {
        &self.members[self.member_span(ty).range()]
    }

    #[inline]
    pub fn as_array(&self, ty: Type) -> Option<(Type, Length)> {
        match self.shape(ty) {
            Shape::Array { element, length } => Some((element, length)),
            _ => None,
        }
    }

    pub fn as_image(&self, ty: Type) -> Option<Image> {
        match self.shape(ty) {
            Shape::Image(image) => Some(image),
            _ => None,
        }
    }

    /// The lengths of the arrays around a type, outermost first.
    pub fn dimensions(&self, ty: Type) -> impl Iterator<Item = Length> {
        std::iter::successors(self.as_array(ty), |array| self.as_array(array.0))
            .map(|array| array.1)
    }

    /// The type inside any arrays.
    #[inline]
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// How many innermost elements there are; `None` if only the pipeline knows.
    pub fn element_count(&self, ty: Type) -> Option<u32> {
        self.dimensions(ty)
            .try_fold(1u32, |total, length| Some(total.saturating_mul(length.count()?)))
    }

    /// The same arrays around another innermost type.
    pub fn with_innermost(&mut self, ty: Type, innermost: Type) -> Result<Type> {
        let Some((element, length)) = self.as_array(ty) else { return Ok(innermost) };
        let element = self.with_innermost(element, innermost)?;
        self.array_type(element, length)
    }

    /// The number of components, columns, elements or members.
    #[inline]
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self.shape(ty) {
            Shape::Numeric if ty.is_matrix() => Some(ty.columns()),
            Shape::Numeric if ty.is_vector() => Some(ty.rows()),
            Shape::Array { length, .. } => length.count(),
            Shape::Struct { members, .. } => Some(members.len() as u32),
            _ => None,
        }
    }

    /// The type of a part. Only a struct's depends on the index.
    #[inline]
    pub fn part_type(&self, ty: Type, index: u32) -> Result<Type> {
        match self.part_or_void(ty, index) {
            Type::VOID => refuse!(Invalid, "{} has no part {index}", self.describe(ty)),
            part => Ok(part),
        }
    }

    #[inline]
    pub fn part_or_void(&self, ty: Type, index: u32) -> Type {
        match self.shape(ty) {
            Shape::Numeric if ty.is_matrix() => ty.with_rows(ty.rows()),
            Shape::Numeric if ty.is_vector() => ty.component(),
            Shape::Array { element, .. } => element,
            Shape::Struct { members, .. } if (index as usize) < members.len() => {
                self.members[(members.start + index) as usize].ty
            }
            _ => Type::VOID,
        }
    }

    /// How many varying locations a type takes.
    pub fn location_count(&self, ty: Type) -> u32 {
        match self.shape(ty) {
            Shape::Array { element, length } => {
                self.location_count(element).saturating_mul(length.count().unwrap_or(1))
            }
            Shape::Struct { .. } => {
                let counts =
                    self.members_of(ty).iter().map(|member| self.location_count(member.ty));
                counts.fold(0, u32::saturating_add)
            }
            _ => ty.columns() * if ty.bits() == 64 && ty.rows() > 2 { 2 } else { 1 },
        }
    }

    /// A type as messages show it.
    pub fn describe(&self, ty: Type) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let inner = self.innermost(ty);
            match (self.shape(inner), inner.scalar()) {
                (_, Some(scalar)) => {
                    f.write_str(&format!("{scalar:?}").to_lowercase())?;
                    for count in [inner.columns(), inner.rows()].into_iter().filter(|&n| n > 1) {
                        write!(f, "x{count}")?;
                    }
                }
                (Shape::Struct { name, .. }, _) => {
                    write!(f, "struct {:?}", beginning(self.text(name)))?
                }
                (Shape::Image(Image { kind: ImageKind::Storage, .. }), _) => {
                    f.write_str("image")?
                }
                (Shape::Image(_), _) => f.write_str("texture")?,
                (Shape::Sampler, _) => f.write_str("sampler")?,
                (Shape::Address(_), _) => f.write_str("address")?,
                _ => f.write_str("void")?,
            }
            self.dimensions(ty).try_for_each(|length| match length.count() {
                Some(count) => write!(f, "[{count}]"),
                None => f.write_str("[]"),
            })
        })
    }
}
