//! Arrays of one element, which both of NVIDIA's drivers take for that element in some place.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Length, Module, Op, Shape, Type, Value};

fn has_any(m: &Module) -> bool {
    m.types.keys().any(|shape| matches!(shape, Shape::Array { length: Length::Fixed(1), .. }))
}

/// OpenGL refuses `float[1][2](row)` as a cast, unless the row is constant.
pub(super) fn store_rows(context: &mut Context<'_>) -> Result<()> {
    if !has_any(context.m) {
        return Ok(());
    }
    context.rewrite(|m, value| match (m[value].op, m.args(value)) {
        (Op::Construct, &[row]) if m.as_array(m.ty(value)).and(m.as_array(m.ty(row))).is_some() => {
            m.construct_by_stores(value).map(Edit::Replace)
        }
        _ => Ok(Edit::Keep),
    })
}

/// With a run-time index into a variable, Vulkan reads the wrong bytes of the block that it is a copy
/// of, and OpenGL loses stores. The index can only be 0.
pub(super) fn drop_indices(context: &mut Context<'_>) -> Result<()> {
    if !has_any(context.m) {
        return Ok(());
    }
    let mut is_changed = false;
    context.rewrite(|m, value| {
        if m[value].op == Op::Index && is_needless(m, (m.ty(m.arg(value, 0)), m.arg(value, 1))) {
            return m.extract(m.arg(value, 0), 0).map(Edit::Replace);
        }
        // In a buffer, the elements past the first are there.
        while m[value].op == Op::Access
            && m.is_variable_of_invocation(m.root(value))
            && let Some(step) = { m.steps(value).position(|step| is_needless(m, step)) }
        {
            let first = m.int(0);
            m.set_arg(value, 1 + step, first);
            is_changed = true;
        }
        Ok(Edit::Keep)
    })?;
    if is_changed {
        context.mark_changed();
    }
    Ok(())
}

fn is_needless(m: &Module, (holder, index): (Type, Value)) -> bool {
    !m[index].is_literal() && m.as_array(holder).is_some_and(|array| array.1 == Length::Fixed(1))
}
