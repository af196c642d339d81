//! Tiled's tilesets.

use super::numbering::{GidRange, Numbering};
use super::values::{self, ImageElement};
use crate::atlas::picture;
use crate::atlas::shared::{Digest, SharedAtlas};
use crate::formats::causes::DeferredError;
use crate::formats::file::File;
use crate::formats::map::map_atlas::MapAtlas;
use crate::formats::map::map_file::MapFile;
use crate::formats::map::tile_map::TileMap;
use crate::formats::map::tileset::{TileData, Tileset};
use crate::formats::tree::{ListEntry, Node};
use crate::{Animation, Atlas, Direction, Error, Filter, Grid, Result, RgbaImage, Vec2};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

/// All the tilesets of a map or world and its templates, with the atlases of those and of its image layers.
#[derive(Default)]
pub struct Tilesets {
    pub all: Vec<Tileset>,
    pub atlases: Vec<MapAtlas>,
    /// The indices of the tilesets that have files of their own, so that each file is read once.
    by_path: HashMap<PathBuf, u16>,
}

impl Tilesets {
    /// Reads those of a map's or template's tilesets that have not been read yet, and returns its numbering.
    pub fn add(&mut self, nodes: &[Node<'_>]) -> Result<Numbering> {
        let mut numbering = Vec::new();
        let mut new = Vec::new();
        for node in nodes {
            let Some(first_gid) = node.place.file.or_leave_out("the tileset", node.count("firstgid")) else { continue };
            let next =
                u16::try_from(self.all.len() + new.len()).map_err(|_| node.error("it has over 65,536 tilesets"))?;
            let path = node.text("source").map(|source| node.place.file.resolve(&source));
            let real = path.as_ref().map(|path| path.canonicalize().unwrap_or(path.clone()));
            let index = real.map_or(next, |real| *self.by_path.entry(real).or_insert(next));
            numbering.push(GidRange { first: first_gid.unwrap_or(1), tileset: index });
            new.extend((index == next).then_some((node, path)));
        }
        let Some(context) = nodes.first().map(|node| node.place.file.context) else { return Ok(Numbering::default()) };
        let one = |(node, path): &(&Node<'_>, Option<PathBuf>)| {
            let read = match path {
                Some(path) => {
                    File::read(context, path).and_then(|file| file.with_root(read)).map_err(|error| node.error(error))
                }
                None => read(node),
            };
            // Whether the map can do without it shows when its layers are read.
            let lacking = |error: Error| {
                (Tileset { lacks: [(None, DeferredError::new(error))].into(), ..Tileset::default() }, None)
            };
            Ok(read.unwrap_or_else(lacking))
        };
        for (mut tileset, atlas) in context.read_each(&new, one)? {
            if let Some(atlas) = atlas {
                tileset.use_atlas(atlas, &mut self.atlases);
            }
            self.all.push(tileset);
        }
        Ok(Numbering::new(numbering))
    }

    /// Joins them with the map that was read into them.
    pub fn finish(self, mut map: TileMap) -> MapFile {
        map.tilesets = self.all;
        MapFile::new(map, self.atlases)
    }
}

/// A tileset file as an atlas, whose images and animations are named by their tiles' numbers.
pub fn read_tileset(file: &File<'_>) -> Result<Atlas> {
    let (tileset, atlas) = file.with_root(read)?;
    for lack in tileset.lacks.values() {
        file.leave_out("the tile", lack.raise());
    }
    file.check_usable(atlas.is_some())?;
    atlas.map(|atlas| atlas.into_atlas().filter(Filter::Nearest)).ok_or_else(|| file.error("it has no tiles"))
}

/// Packs the images of a collection, of which a tile may be a part.
fn collection(
    root: &Node<'_>,
    tiles: &BTreeMap<u32, Node<'_>>,
    lacks: &mut BTreeMap<Option<u32>, DeferredError>,
) -> Result<Option<SharedAtlas>> {
    let mut images = Vec::new();
    let mut indices = HashMap::new();
    let mut uses = Vec::new();
    for (id, node) in tiles {
        let Some(image) = ImageElement::of(node) else { continue };
        let index = if image.source.is_empty() {
            images.len()
        } else {
            *indices.entry(image.source.clone()).or_insert(images.len())
        };
        images.extend((index == images.len()).then_some(image));
        uses.push((id, node, index));
    }
    let context = root.place.file.context;
    let files = context.read_each(&images, |image| Ok(image.open()))?;
    let source = |&(id, node, index): &(&u32, &Node<'_>, usize)| {
        (
            *id,
            files[index].as_ref().ok().map(|file| file.digest),
            ["x", "y", "width", "height"].map(|key| node.string(key)),
        )
    };
    let digest = Digest::of(Vec::from_iter(uses.iter().map(source)));
    if let Some(known) = context.atlases.get(digest) {
        return Ok(Some(known));
    }
    let pictures: Vec<_> = files.into_par_iter().map(|file| file?.decode()).collect();
    let wanted = uses.len();
    let found = |(&id, node, index): (&u32, _, usize)| {
        Some((id, node, pictures[index].as_ref().map_err(|lack| lacks.insert(Some(id), lack.clone())).ok()?))
    };
    let cut = |(id, node, from): (u32, &Node<'_>, &RgbaImage)| {
        let [x, y] = node.pair(["x", "y"], 0.0)?.as_uvec2().to_array();
        let side = |key, whole| Result::<_>::Ok(node.count(key)?.filter(|&side| side > 0).unwrap_or(whole));
        let width = side("width", from.width())?;
        let height = side("height", from.height())?;
        if x + width > from.width() || y + height > from.height() {
            return Err(node.error(format!("tile {id} leaves its {}x{} image", from.width(), from.height())));
        }
        context.spend(width as usize * height as usize * 4).map_err(|error| node.error(error))?;
        Ok((id.to_string(), picture::part(from, [x, y, width, height])))
    };
    let parts = uses.into_iter().filter_map(found).map(cut);
    let parts = Vec::from_iter(parts.filter_map(|part| root.place.file.or_leave_out("the tile", part)));
    if parts.is_empty() {
        return Ok(None);
    }
    let is_complete = parts.len() == wanted;
    let packed = SharedAtlas::new(digest, Atlas::pack(parts).map_err(|error| root.error(error))?);
    // A collection with faults is read anew each time, so that each map is told of them.
    if is_complete {
        context.atlases.insert(&packed);
    }
    Ok(Some(packed))
}

fn animation(
    id: u32,
    tile: &Node<'_>,
    atlas: &Atlas,
    lacks: &mut BTreeMap<Option<u32>, DeferredError>,
) -> Option<Animation> {
    let frames = tile
        .elements(&["animation"])
        .next()
        .map_or_else(|| tile.list(&[], "animation"), |list| list.list(&["frame"], ""));
    let frames = tile.or_ignore(frames.map(Some))?;
    let mut animation =
        Animation { name: id.to_string(), frames: Vec::new(), direction: Direction::Forward, plays: None };
    let size = |id: u32| atlas.find(&id.to_string()).map(|index| (index, atlas.regions[index].size()));
    for frame in frames {
        let counts = frame.place.file.or_leave_out("the frame", frame.counts(["tileid", "duration"]));
        let Some([shown, milliseconds]) = counts else { continue };
        if let Some(lack) = lacks.get(&Some(shown)).cloned() {
            lacks.entry(Some(id)).or_insert(lack);
        }
        let (Some((index, shown_size)), Some((_, own_size))) = (size(shown), size(id)) else {
            frame.place.warn(format!("a frame of tile {id} is left out: it or tile {shown} has no image"));
            continue;
        };
        if shown_size != own_size {
            frame
                .place
                .warn(format!("a frame of tile {id} has another size, and is centred on it rather than stretched"));
        }
        animation.frames.push((index, milliseconds.clamp(1, 3_600_000) as f32 / 1000.0));
        // Tiled stays on a frame that has no duration.
        if milliseconds == 0 {
            animation.plays = Some(1);
            break;
        }
    }
    Some(animation).filter(|animation| !animation.frames.is_empty())
}

fn read(root: &Node<'_>) -> Result<(Tileset, Option<MapAtlas>)> {
    let numbered = |ListEntry { key, node }| match key.and_then(|key| key.parse().ok()) {
        // Before Tiled 1.2, the number is the key.
        Some(id) => Ok((id, node?)),
        None => node.and_then(|node| node.counts(["id"]).map(|[id]| (id, node))),
    };
    let file = root.place.file;
    let entries = file.or_leave_out("it", root.entries(&["tile"], "tiles")).unwrap_or_default();
    let nodes: BTreeMap<u32, _> =
        entries.into_iter().filter_map(|entry| file.or_leave_out("the tile's entry", numbered(entry))).collect();
    let mut lacks = BTreeMap::new();
    let images = match ImageElement::of(root) {
        Some(image) => {
            let margin = root.count("margin")?.unwrap_or(0);
            let spacing = root.count("spacing")?.unwrap_or(0);
            let grid = Grid { cell: root.counts(["tilewidth", "tileheight"])?, margin, spacing };
            image.open().and_then(|file| file.atlas(Some(grid))).map_err(|lack| lacks.insert(None, lack)).ok()
        }
        None => collection(root, &nodes, &mut lacks)?,
    };
    let mut atlas = images.map(MapAtlas::new);
    let mut tiles = BTreeMap::new();
    for (&id, node) in &nodes {
        if let Some(atlas) = &mut atlas {
            let animation = animation(id, node, &atlas.images.atlas, &mut lacks);
            atlas.animations.extend(animation);
        }
        let objects = node.optional_child("objectgroup", super::draft::shapes).unwrap_or_default();
        let data = TileData {
            class: values::class(node).unwrap_or_default(),
            properties: values::optional_properties(node),
            objects,
        };
        tiles.extend((data != TileData::default()).then_some((id, data)));
    }
    let old: Option<BTreeMap<u32, _>> = root.optional("tileproperties", "properties by tile");
    for (id, properties) in old.unwrap_or_default() {
        tiles.entry(id).or_insert_with(TileData::default).properties = properties;
    }

    let names =
        ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright", "unspecified"];
    let alignments: [_; 10] =
        std::array::from_fn(|i| (names[i], (i < 9).then(|| Vec2::new((i % 3) as f32, (i / 3) as f32) / 2.0)));
    let fill_modes = [("stretch", false), ("preserve-aspect-fit", true)];
    let tileset = Tileset {
        name: root.string("name"),
        properties: values::optional_properties(root),
        tiles,
        lacks,
        offset: root.optional_child("tileoffset", |offset| offset.pair(["x", "y"], 0.0)).unwrap_or_default().as_vec2(),
        fills_cell: root.or_ignore(root.choice("tilerendersize", &[("tile", false), ("grid", true)])) == Some(true),
        keeps_aspect: root.or_ignore(root.choice("fillmode", &fill_modes)) == Some(true),
        alignment: root.or_ignore(root.choice("objectalignment", &alignments)).flatten(),
        ..Tileset::default()
    };
    Ok((tileset, atlas))
}
