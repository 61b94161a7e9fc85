//! Public shaders must give the same in the interpreter before and after the passes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::ir::interpret::{self, Cell, Emitted, Key, Outcome, Setup, Stop, Wire, Wires};
use crate::ir::{Builtin, Cursor, Distance, Global, Module, Scalar};
use crate::oracle::kit::{Case, Translation};
use crate::support::TARGETS;
use crate::{Options, Shader, Stage, Translator};

const BUFFER_BYTES: usize = 1 << 12;

/// Small, so that it serves as an index or a count.
fn sample(seed: usize, scalar: Scalar) -> u64 {
    let number = (seed as u32).wrapping_mul(2654435761) >> 27;
    match scalar {
        Scalar::F16 => 0x3800 + 64 * u64::from(number),
        Scalar::F32 => (number as f32 / 8.0 - 0.6875).to_bits().into(),
        Scalar::F64 => (f64::from(number) / 8.0 - 0.6875).to_bits(),
        Scalar::Bool => (number % 2).into(),
        _ => (number % 3).into(),
    }
}

fn fill(m: &Module, cursor: Cursor, offset: usize, bytes: &mut [u8]) {
    if let Some(scalar) = cursor.ty.scalar().filter(|_| cursor.ty.is_scalar()) {
        let size = scalar.bytes() as usize;
        if let Some(field) = bytes.get_mut(offset..offset + size) {
            field.copy_from_slice(&sample(offset, scalar).to_le_bytes()[..size]);
        }
    }
    for index in 0..m.part_count(cursor.ty).unwrap_or(u32::MAX) {
        let (part, offset) = match cursor.step(m, index) {
            Ok((part, Distance::Bytes(distance))) => (part, offset + distance as usize),
            Ok((part, Distance::Stride(stride))) => (part, offset + (stride * index) as usize),
            Err(_) => return,
        };
        if offset >= bytes.len() {
            return;
        }
        fill(m, part, offset, bytes);
    }
}

fn inputs(shader: &Shader, invocation: usize) -> Wires {
    let mut wires = Wires::new();
    let mut add = |wire: Wire, seed: u32, scalar| {
        for vertex in 0..6 {
            let seed = (seed * 7 + vertex) as usize * 5 + invocation;
            wires.insert(wire.of_vertex(vertex), Cell::exact(sample(seed, scalar)));
        }
    };
    for input in shader.reflection().inputs() {
        let Some(first) = input.location() else { continue };
        let scalar =
            if input.glsl_type().starts_with(['i', 'u']) { Scalar::U32 } else { Scalar::F32 };
        let count = input.count() * if input.glsl_type().contains("mat") { 4 } else { 1 };
        (4 * first..4 * (first + count)).for_each(|at| add(Wire::at(at / 4, at % 4), at, scalar));
    }
    use Builtin::*;
    for builtin in [
        Position,
        FragCoord,
        TessCoord,
        PointCoord,
        VertexIndex,
        InstanceId,
        PrimitiveId,
        FrontFacing,
    ] {
        (0..4).for_each(|at| {
            add(Wire::builtin(builtin, at), at + 9, builtin.row().ty.scalar().unwrap())
        });
    }
    for builtin in [BaseVertex, BaseInstance] {
        wires.insert(Wire::builtin(builtin, 0), Cell::default());
    }
    wires
}

/// With the keys of its buffers.
fn setup(m: &Module, shader: &Shader) -> (Setup, Vec<Key>) {
    let (mut setup, mut keys) = (Setup { steps: 20_000, ..Setup::default() }, Vec::new());
    for global in m.globals.iter().filter(|global| global.storage.is_block()) {
        let mut bytes = vec![0; BUFFER_BYTES];
        fill(m, Cursor::new(m.innermost(m.ty(global.value)), global.layout), 0, &mut bytes);
        let class = match global.storage {
            crate::ir::Storage::UniformBuffer => interpret::Class::Uniform,
            crate::ir::Storage::StorageBuffer => interpret::Class::Storage,
            _ => interpret::Class::PushConstants,
        };
        let binding = global.source_binding.unwrap_or_default();
        keys.push(Key { class, set: binding.set, slot: binding.slot, element: 0 });
        setup.memory.bind(keys[keys.len() - 1], &bytes);
    }
    let count = match shader.stage() {
        Stage::Compute => 0,
        Stage::TessellationControl => shader.reflection().output_vertices().unwrap(),
        _ => 4,
    };
    setup.invocations = (0..count as usize).map(|invocation| inputs(shader, invocation)).collect();
    (setup, keys)
}

