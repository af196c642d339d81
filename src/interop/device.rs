//! Opens a device that has what both wgpu and throng need.

use crate::gpu::{Features, Gpu, Needs};
use crate::{DeviceInfo, Error, Result};
use ash::{khr, vk};
use wgpu::Features as F;
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::{self, CreateDeviceCallbackArgs};

/// The features that make wgpu switch on the descriptor indexing that throng's texture table needs.
const REQUIRED_FEATURES: F = F::TEXTURE_BINDING_ARRAY
    .union(F::PARTIALLY_BOUND_BINDING_ARRAY)
    .union(F::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING);

/// The features that throng uses if the device has them.
const OPTIONAL_FEATURES: F = F::MULTI_DRAW_INDIRECT_COUNT
    .union(F::DUAL_SOURCE_BLENDING)
    .union(F::TEXTURE_COMPRESSION_BC)
    .union(F::FLOAT32_BLENDABLE);

/// wgpu always takes the first queue family.
const QUEUE_FAMILY: u32 = 0;

/// A wgpu device and its queue, opened so that throng can draw on them too. Clones share them, and keep them open.
#[derive(Clone, Debug)]
pub struct WgpuDevice {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// It must not reach users, since a `Headless` on it would submit to the queue without wgpu's lock.
    pub(super) gpu: Gpu,
}

