//! A folder of images as an atlas.

use crate::formats::aseprite::AsepriteFile;
use crate::formats::context::LoadContext;
use crate::formats::file::{ASEPRITE, File, FileContent, PICTURES, has_extension};
use crate::formats::paths::composed;
use crate::formats::pictures;
use crate::{Atlas, Error, Result};
use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, ImageDecoder, ImageFormat, RgbaImage};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The extensions of images that cannot be packed.
const UNPACKABLE: [&str; 18] = [
    "ktx", "ktx2", "dds", "pvr", "basis", "tif", "tiff", "avif", "heic", "jxl", "qoi", "exr", "hdr", "ico", "svg",
    "psd", "xcf", "kra",
];

/// Hidden files include the `._name.png` that macOS leaves beside each real one.
fn is_hidden(path: &Path) -> bool {
    path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
}

fn is_picture(path: &Path) -> bool {
    has_extension(path, &PICTURES) || has_extension(path, &ASEPRITE)
}

/// Whether an entry is a link to a folder that contains it.
fn leads_back(entry: &DirEntry) -> bool {
    let lies_in_its_target =
        || Some(entry.path().parent()?.canonicalize().ok()?.starts_with(entry.path().canonicalize().ok()?));
    entry.path_is_symlink() && lies_in_its_target() == Some(true)
}

/// Every file under a folder that is not hidden. Links are followed, but not in circles.
fn files_under(context: &LoadContext, folder: &Path) -> Result<Vec<PathBuf>> {
    let walk =
        WalkDir::new(folder).follow_links(true).sort_by_key(|entry| composed(&entry.file_name().to_string_lossy()));
    let mut files = Vec::new();
    for entry in
        walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !(is_hidden(entry.path()) || leads_back(entry)))
    {
        let error = match entry {
            Ok(entry) => {
                files.extend(entry.file_type().is_file().then(|| entry.into_path()));
                continue;
            }
            Err(error) if error.depth() == 0 => return Err(Error::file(folder, error)),
            Err(error) => error,
        };
        // A loop of links is no I/O error, and loses nothing: the walk is already in the folder that it leads to.
        let (Some(path), Some(cause)) = (error.path(), error.io_error()) else { continue };
        // A link to nothing matters only if it is named as a picture.
        if !is_hidden(path) && (is_picture(path) || path.exists()) {
            context.warn(Error::file(path, format!("{cause}; it is left out")));
        }
    }
    Ok(files)
}

/// Lists every picture under a folder: its name, which is its path from that folder, and its whole path.
pub fn list(context: &LoadContext, folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let files = files_under(context, folder)?;
    let stored_name = |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
    let stored_names: HashSet<_> = files.iter().map(stored_name).collect();
    let mut pictures = Vec::new();
    let mut others = Vec::new();
    for path in files {
        // A name is the same whether or not a Mac stored it, unless the folder has both spellings.
        let stored = stored_name(&path);
        let name = Some(composed(&stored)).filter(|name| !stored_names.contains(name)).unwrap_or(stored);
        if is_picture(&path) {
            pictures.push((name, path));
        } else if has_extension(&path, &UNPACKABLE) {
            others.push(name);
        }
    }
    if let (Some(first), count) = (others.first(), others.len()) {
        context.warn(Error::file(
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
        _ if has_extension(&file.path, &ASEPRITE) => Some(AsepriteFile::read(file).ok()?.frames.len() > 1),
        _ => None,
    }
}

fn picture(context: &LoadContext, path: &Path) -> Result<RgbaImage> {
    let file = File::binary(context, path)?;
    let picture = pictures::upright(&file)?;
    if is_animated(&file) == Some(true) {
        file.warn("it is an animation, and only its first frame is used");
    }
    Ok(picture)
}

/// Decodes the files of a [`list`] to straight alpha, within the budget of one load.
pub fn pictures(context: &LoadContext, images: &[(String, PathBuf)]) -> Result<Vec<RgbaImage>> {
    let context = context.budgeted();
    context.read_each(images, |(_, path)| picture(&context, path))
}

/// Packs the pictures under a folder into an atlas. One that cannot be read is left out, with a warning.
pub fn read(context: &LoadContext, folder: &Path) -> Result<Atlas> {
    let images = list(context, folder)?;
    let context = context.budgeted();
    let decoded = context.read_each(&images, |(_, path)| Ok(picture(&context, path)))?;
    context.check_budget().map_err(|error| Error::file(folder, error))?;
    // The folder stands for the file that lists the pictures.
    let listing = File::new(&context, folder, FileContent::Binary(Vec::new()));
    let named = |((name, _), picture)| Some((name, listing.or_leave_out("it", picture)?));
    let pictures = Vec::from_iter(images.into_iter().zip(decoded).filter_map(named));
    listing.check_usable(!pictures.is_empty())?;
    Atlas::pack(pictures).map(Atlas::ready).map_err(|error| listing.error(error))
}
