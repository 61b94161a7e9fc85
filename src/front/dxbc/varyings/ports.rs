//! Gives each element of a signature its variable.

use super::signature::{Element, REGISTERS, SystemValue};
use crate::Stage;
use crate::builder::{Builder, Builtin, Location, Variable};
use crate::error::{Result, ensure, refuse};
use crate::front::dxbc::access::Kind;

/// Every host has this many locations for a patch.
const PATCH_LOCATIONS: u32 = 30;

/// How a pixel shader's declaration says that an input is interpolated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Interpolation(pub u32);

impl Interpolation {
    const CONSTANT: Self = Self(1);

    pub fn is_per_sample(self) -> bool {
        matches!(self.0, 6 | 7)
    }

    pub fn is_at_centroid(self) -> bool {
        matches!(self.0, 3 | 5)
    }

    fn apply(self, at: Location) -> Location {
        match self.0 {
            1 => at.flat(),
            3 => at.centroid(),
            4 => at.no_perspective(),
            5 => at.no_perspective().centroid(),
            6 => at.per_sample(),
            7 => at.no_perspective().per_sample(),
            _ => at,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Backing {
    /// A scalar or vector with the element's components.
    Located { variable: Variable, is_flat: bool },
    /// A built-in scalar, or a vector with the register's components.
    Builtin(Builtin),
    /// Elements of a built-in array, from this one on.
    Array(Builtin, u32),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Port<'a> {
    pub element: Element<'a>,
    pub backing: Backing,
    /// That of the variable, which need not be the element's.
    pub kind: Kind,
}

/// Which signature of which stage.
#[derive(Debug, Clone, Copy)]
pub(super) struct Side {
    pub stage: Stage,
    pub is_output: bool,
    pub is_patch: bool,
}

impl Side {
    pub fn has_vertices(self) -> bool {
        match self.stage {
            _ if self.is_patch => false,
            Stage::TessellationControl => true,
            Stage::TessellationEvaluation | Stage::Geometry => !self.is_output,
            _ => false,
        }
    }

    pub fn builtin(self, b: &Builder, builtin: Builtin) -> Variable {
        if self.is_output { b.builtin_output(builtin) } else { b.builtin_input(builtin) }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self { is_patch: true, .. } => "patch constant",
            Self { is_output: true, .. } => "output",
            _ => "input",
        }
    }

    /// What GLSL has for an element. Control points between the tessellation stages are plain data,
    /// and so are the streams that are not rasterised.
    fn system_backing(self, element: &Element<'_>, all: &[Element<'_>]) -> Result<Option<Backing>> {
        use {Stage::*, SystemValue as S};
        let has_position = match (self.stage, self.is_output) {
            (Vertex | TessellationEvaluation | Geometry, true) => element.stream == 0,
            (TessellationControl | Geometry | Fragment, false) => true,
            _ => false,
        } && !self.is_patch;
        let is_pixel_input = self.stage == Fragment && !self.is_output;
        let is_rasterised = has_position && self.is_output;
        let builtin = match element.system_value {
            S::EdgeFactor(first) | S::InsideFactor(first) if self.is_patch => {
                ensure!(element.count == 1, "a tessellation factor has one component");
                let is_edge = matches!(element.system_value, S::EdgeFactor(_));
                let levels = if is_edge { Builtin::OuterLevels } else { Builtin::InnerLevels };
                return Ok(Some(Backing::Array(levels, first)));
            }
            S::ClipDistance | S::CullDistance if has_position => {
                return Ok(Some(distances(element, all)));
            }
            S::Position if is_pixel_input => Builtin::FragmentCoordinate,
            S::Position if has_position => Builtin::Position,
            S::Layer if is_pixel_input || is_rasterised => Builtin::Layer,
            S::Viewport if is_pixel_input || is_rasterised => Builtin::ViewportIndex,
            S::PrimitiveId if is_pixel_input || is_rasterised && self.stage == Geometry => {
                Builtin::PrimitiveId
            }
            S::VertexId if self.stage == Vertex && !self.is_output => Builtin::VertexId,
            S::InstanceId if self.stage == Vertex && !self.is_output => Builtin::InstanceId,
            S::FrontFace if is_pixel_input => Builtin::FrontFacing,
            S::FrontFace if is_rasterised => {
                refuse!(Unsupported, "the shader writes SV_IsFrontFace, which GLSL cannot")
            }
            S::SampleIndex if is_pixel_input => Builtin::SampleId,
            _ => return Ok(None),
        };
        Ok(Some(Backing::Builtin(builtin)))
    }
}

/// The distances of one kind are one array, in the order of their semantics' indices.
fn distances(element: &Element<'_>, all: &[Element<'_>]) -> Backing {
    let alike = all.iter().filter(|it| it.system_value == element.system_value && it.stream == 0);
    let order = |it: &Element<'_>| (it.index, it.register, it.first);
    let first = alike.clone().filter(|it| order(it) < order(element)).map(|it| it.count).sum();
    let length = alike.map(|it| it.count).sum();
    match element.system_value {
        SystemValue::ClipDistance => Backing::Array(Builtin::ClipDistances(length), first),
        _ => Backing::Array(Builtin::CullDistances(length), first),
    }
}

