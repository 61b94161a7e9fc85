//! The lane, its masks, votes and ballots, with all lanes active and with some.

use super::scaffold::{at_size, module, on_drivers, on_whole_warps};
use crate::harness::Stage;
use crate::oracle::kit::{Case, Venue, Want, check_all, driver_subgroup_size, register};

register!(on_the_drivers, both_branches_of_the_host_helpers);

const ALL: u128 = u128::MAX;
const MIXED: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834;
/// The four warps are all false, all true, true in one lane, and false in one.
const WARPS_DIFFER: u128 = 0x7fff_ffff_0000_0200_ffff_ffff_0000_0000;

/// The invocations that are active, and those whose condition holds.
const ROWS: [(u128, u128); 6] = [
    (ALL, WARPS_DIFFER),
    (ALL, MIXED),
    (MIXED, MIXED),
    (MIXED, !MIXED),
    (MIXED.rotate_left(7), WARPS_DIFFER),
    (1 << 127 | 0xffff_ffff << 32 | 6, MIXED),
];

const SOURCE: &str = "layout(local_size_x = 128) in;
    layout(binding = 0) buffer Found { uint found[][11]; };
    layout(binding = 1) buffer Rows { uvec2 flags[]; };
    void main() {
        uint id = gl_GlobalInvocationID.x;
        bool holds = flags[id].y != 0;
        if (flags[id].x != 0) {
            found[id][0] = warp_lane();
            found[id][1] = warp_eq_mask();
            found[id][2] = warp_lt_mask();
            found[id][3] = warp_le_mask();
            found[id][4] = warp_gt_mask();
            found[id][5] = warp_ge_mask();
            found[id][6] = uint(warp_all(holds));
            found[id][7] = uint(warp_any(holds));
            found[id][8] = uint(warp_equal(holds));
            found[id][9] = warp_ballot(holds);
            found[id][10] = warp_shuffle_down(gl_LocalInvocationIndex, 1u, 0x1c03u);
        }
    }";

fn expected(active: u128, holds: u128, id: u32, size: u32) -> Vec<Want> {
    if active >> id & 1 == 0 {
        return Want::all(&[77u32; 11]);
    }
    let lane = id % size;
    let warp = |bits: u128| (bits >> (id - lane)) as u32 & u32::MAX >> (32 - size);
    let mask =
        |has: fn(&u32, &u32) -> bool| (0..32).filter(|it| has(it, &lane)).map(|it| 1 << it).sum();
    let masks = [u32::eq, u32::lt, u32::le, u32::gt, u32::ge].map(mask);
    let ballot = warp(active & holds);
    let (all, any) = (ballot == warp(active), ballot != 0);
    let votes = [all, any, all || !any].map(u32::from);
    let mut words = Want::all(&[&[lane][..], &masks, &votes, &[ballot]].concat());
    let source = id + u32::from(id % 4 < 3);
    words.push(if active >> source & 1 == 0 { Want::Any } else { Want::Bits(source) });
    words
}

fn case(size: u32) -> Case {
    let invocations = || ROWS.into_iter().flat_map(|row| (0..128).map(move |id| (row, id)));
    let flags = invocations().map(|(row, id)| [row.0, row.1].map(|bits| (bits >> id) as u32 & 1));
    let wanted = invocations().flat_map(|(row, id)| expected(row.0, row.1, id, size));
    let case = Case::module(module(Stage::Compute, SOURCE))
        .workgroups([ROWS.len() as u32, 1, 1])
        .storage(0, &[77u32; ROWS.len() * 128 * 11])
        .storage(1, &Vec::from_iter(flags))
        .expect_in(0, wanted);
    at_size(case, size)
}

fn on_the_drivers() -> Vec<Case> {
    on_drivers(case)
}

/// The pass gives these to OpenGL alone. Mesa takes their ARB branches there, and KHR's on Vulkan.
fn both_branches_of_the_host_helpers() -> Vec<Case> {
    let source = "layout(local_size_x = 32) in;
        layout(binding = 0) buffer Found { uvec4 found[]; };
        void main() {
            uint id = gl_LocalInvocationIndex;
            found[id] = uvec4(host_lane(), host_lane_count(), host_ballot(id % 4 == 1).x, host_shuffle(id, id % 3));
        }";
    let size = driver_subgroup_size();
    let found = |id: u32| [id % size, size, 0x2222_2222 >> (32 - size), id - id % size + id % 3];
    let case = Case::module(module(Stage::Compute, source)).storage(0, &[0u32; 128]);
    vec![case.expect(0, &Vec::from_iter((0..32).map(found)))]
}

#[test]
fn a_wider_subgroup_is_split_into_warps() {
    check_all(&on_whole_warps(case(32)));
}

#[test]
fn a_narrow_subgroup_is_a_warp_of_its_own() {
    [4, 16].into_iter().for_each(|size| case(size).on_both(Venue::Interpreter).check());
}
