//! The animations that an atlas file defines.

use crate::{Error, Result, limits};

/// The order in which an animation shows its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// From the first frame to the last.
    #[default]
    Forward,
    /// From the last frame to the first.
    Reverse,
    /// Forwards and then backwards, without showing either end twice in a row.
    PingPong,
}

impl Direction {
    /// The frames in the order in which they are shown when played `plays` times, where each direction of a ping-pong
    /// counts as one. With `None`, it is one cycle of an endless loop.
    pub(crate) fn order<T: Copy>(self, frames: &[T], plays: Option<u32>) -> impl Iterator<Item = T> {
        let len = frames.len();
        let last = len.saturating_sub(1);
        let bounces = self == Self::PingPong && len > 1;
        let cycle = if bounces { 2 * last } else { len };
        let count = match plays {
            Some(plays) if bounces => last * plays as usize + 1,
            Some(plays) => len * plays as usize,
            None => cycle,
        };
        (0..count).map(move |shown| {
            let at = shown % cycle;
            frames[if self == Self::Reverse { last - at } else { at.min(2 * last - at) }]
        })
    }
}

/// A named sequence of an atlas's images, as an atlas file defines it. [`Scene::animation`](crate::Scene::animation)
/// makes a flipbook of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// The animation's name.
    pub name: String,
    /// Each frame's index among the atlas's images, and the seconds for which it is shown.
    pub frames: Vec<(usize, f32)>,
    /// The order in which the frames are shown.
    pub direction: Direction,
    /// How often the animation plays, where each direction of a ping-pong counts as once. `None` loops for ever.
    pub plays: Option<u32>,
}

impl Animation {
    /// All the frames that the animation shows, in order, or one cycle of them if it loops.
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
        for (direction, frames, plays, wanted) in [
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
            assert_eq!(direction.order(frames.as_bytes(), plays).collect::<Vec<_>>(), wanted.as_bytes());
        }
    }
}
