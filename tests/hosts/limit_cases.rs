//! For each limit, a shader that needs just so much of it.

use glslgen::Target;

pub struct Case {
    pub limit: &'static str,
    /// From one amount that a shader can need to the next.
    pub step: i64,
    /// The one target that has the limit.
    pub only: Option<Target>,
    pub shader: fn(i64) -> String,
}

const VERTEX: &str = "entry vertex main";
const CONTROL: &str = "entry tessellation_control main vertices(1)";
const EVALUATION: &str = "entry tessellation_evaluation main input(triangles)";
const GEOMETRY: &str = "entry geometry main input(points) output(points) vertices(1)";
const FRAGMENT: &str = "output color: f32x4 location(0)\nentry fragment main";
const COMPUTE: &str = "storage_buffer data: u32[] binding(0)\nentry compute main";

/// Two locations, which end at `components`.
fn output(entry: &str, components: i64) -> String {
    let first = components / 4 - 2;
    format!("output v: f32x4[2] location({first})\n{entry} {{ v[1] = f32x4(1.0) }}")
}

fn arrayed_input(entry: &str, components: i64, vertices: u32, sink: &str) -> String {
    let first = components / 4 - 2;
    format!("input v: f32x4[{vertices}][2] location({first})\n{entry} {{ {sink} = v[0][1] }}")
}

fn distances(clip: i64, cull: i64) -> String {
    let kinds = [("Clip", clip), ("Cull", cull)].into_iter().filter(|kind| kind.1 > 0);
    let (declarations, stores): (String, String) = kinds
        .map(|(kind, count)| {
            let declaration = format!("output {kind}: f32[{count}] builtin(gl_{kind}Distance)\n");
            (declaration, format!("{kind}[{}] = 1.0;", count - 1))
        })
        .unzip();
    format!("{declarations}{VERTEX} {{ {stores} }}")
}

fn sampled(operation: &str, more: &str, offset: i64) -> String {
    format!(
        "uniform t: combined(2d) binding(0)
        {FRAGMENT} {{ color = {operation}(t, f32x2(0.5), {more}offset = i32x2(0, {offset})) }}"
    )
}

fn captured(buffer: i64, words: i64) -> String {
    format!(
        "output v: f32 location(0) capture_buffer({buffer}) capture_offset(0) capture_stride({})
        {VERTEX} captures {{ v = 1.0 }}",
        words * 4
    )
}

const fn case(limit: &'static str, step: i64, shader: fn(i64) -> String) -> Case {
    Case { limit, step, only: None, shader }
}

const fn on(target: Target, case: Case) -> Case {
    Case { only: Some(target), ..case }
}

