//! The device's copies of the scene's textures.

use crate::abi::{self, SPLIT_SIDE};
use crate::atlas::page::{Codec, Content, Page};
use crate::atlas::picture;
use crate::gpu::{Access, Gpu, Image, ImageRegion, ImageShape, PixelRect, TextureTable};
use crate::render::context::FrameContext;
use crate::render::formats::{check_format, vulkan_format};
use crate::scene::sync::{SceneSync, StaleRect, TargetWrite, TextureChanges};
use crate::{Error, Format, Result, profile};
use ash::vk;
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use std::sync::Arc;

/// An upload is shared among threads in parts of at least this many texels.
const TEXELS_A_THREAD: usize = 1 << 18;

/// The scene's textures as images on the device, with the table through which shaders reach them.
pub struct DeviceTextures {
    table: TextureTable,
    /// By descriptor index.
    images: Vec<Option<Image>>,
    /// For each frame slot, the entries that its descriptor set has yet to get.
    unwritten: Vec<Vec<usize>>,
    bytes: u64,
    /// How many textures are too large for the device, and so are split into the layers of an array.
    split: usize,
}

impl DeviceTextures {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let table = TextureTable::new(gpu)?;
        let unwritten = vec![Vec::new(); table.set_count()];
        Ok(Self { table, images: Vec::new(), unwritten, bytes: 0, split: 0 })
    }

    pub fn table(&self) -> &TextureTable {
        &self.table
    }

    pub fn set(&self, frame: &FrameContext<'_>) -> vk::DescriptorSet {
        self.table.set(frame.slot)
    }

    /// Lets this frame's shaders read a working image, which must outlive the frame.
    pub fn show_working_image(&mut self, frame: &FrameContext<'_>, index: u32, image: &Image) {
        assert!(index < TextureTable::WORKING_IMAGES);
        // SAFETY: the index was just checked, the image is live, and this slot's last frame is done.
        unsafe { self.table.write_working(frame.slot, index, image.view()) }
    }

    /// Lets this frame's shaders read an image of the effects, which must outlive the frame. Returns the index that
    /// it then has among the textures.
    pub fn show_effect_image(&mut self, frame: &FrameContext<'_>, entry: u32, image: &Image) -> u32 {
        assert!(entry < TextureTable::EFFECT_IMAGES);
        let index = self.table.capacity() as u32 + entry;
        // SAFETY: the entry was just checked, the image is live, and this slot's last frame is done.
        unsafe { self.table.write(frame.slot, index, image.view()) }
        index
    }

    pub fn image(&self, index: usize) -> Option<&Image> {
        self.images[index].as_ref()
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The `FEATURE_` bits that depend on how the device holds the textures.
    pub fn features(&self) -> u32 {
        features_for(self.images.len(), self.split > 0)
    }

    /// What [`Self::features`] will be once these pages are uploaded.
    pub(super) fn foresee_features(gpu: &Gpu, pages: &[Option<Arc<Page>>]) -> u32 {
        features_for(pages.len(), pages.iter().flatten().any(|page| must_split(gpu, page)))
    }

    /// Drops all textures.
    pub fn forget(&mut self, frame: &mut FrameContext<'_>) {
        frame.retire(std::mem::take(&mut self.images));
        self.unwritten.iter_mut().for_each(Vec::clear);
        self.bytes = 0;
        self.split = 0;
    }

    /// Uploads the textures that are new and the parts that have changed, and drops those that have gone.
    pub(super) fn upload(&mut self, frame: &mut FrameContext<'_>, scene: &mut SceneSync<'_>) -> Result<()> {
        while self.table.set_count() <= frame.slot {
            self.table.add_set()?;
            self.unwritten.push(Vec::from_iter(0..self.images.len()));
        }
        scene.drain_textures(|changes| self.apply(frame, changes))
    }

    fn apply(&mut self, frame: &mut FrameContext<'_>, changes: TextureChanges<'_>) -> Result<()> {
        let TextureChanges { pages, fine, replaced, stale, target_writes } = changes;
        self.images.resize_with(pages.len(), || None);
        for &index in replaced {
            if let Some(old) = self.images[index].take() {
                self.bytes -= old.bytes();
                self.split -= usize::from(old.shape().layers.is_some());
                frame.retire(old);
            }
            let Some(page) = &pages[index] else { continue };
            Error::check_limit("textures for this device", index + 1, self.table.capacity())?;
            profile::message(format_args!("uploading a {}x{} texture", page.size[0], page.size[1]));
            let image = create(frame.commands.gpu(), page, fine[index])?;
            self.bytes += image.bytes();
            self.split += usize::from(image.shape().layers.is_some());
            let image = self.images[index].insert(image);
            frame.commands.transition(image.raw(), Access::NEW_IMAGE, Access::COPY_TO_IMAGE);
            if page.is_target() {
                frame.commands.zero_image(image);
            } else {
                for level in 0..page.level_count() {
                    send(frame, image, page, level, page.rect(level).into())?;
                }
            }
            frame.commands.transition(image.raw(), Access::COPY_TO_IMAGE, Access::SAMPLE);
            self.unwritten.iter_mut().for_each(|list| list.push(index));
        }

        // Earlier frames are done with a texture before the barrier lets its patches in.
        for patches in stale.chunk_by(|a, b| a.texture == b.texture) {
            let (Some(image), Some(page)) = (&self.images[patches[0].texture], &pages[patches[0].texture]) else {
                continue;
            };
            let mut before = Access::SAMPLE;
            for &StaleRect { level, rect, .. } in patches {
                frame.commands.transition(image.raw(), before, Access::COPY_TO_IMAGE);
                before = Access::COPY_TO_IMAGE;
                send(frame, image, page, level, rect.into())?;
            }
            frame.commands.transition(image.raw(), before, Access::SAMPLE);
        }

        for TargetWrite { texture, rect, bytes } in target_writes {
            let Some(image) = &self.images[*texture] else { continue };
            let staged = frame.belt.write(frame.commands.gpu(), bytes)?;
            frame.commands.transition(image.raw(), Access::SAMPLE, Access::COPY_TO_IMAGE);
            frame.commands.write_image(staged.buffer, staged.offset, image, ImageRegion::flat((*rect).into()));
            frame.commands.transition(image.raw(), Access::COPY_TO_IMAGE, Access::SAMPLE);
        }

        for index in self.unwritten[frame.slot].drain(..) {
            if let Some(image) = &self.images[index] {
                // SAFETY: the index was checked against the capacity, and this slot's last frame is done.
                unsafe { self.table.write(frame.slot, index as u32, image.view()) }
            }
        }
        Ok(())
    }
}

