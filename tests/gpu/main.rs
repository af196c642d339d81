//! The library on a real Vulkan device, under the validation layer. Without either, these tests fail.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod animation;
mod aseprite;
mod atlases;
mod bench;
mod cameras;
mod color_profiles;
mod compute;
mod cost;
mod counters;
mod damage;
mod documents;
mod edits;
mod embedding;
#[path = "../../docs/examples/embedding/engine.rs"]
mod engine;
mod errors;
mod faults;
mod files;
mod fills;
mod hierarchy;
mod inspecting;
mod maps;
mod materials;
mod model;
mod occlusion;
mod optics;
mod order;
mod passes;
mod paths;
mod picking;
mod pictures;
mod random;
mod reference;
mod rig;
mod scale;
mod soak;
mod sorting;
mod text;
mod textures;
mod tiled;
mod trims;
mod twin;
mod video;

use rig::Rig;
