//! One frame with all of it: a guest's vertex, passthrough and fragment shaders with capture,
//! indexed outputs, a flip, and another render scale in each stage.

use glslgen::builder::{Builder, Builtin, Location, Sampling, Type, Value};
use glslgen::{
    Dimension, Host, Module, Options, OutputSource, Request, ResourceKind, Shader, Stage,
    SupportBlock, TextureType, Translator, VaryingSet,
};

use crate::harness::{Format, Job, Resource, Sampler, Shape, Texture, Topology, wants_hardware};
use crate::scaffold::state;
use crate::support;

const STATE: &str = "flip_y = true\nrender_scale = true\ntopology = 'triangles'\n";
const CAPTURE: &str = "[transform_feedback.0]
    stride = 28
    outputs = [{ builtin = 'position' }, { location = 1, component = 1, count = 1, offset = 20 }]
    [transform_feedback.1]
    outputs = [{ location = 0, count = 2 }]";
/// Those of the guest's picture whose y is below 0.
const CORNERS: [[f32; 4]; 3] =
    [[-1.0, 0.0, 0.0, 1.0], [-1.0, -3.0, 0.0, 1.0], [5.0, 0.0, 0.0, 1.0]];
/// What no shader should read or write.
const STRAY: f32 = -9.0;

/// The scale of a stage's texture, and the 2 by 2 texels that the guest takes it to have.
fn texture_of(stage: Stage) -> (u32, [f32; 4]) {
    match stage {
        Stage::Vertex => (3, [0.0, 0.0, 0.0, 10.0]),
        Stage::Geometry => (5, [0.0, 1.0, 0.0, 0.0]),
        _ => (4, [20.0, 21.0, 22.0, 23.0]),
    }
}

/// Red at a texel, and the width.
fn fetch(b: &Builder, at: Value) -> (Value, Value) {
    let texture = b.texture(0, TextureType::new(Dimension::D2));
    (b.extract(b.fetch(texture, at, Sampling::new()), 0), b.extract(b.texture_size(texture, 0), 0))
}

fn vertex() -> Module {
    let b = Builder::new(Stage::Vertex);
    b.set(b.builtin_output(Builtin::Position), b.input(0, Type::VEC4));
    b.map_attribute(b.output(Location::new(0).flat(), Type::VEC4), 0x80);
    b.map_attribute(b.output(Location::new(1).flat(), Type::VEC4), 0x90);
    let (texel, width) = fetch(&b, b.construct(Type::IVEC2, [1, 1]));
    let output = |word: u32| {
        b.output_attribute(b.constant_memory(0, 4 * word, Type::UINT), None, Type::FLOAT)
    };
    b.set(output(0), b.convert(width, Type::FLOAT));
    b.set(output(1), texel);
    b.finish().unwrap()
}

fn passthrough() -> Module {
    let b = Builder::new(Stage::Geometry);
    let passed = [OutputSource::Position, OutputSource::Location(0), OutputSource::Location(1)];
    b.set_passthrough(
        None,
        passed.into_iter().fold(VaryingSet::default(), |set, it| set.with(it, 0..4)),
    );
    let (texel, _) = fetch(&b, b.construct(Type::IVEC2, [1, 0]));
    b.set(b.builtin_output(Builtin::Layer), b.convert(texel, Type::INT));
    b.finish().unwrap()
}

fn fragment() -> Module {
    let b = Builder::new(Stage::Fragment);
    let [first, second] = [0, 1].map(|at| b.input(Location::new(at).flat(), Type::VEC4));
    let pixel =
        b.convert(b.swizzle(b.builtin_input(Builtin::FragmentCoordinate), &[0, 1]), Type::INT);
    let parts =
        [b.extract(first, 0), b.extract(second, 1), fetch(&b, pixel).0, b.extract(second, 3)];
    b.set(b.output(0, Type::VEC4), b.construct(Type::VEC4, parts));
    b.finish().unwrap()
}

