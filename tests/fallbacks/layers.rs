//! The layer and the viewport index before the geometry stage.

use glslgen::{
    Options, OutputSource, PipelineState, Primitive, Request, Shader, Target, Translator,
};

use crate::harness::{Job, Stage, Topology};
use crate::hosts::{allowing, assert_lacks, codes, drawing, link, refusal, run, without};
use crate::support::{Run, Source, Spirv, TARGETS, run_shaders};

pub const EARLY: &[&str] = &["GL_ARB_shader_viewport_layer_array", "GL_NV_viewport_array2"];
const HALVES: [[f32; 4]; 2] = [[0.0, 0.0, 1.0, 2.0], [1.0, 0.0, 1.0, 2.0]];
const NOTHING: [f32; 4] = [0.0; 4];

fn layered(stage: Stage, source: &str) -> Spirv {
    Spirv::glsl(stage, &format!("#extension {} : require\n{source}", EARLY[0]))
}

/// Instance 0 goes to layer 1 and the left viewport, and instance 1 to layer 0 and the right one.
fn crossing() -> Spirv {
    let source = "layout(location = 0) in vec4 position;
        layout(location = 0) out Colors { flat float instance; float rest[2]; };
        layout(location = 4, component = 1) flat out int packed;
        void main() {
            gl_Position = position;
            gl_ViewportIndex = gl_InstanceIndex;
            instance = gl_InstanceIndex + 1;
            rest = float[](3, 4);
            packed = 5;
            gl_Layer = 0;
            if (gl_ViewportIndex == 1) return;
            gl_Layer = 1;
        }";
    layered(Stage::Vertex, source)
}

fn crossing_fragment() -> Spirv {
    let source = "layout(location = 0) in Colors { flat float instance; float rest[2]; };
        layout(location = 4, component = 1) flat in int packed;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(instance, round(rest[1]), packed, gl_Layer); }";
    Spirv::glsl(Stage::Fragment, source)
}

fn crossing_job() -> Job {
    Job::fullscreen(2, 2).layers(2).viewports(&HALVES).instances(0..2)
}

#[track_caller]
fn assert_crossed(run: &Run) {
    assert_eq!(run.layer::<[f32; 4]>(0, 0), [NOTHING, [2.0, 4.0, 5.0, 0.0]].repeat(2));
    assert_eq!(run.layer::<[f32; 4]>(0, 1), [[1.0, 4.0, 5.0, 1.0], NOTHING].repeat(2));
}

#[track_caller]
fn assert_generated(shaders: &[Shader]) {
    let geometry = &shaders[shaders.len() - 2];
    assert_eq!(geometry.stage(), glslgen::Stage::Geometry);
    assert!(codes(geometry).contains(&"geometry-generated"));
}

#[test]
fn a_pipeline_gets_a_geometry_shader_only_where_it_needs_one() {
    let (state, fragment) = (drawing(Primitive::Triangles), crossing_fragment().bytes());
    for (vertex, target) in crossing().plain_and_optimized().iter().zip(TARGETS) {
        let sources: [&[u8]; 2] = [&vertex.bytes(), &fragment];
        let native = link(&Options::new(target), &state, &sources).unwrap();
        assert_eq!(native.len(), 2);
        assert_crossed(&run_shaders(&crossing_job(), native));
        for missing in [EARLY, &["vertex_layer"], &["vertex_viewport"]] {
            let shaders = link(&without(target, missing), &state, &sources).unwrap();
            let run = run_shaders(&crossing_job(), shaders);
            assert_generated(&run.shaders);
            assert_lacks(&run, EARLY);
            assert_crossed(&run);
        }
    }
}

