//! The declarations of buffers, textures, samplers, views and shared memory.

use super::Reader;
use super::container::Container;
use super::program::Instruction;
use super::program::Program;
use crate::error::{Result, refuse};

pub(super) struct Resources<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> Resources<'a> {
    pub fn new(_: &Container<'a>, _: &Program<'_>) -> Result<Self> {
        Ok(Self(std::marker::PhantomData))
    }
}

impl Reader<'_> {
    pub(super) fn declare_resource(&mut self, _: &Instruction<'_>) -> Result<()> {
        refuse!(Unsupported, "not read yet")
    }
}
