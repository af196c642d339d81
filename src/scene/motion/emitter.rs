//! Particle emitters. Each particle is a pure function of its emitter's seed and the clock.

use super::time;
use crate::abi::{self, EmitterRecord, Timing};
use crate::scene::store::column::Column;
use crate::scene::store::streams::Motions;
use crate::scene::{BatchId, Color, FlipbookId, GroupId, Scene, Sprite};
use crate::{Error, Result, limits};
use glam::Vec2;
use std::f32::consts::TAU;

/// Where particles start, around the position of their emitter's sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Spawn {
    /// Exactly at that position.
    #[default]
    Point,
    /// In a rectangle of this size. A rectangle with no height is a line.
    Rect(Vec2),
    /// In a disc of this radius.
    Disc(f32),
    /// Between an inner and an outer radius.
    Ring(f32, f32),
}

/// A source of particles, for [`Scene::add_emitter`]. Each pair of numbers is the least and the greatest value of a
/// range, from which each particle picks at random.
///
/// ```
/// # use throng::{Color, Emitter, Group, Scene};
/// # let mut scene = Scene::new();
/// # let group = scene.add_group(Group::new());
/// let spark = scene.shapes()?.disc(1.5).at([160.0, 90.0]);
/// let blast = Emitter::burst(spark, 300).life([0.4, 0.9]).speed([20.0, 140.0]);
/// let blast = blast.colors([Color::WHITE, Color::TRANSPARENT]);
/// let batch = scene.add_emitter(group, &blast)?;
/// scene.remove_after(batch, 0.9)?;
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// The sprite that each particle starts as.
    pub sprite: Sprite,
    /// How many releases there are in a second. The first release comes as the emitter starts.
    pub rate: f32,
    /// How many particles each release has.
    pub burst: u32,
    /// How many releases there are, or `None` for no end.
    pub releases: Option<u32>,
    /// The seconds before the first release. With a negative delay, the emitter has been running for that long.
    pub delay: f32,
    /// The seed of the random numbers.
    pub seed: u32,
    /// Where particles start.
    pub spawn: Spawn,
    /// How long a particle lives, in seconds.
    pub life: [f32; 2],
    /// A particle's speed at its start, in units a second.
    pub speed: [f32; 2],
    /// A particle's direction at its start, in radians from the x axis.
    pub direction: [f32; 2],
    /// The acceleration of all particles, in units a second squared.
    pub gravity: Vec2,
    /// The radians that are added to the sprite's rotation at a particle's start.
    pub rotation: [f32; 2],
    /// How fast a particle turns, in radians a second.
    pub spin: [f32; 2],
    /// A factor of the sprite's scale, which a particle keeps for its whole life.
    pub scale: [f32; 2],
    /// One to four further factors of a particle's scale, spread evenly over its life.
    pub sizes: Vec<f32>,
    /// One to four factors of a particle's tint, spread evenly over its life. Each is weighted by its alpha, so a
    /// transparent one only fades its neighbours.
    pub colors: Vec<Color>,
    /// A flipbook that each particle plays once over its life.
    pub flipbook: Option<FlipbookId>,
}

impl Emitter {
    /// An endless stream of particles. Until that is changed, each stands still and lives for a second.
    pub fn stream(sprite: Sprite, per_second: f32) -> Self {
        Self {
            sprite,
            rate: per_second,
            burst: 1,
            releases: None,
            delay: 0.0,
            seed: 0,
            spawn: Spawn::Point,
            life: [1.0; 2],
            speed: [0.0; 2],
            direction: [0.0, TAU],
            gravity: Vec2::ZERO,
            rotation: [0.0; 2],
            spin: [0.0; 2],
            scale: [1.0; 2],
            sizes: vec![1.0],
            colors: vec![Color::WHITE],
            flipbook: None,
        }
    }