#[test]
fn stages_that_are_translated_apart_can_ask_for_it() {
    for target in TARGETS {
        let (options, mut state) = (without(target, EARLY), drawing(Primitive::Triangles));
        state.next_stage = Some(glslgen::Stage::Geometry);
        let (mut translator, request) =
            (Translator::new(options.clone()), Request::new().state(state));
        let vertex = translator.read(&crossing().bytes()).unwrap();
        let stages = translator.layer_stages(&vertex, &request).unwrap().unwrap();
        let mut shaders = Vec::from_iter(stages.iter().map(|it| it.emit(&options, &request)));
        shaders.push(crossing_fragment().emit(&options, &request));
        assert_crossed(&run_shaders(&crossing_job(), shaders));
    }
}

/// Layer 1, with the native writes and with a generated stage.
fn both_ways(
    target: Target,
    state: &PipelineState,
    job: &Job,
    stages: &[&Spirv],
) -> [Vec<[f32; 4]>; 2] {
    let sources = Vec::from_iter(stages.iter().map(|stage| stage.bytes()));
    let sources = Vec::from_iter(sources.iter().map(Vec::as_slice));
    let [native, generated] = [Options::new(target), without(target, EARLY)]
        .map(|options| run_shaders(job, link(&options, state, &sources).unwrap()));
    assert_generated(&generated.shaders);
    assert!(generated.layer::<[f32; 4]>(0, 0).iter().all(|&pixel| pixel == NOTHING));
    [native.layer(0, 1), generated.layer(0, 1)]
}

fn ids_fragment() -> Spirv {
    let source = "layout(location = 0) flat in int provoking; layout(location = 0) out vec4 color;
        void main() { color = vec4(provoking, gl_PrimitiveID, gl_FrontFacing, 1); }";
    Spirv::glsl(Stage::Fragment, source)
}

#[test]
fn every_topology_keeps_its_provoking_vertex_and_primitive_id() {
    let vertex = layered(
        Stage::Vertex,
        "layout(location = 0) in vec2 position; layout(location = 0) flat out int provoking;
        void main() {
            gl_Position = vec4((position + vec2(0.5, 0.45)) / 8.0 - 1.0, 0, 1);
            gl_PointSize = 2.0;
            gl_ClipDistance[0] = 12.2 - position.y;
            gl_Layer = 1;
            provoking = gl_VertexIndex;
        }",
    );
    let zigzag = [[1f32, 1.0], [1.0, 14.0], [5.0, 1.0], [6.0, 14.0], [10.0, 2.0], [14.0, 11.0]];
    let fan = [[1f32, 1.0], [14.0, 1.0], [14.0, 8.0], [8.0, 14.0]];
    let spaced = Vec::from_iter(zigzag.iter().flat_map(|&corner| [corner, [8.0, 8.0]]));
    use {Primitive as P, Topology as T};
    // The vertex that provokes the first and the second primitive, by the specifications' tables.
    let cases: [(_, _, &[[f32; 2]], _); 10] = [
        (T::Points, P::Points, &fan, [0, 1]),
        (T::Lines, P::Lines, &zigzag, [0, 2]),
        (T::LineStrip, P::Lines, &zigzag, [0, 1]),
        (T::LinesAdjacency, P::LinesAdjacency, &spaced, [1, 5]),
        (T::LineStripAdjacency, P::LinesAdjacency, &zigzag, [1, 2]),
        (T::Triangles, P::Triangles, &zigzag, [0, 3]),
        (T::TriangleStrip, P::Triangles, &zigzag, [0, 1]),
        (T::TriangleFan, P::Triangles, &fan, [1, 2]),
        (T::TrianglesAdjacency, P::TrianglesAdjacency, &spaced, [0, 6]),
        (T::TriangleStripAdjacency, P::TrianglesAdjacency, &spaced, [0, 2]),
    ];
    let fragment = ids_fragment();
    for (topology, primitive, positions, provoking) in cases {
        let job = Job::draw(topology, 0..positions.len() as u32).attribute(0, positions);
        let job = job.target(16, 16).layers(2).clip_distances(1);
        for target in TARGETS {
            let [native, pixels] =
                both_ways(target, &drawing(primitive), &job, &[&vertex, &fragment]);
            assert_eq!(pixels, native, "{topology:?} on {target:?}");
            for (id, vertex) in provoking.into_iter().enumerate() {
                let mut own =
                    pixels.iter().filter(|it| it[3] == 1.0 && it[1] == id as f32).peekable();
                let is_right = own.peek().is_some() && own.all(|it| it[0] == vertex as f32);
                assert!(is_right, "primitive {id} of {topology:?} on {target:?}");
            }
        }
    }
}

