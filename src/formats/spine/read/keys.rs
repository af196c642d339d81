//! Lists of keys: their times, their numbers, and the curves between them.

use super::fields::{float, floats, objects};
use crate::Result;
use crate::formats::spine::model::Field;
use crate::formats::spine::track::{Curve, Step, Steps, Track};
use crate::formats::tree::{Node, wrong};
use glam::Vec2;

/// No key is later than this many seconds.
const MAX_SECONDS: f32 = 3600.0;

/// One of the numbers that a key or a constraint has.
pub struct Column<T> {
    pub key: &'static str,
    /// Its name in 3.8.
    pub old_key: &'static str,
    /// Its value if it is absent. Without one, it takes that of the column before.
    pub default: Option<f32>,
    pub field: Field<T>,
}

impl<T> Column<T> {
    pub const fn new(key: &'static str, default: f32, field: Field<T>) -> Self {
        Self { key, old_key: key, default: Some(default), field }
    }

    /// A column that repeats the one before it, unless it is given.
    pub const fn repeating(key: &'static str, field: Field<T>) -> Self {
        Self { key, old_key: key, default: None, field }
    }

    pub const fn formerly(self, old_key: &'static str) -> Self {
        Self { old_key, ..self }
    }
}

/// Reads a number for each column.
pub fn row<T>(node: &Node<'_>, columns: &[Column<T>]) -> Result<Vec<f32>> {
    let mut last = 0.0;
    let read = |column: &Column<T>| {
        last = float(node, super::fields::spelling(node, column.key, column.old_key), column.default.unwrap_or(last))?;
        Ok(last)
    };
    columns.iter().map(read).collect()
}

/// A key's curve, before it is known between which values it runs.
enum Shape {
    Linear,
    Stepped,
    /// Two handles as fractions of the way to the next key, which serve all columns.
    Relative([Vec2; 2]),
    /// The times and values of two handles, for each column.
    Absolute(Vec<f32>),
}

pub struct Key<'a> {
    pub node: Node<'a>,
    pub time: f32,
    shape: Shape,
}

impl Key<'_> {
    /// The curve of a column from this key to the next, which are given as time and value.
    pub fn curve(&self, column: usize, from: Vec2, to: Vec2) -> Result<Curve> {
        Ok(match &self.shape {
            Shape::Linear => Curve::Linear,
            Shape::Stepped => Curve::Stepped,
            Shape::Relative(handles) => Curve::Bezier(handles.map(|handle| from + (to - from) * handle)),
            Shape::Absolute(numbers) => {
                let too_short = || self.node.error("`curve` needs four numbers for each value of its key");
                let &[x1, y1, x2, y2] = numbers.as_chunks().0.get(column).ok_or_else(too_short)?;
                Curve::Bezier([Vec2::new(x1, y1), Vec2::new(x2, y2)])
            }
        })
    }
}

/// The keys of one timeline, in order of time.
pub struct Keys<'a>(pub Vec<Key<'a>>);

impl<'a> Keys<'a> {
    /// Reads the list that is the member `key`, and extends `seconds` to its last time.
    pub fn read(parent: &Node<'a>, key: &str, is_old: bool, seconds: &mut f32) -> Result<Self> {
        let mut last = 0.0;
        let mut keys = Vec::new();
        for node in objects(parent, key)? {
            // Adding zero makes a negative zero positive.
            let time = float(&node, "time", 0.0)? + 0.0;
            if !(last..=MAX_SECONDS).contains(&time) {
                let rule = format!("times must rise from 0 to at most {MAX_SECONDS} seconds");
                return Err(node.error(format!("a key of `{key}` is at {time}, and {rule}")));
            }
            last = time;
            keys.push(Key { time, shape: shape(&node, is_old)?, node });
        }
        *seconds = seconds.max(last);
        Ok(Self(keys))
    }

    pub fn steps<T>(&self, mut read: impl FnMut(&Node<'a>) -> Result<T>) -> Result<Steps<T>> {
        let steps = self.0.iter().map(|key| Ok(Step { time: key.time, value: read(&key.node)? }));
        steps.collect::<Result<_>>().map(Steps)
    }

    /// Makes the track of one column from each key's value. `place` turns a value as the file has it into the track's.
    pub fn track(&self, column: usize, values: impl Iterator<Item = f32>, place: impl Fn(f32) -> f32) -> Result<Track> {
        let place = |point: Vec2| Vec2::new(point.x, place(point.y));
        let mut track = Track::default();
        let mut last: Option<(&Key<'_>, Vec2)> = None;
        for (key, value) in self.0.iter().zip(values) {
            let point = Vec2::new(key.time, value);
            let curve = match last.map(|(last, from)| last.curve(column, from, point)).transpose()? {
                Some(Curve::Bezier(handles)) => Curve::Bezier(handles.map(place)),
                other => other.unwrap_or(Curve::Linear),
            };
            track.push(curve, place(point));
            last = Some((key, point));
        }
        Ok(track)
    }

    /// Makes a track that runs from 0 to 1 between each key and the next.
    pub fn progress(&self) -> Result<Track> {
        let mut track = Track::default();
        for (index, key) in self.0.iter().enumerate() {
            let from = Vec2::new(key.time, 0.0);
            track.push(Curve::Linear, from);
            if let Some(next) = self.0.get(index + 1) {
                let to = Vec2::new(next.time, 1.0);
                track.push(key.curve(0, from, to)?, to);
            }
        }
        Ok(track)
    }
}

fn shape(node: &Node<'_>, is_old: bool) -> Result<Shape> {
    let Some(text) = node.text("curve") else { return Ok(Shape::Linear) };
    match &*text {
        "linear" => Ok(Shape::Linear),
        "stepped" => Ok(Shape::Stepped),
        list if list.starts_with('[') => match floats(node, "curve")? {
            numbers if !is_old => Ok(Shape::Absolute(numbers)),
            numbers => match numbers[..] {
                [x1, y1, x2, y2] => Ok(Shape::Relative([Vec2::new(x1, y1), Vec2::new(x2, y2)])),
                _ => Err(wrong(node.place, "curve", list, "four numbers")),
            },
        },
        _ => Ok(Shape::Relative([
            Vec2::new(float(node, "curve", 0.0)?, float(node, "c2", 0.0)?),
            Vec2::new(float(node, "c3", 1.0)?, float(node, "c4", 1.0)?),
        ])),
    }
}
