//! How much of the users' compute steps one submission may take.
//!
//! A driver resets the device when a submission runs for about two seconds, and what a step costs cannot be read off
//! its code. So the allowance starts small, and follows the time that the device is measured to take.

use std::time::Duration;

/// What a submission's steps should take. It leaves room for a step that becomes twenty times as slow.
const TARGET_TIME: Duration = Duration::from_millis(100);
/// The allowance before anything is measured.
const FIRST_ALLOWANCE: u64 = 1 << 16;
/// The least that the allowance falls to. Fewer sprites than this would leave most of a device idle, and take no less
/// time.
const LEAST_ALLOWANCE: u64 = 1 << 12;
/// The allowance on a device without timestamps, where a frame's steps are never measured.
const UNMEASURED_ALLOWANCE: u64 = 1 << 22;
/// The greatest factor by which one measurement raises the allowance.
const MOST_GROWTH: u64 = 8;

/// An allowance of work, in sprites stepped.
pub struct Pace {
    allowance: u64,
}

impl Pace {
    /// The pace for shaders that have not run yet. If they will never be `measured`, the allowance is fixed and
    /// generous.
    pub fn new(measured: bool) -> Self {
        Self { allowance: if measured { FIRST_ALLOWANCE } else { UNMEASURED_ALLOWANCE } }
    }

    pub fn allowance(&self) -> u64 {
        self.allowance
    }

    /// Adjusts the allowance, given that `work` took this long.
    pub fn learn(&mut self, work: u64, took: Duration) {
        let fits = (work as f64 * TARGET_TIME.div_duration_f64(took)) as u64;
        // A little work takes longer than its share, so only an overrun lowers the allowance.
        let at_least = if took > TARGET_TIME { LEAST_ALLOWANCE } else { self.allowance };
        self.allowance = fits.min(work.saturating_mul(MOST_GROWTH)).max(at_least);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of each of some submissions that take their whole allowance, at this cost for each sprite.
    fn times(pace: &mut Pace, nanoseconds: u64) -> Vec<Duration> {
        let submit = |_| {
            let (work, took) = (pace.allowance(), Duration::from_nanos(pace.allowance() * nanoseconds));
            pace.learn(work, took);
            took
        };
        (0..8).map(submit).collect()
    }

    #[test]
    fn submissions_rise_to_the_target_and_fall_back_when_steps_get_slower() {
        let mut pace = Pace::new(true);
        let rising = times(&mut pace, 2);
        assert!(rising.iter().all(|&took| took <= TARGET_TIME) && rising[7] > TARGET_TIME * 9 / 10, "{rising:?}");
        let falling = times(&mut pace, 20);
        assert!(falling[0] > TARGET_TIME * 9 && falling[1..].iter().all(|&took| took <= TARGET_TIME), "{falling:?}");
    }

    #[test]
    fn a_light_frame_neither_lowers_the_allowance_nor_raises_it_far() {
        let mut pace = Pace::new(true);
        pace.learn(1000, Duration::from_millis(5));
        assert_eq!(pace.allowance(), FIRST_ALLOWANCE);
        pace.learn(FIRST_ALLOWANCE, Duration::ZERO);
        assert_eq!(pace.allowance(), FIRST_ALLOWANCE * MOST_GROWTH);
    }
}
