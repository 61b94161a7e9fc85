//! How the text reads.

use glslgen::Options;

use crate::case::try_translate;

/// The text of a pixel shader from `v0` and `v1` to `o0`, on one line.
fn text(flags: &str, code: &str, is_unguarded: bool) -> String {
    let listing = format!(
        "ps_5_0
        .input A 0 v0.xyzw float
        .input N 0 v1.xy uint
        .output SV_Target 0 o0.xyzw float
        {flags}
        dcl_immediateConstantBuffer {{ {{1.0, 0, 0, 0}}, {{0.5, 0, 0, 0}}, {{0.25, 0, 0, 0}} }}
        dcl_input_ps linear v0.xyzw
        dcl_input_ps constant v1.xy
        dcl_output o0.xyzw
        dcl_temps 3
        dcl_indexableTemp x0[4], 4
        {code}
        ret"
    );
    let mut options = Options::default();
    options.unguarded = is_unguarded;
    let shader = try_translate(&listing, &options).unwrap();
    Vec::from_iter(shader.glsl().split_whitespace()).join(" ")
}

#[track_caller]
fn check(text: &str, present: &[&str], absent: &[&str]) {
    let is_right =
        present.iter().all(|it| text.contains(it)) && !absent.iter().any(|it| text.contains(it));
    assert!(is_right, "{present:?} without {absent:?} is not what this has: {text}");
}

const REFACTORING: &str = "dcl_globalFlags refactoringAllowed";

#[test]
fn a_counted_loop_over_floats_has_no_casts_and_no_guards() {
    let code = "mov x0[0], l(1.0, 2.0, 3.0, 4.0)
        mov x0[1], v0
        mov r0, l(0, 0, 0, 0)
        mov r1.xy, l(0, 0, 0, 0)
        loop
            ige r1.z, r1.x, l(3)
            breakc_nz r1.z
            mul r2, x0[r1.x + 1].xyzw, icb[r1.x + 0].xxxx
            lt r1.z, l(0.5), r2.x
            movc r0, r1.zzzz, r2, r0
            lt r2, r0, v0
            and r2, r2, l(1.0, 1.0, 1.0, 1.0)
            mad r0, -r2, v0, r0
            iadd r1.x, r1.x, l(1)
            add r1.y, -v0.x, r1.y
        endloop
        mul o0, r0, r1.yyyy";
    let present =
        ["for (int i = 0; i < 3; i++)", "vec4 x0[4]", "const float", "> 0.5", "-= in_A0.x"];
    check(
        &text(REFACTORING, code, false),
        &present,
        &["BitsTo", "min(", "0xffffffff", "+ -", "precise"],
    );
}

#[test]
fn guards_stay_only_where_they_can_matter() {
    let proven = "udiv r0.x, r0.y, v1.x, l(3)
        max r0.z, v0.x, l(0.0)
        min r0.z, r0.z, l(9.0)
        ftou r0.z, r0.z
        ishl r0.w, v1.y, r0.y
        utof o0, r0";
    check(
        &text(REFACTORING, proven, false),
        &["/ 3u", "numberClamp("],
        &["Saturated", "max(in_N0", "== 0u", "& 31"],
    );

    let open = "udiv r0.x, null, v1.x, v1.y
        ftou r0.y, v0.x
        mov x0[r0.y + 0].x, v0.y
        utof o0.x, r0.x
        min_sat o0.yzw, v0, x0[1].xxxx
        add o0.w, v0.x, v0.y";
    let guards = ["0xffffffffu", "toUintSaturated(", "numberMin(", "saturate(", ", 3u)", "precise"];
    check(&text("", open, false), &guards, &[]);
    check(&text("", open, true), &["clamp(min("], &guards);
}
