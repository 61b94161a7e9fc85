//! A temporary folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use glslgen::{Options, Target, Translator};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders");

pub fn example(name: &str) -> Vec<u8> {
    fs::read(Path::new(EXAMPLES).join(format!("{name}.spv"))).unwrap()
}

/// What the library makes of an example.
pub fn text_of(name: &str, target: Target) -> String {
    Translator::new(Options::new(target)).translate(&example(name)).unwrap().glsl().to_owned()
}

pub struct Workspace(TempDir);

pub struct Printed {
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Workspace {
    /// With each named example at its path.
    pub fn with(examples: &[(&str, &str)]) -> Self {
        let workspace = Self(TempDir::new().unwrap());
        for (path, name) in examples {
            workspace.write(path, &example(name));
        }
        workspace
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, path: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    /// Every file under a folder, hidden ones too, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        let entries = WalkDir::new(&folder).sort_by_file_name().into_iter().map(Result::unwrap);
        let relative =
            |path: &Path| path.strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/");
        entries.filter(|it| !it.file_type().is_dir()).map(|it| relative(it.path())).collect()
    }

    /// Runs the command with arguments that are split at spaces, and checks its exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Printed {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glslgen"));
        self.finish(command.args(arguments.split_whitespace()), status)
    }

    /// Runs a line of bash that can call `glslgen`.
    #[allow(dead_code, reason = "not every test crate needs a shell")]
    #[track_caller]
    pub fn shell(&self, line: &str, status: i32) -> Printed {
        let folder = Path::new(env!("CARGO_BIN_EXE_glslgen")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("bash");
        self.finish(command.args(["-o", "pipefail", "-c", line]).env("PATH", path), status)
    }

    #[track_caller]
    fn finish(&self, command: &mut Command, status: i32) -> Printed {
        for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        let output = command.current_dir(&self.0).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{stderr}");
        Printed { stdout: output.stdout, stderr }
    }
}
