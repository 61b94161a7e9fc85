//! Changes that keep a file's framing, so that more of them get past its reader. The rest
//! are libFuzzer's own.

use std::ops::Range;

use libfuzzer_sys::fuzzer_mutate;

use crate::hash;

/// Each number is below the one that it is asked for with.
fn numbers(seed: u32) -> impl FnMut(usize) -> usize {
    let mut count = 0u32;
    move |end| {
        count += 1;
        hash((seed, count)) as usize % end.max(1)
    }
}

/// Changes one 32-bit word.
pub fn word(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let (mut below, words) = (numbers(seed), data[..size].as_chunks_mut::<4>().0);
    if words.is_empty() || below(4) == 0 {
        return fuzzer_mutate(data, size, room);
    }
    let at = below(words.len());
    let (old, near) = (u32::from_le_bytes(words[at]), (at + below(64)).saturating_sub(32));
    let new = match below(7) {
        0 => u32::from_le_bytes(words[below(words.len())]),
        1 | 2 => u32::from_le_bytes(words[near.min(words.len() - 1)]),
        3 => old.wrapping_add(below(9) as u32).wrapping_sub(4),
        4 => old ^ 1 << below(32),
        // In both formats, the low bits of an instruction's first word are its opcode.
        5 => old & !0x1ff | below(0x1a0) as u32,
        _ => [0, 1, 2, 4, 32, 0xffff, 1 << 31, u32::MAX][below(8)],
    };
    words[at] = new.to_le_bytes();
    size
}

/// Now and then repeats a SPIR-V instruction with one word changed. That
/// adds decorations and modes, which changes of words almost never do.
pub fn instruction(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let mut below = numbers(!seed);
    let length = |at: usize| data[..size].get(at + 2).map(|&words| 4 * usize::from(words));
    let next = |&at: &usize| length(at).filter(|&bytes| bytes > 0).map(|bytes| at + bytes);
    let starts = Vec::from_iter(std::iter::successors(Some(20), next).take_while(|&at| at <= size));
    if starts.len() < 2 || below(6) > 0 {
        return word(data, size, room, seed);
    }
    let index = below(starts.len() - 1);
    let (start, end) = (starts[index], starts[index + 1]);
    if size + end - start > room {
        return word(data, size, room, seed);
    }
    data.copy_within(start..size, end);
    word(&mut data[start..end], end - start, end - start, seed);
    size + end - start
}

/// Puts a copy of a word or a line in place of another, or before it.
pub fn piece(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let mut below = numbers(seed);
    let by_line = below(3) == 0;
    let is_inside =
        |it: &u8| if by_line { *it != b'\n' } else { it.is_ascii_alphanumeric() || *it == b'_' };
    let text = &data[..size];
    let around = |at: usize| -> Range<usize> {
        let start = at - text[..at].iter().rev().take_while(|it| is_inside(it)).count();
        start
            ..size.min(
                at + text[at..].iter().take_while(|it| is_inside(it)).count()
                    + usize::from(by_line),
            )
    };
    let (from, to) = (around(below(size)), around(below(size)));
    let end = if by_line && below(2) == 0 { to.start } else { to.end };
    let changed = [&text[..to.start], &text[from], &text[end..]].concat();
    if changed.len() > room || below(3) == 0 {
        return fuzzer_mutate(data, size, room);
    }
    data[..changed.len()].copy_from_slice(&changed);
    changed.len()
}
