//! `examples/cached_workers.rs`.

#[path = "../../examples/cached_workers.rs"]
#[expect(dead_code, reason = "its `main`")]
mod cached_workers;

use cached_workers::{DRAWS, build, run, state_with};
use glslgen::{Request, SpirvCompiler};

use crate::kit::*;

#[test]
fn only_the_first_run_translates_in_play() {
    let (folder, compiler) = (folder(), SpirvCompiler::new().unwrap());
    for (version, expected) in
        [("1", [0, 0, 4]), ("1", [4, 0, 0]), ("2", [0, 4, 0]), ("2", [4, 0, 0])]
    {
        let report = run(folder.path(), version).unwrap();
        assert_eq!([report.loaded_at_boot, report.made_at_boot, report.made_in_play], expected);
        assert_eq!(report.drawn.len(), DRAWS.len());
        for (program, (_, code, reference)) in report.drawn.iter().zip(DRAWS) {
            let request = Request::new().state(state_with(reference));
            let shader = translator().emit(&build(code).unwrap(), &request).unwrap();
            assert_eq!(program.shader.glsl(), shader.glsl());
            assert_eq!(program.spirv, compiler.compile(&shader).unwrap());
        }
    }
}
