//! The array of textures that shaders index, with the one sampler that they all use.

use super::{During, FRAMES_IN_FLIGHT, Gpu, Owned};
use crate::Result;
use ash::vk;

const SAMPLER_BINDING: u32 = 0;
const TEXTURES_BINDING: u32 = 1;
const WORKING_IMAGES_BINDING: u32 = 2;

/// One descriptor set for each frame in flight, so that an entry can change while earlier frames still read theirs.
pub struct TextureTable {
    sets: Vec<vk::DescriptorSet>,
    pool: Owned<vk::DescriptorPool>,
    layout: Owned<vk::DescriptorSetLayout>,
    _sampler: Owned<vk::Sampler>,
    capacity: u32,
}

impl TextureTable {
    /// How many entries it has apart from the textures, for images that the renderer draws into and reads back.
    pub const WORKING_IMAGES: u32 = 2;
    /// How many entries follow those of the textures, for the images of post effects. Two pyramids of 13 levels, and
    /// two pictures in each format, take fewer.
    pub const EFFECT_IMAGES: u32 = 48;

    /// A table of `capacity` textures, or as many as the device allows.
    pub fn new(gpu: &Gpu, capacity: u32) -> Result<Self> {
        use vk::{DescriptorBindingFlags as Flags, DescriptorType as Type, SamplerAddressMode as Address};
        let capacity = capacity.min(gpu.info().max_textures - Self::WORKING_IMAGES - Self::EFFECT_IMAGES);
        let device = gpu.raw();
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .max_lod(vk::LOD_CLAMP_NONE)
            .address_mode_u(Address::CLAMP_TO_EDGE)
            .address_mode_v(Address::CLAMP_TO_EDGE)
            .address_mode_w(Address::CLAMP_TO_EDGE);
        // SAFETY: a plain sampler that every device supports.
        let sampler = Owned::new(gpu, unsafe { device.create_sampler(&info, None) }, "create a sampler")?;

        let samplers = [sampler.raw()];
        let shading = vk::DescriptorSetLayoutBinding::default()
            .stage_flags(vk::ShaderStageFlags::FRAGMENT | vk::ShaderStageFlags::COMPUTE);
        let bindings = [
            shading.binding(SAMPLER_BINDING).descriptor_type(Type::SAMPLER).immutable_samplers(&samplers),
            shading
                .binding(TEXTURES_BINDING)
                .descriptor_type(Type::SAMPLED_IMAGE)
                .descriptor_count(capacity + Self::EFFECT_IMAGES),
            shading
                .binding(WORKING_IMAGES_BINDING)
                .descriptor_type(Type::SAMPLED_IMAGE)
                .descriptor_count(Self::WORKING_IMAGES),
        ];
        // Nothing is updated after binding, but only that flag unlocks the device's large limits.
        let sparse = Flags::PARTIALLY_BOUND | Flags::UPDATE_AFTER_BIND;
        let flags = [Flags::empty(), sparse, sparse];
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let info = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL)
            .bindings(&bindings)
            .push_next(&mut flags);
        // SAFETY: both binding flags are required features, and the count is within the device's limit.
        let layout =
            Owned::new(gpu, unsafe { device.create_descriptor_set_layout(&info, None) }, "lay out the textures")?;

        let frames = FRAMES_IN_FLIGHT as u32;
        let sizes = bindings
            .map(|b| vk::DescriptorPoolSize { ty: b.descriptor_type, descriptor_count: b.descriptor_count * frames });
        let info = vk::DescriptorPoolCreateInfo::default()
            .flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND)
            .max_sets(frames)
            .pool_sizes(&sizes);
        // SAFETY: the pool is sized for exactly the sets that are taken from it.
        let pool = Owned::new(gpu, unsafe { device.create_descriptor_pool(&info, None) }, "create a descriptor pool")?;
        let layouts = [layout.raw(); FRAMES_IN_FLIGHT];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw()).set_layouts(&layouts);
        // SAFETY: the pool is new, and has room for these sets.
        let sets = unsafe { device.allocate_descriptor_sets(&info) }.during("allocate the texture table")?;
        Ok(Self { sets, pool, layout, _sampler: sampler, capacity })
    }

    pub fn capacity(&self) -> usize {
        self.capacity as usize
    }

    pub(super) fn layout(&self) -> vk::DescriptorSetLayout {
        self.layout.raw()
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
        unsafe { self.pool.gpu().raw().update_descriptor_sets(&[write], &[]) }
    }
}
