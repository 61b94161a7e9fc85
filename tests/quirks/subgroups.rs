//! Subgroup operations on hosts that have only a part of them.

use std::ops::Range;

use glslgen::{Options, Target};

use crate::harness::{Stage, wants_hardware};
use crate::scaffold::*;
use crate::support::TARGETS;

const INVOCATIONS: u32 = 64;

pub const KHR: [&str; 8] = [
    "GL_KHR_shader_subgroup_basic",
    "GL_KHR_shader_subgroup_ballot",
    "GL_KHR_shader_subgroup_shuffle",
    "GL_KHR_shader_subgroup_vote",
    "GL_KHR_shader_subgroup_shuffle_relative",
    "GL_KHR_shader_subgroup_arithmetic",
    "GL_KHR_shader_subgroup_clustered",
    "GL_KHR_shader_subgroup_quad",
];
pub const ARB: [&str; 2] = ["GL_ARB_shader_ballot", "GL_ARB_shader_group_vote"];

/// Without the operations on types that are not 32 bits wide.
const TYPES: [&str; 4] = [
    "GL_EXT_shader_subgroup_extended_types_int8",
    "GL_EXT_shader_subgroup_extended_types_int16",
    "GL_EXT_shader_subgroup_extended_types_int64",
    "GL_EXT_shader_subgroup_extended_types_float16",
];

/// ARB's two, ARB's ballot alone, and KHR's ballot and shuffle alone.
fn hosts() -> Vec<Options> {
    let little_of_khr = [&KHR[3..], &ARB, &TYPES].concat();
    let mut hosts = vec![
        lacking(Target::OpenGl, &KHR),
        lacking(Target::OpenGl, &[&KHR[..], &ARB[1..]].concat()),
        lacking(Target::Vulkan, &little_of_khr),
    ];
    hosts.extend(wants_hardware().then(|| lacking(Target::OpenGl, &little_of_khr)));
    hosts
}

/// One invocation's view. Every third invocation is inactive.
struct Lane {
    index: u32,
    subgroup: Range<u32>,
}

fn value(id: u32) -> u32 {
    id * 37 % 23 + 1
}

impl Lane {
    fn read(&self, index: u32) -> Option<u32> {
        let id = self.subgroup.start.checked_add(index)?;
        (self.subgroup.contains(&id) && id % 3 != 0).then(|| value(id))
    }

    fn among(&self, lanes: Range<u32>) -> impl Iterator<Item = u32> {
        lanes.filter_map(|index| self.read(index))
    }

    fn all(&self) -> impl Iterator<Item = u32> {
        self.among(0..INVOCATIONS)
    }

    fn odd_lanes(&self) -> impl Iterator<Item = u32> {
        (0..INVOCATIONS).filter(|&index| self.read(index).is_some_and(|x| x & 1 == 1))
    }
}

