//! Parentheses, and conditions that are printed as their opposite.

use super::{Snippet, check, check_each, pairs};

/// `None` where GLSL leaves the result undefined.
type Operator = (&'static str, fn(u32, u32) -> Option<u32>);

const OPERATORS: [Operator; 10] = [
    ("+", |a, b| Some(a.wrapping_add(b))),
    ("-", |a, b| Some(a.wrapping_sub(b))),
    ("*", |a, b| Some(a.wrapping_mul(b))),
    ("/", u32::checked_div),
    ("%", u32::checked_rem),
    ("<<", u32::checked_shl),
    (">>", u32::checked_shr),
    ("&", |a, b| Some(a & b)),
    ("|", |a, b| Some(a | b)),
    ("^", |a, b| Some(a ^ b)),
];

#[test]
fn each_operator_inside_each_other() {
    let numbers = [29, 13, 6, 3, 2, 1];
    let triples = pairs(&numbers, &pairs(&numbers, &numbers));
    let snippets = pairs(&OPERATORS, &OPERATORS).into_iter().map(|((one, f), (two, g))| {
        let defined = triples
            .iter()
            .filter_map(|&(a, (b, c))| Some(([a, b, c], g(f(a, b)?, c)?, f(a, g(b, c)?)?)));
        // Operands that tell the two groupings apart, if any do.
        let (operands, left, right) = defined.max_by_key(|it| it.1 != it.2).unwrap();
        let [a, b, c] = operands.map(|number| format!("n[{number}]"));
        let body =
            format!("return u32x4(({a} {one} {b}) {two} {c}, 0, {a} {one} ({b} {two} {c}), 0)");
        (body, [left, 0, right, 0])
    });
    check("vulkan", "", &Vec::from_iter(snippets));
}

#[test]
fn prefixes_choices_and_swizzles_of_expressions() {
    check_each(
        "",
        &[
            (
                "var a = bitcast(n[5]):i32
                return bitcast(i32x4(-(-a), -(a - 7), ~(a | -8), a - (-a))):u32x4",
                [5, 2, 2, 10],
            ),
            (
                "var yes = n[1] == 1; var no = n[1] == 0
                let $nested = select(select(yes, no, yes), yes, select(no, no, no))
                let $equal = select(yes, no, yes) == no
                let $both = select(yes, yes, no) && no
                return u32x4(select($nested, 1u, 0u), select(select(yes, no, yes), 1u, 0u),
                    select($equal, 1u, 0u), select($both, 1u, 0u))",
                [0, 0, 1, 0],
            ),
            (
                "var yes = n[1] == 1
                return u32x4(select(yes, n[2], n[3]) + 10, 10 - select(yes, n[2], n[3]),
                    select(yes, quads[1], quads[2]).y, (quads[1] + quads[2]).w)",
                [12, 8, 5, 18],
            ),
        ],
    );
}

/// For `k` up to 7, sets bit `k` of one word where the condition holds, and of another where not.
fn truth_table(condition: &str, holds: impl Fn(u32) -> bool) -> Snippet {
    let body = format!(
        "var bits = zero():u32x4; var k = n[0]
        loop {{
            if k == 8 {{ break }}
            if {condition} {{ bits.x = bits.x | 1 << k }}
            unless {condition} {{ bits.y = bits.y | 1 << k }}
            k = k + 1
        }}
        return bits"
    );
    let bits = (0..8).map(|k| u32::from(holds(k)) << k).sum();
    (body, [bits, bits ^ 0xff, 0, 0])
}

#[test]
fn the_opposite_of_each_comparison() {
    let comparisons = [u32::eq, u32::ne, u32::lt, u32::le, u32::gt, u32::ge];
    let symbols = ["==", "!=", "<", "<=", ">", ">="].into_iter();
    let snippets = symbols
        .zip(comparisons)
        .map(|(symbol, holds)| truth_table(&format!("k {symbol} 3"), |k| holds(&k, &3)));
    check("vulkan", "", &Vec::from_iter(snippets));
}

#[test]
fn the_opposite_of_each_mix_of_and_or_and_not() {
    let join = |symbol, a, b| match symbol {
        "&&" => a && b,
        "||" => a || b,
        _ => a == b,
    };
    let symbols = ["&&", "||", "=="];
    let [a, b, c] = ["(k & 1 != 0)", "(k & 2 != 0)", "(k >= 4)"];
    let mut snippets = Vec::new();
    for ((outer, inner), not) in pairs(&pairs(&symbols, &symbols), &["", "!"]) {
        let pair = format!("{not}({a} {inner} {b})");
        let holds = |k| join(outer, join(inner, k & 1 != 0, k & 2 != 0) == not.is_empty(), k >= 4);
        snippets.push(truth_table(&format!("{pair} {outer} {c}"), holds));
        snippets.push(truth_table(&format!("{c} {outer} {pair}"), holds));
    }
    check("vulkan", "", &snippets);
}
