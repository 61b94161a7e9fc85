//! Decodes the tokens of the code chunk.

use std::ops::Range;

use super::container::{Chunk, LIBRARY};
use super::opcodes::{Group, Opcode};
use super::operand::{File, Index, Operand};
use crate::Stage;
use crate::error::{Result, refuse};

/// An index within an index, and so on. fxc goes two deep.
const INDEX_DEPTH: u32 = 8;
const EXTENDED: u32 = 1 << 31;

/// An instruction or a declaration.
#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub opcode: Opcode,
    token: u32,
    /// Its byte offset in the file.
    pub position: u32,
    pub texel_offset: [i32; 3],
    /// As many as the opcode's row says.
    pub operands: &'a [Operand],
    rest: &'a [[u8; 4]],
}

impl Instruction<'_> {
    /// Bits of the opcode's token.
    pub fn bits(&self, first: u32, count: u32) -> u32 {
        self.token >> first & ((1 << count) - 1)
    }

    pub fn saturates(&self) -> bool {
        self.bits(13, 1) != 0
    }

    /// It saturates, or takes the magnitude or the negation of a source.
    pub fn is_modified(&self) -> bool {
        self.saturates() || self.operands.iter().any(|it| it.negates || it.takes_magnitude)
    }

    pub fn is_precise(&self) -> bool {
        self.bits(19, 4) != 0
    }

    /// The plain words after the operands.
    pub fn words(&self) -> impl ExactSizeIterator<Item = u32> {
        self.rest.iter().map(|&bytes| u32::from_le_bytes(bytes))
    }

    pub fn word(&self, index: usize) -> Result<u32> {
        match self.words().nth(index) {
            Some(word) => Ok(word),
            None => refuse!(Invalid, "the instruction ends too early"),
        }
    }
}

pub(super) struct Program<'a> {
    pub stage: Stage,
    /// Resources are ranges with an id, a register and a space: shader model 5.1.
    pub has_ranges: bool,
    instructions: Vec<(Instruction<'a>, u32)>,
    operands: Vec<Operand>,
    pub relatives: Vec<Operand>,
}

impl<'a> Program<'a> {
    pub fn read(chunk: Chunk<'a>) -> Result<Self> {
        let (version, length) = (chunk.word(0)?, chunk.word(4)? as usize);
        let stage = match version >> 16 {
            0 => Stage::Fragment,
            1 => Stage::Vertex,
            2 => Stage::Geometry,
            3 => Stage::TessellationControl,
            4 => Stage::TessellationEvaluation,
            5 => Stage::Compute,
            0xfff0 => refuse!(Unsupported, "{LIBRARY}"),
            other => return Err(chunk.error(0, format_args!("{other:#x} is no kind of shader"))),
        };
        let model = (version >> 4 & 15, version & 15);
        if !matches!(model, (4 | 5, 0 | 1)) {
            return Err(chunk.error(
                0,
                format_args!("shader model {}.{} is not one of 4.0 to 5.1", model.0, model.1),
            ));
        }
        let Some(words) = chunk.bytes.as_chunks().0.get(..length) else {
            return Err(
                chunk.error(4, format_args!("the code's {length} words do not fit in the chunk"))
            );
        };
        let mut program = Self {
            stage,
            has_ranges: model == (5, 1),
            instructions: Vec::with_capacity(length / 6),
            operands: Vec::with_capacity(length / 2),
            relatives: Vec::new(),
        };
        let mut at = 2;
        while at < length {
            at = program.add(&mut Tokens { chunk, words, at })?;
        }
        Ok(program)
    }

    /// Returns where the next instruction starts.
    fn add(&mut self, tokens: &mut Tokens<'a>) -> Result<usize> {
        let (start, token) = (tokens.at, tokens.next()?);
        let Some(opcode) = Opcode::of(token) else {
            return Err(tokens.error(format_args!("{} is no instruction", token & 0x7ff)));
        };
        if opcode.group() == Group::Linkage {
            refuse!(
                Unsupported,
                "the shader uses class linkage ({} in {} at {:#x}), which GLSL does not have",
                opcode.name(),
                tokens.chunk.name,
                tokens.chunk.start + 4 * start
            );
        }
        let is_data = opcode == Opcode::CustomData;
        let length = if is_data { tokens.next()? } else { token >> 24 & 127 } as usize;
        let end = start.saturating_add(length);
        tokens.words = tokens.words.get(..end).filter(|_| end >= tokens.at).ok_or_else(|| {
            tokens.error(format_args!("{} cannot be {length} words long", opcode.name()))
        })?;
        let (mut texel_offset, mut last) = ([0; 3], token);
        while !is_data && last & EXTENDED != 0 {
            last = tokens.next()?;
            if last & 63 == 1 {
                texel_offset = [19, 15, 11].map(|above| (last << above) as i32 >> 28);
            }
        }
        let first = self.operands.len() as u32;
        for _ in 0..opcode.operand_count() {
            let operand = self.operand(tokens, 0)?;
            self.operands.push(operand);
        }
        let (position, rest) =
            ((tokens.chunk.start + 4 * start) as u32, &tokens.words[tokens.at..]);
        let instruction =
            Instruction { opcode, token, position, texel_offset, operands: &[], rest };
        self.instructions.push((instruction, first));
        Ok(end)
    }

