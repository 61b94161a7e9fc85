//! What a lane computed in its last pass of a loop is what it sees afterwards, though others go on.

use super::{emit, guest};
use crate::oracle::kit::Case;

const TABLE: [u32; 16] = [3, 1, 4, 15, 9, 26, 5, 35, 8, 97, 93, 23, 84, 62, 64, 33];

/// Lane `id` runs `body` for `i` from 0 to `id`, and its result is `x`.
fn check(functions: &str, body: &str, needs_counter: bool, meaning: impl Fn(usize) -> u32) {
    let module = guest(&format!(
        "storage_buffer o: u32[] binding(0)
        storage_buffer table: u32[] binding(1)
        register x, y, i, id
        {functions}
        entry compute main workgroup(8) {{
            id = gl_LocalInvocationIndex
            {body}
            o[id] = x
        }}"
    ));
    let shader = emit(&module).unwrap();
    assert_eq!(shader.glsl().contains("pass++"), needs_counter, "{}", shader.glsl());
    let case = Case::module(module).named(body).storage(0, &[0u32; 8]).storage(1, &TABLE);
    case.expect(0, &Vec::from_iter((0..8).map(meaning))).check();
}

fn in_do_while(body: &str) -> String {
    format!("top:\n{body}\ni = i + 1\ngoto top if i <= id")
}

#[test]
fn a_value_that_is_not_carried_round() {
    check("", &in_do_while("x = table[i]"), true, |id| TABLE[id]);
    check("", &in_do_while("x = i * 3"), true, |id| 3 * id as u32);
}

#[test]
fn a_value_from_before_an_update() {
    let body = in_do_while("x = y; y = y + table[i]");
    check("", &body, true, |id| TABLE[..id].iter().sum());
}

#[test]
fn a_result_that_is_returned_from_the_only_exit() {
    let find = "fn find(last: u32) -> u32 {
        var k = 0u
        loop { let found = table[k]; k = k + 1; if k > last { return found } }
    }";
    check(find, "x = call find(id)", true, |id| TABLE[id]);
}

#[test]
fn a_running_value_whose_next_step_can_begin_early() {
    let body = format!("x = 1\n{}", in_do_while("x = x * 31 + table[i]"));
    let step = |x: u32, entry: &u32| x.wrapping_mul(31).wrapping_add(*entry);
    check("", &body, true, |id| TABLE[..=id].iter().fold(1, step));
}

#[test]
fn loops_that_test_first_or_that_all_leave_together_stay_as_they_are() {
    check("", "top:\nx = table[i]\ni = i + 1\ngoto top if i < table[0]", false, |_| TABLE[2]);
    check("", "loop { if i > id { break }; x = table[i]; i = i + 1 }", false, |id| TABLE[id]);
}
