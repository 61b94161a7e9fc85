//! A stage's inputs and outputs.

use super::records::VaryingData;
use super::{Data, ScalarKind, view};
use crate::ir::{Builtin, Qualifiers, Scalar};
use crate::{OutputSource, VaryingSet};

view! {
    /// An input or an output.
    Varying of VaryingData, |data, it| {
        /// The source's name for it. It may be empty.
        name -> &'a str = data.text(it.name);
        /// The name of its semantic, without the index, if the source has signatures.
        semantic_name -> Option<&'a str> = it.semantic.map(|semantic| data.text(semantic.0));
        /// The index of that semantic.
        semantic_index -> Option<u32> = it.semantic.map(|semantic| semantic.1);
        /// Its name in the text.
        glsl_name -> &'a str = data.text(it.glsl_name);
        /// Its type inside any arrays.
        glsl_type -> &'a str = data.text(it.ty);
        /// Its number of elements for one vertex: 1 unless it is an array.
        count -> u32 = it.count;
        /// How its components are taken.
        scalar_kind -> Option<ScalarKind> = it.scalar.map(ScalarKind::of);
        /// The bits of each component.
        scalar_bits -> u32 = it.scalar.map_or(0, Scalar::bits);
        /// The components of one element, or of one column of a matrix: 1 to 4.
        component_count -> u32 = it.rows;
        /// The locations that it takes for one vertex; 0 for a built-in.
        location_count -> u32 = it.locations;
        /// Its first location; `None` for a built-in.
        location -> Option<u32> = it.varying.location;
        /// Its first component in that location.
        component -> u32 = it.varying.component;
        /// Which source of dual-source blending it is.
        index -> u32 = it.varying.index;
        /// It is one of GLSL's own variables.
        is_builtin -> bool = it.varying.builtin.is_some();
        /// It has one value for a whole patch.
        is_per_patch -> bool = it.varying.qualifiers.contains(Qualifiers::PATCH);
        /// The code reads or writes it.
        is_used -> bool = it.is_used;
        /// A bit for each of its first 128 scalars that the code may read, if it is an input, or write.
        /// They count through vectors, columns and elements, so bit `i` of `gl_ClipDistance` is
        /// distance `i`.
        used_components -> u128 = it.used_components;
        /// The geometry shader's stream that it goes to.
        stream -> u32 = it.varying.stream;
        /// The transform feedback buffer that captures it.
        capture_buffer -> Option<u32> = it.varying.capture_offset.map(|_| it.varying.capture_buffer.unwrap_or(0));
        /// Its byte offset in that buffer's record.
        capture_offset -> Option<u32> = it.varying.capture_offset;
    }
}

/// The used components of inputs or of outputs, by location.
pub(super) fn components(data: &Data, of_outputs: bool) -> VaryingSet {
    let mut set = VaryingSet::default();
    for it in data.varyings.iter().filter(|it| it.is_output == of_outputs) {
        let (rows, words) =
            (it.rows.max(1), if it.scalar.map(Scalar::bits) == Some(64) { 2 } else { 1 });
        for index in (0..u128::BITS).filter(|index| it.used_components >> index & 1 != 0) {
            if let Some(builtin) = it.varying.builtin.and_then(member_of_set) {
                set.insert(builtin, 1u8.checked_shl(index).unwrap_or(0));
            } else if let Some(first) = it.varying.location {
                let word = it.varying.component % 4 + index % rows * words;
                let offset = index / rows * rows.saturating_mul(words).div_ceil(4) + word / 4;
                let location = OutputSource::Location(first.saturating_add(offset));
                set.insert(location, ((1 << words) - 1) << (word % 4));
            }
        }
    }
    set
}

fn member_of_set(builtin: Builtin) -> Option<OutputSource> {
    Some(match builtin {
        Builtin::Position => OutputSource::Position,
        Builtin::PointSize => OutputSource::PointSize,
        Builtin::ClipDistance => OutputSource::ClipDistances,
        Builtin::CullDistance => OutputSource::CullDistances,
        Builtin::Layer => OutputSource::Layer,
        Builtin::ViewportIndex => OutputSource::ViewportIndex,
        Builtin::PrimitiveId | Builtin::PrimitiveIdIn => OutputSource::PrimitiveId,
        _ => return None,
    })
}
