//! A module's part of a key. It is the IR itself: a built module has no source, and one that was
//! read also follows from the options and helpers of whichever translator read it.

use super::{Keyed, digest_of_bytes, keyed_as, keyed_as_stored, keyed_fields, keyed_variants};
use crate::error::PositionUnit;
use crate::ir::*;
use crate::{ConstantWord, HandleSource};

impl Keyed for crate::Module {
    fn add_to(&self, key: &mut Vec<u8>) {
        let Self { ir, source } = self;
        (ir, digest_of_bytes(source)).add_to(key);
    }
}

keyed_fields! {
    // `structs` only finds types again, by a hash that differs between platforms.
    // `needs_recount` only asks for a count that the passes start with anyway.
    Module {
        insts operands code functions order globals entries types members member_varyings pointees
        layouts fields literals buffers tags user_helpers helpers_by_name far_builtins caveats
        strings names allowance declared_members dialect source_vulkan_minor subgroup_size_needed
        passthrough_mask passthrough_facts position_unit position ops_seen scalars_seen flags_seen
        has_computed_indices; but structs needs_recount
    }
    Inst { op flags arg_count ty first_arg name position immediate }
    Function { name result params body effects }
    Global {
        value storage initializer varying members source_binding bank binding input_attachment
        counter_offset memory layout packing unflattened role address semantic handle scale_slot
        located_by needs_stage_suffix omits_instance is_interface
    }
    Varying {
        builtin qualifiers location component index stream capture_buffer capture_offset
        capture_stride
    }
    Semantic { name index }
    Entry { name stage function interface modes }
    Modes {
        flags workgroup_size input output vertices invocations spacing winding depth_test interlock
        derivative_group
    }
    Traits { depth parts has_struct scalars kinds opaque runtime_sized specialized has_address }
    Member { name ty }
    Pointee { ty layout packing memory wraps stride }
    Field { offset layout needs_offset row_major }
    Buffer { space slot name size memory located_by }
    Span { start end }
}

keyed_variants! {
    Shape {
        Void, Numeric, Sampler, Image(image), Array { element length }, Struct { name members },
        Address(pointee),
    }
    Length { Fixed(count), Specialized { constant current }, Runtime, }
    Layout { Plain, Matrix { stride row_major }, Array { stride element }, Struct { fields }, }
    Role {
        Declared, Pair { texture sampler element }, LooseUniforms, Counters, ViewIndex, HandleTable,
        Support, Capture { buffer stride },
    }
}

keyed_as! {
    Value, FunctionId, LayoutId, Name => |it| it.0;
    Flags, Effects, Memory, ModeFlags, Qualifiers => |it| it.bits();
    Op, Storage, Bank, Packing, Space, Dialect, DepthTest, Interlock, DerivativeGroup
        => |it| *it as u16;
    // A file's definitions stand together and in order, so the first speaks for the file.
    UserHelper => |it| (it.index, (it.index == 0).then_some(&it.file));
}

keyed_as_stored!(Builtin, ConstantWord, HandleSource, Image, PositionUnit, Spacing, Winding);
