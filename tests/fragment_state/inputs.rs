//! Flat shading and two-sided colour.

use glslgen::{Options, PipelineState, Request};

use crate::harness::{Job, Stage, Topology};
use crate::scene::{Scene, codes, fragment, lane, state};
use crate::support::{Source, Spirv};

/// A front face on pixel 0 and a back face on pixel 1. The first vertex of each has x = 0, and the
/// pixels' centres have x = -0.5 and 0.5.
fn both_faces() -> Job {
    let corners = [[0.0f32, -3.0], [0.0, 3.0], [-3.0, 0.0], [0.0, -3.0], [0.0, 3.0], [3.0, 0.0]];
    Job::draw(Topology::Triangles, 0..6).attribute(0, &corners).target(2, 1)
}

fn vertex(outputs: &str, body: &str) -> Spirv {
    let main = format!("void main() {{ gl_Position = vec4(p, 0, 1); float x = p.x; {body} }}");
    Spirv::glsl(Stage::Vertex, &format!("layout(location = 0) in vec2 p;\n{outputs}\n{main}"))
}

/// The fragment shader that reads the same declarations.
fn reading(outputs: &str, color: &str) -> Spirv {
    let inputs = outputs.replace(" out ", " in ");
    fragment(&format!("{inputs}\nlayout(location = 0) out vec4 c; void main() {{ c = {color}; }}"))
}

/// Rounded to 256ths, which hides the error of interpolation.
fn rounded(pixels: Vec<[f32; 4]>) -> Vec<[f32; 4]> {
    pixels.into_iter().map(|pixel| pixel.map(|it| (it * 256.0).round() / 256.0)).collect()
}

fn two_sided(front: u32, back: u32) -> PipelineState {
    state(|it| it.back_colors = [(front, back)].into())
}

#[test]
fn listed_locations_take_the_provoking_vertex() {
    let outputs = "layout(location = 0) out float a;
        layout(location = 1) out Colors { noperspective float b; float d[2]; };
        layout(location = 4) out float e; layout(location = 4, component = 1) out float f;";
    let vertex =
        vertex(outputs, "a = x + 1; b = x + 2; d = float[](0, x + 3); e = x + 4; f = x + 5;");
    let shader = reading(outputs, "vec4(a, interpolateAtOffset(b, vec2(0.25)), d[1], e + f)");
    let scene = Scene::new(both_faces(), state(|it| it.flat_shading = [1, 2, 3, 4, 9].into()));
    for run in scene.vertex(&vertex).draw(&shader) {
        assert_eq!(rounded(run.pixels()), [[0.5, 2.0, 3.0, 9.0], [1.5, 2.0, 3.0, 9.0]]);
    }
}

#[test]
fn a_part_of_an_array_can_be_flat() {
    let vertex = vertex(
        "layout(location = 0) out vec2 a; layout(location = 1) out vec2 b;",
        "a = vec2(x + 1); b = vec2(x + 4);",
    );
    let shader = reading(
        "layout(location = 0) out vec2 v[2];",
        "vec4(v[0].x, v[1].y, v[int(gl_FragCoord.x)].x, interpolateAtOffset(v[int(gl_FragCoord.x)], vec2(0.25)).y)",
    );
    let scene = Scene::new(both_faces(), state(|it| it.flat_shading = [1].into()));
    for run in scene.vertex(&vertex).draw(&shader) {
        assert_eq!(rounded(run.pixels()), [[0.5, 4.0, 0.5, 0.75], [1.5, 4.0, 4.0, 4.0]]);
        assert_eq!(codes(&run.shaders[1]), ["input-split"]);
    }
}

#[test]
fn a_back_face_reads_the_other_location() {
    let front = "layout(location = 0) out vec4 color;";
    let both = format!("{front} layout(location = 3) out vec4 back;");
    let vertex = vertex(&both, "color = vec4(x + 1); back = vec4(x + 10);");
    let color =
        "vec4(color.xy, interpolateAtOffset(color, vec2(0.25, 0)).z, color[int(gl_FragCoord.x)])";
    for shader in [reading(front, color), reading(front, color).optimized(), reading(&both, color)]
    {
        for run in Scene::new(both_faces(), two_sided(0, 3)).vertex(&vertex).draw(&shader) {
            assert_eq!(rounded(run.pixels()), [[0.5, 0.5, 0.75, 0.5], [10.5, 10.5, 10.75, 10.5]]);
        }
    }
}

