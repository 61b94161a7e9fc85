//! Stages that are translated apart still make one pipeline.

use crate::harness::Stage::{Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use crate::harness::{Format, Job, Resource, Sampler, Shape, Texture, Topology};
use crate::pipeline::{Pipeline, Way, fullscreen_vertex, glsl};
use crate::support::Spirv;

/// One patch whose triangle covers the target.
pub fn fullscreen_patch(width: u32) -> Job {
    let corners = [[-1.0f32, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]];
    Job::draw(Topology::Patches(3), 0..3).attribute(0, &corners).target(width, 1)
}

pub const LEVELS_OF_ONE: &str =
    "gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1);";
pub const TESSELLATED_POSITION: &str =
    "mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord";

const SHOW_VALUE: &str = "
    layout(location = 0) flat in vec4 value;
    layout(location = 0) out vec4 color;
    void main() { color = value; }";
const WHITE: &str = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }";

#[test]
fn five_stages_use_different_members_of_per_vertex() {
    let vertex = "
        layout(location = 0) in vec4 corner;
        void main() { gl_Position = corner; gl_PointSize = 2.0; }";
    let control = format!(
        "layout(vertices = 3) out;
        void main() {{
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_out[gl_InvocationID].gl_PointSize = gl_in[0].gl_PointSize + 1.0;
            {LEVELS_OF_ONE}
        }}"
    );
    let evaluation = format!(
        "layout(triangles) in;
        layout(location = 0) out float size;
        void main() {{ gl_Position = {TESSELLATED_POSITION}; size = gl_in[1].gl_PointSize; }}"
    );
    let geometry = "
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in float size[];
        layout(location = 0) flat out vec4 value;
        void main() {
            for (int i = 0; i < gl_in.length(); i++) {
                gl_Position = gl_in[i].gl_Position;
                gl_ClipDistance[0] = -gl_Position.x;
                value = vec4(size[i], gl_in.length(), gl_PrimitiveIDIn, 1);
                EmitVertex();
            }
        }";
    let stages = [
        glsl(Vertex, vertex),
        glsl(TessControl, &control),
        glsl(TessEvaluation, &evaluation),
        glsl(Geometry, geometry),
        glsl(Fragment, SHOW_VALUE),
    ];
    Pipeline::new(fullscreen_patch(2).clip_distances(1), stages)
        .assert_pixels(&[[3.0, 3.0, 0.0, 1.0], [0.0; 4]]);
}

/// The vertex shader writes two clip distances, and the geometry shader has this body.
fn with_clip_distances_into_geometry(per_vertex: &str, value: &str) -> Pipeline {
    let vertex = "
        layout(location = 0) in vec4 corner;
        void main() { gl_Position = corner; gl_ClipDistance[0] = 5.0; gl_ClipDistance[1] = 6.0; }";
    let geometry = format!(
        "layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        {per_vertex}
        layout(location = 0) flat out vec4 value;
        void main() {{
            for (int i = 0; i < 3; i++) {{
                gl_Position = gl_in[i].gl_Position;
                value = vec4({value});
                EmitVertex();
            }}
        }}"
    );
    let stages = [glsl(Vertex, vertex), glsl(Geometry, &geometry), glsl(Fragment, SHOW_VALUE)];
    Pipeline::new(Job::fullscreen(1, 1), stages)
}

#[test]
fn the_next_stage_reads_clip_distances() {
    with_clip_distances_into_geometry("", "gl_in[i].gl_ClipDistance[1]").assert_pixels(&[[6.0; 4]]);
}

#[test]
fn the_next_stage_ignores_clip_distances() {
    let per_vertex = "in gl_PerVertex { vec4 gl_Position; } gl_in[];";
    with_clip_distances_into_geometry(per_vertex, "7")
        // The validation layer wants the two blocks to have the same members.
        .except(&[Way::Untranslated])
        .assert_pixels(&[[7.0; 4]]);
}

#[test]
fn clip_distances_clip_and_reach_the_fragment_shader() {
    let vertex = "
        layout(location = 0) in vec4 corner;
        out float gl_ClipDistance[3];
        void main() {
            gl_Position = corner;
            float distances[3] = float[](corner.x + 0.5, 0.5 - corner.x, 8.0);
            for (int i = 0; i < 3; i++) { gl_ClipDistance[i] = distances[i]; }
        }";
    let fragment = "
        in float gl_ClipDistance[3];
        layout(location = 0) out vec4 color;
        void main() {
            color = vec4(round(gl_ClipDistance[0] * 4), round(gl_ClipDistance[2]), gl_ClipDistance.length(), 1);
        }";
    Pipeline::new(
        Job::fullscreen(4, 1).clip_distances(3),
        [glsl(Vertex, vertex), glsl(Fragment, fragment)],
    )
    .assert_pixels(&[[0.0; 4], [1.0, 8.0, 3.0, 1.0], [3.0, 8.0, 3.0, 1.0], [0.0; 4]]);
}

#[test]
fn cull_distances_remove_whole_primitives() {
    let vertex = "
        layout(location = 0) in vec4 corner;
        layout(location = 1) in float distance;
        void main() { gl_Position = corner; gl_CullDistance[0] = 1.0; gl_CullDistance[1] = distance; }";
    let stages = [glsl(Vertex, vertex), glsl(Fragment, WHITE)];
    for (last, pixel) in [(0.1f32, 1.0), (-0.1, 0.0)] {
        let job = Job::fullscreen(1, 1).attribute(1, &[-9.0, -9.0, last]);
        Pipeline::new(job, stages.clone()).assert_pixels(&[[pixel; 4]]);
    }
}

