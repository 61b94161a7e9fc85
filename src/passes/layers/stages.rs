//! Splits a stage in two: itself, with what only a geometry shader may write as generic outputs,
//! and a geometry shader that passes each primitive on and writes those.

use std::ops::Range;

use super::mask::{Viewports, first_word, lowest_viewport};
use super::{plain_name, used_output};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::ir::validate::CallOrder;
use crate::ir::{
    Builtin, Dialect, Entry, FunctionId, Global, Length, ModeFlags, Modes, Module, Name, Op,
    Primitive, Qualifiers, Span, Storage, Type, Value, Varying,
};
use crate::{Diagnostic, Stage};

/// Two ordinary modules that do together what one did.
pub(crate) struct LayerStages {
    pub before: Module,
    pub geometry: Module,
    pub diagnostic: Diagnostic,
}

/// An output of the first stage, and how it reaches the second.
struct Passed {
    output: Global,
    between: Varying,
}

impl LayerStages {
    /// `lowered` is `source` with its entry point chosen and its varyings split.
    pub fn new(source: &Module, lowered: &Module, topology: Option<Primitive>) -> Result<Self> {
        let (stage, mut taken) = (lowered.entry().stage, Locations::of(lowered));
        let passed = passed_outputs(lowered, &mut taken);
        let Some(input) = primitive(lowered.entry(), topology) else {
            refuse!(
                Request,
                "the host takes the {stage} shader's layer or viewport only from a geometry \
                 shader; to have one generated, give the state a topology"
            )
        };
        let message = format!(
            "the host takes the {stage} shader's layer or viewport only from a geometry shader, \
             so one for {} was generated",
            input.qualifier()
        );
        let mut before = with_generic_outputs(source, stage, &passed);
        // After tessellation a fragment has its patch's id, but `gl_PrimitiveIDIn` may not.
        let patch_id = (stage == Stage::TessellationEvaluation).then(|| taken.spare(1));
        if let Some(varying) = patch_id {
            send_patch_id(&mut before, lowered.entry().function, varying)?;
        }
        Ok(Self {
            before,
            geometry: geometry(lowered, input, &passed, patch_id)?,
            diagnostic: Diagnostic::new(Code::GeometryGenerated, message),
        })
    }
}

fn primitive(entry: &Entry, topology: Option<Primitive>) -> Option<Primitive> {
    match entry.stage {
        Stage::Vertex => topology.filter(|it| it.vertex_count().is_some()),
        _ => Some(entry.modes.tessellated_primitive()),
    }
}

/// The locations that outputs take, in ascending order.
struct Locations(Vec<Range<u32>>);

impl Locations {
    fn of(m: &Module) -> Self {
        let is_output = |global: &&Global| global.is_interface && global.storage == Storage::Output;
        let mut taken = Vec::from_iter(m.globals.iter().filter(is_output).filter_map(|output| {
            let first = output.varying.location?;
            Some(first..first.saturating_add(m.location_count(m.ty(output.value))))
        }));
        taken.sort_unstable_by_key(|range| range.start);
        Self(taken)
    }

    /// A varying of integers at the first locations that are free.
    fn spare(&mut self, count: u32) -> Varying {
        let mut free = 0..count;
        for range in &self.0 {
            if range.start < free.end && free.start < range.end {
                free = range.end..range.end.saturating_add(count);
            }
        }
        let (location, qualifiers) = (Some(free.start), Qualifiers::FLAT);
        self.0.insert(self.0.partition_point(|range| range.start < free.start), free);
        Varying { location, qualifiers, ..Varying::default() }
    }
}

fn passed_outputs(m: &Module, taken: &mut Locations) -> Vec<Passed> {
    let is_passed = |global: &&Global| match global.varying.builtin {
        _ if global.storage != Storage::Output => false,
        Some(builtin) => {
            used_output(m, builtin) == Some(global.value) || global.varying.capture_offset.is_some()
        }
        None => global.is_interface,
    };
    let pass = |&output: &Global| {
        let Varying { builtin, qualifiers, location, component, .. } = output.varying;
        let between = match builtin {
            Some(builtin) if !builtin.is_per_vertex() => {
                taken.spare(m.location_count(m.ty(output.value)))
            }
            _ => Varying { builtin, qualifiers, location, component, ..Varying::default() },
        };
        Passed { output, between }
    };
    m.globals.iter().filter(is_passed).map(pass).collect()
}

fn send_patch_id(m: &mut Module, main: FunctionId, varying: Varying) -> Result<()> {
    let (name, start) = (m.add_name("patchId"), m.code.len());
    let output = declare(m, name, Type::INT, Storage::Output, varying);
    m.load_builtin(Builtin::PrimitiveId).and_then(|id| m.store(output, id))?;
    m.code.extend_from_within(m.function(main).body.range());
    m.functions[main.index()].body = Span::new(start, m.code.len());
    for index in 0..m.entries.len() {
        if m.entries[index].function == main {
            let interface = [&m.operands[m.entries[index].interface.range()], &[output]].concat();
            m.entries[index].interface = m.add_list(&interface);
        }
    }
    Ok(())
}

