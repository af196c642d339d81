//! A scene's methods for its atlases and images.

use super::images::TextureArea;
use crate::scene::{AtlasId, Flipbook, FlipbookId, ImageId, Scene};
use crate::{Animation, Atlas, Error, ImageInfo, Patch, Result};
use glam::Vec2;
use image::RgbaImage;
use std::path::Path;

impl Scene {
    /// Adds an atlas.
    pub fn add_atlas(&mut self, atlas: Atlas) -> Result<AtlasId> {
        self.images.add(atlas, false)
    }

    /// Adds an atlas and returns its first image: for a lone image, the whole of it.
    pub fn add_image(&mut self, atlas: Atlas) -> Result<ImageId> {
        let atlas = self.add_atlas(atlas)?;
        Ok(self.images(atlas)?[0])
    }

    /// Adds an image as [`Self::add_image`] does, but copies it into a texture that it shares with other such images,
    /// which saves textures when there are thousands. Removing its atlas frees the room. An image over 512 pixels a
    /// side, or one with mip levels or compression, gets a texture of its own all the same.
    pub fn pack_image(&mut self, atlas: Atlas) -> Result<ImageId> {
        let atlas = self.images.add(atlas, true)?;
        Ok(self.images(atlas)?[0])
    }

    /// Loads an image file, and adds it as one image with linear filtering.
    pub fn load_image(&mut self, path: impl AsRef<Path>) -> Result<ImageId> {
        self.add_image(Atlas::load(path)?)
    }

    /// Replaces an atlas, from the next frame on. An image whose name is also in the new atlas keeps its id, whatever
    /// its new size. The old atlas's other images are removed.
    pub fn replace_atlas(&mut self, id: AtlasId, atlas: Atlas) -> Result<()> {
        self.images.replace(id, atlas)?;
        #[cfg(feature = "formats")]
        self.shared_atlases.retire(id);
        Ok(())
    }

    /// Writes new texels into an image, from the next frame on. Generated mip levels follow, and only what changes is
    /// uploaded. A target takes them before the frame's passes draw into it.
    pub fn update_image<'a>(&mut self, image: ImageId, patch: impl Into<Patch<'a>>) -> Result<()> {
        let record = *self.images.record(image)?;
        if record.trim != [0; 2] {
            return Err(Error::Unchangeable("a trimmed image cannot be updated: replace its atlas".into()));
        }
        let area = TextureArea { texture: record.texture_index(), rect: record.area() };
        self.images.update(self.atlas_of(image)?, area, patch.into())
    }

    /// Writes new texels into any part of an atlas's first texture, as [`Self::update_image`] does into one image.
    pub fn update_atlas<'a>(&mut self, atlas: AtlasId, patch: impl Into<Patch<'a>>) -> Result<()> {
        self.images.update(atlas, self.images.first_page(atlas)?, patch.into())
    }

    /// Removes an atlas and returns it. Sprites that still show its images are skipped, and counted as invalid.
    /// Flipbooks that are left with no frame to show, such as those of its animations, are removed with it, and so are
    /// its normal map and emission map.
    pub fn remove_atlas(&mut self, atlas: AtlasId) -> Result<Atlas> {
        let removed = self.images.remove(atlas)?;
        self.clips.release_atlas(atlas);
        for map in self.images.maps.of(atlas).into_iter().flatten() {
            self.remove_atlas(map)?;
        }
        #[cfg(feature = "formats")]
        self.shared_atlases.forget(atlas);
        Ok(removed)
    }

    /// All the scene's atlases, including those of maps, fonts and shapes.
    pub fn atlases(&self) -> impl Iterator<Item = AtlasId> {
        self.images.atlases()
    }

    /// The name, size, pivot and borders of each of an atlas's [images](Self::images).
    pub fn image_infos(&self, atlas: AtlasId) -> Result<impl ExactSizeIterator<Item = ImageInfo<'_>>> {
        Ok(self.images.entry(atlas)?.atlas.images())
    }

    /// The animations that an atlas's file defines.
    pub fn animations(&self, atlas: AtlasId) -> Result<&[Animation]> {
        Ok(self.images.entry(atlas)?.atlas.animations())
    }

    /// The atlas that an image belongs to.
    pub fn atlas_of(&self, image: ImageId) -> Result<AtlasId> {
        self.images.atlas_of(image)
    }

    /// Finds an image of an atlas by its name.
    pub fn image(&self, atlas: AtlasId, name: &str) -> Result<ImageId> {
        let entry = self.images.entry(atlas)?;
        Ok(entry.images[entry.atlas.index_of(name)?])
    }

    /// An atlas's images, in the order of [`Atlas::names`].
    pub fn images(&self, atlas: AtlasId) -> Result<&[ImageId]> {
        Ok(&self.images.entry(atlas)?.images)
    }

    /// Finds one of an atlas's [animations](Atlas::animations) by its name, as a flipbook for [`Self::add_flipbook`].
    pub fn animation(&self, atlas: AtlasId, name: &str) -> Result<Flipbook> {
        let entry = self.images.entry(atlas)?;
        let all = entry.atlas.animations();
        let animation = entry.animation_indices.get(name).map(|&index| &all[index]).ok_or_else(|| {
            let some: Vec<_> = all.iter().take(8).map(|animation| &animation.name).collect();
            Error::UnknownName(format!("{name:?} names no animation of the atlas, which has {some:?}"))
        })?;
        let frames = animation.sequence()?.into_iter().map(|(image, seconds)| (entry.images[image], seconds));
        Ok(Flipbook::new(frames).once(animation.plays.is_some()))
    }

    /// The flipbook of one of an atlas's [animations](Atlas::animations). The first call adds it, and later ones return
    /// the same handle, so there is no need to keep it. After [`Self::replace_atlas`], it is that of the new animation.
    pub fn flipbook(&mut self, atlas: AtlasId, name: &str) -> Result<FlipbookId> {
        let known = self.images.entry(atlas)?.flipbooks.get(name);
        if let Some(&id) = known.filter(|id| self.clips.record(id.0, "flipbook").is_ok()) {
            return Ok(id);
        }
        let id = self.add_flipbook(self.animation(atlas, name)?)?;
        self.images.entry_mut(atlas)?.flipbooks.insert(name.into(), id);
        Ok(id)
    }

    /// An image's width and height in world units: its texels, unless its atlas file has a scale.
    pub fn image_size(&self, image: ImageId) -> Result<Vec2> {
        self.images.record(image).map(|record| Vec2::from_slice(&record.rect[2..]) * record.unit)
    }

    /// A copy of an image's texels, premultiplied to eight bits.
    pub fn image_texels(&self, image: ImageId) -> Result<RgbaImage> {
        self.images.texels(image)
    }
}