pub const CASES: &[Case] = &[
    case("vertex_attributes", 1, |n| {
        format!("input m: f32x2x4 location({})\n{VERTEX} {{ gl_Position = m[1] }}", n - 2)
    }),
    case("vertex_output_components", 4, |n| output(VERTEX, n)),
    case("control_input_components", 4, |n| {
        let entry = format!("output o: f32x4[1] location(0)\n{CONTROL}");
        arrayed_input(&entry, n, 32, "o[gl_InvocationID]")
    }),
    case("control_output_components", 4, |n| {
        let last = n / 4 - 1;
        format!("output o: f32[1] location({last})\n{CONTROL} {{ o[gl_InvocationID] = 1.0 }}")
    }),
    case("control_total_output_components", 32, |n| {
        format!(
            "output o: f32x4[32][{}] location(0)\noutput p: f32x4[{}] location(32) patch
            entry tessellation_control main vertices(32) {{ o[gl_InvocationID][0] = f32x4(1.0) }}",
            (n - 32) / 128,
            (n - 32) % 128 / 4 + 8,
        )
    }),
    case("patch_components", 4, |n| {
        format!("output p: f32x4[{}] location(0) patch\n{CONTROL} {{ p[0] = f32x4(1.0) }}", n / 4)
    }),
    case("patch_vertices", 1, |n| format!("entry tessellation_control main vertices({n}) {{}}")),
    case("evaluation_input_components", 4, |n| arrayed_input(EVALUATION, n, 32, "gl_Position")),
    case("evaluation_output_components", 4, |n| output(EVALUATION, n)),
    case("geometry_input_components", 4, |n| {
        arrayed_input(&format!("output o: f32x4 location(0)\n{GEOMETRY}"), n, 1, "o")
    }),
    case("geometry_output_components", 4, |n| output(GEOMETRY, n)),
    case("geometry_total_output_components", 8, |n| {
        format!(
            "output v: f32x4 location(0)
            entry geometry main input(points) output(points) vertices({}) {{
                gl_Position = f32x4(1.0); v = f32x4(1.0); emit_vertex()
            }}",
            n / 8
        )
    }),
    case("geometry_output_vertices", 1, |n| {
        format!(
            "entry geometry main input(points) output(points) vertices({n}) {{ emit_vertex() }}"
        )
    }),
    case("geometry_invocations", 1, |n| format!("{GEOMETRY} invocations({n}) {{ emit_vertex() }}")),
    case("fragment_input_components", 4, |n| {
        let first = n / 4 - 2;
        format!("input v: f64x4 location({first}) flat\n{FRAGMENT} {{ color = convert(v):f32 }}")
    }),
    case("draw_buffers", 1, |n| output("entry fragment main", n * 4)),
    case("dual_source_draw_buffers", 1, |n| {
        format!(
            "output a: f32x4 location({0})\noutput b: f32x4 location({0}) index(1)
            entry fragment main {{ a = f32x4(1.0); b = f32x4(0.5) }}",
            n - 1
        )
    }),
    case("clip_distances", 1, |n| distances(n, 0)),
    case("cull_distances", 1, |n| distances(0, n)),
    case("clip_and_cull_distances", 1, |n| distances(n / 2, n - n / 2)),
    case("workgroup_size_x", 1, |n| format!("{COMPUTE} workgroup({n}) {{}}")),
    case("workgroup_size_y", 1, |n| format!("{COMPUTE} workgroup(1, {n}) {{}}")),
    case("workgroup_size_z", 1, |n| format!("{COMPUTE} workgroup(1, 1, {n}) {{}}")),
    case("workgroup_invocations", 8, |n| format!("{COMPUTE} workgroup({}, 4, 2) {{}}", n / 8)),
    case("shared_memory_bytes", 16, |n| {
        format!(
            "shared a: u32x3[{}]\nshared b: {{ x: u32, y: u32x2 }}
            {COMPUTE} workgroup(1) {{
                a[data[0]].x = 1; b.x = 2; barrier(); data[1] = a[data[2]].x + b.x
            }}",
            n / 16 - 1
        )
    }),
    case("uniform_block_bytes", 16, |n| {
        format!("uniform_buffer u: f32x4[{}] binding(0)\n{FRAGMENT} {{ color = u[1] }}", n / 16)
    }),
    case("stage_uniform_blocks", 1, |n| {
        format!(
            "uniform_buffer u: {{ v: f32x4 }}[{n}] binding(0)\n{FRAGMENT} {{ color = u[{}].v }}",
            n - 1
        )
    }),
    case("stage_storage_blocks", 1, |n| {
        format!(
            "storage_buffer u: {{ v: f32x4 }}[{n}] binding(0)\n{FRAGMENT} {{ color = u[{}].v }}",
            n - 1
        )
    }),
    case("stage_textures", 1, |n| {
        format!(
            "uniform t: combined(buffer)[{n}] binding(0)\n{FRAGMENT} {{ color = fetch(t[{}], 0) }}",
            n - 1
        )
    }),
    on(
        Target::Vulkan,
        case("stage_samplers", 1, |n| {
            format!(
                "uniform t: combined(2d) binding(0)\nuniform plain: texture(2d) binding(1)
            uniform s: sampler[{}] binding(2)
            {FRAGMENT} {{ color = sample(t, f32x2(0.5)) + sample(pair(plain, s[0]), f32x2(0.5)) }}",
                n - 1
            )
        }),
    ),
    case("stage_images", 1, |n| {
        format!(
            "uniform t: image(rgba8)[{n}] binding(0)
            {FRAGMENT} {{ color = image_load(t[{}], i32x2(0)) }}",
            n - 1
        )
    }),
    on(
        Target::Vulkan,
        case("descriptor_sets", 1, |n| {
            format!("uniform_buffer u: f32x4 binding({}, 0)\n{FRAGMENT} {{ color = u }}", n - 1)
        }),
    ),
    on(
        Target::Vulkan,
        case("push_constant_bytes", 4, |n| {
            format!("push_constants p: f32[{}]\n{FRAGMENT} {{ color = f32x4(p[1]) }}", n / 4)
        }),
    ),
    on(
        Target::OpenGl,
        case("counter_buffer_bindings", 1, |n| {
            format!(
                "counter c: u32 binding({})\n{COMPUTE} workgroup(1) {{ data[0] = atomic_add(c, 1) }}",
                n - 1
            )
        }),
    ),
    case("capture_buffers", 1, |n| captured(n - 1, 1)),
    case("capture_components", 1, |n| captured(0, n)),
    case("vertex_streams", 1, |n| format!("{GEOMETRY} {{ emit_stream_vertex({}) }}", n - 1)),
    case("min_texel_offset", -1, |n| sampled("sample", "", n)),
    case("max_texel_offset", 1, |n| sampled("sample", "", n)),
    case("min_gather_offset", -1, |n| sampled("gather", "component = 0, ", n)),
    case("max_gather_offset", 1, |n| sampled("gather", "component = 0, ", n)),
];

/// OpenGL's binding points, with the case whose resources take them.
pub const BINDING_POINTS: [(&str, &str); 4] = [
    ("uniform_buffer_bindings", "stage_uniform_blocks"),
    ("storage_buffer_bindings", "stage_storage_blocks"),
    ("texture_units", "stage_textures"),
    ("image_units", "stage_images"),
];
