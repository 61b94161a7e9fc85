//! Textures and images.

mod properties;
mod sources;

use super::{Builder, Operand, Place, State, Texture, Type, Value, Variable};
use crate::error::{Result, ensure};
use crate::ir::{self, Dim, Image, ImageKind, Op, TextureArgs};
use crate::support_block::Support;
use crate::{Stage, TextureType};

pub(super) use sources::Declared;
pub use sources::Source;

/// The optional operands of an operation on a texture or image.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sampling {
    reference: Option<Operand>,
    bias: Option<Operand>,
    lod: Option<Operand>,
    gradients: Option<[Operand; 2]>,
    offset: Option<Operand>,
    offsets: Option<[Operand; 4]>,
    min_lod: Option<Operand>,
    sample: Option<Operand>,
    residency: Option<Place>,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $field:ident,)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(self, operand: impl Into<Operand>) -> Self {
            Self { $field: Some(operand.into()), ..self }
        }
    )*};
}

impl Sampling {
    /// None of them.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// What the depth is compared with. A sample then gives one `float`.
        compare: reference,
        /// What is added to the implicit level.
        bias: bias,
        /// The level: a `float` for a sample, an `int` for a fetch.
        lod: lod,
        /// Texels that are added to the coordinate.
        offset: offset,
        /// The least level.
        min_lod: min_lod,
        /// Which sample of a multisampled texel.
        sample: sample,
    }

    /// The change of the coordinate along x and y, which gives the level.
    #[must_use]
    pub fn gradients(self, dx: impl Into<Operand>, dy: impl Into<Operand>) -> Self {
        Self { gradients: Some([dx.into(), dy.into()]), ..self }
    }

    /// An `ivec2` for each of a gather's four texels.
    #[must_use]
    pub fn offsets(self, offsets: [impl Into<Operand>; 4]) -> Self {
        Self { offsets: Some(offsets.map(Into::into)), ..self }
    }

    /// Where to write whether all texels of a sparse texture were resident. For a row or
    /// a buffer that is [assumed](Builder::assume_resident).
    #[must_use]
    pub fn residency(self, place: impl Into<Place>) -> Self {
        Self { residency: Some(place.into()), ..self }
    }
}

impl Builder {
    /// A texture that is bound together with its sampler.
    pub fn texture(&self, source: impl Into<Source>, ty: TextureType) -> Texture {
        self.resource("texture", source.into(), ty, ImageKind::Combined, None)
    }

    /// A texture with a sampler that is bound apart from it.
    pub fn texture_with_sampler(
        &self,
        source: impl Into<Source>,
        ty: TextureType,
        sampler: impl Into<Source>,
    ) -> Texture {
        self.resource(
            "texture_with_sampler",
            source.into(),
            ty,
            ImageKind::Texture,
            Some(sampler.into()),
        )
    }

    /// The same texture with no sampler, for fetches and queries of its size.
    pub fn texture_without_sampler(&self, source: impl Into<Source>, ty: TextureType) -> Texture {
        self.resource("texture_without_sampler", source.into(), ty, ImageKind::Texture, None)
    }

    /// An image, for loads, stores and atomics.
    pub fn image(&self, source: impl Into<Source>, ty: TextureType) -> Texture {
        self.resource("image", source.into(), ty, ImageKind::Storage, None)
    }

    fn resource(
        &self,
        call: &str,
        source: Source,
        ty: TextureType,
        kind: ImageKind,
        sampler: Option<Source>,
    ) -> Texture {
        self.run(call, |s| {
            let ty = s.m.image_type(ty.image(kind)?);
            let image = s.opaque(source, ty)?;
            let sampler = sampler.map(|source| s.opaque(source, ir::Type::SAMPLER)).transpose()?;
            Ok(Texture { image: s.handle(image), sampler: sampler.map(|inst| s.handle(inst)) })
        })
    }

