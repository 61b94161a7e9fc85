//! What one stage needs to know of its neighbour.

use crate::Stage;
use crate::passes::{LayerWrites, PassthroughFacts};

/// What a stage reads and writes, for its neighbours to be emitted against.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Interface {
    pub(crate) stage: Stage,
    pub(crate) passthrough: Option<PassthroughFacts>,
    pub(crate) layer_writes: LayerWrites,
}
