//! Labels, the exits of blocks, and phis.

use spirv::Op as Spv;

use super::Reader;
use super::ids::Def;
use super::stream::{Instruction, Operands};
use crate::builder::flow::{BlockId, Exit};
use crate::error::{Result, ensure, refuse};
use crate::ir::{FunctionId, Module, Op, Type, Value};

/// An `OpPhi`, whose operands are read at the end of the function, when all are defined.
#[derive(Debug, Clone, Copy)]
pub(super) struct Phi {
    pub at: u32,
    block: BlockId,
    ty: Type,
    variable: Value,
    /// The variable is for one member of a struct.
    part: Option<u32>,
}

impl Reader<'_> {
    pub(super) fn block(&mut self, label: u32) -> Result<BlockId> {
        match self.def(label)? {
            Def::Block(block) => Ok(block),
            Def::None => {
                let block = self.flow.new_block();
                self.define(label, Def::Block(block)).map(|()| block)
            }
            other => Err(self.misuse(label, other, "a label")),
        }
    }

    pub(super) fn read_phi(&mut self, block: BlockId, instruction: Instruction<'_>) -> Result<()> {
        let a = instruction.operands;
        let (ty, name) = (self.ty(a.get(0)?)?, self.name(a.get(1)?)?);
        if self.m.is_opaque(ty) {
            refuse!(
                Unsupported,
                "a texture or sampler is chosen by control flow, which GLSL cannot do"
            );
        }
        // With one source it is only a copy.
        if a.len() == 4
            && let Def::Value(value) = self.def(a.get(2)?)?
        {
            self.m.expect_type(self.m.ty(value), ty)?;
            return self.define(a.get(1)?, Def::Value(value));
        }
        let phis = &mut self.tables.phis;
        let mut load = |m: &mut Module, part: Option<u32>| {
            let variable = m.add_local(name, part.map_or(Ok(ty), |part| m.part_type(ty, part))?);
            phis.push(Phi { at: instruction.position, block, ty, variable, part });
            m.load(variable)
        };
        // Small nameless structs are a compiler's pairs and options, which read better apart.
        let value = match self.m.members_of(ty).len() {
            1..=4 if !name.is_some() => self.m.composite_from(ty, |m, part| load(m, Some(part)))?,
            _ => load(self.m, None)?,
        };
        self.define(a.get(1)?, Def::Value(value))
    }

    pub(super) fn read_phi_sources(&mut self, phi: Phi, sources: Operands<'_>) -> Result<()> {
        for index in (0..sources.len()).step_by(2) {
            let (id, from) = (sources.get(index)?, self.block(sources.get(index + 1)?)?);
            let value = self.value(id)?;
            self.m.expect_type(self.m.value_type(value)?, phi.ty)?;
            self.flow.add_move(self.m, [from, phi.block], phi.variable, value, phi.part);
        }
        Ok(())
    }

    fn add_edge(&mut self, label: u32, case: u32) -> Result<()> {
        let target = self.block(label)?;
        ensure!(target != BlockId(0), "a branch to the first block");
        self.flow.add_edge(target, case);
        Ok(())
    }

    pub(super) fn read_exit(
        &mut self,
        function: FunctionId,
        op: Spv,
        a: Operands<'_>,
    ) -> Result<Exit> {
        Ok(match op {
            Spv::Branch => self.add_edge(a.get(0)?, 0).map(|()| Exit::Jump)?,
            Spv::BranchConditional => {
                self.add_edge(a.get(1)?, 0)?;
                self.add_edge(a.get(2)?, 0)?;
                Exit::Branch(self.operand(a, 0)?)
            }
            Spv::Switch => Exit::Switch(self.read_switch(a)?),
            Spv::Return | Spv::ReturnValue => {
                let result = if op == Spv::Return { None } else { Some(self.operand(a, 0)?) };
                let ty = result.map_or(Ok(Type::VOID), |result| self.m.value_type(result))?;
                self.m.expect_type(ty, self.m.function(function).result)?;
                Exit::Return(result)
            }
            Spv::Unreachable => Exit::Unreachable,
            _ => Exit::Discard,
        })
    }

    /// Adds the edges and returns a 32-bit selector. A 64-bit one becomes the number of its case.
    fn read_switch(&mut self, a: Operands<'_>) -> Result<Value> {
        let selector = self.operand(a, 0)?;
        self.add_edge(a.get(1)?, 0)?;
        if self.m.ty(selector).bits() != 64 {
            for index in (2..a.len()).step_by(2) {
                self.add_edge(a.get(index + 1)?, a.get(index)?)?;
            }
            return self.m.word(selector);
        }
        let mut number = self.m.int(0);
        for (ordinal, index) in (1..).zip((2..a.len()).step_by(3)) {
            self.add_edge(a.get(index + 2)?, ordinal)?;
            let label = u64::from(a.get(index + 1)?) << 32 | u64::from(a.get(index)?);
            let matches = self.m.op_with(Op::Equal, selector, label)?;
            let ordinal = self.m.int(ordinal as i32);
            number = self.m.select(matches, ordinal, number)?;
        }
        Ok(number)
    }
}
