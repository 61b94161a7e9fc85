//! Topology, tessellation and compute sizes.

use glslgen::{Options, Request, SupportBlock, Target};

use crate::harness::{Face, Job, Resource, Slot, Stage, Topology};
use crate::scaffold::{FORWARD, glsl, mark, run, state};
use crate::support::{Source, Spirv, TARGETS};

const SHOW: &str = "layout(location = 0) flat in float value; layout(location = 0) out vec4 color;
    void main() { color = vec4(value); }";

#[test]
fn a_guests_geometry_shader_takes_its_topology_and_limit_from_the_state() {
    let geometry = "glslgen 1
        input corners: f32x4[32] builtin(gl_Position)
        output value: f32 location(0) flat
        entry geometry main output(points) {
            let count = invocation_info() >> 16
            value = convert(count):f32 * 100.0 + corners[count - 1].x
            gl_Position = f32x4(0.0, 0.0, 0.0, 1.0)
            emit_vertex()
        }";
    let stages = [glsl(Stage::Vertex, FORWARD), geometry.into(), glsl(Stage::Fragment, SHOW)];
    let positions = [1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0].map(|x| [x, 0.0, 0.0, 1.0]);
    for (topology, word, count) in [
        (Topology::Points, "points", 1),
        (Topology::Lines, "lines", 2),
        (Topology::Triangles, "triangles", 3),
        (Topology::LinesAdjacency, "lines-adjacency", 4),
        (Topology::TrianglesAdjacency, "triangles-adjacency", 6),
    ] {
        let job = Job::draw(topology, 0..count).attribute(0, &positions);
        let file = format!(
            "topology = '{word}'\nmax_vertices = 1\nnext_stage = 'geometry'\npoint_size = 1"
        );
        for target in TARGETS {
            let run = run(&Options::new(target), &job, &stages, &file, &SupportBlock::default());
            assert_eq!(run.pixels(), [[count as f32 * 101.0; 4]]);
        }
    }
    let error = geometry.try_emit(&Options::default(), &Request::new()).unwrap_err();
    assert!(error.to_string().contains("its input primitive"), "{error}");
}

/// The marked pixels of 16 by 16 for a patch with all levels at `level`.
fn tessellated(target: Target, level: f32, keys: &str, cull: Option<Face>) -> usize {
    let control = format!(
        "glslgen 1
        output outer: f32[4] builtin(gl_TessLevelOuter) patch
        output inner: f32[2] builtin(gl_TessLevelInner) patch
        entry tessellation_control main {{
            outer = construct({level:?}, {level:?}, {level:?}, {level:?})
            inner = construct({level:?}, {level:?})
        }}"
    );
    let evaluation = "glslgen 1
        entry tessellation_evaluation main {
            gl_Position = f32x4(gl_TessCoord.xy * 1.5 - 0.7, 0.0, 1.0)
        }";
    let stages =
        [glsl(Stage::Vertex, "void main() {}"), control.into_bytes(), evaluation.into(), mark()];
    let job = Job::draw(Topology::Patches(1), 0..1).target(16, 16);
    let job = cull.into_iter().fold(job, Job::cull);
    let file = format!(
        "point_size = 1\nnext_stage = 'tessellation-control'\n[tessellation]\noutput_vertices = 1\n{keys}"
    );
    let run = run(&Options::new(target), &job, &stages, &file, &SupportBlock::default());
    run.pixels().iter().filter(|pixel| pixel[3] > 0.0).count()
}

#[test]
fn the_state_gives_the_domain_and_the_spacing() {
    for target in TARGETS {
        let points =
            |level, keys| tessellated(target, level, &format!("point_mode = true\n{keys}"), None);
        assert_eq!(points(1.0, "domain = 'triangles'"), 3);
        assert_eq!(points(1.0, "domain = 'quads'"), 4);
        assert_eq!(points(1.0, "domain = 'isolines'"), 2);
        // A level is rounded up to a whole, an even or an odd number of segments.
        assert_eq!(points(3.0, "domain = 'quads'\nspacing = 'equal'"), 16);
        assert_eq!(points(3.0, "domain = 'quads'\nspacing = 'fractional-even'"), 25);
        assert_eq!(points(2.0, "domain = 'quads'\nspacing = 'equal'"), 9);
        assert_eq!(points(2.0, "domain = 'quads'\nspacing = 'fractional-odd'"), 16);
    }
}

#[test]
fn the_winding_decides_which_side_is_culled() {
    for target in TARGETS {
        let front =
            |keys| tessellated(target, 1.0, &format!("domain = 'quads'\n{keys}"), Some(Face::Back));
        // Vulkan's domain has its origin in the upper left, which reverses the order.
        let [ccw, cw] = if target == Target::Vulkan { [0, 144] } else { [144, 0] };
        assert_eq!([front(""), front("winding = 'ccw'"), front("winding = 'cw'")], [ccw, ccw, cw]);
        assert_eq!(front("invert_winding = true"), cw);
        assert_eq!(front("invert_winding = true\nwinding = 'cw'"), ccw);
    }
}

const REVERSE: &str = "glslgen 1
    entry compute main {
        let own = gl_LocalInvocationIndex * 4
        bytes(local, own) = own + 100
        bytes(shared, own) = bytes(local, own):u32
        barrier()
        bytes(storage, 0, own) = bytes(shared, 20 - own):u32
    }";

#[test]
fn a_guests_compute_shader_takes_its_sizes_from_the_state() {
    let file = "workgroup_size = [3, 2, 1]\nshared_memory_bytes = 24\nlocal_memory_bytes = 24";
    for target in TARGETS {
        let (options, stages) = (Options::new(target), [REVERSE.into()]);
        let shader = REVERSE.emit(&options, &Request::new().state(state(file)));
        assert_eq!(shader.reflection().workgroup_size(), Some([3, 2, 1]));
        let at = shader.reflection().resources().next().unwrap().binding().unwrap().slot;
        let job = Job::compute([1; 3]).bind(Slot::from(at), Resource::storage(&[0u32; 7]));
        let run = run(&options, &job, &stages, file, &SupportBlock::default());
        assert_eq!(run.read::<u32>(at), [120, 116, 112, 108, 104, 100, 0]);
    }
    let unsized_memory = Request::new().state(state("workgroup_size = [3, 2, 1]"));
    let error = REVERSE.try_emit(&Options::default(), &unsized_memory).unwrap_err();
    assert!(error.to_string().contains("its size"), "{error}");
}

#[test]
fn sizes_that_a_compiler_has_folded_in_cannot_change() {
    let geometry = "layout(lines) in; layout(points, max_vertices = 1) out; void main() {}";
    for (stage, source, same, other, message) in [
        (
            Stage::Geometry,
            geometry,
            "topology = 'lines'",
            "topology = 'points'",
            "topology is \"points\"",
        ),
        (
            Stage::Compute,
            "layout(local_size_x = 4) in; void main() {}",
            "workgroup_size = [4, 1, 1]",
            "workgroup_size = [8, 1, 1]",
            "compiled for [4, 1, 1]",
        ),
        (
            Stage::TessControl,
            "layout(vertices = 3) out; void main() {}",
            "tessellation.output_vertices = 3",
            "tessellation.output_vertices = 4",
            "output_vertices is 4",
        ),
    ] {
        let spirv = Spirv::glsl(stage, source);
        let emit = |file| spirv.try_emit(&Options::default(), &Request::new().state(state(file)));
        assert_eq!(emit(same).unwrap().glsl(), emit("").unwrap().glsl());
        let error = emit(other).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}
