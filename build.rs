//! Gives the generator its version, and completes the link line where the system's shaderc is
//! under-linked.
//!
//! Debian 12's `libshaderc.so` uses glslang and SPIRV-Tools but neither contains nor names them.
//! Any other shaderc is left to the `shaderc` crate.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const MISSING_ARCHIVES: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "OSDependent",
    "OGLCompiler",
    "GenericCodeGen",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let mut hash = 0xcbf2_9ce4_8422_2325;
    for folder in ["src", "templates", "helpers-glsl"] {
        println!("cargo::rerun-if-changed={folder}");
        hash_files(Path::new(folder), &mut hash).expect("the sources cannot be read");
    }
    println!("cargo::rustc-env=GLSLGEN_SOURCE_HASH={hash:016x}");
    let on_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux");
    if !cfg!(feature = "shaderc") || !on_linux {
        return;
    }
    let Some(folder) = shaderc_folder() else {
        return;
    };
    let library = folder.join("libshaderc.so");
    if !library.exists() {
        return;
    }
    println!("cargo::rerun-if-changed={}", library.display());
    if is_under_linked(&library) {
        link_missing_archives(&folder);
    }
}

/// FNV-1a, which is the same with every toolchain. Callers keep shaders between runs, and a version
/// that follows from the sources cannot be forgotten when the output changes.
fn hash_files(path: &Path, hash: &mut u64) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| hash_files(path, hash));
    }
    if path.extension().is_some_and(|extension| extension == "rs" || extension == "glsl") {
        for byte in fs::read(path)? {
            *hash = (*hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    Ok(())
}

/// Looks where the `shaderc-sys` crate does, in the same order.
fn shaderc_folder() -> Option<PathBuf> {
    if let Some(folder) = watched_variable("SHADERC_LIB_DIR") {
        return Some(folder);
    }
    if let Some(sdk) = watched_variable("VULKAN_SDK") {
        return Some(sdk.join("lib"));
    }
    pkg_config_folder().or_else(|| {
        let arch = env::var("CARGO_CFG_TARGET_ARCH").ok()?;
        let arch = if arch == "x86" { "i386" } else { &arch };
        Some(format!("/usr/lib/{arch}-linux-gnu").into())
    })
}

fn pkg_config_folder() -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed=PKG_CONFIG_PATH");
    let program = match watched_variable("PKG_CONFIG") {
        Some(program) => program,
        // The plain program describes the host's libraries.
        None if env::var_os("HOST") == env::var_os("TARGET") => "pkg-config".into(),
        None => return None,
    };
    let output = Command::new(program).args(["--variable=libdir", "shaderc"]).output().ok()?;
    let folder = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| folder.trim().into())
}

fn watched_variable(name: &str) -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name).map(PathBuf::from)
}

/// Whether the library imports glslang's entry point without depending on a glslang library.
fn is_under_linked(library: &Path) -> bool {
    let output = Command::new("readelf")
        .args(["--wide", "--dynamic", "--dyn-syms"])
        .arg(library)
        .env("LC_ALL", "C")
        .output();
    let Ok(output) = output else {
        println!("cargo::warning=cannot check how shaderc is linked; install binutils");
        return false;
    };
    let listing = String::from_utf8_lossy(&output.stdout);
    let has_line = |a, b| listing.lines().any(|line| line.contains(a) && line.contains(b));
    has_line(" UND ", "glslang17InitializeProcess") && !has_line("(NEEDED)", "libglslang")
}

fn link_missing_archives(folder: &Path) {
    println!("cargo::rustc-link-search=native={}", folder.display());
    for name in MISSING_ARCHIVES {
        // Later releases of glslang have merged some of these.
        if folder.join(format!("lib{name}.a")).exists() {
            // Linked plainly, members that only the shared library needs are dropped, and the
            // program crashes.
            println!("cargo::rustc-link-lib=static:-bundle,+whole-archive={name}");
        }
    }
    println!("cargo::rustc-link-lib=dylib=stdc++");
}
