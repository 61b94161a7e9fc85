//! Reads what a module needs to be fed. It shares nothing with glslgen's reader, so that a wrong
//! offset or location there cannot reach both sides of a comparison.

mod capture;
mod editor;
mod resources;
mod varyings;

use std::collections::{HashMap, HashSet};

use ::spirv::{Decoration, ExecutionModel, Op, StorageClass};

use crate::harness::{Plain, Stage, bytes};
pub use resources::{Descriptor, Field, Image};
pub use varyings::{Place, Varying};

const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Float,
    Int,
    Uint,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub operands: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub id: u32,
    pub class: StorageClass,
    pub ty: u32,
}

#[derive(Clone)]
pub struct Module {
    header: Vec<u32>,
    pub instructions: Vec<Instruction>,
    /// Where each type and constant is defined.
    definitions: HashMap<u32, usize>,
    /// By target and member: the first literal, or 0.
    decorations: HashMap<(u32, Option<u32>, Decoration), u32>,
    /// The pointers that the code takes as operands.
    used: HashSet<u32>,
}

impl Instruction {
    pub fn new(op: Op, operands: &[u32]) -> Self {
        Self { op, operands: operands.to_vec() }
    }
}

impl Module {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::parse(&Vec::from_iter(bytes.chunks(4).map(u32::from_bytes)))
    }

    pub fn parse(words: &[u32]) -> Self {
        let (header, mut rest) = words.split_at(HEADER_WORDS);
        let mut instructions = Vec::new();
        while let Some(first) = rest.first() {
            let (instruction, after) = rest.split_at(*first as usize >> 16);
            let op = Op::from_u32(first & 0xffff).expect("an unknown opcode");
            // The validation layer refuses source languages that are newer than itself.
            if !matches!(op, Op::Source | Op::SourceContinued) {
                instructions.push(Instruction::new(op, &instruction[1..]));
            }
            rest = after;
        }
        let (definitions, decorations, used) = Default::default();
        let mut module =
            Self { header: header.into(), instructions, definitions, decorations, used };
        module.index();
        module
    }

    fn index(&mut self) {
        use Op::*;
        for (position, Instruction { op, operands }) in self.instructions.iter().enumerate() {
            match (op, &operands[..]) {
                (Decorate | MemberDecorate, [target, rest @ ..]) => {
                    let (member, rest) = rest.split_at(usize::from(*op == MemberDecorate));
                    let decoration = Decoration::from_u32(rest[0]).expect("an unknown decoration");
                    let key = (*target, member.first().copied(), decoration);
                    self.decorations.insert(key, rest.get(1).copied().unwrap_or(0));
                }
                (Constant | SpecConstant | SpecConstantOp, [_, id, ..]) => {
                    self.definitions.insert(*id, position);
                }
                (_, [id, ..]) if op.is_type() && *op != TypeForwardPointer => {
                    self.definitions.insert(*id, position);
                }
                (Store | AtomicStore, [pointer, ..]) => self.used.extend([pointer]),
                (CopyMemory, [to, from, ..]) => self.used.extend([to, from]),
                (FunctionCall | ExtInst, [_, _, rest @ ..]) => self.used.extend(rest),
                (
                    Load | AccessChain | InBoundsAccessChain | ArrayLength | ImageTexelPointer
                    | CopyObject,
                    [_, _, pointer, ..],
                ) => self.used.extend([pointer]),
                _ => {}
            }
        }
    }

    pub fn words(&self) -> Vec<u32> {
        let mut words = self.header.clone();
        for Instruction { op, operands } in &self.instructions {
            words.push((operands.len() as u32 + 1) << 16 | *op as u32);
            words.extend(operands);
        }
        words
    }

    /// The operands of each instruction of a kind.
    pub fn all(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.instructions.iter().filter(move |it| it.op == op).map(|it| &it.operands[..])
    }

    /// The first one's operands.
    fn entry_point(&self) -> &[u32] {
        self.all(Op::EntryPoint).next().expect("no entry point")
    }

    /// `None` for the stages that are not compared.
    pub fn stage(&self) -> Option<Stage> {
        match ExecutionModel::from_u32(self.entry_point()[0])? {
            ExecutionModel::Vertex => Some(Stage::Vertex),
            ExecutionModel::Fragment => Some(Stage::Fragment),
            ExecutionModel::GLCompute => Some(Stage::Compute),
            _ => None,
        }
    }

    /// The id of `GLSL.std.450`.
    pub fn glsl_functions(&self) -> Option<u32> {
        self.all(Op::ExtInstImport).find(|it| text(&it[1..]) == "GLSL.std.450").map(|it| it[0])
    }

    pub fn name(&self, id: u32) -> String {
        self.all(Op::Name).find(|it| it[0] == id).map(|it| text(&it[1..])).unwrap_or_default()
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.all(Op::Variable).map(|it| Variable {
            id: it[1],
            class: StorageClass::from_u32(it[2]).expect("an unknown storage class"),
            ty: self.definition(it[0]).1[2],
        })
    }

    pub fn definition(&self, id: u32) -> (Op, &[u32]) {
        let instruction = &self.instructions[self.definitions[&id]];
        (instruction.op, &instruction.operands)
    }

    fn decoration(&self, id: u32, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, member, decoration)).copied()
    }

    /// A specialisation constant gives its default.
    pub fn constant(&self, id: u32) -> Option<u32> {
        let Instruction { op, operands } = &self.instructions[*self.definitions.get(&id)?];
        matches!(op, Op::Constant | Op::SpecConstant).then(|| operands[2])
    }

    /// The kind and the bits of a number, or of a vector's or a matrix's components.
    pub fn scalar(&self, ty: u32) -> Option<(Number, u32)> {
        match self.definition(ty) {
            (Op::TypeFloat, [_, bits, ..]) => Some((Number::Float, *bits)),
            (Op::TypeInt, [_, bits, 0]) => Some((Number::Uint, *bits)),
            (Op::TypeInt, [_, bits, _]) => Some((Number::Int, *bits)),
            (Op::TypeVector | Op::TypeMatrix, [_, part, _]) => self.scalar(*part),
            _ => None,
        }
    }

    /// The rows and the columns of a number, a vector or a matrix.
    pub fn extent(&self, ty: u32) -> (u32, u32) {
        match self.definition(ty) {
            (Op::TypeVector, [_, _, rows]) => (*rows, 1),
            (Op::TypeMatrix, [_, column, columns]) => (self.extent(*column).0, *columns),
            _ => (1, 1),
        }
    }

    fn array_length(&self, length: u32) -> Result<u32, String> {
        self.constant(length).ok_or_else(|| "an array's length is an expression".into())
    }
}

fn text(words: &[u32]) -> String {
    let bytes = bytes(words);
    std::ffi::CStr::from_bytes_until_nul(&bytes).unwrap().to_string_lossy().into()
}
