//! Operations that are drawn from the table, with the operands that their signatures ask for.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::Writer;
use super::memory::Use;
use super::types::{Ty, scalar_of, spelled};
use super::values::ROUNDINGS;
use crate::Stage;
use crate::ir::{Effect, Op, Operand, Scalar, Spelling, Type};

/// The rows with a signature that a compute shader can have, but not this one.
#[rustfmt::skip]
const LEFT_OUT: &[RangeInclusive<Op>] = &[
    Op::Nop..=Op::Nop,
    // They need quads, a texture or a counter.
    Op::Dx..=Op::WidthCoarse, Op::IsResident..=Op::IsResident, Op::CounterLoad..=Op::CounterCompareSwap,
    // OpenGL's alone, which the passes choose by themselves.
    Op::ArbVoteAll..=Op::ArbBroadcastFirst, Op::ReadLaneInTurn..=Op::HostShuffle,
    // A workaround, which random hosts ask for.
    Op::Unfolded..=Op::Unfolded,
    // Mesa's subgroups are narrower than a warp.
    Op::WarpLane..=Op::SwizzleAdd,
    // The options, the state or the time decide their results.
    Op::IsOutOfPasses..=Op::RealtimeClock,
];

pub fn drawn_rows() -> &'static [Op] {
    static ROWS: LazyLock<Vec<Op>> = LazyLock::new(|| {
        let is_drawn = |op: &Op| {
            op.row().signature.is_some()
                && op.row().stages.has(Stage::Compute)
                && !LEFT_OUT.iter().any(|rows| rows.contains(op))
        };
        Op::ALL.into_iter().filter(is_drawn).collect()
    });
    &ROWS
}

fn needs_all_lanes(op: Op) -> bool {
    op == Op::Barrier || op.is_subgroup() || op.row().effect == Effect::Converges
}

impl Writer {
    /// No specification says where lanes meet again, so what needs them all comes before any branch.
    pub fn converged_start(&mut self, featured: Op) {
        if self.random.one_in(16) {
            let ty = self.any_type();
            let (own, value) = (self.shared(ty.clone()).path, self.value(&ty, 0));
            self.line(format!("{own} = {value}"));
            self.line("barrier()");
            let other = self.define(&ty, vec![own.replace("[lane]", "[lane ^ 1]")]);
            self.line("barrier()");
            self.observe(&ty, &other);
        }
        self.scope(|writer| writer.row(featured, 0));
    }

    pub fn any_row(&mut self) {
        let rows = std::iter::repeat_with(|| self.random.pick(drawn_rows()));
        let op = { rows }.find(|&op| !needs_all_lanes(op)).unwrap();
        self.row(op, 1);
    }

    fn row(&mut self, op: Op, depth: u32) {
        let signature = op.row().signature.unwrap();
        let is_atomic = signature.operands.contains(&Operand::Atomic);
        let mut tries = 0..;
        let generic = loop {
            let has_tried_palette = tries.next() > Some(4);
            let scalar =
                if has_tried_palette { self.random.pick(&Scalar::ALL) } else { self.scalar() };
            let ty = Type::vector(scalar, if is_atomic { 1 } else { self.rows() });
            if signature.class.scalars == 0 || signature.class.has(ty) {
                break ty;
            }
        };
        let (result, forms) = (signature.result.resolve(generic), self.forms(op, generic, depth));
        let is_open = !op.row().exact || needs_all_lanes(op) && !op.row().undefined.is_empty();
        if result == Type::VOID {
            self.line(forms[forms.len() - 1].clone());
        } else if is_open && op.row().effect != Effect::Writes && self.random.one_in(2) {
            self.store_apart(result, &forms[forms.len() - 1]);
        } else {
            let value = self.define(&result.into(), forms);
            self.keep(result.into(), value);
        }
    }

    /// Where being inexact spoils no other word.
    pub fn store_apart(&mut self, ty: Type, expression: &str) {
        let (name, word) = (self.value_name(), 1 + self.random.below(3));
        self.line(format!("let {name}: {} = {expression}", spelled(ty)));
        let bits = self.word_of(ty, name, false);
        self.line(format!("results[lane * 4 + {word}] = {bits}"));
    }

