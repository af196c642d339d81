//! Removes the overlaps of an outline's contours.
//!
//! The rasteriser adds up signed areas. That is exact only while all of the inside is wound once, and in one
//! direction: where two contours each cover the same half of a texel, it finds the texel full. Variable fonts and
//! composite glyphs overlap all the time, and not all of them say so.

use glam::Vec2;
use std::ops::ControlFlow;
use swash::zeno::{Command, Point};

/// How far a curve may lie from the straight pieces that replace it, in texels.
const FLATNESS: f32 = 1.0 / 64.0;
/// The rasteriser's own precision, in texels. Thinner slivers do not count.
const SLIVER: f32 = 1.0 / 256.0;
/// An outline that needs more visits to its edges than this is damaged, and is left as it is.
const MOST_VISITS: usize = 1 << 22;

/// A straight piece of a contour that is not horizontal.
#[derive(Clone, Copy)]
struct Edge {
    low: Vec2,
    high: Vec2,
    /// 1 if the contour rises along it, and -1 if it falls.
    winding: i32,
}

/// The part of an edge within a horizontal band.
#[derive(Clone, Copy)]
struct Crossing {
    low_x: f32,
    high_x: f32,
    middle_x: f32,
    edge: Edge,
}

impl Edge {
    fn across(&self, low: f32, high: f32) -> Crossing {
        let x = |y: f32| self.low.x + (y - self.low.y) / (self.high.y - self.low.y) * (self.high.x - self.low.x);
        let (low_x, high_x) = (x(low), x(high));
        Crossing { low_x, high_x, middle_x: (low_x + high_x) / 2.0, edge: *self }
    }
}

/// Closes each contour, and replaces its curves with straight edges.
fn flatten(commands: &[Command]) -> Vec<Edge> {
    let vector = |point: Point| Vec2::new(point.x, point.y);
    let mut edges = Vec::with_capacity(4 * commands.len());
    let mut start = Vec2::ZERO;
    let mut pen = Vec2::ZERO;
    let mut line = |from: Vec2, to: Vec2| {
        if from.y < to.y {
            edges.push(Edge { low: from, high: to, winding: 1 });
        } else if to.y < from.y {
            edges.push(Edge { low: to, high: from, winding: -1 });
        }
        to
    };
    for &command in commands.iter().chain(&[Command::Close]) {
        let [a, b, c, d] = match command {
            Command::MoveTo(to) => {
                line(pen, start);
                (start, pen) = (vector(to), vector(to));
                continue;
            }
            Command::LineTo(to) => {
                pen = line(pen, vector(to));
                continue;
            }
            Command::Close => {
                pen = line(pen, start);
                continue;
            }
            Command::QuadTo(control, to) => {
                let (control, to) = (vector(control), vector(to));
                [pen, pen.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0), to]
            }
            Command::CurveTo(first, second, to) => [pen, vector(first), vector(second), vector(to)],
        };
        // Wang's formula gives the number of equal steps that keep a cubic within the tolerance.
        let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
        let steps = (0.75 * bend / FLATNESS).sqrt().ceil().min(64.0) as u32;
        for step in 1..steps {
            let t = step as f32 / steps as f32;
            let middle = b.lerp(c, t);
            pen = line(pen, a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t));
        }
        pen = line(pen, d);
    }
    edges
}

/// Cuts an outline into horizontal bands within which no edges end or cross, and calls `visit` with each band's bottom,
/// top and crossings from the left. `edges` must be sorted by their low ends. It returns false if it gave up, or
/// `visit` broke off.
fn sweep(edges: &[Edge], mut visit: impl FnMut(f32, f32, &[Crossing]) -> ControlFlow<()>) -> bool {
    let mut waiting = edges.iter().peekable();
    // The order of one band is nearly that of the next, so keeping it leaves a stable sort little to do.
    let mut crossings = Vec::<Crossing>::new();
    let mut low = f32::MIN;
    let mut visits = 0;
    loop {
        crossings.retain(|crossing| crossing.edge.high.y > low);
        let starting = std::iter::from_fn(|| waiting.next_if(|edge| edge.low.y <= low));
        crossings.extend(starting.map(|edge| edge.across(low, low)));
        let ends = crossings.iter().map(|crossing| crossing.edge.high.y).chain(waiting.peek().map(|edge| edge.low.y));
        let Some(mut high) = ends.reduce(f32::min) else { return true };
        loop {
            visits += crossings.len();
            if visits > MOST_VISITS {
                return false;
            }
            crossings.iter_mut().for_each(|crossing| *crossing = crossing.edge.across(low, high));
            crossings.sort_by(|a, b| a.middle_x.total_cmp(&b.middle_x));
            let crossed = |[a, b]: &[Crossing; 2]| a.low_x > b.low_x + SLIVER || a.high_x > b.high_x + SLIVER;
            if high - low <= SLIVER || !crossings.array_windows().any(crossed) {
                break;
            }
            high = (low + high) / 2.0;
        }
        if visit(low, high, &crossings).is_break() {
            return false;
        }
        low = high;
    }
}

/// The inside of an outline as trapezoids that do not overlap. It is `None` if the outline can be rasterised as it is.
pub fn union(commands: &[Command]) -> Option<Vec<Command>> {
    let mut edges = flatten(commands);
    edges.sort_unstable_by(|a, b| a.low.y.total_cmp(&b.low.y));

    let (mut least, mut greatest) = (0, 0);
    sweep(&edges, |_, _, crossings| {
        let mut winding = 0;
        for [left, right] in crossings.array_windows() {
            winding += left.edge.winding;
            if right.middle_x - left.middle_x > SLIVER {
                (least, greatest) = (winding.min(least), winding.max(greatest));
            }
        }
        if greatest - least > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if greatest - least <= 1 {
        return None;
    }

    let mut trapezoids = Vec::new();
    let finished = sweep(&edges, |low, high, crossings| {
        let mut winding = 0;
        for crossing in crossings {
            let (below, above) = (Point::new(crossing.low_x, low), Point::new(crossing.high_x, high));
            if winding == 0 {
                trapezoids.extend([Command::MoveTo(below), Command::LineTo(above)]);
            }
            winding += crossing.edge.winding;
            if winding == 0 {
                trapezoids.extend([Command::LineTo(above), Command::LineTo(below), Command::Close]);
            }
        }
        ControlFlow::Continue(())
    });
    finished.then_some(trapezoids)
}
