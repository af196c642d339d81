//! How far a figure's vertices can get, for culling.
//!
//! A clip has a box, which is tight. A cross-fade or an override can turn any bone anywhere, so it has a *reach*: the
//! length of the longest chain of bones.

use super::posing::Cursor;
use super::tables::{ClipEntry, SkeletonEntry};
use super::words::Words;
use crate::abi::{self, OverrideRecord, SampleRecord, SkinClip};
use crate::scene::skeleton::BonePose;
use glam::{Affine2, Vec2};
use std::collections::{BTreeSet, HashSet};
use std::f32::consts::{FRAC_PI_2, SQRT_2};

/// Bounds grow by this share of their distance from the figure, for what the device rounds differently.
const SLACK: f32 = 1e-3;
/// A chain of scaled bones can have a reach that no float holds. Nothing is drawn exactly from this far away.
const MOST_REACH: f32 = 1e8;
/// The way between two samples is measured at enough points to be known to this share of the figure's size.
const TOLERANCE: f32 = 0.02;
const MOST_POINTS: f32 = 16.0;

/// An upright rectangle, which is empty at first.
#[derive(Clone, Copy)]
pub struct Rect {
    least: Vec2,
    most: Vec2,
}

impl Default for Rect {
    fn default() -> Self {
        Self { least: Vec2::INFINITY, most: Vec2::NEG_INFINITY }
    }
}

impl Rect {
    fn is_empty(self) -> bool {
        self.least.x > self.most.x
    }

    pub fn include(&mut self, point: Vec2) {
        self.join(Self { least: point, most: point });
    }

    pub fn join(&mut self, other: Self) {
        *self = Self { least: self.least.min(other.least), most: self.most.max(other.most) };
    }

    fn grown(self, margin: f32) -> Self {
        Self { least: self.least - margin, most: self.most + margin }
    }

    /// The distance of its farthest corner from the origin, unless it is empty.
    fn radius(self) -> Option<f32> {
        (!self.is_empty()).then(|| self.least.abs().max(self.most.abs()).length())
    }

    fn moved(self, by: &Affine2) -> Self {
        let (centre, half) = (by.transform_point2(self.least.midpoint(self.most)), (self.most - self.least) / 2.0);
        let half = by.matrix2.x_axis.abs() * half.x + by.matrix2.y_axis.abs() * half.y;
        Self { least: centre - half, most: centre + half }
    }

    /// Left, top, right and bottom. An empty one is a point.
    pub fn edges(self) -> [f32; 4] {
        if self.is_empty() { [0.0; 4] } else { [self.least.x, self.least.y, self.most.x, self.most.y] }
    }
}

/// The greatest sizes that the values of a bone's pose have.
#[derive(Clone, Copy, Default)]
pub struct BoneLimit {
    offset: f32,
    scale: f32,
    shear: f32,
}

impl BoneLimit {
    pub fn of(pose: &BonePose) -> Self {
        Self { offset: pose.position.length(), scale: pose.scale.abs().max_element(), shear: pose.shear.abs() }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            offset: self.offset.max(other.offset),
            scale: self.scale.max(other.scale),
            shear: self.shear.max(other.shear),
        }
    }

    /// The most by which the bone lengthens anything.
    fn stretch(self) -> f32 {
        if self.shear == 0.0 { self.scale } else { self.scale * (1.0 + self.shear.min(FRAC_PI_2).sin()).sqrt() }
    }

    /// The limit under an override, at any weight. Values that the override leaves alone are neutral in its record.
    fn overridden(self, record: &OverrideRecord) -> Self {
        let own = Self::of(&record.pose());
        if record.flags & abi::OVERRIDE_ADDS == 0 {
            let scale = if record.flags & abi::OVERRIDE_SCALE == 0 { 0.0 } else { own.scale };
            return self.max(Self { scale, ..own });
        }
        Self { offset: self.offset + own.offset, scale: self.scale * own.scale.max(1.0), shear: self.shear + own.shear }
    }
}

