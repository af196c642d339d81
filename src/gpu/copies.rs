//! Commands that copy to, from and between images.

use super::commands::record;
use super::handle::WHOLE_IMAGE;
use super::{Access, Buffer, Commands, Image};
use ash::vk::{self, ImageLayout as L};

/// A rectangle of one level and layer of an image: left, top, width and height.
#[derive(Clone, Copy, Default)]
pub struct Part {
    pub level: u32,
    pub layer: u32,
    pub rect: [u32; 4],
}

impl Part {
    fn layers(&self) -> vk::ImageSubresourceLayers {
        let aspect_mask = vk::ImageAspectFlags::COLOR;
        vk::ImageSubresourceLayers { aspect_mask, mip_level: self.level, base_array_layer: self.layer, layer_count: 1 }
    }

    fn corners(&self) -> [vk::Offset3D; 2] {
        let [x, y, width, height] = self.rect.map(|value| value as i32);
        [vk::Offset3D { x, y, z: 0 }, vk::Offset3D { x: x + width, y: y + height, z: 1 }]
    }

    fn packed_at(&self, buffer_offset: u64) -> vk::BufferImageCopy {
        vk::BufferImageCopy::default()
            .buffer_offset(buffer_offset)
            .image_subresource(self.layers())
            .image_offset(self.corners()[0])
            .image_extent(vk::Extent3D { width: self.rect[2], height: self.rect[3], depth: 1 })
    }
}

impl Commands {
    /// Fills part of an image that is ready for [`Access::COPY_TO_IMAGE`] from tightly packed texels.
    pub fn write_image(&self, from: vk::Buffer, offset: u64, image: &Image, part: Part) {
        record!(self.cmd_copy_buffer_to_image(from, image.raw(), L::TRANSFER_DST_OPTIMAL, &[part.packed_at(offset)]));
    }

    /// Zeroes an image that is ready for [`Access::COPY_TO_IMAGE`].
    pub fn zero_image(&self, image: &Image) {
        record!(self.cmd_clear_color_image(image.raw(), L::TRANSFER_DST_OPTIMAL, &Default::default(), &[WHOLE_IMAGE]));
    }

    /// Copies this much of an image that is ready for [`Access::COPY_FROM_IMAGE`] to where the CPU can read it.
    pub fn read_image(&self, image: vk::Image, [width, height]: [u32; 2], to: &Buffer) {
        let regions = [Part { rect: [0, 0, width, height], ..Part::default() }.packed_at(0)];
        record!(self.cmd_copy_image_to_buffer(image, L::TRANSFER_SRC_OPTIMAL, to.raw(), &regions));
        self.barrier(Access::TRANSFER, Access::HOST);
    }

    /// Copies a rectangle of a target that is ready for [`Access::TARGET`], before and after, to a buffer's start.
    pub fn read_target(&self, image: vk::Image, rect: [u32; 4], to: &Buffer) {
        let regions = [Part { rect, ..Part::default() }.packed_at(0)];
        self.transition(image, Access::TARGET, Access::COPY_FROM_IMAGE);
        record!(self.cmd_copy_image_to_buffer(image, L::TRANSFER_SRC_OPTIMAL, to.raw(), &regions));
        self.transition(image, Access::COPY_FROM_IMAGE, Access::TARGET);
    }

    /// The way back.
    pub fn write_target(&self, from: &Buffer, image: vk::Image, rect: [u32; 4]) {
        let regions = [Part { rect, ..Part::default() }.packed_at(0)];
        self.transition(image, Access::TARGET, Access::COPY_TO_IMAGE);
        record!(self.cmd_copy_buffer_to_image(from.raw(), image, L::TRANSFER_DST_OPTIMAL, &regions));
        self.transition(image, Access::COPY_TO_IMAGE, Access::TARGET);
    }

    /// Stretches a rectangle of one target over one of another, by nearest pixel. Both are ready for
    /// [`Access::TARGET`], before and after.
    pub fn stretch(&self, from: (vk::Image, [u32; 4]), to: (vk::Image, [u32; 4])) {
        let [source, target] = [from.1, to.1].map(|rect| Part { rect, ..Part::default() });
        let regions = [vk::ImageBlit {
            src_subresource: source.layers(),
            src_offsets: source.corners(),
            dst_subresource: target.layers(),
            dst_offsets: target.corners(),
        }];
        self.transition(from.0, Access::TARGET, Access::COPY_FROM_IMAGE);
        self.transition(to.0, Access::TARGET, Access::COPY_TO_IMAGE);
        let (read, written) = (L::TRANSFER_SRC_OPTIMAL, L::TRANSFER_DST_OPTIMAL);
        record!(self.cmd_blit_image(from.0, read, to.0, written, &regions, vk::Filter::NEAREST));
        self.transition(from.0, Access::COPY_FROM_IMAGE, Access::TARGET);
        self.transition(to.0, Access::COPY_TO_IMAGE, Access::TARGET);
    }
}
