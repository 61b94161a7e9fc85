//! Drops fragments by the alpha of target 0. That happens after all of the shader's own code, so its
//! derivatives, stores and critical section are as they were.

use super::slots::{Slot, is_located};
use super::window::Window;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Module, Op, Scalar, Storage, Type, Value};
use crate::passes::Context;
use crate::support_block::Support;
use crate::{AlphaTest, ColorType, Comparison, Setting};

const ALPHA: u32 = 3;
/// For each eighth of alpha, from the lowest digit: a bit for each pixel of 2 by 2 that is kept.
const DITHER_MASKS: u32 = 0xfbb9_9110;

pub(super) struct AlphaRules {
    /// What holds the alpha, if anything does.
    source: Option<Slot>,
    test: Option<AlphaTest>,
    dither: Option<Window>,
}

impl AlphaRules {
    pub fn plan(context: &mut Context<'_>) -> Option<Self> {
        let m = &*context.m;
        let outputs = || {
            let written =
                context.used_globals().filter(|it| is_located(context, it, Storage::Output));
            let at_zero =
                written.filter(|it| it.varying.location == Some(0) && it.varying.index == 0);
            at_zero.filter_map(|global| Slot::all_of(m, global).next())
        };
        let any = outputs().next()?;
        let test = context.state.alpha_test().filter(|test| test.compare != Comparison::Always);
        let dithers = *context.state.alpha_to_coverage_dither();
        if test.is_none() && !dithers {
            return None;
        }
        let source = outputs().find(|slot| slot.components().contains(&ALPHA));
        let target = context.state.color_target(0).ty;
        if !target.map_or(source.unwrap_or(any).ty.is_float(), |ty| ty == ColorType::Float) {
            let message = "target 0 holds integers, so no fragment is dropped for its alpha";
            context.report(Code::StateIgnored, message);
            return None;
        }
        if test.is_some_and(|test| test.compare == Comparison::Never) {
            return Some(Self { source: None, test, dither: None });
        }
        if source.is_none() {
            context.report(Code::AlphaAssumed, "output 0 has no alpha, so that is taken to be 1");
        }
        let dither = (dithers && source.is_some()).then(|| Window::of(context));
        (test.is_some() || dither.is_some()).then_some(Self { source, test, dither })
    }

    pub fn emit(&self, m: &mut Module) -> Result<()> {
        let alpha = self.source.map_or(Ok(m.float(1.0)), |slot| load(m, slot))?;
        if let Some(test) = self.test {
            fails(m, alpha, test).and_then(|fails| discard_if(m, fails))?;
        }
        if let Some(window) = self.dither {
            is_dithered_out(m, alpha, window).and_then(|is_out| discard_if(m, is_out))?;
        }
        Ok(())
    }
}

fn load(m: &mut Module, slot: Slot) -> Result<Value> {
    let stored = slot.load(m).and_then(|it| m.component(it, ALPHA - slot.varying.component))?;
    let alpha = match slot.ty.is_float() {
        true => m.convert(stored, Scalar::F32)?,
        false => m.bitcast(stored, Type::FLOAT)?,
    };
    Ok(m.named(alpha, "alpha"))
}

fn discard_if(m: &mut Module, condition: Value) -> Result<()> {
    if m.literal_bits(condition) != Some(0) {
        m.when(condition, false, |m| m.op(Op::Discard, &[]))?;
    }
    Ok(())
}

/// NaN passes only `not-equal`. That is spelled out, since NVIDIA takes `!(a < b)` for `a >= b`.
fn fails(m: &mut Module, alpha: Value, test: AlphaTest) -> Result<Value> {
    let opposite = match test.compare {
        Comparison::Never | Comparison::Always => {
            return Ok(m.boolean(test.compare == Comparison::Never));
        }
        Comparison::Less => Op::GreaterEqual,
        Comparison::Equal => Op::NotEqual,
        Comparison::LessEqual => Op::Greater,
        Comparison::Greater => Op::LessEqual,
        Comparison::NotEqual => Op::Equal,
        Comparison::GreaterEqual => Op::Less,
    };
    let reference = |m: &mut Module| Support::AlphaReference.load_unless_fixed(m, test.reference);
    if matches!(test.reference, Setting::Fixed(reference) if reference.is_nan()) {
        return Ok(m.boolean(opposite != Op::Equal));
    }
    let mut fails = reference(m).and_then(|reference| m.op(opposite, &[alpha, reference]))?;
    if !matches!(opposite, Op::Equal | Op::NotEqual) {
        for operand in [alpha, reference(m)?] {
            if !m[operand].is_constant() {
                fails = m.op(Op::IsNan, &[operand]).and_then(|it| m.op(Op::Or, &[fails, it]))?;
            }
        }
    }
    Ok(fails)
}

fn is_dithered_out(m: &mut Module, alpha: Value, window: Window) -> Result<Value> {
    let args = [m.op(Op::Saturate, &[alpha])?, m.float(8.0)];
    let eighths = m.op(Op::Multiply, &args).and_then(|it| m.convert(it, Scalar::U32))?;
    let level = m.op_with(Op::Min, eighths, 7).map(|it| m.named(it, "ditherLevel"))?;
    let parity = window.pixel(m).and_then(|pixel| m.op_with(Op::BitAnd, pixel, 1))?;
    let parity = m.named(parity, "ditherCell");

    let digit = m.op_with(Op::Multiply, level, 4)?;
    let row = m.extract(parity, 1).and_then(|y| m.op_with(Op::Multiply, y, 2))?;
    let args = [m.op(Op::Add, &[digit, row])?, m.extract(parity, 0)?];
    let args = [m.uint(DITHER_MASKS), m.op(Op::Add, &args)?];
    let bit = m.op(Op::ShiftRight, &args).and_then(|it| m.op_with(Op::BitAnd, it, 1))?;
    m.op_with(Op::Equal, bit, 0)
}
