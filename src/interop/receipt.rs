//! Tells what became of a frame's command buffers.
//!
//! Each frame builds on the device's memory as the one before left it, so none may run after one that did not. But wgpu
//! drops a whole submit if any command buffer in it is invalid, and calls the callbacks for finished work all the same.
//! A receipt therefore has two parts. Its *token* is a texture that wgpu holds for as long as the frame may still run,
//! and its *mark* is a word that the frame's last command sets.

use super::WgpuDevice;
use crate::Result;
use crate::gpu::{Access, Buffer, Commands, Image, Location};
use ash::vk;
use std::sync::Arc;
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::TextureMemory;

/// What became of a frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// Its command buffers wait to be submitted, or to finish.
    Pending,
    Finished,
    /// They were dropped, or wgpu refused them.
    NeverRan,
}

/// It must not be dropped or issued again while its frame is [pending](Fate::Pending).
pub struct Receipt {
    token: Image,
    /// wgpu drops a clone of this with its handle to the token.
    holders: Arc<()>,
    mark: Buffer,
}

impl Receipt {
    pub fn new(shared: &WgpuDevice) -> Result<Self> {
        Ok(Self {
            token: Image::target(&shared.gpu, [1, 1], vk::Format::R8G8B8A8_UNORM)?,
            holders: Arc::new(()),
            mark: Buffer::new(&shared.gpu, "a frame's receipt", size_of::<u32>() as u64, Location::GpuToCpu)?,
        })
    }

    /// Clears the mark, and has `encoder` hold the token.
    ///
    /// # Safety
    /// `encoder` is of the receipt's device, and the receipt outlives all that holds the token.
    pub unsafe fn issue(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        self.mark.mapped_mut().fill(0);
        let descriptor = wgpu::TextureDescriptor {
            label: Some("throng's receipt"),
            size: wgpu::Extent3d::default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        };
        let state = wgpu::TextureUses::COLOR_TARGET;
        let raw_descriptor = wgpu::hal::TextureDescriptor {
            label: None,
            size: descriptor.size,
            mip_level_count: descriptor.mip_level_count,
            sample_count: descriptor.sample_count,
            dimension: descriptor.dimension,
            format: descriptor.format,
            usage: state,
            memory_flags: wgpu::hal::MemoryFlags::empty(),
            view_formats: Vec::new(),
        };
        let holder = self.holders.clone();
        // SAFETY: both descriptors describe the image, which wgpu does not own and the caller keeps. Its texels are
        // never read.
        let texture = unsafe {
            let raw_device = device.as_hal::<Vulkan>().expect("a shared device's backend is Vulkan");
            let on_drop = Box::new(move || drop(holder));
            let raw =
                raw_device.texture_from_raw(self.token.raw(), &raw_descriptor, Some(on_drop), TextureMemory::External);
            device.create_texture_from_hal::<Vulkan>(raw, &descriptor)
        };
        let transition = wgpu::TextureTransition { texture: &texture, selector: None, state };
        encoder.transition_resources(std::iter::empty(), std::iter::once(transition));
    }

    /// Records the setting of the mark.
    pub fn sign(&self, commands: &Commands) {
        commands.update(&self.mark, 0, &1u32);
        commands.barrier(Access::TRANSFER, Access::HOST);
    }

    pub fn fate(&mut self) -> Fate {
        match Arc::get_mut(&mut self.holders) {
            None => Fate::Pending,
            Some(()) if self.mark.mapped().iter().any(|&byte| byte != 0) => Fate::Finished,
            Some(()) => Fate::NeverRan,
        }
    }
}
