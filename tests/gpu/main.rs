//! The library on a real Vulkan device, under the validation layer. Without either, these tests fail.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod animation;
mod aseprite;
mod atlases;
mod bench;
mod cameras;
mod causes;
mod clips;
mod color_profiles;
mod compute;
mod cost;
mod counters;
mod damage;
mod distance_fields;
mod documents;
mod edits;
mod effects;
mod embedding;
#[path = "../../docs/examples/embedding/engine.rs"]
mod engine;
mod errors;
mod fades;
mod faults;
mod files;
mod fills;
mod glyphs;
mod hierarchy;
mod inspecting;
mod kinds;
mod maps;
mod materials;
mod model;
mod occlusion;
mod optics;
mod order;
mod overruns;
mod passes;
mod paths;
mod picking;
mod pictures;
mod precision;
mod random;
mod reference;
mod rig;
mod scale;
mod scene_files;
mod soak;
mod sorting;
mod text;
mod textures;
mod tiled;
mod trims;
mod twin;
mod video;

use rig::Rig;
