//! The uncompressed formats.

use image::RgbaImage;
use ktx2::Format as F;

/// How a texel is stored.
#[derive(Clone, Copy)]
pub struct TexelLayout {
    /// For each stored channel, its place among red, green, blue and alpha.
    channels: &'static [usize],
    channel_bytes: usize,
}

impl TexelLayout {
    pub fn of(format: F) -> Option<Self> {
        let (channels, channel_bytes): (&[usize], _) = match format {
            F::R8_UNORM | F::R8_SRGB => (&[0], 1),
            F::R8G8_UNORM | F::R8G8_SRGB => (&[0, 1], 1),
            F::R8G8B8_UNORM | F::R8G8B8_SRGB => (&[0, 1, 2], 1),
            F::B8G8R8_UNORM | F::B8G8R8_SRGB => (&[2, 1, 0], 1),
            F::R8G8B8A8_UNORM | F::R8G8B8A8_SRGB => (&[0, 1, 2, 3], 1),
            F::B8G8R8A8_UNORM | F::B8G8R8A8_SRGB => (&[2, 1, 0, 3], 1),
            F::R16_UNORM => (&[0], 2),
            F::R16G16_UNORM => (&[0, 1], 2),
            F::R16G16B16_UNORM => (&[0, 1, 2], 2),
            F::R16G16B16A16_UNORM => (&[0, 1, 2, 3], 2),
            _ => return None,
        };
        Some(Self { channels, channel_bytes })
    }

    fn texel_bytes(self) -> usize {
        self.channels.len() * self.channel_bytes
    }

    pub fn level_bytes(self, [width, height]: [u32; 2]) -> usize {
        width as usize * height as usize * self.texel_bytes()
    }

    /// Converts a level of [`Self::level_bytes`]. As on a device, missing colours are zero, and missing alpha is full.
    pub fn expand(self, [width, height]: [u32; 2], mut bytes: Vec<u8>) -> RgbaImage {
        if (self.channels, self.channel_bytes) != (&[0, 1, 2, 3], 1) {
            bytes = bytes.chunks(self.texel_bytes()).flat_map(|stored| self.texel(stored)).collect();
        }
        RgbaImage::from_raw(width, height, bytes).unwrap_or_default()
    }

    fn texel(self, stored: &[u8]) -> [u8; 4] {
        let mut texel = [0, 0, 0, 255];
        for (&place, value) in self.channels.iter().zip(stored.chunks(self.channel_bytes)) {
            texel[place] = match *value {
                [low, high] => ((u32::from(u16::from_le_bytes([low, high])) + 128) / 257) as u8,
                _ => value[0],
            };
        }
        texel
    }
}
