//! Decodes the pictures that atlases, maps and fonts name. An Aseprite file stands for its first frame.

use super::aseprite::AsepriteFile;
use super::context::LoadContext;
use super::file::{File, has_extension};
use super::kind::FileKind;
use crate::Result;
use crate::atlas::color_profile::Conversion;
use crate::atlas::page::Page;
use crate::atlas::picture::{self, Decoded};
use crate::atlas::shared::Digest;
use image::RgbaImage;
use std::path::Path;
use std::sync::Arc;

/// Reads a file, and decodes it as [`upright`] does.
pub fn load(context: &LoadContext, path: &Path) -> Result<RgbaImage> {
    upright(&File::binary(context, path)?)
}

/// What an atlas file says of how a picture's alpha is stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    Straight,
    Premultiplied,
    /// Its packer writes both kinds and does not say which, so the texels must tell.
    Unstated,
}

impl Alpha {
    pub fn stated(is_premultiplied: bool) -> Self {
        if is_premultiplied { Self::Premultiplied } else { Self::Straight }
    }
}

/// Whether no texel is brighter than its alpha, though some are translucent and not black. Straight art has such
/// brighter texels wherever an edge fades out.
fn looks_premultiplied(picture: &RgbaImage) -> bool {
    let texels = picture.as_raw().as_chunks::<4>().0;
    texels.iter().all(|&[r, g, b, a]| r <= a && g <= a && b <= a)
        && texels.iter().any(|&[r, g, b, a]| a < 255 && (r | g | b) != 0)
}

/// Reads a page of an atlas, which is a KTX texture or a picture.
pub fn load_page(context: &LoadContext, path: &Path, alpha: Alpha) -> Result<Page> {
    let file = File::binary(context, path)?;
    if crate::atlas::ktx::recognises(file.bytes()) {
        let decoded = crate::atlas::ktx::decode(file.bytes(), |bytes| context.spend(bytes));
        return decoded.map(|(page, _)| page).map_err(|cause| file.error(cause));
    }
    let decoded = decode(&file)?.upright();
    let premultiplied = match alpha {
        Alpha::Unstated => decoded.pixels.as_rgba8().is_some_and(looks_premultiplied),
        stated => stated == Alpha::Premultiplied,
    };
    Ok(match conversion(&file, &decoded) {
        Some(conversion) if premultiplied => {
            Page::new(picture::convert_premultiplied(decoded.into_rgba(None), &conversion), true)
        }
        None if premultiplied => Page::new(decoded.into_rgba(None), true),
        conversion => Page::straight(decoded.into_rgba(conversion)),
    })
}

/// Decodes a picture to sRGB with straight alpha, and turns it upright as its Exif orientation says.
pub fn upright(file: &File<'_>) -> Result<RgbaImage> {
    let decoded = decode(file)?.upright();
    let conversion = conversion(file, &decoded);
    Ok(decoded.into_rgba(conversion))
}

/// Decodes a picture as map editors show it: they ignore its Exif orientation. Pixels that are stored as `clear_color`
/// become clear.
pub fn as_in_map_editors(file: &File<'_>, clear_color: Option<[u8; 3]>) -> Result<RgbaImage> {
    let mut decoded = decode(file)?;
    let conversion = conversion(file, &decoded);
    if let Some([r, g, b]) = clear_color {
        let mut keyed = decoded.pixels.into_rgba8();
        for pixel in keyed.pixels_mut().filter(|pixel| pixel.0 == [r, g, b, 255]) {
            pixel.0 = [0; 4];
        }
        decoded.pixels = keyed.into();
    }
    Ok(decoded.into_rgba(conversion))
}

/// The digest of all that decides what [`as_in_map_editors`] gives.
pub fn digest(file: &File<'_>, clear_color: Option<[u8; 3]>) -> Digest {
    Digest::of((file.bytes(), clear_color, file.context.converts_colors()))
}

/// The conversion from a picture's colour profile to sRGB, if it needs one and the load wants it.
fn conversion(file: &File<'_>, decoded: &Decoded) -> Option<Arc<Conversion>> {
    file.context.converts_colors().then(|| decoded.conversion(|cause| file.warn(cause)))?
}

fn decode(file: &File<'_>) -> Result<Decoded> {
    if FileKind::of(file)? == FileKind::Aseprite {
        let sprite = AsepriteFile::read(file)?;
        sprite.spend(file, 1)?;
        let first_frame = sprite.frame(0);
        return sprite.check_usable().map(|()| Decoded::plain(first_frame));
    }
    let assumed = has_extension(&file.path, &["tga"]).then_some(image::ImageFormat::Tga);
    picture::decode(file.bytes(), assumed, |bytes| file.context.spend(bytes)).map_err(|cause| file.error(cause))
}