    fn operand(&mut self, tokens: &mut Tokens<'_>, depth: u32) -> Result<Operand> {
        let token = tokens.next()?;
        let Some(&file) = File::ALL.get(token as usize >> 12 & 255) else {
            return Err(tokens.error(format_args!("{} is no kind of register", token >> 12 & 255)));
        };
        let lane = |index: u32| (token >> (4 + 2 * index) & 3) as u8;
        let (mask, swizzle) = match (token & 3, token >> 2 & 3) {
            (0 | 1, _) => (1, [0; 4]),
            (2, 0) => (token >> 4 & 15, [0, 1, 2, 3]),
            (2, 1) => (15, [0, 1, 2, 3].map(lane)),
            (2, 2) => (1 << lane(0), [lane(0); 4]),
            _ => return Err(tokens.error("an operand selects its components in no known way")),
        };
        let (mut modifiers, mut last) = (0, token);
        while last & EXTENDED != 0 {
            last = tokens.next()?;
            modifiers |= if last & 63 == 1 { last } else { 0 };
        }
        let mut operand = Operand {
            file,
            mask: if file == File::Null { 0 } else { mask },
            swizzle,
            negates: modifiers & 1 << 6 != 0,
            takes_magnitude: modifiers & 1 << 7 != 0,
            is_non_uniform: modifiers & 1 << 17 != 0,
            index_count: (token >> 20 & 3) as u8,
            indices: [Index::default(); 3],
            words: [0; 4],
        };
        for index in 0..usize::from(operand.index_count) {
            operand.indices[index] = self.index(tokens, token >> (22 + 3 * index) & 7, depth)?;
        }
        if matches!(file, File::Immediate | File::Immediate64) {
            let count = if token & 3 == 2 { 4 } else { 1 + usize::from(file == File::Immediate64) };
            for index in 0..4 {
                operand.words[index] =
                    if index < count { tokens.next()? } else { operand.words[index - count] };
            }
            operand.swizzle = if token & 15 == 6 { swizzle } else { [0, 1, 2, 3] };
        }
        Ok(operand)
    }

    fn index(&mut self, tokens: &mut Tokens<'_>, form: u32, depth: u32) -> Result<Index> {
        let constant = match form {
            0 | 3 => tokens.next()?,
            2 => 0,
            _ => return Err(tokens.error("an index is neither a 32-bit number nor a register")),
        };
        if form == 0 {
            return Ok(Index { constant, relative: None });
        }
        if depth == INDEX_DEPTH {
            return Err(tokens.error(format_args!("indices nest over {INDEX_DEPTH} deep")));
        }
        let added = self.operand(tokens, depth + 1)?;
        self.relatives.push(added);
        Ok(Index { constant, relative: Some(self.relatives.len() as u32 - 1) })
    }

    pub fn all(&self) -> Range<usize> {
        0..self.instructions.len()
    }

    pub fn get(&self, index: usize) -> Instruction<'_> {
        let (instruction, first) = self.instructions[index];
        let operands = &self.operands[first as usize..][..instruction.opcode.operand_count()];
        Instruction { operands, ..instruction }
    }

    pub fn iter(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.all().map(|index| self.get(index))
    }
}

/// The words up to the end of the code, and once its length is known, of the instruction.
struct Tokens<'a> {
    chunk: Chunk<'a>,
    words: &'a [[u8; 4]],
    at: usize,
}

impl Tokens<'_> {
    fn next(&mut self) -> Result<u32> {
        let &bytes =
            self.words.get(self.at).ok_or_else(|| self.error("the instruction ends too early"))?;
        self.at += 1;
        Ok(u32::from_le_bytes(bytes))
    }

    /// At the last word that was read.
    fn error(&self, message: impl std::fmt::Display) -> crate::Error {
        self.chunk.error(4 * (self.at - 1), message)
    }
}
