//! What a benchmark found, as its JSON holds it.

use super::ShaderTime;
use crate::{Counters, Culling, Raster};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The version of the JSON records that this throng writes.
pub const FORMAT_VERSION: u32 = 1;

/// Choices that change what a frame costs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Flags {
    /// Which sprites were dropped before drawing.
    pub culling: Culling,
    /// The art that was drawn instead of the scene's own.
    pub art: Option<String>,
    /// Whether the validation layer ran.
    pub validate: bool,
    /// Whether shader invocations were counted.
    pub pipeline_statistics: bool,
    /// Whether each dispatch was timed.
    pub time_dispatches: bool,
    /// Whether it drew without `drawIndirectCount`.
    pub count_fallback: bool,
    /// Whether passes blended in their targets, and not [finely](crate::Precision).
    #[serde(default)]
    pub eight_bit: bool,
    /// Whether the scene's lighting was [left out](crate::Settings::unlit).
    pub unlit: bool,
    /// Whether it was an unoptimised build.
    pub debug_build: bool,
    /// Whether there was no warm-up, so that the first frame, which uploads everything, was timed.
    pub cold: bool,
}

/// What was measured, and on what. Two records of one setup differ only by throng's speed, and by noise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The workload's name.
    pub scene: String,
    /// The device's name.
    pub device: String,
    /// The driver's name and version.
    pub driver: String,
    /// How the sprites were rasterised: `indirect`, `tiled` or `auto`.
    pub raster: String,
    /// The target's width and height.
    pub size: [u32; 2],
    /// The workload's seed.
    pub seed: u32,
    /// The sprites that the scene began with.
    pub initial_sprites: usize,
    /// The other choices that change what a frame costs.
    pub flags: Flags,
}

impl Setup {
    /// The scene's name, with the rasteriser unless that is the default.
    pub fn title(&self) -> String {
        if self.raster == Raster::default().name() {
            self.scene.clone()
        } else {
            format!("{} ({})", self.scene, self.raster)
        }
    }
}

/// One frame's times.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// Wall time, from the frame before finishing to this one finishing.
    pub frame_ms: f64,
    /// The time to update the workload, and to record and submit the frame.
    pub cpu_ms: f64,
    /// The time from the frame's first command on the device to its last, where the device has timestamps.
    pub gpu_ms: Option<f64>,
}

/// One kind of time over all timed frames, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// The time that 99% of frames are within.
    pub p99: f64,
    /// The longest.
    pub max: f64,
    /// The longest frame's index among the timed frames.
    pub worst_frame: usize,
}

impl Summary {
    /// Summarises times, or returns `None` if there are none. Percentiles are by nearest rank, so each is a time that
    /// occurred.
    pub fn of(times: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<_> = times.into_iter().enumerate().collect();
        sorted.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let &(worst_frame, max) = sorted.last()?;
        let percentile = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100) - 1].1;
        let mean = sorted.iter().map(|(_, time)| time).sum::<f64>() / sorted.len() as f64;
        Some(Self { mean, p50: percentile(50), p99: percentile(99), max, worst_frame })
    }
}

/// One workload's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// See [`FORMAT_VERSION`].
    pub format_version: u32,
    /// The version of throng that wrote the record.
    pub throng_version: String,
    /// What was measured, and on what.
    #[serde(flatten)]
    pub setup: Setup,
    /// The counters of the last timed frame.
    #[serde(flatten)]
    pub counters: Counters,
    /// How many times the scene and renderer were built afresh and timed.
    pub runs: usize,
    /// Timed frames in all runs.
    pub frames: usize,
    /// Untimed frames before the last run.
    pub warmup: usize,
    /// Wall time.
    pub frame_ms: Summary,
    /// CPU time.
    pub cpu_ms: Summary,
    /// GPU time, where the device has timestamps.
    pub gpu_ms: Option<Summary>,
    /// Mean GPU time of each stage that ran.
    pub stage_ms: BTreeMap<String, f64>,
    /// Mean GPU time of each shader in each stage, if [dispatches were timed](crate::Settings::time_dispatches).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dispatch_ms: Vec<ShaderTime>,
    /// The slowest run's mean wall time less the fastest's, as a percentage of the mean. A lone run is cut in thirds
    /// for this; a lone frame has none.
    pub spread_percent: Option<f64>,
    /// The time from creating the renderer to its first frame finishing, in the last run.
    pub first_frame_ms: f64,
    /// Timed frames that went over a budget.
    pub frames_over_budget: usize,
    /// The frame rate that was searched for, if this record is the most sprites that hold it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holds_fps: Option<f64>,
    /// Every timed frame. Clear it to keep the JSON short.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<Sample>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_uses_nearest_ranks_and_finds_the_worst_frame() {
        let times = (0..200).map(|i| f64::from(i * 7 % 200 + 1));
        assert_eq!(
            Summary::of(times),
            Some(Summary { mean: 100.5, p50: 100.0, p99: 198.0, max: 200.0, worst_frame: 57 })
        );
        assert_eq!(Summary::of([3.0]).map(|summary| summary.p99), Some(3.0));
        assert_eq!(Summary::of([]), None);
    }
}
