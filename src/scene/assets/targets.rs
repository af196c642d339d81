//! Moving a target's picture between the device and the CPU.

use super::target_bytes;
use crate::atlas::page::Content;
use crate::atlas::picture;
use crate::scene::{ImageId, Scene};
use crate::{Error, Format, Patch, Result};
use image::{ImageBuffer, Pixel, Rgba32FImage, RgbaImage};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// The part of a texture that a pass draws into.
#[derive(Clone, Copy)]
pub struct TargetImage {
    pub texture: usize,
    /// Left, top, width and height.
    pub area: [u32; 4],
    pub format: Format,
    /// How many of its texels one pixel of the screen spans.
    pub scale: f32,
}

/// New texels for part of a target, as its format stores them.
pub struct TargetWrite {
    pub texture: usize,
    /// Left, top, width and height.
    pub rect: [u32; 4],
    pub bytes: Vec<u8>,
}

/// A target's texels, as its format stores them.
struct FetchedTarget {
    size: [u32; 2],
    format: Format,
    bytes: Vec<u8>,
}

/// A target's picture, which arrives from the device after the next frame. See [`Scene::read_target`].
#[derive(Clone)]
pub struct TargetReading(Arc<OnceLock<Option<FetchedTarget>>>);

impl fmt::Debug for TargetReading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TargetReading").field("is_answered", &self.0.get().is_some()).finish_non_exhaustive()
    }
}

impl TargetReading {
    /// The picture with straight alpha, as a PNG file holds it and as [`Scene::update_image`] takes it. It is `None`
    /// until the renderer has seen the next frame finish. This never waits.
    ///
    /// # Errors
    /// [`Error::Sequence`] if the target was removed before that frame was drawn.
    pub fn picture(&self) -> Result<Option<RgbaImage>> {
        Ok(self.converted(target_bytes::srgb_bytes)?.map(picture::straightened))
    }

    /// As [`Self::picture`], but with the premultiplied values that blending worked on, which [`Scene::fill_target`]
    /// restores exactly. They are linear light unless the format is [`Format::Rgba8`].
    pub fn floats(&self) -> Result<Option<Rgba32FImage>> {
        self.converted(target_bytes::floats)
    }

    fn converted<P: Pixel>(
        &self,
        convert: fn(Format, &[u8]) -> Vec<P::Subpixel>,
    ) -> Result<Option<ImageBuffer<P, Vec<P::Subpixel>>>> {
        match self.0.get() {
            None => Ok(None),
            Some(None) => Err(Error::Sequence("the target was removed before a frame could read it".into())),
            Some(Some(FetchedTarget { size: [width, height], format, bytes })) => {
                Ok(ImageBuffer::from_raw(*width, *height, convert(*format, bytes)))
            }
        }
    }

    /// Stores the texels that a frame has fetched, unless the reading is answered already.
    pub(crate) fn answer(&self, TargetImage { area: [.., width, height], format, .. }: TargetImage, bytes: &[u8]) {
        self.0.get_or_init(|| Some(FetchedTarget { size: [width, height], format, bytes: bytes.into() }));
    }
}

/// A reading that has not been answered yet.
pub struct PendingTargetReading {
    pub image: ImageId,
    pub reading: TargetReading,
    /// Whether a frame is fetching the picture.
    pub is_sent: bool,
}

impl Scene {
    /// Asks for a target's picture as the next frame leaves it, without anything waiting for the device.
    ///
    /// ```
    /// # use throng::{Atlas, Camera, Clear, Color, Format, Headless, Pass, Scene};
    /// # let (mut scene, mut headless) = (Scene::new(), Headless::new([16, 16])?);
    /// let fog = scene.add_image(Atlas::target([8, 8], Format::Rgba8)?)?;
    /// scene.passes = vec![Pass::new().target(fog).clear(Clear::Color(Color::BLACK))];
    /// let reading = scene.read_target(fog)?;
    /// headless.draw(&mut scene, &Camera::new([16, 16]))?;
    /// headless.finish()?;
    /// let saved = reading.picture()?.expect("the frame has finished");
    /// assert_eq!(saved[(0, 0)].0, [0, 0, 0, 255]);
    /// scene.update_image(fog, &saved)?;
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn read_target(&mut self, image: ImageId) -> Result<TargetReading> {
        self.target(image)?;
        let reading = TargetReading(Arc::default());
        self.target_readings.push(PendingTargetReading { image, reading: reading.clone(), is_sent: false });
        Ok(reading)
    }

    /// Fills a target, before the next frame's passes, with values as [`TargetReading::floats`] gives them.
    /// [`Self::update_image`] fills any part of it with eight-bit colours.
    pub fn fill_target(&mut self, image: ImageId, floats: &Rgba32FImage) -> Result<()> {
        let TargetImage { texture, area: rect @ [.., width, height], format, .. } = self.target(image)?;
        if floats.dimensions() != (width, height) {
            let got = format!("{}x{}", floats.width(), floats.height());
            return Err(Error::Size(format!("a {width}x{height} target cannot be filled from a {got} picture")));
        }
        if let Some((x, y, _)) = floats.enumerate_pixels().find(|(.., pixel)| !glam::Vec4::from(pixel.0).is_finite()) {
            return Err(Error::Value(format!("the pixel at {x}, {y} of a target's picture is not finite")));
        }
        let bytes = target_bytes::from_floats(format, floats.pixels().map(|pixel| pixel.0));
        self.images.textures.write_target(TargetWrite { texture, rect, bytes });
        Ok(())
    }

    /// Where an image of a target lies. It fails for any other image.
    pub(in crate::scene) fn target(&self, image: ImageId) -> Result<TargetImage> {
        let record = self.images.record(image)?;
        let texture = record.texture_index();
        match self.images.textures.get(texture).map(|page| &page.content) {
            Some(&Content::Target { format, .. }) => {
                Ok(TargetImage { texture, area: record.area(), format, scale: record.unit.recip() })
            }
            _ => Err(Error::WrongKind("the image is an ordinary one, and not a target".into())),
        }
    }

    /// Drops the readings that are answered or that nobody waits for, and fails those whose targets have gone.
    pub(in crate::scene) fn tidy_target_readings(&mut self) {
        let mut readings = std::mem::take(&mut self.target_readings);
        readings.retain(|PendingTargetReading { image, reading: TargetReading(cell), is_sent }| {
            if !is_sent && self.target(*image).is_err() {
                _ = cell.set(None);
            }
            cell.get().is_none() && Arc::strong_count(cell) > 1
        });
        self.target_readings = readings;
    }
}

impl TargetWrite {
    /// The write that puts a patch at `rect` of a target.
    pub fn of_patch(texture: usize, rect: [u32; 4], format: Format, patch: Patch<'_>) -> Self {
        let texels = patch.rows().flat_map(|row| row.as_chunks().0).copied();
        Self { texture, rect, bytes: target_bytes::from_straight(format, texels) }
    }

    /// Whether it overwrites all that an earlier write does.
    pub fn covers(&self, earlier: &Self) -> bool {
        let (own, other) = (self.rect, earlier.rect);
        let spans =
            |axis: usize| own[axis] <= other[axis] && own[axis] + own[axis + 2] >= other[axis] + other[axis + 2];
        self.texture == earlier.texture && spans(0) && spans(1)
    }
}
