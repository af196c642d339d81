//! Decides from finished frames whether occlusion is worth running, and in what rounds. Neither choice can change a
//! pixel.

use super::Culling;
use std::ops::Range;

pub const MAX_ROUNDS: usize = 3;

/// A round costs a pass over the whole grid, which fewer sprites than this do not repay.
const SMALLEST_ROUND: u32 = 256;
/// Occlusion backs off after this many frames in a row in which it did not pay.
const MISSES_BEFORE_BACK_OFF: u32 = 2;
/// While occlusion is backed off, one frame in this many tries it again.
const BACK_OFF_FRAMES: u64 = 128;

/// How the visible sprites are split, counting from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounds {
    /// Where each round but the last ends. A round that ends at zero is left out.
    ends: [u32; MAX_ROUNDS - 1],
}

impl Rounds {
    /// The ranks that each round takes. The last ends at `u32::MAX`.
    pub fn ranges(self) -> impl Iterator<Item = Range<u32>> {
        let ends = self.ends.into_iter().filter(|&end| end > 0).chain([u32::MAX]);
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
    }
}

/// What one pass of a finished frame showed. Costs are the GPU's estimates of drawing, in pixels.
#[derive(Clone, Copy)]
pub struct PassOutcome {
    pub frame: u64,
    pub occluded: bool,
    pub visible: u32,
    pub drawn: u32,
    pub visible_cost: u64,
    pub drawn_cost: u64,
    pub pixels: u64,
    /// As `abi::Counts::last_lap`.
    pub last_lap: u32,
}

/// What has been learnt about one pass.
#[derive(Default)]
pub struct OcclusionHeuristic {
    /// The first frame of this scene. Outcomes of earlier ones say nothing about it.
    since: Option<u64>,
    /// The last frame with occlusion.
    last: Option<PassOutcome>,
    /// In how many frames in a row occlusion has not paid.
    misses: u32,
    /// The frame in which a back-off ends.
    next_try: u64,
    /// The cost of the visible sprites above which a back-off ends early.
    retry_cost: u64,
}

impl OcclusionHeuristic {
    /// The rounds of occlusion for this frame, or `None` if it is not to run.
    pub fn plan(&mut self, culling: Culling, frame: u64, sprites: u32) -> Option<Rounds> {
        self.since.get_or_insert(frame);
        match culling {
            Culling::View | Culling::Off => return None,
            Culling::Auto if self.misses >= MISSES_BEFORE_BACK_OFF && frame < self.next_try => return None,
            Culling::Auto | Culling::Occlusion => self.next_try = frame + BACK_OFF_FRAMES,
        }
        // The first round takes as many sprites as were last drawn, since about that many cover the view. Twice as many
        // leave few gaps.
        let (visible, ends) = match self.last {
            Some(PassOutcome { visible, drawn, .. }) => (visible, [drawn, drawn * 2]),
            None => (sprites, [sprites / 16, sprites / 4]),
        };
        let ends = [ends[0].max(SMALLEST_ROUND), ends[1].max(SMALLEST_ROUND * 4)];
        Some(Rounds { ends: ends.map(|end| if end + end / 2 < visible { end } else { 0 }) })
    }

    /// Takes in the outcome of a finished frame.
    pub fn learn(&mut self, outcome: PassOutcome) {
        let PassOutcome { frame, visible_cost, drawn_cost, pixels, .. } = outcome;
        if self.since.is_none_or(|since| frame < since) {
            return;
        }
        let mut is_busier = false;
        if outcome.occluded {
            // The walks cost about a quarter of drawing what they walk, and the grid a quarter of filling the target.
            let paid = drawn_cost + visible_cost / 4 + pixels / 4 < visible_cost;
            self.misses = if paid { 0 } else { self.misses.saturating_add(1) };
            self.last = Some(outcome);
        } else {
            is_busier = visible_cost > self.retry_cost;
        }
        if is_busier {
            self.next_try = 0;
            self.last = None;
        }
        if is_busier || outcome.occluded {
            self.retry_cost = visible_cost + visible_cost / 4 + pixels / 4;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames, of `1..=frames`, that run occlusion when each has these visible and drawn costs.
    fn occluded(frames: u64, costs: impl Fn(u64) -> (u64, u64)) -> Vec<u64> {
        let mut heuristic = OcclusionHeuristic::default();
        let tries = |&frame: &u64| {
            let occluded = heuristic.plan(Culling::Auto, frame, 1000).is_some();
            let (visible_cost, drawn_cost) = costs(frame);
            heuristic.learn(PassOutcome {
                frame,
                occluded,
                visible: 1000,
                drawn: 500,
                visible_cost,
                drawn_cost,
                pixels: 100,
                last_lap: 0,
            });
            occluded
        };
        (1..=frames).filter(tries).collect()
    }

    #[test]
    fn occlusion_runs_while_it_pays_and_backs_off_while_it_does_not() {
        assert_eq!(occluded(300, |_| (1000, 100)).len(), 300);
        assert_eq!(occluded(300, |_| (1000, 950)), [1, 2, 130, 258]);
    }

    #[test]
    fn a_busier_view_ends_the_back_off_at_once() {
        assert_eq!(occluded(13, |frame| if frame < 10 { (1000, 950) } else { (9000, 950) }), [1, 2, 11, 12, 13]);
    }

    #[test]
    fn rounds_cover_every_sprite_once() {
        for sprites in [0, 300, 400, 2000, 500_000] {
            let ranges: Vec<_> =
                OcclusionHeuristic::default().plan(Culling::Occlusion, 1, sprites).unwrap().ranges().collect();
            assert_eq!((ranges[0].start, ranges[ranges.len() - 1].end), (0, u32::MAX));
            assert!(
                ranges.windows(2).all(|pair| pair[0].start < pair[0].end && pair[0].end == pair[1].start),
                "{ranges:?}"
            );
        }
    }
}
