//! The `glslgen` command on a folder, beside a loop over `spirv-cross`. Both are taken from `PATH`.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use glslgen_bench::contest::Outcome;
use glslgen_bench::input::Input;
use glslgen_bench::timing::time;

const TO_SPIRV: [&str; 4] = ["--target", "vulkan", "--emit", "spirv"];

pub fn run(inputs: Vec<Input>, rounds: usize) -> Outcome {
    let is_shared = |folder: &&Path| inputs.iter().all(|input| input.path.starts_with(folder));
    let folder = inputs[0].path.ancestors().skip(1).find(is_shared).ok_or("no common folder")?;
    let mut times = [Duration::MAX; 5];
    let [text, peer, one, two, pair] = &mut times;
    for _ in 0..rounds {
        let place = tempfile::tempdir()?;
        let start = |name: &str, flags: &[&str]| {
            let mut command = Command::new("glslgen");
            command.arg("translate").arg(folder).arg("-o").arg(place.path().join(name));
            command.args(flags).stderr(Stdio::null()).spawn()
        };
        let compile =
            |name: &str, jobs: &str| start(name, &[&TO_SPIRV[..], &["--jobs", jobs]].concat());
        time(text, || finish([start("text", &[])?]))?;
        time(peer, || each_with_peer(&inputs, place.path()))?;
        time(one, || finish([compile("one", "1")?]))?;
        time(two, || finish([compile("two", "2")?]))?;
        time(pair, || finish([compile("left", "1")?, compile("right", "1")?]))?;
    }
    let [text, peer, one, two, pair] = times;
    println!("{} files; the best of {rounds} rounds", inputs.len());
    println!(
        "  to text: {text:.2?}; spirv-cross: {peer:.2?}; {:.1} times",
        peer.div_duration_f64(text)
    );
    println!(
        "  to SPIR-V: {one:.2?} with one job, {two:.2?} with two; {:.2} times",
        one.div_duration_f64(two)
    );
    let most = 2.0 * one.div_duration_f64(pair);
    println!(
        "  two processes of one job at once: {pair:.2?}, so two cores here give {most:.2} times"
    );
    Ok(())
}

/// A status of 1 means that some files were refused.
fn finish<const N: usize>(children: [Child; N]) -> Outcome {
    for mut child in children {
        let status = child.wait()?;
        if !matches!(status.code(), Some(0 | 1)) {
            return Err(format!("glslgen ended with {status}").into());
        }
    }
    Ok(())
}

fn each_with_peer(inputs: &[Input], output: &Path) -> Outcome {
    for (number, input) in inputs.iter().enumerate() {
        let mut command = Command::new("spirv-cross");
        command.arg(&input.path).args(["--version", "450", "--no-es", "--output"]);
        command.arg(output.join(number.to_string())).stderr(Stdio::null()).status()?;
    }
    Ok(())
}
