//! The device's copies of the scene's textures.

use super::Frame;
use crate::gpu::{FRAMES_IN_FLIGHT, Gpu, Image, TextureTable};
use crate::{Error, Result, Scene, limits, profile};
use ash::vk;

pub struct Textures {
    table: TextureTable,
    /// By descriptor index.
    images: Vec<Option<Image>>,
    /// For each frame slot, the entries that its descriptor set has yet to get.
    unwritten: [Vec<usize>; FRAMES_IN_FLIGHT],
    bytes: u64,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let table = TextureTable::new(gpu, limits::TEXTURES as u32)?;
        Ok(Self { table, images: Vec::new(), unwritten: Default::default(), bytes: 0 })
    }

    pub fn table(&self) -> &TextureTable {
        &self.table
    }

    pub fn set(&self, frame: &Frame<'_>) -> vk::DescriptorSet {
        self.table.set(frame.slot())
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Drops them all.
    pub fn forget(&mut self, frame: &mut Frame<'_>) {
        frame.retire(std::mem::take(&mut self.images));
        self.unwritten.iter_mut().for_each(Vec::clear);
        self.bytes = 0;
    }

    /// Uploads the textures that are new, and drops those that have gone.
    pub fn upload(&mut self, frame: &mut Frame<'_>, scene: &mut Scene) -> Result<()> {
        let (pages, changed) = (&scene.images.textures, &mut scene.images.changed_textures);
        self.images.resize_with(pages.len(), || None);
        changed.sort_unstable();
        changed.dedup();
        for index in changed.drain(..) {
            if let Some(old) = self.images[index].take() {
                self.bytes -= old.bytes();
                frame.retire(old);
            }
            let Some(page) = &pages[index] else { continue };
            Error::check_limit("textures for this device", index + 1, self.table.capacity())?;
            profile::message(format_args!("uploading a {}x{} texture", page.width(), page.height()));
            let image = Image::texture(frame.commands.gpu(), page.dimensions().into())?;
            let staged = frame.belt.write(frame.commands.gpu(), page)?;
            frame.commands.fill_texture(staged.buffer, staged.offset, &image);
            self.bytes += image.bytes();
            self.images[index] = Some(image);
            self.unwritten.iter_mut().for_each(|list| list.push(index));
        }

        for index in self.unwritten[frame.slot()].drain(..) {
            if let Some(image) = &self.images[index] {
                // SAFETY: the index was checked against the capacity, and this slot's last frame is done.
                unsafe { self.table.write(frame.slot(), index as u32, image.view()) }
            }
        }
        Ok(())
    }
}
