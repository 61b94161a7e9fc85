//! Subgroup operations with some lanes inactive: on the drivers at their size, and in the
//! interpreter at every size.

use super::source::compute;
use crate::Target;
use crate::oracle::kit::{Case, Venue, Want, driver_subgroup_size, register};

register!(with_arb_forms, ballots, exchanges, scans, clusters, floats, quad_votes);

pub(super) const NO_KHR: &str = "Mesa's OpenGL has no KHR subgroups";

const INVOCATIONS: u32 = 128;
const UNTOUCHED: u32 = 0xdead_beef;

/// Of both signs, with the extremes among them.
fn value(id: u32) -> u32 {
    match id % 19 {
        4 => 0x8000_0000,
        11 => 0x7fff_ffff,
        _ => (id * 37 % 23).wrapping_sub(6),
    }
}

fn is_active(id: u32) -> bool {
    !id.is_multiple_of(5)
}

/// One invocation's view of its subgroup.
struct Lane {
    base: u32,
    own: u32,
    size: u32,
}

impl Lane {
    fn active(&self) -> impl Iterator<Item = u32> {
        (0..self.size).filter(|lane| is_active(self.base + lane))
    }

    fn read(&self, lane: u32) -> Option<u32> {
        (lane < self.size && is_active(self.base + lane)).then(|| value(self.base + lane))
    }

    fn values(&self) -> impl Iterator<Item = u32> {
        self.active().filter_map(|lane| self.read(lane))
    }

    fn odd(&self) -> impl Iterator<Item = u32> {
        self.active().filter(|&lane| value(self.base + lane) % 2 == 1)
    }

    /// The four words of a mask, folded as the shader's `fold` does.
    fn mask(&self, has: impl Fn(u32) -> bool) -> Option<u32> {
        let bits = (0..self.size).filter(|&lane| has(lane));
        Some(bits.fold(0, |sum, lane| {
            sum.wrapping_add((1u32 << (lane % 32)).wrapping_mul(2 * (lane / 32) + 1))
        }))
    }
}

/// An expression of `x` and `odd`, and its value where that is defined.
type Row = (String, Box<dyn Fn(&Lane) -> Option<u32>>);

fn row(expression: &str, meaning: impl Fn(&Lane) -> Option<u32> + 'static) -> Row {
    (expression.into(), Box::new(meaning))
}

/// The first case is for the drivers. `lane` and `id` are from a subgroup's first local index.
fn cases(rows: &[Row], opengl: Venue, vulkan: Venue) -> Vec<Case> {
    let statements = (0..)
        .zip(rows)
        .map(|(index, row): (u32, _)| format!("results[{index}][id] = uint({});\n", row.0));
    let source = format!(
        "layout(local_size_x = {INVOCATIONS}) in;
        layout(binding = 0) buffer Results {{ uint results[][{INVOCATIONS}]; }};
        layout(binding = 1) buffer Values {{ uint values[]; }};
        uint fold(uvec4 mask) {{ return mask.x + 3 * mask.y + 5 * mask.z + 7 * mask.w; }}
        void main() {{
            uint id = gl_LocalInvocationIndex, x = values[id];
            bool odd = (x & 1) == 1;
            if (id % 5 != 0) {{ {} }}
        }}",
        String::from_iter(statements)
    );
    let features =
        ["vote", "ballot", "arithmetic", "shuffle", "shuffle_relative", "quad", "clustered"];
    let extensions = features.map(|feature| format!("KHR_shader_subgroup_{feature}"));
    let case = compute(&extensions.each_ref().map(String::as_str), &source)
        .storage(0, &vec![UNTOUCHED; rows.len() * INVOCATIONS as usize])
        .storage(1, &Vec::from_iter((0..INVOCATIONS).map(value)));
    let at_size = |size: u32| {
        let expected = rows.iter().flat_map(|(_, meaning)| {
            (0..INVOCATIONS).map(move |id| match is_active(id) {
                true => meaning(&Lane { base: id - id % size, own: id % size, size })
                    .map_or(Want::Any, Want::Bits),
                false => Want::Bits(UNTOUCHED),
            })
        });
        case.clone().named(format!("{size} lanes")).subgroup_sizes(&[size]).expect_in(0, expected)
    };
    let interpreted =
        |size, target| at_size(size).on_both(Venue::Absent).on(target, Venue::Interpreter);
    vec![
        at_size(driver_subgroup_size()).on(Target::OpenGl, opengl).on(Target::Vulkan, vulkan),
        interpreted(4, Target::Vulkan),
        // The most that ARB ballot has.
        interpreted(64, Target::OpenGl),
        interpreted(128, Target::Vulkan),
    ]
}

