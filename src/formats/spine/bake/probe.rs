//! A *probe* is the exact pose at one time, against which the mix of two others is judged.

use super::budget::Budget;
use super::frames::{Frame, Source, flip_transform};
use super::morphs::{Morphs, Weighted};
use crate::formats::spine::model::{Animation, Model, Tint};
use crate::formats::spine::pose::{Moment, Rigging};
use crate::formats::spine::transform::wrap;
use crate::skeleton::BonePose;
use crate::{Error, Result};
use glam::{Affine2, Vec2, Vec4};

/// How far a mixed colour may be from the exact one.
const COLOR_TOLERANCE: f32 = 1.0 / 255.0;
/// Floats resolve no more than this share of a distance from the origin, so nothing finer is asked of far bones.
const RESOLUTION: f32 = 1e-5;
/// Positions that differ by less than this many units are the same.
const SAME_POSITION: f32 = 2e-4;
/// So are scales, and angles in radians, that differ by less than this.
const SAME_SHAPE: f32 = 1e-5;

/// The bones in one rigging.
pub struct Posed {
    pub poses: Vec<BonePose>,
    /// Their exact world transforms, with y down.
    worlds: Vec<Affine2>,
}

pub struct Probe {
    pub time: f32,
    /// Whether it must become a sample.
    pub is_kept: bool,
    /// One for each of the baker's riggings.
    pub riggings: Vec<Posed>,
    pub tints: Vec<Tint>,
    pub morphs: Vec<Weighted>,
}

impl Probe {
    /// Frees what is only needed to judge mixes against this probe, which is half of its memory.
    pub fn without_worlds(mut self) -> Self {
        self.riggings.iter_mut().for_each(|posed| posed.worlds = Vec::new());
        self
    }

    fn weight_of(&self, morph: usize) -> f32 {
        self.morphs.binary_search_by_key(&morph, |weighted| weighted.morph).map_or(0.0, |at| self.morphs[at].weight)
    }
}

fn mix(from: &BonePose, to: &BonePose, share: f32) -> BonePose {
    BonePose {
        position: from.position.lerp(to.position, share),
        rotation: from.rotation + (to.rotation - from.rotation) * share,
        scale: from.scale.lerp(to.scale, share),
        shear: from.shear + (to.shear - from.shear) * share,
    }
}

/// What all of a bake shares.
pub struct Baker<'m> {
    pub model: &'m Model,
    pub frames: Vec<Frame>,
    /// The different riggings. The first is the default skin's.
    pub riggings: Vec<Rigging>,
    /// The index of each skin's rigging.
    pub rigging_of: Vec<usize>,
    pub morphs: Morphs<'m>,
    pub extents: Vec<Extent>,
    /// The height of the figure, of which tolerances are shares.
    pub height: f32,
    /// What posing the bones in all riggings costs.
    pub posing_cost: usize,
    pub budget: Budget,
}

