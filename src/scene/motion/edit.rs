//! Starting and stopping the animations of a sprite or node.

use super::{Ease, time};
use crate::abi::{self, FlightRecord, PlayRecord, Timing, TweenRecord};
use crate::scene::store::edit::forward_to_sprites;
use crate::scene::store::optional::Optional;
use crate::scene::store::streams::{Motion, Motions};
use crate::{Color, FlipbookId, Play, Pose, Result, RigId, SpriteMut};
use glam::{Vec2, Vec4};

/// How a value goes to another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tween {
    /// The length of one leg.
    pub seconds: f32,
    /// Seconds before it starts. Below 0, it is that far along already.
    pub delay: f32,
    /// Its pace.
    pub ease: Ease,
    /// How many legs follow the first, or `None` for ever.
    pub repeat: Option<u32>,
    /// Every second leg runs backwards, instead of jumping to the start.
    pub yoyo: bool,
}

impl From<f32> for Tween {
    fn from(seconds: f32) -> Self {
        Self::new(seconds)
    }
}

impl Tween {
    /// One leg at one speed, from now.
    pub fn new(seconds: f32) -> Self {
        Self { seconds, delay: 0.0, ease: Ease::Linear, repeat: Some(0), yoyo: false }
    }

    builders! {
        /// Sets the delay.
        delay(seconds: f32) => delay = seconds;
        /// Sets the pace.
        ease(ease: Ease) => ease = ease;
        /// Sets how many legs follow the first.
        repeat(legs: u32) => repeat = Some(legs);
        /// Has every second leg run backwards, or not.
        yoyo(yoyo: bool) => yoyo = yoyo;
    }

    /// Has it repeat without end.
    #[must_use]
    pub fn forever(self) -> Self {
        Self { repeat: None, ..self }
    }
}

/// A field that can tween. Each is handled as four floats.
#[derive(Clone, Copy, PartialEq)]
enum Tweened {
    Position,
    Scale,
    Rotation,
    Tint,
}

impl Motions {
    fn tween(&self, field: Tweened, slot: usize) -> TweenRecord {
        match field {
            Tweened::Position => self.moves.get(slot),
            Tweened::Scale => self.grows.get(slot),
            Tweened::Rotation => self.turns.get(slot),
            Tweened::Tint => self.fades.get(slot),
        }
    }

    fn tweens(&mut self, field: Tweened) -> &mut Optional<TweenRecord> {
        match field {
            Tweened::Position => &mut self.moves,
            Tweened::Scale => &mut self.grows,
            Tweened::Rotation => &mut self.turns,
            Tweened::Tint => &mut self.fades,
        }
    }
}