#[test]
fn flat_shading_of_the_front_holds_for_the_back() {
    let front = "layout(location = 0) out vec4 color;";
    let both = format!("{front} layout(location = 1) out vec4 back;");
    let vertex = vertex(&both, "color = vec4(x + 1); back = vec4(x + 10);");
    for shader in [
        reading(front, "color"),
        reading(&both, "color"),
        reading(&both, "vec4(color.x, back.yzw)"),
    ] {
        for (flat, expected) in [(0, [1.0, 10.0]), (1, [0.5, 10.0])] {
            let mut state = two_sided(0, 1);
            state.flat_shading = [flat].into();
            for run in Scene::new(both_faces(), state).vertex(&vertex).draw(&shader) {
                assert_eq!(lane(rounded(run.pixels()), 0), expected);
            }
        }
    }
}

#[test]
fn both_sides_may_lie_in_one_array() {
    let outputs = "layout(location = 0) out vec2 v[3];";
    let vertex = vertex(outputs, "v = vec2[](vec2(1), vec2(x + 2), vec2(x + 10));");
    let color = "vec4(v[0].x, v[int(gl_FragCoord.w)].x, v[2].x, interpolateAtOffset(v[int(gl_FragCoord.w)], vec2(0.25)).y)";
    for run in
        Scene::new(both_faces(), two_sided(1, 2)).vertex(&vertex).draw(&reading(outputs, color))
    {
        assert_eq!(rounded(run.pixels()), [[1.0, 1.5, 9.5, 1.75], [1.0, 10.5, 10.5, 10.75]]);
    }
}

#[test]
fn a_back_colour_is_gathered_from_components() {
    let read =
        "layout(location = 0) out vec3 color; layout(location = 1, component = 1) out float g;";
    let all = format!(
        "{read} layout(location = 1) out float r; layout(location = 1, component = 2) out float b;"
    );
    let vertex = vertex(&all, "color = vec3(1, 2, 3); r = 4; g = 5; b = 6;");
    for run in Scene::new(both_faces(), two_sided(0, 1))
        .vertex(&vertex)
        .draw(&reading(read, "vec4(color, g)"))
    {
        assert_eq!(rounded(run.pixels()), [[1.0, 2.0, 3.0, 5.0], [4.0, 5.0, 6.0, 5.0]]);
    }
}

#[test]
fn linking_keeps_the_back_colour_and_matches_a_split_array() {
    let read = "layout(location = 0) out vec2 v[2];";
    let written = format!("{read} layout(location = 5) out vec2 back;");
    let vertex = vertex(&written, "v = vec2[](vec2(x + 1), vec2(x + 4)); back = vec2(x + 10);");
    let mut state = two_sided(1, 5);
    state.flat_shading = [1].into();
    let shader = reading(read, "vec4(v[0], v[1])");
    for run in Scene::new(both_faces(), state).draw_linked(&vertex, &shader) {
        assert_eq!(rounded(run.pixels()), [[0.5, 0.5, 4.0, 4.0], [1.5, 1.5, 10.0, 10.0]]);
        assert!(codes(&run.shaders[1]).is_empty());
    }
}

#[test]
fn a_back_colour_that_is_never_written_has_the_default() {
    let front = "layout(location = 0) out vec4 color;";
    let (vertex, shader) = (vertex(front, "color = vec4(2);"), reading(front, "color"));
    for run in Scene::new(both_faces(), two_sided(0, 1)).draw_linked(&vertex, &shader) {
        assert_eq!(rounded(run.pixels()), [[2.0; 4], [0.0, 0.0, 0.0, 1.0]]);
    }
}

#[test]
fn what_cannot_be_two_sided_is_refused() {
    let cases = [
        ("layout(location = 0) flat out dvec2 a;", "vec4(a.x)", "\"a\" has 64 bits"),
        (
            "layout(location = 0) out vec2 a; layout(location = 1, component = 3) flat out int i;",
            "vec4(a, i, i)",
            "location 0 meets \"i\" at location 1",
        ),
    ];
    for (inputs, color, message) in cases {
        let request = Request::new().state(two_sided(0, 1));
        let error = reading(inputs, color).try_emit(&Options::default(), &request).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
