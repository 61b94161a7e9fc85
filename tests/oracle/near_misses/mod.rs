//! The shapes that tidying and printing shorten, each beside those that differ from it in one
//! detail and must stay as they are. Random programs seldom come that close.

mod assignments;
mod expressions;
mod guests;
mod loops;
mod ordering;
mod vectors;

use crate::oracle::kit::Case;

/// The body of a function, and the `u32x4` that it returns.
type Snippet = (String, [u32; 4]);

/// The time that llvmpipe takes to compile grows faster than the shader.
const SNIPPETS_IN_A_SHADER: usize = 32;

/// In a snippet `n[k]` is `k`, and `quads[k]` is `4 * k` and the three numbers after it, but no
/// compiler knows that.
fn check(dialect: &str, declarations: &str, snippets: &[Snippet]) {
    assert!(!snippets.is_empty());
    let numbers = Vec::from_iter(0..64u32);
    for snippets in snippets.chunks(SNIPPETS_IN_A_SHADER) {
        let (mut functions, mut calls) = (String::new(), String::new());
        for (index, (body, _)) in snippets.iter().enumerate() {
            functions += &format!("fn snippet{index}() -> u32x4 {{\n{body}\n}}\n");
            calls += &format!("results[{index}] = call snippet{index}()\n");
        }
        let source = format!(
            "glslgen 1
            dialect {dialect}
            storage_buffer results: u32x4[] binding(0)
            storage_buffer n: u32[] binding(1) read_only
            storage_buffer quads: u32x4[] binding(2) read_only
            storage_buffer buffered: u32[2] binding(3)
            {declarations}
            {functions}
            entry compute main workgroup(1) {{\n{calls}}}"
        );
        let wanted = Vec::from_iter(snippets.iter().flat_map(|snippet| snippet.1));
        let case = Case::text(&source).named(source).storage(0, &vec![u32::MAX; wanted.len()]);
        let case = case.storage(1, &numbers).storage(2, &numbers).storage(3, &[0u32; 2]);
        case.expect(0, &wanted).check();
    }
}

fn check_each(declarations: &str, snippets: &[(&str, [u32; 4])]) {
    let snippets = Vec::from_iter(snippets.iter().map(|&(body, wanted)| (body.into(), wanted)));
    check("vulkan", declarations, &snippets);
}

fn pairs<A: Copy, B: Copy>(first: &[A], second: &[B]) -> Vec<(A, B)> {
    first.iter().flat_map(|&a| second.iter().map(move |&b| (a, b))).collect()
}

fn lanes(letters: &str) -> impl Iterator<Item = usize> {
    letters.chars().map(|letter| "xyzw".find(letter).unwrap())
}

/// What a swizzle such as `p.yx` gives, where `p` is `quads[1]` and `q` is `quads[2]`.
fn swizzled(swizzle: &str) -> impl Iterator<Item = u32> {
    let (vector, letters) = swizzle.split_once('.').unwrap();
    let first = if vector.ends_with('p') { 4 } else { 8 };
    lanes(letters).map(move |lane| first + lane as u32)
}
