//! The guest's window, whose pixels may be larger than the host's and whose rows may count from the
//! other edge. A flip mirrors all that is measured along y, so the shader cannot tell that there is one.

use super::stand_in;
use crate::Setting;
use crate::error::Result;
use crate::ir::{Builtin, Edit, Lanes, ModeFlags, Module, Op, Scalar, Storage, Type, Value};
use crate::passes::Context;
use crate::support_block::Support;

const X: u32 = 1;
const Y: u32 = 2;
const ALONG_Y: &[Op] = &[Op::Dy, Op::DyFine, Op::DyCoarse, Op::AtOffset];

#[derive(Clone, Copy)]
pub(super) struct Window {
    flipped_height: Option<Setting<f32>>,
    is_scaled: bool,
}

impl Window {
    /// For code that needs both x and y.
    pub fn of(context: &Context<'_>) -> Self {
        Self::for_lanes(context, X | Y)
    }

    fn for_lanes(context: &Context<'_>, lanes: u32) -> Self {
        Self {
            flipped_height: if lanes & Y != 0 { *context.state.flip_origin() } else { None },
            is_scaled: lanes & (X | Y) != 0 && *context.state.render_scale(),
        }
    }

    fn is_hosts(self) -> bool {
        self.flipped_height.is_none() && !self.is_scaled
    }

    /// The guest's pixel that the fragment lies in.
    pub fn pixel(self, m: &mut Module) -> Result<Value> {
        let mut xy = m.load_builtin(Builtin::FragCoord).and_then(|it| m.leading(it, 2))?;
        if has_integer_centers(m) && !self.is_hosts() {
            xy = by_half(m, Op::Add, xy)?;
        }
        xy = self.scale(m, xy)?;
        if let Some(height) = self.flipped_height {
            let (x, y) = (m.extract(xy, 0)?, m.extract(xy, 1)?);
            let y = from_other_edge(m, height, y)?;
            xy = m.construct(Type::VEC2, &[x, y])?;
        }
        m.convert(xy, Scalar::U32)
    }

    fn scale(self, m: &mut Module, xy: Value) -> Result<Value> {
        if !self.is_scaled {
            return Ok(xy);
        }
        Support::RenderScale.load(m).and_then(|scale| m.op(Op::Divide, &[xy, scale]))
    }
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let wants_integers = has_integer_centers(context.m);
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        let is_read = global.storage == Storage::Input && context.is_used(&global);
        let (input, ty) = (global.value, context.m.ty(global.value));
        // The pass for built-ins refuses one of another type.
        match global.varying.builtin.filter(|builtin| is_read && builtin.row().ty == ty) {
            Some(Builtin::FragCoord) => {
                move_coordinate(context, input, wants_integers)?;
            }
            Some(Builtin::SamplePosition) => mirror_fraction(context, input, "samplePosition")?,
            Some(Builtin::PointCoord) => mirror_fraction(context, input, "pointCoord")?,
            _ => {}
        }
    }
    if context.uses_any(ALONG_Y) && context.state.flip_origin().is_some() {
        context.rewrite(mirror_direction)?;
    }
    Ok(())
}

fn has_integer_centers(m: &Module) -> bool {
    m.entry().modes.flags.contains(ModeFlags::PIXEL_CENTER_INTEGER)
}

/// A bit for each component of an input that the guest's code may read.
fn lanes_read(context: &Context<'_>, input: Value) -> u32 {
    let m = &*context.m;
    let is_whole = |value: Value| m[value].op == Op::Load && m.arg(value, 0) == input;
    let (mut lanes, mut code) = (0, m.all_code().peekable());
    while let Some(value) = code.next() {
        if !m.args(value).iter().any(|&arg| arg == input || is_whole(arg)) {
            continue;
        }
        let is_for_quad = code.peek().is_some_and(|&next| m[next].op == Op::QuadLane)
            && context.scratch.usage.get(value).is_some_and(|usage| usage.count == 1);
        lanes |= match m[value].op {
            Op::Load => 0,
            Op::Swizzle if is_for_quad => 0,
            Op::Swizzle => m.lanes(value).mask(),
            Op::Extract => 1 << m[value].immediate,
            Op::Access => m.literal_bits(m.arg(value, 1)).map_or(!0, |lane| 1 << (lane & 3)),
            _ => !0,
        };
    }
    lanes
}