#[test]
fn tessellation_needs_no_topology() {
    let vertex = Spirv::glsl(Stage::Vertex, "void main() {}");
    let control = Spirv::glsl(
        Stage::TessControl,
        "layout(vertices = 1) out;
        void main() { gl_TessLevelOuter = float[](2, 2, 2, 2); gl_TessLevelInner = float[](2, 2); }",
    );
    let job = Job::draw(Topology::Patches(1), 0..2).target(16, 16).layers(2);
    for modes in ["quads", "isolines", "triangles, point_mode"] {
        let evaluation = format!(
            "layout({modes}) in; layout(location = 0) flat out int provoking;
            void main() {{
                gl_Position = vec4(gl_TessCoord.xy * 0.75 + gl_PrimitiveID - 0.93, 0, 1);
                gl_PointSize = 1.0;
                gl_Layer = 1;
                provoking = 7 + gl_PrimitiveID;
            }}"
        );
        let stages =
            [&vertex, &control, &layered(Stage::TessEvaluation, &evaluation), &ids_fragment()];
        for target in TARGETS {
            let [mut native, pixels] = both_ways(target, &PipelineState::default(), &job, &stages);
            // A fragment has its patch's id. Without a geometry shader Mesa gives it 0.
            native.iter_mut().for_each(|pixel| pixel[1] = (pixel[0] - 7.0).max(0.0));
            assert_eq!(pixels, native, "{modes} on {target:?}");
            for patch in [0.0, 1.0] {
                assert!(
                    pixels.iter().any(|it| it[..2] == [7.0 + patch, patch]),
                    "{modes} on {target:?}"
                );
            }
        }
    }
}

const WHITE: &str = "glslgen 1
    output color: f32x4 location(0)
    entry fragment main { color = f32x4(1.0) }";

/// It covers the pixels of the row at y < 0.
const LOWER_ROW: [[f32; 4]; 3] =
    [[-3.0, 0.0, 0.0, 1.0], [0.0, -3.0, 0.0, 1.0], [3.0, 0.0, 0.0, 1.0]];

#[test]
fn it_takes_over_a_guests_position_state_and_capture() {
    let vertex = "glslgen 1
        input position: f32x4 location(0)
        output clip: f32x4 builtin(gl_Position) address(0x70)
        output layer: i32 builtin(gl_Layer) address(0x64)
        output extra: f32x4 location(0) address(0x80)
        entry vertex main {
            clip = position
            attribute(output, 0x64):i32 = 1
            attribute(output, 0x84) = position.x
        }";
    let mut state = drawing(Primitive::Triangles);
    state.flip_y = true.into();
    state.transform_feedback[0].capture(OutputSource::Position, 1..2, 0);
    state.transform_feedback[0].capture(OutputSource::Location(0), 1..2, 4);
    state.transform_feedback[0].capture(OutputSource::Layer, 0..1, 8);
    let job = Job::draw(Topology::Triangles, 0..3).attribute(0, &LOWER_ROW).target(1, 2).layers(2);
    for target in TARGETS {
        let shaders = link(&without(target, EARLY), &state, &[vertex.as_bytes(), WHITE.as_bytes()]);
        let run = run_shaders(&job.clone().capture(&[9u32; 9]), shaders.unwrap());
        assert_generated(&run.shaders);
        assert_eq!(run.layer::<[f32; 4]>(0, 1), [NOTHING, [1.0; 4]]);
        assert_eq!(
            run.captured::<[u32; 3]>(0),
            LOWER_ROW.map(|[x, y, ..]| [y.to_bits(), x.to_bits(), 1])
        );
    }
}

