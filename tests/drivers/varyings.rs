//! Varyings match by location, whatever their names and grouping in each stage.

use crate::harness::Job;
use crate::harness::Stage::{Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use crate::pipeline::{Pipeline, Way, glsl};
use crate::stages::{LEVELS_OF_ONE, TESSELLATED_POSITION, fullscreen_patch};

const SMALL_TYPES: &str = "#extension GL_EXT_shader_explicit_arithmetic_types : enable";

/// One pixel, halfway between the first and the other two corners: its weights are 1/2, 1/4, 1/4.
/// The colour is rounded to 1/64.
fn two_stages(outputs: &str, stores: &str, inputs: &str, color: &str) -> Pipeline {
    let vertex = format!(
        "{SMALL_TYPES}
        layout(location = 0) in vec4 corner;
        {outputs}
        void main() {{ gl_Position = corner; {stores} }}"
    );
    let fragment = format!(
        "{SMALL_TYPES}
        {inputs}
        layout(location = 0) out vec4 color;
        void main() {{ color = round(vec4({color}) * 64) / 64; }}"
    );
    Pipeline::new(Job::fullscreen(1, 1), [glsl(Vertex, &vertex), glsl(Fragment, &fragment)])
}

const COUNTING: &[[f32; 4]] = &[[1.0, 2.0, 3.0, 4.0]];

#[test]
fn interpolation_follows_the_fragment_shader() {
    // With w = 1, 1/2, 1/2 the corrected weights are a third each.
    two_stages(
        "layout(location = 0) out float a; layout(location = 1) out float b;
        layout(location = 2) out float c; layout(location = 3) out float d;",
        "gl_Position *= gl_VertexIndex == 0 ? 1.0 : 0.5; a = b = c = d = 12 * gl_VertexIndex + 1;",
        "layout(location = 0) in float a; layout(location = 1) flat in float b;
        layout(location = 2) noperspective in float c; layout(location = 3) centroid in float d;",
        "a, b, c, d",
    )
    .assert_pixels(&[[13.0, 1.0, 10.0, 13.0]]);
}

#[test]
fn members_of_a_block_have_their_own_interpolation() {
    let members = "{ float a; flat float b; noperspective float c; sample float d; }";
    two_stages(
        &format!("layout(location = 0) out Out {members} o;"),
        "gl_Position *= gl_VertexIndex == 0 ? 1.0 : 0.5;
        o.a = o.b = o.c = o.d = 12 * gl_VertexIndex + 1;",
        &format!("layout(location = 0) in In {members} i;"),
        "i.a, i.b, i.c, i.d",
    )
    .assert_pixels(&[[13.0, 1.0, 10.0, 13.0]]);
}

#[test]
fn components_share_a_location() {
    two_stages(
        "layout(location = 1) out float a; layout(location = 1, component = 1) out vec2 b;
        layout(location = 1, component = 3) out float c;",
        "a = 1; b = vec2(2, 3); c = 4;",
        "layout(location = 1, component = 3) in float a; layout(location = 1) in float c;
        layout(location = 1, component = 1) in vec2 d;",
        "c, d, a",
    )
    .assert_pixels(COUNTING);
}

#[test]
fn arrays_matrices_and_doubles_take_several_locations() {
    let declare = |direction: &str| {
        format!(
            "layout(location = 0) {direction} float list[2][2];
            layout(location = 4) {direction} mat2x3 turn;
            layout(location = 6) flat {direction} dvec3 exact;
            layout(location = 8) flat {direction} int last;"
        )
    };
    let stores = "list = float[][](float[](0, 0), float[](1, 0)); turn = mat2x3(2);
        exact = dvec3(0, 0, 3); last = 4;";
    two_stages(
        &declare("out"),
        stores,
        &declare("in"),
        "list[last - 3][0], turn[1].y, exact.z, last",
    )
    // Between separable programs Mesa loses what follows a dvec3, in hand-written GLSL too.
    .except(&[Way::Separable])
    .assert_pixels(COUNTING);
}

#[test]
fn blocks_with_other_names_and_explicit_member_locations() {
    two_stages(
        "out Out { layout(location = 3) vec2 a; layout(location = 1) float b[2]; } o;",
        "o.a = vec2(1, 2); o.b = float[](3, 4);",
        "in In { layout(location = 3) vec2 x; layout(location = 1) float y[2]; };",
        "x, y[0], y[1]",
    )
    .assert_pixels(COUNTING);
}

#[test]
fn structs_with_other_names() {
    two_stages(
        "struct A { float a; }; struct B { vec2 b; A inner[2]; }; layout(location = 0) out B o;",
        "o = B(vec2(1, 2), A[](A(3), A(4)));",
        "struct X { float x; }; struct Y { vec2 y; X nested[2]; }; layout(location = 0) in Y i;
        vec4 spread(Y all) { return vec4(all.y, all.nested[0].x, all.nested[1].x); }",
        "spread(i)",
    )
    .assert_pixels(COUNTING);
}

#[test]
fn arrays_of_blocks_with_other_names_and_a_varying_index() {
    two_stages(
        "layout(location = 0) out Out { float a; float b; } o[2];",
        "for (int k = 0; k < 2; k++) { o[k].a = 2 * k + 1; o[k].b = 2 * k + 2; }",
        "layout(location = 0) in In { float x; float y; } i[2];",
        "i[0].x, i[int(gl_FragCoord.x)].y, i[int(gl_FragCoord.x) + 1].x, i[1].y",
    )
    .assert_pixels(COUNTING);
}

#[test]
fn a_block_feeds_plain_variables() {
    two_stages(
        "layout(location = 2) out Out { vec3 a; float b; } o;",
        "o.a = vec3(1, 2, 3); o.b = 4;",
        "layout(location = 2) in vec3 x; layout(location = 3) in float y;",
        "x, y",
    )
    // Vulkan itself wants a block on both sides.
    .except(&[Way::Untranslated])
    .assert_pixels(COUNTING);
}

#[test]
fn plain_variables_feed_a_block_that_is_read_in_part() {
    two_stages(
        "layout(location = 0) out vec2 a; layout(location = 1) out vec4 b;",
        "a = vec2(9); b = vec4(1, 2, 3, 4);",
        "layout(location = 0) in In { vec2 x; vec4 y; } i;",
        "i.y",
    )
    // Vulkan itself wants a block on both sides.
    .except(&[Way::Untranslated])
    .assert_pixels(COUNTING);
}

#[test]
fn one_name_at_different_locations_in_the_two_stages() {
    two_stages(
        "layout(location = 0) out vec2 a; layout(location = 1) flat out ivec2 b;",
        "a = vec2(1, 2); b = ivec2(3, 4);",
        "layout(location = 0) in vec2 b; layout(location = 1) flat in ivec2 a;",
        "b, a",
    )
    .assert_pixels(COUNTING);
}

#[test]
fn an_output_that_is_never_written_still_links() {
    two_stages(
        "layout(location = 0) out vec4 forgotten; layout(location = 1) out vec4 a;",
        "a = vec4(1, 2, 3, 4);",
        "layout(location = 0) in vec4 forgotten; layout(location = 1) in vec4 a;",
        "gl_FragCoord.x > 5 ? forgotten : a",
    )
    .assert_pixels(COUNTING);
}

#[test]
fn sixteen_bit_varyings_are_widened_on_opengl() {
    let declare = |direction: &str| {
        format!(
            "layout(location = 0) {direction} f16vec2 a;
            layout(location = 1) flat {direction} int16_t b;
            layout(location = 2) flat {direction} uint16_t c;"
        )
    };
    let stores =
        "a = f16vec2(1.5, -2); b = int16_t(gl_VertexIndex - 3); c = uint16_t(gl_VertexIndex - 1);";
    two_stages(&declare("out"), stores, &declare("in"), "a, b, c")
        // lavapipe has no storageInputOutput16.
        .except(&[Way::Untranslated, Way::Vulkan])
        .assert_pixels(&[[1.5, -2.0, -3.0, 65535.0]]);
}

#[test]
fn interpolation_functions_take_any_part_of_an_input() {
    // The value is the clip-space x, and the one pixel is 2 wide there.
    let members = "{ vec2 pair; float list[2]; }";
    two_stages(
        &format!("layout(location = 0) out Out {members} o; layout(location = 3) out vec2 plain;"),
        "o.pair = plain = vec2(7, corner.x); o.list = float[](5, corner.x);",
        &format!("layout(location = 0) in In {members} i; layout(location = 3) in vec2 plain;"),
        "interpolateAtOffset(plain.y, vec2(0.25, 0)), interpolateAtOffset(i.list[1], vec2(-0.25, 0)),
        interpolateAtCentroid(i.pair).x, interpolateAtSample(plain, 0).x",
    )
    .assert_pixels(&[[0.5, -0.5, 7.0, 7.0]]);
}

#[test]
fn blocks_and_patch_varyings_pass_through_five_stages() {
    let vertex = "
        layout(location = 0) in vec4 corner;
        layout(location = 0) out A { float a; vec2 b[2]; } o;
        void main() {
            gl_Position = corner;
            o.a = gl_VertexIndex;
            o.b[1] = vec2(10 * gl_VertexIndex);
        }";
    let control = format!(
        "layout(vertices = 3) out;
        layout(location = 0) in B {{ float c; vec2 d[2]; }} i[];
        layout(location = 0) out C {{ float e; }} o[];
        layout(location = 1) patch out float each[3];
        layout(location = 4) patch out D {{ float f; float g; }} whole;
        void main() {{
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            o[gl_InvocationID].e = i[gl_InvocationID].c + 1;
            each[gl_InvocationID] = i[gl_InvocationID].d[1].y;
            barrier();
            if (gl_InvocationID == 0) {{ whole.f = o[1].e + o[2].e; whole.g = gl_PatchVerticesIn; }}
            {LEVELS_OF_ONE}
        }}"
    );
    let evaluation = format!(
        "layout(triangles) in;
        layout(location = 0) in E {{ float h; }} i[];
        layout(location = 1) patch in float list[3];
        layout(location = 4) patch in F {{ float j; float k; }};
        layout(location = 0) out G {{ vec4 l; }};
        void main() {{ gl_Position = {TESSELLATED_POSITION}; l = vec4(i[1].h, list[2], j, k); }}"
    );
    let geometry = "
        layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in H { vec4 m; } i[];
        layout(location = 0) out J { flat vec4 n; };
        void main() {
            for (int k = 0; k < 3; k++) { gl_Position = gl_in[k].gl_Position; n = i[k].m; EmitVertex(); }
        }";
    let fragment = "
        layout(location = 0) in I { flat vec4 p; };
        layout(location = 0) out vec4 color;
        void main() { color = p; }";
    let stages = [
        glsl(Vertex, vertex),
        glsl(TessControl, &control),
        glsl(TessEvaluation, &evaluation),
        glsl(Geometry, geometry),
        glsl(Fragment, fragment),
    ];
    Pipeline::new(fullscreen_patch(1), stages).assert_pixels(&[[2.0, 20.0, 5.0, 3.0]]);
}

#[test]
fn arrays_of_structs_with_other_names() {
    two_stages(
        "struct A { int a; float b; }; layout(location = 0) flat out A o[2];",
        "o = A[](A(1, 2), A(3, 4));",
        "struct X { int x; float y; }; layout(location = 0) flat in X i[2];",
        "i[0].x, i[int(gl_FragCoord.x)].y, i[int(gl_FragCoord.x) + 1].x, i[1].y",
    )
    .assert_pixels(COUNTING);
}

#[test]
fn arrays_of_blocks_whose_members_interpolate_differently() {
    two_stages(
        "layout(location = 0) out Out { float a; flat int b; } o[2];",
        "o[0].a = 1; o[0].b = 2; o[1].a = 4 * gl_VertexIndex; o[1].b = 4;",
        "layout(location = 0) in In { float x; flat int y; } i[2];",
        "i[0].x, i[0].y, i[1].x, i[int(gl_FragCoord.x) + 1].y",
    )
    // lavapipe reads 0 for the flat members, in the untranslated module too.
    .except(&[Way::Untranslated, Way::Vulkan])
    .assert_pixels(COUNTING);
}
