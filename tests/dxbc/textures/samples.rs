//! Samples, comparisons and gathers.

use glslgen::Target;

use super::table::*;
use crate::harness::{Format, Resource, Shape, Texture};

#[test]
fn explicit_levels_and_gradients_select_texels_of_every_shape() {
    let mut table = with_all_shapes(Table::new("cs_5_0", "").samplers());
    let mut row = |code: String, expected| table.row(&code, expected);
    row(format!("sample_l r0, {AT}, t0, s0, k(1.0)"), "2.0 0.0 0.0 11.0");
    row("sample_l r0, k(0.6875, 2.0, 9.0, 9.0), t1, s0, k(0.0)".into(), "5.0 0.0 2.0 10.0");
    row(format!("sample_l r0, {AT}, t2, s0, k(0.0)"), "5.0 2.0 0.0 10.0");
    row(format!("sample_l r0, {AT}, t3, s0, k(9.0)"), "1.0 0.0 1.0 12.0");
    row("sample_l r0, k(0.6875, 0.625, 0.8, 0.0), t4, s0, k(-1.0)".into(), "5.0 2.0 3.0 10.0");
    row(format!("sample_l r0, {DIRECTION}, t5, s0, k(0.0)"), "6.0 2.0 0.0 10.0");
    row(format!("sample_l r0, {DIRECTION}, t6, s0, k(1.0)"), "3.0 1.0 6.0 11.0");
    row(format!("sample_l r0.yw, {AT}, t2.xwzx, s0, k(0.0)"), "77 10.0 77 5.0");
    row(format!("sample_l r0, {CORNER}, t2, s1, k(0.0)"), "2.5 1.5 0.0 10.0");
    row(format!("sample_l r0.x, {CORNER}, t2.w, s1, k(0.5)"), "10.5");
    row(format!("sample_l_aoffimmi(-3,1,7) r0, {AT}, t3, s0, k(0.0)"), "2.0 3.0 1.0 10.0");
    row(format!("sample_l_aoffimmi(1,-1,0) r0, {AT}, t2, s0, k(1.0)"), "3.0 0.0 0.0 11.0");
    row(format!("sample_l_aoffimmi(-8,5,5) r0, {AT}, t0, s0, k(0.0)"), "0.0 0.0 0.0 10.0");
    let steps = "k(0.25, 0.0, 0.0, 9.0), k(0.0, 0.125, 0.0, 9.0)";
    row(format!("sample_d r0, {AT}, t2, s0, {steps}"), "2.0 1.0 0.0 11.0");
    row(format!("sample_d_aoffimmi(1,0,0) r0, {AT}, t3, s0, {steps}"), "3.0 1.0 1.0 11.0");
    row(format!("sample_d r0, {AT}, t0, s0, k(0.0), k(0.5)"), "1.0 0.0 0.0 12.0");
    // Layers round to the even one, and are clamped.
    for (layer, expected) in [(0.5, "0.0"), (1.5, "2.0"), (2.5, "2.0"), (-3.0, "0.0"), (9.0, "4.0")]
    {
        row(format!("sample_l r0.x, k(0.5, 0.5, {layer:?}, 0.0), t3.z, s0, k(0.0)"), expected);
    }
    table.check();
}

