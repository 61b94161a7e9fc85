//! The swizzled add, and shuffles among the four fragments of a quad.

use super::scaffold::{module, on_drivers, only_arb, only_khr};
use crate::harness::{Job, Stage};
use crate::ir::Builtin;
use crate::ir::interpret::{Cell, Wire, Wires};
use crate::oracle::kit::{Case, Sink, Want, register};

register!(derivative_identity, any_word_crosses_a_quad, every_choice);

pub(super) const VERTEX: &str = "layout(location = 0) in vec4 p; void main() { gl_Position = p; }";

/// With odd sizes, the quads at two edges have helper invocations. Those the interpreter leaves out.
fn fragments(body: &str, [width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> [f32; 4]) -> Case {
    let source = format!(
        "layout(location = 0) out vec4 color;
        void main() {{ uvec2 at = uvec2(gl_FragCoord.xy); {body} }}"
    );
    let pixels = Vec::from_iter((0..width * height).map(|at| pixel(at % width, at / width)));
    let inputs = (0..width / 2 * (height / 2) * 4).map(|at| {
        let (quad, columns) = (at / 4, width / 2);
        let position = [quad % columns * 2 + at % 2, quad / columns * 2 + at / 2 % 2, 0, 0];
        Wires::from_iter((0..).zip(position).map(|(axis, at)| {
            (Wire::builtin(Builtin::FragCoord, axis), Cell::exact((at as f32 + 0.5).to_bits()))
        }))
    });
    let case = Case::module(module(Stage::Fragment, &source))
        .with_stage(module(Stage::Vertex, VERTEX))
        .job(Job::fullscreen(width, height))
        .expect_in(Sink::Pixels, Want::all(&pixels));
    if width % 2 == 0 { case.invocations(inputs.collect()) } else { case }
}

fn by_every_way(case: Case) -> Vec<Case> {
    let mut cases = on_drivers(|_| case.clone());
    cases.push(case.host(only_arb).host(only_khr).named("derivatives"));
    cases
}

fn derivative_identity() -> Vec<Case> {
    let body = "float b = float(3 * at.x * at.x + 7 * at.y * at.y + at.x * at.y);
        color.x = swizzle_add(warp_shuffle_xor(b, 1u, 0x1c03u), b, 0x99u);
        color.y = swizzle_add(warp_shuffle_xor(b, 2u, 0x1c03u), b, 0xa5u);
        color.zw = vec2(dFdxFine(b), dFdyFine(b));";
    let b = |x: u32, y: u32| (3 * x * x + 7 * y * y + x * y) as f32;
    let pixel = |x: u32, y: u32| {
        let (dx, dy) = (b(x | 1, y) - b(x & !1, y), b(x, y | 1) - b(x, y & !1));
        [dx, dy, dx, dy]
    };
    [[16, 8], [7, 5]]
        .into_iter()
        .flat_map(|size| by_every_way(fragments(body, size, pixel)))
        .collect()
}

fn any_word_crosses_a_quad() -> Vec<Case> {
    let body = "uint word = ~(at.x * 0x9e3779b9u + at.y * 0x7f4a7c15u);
        uint corner = warp_shuffle(word, 3u - (warp_lane() & 3u), 0x1c03u);
        uint next = warp_shuffle_down(word, 1u, 0x1c03u);
        color = vec4(corner & 0xffffu, corner >> 16, next >> 8, warp_shuffle_down_valid(1u, 0x1c03u));";
    let word =
        |x: u32, y: u32| !x.wrapping_mul(0x9e37_79b9).wrapping_add(y.wrapping_mul(0x7f4a_7c15));
    let pixel = |x: u32, y: u32| {
        let lane = x % 2 + y % 2 * 2;
        let source = (lane + 1).min(3);
        let (corner, next) = (word(x ^ 1, y ^ 1), word(x & !1 | source & 1, y & !1 | source >> 1));
        [corner & 0xffff, corner >> 16, next >> 8, (lane < 3).into()].map(|bits| bits as f32)
    };
    by_every_way(fragments(body, [6, 4], pixel))
}

/// Each of the four choices in each lane. The last ignores `a`, even if that is NaN.
fn every_choice() -> Vec<Case> {
    let source = "layout(local_size_x = 32) in;
        layout(binding = 0) buffer Found { float found[]; };
        layout(binding = 1) buffer Operands { vec4 operands[]; };
        void main() {
            vec4 it = operands[gl_GlobalInvocationID.x];
            found[gl_GlobalInvocationID.x] = swizzle_add(it.x, it.y, uint(it.z));
        }";
    let (infinity, nan) = (f32::INFINITY, f32::NAN);
    let pairs = [
        (1.5, 4.0),
        (0.0, -0.0),
        (-0.0, -0.0),
        (infinity, infinity),
        (nan, 2.0),
        (f32::MAX, -f32::MAX),
    ];
    let (mut operands, mut wanted) = (Vec::new(), Vec::new());
    for (a, b) in pairs {
        for (mask, lane) in [0x1b, 0x6c, 0xb1, 0x7c6]
            .into_iter()
            .flat_map(|mask| (0..4).map(move |lane| (mask, lane)))
        {
            operands.push([a, b, mask as f32, 0.0]);
            let sum: f32 = [a + b, b - a, a - b, b][mask >> (6 - 2 * lane) & 3];
            wanted.push(if sum.is_nan() { Want::Nan } else { Want::Bits(sum.to_bits()) });
        }
    }
    let case = Case::module(module(Stage::Compute, source))
        .workgroups([operands.len() as u32 / 32, 1, 1])
        .storage(0, &vec![0u32; operands.len()])
        .storage(1, &operands);
    vec![case.expect_in(0, wanted)]
}
