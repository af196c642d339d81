//! Turns a skeleton's attachments and clips into records. These are what all its skins share.

use super::bounds::{BoneLimit, Rect};
use super::check::within;
use super::words::{Arena, Words};
use super::{SkeletonInfo, SkinId};
use crate::Result;
use crate::abi::{self, AttachmentRecord, BoneTrack, MeshVertex, MorphSpan, SampleRecord, SlotColors, WeightRecord};
use crate::scene::assets::clip_tables::ClipLength;
use crate::scene::assets::meshes::Meshes;
use crate::scene::motion::time;
use crate::scene::skeleton::{Attachment, BonePose, Clip, Sample, Skeleton, SkinEntry, SlotPose, Vertex};
use crate::scene::{Blend, Color, ImageId, MeshId};
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A slot with the key that it shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shown {
    pub slot: usize,
    pub key: Option<usize>,
}

/// What the CPU keeps of an attachment.
pub struct AttachmentEntry {
    pub mesh: MeshId,
    pub color: Color,
    pub clips_until: Option<usize>,
    /// For each bone that it follows, the bounds of its vertices in that bone's space.
    pub boxes: BTreeMap<usize, Rect>,
    /// The most weights that one vertex has.
    pub most_weights: usize,
    pub target_count: usize,
}

/// What the CPU keeps of a slot.
pub struct SlotEntry {
    pub blend: Blend,
    /// The features that its colours need, in any clip.
    pub features: u32,
}

/// A morph's target in one attachment, with the length of its longest offset.
#[derive(Clone, Copy)]
pub struct TargetEntry {
    pub attachment: usize,
    pub longest: f32,
}

/// How a bone moves through a clip in one skin.
pub struct VariantTrack {
    pub skin: usize,
    pub bone: usize,
    pub track: BoneTrack,
}

/// What the CPU keeps of a clip.
pub struct ClipEntry {
    pub length: ClipLength,
    pub first_sample: u32,
    pub sample_count: u32,
    pub first_color: u32,
    pub tracks: Vec<BoneTrack>,
    pub variants: Vec<VariantTrack>,
    /// The rows that its samples have.
    pub rows: BTreeSet<usize>,
    /// For each bone, over all variants.
    pub limits: Vec<BoneLimit>,
    /// For each attachment that its morphs move, the farthest that they move a vertex.
    pub morph_reach: BTreeMap<usize, f32>,
    /// Its bounds, by the indices of the variants that are in force.
    pub bounds: HashMap<Vec<usize>, Rect>,
}

/// All that the CPU keeps of a skeleton.
pub struct SkeletonEntry {
    pub info: SkeletonInfo,
    /// As in `SkinClip::skeleton`.
    pub number: u32,
    /// The image that figures' sprites hold.
    pub image: ImageId,
    pub arena: Arena,
    pub parents: Vec<Option<usize>>,
    pub slots: Vec<SlotEntry>,
    pub attachments: Vec<AttachmentEntry>,
    pub first_attachment: u32,
    /// By morph.
    pub targets: Vec<Vec<TargetEntry>>,
    /// The rest pose, and then the skeleton's clips.
    pub clips: Vec<ClipEntry>,
    /// Each set of keys and draw order that a sample has, from back to front.
    pub rows: Vec<Vec<Shown>>,
    /// The most morphs that have a weight between two samples.
    pub most_spans: usize,
    /// The least and the greatest sum of a vertex's weights.
    pub weight_sums: [f32; 2],
    /// For each bone, the farthest that a vertex lies from it in any skin and clip, or `None` if none follows it.
    pub radii: Vec<Option<f32>>,
    /// What each of the skeleton's own skins shows.
    pub skin_entries: Vec<Vec<SkinEntry>>,
    /// All its skins, by the own skins that each is made of.
    pub skins: BTreeMap<Vec<usize>, SkinId>,
}

/// The tick of a time that has been checked.
pub fn tick_of(seconds: f32) -> u32 {
    time::period("", seconds).unwrap_or(0)
}

