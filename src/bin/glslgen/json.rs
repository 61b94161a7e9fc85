//! Reflection as JSON. What does not apply is left out.

use glslgen::{
    Binding, BlockMember, ConstantWord, Dimension, HandleSource, Resource, ResourceId, ScalarKind,
    Shader, Varying,
};
use serde_json::{Value, json};

const FORMAT_VERSION: u32 = 1;

pub fn reflection(shader: &Shader) -> Value {
    let reflection = shader.reflection();
    let constants = reflection.specialization_constants().map(|constant| {
        json!({ "id": constant.id(), "name": constant.name(), "type": constant.glsl_type(), "bits": constant.bits() })
    });
    let diagnostics = shader
        .diagnostics()
        .iter()
        .map(|diagnostic| json!({ "code": diagnostic.code(), "message": diagnostic.message() }));
    let captures = Vec::from_iter((0..4).filter_map(|buffer| {
        let (stride, stream) =
            (reflection.capture_stride(buffer)?, reflection.capture_stream(buffer));
        Some(json!({ "buffer": buffer, "stride": stride, "stream": stream }))
    }));
    without_nulls(json!({
        "version": FORMAT_VERSION,
        "stage": shader.stage().to_string(),
        "entry_point": reflection.entry_point(),
        "extensions": Value::from_iter(reflection.extensions()),
        "workgroup_size": reflection.workgroup_size(),
        "subgroup_size_needed": reflection.subgroup_size_needed(),
        "origin_upper_left": reflection.has_upper_left_origin().then_some(true),
        "input_primitive": reflection.input_primitive().map(|primitive| primitive.qualifier()),
        "passthrough": reflection.is_passthrough().then_some(true),
        "output_primitive": reflection.output_primitive().map(|primitive| primitive.qualifier()),
        "output_vertices": reflection.output_vertices(),
        "spacing": reflection.spacing().map(|spacing| spacing.qualifier()),
        "winding": reflection.winding().map(|winding| winding.qualifier()),
        "point_mode": reflection.has_point_mode().then_some(true),
        "resources": Value::from_iter(reflection.resources().map(resource)),
        "inputs": Value::from_iter(reflection.inputs().map(varying)),
        "outputs": Value::from_iter(reflection.outputs().map(varying)),
        "capture_buffers": (!captures.is_empty()).then_some(captures),
        "specialization_constants": Value::from_iter(constants),
        "state_keys": Value::from_iter(shader.state_dependencies().keys()),
        "diagnostics": Value::from_iter(diagnostics),
    }))
}

pub fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.retain(|_, field| !field.is_null());
    }
    object
}

fn binding(binding: Option<Binding>) -> Value {
    binding.map_or(Value::Null, |binding| json!({ "set": binding.set, "slot": binding.slot }))
}

fn constant_word(word: ConstantWord) -> Value {
    json!({ "slot": word.slot, "offset": word.offset })
}

fn handle(source: HandleSource) -> Value {
    without_nulls(json!({
        "word": constant_word(source.word()),
        "second_word": source.second_word().map(constant_word),
        "stride": source.stride(),
    }))
}

/// `UniformBuffer` as `uniform_buffer`.
pub fn snake_case(name: &str) -> String {
    let gap = |(index, letter): (usize, char)| {
        (index > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase())
    };
    name.char_indices().flat_map(gap).collect()
}

fn scalar_kind(kind: ScalarKind) -> String {
    snake_case(&format!("{kind:?}"))
}

fn dimension(dimension: Dimension) -> String {
    match dimension {
        Dimension::D1 => "1d".into(),
        Dimension::D2 => "2d".into(),
        Dimension::D3 => "3d".into(),
        other => snake_case(&format!("{other:?}")),
    }
}

fn member(member: BlockMember<'_>) -> Value {
    let scalar = member.scalar_kind();
    without_nulls(json!({
        "name": member.name(),
        "offset": member.offset(),
        "size": member.size(),
        "count": member.count(),
        "scalar_kind": scalar.map(scalar_kind),
        "scalar_bits": scalar.map(|_| member.scalar_bits()),
        "component_count": scalar.map(|_| member.component_count()),
        "column_count": scalar.map(|_| member.column_count()),
        "array_stride": member.array_stride(),
        "matrix_stride": member.matrix_stride(),
        "row_major": member.is_row_major().then_some(true),
        "members": scalar.is_none().then(|| Value::from_iter(member.members().map(self::member))),
    }))
}

fn resource(resource: Resource<'_>) -> Value {
    let class = resource.id().and_then(ResourceId::as_slot).map(|slot| slot.0);
    let sampler = resource.sampler().map(|sampler| {
        without_nulls(json!({
            "name": sampler.name(),
            "source_binding": binding(sampler.source_binding()),
            "handle": sampler.handle().map(handle),
            "tag": sampler.tag(),
            "element": sampler.element(),
            "count": sampler.count(),
        }))
    });
    without_nulls(json!({
        "kind": snake_case(&format!("{:?}", resource.kind())),
        "name": resource.name(),
        "glsl_name": resource.glsl_name(),
        "type": Some(resource.glsl_type()).filter(|ty| !ty.is_empty()),
        "tag": resource.tag(),
        "source_class": class.map(|class| snake_case(&format!("{class:?}"))),
        "source_binding": binding(resource.source_binding()),
        "binding": binding(resource.binding()),
        "location": resource.location(),
        "input_attachment": resource.input_attachment(),
        "offset": resource.offset(),
        "count": resource.count(),
        "size": resource.size(),
        "bytes_used": resource.bytes_used(),
        "members": resource.size().map(|_| Value::from_iter(resource.members().map(member))),
        "dimension": resource.dimension().map(dimension),
        "arrayed": resource.is_arrayed().then_some(true),
        "multisampled": resource.is_multisampled().then_some(true),
        "shadow": resource.is_shadow().then_some(true),
        "texel_kind": resource.texel_kind().map(scalar_kind),
        "format": resource.format().map(|format| format.qualifier()),
        "scale_slot": resource.scale_slot(),
        "capture_buffer": resource.capture_buffer(),
        "sampler": sampler,
        "handle": resource.handle().map(handle),
        "located_by": resource.located_by().map(constant_word),
        "handle_table": resource.is_handle_table().then_some(true),
        "read": resource.is_read(),
        "written": resource.is_written(),
        "atomic": resource.has_atomics(),
    }))
}

fn varying(varying: Varying<'_>) -> Value {
    let used = (0..u128::BITS).filter(|index| varying.used_components() >> index & 1 != 0);
    without_nulls(json!({
        "name": varying.name(),
        "semantic_name": varying.semantic_name(),
        "semantic_index": varying.semantic_index(),
        "glsl_name": varying.glsl_name(),
        "type": varying.glsl_type(),
        "count": varying.count(),
        "scalar_kind": varying.scalar_kind().map(scalar_kind),
        "scalar_bits": varying.scalar_bits(),
        "component_count": varying.component_count(),
        "builtin": varying.is_builtin(),
        "location": varying.location(),
        "location_count": varying.location().map(|_| varying.location_count()),
        "component": varying.location().map(|_| varying.component()),
        "index": Some(varying.index()).filter(|&index| index > 0),
        "patch": varying.is_per_patch().then_some(true),
        "used": varying.is_used(),
        "used_components": Value::from_iter(used),
        "stream": Some(varying.stream()).filter(|&stream| stream > 0),
        "capture_buffer": varying.capture_buffer(),
        "capture_offset": varying.capture_offset(),
    }))
}