/// An expression of `x` and `odd`, and its value where that is defined.
type Case = (&'static str, fn(&Lane) -> Option<u32>);

fn source_of(body: &str) -> crate::support::Spirv {
    let all = [&KHR[..], &TYPES, &["GL_EXT_shader_explicit_arithmetic_types"]].concat();
    kernel(INVOCATIONS, &Vec::from_iter(all.iter().map(|name| &name[3..])), body)
}

fn check_cases(cases: &[Case]) {
    let mut body = String::from(
        "void main() { o[id] = gl_SubgroupSize; uint x = i[id]; bool odd = x % 2 == 1; if (id % 3 != 0) {",
    );
    for (row, (expression, _)) in (1..).zip(cases) {
        body += &format!("o[{row} * {INVOCATIONS} + id] = uint({expression});\n");
    }
    let source = source_of(&(body + "} }")).bytes();
    let input = Vec::from_iter((0..INVOCATIONS).map(value));
    let job = kernel_job(&input, (cases.len() + 1) * INVOCATIONS as usize);
    for options in hosts() {
        let run = dispatch(&job, &source, &options);
        assert!(codes(&run.shaders[0]).is_empty());
        let rows = run.read::<[u32; INVOCATIONS as usize]>(1);
        let size = rows[0][0];
        for ((expression, meaning), row) in cases.iter().zip(&rows[1..]) {
            for (id, &found) in (0..).zip(row).filter(|(id, _)| id % 3 != 0) {
                let lane =
                    Lane { index: id % size, subgroup: id / size * size..(id / size + 1) * size };
                assert_eq!(found, meaning(&lane).unwrap_or(found), "{expression} in {id}");
            }
        }
    }
}

#[test]
fn votes_and_ballots() {
    check_cases(&[
        ("subgroupAll(x > 2)", |l| Some(l.all().all(|x| x > 2).into())),
        ("subgroupAny(x > 21)", |l| Some(l.all().any(|x| x > 21).into())),
        ("subgroupAllEqual(x > 2)", |l| Some(l.all().all(|x| x > 2).into())),
        ("subgroupAllEqual(uvec2(1, x > 2))", |l| Some(l.all().all(|x| x > 2).into())),
        ("subgroupAllEqual(uint64_t(x > 2) << 40)", |l| Some(l.all().all(|x| x > 2).into())),
        ("subgroupBallotFindLSB(subgroupBallot(odd))", |l| l.odd_lanes().next()),
        ("subgroupBallotFindMSB(subgroupBallot(odd))", |l| l.odd_lanes().last()),
        ("subgroupBallotBitExtract(subgroupBallot(odd), 2)", |l| {
            Some(l.odd_lanes().any(|it| it == 2).into())
        }),
    ]);
}

#[test]
fn shuffles_and_quads() {
    check_cases(&[
        ("subgroupShuffle(x, x & 3)", |l| l.read(l.read(l.index)? & 3)),
        ("subgroupShuffleXor(vec2(0, x), 3).y", |l| l.read(l.index ^ 3)),
        ("subgroupShuffleUp(odd, 1)", |l| Some(l.read(l.index.checked_sub(1)?)? & 1)),
        ("subgroupShuffleDown(double(x), 2)", |l| l.read(l.index + 2)),
        ("subgroupShuffleXor(int16_t(-x), 1) + 100", |l| Some(100 - l.read(l.index ^ 1)?)),
        ("subgroupBroadcast(i64vec2(0, int64_t(x) << 31), 2).y >> 31", |l| l.read(2)),
        ("subgroupBroadcastFirst(float16_t(x))", |l| l.all().next()),
        ("subgroupQuadBroadcast(x, 1)", |l| l.read(l.index & !3 | 1)),
        ("subgroupQuadSwapHorizontal(x)", |l| l.read(l.index ^ 1)),
        ("subgroupQuadSwapVertical(x)", |l| l.read(l.index ^ 2)),
        ("subgroupQuadSwapDiagonal(x)", |l| l.read(l.index ^ 3)),
    ]);
}

#[test]
fn reductions_and_scans() {
    check_cases(&[
        ("subgroupAdd(x)", |l| Some(l.all().sum())),
        ("subgroupAdd(vec2(1, x)).y", |l| Some(l.all().sum())),
        ("subgroupAdd(uint64_t(x) << 31) >> 31", |l| Some(l.all().sum())),
        ("subgroupMul(x | 1)", |l| l.all().map(|x| x | 1).reduce(u32::wrapping_mul)),
        ("subgroupMin(int(x) - 9) + 9", |l| l.all().min()),
        ("subgroupMax(x - 9)", |l| l.all().map(|x| x.wrapping_sub(9)).max()),
        ("-subgroupMax(-float(x))", |l| l.all().min()),
        ("subgroupAnd(x | 6)", |l| l.all().map(|x| x | 6).reduce(|a, b| a & b)),
        ("subgroupAnd(x > 2)", |l| Some(l.all().all(|x| x > 2).into())),
        ("subgroupXor(odd)", |l| Some(l.odd_lanes().count() as u32 & 1)),
        ("subgroupInclusiveAdd(x)", |l| Some(l.among(0..l.index + 1).sum())),
        ("subgroupInclusiveOr(x)", |l| l.among(0..l.index + 1).reduce(|a, b| a | b)),
        ("subgroupExclusiveMin(int(x))", |l| l.among(0..l.index).min().or(Some(i32::MAX as u32))),
        ("subgroupExclusiveMax(int8_t(x)) + 128", |l| {
            Some(l.among(0..l.index).max().map_or(0, |x| x + 128))
        }),
        ("subgroupClusteredAdd(x, 4)", |l| Some(l.among(l.index & !3..(l.index | 3) + 1).sum())),
        ("subgroupClusteredMax(x, 2)", |l| l.among(l.index & !1..(l.index | 1) + 1).max()),
    ]);
}

/// The rows of this workgroup do not fill Mesa's subgroups, so a division would not number them.
#[test]
fn arb_subgroups_get_numbers_and_barriers() {
    let source = "layout(local_size_x = 12, local_size_y = 4) in;
        layout(binding = 1) buffer Output { uvec4 o[]; };
        shared uint leaders[48];
        void main() {
            if (subgroupElect()) { leaders[gl_SubgroupID] = gl_LocalInvocationIndex; }
            subgroupBarrier();
            o[gl_LocalInvocationIndex] = uvec4(gl_SubgroupID, gl_NumSubgroups,
                subgroupBroadcastFirst(gl_LocalInvocationIndex), leaders[gl_SubgroupID]);
        }";
    for source in forms(&glsl(Stage::Compute, &[&KHR[1][3..]], source)) {
        let run = dispatch(&kernel_job(&[0], 4 * 48), &source, &lacking(Target::OpenGl, &KHR));
        let found = run.read::<[u32; 4]>(1);
        let leaders = std::collections::BTreeSet::from_iter(found.iter().map(|it| it[2]));
        assert!(leaders.len() > 1);
        for &row in &found {
            let number = leaders.range(..row[2]).count() as u32;
            assert_eq!(row, [number, leaders.len() as u32, row[2], row[2]]);
        }
    }
}

#[test]
fn a_host_with_only_khr_gets_khr() {
    let source =
        source_of("void main() { o[id] = subgroupBallot(subgroupAny(i[id] > 0)).x; }").bytes();
    for lost in [&ARB[..], &["GL_ARB_gpu_shader_int64"]] {
        let shader = emit(&source, &lacking(Target::OpenGl, lost));
        assert!(!shader.glsl().contains("ARB"), "{}", shader.glsl());
        crate::harness::glslang::check(Stage::Compute, shader.glsl()).unwrap();
    }
}

#[test]
fn votes_need_no_ballot() {
    let source = source_of(
        "void main() { o[id] = uint(subgroupAny(id % 4 == 1)) + 2 * uint(subgroupAll(id % 4 == 1)); }",
    );
    let options = lacking(Target::OpenGl, &[&KHR[..], &ARB[..1]].concat());
    assert_eq!(dispatch(&kernel_job(&[0], 64), &source.bytes(), &options).read::<u32>(1), [1; 64]);
}

#[test]
fn a_host_with_too_little_refuses_and_names_what_it_lacks() {
    let cases = [
        ("subgroupBallot(id > 1).x", KHR[1]),
        ("subgroupShuffle(id, i[id])", KHR[2]),
        ("uint(subgroupAny(id > 1))", KHR[3]),
        ("subgroupAdd(id)", KHR[5]),
        ("subgroupQuadSwapVertical(id)", KHR[7]),
    ];
    for (expression, extension) in cases {
        let source = source_of(&format!("void main() {{ o[id] = {expression}; }}")).bytes();
        for (target, kept) in TARGETS.into_iter().flat_map(|target| [(target, 0), (target, 1)]) {
            let options = lacking(target, &[&KHR[kept..], &ARB].concat());
            assert_refused(&source, &options, &[extension, " at word "]);
        }
    }
}
