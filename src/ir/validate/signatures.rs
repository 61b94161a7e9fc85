//! The rules for an operation whose row has a signature.

use crate::error::{Result, ensure};
use crate::ir::op::Signature;
use crate::ir::{Builtin, Module, Op, Operand, Storage, Type, Value};

impl Module {
    /// Most operations take two values of one type, or a vector and a scalar.
    #[inline(always)]
    pub fn usual_result(&self, op: Op, [left, right]: [Value; 2]) -> Option<Type> {
        use Operand::{Same, Spread};
        let (signature, left, right) = (op.row().signature.as_ref()?, &self[left], &self[right]);
        let fits = match signature.operands {
            [Same | Spread, Spread] => right.ty == left.ty || right.ty == left.ty.component(),
            [Same, Same] => right.ty == left.ty,
            _ => false,
        };
        let are_values = !left.op.is_place() && !right.op.is_place();
        (fits && are_values && signature.class.has(left.ty)).then(|| match signature.result {
            Same => left.ty,
            other => other.resolve(left.ty),
        })
    }

    #[inline(never)]
    pub(super) fn tabled_result(
        &self,
        op: Op,
        signature: &Signature,
        args: &[Value],
    ) -> Result<Type> {
        let Signature { class, operands, result } = *signature;
        let name = op.row().name;
        ensure!(args.len() == operands.len(), "{name} takes {} operands", operands.len());
        let mut generic = args.first().map_or(Type::VOID, |&first| self.ty(first));
        if operands.first() == Some(&Operand::Spread) && generic.is_scalar() {
            generic = self.ty(args[args.len() - 1]);
        }
        ensure!(class.scalars == 0 || class.has(generic), "{name} of {}", self.describe(generic));
        for (&operand, &arg) in operands.iter().zip(args) {
            let found = match operand {
                Operand::Same => self.value_type(arg)?,
                Operand::Spread if self.value_type(arg)? == generic.component() => generic,
                Operand::Counts => self.value_type(arg)?.with_sign(true),
                Operand::Out | Operand::OutInts => {
                    self.check_not_guest(arg)?;
                    self.memory_type(self.writable_type(arg)?, arg)?
                }
                Operand::Atomic => self.atomic_type(arg)?,
                Operand::Interpolant => {
                    let is_input = self.global_of(arg).is_some_and(|global| {
                        global.storage == Storage::Input
                            && global.varying.builtin != Some(Builtin::FragCoord)
                    });
                    ensure!(
                        is_input || self[self.root(arg)].op == Op::Param,
                        "{name} needs an input that is interpolated"
                    );
                    self.place_type(arg)?
                }
                Operand::Constant(_) => {
                    ensure!(self[arg].is_constant(), "{name} needs a constant");
                    self.ty(arg)
                }
                _ => self.value_type(arg)?,
            };
            self.expect_type(found, operand.resolve(generic))?;
        }
        if let [.., Operand::Spread, Operand::Spread] | [Operand::Spread, Operand::Spread, _] =
            operands
            && args.len() == 3
        {
            self.expect_type(
                self.ty(args[1]),
                self.ty(args[if operands[0] == Operand::Spread { 0 } else { 2 }]),
            )?;
        }
        if (Op::ClusteredAdd..=Op::ClusteredXor).contains(&op) {
            let is_power = self.literal_bits(args[1]).is_none_or(u64::is_power_of_two);
            ensure!(is_power, "a cluster's size must be a power of two");
        }
        if (Op::AddRounded..=Op::PackHalves).contains(&op) {
            self.check_rounding(args[args.len() - 1])?;
        }
        Ok(result.resolve(generic))
    }
}
