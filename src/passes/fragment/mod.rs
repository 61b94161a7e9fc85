//! The state that concerns a fragment shader. Its own code sees only the guest's values: inputs are
//! prepared before it runs, and outputs are finished after.

mod alpha;
mod back_colors;
mod early_tests;
mod flat_shading;
mod slots;
mod targets;
mod window;

use super::Context;
use crate::Stage;
use crate::error::Result;
use crate::ir::{Edit, Global, Module, Name, Value};
use alpha::AlphaRules;
use targets::Targets;

pub(super) fn inputs(context: &mut Context<'_>) -> Result<()> {
    if context.stage() != Stage::Fragment {
        return Ok(());
    }
    slots::check_count(context)?;
    window::run(context)?;
    back_colors::run(context)?;
    // Back colours may be flat too.
    context.prune()?;
    flat_shading::run(context)
}

pub(super) fn outputs(context: &mut Context<'_>) -> Result<()> {
    if context.stage() != Stage::Fragment {
        return Ok(());
    }
    // The alpha is found while the code's variables are still the outputs.
    let alpha = AlphaRules::plan(context);
    early_tests::run(context, alpha.is_some());
    let targets = Targets::plan(context)?;
    if alpha.is_none() && targets.is_empty() {
        return Ok(());
    }
    context.at_end(|m| {
        alpha.iter().try_for_each(|it| it.emit(m))?;
        targets.emit(m)
    })
}

/// Declares a variable from which the code reads in place of an input. Only an input can be
/// interpolated, so those operations stay with it.
fn stand_in(context: &mut Context<'_>, input: Value, name: Name) -> Result<Value> {
    let variable = context.m.add_global(name, context.m.ty(input), Global::default());
    context.rewrite(|m, value| {
        if !m[value].op.is_place() && !m[value].op.is_interpolation() {
            for index in 0..m.args(value).len() {
                let arg = m.arg(value, index);
                if m.root(arg) == input {
                    let moved = m.reroot(arg, 0, variable)?;
                    m.set_arg(value, index, moved);
                }
            }
        }
        Ok(Edit::Keep)
    })?;
    context.mark_changed();
    Ok(variable)
}

/// A variable's name with a word after it; none if it has none.
fn name_with(m: &mut Module, variable: Value, word: &str) -> Name {
    if !m[variable].name.is_some() {
        return Name::NONE;
    }
    let word = m.add_name(word);
    m.join_names(m[variable].name, word)
}
