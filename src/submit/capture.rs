//! Pictures on their way from the device, and the pool of buffers that carry them.

use crate::atlas::picture;
use crate::gpu::{Buffer, Commands, FrameEnd, Gpu, Location};
use crate::mutex::lock;
use crate::render::{PixelLayout, Screen, format_of};
use crate::scene::target_bytes;
use crate::{Error, Format, Result, profile};
use image::{ImageBuffer, Pixel, Rgba32FImage, RgbaImage};
use std::sync::{Arc, Mutex};

/// Buffers that no copy is writing and no capture holds. The pool grows to as many as were ever held at once.
#[derive(Clone, Default)]
pub struct CapturePool(Arc<Mutex<Vec<Buffer>>>);

impl CapturePool {
    /// The bytes of the idle buffers.
    pub fn bytes(&self) -> u64 {
        lock(&self.0).iter().map(Buffer::size).sum()
    }

    /// Takes a buffer that fits the screen's picture, or makes one. Idle buffers of other sizes are dropped on the way.
    pub fn take(&self, gpu: &Gpu, screen: Screen) -> Result<PictureCopy> {
        let layout = format_of(screen.format).filter(|_| screen.copyable);
        let layout = layout.ok_or(Error::Unsupported("this window cannot be copied from".into()))?;
        let bytes = u64::from(screen.size[0]) * u64::from(screen.size[1]) * layout.format.pixel_bytes();
        let idle = std::iter::from_fn(|| lock(&self.0).pop()).find(|buffer| buffer.size() == bytes.max(16));
        let buffer = idle.map_or_else(|| Buffer::new(gpu, "the picture", bytes, Location::GpuToCpu), Ok)?;
        Ok(PictureCopy { buffer, bytes: bytes as usize, screen, layout, pool: self.clone() })
    }
}

/// A copy of a screen's picture into a buffer, and how the picture lies in that.
pub struct PictureCopy {
    buffer: Buffer,
    bytes: usize,
    screen: Screen,
    layout: PixelLayout,
    pool: CapturePool,
}

impl PictureCopy {
    /// Records the copy. The screen must be ready for `Access::COPY_FROM_IMAGE`.
    pub fn record(&self, commands: &Commands) {
        commands.read_image(self.screen.image, self.screen.size, &self.buffer);
    }

    /// Makes it a capture, once it has been submitted with the frame that ends at `end`.
    pub fn submitted(self, end: FrameEnd) -> Capture {
        Capture { size: self.screen.size, copy: Some(self), end }
    }
}

/// A frame's picture on its way from the device. Later frames go on meanwhile, and any thread may wait for it. Dropping
/// it waits too, and gives its buffer back for later captures.
pub struct Capture {
    size: [u32; 2],
    /// `None` only once it is dropped.
    copy: Option<PictureCopy>,
    end: FrameEnd,
}

impl std::fmt::Debug for Capture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Capture").field("size", &self.size).finish_non_exhaustive()
    }
}

impl Capture {
    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether it has arrived, so that nothing would wait.
    pub fn is_ready(&self) -> Result<bool> {
        self.end.is_reached()
    }

    /// Waits for it, and returns it with straight alpha, as a PNG file holds it. Where added light lies over
    /// transparency, alpha is raised to carry it.
    pub fn picture(&self) -> Result<RgbaImage> {
        self.premultiplied().map(picture::straightened)
    }

    /// Waits for it, and returns it in premultiplied sRGB, as a [`Format::Rgba8`] target holds it.
    pub fn premultiplied(&self) -> Result<RgbaImage> {
        self.read(target_bytes::srgb_bytes)
    }

    /// Waits for it, and returns the premultiplied values that blending worked on. They are linear light unless the
    /// format is [`Format::Rgba8`], and in a float format they may pass 1.
    pub fn floats(&self) -> Result<Rgba32FImage> {
        self.read(target_bytes::floats)
    }

    fn read<P: Pixel>(
        &self,
        convert: fn(Format, &[u8]) -> Vec<P::Subpixel>,
    ) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        let _zone = profile::zone("read back");
        self.end.wait()?;
        let [width, height] = self.size;
        let picture = self.copy.as_ref().and_then(|copy| {
            let mut channels = convert(copy.layout.format, &copy.buffer.mapped()[..copy.bytes]);
            if copy.layout.blue_first {
                channels.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel.swap(0, 2));
            }
            ImageBuffer::from_raw(width, height, channels)
        });
        picture.ok_or_else(|| Error::Size(format!("a {width}x{height} picture is too large for this machine")))
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        // On a lost device the wait fails, and then nothing is running either.
        let _ = self.end.wait();
        if let Some(PictureCopy { buffer, pool, .. }) = self.copy.take() {
            lock(&pool.0).push(buffer);
        }
    }
}
