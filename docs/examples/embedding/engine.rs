//! A stand-in for your engine: its own instance, device, queue, command buffers and memory. Only `Engine::new` knows of
//! throng.

use std::ffi::CStr;
use std::sync::atomic::{AtomicUsize, Ordering};

use throng::ash::{self, ext::debug_utils, khr, vk};
use throng::embed::{Features, Needs, load_vulkan};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How many warnings and errors the validation layer has printed.
pub static COMPLAINTS: AtomicUsize = AtomicUsize::new(0);

/// Prints and counts a message of the validation layer.
unsafe extern "system" fn complain(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut std::ffi::c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data.
    eprintln!("{:?}", unsafe { (*data).message_as_c_str() });
    COMPLAINTS.fetch_add(1, Ordering::Relaxed);
    vk::FALSE
}

fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn create_instance(entry: &ash::Entry, validate: bool) -> Result<ash::Instance> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let mut extensions = vec![debug_utils::NAME.as_ptr()];

    // The loader hides MoltenVK's devices from an instance that does not ask for them.
    // SAFETY: the loader is loaded, and the query takes no pointers.
    if offers(&unsafe { entry.enumerate_instance_extension_properties(None) }?, khr::portability_enumeration::NAME) {
        extensions.push(khr::portability_enumeration::NAME.as_ptr());
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }

    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    if validate {
        extensions.push(ash::ext::validation_features::NAME.as_ptr());
        info = info.enabled_layer_names(&layers).push_next(&mut checks);
    }
    // SAFETY: everything that `info` points to outlives the call.
    Ok(unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) }?)
}

/// A buffer that both the host and shaders can reach.
pub struct HostBuffer {
    pub raw: vk::Buffer,
    /// The buffer's device address.
    pub address: u64,
    /// Where the buffer is mapped for the host.
    pub mapped: *mut u8,
}

/// A device with one queue. It owns every image and buffer that it makes, until it is dropped.
pub struct Engine {
    pub instance: ash::Instance,
    pub device: ash::Device,
    pub queue: vk::Queue,
    pub needs: Needs,
    entry: ash::Entry,
    messenger: vk::DebugUtilsMessengerEXT,
    physical: vk::PhysicalDevice,
    pool: vk::CommandPool,
    /// A command buffer for each of the two frames in flight.
    commands: Vec<vk::CommandBuffer>,
    /// A semaphore whose value is the number of finished frames.
    timeline: vk::Semaphore,
    submitted: u64,
    images: Vec<(vk::Image, vk::ImageView)>,
    buffers: Vec<vk::Buffer>,
    memories: Vec<vk::DeviceMemory>,
}

