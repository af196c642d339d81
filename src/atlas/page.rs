//! One texture, as the CPU keeps it.

use super::{mips, picture};
use image::RgbaImage;

/// The pixel format of a [target](crate::Atlas::target), which also decides how sprites blend into it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Eight bits a channel, blended without any conversion, as art tools do: 50% white over black is 128.
    #[default]
    Rgba8,
    /// Eight bits a channel, blended in linear light: 50% white over black is 188.
    Srgb8,
    /// Half floats, blended in linear light, which may add up to more than white.
    Half,
    /// 32-bit floats, blended as `Half` is. They keep small terms that are added over many frames.
    Float,
}

impl Format {
    /// Whether its values may pass 1.
    pub(crate) fn holds_floats(self) -> bool {
        matches!(self, Self::Half | Self::Float)
    }

    pub(crate) fn pixel_bytes(self) -> u64 {
        match self {
            Self::Rgba8 | Self::Srgb8 => 4,
            Self::Half => 8,
            Self::Float => 16,
        }
    }
}

/// A block compression format. Each block holds 4x4 texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Bc1Opaque,
    Bc1,
    Bc2,
    Bc3,
    Bc4,
    Bc5,
    Bc7,
}

impl Codec {
    pub fn block_bytes(self) -> usize {
        if matches!(self, Self::Bc1Opaque | Self::Bc1 | Self::Bc4) { 8 } else { 16 }
    }
}

/// Where a page's texels come from.
#[derive(Clone)]
pub enum Content {
    /// The page has one level.
    Plain,
    /// Each level is averaged from the one before. If `padded`, images were moved apart to keep their levels clean.
    GeneratedMips { padded: bool },
    /// The user or a file supplied the coarser levels, so they may hold anything.
    SuppliedMips { padded: bool },
    /// The device gets these levels of blocks, and the page has only the first one decoded. With `straight`, the
    /// blocks' alpha is not premultiplied.
    Compressed { codec: Codec, straight: bool, levels: Vec<Vec<u8>> },
    /// Passes draw the texels, and the page has no levels. A target that `follows` has the size of the screen.
    Target { format: Format, follows: bool },
}

/// One texture of an atlas.
#[derive(Clone)]
pub struct Page {
    pub size: [u32; 2],
    /// The texels of each mip level, finest first.
    pub levels: Vec<RgbaImage>,
    /// Whether `levels` are premultiplied. Straight levels are premultiplied only as they are uploaded, so that faint
    /// texels keep their colour; their clear texels are all zero.
    pub premultiplied: bool,
    /// Whether the device filters the straight texels as they are, in linear light, as Bevy does. Clear texels then
    /// keep their colour, which shows along filtered edges.
    pub is_srgb: bool,
    pub content: Content,
}

impl Page {
    /// A page of one level, whose texels are already as [`Self::premultiplied`] describes them.
    pub fn new(picture: RgbaImage, premultiplied: bool) -> Self {
        Self {
            size: picture.dimensions().into(),
            levels: vec![picture],
            premultiplied,
            is_srgb: false,
            content: Content::Plain,
        }
    }

    /// Makes a page of one level from any straight-alpha picture.
    pub fn straight(mut picture: RgbaImage) -> Self {
        picture::zero_clear_texels(&mut picture);
        Self::new(picture, false)
    }

    /// Makes a page from mip levels, finest first. There must be at least one.
    pub fn with_levels(mut levels: Vec<RgbaImage>, premultiplied: bool) -> Self {
        if !premultiplied {
            for level in &mut levels {
                picture::zero_clear_texels(level);
            }
        }
        let content = if levels.len() > 1 { Content::SuppliedMips { padded: false } } else { Content::Plain };
        Self { size: levels[0].dimensions().into(), levels, premultiplied, is_srgb: false, content }
    }

    /// A page whose texels are kept elsewhere: on the device, or in a shared page.
    pub fn without_texels(size: [u32; 2], content: Content) -> Self {
        Self { size, levels: Vec::new(), premultiplied: true, is_srgb: false, content }
    }

    /// Premultiplies the levels, unless they are premultiplied already.
    #[cfg(feature = "formats")]
    pub fn premultiply(&mut self) {
        if !std::mem::replace(&mut self.premultiplied, true) {
            for level in &mut self.levels {
                picture::premultiply(level);
            }
        }
    }

    /// How many mip levels the device's texture has.
    pub fn level_count(&self) -> u32 {
        match &self.content {
            Content::Compressed { levels, .. } => levels.len() as u32,
            _ => self.levels.len().max(1) as u32,
        }
    }

    /// The left, top, width and height of a whole level.
    pub fn rect(&self, level: u32) -> [u32; 4] {
        let [width, height] = mips::level_size(self.size, level);
        [0, 0, width, height]
    }

    /// The coarsest level in which the image at `rect` shares no texel with what lies around it.
    pub fn top_level(&self, rect: [u32; 4]) -> u32 {
        let apart = rect == self.rect(0) || self.is_padded();
        let aligned = rect.iter().chain(&self.size).fold(0, |bits, value| bits | value).trailing_zeros();
        (self.level_count() - 1).min(if apart { mips::TOP_LEVEL } else { aligned })
    }

    /// The texels from which opacity fields can be made, or `None` if they would not hold for every level on every
    /// device.
    pub fn opacity(&self) -> Option<&RgbaImage> {
        match &self.content {
            Content::Plain | Content::GeneratedMips { .. } => self.levels.first(),
            // Devices round the alpha of BC3 each in their own way.
            Content::Compressed { codec, levels, .. } if levels.len() == 1 && *codec != Codec::Bc3 => {
                self.levels.first()
            }
            _ => None,
        }
    }

    /// Whether the page's images were moved apart and padded for their mip levels.
    pub fn is_padded(&self) -> bool {
        matches!(self.content, Content::GeneratedMips { padded: true } | Content::SuppliedMips { padded: true })
    }

    pub fn is_target(&self) -> bool {
        matches!(self.content, Content::Target { .. })
    }
}
