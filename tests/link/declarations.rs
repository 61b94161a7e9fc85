//! Outputs and inputs that differ in their declarations, and inputs that nothing writes.

use glslgen::{CaptureBuffer, Options, OutputSource, PipelineState, Request, Target};

use crate::harness::Job;
use crate::harness::Stage::Vertex;
use crate::kit::*;
use crate::support::{self, Spirv, TARGETS};

#[test]
fn vectors_of_other_lengths_meet() {
    let stages = [
        vertex(
            "layout(location = 0) out vec4 wide; layout(location = 1) out vec2 narrow;",
            "wide = vec4(1, 2, 3, 4); narrow.y = 6; narrow.x = 5;",
        ),
        fragment(
            "layout(location = 0) in vec2 a; layout(location = 1) in vec4 b;",
            "vec4(a * 10, 0, 0) + b",
        ),
    ];
    check(&stages, [15.0, 26.0, 0.0, 1.0]);
}

#[test]
fn arrays_and_matrices_meet_vectors() {
    let stages = [
        vertex(
            "layout(location = 0) out mat2 matrix; layout(location = 2) out float list[2];
            layout(location = 4) out vec2 first; layout(location = 5) out vec2 second;",
            "matrix = mat2(1, 2, 3, 4); first = vec2(7, 8); second = vec2(9, 10);
            for (int i = 0; i < 2 * int(corner.w); i++) list[i] = 5 + i;",
        ),
        fragment(
            "layout(location = 0) flat in vec2 left; layout(location = 1) in vec2 right;
            layout(location = 3) in float last; layout(location = 4) in vec2 pairs[2];",
            "vec4(left.y, right.x, last, pairs[int(gl_FragCoord.x) + 1].y)",
        ),
    ];
    check(&stages, [2.0, 3.0, 6.0, 10.0]);
}

#[test]
fn packed_components_meet_whole_vectors() {
    let source = format!(
        "{CORNER} layout(location = 0) out vec4 whole;
        layout(location = 1) out float x; layout(location = 1, component = 2) out vec2 zw;
        void set(out vec4 to) {{ to = vec4(1, 2, 3, 4); }}
        void main() {{
            gl_Position = corner; set(whole); zw.y = 7; modf(5.5 * corner.w, x);
            if (corner.w > 0) {{ whole[int(corner.w)] += 20; zw.x = whole.z * 2; return; }}
            whole = vec4(0);
        }}"
    );
    let reader = fragment(
        "layout(location = 0, component = 1) in vec2 yz; layout(location = 0, component = 3) in float w;
        layout(location = 1) in vec4 packed_;",
        "vec4(yz, w, 0) * 10 + packed_",
    );
    for spirv in Spirv::glsl(Vertex, &source).plain_and_optimized() {
        let (stages, job) = ([read(&spirv.bytes()), reader.clone()], Job::fullscreen(1, 1));
        for target in TARGETS {
            let ways = ways_for_shared_locations(target);
            check_with(
                &Options::new(target),
                &job,
                &stages,
                &Request::new(),
                ways,
                &[[225.0, 30.0, 46.0, 7.0]],
            );
        }
    }
}

#[test]
fn inputs_that_share_a_location_are_one_vector_on_opengl() {
    let stages = [
        vertex("layout(location = 0) out ivec4 a;", "a = ivec4(-1, 2, 3, 4);"),
        geometry(
            "layout(location = 0) in int x[]; layout(location = 0, component = 2) in uvec2 zw[];
            layout(location = 0) out vec3 b;",
            "b = vec3(x[i], zw[i][int(gl_Position.w)], zw[i].x);",
        ),
        fragment(
            "layout(location = 0) in vec2 xy; layout(location = 0, component = 2) in float z;",
            "vec4(interpolateAtCentroid(xy), z, 1)",
        ),
    ];
    check_ways(&Job::fullscreen(1, 1), &stages, &[Way::Linked], &[[-1.0, 4.0, 3.0, 1.0]]);
    let linked = link(Target::OpenGl, &stages, &Request::new());
    assert!(linked.shaders().iter().all(|it| !it.glsl().contains("component")));
}

