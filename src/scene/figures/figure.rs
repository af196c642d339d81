//! Asking what a figure is doing at the scene's clock.

use super::check::check_index;
use super::posing::{FigureState, Posing};
use super::tables::{SkeletonEntry, tick_of};
use super::{ClipId, SkeletonInfo, SkinId, Worn};
use crate::Result;
use crate::scene::motion::now::SpriteAt;
use crate::scene::motion::time;
use crate::scene::skeleton::{BonePose, Event};
use crate::scene::store::streams::Columns;
use crate::scene::{BatchId, Scene, SpriteId};
use glam::{Affine2, Vec2};
use std::fmt;
use std::time::Duration;

/// How far a figure has got with a clip, from [`Figure::playing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipNow {
    /// The clip.
    pub clip: ClipId,
    /// The time in the clip, as its samples count it.
    pub seconds: f32,
    /// How many times it has played through.
    pub loops: u64,
    /// Whether it plays once and has ended, so that it stays at its end.
    pub is_finished: bool,
    /// Its share in the pose, which is under 1 while the figure fades into it.
    pub share: f32,
}

/// A figure at the scene's clock, from [`Scene::figure`]. It asks nothing of the device.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub(super) scene: &'a Scene,
    pub(super) entry: &'a SkeletonEntry,
    columns: &'a Columns,
    slot: usize,
    worn: Worn,
    state: FigureState,
    y_up: bool,
}

impl fmt::Debug for Figure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Figure").field("skin", &self.skin()).field("playing", &self.playing()).finish_non_exhaustive()
    }
}

impl<'a> Figure<'a> {
    builders! {
        /// Sets whether the world has y up, as a [camera](crate::Camera::y_up) may show it. The figure is upright
        /// either way, so this changes where its bones are in the world.
        y_up(up: bool) => y_up = up;
    }

