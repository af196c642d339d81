//! Tiled's maps, in XML and JSON.

mod draft;
mod layers;
mod numbering;
mod objects;
mod reader;
mod rounding;
mod tiles;
mod tilesets;
mod values;
mod world;

pub use tilesets::read_tileset;
pub use world::read as read_world;

use super::lattice::{Lattice, Orientation};
use super::layer::{Layer, Level};
use super::map_file::MapFile;
use super::tile_map::TileMap;
use crate::Result;
use crate::formats::tree::Node;
use glam::{DVec2, IVec2, UVec2};
use reader::{MapBounds, Reader};
use std::collections::HashMap;
use tilesets::Tilesets;

fn lattice(root: &Node<'_>) -> Result<Lattice> {
    let mut cell = UVec2::from(root.counts(["tilewidth", "tileheight"])?).as_dvec2();
    if cell.min_element() == 0.0 {
        return Err(root.error(format!("its cells are {}x{}", cell.x, cell.y)));
    }
    let orders =
        [("right-down", [false; 2]), ("right-up", [false, true]), ("left-down", [true, false]), ("left-up", [true; 2])];
    let reversed = root.or_ignore(root.choice("renderorder", &orders)).unwrap_or_default();
    let kinds = ["orthogonal", "oblique", "isometric", "staggered", "hexagonal"].map(|kind| (kind, kind));
    let orientation = match root.choice("orientation", &kinds)?.ok_or_else(|| root.missing("orientation"))? {
        "orthogonal" => Orientation::Rows { skew: DVec2::ZERO, reversed },
        "oblique" => Orientation::Rows { skew: root.pair(["skewx", "skewy"], 0.0)?, reversed },
        "isometric" => {
            let origin = (root.number("height")?.unwrap_or(0.0) * cell.x / 2.0).floor();
            Orientation::Isometric { origin, drift: [DVec2::ZERO; 2] }
        }
        kind => {
            let axis = root.choice("staggeraxis", &[("x", 0), ("y", 1)])?.unwrap_or(1);
            let even = root.choice("staggerindex", &[("odd", false), ("even", true)])?.unwrap_or(false);
            let side = Some(f64::from(root.count("hexsidelength")?.unwrap_or(0))).filter(|_| kind == "hexagonal");
            // Tiled rounds the slanted parts down to whole pixels.
            let straight = DVec2::AXES[axis] * side.unwrap_or(0.0);
            cell = (((cell - straight) / 2.0).trunc() * 2.0 + straight).max(DVec2::ONE);
            Orientation::Staggered { axis, even, side }
        }
    };
    Ok(Lattice { orientation, cell, anchor: DVec2::Y })
}

impl Reader<'_> {
    /// The part that Tiled exports: its cells, of which an infinite map has whole chunks, and its image layers.
    fn bounds(&self, root: &Node<'_>) -> Result<[DVec2; 2]> {
        let [first, last] = if root.or_ignore(root.flag("infinite")) == Some(true) {
            let cells =
                self.layers.iter().flat_map(|layer| &layer.cells).flat_map(|cells| cells.cells().map(IVec2::from));
            cells
                .map(|cell| [cell & !15, cell | 15])
                .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
                .unwrap_or_default()
        } else {
            [IVec2::ZERO, UVec2::from(root.counts(["width", "height"])?).as_ivec2() - 1]
        };
        let [low, high] = self.lattice.bounds(first, last);
        Ok([
            (low.min(self.images.low) + self.offsets.low).floor(),
            (high.max(self.images.high) + self.offsets.high).ceil(),
        ])
    }
}

pub fn read(root: &Node<'_>) -> Result<MapFile> {
    let mut tilesets = Tilesets::default();
    let map = read_layers(root, &mut tilesets)?;
    Ok(tilesets.finish(map))
}

/// Reads a map, whose tilesets and pictures go to `tilesets`.
fn read_layers(root: &Node<'_>, tilesets: &mut Tilesets) -> Result<TileMap> {
    let lattice = lattice(root)?;
    let known = tilesets.all.len();
    let mut reader = Reader {
        lattice,
        parallax_origin: root.optional_pair(["parallaxoriginx", "parallaxoriginy"], 0.0),
        extent: (root.pair(["width", "height"], 0.0)? * lattice.cell).max_element(),
        numbering: tilesets.add(&root.list(&["tileset"], "tilesets")?)?,
        tilesets,
        templates: Default::default(),
        pictures: HashMap::new(),
        fonts: HashMap::new(),
        layers: Vec::new(),
        tiles: 0,
        shapes: 0,
        offsets: MapBounds { low: DVec2::ZERO, high: DVec2::ZERO },
        images: MapBounds { low: DVec2::MAX, high: DVec2::MIN },
    };
    reader.layers_in(root, layers::Inherited::default())?;
    root.place.file.check_usable(reader.layers.iter().any(Layer::has_content))?;
    for lacks in reader.tilesets.all[known..].iter().map(|tileset| &tileset.lacks) {
        if let Some((id, lack)) = lacks.first_key_value() {
            let what = id.map_or("a tileset".into(), |_| format!("{} of a tileset's tiles", lacks.len()));
            root.place.file.warn(format!("it is read without {what}, which nothing visible uses: {lack}"));
        }
    }
    if reader.shapes > 0 {
        root.place.file.warn(format!("objects that are shapes are data, and are not drawn: it has {}", reader.shapes));
    }
    let [corner, end] = reader.bounds(root)?;
    let properties = values::optional_properties(root);
    let level = Level { name: root.string("class"), corner, size: end - corner, properties, ..Level::default() };
    let background = root.or_ignore(values::color(root, "backgroundcolor"));
    Ok(TileMap::new(background, vec![level], reader.layers, Vec::new()))
}
