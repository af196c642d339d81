//! Times each dispatch of a frame, when [`Settings::time_dispatches`](crate::Settings::time_dispatches) asks for it.

use super::stats::Stage;
use crate::Result;
use crate::gpu::{Commands, Gpu, Timestamps};
use std::ops::Range;

/// The time that one compute dispatch of a finished frame took on the GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DispatchTime {
    /// The stage that it was part of.
    pub stage: Stage,
    /// Its shader's path in throng's `shaders` folder, without the extension: `sort/scatter`, for example.
    pub shader: &'static str,
    /// Milliseconds from the end of all earlier commands to its own end.
    pub ms: f64,
}

impl DispatchTime {
    /// Only this many dispatches of a frame are timed. The later ones still count in their stages' times.
    // Each takes two timestamps and the frame one more, and MoltenVK's pools hold at most 4,096.
    pub const MOST_IN_A_FRAME: usize = 2000;
}

/// A dispatch that has a timestamp on either side.
#[derive(Clone, Copy)]
pub struct TimedDispatch {
    /// The position of its stage among those that the frame ran.
    pub stage_index: usize,
    pub shader: &'static str,
}

/// The timestamps around the dispatches of one frame in flight. They have a pool of their own, so that a renderer
/// which does not time dispatches holds none.
pub struct DispatchTimer {
    timestamps: Timestamps,
    dispatches: Vec<TimedDispatch>,
    /// The position of the stage that is being recorded.
    stage_index: usize,
}

impl DispatchTimer {
    const MOST_TIMESTAMPS: usize = 1 + 2 * DispatchTime::MOST_IN_A_FRAME;

    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            timestamps: Timestamps::new(gpu, Self::MOST_TIMESTAMPS)?,
            dispatches: Vec::with_capacity(DispatchTime::MOST_IN_A_FRAME),
            stage_index: 0,
        })
    }

    /// Begins a frame.
    pub fn start(&mut self, commands: &Commands) {
        self.dispatches.clear();
        self.stage_index = 0;
        self.timestamps.start(commands, Self::MOST_TIMESTAMPS);
    }

    /// Has the dispatches that follow belong to the frame's next stage.
    pub fn end_stage(&mut self) {
        self.stage_index += 1;
    }

    /// Has `dispatch` record a dispatch of the shader in this file, between two timestamps if any are left. The first
    /// of the two keeps earlier copies and draws out of the dispatch's time.
    pub fn time(&mut self, commands: &Commands, file: &'static str, dispatch: impl FnOnce()) {
        if self.dispatches.len() == DispatchTime::MOST_IN_A_FRAME {
            return dispatch();
        }
        let shader = file.strip_suffix(".comp").unwrap_or(file);
        self.dispatches.push(TimedDispatch { stage_index: self.stage_index, shader });
        self.timestamps.mark(commands);
        dispatch();
        self.timestamps.mark(commands);
    }

    /// The timed dispatches of a finished frame, in order, each with the device's ticks at its start and end.
    pub fn read(&mut self) -> impl Iterator<Item = (TimedDispatch, Range<u64>)> + Clone {
        let ticks = self.timestamps.ticks().map_or(&[][..], |ticks| &ticks[1..]);
        self.dispatches.iter().copied().zip(ticks.chunks_exact(2).map(|pair| pair[0]..pair[1]))
    }
}
