//! The sizes beyond which throng refuses, with [`Error::Limit`](crate::Error::Limit).

/// Sprites in a scene.
pub const SPRITES: usize = 32_000_000;
/// Groups in a scene.
pub const GROUPS: usize = 65_536;
/// Textures (atlas pages) in a scene. A device may allow fewer.
pub const TEXTURES: usize = 16_384;
/// Images in a scene.
pub const IMAGES: usize = 1_000_000;
/// Materials in a scene.
pub const MATERIALS: usize = 256;
/// Parameters of a material.
pub const PARAMS: usize = 4096;
/// Passes in a frame.
pub const PASSES: usize = 256;
/// Bytes in a file.
pub const FILE_BYTES: usize = 1 << 30;
/// Bytes in a decoded picture.
pub const DECODED_BYTES: usize = 2 << 30;