/// Bounds on the distance of some vertices from a joint, and on their speed and acceleration, with the way between
/// two samples as the unit of time.
#[derive(Clone, Copy, Default)]
struct Swing {
    distance: f32,
    speed: f32,
    acceleration: f32,
}

impl Swing {
    fn max(self, other: Self) -> Self {
        Self {
            distance: self.distance.max(other.distance),
            speed: self.speed.max(other.speed),
            acceleration: self.acceleration.max(other.acceleration),
        }
    }

    /// The same from the parent's joint, while the bone goes from one pose to another. This is the product rule.
    fn through(self, from: &BonePose, to: &BonePose) -> Self {
        let limit = BoneLimit::of(from).max(BoneLimit::of(to));
        let turn = to.rotation - from.rotation;
        let turn = turn.abs().max((turn + to.shear - from.shear).abs());
        let growth = (to.scale - from.scale).abs().max_element();
        let rate = SQRT_2 * (growth + limit.scale * turn);
        let bend = SQRT_2 * (2.0 * growth + limit.scale * turn) * turn;
        let stretch = limit.stretch();
        Self {
            distance: limit.offset + stretch * self.distance,
            speed: from.position.distance(to.position) + rate * self.distance + stretch * self.speed,
            acceleration: bend * self.distance + 2.0 * rate * self.speed + stretch * self.acceleration,
        }
    }
}

impl SkeletonEntry {
    /// For each bone, the bounds in its space of these attachments, each grown by what `morph_reach` gives it.
    fn bone_boxes(&self, attachments: impl Iterator<Item = usize>, morph_reach: impl Fn(usize) -> f32) -> Vec<Rect> {
        let mut boxes = vec![Rect::default(); self.parents.len()];
        for attachment in attachments.filter(|&at| self.attachments[at].clips_until.is_none()) {
            let margin = morph_reach(attachment);
            self.attachments[attachment].boxes.iter().for_each(|(&bone, rect)| boxes[bone].join(rect.grown(margin)));
        }
        boxes
    }

    pub fn find_radii(&self) -> Vec<Option<f32>> {
        let morph_reach =
            |at| self.clips.iter().filter_map(|clip| clip.morph_reach.get(&at).copied()).fold(0.0, f32::max);
        self.bone_boxes(0..self.attachments.len(), morph_reach).into_iter().map(Rect::radius).collect()
    }

    /// The farthest that a vertex gets from its figure, in any mix of these clips under these overrides. `radii` is
    /// scratch memory.
    pub fn reach(&self, clips: &[usize], overrides: &[OverrideRecord], radii: &mut Vec<Option<f32>>) -> f32 {
        let (bones, morphs) =
            overrides.split_at(overrides.partition_point(|record| record.target() < abi::FIRST_MORPH));
        let morph_reach = |record: &OverrideRecord| {
            let targets = &self.targets[(record.target() - abi::FIRST_MORPH) as usize];
            // Whole numbers keep a morph that is set in each frame from changing the figure's reach as often.
            record.rotation.abs().ceil() * targets.iter().map(|target| target.longest).fold(0.0, f32::max)
        };
        let margin: f32 = morphs.iter().map(morph_reach).sum();
        radii.clear();
        radii.extend(self.radii.iter().map(|radius| radius.map(|radius| radius + margin)));
        let mut bones = bones.iter().rev().peekable();
        let mut farthest = 0.0_f32;
        for (bone, parent) in self.parents.iter().enumerate().rev() {
            let record = bones.next_if(|record| record.target() as usize == bone);
            let Some(radius) = radii[bone] else { continue };
            let limit =
                clips.iter().map(|&clip| self.clips[clip].limits[bone]).fold(Default::default(), BoneLimit::max);
            let limit = record.map_or(limit, |record| limit.overridden(record));
            let outer = parent.map_or(&mut farthest, |parent| radii[parent].get_or_insert(0.0));
            *outer = outer.max(limit.offset + limit.stretch() * radius);
        }
        (farthest * self.weight_sums[1] * (1.0 + SLACK)).min(MOST_REACH)
    }

