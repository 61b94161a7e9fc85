//! The harness itself, checked with shaders that do not pass through glslgen.

use crate::harness::Stage::{Compute, Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use crate::harness::{Compare, Format, Job, Output, Resource, Sampler, Shape, Slot, Stage};
use crate::harness::{Texture, Topology, glslang, opengl, vulkan};

const POSITION_VERTEX: &str = "
    layout(location = 0) in vec4 position;
    out gl_PerVertex { vec4 gl_Position; };
    void main() { gl_Position = position; }";

fn texts(stages: &[(Stage, &str)]) -> Vec<(Stage, String)> {
    let with_version = |&(stage, body)| (stage, format!("#version 450\n{body}"));
    stages.iter().map(with_version).collect()
}

fn modules(stages: &[(Stage, &str)]) -> Vec<(Stage, Vec<u32>)> {
    let compile = |(stage, text): (_, String)| (stage, glslang::compile(stage, &text));
    texts(stages).into_iter().map(compile).collect()
}

/// Linked OpenGL, separable OpenGL and Vulkan.
fn run_everywhere(job: &Job, stages: &[(Stage, &str)]) -> [Output; 3] {
    [
        opengl::run(job, &texts(stages)),
        opengl::run_separable(job, &texts(stages)),
        vulkan::run(job, &modules(stages)),
    ]
}

#[test]
fn buffers_bind_at_each_apis_slot_and_in_arrays() {
    let shader = "
        #ifdef VULKAN
        layout(set = 2, binding = 1) buffer Data { uint words[]; } data[2];
        layout(push_constant) uniform Push { uint offset; };
        #else
        layout(binding = 5) buffer Data { uint words[]; } data[2];
        layout(binding = 3) uniform Push { uint offset; };
        #endif
        layout(binding = 0) uniform Scale { uint scale; };
        layout(local_size_x = 1) in;
        void main() {
            uint i = gl_WorkGroupID.y;
            data[1].words[i] = data[0].words[i] * scale + offset;
        }";
    let data = Slot::new(2, 1, 5);
    let job = Job::compute([1, 2, 1])
        .bind(0, Resource::uniform(&[10u32; 4]))
        .bind_array(data, [[1u32, 2], [0, 0]].map(|words| Resource::storage(&words)))
        .push_constants(&[7u32])
        .bind(Slot::opengl(3), Resource::uniform(&[7u32; 4]));
    for output in run_everywhere(&job, &[(Compute, shader)]) {
        assert_eq!(output.read::<u32>(data), [1, 2]);
        assert_eq!(output.read_element::<u32>(data, 1), [17, 27]);
    }
}

#[test]
fn every_texture_shape_holds_its_texels_and_levels() {
    let shader = "
        layout(binding = 0) uniform usampler1D d1;
        layout(binding = 1) uniform usampler1DArray d1_array;
        layout(binding = 2) uniform usampler2D d2;
        layout(binding = 3) uniform usampler2DArray d2_array;
        layout(binding = 4) uniform usampler3D d3;
        layout(binding = 5) uniform usamplerCube cube;
        layout(binding = 6) uniform usamplerCubeArray cube_array;
        layout(binding = 7) buffer Results { uvec2 results[]; };
        layout(local_size_x = 1) in;
        #define LEVELS(t, p) uvec2(textureLod(t, p, 0.0).x, textureLod(t, p, 1.0).x)
        void main() {
            results[0] = LEVELS(d1, 0.75);
            results[1] = LEVELS(d1_array, vec2(0.25, 2.0));
            results[2] = LEVELS(d2, vec2(0.25, 0.75));
            results[3] = LEVELS(d2_array, vec3(0.75, 0.25, 1.0));
            results[4] = LEVELS(d3, vec3(0.25, 0.75, 0.75));
            results[5] = LEVELS(cube, vec3(0.5, 1.0, 0.5));
            results[6] = LEVELS(cube_array, vec4(0.5, 1.0, 0.5, 1.0));
        }";
    let shapes = [
        (Shape::D1, [2, 1, 1], 1),
        (Shape::D1Array, [2, 1, 3], 3),
        (Shape::D2, [2, 2, 1], 1),
        (Shape::D2Array, [2, 2, 2], 2),
        (Shape::D3, [2, 2, 2], 1),
        (Shape::Cube, [2, 2, 6], 6),
        (Shape::CubeArray, [2, 2, 12], 12),
    ];
    let mut job = Job::compute([1, 1, 1]).bind(7, Resource::storage(&[0u32; 14]));
    for (binding, (shape, size, level_1_texels)) in (0..).zip(shapes) {
        let level_0 = Vec::from_iter(0u32..size.iter().product());
        let level_1 = Vec::from_iter(100u32..100 + level_1_texels);
        let texture = Texture::new(shape, Format::R32ui, size, &level_0).mip(&level_1);
        job = job.bind(binding, Resource::Combined(texture, Sampler::NEAREST));
    }
    let expected = [[1, 100], [4, 102], [2, 100], [5, 101], [6, 100], [11, 102], [35, 108]];
    for output in run_everywhere(&job, &[(Compute, shader)]) {
        assert_eq!(output.read::<[u32; 2]>(7), expected);
    }
}

#[test]
fn samplers_filter_and_compare_whether_separate_or_combined() {
    let shader = "
        #ifdef VULKAN
        layout(binding = 0) uniform texture2D image;
        layout(binding = 3) uniform sampler filtering;
        #define ramp sampler2D(image, filtering)
        #else
        layout(binding = 0) uniform sampler2D ramp;
        #endif
        layout(binding = 1) uniform sampler2DShadow depth;
        layout(binding = 2) buffer Results { vec3 results; };
        layout(local_size_x = 1) in;
        void main() {
            results.x = textureLod(ramp, vec2(0.5), 0.0).a;
            results.y = textureLod(depth, vec3(0.5, 0.5, 0.25), 0.0);
            results.z = textureLod(depth, vec3(0.5, 0.5, 0.75), 0.0);
        }";
    let ramp = Texture::new(Shape::D2, Format::Rgba32f, [2, 1, 1], &[[2f32; 4], [4.0; 4]]);
    let depth = Texture::new(Shape::D2, Format::Depth32f, [1, 1, 1], &[0.5f32]);
    let job = Job::compute([1, 1, 1])
        .bind(Slot::vulkan(0, 0), Resource::Texture(ramp.clone()))
        .bind(Slot::vulkan(0, 3), Resource::Sampler(Sampler::LINEAR))
        .bind(Slot::opengl(0), Resource::Combined(ramp, Sampler::LINEAR))
        .bind(1, Resource::Combined(depth, Sampler::NEAREST.compare(Compare::Less)))
        .bind(2, Resource::storage(&[9f32; 4]));
    for output in run_everywhere(&job, &[(Compute, shader)]) {
        assert_eq!(output.read::<f32>(2), [3.0, 1.0, 0.0, 9.0]);
    }
}

#[test]
fn storage_images_and_texel_buffers_are_read_back() {
    let shader = "
        layout(binding = 0) uniform isamplerBuffer source;
        layout(binding = 1, r32i) uniform iimageBuffer texels;
        layout(binding = 2, r32i) uniform iimageCube faces;
        layout(local_size_x = 1) in;
        void main() {
            imageStore(texels, 1, texelFetch(source, 1));
            imageAtomicAdd(faces, ivec3(0, 0, 4), texelFetch(source, 0).x);
        }";
    let faces = Texture::new(Shape::Cube, Format::R32i, [1, 1, 6], &[1; 6]);
    let job = Job::compute([1, 1, 1])
        .bind(0, Resource::uniform_texels(Format::R32i, &[-5, -6]))
        .bind(1, Resource::storage_texels(Format::R32i, &[3, 3]))
        .bind(2, Resource::StorageImage(faces));
    for output in run_everywhere(&job, &[(Compute, shader)]) {
        assert_eq!(output.read::<i32>(1), [3, -6]);
        assert_eq!(output.read::<i32>(2), [1, 1, 1, 1, -4, 1]);
    }
}

#[test]
fn rows_and_facing_agree_between_the_apis() {
    let vertex = "
        layout(location = 0) in vec4 position;
        layout(location = 0) out float y;
        layout(location = 1) flat out float provoking;
        out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; };
        void main() {
            gl_Position = position;
            gl_ClipDistance[0] = -position.x;
            y = position.y;
            provoking = position.x + position.y;
        }";
    let fragment = "
        layout(location = 0) in float y;
        layout(location = 1) flat in float provoking;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(sign(y), gl_FragCoord.y, gl_FrontFacing, provoking); }";
    let clear = [9.0; 4];
    let job = Job::fullscreen(2, 2).clear_color(clear).clip_distances(1);
    let expected = [[-1.0, 0.5, 1.0, -2.0], clear, [1.0, 1.5, 1.0, -2.0], clear];
    for output in run_everywhere(&job, &[(Vertex, vertex), (Fragment, fragment)]) {
        assert_eq!(output.pixels(), expected);
    }
}

