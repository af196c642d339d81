//! Drawing without a window.

use super::{Submitter, readback};
use crate::atlas::picture;
use crate::gpu::{Access, Buffer, Gpu, GpuOptions, Image, Location, Queue};
use crate::render::{Target, vulkan_format};
use crate::{Camera, Error, Format, Result, Scene, profile};
use image::{Rgba32FImage, RgbaImage};

/// Draws into an image that can be read back.
///
/// ```
/// use throng::{Atlas, Camera, Color, Group, Headless, Scene, Sprite};
///
/// let mut scene = Scene::new();
/// let dot = scene.add_image(Atlas::from_rgba([1, 1], [255; 4])?)?;
/// let group = scene.add_group(Group::new());
/// scene.add(group, Sprite::new(dot).at([8.0, 8.0]).scale(4.0).tint(Color::rgb(255, 0, 0)))?;
///
/// let mut headless = Headless::new([16, 16])?;
/// let picture = headless.render(&mut scene, &Camera::new([16, 16]))?;
/// assert_eq!(picture[(8, 8)].0, [255, 0, 0, 255]);
/// assert_eq!(headless.stats().counters.draw_calls, 1);
/// # Ok::<(), throng::Error>(())
/// ```
pub struct Headless {
    // Dropped first, which waits until the target is not in use.
    submitter: Submitter,
    /// Copies are numbered apart from frames.
    copies: Queue,
    target: Image,
    format: Format,
    readback: Option<Buffer>,
    has_picture: bool,
}

impl Headless {
    /// Opens the best device and draws at this width and height.
    pub fn new(size: [u32; 2]) -> Result<Self> {
        Self::on(&Gpu::new(&GpuOptions::default())?, size)
    }

    /// Draws on an open device.
    pub fn on(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let target = Image::target(gpu, size, vulkan_format(Format::Rgba8))?;
        Ok(Self {
            submitter: Submitter::new(gpu)?,
            copies: Queue::new(gpu)?,
            target,
            format: Format::Rgba8,
            readback: None,
            has_picture: false,
        })
    }

    /// The target's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.target.size()
    }

    /// Changes the target's size, after waiting for the frames in flight. On failure it keeps the old one.
    pub fn resize(&mut self, size: [u32; 2]) -> Result<()> {
        self.retarget(size, self.format)
    }

    /// Changes what the target's pixels hold, as [`Self::resize`] changes its size.
    pub fn set_format(&mut self, format: Format) -> Result<()> {
        self.retarget(self.size(), format)
    }

    fn retarget(&mut self, size: [u32; 2], format: Format) -> Result<()> {
        if (size, format) != (self.size(), self.format) {
            self.finish()?;
            self.target = Image::target(self.gpu(), size, vulkan_format(format))?;
            (self.format, self.readback, self.has_picture) = (format, None, false);
        }
        Ok(())
    }

    /// Starts drawing a frame, and returns its number. It waits only if two frames are in flight already.
    pub fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Result<u64> {
        let bytes = self.target.bytes() + self.readback.as_ref().map_or(0, Buffer::size);
        let target = Target {
            image: self.target.raw(),
            view: self.target.view(),
            format: vulkan_format(self.format),
            copyable: true,
            size: self.size(),
            bytes,
        };
        // SAFETY: the target is replaced or dropped only after a wait for all frames.
        let number = unsafe { self.submitter.draw(scene, camera, target, Access::COPY_FROM_IMAGE, None) }?;
        self.has_picture = true;
        Ok(number)
    }

    /// Draws a frame, waits for it, and returns its picture with straight alpha.
    pub fn render(&mut self, scene: &mut Scene, camera: &Camera) -> Result<RgbaImage> {
        self.draw(scene, camera)?;
        self.read()
    }

    /// Waits for the last frame, and returns its picture with straight alpha, as a PNG file holds it. Where added
    /// light lies over transparency, alpha is raised to carry it.
    pub fn read(&mut self) -> Result<RgbaImage> {
        self.read_premultiplied().map(picture::straightened)
    }

    /// Waits for the last frame, and returns its picture in premultiplied sRGB, as a [`Format::Rgba8`] target holds it.
    pub fn read_premultiplied(&mut self) -> Result<RgbaImage> {
        self.read_as(readback::srgb_bytes)
    }

    /// Waits for the last frame, and returns the premultiplied values that blending worked on. They are linear light
    /// unless the format is [`Format::Rgba8`], and with [`Format::Half`] they may pass 1.
    pub fn read_floats(&mut self) -> Result<Rgba32FImage> {
        self.read_as(readback::floats)
    }

    fn read_as<P: image::Pixel>(
        &mut self,
        convert: fn(Format, &[u8]) -> Vec<P::Subpixel>,
    ) -> Result<image::ImageBuffer<P, Vec<P::Subpixel>>> {
        let _zone = profile::zone("read back");
        if !self.has_picture {
            return Err(Error::Invalid("there is no picture to read: draw a frame at this size first".into()));
        }
        let [width, height] = self.size();
        let bytes = width as usize * height as usize * if self.format == Format::Half { 8 } else { 4 };
        let readback = match &mut self.readback {
            Some(buffer) => buffer,
            none => none.insert(Buffer::new(self.copies.gpu(), "the picture", bytes as u64, Location::GpuToCpu)?),
        };
        let copy = |commands: &crate::gpu::Commands| {
            commands.read_image(&self.target, readback);
            Ok(())
        };
        // SAFETY: the last frame left the target ready to be copied, and both resources outlive the wait below.
        unsafe { self.copies.submit(None, copy) }?;
        self.copies.wait(u64::MAX)?;
        let picture = image::ImageBuffer::from_raw(width, height, convert(self.format, &readback.mapped()[..bytes]));
        self.finish()?;
        picture.ok_or_else(|| Error::Invalid(format!("a {width}x{height} picture is too large for this machine")))
    }

    super::renderer_methods!();
}
