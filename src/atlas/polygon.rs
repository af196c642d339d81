//! The outline of an image that was packed as a polygon, and whose rectangle may hold parts of other images.

use glam::{DVec2, IVec2, UVec2};
use std::sync::Arc;

/// Corners are kept in whole numbers of this part of a texel, so that equal polygons can be found by their hash.
const STEPS: f64 = 256.0;
/// A texel's centre this near an edge is on that edge, however the division has rounded.
const SLACK: f64 = 1e-6;

/// The most [rows](Polygon::rows) in all polygons of an atlas. More would take many seconds to cut out.
pub const MAX_ROWS: usize = 1 << 28;

/// Triangles in the texels of a page.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Polygon(Arc<[[IVec2; 3]]>);

impl Polygon {
    pub fn new(triangles: impl IntoIterator<Item = [DVec2; 3]>) -> Self {
        Self(triangles.into_iter().map(|corners| corners.map(|corner| (corner * STEPS).round().as_ivec2())).collect())
    }

    /// About how many rows of triangles [`Self::covers`] goes through in a rectangle of this height.
    pub fn rows(&self, height: u32) -> usize {
        let rows = |&[a, b, c]: &[IVec2; 3]| a.y.max(b.y).max(c.y).abs_diff(a.y.min(b.y).min(c.y)) / STEPS as u32;
        self.0.iter().map(|triangle| rows(triangle).min(height) as usize).sum()
    }

    /// For each texel of a rectangle of the page, in rows, whether its centre lies in a triangle or on the edge of one.
    pub fn covers(&self, corner: UVec2, size: UVec2) -> Vec<bool> {
        let [width, height] = size.to_array().map(|side| side as usize);
        // Each span adds one where it starts and takes one where it ends, so its cost does not grow with its length.
        let mut steps = vec![0_i32; width * height + 1];
        let between = |least: f64, most: f64, count: usize| {
            (least - SLACK).ceil() as usize..((most + SLACK + 1.0).floor() as usize).min(count)
        };
        for triangle in self.0.iter() {
            // Texels' centres are whole numbers from here on.
            let [a, b, c] = triangle.map(|point| point.as_dvec2() / STEPS - corner.as_dvec2() - 0.5);
            for row in between(a.min(b).min(c).y, a.max(b).max(c).y, height) {
                let crossings = [[a, b], [b, c], [c, a]].into_iter().filter_map(|[from, to]| {
                    let along = (row as f64 - from.y) / (to.y - from.y);
                    (0.0..=1.0).contains(&along).then_some(from.x + along * (to.x - from.x))
                });
                let (left, right) =
                    crossings.fold((f64::MAX, f64::MIN), |(left, right), x| (left.min(x), right.max(x)));
                let span = between(left, right, width);
                if !span.is_empty() {
                    steps[row * width + span.start] += 1;
                    steps[row * width + span.end] -= 1;
                }
            }
        }
        let mut depth = 0;
        let is_covered = |step: &i32| {
            depth += step;
            depth > 0
        };
        steps[..width * height].iter().map(is_covered).collect()
    }
}
