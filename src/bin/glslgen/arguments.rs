//! The command line.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::cache::CacheFlags;
use crate::settings::Settings;
use crate::{codes, examples};

/// Translates shaders to GLSL for OpenGL and Vulkan.
#[derive(Parser)]
#[command(name = "glslgen", version, after_help = examples::GENERAL)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub messages: Messages,
}

#[derive(Subcommand)]
pub enum Command {
    /// Translates SPIR-V, DXBC or text IR files, or folders of them
    #[command(after_help = examples::TRANSLATE)]
    Translate(Translate),
    /// Translates the stages of one pipeline, so that they agree
    #[command(after_help = examples::LINK)]
    Link(Link),
    /// Writes an HTML page that shows why each line of a shader or a pipeline is there
    #[command(after_help = examples::REVIEW)]
    Review(Review),
    /// Lists and prints hosts: what a driver can do
    #[command(subcommand, after_help = examples::HOST)]
    Host(HostAction),
    /// Tells what a diagnostic's code means, or lists all codes
    #[command(after_help = examples::EXPLAIN)]
    Explain {
        /// The code at the end of a warning
        #[arg(value_parser = codes::parser(), hide_possible_values = true)]
        code: Option<String>,
    },
    /// Prints a script that lets a shell complete this command
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Messages")]
pub struct Messages {
    /// The form of warnings, errors and the summary; JSON has one object on each line
    #[arg(
        long,
        global = true,
        value_enum,
        value_name = "FORMAT",
        default_value_t,
        ignore_case = true
    )]
    pub message_format: Format,
    /// When to colour messages and code; auto is on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value_t, ignore_case = true)]
    pub color: ColorChoice,
    /// Leaves out the progress bar and the summary
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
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
    /// Files, - for standard input, or folders to search for shaders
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
    /// The stages, in any order; one may be - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The folder for the files, which are named vert, tesc, tese, geom and frag
    #[arg(short, long, value_name = "FOLDER")]
    pub output: PathBuf,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Review {
    /// One shader, or the stages of a pipeline in any order; one may be - for standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The page (default: standard output, unless that is a terminal)
    #[arg(short, long, value_name = "PAGE.html")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub settings: Settings,
}

/// What `translate` and `link` both take.
#[derive(Args, Default)]
pub struct Shared {
    /// What to write
    #[arg(long, value_enum, default_value_t = Emit::Glsl, ignore_case = true)]
    pub emit: Emit,
    /// With `--emit ir`: the IR after the passes for the target, and not as it was read
    #[arg(long)]
    pub after_passes: bool,
    /// How many files to translate at once (default: one for each core)
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub cache: CacheFlags,
    #[command(flatten)]
    pub settings: Settings,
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

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// The text
    #[default]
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
    let named = std::env::args_os().skip(1).find_map(|word| command.find_subcommand(word));
    let mut subcommand = named.cloned().unwrap_or(command);
    subcommand.error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}
