//! Starting and stopping the animations of a sprite or node.

use super::now::{SpriteAt, SpriteNow, Tweened, widened};
use super::time;
use crate::Result;
use crate::abi::{self, DataTweenRecord, FlightRecord, PlayRecord, Timing, TweenRecord};
use crate::scene::assets::material_stack::check_place;
use crate::scene::store::edit::forward_to_sprites;
use crate::scene::store::streams::Motion;
use crate::scene::{Color, Ease, FlipbookId, Play, Pose, RigId, SpriteMut};
use glam::{Vec2, Vec4};

/// The timing of an animation from one value to another. One trip between the two values is a *leg*. A number of
/// seconds converts to a tween of one leg.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tween {
    /// The length of one leg, in seconds.
    pub seconds: f32,
    /// The seconds before the tween starts. With a negative delay, the tween is that far along already.
    pub delay: f32,
    /// How the value speeds up and slows down within a leg.
    pub ease: Ease,
    /// How many legs follow the first. `None` repeats for ever.
    pub repeat: Option<u32>,
    /// Whether every second leg runs backwards, instead of jumping back to the start.
    pub yoyo: bool,
}

impl From<f32> for Tween {
    fn from(seconds: f32) -> Self {
        Self::new(seconds)
    }
}

impl Tween {
    /// A tween of one leg at a constant speed, which starts at once.
    pub fn new(seconds: f32) -> Self {
        Self { seconds, delay: 0.0, ease: Ease::Linear, repeat: Some(0), yoyo: false }
    }

    builders! {
        /// Sets the seconds before the tween starts.
        delay(seconds: f32) => delay = seconds;
        /// Sets how the value speeds up and slows down within a leg.
        ease(ease: Ease) => ease = ease;
        /// Sets how many legs follow the first.
        repeat(legs: u32) => repeat = Some(legs);
        /// Sets whether every second leg runs backwards.
        yoyo(yoyo: bool) => yoyo = yoyo;
    }

    /// Makes the tween repeat without end.
    #[must_use]
    pub fn forever(self) -> Self {
        Self { repeat: None, ..self }
    }
}

