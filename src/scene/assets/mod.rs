//! What sprites refer to: images and their textures, materials, meshes, fonts, flipbooks and rigs.

mod atlases;
pub mod clip_tables;
pub mod clips;
#[cfg(feature = "text")]
pub mod fonts;
pub mod images;
#[cfg(feature = "text")]
pub mod masters;
pub mod material;
pub mod material_stack;
pub mod materials;
pub mod meshes;
pub mod shapes;
#[cfg(feature = "formats")]
pub mod shared_atlases;
pub mod target_bytes;
pub mod targets;
pub mod textures;
#[cfg(feature = "text")]
pub mod typeset;
