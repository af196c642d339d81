//! A cast's skeleton and figures, laid out so that a frame looks nothing up.

use crate::yardstick::sheet::Sheet;
use std::collections::HashMap;
use throng::demos::{Cast, Marcher};
use throng::skeleton::{Attachment, BonePose, Sample, SlotPose};
use throng::{Affine2, Blend, Color, Error, Result, Scene, Skeleton, Vec2, Vec4};

/// One bone's share in a vertex.
pub struct Influence {
    pub position: Vec2,
    pub weight: f32,
    pub bone: u16,
    /// Whether it is its vertex's last.
    pub is_last: bool,
}

/// An attachment.
pub struct Shape {
    pub influences: Vec<Influence>,
    /// The bone that all its vertices follow alone, if there is one.
    pub only_bone: Option<usize>,
    /// For each vertex, its place in the sheet, from 0 to 65,535.
    pub uvs: Vec<[u16; 2]>,
    pub indices: Vec<u32>,
    pub color: Vec4,
    /// For each morph that moves it, an offset for each influence.
    pub targets: HashMap<usize, Vec<Vec2>>,
    pub is_polygon: bool,
}

/// What a slot shows from one sample until the next.
pub struct Shown {
    pub shape: usize,
    /// The slot at the two samples.
    pub poses: [SlotPose; 2],
    pub is_additive: bool,
    pub is_clipped: bool,
    /// The morphs that move the shape meanwhile.
    pub morphs: Vec<MorphSpan>,
}

/// A morph's weight at two samples.
pub struct MorphSpan {
    pub offsets: Vec<Vec2>,
    pub weights: [f32; 2],
}

/// A number of vertices and of indices.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub vertices: usize,
    pub indices: usize,
}

/// The stretch of a clip from one sample to the next.
pub struct Span {
    /// The parts, from back to front.
    pub parts: Vec<Shown>,
    /// What the parts add up to, or `None` if some are clipped.
    pub counts: Option<Counts>,
}

/// A bone that moves something in a [`Reel`].
pub struct LiveBone {
    pub index: usize,
    pub parent: Option<usize>,
    /// Its transform in its parent, if that is the same throughout.
    pub fixed: Option<Affine2>,
}

/// One clip in one skin.
pub struct Reel {
    /// The samples' times. There are at least two.
    pub times: Vec<f32>,
    pub spans: Vec<Span>,
    /// Parents come before their children.
    pub bones: Vec<LiveBone>,
    /// For each sample, a pose for each of `bones`.
    pub poses: Vec<BonePose>,
}

pub struct Figure {
    pub place: Affine2,
    pub reel: usize,
    /// How many loops it plays in a second.
    pub rate: f64,
    pub phase: f64,
}

pub struct Tables {
    pub shapes: Vec<Shape>,
    pub reels: Vec<Reel>,
    pub figures: Vec<Figure>,
    /// For each figure, the left, top, right and bottom of all that its clip shows, in the world.
    pub bounds: Vec<Vec4>,
    pub bone_count: usize,
    pub has_dark_colors: bool,
}

impl Shape {
    fn new(attachment: &Attachment, sheet: &Sheet) -> Self {
        let rect = sheet.rects.get(attachment.image).copied().unwrap_or_default();
        let [left, top, width, height] = rect.map(|value| value as f32);
        let units = 65_535.0 / Vec2::from(sheet.size().map(|side| side as f32));
        let in_sheet = |uv: Vec2| ((Vec2::new(left, top) + uv * Vec2::new(width, height)) * units).round();
        let influences = Vec::from_iter(attachment.vertices.iter().flat_map(|vertex| {
            (1..).zip(&vertex.weights).map(|(number, own)| Influence {
                position: own.position,
                weight: own.weight,
                bone: own.bone as u16,
                is_last: number == vertex.weights.len(),
            })
        }));
        let holds_all = |bone: &u16| influences.iter().all(|own| own.bone == *bone && own.is_last && own.weight == 1.0);
        Self {
            only_bone: influences.first().map(|first| first.bone).filter(holds_all).map(usize::from),
            influences,
            uvs: attachment.vertices.iter().map(|vertex| in_sheet(vertex.uv).as_u16vec2().into()).collect(),
            indices: attachment.triangles.concat(),
            color: attachment.color.into(),
            targets: attachment.targets.iter().map(|target| (target.morph, target.offsets.clone())).collect(),
            is_polygon: attachment.clips_until.is_some(),
        }
    }
}

impl Span {
    fn new(skeleton: &Skeleton, shapes: &[Shape], skin: usize, samples: [&Sample; 2]) -> Self {
        let entries =
            || [skin, 0].into_iter().filter_map(|skin| skeleton.skins.get(skin)).flat_map(|skin| &skin.entries);
        let mut parts = Vec::new();
        let mut clipped_until = None;
        for place in 0..skeleton.slots.len() {
            let slot = samples[0].order.get(place).copied().unwrap_or(place);
            let is_clipped = clipped_until.is_some();
            clipped_until = clipped_until.filter(|&last| last != slot);
            let poses = samples.map(|sample| sample.slots.get(slot).copied().unwrap_or(skeleton.slots[slot].rest));
            let Some(entry) = entries().find(|entry| entry.slot == slot && Some(entry.key) == poses[0].key) else {
                continue;
            };
            let shape = &shapes[entry.attachment];
            let is_unseen = if shape.is_polygon { is_clipped } else { poses.iter().all(|pose| pose.color.a == 0) };
            if is_unseen {
                continue;
            }
            clipped_until = skeleton.attachments[entry.attachment].clips_until.or(clipped_until);
            let morphs = shape.targets.iter().filter_map(|(morph, offsets)| {
                let weight =
                    |sample: &Sample| sample.morphs.iter().filter(|own| own.0 == *morph).map(|own| own.1).sum();
                let weights: [f32; 2] = samples.map(weight);
                (weights != [0.0; 2]).then(|| MorphSpan { offsets: offsets.clone(), weights })
            });
            let is_additive = skeleton.slots[slot].blend == Blend::Additive;
            parts.push(Shown { shape: entry.attachment, poses, is_additive, is_clipped, morphs: morphs.collect() });
        }
        let drawn = || parts.iter().map(|part| &shapes[part.shape]).filter(|shape| !shape.is_polygon);
        let counts = Counts {
            vertices: drawn().map(|shape| shape.uvs.len()).sum(),
            indices: drawn().map(|shape| shape.indices.len()).sum(),
        };
        Self { counts: parts.iter().all(|part| !part.is_clipped).then_some(counts), parts }
    }
}

