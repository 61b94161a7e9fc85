//! Sizes, and the number and the positions of samples.

use super::table::*;
use crate::harness::{Format, Resource, Shape, Texture};

#[test]
fn resinfo_gives_sizes_in_three_forms() {
    let image = Texture::new(Shape::D2Array, Format::R32f, [2, 1, 3], &[0f32; 6]);
    let mut table =
        with_all_shapes(Table::new("cs_5_0", "dcl_uav_typed_texture2darray (float) u2"))
            .bind("u2", Resource::StorageImage(image))
            .texture("t7", "texture2dms(4)", Texture::multisampled(3, 2, [0.0; 4]));
    for (code, expected) in [
        ("resinfo_uint r0, k(0), t0", "8 0 0 3"),
        ("resinfo_uint r0, k(1), t1", "4 3 0 3"),
        ("resinfo_uint r0, k(2), t2", "2 1 0 3"),
        ("resinfo_uint r0, k(1), t3", "4 2 5 3"),
        ("resinfo_uint r0, k(1), t4", "4 2 2 3"),
        ("resinfo_uint r0, k(0), t5", "8 8 0 3"),
        ("resinfo_uint r0, k(1), t6", "4 4 2 3"),
        ("resinfo_uint r0, k(0), t7", "3 2 0 1"),
        ("resinfo_uint r0, k(0), u2", "2 1 3 1"),
        ("resinfo_uint r0.yz, k(0), t3.xwzx", "77 3 5"),
        ("resinfo r0, k(0), t3", "8.0 4.0 5.0 3.0"),
        ("resinfo_rcpFloat r0, k(0), t1", "0.125 3.0 0.0 3.0"),
        ("resinfo_rcpFloat r0, k(1), t4", "0.25 0.5 0.5 3.0"),
        ("resinfo_rcpFloat r0, k(0), t6", "0.125 0.125 2.0 3.0"),
        ("resinfo_uint r0, k(3), t3", "0 0 0 3"),
        ("resinfo_uint r0, k(1), u2", "0 0 0 1"),
        ("resinfo r0, k(-1), t4", "0.0 0.0 0.0 3.0"),
        ("resinfo_rcpFloat r0, k(3), t3", "inf inf 0.0 3.0"),
    ] {
        table.row(code, expected);
    }
    table.check();
}

/// Vulkan's standard locations, which are Direct3D's, in sixteenths from the pixel's corner.
#[rustfmt::skip]
const PATTERNS: [&[[u8; 2]]; 5] = [
    &[[8, 8]],
    &[[12, 12], [4, 4]],
    &[[6, 2], [14, 6], [2, 10], [10, 14]],
    &[[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]],
    &[[9, 9], [7, 5], [5, 10], [12, 7], [3, 6], [10, 13], [13, 11], [11, 3],
      [6, 14], [8, 1], [4, 2], [2, 12], [0, 8], [15, 4], [14, 15], [1, 0]],
];

fn expect_pattern(table: &mut Table, resource: &str, pattern: &[[u8; 2]]) {
    let count = pattern.len();
    table.row(&format!("sampleinfo_uint r0, {resource}.xyzw"), &format!("{count} 0 0 0"));
    table.row(&format!("sampleinfo r0.yz, {resource}.xwxx"), &format!("77 0.0 {count}.0"));
    for (sample, at) in (0..).zip(pattern).chain([(count as i32, &[8, 8]), (-1, &[8, 8])]) {
        let [x, y] = at.map(|it| f32::from(it) / 16.0 - 0.5);
        let code = format!("samplepos r0, {resource}.zxwy, k({sample})");
        table.row(&code, &format!("0.0 {x:?} 0.0 {y:?}"));
    }
}

#[test]
fn a_texture_has_the_standard_positions() {
    let texture = Texture::multisampled(1, 1, [0.0; 4]);
    let mut table = Table::new("cs_5_0", "").texture("t0", "texture2dms(0)", texture);
    expect_pattern(&mut table, "t0", PATTERNS[2]);
    table.check();
}

#[test]
fn the_rasterizer_has_the_samples_of_the_support_block() {
    for pattern in PATTERNS {
        let mut table = Table::new("ps_5_0", "");
        table.case.support.sample_count = pattern.len() as u32;
        expect_pattern(&mut table, "rasterizer", pattern);
        table.check();
    }
}
