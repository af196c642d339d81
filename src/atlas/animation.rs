//! The animations that an atlas file defines.

use crate::{Error, Result, limits};

/// The order in which an animation shows its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// First to last.
    #[default]
    Forward,
    /// Last to first.
    Reverse,
    /// There and back, without showing either end twice in a row.
    PingPong,
}

impl Direction {
    /// The frames of this many runs, where each way of a ping-pong is one; or of one turn of a loop.
    pub(crate) fn order<T: Copy>(self, frames: &[T], runs: Option<u32>) -> impl Iterator<Item = T> {
        let (len, last) = (frames.len(), frames.len().saturating_sub(1));
        let bounces = self == Self::PingPong && len > 1;
        let turn = if bounces { 2 * last } else { len };
        let count = match runs {
            Some(runs) if bounces => last * runs as usize + 1,
            Some(runs) => len * runs as usize,
            None => turn,
        };
        (0..count).map(move |step| match (self, step % turn) {
            (Self::Reverse, at) => frames[last - at],
            (_, at) => frames[at.min(2 * last - at)],
        })
    }
}

/// A named run of an atlas's images. [`Scene::animation`](crate::Scene::animation) makes a flipbook of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// Its name.
    pub name: String,
    /// Indices among the atlas's images, each with its seconds.
    pub frames: Vec<(usize, f32)>,
    /// Their order.
    pub direction: Direction,
    /// How often it runs, where each way of a ping-pong is once. `None` is for ever.
    pub plays: Option<u32>,
}

impl Animation {
    /// All that it shows, or one turn of it if it loops.
    pub(crate) fn sequence(&self) -> Result<Vec<(usize, f32)>> {
        let order = self.direction.order(&self.frames, self.plays);
        Error::check_limit("frames of flipbooks", order.size_hint().0, limits::KEYS)?;
        Ok(order.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::*;

    #[test]
    fn directions_order_frames() {
        for (direction, frames, runs, wanted) in [
            (Forward, "abc", Some(2), "abcabc"),
            (Reverse, "abc", None, "cba"),
            (PingPong, "abc", None, "abcb"),
            (PingPong, "abc", Some(1), "abc"),
            (PingPong, "abc", Some(3), "abcbabc"),
            (PingPong, "ab", None, "ab"),
            (PingPong, "ab", Some(2), "aba"),
            (PingPong, "a", None, "a"),
            (PingPong, "", Some(2), ""),
        ] {
            assert_eq!(direction.order(frames.as_bytes(), runs).collect::<Vec<_>>(), wanted.as_bytes());
        }
    }
}
