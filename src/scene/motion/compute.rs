//! Compute steps: users' own shaders, which run on the device for every sprite of a batch.

use super::time;
use crate::abi::{self, AgentRecord};
use crate::scene::{BatchId, Color, Pose, Scene};
use crate::{Error, Result, StepShader, limits};
use glam::{Vec2, Vec4};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A field of a sprite that a [`Compute`] step can own. The step's results for the fields that it owns are what is
/// drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Field {
    /// The sprite's position.
    Position,
    /// The sprite's scale.
    Scale,
    /// The sprite's rotation.
    Rotation,
    /// The sprite's height.
    Height,
    /// The sprite's tint.
    Tint,
}

impl Field {
    /// The field's `OWNS_` flag.
    fn flag(self) -> u32 {
        match self {
            Self::Position => abi::OWNS_POSITION,
            Self::Scale => abi::OWNS_SCALE,
            Self::Rotation => abi::OWNS_ROTATION,
            Self::Height => abi::OWNS_HEIGHT,
            Self::Tint => abi::OWNS_TINT,
        }
    }
}

/// A compute step: a GLSL function that updates every sprite of a batch on the device, at a fixed rate of the scene's
/// clock.
///
/// ```
/// # use throng::{Compute, Field, Group, Scene, StepShader};
/// # let mut scene = Scene::new();
/// # let (group, dot) = (scene.add_group(Group::new()), scene.shapes()?.disc(1.0));
/// let batch = scene.add_batch(group, vec![dot; 100_000])?;
/// let glsl = "void update(inout Agent a) { a.position += (vec2(random(0), random(1)) - 0.5) * param(0).x; }";
/// let jitter = Compute::new(StepShader::new("jitter.glsl", glsl)?, [Field::Position]).params([[4.0; 4]]);
/// scene.start_compute(batch, jitter, |_| Default::default())?;
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Compute {
    /// The shader that runs in each step.
    pub shader: StepShader,
    /// The values that the shader reads with `param()`.
    pub params: Vec<Vec4>,
    /// The `OWNS_` flags of the fields that the step writes.
    pub(crate) owns: u32,
    pub(crate) sums: usize,
    pub(crate) rate: f32,
}

impl Compute {
    /// Runs the shader sixty times a second. Its results for the fields in `owns` are drawn, and all other fields keep
    /// the values that the CPU gives them.
    pub fn new(shader: StepShader, owns: impl IntoIterator<Item = Field>) -> Self {
        let owns = owns.into_iter().fold(0, |flags, field| flags | field.flag());
        Self { shader, params: Vec::new(), owns, sums: 0, rate: 60.0 }
    }

    builders! {
        /// Sets the values that the shader reads with `param()`.
        params(params: impl IntoIterator<Item = impl Into<Vec4>>) => params = params.into_iter().map(Into::into).collect();
        /// Gives the shader this many integers, which all sprites add to in one step and read in the next.
        sums(count: usize) => sums = count;
        /// Sets how many steps are taken in each second of the scene's clock.
        rate(per_second: f32) => rate = per_second;
    }

    /// Checks the settings, and returns the length of one step in ticks.
    pub(crate) fn check(&self) -> Result<u32> {
        Error::check_limit("parameters of a compute step", self.params.len(), limits::PARAMS)?;
        Error::check_limit("sums of a compute step", self.sums, limits::SUMS)?;
        time::period("a compute step", self.rate.recip())
    }
}

/// A sprite as its batch's compute step has left it. See [`Scene::read_compute`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// The sprite's position.
    pub position: Vec2,
    /// The sprite's scale, rotation and height.
    pub pose: Pose,
    /// The sprite's tint.
    pub tint: Color,
    /// The eight numbers that the shader keeps for this sprite.
    pub state: [Vec4; 2],
}

impl From<AgentRecord> for Agent {
    fn from(AgentRecord { first, second, pose, position, tint, .. }: AgentRecord) -> Self {
        Self {
            position: position.into(),
            pose: bytemuck::cast(pose),
            tint: bytemuck::cast(tint),
            state: [first.into(), second.into()],
        }
    }
}

/// The results of a compute step, which arrive from the device after the next frame. See [`Scene::read_compute`].
#[derive(Clone, Default)]
pub struct Reading(Arc<OnceLock<Option<Vec<Agent>>>>);

impl fmt::Debug for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reading").field("is_answered", &self.is_answered()).finish_non_exhaustive()
    }
}

impl Reading {
    fn is_answered(&self) -> bool {
        self.0.get().is_some()
    }

    /// Stores the records that a frame has fetched, unless the reading is answered already.
    pub(crate) fn answer(&self, records: impl Iterator<Item = AgentRecord>) {
        self.0.get_or_init(|| Some(records.map(Agent::from).collect()));
    }

