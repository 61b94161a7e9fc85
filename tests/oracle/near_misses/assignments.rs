//! `x += y`, `x++` and `v.xy = y` stand only for stores that read the very place that they write.

use super::{check, lanes, pairs, swizzled};

const VECTORS: &str = "var p = quads[1]; var q = quads[2]";

#[test]
fn elements_with_the_same_or_another_index() {
    // Each with its position in the result.
    let places = [("a[i]", 0), ("a[j]", 1), ("a[1]", 1), ("a[1 - i]", 1), ("b[i]", 2)];
    let mut snippets = Vec::new();
    for ((target, to), (source, from)) in pairs(&places, &places) {
        let before = [10, 20, 30, 40];
        let values = [
            (format!("{source} + 1"), before[from] + 1),
            (format!("99 - {source}"), 99 - before[from]),
        ];
        for (value, number) in values {
            let body = format!(
                "var a = construct(n[10], n[20]):u32[2]; var b = construct(n[30], n[40]):u32[2]
                var i = n[0]; var j = n[1]
                {target} = {value}
                return u32x4(a[0], a[1], b[0], b[1])"
            );
            let mut wanted = before;
            wanted[to] = number;
            snippets.push((body, wanted));
        }
    }
    check("vulkan", "", &snippets);
}

#[test]
fn components_in_the_same_or_another_order() {
    let single = pairs(&["x", "y"], &["p.x", "p.y", "q.x"]);
    let double = pairs(&["xy", "yx", "xz"], &["p.xy", "p.yx", "p.xz", "p.zw", "q.xy"]);
    let snippets = single.into_iter().chain(double).map(|(target, source)| {
        let mut wanted = [4, 5, 6, 7];
        lanes(target).zip(swizzled(source)).for_each(|(lane, it)| wanted[lane] = it * 10);
        (format!("{VECTORS}; p.{target} = {source} * n[10]; return p"), wanted)
    });
    check("vulkan", "", &Vec::from_iter(snippets));
}

#[test]
fn a_vector_that_is_rebuilt_from_its_own_parts() {
    let halves = pairs(&["p.xy", "p.yx", "p.zw", "q.xy"], &["p.zw", "p.wz", "p.xy", "q.zw"]);
    let thirds = [["p.x", "q.y", "p.zw"], ["p.y", "q.y", "p.zw"], ["q.x", "p.yz", "q.w"]];
    let lists = halves.into_iter().map(|(a, b)| vec![a, b]).chain(thirds.map(Vec::from));
    let snippets = lists.flat_map(|parts| {
        let wanted = Vec::from_iter(parts.iter().flat_map(|part| swizzled(part)));
        // Each part is loaded by itself, or all are taken from one load.
        ["p.", "$whole."].map(|source| {
            let parts = parts.join(", ").replace("p.", source);
            let body = format!("{VECTORS}; let $whole = p; p = u32x4({parts}); return p");
            (body, wanted[..].try_into().unwrap())
        })
    });
    check("vulkan", "", &Vec::from_iter(snippets));
}