fn move_coordinate(context: &mut Context<'_>, input: Value, wants_integers: bool) -> Result<()> {
    let window = Window::for_lanes(context, lanes_read(context, input));
    if window.is_hosts() {
        return Ok(());
    }
    // OpenGL's text declares the two together, and only a flip takes the place of that origin.
    let flags = &mut context.m.entries[0].modes.flags;
    let keeps_origin = !context.host.is_vulkan() && window.flipped_height.is_none();
    if !(keeps_origin && flags.contains(ModeFlags::ORIGIN_UPPER_LEFT)) {
        *flags -= ModeFlags::PIXEL_CENTER_INTEGER;
    }
    let name = context.m.add_name("fragCoord");
    let variable = stand_in(context, input, name)?;
    if context.m.may_use(Op::QuadLane) {
        // Quads are made of the host's pixels.
        context.rewrite(|m, value| {
            if m[value].op == Op::QuadLane {
                let pixel = m.load(input).and_then(|it| m.leading(it, 2))?;
                m.set_arg(value, 0, pixel);
            }
            Ok(Edit::Keep)
        })?;
    }
    context.at_start(|m| {
        m.load(input).and_then(|it| m.store(variable, it))?;
        if has_integer_centers(m) {
            change_xy(m, variable, |m, xy| by_half(m, Op::Add, xy))?;
        }
        if window.is_scaled {
            change_xy(m, variable, |m, xy| window.scale(m, xy))?;
        }
        if let Some(height) = window.flipped_height {
            flip_y(m, variable, height)?;
        }
        if wants_integers {
            change_xy(m, variable, |m, xy| by_half(m, Op::Subtract, xy))?;
        }
        Ok(())
    })
}

/// For a position from 0 to 1 within a pixel or a point.
fn mirror_fraction(context: &mut Context<'_>, input: Value, name: &str) -> Result<()> {
    if lanes_read(context, input) & Y == 0 || context.state.flip_origin().is_none() {
        return Ok(());
    }
    let name = context.m.add_name(name);
    let variable = stand_in(context, input, name)?;
    context.at_start(|m| {
        m.load(input).and_then(|it| m.store(variable, it))?;
        flip_y(m, variable, Setting::Fixed(1.0))
    })
}

fn mirror_direction(m: &mut Module, value: Value) -> Result<Edit> {
    match m[value].op {
        Op::AtOffset => {
            let signs = [m.float(1.0), m.float(-1.0)];
            let args = [m.arg(value, 1), m.construct(Type::VEC2, &signs)?];
            let offset = m.op(Op::Multiply, &args)?;
            m.set_arg(value, 1, offset);
            Ok(Edit::Keep)
        }
        op if ALONG_Y.contains(&op) => {
            let hosts = m.copy_with_first(value, m.arg(value, 0));
            m.op(Op::Negate, &[hosts]).map(Edit::Replace)
        }
        _ => Ok(Edit::Keep),
    }
}

fn by_half(m: &mut Module, op: Op, xy: Value) -> Result<Value> {
    let half = m.float(0.5);
    m.op(op, &[xy, half])
}

fn from_other_edge(m: &mut Module, height: Setting<f32>, y: Value) -> Result<Value> {
    let height = Support::TargetHeight.load_unless_fixed(m, height)?;
    m.op(Op::Subtract, &[height, y])
}

fn flip_y(m: &mut Module, variable: Value, height: Setting<f32>) -> Result<()> {
    let place = m.part(variable, 1)?;
    let flipped = m.load(place).and_then(|y| from_other_edge(m, height, y))?;
    m.store(place, flipped).map(drop)
}

fn change_xy(
    m: &mut Module,
    variable: Value,
    change: impl FnOnce(&mut Module, Value) -> Result<Value>,
) -> Result<()> {
    let xy = m.load(variable).and_then(|it| m.leading(it, 2))?;
    let changed = change(m, xy)?;
    m.emit(Op::StoreLanes, Type::VOID, &[variable, changed], Lanes::range(0, 2).0).map(drop)
}