#[test]
fn feedback_captures_vertex_and_instance_ranges_in_four_buffers() {
    let vertex = "
        layout(location = 0) in ivec2 per_vertex;
        layout(location = 3) in uint per_instance;
        layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out int x;
        layout(location = 1, xfb_buffer = 1, xfb_offset = 0) out int y;
        layout(location = 2, xfb_buffer = 2, xfb_offset = 0) out uint instance;
        layout(location = 3, xfb_buffer = 3, xfb_offset = 4) out int after_gap;
        out gl_PerVertex { float gl_PointSize; };
        void main() {
            x = per_vertex.x;
            y = per_vertex.y;
            instance = per_instance;
            after_gap = 5;
            gl_PointSize = 1.0;
        }";
    let direct = Job::draw(Topology::Points, 1..3)
        .instances(1..3)
        .attribute(0, &[[0, 0], [1, -1], [2, -2]])
        .instance_attribute(3, &[10u32, 20, 30])
        .capture(&[0; 4])
        .capture(&[0; 4])
        .capture(&[0; 4])
        .capture(&[7; 8]);
    let indexed = direct.clone().indexed(&[0, 1, 0], 1);
    for (job, xs) in [(direct, [1, 2, 1, 2]), (indexed, [2, 1, 2, 1])] {
        for output in run_everywhere(&job, &[(Vertex, vertex)]) {
            assert_eq!(output.captured::<i32>(0), xs);
            assert_eq!(output.captured::<i32>(1), xs.map(|x| -x));
            assert_eq!(output.captured::<u32>(2), [20, 20, 30, 30]);
            assert_eq!(output.captured::<[i32; 2]>(3), [[7, 5]; 4]);
        }
    }
}

