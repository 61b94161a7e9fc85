//! Places, constants, loads and stores.

use super::source::compute;
use crate::harness::Resource;
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, Venue, Want, register};
use crate::{Request, Target};

register!(variables, masks, constants, layouts, arrays_of_blocks, addresses);

const WORDS: &str = "layout(binding = 0) buffer Words { uint words[]; };";

fn variables() -> Vec<Case> {
    let source = "
        struct Entry { uint key; uvec4 parts[2]; };
        Entry table[3];
        uint calls = 40;
        uint exchange(inout uint kept, uint given, out uint twice) {
            calls++;
            uint old = kept;
            kept = given;
            given *= 2;
            twice = given;
            return old;
        }
        void main() {
            uint one = words[0], two = words[1];
            for (uint i = 0; i < 3; i++) table[i] = Entry(i + 10, uvec4[](uvec4(i), uvec4(1, 2, 3, 4)));
            table[two].parts[one].wx = uvec2(70, 80);
            table[two].parts[one][two] += 100;
            Entry copy = table[two];
            uint twice, old = exchange(table[one].key, two, twice);
            uvec4 masked = copy.parts[one];
            uint results[] = { masked.x, masked.y, masked.z, masked.w, copy.parts[0].y,
                old, table[1].key, two, twice, calls, words.length() };
            for (int i = 0; i < results.length(); i++) words[i] = results[i];
        }";
    let mut words = [0u32; 11];
    words[..2].copy_from_slice(&[1, 2]);
    let case = compute(&[], &format!("{WORDS}{source}")).storage(0, &words);
    vec![case.expect(0, &[80u32, 2, 103, 70, 2, 11, 2, 2, 4, 41, 11])]
}

/// A store under a mask reads its value first, and leaves the other components alone.
fn masks() -> Vec<Case> {
    let source = "glslgen 1
        storage_buffer data: u32x4[] binding(0)
        entry compute main workgroup(1) {
            var own = data[0]
            store_lanes(own, wx, own.xw)
            nop()
            store_lanes(data[1], zyw, own.xzw)
            store_lanes(data[0], y, own.y + 100)
        }";
    let case = Case::text(source).storage(0, &[1u32, 2, 3, 4, 5, 6, 7, 8]);
    vec![case.expect(0, &[1u32, 102, 3, 4, 5, 3, 4, 1])]
}

fn constants() -> Vec<Case> {
    let source = "
        layout(local_size_x_id = 2) in;
        layout(constant_id = 0) const int COUNT = 2;
        layout(constant_id = 1) const bool NEGATES = false;
        const int LAST = COUNT * 2 - 1;
        struct Pair { uint first; vec2 second; };
        void main() {
            Pair nothing[2] = {};
            int squares[LAST + 1];
            for (int i = 0; i <= LAST; i++) squares[i] = i * i;
            uint at = 9 * gl_LocalInvocationID.x, zero = words[at];
            const uint edges[] = { 0x80000000u, 0xffffffffu };
            words[at] = NEGATES ? -squares[LAST] : squares[LAST];
            words[at + 1] = squares.length();
            words[at + 2] = nothing[zero + 1].first + floatBitsToUint(nothing[zero].second.y);
            words[at + 3] = edges[zero];
            words[at + 4] = edges[zero + 1];
            const float floats[] = { 0.1, 3.4028235e38, 1.17549435e-38, 1.0 / 0.0 };
            for (uint i = zero; i < 4; i++) words[at + 5 + i] = floatBitsToUint(floats[i]);
        }";
    let floats = [0.1, f32::MAX, f32::MIN_POSITIVE, f32::INFINITY].map(f32::to_bits);
    let expected =
        |square: i32, count| [&[square as u32, count, 0, 1 << 31, !0], &floats[..]].concat();
    let case = compute(&["EXT_null_initializer"], &format!("{WORDS}{source}"));
    let request = Request::new().specialize(0, 3).specialize(1, 1).specialize(2, 2);
    vec![
        case.clone().named("defaults").storage(0, &[0u32; 9]).expect(0, &expected(9, 4)),
        case.named("specialised")
            .request(request)
            .storage(0, &[0u32; 18])
            .expect(0, &expected(-25, 6).repeat(2)),
    ]
}