impl Reel {
    fn new(skeleton: &Skeleton, shapes: &[Shape], skin: usize, clip: Option<usize>) -> Self {
        let clip = clip.map(|clip| &skeleton.clips[clip]);
        let at_rest = [Sample::new(0.0)];
        let own_samples = clip.map_or(&at_rest[..], |clip| &clip.samples);
        // A lone sample is taken twice, so that there is a span.
        let numbers = Vec::from_iter((0..own_samples.len().max(2)).map(|number| number.min(own_samples.len() - 1)));
        let span = |pair: &[usize]| Span::new(skeleton, shapes, skin, [&own_samples[pair[0]], &own_samples[pair[1]]]);
        let spans = Vec::from_iter(numbers.windows(2).map(span));

        let mut is_used = vec![false; skeleton.bones.len()];
        let influences = spans.iter().flat_map(|span| &span.parts).flat_map(|part| &shapes[part.shape].influences);
        influences.for_each(|influence| is_used[usize::from(influence.bone)] = true);
        for (index, bone) in skeleton.bones.iter().enumerate().rev() {
            if let Some(parent) = bone.parent {
                is_used[parent] |= is_used[index];
            }
        }
        let pose = |bone: usize, number: usize| {
            let variants = clip.iter().flat_map(|clip| &clip.variants).filter(|variant| variant.bone == bone);
            let variant = [skin, 0].iter().find_map(|&skin| variants.clone().find(|variant| variant.skin == skin));
            let of_skin = || skeleton.skins.get(skin)?.rest.iter().find(|own| own.0 == bone).map(|own| own.1);
            let sampled = variant.map(|variant| &variant.poses[number]).or(own_samples[number].bones.get(bone));
            sampled.copied().or_else(of_skin).unwrap_or(skeleton.bones[bone].rest)
        };
        let live = |index: usize| {
            let first = pose(index, 0);
            let fixed = numbers.iter().all(|&number| pose(index, number) == first).then(|| first.affine());
            LiveBone { index, parent: skeleton.bones[index].parent, fixed }
        };
        let bones = Vec::from_iter((0..is_used.len()).filter(|&bone| is_used[bone]).map(live));
        let poses = numbers.iter().flat_map(|&number| bones.iter().map(move |bone| pose(bone.index, number))).collect();
        Self { times: numbers.iter().map(|&number| own_samples[number].time).collect(), spans, bones, poses }
    }

    pub fn seconds(&self) -> f32 {
        self.times[self.times.len() - 1]
    }
}

impl Tables {
    /// `scene` is the one that the cast was built with. Figures are culled by the same boxes as there.
    pub fn new(scene: &Scene, Cast { skeleton, id, figures: marchers, .. }: &Cast, sheet: &Sheet) -> Result<Self> {
        if let Some(slot) = skeleton.slots.iter().find(|slot| !matches!(slot.blend, Blend::Alpha | Blend::Additive)) {
            let cause =
                format!("the slot {:?} has the blend {:?}, which one draw cannot mix in", slot.name, slot.blend);
            return Err(Error::Unsupported(cause));
        }
        let info = scene.skeleton(*id)?;
        let shapes = Vec::from_iter(skeleton.attachments.iter().map(|attachment| Shape::new(attachment, sheet)));
        let (mut reels, mut figures, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
        let mut known = HashMap::new();
        for &Marcher { position, scale, skin, clip, speed, phase, .. } in marchers {
            let reel = *known.entry((skin, clip)).or_insert_with(|| {
                reels.push(Reel::new(skeleton, &shapes, skin, clip));
                reels.len() - 1
            });
            let place = Affine2::from_scale_angle_translation(scale, 0.0, position);
            let rate = f64::from(speed) / f64::from(reels[reel].seconds().max(1e-6));
            figures.push(Figure { place, reel, rate, phase: phase.into() });
            let edges = scene.clip_bounds(info.skins[skin].id, clip.map_or(id.rest(), |clip| info.clips[clip].id))?;
            let [a, b] = [&edges[..2], &edges[2..]].map(|corner| place.transform_point2(Vec2::from_slice(corner)));
            bounds.push(Vec4::from((a.min(b), a.max(b))));
        }
        let parts = reels.iter().flat_map(|reel| &reel.spans).flat_map(|span| &span.parts);
        let has_dark_colors = parts.flat_map(|part| part.poses).any(|pose| pose.dark.with_alpha(255) != Color::BLACK);
        Ok(Self { shapes, reels, figures, bounds, bone_count: skeleton.bones.len(), has_dark_colors })
    }
}
