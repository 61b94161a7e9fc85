//! The worst shapes that we know. `GLSLGEN_TEST_SHAPE` picks those with a part of a name.

mod growing;
mod long;

use glslgen::{ErrorKind, Options, Request, Translator};

use crate::allocator;
use crate::kit::{on_small_stack, setting};
use crate::support::TARGETS;

pub use growing::GROWING;
pub use long::LONG;

pub fn chosen<T: Copy>(shapes: &[(&'static str, T)]) -> impl Iterator<Item = (&'static str, T)> {
    let part = std::env::var("GLSLGEN_TEST_SHAPE").unwrap_or_default();
    shapes.iter().copied().filter(move |shape| shape.0.contains(&part))
}

#[test]
fn long_shapes_translate_on_a_small_stack() {
    let size = setting("GLSLGEN_TEST_SIZE", 500);
    let mut faults = Vec::new();
    for ((name, make), target) in chosen(LONG).zip(TARGETS.into_iter().cycle()) {
        let input = make(size);
        let (outcome, bytes) = on_small_stack(name, || {
            allocator::peak(|| Translator::new(Options::new(target)).translate(&input))
        });
        match outcome {
            Err(error) => faults.push(format!("{name}: {error}")),
            Ok(_) if bytes > (4 << 20) + 400 * input.len() as isize => {
                faults.push(format!("{name}: {bytes} bytes for an input of {}", input.len()))
            }
            Ok(_) => {}
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn small_files_buy_no_large_allocation() {
    let mut faults = Vec::new();
    for ((name, make), target) in chosen(GROWING).zip(TARGETS.into_iter().cycle()) {
        let (input, mut options) = (make(), Options::new(target));
        // A debug build checks the whole module after each pass.
        options.limits.growth = 8;
        let work = || {
            let mut translator = Translator::new(options);
            let module = translator.read(&input)?;
            drop((module.to_text(), module.outline(&Request::new())));
            translator.emit(&module, &Request::new())
        };
        let (outcome, bytes) = on_small_stack(name, || allocator::peak(work));
        if let Some(error) = outcome.err().filter(|error| error.kind() != ErrorKind::Limit) {
            faults.push(format!("{name}: {:.300}", error.to_string()));
        }
        if bytes > (16 << 20) + 200 * input.len() as isize {
            faults.push(format!("{name}: {bytes} bytes for an input of {}", input.len()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn spirv(annotations: &str, declarations: &str, body: &str, functions: &str) -> Vec<u8> {
    let module =
        crate::inputs::Compute { capabilities: "", annotations, declarations, body, functions };
    module.assemble().bytes()
}

/// A compute shader that loads `r0` from `u0` before its body, and stores it after.
fn dxbc(declarations: &str, body: &str, subroutines: &str) -> Vec<u8> {
    crate::assembler::assemble(&format!(
        "cs_5_0\n{declarations}\ndcl_uav_raw u0\ndcl_temps 4096\ndcl_thread_group 4, 1, 1
        ld_raw r0.xyzw, l(0), u0.xyzw\n{body}\nstore_raw u0.xyzw, l(0), r0.xyzw\nret\n{subroutines}"
    ))
}