/// The `FEATURE_` bits of a texture table with this many entries.
fn features_for(entries: usize, has_split: bool) -> u32 {
    let odd = abi::FEATURE_MANY_TEXTURES | abi::FEATURE_ODD_TEXTURES;
    abi::when(entries > 1, abi::FEATURE_MANY_TEXTURES) | abi::when(has_split, odd)
}

fn must_split(gpu: &Gpu, page: &Page) -> bool {
    page.size[0].max(page.size[1]) > gpu.info().max_image
}

/// Tiles across and down a level of a split texture.
fn tiles(page: &Page, level: u32) -> [u32; 2] {
    let [.., width, height] = page.rect(level);
    [width, height].map(|side| side.div_ceil(SPLIT_SIDE))
}

/// The layer at which a level of a split texture starts.
fn first_layer(page: &Page, level: u32) -> u32 {
    (0..level).map(|finer| tiles(page, finer).iter().product::<u32>()).sum()
}

/// Makes the image for a page. A `fine` texture holds half floats.
fn create(gpu: &Gpu, page: &Page, fine: bool) -> Result<Image> {
    let format = match page.content {
        Content::Target { format, .. } => {
            check_format(gpu, vulkan_format(format))?;
            return Image::target(gpu, page.size, vulkan_format(format));
        }
        Content::Compressed { .. } if !gpu.info().bc_textures => {
            return Err(Error::Unsupported(format!("{} cannot sample BC-compressed textures", gpu.info().name)));
        }
        Content::Compressed { codec, .. } => match codec {
            Codec::Bc1Opaque => vk::Format::BC1_RGB_UNORM_BLOCK,
            Codec::Bc1 => vk::Format::BC1_RGBA_UNORM_BLOCK,
            Codec::Bc2 => vk::Format::BC2_UNORM_BLOCK,
            Codec::Bc3 => vk::Format::BC3_UNORM_BLOCK,
            Codec::Bc4 => vk::Format::BC4_UNORM_BLOCK,
            Codec::Bc5 => vk::Format::BC5_UNORM_BLOCK,
            Codec::Bc7 => vk::Format::BC7_UNORM_BLOCK,
        },
        _ if page.is_srgb => vulkan_format(Format::Srgb8),
        _ => vulkan_format(if fine { Format::Half } else { Format::Rgba8 }),
    };
    if !must_split(gpu, page) {
        return Image::texture(gpu, ImageShape { levels: page.level_count(), ..ImageShape::flat(page.size, format) });
    }
    let layers = first_layer(page, page.level_count());
    Error::check_limit(
        "1024x1024 tiles in one image for this device",
        layers as usize,
        gpu.adapter().max_layers as usize,
    )?;
    Image::texture(gpu, ImageShape { layers: Some(layers), ..ImageShape::flat([SPLIT_SIDE; 2], format) })
}