/// Binds all from reflection. The target is twice the guest's 2 by 2 pixels.
fn bind(mut job: Job, shaders: &[Shader]) -> (Job, SupportBlock) {
    let mut block = SupportBlock::default();
    block.render_scale = 2.0;
    for shader in shaders {
        let (scale, texels) = texture_of(shader.stage());
        for resource in shader.reflection().resources() {
            let contents = match resource.kind() {
                ResourceKind::Support => continue,
                ResourceKind::UniformBuffer => Resource::uniform(&[0x80u32, 0x94, 0, 0]),
                _ => {
                    block.set_scale(shader.stage(), resource.scale_slot().unwrap(), scale as f32);
                    let mut scaled = vec![STRAY; (4 * scale * scale) as usize];
                    for (index, texel) in (0..).zip(texels) {
                        scaled[((index / 2 * 2 * scale + index % 2) * scale) as usize] = texel;
                    }
                    let size = [2 * scale, 2 * scale, 1];
                    Resource::Combined(
                        Texture::new(Shape::D2, Format::R32f, size, &scaled),
                        Sampler::NEAREST,
                    )
                }
            };
            job = job.bind(resource.binding().unwrap().slot, contents);
        }
    }
    (job, block)
}

/// Returns whether the geometry shader was native.
fn check_frame(host: &Host, is_linked: bool, captures: bool, prepare: fn(Job) -> Job) -> bool {
    let mut file = String::from(STATE);
    file += if is_linked { "" } else { "next_stage = 'geometry'\n" };
    file += if captures { CAPTURE } else { "" };
    let (modules, request) =
        ([vertex(), passthrough(), fragment()], Request::new().state(state(&file)));
    let mut translator = Translator::new(Options::for_host(host.clone()));
    let shaders = match is_linked {
        true => translator.link(&modules, &request).unwrap().into_shaders(),
        false => modules.iter().map(|module| translator.emit(module, &request).unwrap()).collect(),
    };
    let mut job =
        prepare(Job::draw(Topology::Triangles, 0..3).attribute(0, &CORNERS).target(4, 4).layers(2));
    if captures {
        job = job.capture(&[STRAY; 21]).capture(&[STRAY; 6]);
    }
    let (job, block) = bind(job, &shaders);
    let run = support::run_with_support(&job, shaders, &block);

    let row = [22.0, 22.0, 23.0, 23.0].map(|texel| [2.0, 10.0, texel, 1.0]);
    assert_eq!(run.layer::<[f32; 4]>(0, 0), [[0.0; 4]; 16]);
    assert_eq!(run.layer::<[f32; 4]>(0, 1), [[[0.0; 4]; 4], [[0.0; 4]; 4], row, row].concat());
    if captures {
        let records = CORNERS.map(|[x, y, z, w]| [x, y, z, w, STRAY, 10.0, STRAY]);
        assert_eq!(run.captured::<f32>(0), records.concat());
        assert_eq!(run.captured::<f32>(1), [2.0, 0.0].repeat(3));
    }
    assert!(run.shaders.iter().all(|shader| shader.diagnostics().is_empty()));
    run.shaders[1].glsl().contains("passthrough")
}

fn host(name: &str) -> Host {
    Host::named(name).unwrap()
}

#[test]
fn the_frame_is_the_same_on_every_host() {
    let drivers = if wants_hardware() {
        ["nvidia-opengl", "nvidia-vulkan"]
    } else {
        ["llvmpipe", "lavapipe"]
    };
    for is_linked in [true, false] {
        for name in drivers.into_iter().chain(["portable-opengl", "portable-vulkan", "opengl-4.5"])
        {
            assert!(!check_frame(&host(name), is_linked, true, |job| job), "{name}");
        }
        // Vulkan's core has no transform feedback.
        assert!(!check_frame(&host("vulkan-1.1"), is_linked, false, |job| job));
    }
}

#[test]
#[ignore = "needs NVIDIA's passthrough"]
fn without_capture_it_is_native_on_hardware() {
    assert!(check_frame(&host("nvidia-vulkan"), true, false, |job| job));
    let compatible = host("nvidia-opengl").with_quirk("rejects_passthrough", false).unwrap();
    assert!(check_frame(&compatible, true, false, Job::compatibility_profile));
}

/// Native passthrough leaves the flip to the stage before, so both have to know.
#[test]
fn a_neighbour_that_only_one_side_knows_flips_once() {
    let modules = [vertex(), passthrough()];
    let request = Request::new().state(state(&format!("{STATE}next_stage = 'geometry'")));
    let mut translator = Translator::new(Options::for_host(host("portable-vulkan")));
    let [before, after] = modules.each_ref().map(|it| translator.interface(it, &request).unwrap());
    for first in [request.clone(), request.clone().next(after)] {
        for second in [request.clone(), request.clone().previous(before.clone())] {
            let shaders = modules.iter().zip([&first, &second]);
            let texts = shaders.map(|(module, request)| translator.emit(module, request).unwrap());
            assert_eq!(texts.filter(|it| it.glsl().contains("= -gl_Position.y")).count(), 1);
        }
    }
}
