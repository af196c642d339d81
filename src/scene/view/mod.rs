//! How a scene is looked at: cameras, passes and picks.

pub mod camera;
mod controls;
pub mod feedback;
pub mod matrices;
pub mod pass;
pub mod pick;
pub mod screen_targets;
