//! `glslgen review`.

use std::io::{self, IsTerminal};

use crate::arguments::{Review, Shared, wrong_usage};
use crate::console::Console;
use crate::failure::{Failure, in_file};
use crate::setup::Setup;
use crate::stages::{Stages, read_modules};
use crate::{files, jobs};

pub fn run(arguments: &Review, console: &Console) -> Result<(), Failure> {
    let Review { inputs, output, settings } = arguments;
    if output.is_none() && io::stdout().is_terminal() {
        wrong_usage("the page needs a file: -o PAGE.html");
    }
    let output = output.as_deref().filter(|path| !files::is_standard(path));
    let setup = Setup::new(&Shared { settings: settings.clone(), ..Shared::default() }, inputs)?;
    jobs::check_outputs(output.map(|path| (&*inputs[0], path.into())), inputs, None, settings)?;
    let mut translator = setup.translator();
    let modules = read_modules(inputs, &setup, &mut translator)?;
    let stages = Stages::new(inputs, &modules, settings.entry.as_deref())?;
    let review = translator.review(stages.names().zip(stages.entry_points()), &setup.request);
    let review = review.map_err(|error| stages.blame(error))?;
    for shader in review.shaders() {
        let input = stages.input(shader.stage());
        setup.check_losses(shader).map_err(|losses| in_file(input, losses))?;
        console.warn(input, shader.stage(), shader.diagnostics());
    }
    match output {
        Some(path) => Ok(files::write(path, review.html().as_bytes())?),
        None => console.print(review.html().as_bytes()),
    }
}
