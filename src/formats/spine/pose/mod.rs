//! Poses a skeleton exactly: first the keys, then the constraints in their order.

mod follow;
mod ik;
mod path;
mod rigging;

pub use rigging::Rigging;

use super::model::{
    Animation, AttachmentKind, Channel, Constraint, ConstraintKind, Controls, Influence, Model, Placeholder, Tint,
};
use super::transform::{Local, handedness};
use glam::{Affine2, Vec2};
use ik::{Goal, Limb};
use path::{Link, Spline};

/// Where all bones are.
#[derive(Clone)]
pub struct Bones {
    pub locals: Vec<Local>,
    pub worlds: Vec<Affine2>,
}

/// What a constraint has done to a bone, and so which of its transforms must be found again.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    Local,
    World,
}

/// One time of an animation, with the keys applied. It is the same in all skins.
pub struct Moment<'m> {
    model: &'m Model,
    animation: &'m Animation,
    time: f32,
    /// The bones before any constraint.
    pub keyed: Bones,
    controls: Vec<Controls>,
    pub tints: Vec<Tint>,
}

fn keyed<T>(setup: impl Iterator<Item = T>, channels: &[Channel<T>], time: f32) -> Vec<T> {
    let mut values = Vec::from_iter(setup);
    for channel in channels {
        if let Some(value) = channel.track.at(time) {
            *(channel.field)(&mut values[channel.target]) = value;
        }
    }
    values
}

impl<'m> Moment<'m> {
    pub fn new(model: &'m Model, animation: &'m Animation, time: f32) -> Self {
        let mut locals = keyed(model.bones.iter().map(|bone| bone.setup), &animation.bones, time);
        for (&bone, keys) in &animation.inherits {
            locals[bone].inherit = *keys.at(time).unwrap_or(&locals[bone].inherit);
        }
        let mut controls =
            keyed(model.constraints.iter().map(|constraint| constraint.setup), &animation.controls, time);
        for (&constraint, keys) in &animation.switches {
            controls[constraint].switches = *keys.at(time).unwrap_or(&controls[constraint].switches);
        }
        let tints = keyed(model.slots.iter().map(|slot| slot.tint), &animation.tints, time);
        let mut keyed = Bones { worlds: vec![Affine2::IDENTITY; locals.len()], locals };
        keyed.settle(model, 0, &mut vec![Change::Local; model.bones.len()]);
        Self { model, animation, time, keyed, controls, tints }
    }

    /// The bones after the constraints of a rigging.
    pub fn bones(&self, rigging: &Rigging) -> Bones {
        let mut bones = self.keyed.clone();
        let mut changes = vec![Change::None; bones.locals.len()];
        for &index in &rigging.constraints {
            let constraint = &self.model.constraints[index];
            let change = self.apply(constraint, self.controls[index], rigging, &mut bones);
            if change != Change::None {
                changes.fill(Change::None);
                constraint.bones.iter().for_each(|&bone| changes[bone] = change);
                bones.settle(self.model, constraint.bones.iter().copied().min().unwrap_or(0), &mut changes);
            }
        }
        bones
    }

    /// The world positions of an attachment's vertices.
    pub fn vertices(&self, attachment: usize, bones: &Bones) -> Vec<Vec2> {
        let attachment = &self.model.attachments[attachment];
        let mut influences = attachment.geometry.influences.clone();
        if let Some(deform) = self.animation.deforms.get(&attachment.keyed_as) {
            for (key, weight) in deform.weights(self.time) {
                for (influence, offset) in influences.iter_mut().zip(&deform.keys.0[key].value) {
                    influence.position += offset * weight;
                }
            }
        }
        let own_bone = self.model.slots[attachment.slot].bone;
        let vertex = |range| {
            let mut sum = Vec2::ZERO;
            for index in range {
                let Influence { bone, position, weight } = influences[index];
                sum += bones.worlds[bone.unwrap_or(own_bone)].transform_point2(position) * weight;
            }
            sum
        };
        attachment.geometry.vertices().map(vertex).collect()
    }

