//! Graphs of blocks, and the rules of placement.
