//! What each physical device offers and lacks, and which one to use.

use super::During;
use super::instance::{DRIVER_ADVICE, Instance};
use crate::{Error, Result};
use ash::vk;
use std::ffi::{CStr, FromBytesUntilNulError};
use std::fmt;

/// What sort of device it is. The sorts are ordered from the most preferred to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    /// A GPU with its own memory.
    Discrete,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A virtual GPU, or one that does not say.
    Other,
    /// A driver that runs on the CPU.
    Software,
}

/// A Vulkan device, usable or not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its index in [`Gpu::devices`](crate::Gpu::devices), by which it can be chosen.
    pub index: usize,
    /// The name that the driver gives it.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// What sort of device it is.
    pub kind: DeviceKind,
    /// The Vulkan version: major, minor and patch.
    pub vulkan: [u32; 3],
    /// What throng needs and the device does not have. Empty for a usable device.
    pub lacks: Vec<&'static str>,
    /// Bytes of device-local memory.
    pub memory: u64,
    /// Bytes in the largest buffer.
    pub max_buffer: u64,
    /// The greatest width and height of a target. A larger texture is split.
    pub max_image: u32,
    /// How many textures it can bind at once.
    pub max_textures: u32,
    /// Threads in a subgroup.
    pub subgroup_size: u32,
    /// Whether the GPU can supply the number of draw commands. Without that, spare commands are drawn empty.
    pub draw_indirect_count: bool,
    /// Whether it can draw sprites that multiply or screen.
    pub dual_source_blending: bool,
    /// Whether it can sample BC-compressed textures.
    pub bc_textures: bool,
    /// Whether it can time the stages of a frame.
    pub timestamps: bool,
    /// Whether it can count shader invocations.
    pub pipeline_statistics: bool,
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} ({})", self.index, self.name, self.driver)?;
        if self.lacks.is_empty() {
            return Ok(());
        }
        write!(f, " lacks {}", self.lacks.join(", "))?;
        // MoltenVK reports 4 sub-pixel bits before 1.4, and has no device addresses before macOS 13.
        if self.driver.contains("MoltenVK") {
            write!(f, "; upgrade to MoltenVK 1.4 or later, on macOS 13 or later")?;
        }
        Ok(())
    }
}

/// The feature structs of Vulkan 1.0, 1.2 and 1.3.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    /// The features of Vulkan 1.0.
    pub core: vk::PhysicalDeviceFeatures,
    /// The features that Vulkan 1.2 added.
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    /// The features that Vulkan 1.3 added.
    pub v13: vk::PhysicalDeviceVulkan13Features<'static>,
}

impl Features {
    /// Switches on what throng needs, and what it can use of what the device has.
    pub(super) fn enable(&mut self, info: &DeviceInfo) {
        self.required().into_iter().for_each(|(_, enabled)| *enabled = vk::TRUE);
        self.v12.draw_indirect_count |= vk::Bool32::from(info.draw_indirect_count);
        self.core.dual_src_blend |= vk::Bool32::from(info.dual_source_blending);
        self.core.texture_compression_bc |= vk::Bool32::from(info.bc_textures);
    }

