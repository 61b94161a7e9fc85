//! Views of the stage's layout, its inputs and its outputs.

use super::Header;
use super::views::{PerVertex, PerVertexMember, Qualifiers, Size, Variable};
use crate::Stage;
use crate::extension::Extension;
use crate::ir::{
    Builtin, Global, ModeFlags, Qualifiers as Declared, Scalar, Storage, Type, Varying,
};

const PER_VERTEX: [Builtin; 4] =
    [Builtin::Position, Builtin::PointSize, Builtin::ClipDistance, Builtin::CullDistance];
const CAPTURE_BUFFERS: u32 = 4;

fn direction(storage: Storage) -> &'static str {
    if storage == Storage::Input { "in" } else { "out" }
}

/// A member of `gl_out` has no name of its own for `invariant` to stand before.
fn is_invariant_member(global: &Global) -> bool {
    global.storage == Storage::Output
        && global.varying.qualifiers.contains(Declared::INVARIANT | Declared::ARRAYED)
}

impl<'a> Header<'a> {
    fn stage(&self) -> Stage {
        self.m.entry().stage
    }

    /// `layout(...) in;` and `layout(...) out;`.
    pub(super) fn stage_layouts(&self) -> impl Iterator<Item = (Qualifiers, &'static str)> {
        let modes = &self.m.entry().modes;
        let flag = |flag, name| modes.flags.contains(flag).then_some(name);
        let (mut input, mut output) = (Qualifiers::default(), Qualifiers::default());
        match self.stage() {
            Stage::TessellationControl => output.set("vertices", modes.vertices),
            Stage::TessellationEvaluation => {
                input.flag(modes.input.map(|domain| domain.qualifier()));
                input.flag(modes.spacing.map(|spacing| spacing.qualifier()));
                input.flag(modes.winding.map(|winding| winding.qualifier()));
                input.flag(flag(ModeFlags::POINT_MODE, "point_mode"));
            }
            Stage::Geometry => {
                input.flag(modes.input.map(|primitive| primitive.qualifier()));
                input.set("invocations", modes.invocations.filter(|&count| count > 1));
                if !self.m.is_passthrough() {
                    output.flag(modes.output.map(|primitive| primitive.qualifier()));
                    output.set("max_vertices", modes.vertices);
                }
            }
            Stage::Fragment => {
                input.flag(flag(ModeFlags::EARLY_TESTS, "early_fragment_tests"));
                input.flag(flag(ModeFlags::POST_DEPTH_COVERAGE, "post_depth_coverage"));
                input.flag(modes.interlock.map(|interlock| interlock.qualifier()));
                input.flag(flag(ModeFlags::FULL_QUADS, "full_quads"));
                input.flag(flag(ModeFlags::QUAD_DERIVATIVES, "quad_derivatives"));
            }
            Stage::Compute => self.workgroup_size(&mut input),
            Stage::Vertex => {}
        }
        [(input, "in"), (output, "out")]
            .into_iter()
            .filter(|(qualifiers, _)| !qualifiers.layout().is_empty())
    }

    fn workgroup_size(&self, qualifiers: &mut Qualifiers) {
        let modes = &self.m.entry().modes;
        let names = [
            ("local_size_x", "local_size_x_id"),
            ("local_size_y", "local_size_y_id"),
            ("local_size_z", "local_size_z_id"),
        ];
        for (axis, size) in modes.workgroup_size.into_iter().flatten().enumerate() {
            let count = self.m.evaluate(size).ok().map(|count| count as u32);
            qualifiers.set(names[axis].0, count.filter(|&count| axis == 0 || count > 1));
            qualifiers.set(
                names[axis].1,
                self.scan.workgroup_constants[axis]
                    .map(|constant| self.m[constant].immediate as u32),
            );
        }
        qualifiers.flag(modes.derivative_group.map(|group| group.qualifier()));
    }

    pub(super) fn capture_strides(&self) -> impl Iterator<Item = (u32, u32)> {
        let buffers = if self.m.entry().modes.flags.contains(ModeFlags::CAPTURES) {
            CAPTURE_BUFFERS
        } else {
            0
        };
        (0..buffers).filter_map(|buffer| {
            let mut varyings = self.globals().map(|global| &global.varying);
            let stride = varyings.find_map(|varying| {
                varying.capture_stride.filter(|_| varying.capture_buffer.unwrap_or(0) == buffer)
            });
            Some((buffer, stride?))
        })
    }

