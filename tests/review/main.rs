//! From the text back to the source: the review page, drivers' logs, and the options for the text.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

#[cfg(unix)]
mod browser;
mod contents;
mod corpus;
#[cfg(unix)]
mod in_browser;
mod kit;
mod sources;
mod styles;
