//! Words, instructions and operands, read in place.

use std::borrow::Cow;
use std::sync::LazyLock;

use spirv::Op as Spv;

use crate::error::{Result, ensure, error, refuse};
use crate::limits::Bound;
use crate::{Error, ShaderLimits};

type Word = [u8; 4];

pub(crate) fn is_spirv(bytes: &[u8]) -> bool {
    let magic = spirv::MAGIC_NUMBER;
    bytes.starts_with(&magic.to_le_bytes()) || bytes.starts_with(&magic.to_be_bytes())
}

/// The name of the instruction that starts at a word.
pub(crate) fn instruction_name(bytes: &[u8], position: u32) -> Option<String> {
    let word = *bytes.as_chunks::<4>().0.get(position as usize)?;
    let is_swapped = bytes.starts_with(&spirv::MAGIC_NUMBER.to_be_bytes());
    let word = if is_swapped { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) };
    Spv::from_u32(word & 0xffff).map(|op| format!("Op{op:?}"))
}

/// A whole module in little-endian words.
#[derive(Clone, Copy)]
pub(super) struct Stream<'a>(&'a [Word]);

impl<'a> Stream<'a> {
    pub const FIRST_INSTRUCTION: u32 = 5;

    /// Checks the header. A big-endian module is copied to `swapped`.
    pub fn open(bytes: &'a [u8], swapped: &'a mut Vec<u8>, limits: &ShaderLimits) -> Result<Self> {
        let (mut words, rest) = bytes.as_chunks::<4>();
        ensure!(
            rest.is_empty(),
            "the file is cut short: {} bytes are not a whole number of words",
            bytes.len()
        );
        ensure!(words.len() >= Self::FIRST_INSTRUCTION as usize, "the file ends inside its header");
        if u32::from_le_bytes(words[0]) != spirv::MAGIC_NUMBER {
            swapped.clear();
            swapped.extend(words.iter().flat_map(|&word| u32::from_be_bytes(word).to_le_bytes()));
            words = swapped.as_chunks().0;
        }
        let stream = Self(words);
        let [_, minor, major, _] = words[1];
        if major != 1 || minor > 6 {
            refuse!(Unsupported, "SPIR-V {major}.{minor} is not supported, only 1.0 to 1.6");
        }
        let bound = stream.id_bound();
        limits.check(Bound::Ids, bound as usize, format_args!("the id bound is {bound}"))?;
        Ok(stream)
    }

    pub fn len(self) -> u32 {
        self.0.len() as u32
    }

    pub fn minor_version(self) -> u32 {
        self.0[1][1].into()
    }

    pub fn id_bound(self) -> u32 {
        u32::from_le_bytes(self.0[3])
    }

    /// Where the next function starts, or an instruction of an impossible length, or the end.
    pub fn skip_body(self, position: u32) -> u32 {
        let mut at = position as usize;
        while let Some(&[low, high, short, long]) = self.0.get(at) {
            let next = at + usize::from(u16::from_le_bytes([short, long]));
            if u16::from_le_bytes([low, high]) == Spv::Function as u16
                || next == at
                || next > self.0.len()
            {
                break;
            }
            at = next;
        }
        at as u32
    }

    #[inline]
    pub fn from(self, position: u32) -> Rest<'a> {
        Rest { words: self.0.get(position as usize..).unwrap_or_default(), position }
    }

    #[inline]
    pub fn instruction(self, position: u32) -> Result<Instruction<'a>> {
        self.from(position).next()
    }
}

/// A module from one of its instructions on.
pub(super) struct Rest<'a> {
    words: &'a [Word],
    position: u32,
}

