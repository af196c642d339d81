//! Lights, what they light, and their shadows.

mod normal_maps;
mod shading;
mod sources;

use super::Rig;
