//! What a passthrough shader passes, and what it adds.

use glslgen::builder::{Builder, Builtin, Location, Type};
use glslgen::{Module, OutputSource, Primitive, VaryingSet};

use crate::harness::Stage::{Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use crate::harness::{Job, Topology};
use crate::kit::{GAP, glsl, read, text};
use crate::scene::{Form, Native, Scene, Way, passing, scenes};
use crate::support::Spirv;

scenes! {
    unread_varyings_and_an_early_return,
    blocks_arrays_and_components,
    five_topologies,
    five_topologies_captured,
    a_strip_keeps_its_provoking_vertices_and_winding,
    a_partial_mask,
    a_location_that_is_partly_passed_and_partly_written,
    a_linked_mask_takes_its_types_from_the_stage_before,
    a_linked_reader_of_another_shape,
    members_of_a_block,
    a_module_that_passes_and_captures,
    spirv_for_opengl,
    several_invocations,
    the_viewport_and_the_primitive_id,
    passed_clip_distances,
    after_tessellation,
}

pub const PASSES_POSITION: &str =
    "layout(triangles) in; layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];";

/// Places a corner of the job.
pub fn vertex(outputs: &str, stores: &str) -> Module {
    let source = format!(
        "layout(location = 0) in vec4 corner; {outputs}
        void main() {{ gl_Position = corner; {stores} }}"
    );
    glsl(Vertex, &source)
}

pub fn fragment(inputs: &str, color: &str) -> Module {
    let source =
        format!("{inputs} layout(location = 0) out vec4 color; void main() {{ color = {color}; }}");
    glsl(Fragment, &source)
}

fn unread_varyings_and_an_early_return(form: Form) {
    // The names cross their locations, which NVIDIA's OpenGL would follow.
    let stages = [
        vertex(
            "layout(location = 0) out vec2 place; layout(location = 1) flat out int number;",
            "place = corner.xy; number = gl_InstanceIndex;",
        ),
        passing(&format!(
            "{PASSES_POSITION}
            layout(location = 0, passthrough) in vec2 inFirst[];
            layout(location = 1) in int number[];
            layout(location = 2) flat out int extra;
            void main() {{ gl_Layer = number[0]; extra = 10; if (number[0] == 0) return; extra = 20; }}"
        )),
        fragment(
            "layout(location = 0) in vec2 place; layout(location = 2) flat in int inFirst;",
            "vec4(round(place * 64), inFirst, 1)",
        ),
    ];
    let job = Job::fullscreen(2, 1).instances(0..2).layers(2);
    let mut scene = Scene::new(stages, "", job, Native::Always);
    scene.ways = &[Way::Apart, Way::Linked, Way::Separable];
    scene.check(form, |output| {
        for (layer, extra) in [(0, 10.), (1, 20.)] {
            let expected = [[-32., 0., extra, 1.], [32., 0., extra, 1.]];
            assert_eq!(output.layer::<[f32; 4]>(0, layer), expected);
        }
    });
}

fn blocks_arrays_and_components(form: Form) {
    let varyings = |way: &str, passed: &str, vertices: &str| {
        format!(
            "layout(location = 0{passed}) {way} Inner {{ flat mat2 m; flat ivec2 i; }} inner{vertices};
            layout(location = 3{passed}) flat {way} float list{vertices}[2];
            layout(location = 5{passed}) flat {way} float low{vertices};
            layout(location = 5, component = 2{passed}) flat {way} float high{vertices};"
        )
    };
    let stages = [
        vertex(
            &varyings("out", "", ""),
            "inner.m = mat2(1, 2, 3, 4); inner.i = ivec2(5, 6); list = float[](7, 8); low = 9; high = 10;",
        ),
        passing(&format!(
            "{PASSES_POSITION} {} void main() {{}}",
            varyings("in", ", passthrough", "[]")
        )),
        fragment(&varyings("in", "", ""), "vec4(inner.m[1].x, inner.i.y, list[1], high)"),
    ];
    Scene::new(stages, "", Job::fullscreen(1, 1), Native::Always)
        .assert_pixels(form, &[[3., 6., 8., 10.]]);
}

/// Each with the x and y of its vertices, and the numbers of those that are drawn.
type Shape = (Primitive, Topology, &'static [[f32; 2]], &'static [u32]);
const ASIDE: [f32; 2] = [9., 9.];
const SHAPES: [Shape; 5] = [
    (Primitive::Points, Topology::Points, &[[0.5, 0.]], &[0]),
    (Primitive::Lines, Topology::Lines, &[[0., 0.], [2., 0.]], &[0, 1]),
    (
        Primitive::LinesAdjacency,
        Topology::LinesAdjacency,
        &[ASIDE, [0., 0.], [2., 0.], ASIDE],
        &[1, 2],
    ),
    (Primitive::Triangles, Topology::Triangles, &[[0., -2.], [4., 0.], [0., 2.]], &[0, 1, 2]),
    (
        Primitive::TrianglesAdjacency,
        Topology::TrianglesAdjacency,
        &[[0., -2.], ASIDE, [4., 0.], ASIDE, [0., 2.], ASIDE],
        &[0, 2, 4],
    ),
];

/// A guest's shader that leaves its topology open. The right one of two pixels is covered.
fn drawing((primitive, topology, corners, _): Shape, file: &str, native: Native) -> Scene {
    let b = Builder::new(glslgen::Stage::Geometry);
    let passed = [OutputSource::Position, OutputSource::PointSize, OutputSource::Location(0)];
    b.set_passthrough(
        None,
        passed.into_iter().fold(VaryingSet::default(), |set, it| set.with(it, 0..4)),
    );
    b.set(b.output(Location::new(1).flat(), Type::UINT), b.shift_right(b.invocation_info(), 16));
    let stages = [
        vertex(
            "layout(location = 0) flat out vec4 number;",
            "gl_PointSize = 1; number = vec4(gl_VertexIndex + 10);",
        ),
        b.finish().unwrap(),
        fragment(
            "layout(location = 0) flat in vec4 number; layout(location = 1) flat in uint count;",
            "vec4(number.xyz, count)",
        ),
    ];
    let corners = Vec::from_iter(corners.iter().map(|&[x, y]| [x, y, 0., 1.]));
    let job = Job::draw(topology, 0..corners.len() as u32).attribute(0, &corners).target(2, 1);
    let mut scene = Scene::new(stages, file, job, native);
    scene.state.topology = Some(primitive);
    scene
}

fn five_topologies(form: Form) {
    for shape @ (_, _, corners, drawn) in SHAPES {
        let native = if corners.len() == drawn.len() { Native::Always } else { Native::Never };
        let first = drawn[0] as f32 + 10.;
        let expected = [[0.; 4], [first, first, first, corners.len() as f32]];
        drawing(shape, "max_vertices = 1", native).assert_pixels(form, &expected);
    }
}

fn five_topologies_captured(form: Form) {
    let file = "flip_y = true
        transform_feedback.0.outputs = [{ location = 0, count = 1 }, { builtin = 'position', count = 2 }]";
    for shape @ (_, _, corners, drawn) in SHAPES {
        let record =
            |&at: &u32| [at as f32 + 10., corners[at as usize][0], corners[at as usize][1]];
        let mut expected = Vec::from_iter(drawn.iter().flat_map(record));
        expected.resize(18, GAP);
        let mut scene = drawing(shape, file, Native::Never);
        scene.job = scene.job.capture(&[GAP; 18]);
        scene.check(form, |output| assert_eq!(output.captured::<f32>(0), expected));
        let shaders = crate::kit::emit(&Default::default(), &scene.stages, &scene.state, false);
        assert!(shaders[1].glsl().contains(&format!("max_vertices = {})", drawn.len())));
    }
}

fn a_strip_keeps_its_provoking_vertices_and_winding(form: Form) {
    let stages = [
        vertex("layout(location = 0) flat out int number;", "number = gl_VertexIndex + 10;"),
        passing(&format!(
            "{PASSES_POSITION} layout(location = 0, passthrough) flat in int number[]; void main() {{}}"
        )),
        fragment("layout(location = 0) flat in int number;", "vec4(number, gl_FrontFacing, 0, 0)"),
    ];
    let corners = [[-1f32, -1.], [1., -1.], [-1., 1.], [1., 1.]].map(|[x, y]| [x, y, 0., 1.]);
    let job = Job::draw(Topology::TriangleStrip, 0..4).attribute(0, &corners).target(2, 1);
    Scene::new(stages, "", job, Native::Always)
        .assert_pixels(form, &[[10., 1., 0., 0.], [11., 1., 0., 0.]]);
}

fn around(geometry: Module, native: Native) -> Scene {
    let stages = [
        vertex("layout(location = 0) flat out vec4 value;", "value = vec4(5, 6, 7, 8);"),
        geometry,
        fragment("layout(location = 0) flat in vec4 value;", "value"),
    ];
    Scene::new(stages, "", Job::fullscreen(1, 1), native)
}

fn a_partial_mask(form: Form) {
    let geometry = text("entry geometry main input(triangles) passthrough(gl_Position, 0: xz) {}");
    around(geometry, Native::WhenLinked).assert_pixels(form, &[[5., 0., 7., 1.]]);
}

fn a_location_that_is_partly_passed_and_partly_written(form: Form) {
    let b = Builder::new(glslgen::Stage::Geometry);
    let passed = VaryingSet::default().with(OutputSource::Position, 0..4);
    b.set_passthrough(Primitive::Triangles, passed.with(OutputSource::Location(0), 0..2));
    b.map_attribute(b.input(0, Type::VEC4), 0x80);
    b.map_attribute(b.output(Location::new(0).flat(), Type::VEC4), 0x80);
    let withheld = b.input_attribute(0x8c, Some(1.into()), Type::FLOAT);
    b.set(b.output_attribute(0x84, None, Type::FLOAT), 99.0);
    b.set(b.output_attribute(0x88, None, Type::FLOAT), b.mul(withheld, 10.0));
    around(b.finish().unwrap(), Native::Never).assert_pixels(form, &[[5., 6., 80., 1.]]);
}

fn a_linked_mask_takes_its_types_from_the_stage_before(form: Form) {
    let varyings = |way| {
        format!(
            "layout(location = 0) flat {way} ivec2 pair; layout(location = 1) flat {way} float one;"
        )
    };
    let stages = [
        vertex(&varyings("out"), "pair = ivec2(-3, 4); one = 5;"),
        text("entry geometry main input(triangles) passthrough(gl_Position, 0: xy, 1, 2) {}"),
        fragment(&varyings("in"), "vec4(pair, one, 0)"),
    ];
    let mut scene = Scene::new(stages, "", Job::fullscreen(1, 1), Native::WhenLinked);
    scene.ways = &[Way::Linked];
    scene.assert_pixels(form, &[[-3., 4., 5., 0.]]);
}

fn a_linked_reader_of_another_shape(form: Form) {
    let stages = [
        vertex("layout(location = 0) out vec4 value;", "value = vec4(5, 6, 7, corner.y);"),
        passing(&format!(
            "{PASSES_POSITION} layout(location = 0, passthrough) in vec4 value[];
            layout(location = 1) flat out vec2 read;
            void main() {{ read = value[gl_PrimitiveIDIn + 2].wx; }}"
        )),
        fragment(
            "layout(location = 0) flat in vec2 part; layout(location = 1) flat in vec2 read;",
            "vec4(part, read)",
        ),
    ];
    let mut scene = Scene::new(stages, "", Job::fullscreen(1, 1), Native::Always);
    scene.ways = &[Way::Linked];
    scene.assert_pixels(form, &[[5., 6., 3., 5.]]);
}

fn members_of_a_block(form: Form) {
    let geometry = text(
        "dialect vulkan
        struct PerVertex { position: f32x4, size: f32 }
        struct Both { passed: f32x4, read: f32 }
        input vertices: PerVertex[3] block member(0, builtin(gl_Position) passthrough) member(1, builtin(gl_PointSize))
        input both: Both[3] location(0) block member(0, passthrough)
        output twice: f32 location(2) flat
        entry geometry main input(triangles) { twice = both[2].read * 2.0 }",
    );
    let stages = [
        vertex(
            "layout(location = 0) out vec4 a; layout(location = 1) out float b;",
            "a = vec4(0); b = corner.y;",
        ),
        geometry,
        fragment(
            "layout(location = 0) in vec4 a; layout(location = 2) flat in float twice;",
            "a + twice",
        ),
    ];
    Scene::new(stages, "", Job::fullscreen(1, 1), Native::Always).assert_pixels(form, &[[6.; 4]]);
}

fn a_module_that_passes_and_captures(form: Form) {
    let geometry = text(
        "input position: f32x4[3] builtin(gl_Position) passthrough
        input value: f32x4[3] location(0) flat passthrough
        output w: f32 location(1) capture_offset(4)
        entry geometry main input(triangles) captures { w = value[0].w }",
    );
    let mut scene = around(geometry, Native::Never);
    scene.job = scene.job.capture(&[GAP; 6]);
    scene.check(form, |output| {
        assert_eq!(output.captured::<f32>(0), [GAP, 8., GAP, 8., GAP, 8.]);
        assert_eq!(output.pixels(), [[5., 6., 7., 8.]]);
    });
}

fn spirv_for_opengl(form: Form) {
    let source = format!(
        "#extension GL_NV_geometry_shader_passthrough : require
        {PASSES_POSITION} layout(location = 0, passthrough) flat in vec4 value[];
        layout(location = 0) uniform int layer; void main() {{ gl_Layer = 0; }}"
    );
    let geometry = read(&Spirv::glsl_for("opengl4.5", Geometry, &source).bytes());
    around(geometry, Native::Always).assert_pixels(form, &[[5., 6., 7., 8.]]);
}

fn several_invocations(form: Form) {
    let geometry = text(
        "input position: f32x4[3] builtin(gl_Position) passthrough
        input value: f32x4[3] location(0) flat passthrough
        entry geometry main input(triangles) invocations(2) { gl_Layer = gl_InvocationID * 2 }",
    );
    let mut scene = around(geometry, Native::Never);
    scene.job = scene.job.layers(3);
    scene.check(form, |output| {
        let layers = [0, 1, 2].map(|layer| output.layer::<[f32; 4]>(0, layer)[0]);
        assert_eq!(layers, [[5., 6., 7., 8.], [0.; 4], [5., 6., 7., 8.]]);
    });
}

const HALVES: [[f32; 4]; 3] = [[0., 0., 1., 1.], [1., 0., 1., 1.], [2., 0., 1., 1.]];

fn the_viewport_and_the_primitive_id(form: Form) {
    let stages = [
        vertex("", ""),
        passing(&format!(
            "{PASSES_POSITION} void main() {{ gl_ViewportIndex = 1; gl_PrimitiveID = gl_PrimitiveIDIn + 7; }}"
        )),
        fragment("", "vec4(gl_PrimitiveID)"),
    ];
    let job = Job::fullscreen(3, 1).viewports(&HALVES);
    Scene::new(stages, "", job, Native::Always).assert_pixels(form, &[[0.; 4], [7.; 4], [0.; 4]]);
}

#[test]
#[ignore = "needs geometry passthrough and the viewport mask"]
fn the_viewport_mask_on_hardware() {
    let b = Builder::new(glslgen::Stage::Geometry);
    b.set_passthrough(
        Primitive::Triangles,
        VaryingSet::default().with(OutputSource::Position, 0..4),
    );
    b.set(b.element(b.builtin_output(Builtin::ViewportMask), 0), 0b101);
    let stages = [vertex("", ""), b.finish().unwrap(), fragment("", "vec4(1)")];
    let scene = Scene::new(stages, "", Job::fullscreen(3, 1).viewports(&HALVES), Native::Always);
    for form in [Form::Emulated, Form::Native] {
        scene.assert_pixels(form, &[[1.; 4], [0.; 4], [1.; 4]]);
    }
}

fn passed_clip_distances(form: Form) {
    // The first distance clips the left pixel, and the second the right one.
    let stores = "gl_ClipDistance[0] = corner.x + 0.3; gl_ClipDistance[1] = 0.3 - corner.x;";
    for (mask, native, left) in [(3, Native::Always, 0.), (2, Native::Never, 1.)] {
        let geometry = format!(
            "entry geometry main input(triangles) passthrough(gl_Position, gl_ClipDistance: {mask}) {{}}"
        );
        let stages = [vertex("", stores), text(&geometry), fragment("", "vec4(1)")];
        let scene = Scene::new(stages, "", Job::fullscreen(3, 1).clip_distances(2), native);
        scene.assert_pixels(form, &[[left; 4], [1.; 4], [0.; 4]]);
    }
}

fn after_tessellation(form: Form) {
    let control = "layout(vertices = 1) out;
        void main() { gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1); }";
    let evaluation = "layout(quads) in;
        void main() { gl_Position = vec4(gl_TessCoord.x * 2 - 1, gl_TessCoord.y, 0, 1); }";
    let stages = [
        glsl(Vertex, "void main() {}"),
        glsl(TessControl, control),
        glsl(TessEvaluation, evaluation),
        passing(&format!("{PASSES_POSITION} void main() {{}}")),
        fragment("", "vec4(1)"),
    ];
    let job = Job::draw(Topology::Patches(1), 0..1).target(1, 2);
    Scene::new(stages, "flip_y = true", job, Native::WhenLinked)
        .assert_pixels(form, &[[1.; 4], [0.; 4]]);
}