    /// The batch's sprites, or `None` until the renderer has seen the next frame finish. This never waits.
    ///
    /// # Errors
    /// [`Error::Sequence`] if the compute step or its batch ended before that frame was drawn.
    pub fn get(&self) -> Result<Option<&[Agent]>> {
        let ended = || Error::Sequence("the compute step ended before a frame could read it".into());
        self.0.get().map(|agents| agents.as_deref().ok_or_else(ended)).transpose()
    }
}

/// The parts of a compute step that can change while it runs, from [`Scene::edit_compute`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ComputeMut<'a> {
    /// The shader that runs in each step. Replacing it keeps the sprites' state.
    pub shader: &'a mut StepShader,
    /// The values that the shader reads with `param()`.
    pub params: &'a mut Vec<Vec4>,
}

/// A reading that has not been answered yet.
pub struct PendingReading {
    pub reading: Reading,
    /// Whether a frame is fetching the results.
    pub is_sent: bool,
}

/// A compute step that a scene runs on one of its batches.
pub struct RunningCompute {
    pub batch: BatchId,
    pub compute: Compute,
    /// The sprites before the first step. The renderer tells one start from another by this allocation.
    pub first: Arc<Vec<AgentRecord>>,
    /// The tick at which the compute step was started.
    pub start: u64,
    pub readings: Vec<PendingReading>,
}

impl Drop for RunningCompute {
    fn drop(&mut self) {
        // No frame will fetch these readings any more, so they fail.
        for pending in self.readings.iter().filter(|pending| !pending.is_sent) {
            _ = pending.reading.0.set(None);
        }
    }
}

impl Scene {
    /// Starts a compute step on a batch, replacing any that the batch has. The step starts from the sprites as the CPU
    /// has them, and `state` gives the shader's own numbers for the sprite at each index.
    pub fn start_compute(
        &mut self,
        batch: BatchId,
        compute: Compute,
        mut state: impl FnMut(usize) -> [Vec4; 2],
    ) -> Result<()> {
        compute.check()?;
        let sprites = self.batch(batch)?;
        let record = |index: usize| {
            let [first, second] = state(index).map(Into::into);
            let pose = bytemuck::cast(sprites.poses()[index]);
            let tint = bytemuck::cast(sprites.tints()[index]);
            AgentRecord { first, second, pose, position: sprites.positions()[index].into(), tint, pad: 0 }
        };
        let first = Arc::new((0..sprites.len()).map(record).collect());
        _ = self.stop_compute(batch);
        self.computes.push(RunningCompute { batch, compute, first, start: self.ticks(), readings: Vec::new() });
        Ok(())
    }

    /// The index in `computes` of a batch's compute step.
    fn compute_index(&self, batch: BatchId) -> Result<usize> {
        self.batch_range(batch)?;
        let found = self.computes.iter().position(|running| running.batch == batch);
        found.ok_or_else(|| Error::WrongKind("the batch has no compute step".into()))
    }

    /// Borrows a batch's compute step, to change its shader or parameters.
    pub fn edit_compute(&mut self, batch: BatchId) -> Result<ComputeMut<'_>> {
        let index = self.compute_index(batch)?;
        let Compute { shader, params, .. } = &mut self.computes[index].compute;
        Ok(ComputeMut { shader, params })
    }

    /// Whether any batch has a compute step.
    pub fn has_compute(&self) -> bool {
        !self.computes.is_empty()
    }

    /// Asks for a batch's sprites as its compute step leaves them in the next frame.
    pub fn read_compute(&mut self, batch: BatchId) -> Result<Reading> {
        let index = self.compute_index(batch)?;
        let reading = Reading::default();
        self.computes[index].readings.push(PendingReading { reading: reading.clone(), is_sent: false });
        Ok(reading)
    }

    /// Stops a batch's compute step. The batch's sprites are again drawn as the CPU has them.
    pub fn stop_compute(&mut self, batch: BatchId) -> Result<()> {
        self.computes.remove(self.compute_index(batch)?);
        // Borrowing the slices marks them as edited, so they are uploaded over the step's results.
        let mut sprites = self.edit_batch(batch)?;
        sprites.positions_and_poses();
        sprites.tints();
        Ok(())
    }

    /// Forgets the compute steps of removed batches and the readings that are answered, and checks the remaining
    /// compute steps.
    pub(in crate::scene) fn tidy_computes(&mut self) -> Result<()> {
        let mut computes = std::mem::take(&mut self.computes);
        computes.retain(|running| self.batch_range(running.batch).is_ok());
        for running in &mut computes {
            running.readings.retain(|pending| !pending.reading.is_answered());
        }
        self.computes = computes;
        self.computes.iter().try_for_each(|running| running.compute.check().map(drop))
    }
}
