//! Bakes a Spine model into a [`Skeleton`], whose clips are samples that need no constraints.

mod budget;
mod frames;
mod morphs;
mod probe;
mod sampler;
mod times;
mod wardrobe;

pub use frames::{flip, flip_transform};

use super::model::{Animation, AttachmentKind, Model};
use super::pose::Moment;
use crate::skeleton::{Bone, Clip, Event, Sample, Skeleton, Slot, SlotPose, Variant};
use crate::{Color, Error, Result, profile};
use budget::Budget;
use glam::Vec2;
use morphs::Morphs;
use probe::{Baker, Extent, Probe, is_same};
use rayon::prelude::*;
use std::collections::HashMap;
use wardrobe::Wardrobe;

/// The most different riggings in a skeleton, times its bones.
const MAX_RIGGED_BONES: usize = 1 << 17;
/// The height that is assumed for a skeleton that has none to measure.
const USUAL_HEIGHT: f32 = 100.0;

/// Bakes a model. `image_of` has the index of each image that was found, by its name.
pub fn bake(model: &Model, image_of: &HashMap<&str, usize>) -> Result<Skeleton> {
    let _zone = profile::zone("bake skeleton");
    let baker = Baker::new(model)?;
    let setup = Animation::default();
    let rest = baker.probe(&setup, 0.0)?;
    let within = |animation: &Animation, error: Error| error.at(format!("the animation {:?}", animation.name));

    // All the work that can be foreseen is counted first, so that a file which asks for too much fails at once.
    let mut plans = Vec::new();
    for (index, animation) in model.animations.iter().enumerate() {
        let stops = times::stops(animation).map_err(|error| within(animation, error))?;
        baker.budget.spend_work(2 * stops.len() * baker.probe_cost(index)).map_err(|error| within(animation, error))?;
        plans.push(stops);
    }
    let sampled: Vec<_> =
        plans.par_iter().enumerate().map(|(index, stops)| sampler::sample(&baker, index, stops)).collect();

    let mut skeleton = Skeleton::default();
    let mut wardrobe = Wardrobe::new(model);
    for (animation, probes) in model.animations.iter().zip(sampled) {
        let clip = probes.and_then(|probes| baker.clip(animation, &probes, &mut wardrobe));
        skeleton.clips.push(clip.map_err(|error| within(animation, error))?);
    }
    let rest_sample = baker.sample(&setup, &rest, &mut wardrobe);
    for ((bone, frame), rest) in model.bones.iter().zip(&baker.frames).zip(rest_sample.bones) {
        skeleton.bones.push(Bone { name: bone.name.clone(), parent: frame.parent, rest });
    }
    for (slot, rest) in model.slots.iter().zip(rest_sample.slots) {
        skeleton.slots.push(Slot { name: slot.name.clone(), blend: slot.blend, rest });
    }
    skeleton.morphs = baker.morphs.all.iter().map(|morph| morph.name.clone()).collect();
    wardrobe.dress(&baker, &mut skeleton, image_of)?;
    for Variant { skin, bone, poses } in baker.variants(&[rest])? {
        skeleton.skins[skin].rest.push((bone, poses[0]));
    }
    Ok(skeleton)
}

impl<'m> Baker<'m> {
    fn new(model: &'m Model) -> Result<Self> {
        let budget = Budget::new(model.animations.iter().map(times::key_count).sum());
        let mut riggings = Vec::new();
        let mut rigging_of = Vec::new();
        let mut known = HashMap::new();
        for skin in 0..model.skins.len() {
            budget.spend_work(model.skins[0].attachments.len() + model.constraints.len() + model.slots.len())?;
            rigging_of.push(*known.entry(model.rigging(skin)).or_insert_with_key(|rigging| {
                riggings.push(rigging.clone());
                riggings.len() - 1
            }));
            let rigged_bones = riggings.len() * model.bones.len();
            Error::check_limit("bones in skins with different constraints", rigged_bones, MAX_RIGGED_BONES)?;
        }
        let posing_cost = riggings.iter().map(|rigging| model.posing_cost(rigging)).sum();
        budget.spend_work(2 * posing_cost)?;
        let morphs = Morphs::new(model);
        let extents = extents(model, &morphs);
        let frames = frames::frames(model);
        let mut baker = Self { model, frames, riggings, rigging_of, morphs, extents, height: 0.0, posing_cost, budget };
        baker.height = baker.measure_height();
        Ok(baker)
    }

    /// The height of the tallest skin in the setup pose. If that shows nothing, it is that of all attachments.
    fn measure_height(&self) -> f32 {
        let model = self.model;
        let setup = Animation::default();
        let moment = Moment::new(model, &setup, 0.0);
        let bones = moment.bones(&self.riggings[0]);
        let range_of = |attachment: usize| {
            let is_picture = matches!(model.attachments[attachment].kind, AttachmentKind::Picture(_));
            let vertices = if is_picture { moment.vertices(attachment, &bones) } else { Vec::new() };
            vertices.iter().map(|vertex| [vertex.y; 2]).reduce(union)
        };
        let ranges = Vec::from_iter((0..model.attachments.len()).map(range_of));
        let height_in = |skin: usize| {
            let shown = (0..model.slots.len()).filter_map(|slot| model.placeholder_at(&setup, slot, 0.0));
            height(shown.filter_map(|placeholder| ranges[model.attachment_in(skin, placeholder)?]))
        };
        let tallest = (0..model.skins.len()).filter_map(height_in).reduce(f32::max);
        let of_bones = || height(bones.worlds.iter().map(|world| [world.translation.y; 2]));
        tallest.or_else(|| height(ranges.iter().flatten().copied())).or_else(of_bones).unwrap_or(USUAL_HEIGHT)
    }

