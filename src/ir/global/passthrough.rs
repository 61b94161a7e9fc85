//! What the stage before a passthrough shader has to know of it.

use std::ops::Range;

use super::words::VaryingWords;
use crate::ir::{
    Builtin, Global, ModeFlags, Module, Op, Primitive, Qualifiers, Storage, Value, Varying,
};
use crate::{OutputSource, Stage, VaryingSet};

/// What decides whether a passthrough shader can be native.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PassthroughFacts {
    pub input: Option<Primitive>,
    /// The extension can say all that the shader does.
    pub fits_extension: bool,
    /// The mask leaves out a part of an input at a location.
    pub withholds_components: bool,
    mask: Option<VaryingSet>,
    /// A [`bit`] for each member of `gl_PerVertex`.
    passed: u8,
    read: u8,
}

fn bit(builtin: Option<Builtin>) -> u8 {
    builtin.filter(|it| it.is_per_vertex()).map_or(0, |builtin| 1 << builtin as u8)
}

pub(crate) fn is_passed(varying: &Varying) -> bool {
    varying.qualifiers.contains(Qualifiers::PASSTHROUGH)
}

/// The words of a passed input that the mask lets through. One that it does not touch goes whole.
pub(crate) fn passed_words(mask: Option<&VaryingSet>, input: &VaryingWords) -> Vec<bool> {
    let is_in_mask = |index| {
        let component = mask.zip(input.component(index));
        component
            .is_some_and(|(mask, (source, at))| at < 8 && mask.components(source) >> at & 1 != 0)
    };
    let is_touched = input.indices().any(is_in_mask);
    input.indices().map(|index| !is_touched || is_in_mask(index)).collect()
}

impl PassthroughFacts {
    /// `None` unless the selected entry point passes through, natively or not.
    pub fn of(m: &Module) -> Option<Self> {
        m.passthrough_facts.or_else(|| Self::survey(m))
    }

    /// No pass may have run since the entry point was selected, or the facts would depend on the
    /// request, and two stages could disagree.
    fn survey(m: &Module) -> Option<Self> {
        if m.entry().stage != Stage::Geometry || !m.is_passthrough() {
            return None;
        }
        let (modes, mut mask) = (m.entry().modes, m.passthrough_mask);
        let declared = &m.operands[m.entry().interface.range()];
        let declared = Vec::from_iter(declared.iter().filter_map(|&value| m.as_global(value)));
        let (mut passed, mut withholds_components, mut withholds_builtins) = (0, false, false);
        let (mut passed_locations, mut other_locations) = (Vec::new(), Vec::new());
        for &global in &declared {
            let is_whole = is_passed(&global.varying);
            let members = m.member_varyings[global.members.range()].iter();
            let parts = members.chain([&global.varying]).filter(|it| is_whole || is_passed(it));
            passed |= parts.fold(0, |bits, part| bits | bit(part.builtin));
            let list = if is_whole { &mut passed_locations } else { &mut other_locations };
            list.extend(locations(m, global));
            let words = VaryingWords::of(m, global, Stage::Geometry);
            if let Some((words, mask)) = words.filter(|_| is_whole).zip(mask.as_mut()) {
                for (index, is_passed) in
                    (0..).zip(passed_words(m.passthrough_mask.as_ref(), &words))
                {
                    match words.component(index).filter(|it| it.1 < 8) {
                        Some((source, at)) if is_passed => mask.insert(source, 1 << at),
                        _ if global.varying.builtin.is_some() => withholds_builtins = true,
                        _ => withholds_components = true,
                    }
                }
            }
        }
        // A shader with more of them is refused later.
        passed_locations.truncate(VaryingWords::MOST as usize);
        let shares_location = passed_locations.iter().any(|own: &Range<u32>| {
            other_locations.iter().any(|other| own.start < other.end && other.start < own.end)
        });
        let [read, written] = touched_builtins(m);
        let fits_extension = modes.invocations.is_none_or(|count| count == 1)
            && !modes.flags.contains(ModeFlags::CAPTURES)
            && !withholds_builtins
            && !shares_location
            // `gl_PerVertex` is passed through as a whole.
            && read & !passed == 0
            && written == 0;
        Some(Self { input: modes.input, fits_extension, withholds_components, mask, passed, read })
    }

    /// The components of a varying that the mask, if there is one, lets through.
    pub fn passes(&self, source: OutputSource) -> u8 {
        self.mask.map_or(u8::MAX, |mask| mask.components(source))
    }

    pub fn passes_builtin(&self, builtin: Builtin) -> bool {
        self.passed & bit(Some(builtin)) != 0
    }

    pub fn reads_builtin(&self, builtin: Builtin) -> bool {
        self.read & bit(Some(builtin)) != 0
    }
}

fn locations(m: &Module, global: &Global) -> Option<Range<u32>> {
    let ty = m.type_for_vertex(global, Stage::Geometry).unwrap_or(m.ty(global.value));
    global.varying.location.map(|first| first..first.saturating_add(m.location_count(ty)))
}

/// The members of `gl_PerVertex` that the code may touch among the inputs, and among the outputs.
fn touched_builtins(m: &Module) -> [u8; 2] {
    let mut touched = [0; 2];
    let is_mapped = |it: &&Global| it.address.is_some() && bit(it.varying.builtin) != 0;
    let mapped = Vec::from_iter(m.globals.iter().filter(is_mapped));
    for user in m.all_code().filter(|&value| !m[value].op.is_place()) {
        for &place in m.args(user).iter().filter(|&&arg| m[arg].op.is_place()) {
            if m[place].op == Op::Attribute {
                for global in mapped.iter().filter(|global| may_address(m, place, global)) {
                    touched[side(global)] |= bit(global.varying.builtin);
                }
            } else if let Some(global) = m.global_of(place).filter(|it| it.storage.is_varying()) {
                touched[side(global)] |= builtins_in(m, global, place);
            }
        }
    }
    touched
}

fn side(global: &Global) -> usize {
    usize::from(global.storage == Storage::Output)
}

fn may_address(m: &Module, place: Value, global: &Global) -> bool {
    let has_address = |address: u64| {
        m.attribute_words(global, Stage::Geometry).any(|word| word.address == address as u32 & !3)
    };
    m.attributes(place) == global.attribute_space()
        && m.literal_bits(m.arg(place, 0)).is_none_or(has_address)
}

fn builtins_in(m: &Module, global: &Global, place: Value) -> u8 {
    let step = m.steps(place).find(|&(holder, _)| m.is_struct(holder));
    let chosen = step.and_then(|(_, member)| m.literal_bits(member));
    let members = (0..).zip(&m.member_varyings[global.members.range()]);
    members
        .filter(|&(index, _)| chosen.is_none_or(|chosen| chosen == index))
        .fold(bit(global.varying.builtin), |bits, (_, member)| bits | bit(member.builtin))
}

#[cfg(feature = "cache")]
crate::cache::keyed_fields! {
    PassthroughFacts { input fits_extension withholds_components mask passed read }
}
