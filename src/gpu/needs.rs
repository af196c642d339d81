//! Checks and borrows a device that an engine opens.

use super::adapter::{Adapter, DeviceInfo, Features};
use super::{During, Gpu};
use crate::{Error, Result};
use ash::vk;

/// What throng needs of an engine's device. It needs no extension of its own.
pub struct Needs {
    instance: ash::Instance,
    adapter: Adapter,
}

impl std::fmt::Debug for Needs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Needs").field("info", self.info()).finish_non_exhaustive()
    }
}

impl Needs {
    /// Checks a device, and the queue family that will run throng's commands.
    ///
    /// # Errors
    /// [`Error::NoDevice`], saying what the device or the queue family lacks.
    ///
    /// # Safety
    /// `instance` was created for Vulkan 1.3 or later, `device` is one of its own, and it outlives the result.
    pub unsafe fn of(instance: &ash::Instance, device: vk::PhysicalDevice, queue_family: u32) -> Result<Self> {
        // SAFETY: a query on a live instance.
        let all = unsafe { instance.enumerate_physical_devices() }.during("list the devices")?;
        let index = all.iter().position(|&listed| listed == device).unwrap_or_default();
        let adapter = Adapter::describe(instance, index, device, Some(queue_family));
        if !adapter.info.lacks.is_empty() {
            return Err(Error::NoDevice(format!("with queue family {queue_family}, device {}", adapter.info)));
        }
        Ok(Self { instance: instance.clone(), adapter })
    }

    /// The device's name and limits.
    pub fn info(&self) -> &DeviceInfo {
        &self.adapter.info
    }

    /// The engine's own features with throng's added: those that it needs, and the optional ones that the device has.
    #[must_use]
    pub fn features(&self, mut own: Features) -> Features {
        own.enable(self.info());
        own
    }

    /// Lends throng the open device. It allocates its own memory there, and never destroys the device.
    ///
    /// # Safety
    /// `device` was opened from the device that was checked, with [`Self::features`], and `queue` is one of the family
    /// that was checked. The instance and device outlive the result, its clones, and all that is made with them. Only a
    /// [`Headless`](crate::Headless) submits to the queue, and no other thread may use the queue during its calls.
    pub unsafe fn lend(&self, device: &ash::Device, queue: vk::Queue) -> Result<Gpu> {
        Gpu::borrowing(&self.instance, self.adapter.clone(), device, queue, None)
    }

    /// As [`Self::lend`], for a device that `owner` keeps open, and that has only the optional features in `enabled`.
    ///
    /// # Safety
    /// As for [`Self::lend`], except that the device need have only the required features and those in `enabled`.
    #[cfg(feature = "wgpu")]
    pub(crate) unsafe fn share(
        mut self,
        device: &ash::Device,
        queue: vk::Queue,
        enabled: &Features,
        owner: Box<dyn Send + Sync>,
    ) -> Result<Gpu> {
        let info = &mut self.adapter.info;
        info.draw_indirect_count &= enabled.v12.draw_indirect_count == vk::TRUE;
        info.dual_source_blending &= enabled.core.dual_src_blend == vk::TRUE;
        info.bc_textures &= enabled.core.texture_compression_bc == vk::TRUE;
        Gpu::borrowing(&self.instance, self.adapter, device, queue, Some(std::panic::AssertUnwindSafe(owner)))
    }
}
