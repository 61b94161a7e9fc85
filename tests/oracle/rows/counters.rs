//! OpenGL's atomic counters, which on Vulkan are words of a buffer.

use super::source::opengl_compute;
use crate::harness::Resource;
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, Want, register};

register!(operations, as_written, contention);

const COUNTERS: Key = Key::new(Class::Counters, 1);

/// A call on the counter `#` with `x` and `y`, and from those three its result and the new count.
type Operation = (&'static str, fn(u32, u32, u32) -> [u32; 2]);

const OPERATIONS: [Operation; 12] = [
    ("atomicCounter(#)", |c, _, _| [c, c]),
    ("atomicCounterIncrement(#)", |c, _, _| [c, c.wrapping_add(1)]),
    ("atomicCounterDecrement(#)", |c, _, _| [c.wrapping_sub(1); 2]),
    ("atomicCounterAdd(#, x)", |c, x, _| [c, c.wrapping_add(x)]),
    ("atomicCounterSubtract(#, x)", |c, x, _| [c, c.wrapping_sub(x)]),
    ("atomicCounterMin(#, x)", |c, x, _| [c, c.min(x)]),
    ("atomicCounterMax(#, x)", |c, x, _| [c, c.max(x)]),
    ("atomicCounterAnd(#, x)", |c, x, _| [c, c & x]),
    ("atomicCounterOr(#, x)", |c, x, _| [c, c | x]),
    ("atomicCounterXor(#, x)", |c, x, _| [c, c ^ x]),
    ("atomicCounterExchange(#, x)", |c, x, _| [c, x]),
    ("atomicCounterCompSwap(#, x, y)", |c, x, y| [c, if c == x { y } else { c }]),
];

fn operations() -> Vec<Case> {
    let calls = (0..).zip(OPERATIONS).map(|(index, (call, _)): (usize, _)| {
        format!("results[{index}] = {};", call.replace('#', &format!("counters[{index}]")))
    });
    let case = opengl_compute(&format!(
        "layout(binding = 1, offset = 4) uniform atomic_uint counters[12];
        layout(binding = 0) buffer Results {{ uint results[]; }};
        void main() {{ uint x = results[0], y = results[1]; {} }}",
        String::from_iter(calls)
    ));
    let with = |(count, x): (u32, u32)| {
        let outcomes = OPERATIONS.map(|(_, meaning)| meaning(count, x, 77));
        let mut results = [77; 12];
        results[0] = x;
        case.clone()
            .named(format!("a count of {count} and an operand of {x}"))
            .storage(0, &results)
            .bind(COUNTERS, Resource::Counters(crate::harness::bytes(&[count; 13])))
            .expect(0, &outcomes.map(|outcome| outcome[0]))
            .expect_in(
                COUNTERS,
                [count].into_iter().chain(outcomes.map(|it| it[1])).map(Want::Bits),
            )
    };
    [(0, 0), (!0, 1), (0x7fff_fff0, 0x8000_00ff)].map(with).to_vec()
}

/// The rows that a pass makes for OpenGL can also be written down, for either target.
fn as_written() -> Vec<Case> {
    let source = "glslgen 1
        counter count: u32 binding(1) offset(4)
        storage_buffer results: u32[] binding(0)
        entry compute main workgroup(1) {
            results[0] = counter_increment(count)
            results[1] = counter_add(count, 10)
            results[2] = counter_decrement(count)
            results[3] = counter_compare_swap(count, 15, 3)
            results[4] = counter_load(count)
        }";
    let case = Case::text(source)
        .storage(0, &[0u32; 5])
        .bind(COUNTERS, Resource::Counters(crate::harness::bytes(&[0u32, 5])))
        .expect(0, &[5u32, 6, 15, 15, 3])
        .expect_in(COUNTERS, Want::all(&[0u32, 3]));
    vec![case]
}

fn contention() -> Vec<Case> {
    let source = "
        layout(local_size_x = 64) in;
        layout(binding = 1) uniform atomic_uint tickets;
        layout(binding = 0) buffer Results { uint results[]; };
        void main() { results[atomicCounterIncrement(tickets)] += 1; }";
    let case = opengl_compute(source)
        .workgroups([4, 1, 1])
        .storage(0, &[0u32; 256])
        .bind(COUNTERS, Resource::Counters(vec![0; 4]))
        .expect(0, &[1u32; 256])
        .expect_in(COUNTERS, [Want::Bits(256)]);
    vec![case]
}
