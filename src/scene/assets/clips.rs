//! Flipbooks and rigs: defined once, and played by any number of sprites and nodes.

use super::clip_tables::{ClipLength, Clips, FlipbookFrame, NewBone};
use crate::abi::{KeyRecord, PlayRecord, TICKS_PER_SECOND, Timing};
use crate::scene::motion::time;
use crate::scene::store::slab::SlabKey;
use crate::scene::{BatchId, Ease, GroupId, ImageId, NodeId, Parent, Scene, Sprite};
use crate::{Direction, Error, Result, limits};
use glam::Vec2;
use std::collections::BTreeSet;

/// The handle of a flipbook, from [`Scene::add_flipbook`]. It is stale once the flipbook, or the last atlas of its
/// frames, has been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FlipbookId(pub(in crate::scene) SlabKey);

/// The handle of a rig, from [`Scene::add_rig`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RigId(pub(in crate::scene) SlabKey);

/// Images that a sprite shows one after another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flipbook {
    /// Each frame's image, and the seconds for which it is shown.
    pub frames: Vec<(ImageId, f32)>,
    /// The order in which the frames are shown.
    pub direction: Direction,
    /// Whether the flipbook stays on its last frame, instead of starting again.
    pub once: bool,
}

impl Flipbook {
    /// A looping flipbook, from each frame's image and the seconds for which it is shown.
    pub fn new(frames: impl IntoIterator<Item = (ImageId, f32)>) -> Self {
        Self { frames: frames.into_iter().collect(), direction: Direction::Forward, once: false }
    }

    /// A looping flipbook that shows this many frames a second.
    pub fn at_rate(images: &[ImageId], fps: f32) -> Self {
        Self::new(images.iter().map(|&image| (image, fps.recip())))
    }

    builders! {
        /// Sets the order in which the frames are shown.
        direction(direction: Direction) => direction = direction;
        /// Sets whether the flipbook plays once, instead of looping.
        once(once: bool) => once = once;
    }
}

/// A keyframe of a [`Bone`]: its transform at one time, relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Key {
    /// The key's time, in seconds from the start of the rig's animation.
    pub time: f32,
    /// The position of the bone's joint.
    pub position: Vec2,
    /// The rotation about the joint, in radians. Between keys the bone turns by the whole difference, however large.
    pub rotation: f32,
    /// The bone's scale.
    pub scale: Vec2,
    /// How the bone eases from the previous key to this one.
    pub ease: Ease,
}

impl Default for Key {
    fn default() -> Self {
        Self::new(0.0, Vec2::ZERO, 0.0)
    }
}

impl Key {
    /// A key with a scale of 1 and linear easing.
    pub fn new(time: f32, position: impl Into<Vec2>, rotation: f32) -> Self {
        Self { time, position: position.into(), rotation, scale: Vec2::ONE, ease: Ease::Linear }
    }
}

/// A bone of a rig.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bone {
    /// The index of the parent bone, which must come earlier in the rig. With `None`, the parent is the node that plays
    /// the rig.
    pub parent: Option<u16>,
    /// The bone's keyframes, in order of time. There must be at least one.
    pub keys: Vec<Key>,
}

/// A cut-out skeleton with one animation. Rigs with the same bones can be played in turn on the same parts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rig {
    /// The length of the animation, in seconds.
    pub seconds: f32,
    /// Whether the rig stays at its last keys. Otherwise it loops, and the last keys lead back to the first.
    pub once: bool,
    /// The bones, with each parent before its children.
    pub bones: Vec<Bone>,
    /// The sprites that [`Scene::add_figure`] adds, back to front, each with the index of its bone.
    pub parts: Vec<(u16, Sprite)>,
}

/// How a flipbook, a rig or a skeleton's clip is played. A [`FlipbookId`], [`RigId`] or [`ClipId`](crate::ClipId) converts
/// to [`Play::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play<T> {
    clip: T,
    speed: f32,
    phase: f32,
    once: Option<bool>,
}

impl<T> From<T> for Play<T> {
    fn from(clip: T) -> Self {
        Self::new(clip)
    }
}

impl<T> Play<T> {
    /// Plays a clip from its start, at its own speed, beginning now.
    pub fn new(clip: T) -> Self {
        Self { clip, speed: 1.0, phase: 0.0, once: None }
    }

    builders! {
        /// Sets the factor of the playing speed, which must be over 0.
        speed(speed: f32) => speed = speed;
        /// Starts this far into the animation, where 1 is its whole length. With a negative phase, the animation first
        /// waits at its start.
        phase(phase: f32) => phase = phase;
        /// Sets whether it stays at its end instead of looping, whatever the clip itself says.
        once(once: bool) => once = Some(once);
    }

    pub(in crate::scene) fn clip(&self) -> &T {
        &self.clip
    }

    /// The timing that plays a clip of this length from the tick `now`.
    pub(in crate::scene) fn timing(&self, length: ClipLength, now: u64) -> Result<Timing> {
        let seconds = f64::from(length.period) / f64::from(TICKS_PER_SECOND) / f64::from(self.speed);
        let period = time::period("a clip's length at its speed", seconds)?;
        let start = time::words(time::after(now, "a phase", -seconds * f64::from(self.phase))?);
        Ok(Timing { start, period, legs: self.once.unwrap_or(length.once).into() })
    }
}