    /// The features that throng cannot do without.
    pub(super) fn required(&mut self) -> [(&'static str, &mut vk::Bool32); 9] {
        let Self { core, v12, v13 } = self;
        [
            ("multiDrawIndirect", &mut core.multi_draw_indirect),
            ("shaderSampledImageArrayDynamicIndexing", &mut core.shader_sampled_image_array_dynamic_indexing),
            ("bufferDeviceAddress", &mut v12.buffer_device_address),
            ("timelineSemaphore", &mut v12.timeline_semaphore),
            ("descriptorBindingPartiallyBound", &mut v12.descriptor_binding_partially_bound),
            (
                "descriptorBindingSampledImageUpdateAfterBind",
                &mut v12.descriptor_binding_sampled_image_update_after_bind,
            ),
            ("shaderSampledImageArrayNonUniformIndexing", &mut v12.shader_sampled_image_array_non_uniform_indexing),
            ("synchronization2", &mut v13.synchronization2),
            ("dynamicRendering", &mut v13.dynamic_rendering),
        ]
    }
}

/// A physical device, with what is needed to open it.
#[derive(Clone)]
pub struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub queue_family: u32,
    /// The most layers that an image array may have.
    pub max_layers: u32,
    /// Whether it can blend into, filter and blit to images of 16-bit integers. Vulkan leaves that optional.
    pub blends_unorm16: bool,
    /// Whether it can blend into, filter and blit to images of 32-bit floats. That is optional too.
    pub blends_float32: bool,
    /// How many bits of a timestamp are valid. It is 0 on a device without timestamps.
    pub timestamp_bits: u32,
    /// Nanoseconds in a timestamp tick.
    pub timestamp_period: f32,
    /// Whether the driver puts off a timestamp until the kind of command changes, as MoltenVK does on Apple's GPUs.
    pub defers_timestamps: bool,
    /// Whether the driver queues a timestamp among its triangles once it has drawn any, as lavapipe does. Later
    /// dispatches then run before it is taken, unless a barrier comes between.
    pub queues_timestamps: bool,
    /// Whether the driver may end a shader's loops early, as lavapipe does. It is assumed of every software device.
    pub limits_loops: bool,
    /// Whether the driver does most of its compiling when a pipeline is first used, on the queue, as lavapipe does.
    pub compiles_on_first_use: bool,
    /// Whether the driver runs subgroups in turn, all of one width, and reads memory lane by lane, as lavapipe does.
    pub runs_lanes_in_turn: bool,
    pub overrides: super::testing::Overrides,
}

