//! An operation on whichever of several textures and samplers the handles turn out to name.

use crate::HandleSource;
use crate::error::Result;
use crate::handles::HandlePart;
use crate::ir::{Edit, Effect, Module, Name, Op, Type, Value};
use crate::passes::simplify::make;

/// A handle, and each source that it may have with the global for that.
pub(super) struct Choice {
    pub handle: Value,
    pub options: Vec<(HandleSource, Value)>,
}

/// What the operation uses in place of its own, if each of some handles has its source.
#[derive(Clone, Default)]
struct Arm {
    tests: Vec<(Value, HandleSource)>,
    image: Option<Value>,
    sampler: Option<Value>,
}

fn arms(image: Option<Choice>, sampler: Option<Choice>) -> Vec<Arm> {
    let mut arms = image.map_or(vec![Arm::default()], |Choice { handle, options }| {
        let arm = |(source, global)| Arm {
            tests: vec![(handle, source)],
            image: Some(global),
            sampler: None,
        };
        options.into_iter().map(arm).collect()
    });
    let Some(Choice { handle, options }) = sampler else { return arms };
    for arm in std::mem::take(&mut arms) {
        // One handle often names both.
        let known = arm.tests.first().filter(|test| test.0 == handle).map(|test| test.1);
        for &(source, global) in options.iter().filter(|it| known.is_none_or(|known| known == it.0))
        {
            let mut arm = Arm { sampler: Some(global), ..arm.clone() };
            arm.tests.extend(known.is_none().then_some((handle, source)));
            arms.push(arm);
        }
    }
    arms
}

impl Arm {
    fn perform(&self, m: &mut Module, user: Value) -> Result<Value> {
        let first = m.arg(user, 0);
        let Some(sampler) = self.sampler else {
            return Ok(m.copy_with_image(user, self.image.unwrap_or(first)));
        };
        let parts = [self.image.unwrap_or(m.arg(first, 0)), sampler];
        let pair = m.emit(Op::Pair, m.ty(first), &parts, 0)?;
        Ok(m.copy_with_first(user, pair))
    }

    fn is_taken(&self, m: &mut Module) -> Result<Value> {
        self.tests.iter().try_fold(m.boolean(true), |all, &(handle, source)| {
            let matches = compute(m, source).and_then(|it| m.op(Op::Equal, &[handle, it]))?;
            make(m, Op::And, &[all, matches])
        })
    }
}

pub(super) fn choose(
    m: &mut Module,
    user: Value,
    image: Option<Choice>,
    sampler: Option<Choice>,
) -> Result<Edit> {
    let arms = arms(image, sampler);
    let result = (m.ty(user) != Type::VOID).then(|| m.add_local(Name::NONE, m.ty(user)));
    // A sample needs its neighbours for derivatives, so all invocations take each one.
    let is_sparse = (1..m.args(user).len()).any(|index| m.writes_arg(user, index));
    let runs_for_all = m[user].op.row().effect == Effect::Converges && !is_sparse;
    let early = arms.iter().map(|arm| runs_for_all.then(|| arm.perform(m, user)).transpose());
    let (early, mut open) = (early.collect::<Result<Vec<_>>>()?, Vec::new());
    for (index, (arm, early)) in arms.iter().zip(early).enumerate() {
        let is_last = index + 1 == arms.len();
        if !is_last {
            open.push(arm.is_taken(m).and_then(|is_taken| m.open_if(is_taken, false))?);
        }
        let done = early.map_or_else(|| arm.perform(m, user), Ok)?;
        result.map(|result| m.store(result, done)).transpose()?;
        open.last().filter(|_| !is_last).inspect(|&&construct| _ = m.mark(Op::Else, construct));
    }
    open.into_iter().rev().for_each(|construct| _ = m.mark(Op::End, construct));
    result.map_or(Ok(Edit::Drop), |result| m.load(result).map(Edit::Replace))
}

fn compute(m: &mut Module, source: HandleSource) -> Result<Value> {
    let bits = |m: &mut Module, part: HandlePart| {
        let word = m.load_constant(part.word, 0)?;
        let (left, right) = (m.int(part.rotation as i32), m.int(32 - part.rotation as i32));
        let mut rotated = make(m, Op::ShiftLeft, &[word, left])?;
        if part.rotation != 0 {
            let low = m.op(Op::ShiftRight, &[word, right])?;
            rotated = m.op(Op::BitOr, &[rotated, low])?;
        }
        let mask = m.uint(part.mask);
        make(m, Op::BitAnd, &[rotated, mask])
    };
    let first = bits(m, source.first)?;
    source.second.map_or(Ok(first), |part| {
        bits(m, part).and_then(|second| m.op(Op::BitOr, &[first, second]))
    })
}