impl Clips {
    pub fn start_flipbook(&self, play: Play<FlipbookId>, now: u64) -> Result<PlayRecord> {
        self.start(&play, play.clip.0, "flipbook", now)
    }

    pub fn start_rig(&self, play: Play<RigId>, now: u64) -> Result<PlayRecord> {
        self.start(&play, play.clip.0, "rig", now)
    }

    /// The record that plays a clip from the tick `now`. `what` names the kind of handle in the error for a
    /// stale one.
    fn start<T>(&self, play: &Play<T>, key: SlabKey, what: &'static str, now: u64) -> Result<PlayRecord> {
        let clip = self.record(key, what)?;
        let timing = play.timing(ClipLength { period: clip.period, once: clip.legs != 0 }, now)?;
        Ok(PlayRecord { timing, clip: key.index, generation: clip.generation })
    }
}

impl Scene {
    /// Adds a flipbook, for [`SpriteMut::play`](crate::SpriteMut::play).
    pub fn add_flipbook(&mut self, Flipbook { frames, direction, once }: Flipbook) -> Result<FlipbookId> {
        let plays = once.then_some(if direction == Direction::PingPong { 2 } else { 1 });
        let frames: Vec<_> = direction.order(&frames, plays).collect();
        let mut entries = Vec::with_capacity(frames.len());
        let mut atlases = BTreeSet::new();
        let mut end = 0_u64;
        for (image, seconds) in frames {
            self.images.record(image)?;
            entries.push(FlipbookFrame { image, start: end as u32 });
            atlases.insert(self.atlas_of(image)?);
            end += u64::from(time::period("a frame", seconds)?);
        }
        let period = time::period("a flipbook", end as f64 / f64::from(TICKS_PER_SECOND))?;
        self.clips.add_flipbook(entries, atlases, ClipLength { period, once }).map(FlipbookId)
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
        Ok(self.clips.frames[record.first as usize].image)
    }

    /// Adds a rig, for [`NodeMut::play`](crate::NodeMut::play) and [`Self::add_figure`].
    pub fn add_rig(&mut self, Rig { seconds, once, bones, parts }: Rig) -> Result<RigId> {
        let period = time::period("a rig's animation", seconds)?;
        Error::check_limit("bones in a rig", bones.len(), limits::DEPTH)?;
        for (index, Bone { parent, keys }) in bones.iter().enumerate() {
            let in_order = [0.0].into_iter().chain(keys.iter().map(|key| key.time)).chain([seconds]).is_sorted();
            let refuse = |cause: &str| Err(Error::Value(format!("bone {index}: {cause}")));
            if parent.is_some_and(|parent| usize::from(parent) >= index) {
                return refuse("its parent must be an earlier bone");
            }
            if keys.is_empty() || !in_order {
                return refuse("it needs keys, in order of time, within the animation's length");
            }
        }
        for (index, (bone, sprite)) in parts.iter().enumerate() {
            Self::check_sprite(&self.images, &self.materials, &self.meshes, sprite)?;
            if usize::from(*bone) >= bones.len() {
                return Err(Error::OutOfBounds(format!("part {index}: the rig has no bone {bone}")));
            }
        }
        let key_record = |Key { time, position, rotation, scale, ease }| {
            // The times were checked above, so the only one that is no valid period is zero.
            let tick = time::period("", time).unwrap_or(0);
            KeyRecord { position: position.into(), scale: scale.into(), rotation, tick, ease: ease.index(), pad: 0 }
        };
        let new_bone = |Bone { parent, keys }| NewBone {
            parent: parent.map_or(0, |parent| u32::from(parent) + 1),
            keys: keys.into_iter().map(key_record).collect(),
        };
        self.clips.add_rig(bones.into_iter().map(new_bone).collect(), parts, ClipLength { period, once }).map(RigId)
    }

    /// Removes a rig. On a node that still plays it, what is attached to the bones follows the node itself.
    pub fn remove_rig(&mut self, id: RigId) -> Result<()> {
        self.clips.remove(id.0).then_some(()).ok_or(Error::Stale("rig"))
    }

    /// Plays a rig on a node, and adds the rig's parts to a group, as a batch that is attached to the node's bones and
    /// is sorted with the node. For a figure that shows a [`Skeleton`](crate::Skeleton), see [`Sprite::figure`].
    pub fn add_figure(&mut self, group: GroupId, node: NodeId, play: impl Into<Play<RigId>>) -> Result<BatchId> {
        let play = play.into();
        self.edit_node(node)?.play(play)?;
        let parts = self.clips.parts(play.clip.0)?.to_vec();
        let batch = self.add_batch(group, parts.iter().map(|&(_, sprite)| sprite))?;
        let parent_of = |index: usize| {
            let (bone, _) = parts[index];
            Parent::new(node).bone(bone).sorted_with(true)
        };
        self.link(batch.into(), Parent::new(node).sorted_with(true), parent_of)?;
        Ok(batch)
    }
}
