//! Seconds as the integer ticks that shaders see.

use crate::abi::{TICKS_PER_SECOND, Timing};
use crate::{Error, Result};
use std::time::Duration;

/// Rounds a time to the nearest tick.
pub fn ticks(clock: Duration) -> u64 {
    ((clock.as_nanos() * u128::from(TICKS_PER_SECOND) + 500_000_000) / 1_000_000_000) as u64
}

/// Splits ticks into two words, with the low word first.
pub fn words(ticks: u64) -> [u32; 2] {
    [ticks as u32, (ticks >> 32) as u32]
}

/// The ticks from a start, as [`words`] gave it, until `now`. They are negative before the start.
pub fn since([low, high]: [u32; 2], now: u64) -> i64 {
    now.wrapping_sub(u64::from(high) << 32 | u64::from(low)) as i64
}

/// Converts a length of time to at least one tick, so that a shader can divide by it. `what` names the value in the
/// error.
pub fn period(what: &str, seconds: impl Into<f64>) -> Result<u32> {
    let seconds = seconds.into();
    let ticks = (seconds * f64::from(TICKS_PER_SECOND)).round();
    if seconds > 0.0 && seconds <= 57_600.0 {
        Ok((ticks as u32).max(1))
    } else {
        Err(Error::Value(format!("{what} must be over 0 seconds and at most 16 hours, not {seconds}")))
    }
}

/// The tick that is this many seconds after `now`, or before it if they are negative. `what` names the value in the
/// error.
pub fn after(now: u64, what: &str, seconds: impl Into<f64>) -> Result<u64> {
    let seconds = seconds.into();
    if seconds.abs() < 1e12 {
        Ok(now.wrapping_add_signed((seconds * f64::from(TICKS_PER_SECOND)).round() as i64))
    } else {
        Err(Error::Value(format!("{what} must be a finite number of seconds, not {seconds}")))
    }
}

/// How far an animation has got.
pub struct Phase {
    /// The leg that is playing, counted from 0.
    pub leg: u64,
    pub ticks_into_leg: u32,
}

impl Timing {
    /// The last tick of the animation, or `u64::MAX` if it has no end. `None` if it has ended by `now`.
    pub(in crate::scene) fn last_tick(&self, now: u64) -> Option<u64> {
        let left = i128::from(self.period) * i128::from(self.legs) - i128::from(since(self.start, now)) - 1;
        if self.legs == 0 { Some(u64::MAX) } else { u64::try_from(left).ok().map(|left| now.saturating_add(left)) }
    }

    /// The tick that is playing at `now` of a clip with this period, which is that period once it has ended. The timing's
    /// own period has the playing speed in it, and the clip's has not.
    pub(in crate::scene) fn clip_tick(&self, period: u32, now: u64) -> u32 {
        let scaled = |phase: Phase| u64::from(phase.ticks_into_leg) * u64::from(period) / u64::from(self.period);
        self.phase(now).map_or(period, |phase| scaled(phase) as u32)
    }

    /// How far the animation has got at `now`, as `ticks.glsl` computes it. `None` once it has ended.
    pub(in crate::scene) fn phase(&self, now: u64) -> Option<Phase> {
        let elapsed = since(self.start, now).max(0) as u64;
        let leg = elapsed.checked_div(self.period.into()).filter(|&leg| self.legs == 0 || leg < self.legs.into())?;
        Some(Phase { leg, ticks_into_leg: (elapsed % u64::from(self.period)) as u32 })
    }
}
