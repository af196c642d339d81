//! Windows, each on a display server that its test starts and whose screen it reads. Those servers, Xvfb and Weston,
//! exist on Linux only.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod editing;
mod examples;
mod hitches;
mod renderer;
mod screen;
mod viewer;
