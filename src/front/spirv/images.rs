//! Instructions on textures and images.

use spirv::{ImageOperands, Op as Spv};

use super::Reader;
use super::ids::Def;
use super::stream::Operands;
use crate::error::{Result, refuse};
use crate::ir::{Flags, Image, ImageKind, Length, Name, Op, Scalar, TextureArgs, Type, Value};

/// What an opcode does, and which operands it has before the optional ones.
#[derive(Clone, Copy)]
struct Form {
    op: Op,
    projects: bool,
    compares: bool,
    sparse: bool,
}

fn form(op: Spv) -> Option<Form> {
    let (op, projects, compares, sparse) = match op {
        Spv::ImageSampleImplicitLod => (Op::Sample, false, false, false),
        Spv::ImageSampleExplicitLod => (Op::SampleExplicit, false, false, false),
        Spv::ImageSampleDrefImplicitLod => (Op::Sample, false, true, false),
        Spv::ImageSampleDrefExplicitLod => (Op::SampleExplicit, false, true, false),
        Spv::ImageSampleProjImplicitLod => (Op::Sample, true, false, false),
        Spv::ImageSampleProjExplicitLod => (Op::SampleExplicit, true, false, false),
        Spv::ImageSampleProjDrefImplicitLod => (Op::Sample, true, true, false),
        Spv::ImageSampleProjDrefExplicitLod => (Op::SampleExplicit, true, true, false),
        Spv::ImageFetch => (Op::Fetch, false, false, false),
        Spv::ImageGather => (Op::Gather, false, false, false),
        Spv::ImageDrefGather => (Op::Gather, false, true, false),
        Spv::ImageRead => (Op::ImageLoad, false, false, false),
        Spv::ImageSparseSampleImplicitLod => (Op::Sample, false, false, true),
        Spv::ImageSparseSampleExplicitLod => (Op::SampleExplicit, false, false, true),
        Spv::ImageSparseSampleDrefImplicitLod => (Op::Sample, false, true, true),
        Spv::ImageSparseSampleDrefExplicitLod => (Op::SampleExplicit, false, true, true),
        Spv::ImageSparseFetch => (Op::Fetch, false, false, true),
        Spv::ImageSparseGather => (Op::Gather, false, false, true),
        Spv::ImageSparseDrefGather => (Op::Gather, false, true, true),
        Spv::ImageSparseRead => (Op::ImageLoad, false, false, true),
        _ => return None,
    };
    Some(Form { op, projects, compares, sparse })
}