/// Each word of the inputs holds its own byte offset.
fn layouts() -> Vec<Case> {
    let source = "
        struct Odd { float a; vec3 b; };
        layout(binding = 1, std140) uniform Padded {
            float spaced[2];
            layout(row_major) mat2x3 by_rows;
            mat2 by_columns;
            bool truth;
        };
        layout(binding = 2, scalar) buffer Tight { float first; Odd odd[]; };
        layout(binding = 2, std430) buffer Alias { vec2 pairs[]; };
        layout(push_constant) uniform Pushed { layout(offset = 8) int one; };
        layout(binding = 0) buffer Results { float results[]; };
        void main() {
            Odd whole = odd[one];
            float found[] = { spaced[one], by_rows[one].z, by_rows[0][one], by_columns[one].y, float(truth),
                whole.a, whole.b.z, odd[0].b[one], pairs[one + 1].y, odd.length(), pairs.length() };
            for (int i = 0; i < found.length(); i++) results[i] = found[i];
            odd[one + 1] = Odd(-1, vec3(-2, -3, -4));
            pairs[0].x = -5;
        }";
    let offsets = |count: u32| Vec::from_iter((0..count).map(|word| 4.0 * word as f32));
    let mut stored = offsets(14);
    stored[9..13].copy_from_slice(&[-1.0, -2.0, -3.0, -4.0]);
    stored[0] = -5.0;
    let case = compute(&["EXT_scalar_block_layout"], source)
        .uniform(1, &offsets(32))
        .storage(2, &offsets(14))
        .bind(Key::new(Class::PushConstants, 0), Resource::uniform(&[0, 0, 1, 0]))
        .storage(0, &[0f32; 11])
        .expect(0, &[16f32, 68.0, 48.0, 100.0, 1.0, 20.0, 32.0, 12.0, 20.0, 3.0, 7.0])
        .expect(2, &stored);
    vec![case]
}

fn arrays_of_blocks() -> Vec<Case> {
    let source = "
        layout(binding = 0) uniform Input { uint number; } inputs[2];
        layout(set = 1, binding = 0) buffer Output { uint number; } outputs[2];
        void main() { for (int i = 0; i < 2; i++) outputs[1 - i].number += inputs[i].number; }";
    let input = |element| Key { element, ..Key::new(Class::Uniform, 0) };
    let output = |element| Key { set: 1, element, ..Key::new(Class::Storage, 0) };
    let case = compute(&[], source)
        .bind(input(0), Resource::uniform(&[1u32; 4]))
        .bind(input(1), Resource::uniform(&[2u32; 4]))
        .bind(output(0), Resource::storage(&[10u32]))
        .bind(output(1), Resource::storage(&[20u32]))
        .expect_in(output(0), [Want::Bits(12)])
        .expect_in(output(1), [Want::Bits(21)]);
    vec![case]
}

fn addresses() -> Vec<Case> {
    let source = "
        layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint words[]; };
        layout(push_constant) uniform Pushed { Words source; Words target; };
        void main() {
            Words further = Words(uint64_t(source) + 8);
            target.words[1] = source.words[0] + further.words[1];
            atomicAdd(target.words[0], further.words[0]);
        }";
    let [from, to] = [0, 1].map(|index| Key::new(Class::Addressed, index));
    let case = compute(&["EXT_buffer_reference", "ARB_gpu_shader_int64"], source)
        .on(Target::OpenGl, Venue::Absent)
        .bind(from, Resource::storage(&[1u32, 20, 300, 4000]))
        .bind(to, Resource::storage(&[5u32, 0]))
        .expect_in(to, Want::all(&[305u32, 4001]));
    vec![case]
}
