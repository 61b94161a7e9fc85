//! What reflection tells about shaders whose interface is known.

use glslgen::builder::{Block, Builder, Layout, Member, Type};
use glslgen::{
    BlockMember, ErrorKind, Primitive, Request, Resource, ResourceClass, ResourceKind, Shader,
    Spacing, Target, Translator, Varying, Winding,
};

use crate::harness::Stage::{Compute, Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use crate::inputs::empty_stage;
use crate::support::{Spirv, TARGETS};

#[track_caller]
fn resource<'a>(shader: &'a Shader, name: &str) -> Resource<'a> {
    let found = shader.reflection().resources().find(|resource| resource.name() == name);
    found.unwrap_or_else(|| panic!("no resource {name} for\n{}", shader.glsl()))
}

#[track_caller]
fn varying<'a>(shader: &'a Shader, name: &str) -> Varying<'a> {
    let mut all = shader.reflection().inputs().chain(shader.reflection().outputs());
    let found = all.find(|varying| varying.name() == name);
    found.unwrap_or_else(|| panic!("no varying {name} for\n{}", shader.glsl()))
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

#[test]
fn resources_have_their_kind_type_count_and_use() {
    let source = "
        layout(binding = 0) uniform Constants { vec4 v; } constants;
        layout(binding = 1) buffer Source { vec4 v; } source;
        layout(binding = 2) buffer Sink { vec4 v; } sink;
        layout(binding = 3) buffer Tally { uint n; } tally;
        layout(binding = 4) uniform sampler2DShadow shadows[2];
        layout(binding = 6, r32ui) uniform uimage2D canvas;
        layout(binding = 7) uniform samplerBuffer table;
        layout(binding = 8, r32i) uniform iimageBuffer cells;
        layout(binding = 9) uniform sampler2D unused;
        layout(push_constant) uniform Push { vec4 v; } push;
        void fill(out vec4 v) { v = constants.v + source.v + push.v + texelFetch(table, 0); }
        void main() {
            fill(sink.v);
            imageStore(canvas, ivec2(0), uvec4(textureLod(shadows[1], vec3(0), 0)));
            imageAtomicAdd(cells, 0, int(atomicAdd(tally.n, 1)));
        }";
    let [read, written, atomic] = [(true, false, false), (false, true, false), (true, true, true)];
    let expected = [
        ("constants", ResourceKind::UniformBuffer, "", 1, Some(0), read),
        ("source", ResourceKind::StorageBuffer, "", 1, Some(1), read),
        ("sink", ResourceKind::StorageBuffer, "", 1, Some(2), written),
        ("tally", ResourceKind::StorageBuffer, "", 1, Some(3), atomic),
        ("shadows", ResourceKind::CombinedTexture, "sampler2DShadow", 2, Some(4), read),
        ("canvas", ResourceKind::StorageImage, "uimage2D", 1, Some(6), written),
        ("table", ResourceKind::UniformTexelBuffer, "samplerBuffer", 1, Some(7), read),
        ("cells", ResourceKind::StorageTexelBuffer, "iimageBuffer", 1, Some(8), atomic),
        ("push", ResourceKind::PushConstants, "", 1, None, read),
    ];
    let spirv = Spirv::glsl(Compute, source);
    for shader in TARGETS.map(|target| spirv.translate(target)) {
        assert_eq!(shader.reflection().resources().count(), expected.len());
        for row in expected {
            let it = resource(&shader, row.0);
            let slot = it.source_binding().map(|binding| binding.slot);
            let uses = (it.is_read(), it.is_written(), it.has_atomics());
            assert_eq!(
                (it.name(), it.kind(), it.glsl_type(), it.count().unwrap(), slot, uses),
                row
            );
            assert!(it.sampler().is_none() && it.location().is_none() && it.offset().is_none());
        }
    }
}

#[test]
fn blocks_list_their_members_even_when_declared_as_words() {
    let source = "#extension GL_EXT_scalar_block_layout : require
        layout(binding = 0) uniform Nameless { float a; vec3 b; mat2 c; float d[2]; };
        layout(binding = 1, scalar) buffer Packed { float e; vec3 f; vec3 g[]; } tight;
        void main() { tight.g[0] = b; }";
    let spirv = Spirv::glsl(Compute, source);
    for shader in TARGETS.map(|target| spirv.translate(target)) {
        let members = |name| {
            let members = resource(&shader, name).members();
            Vec::from_iter(members.map(|member| (member.name(), member.offset(), member.size())))
        };
        // An array or matrix ends with its last scalar, not with the padding after it.
        assert_eq!(members("Nameless"), [("a", 0, 4), ("b", 16, 12), ("c", 32, 24), ("d", 64, 20)]);
        assert_eq!(members("tight"), [("e", 0, 4), ("f", 4, 12), ("g", 16, 0)]);
        assert_eq!(resource(&shader, "Nameless").size(), Some(84));
        assert_eq!(resource(&shader, "tight").size(), Some(16));
        assert_eq!(resource(&shader, "tight").glsl_name(), "Packed");
    }
}