impl Baker<'_> {
    /// Poses the bones and colours at a time. It leaves the morphs to the caller.
    pub(super) fn probe(&self, animation: &Animation, time: f32) -> Result<Probe> {
        let moment = Moment::new(self.model, animation, time);
        let mut riggings = Vec::new();
        for rigging in &self.riggings {
            let bones = moment.bones(rigging);
            if let Some(bone) = bones.worlds.iter().position(|world| !world.is_finite()) {
                let name = &self.model.bones[bone].name;
                return Err(Error::Value(format!("the bone {name:?} has no finite pose at {time} seconds")));
            }
            riggings.push(Posed {
                poses: self
                    .frames
                    .iter()
                    .enumerate()
                    .map(|(bone, frame)| frame.pose(bone, &bones, &moment.keyed.locals[bone]))
                    .collect(),
                worlds: bones.worlds.into_iter().map(flip_transform).collect(),
            });
        }
        let clamped = |tint: Tint| Tint { light: tint.light.saturate(), dark: tint.dark.saturate() };
        let tints = moment.tints.into_iter().map(clamped).collect();
        Ok(Probe { time, is_kept: false, riggings, tints, morphs: Vec::new() })
    }

    /// Adds whole turns to a probe's solved angles, so that they get there from the probe before by the short way.
    pub(super) fn continue_angles(&self, before: &Probe, probe: &mut Probe) {
        for (before, posed) in before.riggings.iter().zip(&mut probe.riggings) {
            for (bone, _) in self.frames.iter().enumerate().filter(|(_, frame)| frame.source != Source::Keys) {
                let (last, pose) = (&before.poses[bone], &mut posed.poses[bone]);
                pose.rotation = nearest_turn(pose.rotation, last.rotation);
                pose.shear = nearest_turn(pose.shear, last.shear);
            }
        }
    }

    /// Whether mixing two probes gives the one between them, with no vertex farther off than `tolerance`.
    pub(super) fn is_mix_of(&self, [from, to]: [&Probe; 2], probe: &Probe, tolerance: f32) -> bool {
        let share = (probe.time - from.time) / (to.time - from.time);
        let is_near = |from: Vec4, to: Vec4, exact: Vec4| from.lerp(to, share).abs_diff_eq(exact, COLOR_TOLERANCE);
        let tints_fit = from.tints.iter().zip(&to.tints).zip(&probe.tints).all(|((from, to), exact)| {
            is_near(from.light, to.light, exact.light)
                && is_near(from.dark.extend(0.0), to.dark.extend(0.0), exact.dark.extend(0.0))
        });
        let morph_fits = |&Weighted { morph, .. }: &Weighted| {
            let mixed = from.weight_of(morph) * (1.0 - share) + to.weight_of(morph) * share;
            let axes = self.morphs.all[morph].bones.iter().map(|&bone| probe.riggings[0].worlds[bone].matrix2);
            let scale = axes.map(|axes| axes.x_axis.length().max(axes.y_axis.length())).fold(0.0, f32::max);
            // Two morphs of an attachment may be off at once.
            (mixed - probe.weight_of(morph)).abs() * self.morphs.all[morph].reach * scale <= tolerance / 2.0
        };
        let bones_fit = |rigging: usize| {
            let [from, to, exact] = [from, to, probe].map(|probe| &probe.riggings[rigging]);
            self.bones_fit([from, to], share, exact, tolerance)
        };
        tints_fit
            && [from, to, probe].iter().flat_map(|probe| &probe.morphs).all(morph_fits)
            && (0..self.riggings.len()).all(bones_fit)
    }

    /// A vertex is a weighted mean of points in its bones' extents, so it is never farther off than their corners.
    fn bones_fit(&self, [from, to]: [&Posed; 2], share: f32, exact: &Posed, tolerance: f32) -> bool {
        let mut worlds = Vec::<Affine2>::with_capacity(self.frames.len());
        for (bone, frame) in self.frames.iter().enumerate() {
            let local = mix(&from.poses[bone], &to.poses[bone], share).affine();
            let world = frame.parent.map_or(local, |parent| worlds[parent] * local);
            let exact = &exact.worlds[bone];
            let Extent { low, high } = self.extents[bone];
            let axes = world.matrix2 - exact.matrix2;
            let centre = axes * (low + high) / 2.0 + world.translation - exact.translation;
            let error = (centre.abs() + axes.abs() * (high - low) / 2.0).length();
            if error > tolerance && error > exact.transform_point2(high).length() * RESOLUTION {
                return false;
            }
            worlds.push(world);
        }
        true
    }
}

/// Whether two poses differ only by rounding.
pub fn is_same(a: BonePose, b: BonePose) -> bool {
    a.position.abs_diff_eq(b.position, SAME_POSITION)
        && a.scale.abs_diff_eq(b.scale, SAME_SHAPE)
        && Vec2::new(a.rotation, a.shear).abs_diff_eq(Vec2::new(b.rotation, b.shear), SAME_SHAPE)
}

/// Gives each bone that only rounding moves the very same pose in all probes, so that it is stored once.
pub fn steady(probes: &mut [Probe]) {
    let Some((first, later)) = probes.split_first_mut() else { return };
    for (bone, &pose) in first.riggings[0].poses.iter().enumerate() {
        if later.iter().all(|probe| is_same(probe.riggings[0].poses[bone], pose)) {
            later.iter_mut().for_each(|probe| probe.riggings[0].poses[bone] = pose);
        }
    }
}

/// The angle that equals `angle` and is nearest to `other`. It keeps its bits if that takes no whole turn.
fn nearest_turn(angle: f32, other: f32) -> f32 {
    if (angle - other).abs() <= std::f32::consts::PI { angle } else { other + wrap(angle - other) }
}

/// A box around all that a bone moves, in its own space with y down.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub low: Vec2,
    pub high: Vec2,
}

impl Extent {
    pub fn include(&mut self, point: Vec2) {
        *self = Self { low: self.low.min(point), high: self.high.max(point) };
    }
}
