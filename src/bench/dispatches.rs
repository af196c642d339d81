//! The times of single dispatches, summed by stage and shader.

use super::Record;
use crate::{DispatchTime, Stage};
use serde::{Deserialize, Serialize};

/// A shader's dispatches are also kept apart if a frame has no more of them than this. That covers the rounds of
/// occlusion and the passes of the sort, and leaves out laps and compute steps, which may be thousands.
const MOST_KEPT_APART: usize = 8;

/// What the dispatches of one shader in one stage took on the GPU. Each figure is a mean over all timed frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShaderTime {
    /// The stage's [name](Stage::name).
    pub stage: String,
    /// The [shader's name](DispatchTime::shader).
    pub shader: String,
    /// The dispatches in a frame.
    pub count: f64,
    /// Their milliseconds together.
    pub ms: f64,
    /// The milliseconds of a frame's first dispatch, its second, and so on. It is empty unless frames have from two to
    /// eight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub each_ms: Vec<f64>,
}

/// The sums for one shader in one stage.
struct Tally {
    stage: Stage,
    shader: &'static str,
    count: usize,
    /// How many dispatches the frame that is being added has had so far.
    count_in_frame: usize,
    /// The total time of all frames' first dispatches, of their second ones, and so on.
    each_ms: Vec<f64>,
}

/// Sums the dispatches of each frame by stage and shader, and averages over the frames. Stages come in their own order,
/// and the shaders of each in the order in which they first ran.
pub(super) fn shader_times<'a>(frames: impl IntoIterator<Item = &'a [DispatchTime]>) -> Vec<ShaderTime> {
    let mut tallies = Vec::<Tally>::new();
    let mut frame_count = 0.0;
    for dispatches in frames {
        frame_count += 1.0;
        tallies.iter_mut().for_each(|tally| tally.count_in_frame = 0);
        for &DispatchTime { stage, shader, ms } in dispatches {
            let tally = match tallies.iter().position(|tally| tally.stage == stage && tally.shader == shader) {
                Some(index) => &mut tallies[index],
                None => tallies.push_mut(Tally { stage, shader, count: 0, count_in_frame: 0, each_ms: Vec::new() }),
            };
            match tally.each_ms.get_mut(tally.count_in_frame) {
                Some(total) => *total += ms,
                None => tally.each_ms.push(ms),
            }
            tally.count += 1;
            tally.count_in_frame += 1;
        }
    }
    tallies.sort_by_key(|tally| tally.stage as usize);
    let means = |Tally { stage, shader, count, each_ms, .. }| {
        let each_ms = Vec::from_iter(each_ms.iter().map(|total: &f64| total / frame_count));
        ShaderTime {
            stage: Stage::name(stage).into(),
            shader: String::from(shader),
            count: count as f64 / frame_count,
            ms: each_ms.iter().sum(),
            each_ms: if (2..=MOST_KEPT_APART).contains(&each_ms.len()) { each_ms } else { Vec::new() },
        }
    };
    tallies.into_iter().map(means).collect()
}

/// One line of a record's GPU time in detail.
pub(super) struct Part<'a> {
    pub stage: &'static str,
    /// The dispatches of one shader, or with `None` all else that the stage does: copies, clears, draws and barriers.
    pub shader: Option<&'a ShaderTime>,
    pub ms: f64,
}

impl Part<'_> {
    pub fn name(&self) -> String {
        format!("{}: {}", self.stage, self.shader.map_or("other", |time| &time.shader))
    }
}

/// Splits a record's GPU time into parts that add up to it. There are none if its dispatches were not timed.
pub(super) fn parts(record: &Record) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for stage in Stage::ALL.map(Stage::name).into_iter().filter(|_| !record.dispatch_ms.is_empty()) {
        let Some(&(mut rest)) = record.stage_ms.get(stage) else { continue };
        for time in record.dispatch_ms.iter().filter(|time| time.stage == stage) {
            parts.push(Part { stage, shader: Some(time), ms: time.ms });
            rest -= time.ms;
        }
        parts.push(Part { stage, shader: None, ms: rest.max(0.0) });
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_summed_within_a_stage_and_averaged_over_all_frames() {
        let time = |stage, shader, ms| DispatchTime { stage, shader, ms };
        let first = [
            time(Stage::Occlude, "mark", 8.0),
            time(Stage::Occlude, "compact", 1.0),
            time(Stage::Occlude, "mark", 2.0),
        ];
        let mut second = vec![time(Stage::Cull, "compact", 3.0), time(Stage::Occlude, "mark", 4.0)];
        second.extend([time(Stage::Tiles, "composite", 1.0); 9]);
        let times = shader_times([&first[..], &second]);
        let rows = times.iter().map(|time| (&*time.stage, &*time.shader, time.count, time.ms, &*time.each_ms));
        assert_eq!(
            Vec::from_iter(rows),
            [
                ("cull", "compact", 0.5, 1.5, &[][..]),
                ("occlude", "mark", 1.5, 7.0, &[6.0, 1.0]),
                ("occlude", "compact", 0.5, 0.5, &[]),
                ("tiles", "composite", 4.5, 4.5, &[]),
            ]
        );
    }
}
