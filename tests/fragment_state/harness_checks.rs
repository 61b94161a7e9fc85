//! The harness's targets, fixed functions and formats, with shaders that were not translated.

use crate::harness::Stage::{Fragment, Geometry, Vertex};
use crate::harness::{
    Blend, Compare, Face, Format, Job, Output, Resource, Slot, Stage, Topology, glslang, opengl,
    vulkan,
};

const VERTEX: &str = "layout(location = 0) in vec4 p; void main() { gl_Position = p; }";
const WHITE: &str = "layout(location = 0) out vec4 c; void main() { c = vec4(1); }";

fn texts(stages: &[(Stage, &str)]) -> Vec<(Stage, String)> {
    stages.iter().map(|(stage, text)| (*stage, format!("#version 450\n{text}"))).collect()
}

fn on_vulkan(job: &Job, stages: &[(Stage, &str)]) -> Result<Output, String> {
    let compile = |(stage, text): (Stage, String)| (stage, glslang::compile(stage, &text));
    vulkan::try_run(job, &Vec::from_iter(texts(stages).into_iter().map(compile)))
}

fn on_both(job: &Job, stages: &[(Stage, &str)]) -> [Output; 2] {
    [opengl::run(job, &texts(stages)), on_vulkan(job, stages).unwrap()]
}

fn reds(pixels: Vec<[f32; 4]>) -> Vec<f32> {
    pixels.into_iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn targets_have_their_formats_and_locations() {
    let fragment = "layout(location = 1) out ivec4 i; layout(location = 7) out uvec4 u;
        void main() { if (gl_FragCoord.x > 1) discard; i = ivec4(-1, 2, 3, 4); u = uvec4(9); }";
    let job = Job::fullscreen(2, 1).color_targets(&[]).clear_color([5.0; 4]);
    let job = job.color_target(1, Format::Rgba32i).color_target(7, Format::Rgba32ui);
    for output in on_both(&job, &[(Vertex, VERTEX), (Fragment, fragment)]) {
        assert_eq!(output.color::<[i32; 4]>(1), [[-1, 2, 3, 4], [5; 4]]);
        assert_eq!(output.color::<[u32; 4]>(7), [[9; 4], [5; 4]]);
    }
}

#[test]
fn depth_is_tested_and_written() {
    let fragment = "void main() { gl_FragDepth = gl_FragCoord.x / 2; }";
    let job = Job::fullscreen(2, 1).color_targets(&[]).depth(Compare::Less, 0.5);
    for output in on_both(&job, &[(Vertex, VERTEX), (Fragment, fragment)]) {
        assert_eq!(output.depths(), [0.25, 0.5]);
    }
}

#[test]
fn a_counter_clockwise_triangle_faces_front() {
    for (face, red) in [(Face::Front, 0.0), (Face::Back, 1.0)] {
        let job = Job::fullscreen(1, 1).cull(face);
        for output in on_both(&job, &[(Vertex, VERTEX), (Fragment, WHITE)]) {
            assert_eq!(reds(output.pixels()), [red]);
        }
    }
}

#[test]
fn sources_are_blended() {
    let two = "layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;
        void main() { a = vec4(1); b = vec4(0, 0.25, 0.5, 0.75); }";
    let cases = [(Blend::Add, WHITE, [5.0; 4]), (Blend::DualSource, two, [1.0, 2.0, 3.0, 4.0])];
    for (blend, fragment, expected) in cases {
        let job = Job::fullscreen(1, 1).clear_color([4.0; 4]).blend(blend);
        for output in on_both(&job, &[(Vertex, VERTEX), (Fragment, fragment)]) {
            assert_eq!(output.pixels(), [expected]);
        }
    }
}

#[test]
fn a_geometry_shader_picks_the_layer_and_the_viewport() {
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        void main() { for (int i = 0; i < 3; i++) {
            gl_Position = gl_in[i].gl_Position; gl_Layer = 1; gl_ViewportIndex = 1; EmitVertex();
        } }";
    let viewports = [[0.0, 0.0, 1.0, 1.0], [1.0, 0.0, 1.0, 1.0]];
    let job = Job::fullscreen(2, 1).layers(2).viewports(&viewports);
    for output in on_both(&job, &[(Vertex, VERTEX), (Geometry, geometry), (Fragment, WHITE)]) {
        assert_eq!(reds(output.layer(0, 0)), [0.0, 0.0]);
        assert_eq!(reds(output.layer(0, 1)), [0.0, 1.0]);
    }
}

#[test]
fn points_have_the_size_that_is_written() {
    let vertex = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 3; }";
    let job = Job::draw(Topology::Points, 0..1).target(5, 5);
    for output in on_both(&job, &[(Vertex, vertex), (Fragment, WHITE)]) {
        assert_eq!(reds(output.pixels()).iter().sum::<f32>(), 9.0);
    }
}