/// Some rows that OpenGL takes as ARB's.
fn with_arb_forms() -> Vec<Case> {
    let count = |lanes: &mut dyn Iterator<Item = u32>| Some(lanes.count() as u32);
    let is_small = |x: u32| x < 15;
    let rows = [
        row("gl_SubgroupSize * 1000 + gl_SubgroupInvocationID", |l| Some(l.size * 1000 + l.own)),
        row("fold(gl_SubgroupEqMask)", |l| l.mask(|lane| lane == l.own)),
        row("fold(gl_SubgroupLtMask)", |l| l.mask(|lane| lane < l.own)),
        row("fold(gl_SubgroupLeMask)", |l| l.mask(|lane| lane <= l.own)),
        row("gl_SubgroupGtMask.x & 15", |l| l.mask(|lane| lane > l.own && lane < 4)),
        row("gl_SubgroupGeMask.x & 15", |l| l.mask(|lane| lane >= l.own && lane < 4)),
        row("subgroupElect()", |l| Some((l.active().next() == Some(l.own)).into())),
        row("subgroupAll(x < 15 || id < 32)", move |l| {
            Some(l.active().all(|it| is_small(value(l.base + it)) || l.base + it < 32).into())
        }),
        row("subgroupAny(id == 41 || id == 70)", |l| {
            Some(l.active().any(|it| l.base + it == 41).into())
        }),
        row("subgroupAllEqual(id < 38)", |l| {
            Some(l.active().all(|it| (l.base + it < 38) == (l.base + l.own < 38)).into())
        }),
        row("subgroupAllEqual(uvec2(1, id / 44))", |l| {
            Some(l.active().all(|it| (l.base + it) / 44 == (l.base + l.own) / 44).into())
        }),
        row("fold(subgroupBallot(odd))", |l| l.mask(|lane| l.odd().any(|it| it == lane))),
        row("subgroupBroadcast(x, 2)", |l| l.read(2)),
        row("subgroupBroadcastFirst(ivec2(0, x)).y", |l| l.values().next()),
        row("subgroupBallotBitCount(subgroupBallot(odd))", move |l| count(&mut l.odd())),
        row("subgroupBallotInclusiveBitCount(subgroupBallot(odd))", move |l| {
            count(&mut l.odd().filter(|&it| it <= l.own))
        }),
        row("subgroupBallotExclusiveBitCount(subgroupBallot(odd))", move |l| {
            count(&mut l.odd().filter(|&it| it < l.own))
        }),
        row("subgroupInverseBallot(uvec4(6, 1, 0, 2))", |l| {
            Some([1, 2, 32, 97].contains(&l.own).into())
        }),
    ];
    let mut cases = cases(&rows, Venue::Mesa, Venue::Mesa);
    let khr = cases[0].clone().host(|host| host.without_extension("GL_ARB_shader_ballot"));
    cases.push(khr.on(Target::OpenGl, Venue::Nvidia(NO_KHR)).on(Target::Vulkan, Venue::Absent));
    cases
}

fn ballots() -> Vec<Case> {
    let rows = [
        row("gl_NumSubgroups * 1000 + gl_SubgroupID", |l| {
            Some(INVOCATIONS / l.size * 1000 + l.base / l.size)
        }),
        row("subgroupBallotBitExtract(subgroupBallot(odd), id % 3)", |l| {
            Some(l.odd().any(|it| it == (l.base + l.own) % 3).into())
        }),
        row("subgroupBallotFindLSB(subgroupBallot(odd))", |l| l.odd().min()),
        row("subgroupBallotFindMSB(subgroupBallot(odd))", |l| l.odd().max()),
    ];
    let mut cases = cases(&rows, Venue::Nvidia(NO_KHR), Venue::Mesa);
    // Made of ARB's ballot, with the high word that no driver here fills.
    let features = ["GL_KHR_shader_subgroup_basic", "GL_KHR_shader_subgroup_ballot"];
    let without_khr = move |host| features.into_iter().fold(host, crate::Host::without_extension);
    cases.push(cases[2].clone().host(without_khr));
    cases
}

fn exchanges() -> Vec<Case> {
    let rows = [
        row("subgroupShuffle(x, x & 3)", |l| l.read(value(l.base + l.own) & 3)),
        row("subgroupShuffleXor(uvec2(0, x), 3).y", |l| l.read(l.own ^ 3)),
        row("subgroupShuffleUp(x, 1)", |l| l.read(l.own.checked_sub(1)?)),
        row("subgroupShuffleDown(x, 2)", |l| l.read(l.own + 2)),
        row("subgroupQuadBroadcast(x, 1)", |l| l.read(l.own & !3 | 1)),
        row("subgroupQuadSwapHorizontal(x)", |l| l.read(l.own ^ 1)),
        row("subgroupQuadSwapVertical(odd)", |l| Some(l.read(l.own ^ 2)? & 1)),
        row("subgroupQuadSwapDiagonal(int(x))", |l| l.read(l.own ^ 3)),
    ];
    cases(&rows, Venue::Nvidia(NO_KHR), Venue::Mesa)
}

