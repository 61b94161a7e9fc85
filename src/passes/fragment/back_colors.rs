//! Two-sided colour: on a back face, an input has the value of another location.

use super::slots::{Slot, is_located};
use super::{name_with, stand_in};
use crate::error::{Result, refuse};
use crate::ir::{Builtin, Edit, Global, Module, Qualifiers, Storage, Type, Value, Varying};
use crate::passes::Context;

struct TwoSided {
    front: Slot,
    /// The inputs that hold its components on a back face, in their order.
    back: Vec<Slot>,
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    // Those that are declared on the way are back colours, which have none of their own.
    let mut inputs = Vec::new();
    let first_new = context.m.globals.len();
    for index in 0..first_new {
        let global = context.m.globals[index];
        if !is_located(context, &global, Storage::Input) {
            continue;
        }
        let (locations, mut colors) = (context.state.back_colors(), Vec::new());
        for front in Slot::all_of(context.m, &global).take_while(|_| !locations.is_empty()) {
            if let Some(&location) = locations.get(&front.location()) {
                check(context.m, &global, front.ty)?;
                colors.push(TwoSided {
                    front,
                    back: find_back(context, front, location, first_new)?,
                });
            }
        }
        if !colors.is_empty() {
            inputs.push((global.value, colors));
        }
    }
    inputs.iter().try_for_each(|(input, colors)| choose_by_face(context, *input, colors))
}

fn check(m: &Module, input: &Global, ty: Type) -> Result<()> {
    if ty.bits() == 64 || input.varying.qualifiers.contains(Qualifiers::PER_VERTEX) {
        refuse!(
            Request,
            "{} has 64 bits or a value for each vertex, so it cannot be a side of a two-sided colour",
            m.describe_global(input)
        );
    }
    Ok(())
}

/// Takes the inputs that the shader has at the location, since the stage before was made to match
/// those, and declares what is missing.
fn find_back(
    context: &mut Context<'_>,
    front: Slot,
    location: u32,
    first_new: usize,
) -> Result<Vec<Slot>> {
    let m = &*context.m;
    let listed = &m.operands[m.entry().interface.range()];
    let mut present = Vec::new();
    for (index, global) in m.globals.iter().enumerate() {
        let is_own =
            index >= first_new || context.is_used(global) || listed.contains(&global.value);
        if global.storage == Storage::Input && is_own {
            for slot in Slot::all_of(m, global).filter(|slot| slot.location() == location) {
                check(m, global, slot.ty)?;
                present.push(slot);
            }
        }
    }
    let varying = Varying { location: Some(location), ..front.varying };
    let (mut back, mut components) = (Vec::new(), front.components());
    while !components.is_empty() {
        let slot = match present.iter().find(|it| it.components().contains(&components.start)) {
            Some(&slot) if slot.ty.bits() == front.ty.bits() => slot,
            Some(slot) => return clash(context.m, front, slot),
            None => {
                let differs = |it: &&Slot| {
                    it.ty.component() != front.ty.component()
                        || it.varying.qualifiers != varying.qualifiers
                };
                if let Some(neighbour) = present.iter().find(differs) {
                    return clash(context.m, front, neighbour);
                }
                let starts = present.iter().map(|it| it.varying.component);
                let end = starts.filter(|&it| it > components.start).fold(components.end, u32::min);
                let (ty, m) = (front.ty.with_rows(end - components.start), &mut *context.m);
                let name = name_with(m, front.variable, "back");
                let varying = Varying { component: components.start, ..varying };
                Slot::declare(m, name, ty, Storage::Input, varying)
            }
        };
        components.start = slot.components().end;
        back.push(slot);
    }
    Ok(back)
}

fn clash<T>(m: &Module, front: Slot, other: &Slot) -> Result<T> {
    let described = m.as_global(other.variable).map(|it| m.describe_global(it));
    refuse!(
        Request,
        "the back colour of location {} meets {} at location {}, whose type or interpolation differs",
        front.location(),
        described.unwrap_or_default(),
        other.location()
    )
}

impl TwoSided {
    fn read_back(
        &self,
        m: &mut Module,
        read: impl Fn(&mut Module, &Slot) -> Result<Value>,
    ) -> Result<Value> {
        let (wanted, mut lanes) = (self.front.components(), Vec::new());
        for slot in &self.back {
            let value = read(m, slot)?;
            let value = m.bitcast(value, self.front.ty.with_rows(slot.ty.rows()))?;
            let shared = slot.components().filter(|component| wanted.contains(component));
            lanes.extend(shared.map(|component| (value, component - slot.varying.component)));
        }
        m.shuffle(&lanes)
    }
}

fn choose_by_face(context: &mut Context<'_>, input: Value, colors: &[TwoSided]) -> Result<()> {
    let name = name_with(context.m, input, "facing");
    let variable = stand_in(context, input, name)?;
    context.rewrite(|m, value| {
        if !m[value].op.is_interpolation() || m.root(m.arg(value, 0)) != input {
            return Ok(Edit::Keep);
        }
        let place = m.arg(value, 0);
        let front = m.copy_with_first(value, place);
        let mut on_back = front;
        for color in colors {
            let Some(is_it) = color.front.holds(m, place)? else { continue };
            let back = color.read_back(m, |m, slot| match slot.ty.is_float() {
                true => slot.interpolate(m, value),
                false => slot.load(m),
            })?;
            let back = color.front.narrow(m, place, back)?;
            on_back = m.select(is_it, back, on_back)?;
        }
        by_face(m, front, on_back).map(Edit::Replace)
    })?;
    context.at_start(|m| {
        if m.ty(input) != colors[0].front.ty {
            m.load(input).and_then(|all| m.store(variable, all))?;
        }
        colors.iter().try_for_each(|color| {
            let (front, back) = (color.front.load(m)?, color.read_back(m, |m, it| it.load(m))?);
            let (chosen, place) = (by_face(m, front, back)?, color.front.place_in(m, variable)?);
            m.store(place, chosen).map(drop)
        })
    })
}

fn by_face(m: &mut Module, front: Value, back: Value) -> Result<Value> {
    m.load_builtin(Builtin::FrontFacing).and_then(|is_front| m.select(is_front, front, back))
}
