//! Lights, what they light, and their shadows.

mod files;
mod model;
mod motion;
mod normal_maps;
mod random;
mod shading;
mod shadows;
mod sources;
mod sun;
mod tracer;
mod views;

use super::Rig;