    /// Four filtered components, or the outcome of a comparison. The coordinate has the layer last.
    pub fn sample(&self, texture: Texture, coordinate: impl Into<Operand>, how: Sampling) -> Value {
        // Only a fragment has an implicit level above 0.
        let is_first = self.0.borrow().stage != Stage::Fragment && how.gradients.is_none();
        let how = match how.lod {
            None if is_first => Sampling { lod: how.min_lod, min_lod: None, ..how },
            _ => how,
        };
        let is_explicit = how.lod.is_some() || how.gradients.is_some();
        let op = if is_explicit { Op::SampleExplicit } else { Op::Sample };
        self.access("sample", op, texture, Some(coordinate.into()), how, None)
    }

    /// One component, from 0 to 3, of each of the four texels that filtering would blend. With a
    /// comparison it is that of the depth.
    pub fn gather(
        &self,
        texture: Texture,
        coordinate: impl Into<Operand>,
        component: u32,
        how: Sampling,
    ) -> Value {
        let component = (component != 0).then(|| component.into());
        self.access("gather", Op::Gather, texture, Some(coordinate.into()), how, component)
    }

    /// A texel of a texture or an image, by its integer coordinate. The level is 0 unless given.
    pub fn fetch(&self, texture: Texture, coordinate: impl Into<Operand>, how: Sampling) -> Value {
        self.access("fetch", Op::Fetch, texture, Some(coordinate.into()), how, None)
    }

    /// Stores four components to a texel of an image.
    pub fn store_texel(
        &self,
        image: Texture,
        coordinate: impl Into<Operand>,
        value: impl Into<Operand>,
        how: Sampling,
    ) {
        self.access(
            "store_texel",
            Op::ImageStore,
            image,
            Some(coordinate.into()),
            how,
            Some(value.into()),
        );
    }

    /// A texel of an image, for [atomics](Self::atomic).
    pub fn texel(&self, image: Texture, coordinate: impl Into<Operand>, how: Sampling) -> Variable {
        Variable(self.access("texel", Op::Texel, image, Some(coordinate.into()), how, None).0)
    }

    /// The size of a level as an `ivec3`: the axes, then the layers, then 1 for what is missing.
    /// The level is ignored where there is only one.
    pub fn texture_size(&self, texture: Texture, level: impl Into<Operand>) -> Value {
        let how = Sampling::new().lod(level);
        let query = |axis| self.access("texture_size", Op::QuerySize, texture, None, how, axis);
        let size = query(None);
        // The state may give a handle's texture more axes than the code took it to have.
        let is_open = |axis: u32| {
            let s = self.0.borrow();
            s.error.is_none()
                && s.m[texture.image.inst].op == Op::Handle
                && axis >= s.m.ty(size.0.inst).rows()
        };
        let further = [1, 2].into_iter().filter(|&axis| is_open(axis));
        let parts =
            Vec::from_iter([size].into_iter().chain(further.map(|axis| query(Some(axis.into())))));
        self.compute("texture_size", |s| match parts[..] {
            [size] => s.m.resize(size.0.inst, 3, 1),
            _ => s.m.construct(
                ir::Type::INT.with_rows(3),
                &Vec::from_iter(parts.iter().map(|it| it.0.inst)),
            ),
        })
    }

    /// The number of levels, as an `int`.
    pub fn texture_levels(&self, texture: Texture) -> Value {
        self.access("texture_levels", Op::QueryLevels, texture, None, Sampling::new(), None)
    }

    /// The number of samples of a multisampled texture or image, as an `int`.
    pub fn texture_samples(&self, texture: Texture) -> Value {
        self.access("texture_samples", Op::QuerySamples, texture, None, Sampling::new(), None)
    }

    /// The same for the rasteriser, as a `uint`. It is read from the
    /// [support block](crate::SupportBlock::sample_count).
    pub fn rasterizer_samples(&self) -> Value {
        self.compute("rasterizer_samples", |s| Support::SampleCount.load(&mut s.m))
    }

    /// A `vec2` of the level that a sample would take, and the one that it would without clamps.
    pub fn texture_lod(&self, texture: Texture, coordinate: impl Into<Operand>) -> Value {
        self.access(
            "texture_lod",
            Op::QueryLod,
            texture,
            Some(coordinate.into()),
            Sampling::new(),
            None,
        )
    }

    /// True, as the residency of what GLSL cannot ask about. If it is used, the shader gets the
    /// diagnostic `residency-assumed`.
    pub fn assume_resident(&self) -> Value {
        self.compute("assume_resident", State::assumed_residency)
    }

