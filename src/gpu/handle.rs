//! Vulkan handles that destroy themselves.

use super::{During, Gpu};
use crate::Result;
use ash::vk;

/// A kind of handle that a device can destroy.
pub trait Destroy: Copy {
    /// # Safety
    /// The handle belongs to `device`, and nothing uses it any more.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroyed_by {
    ($($handle:ident: $function:ident,)*) => {
        $(impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$function(self, None) }
            }
        })*
    };
}

destroyed_by! {
    Buffer: destroy_buffer,
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    Image: destroy_image,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    Sampler: destroy_sampler,
    Semaphore: destroy_semaphore,
    ShaderModule: destroy_shader_module,
}

/// A handle that is destroyed on drop. Whoever submits work that uses it keeps it until that work is done.
pub struct Owned<H: Destroy> {
    raw: H,
    gpu: Gpu,
}

impl<H: Destroy> Owned<H> {
    /// Takes what a `create_` call on `gpu` returned.
    pub(super) fn new(gpu: &Gpu, created: Result<H, vk::Result>, action: &'static str) -> Result<Self> {
        Ok(Self { raw: created.during(action)?, gpu: gpu.clone() })
    }

    pub fn raw(&self) -> H {
        self.raw
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }
}

impl<H: Destroy> Drop for Owned<H> {
    fn drop(&mut self) {
        // SAFETY: this device made the handle, and `Commands::new` obliges its caller to keep it while it is in use.
        unsafe { self.raw.destroy(self.gpu.raw()) }
    }
}

impl Owned<vk::Semaphore> {
    pub fn semaphore(gpu: &Gpu, kind: vk::SemaphoreType) -> Result<Self> {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(kind);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: timeline semaphores are a required feature.
        Self::new(gpu, unsafe { gpu.raw().create_semaphore(&info, None) }, "create a semaphore")
    }
}

impl Owned<vk::CommandPool> {
    pub fn command_pool(gpu: &Gpu) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter().queue_family);
        // SAFETY: the device was opened with this queue family.
        Self::new(gpu, unsafe { gpu.raw().create_command_pool(&info, None) }, "create a command pool")
    }
}

/// All mip levels and layers of a colour image.
pub const WHOLE_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: vk::REMAINING_MIP_LEVELS,
    base_array_layer: 0,
    layer_count: vk::REMAINING_ARRAY_LAYERS,
};

impl Owned<vk::ImageView> {
    /// # Safety
    /// `image` is a live 2D image of `gpu` in this format, with memory bound.
    pub unsafe fn view(gpu: &Gpu, image: vk::Image, format: vk::Format, kind: vk::ImageViewType) -> Result<Self> {
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(kind)
            .format(format)
            .subresource_range(WHOLE_IMAGE);
        // SAFETY: the caller's promise.
        Self::new(gpu, unsafe { gpu.raw().create_image_view(&info, None) }, "create an image view")
    }
}
