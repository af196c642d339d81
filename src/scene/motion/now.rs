//! What a sprite's animations make of it at the scene's clock, as the CPU works that out. The device's side of this is
//! in `shaders/animate`.

use super::time;
use crate::abi::{self, DataTweenRecord, TweenRecord};
use crate::scene::assets::clip_tables::Clips;
use crate::scene::store::streams::{Columns, Motions};
use crate::scene::{Color, Ease, FlipbookId, ImageId, Pose, Scene, Sprite, SpriteId};
use crate::{Result, limits};
use glam::{Vec2, Vec4, Vec4Swizzles};
use std::time::Duration;

/// What a sprite is showing and playing at the scene's clock, from [`Scene::now`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpriteNow {
    /// The sprite with the image of its flipbook, and with its tweens and flight applied.
    pub sprite: Sprite,
    /// The flipbook that it shows, if any.
    pub playing: Option<Playing>,
    /// Whether any of its tweens has yet to end.
    pub is_tweening: bool,
}

/// How far a sprite has got with a flipbook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playing {
    /// The flipbook.
    pub flipbook: FlipbookId,
    /// The image that it shows.
    pub image: ImageId,
    /// How many frames of this loop came before that one, in the order in which they are shown.
    pub frame: usize,
    /// How many times it has played through.
    pub loops: u64,
    /// Whether it plays once and has ended, so that it stays on its last frame.
    pub is_finished: bool,
}

/// A field of a sprite that can be tweened. The value of each is handled as a `Vec4`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tweened {
    Position,
    Scale,
    Rotation,
    Tint,
    /// The data for this place of a stack.
    Data(usize),
}

impl Tweened {
    pub(super) const ALL: [Self; 4 + limits::STACK] = [
        Self::Position,
        Self::Scale,
        Self::Rotation,
        Self::Tint,
        Self::Data(0),
        Self::Data(1),
        Self::Data(2),
        Self::Data(3),
    ];
}

/// Widens a position or scale to the form in which all tweened values are handled.
pub(super) fn widened(value: Vec2) -> Vec4 {
    value.extend(0.0).extend(0.0)
}

impl Motions {
    /// A field's tween, in the widest form that any field has.
    fn tween(&self, field: Tweened, slot: usize) -> DataTweenRecord {
        let narrow = |tween: TweenRecord| DataTweenRecord { tween, other_zw: [0.0; 2] };
        match field {
            Tweened::Position => narrow(self.moves.get(slot)),
            Tweened::Scale => narrow(self.grows.get(slot)),
            Tweened::Rotation => narrow(self.turns.get(slot)),
            Tweened::Tint => narrow(self.fades.get(slot)),
            Tweened::Data(place) => {
                [&self.data_tweens, &self.data_tweens_1, &self.data_tweens_2, &self.data_tweens_3][place].get(slot)
            }
        }
    }

    /// Sets a field's tween, in a group of `len` slots.
    pub(super) fn set_tween(&mut self, len: usize, field: Tweened, slot: usize, record: DataTweenRecord) {
        match field {
            Tweened::Position => self.moves.set(len, slot, record.tween),
            Tweened::Scale => self.grows.set(len, slot, record.tween),
            Tweened::Rotation => self.turns.set(len, slot, record.tween),
            Tweened::Tint => self.fades.set(len, slot, record.tween),
            Tweened::Data(place) => {
                let Self { data_tweens, data_tweens_1, data_tweens_2, data_tweens_3, .. } = self;
                [data_tweens, data_tweens_1, data_tweens_2, data_tweens_3][place].set(len, slot, record);
            }
        }
    }
}

/// The sprite in a slot, at one tick.
#[derive(Clone, Copy)]
pub(in crate::scene) struct SpriteAt<'a> {
    columns: &'a Columns,
    slot: usize,
    tick: u64,
}

impl<'a> SpriteAt<'a> {
    pub fn new(columns: &'a Columns, slot: usize, clock: Duration) -> Self {
        Self { columns, slot, tick: time::ticks(clock) }
    }

    /// The value that a field has without its tween.
    fn own(self, field: Tweened) -> Vec4 {
        let Pose { scale, rotation, .. } = self.columns.poses[self.slot];
        match field {
            Tweened::Position => widened(self.columns.positions[self.slot]),
            Tweened::Scale => widened(scale),
            Tweened::Rotation => widened(Vec2::splat(rotation)),
            Tweened::Tint => self.columns.tints[self.slot].into(),
            Tweened::Data(place) => self.columns.data_at(place).get(self.slot),
        }
    }