/// The features that a colour needs which multiplies a sprite's tint.
pub fn tint_features(color: Color) -> u32 {
    abi::when(color != Color::WHITE, abi::FEATURE_MIXED_TINTS) | abi::when(color.a != 255, abi::FEATURE_FAINT)
}

/// All values if they differ, and otherwise the first alone.
fn unless_constant<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut values = Vec::from_iter(values);
    if values.iter().all(|value| *value == values[0]) {
        values.truncate(1);
    }
    values
}

/// The weights that morphs have at one sample and at the next.
fn spans_between(from: &Sample, to: &Sample) -> Vec<MorphSpan> {
    let mut weights = BTreeMap::<usize, [f32; 2]>::new();
    for (end, sample) in [from, to].into_iter().enumerate() {
        for &(morph, weight) in sample.morphs.iter().filter(|&&(_, weight)| weight != 0.0) {
            weights.entry(morph).or_default()[end] = weight;
        }
    }
    weights.into_iter().map(|(morph, [start, end])| MorphSpan { morph: morph as u32, start, end }).collect()
}

impl SkeletonEntry {
    /// An entry that has nothing in the tables yet.
    pub fn new(info: SkeletonInfo, number: u32, image: ImageId) -> Self {
        Self {
            info,
            number,
            image,
            arena: Arena::default(),
            parents: Vec::new(),
            slots: Vec::new(),
            attachments: Vec::new(),
            first_attachment: 0,
            targets: Vec::new(),
            clips: Vec::new(),
            rows: Vec::new(),
            most_spans: 0,
            weight_sums: [1.0; 2],
            radii: Vec::new(),
            skin_entries: Vec::new(),
            skins: BTreeMap::new(),
        }
    }

    /// Stores a skeleton that has been checked. After a failure, the entry still knows all that it has taken.
    pub fn fill(&mut self, words: &mut Words, meshes: &mut Meshes, from: &Skeleton, images: &[ImageId]) -> Result<()> {
        self.parents = from.bones.iter().map(|bone| bone.parent).collect();
        self.slots = from.slots.iter().map(|slot| SlotEntry { blend: slot.blend, features: 0 }).collect();
        self.targets = vec![Vec::new(); from.morphs.len()];
        self.skin_entries = from.skins.iter().map(|skin| skin.entries.clone()).collect();
        self.skin_entries.resize(from.skins.len().max(1), Vec::new());

        let mut records = Vec::new();
        for (index, attachment) in from.attachments.iter().enumerate() {
            let record = self.add_attachment(words, meshes, attachment, images);
            records.push(within("attachment", index, &attachment.name, record)?);
        }
        self.first_attachment = self.arena.store(words, &records)?;

        let mut row_numbers = HashMap::new();
        for clip in [&Clip::new("", [Sample::new(0.0)])].into_iter().chain(&from.clips) {
            self.add_clip(words, from, clip, &mut row_numbers)?;
        }
        self.radii = self.find_radii();
        Ok(())
    }

