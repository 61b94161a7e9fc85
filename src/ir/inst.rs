//! One instruction.

use bitflags::bitflags;

use super::{Name, Op, Type};

bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub(crate) struct Flags: u8 {
        /// Rounded on its own: not fused with, or reordered among, its neighbours.
        const PRECISE = 1;
        /// A place whose descriptor index differs between invocations.
        const NON_UNIFORM = 2;
        /// Known before the shader runs. It stands in no function and is visible in all.
        const CONSTANT = 4;
        /// A constant that depends on a specialisation constant.
        const SPECIALIZED = 8;
        /// An `If` whose first arm runs when the condition is false.
        const NEGATED = 16;
        /// A value that can be computed again wherever it is used, or a variable whose loads can.
        const REPEATABLE = 32;
        /// A store that acts at once with the one before it.
        const SIMULTANEOUS = 64;
        /// A specialisation constant that the pipeline can no longer set.
        const FROZEN = 128;
    }
}

/// How an argument reaches a function. Every parameter is a place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Passing {
    /// The caller gives a value, which the callee may change for itself.
    In,
    /// The caller gives a place, which the callee assigns whole before it reads it.
    Out,
    /// The caller gives a place.
    Reference,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Inst {
    pub op: Op,
    pub flags: Flags,
    pub arg_count: u16,
    /// The type of the value, or of what the place holds.
    pub ty: Type,
    pub first_arg: u32,
    pub name: Name,
    /// Where in the source it came from; 0 if nowhere.
    pub position: u32,
    /// A constant's bits, an index or a mask: see the operation's row.
    pub immediate: u64,
}

impl Inst {
    #[inline]
    pub fn is_constant(&self) -> bool {
        self.flags.contains(Flags::CONSTANT)
    }

    /// A constant that no specialisation can change.
    #[inline]
    pub fn is_literal(&self) -> bool {
        self.flags & (Flags::CONSTANT | Flags::SPECIALIZED) == Flags::CONSTANT
    }

    /// It stands in no function's code.
    #[inline]
    pub fn floats(&self) -> bool {
        self.is_constant() || self.op.is_variable()
    }

    /// Numbers in a variable, or in a part of one.
    #[inline]
    pub fn is_plain_place(&self) -> bool {
        matches!(self.op, Op::Global | Op::Local | Op::Param | Op::Access) && self.ty.is_numeric()
    }

    pub fn passing(&self) -> Passing {
        match self.immediate {
            0 => Passing::In,
            1 => Passing::Out,
            _ => Passing::Reference,
        }
    }
}
