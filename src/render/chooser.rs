//! Chooses the rasteriser for [`Raster::Auto`], from the times of finished frames. It reads no clock and no device.
//!
//! The *kept* rasteriser draws. In a *trial*, its *rival* draws a few frames instead, and takes its place if it is
//! clearly faster. Those frames are shown, and may differ by a level or two. Drawing them on the side would hide that,
//! but would make them cost both rasterisers, and a slow frame is easier to see. Trials are therefore never periodic:
//! there is one at the start, and another only when the load has changed much.

use crate::Raster;

/// The frames at the start of a timing that do not count. In them a driver compiles, and buffers grow.
const WARM_UP_FRAMES: usize = 2;
/// The frames of one timing. The median of those after the warm-up ignores two hitches, or the two further frames in
/// which occlusion has yet to back off.
const TIMING_FRAMES: usize = WARM_UP_FRAMES + 5;
/// The rival must take less than this share of the kept rasteriser's time, so that noise decides nothing.
const WINNING_SHARE: f64 = 0.9;
/// A trial ends early when two frames or more have all taken this many times as long as the kept rasteriser's.
const HOPELESS_FACTOR: f64 = 2.0;
/// A trial decides nothing if the sprites in view changed by this factor while it ran.
const UNFAIR_FACTOR: f64 = 1.5;
/// A choice is outdated once the sprites in view, or the pixels that they cover, have changed by this factor.
const LOAD_FACTOR: f64 = 2.0;
/// It is also outdated once the time has changed by this factor, as when opaque sprites turn translucent. This factor
/// is larger because a device's clock rate varies too.
const TIME_FACTOR: f64 = 3.0;
/// A choice must be outdated in this many timings in a row, so that a burst of particles starts no trial.
const OUTDATED_TIMINGS: u32 = 3;
/// So few sprites cost next to nothing. Adding them to a count keeps 3 sprites that become 9 from being a change.
const FEW_SPRITES: f64 = 1000.0;
/// The pause after the first trial. Each later one is twice as long, up to `LONGEST_PAUSE_MS`.
const FIRST_PAUSE_MS: f64 = 2000.0;
const LONGEST_PAUSE_MS: f64 = 32_000.0;
/// A frame counts for at least this much of a pause, since a fast one is still shown for about that long.
const SHOWN_MS: f64 = 1000.0 / 60.0;

/// How much the passes that are chosen for have to draw.
#[derive(Clone, Copy, Default)]
pub struct Load {
    /// The sprites in view.
    pub sprites: f64,
    /// The pixels of the targets, and those that the sprites cover.
    pub pixels: f64,
}

/// What a frame drew and how long it took, or what is typical of several.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub ms: f64,
    pub load: Load,
}

impl Timing {
    /// The median time and the mean load of some frames.
    fn typical(frames: &mut [Self]) -> Self {
        frames.sort_unstable_by(|a, b| a.ms.total_cmp(&b.ms));
        let mean = |of: fn(&Load) -> f64| frames.iter().map(|frame| of(&frame.load)).sum::<f64>() / frames.len() as f64;
        Self {
            ms: frames[frames.len() / 2].ms,
            load: Load { sprites: mean(|load| load.sprites), pixels: mean(|load| load.pixels) },
        }
    }

    fn sprites_differ(self, other: Self, factor: f64) -> bool {
        differ(self.load.sprites + FEW_SPRITES, other.load.sprites + FEW_SPRITES, factor)
    }

    fn is_far_from(self, other: Self) -> bool {
        self.sprites_differ(other, LOAD_FACTOR)
            || differ(self.load.pixels, other.load.pixels, LOAD_FACTOR)
            || differ(self.ms, other.ms, TIME_FACTOR)
    }
}

fn differ(a: f64, b: f64, factor: f64) -> bool {
    a.max(b) > a.min(b) * factor
}

#[derive(Clone, Copy, Default)]
enum State {
    /// The kept rasteriser is being timed for the first trial.
    #[default]
    Starting,
    /// The rival draws, and has to beat this timing of the kept rasteriser.
    Trial { to_beat: Timing },
    /// The kept rasteriser draws.
    Settled {
        /// Its timing when it was chosen, unless the last trial decided nothing.
        chosen_at: Option<Timing>,
        /// In how many timings in a row the choice has been outdated.
        outdated: u32,
        /// What is left of the pause in which no trial may start.
        pause_ms: f64,
    },
}

