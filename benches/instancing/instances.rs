//! Plain instancing: one sheet of images, a resident buffer with one record a sprite in drawing order, and no culling.

use crate::gpu::{Access, Buffer, Commands, Gpu, Location, StagingBelt};
use crate::yardstick::renderer::{Program, Renderer, Technique};
use crate::yardstick::sheet::Sheet;
use crate::yardstick::sort::SortByY;
use ash::vk::{self, Format};
use bytemuck::{Pod, Zeroable};
use std::collections::BTreeSet;
use throng::bench::Workload;
use throng::{Camera, Color, GroupId, ImageId, Order, Result, Scene, Vec2};

/// One sprite, as the vertex shader reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    position: Vec2,
    size: Vec2,
    rotation: f32,
    tint: Color,
    /// The left, top, width and height in the sheet.
    rect: [u16; 4],
}

/// Where an image lies in the sheet.
struct SheetImage {
    id: ImageId,
    /// The left, top, width and height.
    rect: [u16; 4],
}

/// Turns a scene into instances. It handles only what the standard scenes use: one group, a steady number of sprites,
/// and sprites with a centred pivot and alpha blending.
pub struct Instances {
    group: GroupId,
    /// The sheet's images, sorted by id.
    images: Vec<SheetImage>,
    unsorted: Vec<Instance>,
    sort: SortByY,
    buffer: Buffer,
    count: usize,
    /// Whether sprites change between frames, so that all must be sorted and uploaded again.
    moving: bool,
    is_uploaded: bool,
}

impl Instances {
    pub fn renderer(gpu: &Gpu, Workload { scene, camera, .. }: &Workload, moving: bool) -> Result<Renderer<Self>> {
        let group = scene.groups()[0];
        let ids = Vec::from_iter(BTreeSet::from_iter(scene.sprites(group)?.map(|sprite| sprite.image)));
        let sheet = Sheet::new(scene, &ids, 1)?;
        let image = |(id, rect): (ImageId, &[u32; 4])| SheetImage { id, rect: rect.map(|value| value as u16) };
        let instances = Self {
            group,
            images: ids.into_iter().zip(&sheet.rects).map(image).collect(),
            unsorted: Vec::new(),
            sort: SortByY::default(),
            buffer: Buffer::new(gpu, "the instances", (scene.len() * size_of::<Instance>()) as u64, Location::GpuOnly)?,
            count: scene.len(),
            moving,
            is_uploaded: false,
        };
        let stride = size_of::<Instance>() as u32;
        let program = Program {
            vertex: include_str!("sprite.vert"),
            fragment: include_str!("sprite.frag"),
            constants: &sheet.size().map(|side| (side as f32).to_bits()),
            topology: vk::PrimitiveTopology::TRIANGLE_STRIP,
            binding: vk::VertexInputBindingDescription {
                binding: 0,
                stride,
                input_rate: vk::VertexInputRate::INSTANCE,
            },
            attributes: &[
                (Format::R32G32B32A32_SFLOAT, 0),
                (Format::R32_SFLOAT, 16),
                (Format::R8G8B8A8_UNORM, 20),
                (Format::R16G16B16A16_UINT, 24),
            ],
        };
        Renderer::new(gpu, camera.size, &sheet, &program, instances)
    }

    /// Writes every sprite, back to front.
    fn write(&mut self, scene: &Scene, out: &mut [Instance]) -> Result<()> {
        let instances = scene.sprites(self.group)?.map(|sprite| {
            // In a small scene, an image that no sprite showed at first is not in the sheet, and its neighbour is drawn.
            let index = self.images.partition_point(|image| image.id < sprite.image).min(self.images.len() - 1);
            let rect @ [_, _, width, height] = self.images[index].rect;
            let size = sprite.scale * Vec2::new(width.into(), height.into());
            Instance { position: sprite.position, size, rotation: sprite.rotation, tint: sprite.tint, rect }
        });
        if scene.group(self.group)?.order == Order::Creation {
            out.iter_mut().zip(instances).for_each(|(out, instance)| *out = instance);
            return Ok(());
        }
        self.unsorted.clear();
        self.unsorted.extend(instances);
        let order = self.sort.sort(self.unsorted.iter().map(|instance| instance.position.y).enumerate());
        out.iter_mut().zip(order).for_each(|(out, index)| *out = self.unsorted[index]);
        Ok(())
    }
}

impl Technique for Instances {
    fn update(&mut self, commands: &Commands, belt: &mut StagingBelt, scene: &Scene, _: &Camera) -> Result<()> {
        if self.count == 0 || self.is_uploaded && !self.moving {
            return Ok(());
        }
        let size = self.count * size_of::<Instance>();
        let staged = belt.stage(commands.gpu(), size)?;
        self.write(scene, bytemuck::cast_slice_mut(staged.bytes))?;
        commands.barrier(Access::GEOMETRY | Access::TRANSFER, Access::TRANSFER);
        let whole = vk::BufferCopy { src_offset: staged.offset, dst_offset: 0, size: size as u64 };
        commands.copy(staged.buffer, &self.buffer, &[whole]);
        commands.barrier(Access::TRANSFER, Access::GEOMETRY);
        self.is_uploaded = true;
        Ok(())
    }

    unsafe fn draw(&self, commands: &Commands) {
        let device = commands.gpu().raw();
        // SAFETY: the caller's promise, and the buffer holds this many instances.
        unsafe {
            device.cmd_bind_vertex_buffers(commands.raw(), 0, &[self.buffer.raw()], &[0]);
            device.cmd_draw(commands.raw(), 4, self.count as u32, 0, 0);
        }
    }
}
