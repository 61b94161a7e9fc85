//! Notes the opcodes of each listing that a driver runs, in the file that `GLSLGEN_DXBC_LOG` names.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::sync::Mutex;
use std::{env, fs};

use glslgen::Shader;

use crate::assembler::{self, opcodes};
use crate::support::TARGETS;

const LOG: &str = "GLSLGEN_DXBC_LOG";
const CLASS_LINKAGE: [&str; 4] =
    ["fcall", "dcl_function_body", "dcl_function_table", "dcl_interface"];

/// By generated text.
static OPCODES: Mutex<BTreeMap<String, Vec<u32>>> = Mutex::new(BTreeMap::new());

pub fn note_translation(listing: &str, shader: &Shader) {
    if env::var_os(LOG).is_some() {
        let instructions = assembler::instructions(&assembler::tokens(listing));
        let numbers = instructions.into_iter().skip(1).map(|words| words[0] & 0x7ff);
        OPCODES.lock().unwrap().entry(shader.glsl().into()).or_default().extend(numbers);
    }
}

pub fn note_run(shader: &Shader) {
    let Some(path) = env::var_os(LOG) else { return };
    let known = OPCODES.lock().unwrap();
    let numbers = known.get(shader.glsl()).into_iter().flatten();
    let lines = String::from_iter(numbers.map(|it| format!("{} {it}\n", shader.target())));
    let mut log = fs::File::options().create(true).append(true).open(path).unwrap();
    log.write_all(lines.as_bytes()).unwrap();
}

#[test]
#[ignore = "reads what the other tests have written to the file in GLSLGEN_DXBC_LOG"]
fn every_opcode_has_run_on_both_drivers() {
    let log = fs::read_to_string(env::var_os(LOG).unwrap()).unwrap();
    let lines = HashSet::<_>::from_iter(log.lines());
    for target in TARGETS {
        let missing =
            opcodes::all().filter(|it| !lines.contains(&*format!("{target} {}", it.number)));
        assert_eq!(Vec::from_iter(missing.map(|it| it.name)), CLASS_LINKAGE, "on {target}");
    }
}