fn to_string(name: Result<&CStr, FromBytesUntilNulError>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

impl Adapter {
    pub fn all(instance: &Instance) -> Result<Vec<Self>> {
        // SAFETY: a query on a live instance.
        let devices = match unsafe { instance.raw.enumerate_physical_devices() } {
            // The loader's answer when drivers are installed and none finds its hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            result => result.during("list the devices")?,
        };
        Ok(devices
            .into_iter()
            .enumerate()
            .map(|(index, raw)| Self::describe(&instance.raw, index, raw, None))
            .collect())
    }

    /// Describes a device that `instance` listed. It takes the given queue family, or else the first that has both
    /// graphics and compute.
    pub(super) fn describe(
        instance: &ash::Instance,
        index: usize,
        raw: vk::PhysicalDevice,
        family: Option<u32>,
    ) -> Self {
        // SAFETY: queries on a device that this instance listed.
        let (properties, families, memory) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.get_physical_device_memory_properties(raw),
            )
        };
        let mut features = Features::default();
        let mut properties_11 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut properties_12 = vk::PhysicalDeviceVulkan12Properties::default();
        let mut properties_13 = vk::PhysicalDeviceVulkan13Properties::default();
        let mut lacks = Vec::new();
        let version = properties.api_version;
        if version >= vk::API_VERSION_1_3 {
            let mut all =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut features.v12).push_next(&mut features.v13);
            let mut more = vk::PhysicalDeviceProperties2::default()
                .push_next(&mut properties_11)
                .push_next(&mut properties_12)
                .push_next(&mut properties_13);
            // SAFETY: the device's version knows every struct in these chains.
            unsafe {
                instance.get_physical_device_features2(raw, &mut all);
                instance.get_physical_device_properties2(raw, &mut more);
            }
            features.core = all.features;
            lacks.extend(features.required().into_iter().filter(|(_, has)| **has == vk::FALSE).map(|(name, _)| name));
        } else {
            lacks.push("Vulkan 1.3");
            if version >= vk::API_VERSION_1_2 {
                // The driver's name tells the user what to upgrade.
                let mut more = vk::PhysicalDeviceProperties2::default().push_next(&mut properties_12);
                // SAFETY: the device's version knows this struct.
                unsafe { instance.get_physical_device_properties2(raw, &mut more) };
            }
        }
        let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let is_usable =
            |&at: &usize| families[at].queue_flags.contains(wanted) && family.is_none_or(|given| given as usize == at);
        let family = (0..families.len()).find(is_usable);
        let limits = properties.limits;
        lacks.extend(family.is_none().then_some("a graphics and compute queue"));
        let threads = limits.max_compute_work_group_invocations.min(limits.max_compute_work_group_size[0]);
        lacks.extend((threads < 256).then_some("workgroups of 256 threads"));
        let varyings = limits.max_vertex_output_components.min(limits.max_fragment_input_components);
        lacks.extend((varyings < 96).then_some("96 components between vertex and fragment shaders"));
        let precision = limits.sub_pixel_precision_bits.min(limits.sub_texel_precision_bits);
        lacks.extend((precision < 8).then_some("positions to 1/256 of a pixel and a texel"));
        let timestamp_bits = family.map_or(0, |family| families[family].timestamp_valid_bits);

        let local =
            memory.memory_heaps_as_slice().iter().filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let info = DeviceInfo {
            index,
            name: to_string(properties.device_name_as_c_str()),
            driver: format!(
                "{} {}",
                to_string(properties_12.driver_name_as_c_str()),
                to_string(properties_12.driver_info_as_c_str())
            ),
            kind: match properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
                vk::PhysicalDeviceType::CPU => DeviceKind::Software,
                _ => DeviceKind::Other,
            },
            vulkan: [vk::api_version_major(version), vk::api_version_minor(version), vk::api_version_patch(version)],
            lacks,
            memory: local.map(|heap| heap.size).max().unwrap_or(0),
            max_buffer: properties_11.max_memory_allocation_size.min(properties_13.max_buffer_size),
            max_image: limits
                .max_image_dimension2_d
                .min(limits.max_framebuffer_width)
                .min(limits.max_framebuffer_height),
            max_textures: (properties_12.max_per_stage_descriptor_update_after_bind_sampled_images)
                .min(properties_12.max_descriptor_set_update_after_bind_sampled_images),
            subgroup_size: properties_11.subgroup_size,
            draw_indirect_count: features.v12.draw_indirect_count == vk::TRUE,
            dual_source_blending: features.core.dual_src_blend == vk::TRUE,
            bc_textures: features.core.texture_compression_bc == vk::TRUE,
            timestamps: timestamp_bits != 0,
            pipeline_statistics: features.core.pipeline_statistics_query == vk::TRUE,
        };
        let queue_family = family.unwrap_or(0) as u32;
        let blends = |format| {
            use vk::FormatFeatureFlags as Flags;
            // SAFETY: a query on a device that this instance listed.
            let offered =
                unsafe { instance.get_physical_device_format_properties(raw, format) }.optimal_tiling_features;
            offered.contains(Flags::COLOR_ATTACHMENT_BLEND | Flags::SAMPLED_IMAGE_FILTER_LINEAR | Flags::BLIT_DST)
        };
        Self {
            raw,
            info,
            queue_family,
            max_layers: limits.max_image_array_layers,
            blends_unorm16: blends(vk::Format::R16G16B16A16_UNORM),
            blends_float32: blends(vk::Format::R32G32B32A32_SFLOAT),
            timestamp_bits,
            timestamp_period: limits.timestamp_period,
            defers_timestamps: properties_12.driver_id == vk::DriverId::MOLTENVK,
            queues_timestamps: properties_12.driver_id == vk::DriverId::MESA_LLVMPIPE,
            overrides: Default::default(),
            limits_loops: properties.device_type == vk::PhysicalDeviceType::CPU,
            compiles_on_first_use: properties_12.driver_id == vk::DriverId::MESA_LLVMPIPE,
            runs_lanes_in_turn: properties_12.driver_id == vk::DriverId::MESA_LLVMPIPE,
        }
    }
}

impl DeviceInfo {
    /// Fails unless the device allows an image of this size. `what` names the image in the error.
    pub(crate) fn check_size(&self, what: &str, [width, height]: [u32; 2]) -> Result<()> {
        if width.min(height) == 0 || width.max(height) > self.max_image {
            let range = format!("{} allows 1 to {} a side", self.name, self.max_image);
            return Err(Error::Size(format!("{what} cannot be {width}x{height} pixels: {range}")));
        }
        Ok(())
    }

