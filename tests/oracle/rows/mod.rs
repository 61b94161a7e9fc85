//! A case for each row of the table that is not arithmetic or a guest's, and the test that no row
//! and no helper lacks one.

mod memory;
mod registry;