/// Each member by its path, with its offset, its two strides and its order.
fn placements(member: BlockMember<'_>, outer: &str, all: &mut Vec<String>) {
    let path = format!("{outer}{}", member.name());
    let order = if member.is_row_major() { " by row" } else { "" };
    let (array, matrix) = (member.array_stride().unwrap_or(0), member.matrix_stride().unwrap_or(0));
    all.push(format!("{path} {} {array} {matrix}{order}", member.offset()));
    member.members().for_each(|inner| placements(inner, &format!("{path}."), all));
}

#[test]
fn members_have_strides_and_members_of_their_own() {
    let source = "#extension GL_EXT_scalar_block_layout : require
        struct Inner { float x; vec2 y[3]; };
        struct Outer { mat2 m; Inner inner[2]; };
        #define MEMBERS { float a[2][3]; Outer b; layout(row_major) mat2x3 c[2]; vec3 d[]; }
        layout(binding = 0, std140) buffer Wide MEMBERS wide;
        layout(binding = 1, scalar) buffer Tight MEMBERS tight;
        void main() { tight.d[0] = wide.d[0]; }";
    let wide = "a 0 16 0, b 96 0 0, b.m 0 0 16, b.inner 32 64 0, b.inner.x 0 0 0, \
        b.inner.y 16 16 0, c 256 48 16 by row, d 352 16 0";
    let tight = "a 0 4 0, b 24 0 0, b.m 0 0 8, b.inner 16 28 0, b.inner.x 0 0 0, \
        b.inner.y 4 8 0, c 96 24 8 by row, d 144 12 0";
    let spirv = Spirv::glsl(Compute, source);
    for made in TARGETS.map(|target| spirv.translate(target)) {
        for shader in [Shader::from_bytes(&made.to_bytes()).unwrap(), made] {
            for (block, expected) in [("wide", wide), ("tight", tight)] {
                let mut all = Vec::new();
                resource(&shader, block).members().for_each(|it| placements(it, "", &mut all));
                assert_eq!(all.join(", "), expected);
            }
        }
    }
}

#[test]
fn a_name_that_nesting_repeats_without_end_is_refused() {
    let doubled = (1..15).map(|n| format!("struct S{n} {{ a: S{0}, b: S{0} }}\n", n - 1));
    let outcome = |name: &str| {
        let text = format!(
            "glslgen 1\nstruct S0 {{ {name}: u32 }}\n{}storage_buffer data: {{ n: u32, s: S14 }} binding(0)
            entry compute main workgroup(1) {{ data.n = 1 }}",
            String::from_iter(doubled.clone())
        );
        let shader = Translator::new(Default::default()).translate(text.as_bytes());
        shader.map(drop).map_err(|error| error.kind())
    };
    assert_eq!([outcome("x"), outcome(&"x".repeat(500_000))], [Ok(()), Err(ErrorKind::Limit)]);
}

#[test]
fn arrays_of_arrays_with_gaps_have_no_stride() {
    let array =
        |element, stride| Layout::Array { element: Box::new(element), length: Some(2), stride };
    let strides = [8, 16].map(|outer| {
        let b = Builder::new(glslgen::Stage::Compute);
        let members = [Member::new("rows", 0, array(array(Layout::Plain(Type::UINT), 4), outer))];
        let block = b.block(Block::new(ResourceClass::StorageBuffer, (0, 0), "table", &members));
        b.set(b.element(b.element(b.element(block, 0), 1), 1), 7);
        let outline = b.finish().unwrap().outline(&Request::new()).unwrap();
        outline.resources().next().unwrap().members().next().unwrap().array_stride()
    });
    assert_eq!(strides, [Some(4), None]);
}

