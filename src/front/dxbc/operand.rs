//! An operand as the tokens have it.

use std::ops::Deref;

macro_rules! files {
    ($($variant:ident)*) => {
        /// The kinds of register, in the order of their numbers.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(super) enum File { $($variant,)* }

        impl File {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

files! {
    Temp Input Output IndexableTemp Immediate Immediate64 Sampler Resource ConstantBuffer
    ImmediateBuffer Label PrimitiveId Depth Null Rasterizer OutputCoverage Stream FunctionBody
    FunctionTable Interface FunctionInput FunctionOutput ControlPointId ForkInstanceId
    JoinInstanceId InputControlPoint OutputControlPoint PatchConstant DomainPoint This View Shared
    ThreadId GroupId ThreadIdInGroup InputCoverage ThreadIndexInGroup GeometryInstanceId
    DepthGreaterEqual DepthLessEqual CycleCounter StencilReference InnerCoverage
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Index {
    pub constant: u32,
    /// What is added to it, in the program's `relatives`.
    pub relative: Option<u32>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Operand {
    pub file: File,
    /// The components that it writes, with bit 0 for x; 0 for `null`.
    pub mask: u32,
    /// For each component of the result, the one that is read.
    pub swizzle: [u8; 4],
    pub negates: bool,
    pub takes_magnitude: bool,
    pub is_non_uniform: bool,
    pub index_count: u8,
    /// Those past the count are 0.
    pub indices: [Index; 3],
    /// An immediate's words. A scalar stands for every component.
    pub words: [u32; 4],
}

impl Operand {
    /// The constant part of the first index: for most files, the register's number.
    pub fn number(&self) -> u32 {
        self.indices[0].constant
    }

    /// The components that are read for those of a mask.
    pub fn lanes(&self, mask: u32) -> Lanes {
        Lanes::among(self.swizzle, mask)
    }
}

/// Up to four components, with 0 for x.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Lanes([u32; 4], usize);

impl Lanes {
    pub fn of(mask: u32) -> Self {
        Self::among([0, 1, 2, 3], mask)
    }

    #[inline]
    fn among(all: [u8; 4], mask: u32) -> Self {
        let mut chosen = Self::default();
        for (bit, lane) in all.into_iter().enumerate() {
            chosen.0[chosen.1 & 3] = lane.into();
            chosen.1 += mask as usize >> bit & 1;
        }
        chosen
    }

    pub fn count(&self) -> u32 {
        self.1 as u32
    }
}

impl FromIterator<u32> for Lanes {
    fn from_iter<I: IntoIterator<Item = u32>>(lanes: I) -> Self {
        let mut all = Self::default();
        for (place, lane) in all.0.iter_mut().zip(lanes) {
            (*place, all.1) = (lane, all.1 + 1);
        }
        all
    }
}

impl Deref for Lanes {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0[..self.1]
    }
}
