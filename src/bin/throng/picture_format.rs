//! The formats in which pictures are written.

use image::codecs::{gif::GifEncoder, jpeg::JpegEncoder};
use image::{ImageFormat, ImageResult, RgbImage, RgbaImage};
use std::io::Cursor;
use std::path::Path;
use throng::{Error, Result};

const FORMATS: [ImageFormat; 6] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::Tga];

/// The encoder's default quality of 75 blurs the hard edges of sprites.
const JPEG_QUALITY: u8 = 92;
/// The palette search's recommended balance of time and quality, on its scale from 1 to 30.
const GIF_SPEED: i32 = 10;

#[derive(Clone, Copy)]
pub struct PictureFormat(ImageFormat);

impl PictureFormat {
    pub const PNG: Self = Self(ImageFormat::Png);

    /// The format that a file's extension names. A name without an extension gets PNG, as does a pipe or a device whose
    /// name has an unknown one.
    pub fn of(path: &Path) -> Result<Self> {
        let Some(extension) = path.extension() else { return Ok(Self::PNG) };
        match ImageFormat::from_extension(extension).filter(|format| FORMATS.contains(format)) {
            Some(format) => Ok(Self(format)),
            None if path.metadata().is_ok_and(|metadata| !metadata.is_file()) => Ok(Self::PNG),
            None => {
                let known = ".png, .jpg, .webp, .gif, .bmp or .tga";
                Err(Error::file(path, format!("a picture cannot be written as .{}: use {known}", extension.display())))
            }
        }
    }

    /// Whether a file that starts with these bytes is a picture that could have been written in this format's place.
    /// Its format may be another, since earlier versions wrote PNG under any name.
    pub fn can_replace(self, start: &[u8]) -> bool {
        // TGA has no signature, so its header must make sense instead.
        let is_tga = || image::ImageReader::with_format(Cursor::new(start), self.0).into_dimensions().is_ok();
        image::guess_format(start).is_ok_and(|found| FORMATS.contains(&found)) || self.0 == ImageFormat::Tga && is_tga()
    }

    /// Encodes a picture with straight alpha. `path` is used only to name the file in an error.
    pub fn encode(self, picture: &RgbaImage, path: &Path) -> Result<Vec<u8>> {
        let _zone = throng::profile::zone("encode picture");
        self.bytes(picture).map_err(|error| Error::file(path, error))
    }

    fn bytes(self, picture: &RgbaImage) -> ImageResult<Vec<u8>> {
        let mut bytes = Cursor::new(Vec::new());
        match self.0 {
            ImageFormat::Jpeg => {
                JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(&on_black(picture))?
            }
            ImageFormat::Gif => {
                GifEncoder::new_with_speed(&mut bytes, GIF_SPEED).encode_frame(image::Frame::new(cut_out(picture)))?;
            }
            format => picture.write_to(&mut bytes, format)?,
        }
        Ok(bytes.into_inner())
    }
}

/// The picture as the viewer shows it. Dropping alpha instead would draw faint pixels at full strength.
fn on_black(picture: &RgbaImage) -> RgbImage {
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture[(x, y)].0.map(u16::from);
        [red, green, blue].map(|level| ((level * alpha + 127) / 255) as u8).into()
    })
}

/// The picture with each pixel clear or opaque, whichever is nearer.
fn cut_out(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture[(x, y)].0;
        if alpha < 128 { [0; 4] } else { [red, green, blue, 255] }.into()
    })
}
