//! What the syntax means, on both drivers.

use glslgen::Target;

use super::{compute, documented, translator};
use crate::harness::{Job, Resource, Slot};
use crate::support::{TARGETS, run_shaders};

/// Runs a shader whose only resource is a storage buffer.
#[track_caller]
fn check(text: &str, before: &[u32], after: &[u32]) {
    for target in TARGETS {
        let shader =
            translator(target).translate(text.as_bytes()).unwrap_or_else(|it| panic!("{it}"));
        let binding = shader.reflection().resources().next().unwrap().binding().unwrap();
        let slot = match target {
            Target::Vulkan => Slot::vulkan(binding.set, binding.slot),
            _ => Slot::opengl(binding.slot),
        };
        let job = Job::compute([1, 1, 1]).bind(slot, Resource::storage(before));
        assert_eq!(run_shaders(&job, vec![shader]).read::<u32>(slot), after);
    }
}

fn example(with: &str) -> &'static str {
    documented().into_iter().find(|text| text.contains(with)).unwrap()
}

#[test]
fn the_examples_of_the_reference() {
    check(example("bit_reverse"), &[0xf; 64], &[0xf000_0001; 64]);
    check(example("collatz"), &[27, 0], &[27, 111]);
    check(example("hash.glsl"), &[1], &[0x45d_9f3b]);
}

#[test]
fn operators_bind_as_the_reference_says() {
    let body = "let x = data[0]
        data[0] = x - 4 - 2 + x * 3 % 4
        data[1] = 1 << x - 8 | x & 3 ^ 7
        data[2] = select(x & 1 == 0 || x > 99 && x < 5, 1, 0)
        data[3] = ~x + 1";
    check(&compute(body), &[10, 0, 0, 0], &[6, 5, 1, -10i32 as u32]);
}

/// A `goto` at the end sends the same statements through the structuriser.
#[test]
fn constructs_mean_the_same_in_a_function_with_jumps() {
    let body = "var i = 0u
        outer: loop {
            var mark = 0u
            switch i {
            case 0: mark = 1
            case 1: mark = mark + 10; break
            case 2: continue
            case 5: break outer
            default:
                inner: block {
                    if i == 3 { mark = 3 } else if i == 4 { mark = 4; break inner } else { mark = 9 }
                    unless i == 0 { mark = mark * 100 }
                }
            }
            data[i] = mark
        } continuing {
            i = i + 1
        }";
    for last in ["", "\ngoto end\nend:"] {
        check(&compute(&format!("{body}{last}")), &[7; 6], &[11, 10, 7, 300, 4, 7]);
    }
}

#[test]
fn jumps_lead_into_and_out_of_constructs() {
    let body = "let limit = data[0]
        var sum = 0u
        goto middle unless limit == 0
        loop {
            sum = sum + 100
        middle:
            sum = sum + 1
            goto out if sum > limit
        }
    out:
        goto [never] by sum
        data[0] = sum
    never:";
    check(&compute(body), &[150], &[203]);
}

#[test]
fn registers_and_buffers_take_write_masks() {
    // Std430 has no place for this vector, so OpenGL gets the block as words.
    let text = "glslgen 1
        storage_buffer data: { first: u32, rest: u32x4 } layout(scalar) binding(0)
        register v.xyzw
        entry compute main workgroup(1) {
            v = data.rest
            v.wx = v.xy + 10
            v.yz = 2.0
            data.first = v.x + v.w
            data.rest.wy = v.xz
        }";
    check(text, &[0, 1, 2, 3, 4], &[23, 1, 2f32.to_bits(), 3, 12]);
    let carries = text.replace("v.x + v.w", "add_carry(v.x, 0xffffffff, data.rest.x)");
    check(&carries, &[0, 5, 2, 3, 4], &[11, 1, 2f32.to_bits(), 3, 12]);
}
