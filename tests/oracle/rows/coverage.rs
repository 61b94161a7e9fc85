//! Fails unless every row of the table, and every helper, has run on each driver that has it.

use std::collections::{BTreeMap, BTreeSet};

use super::helpers;
use super::registry::REGISTRY;
use crate::Target::{self, OpenGl, Vulkan};
use crate::extension::Extensions;
use crate::harness::wants_hardware;
use crate::ir::{Op, Spelling};
use crate::oracle::kit::{Case, Venue, live_rows};
use crate::support::TARGETS;

/// The best that the cases do for a row or a helper, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Nothing,
    Translated,
    Compiled,
    Nvidia,
    Mesa,
}

const BOTH: &[Target] = &TARGETS;

/// The rows, from one to another, that do not run on Mesa. Their cases give the reasons. A row
/// whose extension the target lacks needs no entry.
#[rustfmt::skip]
const EXCEPTIONS: &[(Op, Op, &[Target], Reach)] = &[
    (Op::Bindless, Op::Bindless, &[OpenGl], Reach::Nvidia),
    (Op::BeginInterlock, Op::EndInterlock, BOTH, Reach::Nvidia),
    (Op::BeginOrdering, Op::BeginOrdering, &[OpenGl], Reach::Translated),
    (Op::IsResident, Op::IsResident, BOTH, Reach::Nvidia),
    (Op::SubgroupBarrier, Op::SubgroupMemoryBarrier, &[OpenGl], Reach::Nvidia),
    (Op::BallotBit, Op::BallotBit, &[OpenGl], Reach::Nvidia),
    (Op::BallotLsb, Op::BallotMsb, &[OpenGl], Reach::Nvidia),
    (Op::Shuffle, Op::QuadSwapDiagonal, &[OpenGl], Reach::Nvidia),
    (Op::QuadAll, Op::QuadAny, &[Vulkan], Reach::Translated),
    (Op::ReduceAdd, Op::ExclusiveXor, &[OpenGl], Reach::Nvidia),
    (Op::ClusteredAdd, Op::ClusteredXor, BOTH, Reach::Nvidia),
    (Op::RealtimeClock, Op::RealtimeClock, &[OpenGl], Reach::Compiled),
    (Op::Print, Op::Print, &[Vulkan], Reach::Compiled),
];

fn required(op: Op, target: Target) -> Reach {
    let is_listed =
        |it: &&(Op, Op, &[Target], Reach)| (it.0..=it.1).contains(&op) && it.2.contains(&target);
    match (EXCEPTIONS.iter().find(is_listed), op.row().extension) {
        (Some(exception), _) => exception.3,
        (_, Some(extension)) if !Extensions::of(target).has(extension) => Reach::Nothing,
        _ => Reach::Mesa,
    }
}

fn reach(venue: Venue) -> Reach {
    match venue {
        Venue::Mesa => Reach::Mesa,
        Venue::Nvidia(_) => Reach::Nvidia,
        Venue::CompiledOnly(_) => Reach::Compiled,
        Venue::TranslatedOnly(_) => Reach::Translated,
        Venue::Interpreter | Venue::Absent => Reach::Nothing,
    }
}

fn all_cases() -> impl Iterator<Item = (&'static str, Case)> {
    let groups = REGISTRY.iter().copied().flatten();
    groups.flat_map(|(name, group)| group().into_iter().map(|case| (*name, case)))
}

#[test]
fn every_row_and_helper_runs_on_each_driver() {
    let functions = helpers::all();
    let (mut rows, mut reached) = (BTreeMap::new(), BTreeMap::new());
    for (_, case) in all_cases() {
        let as_read = BTreeSet::from_iter(case.sources().flat_map(live_rows));
        for (index, target) in TARGETS.into_iter().enumerate() {
            let reach = reach(case.venue(target));
            // A run that is compared only with the interpreter has no values of its own.
            if reach == Reach::Nothing || reach >= Reach::Nvidia && !case.has_expectations() {
                continue;
            }
            let raise = |best: &mut Reach| *best = reach.max(*best);
            let stage = case.translate(target).swap_remove(0);
            for &op in as_read.union(&live_rows(&stage.lowered)) {
                raise(rows.entry((op, index)).or_insert(reach));
            }
            for function in helpers::declared(&functions, stage.shader.glsl()) {
                raise(reached.entry((function, index)).or_insert(reach));
            }
        }
    }
    let mut faults = Vec::new();
    for (index, target) in TARGETS.into_iter().enumerate() {
        for op in Op::ALL {
            let (found, required) =
                (*rows.get(&(op, index)).unwrap_or(&Reach::Nothing), required(op, target));
            if found != required && required != Reach::Nothing {
                faults.push(format!(
                    "{target:?}: the row {} reaches {found:?}, not {required:?}",
                    op.row().name
                ));
            }
        }
        let is_needed = |function: &&helpers::Function| {
            let calls =
                |op: &Op| matches!(op.row().spelling, Spelling::Helper(it) if it == function.name);
            Op::ALL.into_iter().find(calls).is_none_or(|op| required(op, target) != Reach::Nothing)
        };
        let needed = functions.iter().filter(is_needed);
        for function in needed.filter(|&it| reached.get(&(it, index)) < Some(&Reach::Nvidia)) {
            faults.push(format!("{target:?}: the helper {function} never runs"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs an NVIDIA GPU and GLSLGEN_TEST_DEVICE=hardware"]
fn hardware() {
    assert!(wants_hardware(), "set GLSLGEN_TEST_DEVICE=hardware");
    let mut failed = Vec::new();
    for (group, case) in all_cases() {
        for target in
            TARGETS.into_iter().filter(|&target| reach(case.venue(target)) == Reach::Nvidia)
        {
            let alone = case.clone().on_both(Venue::Absent).on(target, case.venue(target));
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| alone.check()));
            let label = format!("{group} {:?} on {target:?}", case.name);
            println!("{label}: {}", if outcome.is_ok() { "ok" } else { "FAILED" });
            failed.extend(outcome.err().map(|_| label));
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn a_row_counts_only_where_its_result_leaves_the_shader() {
    let source = "glslgen 1
        storage_buffer data: f32[] binding(0)
        entry compute main workgroup(1) {
            let unused = sin(data[0])
            var unread = cos(data[0])
            var read = tan(data[0])
            data[1] = read
        }";
    let rows = live_rows(&crate::text::testing::as_written(source).unwrap());
    assert_eq!([Op::Sin, Op::Cos, Op::Tan].map(|op| rows.contains(&op)), [false, false, true]);
}