    /// The bounds of a clip whose bones move as `record` says, with the attachments of any skin. A vertex lies between
    /// the places where its bones put it, so it is enough to follow one box for each bone.
    pub fn clip_bounds(&self, words: &Words, clip: &ClipEntry, record: &SkinClip) -> Rect {
        let keys =
            HashSet::<_>::from_iter(clip.rows.iter().flat_map(|&row| &self.rows[row]).map(|at| (at.slot, at.key)));
        let entries = self.skin_entries.iter().flatten().filter(|entry| keys.contains(&(entry.slot, Some(entry.key))));
        let shown = BTreeSet::from_iter(entries.map(|entry| entry.attachment));
        let boxes = self.bone_boxes(shown.into_iter(), |at| clip.morph_reach.get(&at).copied().unwrap_or(0.0));
        let is_used = self.with_ancestors((0..boxes.len()).filter(|&bone| !boxes[bone].is_empty()));
        let used = Vec::from_iter((0..boxes.len()).filter(|&bone| is_used[bone]));
        if used.is_empty() {
            return Rect::default();
        }

        let poses_at = |sample: u32, t: f32| {
            let cursor = Cursor { clip: *record, sample, t };
            Vec::from_iter(used.iter().map(|&bone| cursor.pose(words, bone)))
        };
        let mut worlds = vec![Affine2::IDENTITY; boxes.len()];
        let mut measure = |poses: &[BonePose]| {
            let mut rect = Rect::default();
            for (&bone, pose) in used.iter().zip(poses) {
                worlds[bone] = self.parents[bone].map_or(Affine2::IDENTITY, |parent| worlds[parent]) * pose.affine();
                if !boxes[bone].is_empty() {
                    rect.join(boxes[bone].moved(&worlds[bone]));
                }
            }
            rect
        };

        let mut from = poses_at(0, 0.0);
        let mut from_rect = measure(&from);
        let mut bounds = from_rect;
        let mut farthest = self.swing(&boxes, &used, &from, &from).distance;
        for (sample, pair) in (0..).zip(words.slice::<SampleRecord>(clip.first_sample, clip.sample_count).windows(2)) {
            let to = poses_at(sample + 1, 0.0);
            let to_rect = measure(&to);
            let swing = self.swing(&boxes, &used, if pair[0].tick == pair[1].tick { &to } else { &from }, &to);
            // A curve strays from its chord by at most an eighth of its acceleration.
            let stray = swing.acceleration / 8.0;
            let points = (stray / (TOLERANCE * swing.distance).max(f32::MIN_POSITIVE)).sqrt().ceil();
            let points = points.clamp(1.0, MOST_POINTS);
            let mut rect = from_rect;
            rect.join(to_rect);
            (1..points as u32).for_each(|point| rect.join(measure(&poses_at(sample, point as f32 / points))));
            bounds.join(rect.grown(stray / (points * points)));
            farthest = farthest.max(swing.distance);
            (from, from_rect) = (to, to_rect);
        }

        let limit = Vec2::splat(farthest.min(MOST_REACH));
        let is_finite = bounds.least.is_finite() && bounds.most.is_finite();
        let corners = if is_finite { [bounds.least, bounds.most] } else { [-limit, limit] };
        let mut weighted = Rect::default();
        for sum in self.weight_sums {
            corners.into_iter().for_each(|corner| weighted.include((corner * sum).clamp(-limit * sum, limit * sum)));
        }
        weighted.grown(weighted.radius().unwrap_or(0.0) * SLACK)
    }

    /// The swing of all boxes about the figure, between two lists of poses for the bones in `used`.
    fn swing(&self, boxes: &[Rect], used: &[usize], from: &[BonePose], to: &[BonePose]) -> Swing {
        let still = |rect: &Rect| Swing { distance: rect.radius().unwrap_or(0.0), ..Swing::default() };
        let mut swings = Vec::from_iter(boxes.iter().map(still));
        let mut whole = Swing::default();
        for (index, &bone) in used.iter().enumerate().rev() {
            let swing = swings[bone].through(&from[index], &to[index]);
            let outer = self.parents[bone].map_or(&mut whole, |parent| &mut swings[parent]);
            *outer = outer.max(swing);
        }
        whole
    }
}
