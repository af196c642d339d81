//! The state of a Tiled map while its layers are read.

use super::draft::Draft;
use super::numbering::Numbering;
use super::tilesets::Tilesets;
use crate::Font;
use crate::formats::map::lattice::Lattice;
use crate::formats::map::layer::{FontStyle, Layer};
use glam::DVec2;
use std::collections::HashMap;

/// A map as far as it has been read.
pub struct Reader<'a> {
    pub lattice: Lattice,
    pub parallax_origin: DVec2,
    /// The longer side that the map declares, in pixels.
    pub extent: f64,
    pub tilesets: &'a mut Tilesets,
    pub numbering: Numbering,
    pub templates: HashMap<String, Draft>,
    /// The atlases of image layers, by their files and colour keys.
    pub pictures: HashMap<(String, Option<[u8; 3]>), usize>,
    /// The fonts with which texts are measured.
    pub fonts: HashMap<FontStyle, Font>,
    pub layers: Vec<Layer>,
    /// How many tiles all layers have so far.
    pub tiles: usize,
    /// How many visible objects are only data, and are not drawn.
    pub shapes: usize,
    /// The least and greatest offset of tile layers.
    pub offsets: MapBounds,
    /// The least and greatest point of image layers, on the axes along which they do not repeat.
    pub images: MapBounds,
}

pub struct MapBounds {
    pub low: DVec2,
    pub high: DVec2,
}
