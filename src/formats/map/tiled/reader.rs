//! The state of a Tiled map while its layers are read.

use super::draft::Draft;
use super::numbering::Numbering;
use super::tilesets::Tilesets;
use crate::Font;
use crate::formats::map::lattice::Lattice;
use crate::formats::map::layer::Layer;
use glam::DVec2;
use std::collections::HashMap;

/// A map as far as it has been read.
pub struct Reader {
    pub lattice: Lattice,
    pub parallax_origin: DVec2,
    /// The longer side that it declares, in pixels.
    pub extent: f64,
    pub tilesets: Tilesets,
    pub numbering: Numbering,
    pub templates: HashMap<String, Draft>,
    /// The atlases of image layers, by their files and colour keys.
    pub pictures: HashMap<(String, Option<[u8; 3]>), usize>,
    /// For measuring, by whether it is bold, and italic.
    pub fonts: HashMap<[bool; 2], Font>,
    pub layers: Vec<Layer>,
    pub tiles: usize,
    /// Objects that are only data.
    pub shapes: usize,
    /// How far the offsets of tile layers reach, up and left, and down and right.
    pub offsets: [DVec2; 2],
    /// The least and greatest point of image layers, on the axes along which they do not repeat.
    pub images: [DVec2; 2],
}