    /// Applies one constraint to its own bones, and tells which of their transforms it set.
    fn apply(&self, constraint: &Constraint, controls: Controls, rigging: &Rigging, bones: &mut Bones) -> Change {
        let model = self.model;
        let moves_or_turns = controls.mix_rotation != 0.0 || controls.mix_position != Vec2::ZERO;
        match &constraint.kind {
            &ConstraintKind::Ik { target, is_uniform } if moves_or_turns => {
                let first = constraint.bones[0];
                let parent = bones.parent_of(model, first);
                let goal = Goal { parent, target: bones.worlds[target].translation, controls, is_uniform };
                let limb = |bone: usize| Limb { local: bones.locals[bone], length: model.bones[bone].length };
                match constraint.bones.get(1) {
                    Some(&second) => [bones.locals[first], bones.locals[second]] = goal.bend(limb(first), limb(second)),
                    None => bones.locals[first] = goal.aim(limb(first)),
                }
                Change::Local
            }
            ConstraintKind::Transform(follower)
                if moves_or_turns || controls.mix_scale != Vec2::ZERO || controls.mix_shear != 0.0 =>
            {
                let Bones { locals, worlds } = bones;
                for &bone in &constraint.bones {
                    if follower.is_local {
                        locals[bone] = follower.follow_locally(&controls, locals[bone], locals[follower.target]);
                    } else {
                        worlds[bone] = follower.follow_in_world(&controls, worlds[bone], worlds[follower.target]);
                    }
                }
                if follower.is_local { Change::Local } else { Change::World }
            }
            ConstraintKind::Path(follower) if moves_or_turns && !constraint.bones.is_empty() => {
                let shown = model.placeholder_at(self.animation, follower.slot, self.time);
                let Some(&attachment) = shown.and_then(|shown| rigging.paths.get(&shown)) else { return Change::None };
                let AttachmentKind::Path(path) = &model.attachments[attachment].kind else { return Change::None };
                let spline = Spline::new(path, &self.vertices(attachment, bones));
                let link = |&bone: &usize| Link { world: bones.worlds[bone], length: model.bones[bone].length };
                let mut links = Vec::from_iter(constraint.bones.iter().map(link));
                let side = handedness(bones.worlds[model.slots[follower.slot].bone].matrix2);
                follower.lay(&controls, &spline, side, &mut links);
                constraint.bones.iter().zip(links).for_each(|(&bone, link)| bones.worlds[bone] = link.world);
                Change::World
            }
            _ => Change::None,
        }
    }
}

impl Bones {
    fn parent_of(&self, model: &Model, bone: usize) -> Affine2 {
        model.bones[bone].parent.map_or(Affine2::IDENTITY, |parent| self.worlds[parent])
    }

    /// Makes local and world transforms agree again, and moves the descendants of changed bones, of which none comes
    /// before `first`.
    fn settle(&mut self, model: &Model, first: usize, changes: &mut [Change]) {
        for bone in first..changes.len() {
            let is_carried = matches!(model.bones[bone].parent, Some(parent) if changes[parent] != Change::None);
            if changes[bone] == Change::World {
                self.locals[bone] = self.locals[bone].reaching(self.parent_of(model, bone), self.worlds[bone]);
            } else if is_carried || changes[bone] == Change::Local {
                self.worlds[bone] = self.locals[bone].world(self.parent_of(model, bone));
                changes[bone] = Change::Local;
            }
        }
    }
}

impl Model {
    /// The placeholder that a slot shows at a time.
    pub fn placeholder_at(&self, animation: &Animation, slot: usize, time: f32) -> Option<Placeholder> {
        let keyed = animation.shown.get(&slot).and_then(|keys| keys.at(time));
        keyed.unwrap_or(&self.slots[slot].shown).map(|index| Placeholder { slot, index })
    }

    /// The attachment that a skin has for a placeholder, or else the default skin's.
    pub fn attachment_in(&self, skin: usize, placeholder: Placeholder) -> Option<usize> {
        [skin, 0].into_iter().find_map(|skin| self.skins[skin].attachments.get(&placeholder).copied())
    }

    /// Which of an attachment's images shows at a time.
    pub fn image_at(&self, animation: &Animation, attachment: usize, time: f32) -> usize {
        let attachment = &self.attachments[attachment];
        let AttachmentKind::Picture(picture) = &attachment.kind else { return 0 };
        let key = animation.sequences.get(&attachment.keyed_as).and_then(|keys| Some(&keys.0[keys.index_at(time)?]));
        key.map_or(picture.setup_image, |key| {
            key.value.image(key.value.frames_in(time - key.time), picture.images.len())
        })
    }

    /// An upper bound of the steps that [`Moment::bones`] takes, in units of about one bone.
    pub fn posing_cost(&self, rigging: &Rigging) -> usize {
        let path_cost = |&attachment: &usize| self.attachments[attachment].geometry.influences.len() * path::CHORDS / 8;
        let longest_path = rigging.paths.values().map(path_cost).max().unwrap_or(0);
        let cost = |&index: &usize| {
            let constraint = &self.constraints[index];
            let measuring = if matches!(constraint.kind, ConstraintKind::Path(_)) { longest_path } else { 0 };
            // Most bones are only passed over.
            constraint.bones.len() + self.bones.len() / 8 + measuring
        };
        self.bones.len() + rigging.constraints.iter().map(cost).sum::<usize>()
    }
}
