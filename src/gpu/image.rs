//! Images, with their memory and views.

use super::memory::Memory;
use super::{During, Gpu, Location, Owned};
use crate::Result;
use ash::vk::{self, Handle, ImageUsageFlags as Usage};

/// The size, format, mip levels and layers of an image.
#[derive(Clone, Copy, PartialEq)]
pub struct ImageShape {
    pub size: [u32; 2],
    pub format: vk::Format,
    pub levels: u32,
    /// How many layers it has, if it is an array.
    pub layers: Option<u32>,
}

impl ImageShape {
    /// The shape of an image that has one mip level, and is not an array.
    pub fn flat(size: [u32; 2], format: vk::Format) -> Self {
        Self { size, format, levels: 1, layers: None }
    }
}

/// An image and its view.
pub struct Image {
    view: Owned<vk::ImageView>,
    memory: Memory,
    handle: Owned<vk::Image>,
    shape: ImageShape,
}

impl Image {
    /// An image to fill and sample.
    pub fn texture(gpu: &Gpu, shape: ImageShape) -> Result<Self> {
        Self::new(gpu, "a texture", shape, Usage::SAMPLED | Usage::TRANSFER_DST)
    }

    /// An image to draw into, and then sample or copy.
    pub fn target(gpu: &Gpu, size: [u32; 2], format: vk::Format) -> Result<Self> {
        let usage = Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        Self::new(gpu, "a target", ImageShape::flat(size, format), usage)
    }

    fn new(gpu: &Gpu, what: &'static str, shape: ImageShape, usage: Usage) -> Result<Self> {
        let ImageShape { size: size @ [width, height], format, levels, layers } = shape;
        gpu.info().check_size(what, size)?;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(levels)
            .array_layers(layers.unwrap_or(1))
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        let kind = if layers.is_some() { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D };
        let device = gpu.raw();
        // SAFETY: callers name only formats that the device supports for these uses, and levels and layers that it
        // allows. The size is within its limits, and the memory that is bound meets the image's needs.
        unsafe {
            let handle = Owned::new(gpu, device.create_image(&info, None), "create an image")?;
            let needs = device.get_image_memory_requirements(handle.raw());
            let memory = Memory::new(gpu, handle.raw().as_raw(), what, needs, Location::GpuOnly, false)?;
            (device.bind_image_memory(handle.raw(), memory.allocation.memory(), memory.allocation.offset()))
                .during("bind an image's memory")?;
            Ok(Self { view: Owned::view(gpu, handle.raw(), format, kind)?, memory, handle, shape })
        }
    }

    pub fn raw(&self) -> vk::Image {
        self.handle.raw()
    }

    pub fn view(&self) -> vk::ImageView {
        self.view.raw()
    }

    pub fn shape(&self) -> ImageShape {
        self.shape
    }

    pub fn size(&self) -> [u32; 2] {
        self.shape.size
    }

    pub fn bytes(&self) -> u64 {
        self.memory.allocation.size()
    }
}
