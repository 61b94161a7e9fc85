//! A pipeline with a passthrough shader, drawn emulated and natively.

use glslgen::{Host, Module, Options, PipelineState, Shader, Stage, SupportBlock, Target};

use crate::harness::{Job, Output, glslang};
use crate::kit::{self, emit};
use crate::support::{self, TARGETS};

const EXTENSION: &str = "GL_NV_geometry_shader_passthrough";

#[derive(Clone, Copy, PartialEq)]
pub enum Native {
    Always,
    WhenLinked,
    Never,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Where the host has the extension, the text is only compiled.
    Emulated,
    Native,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Apart,
    Linked,
    /// Apart, as OpenGL's separable programs.
    Separable,
}

pub struct Scene {
    pub stages: Vec<Module>,
    pub state: PipelineState,
    pub job: Job,
    pub native: Native,
    pub ways: &'static [Way],
}

/// Makes each function a test on any driver, and one on a driver with the extension.
macro_rules! scenes {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use crate::scene::Form;

            #[test]
            fn emulated() {
                super::$name(Form::Emulated);
            }

            #[test]
            #[ignore = "needs geometry passthrough"]
            fn native_on_hardware() {
                super::$name(Form::Native);
            }
        }
    )*};
}
pub(crate) use scenes;

pub fn passing(source: &str) -> Module {
    let source = format!("#extension {EXTENSION} : require\n{source}");
    kit::glsl(crate::harness::Stage::Geometry, &source)
}

pub fn uses_extension(shaders: &[Shader]) -> bool {
    shaders.iter().any(|shader| shader.glsl().contains(EXTENSION))
}

impl Scene {
    pub fn new(stages: impl Into<Vec<Module>>, file: &str, job: Job, native: Native) -> Self {
        let mut state = kit::state(file);
        state.next_stage = Some(Stage::Geometry);
        Self { stages: stages.into(), state, job, native, ways: &[Way::Apart, Way::Linked] }
    }

    /// On both targets, in each of its ways.
    #[track_caller]
    pub fn check(&self, form: Form, check: impl Fn(&Output)) {
        let draw = |job: &Job, shaders| {
            check(&support::run_with_support(job, shaders, &SupportBlock::default()));
        };
        for (target, &way) in self.ways.iter().flat_map(|way| TARGETS.map(|it| (it, way))) {
            let (linked, separable) = (way == Way::Linked, way == Way::Separable);
            let job = if separable { self.job.clone().separable() } else { self.job.clone() };
            let emit = |host| {
                let mut options = Options::for_host(host);
                options.separable = separable;
                emit(&options, &self.stages, &self.state, linked)
            };
            let native =
                emit(Host::portable(target).with_quirk("rejects_passthrough", false).unwrap());
            let expected =
                self.native == Native::Always || linked && self.native == Native::WhenLinked;
            assert_eq!(uses_extension(&native), expected, "{target:?}, {way:?}");
            if form == Form::Native {
                draw(&job.compatibility_profile(), native);
                continue;
            }
            native.iter().filter(|it| it.stage() == Stage::Geometry).for_each(compile);
            let emulated = emit(match target {
                Target::Vulkan => Host::portable(target).without_extension(EXTENSION),
                _ => Host::portable(target),
            });
            assert!(!uses_extension(&emulated));
            draw(&job, emulated);
        }
    }

    #[track_caller]
    pub fn assert_pixels(&self, form: Form, expected: &[[f32; 4]]) {
        self.check(form, |output| assert_eq!(output.pixels(), expected));
    }
}

fn compile(shader: &Shader) {
    if shader.target() == Target::Vulkan {
        support::compile(shader);
    } else if let Err(log) = glslang::check(support::stage(shader), shader.glsl()) {
        panic!("{log}\n{}", shader.glsl());
    }
}
