//! Opens a path as an atlas, a map or a font: tells the file's kind, and hands it to that kind's reader.

use super::context::LoadContext;
use super::file::File;
use super::kind::FileKind;
use super::map::{self, MapFile};
use super::{atlas, bmfont, paths};
use crate::{Atlas, Font, Result, profile};
use std::path::Path;

/// Reads a file, and runs `read` on it and its kind, within the budget of one load.
pub fn with_kind<T>(
    context: &LoadContext,
    path: &Path,
    read: impl FnOnce(&File<'_>, FileKind) -> Result<T>,
) -> Result<T> {
    let _zone = profile::zone("load file");
    context.counted(1, || {
        let context = context.budgeted();
        let file = File::read_quietly(&context, path)?;
        let kind = FileKind::of(&file);
        // In a scene file, bytes that are not text are an error instead.
        if !matches!(kind, Ok(FileKind::Scene | FileKind::Json)) {
            file.warn_of_encoding();
        }
        let asset = read(&file, kind?)?;
        context.check_budget().map_err(|error| file.error(error))?;
        Ok(asset)
    })
}

/// Reads an atlas file, a picture, or a folder of pictures.
pub fn atlas(context: &LoadContext, path: &Path) -> Result<Atlas> {
    let path = &paths::as_stored(path);
    context.record_file(path);
    if path.is_dir() { atlas::folder::read(context, path) } else { with_kind(context, path, atlas::read) }
}

pub fn map(context: &LoadContext, path: &Path, level: Option<&str>) -> Result<MapFile> {
    with_kind(context, path, |file, kind| map::read(file, kind, level))
}

pub fn font(context: &LoadContext, path: &Path) -> Result<Font> {
    with_kind(context, path, font_of)
}

/// Makes a font of a file that has been read, and names it by its path.
pub fn font_of(file: &File<'_>, kind: FileKind) -> Result<Font> {
    let font = match kind {
        FileKind::OutlineFont => Font::from_bytes(file.bytes()).map_err(|error| file.error(error))?,
        FileKind::BitmapFont => bmfont::read(file)?,
        other => return Err(other.unwanted(file, "a font")),
    };
    Ok(Font { name: file.path.to_string_lossy().into(), ..font })
}
