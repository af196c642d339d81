//! Bakes attachments and skins, and numbers what each slot can show.

use super::frames::flip;
use super::probe::Baker;
use crate::formats::spine::model::{Animation, AttachmentKind, Influence, Model, Placeholder};
use crate::skeleton::{Attachment, Skeleton, Skin, SkinEntry, Vertex, Weight};
use crate::{Color, Result};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// What one of a baked slot's keys stands for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    placeholder: Placeholder,
    /// The image of each sequence that some skin has for the placeholder, by attachment.
    images: BTreeMap<usize, usize>,
}

/// The looks that the slots have been seen with.
pub struct Wardrobe<'m> {
    model: &'m Model,
    /// The attachments with several images, by placeholder.
    sequences: BTreeMap<Placeholder, Vec<usize>>,
    /// For each slot, the key of each look.
    keys: Vec<BTreeMap<Look, usize>>,
}

impl<'m> Wardrobe<'m> {
    /// Gives every placeholder a key, whether or not an animation shows it.
    pub fn new(model: &'m Model) -> Self {
        let mut sequences = BTreeMap::<_, Vec<_>>::new();
        for (&placeholder, &attachment) in model.skins.iter().flat_map(|skin| &skin.attachments) {
            if matches!(&model.attachments[attachment].kind, AttachmentKind::Picture(picture) if picture.images.len() > 1)
            {
                sequences.entry(placeholder).or_default().push(attachment);
            }
        }
        let mut wardrobe = Self { model, sequences, keys: vec![BTreeMap::new(); model.slots.len()] };
        let setup = Animation::default();
        for &placeholder in BTreeSet::from_iter(model.skins.iter().flat_map(|skin| skin.attachments.keys())) {
            wardrobe.key_of(placeholder, &setup, 0.0);
        }
        wardrobe
    }

    /// How many sequences a sample has to look at, at most.
    pub fn sequence_count(&self) -> usize {
        self.sequences.values().map(Vec::len).sum()
    }

    /// The key that a slot shows at a time.
    pub fn key_at(&mut self, animation: &Animation, slot: usize, time: f32) -> Option<usize> {
        Some(self.key_of(self.model.placeholder_at(animation, slot, time)?, animation, time))
    }

    fn key_of(&mut self, placeholder: Placeholder, animation: &Animation, time: f32) -> usize {
        let sequences = self.sequences.get(&placeholder).into_iter().flatten();
        let images = sequences.map(|&attachment| (attachment, self.model.image_at(animation, attachment, time)));
        let keys = &mut self.keys[placeholder.slot];
        let next = keys.len();
        *keys.entry(Look { placeholder, images: images.collect() }).or_insert(next)
    }

    /// Adds the skins, and the attachments that they show. `image_of` finds an image's index by its name.
    pub fn dress(&self, baker: &Baker<'_>, skeleton: &mut Skeleton, image_of: &HashMap<&str, usize>) -> Result<()> {
        let model = self.model;
        let mut baked = HashMap::new();
        let in_default = model.active_bones(0);
        for (index, source) in model.skins.iter().enumerate() {
            let is_active = model.active_bones(index);
            let mut skin = Skin::new(&source.name);
            baker.budget.spend_work(self.keys.iter().map(BTreeMap::len).sum())?;
            for (look, &key) in self.keys.iter().flatten() {
                let slot = look.placeholder.slot;
                let bone = model.slots[slot].bone;
                // The default skin cannot list what is on a bone that it lacks, so the skins that have the bone do.
                let is_listed = source.attachments.contains_key(&look.placeholder) || !in_default[bone];
                let Some(shown) = model.attachment_in(index, look.placeholder) else { continue };
                let is_baked = |attachment: usize| model.attachments[attachment].is_baked();
                let matters = is_baked(shown) || model.attachment_in(0, look.placeholder).is_some_and(is_baked);
                if !(is_listed && is_active[bone] && matters) {
                    continue;
                }
                let frame = look.images.get(&shown).copied().unwrap_or(0);
                let attachment = match baked.get(&(shown, frame)) {
                    Some(&attachment) => attachment,
                    None => {
                        skeleton.attachments.push(baker.attachment(shown, frame, image_of)?);
                        *baked.entry((shown, frame)).or_insert(skeleton.attachments.len() - 1)
                    }
                };
                skin.entries.push(SkinEntry { slot, key, attachment });
            }
            baker.budget.spend_room(skin.entries.len())?;
            skeleton.skins.push(skin);
        }
        Ok(())
    }
}

impl Baker<'_> {
    /// Bakes an attachment with one of its images. One that draws nothing is empty, and still hides the default skin's.
    fn attachment(&self, index: usize, frame: usize, image_of: &HashMap<&str, usize>) -> Result<Attachment> {
        let source = &self.model.attachments[index];
        let geometry = &source.geometry;
        let own_bone = self.model.slots[source.slot].bone;
        let weight = |&Influence { bone, position, weight }: &Influence| {
            Weight::new(bone.unwrap_or(own_bone), flip(position), weight)
        };
        let vertices = geometry.vertices().enumerate().map(|(vertex, range)| {
            Vertex::weighted(
                geometry.influences[range].iter().map(weight),
                geometry.uvs.get(vertex).copied().unwrap_or_default(),
            )
        });
        let morphs = self.morphs.of_attachment.get(&source.keyed_as).map_or(&[][..], Vec::as_slice);
        self.budget.spend_room(
            geometry.influences.len() * (1 + morphs.len()) + geometry.triangles.len() + source.name.len(),
        )?;
        let shown = match &source.kind {
            AttachmentKind::Picture(picture) => image_of.get(&*picture.images[frame]).map(|&image| {
                Attachment::mesh(image, vertices, geometry.triangles.iter().copied())
                    .color(Color::nearest(picture.color))
            }),
            AttachmentKind::Clipping { end } if geometry.vertex_ends.len() >= 3 => {
                Some(Attachment::clipping(vertices, end.unwrap_or(source.slot)))
            }
            _ => None,
        };
        let with_target = |attachment: Attachment, &morph: &usize| {
            attachment.target(morph, self.morphs.all[morph].offsets.iter().copied().map(flip))
        };
        Ok(shown.map(|shown| morphs.iter().fold(shown, with_target)).unwrap_or_default().name(&source.name))
    }
}
