//! `glslgen host probe`, on Mesa's software drivers.

use std::process::Command;

use glslgen::Host;

use crate::harness::{Job, Resource, Stage};
use crate::support::{self, Spirv};
use crate::workspace::Workspace;
use crate::{accepted, switched_on, table};

/// Each with the built-in host of its driver.
const TARGETS: [(&str, &str); 2] = [("opengl", "llvmpipe"), ("vulkan", "lavapipe")];

fn probe(arguments: &str) -> Host {
    let printed = Workspace::with(&[]).run(&format!("host probe --device LLVMpipe {arguments}"), 0);
    let file = String::from_utf8(printed.stdout).unwrap();
    assert!(file.starts_with("# llvmpipe"), "{file}");
    Host::from_toml(&file).unwrap()
}

/// A newer Mesa may have more.
#[test]
fn the_driver_has_all_that_its_built_in_host_claims() {
    for (target, name) in TARGETS {
        let (probed, built_in) = (probe(&format!("--target {target}")), Host::named(name).unwrap());
        assert_eq!(probed.target(), built_in.target());
        assert_eq!(table(&probed, "quirks"), table(&built_in, "quirks"));
        for kind in ["extensions", "features"] {
            let found = switched_on(&probed, kind);
            switched_on(&built_in, kind)
                .iter()
                .for_each(|it| assert!(found.contains(it), "{name}: {it}"));
        }
        assert!(!switched_on(&probed, "extensions").contains(&"GL_NV_viewport_array2".into()));
        assert!(
            probed.limits().workgroup_invocations == 1024
                && probed.limits().vertex_attributes <= 32
        );
    }
}

#[test]
fn the_profile_can_be_chosen() {
    assert!(probe("--compatibility").to_toml().contains("profile = \"compatibility\""));
}

#[test]
fn a_probed_host_translates_shaders_that_run_on_its_driver() {
    let source = "#extension GL_KHR_shader_subgroup_ballot : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_shader_atomic_float : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Data { uint lanes; uint ballot; uint wrapped; uint high; float sum; };
        void main() {
            ballot = subgroupBallot(gl_LocalInvocationIndex != 2).x;
            lanes = gl_SubgroupSize;
            atomicAdd(sum, 0.5);
            if (gl_LocalInvocationIndex != 0) return;
            wrapped = uint(uint16_t(wrapped) * uint16_t(3));
            high = uint(uint64_t(high) * 6 >> 32);
        }";
    let source = Spirv::glsl(Stage::Compute, source).bytes();
    let job = Job::compute([1, 1, 1]).bind(0, Resource::storage(&[0u32, 0, 0x8001, 1 << 31, 0]));
    for (target, _) in TARGETS {
        let host = probe(&format!("--target {target}"));
        let run = support::run_shaders(&job, vec![accepted(&host, &source)]);
        let words = run.read::<u32>(0);
        assert_eq!(words[1..], [0b1011, 0x8003, 3, 2f32.to_bits()]);
        assert!(host.to_toml().contains(&format!("subgroup_sizes = [{0}, {0}]", words[0])));
    }
}

#[test]
fn a_device_that_is_not_there_is_an_error_that_lists_the_others() {
    for (target, _) in TARGETS {
        let printed =
            Workspace::with(&[]).run(&format!("host probe --target {target} --device voodoo"), 1);
        assert!(printed.stdout.is_empty());
        assert!(printed.stderr.contains("\"voodoo\"") && printed.stderr.contains("llvmpipe"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_driver_is_a_clear_error() {
    let missing = Workspace::with(&[]).path("missing.json");
    for (target, api) in [("opengl", "OpenGL"), ("vulkan", "Vulkan")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glslgen"));
        let variables = ["__EGL_VENDOR_LIBRARY_FILENAMES", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"];
        command
            .args(["host", "probe", "--target", target])
            .envs(variables.map(|it| (it, &missing)));
        let output = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{stderr}");
        assert!(stderr.contains(&format!("error: there is no {api} driver: ")), "{stderr}");
    }
}
