//! Many cases in one shader, and textures whose texels say where they are.

use glslgen::{Host, Shader, Target};

use crate::case::{Case, FULLSCREEN, Run};
use crate::harness::{Compare, Format, Job, Resource, Sampler, Shape, Texture, glslang};
use crate::support::{self, TARGETS};

/// A row's code leaves its result in `r0`, which starts as four 77s. It runs twice: with each
/// `k(..)` as a literal, and read from a constant buffer. The results go to `u1`.
pub struct Table {
    pub case: Case,
    pub tolerance: f32,
    /// Translates for Mesa's own hosts, and not the portable ones.
    pub is_for_mesa: bool,
    model: &'static str,
    declarations: String,
    code: String,
    constants: Vec<[u32; 4]>,
    expected: Vec<(String, String)>,
}

fn bits(number: &str) -> u32 {
    match number.trim() {
        float if float.contains(['.', 'f']) => float.parse::<f32>().unwrap().to_bits(),
        integer => integer.parse::<i64>().unwrap() as u32,
    }
}

/// A bare resource stands for all its components.
fn with_components(word: &str) -> String {
    let name = word.trim_end_matches([',', ';']);
    let is_bare =
        name.starts_with(['t', 'u', 'T']) && !name.contains(['.', '[']) || name.ends_with(']');
    if is_bare { word.replace(name, &format!("{name}.xyzw")) } else { word.into() }
}

impl Table {
    /// A pixel shader draws one pixel, where `v1.xy` is 0 and changes by 2 to the next.
    pub fn new(model: &'static str, declarations: &str) -> Self {
        let is_pixel = model.starts_with("ps");
        let case = if is_pixel { Case::new(Job::fullscreen(1, 1)) } else { Case::compute([1; 3]) };
        let (code, constants, expected) = Default::default();
        let declarations = declarations.into();
        let (tolerance, is_for_mesa) = (1e-6, false);
        Self { case, tolerance, is_for_mesa, model, declarations, code, constants, expected }
    }

    pub fn bind(mut self, register: &str, resource: Resource) -> Self {
        self.case = self.case.bind(register, resource);
        self
    }

    /// Declares and binds a texture of floats.
    pub fn texture(mut self, register: &str, dimension: &str, texture: Texture) -> Self {
        self.declarations += &format!("\ndcl_resource_{dimension} (float) {register}");
        self.bind(register, Resource::Texture(texture))
    }

    /// `s0` takes the nearest texel, `s1` blends, and `s2` tests for equality.
    pub fn samplers(mut self) -> Self {
        self.declarations += "\ndcl_sampler s0, mode_default\ndcl_sampler s1, mode_default
            dcl_sampler s2, mode_comparison";
        self.bind("s0", Resource::Sampler(Sampler::NEAREST))
            .bind("s1", Resource::Sampler(Sampler::LINEAR))
            .bind("s2", Resource::Sampler(Sampler::NEAREST.compare(Compare::Equal)))
    }

    /// Semicolons separate instructions. An expected number with a point is a float.
    pub fn row(&mut self, code: &str, expected: &str) {
        let is_ranged = self.model.ends_with("5_1");
        let (buffer, view) = if is_ranged { ("CB0[0]", "U9[1]") } else { ("cb0", "u1") };
        let code = Vec::from_iter(code.split(' ').map(with_components)).join(" ");
        let mut pieces = code.split("k(");
        let mut unknown = String::from(pieces.next().unwrap());
        for (numbers, rest) in pieces.map(|piece| piece.split_once(')').unwrap()) {
            let mut words = numbers.split(',').map(bits).cycle();
            let swizzle = if numbers.contains(',') { "xyzw" } else { "x" };
            unknown += &format!("{buffer}[{}].{swizzle}{rest}", self.constants.len());
            self.constants.push([(); 4].map(|()| words.next().unwrap()));
        }
        for code in [code.replace("k(", "l("), unknown] {
            let (lines, at) = (code.replace(';', "\n"), self.expected.len());
            self.code += &format!(
                "mov r0.xyzw, l(77,77,77,77)\n{lines}
                store_uav_typed {view}.xyzw, l({at},0,0,0), r0.xyzw\n"
            );
            self.expected.push((code, expected.into()));
        }
    }

    pub fn listing(&self) -> String {
        let Self { model, declarations, code, .. } = self;
        let rows = self.constants.len() + 1;
        let (buffer, view) = match model.ends_with("5_1") {
            true => (format!("CB0[0:0][{rows}]"), "U9[1:1]"),
            false => (format!("cb0[{rows}]"), "u1"),
        };
        let stage = match model.starts_with("ps") {
            true => "dcl_input_ps linear v1.xy\ndcl_output o0.xyzw\nmov o0.xyzw, l(0,0,0,0)",
            false => "dcl_thread_group 1, 1, 1",
        };
        format!(
            "{model}\ndcl_globalFlags refactoringAllowed
            dcl_constantbuffer {buffer}, immediateIndexed\ndcl_uav_typed_buffer (uint) {view}
            {declarations}\ndcl_temps 3\n{stage}\n{code}ret"
        )
    }

    pub fn translate(&self, target: Target) -> Vec<Shader> {
        let (mut case, listing) = (self.case.clone(), self.listing());
        let mesa = if target == Target::Vulkan { "lavapipe" } else { "llvmpipe" };
        case.options.host = self.is_for_mesa.then(|| Host::named(mesa).unwrap());
        case.translate(target, &[FULLSCREEN, &listing][usize::from(!listing.starts_with("ps"))..])
    }

