//! Grows an outline by the same distance on all sides, with round corners.
//!
//! Each edge moves outwards, and sweeps a strip that is wound as the inside is. The result may cross itself, but
//! nothing in it is wound the other way, so by the non-zero rule it leaves no hole where a counter closes up.

use super::curve::Curve;
use super::path::Path;
use glam::{Affine2, Vec2};
use skrifa::outline::OutlinePen;
use std::f32::consts::PI;

/// A corner that turns by fewer radians than this is not rounded. Its point then lies 1/800 of the distance too far.
const SLIGHT_TURN: f32 = 0.1;
/// The most radians of a round corner that one curve stands for.
const ARC: f32 = PI / 6.0;

/// The corners of a polygon that stays within `tolerance` of a contour.
fn flatten(contour: &[Curve], tolerance: f32) -> Vec<Vec2> {
    let points = contour.iter().flat_map(|&curve| {
        let steps = (curve.bend().length() / (4.0 * tolerance)).sqrt().ceil().clamp(1.0, 32.0);
        (0..steps as u32).map(move |step| curve.at(step as f32 / steps))
    });
    // An edge that is shorter than the tolerance has no direction worth following.
    let mut corners = Vec::from_iter(points);
    corners.dedup_by(|next, kept| next.distance(*kept) < tolerance);
    while corners.len() > 1 && corners[0].distance(corners[corners.len() - 1]) < tolerance {
        corners.pop();
    }
    corners
}

fn edges(polygon: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// How often polygons go round a point anticlockwise, with y up.
pub fn winding(polygons: &[Vec<Vec2>], at: Vec2) -> i32 {
    let crossed = polygons.iter().flat_map(|polygon| edges(polygon)).filter(|[a, b]| (a.y <= at.y) != (b.y <= at.y));
    let on_the_right = crossed.filter(|[a, b]| a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x) > at.x);
    on_the_right.map(|[a, b]| if a.y < b.y { 1 } else { -1 }).sum()
}

/// Whether one of an outline's polygons has the inside on its right. TrueType and CFF differ in that, and so may the
/// mirrored parts of one glyph.
fn is_reversed(polygon: &[Vec2], all: &[Vec<Vec2>], tolerance: f32) -> bool {
    let longest = edges(polygon).max_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)));
    longest.is_some_and(|[from, to]| {
        let aside = (to - from).normalize().perp() * tolerance;
        winding(all, from.midpoint(to) + aside) + winding(all, from.midpoint(to) - aside) < 0
    })
}

/// Adds what becomes of the corner between two edges, which have the inside on their left.
fn add_corner(path: &mut Path, [before, corner, after]: [Vec2; 3], distance: f32) {
    let [arriving, leaving] = [corner - before, after - corner];
    let [first, second] = [arriving, leaving].map(|edge| -edge.normalize().perp() * distance);
    let turn = arriving.perp_dot(leaving).atan2(arriving.dot(leaving));
    // An edge that doubles back is the tip of a spike.
    let turn = if turn < 1e-3 - PI { PI } else { turn };
    let mut line_to = |offset: Vec2| path.line_or_move_to(corner + offset);
    let cut_off = distance * (-turn / 2.0).tan();
    if turn > SLIGHT_TURN {
        line_to(first);
        let arcs = (turn / ARC).ceil();
        let at = |arc: f32| Vec2::from_angle(arc * turn / arcs).rotate(first);
        for arc in 0..arcs as u32 {
            let control = corner + at(arc as f32 + 0.5) / (turn / arcs / 2.0).cos();
            let end = corner + at(arc as f32 + 1.0);
            path.quad_to(control.x, control.y, end.x, end.y);
        }
    } else if 2.0 * cut_off <= arriving.length().min(leaving.length()) {
        line_to((first + second) / (1.0 + turn.cos()));
    } else {
        // The moved edges are too short to meet, so each keeps its whole strip.
        [first, Vec2::ZERO, second].into_iter().for_each(line_to);
    }
}

impl Path {
    /// All that lies within `distance` of the path's inside. Curves are followed to within `tolerance`.
    pub fn dilated(&self, distance: f32, tolerance: f32) -> Self {
        let polygons = Vec::from_iter(self.contours(tolerance).iter().map(|contour| flatten(contour, tolerance)));
        let mut path = Self::new(Affine2::IDENTITY);
        for polygon in polygons.iter().filter(|polygon| polygon.len() > 2) {
            let mut corners = polygon.clone();
            if is_reversed(polygon, &polygons, tolerance) {
                corners.reverse();
            }
            corners.extend_from_within(..2);
            corners.array_windows().for_each(|&corner| add_corner(&mut path, corner, distance));
            path.close();
        }
        path
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use skrifa::instance::Size;
    use skrifa::{FontRef, MetadataProvider};

    #[test]
    fn a_dilated_glyph_covers_what_is_near_it_even_where_its_counters_close() {
        let font = FontRef::new(dejavu::sans::regular()).unwrap();
        for (character, distance) in [('e', 1.0), ('e', 6.0), ('W', 2.5), ('%', 4.0), ('i', 0.4)] {
            let glyph = font.charmap().map(character).unwrap();
            let path = Path::of_glyph(&font, glyph, Size::new(20.0), Affine2::IDENTITY).unwrap();
            let polygons = Vec::from_iter(path.contours(0.01).iter().map(|contour| flatten(contour, 0.01)));
            let dilated = path.dilated(distance, 0.01);
            let area = dilated.area().unwrap().make_outset(1, 1).unwrap();
            for (texel, got) in (0..).zip(dilated.coverage(area)) {
                let [x, y] = [area.left() + texel % area.width() as i32, area.top() + texel / area.width() as i32];
                let at = Vec2::new(x as f32 + 0.5, -y as f32 - 0.5);
                let to_edge = |[a, b]: [Vec2; 2]| {
                    at.distance(a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
                };
                let nearest = polygons.iter().flat_map(|polygon| edges(polygon)).map(to_edge).fold(f32::MAX, f32::min);
                let beyond = if winding(&polygons, at) == 0 { nearest } else { -nearest } - distance;
                assert!(
                    beyond.abs() < 0.75 || got.abs_diff(if beyond < 0.0 { 255 } else { 0 }) < 3,
                    "{character} {at}"
                );
            }
        }
    }
}
