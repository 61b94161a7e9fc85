//! Statements and subroutines.

use super::table::map;
use crate::case::{Case, FULLSCREEN, refusal};
use crate::harness::Job;

#[track_caller]
fn check(code: &str, subroutines: &str, model: impl Fn(u32) -> [u32; 4]) {
    let inputs = Vec::from_iter((0..9).chain([0x8000_0000]).map(|it| [it, 0, 0, 0]));
    let expected = Vec::from_iter(inputs.iter().map(|it| model(it[0])));
    assert_eq!(map("", code, subroutines, &inputs), [expected.clone(), expected]);
}

#[test]
fn conditions_test_bits_and_cases_share_code() {
    let code = "if_nz r1.x
            mov r0.x, l(1)
        else
            mov r0.x, l(2)
        endif
        and r2.x, r1.x, l(1)
        if_z r2.x
            mov r0.y, l(5)
        endif
        switch r1.x
            case l(1)
            case l(0x80000000)
                mov r0.z, l(10)
                break
            default
            case l(2)
                mov r0.z, l(20)
                breakc_nz r2.x
                mov r0.w, l(1)
                break
            case l(4)
                break
        endswitch
        ieq r2.x, r1.x, l(8)
        retc_nz r2.x
        retc_z r1.x";
    check(code, "", |x| match x {
        0 | 8 => [7; 4],
        1 => [1, 0, 10, 0],
        0x8000_0000 => [1, 5, 10, 0],
        4 => [1, 5, 0, 0],
        _ if x % 2 == 1 => [1, 0, 20, 0],
        _ => [1, 5, 20, 1],
    });
}

#[test]
fn loops_break_and_continue_through_a_switch() {
    let code = "and r1.x, r1.x, l(15)
        mov r0, l(0, 0, 0, 0)
        loop
            uge r2.x, r0.x, r1.x
            breakc_nz r2.x
            iadd r0.x, r0.x, l(1)
            and r2.x, r0.x, l(3)
            continuec_z r2.x
            switch r2.x
                case l(2)
                    iadd r0.y, r0.y, r0.x
                    continue
                default
                    break
            endswitch
            mov r2.y, r0.x
            loop
                iadd r0.z, r0.z, l(1)
                ushr r2.y, r2.y, l(1)
                breakc_z r2.y
            endloop
            ult r2.x, r0.x, l(5)
            utof r2.y, r0.x
            add r2.y, r2.y, r0.w
            movc r0.w, r2.x, r2.y, r0.w
        endloop";
    check(code, "", |x| {
        let odd = || (1..=x & 15).step_by(2);
        let sum = odd().filter(|&it| it < 5).sum::<u32>() as f32;
        [x & 15, (2..=x & 15).step_by(4).sum(), odd().map(|it| it.ilog2() + 1).sum(), sum.to_bits()]
    });
}

#[test]
fn what_follows_a_step_sees_the_new_counter() {
    let code = "and r1.x, r1.x, l(15)
        loop
            uge r2.x, r0.x, r1.x
            breakc_nz r2.x
            iadd r0.x, r0.x, l(1)
            iadd r0.y, r0.y, r0.x
        endloop
        loop
            uge r2.x, r0.z, r1.x
            breakc_nz r2.x
            iadd r0.z, r0.z, r0.w
            iadd r0.w, r0.w, l(1)
        endloop";
    check(code, "", |x| {
        let steps = (0..).find(|&n| (0..n).sum::<u32>() >= x & 15).unwrap();
        [x & 15, (1..=x & 15).sum(), (0..steps).sum(), steps]
    });
}

#[test]
fn subroutines_share_the_registers() {
    let code = "mov r0.x, l(1)
        call l7
        callc_nz r1.x, l2
        callc_z r1.x, l7";
    let subroutines = "label l2
        iadd r0.y, r0.y, l(1)
        and r2.x, r1.x, l(1)
        retc_z r2.x
        call l7
        ret
        label l7
        imul null, r0.x, r0.x, l(3)
        ret";
    check(code, subroutines, |x| [if x == 0 || x % 2 == 1 { 9 } else { 3 }, (x != 0).into(), 0, 0]);
}

#[test]
fn a_discarded_pixel_still_helps_with_derivatives() {
    let listing = "ps_5_0
        dcl_input_ps_siv linear noperspective v0.x, position
        dcl_output o0.xyzw
        dcl_temps 1
        lt r0.x, v0.x, l(1.0)
        discard_nz r0.x
        lt r0.x, v0.x, l(3.0)
        discard_z r0.x
        mul r0.y, v0.x, v0.x
        deriv_rtx_fine o0.xyzw, r0.yyyy
        ret";
    for run in Case::new(Job::fullscreen(4, 1)).run(&[FULLSCREEN, listing]) {
        assert_eq!(run.pixels(), [0.0, 2.0, 6.0, 0.0].map(|it| [it; 4]));
    }
}

#[test]
fn statements_that_do_not_fit_together_are_refused_with_their_place() {
    for (code, named) in [
        ("else", "else in SHEX"),
        ("loop\nendif", "endif in SHEX"),
        ("break", "break in SHEX"),
        ("case l(1)", "case in SHEX"),
        ("if_nz r0.x", "SHEX"),
        ("call l3", "subroutine3"),
        ("call l0\nret\nlabel l0\ncall l0\nret", "subroutine0"),
        ("mov r0, x1[0]", "x1 is not declared"),
        ("mov r0, icb[0]", "no immediate constant buffer"),
        ("mov l(1), r0.x", "a constant cannot be written"),
        ("dadd r0.x, r1, r1", ".xy, .zw or .xyzw"),
    ] {
        let message = refusal(&format!("cs_5_0\ndcl_thread_group 1, 1, 1\n{code}"));
        assert!(message.contains(named), "{code}: {message}");
    }
}
