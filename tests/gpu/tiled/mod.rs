//! The picture tests again, on the tiled rasteriser, and the tests that are its own.
#![allow(clippy::duplicate_mod, reason = "they are compiled again with another `Rig`")]

#[path = "../cameras.rs"]
mod cameras;
#[path = "../edits.rs"]
mod edits;
#[path = "../fills.rs"]
mod fills;
#[path = "../materials.rs"]
mod materials;
#[path = "../order.rs"]
mod order;
mod own;
#[path = "../passes.rs"]
mod passes;
#[path = "../pictures.rs"]
mod pictures;
#[path = "../reference.rs"]
mod reference;
#[path = "../textures.rs"]
mod textures;

type Rig = crate::rig::RigOn<true>;
