//! Which parts of the state a shader's text follows from. Passes see the state only through a
//! reader that notes what they ask for, so none can forget to say.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use super::textures::AskedTextures;
use super::{AttributeType, ColorTarget, Key, PipelineState, TextureId, TextureState};
use crate::Stage;

static DEFAULT: LazyLock<PipelineState> = LazyLock::new(PipelineState::default);

/// A bit for each key, attribute and colour target.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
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
///
/// ```
/// use glslgen::{Options, PipelineState, Translator};
///
/// let bytes = std::fs::read("examples/shaders/lit.frag.spv")?;
/// let shader = Translator::new(Options::default()).translate(&bytes)?;
/// let mut state = PipelineState::default();
/// state.point_size = Some(4.0.into());
/// assert!(shader.state_dependencies().matches(&state), "a fragment shader has no use for it");
/// state.early_z = true;
/// assert!(!shader.state_dependencies().matches(&state));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StateDependencies {
    asked: Asked,
    textures: AskedTextures,
    state: Option<Arc<PipelineState>>,
}

impl Hash for StateDependencies {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.asked, &self.state).hash(hasher);
    }
}

impl StateDependencies {
    /// Emitting the module for `state` would give the same shader. This does not allocate.
    pub fn matches(&self, state: &PipelineState) -> bool {
        let (own, asked) = (self.state.as_deref().unwrap_or(&DEFAULT), self.asked);
        ones(asked.keys).all(|key| Key::ALL[key].0.is_same(own, state))
            && ones(asked.attributes).all(|at| own.attributes[at] == state.attributes[at])
            && ones(asked.color_targets).all(|at| own.color_targets[at] == state.color_targets[at])
            && self.textures.agree(own, state)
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

    /// Adds what another shader of the same state depends on.
    pub(crate) fn merge(&mut self, other: &Self) {
        self.asked.keys |= other.asked.keys;
        self.asked.attributes |= other.asked.attributes;
        self.asked.color_targets |= other.asked.color_targets;
        for (id, stage, is_sampled) in other.textures.iter() {
            self.textures.insert(id, stage, is_sampled);
        }
        self.state = self.state.take().or_else(|| other.state.clone());
    }

    /// What was asked, without the answers.
    #[cfg(feature = "serialize")]
    pub(crate) fn questions(&self) -> Questions {
        let Asked { keys, attributes, color_targets } = self.asked;
        let textures = self.textures.iter().map(|(id, stage, sampled)| ((id, stage), sampled));
        ([keys, attributes, color_targets], textures.collect())
    }

    /// The state that gave the answers, unless it is the default.
    #[cfg(feature = "serialize")]
    pub(crate) fn state(&self) -> Option<&PipelineState> {
        self.state.as_deref()
    }

    /// `None` if the parts are damaged.
    #[cfg(feature = "serialize")]
    pub(crate) fn from_parts(questions: Questions, state: Option<PipelineState>) -> Option<Self> {
        let ([keys, attributes, color_targets], listed) = questions;
        let mut textures = AskedTextures::default();
        for ((id, stage), is_sampled) in listed {
            textures.insert(id, stage, is_sampled);
        }
        let fits = keys >> Key::ALL.len() == 0 && color_targets >> super::COLOR_TARGETS == 0;
        let asked = Asked { keys, attributes, color_targets };
        fits.then(|| Self { asked, textures, state: state.map(Arc::new) })
    }
}

/// The bits of [`Asked`], and each texture with its stage and whether it is sampled.
#[cfg(feature = "serialize")]
type Questions = ([u32; 3], Vec<((TextureId, Stage), bool)>);

pub(crate) struct StateReader<'a> {
    shared: Option<&'a Arc<PipelineState>>,
    state: &'a PipelineState,
    asked: Cell<Asked>,
    textures: RefCell<AskedTextures>,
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

    /// What has been asked until now, without the answers.
    pub fn so_far(&self) -> StateDependencies {
        let textures = self.textures.borrow().clone();
        StateDependencies { asked: self.asked.get(), textures, state: None }
    }

    /// Asks all that a neighbour did.
    pub fn inherit(&self, other: &StateDependencies) {
        let mut all = self.so_far();
        all.merge(other);
        self.asked.set(all.asked);
        self.textures.replace(all.textures);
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
        self.textures.borrow_mut().insert(id, stage, false);
        TextureState { is_unnormalized: false, ..self.state.texture(id, stage) }
    }

    pub fn is_unnormalized(&self, id: TextureId, stage: Stage) -> bool {
        self.textures.borrow_mut().insert(id, stage, true);
        self.state.texture(id, stage).is_unnormalized
    }
}
