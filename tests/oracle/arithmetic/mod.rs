//! Every operation on numbers, on edge values.
