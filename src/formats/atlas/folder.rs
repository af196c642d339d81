//! A folder of images as an atlas.

use crate::formats::Loader;
use crate::formats::aseprite::Document;
use crate::formats::file::{ASEPRITE, File, PICTURES, has_extension};
use crate::formats::loader::picture_of;
use crate::{Atlas, Error, Result};
use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, ImageDecoder, ImageFormat, RgbaImage};
use std::path::{Path, PathBuf};

/// The extensions of images that cannot be packed.
const OTHERS: [&str; 18] = [
    "ktx", "ktx2", "dds", "pvr", "basis", "tif", "tiff", "avif", "heic", "jxl", "qoi", "exr", "hdr", "ico", "svg",
    "psd", "xcf", "kra",
];

/// Every picture under a folder, with its path from there.
pub fn list(loader: &Loader, folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    // Hidden files include the `._name.png` that macOS leaves beside each real one.
    let shown =
        |path: &Path| path == folder || !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".");
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let (mut pictures, mut others) = (Vec::new(), Vec::new());
    for entry in walk.filter_entry(|entry| shown(entry.path())) {
        let path = match entry {
            Ok(entry) if !entry.file_type().is_file() => continue,
            Ok(entry) => entry.into_path(),
            // A link to nothing matters only if it is named as a picture.
            Err(error) => error
                .path()
                .filter(|path| path.is_symlink() && !path.exists())
                .ok_or_else(|| Error::file(folder, &error))?
                .into(),
        };
        let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        if shown(&path) && (has_extension(&path, &PICTURES) || has_extension(&path, &ASEPRITE)) {
            pictures.push((name, path));
        } else if has_extension(&path, &OTHERS) {
            others.push(name);
        }
    }
    if let (Some(first), count) = (others.first(), others.len()) {
        loader.warn(Error::file(
            folder,
            format!("{first:?} is of a format that cannot be packed; files that are left out so: {count}"),
        ));
    }
    if pictures.is_empty() {
        return Err(Error::file(folder, "there is no PNG, JPEG or other image file in this folder"));
    }
    Ok(pictures)
}

fn is_animated(file: &File<'_>) -> Option<bool> {
    let bytes = std::io::Cursor::new(file.bytes());
    match image::guess_format(file.bytes()) {
        Ok(ImageFormat::Png) => PngDecoder::new(bytes).ok()?.is_apng().ok(),
        Ok(ImageFormat::WebP) => Some(WebPDecoder::new(bytes).ok()?.has_animation()),
        Ok(ImageFormat::Gif) => {
            let mut decoder = GifDecoder::new(bytes).ok()?;
            decoder.set_limits(image::Limits::default()).ok()?;
            Some(decoder.into_frames().nth(1)?.is_ok())
        }
        _ if has_extension(&file.path, &ASEPRITE) => Some(Document::read(file).ok()?.frames.len() > 1),
        _ => None,
    }
}

/// The straight-alpha pictures of named files, as one load.
pub fn pictures(loader: &Loader, images: &[(String, PathBuf)]) -> Result<Vec<RgbaImage>> {
    let loader = loader.budgeted();
    loader.each(images, |(_, path)| {
        let file = File::binary(&loader, path)?;
        let picture = picture_of(&file)?;
        if is_animated(&file) == Some(true) {
            file.warn("it is an animation, and only its first frame is used");
        }
        Ok(picture)
    })
}

pub fn read(loader: &Loader, folder: &Path) -> Result<Atlas> {
    let images = list(loader, folder)?;
    let pictures = pictures(loader, &images)?;
    Atlas::pack(images.into_iter().map(|image| image.0).zip(pictures))
        .map(Atlas::ready)
        .map_err(|error| Error::file(folder, error))
}
