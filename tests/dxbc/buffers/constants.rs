use glslgen::{BlockMember, ScalarKind, Target};

use super::{run, words};
use crate::case::{Case, translate};
use crate::harness::Resource;

const SCENE: &str = ".bind Scene cbuffer 0
    .buffer Scene 624
    .member float4x4 transform 0
    .member float gain 64
    .member float3 direction 68
    .member float3x2 skew 80 row_major
    .member int2 size 120
    .member float weights[20] 128
    .member bool flag 436
    .member Light lights[2] 448
      .member float3 color 0
      .member float range 12
      .member float4 position 16
    .end
    .member double2 wide 512
    .member float4 far 608";

/// Word `n` holds `n + 1` as a float.
fn numbered(count: u32) -> Resource {
    Resource::uniform(&Vec::from_iter((1..=count).map(|word| word as f32)))
}

/// Each read with the words that it gives; `None` stands for zeros. `r1` holds 1, 3, 39 and -1.
fn check(declarations: &str, rows: u32, reads: &[(&str, Option<[u32; 4]>)]) {
    let mut listing = format!(
        "cs_5_0\n{declarations}\ndcl_constantbuffer cb0[{rows}], dynamicIndexed
        dcl_resource_raw t0\ndcl_uav_raw u0\ndcl_temps 2\ndcl_thread_group 1, 1, 1
        ld_raw r1.xyzw, l(0), t0.xyzw\n"
    );
    for (index, (read, _)) in reads.iter().enumerate() {
        listing += &format!("mov r0.xyzw, {read}\nstore_raw u0.xyzw, l({}), r0.xyzw\n", 16 * index);
    }
    let value = |words: Option<[u32; 4]>| words.map_or([0.0; 4], |it| it.map(|n| n as f32 + 1.0));
    let expected = Vec::from_iter(reads.iter().flat_map(|read| value(read.1)));
    // The buffer goes on past what is declared, so a missing guard shows.
    let case = Case::compute([1, 1, 1]).bind("b0", numbered(4 * rows + 256));
    let case =
        case.bind("t0", words([1, 3, 39, u32::MAX])).bind("u0", words(vec![7; expected.len()]));
    for run in run(&case, &listing) {
        assert_eq!(run.view::<f32>("u0"), expected);
    }
}

const FIXED: &[(&str, Option<[u32; 4]>)] = &[
    ("cb0[2].wzyx", Some([11, 10, 9, 8])),
    ("cb0[4].xyzw", Some([16, 17, 18, 19])),
    ("cb0[4].wwxy", Some([19, 19, 16, 17])),
    ("cb0[6].yxyx", Some([25, 24, 25, 24])),
    ("cb0[7].xyzw", Some([28, 29, 30, 31])),
    ("cb0[11].xxxx", Some([44; 4])),
    ("cb0[27].yxxy", Some([109, 108, 108, 109])),
    ("cb0[30].xyzw", Some([120, 121, 122, 123])),
    ("cb0[31].zzxy", Some([126, 126, 124, 125])),
    ("cb0[32].zwyx", Some([130, 131, 129, 128])),
    ("cb0[38].xyzw", Some([152, 153, 154, 155])),
];

#[test]
fn members_and_rows_give_the_words_at_their_offsets() {
    let others = [
        ("cb0[35].xyzw", Some([140, 141, 142, 143])),
        ("cb0[r1.y + 8].xxxx", Some([44; 4])),
        ("cb0[r1.w + 8].xyzw", Some([28, 29, 30, 31])),
        ("cb0[r1.z + 0].xyzw", None),
        ("cb0[r1.w + 0].xyzw", None),
        ("cb0[39].xyzw", None),
    ];
    for declarations in [SCENE, ""] {
        check(declarations, 39, &[FIXED, &others].concat());
    }
    check("", 39, FIXED);
}

#[test]
fn an_array_that_fills_its_buffer_is_indexed_by_name() {
    let bones = ".bind Skin cbuffer 0\n.buffer Skin 192\n.member float4x3 bones[4] 0";
    let reads = [("cb0[r1.y + 2].wzyx", Some([23, 22, 21, 20])), ("cb0[r1.z + 1].xyzw", None)];
    check(bones, 12, &reads);
    let code = "dcl_constantbuffer cb0[12], dynamicIndexed\ndcl_input v0.x\ndcl_output o0.xyzw
        dcl_temps 1\nftou r0.x, v0.x\nmov o0.xyzw, cb0[r0.x + 1].xyzw";
    let shader = translate(&format!("vs_5_0\n{bones}\n{code}"), Target::Vulkan);
    assert!(shader.glsl().contains("Skin.bones[") && !shader.glsl().contains("rows"));
}

#[test]
fn float_code_has_names_and_no_casts() {
    let code = "dcl_globalFlags refactoringAllowed
        dcl_constantbuffer cb0[39], immediateIndexed\ndcl_input v0.xyzw\ndcl_output o0.xyzw
        dcl_temps 1\nmov r0.xyzw, cb0[38].xyzw\ndp4 r0.x, v0.xyzw, cb0[1].xyzw
        mad r0.xyz, r0.xyzx, cb0[4].yzwy, cb0[30].xyzx\nmul o0.xyzw, r0.xyzw, cb0[4].xxxx";
    let shader = translate(&format!("vs_5_0\n{SCENE}\n{code}"), Target::OpenGl);
    let text = shader.glsl();
    for name in ["transform[1]", "gain", "direction_y", "lights[1].color", "far"] {
        assert!(text.contains(&format!("Scene.{name}")), "{name} is not in\n{text}");
    }
    assert!(!text.contains("BitsTo"), "{text}");
    let scene = shader.reflection().resources().next().unwrap();
    let members = Vec::from_iter(scene.members().map(|it| (it.name(), it.offset(), it.size())));
    assert_eq!(members[1..4], [("gain", 64, 4), ("direction", 68, 12), ("skew", 80, 40)]);
    let shape =
        |it: BlockMember| (it.scalar_kind(), it.component_count(), it.column_count(), it.count());
    let shapes = Vec::from_iter(scene.members().map(shape));
    let (float, int) = (Some(ScalarKind::Float), Some(ScalarKind::Int));
    assert_eq!(
        shapes[3..6],
        [(float, 2, 3, Some(1)), (int, 2, 1, Some(1)), (float, 1, 1, Some(20))]
    );
    assert_eq!((scene.name(), scene.size(), members.len()), ("Scene", Some(624), 10));
}
