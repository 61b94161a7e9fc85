//! Vulkan wants `NonUniform` on the pointer through which a buffer is reached. For `length()`,
//! glslang puts it on the index alone.

use spirv::{Decoration, Op};

const HEADER_WORDS: usize = 5;
const DECORATE: u32 = 3 << 16 | Op::Decorate as u32;
const NON_UNIFORM: u32 = Decoration::NonUniform as u32;

/// The words that were compiled from `text`, with the decorations that are missing.
pub(super) fn mark_non_uniform(text: &str, words: &[u32]) -> Vec<u32> {
    let mut result = words.to_vec();
    if !text.contains("[nonuniformEXT(") || !text.contains(".length()") {
        return result;
    }
    let (mut marked, mut unmarked_pointer) = (rustc_hash::FxHashSet::default(), None);
    let (mut at, mut among_decorations, mut missing) = (HEADER_WORDS, 0, Vec::new());
    while let Some(&first) = words.get(at) {
        let end = at + (first as usize >> 16).max(1);
        match (Op::from_u32(first & 0xffff), words.get(at + 1..end).unwrap_or_default()) {
            (Some(Op::Decorate), &[id, NON_UNIFORM]) => {
                marked.insert(id);
                among_decorations = at;
            }
            (Some(Op::AccessChain), [_, id, _, indices @ ..]) => {
                let is_due = indices.iter().any(|index| marked.contains(index));
                unmarked_pointer = (is_due && !marked.contains(id)).then_some(*id);
            }
            // glslang makes the pointer just before it.
            (Some(Op::ArrayLength), &[_, _, pointer, _]) if unmarked_pointer == Some(pointer) => {
                missing.extend([DECORATE, pointer, NON_UNIFORM]);
            }
            _ => {}
        }
        at = end;
    }
    result.splice(among_decorations..among_decorations, missing);
    result
}
