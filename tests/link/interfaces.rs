//! What an interface says, which entry points are linked, and what the results depend on.

use glslgen::OutputSource::{Location, PointSize, Position};
use glslgen::{
    AlphaTest, Comparison, EntryPoint, Host, Options, PipelineState, Primitive, Request,
    ScalarKind, Stage, Target, Translator, VaryingSet,
};

use crate::harness::Stage::{Geometry, Vertex};
use crate::harness::{Job, wants_hardware};
use crate::kit::*;
use crate::support::{self, TARGETS};

pub const TWO_STAGES: &str = "dialect vulkan
    const gain: f32 = specialization(0, 1.0)
    input corner: f32x4 location(0)
    output given: f32 location(0)
    input taken: f32 location(0)
    output color: f32x4 location(0)
    entry fragment main$1 interface(taken, color) { color = f32x4(taken, gain, 0.0, 1.0) }
    entry vertex main$2 interface(corner, given) { gl_Position = corner; given = gain }";

#[test]
fn an_interface_tells_components_and_declarations() {
    let mut translator = Translator::new(Options::default());
    let reader =
        fragment("layout(location = 2, component = 1) flat in ivec3 a[2];", "vec4(a[1].y)");
    let taken = translator.interface(&reader, &Request::new()).unwrap();
    assert_eq!(taken.reads(), VaryingSet::default().with(Location(3), 2..3));
    let [slot] = taken.inputs() else { panic!() };
    assert_eq!((slot.locations(), slot.component(), slot.component_count()), (2..4, 1, 3));
    assert_eq!(
        (slot.scalar_kind(), slot.scalar_bits(), Vec::from_iter(slot.interpolation())),
        (ScalarKind::Int, 32, vec!["flat"])
    );

    let writer = vertex(
        "layout(location = 3) out ivec4 a; layout(location = 5) out float b;",
        "a.yz = ivec2(1); b = 2;",
    );
    let mut state = PipelineState::default();
    state.point_size = Some(2.0.into());
    let builtins = VaryingSet::default().with(Position, 0..4).with(PointSize, 0..1);
    let request = Request::new().state(state);
    let alone = translator.interface(&writer, &request).unwrap();
    assert_eq!(alone.writes(), builtins.with(Location(3), 1..3).with(Location(5), 0..1));
    let linked = translator.interface(&writer, &request.next(taken)).unwrap();
    assert_eq!(linked.writes(), builtins.with(Location(3), 2..3));
    assert_eq!(Vec::from_iter(linked.outputs().iter().flat_map(|it| it.locations())), [2, 3]);
}

#[test]
fn each_stage_has_its_own_entry_point_and_specialisation() {
    let module = ir(TWO_STAGES);
    let entries = [
        EntryPoint::new(&module)
            .entry("main")
            .stage(Stage::Vertex)
            .specialize(0, 2f32.to_bits().into()),
        EntryPoint::new(&module),
    ];
    for target in TARGETS {
        let request = Request::new().specialize(0, 3f32.to_bits().into());
        let linked = Translator::new(Options::new(target)).link(entries.clone(), &request).unwrap();
        assert_pixels(&Job::fullscreen(1, 1), linked.into_shaders(), &[[2.0, 3.0, 0.0, 1.0]]);
    }
}

#[test]
fn the_ir_of_linked_stages_reads_back() {
    let stages = crate::builtins::five_stages();
    let mut translator = Translator::new(Options::default());
    let texts = translator.link_ir(&stages, &Request::new()).unwrap();
    let shaders = texts.iter().map(|it| translator.translate(it.1.as_bytes()).unwrap()).collect();
    assert_pixels(
        &fullscreen_patch(2).clip_distances(1),
        shaders,
        &crate::builtins::FIVE_STAGE_PICTURE,
    );
}

#[test]
fn a_shader_depends_on_the_state_that_changes_it_through_its_neighbour() {
    let stages = [
        vertex(
            "layout(location = 0) out vec4 front; layout(location = 1) out vec4 back;",
            "front = vec4(1); back = vec4(2);",
        ),
        fragment("layout(location = 0) in vec4 a;", "a"),
    ];
    let changes: [fn(&mut PipelineState); 4] = [
        |state| state.back_colors.extend([(0, 1)]),
        |state| state.flat_shading.extend([0]),
        |state| state.flip_y = true.into(),
        |state| state.alpha_test = Some(AlphaTest::new(Comparison::Less, 0.5)),
    ];
    let plain = link(Target::Vulkan, &stages, &Request::new());
    for (change, expected) in
        changes.into_iter().zip([[true, true], [true, true], [true, false], [false, true]])
    {
        let mut state = PipelineState::default();
        change(&mut state);
        assert!(!plain.state_dependencies().matches(&state));
        let other = link(Target::Vulkan, &stages, &Request::new().state(state.clone()));
        for ((old, new), differs) in plain.shaders().iter().zip(other.shaders()).zip(expected) {
            assert_eq!(
                (old.glsl() != new.glsl(), !old.state_dependencies().matches(&state)),
                (differs, differs)
            );
        }
    }
}

