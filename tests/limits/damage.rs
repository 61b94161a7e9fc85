//! Seeded damage to SPIR-V, DXBC or text.

use std::ops::Range;

/// What a length, a count, an offset or an index should not be.
const EXTREMES: [u32; 12] =
    [0, 1, 255, 4095, 0xffff, 1 << 16, 1 << 20, 0x3f_fffe, 1 << 28, 0x7fff_ffff, 1 << 31, u32::MAX];

/// SplitMix64, so that a seed means the same everywhere.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % bound
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// The instructions of a file in words, and the other chunks of DXBC in runs of eight.
fn pieces(words: &[u32]) -> Vec<Range<usize>> {
    let walk = |range: Range<usize>, length: &dyn Fn(usize) -> u32| {
        let piece = |at: usize| {
            (at < range.end).then(|| at..range.end.min(at + length(at).max(1) as usize))
        };
        Vec::from_iter(std::iter::successors(piece(range.start), |last| piece(last.end)))
    };
    match &words[0].to_le_bytes() {
        [3, 2, 0x23, 7] => {
            [walk(1..5, &|_| 4), walk(5..words.len(), &|at| words[at] >> 16)].concat()
        }
        b"DXBC" => {
            let chunk = |&offset: &u32| {
                let start = offset as usize / 4;
                let end = start + 2 + words[start + 1] as usize / 4;
                match &words[start].to_le_bytes() {
                    b"SHDR" | b"SHEX" => walk(start + 4..end, &|at| words[at] >> 24 & 127),
                    b"RDEF" | [b'I' | b'O' | b'P', ..] => walk(start..end, &|_| 8),
                    _ => Vec::new(),
                }
            };
            let chunks = words[8..][..words[7] as usize].iter().flat_map(chunk);
            walk(6..8 + words[7] as usize, &|_| 8).into_iter().chain(chunks).collect()
        }
        _ => walk(0..words.len(), &|_| 8),
    }
}

/// Most changes keep the file's structure, so that they get past the first checks. The result
/// always differs from the original.
pub fn damaged(original: &[u8], random: &mut Random) -> Vec<u8> {
    let sound = Vec::from_iter(original.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)));
    let (pieces, mut words, mut length) = (pieces(&sound), sound.clone(), original.len());
    let mut changes = *random.pick(&[1, 1, 1, 2, 4]);
    while changes > 0 || words == sound && length == original.len() {
        changes -= 1;
        let (piece, other) = (random.pick(&pieces).clone(), random.pick(&pieces).clone());
        let at = piece.end - 1 - random.below((piece.len() - 1).max(1));
        match random.below(20) {
            0 => length = random.below(length.max(1)),
            1 => words[random.below(sound.len())] ^= 1 << random.below(32),
            2 => words[piece].fill(*random.pick(&[0, u32::MAX])),
            3..=5 => words[at] ^= 1 << random.below(12),
            6..=8 => words[at] = *random.pick(&EXTREMES),
            // The last word of a constant or a declaration is its value or its size.
            9..=11 => words[piece.end - 1] = *random.pick(&EXTREMES),
            12 | 13 => words[at] = words[at].wrapping_add(random.below(9) as u32).wrapping_sub(4),
            14 => words[at] = sound[other.start + random.below(other.len())],
            15 => words[piece.start] = sound[piece.start] & !0x7ff | sound[other.start] & 0x7ff,
            kind => {
                let twins = Vec::from_iter(pieces.iter().filter(|it| it.len() == piece.len()));
                let twin = (*random.pick(&twins)).clone();
                words[piece.clone()].copy_from_slice(&sound[twin.clone()]);
                if kind % 2 == 0 {
                    words[twin].copy_from_slice(&sound[piece]);
                }
            }
        }
    }
    let bytes = words.into_iter().flat_map(u32::to_le_bytes);
    bytes.chain(original[4 * sound.len()..].iter().copied()).take(length).collect()
}
