//! Where in its constant buffers a guest keeps the handles of textures and the addresses of buffers.

/// A 32-bit word of a guest's constant buffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstantWord {
    /// The buffer's slot.
    pub slot: u32,
    /// The word's byte offset in it.
    pub offset: u32,
}

/// The bits that a handle takes from one word: `word.rotate_left(rotation) & mask`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct HandlePart {
    pub word: ConstantWord,
    pub rotation: u32,
    pub mask: u32,
}

/// The words that a handle was traced to: one, two that are ORed, or an array of them.
///
/// ```
/// use glslgen::builder::{Sampling, Source, Type};
/// use glslgen::{Builder, ConstantWord, Dimension, Stage, TextureType};
///
/// let b = Builder::new(Stage::Fragment);
/// let handle = b.bit_and(b.constant_memory(2, 0x40, Type::UINT), 0xffff);
/// let texture = b.texture(Source::handle(handle), TextureType::new(Dimension::D2));
/// b.set(b.output(0, Type::VEC4), b.sample(texture, b.input(0, Type::VEC2), Sampling::new()));
///
/// let (source, _kind) = b.finish()?.handles().next().unwrap();
/// assert_eq!(source.word(), ConstantWord { slot: 2, offset: 0x40 });
/// assert_eq!(source.resolve(0, |_word| 0x0007_0123), 0x123);
/// # Ok::<(), glslgen::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HandleSource {
    pub(crate) first: HandlePart,
    pub(crate) second: Option<HandlePart>,
    /// The bytes from each element's first word to the next one's; 0 unless it is an array.
    pub(crate) stride: u32,
}

impl HandleSource {
    /// The word; for an array, that of element 0.
    pub fn word(self) -> ConstantWord {
        self.first.word
    }

    /// The word that is ORed with the first, which usually names the sampler.
    pub fn second_word(self) -> Option<ConstantWord> {
        self.second.map(|part| part.word)
    }

    /// For an array, the bytes from one element's word to the next one's.
    pub fn stride(self) -> Option<u32> {
        (self.stride != 0).then_some(self.stride)
    }

    /// The handle that the guest would compute, with any masks and shifts that it applies. `read`
    /// gives a word of its constant buffers; `element` is 0 unless this is an array.
    pub fn resolve(self, element: u32, mut read: impl FnMut(ConstantWord) -> u32) -> u32 {
        let offset = self.first.word.offset.wrapping_add(element.wrapping_mul(self.stride));
        let first = HandlePart { word: ConstantWord { offset, ..self.first.word }, ..self.first };
        let bits = |part: HandlePart| read(part.word).rotate_left(part.rotation) & part.mask;
        [first].into_iter().chain(self.second).map(bits).fold(0, |handle, part| handle | part)
    }
}