    pub(super) fn per_vertex_blocks(&self) -> impl Iterator<Item = PerVertex<'a>> {
        let storages = [Storage::Input, Storage::Output].into_iter();
        storages
            .filter(|&storage| self.has_per_vertex(storage))
            .filter_map(|storage| self.per_vertex(storage))
    }

    fn has_per_vertex(&self, storage: Storage) -> bool {
        let builtins = || {
            let globals = self.globals().filter(|global| global.storage == storage);
            globals.filter_map(|global| Some((global, global.varying.builtin?)))
        };
        let is_qualified = |(global, builtin): (&Global, Builtin)| {
            let Varying { qualifiers, stream, capture_offset, .. } = global.varying;
            builtin.is_per_vertex()
                && (qualifiers.contains(Declared::PASSTHROUGH)
                    || stream > 0
                    || capture_offset.is_some())
        };
        self.stage() != Stage::Fragment
            && (self.host.redeclares_per_vertex || builtins().any(is_qualified))
    }

    /// It has all four members, whichever are used, since a neighbour's must have the same.
    fn per_vertex(&self, storage: Storage) -> Option<PerVertex<'a>> {
        let mut declared: [Option<&Global>; 4] = [None; 4];
        for global in self.globals().filter(|global| global.storage == storage) {
            if let Some(index) =
                PER_VERTEX.iter().position(|&builtin| global.varying.builtin == Some(builtin))
            {
                declared[index] = declared[index]
                    .filter(|earlier| self.usage.is_used(earlier.value))
                    .or(Some(global));
            }
        }
        let any = declared.iter().flatten().next()?.varying;
        let passes_through = any.qualifiers.contains(Declared::PASSTHROUGH);
        let mut qualifiers = Qualifiers::default();
        qualifiers.flag(passes_through.then_some("passthrough"));
        qualifiers.set("stream", Some(any.stream).filter(|&stream| stream > 0));
        let captured =
            declared.iter().flatten().find(|global| global.varying.capture_offset.is_some());
        qualifiers
            .set("xfb_buffer", captured.map(|global| global.varying.capture_buffer.unwrap_or(0)));
        qualifiers.word(direction(storage));
        let members = std::array::from_fn(|index| {
            let (row, global) = (PER_VERTEX[index].row(), declared[index]);
            let is_sized = |global: &&Global| {
                passes_through
                    || self.usage.is_used(global.value)
                    || global.varying.capture_offset.is_some()
            };
            let size = global
                .filter(is_sized)
                .and_then(|global| self.sizes(self.m.ty(global.value)).last());
            (global.is_some() || !passes_through).then(|| PerVertexMember {
                ty: self.names.ty(row.ty),
                name: row.name,
                size: row.is_array.then(|| size.unwrap_or(Size::Open)),
                is_invariant: global.is_some_and(is_invariant_member),
                capture_offset: global.and_then(|global| global.varying.capture_offset),
            })
        });
        let instance = match storage {
            Storage::Input => Some("gl_in"),
            _ => (self.stage() == Stage::TessellationControl).then_some("gl_out"),
        };
        Some(PerVertex { qualifiers, members, instance })
    }

    /// To redeclare `gl_out` for this would keep Mesa from linking it with a stage that does not.
    pub(super) fn makes_all_invariant(&self) -> bool {
        self.stage() == Stage::TessellationControl
            && self.globals().any(|it| it.varying.builtin.is_some() && is_invariant_member(it))
            && !self.has_per_vertex(Storage::Output)
    }

    pub(super) fn invariant_builtins(&self) -> impl Iterator<Item = &'static str> {
        let is_invariant = |global: &&Global| {
            let qualifiers = global.varying.qualifiers & (Declared::INVARIANT | Declared::ARRAYED);
            qualifiers == Declared::INVARIANT
                && global.storage == Storage::Output
                && self.usage.is_used(global.value)
        };
        self.globals()
            .filter(is_invariant)
            .filter_map(|global| Some(global.varying.builtin?.row().name))
    }

    /// The words that a varying may have in this stage and direction.
    fn interpolation(
        &self,
        qualifiers: &mut Qualifiers,
        varying: &Varying,
        ty: Type,
        is_input: bool,
    ) {
        let (stage, has) = (self.stage(), |qualifier| varying.qualifiers.contains(qualifier));
        qualifiers.word_if(has(Declared::INVARIANT) && !is_input, "invariant");
        if stage == if is_input { Stage::Vertex } else { Stage::Fragment } {
            return;
        }
        if has(Declared::PER_VERTEX) {
            return qualifiers.word(if self.host.has(Extension::Barycentric) {
                "pervertexEXT"
            } else {
                "pervertexNV"
            });
        }
        let cannot_blend = stage == Stage::Fragment
            && self.m.traits(ty).kinds & !Scalar::mask(&[Scalar::F16, Scalar::F32]) != 0;
        match has(Declared::FLAT) || cannot_blend {
            _ if has(Declared::PATCH) => return,
            // Here the rest would mean nothing, and NVIDIA's OpenGL refuses `flat sample`.
            true if stage != Stage::Fragment => return qualifiers.word("flat"),
            true => qualifiers.word("flat"),
            false => qualifiers.word_if(has(Declared::NO_PERSPECTIVE), "noperspective"),
        }
        qualifiers.word_if(has(Declared::SAMPLE), "sample");
        qualifiers.word_if(has(Declared::CENTROID) && !has(Declared::SAMPLE), "centroid");
    }

    fn varying_qualifiers(&self, qualifiers: &mut Qualifiers, global: &Global) {
        let (varying, ty) = (&global.varying, self.m.ty(global.value));
        let above_zero = |number: u32| (number > 0).then_some(number);
        qualifiers.set("location", varying.location);
        qualifiers.set("component", above_zero(varying.component));
        qualifiers.set("index", above_zero(varying.index));
        qualifiers.set("stream", above_zero(varying.stream));

        qualifiers
            .set("xfb_buffer", varying.capture_offset.map(|_| varying.capture_buffer.unwrap_or(0)));
        qualifiers.set("xfb_offset", varying.capture_offset);
        qualifiers
            .flag(varying.qualifiers.contains(Declared::PASSTHROUGH).then_some("passthrough"));
        self.interpolation(qualifiers, varying, ty, global.storage == Storage::Input);
        qualifiers.word_if(varying.qualifiers.contains(Declared::PATCH), "patch");
        qualifiers.word(direction(global.storage));
    }

    pub(super) fn varyings(&self) -> impl Iterator<Item = &'a Global> {
        let of = |storage| self.globals().filter(move |global| global.storage == storage);
        of(Storage::Input).chain(of(Storage::Output)).filter(|global| {
            global.varying.builtin.is_none_or(|builtin| self.redeclared(global, builtin).is_some())
        })
    }

    pub(super) fn varying(&self, global: &Global) -> Variable<'a> {
        let mut variable = self.variable(global.value);
        match global.varying.builtin {
            Some(builtin) => {
                variable.qualifiers = self.redeclared(global, builtin).unwrap_or_default()
            }
            None => {
                variable.sizes.is_per_vertex = global.is_arrayed();
                self.varying_qualifiers(&mut variable.qualifiers, global);
            }
        }
        variable
    }

    /// For a built-in outside `gl_PerVertex` that needs a size or a layout.
    fn redeclared(&self, global: &Global, builtin: Builtin) -> Option<Qualifiers> {
        let modes = &self.m.entry().modes;
        let is_alone = || !global.is_arrayed() && !self.has_per_vertex(global.storage);
        let has = |flag| modes.flags.contains(flag);
        let layout = match builtin {
            Builtin::ClipDistance | Builtin::CullDistance if is_alone() => [None; 2],
            Builtin::FragDepth => [Some(modes.depth_test?.qualifier()), None],
            Builtin::FragCoord
                if has(ModeFlags::PIXEL_CENTER_INTEGER) && !self.host.is_vulkan() =>
            {
                [
                    has(ModeFlags::ORIGIN_UPPER_LEFT).then_some("origin_upper_left"),
                    Some("pixel_center_integer"),
                ]
            }
            _ => return None,
        };
        let is_same = |other: &&Global| {
            other.varying.builtin == Some(builtin) && other.storage == global.storage
        };
        let first = self.globals().filter(is_same).find(|other| self.usage.is_used(other.value))?;
        let mut qualifiers = Qualifiers::default();
        layout.into_iter().for_each(|name| qualifiers.flag(name));
        qualifiers.word(direction(global.storage));
        (first.value == global.value).then_some(qualifiers)
    }
}
