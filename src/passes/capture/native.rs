//! The host's own transform feedback, which captures whole variables.

use super::copies;
use super::layout::{Layout, Source, Word};
use super::outputs::Written;
use crate::Stage;
use crate::error::Result;
use crate::host::Quirk;
use crate::ir::{ModeFlags, Varying};
use crate::passes::{Context, position};

pub(super) fn run(context: &mut Context<'_>, layout: Layout) -> Result<()> {
    context.m.entries[0].modes.flags |= ModeFlags::CAPTURES;
    let (mut in_place, mut left, mut block_buffer) = (Vec::new(), Vec::new(), None);
    let mut words = &layout.words[..];
    while let [first, ..] = words {
        // The members of `gl_PerVertex` share a buffer.
        let is_builtin = layout.builtin(first).is_some();
        let is_open = !is_builtin || block_buffer.is_none_or(|buffer| buffer == first.buffer);
        let whole = whole_output(&layout, words).filter(|index| {
            is_open && !in_place.contains(index) && can_stay(context, &layout, *index, first)
        });
        let Some(index) = whole else {
            left.push(*first);
            words = &words[1..];
            continue;
        };
        let output = &layout.outputs[index].words;
        if let Some(global) = context.m.as_global_mut(output.global.value) {
            global.varying = captured_at(&layout, first, global.varying);
            global.is_interface = true;
        }
        block_buffer = block_buffer.or(is_builtin.then_some(first.buffer));
        in_place.push(index);
        words = &words[output.count as usize..];
    }
    layout.store_defaults(context, &in_place)?;
    copies::run(context, &layout, &left)
}

pub(super) fn captured_at(layout: &Layout, first: &Word, varying: Varying) -> Varying {
    Varying {
        stream: layout.streams[first.buffer as usize],
        capture_buffer: Some(first.buffer),
        capture_offset: Some(first.offset),
        capture_stride: Some(layout.strides[first.buffer as usize]),
        ..varying
    }
}

/// The output whose words these start with, all in their order and without a gap.
fn whole_output(layout: &Layout, words: &[Word]) -> Option<usize> {
    let Source::Output(index, 0) = words[0].source else { return None };
    let own = words.get(..layout.outputs[index].words.count as usize)?;
    let is_whole = (0..).zip(own).all(|(at, word)| word.source == Source::Output(index, at));
    (is_whole && own.windows(2).all(|pair| pair[0].is_followed_by(&pair[1]))).then_some(index)
}

/// The output itself can be captured there.
fn can_stay(context: &Context<'_>, layout: &Layout, index: usize, first: &Word) -> bool {
    let (output, buffer) = (&layout.outputs[index], first.buffer as usize);
    let bytes = output.words.row.bits() / 8;
    let is_placed = bytes >= 4
        && (first.offset | layout.strides[buffer]).is_multiple_of(bytes)
        && output.words.global.varying.stream == layout.streams[buffer];
    let is_written = !output.written.contains(&Written::Never);
    is_placed
        && match output.builtin() {
            // A default from the start does not outlast a geometry shader's first vertex.
            None => is_written || context.stage() != Stage::Geometry,
            Some(builtin) => {
                is_written
                    && builtin.is_per_vertex()
                    && !context.host.suffers(Quirk::IgnoresCaptureOfBuiltins)
                    && !position::may_change(context, builtin)
            }
        }
}