impl SpriteMut<'_> {
    /// The value that a field has without its tween.
    fn own(&self, field: Tweened) -> Vec4 {
        let Pose { scale, rotation, .. } = self.columns.poses[self.slot];
        let pair = match field {
            Tweened::Position => self.columns.positions[self.slot],
            Tweened::Scale => scale,
            Tweened::Rotation => Vec2::splat(rotation),
            Tweened::Tint => return self.columns.tints[self.slot].into(),
        };
        pair.extend(0.0).extend(0.0)
    }

    fn set_own(&mut self, field: Tweened, value: Vec4) {
        match field {
            Tweened::Position => self.at([value.x, value.y]),
            Tweened::Scale => self.scale_xy([value.x, value.y]),
            Tweened::Rotation => self.rotation(value.x),
            Tweened::Tint => self.tint(Color::nearest(value)),
        };
    }

    /// The value that a field's tween has got to.
    fn tweened(&self, field: Tweened) -> Vec4 {
        let tween =
            self.columns.motions.as_ref().map_or_else(Default::default, |motions| motions.tween(field, self.slot));
        let Some((leg, within)) = tween.timing.phase(time::ticks(self.clock)) else { return self.own(field) };
        let t = within as f32 / tween.timing.period as f32;
        let t = Ease::all()
            .nth(tween.ease as usize)
            .unwrap_or_default()
            .tabled(if tween.flags & abi::TWEEN_YOYO != 0 && leg % 2 == 1 { 1.0 - t } else { t });
        let toward_other = if tween.flags & abi::TWEEN_FROM_OWN != 0 { t } else { 1.0 - t };
        if field == Tweened::Tint {
            return self.columns.tints[self.slot].mix(bytemuck::cast(tween.other[0]), toward_other).into();
        }
        self.own(field).lerp(Vec2::from(tween.other.map(f32::from_bits)).extend(0.0).extend(0.0), toward_other)
    }

    fn tween(
        &mut self,
        field: Tweened,
        to: Vec4,
        Tween { seconds, delay, ease, repeat, yoyo }: Tween,
    ) -> Result<&mut Self> {
        let start = time::words(time::after(time::ticks(self.clock), "a delay", delay)?);
        let timing = Timing {
            start,
            period: time::period("a tween", seconds)?,
            legs: repeat.map_or(0, |more| more.saturating_add(1)),
        };
        // The sprite's own value is the one that it is left with.
        let (from, arrives) = (self.tweened(field), repeat.is_some_and(|more| !yoyo || more % 2 == 0));
        let (own, other) = if arrives { (to, from) } else { (from, to) };
        self.set_own(field, own);
        let other = if field == Tweened::Tint {
            [bytemuck::cast(Color::nearest(other)), 0]
        } else {
            [other.x, other.y].map(f32::to_bits)
        };
        let flags = abi::when(yoyo, abi::TWEEN_YOYO) | abi::when(!arrives, abi::TWEEN_FROM_OWN);
        let len = self.columns.len();
        self.columns.motions().tweens(field).set(
            len,
            self.slot,
            TweenRecord { timing, other, ease: ease.index(), flags },
        );
        Ok(self)
    }

    /// Tweens its position from where it is now, which may be part way through an earlier tween. The sprite's own
    /// value becomes the one that the tween ends on, or for an endless one, starts from.
    pub fn tween_position(&mut self, to: impl Into<Vec2>, tween: impl Into<Tween>) -> Result<&mut Self> {
        self.tween(Tweened::Position, to.into().extend(0.0).extend(0.0), tween.into())
    }

    /// The same for its scale. `to` means what it does for [`Self::scale_xy`], so for a [shape](crate::Shapes) it is
    /// the width and height.
    pub fn tween_scale(&mut self, to: impl Into<Vec2>, tween: impl Into<Tween>) -> Result<&mut Self> {
        self.tween(Tweened::Scale, to.into().extend(0.0).extend(0.0), tween.into())
    }

    /// The same for its rotation, which turns by the whole difference.
    pub fn tween_rotation(&mut self, to: f32, tween: impl Into<Tween>) -> Result<&mut Self> {
        self.tween(Tweened::Rotation, Vec4::splat(to), tween.into())
    }

    /// The same for its tint. Each end counts by its alpha, so a fade to or from [`Color::TRANSPARENT`] keeps its hue.
    pub fn tween_tint(&mut self, to: Color, tween: impl Into<Tween>) -> Result<&mut Self> {
        self.tween(Tweened::Tint, to.into(), tween.into())
    }

    /// How far its flight has carried it.
    fn flown(&self) -> Vec2 {
        let flight =
            self.columns.motions.as_ref().map_or_else(Default::default, |motions| motions.flights.get(self.slot));
        let seconds = time::since(flight.start, time::ticks(self.clock)).max(0) as f32 / abi::TICKS_PER_SECOND as f32;
        (Vec2::from(flight.velocity) + Vec2::from(flight.gravity) * 0.5 * seconds) * seconds
    }

    /// Its position at the scene's clock, with its tween and flight, within its parent.
    pub fn position_now(&self) -> Vec2 {
        self.tweened(Tweened::Position).truncate().truncate() + self.flown()
    }

    /// Sets it flying from where it is now, in units a second and units a second squared.
    pub fn launch(&mut self, velocity: impl Into<Vec2>, gravity: impl Into<Vec2>) -> &mut Self {
        let (flown, len) = (self.flown(), self.columns.len());
        let flight = FlightRecord {
            start: time::words(time::ticks(self.clock)),
            velocity: velocity.into().into(),
            gravity: gravity.into().into(),
        };
        let motions = self.columns.motions();
        motions.flights.set(len, self.slot, flight);
        let mut tween = motions.moves.get(self.slot);
        if tween.timing.period != 0 {
            tween.other = (Vec2::from(tween.other.map(f32::from_bits)) + flown).to_array().map(f32::to_bits);
            motions.moves.set(len, self.slot, tween);
        }
        self.move_by(flown)
    }

    fn set_play(&mut self, play: PlayRecord) {
        let len = self.columns.len();
        self.columns.reads.outdated = true;
        self.columns.motions().plays.set(len, self.slot, play);
    }

    /// Shows a flipbook in place of its own image, until it is stopped or the flipbook is removed.
    pub fn play(&mut self, play: impl Into<Play<FlipbookId>>) -> Result<&mut Self> {
        let play = play.into();
        self.set_play(self.clips.start(&play, play.key(), time::ticks(self.clock))?);
        Ok(self)
    }

    /// Ends its tweens and flight where they have got to, and goes back to its own image.
    pub fn stop(&mut self) -> &mut Self {
        let (values, flown, len) = (
            [Tweened::Position, Tweened::Scale, Tweened::Rotation, Tweened::Tint]
                .map(|field| (field, self.tweened(field))),
            self.flown(),
            self.columns.len(),
        );
        let Some(motions) = &mut self.columns.motions else { return self };
        let Motion { links, particles, .. } = motions.get(self.slot);
        motions.set(len, self.slot, Motion { links, particles, ..Motion::default() });
        values.into_iter().for_each(|(field, value)| self.set_own(field, value));
        self.move_by(flown)
    }
}

