//! Device memory, and buffers.

use super::{During, Gpu, Owned};
use crate::{Error, Result, profile};
use ash::vk::{self, Handle};
use gpu_allocator::AllocationError;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

pub use gpu_allocator::MemoryLocation as Location;

/// An allocation that is freed on drop, which gpu-allocator's own is not.
pub(super) struct Memory {
    pub allocation: Allocation,
    gpu: Gpu,
    /// The resource's handle, by which the profiler knows the allocation.
    id: u64,
}

impl Memory {
    pub fn new(
        gpu: &Gpu,
        id: u64,
        what: &'static str,
        needs: vk::MemoryRequirements,
        location: Location,
        linear: bool,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let wanted = AllocationCreateDesc { name: what, requirements: needs, location, linear, allocation_scheme };
        let allocation = gpu.allocator().allocate(&wanted).map_err(|error| match error {
            AllocationError::OutOfMemory | AllocationError::FailedToMap(_) => {
                Error::OutOfMemory { what, bytes: needs.size }
            }
            other => Error::Unsupported(format!("could not allocate {what}: {other}")),
        })?;
        profile::allocated(id, needs.size);
        Ok(Self { allocation, gpu: gpu.clone(), id })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        profile::freed(self.id);
        if let Err(error) = self.gpu.allocator().free(std::mem::take(&mut self.allocation)) {
            log::error!("could not free device memory: {error}");
        }
    }
}

/// A buffer that serves every use: shaders reach it by address.
pub struct Buffer {
    // Freed first: the profiler must hear of that before another buffer can get this one's handle.
    memory: Memory,
    handle: Owned<vk::Buffer>,
    address: u64,
    size: u64,
}

impl Buffer {
    /// Makes a buffer of at least 16 bytes. `what` names it in errors.
    pub fn new(gpu: &Gpu, what: &'static str, size: u64, location: Location) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        if size > gpu.info().max_buffer {
            let (name, limit) = (&gpu.info().name, gpu.info().max_buffer);
            return Err(Error::Unsupported(format!("{what} needs {size} bytes, and {name} allows a buffer {limit}")));
        }
        let size = size.max(16);
        let transfer = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let drawing = Usage::INDEX_BUFFER | Usage::VERTEX_BUFFER | Usage::INDIRECT_BUFFER;
        let info = vk::BufferCreateInfo::default()
            .size(size)
            .usage(transfer | drawing | Usage::STORAGE_BUFFER | Usage::SHADER_DEVICE_ADDRESS);
        let device = gpu.raw();
        // SAFETY: the size is within the device's limit, and the memory that is bound meets the buffer's needs.
        unsafe {
            let handle = Owned::new(gpu, device.create_buffer(&info, None), "create a buffer")?;
            let mut needs = device.get_buffer_memory_requirements(handle.raw());
            needs.alignment = needs.alignment.max(16);
            let memory = Memory::new(gpu, handle.raw().as_raw(), what, needs, location, true)?;
            (device.bind_buffer_memory(handle.raw(), memory.allocation.memory(), memory.allocation.offset()))
                .during("bind a buffer's memory")?;
            let address =
                device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle.raw()));
            Ok(Self { memory, handle, address, size })
        }
    }

    pub fn raw(&self) -> vk::Buffer {
        self.handle.raw()
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// The device address of the byte at `offset`, as any pointer type.
    pub fn at<P: From<u64>>(&self, offset: u64) -> P {
        (self.address + offset).into()
    }

    /// The contents of a host-visible buffer that the device is not writing. Empty for any other buffer.
    pub fn mapped(&self) -> &[u8] {
        self.memory.allocation.mapped_slice().map_or(&[], |bytes| &bytes[..self.size as usize])
    }

    /// The contents of a host-visible buffer, for writing the parts that the device is not using. The memory may be
    /// write-combined, so write in order and never read.
    pub fn mapped_mut(&mut self) -> &mut [u8] {
        self.memory.allocation.mapped_slice_mut().map_or(&mut [], |bytes| &mut bytes[..self.size as usize])
    }
}