/// An operation, its operand as an expression and as bits, its identity, and what it does.
type Join = (&'static str, &'static str, fn(u32) -> u32, u32, fn(u32, u32) -> u32);

const JOINS: [Join; 9] = [
    ("Add", "x", |x| x, 0, u32::wrapping_add),
    ("Add", "float(x & 255)", |x| x & 255, 0, u32::wrapping_add),
    ("Mul", "x | 1", |x| x | 1, 1, u32::wrapping_mul),
    ("Min", "int(x)", |x| x, i32::MAX as u32, |a, b| (a as i32).min(b as i32) as u32),
    ("Min", "x", |x| x, u32::MAX, u32::min),
    ("Max", "int(x)", |x| x, i32::MIN as u32, |a, b| (a as i32).max(b as i32) as u32),
    ("And", "~(1u << (x & 31))", |x| !(1 << (x & 31)), !0, |a, b| a & b),
    ("Or", "1u << (x & 31)", |x| 1 << (x & 31), 0, |a, b| a | b),
    ("Xor", "x", |x| x, 0, |a, b| a ^ b),
];

/// `takes` says whether an invocation's result includes another lane.
fn joined(form: &str, more: &str, takes: fn(u32, u32) -> bool) -> [Row; 9] {
    JOINS.map(|(name, operand, bits, identity, join)| {
        row(&format!("subgroup{form}{name}({operand}{more})"), move |l| {
            let taken = l.active().filter(|&lane| takes(l.own, lane));
            Some(taken.map(|lane| bits(value(l.base + lane))).fold(identity, join))
        })
    })
}

fn scans() -> Vec<Case> {
    let rows = [
        joined("", "", |_, _| true),
        joined("Inclusive", "", |own, lane| lane <= own),
        joined("Exclusive", "", |own, lane| lane < own),
    ];
    cases(&Vec::from_iter(rows.into_iter().flatten()), Venue::Nvidia(NO_KHR), Venue::Mesa)
}

fn clusters() -> Vec<Case> {
    let rows = joined("Clustered", ", 4", |own, lane| own / 4 == lane / 4);
    cases(&rows, Venue::Nvidia(NO_KHR), Venue::Nvidia("lavapipe has no clustered operations"))
}

/// Floats keep their bits between lanes, and scans start from the infinities.
fn floats() -> Vec<Case> {
    const EDGES: [f32; 6] = [-0.0, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, f32::NAN];
    let edges = EDGES.map(|edge| format!("{}u", edge.to_bits())).join(", ");
    let edge = |count: u32| format!("uintBitsToFloat(uint[]({edges})[x % {count}])");
    let moved = |function: &str, source: fn(u32) -> u32| {
        row(&format!("floatBitsToUint({})", function.replace('#', &edge(6))), move |l| {
            Some(EDGES[l.read(source(l.own))? as usize % 6].to_bits())
        })
    };
    let scanned = |name: &str, identity: f32, join: fn(f32, f32) -> f32| {
        row(&format!("floatBitsToUint(subgroupExclusive{name}({}))", edge(5)), move |l| {
            let before = l.active().filter(|&lane| lane < l.own);
            let numbers = before.map(|lane| EDGES[value(l.base + lane) as usize % 5]);
            Some(numbers.fold(identity, join).to_bits())
        })
    };
    let rows = [
        moved("subgroupShuffleXor(#, 1)", |own| own ^ 1),
        moved("subgroupQuadSwapVertical(#)", |own| own ^ 2),
        scanned("Min", f32::INFINITY, f32::min),
        scanned("Max", f32::NEG_INFINITY, f32::max),
        row("subgroupAllEqual(uintBitsToFloat(x << 31))", |_| Some(1)),
        row("subgroupXor(odd)", |l| Some(l.odd().count() as u32 % 2)),
        row("subgroupExclusiveAnd(odd)", |l| {
            let before = |lane: &u32| *lane < l.own;
            Some((l.odd().filter(before).count() == l.active().filter(before).count()).into())
        }),
    ];
    cases(&rows, Venue::Nvidia(NO_KHR), Venue::Mesa)
}

fn quad_votes() -> Vec<Case> {
    let source = "glslgen 1
        storage_buffer data: u32[] binding(0)
        entry compute main workgroup(12) {
            ref word = data[gl_LocalInvocationIndex]
            let is_set = word != 0
            word = select(quad_all(is_set), 10u, 0u) + select(quad_any(is_set), 1u, 0u)
        }";
    let case = Case::text(source)
        .on(Target::OpenGl, Venue::Absent)
        .on(Target::Vulkan, Venue::TranslatedOnly("glslang 12 has no GL_EXT_shader_quad_control"))
        .storage(0, &[[0u32; 4], [0, 0, 1, 0], [1; 4]])
        .expect(0, &[[0u32; 4], [1; 4], [11; 4]]);
    vec![case]
}