/// The choice of rasteriser for all of a renderer's passes that leave it open.
#[derive(Default)]
pub struct RasterChooser {
    keeps_tiled: bool,
    state: State,
    /// The frames of the timing that is under way are the first `frame_count` of these.
    frames: [Timing; TIMING_FRAMES],
    frame_count: usize,
    /// The length of the pause after the last trial.
    last_pause_ms: f64,
}

impl RasterChooser {
    /// The rasteriser for the next frame.
    pub fn raster(&self) -> Raster {
        let is_trial = matches!(self.state, State::Trial { .. });
        if self.keeps_tiled != is_trial { Raster::Tiled } else { Raster::Indirect }
    }

    /// Whether the first trial is over, and no other is under way.
    pub fn is_settled(&self) -> bool {
        matches!(self.state, State::Settled { .. })
    }

    /// Takes in a finished frame, for which [`Self::raster`] had given `raster`.
    pub fn learn(&mut self, raster: Raster, frame: Timing) {
        // Frames that were in flight when the rasteriser changed say nothing about the new one.
        if raster != self.raster() {
            return;
        }
        self.frames[self.frame_count] = frame;
        self.frame_count += 1;
        let frames = &mut self.frames[..self.frame_count];
        match &mut self.state {
            State::Settled { pause_ms, .. } => *pause_ms -= frame.ms.max(SHOWN_MS),
            &mut State::Trial { to_beat } => {
                let is_hopeless = frames.iter().all(|frame| frame.ms > to_beat.ms * HOPELESS_FACTOR);
                if is_hopeless && frames.len() >= 2 {
                    return self.end_trial(to_beat, frame);
                }
            }
            State::Starting => {}
        }
        if frames.len() == TIMING_FRAMES {
            let timing = Timing::typical(&mut frames[WARM_UP_FRAMES..]);
            self.end_timing(timing);
        }
    }

    fn end_timing(&mut self, timing: Timing) {
        self.frame_count = 0;
        match &mut self.state {
            State::Starting => self.state = State::Trial { to_beat: timing },
            &mut State::Trial { to_beat } => self.end_trial(to_beat, timing),
            State::Settled { chosen_at, outdated, pause_ms } => {
                *outdated =
                    if chosen_at.is_none_or(|chosen_at| timing.is_far_from(chosen_at)) { *outdated + 1 } else { 0 };
                if *outdated >= OUTDATED_TIMINGS && *pause_ms <= 0.0 {
                    self.state = State::Trial { to_beat: timing };
                }
            }
        }
    }

