//! Indexable temporaries and the immediate constant buffer.

use super::table::map;

const INDICES: [u32; 6] = [0, 1, 2, 3, 4, u32::MAX];

#[test]
fn the_immediate_buffer_keeps_its_bits_and_gives_zeros_past_its_end() {
    let rows = [[0x3f80_0000, 1, 0, 0x7f80_0001], [0xc020_0000, 2, 0, 0], [0, 0x8000_0000, 0, 9]];
    let declaration =
        format!("dcl_immediateConstantBuffer {rows:?}").replace('[', "{").replace(']', "}");
    let code = "mov r0.xyz, icb[r1.x + 0].wxzz
        iadd r0.w, icb[r1.x + 1].y, icb[1].y
        iadd r0.w, r0.w, icb[3].y";
    let row = |at: u32| rows.get(at as usize).copied().unwrap_or([0; 4]);
    let expected = INDICES.map(|at| [row(at)[3], row(at)[0], 0, row(at.wrapping_add(1))[1] + 2]);
    assert_eq!(map(&declaration, code, "", &INDICES.map(|at| [at; 4])), [expected; 2]);
}

#[test]
fn a_counter_that_passes_the_end_keeps_its_guard() {
    let declaration = "dcl_immediateConstantBuffer { {1, 0, 0, 0}, {20, 0, 0, 0}, {300, 0, 0, 0} }";
    let counted = |start, test, body| {
        format!(
            "mov r2.x, l({start})\nloop\n{test}\nbreakc_nz r2.y\n{body}\niadd r2.x, r2.x, l(1)\nendloop\n"
        )
    };
    let below_3 = "ige r2.y, r2.x, l(3)";
    let code = [
        counted(-9, below_3, "iadd r0.x, r0.x, icb[r2.x + 0].x"),
        counted(0, "ilt r2.y, l(2), r2.x", "iadd r0.y, r0.y, icb[r2.x + 2].x"),
        counted(0, below_3, "iadd r2.x, r2.x, r1.x\niadd r0.z, r0.z, icb[r2.x + 0].x"),
        counted(0, "uge r2.y, r2.x, l(33)", "ishl r2.z, l(1), r2.x\nxor r0.w, r0.w, r2.z"),
    ];
    let expected = [321, 20, 0].map(|third| [321, 300, third, 0xffff_fffe]);
    assert_eq!(map(declaration, &code.concat(), "", &[[0; 4], [1; 4], [900; 4]]), [expected; 2]);
}

#[test]
fn arrays_of_temporaries_hold_any_bits_and_no_index_leaves_them() {
    let declarations = "dcl_indexableTemp x0[4], 4
        dcl_indexableTemp x1[4], 1
        dcl_indexableTemp x2[2], 2";
    let code = "utof r2.x, r1.x
        mov x0[0].xyzw, l(1.0, 2.0, 3.0, 4.0)
        mov x0[1].xyzw, r2.xxxx
        add x0[r1.x + 0].yw, r2.xxxx, l(0, 0.5, 0, 0.25)
        mov x1[0].x, l(1)
        mov x1[1].x, l(0x7f800001)
        mov x2[1].xy, l(1, 0, 0, 0)
        ult x2[0].y, r1.x, l(2)
        call l0
        add r0.x, x0[1].y, x0[0].z
        mov r0.y, x1[x2[1].x + 0].x
        mov r0.z, x1[0].x
        mov r0.w, x2[0].y";
    let subroutine =
        "label l0\nmul x1[2].x, r2.x, r2.x\niadd x1[r1.x + 0].x, x1[r1.x + 0].x, l(1)\nret";
    let expected = INDICES.map(|at| {
        let sum = at as f32 + if at == 1 { 3.5 } else { 3.0 };
        [
            sum.to_bits(),
            0x7f80_0001 + u32::from(at == 1),
            1 + u32::from(at == 0),
            super::table::mask(at < 2),
        ]
    });
    assert_eq!(map(declarations, code, subroutine, &INDICES.map(|at| [at; 4])), [expected; 2]);
}
