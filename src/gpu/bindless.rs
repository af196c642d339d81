//! The array of textures that shaders index.

use super::texture_layout::{self, TEXTURES_BINDING, WORKING_IMAGES_BINDING};
use super::{During, FRAMES_IN_FLIGHT, Gpu, Owned, PipelineLayout};
use crate::Result;
use ash::vk;
use std::sync::Arc;

/// One descriptor set for each frame in flight, so that an entry can change while earlier frames still read theirs.
pub struct TextureTable {
    sets: Vec<vk::DescriptorSet>,
    /// One for each set.
    pools: Vec<Owned<vk::DescriptorPool>>,
    layout: Arc<PipelineLayout>,
}

impl TextureTable {
    /// How many entries it has apart from the textures, for images that the renderer draws into and reads back.
    pub const WORKING_IMAGES: u32 = texture_layout::WORKING_IMAGES;
    /// How many entries follow those of the textures, for the images of post effects.
    pub const EFFECT_IMAGES: u32 = texture_layout::EFFECT_IMAGES;

    pub fn new(gpu: &Gpu) -> Result<Self> {
        let mut table = Self { sets: Vec::new(), pools: Vec::new(), layout: PipelineLayout::of(gpu)? };
        (0..FRAMES_IN_FLIGHT).try_for_each(|_| table.add_set())?;
        Ok(table)
    }

    /// Adds an empty set, for one more frame slot.
    pub fn add_set(&mut self) -> Result<()> {
        let (gpu, textures) = (self.layout.gpu(), &self.layout.textures);
        let device = gpu.raw();
        let info = vk::DescriptorPoolCreateInfo::default()
            .flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND)
            .max_sets(1)
            .pool_sizes(&textures.sizes);
        // SAFETY: the pool is sized for exactly the set that is taken from it.
        let pool = Owned::new(gpu, unsafe { device.create_descriptor_pool(&info, None) }, "create a descriptor pool")?;
        let layouts = [textures.raw()];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw()).set_layouts(&layouts);
        // SAFETY: the pool is new, and has room for this set.
        self.sets.extend(unsafe { device.allocate_descriptor_sets(&info) }.during("allocate the texture table")?);
        self.pools.push(pool);
        Ok(())
    }

    pub fn set_count(&self) -> usize {
        self.sets.len()
    }

    pub fn capacity(&self) -> usize {
        self.layout.textures.capacity as usize
    }

    /// The layout of the pipelines that can read it.
    pub fn layout(&self) -> &Arc<PipelineLayout> {
        &self.layout
    }

    pub fn set(&self, frame_slot: usize) -> vk::DescriptorSet {
        self.sets[frame_slot]
    }

    /// Points an entry of one frame slot's set at a texture.
    ///
    /// # Safety
    /// `index` is under the capacity plus [`Self::EFFECT_IMAGES`], `view` is a live texture's, and no pending frame uses
    /// this slot.
    pub unsafe fn write(&mut self, frame_slot: usize, index: u32, view: vk::ImageView) {
        // SAFETY: the caller's promise.
        unsafe { self.write_entry(frame_slot, TEXTURES_BINDING, index, view) }
    }

    /// Points an entry of one frame slot's set at a working image.
    ///
    /// # Safety
    /// `index` is under [`Self::WORKING_IMAGES`], `view` is a live image's, and no pending frame uses this slot.
    pub unsafe fn write_working(&mut self, frame_slot: usize, index: u32, view: vk::ImageView) {
        // SAFETY: the caller's promise.
        unsafe { self.write_entry(frame_slot, WORKING_IMAGES_BINDING, index, view) }
    }

    /// # Safety
    /// The binding has an entry at `index`, `view` is live, and no pending frame uses this slot.
    unsafe fn write_entry(&mut self, frame_slot: usize, binding: u32, index: u32, view: vk::ImageView) {
        let image = [vk::DescriptorImageInfo::default()
            .image_view(view)
            .image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(self.sets[frame_slot])
            .dst_binding(binding)
            .dst_array_element(index)
            .descriptor_type(vk::DescriptorType::SAMPLED_IMAGE)
            .image_info(&image);
        // SAFETY: the caller's promise.
        unsafe { self.layout.gpu().raw().update_descriptor_sets(&[write], &[]) }
    }
}
