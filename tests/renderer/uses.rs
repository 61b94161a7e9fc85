//! Reflection tells what the code reaches, not only what it declares.

use glslgen::builder::{Sampling, Source, Type};
use glslgen::{
    Dimension, ImageFormat, OutputSource, Request, ResourceClass, ScalarKind, Shader, Stage,
    Target, Varying, VaryingSet,
};

use crate::harness::Stage::{Compute, Fragment, Geometry, Vertex};
use crate::kit::*;
use crate::support::{Spirv, TARGETS};

/// Plain and optimised, for both targets.
fn translations(spirv: Spirv) -> impl Iterator<Item = Shader> {
    spirv
        .plain_and_optimized()
        .into_iter()
        .flat_map(|it| TARGETS.map(|target| it.translate(target)))
}

#[track_caller]
fn varying<'a>(shader: &'a Shader, name: &str) -> Varying<'a> {
    let mut all = shader.reflection().inputs().chain(shader.reflection().outputs());
    let found = all.find(|it| it.name() == name || it.glsl_name() == name);
    found.unwrap_or_else(|| panic!("no varying {name} in\n{}", shader.glsl()))
}

#[test]
fn the_bytes_used_end_at_the_last_that_can_be_read() {
    // Under std140, `a` is at 16 and `rows` at 1040, with a row every 16 bytes.
    let cases = [
        ("u.first.y", 8),
        ("u.first.x + u.a[2].z", 60),
        ("u.a[2].z + u.first.x", 60),
        ("u.a[i].x", 16 + 63 * 16 + 4),
        ("u.a[i & 7].y", 16 + 7 * 16 + 8),
        ("u.a[min(i, 9u) * 2u + 1u].x", 16 + 19 * 16 + 4),
        ("u.a[i % 3u].w", 64),
        ("u.a[i & 255].x", 16 + 63 * 16 + 4),
        ("u.a[1][i]", 48),
        ("u.rows[0].y", 1040 + 16 + 8),
    ];
    let blocks = (0..cases.len()).map(|index| {
        format!(
            "layout(binding = {index}) uniform U{index} {{
                vec4 first; vec4 a[64]; layout(row_major) mat2 rows; vec4 last;
            }} u{index};"
        )
    });
    let reads = cases.iter().enumerate().map(|(index, case)| {
        format!("seen[{index}] = {};", case.0.replace("u.", &format!("u{index}.")))
    });
    let source = format!(
        "#define i gl_LocalInvocationIndex\n{}\nlayout(binding = 15) buffer Out {{ float seen[]; }} result;
        void main() {{ {} }}",
        String::from_iter(blocks),
        String::from_iter(reads).replace("seen", "result.seen"),
    );
    for shader in translations(Spirv::glsl(Compute, &source)) {
        for (index, (read, bytes)) in cases.into_iter().enumerate() {
            let block = named(&shader, &format!("u{index}"));
            assert_eq!((block.bytes_used(), block.size()), (Some(bytes), Some(1088)), "{read}");
        }
        assert_eq!(named(&shader, "result").bytes_used(), None);
    }
}

#[test]
fn bytes_are_counted_through_calls_block_arrays_and_words() {
    let source = "
        #extension GL_EXT_scalar_block_layout : require
        struct Light { vec4 color; vec4 place; };
        layout(binding = 0) uniform Lights { Light all[4]; } lights[2];
        layout(binding = 2, scalar) uniform Tight { float v[12]; } tight;
        layout(push_constant) uniform Pushed { float a, b, c; } pushed;
        layout(location = 0) out vec4 color;
        vec4 shade(Light light) { return light.color * light.place; }
        void main() { color = shade(lights[1].all[1]) * tight.v[5] * pushed.b; }";
    for shader in translations(Spirv::glsl(Fragment, source)) {
        let used = ["lights", "pushed"].map(|name| named(&shader, name).bytes_used().unwrap());
        assert_eq!(used, [64, 8], "{}", shader.glsl());
        // Words are read four at a time.
        assert!((24..=32).contains(&named(&shader, "tight").bytes_used().unwrap()));
    }
}

