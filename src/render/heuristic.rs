//! Decides from finished frames whether occlusion is worth running, and in what rounds. Neither choice can change a
//! pixel.

use super::Culling;

pub const MAX_ROUNDS: usize = 3;

/// A round costs a pass over the whole grid, which fewer sprites than this do not repay.
const SMALLEST_ROUND: u32 = 256;
/// Occlusion rests after this many frames in a row in which it did not pay.
const PATIENCE: u32 = 2;
/// While it rests, one frame in this many tries it again.
const REST: u64 = 128;

/// How the visible sprites are split, counting from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounds {
    /// Where each round but the last ends. Zero is no round.
    ends: [u32; MAX_ROUNDS - 1],
}

impl Rounds {
    /// Each round's start and end. The last ends at `u32::MAX`.
    pub fn ranges(self) -> impl Iterator<Item = (u32, u32)> {
        let ends = self.ends.into_iter().filter(|&end| end > 0).chain([u32::MAX]);
        ends.scan(0, |start, end| Some((std::mem::replace(start, end), end)))
    }
}

/// What a finished frame showed. Costs are the GPU's estimates of drawing, in pixels.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub frame: u64,
    pub occluded: bool,
    pub visible: u32,
    pub drawn: u32,
    pub visible_cost: u64,
    pub drawn_cost: u64,
    pub pixels: u64,
}

#[derive(Default)]
pub struct OcclusionHeuristic {
    /// The first frame of this scene. Outcomes of earlier ones say nothing about it.
    since: Option<u64>,
    /// The last frame with occlusion.
    last: Option<Outcome>,
    misses: u32,
    next_try: u64,
    /// The cost of the visible sprites above which a rest ends early.
    wake_cost: u64,
}

impl OcclusionHeuristic {
    pub fn plan(&mut self, culling: Culling, frame: u64, sprites: u32) -> Option<Rounds> {
        self.since.get_or_insert(frame);
        match culling {
            Culling::View | Culling::Off => return None,
            Culling::Auto if self.misses >= PATIENCE && frame < self.next_try => return None,
            Culling::Auto | Culling::Occlusion => self.next_try = frame + REST,
        }
        // About as many of the nearest sprites cover the view as end up drawn, and twice that many leave few gaps.
        let (visible, ends) = match self.last {
            Some(Outcome { visible, drawn, .. }) => (visible, [drawn, drawn * 2]),
            None => (sprites, [sprites / 16, sprites / 4]),
        };
        let ends = [ends[0].max(SMALLEST_ROUND), ends[1].max(SMALLEST_ROUND * 4)];
        Some(Rounds { ends: ends.map(|end| if end + end / 2 < visible { end } else { 0 }) })
    }

    pub fn learn(&mut self, outcome: Outcome) {
        let Outcome { frame, visible_cost, drawn_cost, pixels, .. } = outcome;
        if self.since.is_none_or(|since| frame < since) {
            return;
        }
        let mut wake = false;
        if outcome.occluded {
            // The walks cost about a quarter of drawing what they walk, and the grid a quarter of filling the target.
            let paid = drawn_cost + visible_cost / 4 + pixels / 4 < visible_cost;
            self.misses = if paid { 0 } else { self.misses.saturating_add(1) };
            self.last = Some(outcome);
        } else {
            wake = visible_cost > self.wake_cost;
        }
        if wake {
            (self.next_try, self.last) = (0, None);
        }
        if wake || outcome.occluded {
            self.wake_cost = visible_cost + visible_cost / 4 + pixels / 4;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames, of `1..=frames`, that run occlusion when each has these visible and drawn costs.
    fn occluded(frames: u64, costs: impl Fn(u64) -> (u64, u64)) -> Vec<u64> {
        let mut payoff = OcclusionHeuristic::default();
        let tries = |&frame: &u64| {
            let occluded = payoff.plan(Culling::Auto, frame, 1000).is_some();
            let (visible_cost, drawn_cost) = costs(frame);
            payoff.learn(Outcome { frame, occluded, visible: 1000, drawn: 500, visible_cost, drawn_cost, pixels: 100 });
            occluded
        };
        (1..=frames).filter(tries).collect()
    }

    #[test]
    fn occlusion_runs_while_it_pays_and_rests_while_it_does_not() {
        assert_eq!(occluded(300, |_| (1000, 100)).len(), 300);
        assert_eq!(occluded(300, |_| (1000, 950)), [1, 2, 130, 258]);
    }

    #[test]
    fn a_busier_view_ends_the_rest_at_once() {
        assert_eq!(occluded(13, |frame| if frame < 10 { (1000, 950) } else { (9000, 950) }), [1, 2, 11, 12, 13]);
    }

    #[test]
    fn rounds_cover_every_sprite_once() {
        for sprites in [0, 300, 400, 2000, 500_000] {
            let ranges: Vec<_> =
                OcclusionHeuristic::default().plan(Culling::Occlusion, 1, sprites).unwrap().ranges().collect();
            assert_eq!((ranges[0].0, ranges[ranges.len() - 1].1), (0, u32::MAX));
            assert!(ranges.windows(2).all(|pair| pair[0].0 < pair[0].1 && pair[0].1 == pair[1].0), "{ranges:?}");
        }
    }
}
