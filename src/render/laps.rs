//! Learns from finished frames how many laps the tiles of a pass with meshes need.
//!
//! All of a pass's triangles could lie in one tile. Recording laps for that in every frame would take thousands of
//! dispatches that find nothing to do.

/// What has been learnt about one pass.
#[derive(Default)]
pub struct LapHistory {
    /// The first of the frames in a row in which the pass has composited meshes.
    since: Option<u64>,
    /// The most laps that those have needed, less one for each frame since.
    recent: Option<u32>,
}

impl LapHistory {
    /// The laps that recent frames needed, or `None` if no such frame has finished.
    pub fn plan(&mut self, frame: u64, composites_meshes: bool) -> Option<u32> {
        if composites_meshes {
            self.since.get_or_insert(frame);
        } else {
            *self = Self::default();
        }
        self.recent
    }

    /// Takes in the number of the last lap that a finished frame needed.
    pub fn learn(&mut self, frame: u64, last_lap: u32) {
        if self.since.is_some_and(|since| frame >= since) {
            self.recent = Some(self.recent.unwrap_or(0).saturating_sub(1).max(last_lap + 1));
        }
    }
}
