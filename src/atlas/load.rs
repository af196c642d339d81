//! Atlases from image files.

use super::{Atlas, ktx, picture};
use crate::{Error, Result, files};
use std::fmt::Display;
use std::path::Path;

/// What a file's pixels stand for.
enum Meaning<'a> {
    /// Colours, which are converted to sRGB. The source is named in the warning about a profile that cannot be applied.
    Colors { source: &'a dyn Display },
    /// Numbers, which stay as they are.
    Data,
}

impl Atlas {
    /// Reads a PNG, JPEG, WebP or KTX2 file, or with the `formats` feature a BMP or GIF. An embedded colour profile is
    /// converted to sRGB. A KTX2 file keeps its mip levels and its BC compression.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let meaning = Meaning::Colors { source: &path.display() };
        Self::decode_as(&files::read(path)?, meaning).map_err(|cause| Error::file(path, cause))
    }

    /// Reads a file as [`Self::load`] does, but ignores any colour profile: for normal maps, masks and other pixels
    /// that are not colours.
    pub fn load_data(path: impl AsRef<Path>) -> Result<Self> {
        Self::decode_data(&files::read(path.as_ref())?).map_err(|cause| Error::file(path, cause))
    }

    /// Decodes the contents of an image file, as [`Self::load`] does.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::decode_as(bytes, Meaning::Colors { source: &"an image in memory" })
    }

    /// Decodes the contents of an image file and ignores any colour profile, as [`Self::load_data`] does.
    pub fn decode_data(bytes: &[u8]) -> Result<Self> {
        Self::decode_as(bytes, Meaning::Data)
    }

    fn decode_as(bytes: &[u8], meaning: Meaning<'_>) -> Result<Self> {
        if ktx::recognises(bytes) {
            return Self::decode_ktx(bytes, |_| Ok(()));
        }
        let decoded = picture::decode(bytes, None, |_| Ok(())).map_err(Error::damaged)?.upright();
        let conversion = match meaning {
            Meaning::Colors { source } => decoded.conversion(|cause| log::warn!("{source}: {cause}")),
            Meaning::Data => None,
        };
        Self::from_picture(decoded.into_rgba(conversion))
    }

    /// Decodes the contents of a KTX2 file. `admit` is told the decoded size in bytes, and may refuse it.
    pub(crate) fn decode_ktx(bytes: &[u8], admit: impl FnOnce(usize) -> Result<()>) -> Result<Self> {
        let (page, wants_mips) = ktx::decode(bytes, admit).map_err(Error::damaged)?;
        Ok(Self { wants_mips, premultiplied_elsewhere: true, ..Self::lone(page) })
    }
}
