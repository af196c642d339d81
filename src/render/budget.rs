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
    /// Whether the frame went over any budget.
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

/// The least time between two warnings about one budget.
const WARNING_INTERVAL: Duration = Duration::from_secs(5);

/// When each budget last warned. Each is limited on its own, so that one cannot drown another.
#[derive(Default)]
pub struct BudgetWarnings {
    draw_calls: Option<Instant>,
    upload_bytes: Option<Instant>,
    sprites: Option<Instant>,
    memory_bytes: Option<Instant>,
}

impl BudgetWarnings {
    /// Checks a frame against the budgets, and warns of those that it went over.
    pub fn check(&mut self, frame: u64, counters: &Counters, budgets: &Budgets) -> OverBudget {
        let over = |warned: &mut Option<Instant>, what: &str, used: u64, budget: Option<u64>| {
            let Some(budget) = budget.filter(|&budget| used > budget) else { return false };
            if warned.is_none_or(|warned| warned.elapsed() >= WARNING_INTERVAL) {
                *warned = Some(Instant::now());
                log::warn!("frame {frame} is over budget: {used} {what}, where {budget} are allowed");
            }
            true
        };
        OverBudget {
            draw_calls: over(&mut self.draw_calls, "draw calls", counters.draw_calls, budgets.draw_calls),
            upload_bytes: over(&mut self.upload_bytes, "bytes uploaded", counters.upload_bytes, budgets.upload_bytes),
            sprites: over(&mut self.sprites, "sprites", counters.sprites, budgets.sprites),
            memory_bytes: over(
                &mut self.memory_bytes,
                "bytes of memory",
                counters.memory_bytes(),
                budgets.memory_bytes,
            ),
        }
    }
}
