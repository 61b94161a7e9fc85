//! Refuses neighbours that cannot meet, and names both.

use crate::error::{Result, ensure};
use crate::ir::Type;
use crate::link::{Words, describe_word};
use crate::passes::Context;
use crate::{Stage, VaryingSlot};

pub(super) fn check_topology(context: &Context<'_>) -> Result<()> {
    let given = context.request.previous.as_ref().and_then(|previous| previous.primitive);
    if let Some((given, taken)) = given.zip(context.m.entry().modes.input) {
        ensure!(
            context.stage() != Stage::Geometry || given == taken,
            "the {} shader gives {}, but the geometry shader takes {}",
            Stage::TessellationEvaluation,
            given.qualifier(),
            taken.qualifier()
        );
    }
    Ok(())
}

/// Components of the two types can carry each other's bits.
pub(super) fn are_alike(a: Type, b: Type) -> bool {
    (a.is_float(), a.bits()) == (b.is_float(), b.bits())
}

/// `passed` are the words that the one writes and the other reads.
pub(super) fn check_types(
    context: &Context<'_>,
    (writer, outputs): (Stage, &[VaryingSlot]),
    (reader, inputs): (Stage, &[VaryingSlot]),
    passed: Words,
) -> Result<()> {
    for (output, input) in outputs.iter().flat_map(|it| inputs.iter().map(move |to| (it, to))) {
        if let Some(word) = (output.words & input.words & passed).first() {
            let named = |slot: &VaryingSlot| match slot.name.as_str() {
                "" => context.m.describe(slot.ty).to_string(),
                name => format!("{} {name:?}", context.m.describe(slot.ty)),
            };
            ensure!(
                are_alike(output.ty, input.ty),
                "the {writer} shader writes {} as {}, but the {reader} shader reads it as {}",
                describe_word(word),
                named(output),
                named(input)
            );
        }
    }
    Ok(())
}
