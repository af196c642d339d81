//! An outline as quadratic Bézier curves.

use glam::Vec2;
use swash::zeno::{Command, Point};

/// A quadratic Bézier curve. A straight line has its control point in the middle.
#[derive(Clone, Copy)]
pub struct Curve {
    pub from: Vec2,
    pub control: Vec2,
    pub to: Vec2,
}

impl Curve {
    pub fn line(from: Vec2, to: Vec2) -> Self {
        Self { from, control: from.midpoint(to), to }
    }

    pub fn at(self, t: f32) -> Vec2 {
        self.from.lerp(self.control, t).lerp(self.control.lerp(self.to, t), t)
    }

    pub fn map(self, change: impl Fn(Vec2) -> Vec2) -> Self {
        Self { from: change(self.from), control: change(self.control), to: change(self.to) }
    }

    /// Half of the curve's second derivative.
    pub fn bend(self) -> Vec2 {
        self.from - 2.0 * self.control + self.to
    }

    /// Cuts the curve where its x or its y turns back.
    pub fn monotonic_parts(self) -> impl Iterator<Item = Self> {
        let turns = ((self.from - self.control) / self.bend()).to_array();
        let [a, b] = turns.map(|t| if t > 0.0 && t < 1.0 { t } else { 1.0 });
        // Each end is computed in one way only, so that the parts meet to the bit.
        let point = move |t: f32| if t == 1.0 { self.to } else { self.at(t) };
        let spans = [[0.0, a.min(b)], [a.min(b), a.max(b)], [a.max(b), 1.0]];
        spans.into_iter().filter(|[start, end]| start < end).map(move |[start, end]| Self {
            from: point(start),
            control: self.from.lerp(self.control, start).lerp(self.control.lerp(self.to, start), end),
            to: point(end),
        })
    }

    /// The x at which a monotonic curve comes nearest to this y. `crossings` in `master.glsl` solves it alike.
    pub fn x_at(self, y: f32) -> f32 {
        let sign = (self.to.y - self.from.y).signum();
        let rise = ((y - self.from.y) * sign).clamp(0.0, (self.to.y - self.from.y).abs());
        let slope = (self.control.y - self.from.y) * sign;
        let root = (slope * slope + self.bend().y * sign * rise).max(0.0).sqrt();
        self.at(rise / (slope + root).max(1e-20)).x
    }
}

/// Appends quadratic curves that stay within `tolerance` of a cubic one.
fn add_cubic([a, b, c, d]: [Vec2; 4], tolerance: f32, curves: &mut Vec<Curve>) {
    // One quadratic strays by √3/36 of the third difference, which falls with the cube of the number of parts.
    let error = (d - 3.0 * c + 3.0 * b - a).length() * 3.0_f32.sqrt() / 36.0;
    let parts = (error / tolerance).cbrt().ceil().clamp(1.0, 16.0);
    let [first, second] = [Curve { from: a, control: b, to: c }, Curve { from: b, control: c, to: d }];
    let point = |t: f32| if t == 1.0 { d } else { first.at(t).lerp(second.at(t), t) };
    let velocity = |t: f32| 3.0 * (second.at(t) - first.at(t)) / parts;
    for part in 0..parts as u32 {
        let [start, end] = [part, part + 1].map(|part| part as f32 / parts);
        let control = point(start).midpoint(point(end)) + (velocity(start) - velocity(end)) / 4.0;
        curves.push(Curve { from: point(start), control, to: point(end) });
    }
}

/// The closed contours of a path. Cubic curves are replaced to within `tolerance`.
pub fn contours(commands: &[Command], tolerance: f32) -> Vec<Vec<Curve>> {
    let vector = |point: Point| Vec2::new(point.x, point.y);
    let mut contours = Vec::new();
    let mut curves = Vec::<Curve>::new();
    let mut start = Vec2::ZERO;
    for &command in commands.iter().chain(&[Command::Close]) {
        let from = curves.last().map_or(start, |curve| curve.to);
        match command {
            Command::LineTo(to) => curves.push(Curve::line(from, vector(to))),
            Command::QuadTo(control, to) => curves.push(Curve { from, control: vector(control), to: vector(to) }),
            Command::CurveTo(b, c, d) => add_cubic([from, vector(b), vector(c), vector(d)], tolerance, &mut curves),
            Command::MoveTo(_) | Command::Close => {
                curves.extend((from != start).then(|| Curve::line(from, start)));
                contours.extend(Some(std::mem::take(&mut curves)).filter(|curves| !curves.is_empty()));
                if let Command::MoveTo(to) = command {
                    start = vector(to);
                }
            }
        }
    }
    contours
}
