//! The intermediate representation that every front end makes and every pass rewrites.
//!
//! A function's body is a flat list of instructions in which `If`, `Loop`, `Switch` and `Block`
//! open a construct and `End` closes it, so no walk over code needs recursion. A value is visible
//! from its instruction to the end of its arm; whatever crosses a join lives in a variable.
//! [`validate`] lists the rules.

pub(crate) mod bounds;
mod builtin;
mod builtin_inputs;
mod casts;
mod compact;
mod composite;
mod constant;
mod emit;
mod entry;
mod evaluate;
pub(crate) mod global;
mod guest;
mod handle;
mod inst;
#[cfg(test)]
pub(crate) mod interpret;
mod layout;
mod module;
mod names;
mod op;
mod place;
mod rewrite;
mod scopes;
mod texture;
mod types;
mod usage;
mod user_helper;
pub(crate) mod validate;

pub(crate) use builtin::Builtin;
pub(crate) use compact::SpareArrays;
pub(crate) use composite::Lanes;
pub(crate) use constant::{HALF_INFINITY, half_to_f32, nearest_half, sign_extend};
pub(crate) use entry::{DepthTest, DerivativeGroup, Entry, Interlock, ModeFlags, Modes};
pub use entry::{Primitive, Spacing, Winding};
pub(crate) use evaluate::fold_integers;
pub use global::Binding;
pub(crate) use global::{Bank, Global, Memory, Qualifiers, Role, Semantic, Storage, Varying};
pub use guest::Rounding;
pub(crate) use guest::{Attributes, Buffer, Bytes, Space};
pub(crate) use handle::{FunctionId, LayoutId, Name, Span, Table, Value};
pub(crate) use inst::{Flags, Inst, Passing};
pub(crate) use layout::{Cursor, Distance, Extent, Field, Layout, Packing};
#[cfg(feature = "cache")]
pub(crate) use module::Function;
pub(crate) use module::{Dialect, Effects, Module, Pointee};
pub(crate) use names::beginning;
#[cfg(feature = "user-helpers")]
pub(crate) use op::Row;
pub(crate) use op::{Effect, Op, Operand, Precedence, ROWS, Spelling};
pub(crate) use rewrite::{Edit, Rewriter};
pub(crate) use scopes::Scopes;
pub use texture::{Dim, ImageFormat};
pub(crate) use texture::{Image, ImageKind, TextureArgs};
#[cfg(feature = "cache")]
pub(crate) use types::Traits;
pub(crate) use types::{Length, Member, Scalar, Shape, Type};
pub(crate) use usage::Usage;
pub(crate) use user_helper::*;

/// A list that is seldom longer than a vector, and then needs no allocation.
pub(crate) type Few<T> = smallvec::SmallVec<[T; 4]>;
