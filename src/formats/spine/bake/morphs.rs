//! Deform keys as morphs.

use crate::formats::spine::model::Model;
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// One shape of an attachment. Keys with equal shapes share it.
pub struct Morph<'m> {
    pub name: String,
    pub offsets: &'m [Vec2],
    /// The length of the longest offset.
    pub reach: f32,
    /// The bones in whose spaces the offsets are.
    pub bones: BTreeSet<usize>,
}

#[derive(Default)]
pub struct Morphs<'m> {
    pub all: Vec<Morph<'m>>,
    /// The morphs of each attachment that has keys.
    pub of_attachment: BTreeMap<usize, Vec<usize>>,
    /// For each animation and attachment, the morph of each key. The setup pose needs none.
    of_keys: Vec<BTreeMap<usize, Vec<Option<usize>>>>,
}

/// A morph that has a weight.
#[derive(Clone, Copy)]
pub struct Weighted {
    pub morph: usize,
    pub weight: f32,
}

impl<'m> Morphs<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut morphs = Self::default();
        let mut known = HashMap::<(usize, &[u32]), usize>::new();
        for animation in &model.animations {
            let mut of_keys = BTreeMap::new();
            for (&index, deform) in &animation.deforms {
                if !model.attachments[index].is_baked() {
                    continue;
                }
                let keys = deform.keys.0.iter().enumerate().map(|(number, key)| {
                    let add = || morphs.add(model, index, &key.value, format!("{:.100}/{number}", animation.name));
                    (!key.value.is_empty())
                        .then(|| *known.entry((index, bytemuck::cast_slice(&key.value))).or_insert_with(add))
                });
                of_keys.insert(index, keys.collect());
            }
            morphs.of_keys.push(of_keys);
        }
        morphs
    }

    fn add(&mut self, model: &Model, index: usize, offsets: &'m [Vec2], key_name: String) -> usize {
        let attachment = &model.attachments[index];
        let own_bone = model.slots[attachment.slot].bone;
        self.of_attachment.entry(index).or_default().push(self.all.len());
        self.all.push(Morph {
            name: format!("{:.100}/{key_name}", attachment.name),
            offsets,
            reach: offsets.iter().map(|offset| offset.length()).fold(0.0, f32::max),
            bones: attachment.geometry.influences.iter().map(|influence| influence.bone.unwrap_or(own_bone)).collect(),
        });
        self.all.len() - 1
    }

    /// The morphs that have a weight at a time of an animation, in order of their indices.
    pub fn weights(&self, model: &Model, animation: usize, time: f32) -> Vec<Weighted> {
        let mut weights = BTreeMap::new();
        for (attachment, of_keys) in &self.of_keys[animation] {
            for (key, weight) in model.animations[animation].deforms[attachment].weights(time) {
                if let (Some(morph), true) = (of_keys[key], weight != 0.0) {
                    *weights.entry(morph).or_insert(0.0) += weight;
                }
            }
        }
        weights.into_iter().map(|(morph, weight)| Weighted { morph, weight }).collect()
    }
}
