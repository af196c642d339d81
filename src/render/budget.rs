//! Limits that a user sets, and the warnings for going over them.

use super::Counters;
use std::time::{Duration, Instant};

/// Limits for one frame. A frame that goes over one is still drawn: it is flagged in its [`Stats`](crate::Stats),
/// counted in the [`Totals`](crate::Totals), and reported through the `log` crate at most once in five seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budgets {
    /// Draw calls.
    pub draw_calls: Option<u64>,
    /// Bytes sent to the device.
    pub upload_bytes: Option<u64>,
    /// Sprites in the scene.
    pub sprites: Option<u64>,
    /// Bytes of buffers, textures and targets together.
    pub memory_bytes: Option<u64>,
}

/// Which of the [`Budgets`] a frame went over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct OverBudget {
    /// Draw calls.
    pub draw_calls: bool,
    /// Bytes sent to the device.
    pub upload_bytes: bool,
    /// Sprites in the scene.
    pub sprites: bool,
    /// Device memory.
    pub memory_bytes: bool,
}

impl OverBudget {
    /// Whether it went over any.
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

const QUIET: Duration = Duration::from_secs(5);

/// Checks frames against budgets. Each budget warns at its own limited rate, so that one cannot drown another.
#[derive(Default)]
pub struct Watch {
    warned: [Option<Instant>; 4],
}

impl Watch {
    pub fn check(&mut self, frame: u64, counters: &Counters, budgets: &Budgets) -> OverBudget {
        let mut over = |index: usize, what: &str, used: u64, budget: Option<u64>| {
            let Some(budget) = budget.filter(|&budget| used > budget) else { return false };
            if self.warned[index].is_none_or(|warned| warned.elapsed() >= QUIET) {
                self.warned[index] = Some(Instant::now());
                log::warn!("frame {frame} is over budget: {used} {what}, where {budget} are allowed");
            }
            true
        };
        OverBudget {
            draw_calls: over(0, "draw calls", counters.draw_calls, budgets.draw_calls),
            upload_bytes: over(1, "bytes uploaded", counters.upload_bytes, budgets.upload_bytes),
            sprites: over(2, "sprites", counters.sprites, budgets.sprites),
            memory_bytes: over(3, "bytes of memory", counters.memory_bytes(), budgets.memory_bytes),
        }
    }
}
