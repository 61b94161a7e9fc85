//! The reflection data of the chunk RDEF: what the source calls its resources.

use std::collections::BTreeMap;

use super::super::container::Chunk;
use super::Declaration;
use crate::error::Result;

#[derive(Default)]
pub(in super::super) struct Definitions<'a> {
    /// By letter, space and register.
    names: BTreeMap<(char, u32, u32), &'a str>,
}

impl<'a> Definitions<'a> {
    pub(super) fn read(chunk: Option<Chunk<'a>>) -> Result<Self> {
        let Some(chunk) = chunk else { return Ok(Self::default()) };
        let has_spaces = chunk.word(16)? & 0xffff >= 0x501;
        let mut names = BTreeMap::new();
        for at in chunk.records(8, if has_spaces { 40 } else { 32 })? {
            let letter = match chunk.word(at + 4)? {
                0 => 'b',
                3 => 's',
                1 | 2 | 5 | 7 => 't',
                _ => 'u',
            };
            let space = if has_spaces { chunk.word(at + 32)? } else { 0 };
            names.insert((letter, space, chunk.word(at + 20)?), chunk.name_at(at)?);
        }
        Ok(Self { names })
    }

    pub(super) fn name_of(&self, it: &Declaration<'_>) -> &'a str {
        self.names.get(&(it.letter, it.space, it.register)).copied().unwrap_or_default()
    }
}
