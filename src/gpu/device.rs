//! An open device: its queue, allocator and optional abilities.

use super::adapter::{Adapter, DeviceInfo, Features};
use super::instance::{Instance, ValidationLog};
use super::testing::Overrides;
use super::{During, PipelineLayout};
use crate::mutex::lock;
use crate::{Error, Result, profile};
use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use std::ffi::CStr;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

/// How to open a device. The default picks the best one and checks nothing.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// An index from [`Gpu::devices`], or part of a device's name.
    pub device: Option<String>,
    /// Run under the Khronos validation layer, with synchronisation checks. See [`Gpu::validation`].
    pub validate: bool,
    /// Count shader invocations in each frame, into [`Stats::invocations`](crate::Stats::invocations).
    pub pipeline_statistics: bool,
}

/// Destroys the device, and then its instance, after the allocator has given its memory back.
struct RawDevice {
    device: ash::Device,
    /// `None` if the device is borrowed.
    instance: Option<Instance>,
    /// Keeps a borrowed device open, unless its engine promises to.
    _owner: Option<DeviceOwner>,
}

/// Something that keeps a device and its instance open until it is dropped.
pub type DeviceOwner = std::panic::AssertUnwindSafe<Box<dyn Send + Sync>>;

impl Drop for RawDevice {
    fn drop(&mut self) {
        if self.instance.is_some() {
            // SAFETY: every object of the device holds a `Gpu`, so none is left, and no work is pending without them.
            unsafe { self.device.destroy_device(None) }
        }
    }
}

/// What the clones of a [`Gpu`] share. The allocator comes first, so that it is dropped before the device.
struct Shared {
    allocator: Mutex<Allocator>,
    raw: RawDevice,
    adapter: Adapter,
    options: GpuOptions,
    queue: Mutex<vk::Queue>,
    labels: Option<ext::debug_utils::Device>,
    clock: Option<ext::calibrated_timestamps::Device>,
    extensions: Vec<&'static CStr>,
    /// Weak, because the layout holds the device.
    pipeline_layout: Mutex<Weak<PipelineLayout>>,
}

impl Shared {
    fn new(instance: &ash::Instance, adapter: Adapter, raw: RawDevice, queue: vk::Queue) -> Result<Self> {
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: raw.device.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: true,
            // Small blocks, so that a small scene holds little. Larger resources get memory of their own.
            allocation_sizes: gpu_allocator::AllocationSizes::new(8 << 20, 4 << 20)
                .with_max_device_memblock_size(64 << 20),
        })
        .map_err(|error| Error::Unsupported(format!("could not set up device memory: {error}")))?;
        Ok(Self {
            allocator: allocator.into(),
            raw,
            adapter,
            options: GpuOptions::default(),
            queue: queue.into(),
            labels: None,
            clock: None,
            extensions: Vec::new(),
            pipeline_layout: Mutex::default(),
        })
    }
}

/// An open Vulkan device. Clones share it, and any number of renderers may use it from any threads. Renderers that
/// are alive together share their pipelines, so a second one starts at once.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gpu").field("info", self.info()).field("options", self.options()).finish_non_exhaustive()
    }
}

impl Gpu {
    /// Lists all devices, usable or not.
    pub fn devices() -> Result<Vec<DeviceInfo>> {
        Ok(Adapter::all(&Instance::new(false)?)?.into_iter().map(|adapter| adapter.info).collect())
    }

