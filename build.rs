//! Gives the generator its version, and completes the link line where the system's shaderc is
//! under-linked.
//!
//! Debian 12's `libshaderc.so` uses glslang and SPIRV-Tools but neither contains nor names them.
//! Any other shaderc is left to the `shaderc` crate.

#[path = "build/version.rs"]
mod version;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::UNIX_EPOCH;
use std::{env, fs};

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
    for folder in version::FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
    }
    let hash = version::hash(".".as_ref(), &version::samples());
    println!("cargo::rustc-env=GLSLGEN_SOURCE_HASH={}", hash.expect("the sources cannot be read"));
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
    let mut stamps = String::new();
    for name in MISSING_ARCHIVES {
        let archive = folder.join(format!("lib{name}.a"));
        // Later releases of glslang have merged some of these.
        if let Ok(metadata) = fs::metadata(&archive) {
            let time = metadata.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
            stamps += &format!("{name} {} {};", metadata.len(), time.unwrap_or_default().as_secs());
            println!("cargo::rerun-if-changed={}", archive.display());
            // Linked plainly, members that only the shared library needs are dropped, and the
            // program crashes.
            println!("cargo::rustc-link-lib=static:-bundle,+whole-archive={name}");
        }
    }
    println!("cargo::rustc-link-lib=dylib=stdc++");
    // They are a part of the compiler whose SPIR-V the cache keeps.
    println!("cargo::rustc-env=GLSLGEN_GLSLANG_ARCHIVES={stamps}");
}
