//! Calls of GLSL's texture and image functions.

use super::Printer;
use crate::ir::{Dim, Image, ImageKind, Op, TextureArgs, Type, Value};

impl Printer<'_> {
    pub(super) fn texture(&mut self, value: Value) {
        let (op, args) = (self.m[value].op, self.m.texture_args(value));
        let Some(image) = self.m.as_image(self.m.ty(args.image)) else { return };
        self.texture_function(op, image, &args);
        self.out.push('(');
        self.value(args.image);
        // A sample takes its reference in the coordinate, if there is room.
        let samples = matches!(op, Op::Sample | Op::SampleExplicit);
        let (packed, apart) = if samples && image.coordinates() < 4 {
            (args.reference, None)
        } else {
            (None, args.reference)
        };
        if let Some(coordinate) = args.coordinate {
            self.put(", ");
            self.coordinate(image, coordinate, packed, args.divisor);
        }
        let TextureArgs {
            lod,
            dx,
            dy,
            sample,
            offset,
            offsets,
            min_lod,
            value,
            sparse,
            bias,
            component,
            ..
        } = args;
        for arg in
            [apart, lod, dx, dy, sample, offset, offsets, min_lod, value, sparse, bias, component]
                .into_iter()
                .flatten()
        {
            self.put(", ");
            self.value(arg);
        }
        self.out.push(')');
    }

    fn texture_function(&mut self, op: Op, image: Image, args: &TextureArgs) {
        let is_image = image.kind == ImageKind::Storage;
        let stem = match op {
            Op::Gather => "textureGather",
            Op::Fetch => "texelFetch",
            Op::ImageLoad if is_image => "imageLoad",
            Op::ImageLoad => "subpassLoad",
            Op::ImageStore => "imageStore",
            Op::QuerySize if is_image => "imageSize",
            Op::QuerySize => "textureSize",
            Op::QuerySamples if is_image => "imageSamples",
            Op::QuerySamples => "textureSamples",
            Op::QueryLevels => "textureQueryLevels",
            Op::QueryLod => "textureQueryLod",
            _ => "texture",
        };
        if args.sparse.is_some() {
            self.put("sparse");
            self.out.push(stem.as_bytes()[0].to_ascii_uppercase().into());
            self.put(&stem[1..]);
        } else {
            self.put(stem);
        }
        let suffixes = [
            (args.divisor, "Proj"),
            (args.lod.filter(|_| op == Op::SampleExplicit), "Lod"),
            (args.dx, "Grad"),
            (args.offset, "Offset"),
            (args.offsets, "Offsets"),
            (args.min_lod, "Clamp"),
            (args.sparse.or(args.min_lod), "ARB"),
        ];
        self.out.extend(
            suffixes.into_iter().filter(|suffix| suffix.0.is_some()).map(|suffix| suffix.1),
        );
    }

    fn coordinate(
        &mut self,
        image: Image,
        coordinate: Value,
        reference: Option<Value>,
        divisor: Option<Value>,
    ) {
        if reference.is_none() && divisor.is_none() {
            return self.value(coordinate);
        }
        // The reference is never before the third component.
        let has_gap = reference.is_some() && image.dim == Dim::D1 && !image.arrayed;
        let extra = [has_gap, reference.is_some(), divisor.is_some()]
            .into_iter()
            .filter(|&is_there| is_there)
            .count();
        self.ty(Type::FLOAT.with_rows(image.coordinates() + extra as u32));
        self.out.push('(');
        self.value(coordinate);
        self.put(if has_gap { ", 0.0, " } else { ", " });
        self.list(reference.into_iter().chain(divisor), Self::value);
        self.out.push(')');
    }
}
