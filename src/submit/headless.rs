//! Drawing without a window.

use super::capture::CapturePool;
use super::{Capture, Submitter};
use crate::gpu::{Access, Commands, Gpu, GpuOptions, Image, Queue};
use crate::render::{Screen, vulkan_format};
use crate::{Camera, Error, Format, Result, Scene, StepProgress};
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
    /// Runs the copies of captures. They have a queue of their own so that they take no frame numbers.
    copies: Queue,
    target: Image,
    format: Format,
    capture_pool: CapturePool,
    has_picture: bool,
}

impl std::fmt::Debug for Headless {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Headless")
            .field("device", &self.gpu().info().name)
            .field("size", &self.size())
            .field("format", &self.format)
            .finish_non_exhaustive()
    }
}

impl Headless {
    /// Opens the best device and draws at this width and height.
    pub fn new(size: [u32; 2]) -> Result<Self> {
        Self::on(&Gpu::new(&GpuOptions::default())?, size)
    }

    /// Draws at this width and height on a device that is already open.
    pub fn on(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let target = Image::target(gpu, size, vulkan_format(Format::Rgba8))?;
        Ok(Self {
            submitter: Submitter { catch_up: Some(Box::new(drop)), ..Submitter::new(gpu)? },
            copies: Queue::new(gpu)?,
            target,
            format: Format::Rgba8,
            capture_pool: CapturePool::default(),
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

    /// Changes the target's format, after waiting for the frames in flight. On failure it keeps the old one.
    pub fn set_format(&mut self, format: Format) -> Result<()> {
        self.retarget(self.size(), format)
    }

    fn retarget(&mut self, size: [u32; 2], format: Format) -> Result<()> {
        if (size, format) != (self.size(), self.format) {
            self.finish()?;
            self.copies.wait(u64::MAX)?;
            self.target = Image::target(self.gpu(), size, vulkan_format(format))?;
            self.format = format;
            self.capture_pool = CapturePool::default();
            self.has_picture = false;
        }
        Ok(())
    }

    fn screen(&self) -> Screen {
        Screen {
            image: self.target.raw(),
            view: self.target.view(),
            format: vulkan_format(self.format),
            copyable: true,
            size: self.size(),
            keeps_contents: false,
            bytes: self.target.bytes() + self.capture_pool.bytes(),
        }
    }

    /// Has `progress` called while a frame catches up with more compute steps than one submission may take.
    pub fn on_catch_up(&mut self, progress: impl FnMut(StepProgress) + Send + 'static) {
        self.submitter.catch_up = Some(Box::new(progress));
    }

    /// Readies, on all cores, the pipelines that a scene can need with this camera, format and settings, so that later
    /// frames do not wait for them. That includes picks, animation, fades, hidden groups and unused materials; the
    /// guide lists them under "Hitches". It draws nothing and changes no picture. Call it again after adding atlases,
    /// materials, passes or compute steps: only what is missing is made.
    ///
    /// # Errors
    /// Those that a frame would have for the scene's passes and shaders.
    pub fn prepare(&mut self, scene: &mut Scene, camera: &Camera) -> Result<()> {
        self.submitter.prepare(scene, camera, self.screen())
    }

    /// Starts drawing a frame, and returns its number. It waits only if two frames are in flight already, or to take
    /// many compute steps.
    pub fn draw(&mut self, scene: &mut Scene, camera: &Camera) -> Result<u64> {
        let screen = self.screen();
        let record_after = |commands: &Commands| {
            commands.transition(screen.image, Access::TARGET, Access::COPY_FROM_IMAGE);
            Ok(())
        };
        // SAFETY: the target is replaced or dropped only after a wait for all frames.
        let number = unsafe { self.submitter.draw(scene, camera, screen, None, record_after) }?;
        self.has_picture = true;
        Ok(number)
    }

    /// Draws a frame, waits for it, and returns its picture with straight alpha.
    pub fn render(&mut self, scene: &mut Scene, camera: &Camera) -> Result<RgbaImage> {
        self.draw(scene, camera)?;
        self.read()
    }

    /// Starts copying the last frame's picture, without waiting for the frame or the copy.
    pub fn capture(&mut self) -> Result<Capture> {
        if !self.has_picture {
            return Err(Error::Sequence("there is no picture to read: draw a frame at this size first".into()));
        }
        let copy = self.capture_pool.take(self.gpu(), self.screen())?;
        let record = |commands: &Commands| {
            copy.record(commands);
            Ok(())
        };
        // SAFETY: the last frame left the target ready to be copied. The target goes only after a wait for all copies,
        // and the capture keeps the buffer until this one is done.
        unsafe { self.copies.submit(None, record) }?;
        Ok(copy.submitted(self.copies.end_of(u64::MAX)))
    }

    /// Waits for the last frame, and returns its [picture](Capture::picture), with straight alpha.
    pub fn read(&mut self) -> Result<RgbaImage> {
        self.read_as(Capture::picture)
    }

    /// Waits for the last frame, and returns it [premultiplied](Capture::premultiplied).
    pub fn read_premultiplied(&mut self) -> Result<RgbaImage> {
        self.read_as(Capture::premultiplied)
    }

    /// Waits for the last frame, and returns the [floats](Capture::floats) that blending worked on.
    pub fn read_floats(&mut self) -> Result<Rgba32FImage> {
        self.read_as(Capture::floats)
    }

    fn read_as<T>(&mut self, read: fn(&Capture) -> Result<T>) -> Result<T> {
        let picture = read(&self.capture()?)?;
        self.finish()?;
        Ok(picture)
    }

    super::renderer_methods!();
}
