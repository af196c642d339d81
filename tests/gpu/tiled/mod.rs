//! The picture tests again, on the tiled rasteriser, and the tests that are its own.
#![allow(clippy::duplicate_mod, reason = "they are compiled again with another `Rig`")]

#[path = "../animation.rs"]
mod animation;
#[path = "../cameras.rs"]
mod cameras;
#[path = "../distance_fields.rs"]
mod distance_fields;
#[path = "../edits.rs"]
mod edits;
#[path = "../effect_chains.rs"]
mod effect_chains;
#[path = "../effects.rs"]
mod effects;
#[path = "../fills.rs"]
mod fills;
#[path = "../hierarchy.rs"]
mod hierarchy;
#[path = "../hitches.rs"]
mod hitches;
#[path = "../lettering.rs"]
mod lettering;
#[path = "../lights/mod.rs"]
mod lights;
#[path = "../masks.rs"]
mod masks;
#[path = "../materials.rs"]
mod materials;
#[path = "../merged_layers.rs"]
mod merged_layers;
#[path = "../meshes.rs"]
mod meshes;
#[path = "../order.rs"]
mod order;
mod own;
#[path = "../passes.rs"]
mod passes;
#[path = "../picking.rs"]
mod picking;
#[path = "../pictures.rs"]
mod pictures;
#[path = "../pieces.rs"]
mod pieces;
#[path = "../precision.rs"]
mod precision;
#[path = "../reference.rs"]
mod reference;
#[path = "../rings.rs"]
mod rings;
#[path = "../skeletons.rs"]
mod skeletons;
#[path = "../stacks.rs"]
mod stacks;
#[path = "../targets.rs"]
mod targets;
#[path = "../textures.rs"]
mod textures;
#[path = "../trims.rs"]
mod trims;

type Rig = crate::rig::RigOn<true>;
