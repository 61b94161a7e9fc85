//! Inputs and outputs, as the signatures have them.

use super::Reader;
use super::access::Kind;
use super::container::Container;
use super::operand::{Lanes, Operand};
use super::program::Instruction;
use super::program::Program;
use crate::builder;
use crate::error::{Result, refuse};

pub(super) struct Varyings<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> Varyings<'a> {
    pub fn new(_: &Container<'a>, _: &Program<'_>) -> Result<Self> {
        Ok(Self(std::marker::PhantomData))
    }
}

impl Reader<'_> {
    pub(super) fn varying(&mut self, _: &Instruction<'_>) -> Result<()> {
        refuse!(Unsupported, "not read yet")
    }

    pub(super) fn read_varying(
        &mut self,
        _: &Operand,
        _: Lanes,
        _: Option<Kind>,
    ) -> Result<builder::Operand> {
        refuse!(Unsupported, "not read yet")
    }

    pub(super) fn write_varying(&mut self, _: &Operand, _: builder::Operand) -> Result<()> {
        refuse!(Unsupported, "not read yet")
    }
}