/// Writes straight-alpha texels of four bytes as premultiplied ones of four half floats.
fn premultiply_to_halves(from: &[u8], to: &mut [u8]) {
    // Floats are converted a run at a time, which the processor has instructions for.
    const RUN: usize = 256;
    let (mut floats, mut halves) = ([0.0; RUN], [f16::ZERO; RUN]);
    for (from, to) in from.chunks(RUN).zip(to.chunks_mut(RUN * 2)) {
        for (floats, texel) in floats.as_chunks_mut::<4>().0.iter_mut().zip(from.as_chunks::<4>().0) {
            let alpha = f32::from(texel[3]) / 255.0;
            let [red, green, blue] = [0, 1, 2].map(|channel| {
                // A value is kept far enough from the middle between two levels that, as a half float, it still rounds
                // to the same one. An image that is drawn alone then has the bytes that eight-bit storage gives.
                let levels = f32::from(texel[channel]) * alpha;
                let (nearest, leeway) = (f32::from((levels + 0.5) as u8), 0.5 - levels / 1024.0);
                levels.max(nearest - leeway).min(nearest + leeway) / 255.0
            });
            *floats = [red, green, blue, alpha];
        }
        halves.convert_from_f32_slice(&floats);
        to.copy_from_slice(bytemuck::cast_slice(halves[..from.len()].reinterpret_cast()));
    }
}

/// Copies a rectangle of one level to an image that is ready for [`Access::COPY_TO_IMAGE`].
fn send(frame: &mut FrameContext<'_>, image: &Image, page: &Page, level: u32, rect: PixelRect) -> Result<()> {
    let (bytes, block, block_bytes): (&[u8], u32, usize) = match &page.content {
        Content::Compressed { codec, levels, .. } => (&levels[level as usize], 4, codec.block_bytes()),
        _ => (&page.levels[level as usize], 1, 4),
    };
    let pitch = page.rect(level)[2].div_ceil(block) as usize * block_bytes;
    let fine = image.shape().format == vulkan_format(Format::Half);
    let staged_block_bytes = if fine { 8 } else { block_bytes };
    let mut copy = |from: PixelRect, to: ImageRegion| {
        let in_blocks = |texels: u32| texels.div_ceil(block) as usize;
        let [left, top] = from.corner().map(in_blocks);
        let [across, down] = from.size().map(in_blocks);
        let staged = frame.belt.stage(frame.commands.gpu(), across * down * staged_block_bytes)?;
        let rows = staged.bytes.par_chunks_mut(across * staged_block_bytes).zip(bytes[top * pitch..].par_chunks(pitch));
        rows.with_min_len(TEXELS_A_THREAD.div_ceil(across)).for_each(|(to, from)| {
            let from = &from[left * block_bytes..][..across * block_bytes];
            if page.premultiplied || page.is_srgb {
                to.copy_from_slice(from);
            } else if fine {
                premultiply_to_halves(from, to);
            } else {
                let texels = to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0);
                texels.for_each(|(to, &from)| *to = picture::premultiplied_texel(from));
            }
        });
        frame.commands.write_image(staged.buffer, staged.offset, image, to);
        Ok(())
    };
    if image.shape().layers.is_none() {
        return copy(rect, ImageRegion { level, layer: 0, rect });
    }
    let touched = |start: u32, len: u32| start / SPLIT_SIDE..(start + len).div_ceil(SPLIT_SIDE);
    let [columns, _] = tiles(page, level);
    for row in touched(rect.top, rect.height) {
        for column in touched(rect.left, rect.width) {
            let tile =
                PixelRect { left: column * SPLIT_SIDE, top: row * SPLIT_SIDE, width: SPLIT_SIDE, height: SPLIT_SIDE };
            let from = rect.intersection(tile);
            let to = PixelRect {
                left: from.left - tile.left,
                top: from.top - tile.top,
                width: from.width.next_multiple_of(block),
                height: from.height.next_multiple_of(block),
            };
            let layer = first_layer(page, level) + row * columns + column;
            copy(from, ImageRegion { level: 0, layer, rect: to })?;
        }
    }
    Ok(())
}
