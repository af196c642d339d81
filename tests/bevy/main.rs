//! The Bevy plugin, without a window and under the validation layer. Most tests compare it with Bevy's own sprites.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod art;
mod assets;
mod batches;
#[path = "../../docs/examples/bevy/bevy.rs"]
mod bevy;
mod cameras;
mod edits;
#[path = "../wgpu/listener.rs"]
mod listener;
mod looks;
mod mishaps;
mod rig;
mod scene;
