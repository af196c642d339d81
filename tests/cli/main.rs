//! The `throng` command, as a script would use it.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod assets;
mod bench;
mod limits;
mod render;
mod shell;
mod tracy;