#[test]
fn it_takes_over_the_sources_own_capture() {
    let vertex = layered(
        Stage::Vertex,
        "layout(location = 0) in vec4 position;
        layout(location = 0, xfb_buffer = 0, xfb_offset = 4, xfb_stride = 8) out float x;
        void main() { gl_Position = position; x = position.x; gl_Layer = 1; }",
    );
    let job = Job::draw(Topology::Triangles, 0..3).attribute(0, &LOWER_ROW).target(1, 2).layers(2);
    for target in TARGETS {
        let sources: [&[u8]; 2] = [&vertex.bytes(), WHITE.as_bytes()];
        let shaders = link(&without(target, EARLY), &drawing(Primitive::Triangles), &sources);
        let run = run_shaders(&job.clone().capture(&[9f32; 6]), shaders.unwrap());
        assert_eq!(run.layer::<[f32; 4]>(0, 1), [[1.0; 4], NOTHING]);
        assert_eq!(run.captured::<f32>(0), [9.0, -3.0, 9.0, 0.0, 9.0, 3.0]);
    }
}

#[test]
fn a_stage_before_the_geometry_shader_needs_no_extension() {
    let geometry = Spirv::glsl(
        Stage::Geometry,
        "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) flat in float instance[];
        void main() { for (int i = 0; i < 3; i++) {
            gl_Position = gl_in[i].gl_Position; gl_Layer = int(instance[i]); EmitVertex();
        } }",
    );
    let vertex = layered(
        Stage::Vertex,
        "layout(location = 0) in vec4 position; layout(location = 0) flat out float instance;
        void main() { gl_Position = position; gl_Layer = 0; gl_ViewportIndex = 1; instance = gl_ViewportIndex; }",
    );
    for target in TARGETS {
        let sources: [&[u8]; 3] = [&vertex.bytes(), &geometry.bytes(), WHITE.as_bytes()];
        let shaders = link(&without(target, EARLY), &PipelineState::default(), &sources);
        let run = run_shaders(&Job::fullscreen(1, 1).layers(2), shaders.unwrap());
        assert_eq!([0, 1].map(|layer| run.layer::<[f32; 4]>(0, layer)), [[NOTHING], [[1.0; 4]]]);
    }
}

#[test]
fn without_such_a_stage_they_go_only_with_consent() {
    for target in TARGETS {
        let options = without(target, EARLY);
        let message = refusal(&options, &crossing());
        assert!(message.contains("layer_stages") && message.contains("layer-dropped"), "{message}");
        let error = link(&options, &PipelineState::default(), &[&crossing().bytes()]).unwrap_err();
        assert!(error.to_string().contains("give the state a topology"), "{error}");
        let stageless = without(target, &["vertex_viewport", "geometry_shaders"]);
        let error = link(&stageless, &drawing(Primitive::Triangles), &[&crossing().bytes()]);
        assert!(error.unwrap_err().to_string().contains("viewport-dropped"));

        let options = allowing(allowing(options, "layer-dropped"), "viewport-dropped");
        let run = run(&options, &crossing_job(), &[&crossing(), &crossing_fragment()]);
        assert_eq!(codes(&run.shaders[0]), ["layer-dropped", "viewport-dropped"]);
        assert_eq!(run.layer::<[f32; 4]>(0, 0), [[2.0, 4.0, 5.0, 0.0], NOTHING].repeat(2));
        assert_eq!(run.layer::<[f32; 4]>(0, 1), [NOTHING; 4]);
    }
}

#[test]
#[ignore = "needs GL_NV_viewport_array2"]
fn hardware_takes_them_through_nvidias_extension() {
    for target in TARGETS {
        let run = run(
            &without(target, &EARLY[..1]),
            &crossing_job(),
            &[&crossing(), &crossing_fragment()],
        );
        assert!(run.shaders[0].glsl().contains(EARLY[1]));
        assert_crossed(&run);
    }
}
