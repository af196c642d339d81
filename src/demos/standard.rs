//! The standard scenes: one group of random discs, varied in a few ways.

use super::Options;
use super::behavior::Behavior;
use super::crowd::Crowd;
use crate::bench::Workload;
use crate::{Color, Group, Order, Result};

/// What sets one standard scene apart from the others.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// A sprite's width in pixels.
    pub size: f32,
    pub alpha: u8,
    pub atlases: u32,
    pub order: Order,
    pub behavior: Behavior,
}

/// The recipe of `crowd`, which the others vary.
pub const CROWD: Recipe =
    Recipe { size: 32.0, alpha: 255, atlases: 1, order: Order::Creation, behavior: Behavior::Still };

impl Recipe {
    /// Adds `count` sprites to an empty workload, and gives it its update.
    pub fn fill(&self, mut workload: Workload, options: &Options, count: usize) -> Result<Workload> {
        workload.scene.background = Color::BLACK;
        let group = workload.scene.add_group(Group::new().order(self.order));
        let crowd = Crowd::new(&mut workload.scene, self, options, self.behavior.extent(&workload.camera, count))?;
        self.behavior.start(workload, group, crowd, count as u32)
    }
}
