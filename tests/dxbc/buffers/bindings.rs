use glslgen::{
    Binding, BindingMap, Host, Request, ResourceClass as Class, ResourceId, Shader, Target,
};

use super::{run, words};
use crate::case::Case;
use crate::harness::Resource;

const SPACES: &str = "cs_5_1\ndcl_constantbuffer CB0[1:1][1], immediateIndexed, space=2
    dcl_resource_raw T0[1:1], space=0\ndcl_resource_raw T1[1:1], space=1000
    dcl_uav_structured U0[1:1], 4, space=0\ndcl_temps 1\ndcl_thread_group 1, 1, 1
    imm_atomic_alloc r0.x, U0[1]
    ld_raw r0.y, l(0), T0[1].xxxx
    ld_raw r0.z, l(0), T1[1].xxxx
    imad r0.y, r0.y, r0.z, CB0[1][0].y
    store_structured U0[1].x, r0.x, l(0), r0.y";

const IDS: [(Class, u32); 4] = [
    (Class::UniformBuffer, 2),
    (Class::StorageBuffer, 0),
    (Class::BufferCounter, 0),
    (Class::ReadOnlyBuffer, 0),
];

fn bindings(shader: &Shader) -> [(u32, u32); 4] {
    IDS.map(|(class, space)| {
        let id = Some(ResourceId::slot(class, space, 1));
        let at =
            shader.reflection().resources().find(|it| it.id() == id).unwrap().binding().unwrap();
        (at.set, at.slot)
    })
}

#[test]
fn classes_and_spaces_have_bindings_of_their_own() {
    let case = Case::compute([1, 1, 1]).bind("b1,space2", Resource::uniform(&[0u32, 4, 0, 0]));
    let case = case.bind("t1", words([10])).bind("t1,space1000", words([3]));
    let mut case = case.bind("u1", words([0; 2])).bind("counter1", words([1]));
    for run in run(&case, SPACES) {
        assert_eq!(run.view::<u32>("u1"), [0, 34]);
        let expected = match run.target() {
            Target::Vulkan => [(2, 1), (0, 33), (0, 65), (0, 129)],
            _ => [(0, 1), (0, 1), (0, 6), (0, 9)],
        };
        assert_eq!(bindings(&run.shaders[0]), expected);
    }
    let mut map = BindingMap::new();
    map.place(ResourceId::slot(Class::UniformBuffer, 2, 1), Binding::new(0, 9));
    map.place(ResourceId::slot(Class::ReadOnlyBuffer, 1000, 1), Binding::new(0, 0));
    for (class, base) in
        [(Class::StorageBuffer, 1), (Class::BufferCounter, 2), (Class::ReadOnlyBuffer, 3)]
    {
        map.set_base(None, class, Binding::new(0, base));
    }
    case.request = Request::new().bindings(map);
    for run in case.run(&[SPACES]) {
        assert_eq!(run.view::<u32>("u1"), [0, 34]);
        assert_eq!(bindings(&run.shaders[0]), [(0, 9), (0, 2), (0, 3), (0, 4)]);
    }
}

#[test]
fn arrays_of_buffers_take_any_index() {
    let listing = "cs_5_1\n.bind Tint cbuffer 2 count=2\n.buffer Tint 16\n.member uint2 tint 0
        dcl_constantbuffer CB0[2:3][1], immediateIndexed, space=0
        dcl_resource_raw T0[4:5], space=0\ndcl_uav_structured U0[1:2], 8, space=0
        dcl_input vThreadID.x\ndcl_temps 2\ndcl_thread_group 2, 1, 1
        mov r0.x, vThreadID.x
        ld_raw r1.x, l(4), T0[r0.x + 4].xxxx {nonuniform}
        iadd r1.x, r1.x, CB0[r0.x + 2][0].y {nonuniform}
        mov r0.y, CB0[3][0].x
        ld_raw r1.y, l(0), T0[r0.y + 4].xxxx
        imm_atomic_alloc r0.z, U0[r0.x + 1] {nonuniform}
        store_structured U0[r0.x + 1].xy {nonuniform}, r0.z, l(0), r1.xyxx
        atomic_imax U0[r0.x + 1] {nonuniform}, l(0, 0, 0, 0), l(50)";
    let case = Case::compute([1, 1, 1]).bind("t4", words([1])).bind("t5", words([3, 4]));
    let case = case.bind("b2", Resource::uniform(&[0u32, 100, 0, 0]));
    let case = case.bind("b3", Resource::uniform(&[1u32, 200, 0, 0]));
    let case = case.bind("u1", words([0; 2])).bind("u2", words([u32::MAX, 0, 0, 0]));
    let mut case = case.bind("counter1", words([0])).bind("counter2", words([1]));
    assert!(case.translate(Target::Vulkan, &[listing])[0].glsl().contains("t4[nonuniformEXT("));
    for target in [Target::OpenGl, Target::Vulkan] {
        // Mesa's Vulkan has no descriptor indexing.
        case.options.host =
            Some(Host::portable(target).without_extension("GL_EXT_nonuniform_qualifier"));
        let run = case.run_shaders(case.translate(target, &[listing]));
        assert_eq!(run.view::<u32>("u1"), [100, 3]);
        assert_eq!(run.view::<u32>("u2"), [50, 0, 204, 3]);
    }
}

#[test]
fn views_past_a_fragment_shaders_images_stay_below_glslangs_limit() {
    let listing = "ps_5_1\ndcl_uav_typed_buffer (uint,uint,uint,uint) U0[7:13], space=0
        store_uav_typed U0[20].xyzw, l(0), l(1)";
    let shader = crate::case::translate(listing, Target::OpenGl);
    assert_eq!(
        shader.reflection().resources().next().unwrap().binding(),
        Some(Binding::new(0, 73))
    );
    assert!(shader.glsl().contains("[6], 0, "), "{}", shader.glsl());
}
