//! throng on wgpu's device, headless and under the validation layer.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[path = "../../src/interop/blitter.rs"]
#[allow(dead_code, reason = "the tests only read textures with it")]
mod blitter;
mod devices;
mod frames;
mod listener;
mod mishaps;
mod rig;
mod targets;
