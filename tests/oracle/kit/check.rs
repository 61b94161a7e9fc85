//! The runs of a case, and the comparisons between them.

use super::{Case, Observed, Venue};
use crate::harness::{glslang, wants_hardware};
use crate::support::{self, TARGETS};
use crate::{Host, Module, Options, Shader, Target, Translator, ir};

/// One stage for one target.
pub(crate) struct Translation {
    /// After the passes.
    pub lowered: ir::Module,
    pub shader: Shader,
}

/// Says which run failed.
struct Context<'a>(&'a Case, String, &'a [Translation]);

impl Drop for Context<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.2.iter().for_each(|stage| eprintln!("{}", stage.shader.glsl()));
            eprintln!("--- the case {:?} failed {}", self.0.name, self.1);
        }
    }
}

impl Case {
    /// The first stage, in each form that it has before the passes.
    pub fn sources(&self) -> impl Iterator<Item = &ir::Module> {
        self.raw.iter().chain([&self.modules[0].ir])
    }

    pub(super) fn options_for(&self, target: Target) -> Options {
        let mut options = Options::for_host(Host::portable(target));
        self.configure.iter().for_each(|configure| configure(&mut options));
        options
    }

    /// Each stage, with the one under test first.
    pub fn translate(&self, target: Target) -> Vec<Translation> {
        self.try_translate(target)
            .unwrap_or_else(|error| panic!("{:?} is refused for {target:?}: {error}", self.name))
    }

    pub fn try_translate(&self, target: Target) -> Result<Vec<Translation>, crate::Error> {
        let mut translator = Translator::new(self.options_for(target));
        let translate = |module: &Module| {
            let shader = translator.emit(module, &self.request)?;
            let lowered = translator.lowered().0.clone();
            Ok(Translation { lowered, shader })
        };
        self.modules.iter().map(translate).collect()
    }

    /// Something is expected of a run.
    pub fn has_expectations(&self) -> bool {
        let is_demanding = |want: &super::Want| *want != super::Want::Any;
        !self.verifiers.is_empty() || self.wanted.iter().any(|sink| sink.1.iter().any(is_demanding))
    }

    pub fn check(&self) {
        let can_interpret = self.modules[0].ir.entries[0].stage == crate::Stage::Compute
            || !self.invocations.is_empty();
        let [before, after] = self.is_interpreted.map(|wanted| wanted && can_interpret);
        let runs = |venue| matches!(venue, Venue::Mesa | Venue::Nvidia(_) | Venue::Interpreter);
        let has_check = self.has_expectations() || before && !self.is_racy;
        assert!(has_check || !self.venues.into_iter().any(runs), "{:?} checks nothing", self.name);
        // For each subgroup size, the first run in the interpreter.
        let mut references: Vec<Option<Observed>> = vec![None; self.subgroup_sizes.len()];
        let mut interpret = |m: &ir::Module, when: &str, stages: &[Translation]| {
            for (&size, reference) in self.subgroup_sizes.iter().zip(&mut references) {
                let _context =
                    Context(self, format!("in the interpreter {when}, with {size} lanes"), stages);
                let observed = self.interpret(m, size);
                self.judge(&observed, reference.as_ref());
                reference.get_or_insert(observed);
            }
            references[0].clone()
        };
        let mut reference = None;
        for source in self.sources().filter(|_| before) {
            reference = interpret(source, "before the passes", &[]);
        }
        for target in TARGETS.into_iter().filter(|&target| self.venue(target) != Venue::Absent) {
            let stages = self.translate(target);
            self.check_text_form(target, &stages[0]);
            if after {
                reference = interpret(
                    &stages[0].lowered,
                    &format!("after the passes for {target:?}"),
                    &stages,
                );
            }
            let _context = Context(self, format!("on {target:?}"), &stages);
            match self.venue(target) {
                Venue::Nvidia(_) if !wants_hardware() => {
                    let known = stages.iter().filter(|stage| glslang_knows(&stage.shader));
                    known.for_each(compile);
                }
                Venue::CompiledOnly(_) => stages.iter().for_each(compile),
                Venue::Mesa | Venue::Nvidia(_) => {
                    self.judge(&self.drive(target, &stages), reference.as_ref())
                }
                Venue::TranslatedOnly(_) | Venue::Interpreter | Venue::Absent => {}
            }
        }
    }

    /// As text IR the module gives the same GLSL, and after the passes it can still be read.
    pub fn check_text_form(&self, target: Target, stage: &Translation) {
        let mut translator = Translator::new(self.options_for(target));
        let text = self.modules[0].to_text();
        let copy = translator.translate_with(text.as_bytes(), &self.request);
        let copy = copy.unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(copy.glsl(), stage.shader.glsl(), "the text IR does not read back:\n{text}");
        let text = crate::text::write_as(&stage.lowered, true);
        translator.read(text.as_bytes()).unwrap_or_else(|error| panic!("{text}\n{error}"));
    }

    fn judge(&self, observed: &Observed, reference: Option<&Observed>) {
        for (sink, words) in &self.wanted {
            observed.assert_has(*sink, words);
        }
        self.verifiers.iter().for_each(|verify| verify(observed));
        let Some(reference) = reference.filter(|it| !self.is_racy && !it.is_doubtful) else {
            assert!(
                self.has_expectations() || reference.is_none(),
                "the run has nothing to be compared with"
            );
            return;
        };
        for &sink in
            reference.sinks.keys().filter(|&&sink| self.wanted.iter().all(|it| it.0 != sink))
        {
            observed.assert_agrees(sink, reference);
        }
    }
}

fn glslang_knows(shader: &Shader) -> bool {
    let unknown = ["GL_ARB_bindless_texture", "GL_NV_gpu_shader5", "GL_NV_shader_atomic_float"];
    shader.reflection().extensions().all(|name| !unknown.contains(&name))
}

fn compile(Translation { shader, .. }: &Translation) {
    if shader.target() == Target::Vulkan {
        support::compile(shader);
    } else if let Err(log) = glslang::check(support::stage(shader), shader.glsl()) {
        panic!("glslang refused the text:\n{log}");
    }
}
