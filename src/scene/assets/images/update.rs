//! Writing new texels into an atlas that a scene has.

use super::{AtlasId, Images};
use crate::atlas::faint::{EDGE_WIDTH, Faintness};
use crate::atlas::field::{self, OpacityField};
use crate::atlas::page::Page;
use crate::scene::assets::textures::Lease;
use crate::{Error, Patch, Result, profile};

/// After an update, an image's opacity is found anew if that reads at most this many texels, or four for each that
/// changed. A larger image stops hiding others, so that a brush stroke costs no more than itself.
const QUICK_FIELD: usize = 256 * 256;

impl Images {
    /// The texture and rectangle that an atlas's first page has become.
    pub fn first_page(&self, id: AtlasId) -> Result<(usize, [u32; 4])> {
        let entry = self.entry(id)?;
        match (entry.lease, self.textures.get(entry.textures[0])) {
            _ if entry.atlas.moved => Err(Error::Unchangeable("the atlas was repacked as it was read".into())),
            (Some(Lease { texture, corner: [x, y], .. }), _) => {
                Ok((texture, [x, y, entry.atlas.pages[0].size[0], entry.atlas.pages[0].size[1]]))
            }
            (None, Some(page)) if !page.is_padded() => Ok((entry.textures[0], page.rect(0))),
            _ => Err(Error::Unchangeable(
                "the atlas was repacked for its mip levels: update its images one by one".into(),
            )),
        }
    }

    /// Writes into `area` of one of an atlas's textures, and keeps the opacity fields true.
    pub fn update(&mut self, id: AtlasId, (texture, area): (usize, [u32; 4]), patch: Patch<'_>) -> Result<()> {
        let _zone = profile::zone("update image");
        let known = |images: &Self| images.textures.get(texture).and_then(Page::opacity).is_some();
        let was_known = known(self);
        // A texel's faintness depends on its neighbours, so the patch's surroundings count too.
        let around = patch.surroundings(area, EDGE_WIDTH);
        let replaced = self.faintness(id, texture, around, Faintness::FineStorage)?;
        let [x, y, width, height] = self.textures.write(texture, area, patch)?;
        if self.changes_faintness(id, texture, around, replaced)? {
            // The atlas may now belong in another kind of texture, so it joins the scene anew under the same ids.
            let shared = self.entry(id)?.lease.is_some();
            let (atlas, images) = self.uninstall(id)?;
            self.install(id, atlas, shared, &Vec::from_iter(images.into_iter().map(Some)));
            return Ok(());
        }
        let is_known = known(self);
        for index in 0..if was_known { self.entry(id)?.images.len() } else { 0 } {
            let image = self.entry(id)?.images[index];
            let record = self.records[image.index()];
            let rect @ [left, top, across, down] = record.area();
            let touched = left < x + width && x < left + across && top < y + height && y < top + down;
            if record.texture_index() == texture && (touched || !is_known) {
                let quick = across as usize * down as usize <= QUICK_FIELD.max(width as usize * height as usize * 4);
                let plain = field::follows_texels(record.texture);
                let texels = self.textures.get(texture).and_then(Page::opacity).filter(|_| quick && plain);
                self.set_field(image, &OpacityField::new(texels, rect, record.margins()));
            }
        }
        Ok(())
    }

    /// The most that the atlas's images need within a part of one texture, or at least `enough` if they need that.
    fn faintness(&self, id: AtlasId, texture: usize, part: [u32; 4], enough: Faintness) -> Result<Faintness> {
        let page = self.textures.get(texture).ok_or(Error::Stale("atlas"))?;
        let records = self.entry(id)?.images.iter().map(|image| &self.records[image.index()]);
        let in_texture = records.filter(|record| record.texture_index() == texture);
        Ok(in_texture.map(|record| Faintness::of_part(page, record.area(), part, enough)).max().unwrap_or_default())
    }

    /// Whether a texture's faintness is now another, after a write to `part`, whose texels needed `replaced` before.
    fn changes_faintness(&self, id: AtlasId, texture: usize, part: [u32; 4], replaced: Faintness) -> Result<bool> {
        let entry = self.entry(id)?;
        let known = entry.textures.iter().zip(&entry.faintness).find(|(index, _)| **index == texture);
        let (known, written) = (
            known.map(|(_, &need)| need).unwrap_or_default(),
            self.faintness(id, texture, part, Faintness::FineStorage)?,
        );
        if written < known && replaced == known {
            // The write may have covered the last texels that needed so much. Only then is all of the texture read.
            return Ok(self.faintness(id, texture, [0, 0, u32::MAX, u32::MAX], known)? < known);
        }
        Ok(written > known)
    }
}
