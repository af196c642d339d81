//! The standard scenes: one group of random discs, varied in a few ways.

use super::Options;
use super::crowd::Crowd;
use super::motion::Motion;
use crate::bench::Workload;
use crate::{Color, Group, Order, Result};

#[derive(Clone, Copy)]
pub struct Recipe {
    /// A sprite's width in pixels.
    pub size: f32,
    pub alpha: u8,
    pub atlases: u32,
    pub order: Order,
    pub motion: Motion,
}

pub const CROWD: Recipe = Recipe { size: 32.0, alpha: 255, atlases: 1, order: Order::Creation, motion: Motion::Still };

impl Recipe {
    pub fn fill(&self, mut workload: Workload, options: &Options, count: usize) -> Result<Workload> {
        workload.scene.background = Color::BLACK;
        let group = workload.scene.add_group(Group::new().order(self.order));
        let crowd = Crowd::new(&mut workload.scene, self, options, self.motion.extent(&workload.camera, count))?;
        self.motion.start(workload, group, crowd, count as u32)
    }
}
