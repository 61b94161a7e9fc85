//! The parts of a key that come from the translator and the request.

use std::num::NonZeroU32;

use super::{keyed_as, keyed_as_stored, keyed_fields};
use crate::ir::HelperFile;
use crate::link::{Move, SemanticSlot};
use crate::state::TextureId;
use crate::{
    Binding, Host, Interface, Options, Primitive, Profile, ResourceClass, ResourceId, Stage,
    StateDependencies, Target, Tessellation, VaryingSlot,
};

keyed_fields! {
    Options {
        target host separable loop_guard unguarded source_comments omit_names omit_spacing limits
        allowed
    }
    Host {
        target glsl_version profile vulkan_minor extensions limits subgroup_sizes
        storage_buffer_alignment redeclares_per_vertex subtexel_bits features quirks
    }
    // The rest is read from the source.
    HelperFile { name source; but symbols outside_calls declared extensions definitions }
    Interface {
        stage is_mutual passthrough layer_writes inputs outputs input_semantics output_semantics
        read written input_distances output_distances moves tessellation primitive dependencies
    }
    VaryingSlot { first_word words location_count ty lengths interpolation name }
    SemanticSlot { name index words }
    Move { word locations }
}

keyed_as! {
    NonZeroU32 => |it| it.get();
    Profile => |it| *it as u8;
    // A shader inherits what its neighbour asked, and gets the answers from its own state.
    StateDependencies => |it| it.questions();
}

keyed_as_stored!(
    Binding,
    Primitive,
    ResourceClass,
    ResourceId,
    Stage,
    Target,
    Tessellation,
    TextureId
);