#[test]
fn separate_samplers_are_paired_on_opengl_only() {
    let source = "
        layout(binding = 0) uniform texture2D fixedMap;
        layout(binding = 1) uniform texture2D anyMaps[2];
        layout(set = 1, binding = 2) uniform sampler filters[3];
        layout(push_constant) uniform Push { int i; };
        layout(location = 0) out vec4 color;
        void main() {
            color = texture(sampler2D(fixedMap, filters[2]), vec2(0))
                + texture(sampler2D(anyMaps[i], filters[i]), vec2(0));
        }";
    let spirv = Spirv::glsl(Fragment, source);
    let shader = spirv.translate(Target::OpenGl);
    for (name, units, element, count) in [("fixedMap", 1, Some(2), 1), ("anyMaps", 6, None, 3)] {
        let texture = resource(&shader, name);
        assert_eq!((texture.kind(), texture.count()), (ResourceKind::CombinedTexture, Some(units)));
        let sampler = texture.sampler().unwrap();
        let binding = sampler.source_binding().unwrap();
        assert_eq!((sampler.name(), binding.set, binding.slot), ("filters", 1, 2));
        assert_eq!((sampler.element(), sampler.count()), (element, count));
    }
    let shader = spirv.translate(Target::Vulkan);
    assert_eq!(resource(&shader, "anyMaps").kind(), ResourceKind::Texture);
    assert_eq!(resource(&shader, "filters").kind(), ResourceKind::Sampler);
    assert!(resource(&shader, "filters").is_read());
    assert!(shader.reflection().resources().all(|resource| resource.sampler().is_none()));
}

#[test]
fn an_array_without_a_size_has_no_count() {
    let source = "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) buffer Data { uint word; } all[];
        void main() { all[gl_WorkGroupID.x].word = 1; }";
    let shader = Spirv::glsl(Compute, source).translate(Target::Vulkan);
    assert_eq!(resource(&shader, "all").count(), None);
    assert_eq!(Vec::from_iter(shader.reflection().extensions()), ["GL_EXT_nonuniform_qualifier"]);
}

#[test]
fn opengl_uniforms_and_counters_keep_their_places() {
    let source = "
        layout(location = 5) uniform vec2 offsets[3];
        layout(binding = 0, offset = 8) uniform atomic_uint drawn;
        void main() { gl_Position = offsets[atomicCounterIncrement(drawn)].xyxy; }";
    let shader = Spirv::glsl_for("opengl4.5", Vertex, source).translate(Target::OpenGl);
    let (offsets, drawn) = (resource(&shader, "offsets"), resource(&shader, "drawn"));
    assert_eq!((offsets.kind(), offsets.glsl_name()), (ResourceKind::Uniform, "offsets"));
    assert_eq!((offsets.location(), offsets.count(), offsets.binding()), (Some(5), Some(3), None));
    assert_eq!((drawn.kind(), drawn.offset()), (ResourceKind::AtomicCounter, Some(8)));
    assert_eq!((drawn.binding().unwrap().slot, drawn.has_atomics()), (0, true));
}

#[test]
fn varyings_have_their_places_and_use() {
    let source = "
        layout(location = 1, component = 2) in vec2 uv;
        layout(location = 2) flat in ivec3 cells[2];
        layout(location = 7) in float ignored;
        layout(location = 0) out vec4 color;
        layout(location = 0, index = 1) out vec4 factor;
        void main() { color = vec4(uv, cells[1].x, gl_FragCoord.x); gl_FragDepth = 0.5; }";
    let spirv = Spirv::glsl(Fragment, source);
    for shader in TARGETS.map(|target| spirv.translate(target)) {
        let reflection = shader.reflection();
        assert_eq!(
            sorted(reflection.inputs().map(Varying::glsl_name)),
            match shader.target() {
                Target::OpenGl => ["cells_frag", "gl_FragCoord", "uv_frag"],
                _ => ["cells", "gl_FragCoord", "uv"],
            }
        );
        assert_eq!(
            sorted(reflection.outputs().map(Varying::glsl_name)),
            ["color", "factor", "gl_FragDepth"]
        );
        for row in [
            ("uv", "vec2", 1, Some(1), 2, 0, true),
            ("cells", "ivec3", 2, Some(2), 0, 0, true),
            ("gl_FragCoord", "vec4", 1, None, 0, 0, true),
            ("factor", "vec4", 1, Some(0), 0, 1, false),
        ] {
            let it = varying(&shader, row.0);
            let found = (
                it.name(),
                it.glsl_type(),
                it.count(),
                it.location(),
                it.component(),
                it.index(),
                it.is_used(),
            );
            assert_eq!(found, row);
            assert_eq!(it.is_builtin(), row.3.is_none());
        }
        assert!(reflection.has_upper_left_origin());
        assert_eq!((reflection.workgroup_size(), reflection.extensions().count()), (None, 0));
    }
    let for_opengl = Spirv::glsl_for("opengl4.5", Fragment, source).translate(Target::OpenGl);
    assert!(!for_opengl.reflection().has_upper_left_origin());
}

