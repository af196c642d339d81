//! Commands that copy to, from and between images.

use super::commands::record;
use super::handle::WHOLE_IMAGE;
use super::{Access, Buffer, Commands, Image, PixelRect};
use ash::vk::{self, ImageLayout as L};

/// A rectangle of one level and layer of an image.
#[derive(Clone, Copy, Default)]
pub struct ImageRegion {
    pub level: u32,
    pub layer: u32,
    pub rect: PixelRect,
}

/// A rectangle of an image that is ready for [`Access::TARGET`].
#[derive(Clone, Copy)]
pub struct TargetRect {
    pub image: vk::Image,
    pub rect: PixelRect,
}

impl ImageRegion {
    /// A rectangle of the first level and layer.
    pub fn flat(rect: PixelRect) -> Self {
        Self { level: 0, layer: 0, rect }
    }

    fn layers(&self) -> vk::ImageSubresourceLayers {
        let aspect_mask = vk::ImageAspectFlags::COLOR;
        vk::ImageSubresourceLayers { aspect_mask, mip_level: self.level, base_array_layer: self.layer, layer_count: 1 }
    }

    fn corners(&self) -> [vk::Offset3D; 2] {
        let [x, y] = self.rect.corner().map(|at| at as i32);
        let [width, height] = self.rect.size().map(|side| side as i32);
        [vk::Offset3D { x, y, z: 0 }, vk::Offset3D { x: x + width, y: y + height, z: 1 }]
    }

    /// Describes a copy between this region and tightly packed texels at an offset of a buffer.
    fn packed_at(&self, buffer_offset: u64) -> vk::BufferImageCopy {
        vk::BufferImageCopy::default()
            .buffer_offset(buffer_offset)
            .image_subresource(self.layers())
            .image_offset(self.corners()[0])
            .image_extent(vk::Extent3D { width: self.rect.width, height: self.rect.height, depth: 1 })
    }
}

impl Commands {
    /// Fills part of an image that is ready for [`Access::COPY_TO_IMAGE`] from tightly packed texels.
    pub fn write_image(&self, from: vk::Buffer, offset: u64, image: &Image, region: ImageRegion) {
        record!(self.cmd_copy_buffer_to_image(from, image.raw(), L::TRANSFER_DST_OPTIMAL, &[region.packed_at(offset)]));
    }

    /// Zeroes an image that is ready for [`Access::COPY_TO_IMAGE`].
    pub fn zero_image(&self, image: &Image) {
        record!(self.cmd_clear_color_image(image.raw(), L::TRANSFER_DST_OPTIMAL, &Default::default(), &[WHOLE_IMAGE]));
    }

    /// Copies `size` pixels from the top left of an image that is ready for [`Access::COPY_FROM_IMAGE`] to where the
    /// CPU can read it.
    pub fn read_image(&self, image: vk::Image, size: [u32; 2], to: &Buffer) {
        let regions = [ImageRegion::flat(PixelRect::whole(size)).packed_at(0)];
        record!(self.cmd_copy_image_to_buffer(image, L::TRANSFER_SRC_OPTIMAL, to.raw(), &regions));
        self.barrier(Access::TRANSFER, Access::HOST);
    }

    /// Copies a rectangle of a target to a buffer's start, and leaves the target ready for drawing again.
    pub fn read_target(&self, TargetRect { image, rect }: TargetRect, to: &Buffer) {
        let regions = [ImageRegion::flat(rect).packed_at(0)];
        self.transition(image, Access::TARGET, Access::COPY_FROM_IMAGE);
        record!(self.cmd_copy_image_to_buffer(image, L::TRANSFER_SRC_OPTIMAL, to.raw(), &regions));
        self.transition(image, Access::COPY_FROM_IMAGE, Access::TARGET);
    }

    /// Fills a rectangle of a target from a buffer's start, and leaves the target ready for drawing again.
    pub fn write_target(&self, from: &Buffer, TargetRect { image, rect }: TargetRect) {
        let regions = [ImageRegion::flat(rect).packed_at(0)];
        self.transition(image, Access::TARGET, Access::COPY_TO_IMAGE);
        record!(self.cmd_copy_buffer_to_image(from.raw(), image, L::TRANSFER_DST_OPTIMAL, &regions));
        self.transition(image, Access::COPY_TO_IMAGE, Access::TARGET);
    }

    /// Stretches a rectangle of one target over one of another, by nearest pixel. Both are left ready for drawing.
    pub fn stretch(&self, from: TargetRect, to: TargetRect) {
        let [source, target] = [from.rect, to.rect].map(ImageRegion::flat);
        let regions = [vk::ImageBlit {
            src_subresource: source.layers(),
            src_offsets: source.corners(),
            dst_subresource: target.layers(),
            dst_offsets: target.corners(),
        }];
        self.transition(from.image, Access::TARGET, Access::COPY_FROM_IMAGE);
        self.transition(to.image, Access::TARGET, Access::COPY_TO_IMAGE);
        let (read, written) = (L::TRANSFER_SRC_OPTIMAL, L::TRANSFER_DST_OPTIMAL);
        record!(self.cmd_blit_image(from.image, read, to.image, written, &regions, vk::Filter::NEAREST));
        self.transition(from.image, Access::COPY_FROM_IMAGE, Access::TARGET);
        self.transition(to.image, Access::COPY_TO_IMAGE, Access::TARGET);
    }
}
