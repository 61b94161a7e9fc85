//! Replaces instructions in a copy of a module.

use ::spirv::{GlslStd450Op, Op};

use super::{Instruction, Module, Number};

const BOUND: usize = 3;

pub struct Editor<'a> {
    source: &'a Module,
    written: Vec<Instruction>,
    /// Where the types and constants end, once the code has begun.
    end_of_globals: Option<usize>,
    next_id: u32,
}

impl Module {
    /// `edit` pushes what is to stand for each instruction.
    pub fn edited(&self, mut edit: impl FnMut(&mut Editor, &Instruction)) -> Self {
        let next_id = self.header[BOUND];
        let mut editor =
            Editor { source: self, written: Vec::new(), end_of_globals: None, next_id };
        for instruction in &self.instructions {
            if instruction.op == Op::Function {
                editor.end_of_globals.get_or_insert(editor.written.len());
            }
            edit(&mut editor, instruction);
        }
        let mut edited = Self { instructions: editor.written, ..self.clone() };
        edited.header[BOUND] = editor.next_id;
        Self::parse(&edited.words())
    }
}

impl Editor<'_> {
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.written.push(Instruction::new(op, operands));
    }

    pub fn id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    pub fn value(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.id();
        self.push(op, &[&[ty, id], operands].concat());
        id
    }

    pub fn is_in_code(&self) -> bool {
        self.end_of_globals.is_some()
    }

    /// For a module that imports `GLSL.std.450`.
    pub fn extended(&mut self, op: GlslStd450Op, ty: u32, operands: &[u32]) -> u32 {
        let set = self.source.glsl_functions().unwrap();
        self.value(Op::ExtInst, ty, &[&[set, op as u32], operands].concat())
    }

    /// Finds or adds a type or a constant, whose id stands between `before` and `after`.
    fn global(&mut self, op: Op, before: &[u32], after: &[u32]) -> u32 {
        let (end, at) = (self.end_of_globals.unwrap_or(self.written.len()), before.len());
        let mut known = self.written[..end].iter().filter(|it| it.op == op).map(|it| &it.operands);
        if let Some(found) = known.find(|it| it[..at] == *before && it[at + 1..] == *after) {
            return found[at];
        }
        let id = self.id();
        self.written.insert(end, Instruction::new(op, &[before, &[id], after].concat()));
        self.end_of_globals = self.end_of_globals.map(|end| end + 1);
        id
    }

    /// Of 32-bit numbers, or else of Booleans.
    pub fn ty(&mut self, number: Option<Number>, rows: u32) -> u32 {
        let scalar = match number {
            None => self.global(Op::TypeBool, &[], &[]),
            Some(Number::Float) => self.global(Op::TypeFloat, &[], &[32]),
            Some(number) => self.global(Op::TypeInt, &[], &[32, u32::from(number == Number::Int)]),
        };
        if rows == 1 { scalar } else { self.global(Op::TypeVector, &[], &[scalar, rows]) }
    }

    pub fn null(&mut self, ty: u32) -> u32 {
        self.global(Op::ConstantNull, &[ty], &[])
    }

    /// With these bits in each component.
    pub fn constant(&mut self, number: Number, rows: u32, bits: u32) -> u32 {
        let (scalar, vector) = (self.ty(Some(number), 1), self.ty(Some(number), rows));
        let part = self.global(Op::Constant, &[scalar], &[bits]);
        if rows == 1 {
            part
        } else {
            self.global(Op::ConstantComposite, &[vector], &vec![part; rows as usize])
        }
    }
}