impl<'a> Rest<'a> {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline(always)]
    pub fn next(&mut self) -> Result<Instruction<'a>> {
        if let Some((&first, rest)) = self.words.split_first()
            && let first = u32::from_le_bytes(first)
            && let Some((own, rest)) = rest.split_at_checked((first as usize >> 16).wrapping_sub(1))
        {
            let position = self.position;
            (self.words, self.position) = (rest, position + (first >> 16));
            return Ok(Instruction { opcode: first & 0xffff, position, operands: Operands(own) });
        }
        Err(fault(self.words.first().copied(), self.position))
    }
}

#[cold]
fn fault(first: Option<Word>, position: u32) -> Error {
    let Some(first) = first.map(u32::from_le_bytes) else {
        return error!(Invalid, "the file is cut short inside a function");
    };
    let error = match first >> 16 {
        0 => error!(Invalid, "an instruction has a length of 0"),
        _ => error!(Invalid, "the file is cut short inside an instruction"),
    };
    Instruction { opcode: first & 0xffff, position, operands: Operands(&[]) }.blame(error)
}

#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub opcode: u32,
    pub position: u32,
    pub operands: Operands<'a>,
}

impl Instruction<'_> {
    #[inline]
    pub fn op(self) -> Result<Spv> {
        /// The core's opcodes, since `from_u32` compares with range after range.
        static CORE: LazyLock<[Option<Spv>; 256]> =
            LazyLock::new(|| std::array::from_fn(|opcode| Spv::from_u32(opcode as u32)));
        let known =
            CORE.get(self.opcode as usize).copied().unwrap_or_else(|| Spv::from_u32(self.opcode));
        known.ok_or_else(|| error!(Unsupported, "an unknown instruction"))
    }

    #[inline]
    pub fn end(self) -> u32 {
        self.position + 1 + self.operands.len() as u32
    }

    /// The opcode's name replaces its number before the caller sees the error.
    #[inline]
    pub fn blame(self, error: Error) -> Error {
        let opcode = self.opcode;
        error.at(format_args!("opcode {opcode}"), self.position)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Operands<'a>(&'a [Word]);

impl<'a> Operands<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn optional(self, index: usize) -> Option<u32> {
        self.0.get(index).map(|&word| u32::from_le_bytes(word))
    }

    #[inline]
    pub fn get(self, index: usize) -> Result<u32> {
        self.optional(index).ok_or_else(missing)
    }

    /// The first few, and the rest.
    #[inline]
    pub fn split<const N: usize>(self) -> Result<([u32; N], Self)> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(missing)?;
        Ok((first.map(u32::from_le_bytes), Self(rest)))
    }

    #[inline]
    pub fn exactly<const N: usize>(self) -> Option<[u32; N]> {
        self.0.as_array().map(|all: &[Word; N]| all.map(u32::from_le_bytes))
    }

    #[inline]
    pub fn rest(self, from: usize) -> Self {
        Self(self.0.get(from..).unwrap_or_default())
    }

    pub fn iter(self) -> impl Iterator<Item = u32> + use<'a> {
        self.0.iter().map(|&word| u32::from_le_bytes(word))
    }

    /// The operands that the string at the start takes.
    pub fn string_words(self) -> usize {
        self.0.iter().position(|word| word[3] == 0).map_or(self.len(), |last| last + 1)
    }

    pub fn string(self) -> Cow<'a, str> {
        let zeros = |word: u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080;
        let last = self.iter().map(zeros).enumerate().find(|it| it.1 != 0);
        let end =
            last.map_or(4 * self.len(), |(at, zeros)| 4 * at + zeros.trailing_zeros() as usize / 8);
        let bytes = &self.0.as_flattened()[..end];
        // The lossy way is much the slower, even for valid text.
        str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
    }

    /// An operand that is one of SPIR-V's enumerations.
    pub fn enumerant<T>(self, index: usize, what: &str, from: fn(u32) -> Option<T>) -> Result<T> {
        let number = self.get(index)?;
        from(number).ok_or_else(|| error!(Unsupported, "the {what} {number} is not known"))
    }
}

#[cold]
fn missing() -> Error {
    error!(Invalid, "an operand is missing")
}
