//! Declares each texture with the sampler type that its uses need. GLSL's type says whether a
//! sampler compares, and on OpenGL a texture and its sampler are one uniform.

use super::Context;
use crate::error::{Result, refuse};
use crate::ir::{Edit, Flags, Global, Image, ImageKind, Length, Module, Name, Op, Role, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Key {
    texture: Value,
    sampler: Option<Value>,
    /// Which of an array of samplers, if that is known in advance.
    element: Option<u32>,
}

/// A global that is declared for some of a texture's uses.
#[derive(Debug, Clone, Copy)]
pub(super) struct Variant {
    key: Key,
    shadow: bool,
    global: Value,
}

/// Whether the operation needs a sampler that compares, one that does not, or takes either.
fn needs_shadow(m: &Module, value: Value) -> Option<bool> {
    match m[value].op {
        Op::Sample | Op::SampleExplicit | Op::Gather | Op::Fetch => {
            Some(m.texture_args(value).reference.is_some())
        }
        _ => None,
    }
}

/// The operation is on a combined sampler that was declared with the wrong type for it.
pub(super) fn needs_other_type(m: &Module, value: Value) -> bool {
    let image = m.as_image(m.ty(m.arg(value, 0))).filter(|image| image.kind == ImageKind::Combined);
    image.zip(needs_shadow(m, value)).is_some_and(|(image, shadow)| image.shadow != shadow)
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let combines = !context.host.is_vulkan();
    let needs_variant = |m: &Module, value: Value| {
        m[value].op.is_texture() && {
            let place = m.arg(value, 0);
            let is_separate = m[place].op == Op::Pair
                || m.as_image(m.ty(place)).is_some_and(|image| image.kind == ImageKind::Texture);
            combines && is_separate || needs_other_type(m, value)
        }
    };
    if !context.landmarks().any(|value| needs_variant(context.m, value)) {
        return Ok(());
    }
    let (m, variants) = (&mut *context.m, &mut context.scratch.variants);
    variants.clear();
    // Pairs first, so that a fetch or a query can share one's unit.
    for function in 0..m.order.len() {
        for at in m.function(m.order[function]).body.range() {
            let value = m.code[at];
            if needs_variant(m, value)
                && m[m.arg(value, 0)].op == Op::Pair
                && needs_shadow(m, value).is_some()
            {
                variant(m, variants, value).map_err(|error| m.blame(value, error))?;
            }
        }
    }
    context.scratch.rewriter.run(m, |m, value| {
        if needs_variant(m, value) {
            let Variant { key, global, .. } = variant(m, variants, value)?;
            let (texture, sampler) = parts(m, m.arg(value, 0));
            let varies = key.sampler.filter(|_| key.element.is_none());
            let mut index = flat_index(m, None, key.texture, Some(texture))?;
            if let Some(samplers) = varies {
                index = flat_index(m, index, samplers, sampler)?;
            }
            let place = m.access(global, index.as_slice())?;
            if [Some(texture), sampler].into_iter().flatten().any(|part| m.is_non_uniform(part)) {
                m.set_flag(place, Flags::NON_UNIFORM);
            }
            m.set_arg(value, 0, place);
        }
        Ok(Edit::Keep)
    })?;
    context.mark_changed();
    Ok(())
}

/// Goes on counting elements through the arrays of `root`, to `place` or else to the first.
/// NVIDIA's OpenGL takes the wrong unit from an array of arrays.
pub(super) fn flat_index(
    m: &mut Module,
    mut index: Option<Value>,
    root: Value,
    place: Option<Value>,
) -> Result<Option<Value>> {
    for (step, length) in Vec::from_iter(m.dimensions(m.ty(root))).into_iter().enumerate() {
        let own = place.map(|place| m.path(place)[step]).unwrap_or_else(|| m.int(0));
        let count = length.count().unwrap_or(1);
        index =
            Some(match index.map(|outer| (outer, m.literal_bits(outer), m.literal_bits(own))) {
                None => own,
                Some((_, Some(outer), Some(own))) => {
                    m.int((outer as u32).wrapping_mul(count).wrapping_add(own as u32) as i32)
                }
                Some((outer, ..)) => {
                    let args = [
                        m.op_with(Op::Multiply, outer, count.into())?,
                        m.bitcast(own, m.ty(outer))?,
                    ];
                    m.op(Op::Add, &args)?
                }
            });
    }
    Ok(index)
}

/// The places of a texture and, if it is paired, of its sampler.
fn parts(m: &Module, place: Value) -> (Value, Option<Value>) {
    if m[place].op == Op::Pair { (m.arg(place, 0), Some(m.arg(place, 1))) } else { (place, None) }
}

fn variant(m: &mut Module, variants: &mut Vec<Variant>, value: Value) -> Result<Variant> {
    let (texture, sampler) = parts(m, m.arg(value, 0));
    let element = sampler.and_then(|sampler| match *m.path(sampler) {
        [index] => m.literal_bits(index).map(|bits| bits as u32),
        _ => None,
    });
    let key =
        Key { texture: m.root(texture), sampler: sampler.map(|sampler| m.root(sampler)), element };
    let shadow = needs_shadow(m, value);
    let serves = |variant: &&Variant| {
        let same_sampler = key.sampler.is_none() || variant.key == key;
        variant.key.texture == key.texture
            && same_sampler
            && shadow.is_none_or(|shadow| shadow == variant.shadow)
    };
    if let Some(&variant) = variants.iter().find(serves) {
        return Ok(variant);
    }
    let shadow = shadow.unwrap_or(false);
    let global = declare(
        m,
        key,
        Image { kind: ImageKind::Combined, shadow, ..m.image_of(texture)? },
        variants,
    )?;
    variants.push(Variant { key, shadow, global });
    Ok(variants[variants.len() - 1])
}

/// The variant has an element for each of the texture's, times each of the sampler's if that varies.
fn declare(m: &mut Module, key: Key, image: Image, variants: &[Variant]) -> Result<Value> {
    let is_plain =
        |place: Value| m[place].op == Op::Global && !m.is_struct(m.innermost(m.ty(place)));
    let (Some(&global), true) =
        (m.as_global(key.texture), is_plain(key.texture) && key.sampler.is_none_or(is_plain))
    else {
        let is_handle = m[key.texture].op == Op::Bindless;
        let what = if is_handle { "behind a bindless handle" } else { "inside a struct" };
        refuse!(Unsupported, "a texture or sampler {what} is used as another type than it has")
    };
    let mut lengths = Vec::from_iter(m.dimensions(m.ty(key.texture)));
    let mut name = m[key.texture].name;
    if let Some(sampler) = key.sampler {
        if key.element.is_none() {
            if m.dimensions(m.ty(sampler)).any(|length| length == Length::Runtime) {
                refuse!(Unsupported, "OpenGL has no arrays of samplers without a size");
            }
            lengths.extend(m.dimensions(m.ty(sampler)));
        }
        if name != Name::NONE && variants.iter().any(|variant| variant.key.texture == key.texture) {
            name = m.join_names(name, m[sampler].name);
        }
    }
    let inner = m.image_type(image);
    let total =
        lengths.iter().try_fold(1u32, |total, length| Some(total.saturating_mul(length.count()?)));
    // No host has this many, so the bindings will refuse it.
    let total = total.map(|total| total.min(i32::MAX as u32));
    let ty = match lengths[..] {
        [] => inner,
        [length] => m.array_type(inner, length)?,
        _ => m.array_type(inner, total.map_or(Length::Runtime, Length::Fixed))?,
    };
    let role = Role::Pair { texture: key.texture, sampler: key.sampler, element: key.element };
    Ok(m.add_global(name, ty, Global { role, ..global }))
}
