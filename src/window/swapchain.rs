//! A window's surface and swapchain.

use crate::gpu::{During, FRAMES_IN_FLIGHT, Gpu, Owned, SwapchainSemaphores};
use crate::render::Screen;
use crate::{Error, Result, profile};
use ash::prelude::VkResult;
use ash::{khr, vk};
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

/// How frames reach the screen. If the window lacks a mode, `Immediate` falls back to `Mailbox`, and that to
/// `Vsync`, with a warning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PresentMode {
    /// Each frame waits its turn for a refresh.
    #[default]
    Vsync,
    /// Each refresh shows the newest frame, and drawing does not wait.
    Mailbox,
    /// Frames show at once, and may tear.
    Immediate,
}

impl PresentMode {
    fn choose(self, offered: &[vk::PresentModeKHR]) -> vk::PresentModeKHR {
        use vk::PresentModeKHR as Mode;
        let preferred: &[Mode] = match self {
            Self::Vsync => &[Mode::FIFO],
            Self::Mailbox => &[Mode::MAILBOX],
            Self::Immediate => &[Mode::IMMEDIATE, Mode::MAILBOX],
        };
        // Every window has FIFO.
        let chosen = preferred.iter().copied().find(|mode| offered.contains(mode)).unwrap_or(Mode::FIFO);
        if chosen != preferred[0] {
            log::warn!("the window has no {self:?} presentation, so it uses {chosen:?}");
        }
        chosen
    }
}

/// The usages that let an image be copied to and from.
const COPIES: vk::ImageUsageFlags = vk::ImageUsageFlags::from_raw(
    vk::ImageUsageFlags::TRANSFER_SRC.as_raw() | vk::ImageUsageFlags::TRANSFER_DST.as_raw(),
);

/// Blending is done on the encoded values, so the format must not be an sRGB one.
fn choose_format(offered: &[vk::SurfaceFormatKHR]) -> Result<vk::SurfaceFormatKHR> {
    let plain = |format: &vk::SurfaceFormatKHR| {
        matches!(format.format, vk::Format::B8G8R8A8_UNORM | vk::Format::R8G8B8A8_UNORM)
            && format.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
    };
    offered.iter().copied().find(plain).ok_or(Error::Window("it offers no 8-bit RGBA format".into()))
}

/// What a swapchain for a surface may have at the moment.
struct SurfaceSupport {
    limits: vk::SurfaceCapabilitiesKHR,
    formats: Vec<vk::SurfaceFormatKHR>,
    modes: Vec<vk::PresentModeKHR>,
}

/// A window as Vulkan sees it.
pub struct Surface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    swapchains: khr::swapchain::Device,
    gpu: Gpu,
    /// Whatever keeps the window open. It is dropped after the surface is destroyed.
    _window: Box<dyn Send>,
}

impl Surface {
    /// # Safety
    /// The handles stay valid for as long as the surface, which keeps `window`, and may be used on each thread that has
    /// it.
    pub unsafe fn new(
        gpu: &Gpu,
        display: RawDisplayHandle,
        handle: RawWindowHandle,
        window: Box<dyn Send>,
    ) -> Result<Self> {
        let cannot =
            || Error::Unsupported(format!("{} cannot present to this window; choose another device", gpu.info().name));
        let presenter = gpu.presenter().ok_or_else(cannot)?;
        let (entry, instance) = (&presenter.entry, &presenter.raw);
        let needed = ash_window::enumerate_required_extensions(display).during("support this window system")?;
        // SAFETY: ash-window returns its own static C strings.
        if !needed.iter().all(|&name| presenter.extensions.contains(&unsafe { std::ffi::CStr::from_ptr(name) })) {
            return Err(cannot());
        }
        // SAFETY: the extensions are enabled, and the caller vouches for the handles.
        let raw = unsafe { ash_window::create_surface(entry, instance, display, handle, None) };
        let surface = Self {
            raw: raw.during("create a window surface")?,
            functions: khr::surface::Instance::new(entry, instance),
            swapchains: khr::swapchain::Device::new(instance, gpu.raw()),
            gpu: gpu.clone(),
            _window: window,
        };
        let adapter = gpu.adapter();
        // SAFETY: a query on a live surface and device.
        let supported = unsafe {
            surface.functions.get_physical_device_surface_support(adapter.raw, adapter.queue_family, surface.raw)
        };
        supported.during("query the window")?.then_some(surface).ok_or_else(cannot)
    }

