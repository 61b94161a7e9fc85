//! Which parts of the state a shader's text follows from. Passes see the state only through a
//! reader that notes what they ask for, so none can forget to say.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, LazyLock};

use super::{AttributeType, ColorTarget, Key, PipelineState, TextureId, TextureState};
use crate::Stage;

static DEFAULT: LazyLock<PipelineState> = LazyLock::new(PipelineState::default);

/// A bit for each key, attribute and colour target.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Asked {
    keys: u32,
    attributes: u32,
    color_targets: u32,
}

fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The parts of the state that a shader's text follows from, with the values that they had.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StateDependencies {
    asked: Asked,
    textures: Vec<(TextureId, Stage)>,
    state: Option<Arc<PipelineState>>,
}

impl StateDependencies {
    /// Emitting the module for `state` would give the same shader. This does not allocate.
    pub fn matches(&self, state: &PipelineState) -> bool {
        let (own, asked) = (self.state.as_deref().unwrap_or(&DEFAULT), self.asked);
        ones(asked.keys).all(|key| Key::ALL[key].0.is_same(own, state))
            && ones(asked.attributes).all(|at| own.attributes[at] == state.attributes[at])
            && ones(asked.color_targets).all(|at| own.color_targets[at] == state.color_targets[at])
            && self
                .textures
                .iter()
                .all(|&(id, stage)| own.texture(id, stage) == state.texture(id, stage))
    }

    /// The names of the [state's fields](PipelineState) that matter, and `textures` if any does.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        let indexed = [
            ("attributes", self.asked.attributes != 0),
            ("color_targets", self.asked.color_targets != 0),
            ("textures", !self.textures.is_empty()),
        ];
        let indexed = indexed.into_iter().filter_map(|(name, matters)| matters.then_some(name));
        ones(self.asked.keys).map(|key| Key::ALL[key].1).chain(indexed)
    }
}

pub(crate) struct StateReader<'a> {
    shared: Option<&'a Arc<PipelineState>>,
    state: &'a PipelineState,
    asked: Cell<Asked>,
    textures: RefCell<Vec<(TextureId, Stage)>>,
}

impl<'a> StateReader<'a> {
    pub fn new(shared: Option<&'a Arc<PipelineState>>) -> Self {
        let state = shared.map_or(&*DEFAULT, |state| state);
        Self { shared, state, asked: Cell::default(), textures: RefCell::default() }
    }

    pub fn finish(self) -> StateDependencies {
        StateDependencies {
            asked: self.asked.get(),
            textures: self.textures.into_inner(),
            state: self.shared.cloned(),
        }
    }

    #[inline]
    pub(super) fn reading(&self, key: Key) -> &'a PipelineState {
        self.asked.update(|asked| Asked { keys: asked.keys | 1 << key as u32, ..asked });
        self.state
    }

    pub fn attribute(&self, location: u32) -> Option<AttributeType> {
        let ty = *self.state.attributes.get(location as usize)?;
        self.asked.update(|asked| Asked { attributes: asked.attributes | 1 << location, ..asked });
        ty
    }

    pub fn color_target(&self, location: u32) -> ColorTarget {
        let Some(&target) = self.state.color_targets.get(location as usize) else {
            return ColorTarget::default();
        };
        self.asked.update(|it| Asked { color_targets: it.color_targets | 1 << location, ..it });
        target
    }

    pub fn texture(&self, id: TextureId, stage: Stage) -> TextureState {
        let mut textures = self.textures.borrow_mut();
        if let Err(index) = textures.binary_search(&(id, stage)) {
            textures.insert(index, (id, stage));
        }
        self.state.texture(id, stage)
    }
}