    /// One release of `count` particles. Until that is changed, each stands still and lives for a second.
    pub fn burst(sprite: Sprite, count: u32) -> Self {
        Self { burst: count, releases: Some(1), ..Self::stream(sprite, 1.0) }
    }

    /// Makes the emitter release without end, this many seconds apart.
    #[must_use]
    pub fn every(self, seconds: f32) -> Self {
        Self { rate: seconds.recip(), releases: None, ..self }
    }

    builders! {
        /// Makes the emitter end after this many releases.
        releases(count: u32) => releases = Some(count);
        /// Sets the seconds before the first release.
        delay(seconds: f32) => delay = seconds;
        /// Sets the seed of the random numbers.
        seed(seed: u32) => seed = seed;
        /// Sets where particles start.
        spawn(spawn: Spawn) => spawn = spawn;
        /// Sets the range of lifetimes, in seconds.
        life(seconds: [f32; 2]) => life = seconds;
        /// Sets the range of starting speeds, in units a second.
        speed(speed: [f32; 2]) => speed = speed;
        /// Sets the range of starting directions, in radians from the x axis.
        direction(radians: [f32; 2]) => direction = radians;
        /// Sets the acceleration, in units a second squared.
        gravity(gravity: impl Into<Vec2>) => gravity = gravity.into();
        /// Sets the range of starting rotations, in radians.
        rotation(radians: [f32; 2]) => rotation = radians;
        /// Sets the range of spins, in radians a second.
        spin(radians: [f32; 2]) => spin = radians;
        /// Sets the range of factors of the sprite's scale.
        scale(scale: [f32; 2]) => scale = scale;
        /// Sets one to four factors of a particle's scale, spread evenly over its life.
        sizes(sizes: impl Into<Vec<f32>>) => sizes = sizes.into();
        /// Sets one to four factors of a particle's tint, spread evenly over its life.
        colors(colors: impl Into<Vec<Color>>) => colors = colors.into();
        /// Sets the flipbook that each particle plays once over its life.
        flipbook(flipbook: FlipbookId) => flipbook = Some(flipbook);
    }

    /// Checks the emitter, and makes its record for the device, starting at the scene's clock.
    fn record(&self, scene: &Scene) -> Result<EmitterRecord> {
        let Self { rate, burst, releases, life, speed, direction, rotation, spin, scale, seed, .. } = *self;
        let size_count = self.sizes.len();
        let color_count = self.colors.len();
        if !(rate.is_normal() && rate > 0.0) || burst == 0 || releases == Some(0) {
            return Err(Error::Value(format!(
                "an emitter needs a rate, burst and releases over 0, not {rate}, {burst} and {releases:?}"
            )));
        }
        if !(1..=4).contains(&size_count) || !(1..=4).contains(&color_count) {
            return Err(Error::Size(format!(
                "an emitter needs 1 to 4 sizes and colours, not {size_count} and {color_count}"
            )));
        }
        life.iter().try_for_each(|&seconds| time::period("a particle's life", seconds).map(drop))?;
        let longest = f64::from(life[0].max(life[1]));
        // `kept` is how many releases can be alive at once. A lone release needs no room for later ones.
        let (rate, kept) = if releases == Some(1) {
            (longest.recip(), 1.0)
        } else {
            (rate.into(), (longest * f64::from(rate) - 1e-4).ceil().max(1.0))
        };
        let room = releases.map_or(kept, |count| kept.min(count.into()));
        Error::check_limit("sprites", (room * f64::from(burst)) as usize, limits::SPRITES)?;
        Error::check_limit("releases in a particle's life", kept as usize, 1 << 30)?;
        let timing = Timing {
            start: time::words(time::after(scene.ticks(), "a delay", self.delay)?),
            period: time::period("the time between an emitter's releases", kept / rate)?,
            legs: releases.map_or(0, |count| (count / kept as u32).saturating_add(2)),
        };
        let (shape, extent) = match self.spawn {
            Spawn::Point => (abi::SPAWN_RECT, [0.0; 2]),
            Spawn::Rect(size) => (abi::SPAWN_RECT, size.into()),
            Spawn::Disc(radius) => (0, [0.0, radius]),
            Spawn::Ring(inner, outer) => (0, [inner, outer]),
        };
        // The record counts flipbooks from 1, and has 0 for none.
        let clip = self.flipbook.map(|id| scene.clips.record(id.0, "flipbook").map(|_| id.0.index + 1));
        Ok(EmitterRecord {
            sizes: std::array::from_fn(|stop| self.sizes[stop.min(size_count - 1)]),
            colors: std::array::from_fn(|stop| bytemuck::cast(self.colors[stop.min(color_count - 1)])),
            gravity: self.gravity.into(),
            kept: kept as u32,
            releases: releases.unwrap_or(0),
            size_count: size_count as u32,
            color_count: color_count as u32,
            clip: clip.transpose()?.unwrap_or(0),
            generation: self.flipbook.map_or(0, |id| id.0.generation()),
            pad: 0,
            more_pad: [0; 2],
            timing,
            extent,
            life,
            speed,
            direction,
            rotation,
            spin,
            scale,
            burst,
            seed,
            flags: shape | abi::when(room < kept, abi::EMITTER_FEW),
        })
    }
}