    pub(super) fn posing(&self) -> Posing<'a> {
        Posing::new(&self.scene.skeletons.words, self.worn.skin, &self.state, self.scene.ticks())
    }

    /// The figure's skeleton.
    pub fn skeleton(&self) -> &'a SkeletonInfo {
        &self.entry.info
    }

    /// The figure's skin.
    pub fn skin(&self) -> SkinId {
        self.entry.skin_id(self.worn.mesh)
    }

    /// The clip that the figure plays or fades into, if any.
    pub fn playing(&self) -> Option<ClipNow> {
        let play = Some(self.state.play).filter(|play| play.timing.period != 0)?;
        let now = self.scene.ticks();
        let phase = play.timing.phase(now);
        let tick = play.timing.clip_tick(self.entry.clips[play.clip as usize].length.period, now);
        Some(ClipNow {
            clip: ClipId { skeleton: self.worn.skeleton, index: play.clip },
            seconds: tick as f32 / crate::abi::TICKS_PER_SECOND as f32,
            loops: phase.as_ref().map_or(play.timing.legs.into(), |phase| phase.leg),
            is_finished: phase.is_none(),
            share: 1.0 - self.state.faded_share(now),
        })
    }

    /// The transform from the skeleton's units to the space that the figure's position is in, with its tweens. That is
    /// its group's, unless it has a parent.
    pub fn transform(&self) -> Affine2 {
        let sprite = SpriteAt::new(self.columns, self.slot, self.scene.clock).now(&self.scene.clips).sprite;
        let sign = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
        let scale = sprite.scale * Vec2::new(sign(sprite.flip_x), sign(sprite.flip_y != self.y_up));
        Affine2::from_scale_angle_translation(scale, sprite.rotation, sprite.position)
    }

    /// A bone's pose in its parent, with clips, fades and overrides.
    pub fn local_pose(&self, bone: usize) -> Result<BonePose> {
        check_index("bone", bone, self.entry.parents.len()).map(|()| self.posing().local(bone))
    }

    /// The transform from a bone's space to the space of [`Self::transform`]. Its translation is where the joint is.
    pub fn bone(&self, bone: usize) -> Result<Affine2> {
        check_index("bone", bone, self.entry.parents.len()).map(|()| self.placed(Some(bone)))
    }

    /// As [`Self::bone`], or for the figure itself.
    fn placed(&self, bone: Option<usize>) -> Affine2 {
        let posing = self.posing();
        let chain = std::iter::successors(bone, |&bone| self.entry.parents[bone]);
        self.transform() * chain.fold(Affine2::IDENTITY, |inner, bone| posing.local(bone).affine() * inner)
    }

    /// The rotation at which a bone's x axis points at a place in the space of [`Self::transform`], for
    /// [`SpriteMut::override_bone`](crate::SpriteMut::override_bone).
    pub fn aim(&self, bone: usize, target: impl Into<Vec2>) -> Result<f32> {
        let pose = self.local_pose(bone)?;
        let way = self.placed(self.entry.parents[bone]).inverse().transform_point2(target.into()) - pose.position;
        // Under a parent of no size, or with the target on the joint, any direction is as good as the present one.
        Ok((way * pose.scale.x.signum()).try_normalize().map_or(pose.rotation, Vec2::to_angle))
    }

    /// The events that the figure's clip has passed from an earlier value of the scene's clock until now, in order, and
    /// once for each loop. One that lies exactly at `since` is included and one exactly at the clock is not, so a
    /// program that passes the previous frame's clock gets each once. A clip that is being faded out has none.
    pub fn events(&self, since: Duration) -> impl Iterator<Item = &'a Event> + use<'a> {
        let play = self.state.play;
        let events = play.clip.checked_sub(1).map_or(&[][..], |clip| &self.entry.info.clips[clip as usize].events);
        let elapsed = |tick: u64| time::since(play.timing.start, tick).max(0) as u64;
        let passed = elapsed(time::ticks(since))..elapsed(self.scene.ticks());
        // The record's period has the playing speed in it, and the clip's own has not.
        let period = u64::from(play.timing.period.max(1));
        let own_period = u64::from(self.entry.clips[play.clip as usize].length.period);
        let loops = match play.timing.legs {
            _ if events.is_empty() => 0,
            0 => u64::MAX,
            legs => legs.into(),
        };
        // An event at the very end of one loop lies on the first tick of the next.
        let loops = (passed.start / period).saturating_sub(1)..loops.min(passed.end / period + 1);
        loops.flat_map(move |leg| {
            let passed = passed.clone();
            let tick =
                move |event: &Event| leg * period + (u64::from(tick_of(event.time)) * period).div_ceil(own_period);
            events.iter().filter(move |event| passed.contains(&tick(event)))
        })
    }
}

impl Scene {
    /// What a [figure](crate::Sprite::figure) is doing at the scene's clock.
    ///
    /// # Errors
    /// [`Error::WrongKind`](crate::Error::WrongKind) if the sprite is not a figure.
    pub fn figure(&self, id: SpriteId) -> Result<Figure<'_>> {
        let address = self.address(id)?;
        self.figure_at(address.group, address.slot as usize)
    }

    /// As [`Self::figure`], for the sprite at `index` of a batch.
    pub fn figure_in_batch(&self, id: BatchId, index: usize) -> Result<Figure<'_>> {
        let range = self.batch_range(id)?;
        check_index("sprite", index, range.len)?;
        self.figure_at(range.group.index(), range.start + index)
    }

    fn figure_at(&self, group: u32, slot: usize) -> Result<Figure<'_>> {
        let columns = &self.groups.slab[group].columns;
        let worn = self.skeletons.worn(&self.meshes, columns.mesh(slot))?;
        let state = columns.figure_state(slot).of_skeleton(worn.skeleton.0);
        Ok(Figure { scene: self, entry: self.skeletons.entry(worn.skeleton)?, columns, slot, worn, state, y_up: false })
    }
}