#[test]
fn stages_have_different_resources_of_one_name() {
    let vertex = "
        struct Item { float a; };
        layout(binding = 0) uniform Block { Item item; float scale; };
        layout(binding = 1) uniform sampler2D map;
        layout(binding = 4) readonly buffer Store { float first; } store;
        layout(push_constant) uniform Push { float near; };
        layout(location = 0) in vec4 corner;
        layout(location = 0) flat out vec4 value;
        void main() {
            gl_Position = corner;
            value = vec4(item.a * scale, textureLod(map, vec2(0), 0).x, store.first, near);
        }";
    let fragment = "
        struct Item { ivec2 b; };
        layout(set = 1, binding = 2) uniform Block { int scale; Item item; };
        layout(set = 1, binding = 3) uniform usampler1D map;
        layout(set = 2, binding = 0) readonly buffer Store { uint first; uint second; } store;
        layout(push_constant) uniform Push { layout(offset = 8) float far; };
        layout(location = 0) flat in vec4 value;
        layout(location = 0) out vec4 color;
        void main() { color = value + vec4(item.b.y * scale, texture(map, 0).x, store.second, far); }";
    let texture = Texture::new(Shape::D2, Format::R32f, [1; 3], &[4.0f32]);
    let words = Texture::new(Shape::D1, Format::R32ui, [1; 3], &[40u32]);
    Pipeline::new(Job::fullscreen(1, 1), [glsl(Vertex, vertex), glsl(Fragment, fragment)])
        .bind((0, 0), Resource::uniform(&[[2.0f32; 4], [3.0; 4]]))
        .bind((0, 1), Resource::Combined(texture, Sampler::NEAREST))
        .bind((0, 4), Resource::storage(&[5.0f32]))
        .bind((1, 2), Resource::uniform(&[[10i32; 4], [0, 2, 0, 0]]))
        .bind((1, 3), Resource::Combined(words, Sampler::NEAREST))
        .bind((2, 0), Resource::storage(&[0u32, 50]))
        .push_constants(&[7.0f32, 0.0, 70.0, 0.0])
        .assert_pixels(&[[26.0, 44.0, 55.0, 77.0]]);
}

#[test]
fn stages_without_names_do_not_clash() {
    let vertex = "
        layout(binding = 0) uniform A { float a; };
        layout(location = 0) in vec4 corner;
        layout(location = 0) flat out vec4 value;
        void main() { gl_Position = corner; value = vec4(a); }";
    let fragment = "
        layout(binding = 1) uniform B { int b; };
        layout(location = 0) flat in vec4 value;
        layout(location = 0) out vec4 color;
        void main() { color = value * b; }";
    let stages = [(Vertex, vertex), (Fragment, fragment)].map(|(stage, source)| {
        (stage, Spirv::glsl_for("vulkan1.0", stage, source).after_passes(&["--strip-debug"]))
    });
    Pipeline::new(Job::fullscreen(1, 1), stages)
        .bind((0, 0), Resource::uniform(&[2.0f32; 4]))
        .bind((0, 1), Resource::uniform(&[3i32; 4]))
        .assert_pixels(&[[6.0; 4]]);
}

#[test]
fn push_constants_keep_their_tight_layout() {
    let fragment = "
        layout(push_constant) uniform Push { int index; float weights[3];
        layout(row_major) mat2 turn; };
        layout(location = 0) out vec4 color;
        void main() { color = vec4(weights[index], weights[0], turn[1]); }";
    let values = [f32::from_bits(2), 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
    Pipeline::fragment(1, 1, Spirv::glsl(Fragment, fragment))
        .push_constants(&values)
        .assert_pixels(&[[3.0, 1.0, 5.0, 7.0]]);
}

#[test]
fn geometry_invocations_set_the_primitive_id() {
    let geometry = "
        layout(triangles, invocations = 2) in;
        layout(points, max_vertices = 1) out;
        void main() {
            gl_Position = vec4(gl_InvocationID - 0.5, 0, 0, 1);
            gl_PointSize = 1.0;
            gl_PrimitiveID = 10 + gl_InvocationID;
            EmitVertex();
        }";
    let fragment =
        "layout(location = 0) out vec4 color; void main() { color = vec4(gl_PrimitiveID); }";
    let stages = [fullscreen_vertex(), glsl(Geometry, geometry), glsl(Fragment, fragment)];
    Pipeline::new(Job::fullscreen(2, 1), stages).assert_pixels(&[[10.0; 4], [11.0; 4]]);
}

#[test]
fn a_control_shader_passes_on_clip_distances_of_another_count() {
    let vertex = "
        layout(location = 0) in vec4 corner;
        void main() { gl_Position = corner; gl_ClipDistance[2] = -corner.x; }";
    let control = format!(
        "layout(vertices = 3) out;
        void main() {{
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_out[gl_InvocationID].gl_ClipDistance[0] = gl_in[gl_InvocationID].gl_ClipDistance[2];
            {LEVELS_OF_ONE}
        }}"
    );
    let evaluation = format!(
        "layout(triangles) in;
        void main() {{
            gl_Position = {TESSELLATED_POSITION};
            vec3 distances;
            for (int i = 0; i < 3; i++) {{ distances[i] = gl_in[i].gl_ClipDistance[0]; }}
            gl_ClipDistance[0] = dot(distances, gl_TessCoord);
        }}"
    );
    let stages = [
        glsl(Vertex, vertex),
        glsl(TessControl, &control),
        glsl(TessEvaluation, &evaluation),
        glsl(Fragment, WHITE),
    ];
    Pipeline::new(fullscreen_patch(2).clip_distances(1), stages)
        .assert_pixels(&[[1.0; 4], [0.0; 4]]);
}
