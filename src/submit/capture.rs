//! Pictures on their way from the device, in buffers that go round.

use super::readback;
use crate::atlas::picture;
use crate::gpu::{Buffer, Commands, Finish, Gpu, Location, lock};
use crate::render::{Screen, format_of};
use crate::{Error, Format, Result, profile};
use image::{ImageBuffer, Pixel, Rgba32FImage, RgbaImage};
use std::sync::{Arc, Mutex};

/// Buffers that no copy is writing and no capture holds. There come to be as many as were ever held at once.
#[derive(Clone, Default)]
pub struct Ring(Arc<Mutex<Vec<Buffer>>>);

impl Ring {
    /// The bytes of the idle buffers.
    pub fn bytes(&self) -> u64 {
        lock(&self.0).iter().map(Buffer::size).sum()
    }

    /// A buffer for the target's picture.
    pub fn take(&self, gpu: &Gpu, target: Screen) -> Result<Slot> {
        let ours = format_of(target.format).filter(|_| target.copyable);
        let (format, blue_first) = ours.ok_or(Error::Unsupported("this window cannot be copied from".into()))?;
        let bytes = u64::from(target.size[0]) * u64::from(target.size[1]) * if format == Format::Half { 8 } else { 4 };
        let idle = std::iter::from_fn(|| lock(&self.0).pop()).find(|buffer| buffer.size() == bytes.max(16));
        let buffer = idle.map_or_else(|| Buffer::new(gpu, "the picture", bytes, Location::GpuToCpu), Ok)?;
        Ok(Slot { buffer, bytes: bytes as usize, target, format, blue_first, ring: self.clone() })
    }
}

/// A picture's buffer, and how the picture lies in it.
pub struct Slot {
    buffer: Buffer,
    bytes: usize,
    target: Screen,
    format: Format,
    blue_first: bool,
    ring: Ring,
}

impl Slot {
    /// The target must be ready for `Access::COPY_FROM_IMAGE`.
    pub fn record(&self, commands: &Commands) {
        commands.read_image(self.target.image, self.target.size, &self.buffer);
    }

    pub fn submitted(self, finish: Finish) -> Capture {
        Capture { size: self.target.size, slot: Some(self), finish }
    }
}

/// A frame's picture on its way from the device. Later frames go on meanwhile, and any thread may wait for it. Dropping
/// it waits too, and gives its buffer back for later captures.
pub struct Capture {
    size: [u32; 2],
    /// `None` only once it is dropped.
    slot: Option<Slot>,
    finish: Finish,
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
        self.finish.is_reached()
    }

    /// Waits for it, and returns it with straight alpha, as a PNG file holds it. Where added light lies over
    /// transparency, alpha is raised to carry it.
    pub fn picture(&self) -> Result<RgbaImage> {
        self.premultiplied().map(picture::straightened)
    }

    /// Waits for it, and returns it in premultiplied sRGB, as a [`Format::Rgba8`] target holds it.
    pub fn premultiplied(&self) -> Result<RgbaImage> {
        self.read(readback::srgb_bytes)
    }

    /// Waits for it, and returns the premultiplied values that blending worked on. They are linear light unless the
    /// format is [`Format::Rgba8`], and with [`Format::Half`] they may pass 1.
    pub fn floats(&self) -> Result<Rgba32FImage> {
        self.read(readback::floats)
    }

    fn read<P: Pixel>(
        &self,
        convert: fn(Format, &[u8]) -> Vec<P::Subpixel>,
    ) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        let _zone = profile::zone("read back");
        self.finish.wait()?;
        let [width, height] = self.size;
        let picture = self.slot.as_ref().and_then(|slot| {
            let mut channels = convert(slot.format, &slot.buffer.mapped()[..slot.bytes]);
            if slot.blue_first {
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
        let _ = self.finish.wait();
        if let Some(Slot { buffer, ring, .. }) = self.slot.take() {
            lock(&ring.0).push(buffer);
        }
    }
}
