//! What Mesa's software drivers lack. These need `GLSLGEN_TEST_DEVICE=hardware`.

use glslgen::Target;

use crate::case::Case;
use crate::harness::{Format, Job, Resource, Shape, Texture};

#[test]
#[ignore = "needs a GPU with the interlock"]
fn on_hardware_an_ordered_view_sees_primitives_in_order() {
    let vertex = "vs_5_0
        .input POSITION 0 v0.xyzw float
        .input SV_InstanceID 0 v1.x uint
        .output SV_Position 0 o0.xyzw float
        .output NUMBER 0 o1.x uint
        mov o0.xyzw, v0.xyzw
        mov o1.x, v1.x
        ret";
    let pixel = "ps_5_0
        .input SV_Position 0 v0.xyzw float
        .input NUMBER 0 v1.x uint
        .output SV_Target 0 o0.xyzw float
        dcl_uav_typed_texture2d_rov (uint) u1
        ftou r0.xyzw, v0.xyyy
        ld_uav_typed r1.x, r0.xyyy, u1.xyzw
        imad r1.x, r1.x, l(31), v1.x
        store_uav_typed u1.xyzw, r0.xyyy, r1.xxxx
        mov o0.xyzw, l(0)
        ret";
    let image = Texture::new(Shape::D2, Format::R32ui, [8, 8, 1], &[1u32; 64]);
    let case = Case::new(Job::fullscreen(8, 8).instances(0..200));
    let in_order = (0..200).fold(1u32, |hash, number| hash.wrapping_mul(31).wrapping_add(number));
    for run in case.bind("u1", Resource::StorageImage(image)).run(&[vertex, pixel]) {
        assert_eq!(run.view::<u32>("u1"), [in_order; 64]);
    }
}

#[test]
#[ignore = "needs descriptor indexing"]
fn on_hardware_each_invocation_picks_from_ranges_without_an_end() {
    let listing = "cs_5_1
        dcl_constantbuffer CB0[1:*][1], dynamicIndexed, space=0
        dcl_resource_raw T0[2:*], space=1
        dcl_resource_texture2d (uint) T1[0:*], space=2
        dcl_uav_structured U0[0:0], 12, space=0
        dcl_thread_group 3, 1, 1
        mov r0.w, vThreadID.x
        mov r0.x, CB0[r0.w + 1][0].y {nonuniform}
        ld_raw r0.y, l(0), T0[r0.w + 2].xxxx {nonuniform}
        ld r0.z, l(0), T1[r0.w + 0].xxxx {nonuniform}
        store_structured U0[0].xyz, r0.w, l(0), r0.xyzx
        ret";
    let mut case = Case::compute([1; 3]).bind("u0", Resource::storage(&[0u32; 9]));
    for at in 0..3u32 {
        let texture = Texture::new(Shape::D2, Format::R32ui, [1; 3], &[30 + at]);
        case = (case.bind(&format!("b{}", at + 1), Resource::uniform(&[0, 10 + at, 0, 0])))
            .bind(&format!("t{},space1", at + 2), Resource::storage(&[20 + at]))
            .texture(&format!("t{at},space2"), texture);
    }
    let run = case.run_shaders(case.translate(Target::Vulkan, &[listing]));
    assert_eq!(run.view::<u32>("u0"), [10, 20, 30, 11, 21, 31, 12, 22, 32]);
}
