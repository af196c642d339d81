//! A figure's bones and vertices as the CPU works them out, for hit boxes, tools and tests.

use super::Figure;
use crate::abi::{self, AttachmentRecord, MeshVertex};
use crate::scene::{Blend, Color, ImageId, Vertex};
use glam::{Affine2, Vec4};
use std::ops::Range;

/// All that a figure shows at one time, in the skeleton's units. [`Figure::pose`] fills it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PosedFigure {
    /// For each bone, the transform from its space to the skeleton's.
    pub bones: Vec<Affine2>,
    /// What the slots show, from back to front.
    pub parts: Vec<PosedPart>,
    /// The vertices of all parts. Each has its part's colour.
    pub vertices: Vec<Vertex>,
    /// The triangles of all parts, as indices of `vertices`. They are not clipped.
    pub triangles: Vec<[u32; 3]>,
    /// Scratch memory for one part's weighted targets.
    targets: Vec<(u32, f32)>,
}

/// What one slot of a [`PosedFigure`] shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PosedPart {
    /// The slot's index in the skeleton.
    pub slot: usize,
    /// The attachment's index in the skeleton.
    pub attachment: usize,
    /// The attachment's image, or `None` for a clipping polygon.
    pub image: Option<ImageId>,
    /// The slot's colour times the attachment's.
    pub color: Color,
    /// The slot's dark colour.
    pub dark: Color,
    /// The slot's blend.
    pub blend: Blend,
    /// Its range of [`PosedFigure::vertices`].
    pub vertices: Range<usize>,
    /// Its range of [`PosedFigure::triangles`].
    pub triangles: Range<usize>,
    /// The index of the part whose polygon clips it, if any.
    pub clipped_by: Option<usize>,
}

impl PosedFigure {
    /// Left, top, right and bottom of the smallest box around the parts that are drawn, before any clipping. It is
    /// `None` if there are none.
    pub fn bounds(&self) -> Option<[f32; 4]> {
        let drawn = self.parts.iter().filter(|part| part.image.is_some() && part.color.a > 0);
        let points = drawn.flat_map(|part| &self.vertices[part.vertices.clone()]).map(|vertex| [vertex.position; 2]);
        let [low, high] = points.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])?;
        Some([low.x, low.y, high.x, high.y])
    }
}

impl Figure<'_> {
    /// Poses and skins the figure on the CPU, from the tables that the device reads, into memory that can be used again.
    /// [`Self::transform`] puts the result in its place.
    pub fn pose(&self, posed: &mut PosedFigure) {
        let PosedFigure { bones, parts, vertices, triangles, targets } = posed;
        let (posing, meshes) = (self.posing(), &self.scene.meshes);
        bones.clear();
        for (bone, parent) in self.entry.parents.iter().enumerate() {
            let local = posing.local(bone).affine();
            bones.push(parent.map_or(local, |parent| bones[parent] * local));
        }

        parts.clear();
        vertices.clear();
        triangles.clear();
        let mut polygon = None;
        for shown in posing.parts() {
            let attachment: AttachmentRecord = self.scene.skeletons.words.get(shown.attachment);
            let mesh = &meshes.records[attachment.mesh as usize];
            let slot = shown.flags >> abi::SHOWN_SLOT_SHIFT;
            let mut color: Color = bytemuck::cast(attachment.color);
            let mut dark = Color::BLACK;
            if shown.flags & abi::SHOWN_TINTED != 0 {
                let [slot_color, slot_dark] = posing.colors(slot);
                color = Color::nearest(slot_color * Vec4::from(color));
                dark = Color::nearest(slot_dark).with_alpha(255);
            }

            let (first_vertex, first_triangle) = (vertices.len(), triangles.len());
            posing.targets(&attachment, targets);
            let place = |vertex: &MeshVertex| match bones.get(attachment.bone as usize) {
                Some(bone) => bone.transform_point2(vertex.position.into()),
                None => posing.skin(&attachment, vertex.weights, targets, bones),
            };
            let own_vertices = meshes.vertices.table[mesh.vertices()].iter();
            vertices.extend(own_vertices.map(|vertex| Vertex::new(place(vertex), vertex.uv).color(color)));
            let index = |corner: u32| corner - mesh.first_vertex + first_vertex as u32;
            triangles
                .extend(meshes.triangles.table[mesh.triangles()].iter().map(|own| [own.a, own.b, own.c].map(index)));

            let is_polygon = shown.flags & abi::SHOWN_POLYGON != 0;
            polygon = if is_polygon { Some(parts.len()) } else { polygon };
            parts.push(PosedPart {
                slot: slot as usize,
                attachment: (shown.attachment - self.entry.first_attachment) as usize,
                image: (!is_polygon).then_some(bytemuck::cast(attachment.image)),
                color,
                dark,
                blend: Blend::from_state(shown.flags),
                vertices: first_vertex..vertices.len(),
                triangles: first_triangle..triangles.len(),
                clipped_by: polygon.filter(|_| shown.flags & abi::SHOWN_CLIPPED != 0),
            });
        }
    }
}
