//! `glslgen completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;

use crate::arguments::Arguments;
use crate::codes;

pub fn script(shell: Shell) -> Vec<u8> {
    // The parser takes any code, so that the library can name the nearest.
    let with_codes = |flag: Arg| match flag.get_id() == "allow" {
        true => flag.value_parser(PossibleValuesParser::from(codes::losses())),
        false => flag,
    };
    let mut command = Arguments::command().mut_subcommands(|it| it.mut_args(with_codes));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "glslgen", &mut script);
    script
}
