//! Times glslgen from DXBC to OpenGL text beside libvkd3d-shader from DXBC to SPIR-V, on one thread.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::process::{Command, ExitCode};
use std::ptr;

use glslgen_bench::contest::{self, Contender, Glslgen, Outcome, Translate};
use glslgen_bench::input::Input;

#[repr(C)]
struct Code {
    bytes: *const u8,
    size: usize,
}

/// `vkd3d_shader_compile_info`.
#[repr(C)]
struct CompileInfo {
    structure_type: c_int,
    next: *const c_void,
    source: Code,
    source_type: c_int,
    target_type: c_int,
    options: *const c_void,
    option_count: c_uint,
    log_level: c_int,
    source_name: *const c_char,
}

const COMPILE_INFO: c_int = 0;
const SOURCE_DXBC: c_int = 1;
const TARGET_SPIRV_BINARY: c_int = 1;
const LOG_NONE: c_int = 0;

#[link(name = "vkd3d-shader")]
unsafe extern "C" {
    fn vkd3d_shader_compile(
        info: &CompileInfo,
        spirv: &mut Code,
        messages: *mut *mut c_char,
    ) -> c_int;
    fn vkd3d_shader_free_shader_code(code: &mut Code);
}

struct Vkd3d;

impl Translate for Vkd3d {
    fn translate(&mut self, input: &Input) -> Outcome {
        let info = CompileInfo {
            structure_type: COMPILE_INFO,
            next: ptr::null(),
            source: Code { bytes: input.bytes.as_ptr(), size: input.bytes.len() },
            source_type: SOURCE_DXBC,
            target_type: TARGET_SPIRV_BINARY,
            options: ptr::null(),
            option_count: 0,
            log_level: LOG_NONE,
            source_name: ptr::null(),
        };
        let mut spirv = Code { bytes: ptr::null(), size: 0 };
        // SAFETY: the source outlives the call, and messages are optional.
        let status = unsafe { vkd3d_shader_compile(&info, &mut spirv, ptr::null_mut()) };
        if status < 0 {
            return Err(format!("vkd3d gave {status}").into());
        }
        // SAFETY: the library made this code, and it is freed once.
        unsafe { vkd3d_shader_free_shader_code(&mut spirv) };
        Ok(())
    }
}

fn main() -> ExitCode {
    // SAFETY: there is no other thread. Its warnings would be timed too.
    unsafe { std::env::set_var("VKD3D_SHADER_DEBUG", "none") };
    contest::main("dxbc", run)
}

/// Some files fail an assertion in the library, so its command tries each first.
fn aborts(input: &Input) -> Result<bool, String> {
    let output = Command::new("vkd3d-compiler").args(["-o", "/dev/null"]).arg(&input.path).output();
    Ok(output.map_err(|error| format!("vkd3d-compiler: {error}"))?.status.code().is_none())
}

fn run(all: Vec<Input>, rounds: usize) -> Outcome {
    let (count, mut inputs) = (all.len(), Vec::new());
    for input in all {
        if !aborts(&input)? {
            inputs.push(input);
        }
    }
    println!("vkd3d aborts on {} of {count} files, which are left out", count - inputs.len());
    let inputs = &inputs;
    let mut contenders = [
        Contender::new("glslgen", Glslgen::default(), inputs),
        Contender::new("vkd3d", Vkd3d, inputs),
    ];
    contest::race(&mut contenders, inputs, rounds)?;
    let [ours, vkd3d] = &mut contenders;
    contest::report_times("vkd3d translates", inputs, ours, &[vkd3d]);
    contest::report_allocations(inputs, ours);
    Ok(())
}
