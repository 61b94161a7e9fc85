//! What was read before a write keeps its value, and what has an effect happens once, in its turn.

use super::{check, check_each, pairs};

/// The code that reads element 0 of `PLACE`, and the expression that uses it after the write.
const READS: &[(&str, &str)] = &[
    ("let $old = PLACE[0]", "$old"),
    ("let $old = PLACE[$zero] + 1", "$old - 1"),
    ("let $whole = PLACE", "$whole[0]"),
    ("let $whole = PLACE", "$whole[$zero]"),
    ("var $copy = PLACE", "$copy[0]"),
];
/// Each makes element 0 a 9.
const WRITES: &[&str] = &[
    "PLACE[0] = 9",
    "PLACE[$zero] = 9",
    "call assign(PLACE[0])",
    "if $zero == 0 { PLACE[0] = 9 }",
];
const GLOBAL_READS: &[(&str, &str)] = &[("let $old = call read()", "$old")];
const GLOBAL_WRITES: &[&str] = &["call write()", "call write_further_down()"];
const ATOMIC_WRITES: &[&str] = &["atomic_add(PLACE[0], 6)"];

const ASSIGN: &str = "fn assign(out word: u32) { word = 9 }";
const ACCESSORS: &str = "
    fn read() -> u32 { return PLACE[0] }
    fn write() { PLACE[0] = 9 }
    fn write_further_down() { call write() }";

fn check_reads(place: &str, [global, local]: [&str; 2], reads: &[(&str, &str)], writes: &[&str]) {
    let snippets = pairs(reads, writes).into_iter().map(|((read, used), write)| {
        let body = format!(
            "{local}
            let $zero = n[0]; PLACE = construct(n[3], n[4]):u32[2]
            {read}; {write}
            return u32x4({used}, PLACE[0], PLACE[1], 0)"
        );
        (body.replace("PLACE", place), [3, 9, 4, 0])
    });
    let declarations = format!("{global}\n{ASSIGN}").replace("PLACE", place);
    check("vulkan", &declarations, &Vec::from_iter(snippets));
}

fn check_global(place: &str, declaration: &str, more_writes: &[&str]) {
    let (reads, writes) = ([READS, GLOBAL_READS], [WRITES, GLOBAL_WRITES, more_writes]);
    let global = format!("{declaration}\n{ACCESSORS}");
    check_reads(place, [&global, ""], &reads.concat(), &writes.concat());
}

#[test]
fn a_read_of_a_variable_stays_before_a_write() {
    for name in ["named", "$nameless"] {
        check_reads(name, ["", "var PLACE: u32[2]"], READS, WRITES);
    }
    check_global("own", "private own: u32[2]", &[]);
}

#[test]
fn a_read_of_memory_stays_before_a_write() {
    check_global("grouped", "shared grouped: u32[2]", ATOMIC_WRITES);
    check_global("buffered", "", ATOMIC_WRITES);
}

#[test]
fn an_effect_stays_where_it_is() {
    // Each gives the old `buffered[0]`, and adds 1 to it.
    let effects = ["atomic_add(buffered[0], 1)", "call next()"];
    let uses = [
        ("let $b = buffered[0]; let r = $b * 10 + $a", [43, 4]),
        ("let $b = EFFECT; let r = $b * 10 + $a", [43, 5]),
        ("buffered[0] = 7; let r = $a", [3, 7]),
        ("let r = select($never, $a, 7)", [7, 4]),
        ("let r = select($never && $a == 3, 1u, 7u)", [7, 4]),
        ("var r = 7u; if $never { r = $a }", [7, 4]),
        ("var r = 0u; loop { r = r + $a + 1; if r > 8 { break } }", [12, 4]),
    ];
    // Mesa's OpenGL would drop a plain first store for a later one, though an atomic lies between.
    let snippets = pairs(&effects, &uses).into_iter().map(|(effect, (code, [result, after]))| {
        let body = format!(
            "let $never = n[1] == 0; atomic_exchange(buffered[0], n[3]); let $a = EFFECT; {code}
            return u32x4(r, buffered[0], 0, 0)"
        );
        (body.replace("EFFECT", effect), [result, after, 0, 0])
    });
    let next = "fn next() -> u32 { let old = buffered[0]; buffered[0] = old + 1; return old }";
    check("vulkan", next, &Vec::from_iter(snippets));
}

#[test]
fn a_stored_value_outlives_its_variable() {
    check_each(
        ASSIGN,
        &[
            (
                "let $sum = n[1] + n[2]; var a = $sum; a = a * 2
                return u32x4($sum, a, $sum, 0)",
                [3, 6, 3, 0],
            ),
            (
                "let $sum = n[1] + n[2]; var a = $sum; call assign(a)
                return u32x4($sum, a, $sum, 0)",
                [3, 9, 3, 0],
            ),
            (
                "let $sum = n[1] + n[2]; var a = $sum; var total = 0u
                loop { total = total + $sum; a = a + 1; if a == 6 { break } }
                return u32x4(total, a, 0, 0)",
                [9, 6, 0, 0],
            ),
        ],
    );
}
