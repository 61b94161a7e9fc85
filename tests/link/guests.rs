//! A guest's outputs have defaults, with or without neighbours.

use glslgen::builder::{Builtin, Type};
use glslgen::{Builder, Module, Options, Request, Stage, Target};

use crate::harness::Job;
use crate::kit::*;
use crate::support::Source;

const EVERY_WAY: [Way; 4] = [Way::Linked, Way::WithBoth, Way::WithNext, Way::Alone];

fn guest_vertex(declarations: &str, body: &str) -> Module {
    ir(&format!(
        "input corner: f32x4 location(0)
        output position: f32x4 builtin(gl_Position)
        output value: f32x4 location(0)
        {declarations}
        entry vertex main {{\n{body}\n}}"
    ))
}

fn show_value() -> Module {
    fragment("layout(location = 0) in vec4 value;", "value")
}

fn text(module: &Module) -> String {
    module.emit(&Options::default(), &Request::new()).glsl().into()
}

#[test]
fn outputs_are_0_0_0_1_where_a_path_leaves_them_unwritten() {
    let writer = guest_vertex(
        "output distances: f32[2] builtin(gl_ClipDistance)",
        "position.xy = corner.xy; value.x = 5.0; distances[0] = 2.0
        if corner.w > 0.0 { return }
        value.yw = f32x2(8.0, 8.0); distances[1] = -1.0",
    );
    let reader = fragment(
        "layout(location = 0) in vec4 value; in float gl_ClipDistance[2];",
        "value + vec4(0, 0, gl_ClipDistance[0] + gl_ClipDistance[1], gl_FragCoord.w)",
    );
    let job = Job::fullscreen(1, 1).clip_distances(2);
    check_ways(&job, &[writer, reader], &EVERY_WAY, &[[5.0, 0.0, 2.0, 2.0]]);
}

#[test]
fn an_output_that_is_read_before_it_is_written_has_its_default() {
    let writer = guest_vertex("", "position = corner; value = value + f32x4(1.0, 2.0, 3.0, 4.0)");
    check_ways(
        &Job::fullscreen(1, 1),
        &[writer, show_value()],
        &EVERY_WAY,
        &[[1.0, 2.0, 3.0, 5.0]],
    );
}

#[test]
fn what_every_path_writes_gets_no_default() {
    let writer = guest_vertex(
        "fn set_rest() { value.zw = corner.zw }",
        "position = corner
        if corner.x > 0.0 { value.xy = corner.xy; call set_rest(); return }
        loop { value.xy = corner.yx; if corner.y > 0.0 { break } }
        call set_rest()",
    );
    assert!(!text(&writer).contains("1.0"), "{}", text(&writer));
    let partly = text(&guest_vertex("", "position = corner; value.xyz = corner.xyz"));
    assert!(partly.contains("value.w = 1.0;") && !partly.contains("0.0"), "{partly}");
}

#[test]
fn a_guest_without_a_position_gets_one() {
    let module = Builder::new(Stage::Vertex).finish().unwrap();
    assert!(text(&module).contains("gl_Position = vec4(0.0, 0.0, 0.0, 1.0);"), "{}", text(&module));
}

#[test]
fn a_geometry_shaders_outputs_last_from_one_vertex_to_the_next() {
    let stage = ir("input given: f32x4[3] builtin(gl_Position)
        output position: f32x4 builtin(gl_Position)
        output once: f32x4 location(0)
        output never: f32x4 location(1)
        entry geometry main input(triangles) output(triangle_strip) vertices(3) {
            once.xy = f32x2(3.0, 4.0)
            position = given[0]; emit_vertex()
            position = given[1]; emit_vertex()
            position = given[2]; emit_vertex()
        }");
    assert_eq!(text(&stage).matches("gl_Position = ").count(), 3, "{}", text(&stage));
    assert_eq!(text(&stage).matches(" once = ").count(), 3, "{}", text(&stage));
    let reader =
        fragment("layout(location = 0) in vec4 a; layout(location = 1) in vec4 b;", "a + 10 * b");
    check_ways(
        &Job::fullscreen(1, 1),
        &[vertex("", ""), stage, reader],
        &EVERY_WAY,
        &[[3.0, 4.0, 0.0, 11.0]],
    );
}

#[test]
fn built_spirv_and_text_stages_link() {
    let b = Builder::new(Stage::Vertex);
    b.set(b.builtin_output(Builtin::Position), b.get(b.input(0, Type::VEC4)));
    for location in 0..4 {
        b.map_attribute(b.output(location, Type::VEC4), 0x80 + 16 * location);
    }
    b.set(b.output_attribute(0x94u32, None, Type::FLOAT), 6.0f32);
    b.set(b.output_attribute(0xa0u32, None, Type::FLOAT), 7.0f32);
    let reader = ir("input a: f32x4 location(0)
        output color: f32x4 location(0)
        entry fragment main { color.xyz = a.xyw }");
    let middle = geometry(
        "layout(location = 1) in vec2 a[]; layout(location = 0) out vec2 b;",
        "b = a[i].yx + 1;",
    );
    let stages = [b.finish().unwrap(), middle, reader];
    check(&stages, [7.0, 1.0, 1.0, 1.0]);
    let linked = link(Target::OpenGl, &stages, &Request::new());
    assert_eq!(
        linked.shaders()[0].reflection().outputs().filter_map(|it| it.location()).count(),
        1
    );
    assert!(codes(&linked.shaders()[2]).is_empty());
}