    /// The value that a field has with its tween, or `None` if it has no tween that has yet to end.
    fn while_tweening(self, field: Tweened) -> Option<Vec4> {
        let DataTweenRecord { tween, other_zw: [z, w] } = self.columns.motions.as_ref()?.tween(field, self.slot);
        let phase = tween.timing.phase(self.tick)?;
        let fraction = phase.ticks_into_leg as f32 / tween.timing.period as f32;
        let runs_backwards = tween.flags & abi::TWEEN_YOYO != 0 && phase.leg % 2 == 1;
        let ease = Ease::all().nth(tween.ease as usize).unwrap_or_default();
        let progress = ease.at_from_table(if runs_backwards { 1.0 - fraction } else { fraction });
        let toward_other = if tween.flags & abi::TWEEN_FROM_OWN != 0 { progress } else { 1.0 - progress };
        if field == Tweened::Tint {
            return Some(self.columns.tints[self.slot].lerp(bytemuck::cast(tween.other[0]), toward_other).into());
        }
        let [x, y] = tween.other.map(f32::from_bits);
        Some(self.own(field).lerp(Vec4::new(x, y, z, w), toward_other))
    }

    /// The value that a field has with its tween, if it has one.
    pub(super) fn tweened(self, field: Tweened) -> Vec4 {
        self.while_tweening(field).unwrap_or_else(|| self.own(field))
    }

    /// How far the sprite's flight has carried it.
    pub(super) fn flown(self) -> Vec2 {
        let flight =
            self.columns.motions.as_ref().map_or_else(Default::default, |motions| motions.flights.get(self.slot));
        let seconds = time::since(flight.start, self.tick).max(0) as f32 / abi::TICKS_PER_SECOND as f32;
        (Vec2::from(flight.velocity) + Vec2::from(flight.gravity) * 0.5 * seconds) * seconds
    }

    /// The position, with its tween and its flight.
    pub fn position(self) -> Vec2 {
        self.tweened(Tweened::Position).xy() + self.flown()
    }

    fn playing(self, clips: &Clips) -> Option<Playing> {
        let play = Some(self.columns.motions.as_ref()?.plays.get(self.slot)).filter(|play| play.timing.period != 0)?;
        let frames = clips.frames_of(play.clip, play.generation);
        let phase = play.timing.phase(self.tick);
        let tick = play.timing.clip_tick(clips.records[play.clip as usize].period, self.tick);
        // A flipbook that has been removed has no frames.
        let frame = frames.partition_point(|frame| frame.start <= tick).checked_sub(1)?;
        Some(Playing {
            flipbook: FlipbookId(clips.key(play.clip)),
            image: frames[frame].image,
            frame,
            loops: phase.as_ref().map_or(play.timing.legs.into(), |phase| phase.leg),
            is_finished: phase.is_none(),
        })
    }

    pub fn now(self, clips: &Clips) -> SpriteNow {
        let (own, playing) = (self.columns.get(self.slot), self.playing(clips));
        let sprite = Sprite {
            image: playing.map_or(own.image, |playing| playing.image),
            position: self.position(),
            scale: self.tweened(Tweened::Scale).xy(),
            rotation: self.tweened(Tweened::Rotation).x,
            tint: Color::nearest(self.tweened(Tweened::Tint)),
            data: self.tweened(Tweened::Data(0)),
            stacked_data: std::array::from_fn(|index| self.tweened(Tweened::Data(index + 1))),
            ..own
        };
        let is_tweening = Tweened::ALL.into_iter().any(|field| self.while_tweening(field).is_some());
        SpriteNow { sprite, playing, is_tweening }
    }
}

impl Scene {
    /// What a sprite is showing and playing at the scene's clock. It asks nothing of the device, so it leaves out what
    /// a parent, an emitter or a compute step does to the sprite.
    ///
    /// ```
    /// # use throng::{Atlas, Flipbook, Group, Scene, Sprite};
    /// # let mut scene = Scene::new();
    /// # let frames = [0; 2].map(|_| scene.add_image(Atlas::from_rgba([1, 1], [255; 4]).unwrap()).unwrap());
    /// # let group = scene.add_group(Group::new());
    /// # let knight = scene.add(group, Sprite::new(frames[0]))?;
    /// let attack = scene.add_flipbook(Flipbook::at_rate(&frames, 10.0).once(true))?;
    /// scene.edit(knight)?.play(attack)?;
    /// scene.clock += std::time::Duration::from_secs(1);
    /// assert!(scene.now(knight)?.playing.is_some_and(|playing| playing.flipbook == attack && playing.is_finished));
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn now(&self, id: SpriteId) -> Result<SpriteNow> {
        let address = self.address(id)?;
        Ok(SpriteAt::new(&self.groups.slab[address.group].columns, address.slot as usize, self.clock).now(&self.clips))
    }
}