#[test]
fn all_five_stages_run_and_store() {
    let control = "
        layout(vertices = 1) out;
        layout(location = 0) patch out float patch_size;
        void main() {
            patch_size = gl_PatchVerticesIn;
            gl_TessLevelOuter = float[](1.0, 1.0, 1.0, 1.0);
            gl_TessLevelInner = float[](1.0, 1.0);
        }";
    let evaluation = "
        layout(triangles) in;
        layout(location = 0) patch in float patch_size;
        layout(location = 0) out vec3 corner;
        void main() { corner = vec3(gl_TessCoord.xy * 4.0 - 1.0, patch_size); }";
    let geometry = "
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in vec3 corner[];
        layout(location = 0, xfb_buffer = 0, xfb_offset = 0) flat out float value;
        layout(binding = 0) buffer Stored { uint stored; };
        out gl_PerVertex { vec4 gl_Position; };
        void main() {
            stored = 8u;
            for (int i = 0; i < 3; i++) {
                gl_Position = vec4(corner[i].xy, 0.0, 1.0);
                value = corner[i].z;
                EmitVertex();
            }
        }";
    let fragment = "
        layout(location = 0) flat in float value;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(value); }";
    let stages = [
        (Vertex, "void main() {}"),
        (TessControl, control),
        (TessEvaluation, evaluation),
        (Geometry, geometry),
        (Fragment, fragment),
    ];
    let job = Job::draw(Topology::Patches(5), 0..5)
        .bind(0, Resource::storage(&[0u32; 4]))
        .capture(&[0f32; 3]);
    for output in run_everywhere(&job, &stages) {
        assert_eq!(output.pixels(), [[5.0; 4]]);
        assert_eq!(output.captured::<f32>(0), [5.0; 3]);
        assert_eq!(output.read::<u32>(0)[0], 8);
    }
}

