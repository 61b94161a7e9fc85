//! Makes an ordinary geometry shader: when the code has run, each vertex is copied and emitted.

use super::Corners;
use crate::error::{Result, refuse};
use crate::ir::global::passthrough::{is_passed, passed_words};
use crate::ir::global::words::{VaryingWords, WordLoader};
use crate::ir::{Global, Module, Name, Op, Qualifiers, Scalar, Storage, Type, Value, Varying};
use crate::passes::Context;
use crate::{OutputSource, Stage};

struct Input {
    words: VaryingWords,
    /// For each word.
    is_passed: Vec<bool>,
}

struct Output {
    words: VaryingWords,
    /// Where the code leaves the primitive's value, since emitting a vertex undefines the outputs.
    kept: Option<Value>,
    /// The input that gives all of it.
    twin: Option<Value>,
}

pub(super) fn run(context: &mut Context<'_>, corners: Corners) -> Result<()> {
    let inputs = take_inputs(context)?;
    let mut outputs = keep_outputs(context)?;
    for input in &inputs {
        declare_outputs(context.m, input, &mut outputs)?;
    }
    let kept = outputs.iter().filter_map(|output| Some((output.kept?, output.words)));
    context.at_start(|m| {
        // Other variables start as 0 by themselves.
        let has_one =
            |it: &VaryingWords| it.indices().any(|at| it.component(at).is_some_and(|it| it.1 == 3));
        kept.filter(|(_, words)| has_one(words))
            .try_for_each(|(kept, words)| words.store(m, kept, |m, at| Ok(words.default(m, at))))
    })?;
    let mut emit_vertex = |m: &mut Module, mut vertex: Value| {
        if corners.step > 1 {
            vertex = m.op_with(Op::Multiply, vertex, corners.step.into())?;
        }
        if corners.first > 0 {
            vertex = m.op_with(Op::Add, vertex, corners.first.into())?;
        }
        outputs.iter().try_for_each(|output| fill(m, output, &inputs, vertex))?;
        m.op(Op::EmitVertex, &[]).map(drop)
    };
    context.at_end(|m| {
        let (zero, count) = (m.int(0), m.int(corners.count as i32));
        if corners.count == 1 { emit_vertex(m, zero) } else { m.repeat(count, &mut emit_vertex) }
    })
}

pub(super) fn words_of(m: &Module, global: &Global) -> Result<VaryingWords> {
    match VaryingWords::of(m, global, Stage::Geometry) {
        Some(words) if words.count <= VaryingWords::MOST => Ok(words),
        _ => refuse!(Unsupported, "{} cannot be passed to each vertex", m.describe_global(global)),
    }
}

/// The passed inputs, which become plain ones.
fn take_inputs(context: &mut Context<'_>) -> Result<Vec<Input>> {
    let (m, mut inputs) = (&mut *context.m, Vec::new());
    let mask = m.passthrough_mask.take();
    for index in 0..m.globals.len() {
        let global = m.globals[index];
        m.globals[index].varying.qualifiers -= Qualifiers::PASSTHROUGH;
        m.globals[index].is_interface &= global.storage != Storage::Input;
        if !global.is_interface || !is_passed(&global.varying) {
            continue;
        }

        // Whether the shader gives a point size or distances matters, to the state and to clipping.
        let source = global.varying.builtin.and_then(OutputSource::of_builtin);
        let is_unwritten =
            source.zip(context.request.previous.as_ref()).is_some_and(|(source, previous)| {
                source != OutputSource::Position && previous.writes().components(source) == 0
            });
        if !is_unwritten {
            let words = words_of(m, &m.globals[index])?;
            inputs.push(Input { words, is_passed: passed_words(mask.as_ref(), &words) });
        }
    }
    m.member_varyings.iter_mut().for_each(|it| it.qualifiers -= Qualifiers::PASSTHROUGH);
    Ok(inputs)
}

/// Turns the outputs that the code uses into variables, and declares them again.
fn keep_outputs(context: &mut Context<'_>) -> Result<Vec<Output>> {
    let mut outputs = Vec::new();
    for index in 0..context.m.globals.len() {
        let mut global = context.m.globals[index];
        let (is_used, m) = (context.is_used(&global), &mut *context.m);
        if global.storage != Storage::Output || !is_used && !global.is_interface {
            continue;
        }
        let kept = is_used.then_some(global.value);
        if is_used {
            let own = m[global.value].name;
            m[global.value].name = name_for_primitive(m, &global);
            m.globals[index].make_private();
            global.value = m.add_global(own, m.ty(global.value), global);
        } else if global.varying.builtin.is_some() && global.varying.capture_offset.is_none() {
            m.globals[index].make_private();
            continue;
        }
        outputs.push(Output { words: words_of(m, &global)?, kept, twin: None });
    }
    Ok(outputs)
}

