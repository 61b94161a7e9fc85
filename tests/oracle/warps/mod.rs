//! A guest's warp on each size of subgroup.
