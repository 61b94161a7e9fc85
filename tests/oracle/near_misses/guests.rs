//! Predicates that may have changed, and guards that the operands nearly make needless.

use super::{check, pairs};

#[test]
fn a_predicate_that_changes_between_two_instructions() {
    // A call sets the predicate, so that the builder cannot hand its value on.
    let declarations = "register p, other, first, second
        fn set(to: u32) { p = to != 0; other = to == 0 }
        fn flip() { p = !p:bool }";
    let tests = [("if p", true), ("if !p:bool", false), ("if other", false)];
    let changes = ["", "p = !p:bool", "call flip()"];
    let mut snippets = Vec::new();
    for (one, two) in pairs(&tests[..2], &tests) {
        for (change, start) in pairs(&changes, &[false, true]) {
            let body = format!(
                "first = 0; second = 0; call set(n[{}])
                {} {{ first = 1; {change} }}
                {} {{ second = 1 }}
                return u32x4(first:u32, second:u32, 0, 0)",
                u32::from(start),
                one.0,
                two.0
            );
            let runs_first = start == one.1;
            let sees_change = runs_first && !change.is_empty() && two.0 != "if other";
            snippets.push((
                body,
                [runs_first, start ^ sees_change == two.1, false, false].map(u32::from),
            ));
        }
    }
    check("guest", declarations, &snippets);
}

/// The interpreter knows when a plain shift is undefined, so a guard that is missing shows there.
#[test]
fn a_count_from_two_bounded_operands_keeps_its_mask() {
    let counts = [
        ("(n[31] & 31) + (n[1] & 1)", 32),
        ("(n[0] & 31) - (n[1] & 1)", u32::MAX),
        ("((n[1] & 1) + 31) - (n[0] & 1)", 32),
        ("(n[8] & 8) * (n[4] & 4)", 32),
        ("(n[1] & 1) << (n[5] & 5)", 32),
        ("(n[32] & 32) >> (n[0] & 1)", 32),
        ("n[32] % ((n[1] & 1) + 32)", 32),
        ("min(n[32] & 32, n[33] & 33)", 32),
        ("max(n[1] & 1, n[32] & 32)", 32),
        ("select(n[1] == 0, n[1] & 1, n[32] & 32)", 32),
    ];
    let snippets = counts.map(|(count, number)| {
        let body = format!("return u32x4(shift_left_masked(n[1], {count}), 0, 0, 0)");
        (body, [1 << (number % 32), 0, 0, 0])
    });
    check("guest", "", &snippets);
}