fn with_generic_outputs(source: &Module, stage: Stage, passed: &[Passed]) -> Module {
    let mut m = source.clone();
    for Passed { output, between } in passed.iter().filter(|it| it.between.builtin.is_none()) {
        let Some(builtin) = output.varying.builtin else { continue };
        for (index, global) in source.globals.iter().enumerate() {
            if global.storage != Storage::Output {
                continue;
            }
            if global.varying.builtin == Some(builtin) {
                m.globals[index].varying = *between;
                m[global.value].name = m.add_name(&plain_name(builtin));
            }
            let members = m.member_varyings[global.members.range()].iter_mut();
            members.filter(|it| it.builtin == Some(builtin)).for_each(|it| *it = *between);
        }
    }
    for entry in m.entries.iter_mut().filter(|entry| entry.stage == stage) {
        entry.modes.flags -= ModeFlags::CAPTURES;
    }
    m
}

fn geometry(
    lowered: &Module,
    input: Primitive,
    passed: &[Passed],
    patch_id: Option<Varying>,
) -> Result<Module> {
    let (vertices, output): (&[u32], _) = match input {
        Primitive::Points => (&[0], Primitive::Points),
        Primitive::Lines => (&[0, 1], Primitive::LineStrip),
        Primitive::LinesAdjacency => (&[1, 2], Primitive::LineStrip),
        Primitive::TrianglesAdjacency => (&[0, 2, 4], Primitive::TriangleStrip),
        _ => (&[0, 1, 2], Primitive::TriangleStrip),
    };
    let mut m = Module::default();
    m.reset();
    // Its varyings meet their neighbours' by location alone.
    m.dialect = Dialect::Vulkan;
    let length = Length::Fixed(input.vertex_count().unwrap_or(1));
    let wires = passed.iter().map(|passed| Wire::declare(&mut m, lowered, passed, length));
    let wires = wires.collect::<Result<Vec<_>>>()?;
    let id = Varying { builtin: Some(Builtin::PrimitiveId), ..Varying::default() };
    let id = declare(&mut m, Name::NONE, Type::INT, Storage::Output, id);
    let (name, ids) = (m.add_name("in_patchId"), m.array_type(Type::INT, length)?);
    let patch_ids = patch_id.map(|varying| declare(&mut m, name, ids, Storage::Input, varying));
    for &vertex in vertices {
        wires.iter().try_for_each(|wire| wire.copy(&mut m, vertex, vertices[0]))?;
        let source = match patch_ids {
            Some(ids) => m.part(ids, vertex)?,
            None => m.builtin_input(Builtin::PrimitiveId),
        };
        m.load(source).and_then(|own| m.store(id, own))?;
        m.op(Op::EmitVertex, &[])?;
    }
    let name = m.add_name("main");
    let function = m.add_function(name, Type::VOID, &[]);
    m.functions[function.index()].body = Span::new(0, m.code.len());
    let interface = m.add_list(&Vec::from_iter(m.globals.iter().map(|global| global.value)));
    let modes = Modes {
        flags: lowered.entry().modes.flags & ModeFlags::CAPTURES,
        input: Some(input),
        output: Some(output),
        vertices: Some(vertices.len() as u32),
        ..Modes::default()
    };
    m.entries.push(Entry { name, stage: Stage::Geometry, function, interface, modes });
    CallOrder::default().update(&mut m)?;
    Ok(m)
}

fn declare(m: &mut Module, name: Name, ty: Type, storage: Storage, varying: Varying) -> Value {
    m.add_global(name, ty, Global { storage, varying, ..Global::default() })
}

/// An input of the geometry shader, and the output that it goes to.
struct Wire {
    input: Value,
    output: Value,
    mask: Option<Viewports>,
}

impl Wire {
    fn declare(m: &mut Module, lowered: &Module, passed: &Passed, length: Length) -> Result<Self> {
        let (source, mut varying) = (passed.output.value, passed.output.varying);
        let mut ty = lowered.innermost(lowered.ty(source));
        for length in Vec::from_iter(lowered.dimensions(lowered.ty(source))).iter().rev() {
            ty = m.array_type(ty, Length::Fixed(length.count().unwrap_or(1)))?;
        }
        let name = varying.builtin.map_or_else(|| lowered.name_of(source).into(), plain_name);
        let (name, suffix) =
            (m.add_name(&name), m.add_name(if name.is_empty() { "" } else { "in" }));
        let (input_name, inputs) = (m.join_names(suffix, name), m.array_type(ty, length)?);
        let input = declare(m, input_name, inputs, Storage::Input, passed.between);
        let mask = (varying.builtin == Some(Builtin::ViewportMask))
            .then(|| Viewports::of(lowered, source));
        if mask.is_some_and(|mask| mask.is_single) {
            (varying.builtin, ty) = (Some(Builtin::ViewportIndex), Type::INT);
        }
        Ok(Self { input, output: declare(m, name, ty, Storage::Output, varying), mask })
    }

    /// Each vertex keeps its own values, so the driver finds the provoking one where it was. Only
    /// the mask must be the same for all.
    fn copy(&self, m: &mut Module, vertex: u32, first: u32) -> Result<()> {
        let place = m.part(self.input, if self.mask.is_some() { first } else { vertex })?;
        let (mut value, mut target) = (m.load(place)?, self.output);
        match self.mask {
            Some(known) if known.is_single => value = lowest_viewport(m, value, known)?,
            Some(known) => {
                let word = first_word(m, value)?;
                value = m.op_with(Op::BitAnd, word, known.possible.into())?;
                target = m.part(target, 0)?;
            }
            None => {}
        }
        m.store(target, value).map(drop)
    }
}
