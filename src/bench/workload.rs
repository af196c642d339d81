//! A scene that is updated at a fixed rate.

use crate::{Camera, Result, Scene, profile};
use std::fmt;
use std::time::Duration;

/// How many updates of a [`Workload`] make one second of its scene's clock, however long the frames take.
pub const STEPS_PER_SECOND: f32 = 60.0;

/// A function that updates a scene and its camera once.
pub type Step = Box<dyn FnMut(&mut Scene, &mut Camera) -> Result<()>>;

/// A scene, its camera, and what happens to them between frames.
#[non_exhaustive]
pub struct Workload {
    /// The name that records give it.
    pub name: String,
    /// The scene that is drawn.
    pub scene: Scene,
    /// The camera that views the scene. Its `size` is the target's.
    pub camera: Camera,
    /// The seed that it was built from. It is part of a record's setup.
    pub seed: u32,
    /// The name of the art that it was built from, if that varies. It is part of a record's setup.
    pub art: Option<String>,
    /// The function that updates the scene and camera between frames.
    pub step: Step,
    /// How many updates have been made.
    updates: u64,
    /// How far [`Self::advance_to`] has put the clock past the last update.
    past_update: Duration,
}

impl Workload {
    /// A workload in which only the clock moves.
    pub fn new(name: impl Into<String>, scene: Scene, camera: Camera) -> Self {
        let Updater { step, updates } = Updater::default();
        Self { name: name.into(), scene, camera, seed: 0, art: None, step, updates, past_update: Duration::ZERO }
    }

    /// Sets what happens between frames.
    #[must_use]
    pub fn with_step(self, step: impl FnMut(&mut Scene, &mut Camera) -> Result<()> + 'static) -> Self {
        Self { step: Box::new(step), ..self }
    }

    /// Advances the scene's clock, and updates the scene and camera once.
    pub fn advance(&mut self) -> Result<()> {
        self.scene.clock = self.scene.clock.saturating_sub(std::mem::take(&mut self.past_update));
        advance(&mut self.step, &mut self.updates, &mut self.scene, &mut self.camera)
    }

    /// Advances to this time after the workload's start, for frames at any rate. It makes the updates that are due by
    /// then, and puts the clock at that very time. It never takes an update back.
    pub fn advance_to(&mut self, time: Duration) -> Result<()> {
        while time_after(self.updates + 1) <= time {
            self.advance()?;
        }
        let before = std::mem::replace(&mut self.past_update, time.saturating_sub(time_after(self.updates)));
        self.scene.clock = self.scene.clock.saturating_sub(before).saturating_add(self.past_update);
        Ok(())
    }

    /// Gives the scene up to another owner, such as an `App`, with the [`Updater`] that goes on moving it there.
    pub fn detach(self) -> (Scene, Updater) {
        (self.scene, Updater { step: self.step, updates: self.updates })
    }
}

impl fmt::Debug for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workload").field("name", &self.name).field("seed", &self.seed).finish_non_exhaustive()
    }
}

/// What a [`Workload`] does between frames, for a scene that something else owns. The default only advances the clock.
pub struct Updater {
    step: Step,
    /// How many updates have been made.
    updates: u64,
}

impl Updater {
    /// As [`Workload::advance`], with a borrowed scene and camera.
    pub fn advance(&mut self, scene: &mut Scene, camera: &mut Camera) -> Result<()> {
        advance(&mut self.step, &mut self.updates, scene, camera)
    }
}

impl Default for Updater {
    fn default() -> Self {
        Self { step: Box::new(|_, _| Ok(())), updates: 0 }
    }
}

impl fmt::Debug for Updater {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Updater").field("updates", &self.updates).finish_non_exhaustive()
    }
}

fn time_after(updates: u64) -> Duration {
    Duration::from_secs(updates) / STEPS_PER_SECOND as u32
}

fn advance(step: &mut Step, updates: &mut u64, scene: &mut Scene, camera: &mut Camera) -> Result<()> {
    let _zone = profile::zone("update");
    // An update lasts no whole number of nanoseconds. Taking the difference of two totals keeps rounding from adding up.
    scene.clock = scene.clock.saturating_add(time_after(*updates + 1) - time_after(*updates));
    *updates += 1;
    step(scene, camera)
}
