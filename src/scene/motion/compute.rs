//! Users' own steps, which run on the device for every sprite of a batch.

use super::time;
use crate::abi::{self, AgentRecord};
use crate::{BatchId, Color, Error, Pose, Result, Scene, StepShader, limits};
use glam::{Vec2, Vec4};
use std::sync::{Arc, OnceLock};

/// A field of a sprite that a step can own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    /// Its position.
    Position,
    /// Its scale.
    Scale,
    /// Its rotation.
    Rotation,
    /// Its height.
    Height,
    /// Its tint.
    Tint,
}

/// A GLSL step that moves a batch, at a fixed rate of the scene's clock.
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
    /// The step.
    pub shader: StepShader,
    /// What `param()` reads.
    pub params: Vec<Vec4>,
    pub(crate) owns: u32,
    pub(crate) sums: usize,
    pub(crate) rate: f32,
}

impl Compute {
    /// A step, sixty times a second, whose results for these fields are drawn. The others stay the CPU's.
    pub fn new(shader: StepShader, owns: impl IntoIterator<Item = Field>) -> Self {
        let bits = [abi::OWNS_POSITION, abi::OWNS_SCALE, abi::OWNS_ROTATION, abi::OWNS_HEIGHT, abi::OWNS_TINT];
        let owns = owns.into_iter().fold(0, |owns, field| owns | bits[field as usize]);
        Self { shader, params: Vec::new(), owns, sums: 0, rate: 60.0 }
    }

    builders! {
        /// Sets the parameters.
        params(params: impl IntoIterator<Item = impl Into<Vec4>>) => params = params.into_iter().map(Into::into).collect();
        /// Gives it this many integers that all sprites add to in one step, and read in the next.
        sums(count: usize) => sums = count;
        /// Sets the steps a second.
        rate(per_second: f32) => rate = per_second;
    }

    /// The ticks of one step.
    pub(crate) fn check(&self) -> Result<u32> {
        Error::check_limit("parameters of a compute step", self.params.len(), limits::PARAMS)?;
        Error::check_limit("sums of a compute step", self.sums, limits::SUMS)?;
        time::period("a compute step", self.rate.recip())
    }
}

/// A sprite as its batch's step has left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// Its position.
    pub position: Vec2,
    /// Its scale, rotation and height.
    pub pose: Pose,
    /// Its tint.
    pub tint: Color,
    /// The step's own numbers for it.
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

/// A step's results, on their way from the device.
#[derive(Clone, Default)]
pub struct Reading(Arc<OnceLock<Option<Vec<Agent>>>>);

impl Reading {
    /// Gives it the records that a frame has fetched, unless it has an answer.
    pub(crate) fn answer(&self, records: impl Iterator<Item = AgentRecord>) {
        self.0.get_or_init(|| Some(records.map(Agent::from).collect()));
    }

    /// The batch's sprites, once the renderer has seen the next frame finish. It never waits.
    ///
    /// # Errors
    /// If the step or its batch ended before that frame was drawn.
    pub fn get(&self) -> Result<Option<&[Agent]>> {
        let ended = || Error::Sequence("the compute step ended before a frame could read it".into());
        self.0.get().map(|agents| agents.as_deref().ok_or_else(ended)).transpose()
    }
}

/// What can change of a step while it runs.
#[non_exhaustive]
pub struct ComputeMut<'a> {
    /// The step. Changing it keeps the state.
    pub shader: &'a mut StepShader,
    /// What `param()` reads.
    pub params: &'a mut Vec<Vec4>,
}

/// A step that a scene runs.
pub struct Running {
    pub batch: BatchId,
    pub compute: Compute,
    /// What it starts from. The renderer knows a run by this allocation.
    pub first: Arc<Vec<AgentRecord>>,
    pub start: u64,
    /// Those that are not answered yet, each with whether a frame is fetching it.
    pub readings: Vec<(Reading, bool)>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.readings.iter().filter(|(_, sent)| !sent).for_each(|(reading, _)| _ = reading.0.set(None));
    }
}

impl Scene {
    /// Has a step move a batch from now on, in place of any other. It starts from the sprites as the CPU has them,
    /// each with the state that `state` gives for its index.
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
            let (pose, tint) = (bytemuck::cast(sprites.poses()[index]), bytemuck::cast(sprites.tints()[index]));
            AgentRecord { first, second, pose, position: sprites.positions()[index].into(), tint, pad: 0 }
        };
        let first = Arc::new((0..sprites.len()).map(record).collect());
        _ = self.stop_compute(batch);
        self.computes.push(Running { batch, compute, first, start: self.ticks(), readings: Vec::new() });
        Ok(())
    }

    fn running(&self, batch: BatchId) -> Result<usize> {
        self.batch_range(batch)?;
        let found = self.computes.iter().position(|running| running.batch == batch);
        found.ok_or_else(|| Error::WrongKind("the batch has no compute step".into()))
    }

    /// A batch's step, to change its shader or parameters.
    pub fn edit_compute(&mut self, batch: BatchId) -> Result<ComputeMut<'_>> {
        let index = self.running(batch)?;
        let Compute { shader, params, .. } = &mut self.computes[index].compute;
        Ok(ComputeMut { shader, params })
    }

    /// Whether any batch has a step.
    pub fn has_compute(&self) -> bool {
        !self.computes.is_empty()
    }

    /// Asks for a batch's sprites as the next frame's step leaves them.
    pub fn read_compute(&mut self, batch: BatchId) -> Result<Reading> {
        let (index, reading) = (self.running(batch)?, Reading::default());
        self.computes[index].readings.push((reading.clone(), false));
        Ok(reading)
    }

    /// Ends a batch's step. Its sprites are again as the CPU has them.
    pub fn stop_compute(&mut self, batch: BatchId) -> Result<()> {
        self.computes.remove(self.running(batch)?);
        // Borrowing them has them uploaded over the step's results.
        let mut sprites = self.edit_batch(batch)?;
        sprites.positions_and_poses();
        sprites.tints();
        Ok(())
    }

    /// Forgets the steps of batches that have gone and the readings that are answered, and checks the rest.
    pub(in crate::scene) fn tidy_computes(&mut self) -> Result<()> {
        let mut computes = std::mem::take(&mut self.computes);
        computes.retain(|running| self.batch_range(running.batch).is_ok());
        computes.iter_mut().for_each(|running| running.readings.retain(|(reading, _)| reading.0.get().is_none()));
        self.computes = computes;
        self.computes.iter().try_for_each(|running| running.compute.check().map(drop))
    }
}