/// Everything that a run left, by where it is.
fn results(outcome: &Outcome, keys: &[Key]) -> BTreeMap<(usize, usize, Option<Wire>), Cell> {
    let mut cells = BTreeMap::new();
    for (buffer, &key) in keys.iter().enumerate() {
        cells.extend(
            (0..).zip(outcome.memory.words(key)).map(|(word, cell)| ((buffer, word, None), cell)),
        );
    }
    for (index, invocation) in outcome.invocations.iter().enumerate() {
        cells.insert((usize::MAX, index, None), Cell::exact(invocation.is_discarded));
        let vertices = invocation.emitted.iter().filter_map(|emitted| match emitted {
            Emitted::Vertex { outputs, .. } => Some(outputs),
            Emitted::EndOfPrimitive { .. } => None,
        });
        for (vertex, wires) in
            vertices.chain([&invocation.outputs]).enumerate().filter(|_| !invocation.is_discarded)
        {
            cells.extend(wires.iter().map(|(&wire, &cell)| ((index, vertex, Some(wire)), cell)));
        }
    }
    cells
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs a folder of SPIR-V files in GLSLGEN_CORPUS"]
fn the_passes_keep_the_results() {
    let folder = std::env::var("GLSLGEN_CORPUS").expect("set GLSLGEN_CORPUS");
    let (mut compared, mut faults) = (0, Vec::new());
    for path in
        files(folder.as_ref()).into_iter().filter(|path| path.extension() == Some("spv".as_ref()))
    {
        let Ok(module) = Translator::new(Options::default()).read(&std::fs::read(&path).unwrap())
        else {
            continue;
        };
        // OpenGL gets narrow varyings as 32 bits, so theirs cannot be compared.
        let is_narrow = |global: &Global| {
            global.storage.is_varying()
                && module.ir.traits(module.ir.ty(global.value)).kinds & Scalar::NARROW != 0
        };
        for target in TARGETS.into_iter().filter(|_| !module.ir.globals.iter().any(is_narrow)) {
            if Translator::new(Options::new(target)).emit(&module, &crate::Request::new()).is_err()
            {
                continue;
            }
            let Translation { lowered, shader } =
                Case::module(module.clone()).translate(target).swap_remove(0);
            let (setup, keys) = setup(&module.ir, &shader);
            // Made-up inputs can be out of range, and there are no textures.
            let Ok(before) = interpret::run(&module.ir, &setup) else { continue };
            let fault = match interpret::run(&lowered, &Setup { steps: 100 * setup.steps, ..setup })
            {
                Ok(after) => {
                    compared += 1;
                    let after = results(&after, &keys);
                    results(&before, &keys).into_iter().find_map(|(at, sure)| {
                        let found = *after.get(&at).unwrap_or(&Cell::UNDEFINED);
                        let differs =
                            (found.bits ^ sure.bits | found.undefined) & !sure.undefined != 0;
                        (differs && sure.is_exact())
                            .then(|| format!("{at:?} is {found:x?}, not {sure:x?}"))
                    })
                }
                Err(Stop::Unsupported(_) | Stop::Unbound(_)) => None,
                Err(stop) => Some(format!("{stop:?}")),
            };
            faults.extend(fault.map(|fault| format!("{} for {target:?}: {fault}", path.display())));
        }
    }
    println!("{compared} translations were compared");
    assert!(compared > 0 && faults.is_empty(), "{}", faults.join("\n"));
}
