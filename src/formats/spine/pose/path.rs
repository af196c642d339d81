//! Path constraints: bones are laid along a spline.

use crate::formats::spine::model::{Controls, Path, PathConstraint, Spacing, Turning};
use crate::formats::spine::track::cubic;
use crate::formats::spine::transform::{TINY, wrap};
use glam::{Affine2, Mat2, Vec2};

/// Spine's constant speed is approximate, and exact lengths put bones over 1% of a figure's height from where the
/// animator saw them. Its poses fit best if a curve's length is taken as that of this many chords.
const LENGTH_CHORDS: usize = 4;
/// They also fit best if that length is shared out along the curve by this many chords.
pub const CHORDS: usize = 10;

/// A place on a path.
#[derive(Clone, Copy)]
struct Station {
    point: Vec2,
    /// Which way the path runs there. It may have any length.
    tangent: Vec2,
}

/// A path as it lies in the world, measured so that places on it can be found by distance.
pub struct Spline {
    curves: Vec<[Vec2; 4]>,
    /// The distance to the end of each piece. Every curve has equally many pieces, which are equal in its parameter.
    distances: Vec<f32>,
    is_closed: bool,
}

impl Spline {
    pub fn new(path: &Path, vertices: &[Vec2]) -> Self {
        let count = vertices.len() / 3 - usize::from(!path.is_closed);
        let curve = |index: usize| [1, 2, 3, 4].map(|offset| vertices[(index * 3 + offset) % vertices.len()]);
        let curves = Vec::from_iter((0..count).map(curve));
        let distances = path.fixed_lengths.clone().unwrap_or_else(|| measure(&curves));
        Self { curves, distances, is_closed: path.is_closed }
    }

    fn length(&self) -> f32 {
        self.distances[self.distances.len() - 1]
    }

    /// The place at a distance from the start. An open path goes on straight beyond its ends.
    fn at(&self, distance: f32) -> Station {
        let length = self.length();
        let distance = if self.is_closed && length > TINY { distance.rem_euclid(length) } else { distance };
        let within = distance.min(length).max(0.0);
        let piece = self.distances.partition_point(|&end| end < within).min(self.distances.len() - 1);
        let start = piece.checked_sub(1).map_or(0.0, |before| self.distances[before]);
        let into_piece = (within - start) / (self.distances[piece] - start).max(TINY);
        let pieces = self.distances.len() / self.curves.len();
        let curve = self.curves[piece / pieces];
        let along = ((piece % pieces) as f32 + into_piece) / pieces as f32;
        let tangent = tangent(curve, along);
        Station { point: cubic(curve, along) + tangent.normalize_or(Vec2::X) * (distance - within), tangent }
    }
}

/// The lengths of a curve's chords, which are equal in its parameter.
fn chords<const N: usize>(curve: [Vec2; 4]) -> [f32; N] {
    let mut last = curve[0];
    std::array::from_fn(|chord| {
        let point = cubic(curve, (chord + 1) as f32 / N as f32);
        point.distance(std::mem::replace(&mut last, point))
    })
}

fn measure(curves: &[[Vec2; 4]]) -> Vec<f32> {
    let mut distances = Vec::with_capacity(curves.len() * CHORDS);
    let mut distance = 0.0;
    for &curve in curves {
        let pieces = chords::<CHORDS>(curve);
        let scale = chords::<LENGTH_CHORDS>(curve).iter().sum::<f32>() / pieces.iter().sum::<f32>().max(TINY);
        for piece in pieces {
            distance += piece * scale;
            distances.push(distance);
        }
    }
    distances
}

fn tangent([start, first, second, end]: [Vec2; 4], along: f32) -> Vec2 {
    // At a knot whose handle has no length, only a place beside it has a direction.
    let along = along.clamp(1e-4, 1.0 - 1e-4);
    (first - start).lerp(second - first, along).lerp((second - first).lerp(end - second, along), along)
}

/// A constrained bone.
pub struct Link {
    pub world: Affine2,
    /// Its length before it is scaled.
    pub length: f32,
}

impl Link {
    /// The vector from its start to its tip, in the world.
    fn span(&self) -> Vec2 {
        self.world.matrix2.x_axis * self.length
    }
}

impl PathConstraint {
    /// Moves and turns the bones. `handedness` is that of the path's bone, in which the rotation offset is measured.
    pub fn lay(&self, controls: &Controls, spline: &Spline, handedness: f32, links: &mut [Link]) {
        let gaps = self.gaps(controls.spacing, spline.length(), links);
        let mut distance = controls.position * if self.is_position_fraction { spline.length() } else { 1.0 };
        let mut here = spline.at(distance);
        let mut start = here.point;
        for (link, gap) in links.iter_mut().zip(gaps) {
            distance += gap;
            let next = spline.at(distance);
            let chord = next.point - start;
            link.world.translation += (start - link.world.translation) * controls.mix_position;
            if self.turning == Turning::ChainScale && link.span().length() > TINY {
                let growth = chord.length() / link.span().length();
                link.world.matrix2.x_axis *= 1.0 + (growth - 1.0) * controls.mix_rotation;
            }
            let heading = if self.turning == Turning::Tangent || gap.abs() < TINY { here.tangent } else { chord };
            let turn =
                heading.to_angle() + self.rotation.to_radians() * handedness - link.world.matrix2.x_axis.to_angle();
            start = if self.turning == Turning::Chain && self.rotation == 0.0 {
                next.point.lerp(start + Vec2::from_angle(turn).rotate(link.span()), controls.mix_rotation)
            } else {
                next.point
            };
            link.world.matrix2 = Mat2::from_angle(wrap(turn) * controls.mix_rotation) * link.world.matrix2;
            here = next;
        }
    }

    /// The distance along the path from each bone to the next.
    fn gaps(&self, spacing: f32, path_length: f32, links: &[Link]) -> Vec<f32> {
        // Bones on tangents are points, so the last one's length takes no room.
        let spanning = &links[..links.len() - usize::from(self.turning == Turning::Tangent)];
        let total: f32 = spanning.iter().map(|link| link.span().length()).sum();
        let gap = |link: &Link| {
            let scale = if link.length > TINY { link.world.matrix2.x_axis.length() } else { 1.0 };
            match self.spacing {
                Spacing::Length => (link.length + spacing) * scale,
                Spacing::Fixed => spacing * scale,
                Spacing::Percent => spacing * path_length,
                Spacing::Proportional if total > TINY => spacing * path_length * link.span().length() / total,
                Spacing::Proportional => spacing * path_length / spanning.len().max(1) as f32,
            }
        };
        links.iter().map(gap).collect()
    }
}
