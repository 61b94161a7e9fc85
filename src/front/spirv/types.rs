//! Types, and their layouts in buffers.

use spirv::{Op as Spv, StorageClass};

use super::Reader;
use super::decorations::Decorations;
use super::ids::Def;
use super::stream::{Instruction, Operands};
use super::variables::DUTIES;
use crate::error::{Result, ensure, error, refuse};
use crate::ir::{
    Dialect, Dim, Field, Image, ImageFormat, ImageKind, Layout, LayoutId, Length, Member, Memory,
    Name, Scalar, Shape, Span, Type,
};

impl<'a> Reader<'a> {
    pub(super) fn read_type(&mut self, op: Spv, instruction: Instruction<'_>) -> Result<Def> {
        let a = instruction.operands;
        let ty = match op {
            Spv::TypePointer if a.get(1)? == StorageClass::PhysicalStorageBuffer as u32 => {
                return self.read_address_type(a.get(0)?, a.get(2)?);
            }
            Spv::TypePointer => return Ok(Def::Pointer(a.get(2)?)),
            Spv::TypeForwardPointer => return Ok(Def::Address { ty: self.new_address_type() }),
            Spv::TypeFunction => return Ok(Def::FunctionType),
            Spv::TypeVoid => Type::VOID,
            Spv::TypeBool => Type::BOOL,
            Spv::TypeInt => match Scalar::integer(a.get(1)?, a.get(2)? != 0) {
                Some(scalar) => Type::vector(scalar, 1),
                None => refuse!(Unsupported, "{}-bit integers are not supported", a.get(1)?),
            },
            Spv::TypeFloat => match (a.get(1)?, a.optional(2)) {
                (16, None) => Type::vector(Scalar::F16, 1),
                (32, None) => Type::FLOAT,
                (64, None) => Type::DOUBLE,
                (bits, _) => refuse!(Unsupported, "this kind of {bits}-bit float is not supported"),
            },
            Spv::TypeVector | Spv::TypeMatrix => {
                let (part, count) = (self.ty(a.get(1)?)?, a.get(2)?);
                match part.scalar() {
                    _ if !(2..=4).contains(&count) => {
                        refuse!(Unsupported, "GLSL has no vector or matrix of {count}")
                    }
                    Some(scalar) if op == Spv::TypeVector && part.is_scalar() => {
                        Type::vector(scalar, count)
                    }
                    Some(scalar)
                        if op == Spv::TypeMatrix && part.is_vector() && scalar.is_float() =>
                    {
                        Type::matrix(scalar, count, part.rows())
                    }
                    _ => {
                        refuse!(Invalid, "no vector or matrix is made of {}", self.m.describe(part))
                    }
                }
            }
            Spv::TypeArray => {
                let (element, constant) = (self.ty(a.get(1)?)?, self.operand(a, 2)?);
                let length = self.m.length_from(constant)?;
                self.m.array_type(element, length)?
            }
            Spv::TypeRuntimeArray => {
                let element = self.ty(a.get(1)?)?;
                self.m.array_type(element, Length::Runtime)?
            }
            Spv::TypeStruct => self.read_struct(a)?,
            Spv::TypeImage => self.read_image_type(a)?,
            Spv::TypeSampledImage => self.read_combined_type(a.get(1)?)?,
            Spv::TypeSampler => {
                self.shows(Dialect::Vulkan);
                Type::SAMPLER
            }
            Spv::TypeAccelerationStructureKHR | Spv::TypeRayQueryKHR => {
                refuse!(Unsupported, "ray queries are not supported")
            }
            _ => refuse!(Unsupported, "this type is not supported"),
        };
        Ok(Def::Type { ty, at: instruction.position, layout: LayoutId::default() })
    }