impl SpriteMut<'_> {
    /// The sprite at the scene's clock.
    fn at_clock(&self) -> SpriteAt<'_> {
        SpriteAt::new(self.columns, self.slot, self.clock)
    }

    /// Sets the value that a field has without its tween.
    fn set_own(&mut self, field: Tweened, value: Vec4) {
        match field {
            Tweened::Position => self.at([value.x, value.y]),
            Tweened::Scale => self.scale_xy([value.x, value.y]),
            Tweened::Rotation => self.rotation(value.x),
            Tweened::Tint => self.tint(Color::nearest(value)),
            Tweened::Data(place) => {
                self.columns.set_data(self.slot, place, value);
                self
            }
        };
    }

    /// Starts a tween of a field, from the value that the field has at the scene's clock.
    fn tween(&mut self, field: Tweened, to: Vec4, tween: Tween) -> Result<&mut Self> {
        let Tween { seconds, delay, ease, repeat, yoyo } = tween;
        let timing = Timing {
            start: time::words(time::after(time::ticks(self.clock), "a delay", delay)?),
            period: time::period("a tween", seconds)?,
            legs: repeat.map_or(0, |more| more.saturating_add(1)),
        };
        // The sprite's own value becomes the end that the tween leaves it at, and the record holds the other end.
        let from = self.at_clock().tweened(field);
        let arrives = repeat.is_some_and(|more| !yoyo || more % 2 == 0);
        let (own, other) = if arrives { (to, from) } else { (from, to) };
        self.set_own(field, own);
        let other_zw = [other.z, other.w];
        let other = if field == Tweened::Tint {
            [bytemuck::cast(Color::nearest(other)), 0]
        } else {
            [other.x, other.y].map(f32::to_bits)
        };
        let flags = abi::when(yoyo, abi::TWEEN_YOYO) | abi::when(!arrives, abi::TWEEN_FROM_OWN);
        let tween = TweenRecord { timing, other, ease: ease.index(), flags };
        let len = self.columns.len();
        self.columns.motions().set_tween(len, field, self.slot, DataTweenRecord { tween, other_zw });
        Ok(self)
    }

    /// Tweens the position from where the sprite is now, which may be part way through an earlier tween. The sprite's
    /// own position becomes the one that the tween ends on, or for an endless tween, the one that it starts from.
    pub fn tween_position(&mut self, to: impl Into<Vec2>, tween: impl Into<Tween>) -> Result<&mut Self> {
        self.tween(Tweened::Position, widened(to.into()), tween.into())
    }

    /// Tweens the scale, as [`Self::tween_position`] does the position. `to` means what it does for [`Self::scale_xy`],
    /// so for a [shape](crate::Shapes) it is the width and height.
    pub fn tween_scale(&mut self, to: impl Into<Vec2>, tween: impl Into<Tween>) -> Result<&mut Self> {
        self.tween(Tweened::Scale, widened(to.into()), tween.into())
    }

    /// Tweens the rotation, as [`Self::tween_position`] does the position. The sprite turns by the whole difference,
    /// and not by the shortest way.
    pub fn tween_rotation(&mut self, to: f32, tween: impl Into<Tween>) -> Result<&mut Self> {
        self.tween(Tweened::Rotation, Vec4::splat(to), tween.into())
    }

    /// Tweens the tint, as [`Self::tween_position`] does the position. Each end is weighted by its alpha, so a fade to
    /// or from [`Color::TRANSPARENT`] keeps its hue.
    pub fn tween_tint(&mut self, to: Color, tween: impl Into<Tween>) -> Result<&mut Self> {
        self.tween(Tweened::Tint, to.into(), tween.into())
    }

    /// Tweens the data for the sprite's material, as [`Self::tween_position`] does the position. Each of the four
    /// numbers goes its own way, so fade a flash to its own colour with no alpha.
    pub fn tween_data(&mut self, to: impl Into<Vec4>, tween: impl Into<Tween>) -> Result<&mut Self> {
        self.tween_data_at(0, to, tween)
    }

    /// As [`Self::tween_data`], for this place of the sprite's [stack](crate::Material::stack). Each place has a tween
    /// of its own.
    pub fn tween_data_at(&mut self, place: usize, to: impl Into<Vec4>, tween: impl Into<Tween>) -> Result<&mut Self> {
        check_place(place)?;
        self.tween(Tweened::Data(place), to.into(), tween.into())
    }

    /// What the sprite is showing and playing, as [`Scene::now`](crate::Scene::now) tells it.
    pub fn now(&self) -> SpriteNow {
        self.at_clock().now(self.clips)
    }

    /// The sprite's position at the scene's clock, including its tween and its flight, relative to its parent.
    pub fn position_now(&self) -> Vec2 {
        self.at_clock().position()
    }

    /// Starts a ballistic flight from where the sprite is now. `velocity` is in units a second, and `gravity` in units
    /// a second squared.
    pub fn launch(&mut self, velocity: impl Into<Vec2>, gravity: impl Into<Vec2>) -> &mut Self {
        let flown = self.at_clock().flown();
        let len = self.columns.len();
        let flight = FlightRecord {
            start: time::words(time::ticks(self.clock)),
            velocity: velocity.into().into(),
            gravity: gravity.into().into(),
        };
        let motions = self.columns.motions();
        motions.flights.set(len, self.slot, flight);
        // The distance flown so far moves into the sprite's own position, and into the other end of its tween.
        let mut tween = motions.moves.get(self.slot);
        if tween.timing.period != 0 {
            tween.other = (Vec2::from(tween.other.map(f32::from_bits)) + flown).to_array().map(f32::to_bits);
            motions.moves.set(len, self.slot, tween);
        }
        self.move_by(flown)
    }

    fn set_play(&mut self, play: PlayRecord) {
        let len = self.columns.len();
        self.columns.sampled.outdated = true;
        self.columns.motions().plays.set(len, self.slot, play);
    }

    /// Shows a flipbook in place of the sprite's own image, until [`Self::stop`] is called or the flipbook is removed.
    pub fn play(&mut self, play: impl Into<Play<FlipbookId>>) -> Result<&mut Self> {
        self.set_play(self.clips.start_flipbook(play.into(), time::ticks(self.clock))?);
        Ok(self)
    }

    /// Ends the sprite's tweens and flight where they have got to, and shows its own image again. A figure goes back to
    /// its rest pose, and keeps its overrides.
    pub fn stop(&mut self) -> &mut Self {
        self.stop_clip();
        let values = Tweened::ALL.map(|field| self.at_clock().tweened(field));
        let flown = self.at_clock().flown();
        let len = self.columns.len();
        let Some(motions) = &mut self.columns.motions else { return self };
        let Motion { links, particles, .. } = motions.get(self.slot);
        motions.set(len, self.slot, Motion { links, particles, ..Motion::default() });
        for (field, value) in Tweened::ALL.into_iter().zip(values) {
            self.set_own(field, value);
        }
        self.move_by(flown)
    }
}

/// A node that is borrowed for editing, from [`Scene::edit_node`](crate::Scene::edit_node). Each method does for the
/// node, and so for everything attached to it, what the [`SpriteMut`] method of the same name does.
pub struct NodeMut<'a>(pub(in crate::scene) SpriteMut<'a>);

impl std::fmt::Debug for NodeMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let position = self.position_now();
        f.debug_struct("NodeMut").field("position", &position).field("pose", &self.pose()).finish_non_exhaustive()
    }
}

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

    /// The node's position at the scene's clock, including its tween and its flight, relative to its parent.
    pub fn position_now(&self) -> Vec2 {
        self.0.position_now()
    }

    /// The node's own scale, rotation and height, without the effect of any animation.
    pub fn pose(&self) -> Pose {
        self.0.columns.poses[self.0.slot]
    }

    /// Animates the node's bones with a rig. What is attached to a bone follows the node itself while no rig is played,
    /// or if the rig lacks that bone.
    pub fn play(&mut self, play: impl Into<Play<RigId>>) -> Result<&mut Self> {
        self.0.set_play(self.0.clips.start_rig(play.into(), time::ticks(self.0.clock))?);
        Ok(self)
    }
}