#[test]
fn samples_are_resolved_to_their_mean() {
    let fragment = "layout(location = 0) out vec4 c; void main() { c = vec4(gl_SampleID); }";
    let job = Job::fullscreen(1, 1).multisampled();
    for output in on_both(&job, &[(Vertex, VERTEX), (Fragment, fragment)]) {
        assert_eq!(output.pixels(), [[1.5; 4]]);
    }
}

#[test]
fn each_stream_is_captured() {
    let geometry = "layout(points) in; layout(points, max_vertices = 2) out;
        layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out uint a;
        layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out uint b;
        void main() { gl_PointSize = 1; a = 5; EmitStreamVertex(0); b = 6; EmitStreamVertex(1); }";
    let job = Job::draw(Topology::Points, 0..1).capture(&[0u32]).capture(&[0u32]);
    for output in on_both(&job, &[(Vertex, "void main() {}"), (Geometry, geometry)]) {
        assert_eq!([output.captured::<u32>(0), output.captured(1)], [[5], [6]]);
    }
}

#[test]
fn narrow_attributes_and_texels_are_converted() {
    let vertex = "layout(location = 0) in ivec2 i; layout(location = 1) in vec4 s;
        layout(location = 2) in float n; layout(location = 3) in uint u;
        layout(binding = 0) uniform isamplerBuffer t;
        layout(location = 0, xfb_offset = 0) out float o[5];
        void main() { o = float[](i.y, s.z, n, u, texelFetch(t, 1).y); gl_PointSize = 1; }";
    let job = Job::draw(Topology::Points, 0..1)
        .attribute(0, &[[1i8, -2]])
        .scaled_attribute(1, &[[0i8, 0, -100, 0]])
        .normalized_attribute(2, &[65535u16])
        .attribute(3, &[200u8])
        .bind(0, Resource::uniform_texels(Format::Rg16i, &[1i16, 2, 3, -400]))
        .capture(&[0f32; 5]);
    for output in on_both(&job, &[(Vertex, vertex)]) {
        assert_eq!(output.captured::<f32>(0), [-2.0, -100.0, 1.0, 200.0, -400.0]);
    }
}

#[test]
fn high_bindings_can_be_used() {
    let fragment = "#ifdef VULKAN\nlayout(binding = 1280)\n#else\nlayout(binding = 83)\n#endif
        uniform U { vec4 v; }; layout(location = 0) out vec4 c; void main() { c = v; }";
    let job = Job::fullscreen(1, 1).bind(Slot::new(0, 1280, 83), Resource::uniform(&[3f32; 4]));
    for output in on_both(&job, &[(Vertex, VERTEX), (Fragment, fragment)]) {
        assert_eq!(output.pixels(), [[3.0; 4]]);
    }
}

#[test]
fn only_the_compatibility_profile_links_its_built_ins() {
    let stages =
        [(Vertex, "#version 450 compatibility\nvoid main() { gl_Position = ftransform(); }")];
    let job = Job::fullscreen(1, 1);
    assert!(opengl::link_for(&job, &stages).is_err());
    opengl::link_for(&job.compatibility_profile(), &stages).unwrap();
}

#[test]
fn a_warning_fails_a_job_unless_it_is_tolerated() {
    let job = Job::fullscreen(1, 1).color_target(1, Format::Rgba32f);
    let second = WHITE.replace("0", "1");
    let stages = [(Vertex, VERTEX), (Fragment, &second)];
    assert!(on_vulkan(&job, &stages).unwrap_err().contains("Attachment 0 not written"));
    let output = on_vulkan(&job.tolerate_warning("Attachment 0 not written"), &stages).unwrap();
    assert_eq!(output.color::<[f32; 4]>(1), [[1.0; 4]]);
}
