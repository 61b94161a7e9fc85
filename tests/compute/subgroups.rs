//! Subgroup operations. Mesa's OpenGL has only those with an ARB form.

use std::ops::Range;

use glslgen::Target;

use crate::support::{TARGETS, run};
use crate::words::{UNTOUCHED, glsl, job};

const INVOCATIONS: u32 = 64;

/// One invocation's view. Every third invocation is inactive.
struct Lane {
    id: u32,
    subgroup: Range<u32>,
}

fn value(id: u32) -> u32 {
    id * 37 % 23 + 1
}

fn is_active(id: u32) -> bool {
    !id.is_multiple_of(3)
}

impl Lane {
    fn active(&self) -> impl Iterator<Item = u32> {
        self.subgroup.clone().filter(|&id| is_active(id))
    }

    fn values(&self) -> impl Iterator<Item = u32> {
        self.active().map(value)
    }

    fn index(&self) -> u32 {
        self.id - self.subgroup.start
    }

    /// Of the lanes with an odd value.
    fn ballot(&self) -> u32 {
        self.active().map(|id| (value(id) & 1) << (id - self.subgroup.start)).sum()
    }

    fn read(&self, index: u32) -> Option<u32> {
        let id = self.subgroup.start.wrapping_add(index);
        (self.subgroup.contains(&id) && is_active(id)).then(|| value(id))
    }
}

/// An expression of `x` and `odd`, and its value where that is defined.
type Case = (&'static str, fn(&Lane) -> Option<u32>);

fn check_cases(targets: &[Target], cases: &[Case]) {
    let features = ["vote", "ballot", "arithmetic", "shuffle", "shuffle_relative", "quad"];
    let mut source = features
        .map(|name| format!("#extension GL_KHR_shader_subgroup_{name} : require\n"))
        .concat();
    source += "void main() { o[id] = gl_SubgroupSize; uint x = i[id]; bool odd = (x & 1) == 1; if (id % 3 != 0) {\n";
    for (n, (expression, _)) in (1..).zip(cases) {
        source += &format!("o[{n} * {INVOCATIONS} + id] = uint({expression});\n");
    }
    let job =
        job(&Vec::from_iter((0..INVOCATIONS).map(value)), (cases.len() + 1) * INVOCATIONS as usize);
    for spirv in glsl(INVOCATIONS, &(source + "} }")).plain_and_optimized() {
        for &target in targets {
            let run = run(target, &job, &[&spirv]);
            let output = run.read::<[u32; INVOCATIONS as usize]>(1);
            let size = output[0][0];
            let mut wrong = Vec::new();
            for ((expression, meaning), found) in cases.iter().zip(&output[1..]) {
                wrong.extend((0..).zip(found).find_map(|(id, &found)| {
                    let lane = Lane { id, subgroup: id / size * size..(id / size + 1) * size };
                    let expected = if is_active(id) { meaning(&lane)? } else { UNTOUCHED };
                    (found != expected)
                        .then(|| format!("{expression} is {found} in {id}, not {expected}"))
                }));
            }
            assert!(wrong.is_empty(), "on {target:?}: {wrong:?}");
        }
    }
}

#[test]
fn votes_ballots_and_broadcasts() {
    check_cases(
        &TARGETS,
        &[
            ("gl_SubgroupInvocationID", |l| Some(l.index())),
            ("gl_SubgroupEqMask.x", |l| Some(1 << l.index())),
            ("gl_SubgroupLtMask.x", |l| Some((1 << l.index()) - 1)),
            ("gl_SubgroupGeMask.x & 15", |l| Some(!0 << l.index() & 15)),
            ("subgroupElect()", |l| Some((l.active().next() == Some(l.id)).into())),
            ("subgroupAll(x > 2)", |l| Some(l.values().all(|x| x > 2).into())),
            ("subgroupAny(x > 21)", |l| Some(l.values().any(|x| x > 21).into())),
            ("subgroupAllEqual(uvec2(1, x > 2))", |l| Some(l.values().all(|x| x > 2).into())),
            ("subgroupAllEqual(x > 2)", |l| Some(l.values().all(|x| x > 2).into())),
            ("subgroupBallot(odd).x", |l| Some(l.ballot())),
            ("subgroupBroadcast(x, 2)", |l| l.read(2)),
            // Floats abort Mesa 22.3 here, with the original SPIR-V too.
            ("subgroupBroadcastFirst(ivec2(0, x)).y", |l| l.values().next()),
            ("subgroupBroadcastFirst(odd)", |l| l.values().next().map(|x| x & 1)),
            ("subgroupBallotBitCount(subgroupBallot(odd))", |l| Some(l.ballot().count_ones())),
            ("subgroupBallotInclusiveBitCount(subgroupBallot(odd))", |l| {
                Some((l.ballot() << (31 - l.index())).count_ones())
            }),
            ("subgroupBallotExclusiveBitCount(subgroupBallot(odd))", |l| {
                Some((l.ballot() & !(!0 << l.index())).count_ones())
            }),
            ("subgroupInverseBallot(uvec4(6, 0, 0, 0))", |l| Some(6 >> l.index() & 1)),
        ],
    );
}

#[test]
fn reductions_shuffles_and_quads_on_vulkan() {
    check_cases(
        &[Target::Vulkan],
        &[
            ("gl_SubgroupID", |l| Some(l.id / l.subgroup.len() as u32)),
            ("subgroupAdd(x)", |l| Some(l.values().sum())),
            ("subgroupAdd(float(x))", |l| Some(l.values().sum())),
            ("subgroupMul(x)", |l| l.values().reduce(u32::wrapping_mul)),
            ("subgroupMin(int(x) - 9) + 9", |l| l.values().min()),
            ("subgroupMax(x - 9)", |l| l.values().map(|x| x.wrapping_sub(9)).max()),
            ("subgroupAnd(x | 6)", |l| l.values().map(|x| x | 6).reduce(|a, b| a & b)),
            ("subgroupOr(x)", |l| l.values().reduce(|a, b| a | b)),
            ("subgroupXor(x)", |l| l.values().reduce(|a, b| a ^ b)),
            ("subgroupInclusiveAdd(x)", |l| {
                Some(l.active().filter(|&id| id <= l.id).map(value).sum())
            }),
            ("subgroupExclusiveMax(x)", |l| {
                l.active().filter(|&id| id < l.id).map(value).max().or(Some(0))
            }),
            ("subgroupShuffle(x, x & 3)", |l| l.read(value(l.id) & 3)),
            ("subgroupShuffleXor(x, 1)", |l| l.read(l.index() ^ 1)),
            ("subgroupShuffleUp(x, 1)", |l| l.read(l.index().wrapping_sub(1))),
            ("subgroupShuffleDown(x, 2)", |l| l.read(l.index() + 2)),
            ("subgroupQuadBroadcast(x, 1)", |l| l.read(l.index() & !3 | 1)),
            ("subgroupQuadSwapHorizontal(x)", |l| l.read(l.index() ^ 1)),
            ("subgroupQuadSwapVertical(x)", |l| l.read(l.index() ^ 2)),
            ("subgroupQuadSwapDiagonal(x)", |l| l.read(l.index() ^ 3)),
            ("subgroupBallotFindLSB(subgroupBallot(odd))", |l| {
                (l.ballot() != 0).then(|| l.ballot().trailing_zeros())
            }),
            ("subgroupBallotFindMSB(subgroupBallot(odd))", |l| l.ballot().checked_ilog2()),
            ("subgroupBallotBitExtract(subgroupBallot(odd), 2)", |l| Some(l.ballot() >> 2 & 1)),
        ],
    );
}
