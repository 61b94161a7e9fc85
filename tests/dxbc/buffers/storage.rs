use glslgen::Target;

use super::{run, words};
use crate::case::{Case, refusal, translate};

#[test]
fn a_raw_buffer_ends_between_any_two_words() {
    let listing = "cs_5_0\ndcl_resource_raw t0\ndcl_uav_raw u0\ndcl_uav_raw u1\ndcl_temps 2
        dcl_thread_group 1, 1, 1
        ld_raw r0.xyzw, l(4), t0.wzyx
        store_raw u0.xyzw, l(0), r0.xyzw
        ld_raw r0.x, l(0), t0.xxxx
        ld_raw r0.xyzw, r0.x, t0.xyzw
        store_raw u0.xyzw, l(16), r0.xyzw
        store_raw u1.xyzw, r0.x, l(1, 2, 3, 4)
        store_raw u1.xy, l(0xfffffffc), l(8, 9, 0, 0)
        ld_raw_s r0.xy, r1.x, l(0xfffffffc), t0.xyxx
        check_access_fully_mapped r0.z, r1.x
        bufinfo r0.w, t0.xxxx
        store_raw u0.xyzw, l(32), r0.xyzw";
    let case = Case::compute([1, 1, 1]).bind("t0", words([14, 21, 22, 8, 24]));
    for run in run(&case.bind("u0", words([7; 12])).bind("u1", words([7; 4])), listing) {
        assert_eq!(run.view::<u32>("u0"), [24, 8, 22, 21, 8, 24, 0, 0, 0, 0, u32::MAX, 20]);
        assert_eq!(run.view::<u32>("u1"), [7, 7, 1, 2]);
        assert!(run.shaders[0].diagnostics().iter().any(|it| it.to_string().contains("residen")));
    }
}

const ELEMENT: &str = ".member Particle $Element 0
    .member float3 position 0\n.member uint id 12\n.member float2 speed 16\n.end";

#[test]
fn structures_are_read_and_written_with_and_without_their_types() {
    let named = format!(
        ".bind before structured 0 samples=24\n.bind after uav_structured 0 samples=24
        .buffer before 24 kind=3\n{ELEMENT}\n.buffer after 24 kind=3\n{ELEMENT}"
    );
    let code = "dcl_resource_structured t0, 24\ndcl_uav_structured u0, 24\ndcl_input vThreadID.x
        dcl_temps 2\ndcl_thread_group 4, 1, 1
        ld_structured r0.xyzw, vThreadID.x, l(8), t0.wzyx
        store_structured u0.xyzw, vThreadID.x, l(0), r0.xyzw
        ld_structured_s r1.x, null, l(0x80000000), l(0), t0.xxxx
        bufinfo r1.y, t0.xxxx
        store_structured u0.xy, vThreadID.x, l(16), r1.xyxx
        store_structured u0.x, l(0x80000000), l(0), l(9)";
    let case = Case::compute([1, 1, 1]).bind("t0", words(101..=112)).bind("u0", words([7; 20]));
    for declarations in [&named[..], ""] {
        for run in run(&case, &format!("cs_5_0\n{declarations}\n{code}")) {
            let expected =
                [106, 105, 104, 103, 0, 2, 112, 111, 110, 109, 0, 2, 0, 0, 0, 0, 0, 2, 7, 7];
            assert_eq!(run.view::<u32>("u0"), expected);
            let has_names = run.shaders[0].glsl().contains("].speed");
            assert_eq!(has_names, !declarations.is_empty());
        }
    }
}

#[test]
fn invocations_meet_in_shared_memory_and_in_views() {
    let listing = "cs_5_0\ndcl_uav_structured u0, 16\ndcl_uav_raw u1\ndcl_tgsm_raw g0, 16
        dcl_tgsm_structured g1, 8, 4\ndcl_input vThreadIDInGroupFlattened\ndcl_temps 3
        dcl_thread_group 4, 1, 1
        mov r0.x, vThreadIDInGroupFlattened.x
        iadd r0.y, l(3), -r0.x
        ishl r0.zw, r0.xxxy, l(2)
        iadd r1.xyzw, r0.xxxx, l(10, 20, 30, 40)
        store_raw g0.x, r0.z, r1.x
        store_structured g1.xy, r0.x, l(0), r1.yzyy
        store_raw u1.x, r0.z, r1.w
        sync_g
        sync_ugroup
        sync_uglobal_g_t
        ld_raw r2.x, r0.w, g0.xxxx
        and r1.x, r0.z, l(4)
        ld_structured r2.y, r0.y, r1.x, g1.xxxx
        ld_structured r2.z, r0.y, l(4), g1.xxxx
        ld_raw r2.w, r0.w, u1.xxxx
        store_structured u0.xyzw, r0.x, l(0), r2.xyzw";
    let case = Case::compute([1, 1, 1]).bind("u0", words([0; 16])).bind("u1", words([0; 4]));
    for run in run(&case, listing) {
        let expected = [[13, 23, 33, 43], [12, 32, 32, 42], [11, 21, 31, 41], [10, 30, 30, 40]];
        assert_eq!(run.view::<u32>("u0"), expected.concat());
        let text = run.shaders[0].glsl();
        assert!(
            ["coherent", "memoryBarrier()", "groupMemoryBarrier()"]
                .iter()
                .all(|it| text.contains(it))
        );
    }
}

#[test]
fn guards_go_where_they_are_needless_or_unwanted() {
    let listing = "cs_5_0\ndcl_uav_raw u0\ndcl_tgsm_structured g0, 4, 8\ndcl_input vThreadID.x
        dcl_temps 1\ndcl_thread_group 8, 1, 1\nand r0.x, vThreadID.x, l(7)
        store_structured g0.x, r0.x, l(0), vThreadID.x\nsync_g_t
        ld_structured r0.x, l(5), l(0), g0.xxxx\nstore_raw u0.x, l(4), r0.x";
    assert_eq!(translate(listing, Target::Vulkan).glsl().matches("if (").count(), 1);
    let mut case = Case::compute([1, 1, 1]).bind("u0", words([0; 2]));
    case.options.unguarded = true;
    for run in run(&case, listing) {
        assert_eq!(run.view::<u32>("u0"), [0, 5]);
        assert!(!run.shaders[0].glsl().contains("if ("));
    }
}

#[test]
fn misuses_are_named() {
    for (code, cause) in [
        ("store_raw t0.x, l(0), l(1)", "t0 cannot be written"),
        ("store_raw u1.x, l(0), l(1)", "u1 is not declared"),
        ("store_structured u0.x, l(0), l(0), l(1)", "u0 is not structured"),
        ("imm_atomic_alloc r0.x, u0", "u0 has no counter"),
        ("dcl_uav_raw u0", "u0 is declared twice"),
        ("dcl_uav_structured u2, 6", "a structure of 6 bytes"),
        ("dcl_tgsm_structured g0, 16, 0x10000000", "shared memory of 4294967296 bytes"),
    ] {
        let start = "cs_5_0\ndcl_resource_raw t0\ndcl_uav_raw u0\ndcl_thread_group 1, 1, 1";
        let message = refusal(&format!("{start}\n{code}"));
        assert!(message.contains(cause), "{message}");
    }
}
