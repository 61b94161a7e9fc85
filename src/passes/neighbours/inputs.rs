//! Gives the inputs that the stage before does not write their defaults.

use super::checks::{check_topology, check_types};
use super::places::{first_word, word_at, words_at, words_of};
use super::semantics::Routes;
use super::survey::{DISTANCES, builtin_in_use, declared, slot_of};
use super::values::with_defaults;
use super::{STATE_BUILTINS, builtins};
use crate::Interface;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Builtin, Dialect, Edit, Global, Module, Op, Storage, Value};
use crate::link::{Words, describe_word};
use crate::passes::{Context, constant_indices};

/// `read` are the words that live code reads.
pub(super) fn run(context: &mut Context<'_>, previous: &Interface, read: Words) -> Result<()> {
    check_topology(context)?;
    let inputs = Vec::from_iter(declared(context, Storage::Input).copied());
    let slots = Vec::from_iter(inputs.iter().filter_map(|input| slot_of(context.m, input)));
    let (writer, reader) = ((previous.stage, &*previous.outputs), (context.stage(), &*slots));
    let own = &context.scratch.neighbours.interface.input_semantics;
    let routes = Routes { outputs: &previous.output_semantics, inputs: own };
    let written = routes.targets(previous.written);
    if !routes.are_by_semantic() {
        check_types(context, writer, reader, written & read)?;
    }
    let all = inputs.iter().fold(Words::NONE, |all, input| all | words_of(context.m, input));
    if all.meets(Words::of_builtins(&STATE_BUILTINS)) {
        context.state.inherit(&previous.dependencies);
    }
    // The pipeline gives these a value where no stage does.
    let given = written
        | Words::of_builtins(&[Builtin::Layer, Builtin::ViewportIndex, Builtin::PrimitiveId]);
    let lacks_words = |input: &&Global| !((words_of(context.m, input) & read) - given).is_empty();
    let lacking = Vec::from_iter(inputs.iter().filter(lacks_words).copied());
    lacking.iter().for_each(|input| report(context, previous, input, read, given));
    if !lacking.is_empty() {
        substitute(context, &lacking, given)?;
        context.prune()?;
    }
    for (builtin, length) in DISTANCES.into_iter().zip(previous.output_distances) {
        if let Some(array) = builtin_in_use(context, Storage::Input, builtin) {
            builtins::lengthen(context, &array, length)?;
        }
    }
    Ok(())
}

/// A guest reads whole attributes and relies on their defaults, and code that hands a vertex on
/// copies the point size and the distances whether or not they are set.
fn report(
    context: &mut Context<'_>,
    previous: &Interface,
    input: &Global,
    read: Words,
    given: Words,
) {
    let (m, words) = (&*context.m, words_of(context.m, input));
    let is_usual = input.varying.builtin.is_some_and(|builtin| builtin != Builtin::Position)
        || context.scratch.neighbours.interface.passthrough.is_some()
        || m.dialect == Dialect::Guest && words.meets(given);
    let Some(word) = ((words & read) - given).first().filter(|_| !is_usual) else { return };
    let name = m.name_of(input.value);
    let name = if name.is_empty() { String::new() } else { format!(" in {name:?}") };
    let message = format!(
        "the {} shader reads {}{name}, which the {} shader does not write; what is unwritten reads (0, 0, 0, 1)",
        context.stage(),
        describe_word(word),
        previous.stage
    );
    context.report(Code::InputUnwritten, message);
}

fn substitute(context: &mut Context<'_>, lacking: &[Global], given: Words) -> Result<()> {
    let is_lacking = |global: &Global| lacking.iter().any(|it| it.value == global.value);
    constant_indices::run(context, &|m, global, _| {
        is_lacking(global) && first_word(m, global).is_some()
    })?;
    let reads_lacking = |m: &Module, value: Value| {
        (m[value].op == Op::Load || m[value].op.is_interpolation())
            && m.global_of(m.arg(value, 0)).is_some_and(is_lacking)
            && words_at(m, m.arg(value, 0), u32::MAX).is_some_and(|it| !(it - given).is_empty())
    };
    context.rewrite(|m, value| {
        let word = reads_lacking(m, value).then(|| word_at(m, m.arg(value, 0))).flatten();
        let Some(word) = word else { return Ok(Edit::Keep) };
        let own = m.copy_with_first(value, m.arg(value, 0));
        with_defaults(m, word, m.ty(value), Some((own, given))).map(Edit::Replace)
    })
}