    /// Mostly an operator, since those have the most ways to be printed.
    pub fn row_with_result(&mut self, ty: Type, depth: u32) -> String {
        let wants_operator = !self.random.one_in(3);
        let fits = |op: &&Op| {
            let is_operator = matches!(
                op.row().spelling,
                Spelling::Infix(..) | Spelling::Prefix(_) | Spelling::Compare(..)
            );
            (is_operator || !wants_operator)
                && (op.row().exact || !ty.is_float())
                && !needs_all_lanes(**op)
        };
        let other = Type::vector(self.scalar(), ty.rows());
        let generics = [other, ty, ty.with_rows(self.rows()), self.vector_type()];
        let choices = drawn_rows().iter().filter(fits).filter_map(|&op| {
            let signature = op.row().signature.unwrap();
            let gives = |generic: &Type| {
                (signature.class.scalars == 0 || signature.class.has(*generic))
                    && (generic.is_scalar() || !op.is_atomic())
                    && signature.result.resolve(*generic) == ty
            };
            generics.into_iter().find(gives).map(|generic| (op, generic))
        });
        let (op, generic) = self.random.pick(&Vec::from_iter(choices));
        let forms = self.forms(op, generic, depth);
        self.define(&ty.into(), forms)
    }

    /// The operation on any operands, and then on tame ones.
    fn forms(&mut self, op: Op, generic: Type, depth: u32) -> Vec<String> {
        self.drawn_rows.push(op);
        let operands = op.row().signature.unwrap().operands;
        // All of them spread or none, and one operand must have the whole type.
        let (spreads, mut has_floats) = (self.random.one_in(3), false);
        let (mut bold, mut tame) = (Vec::new(), Vec::new());
        for (position, &operand) in operands.iter().enumerate() {
            let mut ty = operand.resolve(generic);
            if operand == Operand::Spread
                && spreads
                && (position > 0 || operands.contains(&Operand::Same))
            {
                ty = ty.component();
            } else if operand == Operand::Counts {
                ty = ty.with_sign(self.random.one_in(2));
            }
            has_floats |= ty.is_float();
            let fixed = self.fixed_operand(op, operand, ty);
            let value = fixed.clone().unwrap_or_else(|| self.value(&ty.into(), depth));
            tame.push(fixed.unwrap_or_else(|| self.tamed(ty, &value, position)));
            bold.push(value);
        }
        let [bold, tame] =
            [bold, tame].map(|args| format!("{}({})", op.row().name, args.join(", ")));
        let rounds = matches!(op.row().spelling, Spelling::Infix(..)) || op == Op::Fma;
        match has_floats && rounds {
            true if self.random.one_in(2) => vec![format!("precise({bold})"), tame],
            _ => vec![bold, tame],
        }
    }

    /// An operand that is not just any value.
    fn fixed_operand(&mut self, op: Op, operand: Operand, ty: Type) -> Option<String> {
        let place = Ty::from(ty);
        Some(match operand {
            Operand::Out | Operand::OutInts => self.place(&place, Use::Write),
            Operand::Atomic => {
                let guests = self.guest_place(&place, Use::Atomic);
                guests.unwrap_or_else(|| self.place(&place, Use::Atomic))
            }
            Operand::Constant(_) if op.is_subgroup() => self.random.pick(&["1", "2", "4"]).into(),
            Operand::Constant(_) if op >= Op::Add64 => self.random.below(4).to_string(),
            Operand::Constant(_) => self.random.pick(&ROUNDINGS).into(),
            // A lane or a mask, which some rows need to be the same in all invocations.
            Operand::Is(_) if op.is_subgroup() && scalar_of(ty) == Scalar::U32 => {
                let most = if ty.is_scalar() { super::LANES } else { 1 << super::LANES };
                super::types::splat(ty, self.random.below(most as usize))
            }
            _ => return None,
        })
    }
}