#[test]
fn an_output_that_is_passed_by_reference_meets_another_type() {
    let writer = ir("dialect vulkan
        input corner: f32x4 location(0)
        output value: f32x4 location(0)
        fn double(ref it: f32x4) { it = it * 2.0 }
        entry vertex main { gl_Position = corner; value = f32x4(1.0, 2.0, 3.0, 4.0); call double(value) }");
    check(&[writer, fragment("layout(location = 0) in vec3 a;", "a.xyzz")], [2.0, 4.0, 6.0, 6.0]);
}

#[test]
fn signs_and_doubles_keep_their_bits() {
    let stages = [
        vertex(
            "layout(location = 0) out ivec2 signed_; layout(location = 1) out dvec4 doubles;",
            "signed_ = ivec2(-1, 3); doubles = dvec4(1, 2, 5, 7);",
        ),
        fragment(
            "layout(location = 0) flat in uvec4 a; layout(location = 2) flat in dvec2 b;",
            "vec4(a.x >> 28, a.y + a.w, b)",
        ),
    ];
    check(&stages, [15.0, 4.0, 5.0, 7.0]);
}

#[test]
fn the_reader_says_how_a_varying_is_interpolated() {
    let stages = [
        vertex(
            "layout(location = 0) flat out float a; layout(location = 1) noperspective out float b;",
            "a = corner.x; b = corner.x;",
        ),
        fragment(
            "layout(location = 0) in float a; layout(location = 1) flat in float b;",
            "vec4(a, b, 0, 1)",
        ),
    ];
    let expected = [[-0.5, -1.0, 0.0, 1.0], [0.5, -1.0, 0.0, 1.0]];
    check_ways(&Job::fullscreen(2, 1), &stages, &KNOWING, &expected);
}

#[test]
fn what_is_never_written_reads_its_default() {
    let stages = [
        vertex(
            "layout(location = 0) out vec4 half_; layout(location = 1) out vec4 untouched;
            layout(location = 4) out vec4 list[2];",
            "half_.xy = vec2(3, 4); list[0] = vec4(9);",
        ),
        fragment(
            "layout(location = 0) in vec4 a; layout(location = 1) in vec4 b;
            layout(location = 2) flat in ivec4 c; layout(location = 4) in vec4 list[2];",
            "interpolateAtCentroid(a) + 10 * b + 100 * c + 1000 * list[int(gl_FragCoord.x) + 1]",
        ),
    ];
    check(&stages, [3.0, 4.0, 0.0, 1111.0]);
    let linked = link(Target::OpenGl, &stages, &Request::new());
    let [writer, reader] = linked.shaders() else { panic!() };
    assert_eq!((codes(writer), codes(reader)), (vec![], vec!["input-unwritten"; 4]));
    let message = reader.diagnostics()[0].message();
    assert!(
        message.contains("fragment shader reads z of location 0")
            && message.contains("vertex shader"),
        "{message}"
    );
    assert_eq!(Vec::from_iter(reader.reflection().inputs().filter_map(|it| it.location())), [0, 4]);
}

#[test]
fn components_that_are_declared_and_not_read_are_no_mistake() {
    let stages = [
        vertex("layout(location = 0) out vec2 a;", "a = vec2(1, 2);"),
        fragment("layout(location = 0) in vec4 a;", "(a * 2).xyxy"),
    ];
    check(&stages, [2.0, 4.0, 2.0, 4.0]);
    assert!(
        link(Target::Vulkan, &stages, &Request::new())
            .shaders()
            .iter()
            .all(|it| codes(it).is_empty())
    );
}

#[test]
fn each_vertex_of_a_geometry_shader_gets_the_defaults() {
    let stages = [
        vertex("layout(location = 0) out vec2 a;", "a = vec2(5, 6);"),
        geometry(
            "layout(location = 0) in vec4 a[]; layout(location = 1) out vec3 b;",
            "b = a[i].xyw;",
        ),
        fragment("layout(location = 1) in vec4 b; layout(location = 2) in vec4 c;", "b + 10 * c"),
    ];
    check(&stages, [5.0, 6.0, 1.0, 11.0]);
}

#[test]
fn names_that_change_places_do_not_mislead_the_driver() {
    let writer = format!(
        "{CORNER} layout(location = 0) out float a; layout(location = 1) out vec2 b;
        void main() {{ gl_Position = corner; a = 1; b = vec2(2, 3); }}"
    );
    let reader = format!(
        "{COLOR} layout(location = 0) in float b; layout(location = 1) in vec2 a;
        void main() {{ color = vec4(b, a, 1); }}"
    );
    let stages = [
        glsl_for_opengl(Vertex, &writer),
        glsl_for_opengl(crate::harness::Stage::Fragment, &reader),
    ];
    check(&stages, [1.0, 2.0, 3.0, 1.0]);
    let linked = link(Target::OpenGl, &stages, &Request::new());
    for output in linked.shaders()[0].reflection().outputs() {
        assert!(
            linked.shaders()[1]
                .reflection()
                .inputs()
                .all(|it| it.glsl_name() != output.glsl_name())
        );
    }
}

#[test]
fn captured_outputs_stay_and_make_way() {
    // The copy of the position would land on location 2, where the fragment shader reads.
    let stages = [
        vertex(
            "layout(location = 0, xfb_offset = 0) out vec4 both; layout(location = 1, xfb_offset = 16) out float only;
            out gl_PerVertex { layout(xfb_offset = 20) vec4 gl_Position; };",
            "both = vec4(1, 2, 3, 4); only = 5;",
        ),
        fragment("layout(location = 0) in vec2 a; layout(location = 2) in vec4 b;", "vec4(a, b.xw)"),
    ];
    let job = Job::fullscreen(1, 1).capture(&[0f32; 27]);
    for (target, way) in TARGETS.into_iter().flat_map(|it| KNOWING.map(|way| (it, way))) {
        let shaders = try_emit(&Options::new(target), &stages, &Request::new(), way).unwrap();
        let run = support::run_shaders(&job, shaders);
        assert_eq!(run.pixels(), [[1.0, 2.0, 0.0, 1.0]]);
        assert_eq!(run.captured::<f32>(0)[9..18], [1.0, 2.0, 3.0, 4.0, 5.0, 3.0, -1.0, 0.0, 1.0]);
    }
}

#[test]
fn without_a_fragment_shader_only_what_is_captured_stays() {
    let writer = vertex(
        "layout(location = 0) out vec4 unread; layout(location = 1) out vec4 kept;",
        "unread = vec4(77); kept = vec4(1, 2, 3, 4);",
    );
    let (mut state, mut buffer) = (PipelineState::default(), CaptureBuffer::default());
    buffer.capture(OutputSource::Location(1), 1..3, 0);
    state.transform_feedback[0] = buffer;
    let request = Request::new().state(state);
    for target in TARGETS {
        let shaders = link(target, std::slice::from_ref(&writer), &request).into_shaders();
        assert!(!shaders[0].glsl().contains("77"), "{}", shaders[0].glsl());
        let job =
            Job::draw(crate::harness::Topology::Triangles, 0..3).attribute(0, &[[0f32; 4]; 3]);
        let run = support::run_shaders(&job.capture(&[0f32; 6]), shaders);
        assert_eq!(run.captured::<f32>(0), [2.0, 3.0].repeat(3));
    }
}
