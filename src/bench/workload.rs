//! A scene that moves in fixed steps.

use crate::{Camera, Result, Scene, profile};

/// Each step of a [`Workload`] stands for one over this many seconds, however long the frame took.
pub const STEPS_PER_SECOND: f32 = 60.0;

type Step = Box<dyn FnMut(&mut Scene, &mut Camera) -> Result<()>>;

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
}

impl Workload {
    /// A workload in which nothing moves.
    pub fn new(name: impl Into<String>, scene: Scene, camera: Camera) -> Self {
        Self { name: name.into(), scene, camera, seed: 0, art: None, step: Box::new(|_, _| Ok(())) }
    }

    /// Sets what happens between frames.
    #[must_use]
    pub fn with_step(self, step: impl FnMut(&mut Scene, &mut Camera) -> Result<()> + 'static) -> Self {
        Self { step: Box::new(step), ..self }
    }

    /// Takes one step.
    pub fn advance(&mut self) -> Result<()> {
        let _zone = profile::zone("update");
        (self.step)(&mut self.scene, &mut self.camera)
    }
}
