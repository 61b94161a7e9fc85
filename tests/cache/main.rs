//! The disk cache. What it gives is compared with what a translator gives without it.

mod command;
mod damage;
mod entries;
mod example;
mod format;
mod keys;
mod kit;
#[cfg(unix)]
mod processes;
mod room;
mod stale;
mod variants;
mod version;
#[path = "../command/workspace.rs"]
#[allow(dead_code, reason = "it serves the command's own tests")]
mod workspace;
