//! Public shaders, in SPIR-V or DXBC, on pages and without names or spacing.

use std::{env, fs};

use glslgen::{Options, Request, SpirvCompiler, Target, Translator};
use walkdir::WalkDir;

use crate::harness::opengl;
use crate::kit::pane;
use crate::styles::{bare, nameless_code};
use crate::support;

#[test]
#[ignore = "needs GLSLGEN_CORPUS; GLSLGEN_CORPUS_STEP=N takes every Nth file"]
fn a_corpus_is_reviewed_and_compiles_alike_without_names_or_spacing() {
    let folder = env::var_os("GLSLGEN_CORPUS").expect("GLSLGEN_CORPUS names no folder");
    let step = env::var("GLSLGEN_CORPUS_STEP").map_or(1, |it| it.parse().unwrap());
    let (compiler, mut faults, mut count) = (SpirvCompiler::new().unwrap(), Vec::new(), 0);
    let paths =
        WalkDir::new(folder).sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
    for path in paths.filter(|path| path.is_file()).step_by(step) {
        for target in support::TARGETS {
            let mut translator = Translator::new(Options::new(target));
            let Ok(module) = translator.read(&fs::read(&path).unwrap()) else { continue };
            let Ok(review) = translator.review([("a", &module)], &Request::new()) else { continue };
            let usual = &review.shaders()[0];
            let small = Translator::new(bare(target)).emit(&module, &Request::new()).unwrap();
            let mut check = |holds: bool, what: &str| {
                faults.extend((!holds).then(|| format!("{} for {target}: {what}", path.display())));
            };
            if target == Target::Vulkan {
                let words = [usual, &small].map(|it| compiler.compile(it).ok());
                let [usual, small] = words.each_ref().map(|it| it.as_deref().map(nameless_code));
                check(usual.is_none() || usual == small, "other code");
            } else {
                let compiles =
                    |it: &glslgen::Shader| opengl::compile(support::stage(it), it.glsl()).is_ok();
                check(compiles(&small) || !compiles(usual), "Mesa refuses it");
            }
            let lines = pane(&review, "glsl");
            for line in lines.iter().filter(|line| line.text.starts_with("#extension")) {
                check(line.notes.len() == 1, &line.text);
            }
            let body = lines.iter().skip_while(|line| !line.text.starts_with("void main"));
            check(body.filter(|line| line.groups.is_empty()).count() == 1, "a line has no IR");
            count += 1;
        }
    }
    println!("{count} translations");
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n"));
}