/// The scene's emitter table.
#[derive(Default)]
pub struct Emitters {
    pub records: Column<EmitterRecord>,
    /// The indices of the records whose batches have been removed.
    pub free: Vec<u32>,
}

impl Motions {
    /// The index in the emitter table of a slot's emitter, if the slot is a particle.
    #[inline]
    pub fn particle_emitter(&self, slot: usize) -> Option<u32> {
        // The stream counts emitters from 1, and has 0 for none.
        let [emitter, _number] = self.particles.get(slot);
        emitter.checked_sub(1)
    }
}

impl Scene {
    /// Adds an emitter, which starts now, as a batch of as many sprites as can be alive at once. Later particles are in
    /// front. To move the emitter with all its particles, attach the batch to a node.
    pub fn add_emitter(&mut self, group: GroupId, emitter: &Emitter) -> Result<BatchId> {
        let record = emitter.record(self)?;
        let room = record.kept.min(emitter.releases.unwrap_or(u32::MAX));
        let batch = self.add_batch(group, std::iter::repeat_n(emitter.sprite, (room * record.burst) as usize))?;
        let index = self.emitters.free.pop().unwrap_or(self.emitters.records.len() as u32);
        self.emitters.records.put(index as usize, record);
        let range = &mut self.batches[batch.0.index];
        range.emitter = Some(index);
        let columns = &mut self.groups.touch(group.0.index).columns;
        columns.sampled.outdated |= emitter.flipbook.is_some();
        let len = columns.len();
        let particles = columns.motions().particles.require(len).edit_range(range.slots());
        for (particle, number) in particles.iter_mut().zip(0..) {
            *particle = [index + 1, number];
        }
        Ok(batch)
    }

    /// Stops an emitter's releases, and returns the seconds after which its last particle will have died.
    pub fn stop_emitter(&mut self, batch: BatchId) -> Result<f32> {
        let index =
            self.batch_range(batch)?.emitter.ok_or_else(|| Error::WrongKind("the batch is not an emitter".into()))?;
        let now = self.ticks();
        let record = self.emitters.records.edit(index as usize);
        let elapsed = i128::from(time::since(record.timing.start, now));
        let released = (elapsed * i128::from(record.kept)).div_euclid(record.timing.period.into()) + 1;
        match u32::try_from(released).ok().filter(|&released| released > 0) {
            Some(released) if record.releases == 0 || released < record.releases => {
                record.releases = released;
                record.timing.legs = (released / record.kept).saturating_add(2);
            }
            Some(_) => {}
            // The emitter has not begun, or has released more than can be counted, so it ends at once.
            None => record.life = [0.0; 2],
        }
        Ok(record.life[0].max(record.life[1]))
    }
}
