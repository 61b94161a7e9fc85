//! A statement moves into the header of a loop only if nothing can tell.

use super::{check, pairs};

const NEXT: &str = "
    private calls: u32
    fn next() -> u32 { calls = calls + 1; return calls }";

#[test]
fn a_counter_starts_before_the_declarations_that_follow_it() {
    // What starts the counter, and its value; then whether that is a call.
    let starts = [("2u", 2, 0), ("n[2]", 2, 0), ("calls", 1, 0), ("call next()", 2, 1)];
    let others = ["n[7]", "i", "calls", "call next()"];
    let snippets =
        pairs(&starts, &others).into_iter().flat_map(|((start, first, called), other)| {
            let value = match other {
                "n[7]" => 7,
                "i" => first,
                "calls" => 1 + called,
                _ => 2 + called,
            };
            ["var", "let"].map(|keyword| {
                let body = format!(
                    "calls = n[1]; var sum = 0u
                var i = {start}; {keyword} other = {other}
                loop {{ if i >= 5 {{ break }}; sum = sum + i; i = i + 1 }}
                return u32x4(sum, other, 0, 0)"
                );
                (body, [(first..5).sum(), value, 0, 0])
            })
        });
    check("vulkan", NEXT, &Vec::from_iter(snippets));
}

#[test]
fn a_step_stays_before_what_it_affects_and_what_affects_it() {
    // What ends each pass, and then `i`, `by` and `sum` after the loop.
    let ends = [
        ("sum = sum + i; i = i + 1", [6, 1, 15]),
        ("i = i + 1; sum = sum + 2", [6, 1, 12]),
        ("i = i + 1; sum = sum + i", [6, 1, 21]),
        ("i = i + by; by = by + 1", [6, 4, 0]),
        ("i = i + 1; i = i * 2", [6, 1, 0]),
        ("let twice = by * 2; by = twice; i = i + twice", [6, 4, 0]),
        ("sum = sum + 1; if sum < 3 { continue }; i = i + 1", [6, 1, 8]),
    ];
    let snippets = ends.map(|(end, [i, by, sum])| {
        let body = format!(
            "var by = n[1]; var sum = 0u; var i = 0u
            loop {{ if i >= n[6] {{ break }}; {end} }}
            return u32x4(i, by, sum, 0)"
        );
        (body, [i, by, sum, 0])
    });
    check("vulkan", "", &snippets);
}

#[test]
fn a_later_pass_sees_what_the_one_before_it_wrote() {
    let writes = ["$v = u32x2(9, 4)", "$v.x = 9", "call assign($v)", "if i == 0 { $v.x = 9 }"];
    let snippets =
        pairs(&["u32x2(3, 4)", "u32x2(n[3], n[4])"], &writes).into_iter().map(|(first, write)| {
            let body = format!(
                "var $v = {first}; var sums = zero():u32x2; var i = 0u
                loop {{ if i >= n[2] {{ break }}; sums = sums + $v; {write}; i = i + 1 }}
                return u32x4(sums, $v)"
            );
            (body, [12, 8, 9, 4])
        });
    check("vulkan", "fn assign(ref v: u32x2) { v.x = 9 }", &Vec::from_iter(snippets));
}

#[test]
fn a_continue_skips_the_last_test_unless_that_is_in_the_continuing_part() {
    let ends = [("if i >= 2 { break }", 4), ("} continuing { if i >= 2 { break }", 2)];
    let snippets = ends.map(|(end, passes)| {
        let body = format!(
            "var i = n[0]
            loop {{ i = i + 1; if i < 4 {{ continue }}; {end} }}
            return u32x4(i, 0, 0, 0)"
        );
        (body, [passes, 0, 0, 0])
    });
    check("vulkan", "", &snippets);
}
