//! The stages of one pipeline, made to agree.

mod interface;
mod layout;
mod linker;
mod packing;
mod pipeline;
mod review;
mod stages;
mod uniform_names;
mod varying_set;
mod words;

pub(crate) use interface::{Goal, Move, SemanticSlot};
pub use interface::{Interface, VaryingSlot};
pub use pipeline::{Pipeline, PipelineBinding, PushConstantRange, VertexInput};
pub use stages::EntryPoint;
pub(crate) use stages::check_order;
pub use varying_set::VaryingSet;
pub(crate) use words::{
    BUILTIN_WORDS, FIRST_OF_BUILTINS, FIRST_OF_PATCH, LINKED_LOCATIONS, Words, builtin_at,
    describe_word, first_word_of,
};
