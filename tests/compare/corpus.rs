//! Public shaders beside their references.

use std::path::{Path, PathBuf};

use std::time::Instant;

use walkdir::WalkDir;

use crate::comparison::Verdict;
use crate::dxbc;
use crate::harness::Stage;
use crate::report::Report;
use crate::seeds::SEEDS;
use crate::spirv::Module;
use crate::support::TARGETS;
use crate::worker::{self, Worker};

#[test]
#[ignore = "needs GLSLGEN_CORPUS, a folder of SPIR-V files"]
fn spirv_agrees_with_the_original() {
    compare("GLSLGEN_CORPUS", "spv", include_str!("known-spirv.txt"), 800);
}

#[test]
#[ignore = "needs vkd3d-compiler and GLSLGEN_DXBC_CORPUS, a folder of DXBC files"]
fn dxbc_agrees_with_vkd3d() {
    compare("GLSLGEN_DXBC_CORPUS", "dxbc", include_str!("known-dxbc.txt"), 300);
}

fn compare(variable: &str, extension: &str, known: &str, least_of_all: usize) {
    if worker::is_child() {
        return worker::serve();
    }
    let folder =
        PathBuf::from(setting(variable).unwrap_or_else(|| panic!("{variable} names no folder")));
    let (mut report, mut worker) = (Report::new(known), Worker::start());
    let all = files(&folder, extension);
    for listed in report.listed_files() {
        assert!(all.iter().any(|it| it == listed), "{listed} is listed, but is not in the corpus");
    }
    let chosen = choose(&all);
    let mut count = 0;
    for name in &chosen {
        let path = folder.join(name);
        let Some(stage) = stage(&std::fs::read(&path).unwrap()) else { continue };
        let start = Instant::now();
        let verdicts = match report.skips(name) {
            Some(cause) => TARGETS.map(|_| Verdict::NotRun(cause.clone())),
            None => worker.compare(&path),
        };
        for (target, verdict) in TARGETS.into_iter().zip(verdicts) {
            println!("{name} {:.1} s {target:?} {verdict:?}", start.elapsed().as_secs_f32());
            report.add(name, stage, target, &verdict);
        }
        count += 1;
    }
    println!("{report}");
    assert!(count > 0, "no compute, vertex or fragment shader was chosen");
    assert!(report.faults.is_empty(), "{}", report.faults.join("\n"));
    let least = match setting("GLSLGEN_COMPARE_ONLY") {
        Some(_) => 0,
        None if chosen.len() < all.len() => count / 3,
        None => least_of_all,
    };
    assert!(report.compared >= least, "only {} shaders were compared", report.compared);
}

fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|it| !it.is_empty())
}

/// Their paths within the folder.
fn files(folder: &Path, extension: &str) -> Vec<String> {
    let paths =
        WalkDir::new(folder).sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    paths.map(|path| path.strip_prefix(folder).unwrap().to_str().unwrap().into()).collect()
}

fn choose(all: &[String]) -> Vec<&String> {
    let number = |name| setting(name).map(|it| it.parse::<usize>().expect(name));
    let only = setting("GLSLGEN_COMPARE_ONLY").unwrap_or_default();
    let mut chosen =
        Vec::from_iter(all.iter().filter(|name| only.split(',').any(|it| name.contains(it))));
    if let Some(share) = number("GLSLGEN_COMPARE_SHARE") {
        let first_seed = number("GLSLGEN_TEST_FIRST_SEED").unwrap_or(0);
        chosen.sort_by_cached_key(|name| SEEDS[0].stream((first_seed, name)).bits());
        chosen.truncate(share);
    }
    chosen
}

/// It is read from the file, since a shader without a reference is counted too.
fn stage(source: &[u8]) -> Option<Stage> {
    if dxbc::is_container(source) {
        dxbc::stage(source)
    } else {
        Module::from_bytes(source).stage()
    }
}