/// `modes` has the interpolation of each component of each register. The control points of a patch
/// have the locations below `points`.
pub(super) fn declare<'a>(
    b: &Builder,
    side: Side,
    elements: &[Element<'a>],
    modes: &[[Interpolation; 4]; REGISTERS as usize],
    points: u32,
) -> Result<Vec<Port<'a>>> {
    let (mut ports, mut located) = (Vec::with_capacity(elements.len() + 2), Vec::new());
    for &element in elements {
        let backing = side.system_backing(&element, elements)?;
        // A hull or geometry shader may come next, and has no built-in to read these from.
        let is_also_located = side.is_output
            && side.stage != Stage::Geometry
            && matches!(element.system_value, SystemValue::Layer | SystemValue::Viewport);
        if backing.is_none() || is_also_located {
            located.push(element);
        }
        ports.extend(backing.map(|backing| Port { element, backing, kind: kind_of(backing) }));
    }
    for &element in &located {
        let sharers = located.iter().filter(|it| it.shares_register(&element));
        // GLSL has one type and one interpolation for a location, and integers keep their bits.
        let is_mixed = sharers.clone().any(|it| it.kind != element.kind);
        let kind = if is_mixed { Kind::Uint } else { element.kind };
        let of_register = &modes[element.register as usize];
        let mut declared = sharers.flat_map(Element::lanes).map(|it| of_register[it as usize]);
        let mode = match declared.find(|&it| it != Interpolation::default()) {
            _ if kind != Kind::Float && side.stage == Stage::Fragment && !side.is_output => {
                Interpolation::CONSTANT
            }
            mode => mode.unwrap_or_default(),
        };
        let at = mode.apply(location(side, &element, &located, points));
        let ty = kind.ty(element.count);
        let variable = if side.is_output { b.output(at, ty) } else { b.input(at, ty) };
        let prefix = if side.is_output { "out" } else { "in" };
        b.name(variable, &format!("{prefix}_{}{}", element.semantic, element.index));
        b.set_semantic(variable, element.semantic, element.index);
        let backing = Backing::Located { variable, is_flat: mode == Interpolation::CONSTANT };
        ports.push(Port { element, backing, kind });
    }
    Ok(ports)
}

fn kind_of(system: Backing) -> Kind {
    match system {
        Backing::Builtin(Builtin::Position | Builtin::FragmentCoordinate) | Backing::Array(..) => {
            Kind::Float
        }
        Backing::Builtin(Builtin::FrontFacing) => Kind::Uint,
        _ => Kind::Int,
    }
}

/// A location depends on nothing that comes later in a signature, which the next stage may leave
/// out. So a patch's count down from the last, away from the control points', unless there is no room.
fn location(side: Side, element: &Element<'_>, located: &[Element<'_>], points: u32) -> Location {
    let registers = |stream: u32| {
        let of_stream = located.iter().filter(|it| it.stream == stream);
        of_stream.fold(0u32, |all, it| all | 1 << it.register)
    };
    let at = if side.is_patch {
        let rank = (registers(0) & ((1 << element.register) - 1)).count_ones();
        let end = PATCH_LOCATIONS.max(points + registers(0).count_ones());
        Location::new(end - 1 - rank).patch()
    } else {
        let earlier = (0..element.stream).map(|it| u32::BITS - registers(it).leading_zeros());
        Location::new(earlier.sum::<u32>() + element.register).stream(element.stream)
    };
    at.component(element.first)
}