    /// The best usable device of those that `wanted` names, by index or by part of its name or driver.
    ///
    /// # Errors
    /// [`Error::NoDevice`], saying what each device lacks and how to get a driver.
    pub fn choose<'a>(devices: &'a [Self], wanted: Option<&str>) -> Result<&'a Self> {
        let named = |device: &&Self| match wanted.map(|wanted| (wanted.parse::<usize>(), wanted.to_lowercase())) {
            None => true,
            Some((Ok(index), _)) if index < devices.len() || index < 10 => device.index == index,
            Some((_, part)) => format!("{} {}", device.name, device.driver).to_lowercase().contains(&part),
        };
        let usable = devices.iter().filter(named).filter(|device| device.lacks.is_empty());
        usable.min_by_key(|device| device.kind).ok_or_else(|| {
            let list: String = devices.iter().map(|device| format!("\n  {device}")).collect();
            Error::NoDevice(match wanted {
                _ if devices.is_empty() => format!("no Vulkan device was found.\n{DRIVER_ADVICE}"),
                Some(wanted) if !devices.iter().any(|device| named(&device)) => {
                    format!("no device matches {wanted:?}. There are:{list}")
                }
                Some(wanted) => format!("device {wanted:?} cannot run throng:{list}\n{DRIVER_ADVICE}"),
                None => format!("no device can run throng:{list}\n{DRIVER_ADVICE}"),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn devices(list: &[(&str, DeviceKind, &[&'static str])]) -> Vec<DeviceInfo> {
        let describe = |(index, &(name, kind, lacks)): (usize, &(&str, DeviceKind, &[&'static str]))| DeviceInfo {
            index,
            name: name.into(),
            driver: "driver".into(),
            kind,
            vulkan: [1, 3, 0],
            lacks: lacks.to_vec(),
            memory: 0,
            max_buffer: 0,
            max_image: 0,
            max_textures: 0,
            subgroup_size: 0,
            draw_indirect_count: true,
            dual_source_blending: true,
            bc_textures: true,
            timestamps: true,
            pipeline_statistics: true,
        };
        list.iter().enumerate().map(describe).collect()
    }

    #[test]
    fn the_best_usable_device_wins_unless_one_is_named() {
        let all = devices(&[
            ("Soft", DeviceKind::Software, &[]),
            ("Old 780", DeviceKind::Discrete, &["Vulkan 1.3"]),
            ("Laptop 680M", DeviceKind::Integrated, &[]),
        ]);
        let chosen = |wanted| DeviceInfo::choose(&all, wanted).map(|device| device.index);
        assert_eq!(chosen(None).unwrap(), 2);
        assert_eq!(chosen(Some("0")).unwrap(), 0);
        assert_eq!(chosen(Some("sOFT")).unwrap(), 0);
        assert_eq!(chosen(Some("680")).unwrap(), 2);
        assert!(chosen(Some("old")).unwrap_err().to_string().contains("Old 780 (driver) lacks Vulkan 1.3"));
        assert!(chosen(Some("6")).unwrap_err().to_string().contains("no device matches \"6\""));
    }

    #[test]
    fn an_old_moltenvk_is_told_to_upgrade() {
        let mut all = devices(&[("Apple M1", DeviceKind::Integrated, &["bufferDeviceAddress"])]);
        assert!(!all[0].to_string().contains("upgrade"));
        all[0].driver = "MoltenVK 1.3.0".into();
        assert!(all[0].to_string().ends_with("upgrade to MoltenVK 1.4 or later, on macOS 13 or later"));
    }

    #[test]
    fn without_a_usable_device_each_lack_and_the_remedy_are_named() {
        let all = devices(&[("A", DeviceKind::Software, &["bufferDeviceAddress"]), ("B", DeviceKind::Other, &["x"])]);
        let message = DeviceInfo::choose(&all, None).unwrap_err().to_string();
        for part in ["A (driver) lacks bufferDeviceAddress", "B (driver) lacks x", "mesa-vulkan-drivers"] {
            assert!(message.contains(part), "{message}");
        }
    }
}
