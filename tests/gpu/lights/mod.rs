//! Lights, what they light, and their shadows.

mod files;
mod model;
mod motion;
mod normal_maps;
mod random;
mod shading;
mod sources;
mod sun;
mod views;

use super::Rig;
