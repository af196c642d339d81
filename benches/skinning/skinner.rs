//! Poses and skins one figure.

use crate::clipping::Clipper;
use crate::tables::{Counts, Influence, Reel, Shape, Shown, Span, Tables};
use bytemuck::{Pod, Zeroable};
use std::f32::consts::FRAC_PI_2;
use throng::glam::U8Vec4;
use throng::skeleton::BonePose;
use throng::{Affine2, Color, Vec2, Vec4};

/// A vertex, as the shader reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec2,
    pub uv: [u16; 2],
    /// Premultiplied, with an alpha of zero if it is additive.
    pub light: U8Vec4,
    /// What black becomes, times the light colour's true alpha.
    pub dark: U8Vec4,
}

#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Geometry {
    pub fn counts(&self) -> Counts {
        Counts { vertices: self.vertices.len(), indices: self.indices.len() }
    }
}

/// Where a figure has got to: `t` of the way through a span of its reel.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    place: Affine2,
    reel: &'a Reel,
    sample: usize,
    t: f32,
}

impl<'a> Moment<'a> {
    pub fn new(tables: &'a Tables, figure: usize, clock: f64) -> Self {
        let figure = &tables.figures[figure];
        let reel = &tables.reels[figure.reel];
        let loops = clock * figure.rate + figure.phase;
        let time = (loops - loops as u64 as f64) as f32 * reel.seconds();
        let sample = reel.times.partition_point(|&start| start <= time).min(reel.spans.len()) - 1;
        let [start, end] = [reel.times[sample], reel.times[sample + 1]];
        Self { place: figure.place, reel, sample, t: if end > start { (time - start) / (end - start) } else { 0.0 } }
    }

    pub fn span(&self) -> &'a Span {
        &self.reel.spans[self.sample]
    }
}

/// One thread's scratch memory.
#[derive(Default)]
pub struct Skinner {
    bones: Vec<Affine2>,
    /// The positions of a morphed shape's influences.
    morphed: Vec<Vec2>,
    /// One part's vertices, in the world.
    positions: Vec<Vec2>,
    clipper: Clipper,
}

/// The transform that is `t` of the way between two poses. Without shear it takes one sine and cosine.
#[inline]
fn mixed(from: &BonePose, to: &BonePose, t: f32) -> Affine2 {
    let rotation = from.rotation + (to.rotation - from.rotation) * t;
    let shear = from.shear + (to.shear - from.shear) * t;
    let x_axis = Vec2::from_angle(rotation);
    let y_axis = if shear == 0.0 { x_axis.perp() } else { Vec2::from_angle(rotation + shear + FRAC_PI_2) };
    let scale = from.scale.lerp(to.scale, t);
    Affine2::from_cols(x_axis * scale.x, y_axis * scale.y, from.position.lerp(to.position, t))
}

/// A vertex with a part's colours, to which a position and a uv have yet to be given.
#[inline]
fn painted(part: &Shown, shape: &Shape, t: f32) -> Vertex {
    let [from, to] = part.poses;
    let between = |from: Color, to: Color| Vec4::from(from).lerp(to.into(), t);
    let light = between(from.color, to.color) * shape.color;
    let bytes = |color: Vec4| (color * (light.w * 255.0) + 0.5).as_u8vec4();
    let own_alpha = if part.is_additive { 0.0 } else { 1.0 };
    Vertex { light: bytes(light.with_w(own_alpha)), dark: bytes(between(from.dark, to.dark)), ..Vertex::zeroed() }
}

/// Skins a shape's vertices, whose influences lie at `sources`.
#[inline]
fn deform(shape: &Shape, sources: impl Iterator<Item = Vec2>, bones: &[Affine2], positions: &mut Vec<Vec2>) {
    positions.clear();
    if let Some(bone) = shape.only_bone {
        let bone = bones[bone];
        return positions.extend(sources.map(|source| bone.transform_point2(source)));
    }
    let mut sum = Vec2::ZERO;
    for (&Influence { weight, bone, is_last, .. }, source) in shape.influences.iter().zip(sources) {
        sum += bones[usize::from(bone)].transform_point2(source) * weight;
        if is_last {
            positions.push(std::mem::take(&mut sum));
        }
    }
}

impl Skinner {
    /// Fills `out` with a figure's triangles, from back to front.
    pub fn skin_figure(&mut self, tables: &Tables, moment: &Moment<'_>, out: &mut Geometry) {
        out.vertices.clear();
        out.indices.clear();
        self.pose(tables, moment);
        for part in &moment.span().parts {
            let shape = &tables.shapes[part.shape];
            self.skin(part, shape, moment.t);
            if shape.is_polygon {
                self.clipper.set_outline(&self.positions);
                continue;
            }
            let paint = painted(part, shape, moment.t);
            let vertex = |position, uv| Vertex { position, uv, ..paint };
            if part.is_clipped {
                for triangle in shape.indices.as_chunks::<3>().0 {
                    let corner = |index: u32| vertex(self.positions[index as usize], shape.uvs[index as usize]);
                    let corners = triangle.map(corner);
                    self.clipper.add(corners, out);
                }
            } else {
                let first = out.vertices.len() as u32;
                out.vertices.extend(self.positions.iter().zip(&shape.uvs).map(|(&position, &uv)| vertex(position, uv)));
                out.indices.extend(shape.indices.iter().map(|index| first + index));
            }
        }
    }

    /// Finds each bone's transform to the world.
    fn pose(&mut self, tables: &Tables, &Moment { place, reel, sample, t }: &Moment<'_>) {
        self.bones.resize(tables.bone_count, Affine2::IDENTITY);
        let (from, to) = reel.poses[sample * reel.bones.len()..].split_at(reel.bones.len());
        for (bone, (from, to)) in reel.bones.iter().zip(from.iter().zip(to)) {
            let local = bone.fixed.unwrap_or_else(|| mixed(from, to, t));
            self.bones[bone.index] = bone.parent.map_or(place, |parent| self.bones[parent]) * local;
        }
    }

    fn skin(&mut self, part: &Shown, shape: &Shape, t: f32) {
        let Self { bones, morphed, positions, .. } = self;
        let at_rest = shape.influences.iter().map(|influence| influence.position);
        if part.morphs.is_empty() {
            return deform(shape, at_rest, bones, positions);
        }
        morphed.clear();
        morphed.extend(at_rest);
        for morph in &part.morphs {
            let weight = morph.weights[0] + (morph.weights[1] - morph.weights[0]) * t;
            morphed.iter_mut().zip(&morph.offsets).for_each(|(position, offset)| *position += offset * weight);
        }
        deform(shape, morphed.iter().copied(), bones, positions);
    }
}
