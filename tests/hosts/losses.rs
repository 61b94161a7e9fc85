//! What does not fit is an error, unless the caller accepts that it is cut off.

use glslgen::{Options, Request, Shader, Target, Translator};

use crate::harness::{Format, Job, Resource, Shape, Slot, Stage, Texture, Topology};
use crate::support::{self, Spirv, TARGETS};
use crate::{host, ir, refused};

const FULLSCREEN: &str = "vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1)";

fn triangle(width: u32, height: u32) -> Job {
    Job::draw(Topology::Triangles, 0..3).target(width, height)
}

/// Checks that it takes the caller's consent, and that the IR can be read back.
#[track_caller]
fn losing(code: &str, target: Target, lines: &str, source: &[u8]) -> Shader {
    let error = refused(&host(target, lines), source).to_string();
    let key = lines.split(['.', ' ']).nth(1).unwrap();
    assert!(error.contains(key) && error.contains(&format!("allow {code}")), "{error}");
    let mut options = Options::for_host(host(target, lines));
    options.allow(code).unwrap();
    let mut translator = Translator::new(options);
    let shader = translator.translate(source).unwrap_or_else(|error| panic!("{error}"));
    assert!(shader.diagnostics().iter().any(|it| it.code() == code && it.message().contains(key)));
    let module = translator.read(source).unwrap();
    let lowered = translator.emit_ir(&module, &Request::new()).unwrap();
    translator.read(lowered.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{lowered}"));
    shader
}

#[test]
fn shared_memory_past_the_limit_is_cut_off() {
    // 64 KiB and 16 bytes, where Mesa has 32 KiB: that leaves 8188 elements.
    let source = "layout(local_size_x = 4) in;
        layout(binding = 0) buffer Data { uint at[4]; uint stored[4]; uint counted[4]; uint fixed_[4]; };
        shared uint small[4];
        shared uint large[16384];
        void main() {
            uint lane = gl_LocalInvocationIndex;
            small[lane] = 50 + lane;
            large[at[lane]] = 10 + lane;
            if (lane == 0) { large[1] = 7; large[16000] = 8; }
            barrier();
            stored[lane] = large[at[lane]];
            counted[lane] = atomicAdd(large[at[lane]], 1) + small[3 - lane];
            fixed_[lane] = lane < 2 ? large[1] : large[16000];
        }";
    let data = [[0u32, 8187, 8188, 16383], [99; 4], [99; 4], [99; 4]];
    let job = Job::compute([1, 1, 1]).bind(0, Resource::storage(data.as_flattened()));
    for spirv in Spirv::glsl(Stage::Compute, source).plain_and_optimized() {
        for target in TARGETS {
            let lines = "limits.shared_memory_bytes = 32768";
            let shader = losing("memory-clamped", target, lines, &spirv.bytes());
            assert!(shader.glsl().contains("[8188]"), "{}", shader.glsl());
            let run = support::run_shaders(&job, vec![shader]);
            assert_eq!(run.read::<u32>(0)[4..], [10, 11, 0, 0, 63, 63, 51, 50, 7, 7, 0, 0]);
        }
    }
}

#[test]
fn a_guests_shared_memory_is_cut_off_too() {
    let guest = b"glslgen 1\nmemory shared size(49152)\nstorage_buffer data: u32[] binding(0)
        entry compute main workgroup(1) {
            bytes(shared, data[0]) = 5u; bytes(shared, data[1]) = 6u
            data[2] = bytes(shared, data[0]); data[3] = bytes(shared, data[1])
        }";
    for target in TARGETS {
        let shader = losing("memory-clamped", target, "limits.shared_memory_bytes = 32768", guest);
        let binding = shader.reflection().resources().next().unwrap().binding().unwrap();
        let slot = Slot::new(binding.set, binding.slot, binding.slot);
        let job = Job::compute([1, 1, 1]).bind(slot, Resource::storage(&[32764u32, 32768, 9, 9]));
        assert_eq!(support::run_shaders(&job, vec![shader]).read::<u32>(slot)[2..], [5, 0]);
    }
}

#[test]
fn shared_memory_without_an_array_to_cut_is_refused_even_so() {
    let shader = ir("shared all: { words: u32[100] }\nstorage_buffer data: u32[] binding(0)
        entry compute main workgroup(1) { all.words[data[0]] = 1; data[1] = all.words[0] }");
    let mut options = Options::for_host(host(Target::OpenGl, "limits.shared_memory_bytes = 396"));
    options.allow("memory-clamped").unwrap();
    let error = Translator::new(options).translate(&shader).unwrap_err();
    assert!(error.to_string().contains("shared_memory_bytes = 396"), "{error}");
}

#[test]
fn clip_distances_past_the_limit_are_dropped_and_the_others_clip() {
    // Distance 0 keeps the right half and 1 the top half; 2 and 3 would leave nothing.
    let vertex = format!(
        "out float gl_ClipDistance[4];
        void main() {{
            gl_Position = {FULLSCREEN};
            gl_ClipDistance = float[](gl_Position.x, -1, -1, -1);
            for (int i = 1; i < 4 + gl_InstanceIndex; i++) gl_ClipDistance[i] = i == 1 ? gl_Position.y : -2;
        }}"
    );
    let fragment = "in float gl_ClipDistance[4]; layout(location = 0) out vec4 color;
        void main() { color = vec4(gl_ClipDistance[0], gl_ClipDistance[1], gl_ClipDistance[3], 1); }";
    let sources = [Spirv::glsl(Stage::Vertex, &vertex), Spirv::glsl(Stage::Fragment, fragment)];
    let job = triangle(2, 2).clear_color([0.0; 4]).clip_distances(2);
    for target in TARGETS {
        let cut = |it: &Spirv| {
            losing("clip-distance-dropped", target, "limits.clip_distances = 2", &it.bytes())
        };
        let run = support::run_shaders(&job, sources.iter().map(cut).collect());
        assert_eq!(run.pixels(), [[0.0; 4], [0.0; 4], [0.0; 4], [0.5, 0.5, 0.0, 1.0]]);
    }
}

#[test]
fn a_distance_takes_its_last_store_whatever_the_kind_of_index() {
    let vertex = format!(
        "out float gl_ClipDistance[2];
        void main() {{
            gl_Position = {FULLSCREEN};
            gl_ClipDistance = float[](gl_Position.x, -1);
            gl_ClipDistance[1 + gl_InstanceIndex] = gl_Position.y;
        }}"
    );
    let fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }";
    let sources = [Spirv::glsl(Stage::Vertex, &vertex), Spirv::glsl(Stage::Fragment, fragment)];
    let job = triangle(2, 2).clear_color([0.0; 4]).clip_distances(2);
    for target in TARGETS {
        let run = support::run(target, &job, &sources.each_ref());
        assert_eq!(run.pixels(), [[0.0; 4], [0.0; 4], [0.0; 4], [1.0; 4]]);
        // Mesa is right either way, so the form that NVIDIA needs is checked too.
        let mut indices = run.shaders[0].glsl().split("gl_ClipDistance[").skip(1);
        assert!(indices.all(|rest| rest.as_bytes()[1] == b']'));
    }
}

#[test]
fn a_host_without_distances_drops_them_from_every_stage() {
    let vertex = format!("void main() {{ gl_Position = {FULLSCREEN}; gl_ClipDistance[1] = -1; }}");
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        void main() {
            for (int i = 0; i < 3; i++) {
                gl_Position = gl_in[i].gl_Position;
                gl_ClipDistance[1] = gl_in[i].gl_ClipDistance[1];
                EmitVertex();
            }
        }";
    let fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }";
    let sources = [Spirv::glsl(Stage::Vertex, &vertex), Spirv::glsl(Stage::Geometry, geometry)];
    let fragment = Spirv::glsl(Stage::Fragment, fragment);
    for target in TARGETS {
        for lines in ["limits.clip_distances = 0", "limits.clip_and_cull_distances = 1"] {
            let cut = |it: &Spirv| losing("clip-distance-dropped", target, lines, &it.bytes());
            let mut shaders = Vec::from_iter(sources.iter().map(cut));
            shaders.push(fragment.translate(target));
            let run = support::run_shaders(&triangle(1, 1).clear_color([0.0; 4]), shaders);
            assert_eq!(run.pixels(), [[1.0; 4]]);
        }
    }
}

