//! Values that change with time, whichever way a file spells their keys.

use glam::Vec2;

/// Spine follows a Bézier curve as this many straight pieces, which are equal in its parameter.
const CURVE_PIECES: usize = 10;

/// How a value gets from one key to the next.
#[derive(Clone, Copy)]
pub enum Curve {
    Linear,
    Stepped,
    /// A cubic curve with these two handles, each a time and a value.
    Bezier([Vec2; 2]),
}

/// A number as straight pieces between points of time and value. Two points at one time make a jump.
#[derive(Default)]
pub struct Track {
    points: Vec<Vec2>,
    key_times: Vec<f32>,
}

impl Track {
    /// Adds a key, which is not earlier than the last. `curve` leads to it from the last, if there is one.
    pub fn push(&mut self, curve: Curve, key: Vec2) {
        match (self.points.last().copied(), curve) {
            (Some(last), Curve::Stepped) => self.points.push(Vec2::new(key.x, last.y)),
            (Some(last), Curve::Bezier([first, second])) => {
                let mut time = last.x;
                for piece in 1..CURVE_PIECES {
                    let point = cubic([last, first, second, key], piece as f32 / CURVE_PIECES as f32);
                    // Handles that reach past a key must not turn time back.
                    time = point.x.max(time).min(key.x);
                    self.points.push(Vec2::new(time, point.y));
                }
            }
            _ => {}
        }
        self.points.push(key);
        self.key_times.push(key.x);
    }

    /// The value at a time. There is none before the first key, and the last key's holds for ever.
    pub fn at(&self, time: f32) -> Option<f32> {
        let next = self.points.partition_point(|point| point.x <= time);
        let from = self.points.get(next.checked_sub(1)?)?;
        Some(self.points.get(next).map_or(from.y, |to| from.y + (to.y - from.y) * (time - from.x) / (to.x - from.x)))
    }

    pub fn key_times(&self) -> impl Iterator<Item = f32> {
        self.key_times.iter().copied()
    }

    /// Whether the value is ever nearer to zero than this.
    pub fn comes_within(&self, margin: f32) -> bool {
        let crosses = |pair: &[Vec2]| pair[0].x != pair[1].x && pair[0].y * pair[1].y < 0.0;
        self.points.iter().any(|point| point.y.abs() < margin) || self.points.windows(2).any(crosses)
    }

    /// The times at which the value may jump. At the first key it jumps from the setup pose.
    pub fn jumps(&self) -> impl Iterator<Item = f32> {
        let steps = self.points.windows(2).filter(|pair| pair[0].x == pair[1].x && pair[0].y != pair[1].y);
        self.key_times().take(1).chain(steps.map(|pair| pair[0].x))
    }
}

/// The point of a cubic Bézier curve at a parameter from 0 to 1.
pub fn cubic([start, first, second, end]: [Vec2; 4], along: f32) -> Vec2 {
    let left = 1.0 - along;
    start * (left * left * left)
        + first * (3.0 * left * left * along)
        + second * (3.0 * left * along * along)
        + end * (along * along * along)
}

/// A value that holds from its time on.
pub struct Step<T> {
    pub time: f32,
    pub value: T,
}

/// Keys that are never blended, in order of time.
pub struct Steps<T>(pub Vec<Step<T>>);

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Steps<T> {
    /// The index of the key that holds at a time.
    pub fn index_at(&self, time: f32) -> Option<usize> {
        self.0.partition_point(|step| step.time <= time).checked_sub(1)
    }

    pub fn at(&self, time: f32) -> Option<&T> {
        self.index_at(time).map(|index| &self.0[index].value)
    }

    pub fn times(&self) -> impl Iterator<Item = f32> + Clone {
        self.0.iter().map(|step| step.time)
    }
}
