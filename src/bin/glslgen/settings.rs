//! The flags that decide what a shader is translated to.

use std::path::PathBuf;

use clap::Args;

use crate::arguments::Target;

#[derive(Args, Clone, Default)]
pub struct Settings {
    /// The API that the text is for (default: the host's, or opengl)
    #[arg(long, value_enum, ignore_case = true, help_heading = "Target")]
    pub target: Option<Target>,
    /// The driver that the text is for: a name from `glslgen host list`, or a host file
    #[arg(long, value_name = "NAME|FILE", help_heading = "Target")]
    pub host: Option<PathBuf>,
    /// The guest's pipeline state, as TOML
    #[arg(long, value_name = "FILE", help_heading = "Target")]
    pub state: Option<PathBuf>,
    /// For OpenGL's separable programs: redeclare gl_PerVertex
    #[arg(long, help_heading = "Target")]
    pub separable: bool,

    /// The entry point (default: the first)
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub entry: Option<String>,
    /// A GLSL file whose functions text IR can call; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub helpers: Vec<PathBuf>,
    /// For DXBC: leaves out the guards for division, conversions, NaN and indices
    #[arg(long, help_heading = "Input")]
    pub unguarded: bool,
    /// Changes a limit on the size of shaders, such as instructions=100000; may be repeated
    #[arg(long, value_name = "NAME=N", value_delimiter = ',', help_heading = "Input")]
    #[arg(value_parser = named_number)]
    pub limit: Vec<(String, u32)>,

    /// Ends each statement with a comment that says where in the input it comes from
    #[arg(long, help_heading = "Text")]
    pub source_comments: bool,
    /// Leaves the source's names out of the text; reflection still has them
    #[arg(long, help_heading = "Text")]
    pub omit_names: bool,
    /// Leaves out indentation, blank lines and needless spaces
    #[arg(long, help_heading = "Text")]
    pub omit_spacing: bool,

    /// Refuses a shader that may give other results than its source
    #[arg(long, help_heading = "Losses")]
    pub strict: bool,
    /// Accepts a loss that is otherwise an error, such as store-dropped; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',', help_heading = "Losses")]
    pub allow: Vec<String>,
}

fn named_number(text: &str) -> Result<(String, u32), String> {
    let (name, number) = text.split_once('=').ok_or("write a name, `=` and a number")?;
    let number = number.trim().replace('_', "").parse();
    Ok((name.trim().into(), number.map_err(|_| format!("write a number up to {}", u32::MAX))?))
}

impl Settings {
    /// The files that are read beside the shaders. No output may replace one.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.helpers.iter().chain(&self.host).chain(&self.state)
    }
}
