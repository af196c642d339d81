//! Flipbooks and rigs: defined once, and played by any number of sprites and nodes.

use super::clip_tables::Clips;
use super::clip_tables::{Length, NewBone};
use crate::Ease;
use crate::abi::{KeyRecord, PlayRecord, Timing};
use crate::scene::motion::time;
use crate::scene::store::slab::Key as SlabKey;
use crate::{BatchId, Direction, Error, GroupId, ImageId, NodeId, Parent, Result, Scene, Sprite, limits};
use glam::Vec2;
use std::collections::BTreeSet;

/// A flipbook in a scene. It is stale once the flipbook, or the last atlas of its frames, has been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FlipbookId(pub(in crate::scene) SlabKey);

/// A rig in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RigId(pub(in crate::scene) SlabKey);

/// Images that a sprite shows one after another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flipbook {
    /// Each with its seconds.
    pub frames: Vec<(ImageId, f32)>,
    /// Their order.
    pub direction: Direction,
    /// It stays on its last frame, instead of starting again.
    pub once: bool,
}

impl Flipbook {
    /// A loop of frames that each have their own seconds.
    pub fn new(frames: impl IntoIterator<Item = (ImageId, f32)>) -> Self {
        Self { frames: frames.into_iter().collect(), direction: Direction::Forward, once: false }
    }

    /// A loop at this many frames a second.
    pub fn at_rate(images: &[ImageId], fps: f32) -> Self {
        Self::new(images.iter().map(|&image| (image, fps.recip())))
    }

    builders! {
        /// Sets the order of its frames.
        direction(direction: Direction) => direction = direction;
        /// Has it play once, or loop.
        once(once: bool) => once = once;
    }
}

/// Where a bone is at one time, within its parent.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Key {
    /// Seconds into the rig's animation.
    pub time: f32,
    /// Where its joint is.
    pub position: Vec2,
    /// Radians about its joint. Between keys it turns by the difference, however large.
    pub rotation: f32,
    /// Multiplies its size.
    pub scale: Vec2,
    /// How it gets here from the key before.
    pub ease: Ease,
}

impl Default for Key {
    fn default() -> Self {
        Self::new(0.0, Vec2::ZERO, 0.0)
    }
}

impl Key {
    /// A key at full size, reached at one speed.
    pub fn new(time: f32, position: impl Into<Vec2>, rotation: f32) -> Self {
        Self { time, position: position.into(), rotation, scale: Vec2::ONE, ease: Ease::Linear }
    }
}

/// A bone of a rig.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bone {
    /// An earlier bone's index, or `None` for the node that plays the rig.
    pub parent: Option<u16>,
    /// At least one, in order of time.
    pub keys: Vec<Key>,
}

/// A cut-out skeleton with one animation. Rigs with the same bones can be played in turn on the same parts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rig {
    /// The animation's length.
    pub seconds: f32,
    /// It stays at its last keys. Otherwise those lead back to the first.
    pub once: bool,
    /// Its bones.
    pub bones: Vec<Bone>,
    /// The sprites that [`Scene::add_figure`] adds, back to front, each with the index of its bone.
    pub parts: Vec<(u16, Sprite)>,
}

/// How a flipbook or rig is played. Its id converts to the default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play<T> {
    clip: T,
    speed: f32,
    phase: f32,
}

impl<T> From<T> for Play<T> {
    fn from(clip: T) -> Self {
        Self::new(clip)
    }
}

impl<T> Play<T> {
    /// From its start, now, at its own speed.
    pub fn new(clip: T) -> Self {
        Self { clip, speed: 1.0, phase: 0.0 }
    }

    builders! {
        /// Multiplies its speed by something over 0.
        speed(speed: f32) => speed = speed;
        /// Starts this far into it, where 1 is its whole length. Below 0 it waits at its start.
        phase(phase: f32) => phase = phase;
    }
}

