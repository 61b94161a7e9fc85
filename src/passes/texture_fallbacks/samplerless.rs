//! Without `GL_EXT_samplerless_texture_functions`, a fetch or a query needs a sampler, though it
//! makes no use of it.

use super::replace;
use crate::error::Result;
use crate::extension::Extension;
use crate::ir::{Global, Image, ImageKind, Module, Op, Storage, TextureArgs, Type, Value};
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.host.is_vulkan() || context.host.has(Extension::Samplerless) {
        return Ok(());
    }
    let mut used = context.used_globals().map(|global| global.value);
    let mut sampler = used.find(|&it| context.m.innermost(context.m.ty(it)) == Type::SAMPLER);
    drop(used);
    let is_alone = |m: &Module, value: Value| {
        m.as_image(m.ty(m.arg(value, 0))).is_some_and(|image| image.kind == ImageKind::Texture)
    };
    replace(context, is_alone, |m, value| {
        let (op, args) = (m[value].op, m.texture_args(value));
        let mut place = *sampler.get_or_insert_with(|| {
            let name = m.add_name("anySampler");
            m.add_global(
                name,
                Type::SAMPLER,
                Global { storage: Storage::Uniform, ..Global::default() },
            )
        });
        while m.ty(place) != Type::SAMPLER {
            place = m.part(place, 0)?;
        }
        let ty = m.image_type(Image { kind: ImageKind::Combined, ..m.image_of(args.image)? });
        let image = m.emit(Op::Pair, ty, &[args.image, place], 0)?;
        m.texture(op, TextureArgs { image, ..args })
    })
    .map(drop)
}
