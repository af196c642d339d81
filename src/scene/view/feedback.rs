//! Checks a pass against the scene. Finding out whether it samples its own target costs only what has changed.

use crate::scene::assets::clip_tables::Clips;
use crate::scene::assets::images::Images;
use crate::scene::motion::Emitters;
use crate::scene::store::columns::Columns;
use crate::scene::store::groups::Entry;
use crate::scene::{ImageId, MaterialId, Pass, Scene, Selection};
use crate::{Error, Result, abi};
use std::collections::HashSet;

/// What a group's sprites may sample. Removing or changing a sprite leaves it as it is, so it may say too much.
#[derive(Default)]
pub struct Reads {
    /// Whether a sprite may have got a target's image, a material or a flipbook since the lists were made.
    pub outdated: bool,
    targets: Vec<usize>,
    materials: Vec<MaterialId>,
    /// Those whose frames have been looked at, by index and generation.
    flipbooks: HashSet<(u32, u32)>,
    /// The revision of the images that the lists were made for.
    revision: u64,
}

/// How a group reads a target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sampling {
    /// It is one of the textures of a sprite's material.
    ByMaterial,
    /// It is a sprite's image.
    AsImage,
}

impl Selection {
    /// The indices of the groups that it selects, in a scene whose indices end at `extent`.
    pub(in crate::scene) fn indices(&self, extent: u32) -> impl Iterator<Item = u32> {
        let listed = move || self.listed().iter().map(|group| group.0.index).filter(move |&index| index < extent);
        let only = matches!(self, Self::Only(_));
        let others = (0..if only { 0 } else { extent }).filter(move |&index| listed().all(|listed| listed != index));
        listed().filter(move |_| only).chain(others)
    }
}

impl Columns {
    fn survey(&mut self, images: &Images, clips: &Clips, emitters: &Emitters) {
        let Reads { outdated, targets, materials, flipbooks, revision } = &mut self.reads;
        (*outdated, *revision) = (false, images.revision);
        targets.clear();
        materials.clear();
        flipbooks.clear();
        let mut note = |image: ImageId| {
            let record = images.records.get(image.index()).filter(|record| record.texture & abi::TEXTURE_TARGET != 0);
            let target = record.filter(|_| images.record(image).is_ok()).map(abi::ImageRecord::texture_index);
            targets.extend(target.filter(|target| !targets.contains(target)));
        };
        for (slot, _) in self.states.iter().enumerate().filter(|(_, state)| *state & abi::STATE_ALIVE != 0) {
            note(self.images[slot]);
            materials.extend(
                MaterialId::from_word(self.materials.get(slot)).filter(|material| !materials.contains(material)),
            );
            let Some(motions) = &self.motions else { continue };
            let (play, emitter) = (motions.plays.get(slot), motions.particles.get(slot)[0].checked_sub(1));
            let emitter = emitter.map(|emitter| &emitters.records[emitter as usize]);
            let emitted = emitter.and_then(|emitter| Some((emitter.clip.checked_sub(1)?, emitter.generation)));
            let played = (play.timing.period != 0).then_some((play.clip, play.generation));
            for (index, generation) in [played, emitted].into_iter().flatten().filter(|&clip| flipbooks.insert(clip)) {
                clips.frames_of(index, generation).iter().for_each(|frame| note(bytemuck::cast(frame[0])));
            }
        }
    }
}

impl Scene {
    pub(crate) fn check_pass(&mut self, pass: &Pass) -> Result<()> {
        pass.viewport.check()?;
        pass.scissor.check()?;
        let listed = pass.groups.listed();
        listed.iter().try_for_each(|&group| self.groups.get(group).map(drop))?;
        let Some(target) = pass.target.map(|image| self.images.record(image).copied()).transpose()? else {
            return Ok(());
        };
        if target.texture & abi::TEXTURE_TARGET == 0 {
            return Err(Error::WrongKind("its target is an ordinary image, which cannot be drawn into".into()));
        }
        if self.sampling_by(&pass.groups, target.texture_index()).is_some() {
            return Err(Error::FeedbackLoop);
        }
        Ok(())
    }

    /// The most direct way in which the visible groups of a selection sample a target's texture, if they do.
    pub(in crate::scene) fn sampling_by(&mut self, selection: &Selection, texture: usize) -> Option<Sampling> {
        let extent = self.groups.slab.extent() as u32;
        selection.indices(extent).filter_map(|index| self.sampling(index, texture)).max()
    }

    /// How the group at `index` samples a target's texture, if it is visible and does. Hidden sprites count.
    pub(in crate::scene) fn sampling(&mut self, index: u32, texture: usize) -> Option<Sampling> {
        let (Entry { group, columns, .. }, images) = (&mut self.groups.slab[index], &self.images);
        let says = |reads: &Reads| {
            let through_material = || self.materials.sampling(texture, images).any(|id| reads.materials.contains(&id));
            if reads.targets.contains(&texture) {
                return Some(Sampling::AsImage);
            }
            (!reads.materials.is_empty() && through_material()).then_some(Sampling::ByMaterial)
        };
        if !group.visible {
            return None;
        }
        if columns.reads.outdated || columns.reads.revision != images.revision || says(&columns.reads).is_some() {
            columns.survey(images, &self.clips, &self.emitters);
        }
        says(&columns.reads)
    }
}