    /// What the images of its swapchains are like at this size. The handles are null.
    pub fn describe(&self, size: [u32; 2]) -> Result<Screen> {
        let SurfaceSupport { limits, formats, .. } = self.support().during("query the window")?;
        Ok(Screen {
            image: vk::Image::null(),
            view: vk::ImageView::null(),
            format: choose_format(&formats)?.format,
            size,
            keeps_contents: false,
            copyable: limits.supported_usage_flags.contains(COPIES),
            bytes: 0,
        })
    }

    fn support(&self) -> VkResult<SurfaceSupport> {
        let device = self.gpu.adapter().raw;
        // SAFETY: queries on a live surface and device.
        unsafe {
            Ok(SurfaceSupport {
                limits: self.functions.get_physical_device_surface_capabilities(device, self.raw)?,
                formats: self.functions.get_physical_device_surface_formats(device, self.raw)?,
                modes: self.functions.get_physical_device_surface_present_modes(device, self.raw)?,
            })
        }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its owner drops the swapchain first, and the window is dropped after this.
        unsafe { self.functions.destroy_surface(self.raw, None) }
    }
}

/// A swapchain image. Its semaphore belongs to it, because only acquiring it again shows that presenting is done.
struct SwapchainImage {
    image: vk::Image,
    view: Owned<vk::ImageView>,
    drawn: Owned<vk::Semaphore>,
}

/// An image that has been acquired and not yet presented.
#[derive(Clone, Copy)]
struct HeldImage {
    index: u32,
    /// The semaphore that acquiring it signals.
    acquired: vk::Semaphore,
}

/// The image that a frame draws to, with the semaphores that the frame must be submitted with.
pub struct AcquiredImage {
    pub screen: Screen,
    pub semaphores: SwapchainSemaphores,
}

/// The images that a window shows in turn. Dropping it waits until the device's queue is idle.
pub struct Swapchain {
    raw: vk::SwapchainKHR,
    functions: khr::swapchain::Device,
    gpu: Gpu,
    format: vk::Format,
    size: [u32; 2],
    copyable: bool,
    images: Vec<SwapchainImage>,
    /// The semaphore that acquiring signals, for each frame slot.
    acquired: Vec<Owned<vk::Semaphore>>,
    /// A frame that fails leaves its image here for the next attempt.
    held: Option<HeldImage>,
    suboptimal: bool,
}

impl Swapchain {
    /// `None` while the window has no area.
    pub fn new(surface: &Surface, size: [u32; 2], mode: PresentMode, old: Option<&Self>) -> Result<Option<Self>> {
        profile::message(format_args!("making a {}x{} swapchain", size[0], size[1]));
        let gpu = &surface.gpu;
        let SurfaceSupport { limits, formats, modes } = surface.support().during("query the window")?;
        let (least, most) = (limits.min_image_extent, limits.max_image_extent);
        let extent = match limits.current_extent.width {
            u32::MAX => vk::Extent2D {
                width: size[0].max(least.width).min(most.width),
                height: size[1].max(least.height).min(most.height),
            },
            _ => limits.current_extent,
        };
        if extent.width.min(extent.height) == 0 {
            return Ok(None);
        }
        let format = choose_format(&formats)?;
        // Opaque is the lowest bit, and at least one is set.
        let alpha =
            vk::CompositeAlphaFlagsKHR::from_raw(1 << limits.supported_composite_alpha.as_raw().trailing_zeros());
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((limits.min_image_count + 1).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | limits.supported_usage_flags & COPIES)
            .pre_transform(limits.current_transform)
            .composite_alpha(alpha)
            .present_mode(mode.choose(&modes))
            // With clipping, a capture would hold undefined pixels where the window is covered.
            .clipped(false)
            .old_swapchain(old.map_or_else(Default::default, |old| old.raw));
        let mut new = Self {
            // SAFETY: every value is one that the surface has just offered.
            raw: unsafe { surface.swapchains.create_swapchain(&info, None) }.during("create a swapchain")?,
            functions: surface.swapchains.clone(),
            gpu: gpu.clone(),
            format: format.format,
            size: [extent.width, extent.height],
            copyable: limits.supported_usage_flags.contains(COPIES),
            images: Vec::new(),
            acquired: Vec::new(),
            held: None,
            suboptimal: false,
        };
        let semaphore = || Owned::semaphore(gpu, vk::SemaphoreType::BINARY);
        new.acquired = (0..FRAMES_IN_FLIGHT).map(|_| semaphore()).collect::<Result<_>>()?;
        // SAFETY: a query on the new swapchain.
        for image in unsafe { new.functions.get_swapchain_images(new.raw) }.during("list the swapchain's images")? {
            // SAFETY: the image has this format, and its view is dropped before the swapchain.
            let view = unsafe { Owned::view(gpu, image, new.format, vk::ImageViewType::TYPE_2D) }?;
            new.images.push(SwapchainImage { image, view, drawn: semaphore()? });
        }
        Ok(Some(new))
    }