    fn read_struct(&mut self, a: Operands<'_>) -> Result<Type> {
        let (id, first) = (a.get(0)?, self.m.members.len());
        for member in a.rest(1).iter() {
            let ty = self.ty(member)?;
            self.m.members.push(Member { name: Name::NONE, ty });
        }
        self.member_names(id, |reader, member, text| {
            let name = reader.m.add_name(text);
            if let Some(member) = reader.m.members.get_mut(first + member as usize) {
                member.name = name;
            }
        })?;
        let name = self.name(id)?;
        self.m.struct_type(name, first)
    }

    fn read_image_type(&mut self, a: Operands<'_>) -> Result<Type> {
        let texel = self.ty(a.get(1)?)?;
        let format = image_format(a.get(7)?)?;
        let mut scalar = match texel.scalar() {
            Some(
                scalar @ (Scalar::F32 | Scalar::I32 | Scalar::U32 | Scalar::I64 | Scalar::U64),
            ) => scalar,
            _ => refuse!(Unsupported, "textures of {} are not supported", self.m.describe(texel)),
        };
        let mut kind = if a.get(6)? == 2 { ImageKind::Storage } else { ImageKind::Texture };
        let dim = match a.enumerant(2, "dimension", spirv::Dim::from_u32)? {
            spirv::Dim::Dim1D => Dim::D1,
            spirv::Dim::Dim2D => Dim::D2,
            spirv::Dim::Dim3D => Dim::D3,
            spirv::Dim::DimCube => Dim::Cube,
            spirv::Dim::DimRect => Dim::Rect,
            spirv::Dim::DimBuffer => Dim::Buffer,
            spirv::Dim::DimSubpassData => {
                kind = ImageKind::Subpass;
                Dim::D2
            }
            other => refuse!(Unsupported, "{other:?} images are not supported"),
        };
        let format = format.filter(|_| kind == ImageKind::Storage);
        // GLSL wants an image's sign to be its format's.
        if let Some(format) =
            format.filter(|format| format.scalar().is_integer() && scalar.is_integer())
        {
            scalar = scalar.with_sign(format.scalar().is_signed());
        }
        let (arrayed, multisampled) = (a.get(4)? != 0, a.get(5)? != 0);
        let image = Image { kind, scalar, dim, arrayed, multisampled, shadow: false, format };
        if !image.exists() || scalar.bits() == 64 && kind != ImageKind::Storage {
            refuse!(Unsupported, "GLSL has no texture or image of this type");
        }
        Ok(self.m.image_type(image))
    }

    fn read_combined_type(&mut self, image_id: u32) -> Result<Type> {
        let (ty, declaration) = self.declaration(image_id)?;
        let Some(image) = self.m.as_image(ty).filter(|image| image.kind == ImageKind::Texture)
        else {
            refuse!(Invalid, "only a texture can be combined with a sampler")
        };
        let shadow = declaration.get(3)? == 1 && image.can_compare();
        Ok(self.m.image_type(Image { kind: ImageKind::Combined, shadow, ..image }))
    }

    /// A type, and the operands of the instruction that declares it.
    pub(super) fn declaration(&mut self, id: u32) -> Result<(Type, Operands<'a>)> {
        match self.def(id)? {
            Def::Type { ty, at, .. } => Ok((ty, self.stream.instruction(at)?.operands)),
            other => Err(self.misuse(id, other, "a type")),
        }
    }

    /// The id of the type inside any arrays.
    pub(super) fn innermost_id(&mut self, mut id: u32) -> Result<u32> {
        while let Def::Type { ty, at, .. } = self.def(id)?
            && self.m.as_array(ty).is_some()
        {
            id = self.stream.instruction(at)?.operands.get(1)?;
        }
        Ok(id)
    }

