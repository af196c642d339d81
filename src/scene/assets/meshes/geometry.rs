//! A mesh as plain data, and the usual shapes.

use crate::scene::Color;
use glam::{DVec2, Vec2};

/// At a sharp bend, the edge of a strip lies at most this many half widths from its point.
const MITER_LIMIT: f32 = 2.0;

/// A corner of some of a [`Mesh`]'s triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// World units from the sprite's position. Its y runs as the world's does: down, or [up](crate::Camera::y_up).
    pub position: Vec2,
    /// The point of the image that lies there, as a fraction of the image's size from its top left.
    pub uv: Vec2,
    /// Multiplies the sprite's tint, and is blended across each triangle.
    pub color: Color,
}

impl Vertex {
    /// A white vertex.
    #[inline]
    pub fn new(position: impl Into<Vec2>, uv: impl Into<Vec2>) -> Self {
        Self { position: position.into(), uv: uv.into(), color: Color::WHITE }
    }

    builders! {
        /// Sets the colour that multiplies the sprite's tint.
        color(color: Color) => color = color;
    }
}

/// Textured triangles, which [a sprite can show](crate::Sprite::mesh) in place of its rectangle.
///
/// ```
/// use throng::{Color, Mesh, Vertex};
///
/// let tip = Vertex::new([30.0, 10.0], [1.0, 0.5]).color(Color::rgb(255, 0, 0));
/// let hoist = [Vertex::new([0.0, 0.0], [0.0, 0.0]), Vertex::new([0.0, 20.0], [0.0, 1.0])];
/// let pennant = Mesh::new([hoist[0], tip, hoist[1]], [[0, 1, 2]]);
/// let mesh = throng::Scene::new().add_mesh(&pennant)?;
/// # Ok::<(), throng::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The corners of the triangles.
    pub vertices: Vec<Vertex>,
    /// The indices of each triangle's vertices, in either winding. Later triangles are drawn over earlier ones.
    pub triangles: Vec<[u32; 3]>,
    /// Whether the uvs count from the image's bottom under a camera with [`y_up`](crate::Camera::y_up), so that an
    /// image which is laid out for y down stays upright. The makers that choose the uvs themselves set it.
    pub upright: bool,
}

impl Mesh {
    /// A mesh of these vertices and triangles. A scene checks them when it takes the mesh.
    pub fn new(vertices: impl IntoIterator<Item = Vertex>, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        Self { vertices: Vec::from_iter(vertices), triangles: Vec::from_iter(triangles), upright: false }
    }

    builders! {
        /// Sets whether the image [stays upright](field@Self::upright) where y runs up.
        upright(upright: bool) => upright = upright;
    }

    /// The whole image as a rectangle of this size around the origin, cut into so many cells across and down, and at
    /// least one. The vertices run from left to right in rows, from the least y.
    pub fn grid(size: impl Into<Vec2>, cells: [u8; 2]) -> Self {
        let (size, [across, down]) = (size.into(), cells.map(|count| u32::from(count.max(1))));
        let vertices = (0..=down).flat_map(|row| {
            (0..=across).map(move |column| {
                let uv = Vec2::new(column as f32 / across as f32, row as f32 / down as f32);
                Vertex::new((uv - 0.5) * size, uv)
            })
        });
        let top_lefts = (0..down).flat_map(|row| (0..across).map(move |column| row * (across + 1) + column));
        Self::new(
            vertices,
            top_lefts.flat_map(|first| quad([first, first + 1, first + across + 1, first + across + 2])),
        )
        .upright(true)
    }

    /// A mesh of these points and triangles, over whose bounds the whole image is stretched.
    pub fn covering(points: &[Vec2], triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        // The size of the bounds may be too large for an `f32`.
        let least = points.iter().copied().fold(Vec2::MAX, Vec2::min).as_dvec2();
        let most = points.iter().copied().fold(Vec2::MIN, Vec2::max).as_dvec2();
        let uv =
            |point: Vec2| ((point.as_dvec2() - least) / (most - least).max(DVec2::splat(f64::MIN_POSITIVE))).as_vec2();
        Self::new(points.iter().map(|&point| Vertex::new(point, uv(point))), triangles).upright(true)
    }

    /// A convex polygon with these corners, in order, over whose bounds the whole image is stretched.
    pub fn convex(corners: &[Vec2]) -> Self {
        Self::covering(corners, (2..corners.len() as u32).map(|index| [0, index - 1, index]))
    }

    /// A band of this width along points, for a rope or a trail. See [`Self::set_strip`].
    pub fn strip(points: &[Vec2], width: f32) -> Self {
        let mut mesh = Self::default();
        mesh.set_strip(points, |_| width);
        mesh
    }

    /// Makes this mesh a white band along points, in the memory that it has. `width` is given the fraction of the
    /// band's length at which each point lies.
    ///
    /// The image's left edge lies at the first point and its right edge at the last, and it is spread evenly between
    /// them. Point `i` has the vertices `2 * i`, whose uv has a y of 0, and `2 * i + 1`. With fewer than two
    /// different points, nothing shows.
    pub fn set_strip(&mut self, points: &[Vec2], mut width: impl FnMut(f32) -> f32) -> &mut Self {
        self.vertices.clear();
        self.triangles.clear();
        self.upright = true;
        let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let (mut travelled, mut incoming, mut rest) = (0.0, None, points);
        // A point that is repeated, as a resting trail's is, has the same vertices each time.
        while let [point, ..] = *rest {
            let repeats = 1 + rest[1..].iter().take_while(|&&next| next == point).count();
            rest = &rest[repeats..];
            let step = rest.first().map_or(Vec2::ZERO, |&next| next - point);
            let outgoing = step.try_normalize().or(incoming);
            let along = if length > 0.0 { travelled / length } else { 0.0 };
            let across = incoming.or(outgoing).zip(outgoing).map_or(Vec2::ZERO, miter) * (width(along) / 2.0);
            let pair = [Vertex::new(point - across, [along, 0.0]), Vertex::new(point + across, [along, 1.0])];
            (0..repeats).for_each(|_| self.vertices.extend(pair));
            travelled += step.length();
            incoming = outgoing;
        }
        let tops = (1..points.len() as u32).map(|point| 2 * point);
        self.triangles.extend(tops.flat_map(|top| quad([top - 2, top, top - 1, top + 1])));
        self
    }

    /// Gives each vertex the colour that `color` finds for it.
    pub fn paint(&mut self, mut color: impl FnMut(Vertex) -> Color) -> &mut Self {
        self.vertices.iter_mut().for_each(|vertex| vertex.color = color(*vertex));
        self
    }
}

/// The two triangles of a quad.
fn quad([top_left, top_right, bottom_left, bottom_right]: [u32; 4]) -> [[u32; 3]; 2] {
    [[top_left, top_right, bottom_left], [bottom_left, top_right, bottom_right]]
}

/// Where the bottom edge of a strip of half width 1 lies, from a point at which it turns between two unit directions.
fn miter((incoming, outgoing): (Vec2, Vec2)) -> Vec2 {
    match (incoming + outgoing).try_normalize() {
        Some(tangent) => tangent.perp() / tangent.dot(incoming).max(1.0 / MITER_LIMIT),
        None => incoming.perp(),
    }
}