    fn end_trial(&mut self, kept: Timing, rival: Timing) {
        let is_fair = !rival.sprites_differ(kept, UNFAIR_FACTOR);
        let rival_wins = is_fair && rival.ms < kept.ms * WINNING_SHARE;
        self.keeps_tiled ^= rival_wins;
        self.frame_count = 0;
        self.last_pause_ms = (self.last_pause_ms * 2.0).clamp(FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
        let chosen_at = is_fair.then_some(if rival_wins { rival } else { kept });
        self.state = State::Settled { chosen_at, outdated: 0, pause_ms: self.last_pause_ms };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::VecDeque;

    /// What a made-up frame takes on each rasteriser, and how many sprites it has.
    #[derive(Clone, Copy)]
    struct MadeUp {
        indirect_ms: f64,
        tiled_ms: f64,
        sprites: f64,
    }

    const DENSE: MadeUp = MadeUp { indirect_ms: 4.0, tiled_ms: 1.0, sprites: 500_000.0 };
    const SPARSE: MadeUp = MadeUp { indirect_ms: 1.0, tiled_ms: 1.5, sprites: 5000.0 };

    /// The frames, counted from 0, in which the rasteriser changes when `in_flight` frames are recorded ahead. It
    /// starts as the indirect one, so after an odd number of changes it is the tiled one.
    fn changes(frames: usize, in_flight: usize, mut scene: impl FnMut(usize) -> MadeUp) -> Vec<usize> {
        let mut chooser = RasterChooser::default();
        let mut unfinished = VecDeque::new();
        let mut last = Raster::Indirect;
        let changes = |&frame: &usize| {
            let (raster, MadeUp { indirect_ms, tiled_ms, sprites }) = (chooser.raster(), scene(frame));
            let ms = if raster == Raster::Tiled { tiled_ms } else { indirect_ms };
            unfinished.push_back((raster, Timing { ms, load: Load { sprites, pixels: 2e6 + sprites * 100.0 } }));
            if let Some((raster, timing)) = (unfinished.len() == in_flight).then(|| unfinished.pop_front()).flatten() {
                chooser.learn(raster, timing);
            }
            std::mem::replace(&mut last, raster) != raster
        };
        (0..frames).filter(changes).collect()
    }

    #[test]
    fn the_faster_is_kept_for_good_after_one_trial() {
        assert_eq!(changes(100_000, 1, |_| DENSE), [7]);
        assert_eq!(changes(100_000, 2, |_| DENSE), [8]);
        assert_eq!(changes(100_000, 1, |_| SPARSE), [7, 14]);
        assert_eq!(changes(100_000, 2, |_| SPARSE), [8, 16]);
    }

    #[test]
    fn a_narrow_lead_changes_nothing_and_noise_starts_no_trial() {
        assert_eq!(changes(1000, 1, |_| MadeUp { tiled_ms: 0.95, ..SPARSE }), [7, 14]);
        let mut rng = fastrand::Rng::with_seed(1);
        let mut noisy = || (0.7 + 0.6 * rng.f64()) * if rng.u32(..50) == 0 { 20.0 } else { 1.0 };
        let changes = changes(100_000, 2, |_| MadeUp { indirect_ms: noisy(), tiled_ms: noisy(), ..SPARSE });
        assert!(changes.iter().all(|&frame| frame <= 16), "{changes:?}");
    }

    #[test]
    fn a_far_slower_rival_gets_two_frames_but_a_slow_first_frame_is_forgiven() {
        assert_eq!(changes(1000, 1, |_| MadeUp { tiled_ms: 10.0, ..SPARSE }), [7, 9]);
        assert_eq!(changes(1000, 1, |frame| MadeUp { tiled_ms: if frame == 7 { 900.0 } else { 1.0 }, ..DENSE }), [7]);
        let hitches = |frame| MadeUp { indirect_ms: if frame < 4 { 900.0 } else { 1.0 }, ..SPARSE };
        assert_eq!(changes(1000, 1, hitches), [7, 14]);
    }

    #[test]
    fn a_lasting_change_of_load_brings_a_trial_and_a_burst_does_not() {
        assert_eq!(changes(5000, 1, |frame| if frame < 700 { SPARSE } else { DENSE }), [7, 14, 721]);
        assert_eq!(changes(5000, 1, |frame| if frame < 700 { DENSE } else { SPARSE }), [7, 721]);
        assert_eq!(changes(5000, 1, |frame| if frame % 500 < 490 { SPARSE } else { DENSE }), [7, 14]);
        assert_eq!(changes(5000, 1, |frame| MadeUp { sprites: (frame / 10) as f64, ..SPARSE }), [7, 14]);
    }

    #[test]
    fn so_does_a_great_change_of_time_under_the_same_load() {
        let smoke = MadeUp { indirect_ms: 8.0, tiled_ms: 12.0, ..DENSE };
        assert_eq!(changes(5000, 1, |frame| if frame < 700 { DENSE } else { smoke }), [7, 721]);
    }

    #[test]
    fn a_trial_during_which_the_scene_changed_is_held_again() {
        let emptied = MadeUp { indirect_ms: 0.1, tiled_ms: 0.15, sprites: 10.0 };
        assert_eq!(changes(5000, 1, |frame| if frame < 7 { SPARSE } else { emptied }), [7, 14, 140, 147]);
    }

    #[test]
    fn trials_grow_rare_under_a_load_that_never_rests() {
        let changes = changes(36_000, 2, |frame| if frame / 50 % 2 == 0 { SPARSE } else { DENSE });
        // Ten minutes have room for five growing pauses and 17 of the longest, and a trial makes two changes at most.
        assert!((10..=2 * 22).contains(&changes.len()), "{changes:?}");
    }
}
