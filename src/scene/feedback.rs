//! Checks a pass against the scene. Finding out whether it samples its own target costs only what has changed.

use super::images::Images;
use super::motion::{Clips, Emitters};
use super::{Columns, ImageId, MaterialId, Pass, Scene, Selection};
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
        for (slot, &state) in self.states.iter().enumerate().filter(|(_, state)| *state & abi::STATE_ALIVE != 0) {
            note(self.images[slot]);
            materials.extend(MaterialId::from_state(state).filter(|material| !materials.contains(material)));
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
            return Err(Error::Invalid("its target is an ordinary image, which cannot be drawn into".into()));
        }
        let extent = self.groups.slab.extent() as u32;
        let mut offends =
            |index: u32| self.groups.slab[index].group.visible && self.samples(index, target.texture_index());
        let found = match pass.groups {
            Selection::Only(_) => listed.iter().any(|group| offends(group.0.index)),
            _ => (0..extent).any(|index| !listed.iter().any(|group| group.0.index == index) && offends(index)),
        };
        match found {
            true => Err(Error::Invalid(
                "it samples its own target: leave out the group whose sprite or material does".into(),
            )),
            false => Ok(()),
        }
    }
    /// Whether a sprite of the group at `index`, hidden or not, or its material, samples a target's texture.
    fn samples(&mut self, index: u32, texture: usize) -> bool {
        let (columns, images) = (&mut self.groups.slab[index].columns, &self.images);
        let says = |reads: &Reads| {
            let through_material = || self.materials.sampling(texture, images).any(|id| reads.materials.contains(&id));
            reads.targets.contains(&texture) || !reads.materials.is_empty() && through_material()
        };
        if columns.reads.outdated || columns.reads.revision != images.revision || says(&columns.reads) {
            columns.survey(images, &self.clips, &self.emitters);
        }
        says(&columns.reads)
    }
}