impl Clips {
    pub(in crate::scene) fn start<T>(
        &self,
        play: &Play<T>,
        (key, what): (SlabKey, &'static str),
        now: u64,
    ) -> Result<PlayRecord> {
        let clip = self.record(key, what)?;
        let seconds = f64::from(clip.period) / f64::from(crate::abi::TICKS_PER_SECOND) / f64::from(play.speed);
        let period = time::period("a clip's length at its speed", seconds)?;
        let start = time::words(time::after(now, "a phase", -seconds * f64::from(play.phase))?);
        Ok(PlayRecord {
            timing: Timing { start, period, legs: clip.legs },
            clip: key.index,
            generation: clip.generation,
        })
    }
}

impl Play<FlipbookId> {
    pub(in crate::scene) fn key(&self) -> (SlabKey, &'static str) {
        (self.clip.0, "flipbook")
    }
}

impl Play<RigId> {
    pub(in crate::scene) fn key(&self) -> (SlabKey, &'static str) {
        (self.clip.0, "rig")
    }
}

impl Scene {
    /// Adds a flipbook, for [`SpriteMut::play`](crate::SpriteMut::play).
    pub fn add_flipbook(&mut self, Flipbook { frames, direction, once }: Flipbook) -> Result<FlipbookId> {
        let runs = once.then_some(if direction == Direction::PingPong { 2 } else { 1 });
        let frames: Vec<_> = direction.order(&frames, runs).collect();
        let mut entries = Vec::with_capacity(frames.len());
        let mut atlases = BTreeSet::new();
        let mut end = 0_u64;
        for (image, seconds) in frames {
            entries.push([self.images.record(image)?.id, end as u32]);
            atlases.insert(self.atlas_of(image)?);
            end += u64::from(time::period("a frame", seconds)?);
        }
        let period = time::period("a flipbook", end as f64 / f64::from(crate::abi::TICKS_PER_SECOND))?;
        self.clips.add_flipbook(entries, atlases, Length { period, once }).map(FlipbookId)
    }

    /// Removes a flipbook. Sprites and particles that still play it show their own images again.
    ///
    /// [`Self::remove_atlas`] does this for each flipbook that it leaves with no frame to show.
    pub fn remove_flipbook(&mut self, id: FlipbookId) -> Result<()> {
        self.clips.remove(id.0).then_some(()).ok_or(Error::Stale("flipbook"))
    }

    /// The image that a flipbook starts with.
    #[cfg(feature = "formats")]
    pub(crate) fn first_frame(&self, id: FlipbookId) -> Result<ImageId> {
        let record = self.clips.record(id.0, "flipbook")?;
        Ok(bytemuck::cast(self.clips.frames[record.first as usize][0]))
    }

    /// Adds a rig, for [`NodeMut::play`](crate::NodeMut::play) and [`Self::add_figure`].
    pub fn add_rig(&mut self, Rig { seconds, once, bones, parts }: Rig) -> Result<RigId> {
        let period = time::period("a rig's animation", seconds)?;
        Error::check_limit("bones in a rig", bones.len(), limits::DEPTH)?;
        for (index, Bone { parent, keys }) in bones.iter().enumerate() {
            let in_order = [0.0].into_iter().chain(keys.iter().map(|key| key.time)).chain([seconds]).is_sorted();
            let cause = match () {
                () if parent.is_some_and(|parent| usize::from(parent) >= index) => "its parent must be an earlier bone",
                () if keys.is_empty() || !in_order => "it needs keys, in order of time, within the animation's length",
                () => continue,
            };
            return Err(Error::Value(format!("bone {index}: {cause}")));
        }
        for (index, (bone, sprite)) in parts.iter().enumerate() {
            Self::check(&self.images, &self.materials, sprite)?;
            if usize::from(*bone) >= bones.len() {
                return Err(Error::OutOfBounds(format!("part {index}: the rig has no bone {bone}")));
            }
        }
        let key_record = |Key { time, position, rotation, scale, ease }| {
            let tick = time::period("", time).unwrap_or(0);
            KeyRecord { position: position.into(), scale: scale.into(), rotation, tick, ease: ease.index(), pad: 0 }
        };
        let new_bone = |Bone { parent, keys }| NewBone {
            parent: parent.map_or(0, |parent| u32::from(parent) + 1),
            keys: keys.into_iter().map(key_record).collect(),
        };
        self.clips.add_rig(bones.into_iter().map(new_bone).collect(), parts, Length { period, once }).map(RigId)
    }

    /// Removes a rig. A node that still plays it plays none, so what hangs on its bones hangs on the node itself.
    pub fn remove_rig(&mut self, id: RigId) -> Result<()> {
        self.clips.remove(id.0).then_some(()).ok_or(Error::Stale("rig"))
    }

    /// Has a node play a rig, and adds the rig's parts to a group, as a batch that hangs on the node's bones and sorts
    /// with the node.
    pub fn add_figure(&mut self, group: GroupId, node: NodeId, play: impl Into<Play<RigId>>) -> Result<BatchId> {
        let play = play.into();
        self.edit_node(node)?.play(play)?;
        let parts = self.clips.parts(play.clip.0)?.to_vec();
        let batch = self.add_batch(group, parts.iter().map(|&(_, sprite)| sprite))?;
        let parents = |index: usize| Parent::new(node).bone(parts[index].0).sorted_with(true);
        self.link(batch.into(), node, parents).map(|()| batch)
    }
}