#[test]
fn vulkan_takes_specializations_addresses_and_narrow_types() {
    let shader = "
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_scalar_block_layout : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(constant_id = 4) const uint factor = 1;
        layout(buffer_reference, scalar, buffer_reference_align = 1) buffer Bytes { u8vec3 v[2]; };
        layout(push_constant) uniform Push { uint offset; Bytes bytes; };
        layout(local_size_x = 1) in;
        void main() { bytes.v[1] = u8vec3(uvec3(bytes.v[0]) * factor + offset); }";
    let job = Job::compute([1, 1, 1])
        .specialize(4, 10u32)
        .push_constants(&[5u32])
        .addressed_buffer(8, &[1u8, 2, 3, 0, 0, 0]);
    let output = vulkan::run(&job, &modules(&[(Compute, shader)]));
    assert_eq!(output.addressed::<u8>(0), [1, 2, 3, 15, 25, 35]);
}

/// These need the validation layer, which a run on hardware may lack.
mod validation {
    use super::*;

    const STORE: &str = "
        layout(binding = 0) buffer Data { uint word; };
        layout(local_size_x = 1) in;
        void main() { word = 1u; }";

    #[test]
    #[should_panic(expected = "Validation Error")]
    fn an_error_fails_the_test() {
        vulkan::run(&Job::compute([1, 1, 1]), &modules(&[(Compute, STORE)]));
    }

    #[test]
    fn a_warning_fails_the_job() {
        let unread_attribute = Job::fullscreen(1, 1).attribute(1, &[0u32; 3]);
        let stages = modules(&[(Vertex, POSITION_VERTEX)]);
        let messages = vulkan::try_run(&unread_attribute, &stages).unwrap_err();
        assert!(messages.contains("Warning") && !messages.contains("Error"), "{messages}");
    }

    #[test]
    fn messages_reach_only_their_own_job_however_often_they_repeat() {
        let stages = modules(&[(Compute, STORE)]);
        let unbound = Job::compute([1, 1, 1]);
        let bound = unbound.clone().bind(0, Resource::storage(&[0u32]));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for _ in 0..20 {
                    let messages = vulkan::try_run(&unbound, &stages).unwrap_err();
                    assert!(messages.contains("Validation Error"), "{messages}");
                }
            });
            for _ in 0..20 {
                assert_eq!(vulkan::run(&bound, &stages).read::<u32>(0), [1]);
            }
        });
    }
}

#[test]
fn opengl_compiles_and_links_with_the_drivers_log() {
    let log = opengl::compile(Vertex, "#version 450\nvoid main() { missing; }").unwrap_err();
    assert!(log.contains("missing"), "{log}");

    let fragment = "#version 450\nvec4 undefined(); out vec4 c; void main() { c = undefined(); }";
    let vertex = format!("#version 450\n{POSITION_VERTEX}");
    opengl::compile(Fragment, fragment).unwrap();
    opengl::link(&[(Vertex, &vertex)]).unwrap();
    let log = opengl::link(&[(Vertex, &vertex[..]), (Fragment, fragment)]).unwrap_err();
    assert!(log.contains("undefined"), "{log}");
}

#[test]
#[should_panic(expected = "OpenGL error 0x0502")]
fn an_opengl_error_fails_the_test() {
    let patches_without_tessellation = Job::draw(Topology::Patches(3), 0..3);
    opengl::run(&patches_without_tessellation, &texts(&[(Vertex, POSITION_VERTEX)]));
}
