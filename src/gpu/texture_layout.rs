//! The bindings of the texture table, with the one sampler that all textures use.

use super::{Gpu, Owned};
use crate::{Result, limits};
use ash::vk;

const SAMPLER_BINDING: u32 = 0;
pub const TEXTURES_BINDING: u32 = 1;
pub const WORKING_IMAGES_BINDING: u32 = 2;

/// How many entries a table has apart from the textures, for images that the renderer draws into and reads back.
pub const WORKING_IMAGES: u32 = 2;
/// The entries for post effects. Two pyramids of 13 levels, and two pictures in each format, take fewer.
pub const EFFECT_IMAGES: u32 = 48;

/// What a texture table holds, as pipelines see it.
pub struct TextureLayout {
    layout: Owned<vk::DescriptorSetLayout>,
    _sampler: Owned<vk::Sampler>,
    pub capacity: u32,
    /// How many descriptors of each binding one set has.
    pub sizes: Vec<vk::DescriptorPoolSize>,
}

impl TextureLayout {
    /// With room for [`limits::TEXTURES`], or as many as the device allows.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        use vk::{DescriptorBindingFlags as Flags, DescriptorType as Type, SamplerAddressMode as Address};
        let capacity = (limits::TEXTURES as u32).min(gpu.info().max_textures - WORKING_IMAGES - EFFECT_IMAGES);
        let device = gpu.raw();
        let mixes_levels = gpu.adapter().overrides.force_trilinear_sampler;
        let info = vk::SamplerCreateInfo::default()
            .mipmap_mode(if mixes_levels { vk::SamplerMipmapMode::LINEAR } else { vk::SamplerMipmapMode::NEAREST })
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
                .descriptor_count(capacity + EFFECT_IMAGES),
            shading
                .binding(WORKING_IMAGES_BINDING)
                .descriptor_type(Type::SAMPLED_IMAGE)
                .descriptor_count(WORKING_IMAGES),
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
        let sizes =
            bindings.map(|b| vk::DescriptorPoolSize { ty: b.descriptor_type, descriptor_count: b.descriptor_count });
        Ok(Self { layout, _sampler: sampler, capacity, sizes: sizes.into() })
    }

    /// The length of the shaders' array of textures.
    pub fn entries(&self) -> u32 {
        self.capacity + EFFECT_IMAGES
    }

    pub fn raw(&self) -> vk::DescriptorSetLayout {
        self.layout.raw()
    }
}
