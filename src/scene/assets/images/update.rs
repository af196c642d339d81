//! Writing new texels into an atlas that a scene has.

use super::Images;
use super::install::Uninstalled;
use crate::atlas::faint::{EDGE_WIDTH, Faintness};
use crate::atlas::field::{self, OpacityField};
use crate::atlas::page::Page;
use crate::scene::AtlasId;
use crate::scene::assets::textures::SharedRoom;
use crate::{Error, Patch, Result, profile};

/// After an update, an image's opacity field is rebuilt if that reads at most this many texels, or four for each texel
/// that changed. A larger image instead stops occluding others, so that a brush stroke costs no more than its own size.
const QUICK_FIELD_TEXELS: usize = 256 * 256;

/// A rectangle of one of the scene's textures.
#[derive(Clone, Copy)]
pub struct TextureArea {
    pub texture: usize,
    /// The left, top, width and height.
    pub rect: [u32; 4],
}

impl Images {
    /// Where an atlas's first page lies in the scene's textures. It fails if the page's images have been moved.
    pub fn first_page(&self, id: AtlasId) -> Result<TextureArea> {
        let entry = self.entry(id)?;
        if entry.atlas.moved {
            return Err(Error::Unchangeable("the atlas was repacked as it was read".into()));
        }
        if let Some(SharedRoom { texture, corner: [x, y], .. }) = entry.shared_room {
            let [width, height] = entry.atlas.pages[0].size;
            return Ok(TextureArea { texture, rect: [x, y, width, height] });
        }
        let texture = entry.textures[0];
        let Some(page) = self.textures.get(texture).filter(|page| !page.is_padded()) else {
            let message = "the atlas was repacked for its mip levels: update its images one by one";
            return Err(Error::Unchangeable(message.into()));
        };
        Ok(TextureArea { texture, rect: page.rect(0) })
    }

    /// Writes a patch into an area of one of an atlas's textures, and keeps the opacity fields true.
    pub fn update(
        &mut self,
        id: AtlasId,
        TextureArea { texture, rect: area }: TextureArea,
        patch: Patch<'_>,
    ) -> Result<()> {
        let _zone = profile::zone("update image");
        if self.textures.get(texture).is_some_and(Page::is_target) {
            return self.textures.write(texture, area, patch).map(drop);
        }
        let has_opacity = |images: &Self| images.textures.get(texture).and_then(Page::opacity).is_some();
        let had_opacity = has_opacity(self);
        // A texel's faintness depends on its neighbours, so the patch's surroundings count too.
        let around = patch.surroundings(area, EDGE_WIDTH);
        let replaced = self.faintness(id, texture, around, Faintness::FineStorage)?;
        let [x, y, width, height] = self.textures.write(texture, area, patch)?;
        if self.changes_faintness(id, texture, around, replaced)? {
            // The atlas may now belong in another kind of texture, so it joins the scene anew under the same ids.
            let shared = self.entry(id)?.shared_room.is_some();
            let Uninstalled { atlas, images } = self.uninstall(id)?;
            self.install(id, atlas, shared, &Vec::from_iter(images.into_iter().map(Some)));
            return Ok(());
        }
        if !had_opacity {
            return Ok(());
        }
        // Writing a coarser mip level by hand makes the opacity of all the texture's images unknown.
        let lost_opacity = !has_opacity(self);
        for index in 0..self.entry(id)?.images.len() {
            let image = self.entry(id)?.images[index];
            let record = self.records[image.index()];
            let rect @ [left, top, across, down] = record.area();
            let touched = left < x + width && x < left + across && top < y + height && y < top + down;
            if record.texture_index() == texture && (touched || lost_opacity) {
                let affordable = QUICK_FIELD_TEXELS.max(width as usize * height as usize * 4);
                let is_quick = across as usize * down as usize <= affordable;
                let follows_texels = field::follows_texels(record.texture);
                let texels = self.textures.get(texture).and_then(Page::opacity).filter(|_| follows_texels);
                let mut field = OpacityField::new(texels.filter(|_| is_quick), rect, record.margins());
                // The border decides how a speck is drawn, so it must be what a fresh load would find.
                field.clear_border = texels.is_some_and(|page| field::has_clear_border(page, rect));
                self.set_field(image, &field);
            }
        }
        Ok(())
    }

    /// The greatest faintness of the atlas's images within a part of one texture. The search may stop once it has found
    /// `enough`.
    fn faintness(&self, id: AtlasId, texture: usize, part: [u32; 4], enough: Faintness) -> Result<Faintness> {
        let page = self.textures.get(texture).ok_or(Error::Stale("atlas"))?;
        let records = self.entry(id)?.images.iter().map(|image| &self.records[image.index()]);
        let in_texture = records.filter(|record| record.texture_index() == texture);
        Ok(in_texture.map(|record| Faintness::of_part(page, record.area(), part, enough)).max().unwrap_or_default())
    }

    /// Whether a write to `part` has changed a texture's faintness. `replaced` is the faintness of the texels that were
    /// overwritten.
    fn changes_faintness(&self, id: AtlasId, texture: usize, part: [u32; 4], replaced: Faintness) -> Result<bool> {
        let entry = self.entry(id)?;
        let known = entry.textures.iter().zip(&entry.faintness).find(|(index, _)| **index == texture);
        let known = known.map(|(_, &need)| need).unwrap_or_default();
        let written = self.faintness(id, texture, part, Faintness::FineStorage)?;
        if written < known && replaced == known {
            // The write may have covered the last texels that needed so much. Only then is all of the texture read.
            return Ok(self.faintness(id, texture, [0, 0, u32::MAX, u32::MAX], known)? < known);
        }
        Ok(written > known)
    }
}
