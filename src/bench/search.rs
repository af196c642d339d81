//! Finds the most sprites that hold a frame rate.

use crate::{Result, limits};

/// The search ends when it has the answer within this fraction.
const PRECISION: f64 = 0.05;

/// The most sprites whose frames take at most `limit_ms`, within 5%, with what `measure` returned for them. `None`
/// if even one sprite is too slow. `measure` returns a frame time in milliseconds and anything else.
pub fn most_that_hold<T>(
    limit_ms: f64,
    mut measure: impl FnMut(usize) -> Result<(f64, T)>,
) -> Result<Option<(usize, T)>> {
    let mut best = None;
    let mut too_many = limits::SPRITES + 1;
    let mut count = 1024;
    loop {
        let (ms, result) = measure(count)?;
        if ms <= limit_ms {
            best = Some((count, result));
        } else {
            too_many = count;
        }
        let held = best.as_ref().map_or(0, |&(held, _)| held);
        if too_many - held <= ((held as f64 * PRECISION) as usize).max(1) {
            return Ok(best);
        }
        // The count grows fourfold until it fails, so that no trial is far slower than the limit. The gap is then
        // bisected.
        count = match held {
            0 => (count / 8).max(1),
            _ if too_many > limits::SPRITES => (count * 4).min(limits::SPRITES),
            _ => ((held as f64 * too_many as f64).sqrt() as usize).max(held + 1),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_lands_just_under_the_true_count() {
        for truth in [0, 1, 5, 1024, 77_777, 9_000_000, usize::MAX] {
            let mut trials = 0;
            let found = most_that_hold(1.0, |count| {
                trials += 1;
                Ok((count as f64 / truth as f64, ()))
            });
            let found = found.unwrap().map_or(0, |(count, ())| count);
            let truth = truth.min(limits::SPRITES);
            assert!(found <= truth && found as f64 >= truth as f64 / 1.05, "{found} for {truth}");
            assert!(trials <= 16, "{trials} trials for {truth}");
        }
    }
}