    fn add_attachment(
        &mut self,
        words: &mut Words,
        meshes: &mut Meshes,
        attachment: &Attachment,
        images: &[ImageId],
    ) -> Result<AttachmentRecord> {
        let Attachment { image, color, vertices, triangles, targets, clips_until, .. } = attachment;
        let mut boxes = BTreeMap::<usize, Rect>::new();
        let (mut weights, mut firsts) = (Vec::new(), Vec::new());
        for vertex in vertices {
            firsts.push(weights.len() as u32);
            for (index, weight) in vertex.weights.iter().enumerate() {
                boxes.entry(weight.bone).or_default().include(weight.position);
                let bone = weight.bone as u32 | abi::when(index + 1 == vertex.weights.len(), abi::WEIGHT_LAST);
                weights.push(WeightRecord { position: weight.position.into(), weight: weight.weight, bone });
            }
            let sum = vertex.weights.iter().map(|weight| weight.weight).sum();
            self.weight_sums = [self.weight_sums[0].min(sum), self.weight_sums[1].max(sum)];
        }
        let is_whole = |weight: &WeightRecord| weight.weight == 1.0 && weight.bone & abi::WEIGHT_LAST != 0;
        let is_rigid = boxes.len() == 1 && targets.is_empty() && weights.iter().all(is_whole);
        let first_weight = if is_rigid { 0 } else { self.arena.store(words, &weights)? };

        let first_morph = targets.iter().map(|target| target.morph).min().unwrap_or(0);
        let mut starts = vec![0; targets.iter().map(|target| target.morph + 1 - first_morph).max().unwrap_or(0)];
        for target in targets {
            starts[target.morph - first_morph] = self.arena.store::<Vec2>(words, &target.offsets)?;
            let longest = target.offsets.iter().map(|offset| offset.length()).fold(0.0, f32::max);
            self.targets[target.morph].push(TargetEntry { attachment: self.attachments.len(), longest });
        }
        let first_target = self.arena.store::<u32>(words, &starts)?;

        let record = |(vertex, first): (&Vertex, &u32)| MeshVertex {
            position: vertex.weights[0].position.into(),
            uv: vertex.uv.into(),
            color: u32::MAX,
            weights: first_weight + first,
        };
        let mesh = meshes.add_hidden(vertices.iter().zip(&firsts).map(record), triangles)?;
        let record = AttachmentRecord {
            mesh: mesh.index() as u32,
            image: bytemuck::cast(*images.get(*image).unwrap_or(&self.image)),
            color: bytemuck::cast(*color),
            bone: boxes.keys().next().filter(|_| is_rigid).map_or(abi::NO_BONE, |&bone| bone as u32),
            first_weight,
            first_morph: first_morph as u32,
            morph_count: starts.len() as u32,
            targets: first_target,
        };
        self.attachments.push(AttachmentEntry {
            mesh,
            color: *color,
            clips_until: *clips_until,
            boxes,
            most_weights: vertices.iter().map(|vertex| vertex.weights.len()).max().unwrap_or(0),
            target_count: targets.len(),
        });
        Ok(record)
    }

    fn add_clip(
        &mut self,
        words: &mut Words,
        skeleton: &Skeleton,
        clip: &Clip,
        row_numbers: &mut HashMap<Vec<Shown>, usize>,
    ) -> Result<()> {
        let slot_pose = |sample: &Sample, slot: usize| *sample.slots.get(slot).unwrap_or(&skeleton.slots[slot].rest);
        let mut samples = Vec::new();
        let mut morph_reach = BTreeMap::new();
        for (index, sample) in clip.samples.iter().enumerate() {
            let order = (0..self.slots.len()).map(|place| *sample.order.get(place).unwrap_or(&place));
            let row = Vec::from_iter(order.map(|slot| Shown { slot, key: slot_pose(sample, slot).key }));
            let row = *row_numbers.entry(row).or_insert_with_key(|row| {
                self.rows.push(row.clone());
                self.rows.len() - 1
            });
            let spans = spans_between(sample, clip.samples.get(index + 1).unwrap_or(sample));
            self.most_spans = self.most_spans.max(spans.len());
            self.widen_by_morphs(&sample.morphs, &mut morph_reach);
            samples.push(SampleRecord {
                tick: tick_of(sample.time),
                row: row as u32,
                first_span: self.arena.store(words, &spans)?,
                span_count: spans.len() as u32,
            });
        }

        let mut colors = Vec::new();
        for slot in 0..self.slots.len() {
            colors.push(self.add_colors(words, slot, clip.samples.iter().map(|sample| slot_pose(sample, slot)))?);
        }

        let mut limits = vec![BoneLimit::default(); self.parents.len()];
        let mut add_track = |bone: usize, poses: &[BonePose]| {
            limits[bone] = poses.iter().map(BoneLimit::of).fold(limits[bone], BoneLimit::max);
            self.add_track(words, bone, poses)
        };
        let poses_of = |bone: usize, rest: BonePose| {
            Vec::from_iter(clip.samples.iter().map(|sample| *sample.bones.get(bone).unwrap_or(&rest)))
        };
        let bones = skeleton.bones.iter().enumerate();
        let tracks = bones.map(|(index, bone)| add_track(index, &poses_of(index, bone.rest))).collect::<Result<_>>()?;
        let mut variants = Vec::new();
        if clip.samples.iter().any(|sample| sample.bones.is_empty()) {
            for (skin, rests) in skeleton.skins.iter().map(|skin| &skin.rest).enumerate() {
                for &(bone, rest) in rests {
                    variants.push(VariantTrack { skin, bone, track: add_track(bone, &poses_of(bone, rest))? });
                }
            }
        }
        // Skins that move a bone alike share its track.
        let mut stored = vec![Vec::<(&[BonePose], BoneTrack)>::new(); skeleton.bones.len()];
        for variant in &clip.variants {
            let known = stored[variant.bone].iter().find(|(poses, _)| *poses == variant.poses).map(|&(_, track)| track);
            let track = known.map_or_else(|| add_track(variant.bone, &variant.poses), Ok)?;
            stored[variant.bone].extend(known.is_none().then_some((&variant.poses[..], track)));
            variants.push(VariantTrack { skin: variant.skin, bone: variant.bone, track });
        }

        let period = tick_of(clip.seconds());
        self.clips.push(ClipEntry {
            length: ClipLength { period: period.max(1), once: clip.once || period == 0 },
            first_sample: self.arena.store(words, &samples)?,
            sample_count: samples.len() as u32,
            first_color: self.arena.store(words, &colors)?,
            tracks,
            variants,
            rows: samples.iter().map(|sample| sample.row as usize).collect(),
            limits,
            morph_reach,
            bounds: HashMap::new(),
        });
        Ok(())
    }