impl Engine {
    /// Opens the first device that throng can use.
    pub fn new(validate: bool) -> Result<Self> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        let entry = load_vulkan()?;
        let instance = create_instance(&entry, validate)?;
        let listener = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(complain));
        // SAFETY: each call gets live handles that were made just above it, and the device gets throng's features.
        unsafe {
            let messenger =
                debug_utils::Instance::new(&entry, &instance).create_debug_utils_messenger(&listener, None)?;

            let check = |physical| Needs::of(&instance, physical, 0).ok().map(|needs| (physical, needs));
            let (physical, needs) =
                instance.enumerate_physical_devices()?.into_iter().find_map(check).ok_or("no device serves")?;
            let mut own = Features::default();
            (own.v12.timeline_semaphore, own.v13.synchronization2) = (vk::TRUE, vk::TRUE);
            let Features { core, mut v12, mut v13 } = needs.features(own);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&core);
            // A device that offers the portability subset, as MoltenVK's do, must be opened with it.
            let offered = instance.enumerate_device_extension_properties(physical)?;
            let subset = khr::portability_subset::NAME;
            let extensions = Vec::from_iter(offers(&offered, subset).then_some(subset.as_ptr()));
            let info = info.enabled_extension_names(&extensions);
            let device = instance.create_device(physical, &info.push_next(&mut v12).push_next(&mut v13), None)?;
            let queue = device.get_device_queue(0, 0);

            let resets = vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&resets, None)?;
            let commands = device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(2),
            )?;
            let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
            let timeline = device.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None)?;
            Ok(Self {
                needs,
                device,
                entry,
                instance,
                messenger,
                physical,
                queue,
                pool,
                commands,
                timeline,
                submitted: 0,
                images: Vec::new(),
                buffers: Vec::new(),
                memories: Vec::new(),
            })
        }
    }

    fn allocate(&mut self, needs: vk::MemoryRequirements, wanted: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        // SAFETY: the instance is alive, and the physical device is one of its own.
        let kinds = unsafe { self.instance.get_physical_device_memory_properties(self.physical) }.memory_types;
        let kind = (0..32)
            .find(|&kind| needs.memory_type_bits >> kind & 1 == 1 && kinds[kind].property_flags.contains(wanted));
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(kind.ok_or("no such memory")? as u32);
        // SAFETY: the device has this kind of memory.
        let memory = unsafe { self.device.allocate_memory(&info.push_next(&mut flags), None) }?;
        self.memories.push(memory);
        Ok(memory)
    }

    /// Makes an image in device memory, and a view of it.
    pub fn image(
        &mut self,
        [width, height]: [u32; 2],
        format: vk::Format,
        usage: vk::ImageUsageFlags,
    ) -> Result<(vk::Image, vk::ImageView)> {
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).usage(usage);
        let info = info
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1);
        // SAFETY: the image is new, and its memory meets its needs.
        unsafe {
            let image = self.device.create_image(&info, None)?;
            let memory =
                self.allocate(self.device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            self.device.bind_image_memory(image, memory, 0)?;
            let info =
                vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(format);
            let view = self.device.create_image_view(&info.subresource_range(WHOLE), None)?;
            self.images.push((image, view));
            Ok((image, view))
        }
    }

    /// Makes a buffer, and maps it.
    pub fn buffer(&mut self, bytes: u64) -> Result<HostBuffer> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        let info =
            vk::BufferCreateInfo::default().size(bytes).usage(Usage::TRANSFER_DST | Usage::SHADER_DEVICE_ADDRESS);
        // SAFETY: the buffer is new, and its memory meets its needs.
        unsafe {
            let buffer = self.device.create_buffer(&info, None)?;
            let memory = self.allocate(
                self.device.get_buffer_memory_requirements(buffer),
                Memory::HOST_VISIBLE | Memory::HOST_COHERENT,
            )?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            self.buffers.push(buffer);
            let address = self.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer));
            let mapped = self.device.map_memory(memory, 0, bytes, Default::default())?.cast();
            Ok(HostBuffer { raw: buffer, address, mapped })
        }
    }

    /// Waits until at most `in_flight` frames are unfinished, and returns the number of the last one that is done.
    pub fn wait(&self, in_flight: u64) -> Result<u64> {
        let done = self.submitted.saturating_sub(in_flight);
        let semaphores = [self.timeline];
        let frames = [done];
        // SAFETY: that frame was submitted, and signals this value.
        unsafe {
            self.device
                .wait_semaphores(&vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&frames), u64::MAX)
        }?;
        Ok(done)
    }

    /// Starts recording a frame, and also returns the number of the last one that is done.
    pub fn begin(&self) -> Result<(vk::CommandBuffer, u64)> {
        let commands = self.commands[self.submitted as usize % 2];
        let done = self.wait(1)?;
        // SAFETY: the frame that last used this buffer is done.
        unsafe {
            self.device.reset_command_buffer(commands, Default::default())?;
            self.device.begin_command_buffer(commands, &Default::default())?;
        }
        Ok((commands, done))
    }

    /// Ends a frame, and submits it.
    ///
    /// # Safety
    /// `commands` is what [`Self::begin`] returned, and all that was recorded in it is valid.
    pub unsafe fn submit(&mut self, commands: vk::CommandBuffer) -> Result<()> {
        self.submitted += 1;
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands)];
        let signals = [vk::SemaphoreSubmitInfo::default()
            .semaphore(self.timeline)
            .value(self.submitted)
            .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
        let info = vk::SubmitInfo2::default().command_buffer_infos(&buffers).signal_semaphore_infos(&signals);
        // SAFETY: the caller promises that the buffer is recording, and holds valid commands.
        unsafe {
            self.device.end_command_buffer(commands)?;
            Ok(self.device.queue_submit2(self.queue, &[info], vk::Fence::null())?)
        }
    }

    /// Stands for the engine's own drawing: it clears an image to one colour, and leaves it in `TRANSFER_DST_OPTIMAL`.
    ///
    /// # Safety
    /// `commands` is recording, and `image` was made by this engine.
    pub unsafe fn paint(&self, commands: vk::CommandBuffer, image: vk::Image, float32: [f32; 4]) {
        let all = vk::PipelineStageFlags2::ALL_COMMANDS;
        let layout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
        let barrier = vk::ImageMemoryBarrier2::default().image(image).subresource_range(WHOLE).new_layout(layout);
        let barriers =
            [barrier.src_stage_mask(all).dst_stage_mask(all).dst_access_mask(vk::AccessFlags2::TRANSFER_WRITE)];
        // SAFETY: the caller promises that the buffer is recording, and that the image is this engine's.
        unsafe {
            self.device
                .cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers));
            self.device.cmd_clear_color_image(commands, image, layout, &vk::ClearColorValue { float32 }, &[WHOLE]);
        }
    }

    /// Copies an image that is in `TRANSFER_SRC_OPTIMAL` to where the host can read it.
    ///
    /// # Safety
    /// As for [`Self::paint`], and the buffer has room for an image of this size.
    pub unsafe fn read(
        &self,
        commands: vk::CommandBuffer,
        image: vk::Image,
        [width, height]: [u32; 2],
        to: vk::Buffer,
    ) {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(WHOLE.aspect_mask).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(vk::Extent3D {
            width,
            height,
            depth: 1,
        });
        let written = vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::COPY)
            .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE);
        let barriers =
            [written.dst_stage_mask(vk::PipelineStageFlags2::HOST).dst_access_mask(vk::AccessFlags2::HOST_READ)];
        // SAFETY: the caller promises that the buffer is recording, and that `to` has room for the image.
        unsafe {
            self.device.cmd_copy_image_to_buffer(commands, image, vk::ImageLayout::TRANSFER_SRC_OPTIMAL, to, &[region]);
            self.device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&barriers));
        }
    }
}

const WHOLE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

impl Drop for Engine {
    fn drop(&mut self) {
        // SAFETY: once the device is idle nothing uses these, and throng's own objects have gone.
        unsafe {
            let _ = self.device.device_wait_idle();
            for &(image, view) in &self.images {
                self.device.destroy_image_view(view, None);
                self.device.destroy_image(image, None);
            }
            self.buffers.iter().for_each(|&buffer| self.device.destroy_buffer(buffer, None));
            self.memories.iter().for_each(|&memory| self.device.free_memory(memory, None));
            self.device.destroy_semaphore(self.timeline, None);
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            debug_utils::Instance::new(&self.entry, &self.instance).destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
    }
}
