//! The buffers, textures and samplers that a module uses.

use ::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use super::{Module, Number, Variable};
use crate::harness::{Format, Shape};

const RUNTIME_ARRAY_LENGTH: u32 = 1200;
const RUNTIME_ARRAY_BYTES: u32 = 1 << 17;

#[derive(Clone, Debug)]
pub enum Descriptor {
    PushConstants(Vec<Field>),
    UniformBuffer(Vec<Field>),
    StorageBuffer(Vec<Field>),
    Texture(Image),
    Combined(Image),
    StorageImage(Image),
    Sampler,
}

/// One number in a buffer.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub offset: u32,
    pub number: Number,
    pub bits: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// `None` for a texel buffer.
    pub shape: Option<Shape>,
    pub number: Number,
    pub format: Option<Format>,
    pub is_multisampled: bool,
}

pub struct Declared {
    pub id: u32,
    pub set: u32,
    pub binding: u32,
    pub count: u32,
    pub descriptor: Descriptor,
}

/// What a struct's member says about the matrices in it.
#[derive(Clone, Copy, Default)]
struct MatrixLayout {
    stride: u32,
    is_row_major: bool,
}

impl Module {
    /// The error says what cannot be fed.
    pub fn resources(&self) -> Result<Vec<Declared>, String> {
        use StorageClass::*;
        let is_bound =
            |class| matches!(class, UniformConstant | Uniform | StorageBuffer | PushConstant);
        let used = self.variables().filter(|it| is_bound(it.class) && self.used.contains(&it.id));
        used.map(|variable| self.resource(variable)).collect()
    }

    fn resource(&self, Variable { id, class, ty }: Variable) -> Result<Declared, String> {
        let (ty, count) = match self.definition(ty) {
            (Op::TypeArray, [_, element, length]) => (*element, self.array_length(*length)?),
            (Op::TypeRuntimeArray, _) => return Err("an array of descriptors has no size".into()),
            _ => (ty, 1),
        };
        let descriptor = match self.definition(ty) {
            (Op::TypeSampler, _) => Descriptor::Sampler,
            (Op::TypeSampledImage, [_, image]) => Descriptor::Combined(self.image(*image)?),
            (Op::TypeImage, [_, _, _, _, _, _, 2, ..]) => Descriptor::StorageImage(self.image(ty)?),
            (Op::TypeImage, _) => Descriptor::Texture(self.image(ty)?),
            _ => {
                let mut fields = Vec::new();
                self.add_fields(ty, 0, MatrixLayout::default(), &mut fields)?;
                let is_block = self.decoration(ty, None, Decoration::Block).is_some();
                match class {
                    StorageClass::PushConstant => Descriptor::PushConstants(fields),
                    StorageClass::Uniform if is_block => Descriptor::UniformBuffer(fields),
                    _ => Descriptor::StorageBuffer(fields),
                }
            }
        };
        let [set, binding] = [Decoration::DescriptorSet, Decoration::Binding]
            .map(|it| self.decoration(id, None, it).unwrap_or(0));
        Ok(Declared { id, set, binding, count, descriptor })
    }

    fn image(&self, ty: u32) -> Result<Image, String> {
        let &[_, texel, dim, _, arrayed, multisampled, _, format, ..] = self.definition(ty).1
        else {
            panic!("an image's type is too short");
        };
        let shape = match (Dim::from_u32(dim).unwrap(), arrayed != 0) {
            (Dim::DimBuffer, _) => None,
            (Dim::Dim1D, false) => Some(Shape::D1),
            (Dim::Dim1D, true) => Some(Shape::D1Array),
            (Dim::Dim2D, false) => Some(Shape::D2),
            (Dim::Dim2D, true) => Some(Shape::D2Array),
            (Dim::Dim3D, _) => Some(Shape::D3),
            (Dim::DimCube, false) => Some(Shape::Cube),
            (Dim::DimCube, true) => Some(Shape::CubeArray),
            _ => return Err("the harness has no input attachments".into()),
        };
        let format = match ImageFormat::from_u32(format).unwrap() {
            ImageFormat::Unknown => None,
            known => {
                Some(Format::named(&format!("{known:?}")).ok_or("the harness lacks a format")?)
            }
        };
        let (number, is_multisampled) = (self.scalar(texel).unwrap().0, multisampled != 0);
        if is_multisampled && (shape != Some(Shape::D2) || number != Number::Float) {
            return Err("the harness lacks a kind of multisampled texture".into());
        }
        Ok(Image { shape, number, format, is_multisampled })
    }

    fn add_fields(
        &self,
        ty: u32,
        start: u32,
        matrices: MatrixLayout,
        fields: &mut Vec<Field>,
    ) -> Result<(), String> {
        match self.definition(ty) {
            (Op::TypeStruct, [_, members @ ..]) => {
                for (index, member) in (0..).zip(members) {
                    let of = |decoration| self.decoration(ty, Some(index), decoration);
                    let matrices = MatrixLayout {
                        stride: of(Decoration::MatrixStride).unwrap_or(0),
                        is_row_major: of(Decoration::RowMajor).is_some(),
                    };
                    let offset = of(Decoration::Offset).ok_or("a member has no offset")?;
                    self.add_fields(*member, start + offset, matrices, fields)?;
                }
            }
            (Op::TypeArray | Op::TypeRuntimeArray, [_, element, length @ ..]) => {
                let stride = self.decoration(ty, None, Decoration::ArrayStride);
                let stride = stride.ok_or("an array has no stride")?;
                let length = match length {
                    [length] => self.array_length(*length)?,
                    _ => RUNTIME_ARRAY_LENGTH.min(RUNTIME_ARRAY_BYTES.div_ceil(stride)),
                };
                for index in 0..length {
                    self.add_fields(*element, start + index * stride, matrices, fields)?;
                }
            }
            _ => {
                let (number, bits) = self.scalar(ty).ok_or("a buffer holds addresses")?;
                let (rows, columns) = self.extent(ty);
                let (down, across) = match matrices.is_row_major && columns > 1 {
                    true => (matrices.stride, bits / 8),
                    false => (bits / 8, matrices.stride),
                };
                for index in 0..rows * columns {
                    let offset = start + index % rows * down + index / rows * across;
                    fields.push(Field { offset, number, bits });
                }
            }
        }
        Ok(())
    }
}