#[test]
fn captured_outputs_name_their_buffer_and_offset() {
    let source = "
        layout(location = 0, xfb_buffer = 2, xfb_offset = 8) out vec2 kept;
        layout(location = 1) out vec2 passed;
        void main() { kept = passed = vec2(1); }";
    let spirv = Spirv::glsl(Vertex, source);
    for shader in TARGETS.map(|target| spirv.translate(target)) {
        let capture = |it: Varying<'_>| (it.capture_buffer(), it.capture_offset());
        assert_eq!(capture(varying(&shader, "kept")), (Some(2), Some(8)));
        assert_eq!(capture(varying(&shader, "passed")), (None, None));
    }
}

#[test]
fn counts_are_for_one_vertex_or_patch() {
    let source = "
        layout(vertices = 5) out;
        layout(location = 0) in float weights[][2];
        layout(location = 0) out float sum[];
        layout(location = 1) patch out float totals[3];
        void main() { totals[2] = sum[gl_InvocationID] = weights[0][1]; }";
    let spirv = Spirv::glsl(TessControl, source);
    for shader in TARGETS.map(|target| spirv.translate(target)) {
        let found = ["weights", "sum", "totals"].map(|name| varying(&shader, name));
        assert_eq!(
            found.map(|it| (it.count(), it.is_per_patch())),
            [(2, false), (1, false), (3, true)]
        );
        assert_eq!(shader.reflection().output_vertices(), Some(5));
    }
}

#[test]
fn modes_are_reported_by_the_stage_that_states_them() {
    let evaluation = "layout(isolines, fractional_odd_spacing, cw, point_mode) in; void main() {}";
    let modes =
        ["OutputVertices 2", "Isolines", "SpacingFractionalOdd", "VertexOrderCw", "PointMode"];
    let control = empty_stage("Tessellation", "TessellationControl", &modes);
    for spirv in [Spirv::glsl(TessEvaluation, evaluation), control] {
        let shader = spirv.translate(Target::OpenGl);
        let it = shader.reflection();
        assert_eq!((it.input_primitive(), it.has_point_mode()), (Some(Primitive::Isolines), true));
        assert_eq!(it.spacing(), Some(Spacing::FractionalOdd));
        assert_eq!(it.winding(), Some(Winding::Clockwise));
    }
    let geometry =
        "layout(lines_adjacency) in; layout(line_strip, max_vertices = 7) out; void main() {}";
    let shader = Spirv::glsl(Geometry, geometry).translate(Target::Vulkan);
    let it = shader.reflection();
    assert_eq!(it.input_primitive(), Some(Primitive::LinesAdjacency));
    assert_eq!(
        (it.output_primitive(), it.output_vertices()),
        (Some(Primitive::LineStrip), Some(7))
    );
    assert_eq!((it.spacing(), it.winding(), it.has_point_mode()), (None, None, false));
}

#[test]
fn constants_and_workgroup_size_follow_the_request() {
    let source = "
        layout(local_size_x_id = 7, local_size_y = 3) in;
        layout(constant_id = 1) const float GAIN = 0.5;
        layout(constant_id = 2) const bool ENABLED = false;
        layout(constant_id = 3) const int UNUSED = 1;
        layout(binding = 0) buffer Data { float value; };
        void main() { if (ENABLED) { value *= GAIN; } }";
    let (spirv, request) = (Spirv::glsl(Compute, source), Request::new().specialize(7, 16));
    for target in TARGETS {
        let shader = spirv.translate_with(target, &request.clone().specialize(2, 9));
        assert_eq!(shader.reflection().workgroup_size(), Some([16, 3, 1]));
        let constants = shader.reflection().specialization_constants();
        let found = sorted(constants.map(|it| (it.id(), it.name(), it.glsl_type(), it.bits())));
        let gain = (1, "GAIN", "float", 0.5f32.to_bits().into());
        let expected = [gain, (2, "ENABLED", "bool", 1), (7, "", "uint", 16)];
        assert_eq!(found, expected);
    }
}
