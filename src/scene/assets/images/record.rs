//! The fields of an image's record on the device, unpacked.

use crate::Format;
use crate::abi::{self, ImageRecord};
use crate::atlas::page::{Content, Page};

impl ImageRecord {
    pub(crate) fn texture_index(&self) -> usize {
        (self.texture & abi::TEXTURE_INDEX) as usize
    }

    /// Whether passes can draw into the image.
    #[inline]
    pub(crate) fn is_target(&self) -> bool {
        self.texture & abi::TEXTURE_TARGET != 0
    }

    /// The clear margins that are not stored: left, top, right and bottom.
    pub(super) fn margins(&self) -> [u16; 4] {
        bytemuck::cast(self.trim)
    }

    /// The left, top, width and height of the part of the image that is stored in its texture.
    pub(crate) fn area(&self) -> [u32; 4] {
        let [x, y, width, height] = self.rect;
        let [left, top, right, bottom] = self.margins().map(f32::from);
        [x + left, y + top, width - left - right, height - top - bottom].map(|value| value as u32)
    }

    /// The `FEATURE_` bits that a pass needs in order to draw the image.
    pub(super) fn features(&self) -> u32 {
        use abi::*;
        let any = |flags: u32, feature: u32| when(self.texture & flags != 0, feature);
        let is_srgb = self.texture & TEXTURE_SRGB == TEXTURE_SRGB;
        when(self.rect[2..] != self.texture_size, FEATURE_PARTS)
            | when(self.trim != [0; 2], FEATURE_PARTS | FEATURE_PACKED)
            | when(self.unit != 1.0, FEATURE_PACKED)
            | any(TEXTURE_NEAREST, FEATURE_NEAREST)
            | any(TEXTURE_DISC | TEXTURE_LINE, FEATURE_SHAPES)
            | any(TEXTURE_DISTANCES, FEATURE_DISTANCES | FEATURE_ODD_TEXTURES)
            | any(TEXTURE_TOP_LEVEL, FEATURE_MIPS)
            | any(when(!is_srgb, TEXTURE_LINEAR | TEXTURE_STRAIGHT) | TEXTURE_SHARED, FEATURE_ODD_TEXTURES)
    }
}

/// The `TEXTURE_` flags that the image at `rect` takes from its page.
pub(super) fn page_flags(page: &Page, rect: [u32; 4]) -> u32 {
    let top_level = page.top_level(rect) << abi::TEXTURE_TOP_LEVEL.trailing_zeros();
    let content = match page.content {
        Content::Compressed { straight: true, .. } => abi::TEXTURE_STRAIGHT,
        Content::Target { format, follows } => {
            abi::TEXTURE_TARGET
                | abi::when(format != Format::Rgba8, abi::TEXTURE_LINEAR)
                | abi::when(follows, abi::TEXTURE_SCREEN_TARGET)
        }
        _ => abi::when(page.is_srgb, abi::TEXTURE_SRGB),
    };
    top_level | content
}