fn name_for_primitive(m: &mut Module, output: &Global) -> Name {
    let name = match (output.varying.builtin, m.name_of(output.value)) {
        (Some(builtin), _) => builtin.row().name.replace("gl_", "primitive"),
        (None, "") => format!("primitive{}", output.varying.location.unwrap_or(0)),
        (None, name) => format!("primitive_{name}"),
    };
    m.add_name(&name)
}

/// Gives each passed word of an input an output, unless the shader has declared one there.
fn declare_outputs(m: &mut Module, input: &Input, outputs: &mut Vec<Output>) -> Result<()> {
    let (words, global) = (&input.words, input.words.global);
    let has_output = |index| {
        let Some((source, at)) = words.component(index) else { return false };
        outputs.iter().any(|output| output.words.find(source, at).is_some())
    };
    let covered = Vec::from_iter(words.indices().map(has_output));
    let qualifiers = global.varying.qualifiers - Qualifiers::ARRAYED;
    let Varying { builtin, location, component, .. } = global.varying;
    let varying = Varying { builtin, location, component, qualifiers, ..Varying::default() };
    if !covered.contains(&true) {
        let own = m[global.value].name;
        let prefix = m.add_name(if own.is_some() && builtin.is_none() { "passed" } else { "" });
        let name = m.join_names(prefix, own);
        let twin = (!input.is_passed.contains(&false)).then_some(global.value);
        outputs.push(Output { twin, ..add_output(m, name, words.ty, varying)? });
        return Ok(());
    }
    let lacking =
        words.indices().filter(|&it| input.is_passed[it as usize] && !covered[it as usize]);
    let lacking = Vec::from_iter(lacking.filter_map(|index| words.component(index)));
    for run in lacking.chunk_by(|a, b| a.0 == b.0 && a.1 + 1 == b.1) {
        let (source @ OutputSource::Location(location), component) = run[0] else {
            refuse!(Invalid, "fewer distances are declared as outputs than are passed through")
        };
        // What shares a location has one kind of number and of interpolation.
        let is_beside = |it: &&Output| (0..4).any(|at| it.words.find(source, at).is_some());
        let like = outputs.iter().find(is_beside).map_or(*words, |output| output.words);
        let qualifiers = like.global.varying.qualifiers - Qualifiers::ARRAYED;
        let varying = Varying { location: Some(location), component, qualifiers, ..varying };
        outputs.push(add_output(m, Name::NONE, like.row.with_rows(run.len() as u32), varying)?);
    }
    Ok(())
}

fn add_output(m: &mut Module, name: Name, ty: Type, varying: Varying) -> Result<Output> {
    let global =
        Global { storage: Storage::Output, varying, is_interface: true, ..Global::default() };
    let value = m.add_global(name, ty, global);
    Ok(Output { words: words_of(m, &Global { value, ..global })?, kept: None, twin: None })
}

/// Stores an output for one vertex. A passed component takes the place of what the code wrote.
fn fill(m: &mut Module, output: &Output, inputs: &[Input], vertex: Value) -> Result<()> {
    let (words, target) = (&output.words, output.words.global.value);
    let passed = |index| {
        let (source, at) = words.component(index)?;
        inputs.iter().find_map(|input| {
            let index = input.words.find(source, at)?;
            input.is_passed[index as usize].then_some((&input.words, index))
        })
    };
    let whole = match (output.twin, output.kept) {
        (Some(input), _) => Some(m.access(input, &[vertex])?),
        _ if words.indices().any(|index| passed(index).is_some()) => None,
        (None, None) => return Ok(()),
        (None, kept) => kept,
    };
    // A built-in array is no value in GLSL.
    let is_value = words.global.varying.builtin.is_none() || words.ty.is_numeric();
    if let Some(whole) = whole.filter(|_| is_value) {
        return m.load(whole).and_then(|value| m.store(target, value)).map(drop);
    }
    let (mut loader, mut latest) = (WordLoader::default(), None);
    words.store(m, target, |m, index| match (passed(index), output.kept) {
        (Some((input, at)), _) => {
            let base = match latest {
                Some((variable, base)) if variable == input.global.value => base,
                _ => m.access(input.global.value, &[vertex])?,
            };
            latest = Some((input.global.value, base));
            let number = loader.number(m, input, base, at)?;
            same_bits(m, number, words)
        }
        (None, Some(kept)) => loader.number(m, words, kept, index),
        (None, None) => Ok(words.default(m, index)),
    })
}

pub(super) fn same_bits(m: &mut Module, number: Value, output: &VaryingWords) -> Result<Value> {
    if m.ty(number).bits() != output.row.bits() {
        let name = m.describe_global(&output.global);
        refuse!(Invalid, "{name} has numbers of another width than those passed through to it");
    }
    m.bitcast(number, Type::vector(output.row.scalar().unwrap_or(Scalar::F32), 1))
}