#[test]
fn a_guests_constant_buffers_tell_their_bytes() {
    let module = build(Stage::Vertex, |b| {
        let index = b.get(b.input(0, Type::UINT));
        let parts = [
            word(b, 0, 0x24),
            word(b, 1, b.add(b.mul(b.bit_and(index, 15), 16), 0x40)),
            word(b, 2, b.mul(b.bit_and(index, 15), 4)),
            word(b, 3, index),
        ];
        b.set(b.output(0, Type::UVEC4), b.construct(Type::UVEC4, parts));
    });
    for target in TARGETS {
        let shader = emit(&module, target, &Request::new());
        let used = shader.reflection().resources().map(|it| it.bytes_used().unwrap());
        // An indexed buffer is read in rows of 16 bytes.
        assert_eq!(Vec::from_iter(used), [0x28, 0x40 + 0x100, 0x40, 1 << 16], "{}", shader.glsl());
    }
}

#[test]
fn varyings_tell_their_components_and_types() {
    let source = "
        layout(location = 0) in vec4 place;
        layout(location = 1) in uvec3 bones;
        layout(location = 2, component = 2) in ivec2 packed;
        layout(location = 3) in mat3x2 turn;
        layout(location = 6) in dvec3 far;
        layout(location = 0) out vec4 color;
        layout(location = 1) out vec2 list[3];
        layout(location = 4) out vec4 unwritten;
        out float gl_ClipDistance[4];
        void main() {
            gl_Position = place.zxxz;
            gl_ClipDistance[1] = gl_ClipDistance[3] = float(far.z) + float(gl_VertexIndex);
            color.yw = turn[2];
            list[bones.y & 1].y = float(packed.y);
        }";
    let set = |parts: &[(OutputSource, u32)]| {
        let add = |set: VaryingSet, &(source, at): &(_, u32)| set.with(source, at..at + 1);
        parts.iter().fold(VaryingSet::default(), add)
    };
    let at = OutputSource::Location;
    for shader in translations(Spirv::glsl(Vertex, source)) {
        let facts = |name| {
            let it = varying(&shader, name);
            let shape = [it.scalar_bits(), it.component_count(), it.location_count()];
            (it.scalar_kind().unwrap(), shape, it.used_components())
        };
        assert_eq!(facts("place"), (ScalarKind::Float, [32, 4, 1], 0b101), "{}", shader.glsl());
        assert_eq!(facts("bones"), (ScalarKind::Uint, [32, 3, 1], 0b010));
        assert_eq!(facts("packed"), (ScalarKind::Int, [32, 2, 1], 0b10));
        assert_eq!(facts("turn"), (ScalarKind::Float, [32, 2, 3], 0b11_00_00));
        assert_eq!(facts("far"), (ScalarKind::Float, [64, 3, 2], 0b100));
        assert_eq!(facts("color").2, 0b1010);
        assert_eq!(facts("list"), (ScalarKind::Float, [32, 2, 3], 0b00_10_10));
        assert_eq!(facts("gl_ClipDistance"), (ScalarKind::Float, [32, 1, 0], 0b1010));
        let read = [(0, 0), (0, 2), (1, 1), (2, 3), (5, 0), (5, 1), (7, 0), (7, 1)];
        assert_eq!(shader.reflection().components_read(), set(&read.map(|it| (at(it.0), it.1))));
        let written = shader.reflection().components_written();
        let sources =
            [at(0), at(1), at(2), at(3), OutputSource::ClipDistances, OutputSource::Position];
        assert_eq!(sources.map(|it| written.components(it)), [0b1010, 2, 2, 0, 0b1010, 15]);
        assert_eq!(written.components(OutputSource::PointSize), 0);
        let builtins = shader.reflection().inputs().filter(|it| it.is_builtin());
        assert_eq!(Vec::from_iter(builtins.map(|it| it.used_components())), [1]);
    }
}

#[test]
fn a_vertex_index_is_not_a_component_and_other_uses_count_as_all() {
    let geometry = "
        layout(triangles) in;
        layout(points, max_vertices = 1) out;
        layout(location = 0) in vec4 color[];
        void main() { gl_Position = vec4(color[2].y + gl_in[1].gl_Position.w); EmitVertex(); }";
    for shader in translations(Spirv::glsl(Geometry, geometry)) {
        let read = shader.reflection().components_read();
        let sources =
            [OutputSource::Location(0), OutputSource::Position, OutputSource::Location(2)];
        assert_eq!(sources.map(|it| read.components(it)), [0b10, 0b1000, 0], "{}", shader.glsl());
    }
    let fragment = "
        layout(location = 0) in vec4 tint;
        layout(location = 1) in vec4 both;
        layout(location = 0) out vec4 color;
        void main() { vec4 v = both; color = interpolateAtCentroid(tint) * tint.x + v * v.y; }";
    for shader in translations(Spirv::glsl(Fragment, fragment)) {
        assert_eq!(["tint", "both"].map(|it| varying(&shader, it).used_components()), [15; 2]);
    }
}