#[test]
fn back_faces_get_the_colour_that_only_the_state_reads() {
    let stages = [
        vertex(
            "layout(location = 0) out vec4 front; layout(location = 1) out vec2 back;",
            "gl_Position.x *= -1; front = vec4(9); back = vec2(2, 3);",
        ),
        fragment("layout(location = 0) in vec4 a;", "a"),
    ];
    let mut state = PipelineState::default();
    state.back_colors.insert(0, 1);
    for target in TARGETS {
        let (job, request) = (Job::fullscreen(1, 1), Request::new().state(state.clone()));
        check_with(
            &Options::new(target),
            &job,
            &stages,
            &request,
            &KNOWING,
            &[[2.0, 3.0, 0.0, 1.0]],
        );
    }
}

#[test]
fn varyings_go_through_a_passthrough_shader() {
    let source = "\n#extension GL_NV_geometry_shader_passthrough : require
        layout(triangles) in;
        layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
        layout(location = 0, passthrough) in vec4 wide[];
        layout(location = 1, passthrough) in vec4 absent[];
        layout(location = 2, passthrough) in vec4 looked_at[];
        layout(location = 3) out float own;
        void main() { own = looked_at[1].w; }";
    let stages = [
        vertex("layout(location = 0) out vec3 a; layout(location = 2) out vec4 b;", "a = vec3(2, 3, 4); b = vec4(5, 6, 7, 8);"),
        glsl(Geometry, source),
        fragment(
            "layout(location = 0) in vec2 a; layout(location = 1) in vec4 b; layout(location = 2) in float c;
            layout(location = 3) flat in float d; layout(location = 4) in vec4 e;",
            "vec4(a.y, b.w + e.w, c + gl_PrimitiveID, d)",
        ),
    ];
    for target in TARGETS {
        let (mut host, mut job) = (Host::portable(target), Job::fullscreen(1, 1));
        if wants_hardware() {
            (host, job) = (
                host.with_quirk("rejects_passthrough", false).unwrap(),
                job.compatibility_profile(),
            );
        } else {
            host = host.without_extension("GL_NV_geometry_shader_passthrough");
        }
        check_with(
            &Options::for_host(host),
            &job,
            &stages,
            &Request::new(),
            ways_for_shared_locations(target),
            &[[3.0, 2.0, 5.0, 8.0]],
        );
    }
}

#[test]
fn a_geometry_stage_is_generated_for_the_layer() {
    let source = format!(
        "\n#extension GL_ARB_shader_viewport_layer_array : require
        {CORNER} layout(location = 0) out vec4 a; void main() {{ gl_Position = corner; gl_Layer = 1; a = vec4(4); }}"
    );
    // The layer would travel at location 1, which this reads and nothing writes.
    let reader = fragment(
        "layout(location = 0) in vec2 a; layout(location = 1) in vec4 b;",
        "vec4(a, b.xw)",
    );
    let (writer, job) = (glsl(Vertex, &source), Job::fullscreen(1, 1).layers(2));
    let mut state = PipelineState::default();
    state.topology = Some(Primitive::Triangles);
    let request = Request::new().state(state);
    for target in TARGETS {
        let options =
            Options::for_host(Host::portable(target).with_feature("vertex_layer", false).unwrap());
        let mut translator = Translator::new(options.clone());
        let linked = translator.link([&writer, &reader], &request).unwrap();
        assert_eq!(codes(linked.shader(Stage::Geometry).unwrap()), ["geometry-generated"]);
        assert!(!linked.state_dependencies().matches(&PipelineState::default()));
        let [before, generated] = translator.layer_stages(&writer, &request).unwrap().unwrap();
        let apart =
            try_emit(&options, &[before, generated, reader.clone()], &request, Way::WithNext);
        for shaders in [linked.into_shaders(), apart.unwrap()] {
            let run = support::run_shaders(&job, shaders);
            assert_eq!([0, 1].map(|it| run.layer::<f32>(0, it)), [[0.0; 4], [4.0, 4.0, 0.0, 1.0]]);
        }
        assert!(
            Translator::new(Options::new(target))
                .layer_stages(&writer, &request)
                .unwrap()
                .is_none()
        );
    }
}
