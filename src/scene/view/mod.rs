//! How a scene is looked at: cameras, passes, effects and picks.

pub mod camera;
mod controls;
mod daylight;
pub mod effect;
pub mod feedback;
pub mod light_search;
pub mod lighting;
pub mod lut;
pub mod matrices;
pub mod pass;
pub mod pass_handles;
pub mod pick;
pub mod screen_targets;
pub mod sun_rays;
