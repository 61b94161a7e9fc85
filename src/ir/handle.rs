//! Typed indices into a module's flat arrays.

use std::ops::{Index, IndexMut, Range};

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
        pub(crate) struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

handle! {
    /// An instruction, and so the value or place that it gives.
    Value
}
handle! { FunctionId }
handle! {
    /// A node of a buffer's layout. The default is that of a scalar or vector.
    LayoutId
}
handle! {
    /// A string as the source spelled it. The default is the empty string.
    Name
}

impl Name {
    pub const NONE: Self = Self(0);

    pub fn is_some(self) -> bool {
        self != Self::NONE
    }
}

/// A run of entries in a flat array.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// A side table with an entry for each value, reused from shader to shader.
#[derive(Debug, Default)]
pub(crate) struct Table<T>(Vec<T>);

impl<T: Clone + Default> Table<T> {
    pub fn reset(&mut self, values: usize) {
        self.0.clear();
        self.0.resize(values, T::default());
    }

    /// Makes room for the values that were added since the reset.
    #[inline]
    pub fn grow(&mut self, values: usize) {
        if values != self.0.len() {
            self.0.resize(values, T::default());
        }
    }

    pub fn get(&self, value: Value) -> Option<&T> {
        self.0.get(value.index())
    }
}

impl<T> Index<Value> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, value: Value) -> &T {
        &self.0[value.index()]
    }
}

impl<T> IndexMut<Value> for Table<T> {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut T {
        &mut self.0[value.index()]
    }
}
