//! A scene that moves in fixed steps.

use crate::{Camera, Result, Scene, profile};
use std::time::Duration;

/// Each step of a [`Workload`] stands for one over this many seconds, however long the frame took.
pub const STEPS_PER_SECOND: f32 = 60.0;

/// Changes a scene and its camera by one step.
pub type Step = Box<dyn FnMut(&mut Scene, &mut Camera) -> Result<()>>;

/// A scene, its camera, and what happens to them between frames.
#[non_exhaustive]
pub struct Workload {
    /// Names it in records.
    pub name: String,
    /// What is drawn.
    pub scene: Scene,
    /// How it is seen. Its `size` is the target's.
    pub camera: Camera,
    /// The seed that it was built from. Records of different seeds are not compared.
    pub seed: u32,
    /// Names the art that it was built from, if that varies. Records of different art are not compared.
    pub art: Option<String>,
    /// Changes the scene and camera by one step.
    pub step: Step,
    /// How many steps it has taken.
    steps: u64,
}

impl Workload {
    /// A workload in which nothing moves.
    pub fn new(name: impl Into<String>, scene: Scene, camera: Camera) -> Self {
        Self { name: name.into(), scene, camera, seed: 0, art: None, step: Box::new(|_, _| Ok(())), steps: 0 }
    }

    /// As [`Self::advance`], for a scene and camera that were taken out of it.
    pub fn advance_with(&mut self, scene: &mut Scene, camera: &mut Camera) -> Result<()> {
        let mut swap = |this: &mut Self| {
            std::mem::swap(&mut this.scene, scene);
            std::mem::swap(&mut this.camera, camera);
        };
        swap(self);
        let result = self.advance();
        swap(self);
        result
    }

    /// Sets what happens between frames.
    #[must_use]
    pub fn with_step(self, step: impl FnMut(&mut Scene, &mut Camera) -> Result<()> + 'static) -> Self {
        Self { step: Box::new(step), ..self }
    }

    /// Advances the scene's clock, and takes one step.
    pub fn advance(&mut self) -> Result<()> {
        let _zone = profile::zone("update");
        // A step is no whole number of nanoseconds, and the rounding must not add up.
        let after = |steps: u64| Duration::from_secs(steps) / STEPS_PER_SECOND as u32;
        self.scene.clock = self.scene.clock.saturating_add(after(self.steps + 1) - after(self.steps));
        self.steps += 1;
        (self.step)(&mut self.scene, &mut self.camera)
    }
}
