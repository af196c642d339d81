//! What a skeleton's slots show: skinned triangles, or a polygon that clips other slots.

use crate::scene::Color;
use glam::Vec2;

/// Textured triangles that bones move, or a clipping polygon.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attachment {
    /// The attachment's name, for errors and tools. It may be empty.
    pub name: String,
    /// An index into the images that the skeleton is added with. A clipping polygon has none, and ignores this.
    pub image: usize,
    /// Multiplies the image, as the slot's colour does.
    pub color: Color,
    /// The vertices. Those of a clipping polygon run round its outline, either way, and it may be concave.
    pub vertices: Vec<Vertex>,
    /// The triangles, from back to front, as indices of vertices. A clipping polygon has none.
    pub triangles: Vec<[u32; 3]>,
    /// How morphs move the vertices.
    pub targets: Vec<MorphTarget>,
    /// Makes this a clipping polygon. The slots that follow it in the draw order show only inside it, up to and
    /// including this slot, or to the last if this one does not follow. While one polygon clips, others are ignored.
    pub clips_until: Option<usize>,
}

impl Default for Attachment {
    fn default() -> Self {
        Self::mesh(0, [], [])
    }
}

impl Attachment {
    /// Triangles that show an image.
    pub fn mesh(
        image: usize,
        vertices: impl IntoIterator<Item = Vertex>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        Self {
            name: String::new(),
            image,
            color: Color::WHITE,
            vertices: vertices.into_iter().collect(),
            triangles: triangles.into_iter().collect(),
            targets: Vec::new(),
            clips_until: None,
        }
    }

    /// A whole image on one bone, between two corners in that bone's space. Its vertices run clockwise from the top left.
    pub fn rectangle(image: usize, bone: usize, top_left: impl Into<Vec2>, bottom_right: impl Into<Vec2>) -> Self {
        let top_left = top_left.into();
        let size = bottom_right.into() - top_left;
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| Vertex::on(bone, top_left + uv * size, uv));
        Self::mesh(image, corners, [[0, 1, 2], [2, 3, 0]])
    }

    /// A polygon that [clips](Self::clips_until) the slots after it. Its vertices' uvs are ignored.
    pub fn clipping(outline: impl IntoIterator<Item = Vertex>, until_slot: usize) -> Self {
        Self { clips_until: Some(until_slot), ..Self::mesh(0, outline, []) }
    }

    builders! {
        /// Sets the name.
        name(name: impl Into<String>) => name = name.into();
        /// Sets the colour.
        color(color: Color) => color = color;
    }

    /// Adds a [`MorphTarget`].
    #[must_use]
    pub fn target(mut self, morph: usize, offsets: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        self.targets.push(MorphTarget { morph, offsets: offsets.into_iter().map(Into::into).collect() });
        self
    }
}

/// A vertex of an [`Attachment`]. It lies at the weighted sum of the places where its bones put it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vertex {
    /// The point of the image that it shows, in fractions of the untrimmed image.
    pub uv: Vec2,
    /// At least one. They are used as they are, so they should add up to 1.
    pub weights: Vec<Weight>,
}

impl Vertex {
    /// A vertex that follows one bone.
    pub fn on(bone: usize, position: impl Into<Vec2>, uv: impl Into<Vec2>) -> Self {
        Self::weighted([Weight::new(bone, position, 1.0)], uv)
    }

    /// A vertex that follows several bones.
    pub fn weighted(weights: impl IntoIterator<Item = Weight>, uv: impl Into<Vec2>) -> Self {
        Self { uv: uv.into(), weights: weights.into_iter().collect() }
    }
}

/// One bone's share in a [`Vertex`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weight {
    /// The bone's index.
    pub bone: usize,
    /// The vertex's position in that bone's space.
    pub position: Vec2,
    /// The share.
    pub weight: f32,
}

impl Weight {
    /// A bone's share, with the vertex's position in that bone's space.
    pub fn new(bone: usize, position: impl Into<Vec2>, weight: f32) -> Self {
        Self { bone, position: position.into(), weight }
    }
}

/// How one morph moves the vertices of one [`Attachment`], before bones do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// The morph's index. An attachment has at most one target for each morph.
    pub morph: usize,
    /// What is added to the position of each [`Weight`] of each vertex in turn, when the morph's weight is 1.
    pub offsets: Vec<Vec2>,
}
