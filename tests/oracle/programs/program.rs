//! A program as one text: its host and its inputs are comments, so they shrink with the code.

use super::hosts;
use super::write::{self, Line, SEEDS};
use crate::error::PositionUnit;
use crate::harness::Job;
use crate::ir::interpret::{self, Setup, Standard, Stop};
use crate::ir::{self, Layout, Storage};
use crate::oracle::kit::{Case, driver_subgroup_size};
use crate::oracle::random::Random;
use crate::oracle::registers::random::{self as built, EDGES};
use crate::text::testing::{as_written, write};
use crate::{Module, Options, Translator};

/// The words of a guest's storage, here and in the programs that the builder makes.
const GUEST_WORDS: usize = 32;
const BUILT_WORDS: usize = 256;
const MOST_STEPS: u64 = 20_000;
/// After so many, a line that is still in doubt takes its last form.
const PATIENT_SURVEYS: usize = 5;

/// The words of the comments that start with a keyword.
pub fn settings<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    let comments = text.lines().filter_map(|line| line.strip_prefix("// "));
    comments.filter_map(move |line| line.strip_prefix(keyword)?.strip_prefix(' '))
}

pub fn generate(seed: u64) -> String {
    let mut random = Random::new(seed);
    let head = format!("// inputs {seed}\n{}", hosts::changes(&mut random));
    if random.one_in(24) {
        let text = head.clone() + &write(&built::build(seed).finish_as_built().unwrap());
        let (m, setup) = surveyed(&text, Standard::Practice);
        if interpret::run(&m, &setup).is_ok_and(|outcome| !outcome.took_inexact_path) {
            return text;
        }
    }
    let rows = write::drawn_rows();
    let featured = rows[seed as usize % rows.len()];
    let drafts = std::iter::repeat_with(|| write::draft(random.bits(), featured));
    { drafts }.find_map(|draft| settle(&(head.clone() + "glslgen 1\n"), draft)).unwrap()
}

fn surveyed(text: &str, standard: Standard) -> (ir::Module, Setup) {
    let m = as_written(text).unwrap_or_else(|error| panic!("{text}\nis not valid: {error}"));
    let case = with_inputs(Case::module(Module::built(m.clone())), &m, text);
    (m, setup(&case, standard))
}

/// Gives each line the first form with which the interpreter is sure of its value. A draft that
/// runs too long is given up.
fn settle(head: &str, draft: Vec<Line>) -> Option<String> {
    let (first_line, mut forms) = (head.lines().count() + 1, vec![0; draft.len()]);
    for survey in 0.. {
        let lines = draft.iter().zip(&forms).flat_map(|(line, &form)| [&line[form], "\n"]);
        let text = String::from_iter([head].into_iter().chain(lines));
        let (m, setup) = surveyed(&text, Standard::Survey);
        let doubts = match interpret::run(&m, &Setup { steps: MOST_STEPS / 10, ..setup }) {
            Ok(outcome) => outcome.doubts,
            Err(Stop::OutOfSteps) => break,
            Err(stop) => panic!("{text}\nstops: {stop:?}"),
        };
        let before = forms.clone();
        for line in doubts.iter().filter_map(|&it| PositionUnit::Line.decode(m[it].position)) {
            let index = line as usize - first_line;
            let last = draft[index].len() - 1;
            forms[index] =
                if survey < PATIENT_SURVEYS { last.min(before[index] + 1) } else { last };
        }
        if forms == before {
            return Some(text);
        }
    }
    None
}

pub fn setup(case: &Case, standard: Standard) -> Setup {
    Setup { steps: MOST_STEPS, standard, ..case.setup(driver_subgroup_size()) }
}

pub fn case(text: &str) -> Case {
    let raw = as_written(text).unwrap_or_else(|error| panic!("{error}"));
    let module = Translator::new(Options::default()).read(text.as_bytes()).unwrap();
    let job = Job::compute([1; 3]).in_shared_context();
    with_inputs(Case::module(module).job(job), &raw, text).raw(raw)
}

fn with_inputs(mut case: Case, m: &ir::Module, text: &str) -> Case {
    let seed: u64 = settings(text, "inputs").next().map_or(0, |seed| seed.parse().unwrap());
    // Each buffer has numbers of its own, which stay when another one is shrunk away.
    let floats = |slot: u32, count: usize| {
        let mut random = Random::new(seed << 8 | u64::from(slot));
        Vec::from_iter((0..count).map(|_| plain_floats(&mut random)))
    };
    let mut random = Random::new(!seed);
    let mut word = |_| if random.one_in(3) { random.pick(&EDGES) } else { random.bits() as u32 };
    case = case.uniform(SEEDS, &Vec::from_iter((0..16).map(&mut word)));
    if m.dialect == ir::Dialect::Guest {
        let is_built = m.globals.iter().all(|global| !global.storage.is_block());
        let words = floats(0, if is_built { BUILT_WORDS } else { GUEST_WORDS });
        case = case.storage(0, &words).uniform(3, &floats(3, 16));
    }
    for global in m.globals.iter().filter(|global| global.storage.is_block()) {
        let slot = global.source_binding.or(global.binding).unwrap().slot;
        let ty = m.ty(global.value);
        let open = match m.fields_of(global.layout).last().map(|field| m.layout(field.layout)) {
            Some(Layout::Array { stride, .. }) if m.traits(ty).runtime_sized => {
                stride * write::LANES
            }
            _ => 0,
        };
        let words =
            floats(slot, (m.byte_size(ty, global.layout) + open).div_ceil(16) as usize * 4 + 4);
        case = match global.storage {
            Storage::StorageBuffer => case.storage(slot, &words),
            _ if slot == SEEDS => case,
            _ => case.uniform(slot, &words),
        };
    }
    case
}

/// A word that is a normal number as two halves, as a float and as either half of a double.
fn plain_floats(random: &mut Random) -> u32 {
    let mut half =
        || (random.bits() as u32 & 0x83ff) | random.pick(&[14, 15, 15, 16, 16, 17]) << 10;
    half() << 16 | half()
}
