//! The operations that need `GL_KHR_shader_subgroup_*` on OpenGL.

use crate::harness::{Job, Resource, Stage};
use crate::support::TARGETS;
use crate::{check, glsl};

const INVOCATIONS: usize = 128;

/// An expression of `x` and `lane`, and its value, where defined, from the subgroup's `x` and the lane.
type Case = (&'static str, fn(&[u32], usize) -> Option<u32>);

fn check_cases(extensions: &[&str], cases: &[Case]) {
    let mut source = format!(
        "layout(local_size_x = {INVOCATIONS}) in;
        layout(binding = 0) buffer Data {{ uint rows[][{INVOCATIONS}]; }};
        void main() {{
            uint lane = gl_SubgroupInvocationID, id = gl_SubgroupID * gl_SubgroupSize + lane;
            uint x = rows[0][id];
            rows[1][id] = gl_SubgroupSize;"
    );
    for (row, (expression, _)) in (2..).zip(cases) {
        source += &format!("rows[{row}][id] = uint({expression});");
    }
    let values: [u32; INVOCATIONS] = std::array::from_fn(|id| id as u32 * 37 % 101 + 1);
    let mut rows = vec![[u32::MAX; INVOCATIONS]; cases.len() + 2];
    rows[0] = values;
    let job = Job::compute([1, 1, 1]).bind(0, Resource::storage(&rows));
    check(&TARGETS, &job, &[&glsl(Stage::Compute, extensions, &(source + "}"))], |output| {
        let rows = output.read::<[u32; INVOCATIONS]>(0);
        let size = rows[1][0] as usize;
        for ((expression, meaning), row) in cases.iter().zip(&rows[2..]) {
            for (id, &found) in row.iter().enumerate() {
                if let Some(expected) = meaning(&values[id / size * size..][..size], id % size) {
                    assert_eq!(found, expected, "{expression} in invocation {id}");
                }
            }
        }
    });
}

#[test]
fn shuffles() {
    check_cases(
        &["KHR_shader_subgroup_shuffle", "KHR_shader_subgroup_shuffle_relative"],
        &[
            ("subgroupShuffle(x, x & 3)", |x, lane| Some(x[x[lane] as usize & 3])),
            ("subgroupShuffleXor(vec2(0, x), 3).y", |x, lane| Some(x[lane ^ 3])),
            ("subgroupShuffleXor(x > 50, 1)", |x, lane| Some((x[lane ^ 1] > 50).into())),
            ("subgroupShuffleUp(x, 1)", |x, lane| Some(x[lane.checked_sub(1)?])),
            ("subgroupShuffleDown(double(x), 2)", |x, lane| x.get(lane + 2).copied()),
        ],
    );
}

#[test]
fn arithmetic() {
    check_cases(
        &["KHR_shader_subgroup_arithmetic", "KHR_shader_subgroup_clustered"],
        &[
            ("subgroupAdd(x)", |x, _| Some(x.iter().sum())),
            ("subgroupAdd(float(x))", |x, _| Some(x.iter().sum())),
            ("subgroupMul(x | 1)", |x, _| x.iter().map(|x| x | 1).reduce(u32::wrapping_mul)),
            ("subgroupMin(int(x) - 50) + 50", |x, _| x.iter().copied().min()),
            ("subgroupMax(x - 50)", |x, _| x.iter().map(|x| x.wrapping_sub(50)).max()),
            ("subgroupXor(x)", |x, _| x.iter().copied().reduce(|a, b| a ^ b)),
            ("subgroupInclusiveAdd(x)", |x, lane| Some(x[..=lane].iter().sum())),
            ("subgroupExclusiveOr(x)", |x, lane| Some(x[..lane].iter().fold(0, |a, b| a | b))),
            ("subgroupClusteredAdd(x, 4)", |x, lane| Some(x[lane & !3..][..4].iter().sum())),
            ("lane % 2 == 1 ? subgroupAdd(x) : 0", |x, lane| {
                Some(if lane % 2 == 1 { x[1..].iter().step_by(2).sum() } else { 0 })
            }),
        ],
    );
}

#[test]
fn quads() {
    check_cases(
        &["KHR_shader_subgroup_quad"],
        &[
            ("subgroupQuadBroadcast(x, 2)", |x, lane| Some(x[lane & !3 | 2])),
            ("subgroupQuadSwapHorizontal(x)", |x, lane| Some(x[lane ^ 1])),
            ("subgroupQuadSwapVertical(float(x))", |x, lane| Some(x[lane ^ 2])),
            ("subgroupQuadSwapDiagonal(uvec2(0, x)).y", |x, lane| Some(x[lane ^ 3])),
        ],
    );
}
