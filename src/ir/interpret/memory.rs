//! Buffers and textures, found by where the source binds them.

use std::collections::BTreeMap;

use super::cell::Cell;
use super::{Result, Stop};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    /// Also a guest's constant buffer.
    Uniform,
    Storage,
    PushConstants,
    Counters,
    /// A buffer that is reached by its address alone.
    Addressed,
    Texture,
    Image,
    /// The texture or image that a handle names. The slot is the handle, or its low word.
    Handle,
    /// A guest's shared memory.
    Shared,
    /// A guest's local memory. The slot is the invocation.
    Local,
}

/// Which resource. A guest's slots are in set 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub class: Class,
    pub set: u32,
    pub slot: u32,
    /// In an array of resources, counted through all its dimensions.
    pub element: u32,
}

impl Key {
    pub const fn new(class: Class, slot: u32) -> Self {
        Self { class, set: 0, slot, element: 0 }
    }

    /// Where an addressed buffer starts.
    pub fn address(self) -> u64 {
        u64::from(self.slot + 1) << 32
    }
}

/// Texels of four components, with x varying fastest and then the sample.
#[derive(Debug, Clone, Default)]
pub(crate) struct Texture {
    /// The width, the height, and the depth or layers (six for each cube) of each level.
    pub sizes: Vec<[u32; 3]>,
    pub samples: u32,
    /// How many components the format has.
    pub channels: usize,
    pub levels: Vec<Vec<[Cell; 4]>>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Memory {
    /// A cell for each byte.
    buffers: BTreeMap<Key, Vec<Cell>>,
    pub textures: BTreeMap<Key, Texture>,
}

impl Memory {
    pub fn bind(&mut self, key: Key, bytes: &[u8]) {
        self.buffers.insert(key, bytes.iter().copied().map(Cell::exact).collect());
    }

    /// A buffer as words, or the first level of an image as the components that its format has.
    pub fn words(&self, key: Key) -> Vec<Cell> {
        match self.textures.get(&key) {
            Some(image) => {
                image.levels[0].iter().flat_map(|it| &it[..image.channels]).copied().collect()
            }
            None => self.buffers[&key].chunks(4).map(join_bytes).collect(),
        }
    }

    pub(super) fn size(&self, key: Key) -> Option<u64> {
        self.buffers.get(&key).map(|bytes| bytes.len() as u64)
    }

    /// Makes a piece of memory that nothing has written, unless it is there.
    pub(super) fn reserve(&mut self, key: Key, size: u64) {
        let bytes = self.buffers.entry(key).or_default();
        bytes.resize(bytes.len().max(size as usize), Cell::UNDEFINED.low(8));
    }

    pub(super) fn forget_workgroup(&mut self) {
        self.buffers.retain(|key, _| !matches!(key.class, Class::Shared | Class::Local));
    }

    pub(super) fn read(&self, key: Key, offset: u64, count: u32) -> Result<Cell> {
        let bytes = self.buffers.get(&key).ok_or(Stop::Unbound(key))?;
        let bytes = bytes.get(offset as usize..offset as usize + count as usize);
        Ok(bytes.map_or(Cell::UNDEFINED.low(8 * count), join_bytes))
    }

    pub(super) fn write(&mut self, key: Key, offset: u64, count: u32, cell: Cell) -> Result<()> {
        let bytes = self.buffers.get_mut(&key).ok_or(Stop::Unbound(key))?;
        let Some(bytes) = bytes.get_mut(offset as usize..offset as usize + count as usize) else {
            return Err(Stop::Undefined(format!("a store at byte {offset}, outside {key:?}")));
        };
        for (index, byte) in bytes.iter_mut().enumerate() {
            *byte = cell.moved(|bits| bits >> (8 * index)).low(8);
        }
        Ok(())
    }
}

fn join_bytes(bytes: &[Cell]) -> Cell {
    bytes.iter().rfold(Cell::default(), |high, &byte| high.moved(|bits| bits << 8).joined(byte))
}
