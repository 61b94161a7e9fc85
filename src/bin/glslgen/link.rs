//! `glslgen link`.

use glslgen::{Shader, Stage};
use rayon::prelude::*;

use crate::arguments::{Emit, Link, wrong_usage};
use crate::console::Console;
use crate::failure::{Failure, in_file};
use crate::setup::Setup;
use crate::stages::{Stages, read_modules};
use crate::{files, jobs};

pub fn run(arguments: &Link, console: &Console) -> Result<(), Failure> {
    let Link { inputs, output: folder, shared } = arguments;
    if files::is_standard(folder) {
        wrong_usage("each stage has a file of its own, so -o needs a folder");
    }
    let mut setup = Setup::new(shared, inputs)?;
    let mut translator = setup.translator();
    let modules = read_modules(inputs, &setup, &mut translator)?;
    let stages = Stages::new(inputs, &modules, shared.settings.entry.as_deref())?;
    let input = |shader: &Shader| stages.input(shader.stage());
    let output = |stage: Stage| folder.join([stage.suffix(), shared.emit.suffix()].concat());

    setup.cache.open(shared)?;
    let pipeline = setup.cache.link(&mut translator, stages.entry_points(), &setup.request);
    let pipeline = pipeline.map_err(|error| stages.blame(error))?;
    let shaders = pipeline.shaders();
    for shader in shaders {
        setup.check_losses(shader).map_err(|losses| in_file(input(shader), losses))?;
    }
    let contents: Vec<Vec<u8>> = match shared.emit {
        Emit::Ir => translator
            .link_ir(stages.entry_points(), &setup.request)?
            .into_iter()
            .map(|it| it.1.into())
            .collect(),
        _ => setup.pool(shaders.len())?.install(|| {
            let encode = |it| setup.encode(it).map_err(|error| in_file(input(it), error));
            Result::from_iter(shaders.par_iter().map(encode).collect::<Vec<_>>())
        })?,
    };
    let results = shaders.iter().map(|it| (input(it), output(it.stage())));
    jobs::check_outputs(results, inputs, Some(folder), &shared.settings)?;
    for (shader, bytes) in shaders.iter().zip(contents) {
        console.warn(input(shader), shader.stage(), shader.diagnostics());
        files::write(&output(shader.stage()), &bytes)?;
    }
    setup.cache.report(console);
    console.summarize("linked", "stage", shaders.len(), 0);
    Ok(())
}
