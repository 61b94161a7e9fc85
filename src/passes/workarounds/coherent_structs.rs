//! On NVIDIA's OpenGL a struct from a coherent or volatile block stays so, even in a copy, and no
//! parameter takes it. One that is put together from its members does not.

use super::Context;
use crate::error::Result;
use crate::ir::Op;
use crate::passes::whole_copies;

pub(super) fn load_by_members(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let mut parameters = m.order.iter().flat_map(|&function| m.params(function));
    if !parameters.any(|&it| m.is_struct(m.ty(it))) {
        return Ok(());
    }
    whole_copies::split(context, &|m, op, place| {
        op == Op::Load && m.is_struct(m.ty(place)) && m.is_synchronised(place)
    })
}
