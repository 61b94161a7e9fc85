//! What was taken apart by component is put together again only if the parts belong together.

use super::{check, check_each, lanes, pairs, swizzled};

const VECTORS: &str = "let $p = quads[1]; let $q = quads[2]";
const FLOATS: &str = "let $p = convert(quads[1]):f32x4; let $q = convert(quads[2]):f32x4";

#[test]
fn two_stores_to_components() {
    // Each with its factor in the result.
    let vectors = [("a[0]", 1), ("a[1]", 100), ("a[$one]", 100), ("b[0]", 10_000)];
    let stores = pairs(&["x", "y", "w"], &["$p.w", "$q.w"]);
    let snippets = pairs(&vectors, &stores).into_iter().map(|((vector, factor), (to, source))| {
        let body = format!(
            "{VECTORS}; let $one = n[1]
            var a = zero():u32x4[2]; var b = zero():u32x4[2]
            a[0].y = $p.z
            {vector}.{to} = {source}
            return a[0] + a[1] * 100 + b[0] * 10000"
        );
        let mut wanted = [0, 6, 0, 0];
        for (lane, number) in lanes(to).zip(swizzled(source)) {
            wanted[lane] = number * factor + if factor == 1 { 0 } else { wanted[lane] };
        }
        (body, wanted)
    });
    check("vulkan", "", &Vec::from_iter(snippets));
}

#[test]
fn something_between_two_stores_to_components() {
    let between = [
        ("let $seen = a.x", [6, 7, 0, 6]),
        ("let $seen = call first(a)", [6, 7, 0, 6]),
        ("a.x = $zero; let $seen = $zero", [0, 7, 0, 0]),
    ];
    let snippets = between.map(|(code, wanted)| {
        let body = format!(
            "{VECTORS}; let $zero = n[0]; var a = zero():u32x4
            a.x = $p.z; {code}; a.y = $p.w
            return u32x4(a.xyz, $seen)"
        );
        (body, wanted)
    });
    check("vulkan", "fn first(ref v: u32x4) -> u32 { return v.x }", &snippets);
}

#[test]
fn matrices_that_are_nearly_a_transpose() {
    let transpose = ["$p.x", "$q.x", "$p.y", "$q.y"];
    let mut matrices = vec![["$p.y", "$q.y", "$p.x", "$q.x"], ["$p.z", "$q.z", "$p.w", "$q.w"]];
    for (at, other) in pairs(&[0, 1, 2, 3], &transpose) {
        matrices.push(std::array::from_fn(|it| if it == at { other } else { transpose[it] }));
    }
    let snippets = matrices.into_iter().map(|parts @ [a, b, c, d]| {
        let body = format!(
            "{FLOATS}; var m = f32x2x2(f32x2({a}, {b}), f32x2({c}, {d}))
            return convert(f32x4(m[0], m[1])):u32x4"
        );
        (body, parts.map(|part| swizzled(part).sum()))
    });
    check("vulkan", "", &Vec::from_iter(snippets));
}

#[test]
fn products_with_a_transpose() {
    // The columns of `m` are (4, 5) and (6, 7), and `v` is (8, 9).
    let products = [
        ("f32x4($v * transpose($m), transpose($m) * $v)", [86, 103, 77, 111]),
        ("f32x4(($m * transpose($m))[0], (transpose($m) * $m)[0])", [52, 62, 41, 59]),
    ];
    let snippets = products.map(|(product, wanted)| {
        let operands = "let $m = f32x2x2($p.xy, $p.zw); let $v = $q.xy";
        (format!("{FLOATS}; {operands}; return convert({product}):u32x4"), wanted)
    });
    check("vulkan", "", &snippets);
}

#[test]
fn operations_that_are_nearly_the_same_in_each_component() {
    let lists = [
        ("$q.x - $p.x, $q.y - $p.y, $q.z - $p.z, $q.w - $p.w", [4, 4, 4, 4]),
        ("$q.x - $p.w, $q.y - $p.z, $q.w - $p.y, $q.z - $p.x", [1, 3, 6, 6]),
        ("$q.x - $p.x, $q.y - $p.y, $q.z + $p.z, $q.w - $p.w", [4, 4, 16, 4]),
        ("$q.x * $p.x, $q.y * $p.x, $q.z * $p.x, $p.w", [32, 36, 40, 7]),
        ("$q.x * 2 + 1, $q.y * 3 + 1, $q.z * 4 - 1, $q.w * 5 + 1", [17, 28, 39, 56]),
        ("$q.x / 2, $q.y / 3, $p.zw", [4, 3, 6, 7]),
    ];
    let snippets = lists.map(|(list, it)| (format!("{VECTORS}; return u32x4({list})"), it));
    check("vulkan", "", &snippets);
}

#[test]
fn branches_that_nearly_only_choose_a_value() {
    check_each(
        "",
        &[
            (
                "let $c = n[1] == 1; var $a = 0u; var $b = 0u
                if $c { $a = 1 } else { $a = 2 }
                unless $c { $b = 3 } else { $b = 4 }
                return u32x4($a, $b, 0, 0)",
                [1, 4, 0, 0],
            ),
            (
                "let $c = n[1] == 1; var $a = 0u; var $b = 0u; var $d = 0u; var $e = 0u
                if $c { $a = 1 } else { $b = 2 }
                unless $c { $d = 3 } else { $e = 4 }
                return u32x4($a, $b, $d, $e)",
                [1, 0, 0, 4],
            ),
            (
                "let $c = n[1] == 1; var $a = 0u; var $b = 0u
                if $c { $a = 1 } else { $a = 2; $b = 3 }
                return u32x4($a, $b, 0, 0)",
                [1, 0, 0, 0],
            ),
        ],
    );
}
