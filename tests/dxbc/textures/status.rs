//! The forms for tiled resources, with a status and a least level.

use super::table::*;
use crate::harness::{Format, Resource, Shape, Texture};
use crate::support::TARGETS;

/// Each result has the checked status as its last component.
fn all_forms() -> Table {
    let image = Texture::new(Shape::D2, Format::R32ui, [2, 1, 1], &[5u32, 6]);
    let declarations = "dcl_uav_typed_texture2d (uint) u2\ndcl_resource_buffer (uint) t11";
    let mut table = with_depths(with_all_shapes(Table::new("ps_5_0", declarations).samplers()))
        .bind("u2", Resource::StorageImage(image))
        .bind("t11", Resource::uniform_texels(Format::R32ui, &[8u32, 9]))
        .texture("t12", "texture2dms(4)", Texture::multisampled(2, 2, [1.0, 2.0, 3.0, 4.0]));
    let steps = "k(0.25, 0.0, 0.0, 0.0), k(0.0, 0.125, 0.0, 0.0)";
    let (first, last) = (depth([3, 2, 0, 0]), depth([1, 0, 0, 2]));
    let cubed = depth([6, 2, 6, 0]);
    for (name, sources, expected) in [
        ("sample_cl_s", "r1, t2.xywz, s0, l(0.0)".into(), "2.0 1.0 11.0"),
        ("sample_cl_s", "r1, t2.xywz, s0, null".into(), "2.0 1.0 11.0"),
        ("sample_cl_s", "r1, t3.xzwy, s0, k(2.0)".into(), "1.0 1.0 12.0"),
        ("sample_b_cl_s", "r1, t2.xywz, s0, k(-1.0), k(0.0)".into(), "5.0 2.0 10.0"),
        ("sample_b_cl_s", "r1, t2.xywz, s0, k(-1.0), k(1.0)".into(), "2.0 1.0 11.0"),
        ("sample_d_cl_s", format!("{AT}, t2.xywz, s0, {steps}, k(0.0)"), "2.0 1.0 11.0"),
        ("sample_d_cl_s", format!("{AT}, t2.xywz, s0, {steps}, k(2.0)"), "1.0 0.0 12.0"),
        ("sample_c_cl_s", format!("r1, t7.x, s2, {last}, k(2.0)"), "1.0 1.0 1.0"),
        ("sample_l_s", format!("{AT}, t2.xywz, s0, k(1.0)"), "2.0 1.0 11.0"),
        ("sample_l_s", format!("{AT}, t0.xywz, s0, k(1.0)"), "2.0 0.0 11.0"),
        ("sample_c_lz_s", format!("r1, t8.x, s2, {}", depth([5, 2, 1, 0])), "1.0 1.0 1.0"),
        ("sample_c_lz_s", format!("{DIRECTION}, t10.x, s2, {cubed}"), "1.0 1.0 1.0"),
        ("gather4_s", format!("{CORNER}, t2, s0.y"), "2.0 2.0 1.0"),
        ("gather4_po_s", format!("{CORNER}, k(2, 0, 0, 0), t2, s0.x"), "4.0 5.0 5.0"),
        ("gather4_c_s", format!("{CORNER}, t7, s2.x, {first}"), "0.0 1.0 0.0"),
        ("gather4_po_c_s", format!("{CORNER}, k(1, 0, 0, 0), t7, s2.x, {first}"), "1.0 0.0 0.0"),
        ("ld_s", "k(3, 1, 0, 1), t2.xywz".into(), "3.0 1.0 11.0"),
        ("ld_s", "k(4, 1, 0, 1), t2.xywz".into(), "0 0 0"),
        ("ld_s", "k(1), t11".into(), "9 0 0"),
        ("ldms_s", "k(1), t12, k(2)".into(), "1.0 2.0 3.0"),
        ("ld_uav_typed_s", "k(1, 0, 0, 0), u2".into(), "6 0 0"),
    ] {
        let code = format!("{name} r0.xyz, r2.y, {sources}; check_access_fully_mapped r0.w, r2.y");
        table.row(&format!("{MOVING}; {code}"), &format!("{expected} -1"));
    }
    table.row(&format!("{MOVING}; sample_cl_s r0.x, null, r1, t2.w, s0, k(2.0)"), "12.0");
    table
}

#[test]
fn without_sparse_textures_all_is_resident() {
    let mut table = all_forms();
    table.is_for_mesa = true;
    assert!(table.check().iter().all(|run| has_diagnostic(run, "residency-assumed")));
}

#[test]
#[ignore = "needs sparse textures"]
fn on_hardware_the_native_forms_give_the_same() {
    all_forms().check();
}

#[test]
fn the_status_is_native_where_glsl_has_one() {
    for target in TARGETS {
        let shader = all_forms().translate(target).remove(1);
        compile(&shader);
        for call in ["sparseTexelsResidentARB", "sparseTextureClampARB", "sparseImageLoadARB"] {
            assert!(shader.glsl().contains(call), "no {call} in\n{}", shader.glsl());
        }
        let assumed = shader.diagnostics().iter().find(|it| it.code() == "residency-assumed");
        assert!(assumed.unwrap().message().contains("buffers and 1D textures"));
    }
}
