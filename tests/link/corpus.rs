//! Public shaders that belong together link on the driver.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glslgen::{Error, Module, Options, Request, Shader, SpirvCompiler, Stage, Target, Translator};
use walkdir::WalkDir;

use crate::harness::opengl;
use crate::kit::{Way, try_emit};
use crate::support::{self, Source};

const LEAST_PAIRS: usize = 300;

/// The files that differ in their stage's suffix alone, by the rest of their path.
fn families() -> BTreeMap<PathBuf, Vec<(Stage, PathBuf)>> {
    use Stage::*;
    let folder = std::env::var_os("GLSLGEN_CORPUS").expect("GLSLGEN_CORPUS names no folder");
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for entry in WalkDir::new(folder) {
        let path = entry.unwrap().into_path();
        for stage in [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment] {
            if let Some(stem) =
                path.to_str().unwrap().strip_suffix(&format!(".{}.spv", stage.suffix()))
            {
                families.entry(stem.into()).or_default().push((stage, path.clone()));
            }
        }
    }
    families.values_mut().for_each(|files| files.sort());
    families.retain(|_, files| files[0].0 == Vertex && files[files.len() - 1].0 == Fragment);
    families
}

fn link_on_driver(shaders: &[Shader]) -> Result<(), String> {
    let texts = Vec::from_iter(shaders.iter().map(|it| (support::stage(it), it.glsl())));
    opengl::link(&texts).map(drop)
}

/// A stage that cannot be used alone is no matter of linking, but for a tessellation stage, which
/// may have its modes from the other.
fn obstacle(modules: &[Module], target: Target, compiler: &SpirvCompiler) -> Option<String> {
    let tessellates =
        |stage| matches!(stage, Stage::TessellationControl | Stage::TessellationEvaluation);
    let mut alone = modules.iter().filter(|it| !it.entry_points().any(|it| tessellates(it.1)));
    alone.find_map(|module| match module.try_emit(&Options::new(target), &Request::new()) {
        Ok(shader) if target == Target::Vulkan => compiler.compile(&shader).err().map(cause),
        Ok(shader) => {
            let missing = shader.reflection().extensions().find(|it| !opengl::has_extension(it));
            missing.map(|name| format!("the driver lacks {name}"))
        }
        Err(error) => Some(cause(error)),
    })
}

/// An error without its place and the name of its variable.
fn cause(error: Error) -> String {
    let message = error.to_string();
    let cause = message.lines().next().unwrap().split(" (Op").next().unwrap();
    format!("a stage is refused alone: {}", cause.rsplit('"').next().unwrap().trim())
}

/// What the sources themselves get wrong for OpenGL, which only knowledge of the neighbour mends.
fn disagreement(modules: &[Module]) -> Option<&'static str> {
    let mut translator = Translator::new(Options::default());
    let all = modules.iter().map(|it| translator.interface(it, &Request::new()).unwrap());
    Vec::from_iter(all).windows(2).find_map(|pair| {
        pair[1].inputs().iter().find_map(|input| {
            let place = (input.locations().start, input.component());
            match pair[0]
                .outputs()
                .iter()
                .find(|it| (it.locations().start, it.component()) == place)
            {
                None => Some("an input has no output"),
                Some(it) if it.component_count() != input.component_count() => {
                    Some("an input's length is not its output's")
                }
                Some(it) if it.scalar_kind() != input.scalar_kind() => {
                    Some("an input's kind of number is not its output's")
                }
                Some(_) => None,
            }
        })
    })
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<String, usize>,
    faults: Vec<String>,
}

impl Tally {
    fn count(&mut self, what: &str, outcome: &str) {
        *self.counts.entry(format!("{what}: {outcome}")).or_default() += 1;
    }

    fn judge(
        &mut self,
        what: &str,
        name: &Path,
        result: Result<(), String>,
        excuse: impl FnOnce() -> Option<String>,
    ) {
        match result.map_err(|log| excuse().ok_or(log)) {
            Ok(()) => self.count(what, "works"),
            Err(Ok(excuse)) => self.count(what, &excuse),
            Err(Err(log)) => self.faults.push(format!("{}, {what}: {log}", name.display())),
        }
    }
}

#[test]
#[ignore = "needs GLSLGEN_CORPUS, a folder of SPIR-V files"]
fn the_stages_of_the_corpus_link() {
    let (mut tally, compiler) = (Tally::default(), SpirvCompiler::new().unwrap());
    for (name, files) in families() {
        let kind = if files.len() == 2 { "pairs" } else { "longer pipelines" };
        let what = |way: &str| format!("{kind}, {way}");
        let mut translator = Translator::new(Options::default());
        let read = files.iter().map(|it| translator.read(&std::fs::read(&it.1).unwrap()));
        let Ok(modules) = read.collect::<Result<Vec<_>, Error>>() else {
            tally.count(kind, "a stage cannot be read");
            continue;
        };
        let emit = |target, way| {
            try_emit(&Options::new(target), &modules, &Request::new(), way)
                .map_err(|it| it.to_string())
        };
        let obstacle = |target| obstacle(&modules, target, &compiler);
        let linked = emit(Target::OpenGl, Way::Linked).and_then(|it| link_on_driver(&it));
        tally.judge(&what("through link"), &name, linked, || obstacle(Target::OpenGl));
        if files.len() == 2 {
            let apart = emit(Target::OpenGl, Way::Alone).and_then(|it| link_on_driver(&it));
            let excuse =
                || obstacle(Target::OpenGl).or_else(|| disagreement(&modules).map(String::from));
            tally.judge(&what("apart"), &name, apart, excuse);
        }
        let compile =
            |shader: &Shader| compiler.compile(shader).map(drop).map_err(|it| it.to_string());
        let for_vulkan =
            emit(Target::Vulkan, Way::Linked).and_then(|it| it.iter().try_for_each(compile));
        tally.judge(&what("for Vulkan"), &name, for_vulkan, || obstacle(Target::Vulkan));
    }
    tally.counts.iter().for_each(|(outcome, count)| println!("{count:4} {outcome}"));
    assert!(tally.faults.is_empty(), "{}", tally.faults.join("\n"));
    for way in ["through link", "apart"] {
        assert!(tally.counts.get(&format!("pairs, {way}: works")) >= Some(&LEAST_PAIRS));
    }
}
