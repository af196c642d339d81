//! The columns of a group's animations.

use crate::abi::{FlightRecord, PlayRecord, TweenRecord};
use crate::scene::column::AnyColumn;
use crate::scene::optional::Optional;

pub const MOTION_STREAMS: usize = 8;

/// In each, a zeroed slot does nothing.
#[derive(Default)]
pub struct Motions {
    /// Of position, scale, rotation and tint.
    pub tweens: [Optional<TweenRecord>; 4],
    pub flights: Optional<FlightRecord>,
    pub plays: Optional<PlayRecord>,
    pub particles: Optional<[u32; 2]>,
    pub links: Optional<[u32; 2]>,
}

/// One slot of them all.
#[derive(Default)]
pub struct Motion {
    tweens: [TweenRecord; 4],
    flight: FlightRecord,
    play: PlayRecord,
    link: [u32; 2],
}

impl Motions {
    /// In the order of the `SOURCE_` flags.
    pub fn streams(&mut self) -> [Option<&mut dyn AnyColumn>; MOTION_STREAMS] {
        let Self { tweens: [moves, grows, turns, fades], flights, plays, particles, links } = self;
        [moves.any(), grows.any(), turns.any(), fades.any(), flights.any(), plays.any(), particles.any(), links.any()]
    }

    /// Adds a slot that does nothing.
    pub fn grow(&mut self) {
        self.streams().into_iter().flatten().for_each(AnyColumn::push_zero);
    }

    /// All but being a particle, which a sprite with a handle never is.
    pub fn get(&self, slot: usize) -> Motion {
        let tweens = self.tweens.each_ref().map(|column| column.get(slot));
        Motion { tweens, flight: self.flights.get(slot), play: self.plays.get(slot), link: self.links.get(slot) }
    }

    pub fn set(&mut self, len: usize, slot: usize, motion: Motion) {
        self.tweens.iter_mut().zip(motion.tweens).for_each(|(column, tween)| column.set(len, slot, tween));
        self.flights.set(len, slot, motion.flight);
        self.plays.set(len, slot, motion.play);
        self.links.set(len, slot, motion.link);
    }
}
