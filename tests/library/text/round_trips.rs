//! A module's text reads back as the same shader.

use std::path::PathBuf;
use std::{env, fs};

use glslgen::{Module, Request, Shader};

use super::translator;
use crate::inputs::examples;
use crate::support::TARGETS;

fn without_numbers_after(word: &str, text: String) -> String {
    let is_number = |letter: char| letter.is_ascii_digit() || letter.is_whitespace();
    text.split(word).map(|part| part.trim_start_matches(is_number)).collect()
}

/// All that a shader says, but for source positions and the numbers of values.
fn summary(shader: &Shader) -> String {
    let reflection = without_numbers_after("Value(", format!("{:#?}", shader.reflection()));
    let diagnostics = without_numbers_after("at line", format!("{:#?}", shader.diagnostics()));
    format!("{}\n{diagnostics}\n{reflection}", shader.glsl())
}

fn compare(what: &str, before: &str, after: &str) -> Result<(), String> {
    match before.lines().zip(after.lines()).find(|(before, after)| before != after) {
        _ if before == after => Ok(()),
        Some((before, after)) => Err(format!("{what} changes:\n- {before}\n+ {after}")),
        None => Err(format!("{what} changes its length")),
    }
}

/// Returns how many shaders were compared.
fn round_trip(module: &Module) -> Result<usize, String> {
    let (text, mut compared) = (module.to_text(), 0);
    let read =
        |text: &str| translator(TARGETS[0]).read(text.as_bytes()).map_err(|it| it.to_string());
    let copy = read(&text)?;
    compare("the text", &text, &copy.to_text())?;
    for mut translator in TARGETS.map(translator) {
        for (entry, _) in module.entry_points() {
            let request = Request::new().entry(entry);
            match (translator.emit(module, &request), translator.emit(&copy, &request)) {
                (Ok(before), Ok(after)) => {
                    compare("the shader", &summary(&before), &summary(&after))?
                }
                (Err(before), Err(after)) if before.kind() == after.kind() => continue,
                (before, after) => {
                    return Err(format!("{:?}, then {:?}", before.err(), after.err()));
                }
            }
            let lowered = translator.emit_ir(module, &request).map_err(|it| it.to_string())?;
            let again = read(&lowered).map_err(|error| format!("after the passes: {error}"))?;

            // It may be refused, but nothing in it may upset the passes.
            let _ = translator.emit(&again, &request);
            compared += 1;
        }
    }
    Ok(compared)
}

#[test]
fn the_examples() {
    for (name, bytes) in examples() {
        let module = translator(TARGETS[0]).read(&bytes).unwrap();
        let compared = round_trip(&module).unwrap_or_else(|failure| panic!("{name}: {failure}"));
        assert!(compared > 0, "{name}");
    }
}

#[test]
#[ignore = "needs GLSLGEN_CORPUS, a folder of .spv files"]
fn a_corpus() {
    let mut pending = vec![PathBuf::from(env::var_os("GLSLGEN_CORPUS").expect("GLSLGEN_CORPUS"))];
    let (mut files, mut shaders, mut failures) = (0, 0, Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "spv")
            && let Ok(module) = translator(TARGETS[0]).read(&fs::read(&path).unwrap())
        {
            let check = std::panic::AssertUnwindSafe(|| round_trip(&module));
            match std::panic::catch_unwind(check).unwrap_or(Err("it panics".into())) {
                Ok(compared) => (files, shaders) = (files + 1, shaders + compared),
                Err(failure) => failures.push(format!("{}: {failure}", path.display())),
            }
        }
    }
    println!("{files} files read back, and gave {shaders} equal shaders");
    assert!(
        failures.is_empty() && shaders > 0,
        "{} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn stored_text_and_the_reference() {
    let documented = super::documented();
    assert!(documented.len() >= 5);
    for text in super::SAMPLES.into_iter().chain(documented) {
        let module = translator(TARGETS[0]).read(text.as_bytes());
        let module = module.unwrap_or_else(|error| panic!("{error}"));
        let compared = round_trip(&module).unwrap_or_else(|failure| panic!("{text}\n{failure}"));
        let errors = module.entry_points().flat_map(|(entry, _)| {
            TARGETS.map(|it| translator(it).emit(&module, &Request::new().entry(entry)).err())
        });
        let errors = Vec::from_iter(errors.flatten().map(|error| error.to_string()));
        assert_eq!(compared, 2 * module.entry_points().count(), "{}", errors.join("\n"));
    }
}