    /// The work that one probe of an animation takes.
    fn probe_cost(&self, animation: usize) -> usize {
        let Animation { bones, tints, controls, deforms, .. } = &self.model.animations[animation];
        let deformed_bones = |&attachment: &usize| {
            8 + self.model.attachments[attachment].geometry.influences.len().min(self.model.bones.len())
        };
        let channels = bones.len() + tints.len() + controls.len() + deforms.keys().map(deformed_bones).sum::<usize>();
        // Even a probe of one bone allocates a few lists.
        32 + self.posing_cost + (self.model.slots.len() + self.model.constraints.len() + channels) / 4
    }

    /// The room that one sample takes.
    fn sample_size(&self) -> usize {
        // Its lists cost memory and time however short they are.
        64 + self.riggings.len() * self.model.bones.len() + self.model.slots.len()
    }

    fn clip(&self, animation: &Animation, probes: &[Probe], wardrobe: &mut Wardrobe<'_>) -> Result<Clip> {
        self.budget.spend_room(probes.len() * wardrobe.sequence_count())?;
        let events = animation.events.0.iter().map(|key| {
            Event::new(key.time, &key.value.name).int(key.value.int).float(key.value.float).text(&key.value.string)
        });
        let samples = probes.iter().map(|probe| self.sample(animation, probe, wardrobe));
        Ok(Clip { variants: self.variants(probes)?, ..Clip::new(&animation.name, samples).events(events) })
    }

    fn sample(&self, animation: &Animation, probe: &Probe, wardrobe: &mut Wardrobe<'_>) -> Sample {
        let slots = probe.tints.iter().enumerate().map(|(slot, tint)| SlotPose {
            color: Color::nearest(tint.light),
            dark: Color::nearest(tint.dark.extend(1.0)),
            key: wardrobe.key_at(animation, slot, probe.time),
        });
        Sample::new(probe.time)
            .bones(probe.riggings[0].poses.iter().copied())
            .slots(slots)
            .order(animation.draw_orders.at(probe.time).into_iter().flatten().copied())
            .morphs(probe.morphs.iter().map(|weighted| (weighted.morph, weighted.weight)))
    }

    /// The bones that have other poses in some skin than in the default one.
    fn variants(&self, probes: &[Probe]) -> Result<Vec<Variant>> {
        let poses = |rigging: usize, bone: usize| probes.iter().map(move |probe| probe.riggings[rigging].poses[bone]);
        let differing = |rigging| {
            let differs = |&bone: &usize| !poses(rigging, bone).zip(poses(0, bone)).all(|(a, b)| is_same(a, b));
            Vec::from_iter((0..self.frames.len()).filter(differs))
        };
        let differing = Vec::from_iter((0..self.riggings.len()).map(differing));
        let mut variants = Vec::new();
        for (skin, &rigging) in self.rigging_of.iter().enumerate() {
            self.budget.spend_room(differing[rigging].len() * probes.len())?;
            variants.extend(differing[rigging].iter().map(|&bone| Variant {
                skin,
                bone,
                poses: poses(rigging, bone).collect(),
            }));
        }
        Ok(variants)
    }
}

/// The range that covers two others, each from low to high.
fn union([low, high]: [f32; 2], [other_low, other_high]: [f32; 2]) -> [f32; 2] {
    [low.min(other_low), high.max(other_high)]
}

/// The length of the range that covers all these, if it has any.
fn height(ranges: impl Iterator<Item = [f32; 2]>) -> Option<f32> {
    ranges.reduce(union).map(|[low, high]| high - low).filter(|height| height.is_normal())
}

/// The extent of each bone: its joint, its tip, and all vertices that it moves, as far as morphs take them.
fn extents(model: &Model, morphs: &Morphs<'_>) -> Vec<Extent> {
    let mut extents = vec![Extent::default(); model.bones.len()];
    model.bones.iter().zip(&mut extents).for_each(|(bone, extent)| extent.include(Vec2::X * bone.length));
    for (index, attachment) in model.attachments.iter().enumerate().filter(|(_, attachment)| attachment.is_baked()) {
        let own_bone = model.slots[attachment.slot].bone;
        for (at, influence) in attachment.geometry.influences.iter().enumerate() {
            let extent = &mut extents[influence.bone.unwrap_or(own_bone)];
            extent.include(flip(influence.position));
            for &morph in morphs.of_attachment.get(&index).into_iter().flatten() {
                extent.include(flip(influence.position + morphs.all[morph].offsets[at]));
            }
        }
    }
    extents
}