/// A node that is being edited. Each method does for it, and so for all under it, what [`SpriteMut`]'s does.
pub struct NodeMut<'a>(pub(super) SpriteMut<'a>);

impl NodeMut<'_> {
    forward_to_sprites! {
        setters {
            at(position: impl Into<Vec2> => Vec2);
            move_by(offset: impl Into<Vec2> => Vec2);
            height(height: f32 => f32);
            scale(scale: f32 => f32);
            scale_xy(scale: impl Into<Vec2> => Vec2);
            rotation(radians: f32 => f32);
            tint(tint: Color => Color);
            flip_x(flip: bool => bool);
            flip_y(flip: bool => bool);
            hidden(hidden: bool => bool);
            launch(velocity: impl Into<Vec2> => Vec2, gravity: impl Into<Vec2> => Vec2);
            stop();
        }
        tweens {
            tween_position(impl Into<Vec2> => Vec2);
            tween_scale(impl Into<Vec2> => Vec2);
            tween_rotation(f32 => f32);
            tween_tint(Color => Color);
        }
    }

    #[inline]
    fn try_each(&mut self, mut edit: impl FnMut(&mut SpriteMut<'_>) -> Result<()>) -> Result<&mut Self> {
        edit(&mut self.0).map(|()| self)
    }

    /// As [`SpriteMut::position_now`].
    pub fn position_now(&self) -> Vec2 {
        self.0.position_now()
    }

    /// Its own scale, rotation and height.
    pub fn pose(&self) -> Pose {
        self.0.columns.poses[self.0.slot]
    }

    /// Moves its bones as a rig says. While it plays none, and for a bone that the rig lacks, a bone is the node.
    pub fn play(&mut self, play: impl Into<Play<RigId>>) -> Result<&mut Self> {
        let play = play.into();
        self.0.set_play(self.0.clips.start(&play, play.key(), time::ticks(self.0.clock))?);
        Ok(self)
    }
}