    /// Opens a device.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        Self::with_overrides(options, Overrides::default())
    }

    pub(super) fn with_overrides(options: &GpuOptions, overrides: Overrides) -> Result<Self> {
        let _zone = profile::zone("open device");
        let instance = Instance::new(options.validate)?;
        let mut adapters = Adapter::all(&instance)?;
        let infos: Vec<_> = adapters.iter().map(|adapter| adapter.info.clone()).collect();
        let mut adapter = adapters.swap_remove(DeviceInfo::choose(&infos, options.device.as_deref())?.index);
        overrides.apply(&mut adapter);
        if options.pipeline_statistics && !adapter.info.pipeline_statistics {
            return Err(Error::Unsupported(format!("{} has no pipeline statistics", adapter.info.name)));
        }

        // SAFETY: a query on a device that this instance listed.
        let offered =
            unsafe { instance.raw.enumerate_device_extension_properties(adapter.raw) }.during("list extensions")?;
        let mut extensions =
            vec![khr::swapchain::NAME, khr::portability_subset::NAME, ext::calibrated_timestamps::NAME];
        extensions.retain(|&name| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name)));
        let device = create_device(&instance.raw, &adapter, options, &extensions)?;
        let functions = instance.raw.clone();
        let labels = (instance.extensions.contains(&ext::debug_utils::NAME))
            .then(|| ext::debug_utils::Device::new(&functions, &device));
        let clock = (extensions.contains(&ext::calibrated_timestamps::NAME))
            .then(|| ext::calibrated_timestamps::Device::new(&functions, &device));
        // SAFETY: `create_device` asked for this one queue.
        let queue = unsafe { device.get_device_queue(adapter.queue_family, 0) };
        let shared =
            Shared::new(&functions, adapter, RawDevice { device, instance: Some(instance), _owner: None }, queue)?;
        Ok(Self(Arc::new(Shared { labels, clock, options: options.clone(), extensions, ..shared })))
    }

    /// Wraps an engine's device. The caller of [`Needs::lend`](super::Needs::lend) vouches for the arguments.
    pub(super) fn borrowing(
        instance: &ash::Instance,
        adapter: Adapter,
        device: &ash::Device,
        queue: vk::Queue,
        owner: Option<DeviceOwner>,
    ) -> Result<Self> {
        let raw = RawDevice { device: device.clone(), instance: None, _owner: owner };
        Shared::new(instance, adapter, raw, queue).map(Arc::new).map(Self)
    }

    /// The device's name and limits.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.adapter.info
    }

    /// The options that it was opened with.
    pub fn options(&self) -> &GpuOptions {
        &self.0.options
    }

    /// What the validation layer has said. Empty unless [`GpuOptions::validate`] was set.
    pub fn validation(&self) -> ValidationLog {
        self.0.raw.instance.as_ref().map(|instance| instance.log.clone()).unwrap_or_default()
    }

    /// Bytes in all live buffers and images on this device.
    pub fn allocated_bytes(&self) -> u64 {
        self.allocator().generate_report().total_allocated_bytes
    }

    pub(crate) fn raw(&self) -> &ash::Device {
        &self.0.raw.device
    }

    pub(crate) fn adapter(&self) -> &Adapter {
        &self.0.adapter
    }

    /// The instance, if the device can present to a window.
    #[cfg_attr(not(feature = "surface"), allow(dead_code))]
    pub(crate) fn presenter(&self) -> Option<&Instance> {
        self.0.raw.instance.as_ref().filter(|_| self.0.extensions.contains(&khr::swapchain::NAME))
    }

    pub(crate) fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        lock(&self.0.queue)
    }

    pub(super) fn allocator(&self) -> MutexGuard<'_, Allocator> {
        lock(&self.0.allocator)
    }

    pub(super) fn pipeline_layout(&self) -> MutexGuard<'_, Weak<PipelineLayout>> {
        lock(&self.0.pipeline_layout)
    }

    pub(super) fn labels(&self) -> Option<&ext::debug_utils::Device> {
        self.0.labels.as_ref()
    }

    /// The device's timestamp at this moment, where the driver can tell.
    pub(crate) fn ticks_now(&self) -> Option<u64> {
        let domain = vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE);
        // SAFETY: the extension is enabled, and the device's own domain is the one that it exists to offer.
        let (ticks, _) = unsafe { self.0.clock.as_ref()?.get_calibrated_timestamps(&[domain]) }.ok()?;
        ticks.first().copied()
    }
}

fn create_device(
    instance: &ash::Instance,
    adapter: &Adapter,
    options: &GpuOptions,
    extensions: &[&CStr],
) -> Result<ash::Device> {
    let mut features = Features::default();
    features.enable(&adapter.info);
    features.core.pipeline_statistics_query = options.pipeline_statistics.into();

    let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features.core)
        .push_next(&mut features.v12)
        .push_next(&mut features.v13);
    // SAFETY: the adapter offers these features, extensions and queue, and `info` borrows only live locals.
    unsafe { instance.create_device(adapter.raw, &info, None) }.during("open the device")
}
