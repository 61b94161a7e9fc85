//! Reads of uniform buffers.

use glslgen::{Options, Target};

use crate::harness::{Job, Resource, Slot};
use crate::scaffold::*;
use crate::support::{TARGETS, run_shaders};

/// The uniform buffer at binding 2 holds the floats 0, 1, 2 and so on.
fn counting(input: &[u32], output_words: usize) -> Job {
    let floats = Vec::from_iter((0..256).map(|number| number as f32));
    kernel_job(input, output_words).bind(2, Resource::uniform(&floats))
}

#[test]
fn floats_are_declared_as_words() {
    let source = "struct Light { vec3 place; float radius; };
        layout(binding = 2) uniform Scene { float scale; int bits; Light lights[2]; mat2 turn; };
        void main() {
            Light light = lights[i[0]];
            o[0] = floatBitsToUint(light.radius);
            o[1] = uint(light.place.y + scale);
            o[2] = bits;
            o[3] = uint((turn * vec2(1, 10)).y);
        }";
    let has_floats = |text: &str| !text.contains("uvec4 words[5];");
    let expected = [11f32.to_bits(), 9, 1f32.to_bits(), 13 + 170];
    let sources = forms(&kernel(1, &[], source));
    check_workaround(
        "miscasts_constant_floats",
        &sources,
        has_floats,
        &counting(&[1], 4),
        &expected,
    );

    let shader = emit(&sources[0], &suffering(Target::OpenGl, &["miscasts_constant_floats"]));
    let scene = shader.reflection().resources().find(|it| it.members().count() == 4).unwrap();
    assert_eq!(Vec::from_iter(scene.members().map(|it| it.offset())), [0, 4, 16, 48]);
}

#[test]
fn row_major_matrices_are_read_as_words() {
    let source = "struct Bone { mat2x3 pose; };
        layout(binding = 2, row_major) uniform Scene { mat2 turn; Bone bones[2]; };
        void main() {
            o[0] = uint((turn * vec2(1, 10)).y);
            o[1] = uint(bones[i[0]].pose[i[0]].z);
            Bone bone = bones[0];
            o[2] = uint(bone.pose[0][i[0]]);
        }";
    let (sources, has_rows) = (forms(&kernel(1, &[], source)), |it: &str| it.contains("row_major"));
    check_workaround(
        "misloads_row_major_matrices",
        &sources,
        has_rows,
        &counting(&[1], 3),
        &[54, 29, 12],
    );

    let by_columns = kernel(1, &[], &source.replace(", row_major", "")).bytes();
    let options = [Options::default(), suffering(Target::OpenGl, &["misloads_row_major_matrices"])];
    let [plain, flagged] = options.map(|options| emit(&by_columns, &options));
    assert_eq!(plain.glsl(), flagged.glsl());
}

#[test]
fn components_are_selected() {
    let source = "layout(binding = 2) uniform Scene { vec3 first; vec4 rows[3]; mat2 turn; };
        void main() {
            uint k = i[id];
            o[id] = uint(first[k % 3] + rows[k % 3][k] * 10 + turn[k & 1][k >> 1] * 1000);
        }";
    let indexes = |text: &str| text.contains("][") || text.contains("first[");
    let (sources, job) = (forms(&kernel(4, &[], source)), counting(&[0, 1, 2, 3], 4));
    let expected = [16_040, 20_091, 17_142, 21_070];
    check_workaround("misindexes_constant_vectors", &sources, indexes, &job, &expected);
}

const GUEST: &str = "glslgen 1
    entry compute main workgroup(4) {
        let at = gl_LocalInvocationIndex * 4
        bytes(storage, 1, at) = convert(bytes(constant, 2, bytes(storage, 0, at):u32):f32):u32
    }";

/// Reads at these offsets of a full constant buffer, whose words count from 1.
fn run_guest(target: Target, quirks: &[&str], offsets: [u32; 4]) -> (String, Vec<u32>) {
    let shader = emit(GUEST.as_bytes(), &suffering(target, quirks));
    let floats = Vec::from_iter((0..1 << 14).map(|number| number as f32 + 1.0));
    let contents =
        [Resource::storage(&offsets), Resource::storage(&[9u32; 4]), Resource::uniform(&floats)];
    let (mut job, mut slots) = (Job::compute([1, 1, 1]), [Slot::from(0); 3]);
    for resource in shader.reflection().resources() {
        let (source, place) =
            (resource.source_binding().unwrap().slot as usize, resource.binding().unwrap());
        slots[source] = Slot::new(place.set, place.slot, place.slot);
        job = job.bind(slots[source], contents[source].clone());
    }
    let run = run_shaders(&job, vec![shader]);
    (run.shaders[0].glsl().to_owned(), run.read(slots[1]))
}

#[test]
fn a_guests_reads_past_the_last_byte_give_zero() {
    let all =
        ["reads_past_constant_buffers", "misindexes_constant_vectors", "miscasts_constant_floats"];
    for target in TARGETS {
        for quirks in [&all[..1], &all] {
            let (text, found) = run_guest(target, quirks, [20, 0xfffc, 0x1_0000, -4i32 as u32]);
            assert!(text.contains("< 4096u"), "{text}");
            assert_eq!(text.contains("]["), quirks.len() == 1, "{text}");
            assert_eq!(found, [6, 1 << 14, 0, 0], "{text}");
        }
    }
}

/// The last two indices would wrap to offsets inside the buffer.
#[test]
fn the_bound_counts_from_the_start_of_the_block() {
    let source = "layout(binding = 2) uniform Scene { vec4 first; vec4 grid[2][2]; };
        void main() { o[id] = uint(grid[i[2 * id]][i[2 * id + 1]].y + first.y); }";
    let job = counting(&[1, 1, 2047, 1, 1 << 27, 0, 1, !0], 4);
    let is_unchecked = |text: &str| !text.contains("< 65516u");
    let sources = forms(&kernel(4, &[], source));
    check_workaround("reads_past_constant_buffers", &sources, is_unchecked, &job, &[18, 1, 1, 1]);
}

#[test]
fn a_whole_array_past_the_bound_is_zero() {
    let source = "glslgen 1
        dialect vulkan
        storage_buffer i: u32[] binding(0)
        storage_buffer o: u32[] binding(1)
        uniform_buffer grid: f32x4[2][2] binding(2)
        entry compute main workgroup(2) {
            var row = grid[i[gl_LocalInvocationIndex]]
            o[gl_LocalInvocationIndex] = convert(row[i[0]].y):u32
        }";
    let (is_unchecked, job) = (|text: &str| !text.contains("< 2048u"), counting(&[1, 1 << 27], 2));
    check_workaround("reads_past_constant_buffers", &[source.into()], is_unchecked, &job, &[13, 0]);
}