#[test]
fn a_pixel_has_an_implicit_level() {
    let table = Table::new("ps_5_0", "").samplers();
    let mut table = with_depths(with_all_shapes(table));
    table.tolerance = 0.06;
    let mut row = |code: &str, expected| table.row(&format!("{MOVING}; {code}"), expected);
    row("sample r0, r1, t2, s0", "2.0 1.0 0.0 11.0");
    row("sample_aoffimmi(-1,-1,0) r0, r1, t3, s0", "1.0 0.0 1.0 11.0");
    row("sample_b r0, r1, t2, s0, k(1.0)", "1.0 0.0 0.0 12.0");
    row("sample_b_aoffimmi(2,0,0) r0, r1, t3, s0, k(-1.0)", "7.0 2.0 1.0 10.0");
    row("lod r0, r1, t2, s1", "1.0 1.0 0.0 0.0");
    row("mul r1, r1, k(8.0); lod r0, r1, t3, s1", "2.0 4.0 0.0 0.0");
    row("mul r1, r1, k(0.125); lod r0.zw, r1, t0.wwyx, s1", "77 77 -2.0 0.0");
    row(&format!("sample_c r0.xz, r1, t7.x, s2, {}", depth([2, 1, 0, 1])), "1.0 77 1.0");
    row(&format!("sample_c r0.x, r1, t7.x, s2, {}", depth([5, 2, 0, 0])), "0.0");
    row(&format!("sample_c_aoffimmi(1,0,0) r0.x, r1, t8.x, s2, {}", depth([3, 1, 1, 1])), "1.0");
    row(&format!("sample_c_lz r0.x, r1, t7.x, s2, {}", depth([5, 2, 0, 0])), "1.0");
    row(&format!("sample_c_lz_aoffimmi(1,1,0) r0.x, r1, t8.x, s2, {}", depth([6, 3, 1, 0])), "1.0");
    // Across these cubes the implicit level would be the last.
    let turning = format!("mad r1, v1.xxyx, l(0.0, 1.0, 1.0, 0.0), {DIRECTION}");
    row(&format!("{turning}; sample_c_lz r0.x, r1, t9.x, s2, {}", depth([6, 2, 0, 0])), "1.0");
    row(&format!("{turning}; sample_c_lz r0.x, r1, t10.x, s2, {}", depth([6, 2, 6, 0])), "1.0");
    row(&format!("{turning}; sample_c_lz r0.x, r1, t10.x, s2, {}", depth([6, 2, 0, 0])), "0.0");
    row(&format!("sample_c r0.x, {DIRECTION}, t10.x, s2, {}", depth([6, 2, 6, 0])), "1.0");
    table.check();
    compile(&table.translate(Target::OpenGl)[1]);
}

#[test]
fn gathers_go_round_from_the_lower_left() {
    let integers = Texture::new(Shape::D2, Format::R32i, [2, 2, 1], &[-1, 2, -3, 4]);
    let wide = marked(Shape::D2, [64, 4, 1]);
    let table = Table::new("cs_5_0", "dcl_resource_texture2d (sint) t11").samplers();
    let table = table.bind("t11", Resource::Texture(integers)).texture("t12", "texture2d", wide);
    let mut table = with_depths(with_all_shapes(table));
    let mut row = |code: String, expected| table.row(&code, expected);
    row(format!("gather4 r0, {CORNER}, t2, s0.x"), "2.0 3.0 3.0 2.0");
    row(format!("gather4 r0, {CORNER}, t2, s0.y"), "2.0 2.0 1.0 1.0");
    row(format!("gather4 r0.xy, {CORNER}, t3, s0.z"), "1.0 1.0");
    row(format!("gather4 r0.zw, {CORNER}, t2.xxzx, s0.y"), "77 77 1.0 2.0");
    row("gather4 r0, k(0.5, 0.5, 0.0, 0.0), t11, s0.x".into(), "-3 4 2 -1");
    row("gather4 r0, k(1.0, 0.25, -0.5, 1.0), t6, s0.x".into(), "5.0 6.0 6.0 5.0");
    row(format!("gather4_aoffimmi(3,-1,0) r0, {CORNER}, t2, s0.x"), "5.0 6.0 6.0 5.0");
    row(format!("gather4_po r0, {CORNER}, k(1, -1, 9, 9), t3, s0.y"), "1.0 1.0 0.0 0.0");
    row(format!("gather4_po r0, {CORNER}, k(31, 0, 0, 0), t12, s0.x"), "54.0 55.0 55.0 54.0");
    // Only six bits count: 108 is -20.
    row(format!("gather4_po r0, {CORNER}, k(108, 64, 0, 0), t12, s0.x"), "3.0 4.0 4.0 3.0");
    row(format!("gather4_c r0, {CORNER}, t7, s2.x, {}", depth([3, 1, 0, 0])), "0.0 0.0 1.0 0.0");
    let (reference, expected) = (depth([4, 3, 1, 0]), "0.0 1.0 0.0 0.0");
    row(format!("gather4_c_aoffimmi(1,1,0) r0, {CORNER}, t8, s2.x, {reference}"), expected);
    row(format!("gather4_po_c r0, {CORNER}, k(65, 1, 0, 0), t8, s2.x, {reference}"), expected);
    row(format!("sample_c_lz r0.x, {DIRECTION}, t10.x, s2, {}", depth([6, 2, 6, 0])), "1.0");
    table.check();
}