    /// Runs on both drivers.
    #[track_caller]
    pub fn check(&self) -> [Run; 2] {
        let results = vec![[99u32; 4]; self.expected.len()];
        let case = (self.case.clone())
            .bind("b0", Resource::uniform(&[&self.constants[..], &[[0; 4]]].concat()))
            .bind("u1", Resource::storage_texels(Format::Rgba32ui, &results));
        TARGETS.map(|target| {
            let run = case.run_shaders(self.translate(target));
            let rows = run.view::<[u32; 4]>("u1").into_iter().zip(&self.expected);
            let wrong = rows.filter(|(found, row)| !self.agrees(*found, &row.1));
            let wrong = wrong.map(|(found, (code, expected))| {
                format!("{code}: {found:?} or {:?}, not {expected}\n", found.map(f32::from_bits))
            });
            let wrong = String::from_iter(wrong);
            assert!(wrong.is_empty(), "on {target}:\n{wrong}");
            run
        })
    }

    fn agrees(&self, found: [u32; 4], expected: &str) -> bool {
        let expected = expected.split(' ').chain(["77"; 3]);
        found.into_iter().zip(expected).all(|(found, number)| {
            let distance = (f32::from_bits(found) - f32::from_bits(bits(number))).abs();
            found == bits(number) || number.contains('.') && distance <= self.tolerance
        })
    }
}

/// With glslang, which takes less than OpenGL's drivers do.
#[track_caller]
pub fn compile(shader: &Shader) {
    if shader.target() == Target::Vulkan {
        support::compile(shader);
    } else if let Err(log) = glslang::check(support::stage(shader), shader.glsl()) {
        panic!("{log}\n{}", shader.glsl());
    }
}

pub fn has_diagnostic(run: &Run, code: &str) -> bool {
    run.shaders.iter().flat_map(Shader::diagnostics).any(|it| it.code() == code)
}

fn texels<T>([width, height, depth]: [u32; 3], texel: impl Fn([u32; 3]) -> T) -> Vec<T> {
    let at = |index| [index % width, index / width % height, index / width / height];
    Vec::from_iter((0..width * height * depth).map(at).map(texel))
}

/// Three levels, whose texels are x, y, the depth or layer, and 10 more than the level.
pub fn marked(shape: Shape, size: [u32; 3]) -> Texture {
    let level =
        |size, level: u32| texels(size, |[x, y, z]| [x, y, z, level + 10].map(|it| it as f32));
    (1..3).fold(Texture::new(shape, Format::Rgba32f, size, &level(size, 0)), |texture, at| {
        let size = texture.level_size(at as usize);
        texture.mip(&level(size, at))
    })
}

/// The depth that [`depths`] has at x, y, a layer and a level, as a listing spells it.
pub fn depth(texel: [u32; 4]) -> String {
    format!("k({:?})", depth_at(texel))
}

fn depth_at([x, y, layer, level]: [u32; 4]) -> f32 {
    (1 + x + 8 * y + 64 * layer + 1024 * level) as f32 / 4096.0
}

/// Three levels, with another depth in each texel.
pub fn depths(shape: Shape, size: [u32; 3]) -> Texture {
    let level = |size, level| texels(size, |[x, y, z]| depth_at([x, y, z, level]));
    (1..3).fold(Texture::new(shape, Format::Depth32f, size, &level(size, 0)), |texture, at| {
        let size = texture.level_size(at as usize);
        texture.mip(&level(size, at))
    })
}

/// `t0` to `t6`: a row, rows, a plane, planes, a volume, a cube and cubes, all 8 texels wide.
pub fn with_all_shapes(table: Table) -> Table {
    table
        .texture("t0", "texture1d", marked(Shape::D1, [8, 1, 1]))
        .texture("t1", "texture1darray", marked(Shape::D1Array, [8, 1, 3]))
        .texture("t2", "texture2d", marked(Shape::D2, [8, 4, 1]))
        .texture("t3", "texture2darray", marked(Shape::D2Array, [8, 4, 5]))
        .texture("t4", "texture3d", marked(Shape::D3, [8, 4, 4]))
        .texture("t5", "texturecube", marked(Shape::Cube, [8, 8, 6]))
        .texture("t6", "texturecubearray", marked(Shape::CubeArray, [8, 8, 12]))
}

/// `t7` to `t10`: a plane, planes, a cube and cubes.
pub fn with_depths(table: Table) -> Table {
    table
        .texture("t7", "texture2d", depths(Shape::D2, [8, 4, 1]))
        .texture("t8", "texture2darray", depths(Shape::D2Array, [8, 4, 3]))
        .texture("t9", "texturecube", depths(Shape::Cube, [8, 8, 6]))
        .texture("t10", "texturecubearray", depths(Shape::CubeArray, [8, 8, 12]))
}

/// Texel 5, 2 of a plane of 8 by 4, in layer 1.
pub const AT: &str = "k(0.6875, 0.625, 1.0, 0.0)";
/// Texel 6, 2 of the face for +x, in cube 1.
pub const DIRECTION: &str = "k(1.0, 0.375, -0.625, 1.0)";
/// Sets `r1` to [`AT`], changing by two texels from pixel to pixel: that is level 1.
pub const MOVING: &str =
    "mad r1.xyzw, v1.xyxx, l(0.125, 0.25, 0.0, 0.0), k(0.6875, 0.625, 1.0, 0.0)";
/// The corner between texels 2 and 3, and rows 1 and 2, in layer 1.
pub const CORNER: &str = "k(0.375, 0.5, 1.0, 0.0)";
