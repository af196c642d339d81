//! The part of a skin that decides how bones move.

use crate::formats::spine::model::{AttachmentKind, ConstraintKind, Model, Placeholder};
use std::collections::BTreeMap;

/// The constraints and paths that are active in a skin. Skins with equal riggings move alike.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rigging {
    /// The active constraints, in their order.
    pub constraints: Vec<usize>,
    /// The attachment for each placeholder that holds a path.
    pub paths: BTreeMap<Placeholder, usize>,
}

impl Model {
    /// Whether each bone is active in a skin: it needs no skin, or this one lists it or one of its descendants.
    pub fn active_bones(&self, skin: usize) -> Vec<bool> {
        let mut is_listed = vec![false; self.bones.len()];
        self.skins[skin].bones.iter().for_each(|&bone| is_listed[bone] = true);
        for (index, bone) in self.bones.iter().enumerate().rev() {
            if let (Some(parent), true) = (bone.parent, is_listed[index]) {
                is_listed[parent] = true;
            }
        }
        self.bones.iter().zip(is_listed).map(|(bone, is_listed)| is_listed || !bone.needs_skin).collect()
    }

    pub fn rigging(&self, skin: usize) -> Rigging {
        let is_active = self.active_bones(skin);
        let mut is_listed = vec![false; self.constraints.len()];
        self.skins[skin].constraints.iter().for_each(|&constraint| is_listed[constraint] = true);
        let applies = |&index: &usize| {
            let constraint = &self.constraints[index];
            let target = match &constraint.kind {
                ConstraintKind::Ik { target, .. } => *target,
                ConstraintKind::Transform(follower) => follower.target,
                ConstraintKind::Path(follower) => self.slots[follower.slot].bone,
            };
            is_active[target] && (is_listed[index] || !constraint.needs_skin)
        };
        let mut paths = self.skins[0].attachments.clone();
        paths.extend(&self.skins[skin].attachments);
        paths.retain(|_, &mut attachment| matches!(self.attachments[attachment].kind, AttachmentKind::Path(_)));
        Rigging { constraints: (0..self.constraints.len()).filter(applies).collect(), paths }
    }
}
