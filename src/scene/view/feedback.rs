//! Checks a pass against the scene, above all for a feedback loop: a pass that samples its own target. The check costs
//! only as much as has changed since the last one.

use crate::scene::assets::clip_tables::Clips;
use crate::scene::assets::images::Images;
use crate::scene::motion::Emitters;
use crate::scene::store::groups::GroupEntry;
use crate::scene::store::streams::Columns;
use crate::scene::{Effect, ImageId, MaterialId, Pass, PassLighting, Scene, Selection};
use crate::{Error, Result, abi};
use std::collections::HashSet;

/// Names a flipbook as the device's records do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FlipbookRef {
    index: u32,
    generation: u32,
}

/// The targets and materials that a group's sprites may sample. Removing or changing a sprite does not update
/// the lists, so they may hold too much.
#[derive(Default)]
pub struct SampledSources {
    /// Whether a sprite may have been given a target's image, a material or a flipbook since the lists were made.
    pub outdated: bool,
    /// The texture indices of the targets that sprites show.
    targets: Vec<usize>,
    materials: Vec<MaterialId>,
    /// The flipbooks whose frames have been searched for targets.
    flipbooks: HashSet<FlipbookRef>,
    /// The revision of the images that the lists were made for.
    revision: u64,
}

/// How a group samples a target. The later variant is the more direct.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sampling {
    /// The target is one of the textures of a sprite's material.
    ByMaterial,
    /// The target is a sprite's image.
    AsImage,
}

impl Selection {
    /// The indices of the selected groups, in a scene whose group indices end at `extent`.
    pub(in crate::scene) fn indices(&self, extent: u32) -> impl Iterator<Item = u32> {
        let listed = move || self.listed().iter().map(|group| group.0.index).filter(move |&index| index < extent);
        let only = matches!(self, Self::Only(_));
        let others = (0..if only { 0 } else { extent }).filter(move |&index| listed().all(|listed| listed != index));
        listed().filter(move |_| only).chain(others)
    }
}

impl Columns {
    /// Rebuilds the lists of what the group's sprites sample.
    fn find_sampled(&mut self, images: &Images, clips: &Clips, emitters: &Emitters) {
        let SampledSources { outdated, targets, materials, flipbooks, revision } = &mut self.sampled;
        *outdated = false;
        *revision = images.revision;
        targets.clear();
        materials.clear();
        flipbooks.clear();
        let mut note_image = |image: ImageId| {
            let record = images.records.get(image.index()).filter(|record| record.is_target());
            let target = record.filter(|_| images.record(image).is_ok()).map(abi::ImageRecord::texture_index);
            if let Some(target) = target
                && !targets.contains(&target)
            {
                targets.push(target);
            }
        };
        for (slot, _) in self.states.iter().enumerate().filter(|(_, state)| *state & abi::STATE_ALIVE != 0) {
            note_image(self.images[slot]);
            if let Some(material) = MaterialId::from_word(self.materials.get(slot))
                && !materials.contains(&material)
            {
                materials.push(material);
            }
            let Some(motions) = &self.motions else { continue };
            let play = motions.plays.get(slot);
            let played =
                (play.timing.period != 0).then_some(FlipbookRef { index: play.clip, generation: play.generation });
            let emitted = motions.particle_emitter(slot).and_then(|emitter| {
                let record = &emitters.records[emitter as usize];
                Some(FlipbookRef { index: record.clip.checked_sub(1)?, generation: record.generation })
            });
            for flipbook in [played, emitted].into_iter().flatten() {
                if flipbooks.insert(flipbook) {
                    for frame in clips.frames_of(flipbook.index, flipbook.generation) {
                        note_image(frame.image);
                    }
                }
            }
        }
    }
}

impl Scene {
    /// Fails if a pass has invalid areas or effects, stale groups, or a target that it cannot draw into or that it samples.
    pub(crate) fn check_pass(&mut self, pass: &Pass) -> Result<()> {
        pass.viewport.check()?;
        pass.scissor.check()?;
        pass.check_trail()?;
        self.check_effects(pass.effects.as_deref().unwrap_or_default())?;
        if let PassLighting::Own(lighting) = &pass.lighting {
            lighting.check()?;
        }
        for &group in pass.groups.listed() {
            self.groups.get(group)?;
        }
        let Some(target) = pass.target.map(|image| self.images.record(image).copied()).transpose()? else {
            return Ok(());
        };
        if !target.is_target() {
            return Err(Error::WrongKind("its target is an ordinary image, which cannot be drawn into".into()));
        }
        if self.sampling_by(pass, target.texture_index()).is_some() {
            return Err(Error::FeedbackLoop);
        }
        Ok(())
    }

    /// The most direct way in which a pass's visible groups, their masks or its effects sample a target's texture, if
    /// they do.
    pub(in crate::scene) fn sampling_by(&mut self, pass: &Pass, texture: usize) -> Option<Sampling> {
        let extent = self.groups.slab.extent() as u32;
        let samples = |material| self.materials.sampling(texture, &self.images).any(|id| id == material);
        let by_effect = self.effects_of(pass).iter().filter_map(Effect::material_id).any(samples);
        let by_groups = pass.groups.indices(extent).filter_map(|index| self.sampling_with_masks(index, texture)).max();
        by_groups.max(by_effect.then_some(Sampling::ByMaterial))
    }

    /// The same for one selected group. A mask is drawn only for the groups that use it, whether it is selected or not.
    fn sampling_with_masks(&mut self, index: u32, texture: usize) -> Option<Sampling> {
        let mut next = Some(index).filter(|&index| !self.groups.slab[index].mask_links.is_mask);
        let mut most_direct = None;
        while let Some(index) = next.filter(|&index| self.groups.slab[index].group.visible) {
            most_direct = most_direct.max(self.sampling(index, texture));
            next = self.groups.mask_of(index);
        }
        most_direct
    }

    /// How the group at `index` samples a target's texture, if it is visible and does. Hidden sprites count.
    pub(in crate::scene) fn sampling(&mut self, index: u32, texture: usize) -> Option<Sampling> {
        let GroupEntry { group, columns, .. } = &mut self.groups.slab[index];
        if !group.visible {
            return None;
        }
        let images = &self.images;
        let look_up = |lists: &SampledSources| {
            if lists.targets.contains(&texture) {
                return Some(Sampling::AsImage);
            }
            let is_used = |id: MaterialId| group.material == Some(id) || lists.materials.contains(&id);
            let through_material = || self.materials.sampling(texture, images).any(is_used);
            ((group.material.is_some() || !lists.materials.is_empty()) && through_material())
                .then_some(Sampling::ByMaterial)
        };
        // The lists may hold too much, so they are also rebuilt before a match is believed.
        if columns.sampled.outdated
            || columns.sampled.revision != images.revision
            || look_up(&columns.sampled).is_some()
        {
            columns.find_sampled(images, &self.clips, &self.emitters);
        }
        look_up(&columns.sampled)
    }
}