    /// Raises each attachment's entry of `reach` to the farthest that these weights move a vertex of it.
    fn widen_by_morphs(&self, weights: &[(usize, f32)], reach: &mut BTreeMap<usize, f32>) {
        let mut sums = BTreeMap::<usize, f32>::new();
        for &(morph, weight) in weights {
            for target in &self.targets[morph] {
                *sums.entry(target.attachment).or_default() += weight.abs() * target.longest;
            }
        }
        for (attachment, sum) in sums {
            let farthest = reach.entry(attachment).or_default();
            *farthest = farthest.max(sum);
        }
    }

    /// Stores a slot's colours through a clip, and returns the slot's word for `SkinClip::first_color`.
    fn add_colors(&mut self, words: &mut Words, slot: usize, poses: impl Iterator<Item = SlotPose>) -> Result<u32> {
        let pairs = unless_constant(poses.map(|pose| [pose.color, pose.dark.with_alpha(0)]));
        for &[color, dark] in &pairs {
            self.slots[slot].features |=
                tint_features(color) | abi::when(dark != Color::TRANSPARENT, abi::FEATURE_CORNERS);
        }
        let first = self.arena.store::<SlotColors>(words, bytemuck::cast_slice(&pairs))?;
        Ok(first * 2 + u32::from(pairs.len() > 1))
    }

    fn add_track(&mut self, words: &mut Words, bone: usize, poses: &[BonePose]) -> Result<BoneTrack> {
        let positions = unless_constant(poses.iter().map(|pose| pose.position.to_array()));
        let rotations = unless_constant(poses.iter().map(|pose| pose.rotation));
        let mut shapes = unless_constant(poses.iter().map(|pose| [pose.scale.x, pose.scale.y, pose.shear]));
        if shapes == [[1.0, 1.0, 0.0]] {
            shapes.clear();
        }
        let flags = self.parents[bone].map_or(0, |parent| parent as u32 + 1)
            | abi::when(positions.len() > 1, abi::TRACK_MOVES)
            | abi::when(rotations.len() > 1, abi::TRACK_TURNS)
            | abi::when(!shapes.is_empty(), abi::TRACK_SHAPED)
            | abi::when(shapes.len() > 1, abi::TRACK_RESHAPES);
        let values = [positions.as_flattened(), &rotations, shapes.as_flattened()].concat();
        Ok(BoneTrack { flags, values: self.arena.store(words, &values)? })
    }
}