    /// `extra` is a gather's component, a size's axis or the texel to store.
    fn access(
        &self,
        call: &str,
        op: Op,
        texture: Texture,
        coordinate: Option<Operand>,
        how: Sampling,
        extra: Option<Operand>,
    ) -> Value {
        self.compute(call, |s| {
            let mut args = TextureArgs { image: s.inst(texture.image)?, ..TextureArgs::default() };
            let image = s.m.image_of(args.image)?;
            let op = if op == Op::Fetch && image.kind == ImageKind::Storage {
                Op::ImageLoad
            } else {
                op
            };
            if let Some(sampler) = texture.sampler.filter(|_| op.needs_sampler()) {
                let paired =
                    Image { kind: ImageKind::Combined, shadow: how.reference.is_some(), ..image };
                let (ty, parts) = (s.m.image_type(paired), [args.image, s.inst(sampler)?]);
                args.image = s.m.emit(Op::Pair, ty, &parts, 0)?;
            }
            s.fill(&mut args, op, image, coordinate, how, extra)?;
            let Some(residency) = how.residency else { return s.m.texture(op, args) };
            if matches!(image.dim, Dim::D1 | Dim::Buffer) {
                let (texel, is_resident) = (s.m.texture(op, args)?, s.assumed_residency()?);
                return s.assign_value(residency, is_resident).map(|_| texel);
            }
            let texel = s.m.texture_result(op, &args).map(|ty| s.add_temporary(ty))?;
            let code = s.m.texture(op, TextureArgs { sparse: Some(texel), ..args })?;
            let is_resident = s.m.op(Op::IsResident, &[code])?;
            s.assign_value(residency, is_resident)?;
            s.m.load(texel)
        })
    }
}

impl State {
    /// No operation gives a code that is a constant, so a pass can tell this one.
    fn assumed_residency(&mut self) -> Result<ir::Value> {
        let code = self.m.int(0);
        self.m.op(Op::IsResident, &[code])
    }

    fn fill(
        &mut self,
        args: &mut TextureArgs,
        op: Op,
        image: Image,
        coordinate: Option<Operand>,
        how: Sampling,
        extra: Option<Operand>,
    ) -> Result<()> {
        use ir::Type as T;
        let unit = if op.needs_sampler() { T::FLOAT } else { T::INT };
        let count = if op == Op::QueryLod { image.axes() } else { image.coordinates() };
        let lod = match op {
            Op::QuerySize => how.lod.filter(|_| image.has_levels()),
            Op::Fetch if image.has_levels() => how.lod.or(Some(0.into())),
            _ => how.lod,
        };
        let (component, value) = if op == Op::ImageStore { (None, extra) } else { (extra, None) };
        let operands = [
            (&mut args.coordinate, coordinate, unit.with_rows(count)),
            (&mut args.reference, how.reference, T::FLOAT),
            (&mut args.bias, how.bias, T::FLOAT),
            (&mut args.lod, lod, unit),
            (&mut args.dx, how.gradients.map(|pair| pair[0]), T::FLOAT.with_rows(image.axes())),
            (&mut args.dy, how.gradients.map(|pair| pair[1]), T::FLOAT.with_rows(image.axes())),
            (&mut args.offset, how.offset, T::INT.with_rows(image.axes())),
            (&mut args.min_lod, how.min_lod, T::FLOAT),
            (&mut args.sample, how.sample, T::INT),
            (&mut args.component, component, T::INT),
            (&mut args.value, value, image.texel_type()),
        ];
        for (slot, operand, ty) in operands {
            *slot = operand.map(|operand| self.typed(operand, ty)).transpose()?;
        }
        let component = args.component.and_then(|component| self.m.literal_bits(component));
        ensure!(component.is_none_or(|component| component < 4), "a texel has four components");
        if let Some(offsets) = how.offsets {
            let parts = offsets.into_iter().map(|offset| self.typed(offset, T::IVEC2));
            let (parts, ty) =
                (parts.collect::<Result<Vec<_>>>()?, Type::IVEC2.array(4).intern(&mut self.m)?);
            args.offsets = Some(self.m.construct(ty, &parts)?);
        }
        Ok(())
    }
}
