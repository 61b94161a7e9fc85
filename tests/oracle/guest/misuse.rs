//! Whatever the builder is given becomes text that compiles, or an error with the position.

use super::scaffold::*;
use crate::builder::{Atomic, Builtin, Location, Sampling, Source, Texture, Type, Value};
use crate::harness::{glslang, opengl};
use crate::support::{self, TARGETS};
use crate::{
    Builder, Dimension, Host, ImageFormat, Primitive, Request, Shader, Spacing, SpirvCompiler,
    Stage, Target, TextureType,
};

const POSITION: u32 = 0x58;

type Code<'a> = Box<dyn Fn(&Builder) + 'a>;

fn shader(target: Target, stage: Stage, pieces: &[&Code<'_>]) -> Result<Shader, crate::Error> {
    let module = try_build(stage, |b| {
        match stage {
            Stage::Geometry => b.set_geometry(Primitive::Lines, Primitive::LineStrip, 2),
            Stage::TessellationControl => b.set_output_vertices(2),
            Stage::TessellationEvaluation => {
                b.set_tessellation(Primitive::Quads, Spacing::Equal, None)
            }
            _ => {}
        }
        b.at(POSITION);
        pieces.iter().for_each(|piece| piece(b));
    })?;
    // The compilers here are older than this extension.
    let host = Host::portable(target).without_extension("GL_EXT_texture_shadow_lod");
    emit_for(host, &module, &Request::new())
}

/// On OpenGL, Mesa compiles what it has the extensions for, and glslang the rest.
fn compile(compiler: &SpirvCompiler, shader: &Shader) -> Result<(), String> {
    let (stage, text) = (support::stage(shader), shader.glsl());
    match shader.target() {
        Target::Vulkan => compiler.compile(shader).map(drop).map_err(|error| error.to_string()),
        _ if shader.reflection().extensions().any(|name| name.starts_with("GL_NV_")) => Ok(()),
        _ => opengl::compile(stage, text).map(drop).or_else(|log| {
            let lacks_extension = log.contains("unsupported in") || log.contains("C0202");
            if lacks_extension { glslang::check(stage, text) } else { Err(log) }
        }),
    }
}

/// The pieces of a group that are accepted must compile as one shader. Returns how many were.
fn sweep<'a>(groups: impl IntoIterator<Item = (String, Stage, Vec<Code<'a>>)>) -> usize {
    let (compiler, mut faults, mut count) = (SpirvCompiler::new().unwrap(), Vec::new(), 0);
    for (name, stage, pieces) in groups {
        for target in TARGETS {
            let mut accepted = Vec::new();
            for (index, piece) in pieces.iter().enumerate() {
                match shader(target, stage, &[piece]) {
                    Ok(_) => accepted.push(piece),
                    Err(error) if error.position() == Some(POSITION) => {}
                    Err(error) => faults.push(format!(
                        "{name} {index}, {stage}, {target:?}: no position in: {error}"
                    )),
                }
            }
            if accepted.is_empty() {
                continue;
            }
            count += accepted.len();
            let whole = shader(target, stage, &accepted).map_err(|error| error.to_string());
            if let Err(log) = whole.and_then(|whole| compile(&compiler, &whole)) {
                faults.push(format!("{name}, {stage}, {target:?}: {log}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    count
}

fn keep(b: &Builder, value: Value) {
    b.atomic(Atomic::Xor, b.storage_memory(0, 0, Type::UINT), b.as_uint(b.extract(value, 0)));
}

fn texture_types() -> Vec<TextureType> {
    use Dimension::*;
    let plain = [D1, D2, D3, Cube, Rect, Buffer].map(TextureType::new);
    let others = [
        plain[0].arrayed(),
        PLANE.arrayed(),
        plain[3].arrayed(),
        PLANE.multisampled(),
        plain[2].arrayed(),
    ];
    [&plain[..], &others].concat()
}

fn uses_of<'a>(texture: impl Fn(&Builder) -> Texture + Copy + 'a) -> Vec<Code<'a>> {
    let options: [fn(&Builder, Sampling) -> Sampling; 11] = [
        |_, how| how,
        |_, how| how.bias(1.0),
        |_, how| how.lod(0),
        |b, how| how.lod(b.register()).offset(1),
        |_, how| how.gradients(0.5, 0.25).offset(100),
        |b, how| how.offset(unknown(b, 1)),
        |_, how| how.offset(-40).bias(1.0),
        |_, how| how.offsets([0, 1, 2, 100]),
        |_, how| how.min_lod(1.0),
        |_, how| how.sample(1),
        |b, how| how.residency(b.predicate()),
    ];
    let mut uses: Vec<Code<'a>> = vec![
        Box::new(move |b| keep(b, b.swizzle(b.texture_size(texture(b), 1), &[2, 0]))),
        Box::new(move |b| keep(b, b.texture_levels(texture(b)))),
        Box::new(move |b| keep(b, b.texture_samples(texture(b)))),
        Box::new(move |b| keep(b, b.texture_lod(texture(b), 0.5))),
    ];
    for option in options {
        uses.push(Box::new(move |b| keep(b, b.fetch(texture(b), 0, option(b, Sampling::new())))));
        for how in [Sampling::new(), Sampling::new().compare(0.5)] {
            uses.push(Box::new(move |b| keep(b, b.sample(texture(b), 0.5, option(b, how)))));
            uses.push(Box::new(move |b| keep(b, b.gather(texture(b), 0.5, 0, option(b, how)))));
        }
    }
    uses
}

#[test]
fn each_use_of_each_type_of_texture() {
    let mut groups = Vec::new();
    for ty in texture_types() {
        groups.push((format!("{ty:?}"), Stage::Fragment, uses_of(move |b| b.texture(0, ty))));
    }
    groups.push(("a slot".into(), Stage::Vertex, uses_of(|b| b.texture(0, PLANE))));
    let paired = |b: &Builder| {
        b.texture_with_sampler(
            Source::element(0, 2, 5),
            PLANE.arrayed(),
            Source::handle(constant(b, 0, 0)),
        )
    };
    groups.push(("a pair".into(), Stage::Compute, uses_of(paired)));
    assert!(sweep(groups) > 400);
}

#[test]
fn each_use_of_each_type_of_image() {
    let formats = [ImageFormat::R32f, ImageFormat::Rgba8ui, ImageFormat::R32i, ImageFormat::R64ui];
    let types = texture_types()
        .into_iter()
        .map(TextureType::unsigned)
        .chain(formats.map(|it| PLANE.format(it)));
    let groups = types.map(|ty| {
        let mut uses: Vec<Code<'_>> =
            vec![Box::new(move |b| keep(b, b.texture_size(b.image(0, ty), 0)))];
        for how in [Sampling::new(), Sampling::new().sample(1)] {
            uses.push(Box::new(move |b| {
                b.store_texel(b.image(0, ty), 0, b.fetch(b.image(0, ty), 1, how), how)
            }));
            for atomic in [Atomic::Add, Atomic::Min, Atomic::Exchange, Atomic::IncrementWrap] {
                uses.push(Box::new(move |b| {
                    _ = b.atomic(atomic, b.texel(b.image(0, ty), 0, how), 1)
                }));
            }
        }
        (format!("{ty:?}"), Stage::Fragment, uses)
    });
    assert!(sweep(groups) > 100);
}

#[test]
fn each_builtin_in_each_stage() {
    use Builtin::*;
    let builtins = [
        Position,
        PointSize,
        ClipDistances(4),
        CullDistances(4),
        ClipDistances(0),
        VertexId,
        InstanceId,
        BaseVertex,
        BaseInstance,
        DrawIndex,
        PrimitiveId,
        InvocationId,
        Layer,
        ViewportIndex,
        OuterLevels,
        InnerLevels,
        TessellationCoordinate,
        PatchVertices,
        FragmentCoordinate,
        PointCoordinate,
        FrontFacing,
        SampleId,
        SamplePosition,
        SampleMask,
        Depth,
        StencilReference,
        ThreadId,
        ThreadIndex,
        GlobalThreadId,
        WorkgroupId,
        WorkgroupCount,
    ];
    let stages = [
        Stage::Vertex,
        Stage::TessellationControl,
        Stage::TessellationEvaluation,
        Stage::Geometry,
        Stage::Fragment,
        Stage::Compute,
    ];
    // No shader may have the mask beside the viewport index.
    let sets = [&builtins[..], &[ViewportMask]];
    let cases = sets.into_iter().flat_map(|set| stages.map(|stage| (stage, set)));
    let groups = cases.map(|(stage, set)| {
        let mut uses: Vec<Code<'_>> = Vec::new();
        for (address, &builtin) in (0u32..).step_by(32).zip(set) {
            uses.push(Box::new(move |b| {
                b.map_attribute(b.builtin_input(builtin), address);
                keep(b, b.get(b.input_attribute(address, Some(40.into()), Type::UINT)));
                keep(
                    b,
                    b.get(b.input_attribute(unknown(b, 0), Some(unknown(b, 0).into()), Type::UINT)),
                );
            }));
            uses.push(Box::new(move |b| {
                b.map_attribute(b.builtin_output(builtin), address);
                b.set(b.output_attribute(unknown(b, 0), None, Type::UINT), 1);
            }));
        }
        ("built-ins".into(), stage, uses)
    });
    assert!(sweep(groups) > 100);
}

#[test]
fn odd_requests() {
    use Stage::*;
    fn put(b: &Builder, at: Location, ty: Type) {
        b.set(b.output(at, ty), b.undefined(ty));
    }
    type Odd = (Stage, fn(&Builder));
    let requests: &[Odd] = &[
        (Compute, |b| b.set(b.storage_memory(u32::MAX, u32::MAX, Type::UVEC4), 1)),
        (Compute, |b| keep(b, b.get(b.constant_memory(0, u32::MAX, Type::UVEC4)))),
        (Compute, |b| keep(b, b.get(b.constant_memory(unknown(b, 0), 0xfffc, Type::UVEC4)))),
        (Compute, |b| keep(b, b.get(b.storage_memory(unknown(b, 0), 0, Type::INT16)))),
        (Compute, |b| keep(b, b.get(b.local_memory(thread(b), Type::UINT)))),
        (Compute, |b| keep(b, b.get(b.local_memory(u32::MAX, Type::UINT)))),
        (Compute, |b| keep(b, b.get(b.shared_memory(0, Type::HALF)))),
        (Compute, |b| {
            b.set_local_size(0);
            b.set_shared_size(6);
            b.declare_constant_buffer(0, "gl_ main", Some(0));
            b.set(b.local_memory(64, Type::UVEC2), b.shared_memory(4, Type::UVEC2));
            keep(b, b.add(b.local_memory(thread(b), Type::UINT), constant(b, 0, thread(b))));
        }),
        (Compute, |b| _ = b.atomic(Atomic::Add, b.local_memory(0, Type::UINT), 1)),
        (Compute, |b| _ = b.atomic(Atomic::Add, b.storage_memory(0, 0, Type::UINT8), 1)),
        (Compute, |b| _ = b.atomic(Atomic::Add, b.storage_memory(0, 0, Type::DOUBLE), 1)),
        (Compute, |b| _ = b.atomic(Atomic::Add, b.input_attribute(0, None, Type::UINT), 1)),
        (Compute, |b| {
            b.atomic(Atomic::Add, b.shared_memory(0, Type::UINT64), 1);
            b.set(b.shared_memory(8, Type::UINT), 1);
        }),
        (Compute, |b| keep(b, b.get(b.texel(b.image(0, PLANE.unsigned()), 0, Sampling::new())))),
        (Compute, |b| b.set(b.texel(b.image(0, PLANE.unsigned()), 0, Sampling::new()), 1)),
        (Compute, |b| keep(b, b.get(b.element(b.storage_memory(0, 0, Type::UVEC4), 1)))),
        (Compute, |b| {
            keep(b, b.texture_size(b.texture(Source::element(u32::MAX, 0, 0), PLANE), 0))
        }),
        (Compute, |b| {
            let texture = b.texture(0, PLANE);
            b.make_coherent(texture);
            keep(b, b.texture_size(texture, 0));
        }),
        (Compute, |b| b.declare_global_buffer(0, word_at(0, u32::MAX))),
        (Compute, |b| b.end_interlock()),
        (Vertex, |b| keep(b, b.get(b.shared_memory(0, Type::UINT)))),
        (Vertex, |b| keep(b, b.packed_thread_id())),
        (Vertex, |b| b.set(b.patch_attribute(0, Type::UINT), 1)),
        (Vertex, |b| {
            put(
                b,
                Location::new(0).flat().no_perspective().centroid().per_sample(),
                Type::DOUBLE.vector(3),
            )
        }),
        (Vertex, |b| put(b, Location::new(0).component(3), Type::VEC2)),
        (Vertex, |b| put(b, Location::new(0), Type::HALF)),
        (Vertex, |b| {
            b.set(b.element(b.builtin_output(Builtin::ClipDistances(8)), 7), 1.0);
            b.set(b.element(b.builtin_output(Builtin::CullDistances(8)), 7), 1.0);
        }),
        (TessellationControl, |b| {
            b.set(b.output_attribute(unknown(b, 0), Some(1.into()), Type::UINT), 1)
        }),
        (TessellationControl, |b| b.set(b.element(b.output(0, Type::UINT), 1), 1)),
        (TessellationControl, |b| put(b, Location::new(0), Type::VEC4)),
        (TessellationEvaluation, |b| b.set_tessellation(Primitive::Points, Spacing::Equal, None)),
        (Geometry, |b| b.set_invocations(0)),
        (Geometry, |b| b.emit_vertex(1)),
        (Geometry, |b| put(b, Location::new(0).stream(1), Type::FLOAT)),
        (Geometry, |b| keep(b, b.extract(b.input(0, Type::UINT), 1))),
        (Geometry, |b| keep(b, b.get(b.element(b.input(0, Type::UINT), 31)))),
        (Geometry, |b| {
            b.map_attribute(b.input(0, Type::UINT), 0);
            keep(b, b.get(b.input_attribute(unknown(b, 0), None, Type::UINT)));
        }),
        (Fragment, |b| keep(b, b.at_sample(b.element(b.input(0, Type::VEC4), 1), 0))),
        (Fragment, |b| keep(b, b.at_centroid(b.input_attribute(0, None, Type::FLOAT)))),
        (Fragment, |b| keep(b, b.at_centroid(b.input(0, Type::INT)))),
        (Fragment, |b| keep(b, b.at_centroid(b.builtin_input(Builtin::FragmentCoordinate)))),
        (Fragment, |b| put(b, Location::new(0).second_source().flat(), Type::VEC4)),
        (Fragment, |b| {
            b.set_early_tests();
            b.set(b.builtin_output(Builtin::Depth), 0.5);
        }),
    ];
    let groups = requests.iter().enumerate();
    let groups = groups.map(|(index, &(stage, code))| {
        (format!("request {index}"), stage, vec![Box::new(code) as Code<'_>])
    });
    assert!(sweep(groups) > 20);
}