#[test]
fn stores_that_a_stage_cannot_make_are_dropped_and_atomics_only_read() {
    let stores = "layout(binding = 0) buffer Data { uint words[]; };
        layout(binding = 1, r32ui) uniform uimage2D image;
        void put(uint at) { words[at] = 9; }
        vec4 work() {
            put(0);
            imageStore(image, ivec2(0), uvec4(9));
            return vec4(atomicAdd(words[1], 5), imageAtomicMax(image, ivec2(0), 8), words[0], 1);
        }";
    let vertex = |value: &str, before: &str| {
        let main = format!("void main() {{ gl_Position = {FULLSCREEN}; v = {value}; }}");
        Spirv::glsl(
            Stage::Vertex,
            &format!("{before} layout(location = 0) flat out vec4 v; {main}"),
        )
    };
    let fragment = |value: &str, before: &str| {
        let interface = "layout(location = 0) flat in vec4 v; layout(location = 0) out vec4 color;";
        Spirv::glsl(
            Stage::Fragment,
            &format!("{before} {interface} void main() {{ color = {value}; }}"),
        )
    };
    let pipelines = [
        ("features.vertex_stores = false", 0, [vertex("work()", stores), fragment("v", "")]),
        (
            "features.fragment_stores = false",
            1,
            [vertex("vec4(0)", ""), fragment("work()", stores)],
        ),
    ];
    let image = Texture::new(Shape::D2, Format::R32ui, [1, 1, 1], &[3u32]);
    let job = triangle(1, 1)
        .bind(0, Resource::storage(&[1u32, 2]))
        .bind(1, Resource::StorageImage(image));
    for (lines, storing, sources) in &pipelines {
        for target in TARGETS {
            let mut shaders = Vec::from_iter(sources.iter().map(|it| it.translate(target)));
            shaders[*storing] = losing("store-dropped", target, lines, &sources[*storing].bytes());
            assert_eq!(shaders[*storing].glsl().matches("readonly").count(), 2);
            let run = support::run_shaders(&job, shaders);
            assert_eq!(run.pixels(), [[2.0, 3.0, 1.0, 1.0]]);
            assert_eq!((run.read::<u32>(0), run.read::<u32>(1)), (vec![1, 2], vec![3]));
        }
    }
}

#[test]
fn a_stage_without_stores_declares_what_it_reads_as_read_only() {
    let shader =
        ir("storage_buffer data: f32x4[] binding(0)\nentry vertex main { gl_Position = data[0] }");
    let shader = crate::accepted(&host(Target::Vulkan, "features.vertex_stores = false"), &shader);
    assert!(shader.glsl().contains("readonly buffer") && shader.diagnostics().is_empty());
}
