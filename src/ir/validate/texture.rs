//! The rules for operations on textures and images.

use crate::error::{Result, ensure, refuse};
use crate::ir::{
    Dialect, Dim, Image, ImageFormat, ImageKind, Length, Module, Op, Scalar, TextureArgs, Type,
    Value,
};

/// Whether an operand may be there.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    No,
    May,
    Must,
}

fn may(allowed: bool) -> Need {
    if allowed { Need::May } else { Need::No }
}

fn must(needed: bool) -> Need {
    if needed { Need::Must } else { Need::No }
}

fn supports(image: Image, op: Op) -> bool {
    let sampled =
        image.kind == ImageKind::Combined && !image.multisampled && image.dim != Dim::Buffer;
    match op {
        Op::Sample | Op::SampleExplicit => sampled,
        Op::Gather => sampled && matches!(image.dim, Dim::D2 | Dim::Cube | Dim::Rect),
        Op::QueryLod => sampled && image.has_levels(),
        Op::Fetch => {
            matches!(image.kind, ImageKind::Texture | ImageKind::Combined) && image.dim != Dim::Cube
        }
        Op::ImageLoad => matches!(image.kind, ImageKind::Storage | ImageKind::Subpass),
        Op::ImageStore | Op::Texel => image.kind == ImageKind::Storage,
        Op::QueryLevels => image.has_levels(),
        Op::QuerySamples => image.multisampled && image.kind != ImageKind::Subpass,
        _ => image.kind != ImageKind::Subpass,
    }
}

impl Module {
    pub fn image_of(&self, place: Value) -> Result<Image> {
        match self.as_image(self.place_type(place)?) {
            Some(image) => Ok(image),
            None => refuse!(
                Invalid,
                "{} where a texture or image is needed",
                self.describe(self.ty(place))
            ),
        }
    }

    pub fn texture_result(&self, op: Op, args: &TextureArgs) -> Result<Type> {
        let (image, name) = (self.image_of(args.image)?, op.row().name);
        ensure!(supports(image, op), "{name} does not apply to this type of texture or image");
        if let Some(format) = image.format.filter(|_| op == Op::Texel) {
            use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
            let is_word = matches!(format, R32f | R32i | R32ui | R64i | R64ui);
            ensure!(is_word, "an image of {} has no atomics", format.qualifier());
        }
        let samples = matches!(op, Op::Sample | Op::SampleExplicit);
        let filters = samples || op == Op::Gather;
        let addresses = matches!(op, Op::Fetch | Op::ImageLoad | Op::ImageStore | Op::Texel);
        let flat = image.dim != Dim::Cube;
        let floats = |count| Type::vector(Scalar::F32, count);
        let ints = |count| Type::vector(Scalar::I32, count);
        let coordinate = match op {
            Op::QueryLod => floats(image.axes()),
            _ if filters => floats(image.coordinates()),
            _ => ints(image.coordinates()),
        };
        let has_coordinate =
            (filters || addresses || op == Op::QueryLod) && image.kind != ImageKind::Subpass;
        let lod = match op {
            Op::SampleExplicit => must(args.dx.is_none()),
            Op::Fetch | Op::QuerySize => must(image.has_levels()),
            _ => Need::No,
        };
        let gradients = must(op == Op::SampleExplicit && args.lod.is_none());
        // A guest can ask for one axis of a size, which is 1 if the texture turns out to lack it.
        let takes_axis = op == Op::QuerySize && self.dialect == Dialect::Guest;
        let operands = [
            ("coordinate", args.coordinate, must(has_coordinate), coordinate),
            ("divisor", args.divisor, may(samples && flat && !image.arrayed), Type::FLOAT),
            ("reference", args.reference, may(filters && image.can_compare()), Type::FLOAT),
            ("bias", args.bias, may(op == Op::Sample && image.has_levels()), Type::FLOAT),
            ("level", args.lod, lod, if samples { Type::FLOAT } else { Type::INT }),
            ("gradient", args.dx, gradients, floats(image.axes())),
            ("gradient", args.dy, gradients, floats(image.axes())),
            ("offset", args.offset, may(flat && (filters || op == Op::Fetch)), ints(image.axes())),
            (
                "least level",
                args.min_lod,
                may(samples && args.lod.is_none() && image.has_levels()),
                Type::FLOAT,
            ),
            ("sample", args.sample, must(addresses && image.multisampled), Type::INT),
            (
                "component",
                args.component,
                may(op == Op::Gather && args.reference.is_none() || takes_axis),
                Type::INT,
            ),
            ("texel", args.value, must(op == Op::ImageStore), image.texel_type()),
        ];
        for (what, operand, need, ty) in operands {
            match operand {
                None => ensure!(need != Need::Must, "{name} needs a {what} here"),
                Some(_) if need == Need::No => refuse!(Invalid, "{name} takes no {what} here"),
                Some(value) => self.expect_value(value, ty)?,
            }
        }
        if let Some(offsets) = args.offsets {
            let fits = self.as_array(self.ty(offsets)) == Some((Type::IVEC2, Length::Fixed(4)));
            ensure!(
                fits && op == Op::Gather && flat && args.offset.is_none(),
                "misplaced gather offsets"
            );
        }
        // A pass deals with offsets that turn out to vary.
        let is_known = args.component.is_none_or(|component| self[component].is_constant());
        ensure!(is_known, "{name} needs a constant component");

        let result = match op {
            Op::QuerySize if args.component.is_some() => Type::INT,
            Op::QuerySize => image.size_type(),
            Op::QueryLevels | Op::QuerySamples => Type::INT,
            Op::QueryLod => Type::VEC2,
            Op::ImageStore => Type::VOID,
            Op::Texel => image.texel_type().component(),
            _ if samples && args.reference.is_some() => Type::FLOAT,
            _ => image.texel_type(),
        };
        let Some(texel) = args.sparse else { return Ok(result) };
        let loads = filters || matches!(op, Op::Fetch | Op::ImageLoad);
        let has_pages = !matches!(image.dim, Dim::D1 | Dim::Buffer) && has_coordinate;
        ensure!(loads && has_pages && args.divisor.is_none(), "{name} has no residency here");
        self.expect_type(self.writable_type(texel)?, result)?;
        Ok(Type::INT)
    }
}
