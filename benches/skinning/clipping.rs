//! Cuts triangles to a clipping polygon.

use crate::skinner::{Geometry, Vertex};
use std::ops::Range;
use throng::Vec2;
use throng::glam::U16Vec2;

/// A clipping polygon as convex pieces, with scratch memory.
#[derive(Default)]
pub struct Clipper {
    /// The corners of all pieces. Each piece turns from x towards y.
    corners: Vec<Vec2>,
    pieces: Vec<Range<usize>>,
    /// The part of the outline that has yet to be cut into pieces.
    rest: Vec<Vec2>,
    /// A triangle before and after it is cut by one edge.
    before: Vec<Vertex>,
    after: Vec<Vertex>,
}

/// Each item of a ring with the one after it.
fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    ring.iter().zip(ring.iter().skip(1).chain(ring.first())).map(|(&from, &to)| [from, to])
}

/// How far a point is on the inner side of an edge, times the edge's length.
fn depth([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    (to - from).perp_dot(point - from)
}

impl Clipper {
    /// Cuts ears off the outline until what is left is convex.
    pub fn set_outline(&mut self, outline: &[Vec2]) {
        let Self { corners, pieces, rest, .. } = self;
        corners.clear();
        pieces.clear();
        outline.clone_into(rest);
        if edges(rest).map(|[from, to]| from.perp_dot(to)).sum::<f32>() < 0.0 {
            rest.reverse();
        }
        let mut add_piece = |piece: &[Vec2]| {
            pieces.push(corners.len()..corners.len() + piece.len());
            corners.extend(piece);
        };
        loop {
            let around = |at: usize| [rest.len() - 1, 0, 1].map(|step| rest[(at + step) % rest.len()]);
            let is_convex = |[before, tip, after]: [Vec2; 3]| depth([before, tip], after) >= 0.0;
            let holds = |ear: &[Vec2; 3], point: Vec2| {
                !ear.contains(&point) && edges(ear).all(|edge| depth(edge, point) >= 0.0)
            };
            let is_ear = |&at: &usize| is_convex(around(at)) && !rest.iter().any(|&point| holds(&around(at), point));
            let is_done = (0..rest.len()).map(around).all(is_convex);
            let Some(tip) = (0..rest.len()).filter(|_| !is_done).find(is_ear) else { break };
            add_piece(&around(tip));
            rest.remove(tip);
        }
        add_piece(rest);
    }

    /// Appends what the polygon holds of a triangle.
    pub fn add(&mut self, triangle: [Vertex; 3], out: &mut Geometry) {
        let Self { corners, pieces, before, after, .. } = self;
        for piece in pieces.iter().map(|piece| &corners[piece.clone()]) {
            if edges(piece).any(|edge| triangle.iter().all(|corner| depth(edge, corner.position) <= 0.0)) {
                continue;
            }
            triangle[..].clone_into(before);
            for edge in edges(piece) {
                after.clear();
                for [from, to] in edges(before) {
                    let [start, end] = [from, to].map(|corner| depth(edge, corner.position));
                    after.extend((start >= 0.0).then_some(from));
                    after.extend(((start >= 0.0) != (end >= 0.0)).then(|| between(from, to, start / (start - end))));
                }
                std::mem::swap(before, after);
            }
            let first = out.vertices.len() as u32;
            out.vertices.extend_from_slice(before);
            out.indices.extend((2..before.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
        }
    }
}

fn between(from: Vertex, to: Vertex, t: f32) -> Vertex {
    let uv = U16Vec2::from(from.uv).as_vec2().lerp(U16Vec2::from(to.uv).as_vec2(), t) + 0.5;
    Vertex { position: from.position.lerp(to.position, t), uv: uv.as_u16vec2().into(), ..from }
}
