//! The images that effects and lights work in. The passes of a frame take them in turn.

use crate::gpu::{Access, Image, TextureTable};
use crate::render::context::FrameContext;
use crate::render::mirror::textures::DeviceTextures;
use crate::render::plan::Helper;
use crate::render::stages::resolve::IDLE_FRAMES;
use crate::{Error, Result};
use ash::vk;
use glam::UVec2;

/// The format of a pyramid's levels, and of a light map. Every device can draw into it and filter it.
pub const LEVEL_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
/// Sizes are rounded up to a multiple of this, so that a window that is dragged larger seldom needs new images.
const SIZE_STEP: u32 = 64;

/// Names an image. Effects go back and forth between two copies of each.
#[derive(Clone, Copy, PartialEq)]
pub enum ImageKey {
    /// A pass's picture, in which each pixel has the same position as in the pass's target.
    Picture { format: vk::Format, copy: usize },
    /// A pass's area, halved `level` times, at the image's top left.
    Level { level: u32, copy: usize },
    /// A light map's colours, or its directions.
    LightMap { plane: u32 },
    /// What a helper plan draws into.
    Mask { helper: Helper, format: vk::Format },
}

/// The size of an area at a level of its pyramid.
pub fn level_size(size: [u32; 2], level: u32) -> [u32; 2] {
    size.map(|side| side.div_ceil(1 << level))
}

/// An image, with the index at which shaders find it among the textures.
pub struct EffectImage {
    pub image: Image,
    pub texture: u32,
    key: ImageKey,
    last_use: u64,
}

/// Between draws, each image is ready for [`Access::SAMPLE`].
#[derive(Default)]
pub struct EffectImages {
    /// By their entry in the texture table.
    kept: Vec<Option<EffectImage>>,
    /// The images that this frame needs, each with the pixels that it must reach before any halving.
    wanted: Vec<(ImageKey, UVec2)>,
}

impl EffectImages {
    pub fn bytes(&self) -> u64 {
        self.kept.iter().flatten().map(|kept| kept.image.bytes()).sum()
    }

    /// Asks for an image in this frame.
    pub fn want(&mut self, key: ImageKey, reach: UVec2) {
        match self.wanted.iter_mut().find(|(other, _)| *other == key) {
            Some((_, most)) => *most = most.max(reach),
            None => self.wanted.push((key, reach)),
        }
    }

    /// Makes the images that were asked for, and drops those long unused. A filtered sample is rounded by its image's
    /// size, so the sizes follow from this frame alone.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>, textures: &mut DeviceTextures) -> Result<()> {
        let gpu = frame.commands.gpu();
        while let Some((key, reach)) = self.wanted.pop() {
            let size = reach.to_array().map(|side| side.next_multiple_of(SIZE_STEP).min(gpu.info().max_image));
            let (size, format) = match key {
                ImageKey::Picture { format, .. } | ImageKey::Mask { format, .. } => (size, format),
                ImageKey::LightMap { .. } => (size, LEVEL_FORMAT),
                ImageKey::Level { level, .. } => (level_size(size, level), LEVEL_FORMAT),
            };
            let entry = self.entry_for(key)?;
            self.kept[entry].take_if(|kept| kept.image.size() != size).into_iter().for_each(|old| frame.retire(old));
            let image = match self.kept[entry].take() {
                Some(kept) => kept.image,
                None => {
                    // A filter gives the texels beside its area no weight, which would not hide one that is not a number.
                    let image = Image::target(gpu, size, format)?;
                    frame.commands.transition(image.raw(), Access::NEW_IMAGE, Access::COPY_TO_IMAGE);
                    frame.commands.zero_image(&image);
                    frame.commands.transition(image.raw(), Access::COPY_TO_IMAGE, Access::SAMPLE);
                    image
                }
            };
            let texture = textures.show_effect_image(frame, entry as u32, &image);
            self.kept[entry] = Some(EffectImage { image, texture, key, last_use: frame.number });
        }
        for entry in &mut self.kept {
            let idle = entry.take_if(|kept| frame.number > kept.last_use + IDLE_FRAMES);
            idle.into_iter().for_each(|idle| frame.retire(idle));
        }
        Ok(())
    }

    /// The entry that holds an image, or else a free one.
    fn entry_for(&mut self, key: ImageKey) -> Result<usize> {
        let own = self.kept.iter().position(|kept| kept.as_ref().is_some_and(|kept| kept.key == key));
        let entry = own.or_else(|| self.kept.iter().position(Option::is_none)).unwrap_or(self.kept.len());
        Error::check_limit("images for effects", entry + 1, TextureTable::EFFECT_IMAGES as usize)?;
        self.kept.resize_with(self.kept.len().max(entry + 1), || None);
        Ok(entry)
    }

    /// # Panics
    /// If the image has not been [prepared](Self::prepare), which the frame function does before any stage runs.
    pub fn get(&self, key: ImageKey) -> &EffectImage {
        self.kept.iter().flatten().find(|kept| kept.key == key).expect("the effect's image is prepared")
    }
}
