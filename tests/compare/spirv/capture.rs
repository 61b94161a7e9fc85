//! Adds transform feedback to a vertex shader, and leaves its code alone.

use ::spirv::{Capability, Decoration, ExecutionMode, Op, StorageClass};

use super::{Instruction, Module};

impl Module {
    /// Each record of buffer 0 then holds the [outputs](Self::outputs), in order and without gaps.
    pub fn capturing(&self) -> Vec<u32> {
        let mut outputs = self.varyings(StorageClass::Output);
        outputs.retain(|it| it.is_used);
        if outputs.is_empty() {
            return self.words();
        }
        let (mut decorations, mut offset) = (Vec::new(), 0);
        for output in &outputs {
            let (variable, at) = (output.variable, Decoration::Offset as u32);
            decorations.push(match output.member {
                None => Instruction::new(Op::Decorate, &[variable.id, at, offset]),
                Some(member) => {
                    Instruction::new(Op::MemberDecorate, &[variable.ty, member, at, offset])
                }
            });
            offset += 4 * output.varying.cells().count() as u32;
        }
        outputs.dedup_by_key(|it| it.variable.id);
        for id in outputs.iter().map(|it| it.variable.id) {
            for (decoration, value) in [(Decoration::XfbBuffer, 0), (Decoration::XfbStride, offset)]
            {
                decorations.push(Instruction::new(Op::Decorate, &[id, decoration as u32, value]));
            }
        }

        let mut module = self.clone();
        let all = &mut module.instructions;
        let first = all.iter().position(|it| it.op.is_annotation()).unwrap();
        all.splice(first..first, decorations);
        let mode = [self.entry_point()[1], ExecutionMode::Xfb as u32];
        let last_entry = all.iter().rposition(|it| it.op == Op::EntryPoint).unwrap();
        all.insert(last_entry + 1, Instruction::new(Op::ExecutionMode, &mode));
        all.insert(0, Instruction::new(Op::Capability, &[Capability::TransformFeedback as u32]));
        module.words()
    }
}