impl Reader<'_> {
    pub(super) fn read_image_place(&mut self, op: Spv, a: Operands<'_>) -> Result<()> {
        let def = match (op, self.def(a.get(2)?)?) {
            (Spv::Image, Def::Pair(texture, _)) => Def::Place(texture),
            // GLSL fetches from and queries a combined sampler itself.
            (Spv::Image, _) => Def::Place(self.place(a.get(2)?)?),
            (Spv::SampledImage, _) => Def::Pair(self.place(a.get(2)?)?, self.place(a.get(3)?)?),
            _ => {
                let (mut args, image) = self.addressed(a.get(2)?, false, a.get(3)?)?;
                if image.multisampled {
                    args.sample = Some(self.word_operand(a, 4, true)?);
                }
                Def::Place(self.m.texture(Op::Texel, args)?)
            }
        };
        self.define(a.get(1)?, def)
    }

    /// A pair is made at each use, since GLSL's type for it says whether it compares.
    fn image(&mut self, id: u32, compares: bool) -> Result<(Value, Image)> {
        let place = match self.def(id)? {
            Def::Pair(texture, sampler) => {
                let image = self.m.image_of(texture)?;
                if image.kind == ImageKind::Combined {
                    refuse!(
                        Unsupported,
                        "GLSL cannot give a combined sampler's texture another sampler"
                    );
                }
                let shadow = compares && image.can_compare();
                let ty = self.m.image_type(Image { kind: ImageKind::Combined, shadow, ..image });
                self.m.emit(Op::Pair, ty, &[texture, sampler], 0)?
            }
            _ => self.place(id)?,
        };
        Ok((place, self.m.image_of(place)?))
    }

    /// An image with a coordinate of just the components, and the sign, that GLSL takes.
    fn addressed(
        &mut self,
        image: u32,
        compares: bool,
        coordinate: u32,
    ) -> Result<(TextureArgs, Image)> {
        let (place, image) = self.image(image, compares)?;
        let mut args = TextureArgs { image: place, ..TextureArgs::default() };
        if image.kind != ImageKind::Subpass {
            let given = self.value(coordinate)?;
            let used = self.m.leading(given, image.coordinates().min(self.m.ty(given).rows()))?;
            args.coordinate = Some(self.as_32_bits(used)?);
        }
        Ok((args, image))
    }

    fn as_32_bits(&mut self, value: Value) -> Result<Value> {
        let scalar = if self.m.ty(value).is_float() { Scalar::F32 } else { Scalar::I32 };
        self.m.convert(value, scalar)
    }

    fn image_operand(&mut self, a: Operands<'_>, index: usize) -> Result<Option<Value>> {
        let value = self.operand(a, index)?;
        self.as_32_bits(value).map(Some)
    }

    /// `a` starts at the mask, which may be absent.
    fn read_image_operands(&mut self, args: &mut TextureArgs, a: Operands<'_>) -> Result<()> {
        use ImageOperands as I;
        let mask = I::from_bits_retain(a.optional(0).unwrap_or(0));
        let mut next = 1..;
        let mut index = || next.next().unwrap_or_default();
        for bit in mask.iter() {
            match bit {
                I::BIAS => args.bias = self.image_operand(a, index())?,
                I::LOD => args.lod = self.image_operand(a, index())?,
                I::GRAD => {
                    (args.dx, args.dy) =
                        (self.image_operand(a, index())?, self.image_operand(a, index())?)
                }
                I::CONST_OFFSET | I::OFFSET => args.offset = self.image_operand(a, index())?,
                I::CONST_OFFSETS => {
                    let given = self.operand(a, index())?;
                    let ty = self.m.array_type(Type::IVEC2, Length::Fixed(4))?;
                    args.offsets = Some(self.m.composite_from(ty, |m, at| {
                        let offset = m.extract(given, at)?;
                        m.convert(offset, Scalar::I32)
                    })?);
                }
                I::SAMPLE => args.sample = self.image_operand(a, index())?,
                I::MIN_LOD => args.min_lod = self.image_operand(a, index())?,
                I::MAKE_TEXEL_AVAILABLE | I::MAKE_TEXEL_VISIBLE | I::NON_PRIVATE_TEXEL => {
                    self.qualify(args.image, true, false)
                }
                I::VOLATILE_TEXEL => self.qualify(args.image, false, true),
                I::SIGN_EXTEND | I::ZERO_EXTEND => {
                    // It decides which formats may be bound, as only the image's type does in GLSL.
                    let texel = self.m.image_of(args.image)?.scalar;
                    if texel.is_integer() && texel.is_signed() != (bit == I::SIGN_EXTEND) {
                        refuse!(
                            Unsupported,
                            "GLSL cannot access an image with another sign than its type has"
                        );
                    }
                }
                I::NONTEMPORAL => {}
                other => refuse!(Unsupported, "the image operand {other:?} is not supported"),
            }
        }
        Ok(())
    }

    pub(super) fn read_image_write(&mut self, a: Operands<'_>) -> Result<()> {
        let (mut args, image) = self.addressed(a.get(0)?, false, a.get(1)?)?;
        let given = self.operand(a, 2)?;
        let given = self.m.convert(given, image.scalar)?;
        let (rows, zero) =
            (self.m.ty(given).rows(), self.m.literal(image.texel_type().component(), 0));
        args.value = Some(self.m.shuffle(
            &[0, 1, 2, 3].map(|lane| if lane < rows { (given, lane) } else { (zero, 0) }),
        )?);
        self.read_image_operands(&mut args, a.rest(3))?;
        self.m.texture(Op::ImageStore, args).map(drop)
    }

    pub(super) fn compute_image(
        &mut self,
        op: Spv,
        ty: Type,
        a: Operands<'_>,
    ) -> Result<Option<Value>> {
        if let Some(form) = form(op) {
            return self.read_texel(form, ty, a).map(Some);
        }
        let query = match op {
            Spv::ImageSparseTexelsResident => {
                let code = self.word_operand(a, 0, true)?;
                return self.m.op(Op::IsResident, &[code]).map(Some);
            }
            Spv::ImageQuerySize | Spv::ImageQuerySizeLod => Op::QuerySize,
            Spv::ImageQueryLevels => Op::QueryLevels,
            Spv::ImageQuerySamples => Op::QuerySamples,
            Spv::ImageQueryLod => Op::QueryLod,
            _ => return Ok(None),
        };
        let (place, image) = self.image(a.get(0)?, false)?;
        let mut args = TextureArgs { image: place, ..TextureArgs::default() };
        match op {
            Spv::ImageQueryLod => {
                let given = self.operand(a, 1)?;
                args.coordinate = Some(self.m.leading(given, image.axes())?);
            }
            Spv::ImageQuerySizeLod if image.has_levels() => args.lod = self.image_operand(a, 1)?,
            Spv::ImageQuerySize if image.has_levels() => args.lod = Some(self.m.int(0)),
            _ => {}
        }
        let answer = self.m.texture(query, args)?;
        self.fit_result(answer, ty).map(Some)
    }

    /// GLSL's results have four components of 32 bits, of which the source may want less.
    fn fit_result(&mut self, result: Value, ty: Type) -> Result<Value> {
        let wanted = self.m.leading(result, ty.rows())?;
        self.m.convert(wanted, ty.scalar().unwrap_or(Scalar::Bool))
    }

    fn read_texel(&mut self, form: Form, ty: Type, a: Operands<'_>) -> Result<Value> {
        let (mut args, image) = self.addressed(a.get(0)?, form.compares, a.get(1)?)?;
        if form.projects {
            let given = self.operand(a, 1)?;
            args.divisor = Some(self.m.extract(given, image.coordinates())?);
        }
        if form.compares {
            args.reference = self.image_operand(a, 2)?;
        } else if form.op == Op::Gather {
            let given = self.operand(a, 2)?;
            let component = match self.m[given].flags.contains(Flags::SPECIALIZED) {
                // A cast in the code would be no constant.
                true if self.m.ty(given) == Type::UINT => {
                    self.m.add_constant(Op::Bitcast, Type::INT, &[given], 0)
                }
                _ => self.as_32_bits(given)?,
            };
            args.component = (!self.m.is_zero(component)).then_some(component);
        }
        self.read_image_operands(
            &mut args,
            a.rest(2 + usize::from(form.compares || form.op == Op::Gather)),
        )?;
        if form.op == Op::Fetch {
            // GLSL lacks an offset for some fetches, and one that is not constant for all.
            let is_native = |offset: &mut Value| self.m[*offset].is_literal() && image.has_levels();
            if let (Some(coordinate), Some(offset)) =
                (args.coordinate, args.offset.take_if(|offset| !is_native(offset)))
            {
                let zero = self.m.int(0);
                let axis = |lane| if lane < image.axes() { (offset, lane) } else { (zero, 0) };
                let offset =
                    self.m.shuffle(&[0, 1, 2, 3].map(axis)[..image.coordinates() as usize])?;
                args.coordinate = Some(self.m.op(Op::Add, &[coordinate, offset])?);
            }
            args.lod = image.has_levels().then(|| args.lod.unwrap_or_else(|| self.m.int(0)));
        }
        if !form.sparse {
            let texel = self.m.texture(form.op, args)?;
            return self.fit_result(texel, ty);
        }
        let variable = self.m.add_local(Name::NONE, self.m.texture_result(form.op, &args)?);
        let code = self.m.texture(form.op, TextureArgs { sparse: Some(variable), ..args })?;
        let texel = self.m.load(variable)?;
        let texel = self.fit_result(texel, self.m.part_type(ty, 1)?)?;
        self.pair_of(ty, code, texel)
    }
}