    /// The layout of a type, where `member` is the struct member that holds it.
    pub(super) fn layout_of(&mut self, id: u32, member: &Decorations) -> Result<LayoutId> {
        let Def::Type { ty, at, layout: known } = self.def(id)? else {
            return Ok(LayoutId::default());
        };
        let missing = |what| error!(Invalid, "%{id} is in a buffer and has no {what}");
        let layout = match self.m.shape(ty) {
            Shape::Numeric if ty.is_matrix() => {
                let stride = member.matrix_stride.ok_or_else(|| missing("MatrixStride"))?;
                Layout::Matrix { stride, row_major: member.row_major }
            }
            Shape::Numeric if ty.scalar() != Some(Scalar::Bool) => return Ok(LayoutId::default()),
            Shape::Array { .. } => {
                let stride = self.decorations(id)?.array_stride.filter(|&stride| stride > 0);
                let element =
                    self.layout_of(self.stream.instruction(at)?.operands.get(1)?, member)?;
                Layout::Array { stride: stride.ok_or_else(|| missing("ArrayStride"))?, element }
            }
            Shape::Struct { .. } if known != LayoutId::default() => return Ok(known),
            Shape::Struct { .. } => {
                let layout =
                    self.struct_layout(id, self.stream.instruction(at)?.operands.rest(1))?;
                self.tables.ids.slot(id)?.def = Def::Type { ty, at, layout };
                return Ok(layout);
            }
            _ => refuse!(Invalid, "{} cannot be in a buffer", self.m.describe(ty)),
        };
        Ok(self.m.add_layout(layout))
    }

    /// What any member of a struct asks of the block that holds it. Valid once it has a layout.
    pub(super) fn duties_of(&self, id: u32) -> Memory {
        self.tables.struct_duties.get(&id).copied().unwrap_or_default()
    }

    fn struct_layout(&mut self, id: u32, members: Operands<'_>) -> Result<LayoutId> {
        let mut duties = Memory::empty();
        // Inner structs first: they use the same table of member decorations.
        for member in members.iter() {
            let inner = self.innermost_id(member)?;
            if self.ty(inner).is_ok_and(|ty| self.m.is_struct(ty)) {
                self.layout_of(inner, &Decorations::default())?;
                duties |= self.duties_of(inner);
            }
        }
        self.decorations_with_members(id, members.len())?;
        let first = self.m.fields.len();
        for (index, member) in members.iter().enumerate() {
            let decorations = self.tables.members[index];
            ensure!(
                decorations.offset.is_some(),
                "member {index} of %{id} is in a buffer and has no Offset"
            );
            let layout = self.layout_of(member, &decorations)?;
            self.m.fields.push(Field::at(decorations.offset.unwrap_or(0), layout));
            duties |= decorations.memory & DUTIES;
        }
        if !duties.is_empty() {
            self.tables.struct_duties.insert(id, duties);
        }
        Ok(self.m.add_layout(Layout::Struct { fields: Span::new(first, self.m.fields.len()) }))
    }
}

fn image_format(number: u32) -> Result<Option<ImageFormat>> {
    use ImageFormat::*;
    /// In SPIR-V's order, from 1.
    const FORMATS: [ImageFormat; 41] = [
        Rgba32f,
        Rgba16f,
        R32f,
        Rgba8,
        Rgba8Snorm,
        Rg32f,
        Rg16f,
        R11fG11fB10f,
        R16f,
        Rgba16,
        Rgb10A2,
        Rg16,
        Rg8,
        R16,
        R8,
        Rgba16Snorm,
        Rg16Snorm,
        Rg8Snorm,
        R16Snorm,
        R8Snorm,
        Rgba32i,
        Rgba16i,
        Rgba8i,
        R32i,
        Rg32i,
        Rg16i,
        Rg8i,
        R16i,
        R8i,
        Rgba32ui,
        Rgba16ui,
        Rgba8ui,
        R32ui,
        Rgb10A2ui,
        Rg32ui,
        Rg16ui,
        Rg8ui,
        R16ui,
        R8ui,
        R64ui,
        R64i,
    ];
    match (number as usize).checked_sub(1).map(|index| FORMATS.get(index)) {
        Some(None) => refuse!(Unsupported, "the image format {number} is not known"),
        known => Ok(known.flatten().copied()),
    }
}
