//! Chooses an animation's samples: probes are added until mixing neighbours is close enough, and then those are
//! dropped that the others make up for.

use super::probe::{self, Baker, Probe};
use super::times::Stop;
use crate::{Error, Result, abi};

/// A gap is split while mixing its ends puts a vertex farther off than this share of the figure's height.
const SPLIT_ERROR: f32 = 0.001;
/// Probes are dropped while the rest put no vertex farther off than this share of the figure's height.
const DROP_ERROR: f32 = 0.001;
/// Where a gap is probed. A curve that eases in and out alike crosses the straight line in the very middle.
const SPLIT_AT: f32 = 0.4;
/// Probes are thinned out when they hold about this many poses of bones, which bounds the memory that they take.
const PENDING_POSES: usize = 1 << 19;
/// They are also thinned out when there are this many, which bounds the time that a long, still stretch takes.
const PENDING_PROBES: usize = 1024;
/// An animation may split this many gaps, and [`SPLITS_PER_STOP`] more with each stop. One that needs more changes
/// its course some thousand times a second, and would fill the memory long before its end.
const SPARE_SPLITS: usize = 8192;
const SPLITS_PER_STOP: usize = 24;

struct Sampler<'b> {
    baker: &'b Baker<'b>,
    animation: usize,
    samples: Vec<Probe>,
    /// The probes that are still to be thinned out, in order. There is always one, and the first will be a sample.
    pending: Vec<Probe>,
    splits_left: usize,
}

/// The samples of an animation with these stops, of which the first is at 0.
pub fn sample(baker: &Baker<'_>, animation: usize, stops: &[Stop]) -> Result<Vec<Probe>> {
    let mut sampler = Sampler { baker, animation, samples: Vec::new(), pending: Vec::new(), splits_left: SPARE_SPLITS };
    sampler.pending.push(sampler.probe(0.0)?);
    for stop in &stops[1..] {
        sampler.advance(Probe { is_kept: stop.is_kept, ..sampler.probe(stop.time)? })?;
    }
    sampler.thin_out()?;
    sampler.samples.append(&mut sampler.pending);
    probe::steady(&mut sampler.samples);
    Ok(sampler.samples)
}

/// A time between two others, on a tick of the device's clock. There is none if they are within a tick.
fn split(from: f32, to: f32) -> Option<f32> {
    let rate = f64::from(abi::TICKS_PER_SECOND);
    let [first, last] = [from, to].map(|time| (f64::from(time) * rate).round());
    let time = ((first + ((last - first) * f64::from(SPLIT_AT)).round()) / rate) as f32;
    (last - first >= 2.0 && from < time && time < to).then_some(time)
}

impl Sampler<'_> {
    fn probe(&self, time: f32) -> Result<Probe> {
        let Baker { model, morphs, .. } = self.baker;
        let probe = self.baker.probe(&model.animations[self.animation], time)?;
        Ok(Probe { morphs: morphs.weights(model, self.animation, time), ..probe })
    }

    /// Adds probes up to and including `goal`. Where a constraint flips, they close in on that tick.
    fn advance(&mut self, goal: Probe) -> Result<()> {
        let baker = self.baker;
        let mut ahead = vec![goal];
        self.splits_left += SPLITS_PER_STOP;
        while let Some(mut next) = ahead.pop() {
            let last = &self.pending[self.pending.len() - 1];
            baker.continue_angles(last, &mut next);
            if let Some(time) = split(last.time, next.time) {
                let mut between = self.probe(time)?;
                baker.continue_angles(last, &mut between);
                if !baker.is_mix_of([last, &next], &between, baker.height * SPLIT_ERROR) {
                    // Each half gets a probe of its own, which the plan did not foresee.
                    baker.budget.spend_work(2 * baker.probe_cost(self.animation))?;
                    let too_fast = || Error::Value(format!("it moves too fast to be baked, at {time:.3} seconds"));
                    self.splits_left = self.splits_left.checked_sub(1).ok_or_else(too_fast)?;
                    ahead.extend([next, between]);
                    continue;
                }
                self.pending.push(between);
            }
            self.pending.push(next);
            if self.pending.len() > (PENDING_POSES / baker.sample_size()).min(PENDING_PROBES) {
                self.thin_out()?;
            }
        }
        Ok(())
    }

    /// Makes samples of the pending probes that are needed, and leaves only the last one pending.
    fn thin_out(&mut self) -> Result<()> {
        let last = self.pending.len() - 1;
        let mut is_needed = vec![false; last];
        let mut from = 0;
        while from < last {
            is_needed[from] = true;
            from = self.farthest_from(from);
        }
        let before = self.samples.len();
        let needed = self.pending.drain(..last).zip(is_needed).filter_map(|(probe, keep)| keep.then_some(probe));
        self.samples.extend(needed.map(Probe::without_worlds));
        self.baker.budget.spend_room((self.samples.len() - before) * self.baker.sample_size())
    }

    /// The index of a far probe that can be the next sample after this one. It doubles its stride, and then halves it.
    fn farthest_from(&self, from: usize) -> usize {
        let tolerance = self.baker.height * DROP_ERROR;
        let spans = |to: usize| {
            let Some(end) = self.pending.get(to) else { return false };
            let between = &self.pending[from + 1..to];
            between.iter().all(|probe| !probe.is_kept)
                && between.iter().all(|probe| self.baker.is_mix_of([&self.pending[from], end], probe, tolerance))
        };
        let mut reach = 1;
        while spans(from + reach * 2) {
            reach *= 2;
        }
        let mut stride = reach / 2;
        while stride > 0 {
            reach += if spans(from + reach + stride) { stride } else { 0 };
            stride /= 2;
        }
        from + reach
    }
}
