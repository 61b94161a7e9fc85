//! The command line.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

/// Translates shaders to GLSL for OpenGL and Vulkan.
#[derive(Parser)]
#[command(
    name = "glslgen",
    version,
    after_help = "Exit status: 0 done, 1 an input was refused, 2 wrong usage."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Translates SPIR-V, DXBC or text IR files, or folders of them
    Translate(Translate),
    /// Translates the stages of one pipeline, so that they agree
    Link(Link),
    /// Lists and prints hosts: what a driver can do
    #[command(subcommand)]
    Host(HostAction),
}

#[derive(Subcommand)]
pub enum HostAction {
    /// Lists the built-in hosts
    List,
    /// Prints a host as a file with every key
    Show {
        /// A built-in host, or a host file
        #[arg(value_name = "NAME|FILE")]
        host: PathBuf,
    },
    /// Asks this machine's driver, and prints its host file
    Probe(Probe),
}

#[derive(Args)]
pub struct Probe {
    /// The API to ask
    #[arg(long, value_enum, default_value_t = Target::Opengl, ignore_case = true)]
    pub target: Target,
    /// A part of the device's name (default: the first GPU, or else a software driver)
    #[arg(long, value_name = "TEXT")]
    pub device: Option<String>,
    /// Asks OpenGL's compatibility profile, not the core one
    #[arg(long)]
    pub compatibility: bool,
}

#[derive(Args)]
pub struct Translate {
    /// Files, or folders to search for .spv, .dxbc and .ir files and others that start like SPIR-V or DXBC
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// For one file, the output file (default: standard output); else the output folder
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Link {
    /// The stages, in any order
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The folder for the files, which are named vert, tesc, tese, geom and frag
    #[arg(short, long, value_name = "FOLDER")]
    pub output: PathBuf,
    #[command(flatten)]
    pub shared: Shared,
}

/// What `translate` and `link` both take.
#[derive(Args)]
pub struct Shared {
    /// The API that the text is for (default: the host's, or opengl)
    #[arg(long, value_enum, ignore_case = true)]
    pub target: Option<Target>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Emit::Glsl, ignore_case = true)]
    pub emit: Emit,
    /// The driver that the text is for: a name from `glslgen host list`, or a host file
    #[arg(long, value_name = "NAME|FILE")]
    pub host: Option<PathBuf>,
    /// The guest's pipeline state, as TOML
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    /// Accepts a loss that is otherwise an error, such as store-dropped; may be given more than once
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    pub allow: Vec<String>,
    /// Changes a limit on the size of shaders, such as instructions=100000; may be given more than once
    #[arg(long, value_name = "NAME=N", value_delimiter = ',', value_parser = named_number)]
    pub limit: Vec<(String, u32)>,
    /// With `--emit ir`: the IR after the passes for the target, and not as it was read
    #[arg(long)]
    pub after_passes: bool,
    /// A GLSL file whose functions text IR can call; may be given more than once
    #[arg(long, value_name = "FILE")]
    pub helpers: Vec<PathBuf>,
    /// The entry point (default: the first)
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// For OpenGL's separable programs: redeclare gl_PerVertex
    #[arg(long)]
    pub separable: bool,
    /// For DXBC: leaves out the guards for division, conversions, NaN and indices
    #[arg(long)]
    pub unguarded: bool,
    /// How many files to translate at once (default: one for each core)
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

fn named_number(text: &str) -> Result<(String, u32), String> {
    let (name, number) = text.split_once('=').ok_or("write a name, `=` and a number")?;
    let number = number.trim().replace('_', "").parse();
    Ok((name.trim().into(), number.map_err(|_| format!("write a number up to {}", u32::MAX))?))
}

impl Shared {
    /// The files that are read beside the shaders. No output may replace one.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.helpers.iter().chain(&self.host).chain(&self.state)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Target {
    Opengl,
    Vulkan,
}

impl From<Target> for glslgen::Target {
    fn from(target: Target) -> Self {
        match target {
            Target::Opengl => Self::OpenGl,
            Target::Vulkan => Self::Vulkan,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// The text
    Glsl,
    /// The text, compiled by shaderc; needs Vulkan as the target
    Spirv,
    /// The interface and the bindings, as JSON
    Reflection,
    /// The text IR
    Ir,
}

impl Emit {
    /// What is added to the name of a file in an output folder.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Glsl => ".glsl",
            Self::Spirv => ".spv",
            Self::Reflection => ".json",
            Self::Ir => ".ir",
        }
    }
}

/// Ends the process as for any other wrong usage.
pub fn wrong_usage(message: impl Display) -> ! {
    let mut command = Arguments::command();
    command.build();
    let name = std::env::args_os().nth(1).unwrap_or_default();
    let mut subcommand = command.find_subcommand(name).cloned().unwrap_or(command);
    subcommand.error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}
