//! The `throng` command, as a script would use it.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod assets;
mod bench;
mod compare;
mod history;
#[cfg(unix)]
mod limits;
mod outputs;
mod render;
mod shell;
mod skeletons;
mod stored;
mod terminal;
mod tracy;
#[cfg(unix)]
mod unix;
