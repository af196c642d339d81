//! Learns from finished frames how many laps the tiles of a pass with meshes need.
//!
//! All of a pass's triangles could lie in one tile. Recording laps for that in every frame would take thousands of
//! dispatches that find nothing to do.

/// What has been learnt about one pass.
#[derive(Default)]
pub struct LapHistory {
    /// The first of the frames whose laps count.
    since: Option<u64>,
    /// The least crowding of those frames.
    crowding: f32,
    /// The most laps that they have needed, less one for each frame since.
    recent: Option<u32>,
}

impl LapHistory {
    /// The laps that recent frames needed, or `None` if none is known to be like this one. `crowding` is `None` if the
    /// pass composites no meshes. Otherwise it grows with the triangles that a tile may have, and if it has doubled,
    /// earlier frames no longer count.
    pub fn plan(&mut self, frame: u64, crowding: Option<f32>) -> Option<u32> {
        match crowding {
            Some(crowding) if self.since.is_some() && crowding <= 2.0 * self.crowding => {
                self.crowding = self.crowding.min(crowding);
            }
            _ => *self = Self { since: crowding.map(|_| frame), crowding: crowding.unwrap_or(0.0), recent: None },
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn laps_follow_the_frames_since_the_crowding_last_doubled() {
        let mut history = LapHistory::default();
        assert_eq!(history.plan(1, Some(10.0)), None);
        history.learn(1, 4);
        assert_eq!(history.plan(2, Some(19.0)), Some(5));
        assert_eq!(history.plan(3, Some(21.0)), None);
        history.learn(2, 4);
        assert_eq!(history.plan(4, Some(21.0)), None);
        history.learn(3, 8);
        history.learn(4, 0);
        assert_eq!(history.plan(5, Some(21.0)), Some(8));
    }
}