impl WgpuDevice {
    /// Opens a device as [`wgpu::Adapter::request_device`] does, with throng's features added to the descriptor's.
    ///
    /// # Errors
    /// [`Error::NoDevice`] if the adapter's backend is not Vulkan, or it lacks something that throng or the descriptor
    /// asks for. The text says what.
    pub fn open(adapter: &wgpu::Adapter, descriptor: &wgpu::DeviceDescriptor<'_>) -> Result<Self> {
        let info = adapter.get_info();
        check_backend(&info)?;
        // SAFETY: the adapter is only queried and opened.
        let raw = unsafe { adapter.as_hal::<Vulkan>() }.ok_or_else(|| other_backend(&info))?;
        needs(raw.shared_instance(), raw.raw_physical_device())?;
        let required_features =
            descriptor.required_features | REQUIRED_FEATURES | OPTIONAL_FEATURES & adapter.features();
        let descriptor = wgpu::DeviceDescriptor { required_features, ..descriptor.clone() };
        check_descriptor(adapter, &descriptor)?;

        let failed = |cause: &dyn std::fmt::Display| Error::NoDevice(format!("could not open {}: {cause}", info.name));
        let callback = Box::new(|mut args: CreateDeviceCallbackArgs<'_, '_, '_>| chain_features(&mut args));
        // SAFETY: the adapter was just seen to have the descriptor's features and limits, and those that the callback
        // adds. The device is then handed to the adapter that opened it, with the same descriptor.
        unsafe {
            let open = raw
                .open_with_callback(
                    required_features,
                    &descriptor.required_limits,
                    &descriptor.memory_hints,
                    Some(callback),
                )
                .map_err(|error| failed(&error))?;
            let (device, queue) = adapter.create_device_from_hal(open, &descriptor).map_err(|error| failed(&error))?;
            Self::adopt(device, queue)
        }
    }

    /// Takes a device that an engine has opened. It fails if that lacks any of [`REQUIRED_FEATURES`].
    ///
    /// # Safety
    /// `chain_features` ran while the device was being opened, and `queue` is its queue.
    pub(crate) unsafe fn adopt(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        let (info, features) = (device.adapter_info(), device.features());
        // SAFETY: throng never destroys the device, and submits nothing to it but through wgpu.
        let raw = unsafe { device.as_hal::<Vulkan>() }.ok_or_else(|| other_backend(&info))?;
        if !features.contains(REQUIRED_FEATURES) {
            let missing = REQUIRED_FEATURES - features;
            return Err(Error::NoDevice(format!("{} was opened without wgpu's features {missing}", info.name)));
        }
        let mut enabled = Features::default();
        enabled.v12.draw_indirect_count = features.contains(F::MULTI_DRAW_INDIRECT_COUNT).into();
        enabled.core.dual_src_blend = features.contains(F::DUAL_SOURCE_BLENDING).into();
        enabled.core.texture_compression_bc = features.contains(F::TEXTURE_COMPRESSION_BC).into();
        let needs = needs(raw.shared_instance(), raw.raw_physical_device())?;
        // SAFETY: `chain_features` and wgpu's features together switch on all that is required, and `enabled` tells the rest.
        // The clone keeps the device and its instance open, and no `Headless` can get the result.
        let gpu = unsafe { needs.share(raw.raw_device(), raw.raw_queue(), &enabled, Box::new(device.clone())) }?;
        drop(raw);
        Ok(Self { device, queue, gpu })
    }

    /// The device, for your own resources and passes.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The device's name and limits, as throng sees them.
    pub fn info(&self) -> &DeviceInfo {
        self.gpu.info()
    }

    /// Bytes in all of throng's live buffers and images on this device.
    pub fn allocated_bytes(&self) -> u64 {
        self.gpu.allocated_bytes()
    }
}

/// Fails unless the adapter's backend is Vulkan.
fn check_backend(info: &wgpu::AdapterInfo) -> Result<()> {
    if info.backend == wgpu::Backend::Vulkan { Ok(()) } else { Err(other_backend(info)) }
}

fn other_backend(wgpu::AdapterInfo { name, backend, .. }: &wgpu::AdapterInfo) -> Error {
    let remedy = "create the instance with `Backends::VULKAN`";
    Error::NoDevice(format!("throng needs wgpu's Vulkan backend, and {name} uses the {backend:?} backend: {remedy}"))
}

/// Adds what throng needs to a device that an engine is opening. If the adapter lacks any of it, it changes nothing.
#[cfg(feature = "bevy")]
pub fn enable(args: &mut CreateDeviceCallbackArgs<'_, '_, '_>, adapter: &vulkan::Adapter) -> Result<()> {
    needs(adapter.shared_instance(), adapter.raw_physical_device()).map(|_| chain_features(args))
}

fn needs(instance: &vulkan::InstanceShared, device: vk::PhysicalDevice) -> Result<Needs> {
    if instance.instance_api_version() < vk::API_VERSION_1_3 {
        return Err(Error::NoDevice("throng needs Vulkan 1.3, and this system's Vulkan loader is older".into()));
    }
    // SAFETY: with such a loader wgpu asks for Vulkan 1.3. Callers take both arguments from one live adapter or device,
    // and keep that longer than the result.
    unsafe { Needs::of(instance.raw_instance(), device, QUEUE_FAMILY) }
}

/// Switches on the features that wgpu has no flags for.
///
/// wgpu chains one struct for each extension, and Vulkan forbids those of whole versions beside them. The structs must
/// outlive the callback, which has nowhere to keep them, so their 72 bytes are leaked.
fn chain_features(args: &mut CreateDeviceCallbackArgs<'_, '_, '_>) {
    fn leak<T>(features: T) -> &'static mut T {
        Box::leak(Box::new(features))
    }
    let mut info = (*args.create_info)
        .push_next(leak(vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true)))
        .push_next(leak(vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true)));
    // For ray tracing, wgpu chains this one itself.
    if !args.extensions.contains(&khr::buffer_device_address::NAME) {
        info =
            info.push_next(leak(vk::PhysicalDeviceBufferDeviceAddressFeatures::default().buffer_device_address(true)));
    }
    *args.create_info = info;
}

/// Makes the checks of `request_device`, which wgpu leaves out for a device that was opened through its backend.
fn check_descriptor(adapter: &wgpu::Adapter, descriptor: &wgpu::DeviceDescriptor<'_>) -> Result<()> {
    let (name, features) = (adapter.get_info().name, descriptor.required_features);
    let missing = features - adapter.features();
    let mut lacks = Vec::from_iter((!missing.is_empty()).then(|| format!("wgpu's features {missing}")));
    descriptor.required_limits.check_limits_with_fail_fn(&adapter.limits(), false, |limit, asked, allowed| {
        lacks.push(format!("a {limit} of {asked} (it has {allowed})"));
    });
    if !lacks.is_empty() {
        return Err(Error::NoDevice(format!("{name} lacks {}", lacks.join(", "))));
    }
    let experimental = features & F::all_experimental_mask();
    if !experimental.is_empty() && !descriptor.experimental_features.is_enabled() {
        return Err(Error::NoDevice(format!("{experimental} needs the descriptor's `experimental_features`")));
    }
    Ok(())
}