#[test]
fn textures_and_images_tell_what_their_descriptors_need() {
    let source = "
        layout(binding = 0) uniform textureCubeArray shadows;
        layout(binding = 1) uniform samplerShadow comparing;
        layout(binding = 2) uniform isampler2DMS samples;
        layout(binding = 3, rg16ui) uniform writeonly uimage3D volume;
        void main() {
            float lit = textureGather(samplerCubeArrayShadow(shadows, comparing), vec4(1), 0.5).x;
            imageStore(volume, texelFetch(samples, ivec2(0), 1).xyz, uvec4(lit));
        }";
    for shader in translations(Spirv::glsl(Compute, source)) {
        let facts = |name| {
            let it = named(&shader, name);
            let flags = [it.is_arrayed(), it.is_multisampled(), it.is_shadow(), it.is_written()];
            (it.dimension().unwrap(), flags.map(u8::from), it.texel_kind().unwrap(), it.format())
        };
        assert_eq!(facts("shadows"), (Dimension::Cube, [1, 0, 1, 0], ScalarKind::Float, None));
        assert_eq!(facts("samples"), (Dimension::D2, [0, 1, 0, 0], ScalarKind::Int, None));
        let format = Some(ImageFormat::Rg16ui);
        assert_eq!(facts("volume"), (Dimension::D3, [0, 0, 0, 1], ScalarKind::Uint, format));
        assert!(shader.target() == Target::OpenGl || named(&shader, "comparing").is_shadow());
    }
}

#[test]
fn capture_buffers_tell_their_strides_and_streams() {
    let source = "
        layout(points) in;
        layout(points, max_vertices = 2) out;
        layout(location = 0, xfb_buffer = 0, xfb_stride = 32, xfb_offset = 8) out vec2 a;
        layout(location = 1, stream = 1, xfb_buffer = 2, xfb_offset = 0) out vec3 b;
        void main() { a = vec2(1); EmitStreamVertex(0); b = vec3(2); EmitStreamVertex(1); }";
    for shader in translations(Spirv::glsl(Geometry, source)) {
        let reflection = shader.reflection();
        let layout = |it| reflection.capture_stride(it).zip(reflection.capture_stream(it));
        assert_eq!([0, 1, 2, 9].map(layout), [Some((32, 0)), None, Some((12, 1)), None]);
        assert_eq!(varying(&shader, "b").stream(), 1);
    }
}

#[test]
fn tags_come_back_also_through_the_text_ir() {
    let module = build(Stage::Fragment, |b| {
        let traced = b.texture(Source::handle(word(b, 4, 8)), PLANE);
        let paired = b.texture_with_sampler(0, PLANE, 2);
        b.tag_texture(traced, u32::MAX);
        b.tag_texture(paired, 0);
        b.tag(ResourceClass::Sampler, 2, 12);
        b.tag(ResourceClass::UniformBuffer, 1, 11);
        b.tag(ResourceClass::StorageBuffer, 1, 13);
        // The traced texture gets this slot.
        b.tag(ResourceClass::Texture, 1, 99);
        let sample = |texture| b.sample(texture, float(b, 1), Sampling::new());
        b.set(b.storage_memory(1, 0, Type::VEC4), b.add(sample(traced), sample(paired)));
        b.set(b.storage_memory(2, 0, Type::UINT), 1);
    });
    let text = module.to_text();
    for target in TARGETS {
        for shader in [emit(&module, target, &Request::new()), emit(&text, target, &Request::new())]
        {
            let resources = || shader.reflection().resources();
            let samplers = resources().filter_map(|it| it.sampler()).map(|it| it.tag());
            let mut tags = Vec::from_iter(resources().map(|it| it.tag()).chain(samplers));
            tags.sort();
            assert_eq!(
                tags,
                [None, Some(0), Some(11), Some(12), Some(13), Some(u32::MAX)],
                "{text}"
            );
            assert!(resources().all(|it| it.handle().is_some() == (it.tag() == Some(u32::MAX))));
        }
    }
}
