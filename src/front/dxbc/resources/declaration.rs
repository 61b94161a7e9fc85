//! What one declaration says.

use std::fmt;

use super::super::access::Kind;
use super::super::opcodes::Opcode as O;
use super::super::program::Instruction;
use crate::Dimension;
use crate::error::{Result, ensure, refuse};

/// Direct3D's limits: the rows of a constant buffer, and the bytes of shared memory.
const ROWS: u32 = 4096;
const SHARED: u32 = 32768;
/// The bytes of a structure. Direct3D 11 stops at 2048.
const STRIDE: u32 = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in super::super) enum Form {
    Constants {
        rows: u32,
    },
    Sampler {
        compares: bool,
    },
    /// A texture, or a typed buffer or view. Normalised texels are floats.
    Typed {
        dimension: Dimension,
        is_arrayed: bool,
        is_multisampled: bool,
        texel: Kind,
    },
    /// Only shared memory has a size, in bytes.
    Raw {
        size: Option<u32>,
    },
    /// Only shared memory has a length.
    Structured {
        stride: u32,
        length: Option<u32>,
    },
}

#[derive(Debug, Clone, Copy)]
pub(in super::super) struct Declaration<'a> {
    /// `b`, `t`, `s` or `u`, or `g` for shared memory.
    pub letter: char,
    /// What operands call it. Before shader model 5.1 that is its register.
    pub id: u32,
    pub register: u32,
    pub space: u32,
    /// The registers in its range; `None` if that has no end.
    pub count: Option<u32>,
    /// Empty without reflection data.
    pub name: &'a str,
    pub form: Form,
    pub is_coherent: bool,
    /// It is a rasteriser-ordered view.
    pub is_ordered: bool,
    /// Its texels are declared as unorm or snorm.
    pub is_normalized: bool,
}

impl Declaration<'_> {
    pub(super) fn read(it: &Instruction<'_>, has_ranges: bool) -> Result<Self> {
        let operand = &it.operands[0];
        let letter = match it.opcode {
            O::DclConstantBuffer => 'b',
            O::DclSampler => 's',
            O::DclResource | O::DclResourceRaw | O::DclResourceStructured => 't',
            O::DclTgsmRaw | O::DclTgsmStructured => 'g',
            _ => 'u',
        };
        ensure!(super::letter_of(operand.file) == Some(letter), "the operand must be a {letter}#");
        let [id, first, last] = operand.indices.map(|index| index.constant);
        let has_range = has_ranges && letter != 'g';
        let (form, words) = form(it, has_range)?;
        let (register, space, count) = if has_range {
            ensure!(first <= last, "a range of registers from {first} to {last}");
            (first, it.word(words)?, (last != u32::MAX).then(|| last - first + 1))
        } else {
            (id, 0, Some(1))
        };
        let flag = |bit| letter == 'u' && it.bits(bit, 1) != 0;
        let (is_coherent, is_ordered) = (flag(16) || flag(17), flag(17));
        let is_normalized = matches!(form, Form::Typed { .. }) && matches!(it.word(0)? & 15, 1 | 2);
        Ok(Self {
            letter,
            id,
            register,
            space,
            count,
            name: "",
            form,
            is_coherent,
            is_ordered,
            is_normalized,
        })
    }

    pub fn key(&self) -> (char, u32) {
        (self.letter, self.id)
    }

    /// The source's name, or else one like `t3` or `t3_space1`.
    pub fn label(&self) -> String {
        match self.space {
            _ if !self.name.is_empty() => self.name.into(),
            0 => self.to_string(),
            space => format!("{}{}_space{space}", self.letter, self.register),
        }
    }
}

impl fmt::Display for Declaration<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter, self.register)
    }
}

/// With the number of plain words that it takes.
fn form(it: &Instruction<'_>, has_range: bool) -> Result<(Form, usize)> {
    let stride = |most: u32| {
        let stride = it.word(0)?;
        ensure!(stride % 4 == 0 && (4..=most).contains(&stride), "a structure of {stride} bytes");
        Ok(stride)
    };
    let check_shared = |size: u64| {
        ensure!((4..=SHARED.into()).contains(&size), "shared memory of {size} bytes");
        Ok(())
    };
    Ok(match it.opcode {
        O::DclConstantBuffer => {
            let rows = if has_range { it.word(0)? } else { it.operands[0].indices[1].constant };
            ensure!(rows <= ROWS, "a constant buffer of {rows} rows");
            // 0 stands for a size that is not known.
            (Form::Constants { rows: if rows == 0 { ROWS } else { rows } }, 1)
        }
        O::DclSampler => (Form::Sampler { compares: it.bits(11, 4) == 1 }, 0),
        O::DclResource | O::DclUavTyped => (typed(it.bits(11, 5), it.word(0)? & 15)?, 1),
        O::DclResourceRaw | O::DclUavRaw => (Form::Raw { size: None }, 0),
        O::DclTgsmRaw => {
            check_shared(it.word(0)?.into())?;
            (Form::Raw { size: Some(it.word(0)?) }, 1)
        }
        O::DclTgsmStructured => {
            let (stride, length) = (stride(SHARED)?, it.word(1)?);
            check_shared(u64::from(stride) * u64::from(length))?;
            (Form::Structured { stride, length: Some(length) }, 2)
        }
        _ => (Form::Structured { stride: stride(STRIDE)?, length: None }, 1),
    })
}

fn typed(shape: u32, returned: u32) -> Result<Form> {
    let dimension = match shape {
        1 => Dimension::Buffer,
        2 | 7 => Dimension::D1,
        3 | 4 | 8 | 9 => Dimension::D2,
        5 => Dimension::D3,
        6 | 10 => Dimension::Cube,
        _ => refuse!(Invalid, "{shape} is no dimension of a resource"),
    };
    let texel = match returned {
        1 | 2 | 5 => Kind::Float,
        3 => Kind::Int,
        // Mixed components and doubles are read as their bits.
        4 | 6..=8 => Kind::Uint,
        _ => refuse!(Invalid, "{returned} is no type of a texel"),
    };
    let (is_arrayed, is_multisampled) = (shape >= 7, matches!(shape, 4 | 9));
    Ok(Form::Typed { dimension, is_arrayed, is_multisampled, texel })
}