    /// The image for frame `number`, whose slot must be free. `None` if the swapchain is out of date.
    pub fn acquire(&mut self, number: u64) -> Result<Option<AcquiredImage>> {
        let _zone = profile::zone("acquire");
        if self.held.is_none() {
            let semaphore = self.acquired[number as usize % FRAMES_IN_FLIGHT].raw();
            // SAFETY: the last frame of this slot has waited for the semaphore, and no other image is held.
            let result = unsafe { self.functions.acquire_next_image(self.raw, u64::MAX, semaphore, vk::Fence::null()) };
            if result != Err(vk::Result::ERROR_OUT_OF_DATE_KHR) {
                let (index, suboptimal) = result.during("acquire the window's next image")?;
                self.held = Some(HeldImage { index, acquired: semaphore });
                self.suboptimal = suboptimal;
            }
        }
        Ok(self.held.map(|HeldImage { index, acquired }| {
            let SwapchainImage { image, view, drawn } = &self.images[index as usize];
            let bytes = u64::from(self.size[0]) * u64::from(self.size[1]) * 4 * self.images.len() as u64;
            let screen = Screen {
                image: *image,
                view: view.raw(),
                format: self.format,
                size: self.size,
                keeps_contents: false,
                copyable: self.copyable,
                bytes,
            };
            AcquiredImage { screen, semaphores: SwapchainSemaphores { acquired, drawn: drawn.raw() } }
        }))
    }

    /// Presents the acquired image, whose frame has been submitted. Returns whether the swapchain still suits the
    /// window.
    pub fn present(&mut self) -> Result<bool> {
        let _zone = profile::zone("present");
        let Some(HeldImage { index, .. }) = self.held.take() else { return Ok(true) };
        let (drawn, swapchains, indices) = ([self.images[index as usize].drawn.raw()], [self.raw], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the queue is locked for the call, and the submitted frame signals the semaphore.
        match unsafe { self.functions.queue_present(*self.gpu.queue(), &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(false),
            result => Ok(!result.during("present a frame")? && !self.suboptimal),
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        let (device, queue) = (self.gpu.raw(), self.gpu.queue());
        // SAFETY: the queue is locked. A held image's semaphore has a signal pending, which the empty submission
        // takes; once the queue is idle nothing uses the images. Both calls fail only on a device that runs nothing.
        unsafe {
            if let Some(held) = self.held {
                let wait = [vk::SemaphoreSubmitInfo::default()
                    .semaphore(held.acquired)
                    .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
                let _ = device.queue_submit2(
                    *queue,
                    &[vk::SubmitInfo2::default().wait_semaphore_infos(&wait)],
                    vk::Fence::null(),
                );
            }
            let _ = device.queue_wait_idle(*queue);
            self.images.clear();
            self.functions.destroy_swapchain(self.raw, None);
        }
    }
}
