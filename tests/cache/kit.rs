//! What these tests share.

use std::path::{Path, PathBuf};
use std::process::Command;

use glslgen::builder::{Builtin, Type};
use glslgen::{
    Builder, Cache, CacheOptions, Module, Options, Pipeline, PipelineState, Request, Shader, Stage,
    Target, Translator,
};
use rusqlite::Connection;

pub use crate::workspace::example;
pub use tempfile::TempDir;

pub fn folder() -> TempDir {
    TempDir::new().unwrap()
}

pub fn file_in(folder: impl AsRef<Path>) -> PathBuf {
    folder.as_ref().join("glslgen-cache-1.sqlite")
}

pub fn database(folder: impl AsRef<Path>) -> Connection {
    Connection::open(file_in(folder)).unwrap()
}

pub fn rows(folder: impl AsRef<Path>, table: &str) -> i64 {
    database(folder)
        .query_row(&format!("SELECT count(*) FROM {table}"), [], |it| it.get(0))
        .unwrap()
}

pub fn open_with(folder: impl AsRef<Path>, change: impl FnOnce(&mut CacheOptions)) -> Cache {
    let mut options = CacheOptions::default();
    change(&mut options);
    Cache::open_with(folder, &options).unwrap()
}

pub fn translator() -> Translator {
    Translator::new(Options::new(Target::Vulkan))
}

/// Hits, misses and failures.
pub fn counts(cache: &Cache) -> [u64; 3] {
    let all = cache.statistics();
    [all.hits, all.misses, all.failures]
}

/// All that a pipeline has.
pub fn whole(pipeline: &Pipeline) -> Vec<u8> {
    let layout = (pipeline.vertex_inputs(), pipeline.bindings(), pipeline.push_constant_ranges());
    let rest = format!("{layout:?}{:?}", pipeline.state_dependencies());
    pipeline.shaders().iter().flat_map(Shader::to_bytes).chain(rest.bytes()).collect()
}

/// A vertex shader whose text has its number.
pub fn numbered(number: u32) -> Module {
    let b = Builder::new(Stage::Vertex);
    b.set(b.builtin_output(Builtin::Position), b.mul(b.input(0, Type::VEC4), number as f32 + 0.5));
    b.finish().unwrap()
}

pub fn key(number: u32) -> Vec<u8> {
    format!("key {number}").into()
}

pub fn sized_state(size: u32) -> PipelineState {
    let mut state = PipelineState::default();
    state.point_size = Some((size as f32 + 1.0).into());
    state
}

/// Each size gives a vertex shader another variant.
pub fn sized(size: u32) -> Request {
    Request::new().state(sized_state(size))
}

pub fn uncached(number: u32, size: u32) -> Shader {
    translator().emit(&numbered(number), &sized(size)).unwrap()
}

pub fn insert(cache: &Cache, number: u32, size: u32, payload: &[u8]) -> Shader {
    cache.insert(&mut translator(), &key(number), payload, &numbered(number), &sized(size)).unwrap()
}

/// Whether the cache has the shader. It must not give any other.
#[track_caller]
pub fn has(cache: &Cache, number: u32, size: u32) -> bool {
    let found = cache.get(&translator(), &key(number), &sized(size));
    found
        .inspect(|it| assert!(it.to_bytes() == uncached(number, size).to_bytes(), "{it:?}"))
        .is_some()
}

const TASK: &str = "GLSLGEN_TEST_CACHE_TASK";

/// Runs the current test again in another process, where [`task`] gives the folder and the number.
pub fn child(folder: impl AsRef<Path>, number: u32) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]);
    command.env(TASK, format!("{number} {}", folder.as_ref().display()));
    command
}

pub fn task() -> Option<(PathBuf, u32)> {
    let task = std::env::var(TASK).ok()?;
    let (number, folder) = task.split_once(' ')?;
    Some((folder.into(), number.parse().unwrap()))
}

/// Checks that a child has run its test and passed, and gives what it printed.
#[track_caller]
pub fn passed(output: std::process::Output) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && text.contains(" 1 passed"), "{}\n{text}", output.status);
    text
}
