//! Reads the JSON of every LDtk since 0.7. A wrong record is left out, and a wrong setting ignored, with a warning.

use super::schema::{
    Definitions, Entity, EntityDefinition, FieldInstance, GridValue, LayerDefinition, LayerInstance, LdtkLevel,
    Project, TileRect, TilesetDefinition, World,
};
use crate::formats::syntax;
use crate::formats::tree::Node;
use crate::{Color, Error, Result, Vec2, limits};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

const NUMBER: &str = "a number";
const WHOLE: &str = "a whole number";
const PIXELS: &str = "a number of pixels";
const PAIR: &str = "two numbers";
const FLAG: &str = "true or false";
const COLOR: &str = "a colour";
const TEXT: &str = "a text";

pub fn project(root: &Node<'_>) -> Result<Project> {
    let defs = definitions(&root.required_child("defs")?);
    let levels = |owner: &Node<'_>| owner.records("levels", "the level", |node| level(node, &defs));
    let world = |node: &Node<'_>| World {
        identifier: node.string("identifier"),
        world_layout: node.optional("worldLayout", TEXT),
        levels: levels(node),
    };
    let mut worlds = root.records("worlds", "the world", |node| Ok(world(node)));
    // A project with one world holds that world's members itself.
    if worlds.is_empty() {
        worlds.push(world(root));
    }
    Ok(Project { bg_color: root.optional("bgColor", COLOR), defs, worlds })
}

/// Parses a list of small values that may be very long. Only if that fails is it parsed entry by entry, and then
/// `stand_in` may replace each wrong one.
fn values<T: DeserializeOwned>(node: &Node<'_>, key: &str, mut stand_in: impl FnMut() -> Option<T>) -> Vec<T> {
    let file = node.place.file;
    let one = |raw: &RawValue| {
        let wrong =
            |cause| file.place_of(raw.get()).error(Error::damaged(cause).at(format!("an entry of `{key}` is wrong")));
        file.or_leave_out("it", syntax::from_json(raw.get()).map_err(wrong)).or_else(&mut stand_in)
    };
    node.json(key, "").map(Option::unwrap_or_default).unwrap_or_else(|_| {
        let entries: Option<Vec<&RawValue>> = file.or_leave_out("it", node.required(key, "a list"));
        entries.unwrap_or_default().into_iter().filter_map(one).collect()
    })
}

/// Parses a list as [`values`] does, and leaves out wrong entries.
fn list<T: DeserializeOwned>(node: &Node<'_>, key: &str) -> Vec<T> {
    values(node, key, || None)
}

fn definitions(node: &Node<'_>) -> Definitions {
    Definitions {
        layers: node.records("layers", "the layer's definition", layer_definition),
        entities: node.records("entities", "the entity's definition", entity_definition),
        tilesets: node.records("tilesets", "the tileset", tileset),
    }
}

fn layer_definition(node: &Node<'_>) -> Result<LayerDefinition> {
    // Before LDtk 0.8, values had no number, and counted from the first.
    let mut position = 0;
    let grid_value = |node: &Node<'_>| {
        position += 1;
        Ok(GridValue { value: node.json("value", WHOLE)?.unwrap_or(position), color: node.required("color", COLOR)? })
    };
    Ok(LayerDefinition {
        uid: node.required("uid", WHOLE)?,
        parallax_factor_x: node.optional("parallaxFactorX", NUMBER).unwrap_or(0.0),
        parallax_factor_y: node.optional("parallaxFactorY", NUMBER).unwrap_or(0.0),
        parallax_scaling: node.optional("parallaxScaling", FLAG).unwrap_or(false),
        tile_pivot_x: node.optional("tilePivotX", NUMBER).unwrap_or(0.0),
        tile_pivot_y: node.optional("tilePivotY", NUMBER).unwrap_or(0.0),
        int_grid_values: node.records("intGridValues", "the value's colour", grid_value),
    })
}

fn entity_definition(node: &Node<'_>) -> Result<EntityDefinition> {
    Ok(EntityDefinition {
        uid: node.required("uid", WHOLE)?,
        size: node.optional_pair(["width", "height"], 0.0).as_vec2(),
        tile_render_mode: node.optional("tileRenderMode", "a known mode").unwrap_or_default(),
        tile_opacity: node.optional("tileOpacity", NUMBER),
        nine_slice_borders: node.optional("nineSliceBorders", "a list of borders").unwrap_or_default(),
    })
}

fn tileset(node: &Node<'_>) -> Result<TilesetDefinition> {
    Ok(TilesetDefinition {
        uid: node.required("uid", WHOLE)?,
        identifier: node.string("identifier"),
        rel_path: node.json("relPath", TEXT)?,
        px_wid: node.required("pxWid", PIXELS)?,
        px_hei: node.required("pxHei", PIXELS)?,
        tile_grid_size: node.required("tileGridSize", PIXELS)?,
        spacing: node.json("spacing", PIXELS)?.unwrap_or(0),
        padding: node.json("padding", PIXELS)?.unwrap_or(0),
        custom_data: list(node, "customData"),
        enum_tags: list(node, "enumTags"),
    })
}

/// A level in a project, or the root of its own file.
pub fn level(node: &Node<'_>, defs: &Definitions) -> Result<LdtkLevel> {
    let layers = |_| node.records("layerInstances", "the layer", |node| layer(node, defs));
    Ok(LdtkLevel {
        identifier: node.string("identifier"),
        world_x: node.optional("worldX", WHOLE).unwrap_or(0),
        world_y: node.optional("worldY", WHOLE).unwrap_or(0),
        world_depth: node.optional("worldDepth", WHOLE).unwrap_or(0),
        px_wid: node.required("pxWid", PIXELS)?,
        px_hei: node.required("pxHei", PIXELS)?,
        color: node.optional("__bgColor", COLOR).unwrap_or(Color::TRANSPARENT),
        bg_rel_path: node.optional("bgRelPath", TEXT),
        bg_pos: node.optional("bgPos", TEXT),
        bg_pivot_x: node.optional("bgPivotX", NUMBER).unwrap_or(0.0),
        bg_pivot_y: node.optional("bgPivotY", NUMBER).unwrap_or(0.0),
        placing: node.optional("__bgPos", "a background's place"),
        external_rel_path: node.optional("externalRelPath", TEXT),
        field_instances: fields(node),
        layer_instances: node.raw("layerInstances").map(layers),
    })
}

fn fields(owner: &Node<'_>) -> Vec<FieldInstance> {
    owner.records("fieldInstances", "the field", |node| {
        let name = node.required("__identifier", TEXT)?;
        Ok(FieldInstance { name, value: node.json("__value", "a value")?.unwrap_or_default() })
    })
}

fn layer(node: &Node<'_>, defs: &Definitions) -> Result<LayerInstance> {
    let columns = node.required("__cWid", WHOLE)?;
    let offset = node.optional_pair(["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0).as_vec2();
    Ok(LayerInstance {
        name: node.string("__identifier"),
        kind: node.string("__type"),
        columns,
        grid: node.required("__gridSize", PIXELS)?,
        opacity: node.optional("__opacity", NUMBER).unwrap_or(1.0),
        offset_x: offset.x,
        offset_y: offset.y,
        tileset: node.json("__tilesetDefUid", WHOLE)?,
        layer_def_uid: node.optional("layerDefUid", WHOLE),
        visible: node.optional("visible", FLAG),
        int_grid_csv: match node.raw("intGridCsv") {
            Some(_) => values(node, "intGridCsv", || Some(0)),
            None => sparse_int_grid(node, columns)?,
        },
        auto_layer_tiles: list(node, "autoLayerTiles"),
        grid_tiles: list(node, "gridTiles"),
        entity_instances: node.records("entityInstances", "the entity", |node| entity(node, defs)),
    })
}

/// Before LDtk 0.8, an IntGrid listed only its filled cells, and their values counted from 0.
fn sparse_int_grid(layer: &Node<'_>, columns: usize) -> Result<Vec<u32>> {
    #[derive(Deserialize)]
    struct Cell {
        #[serde(rename = "coordId")]
        index: usize,
        #[serde(rename = "v")]
        value: u16,
    }
    if layer.raw("intGrid").is_none() || layer.string("__type") != "IntGrid" {
        return Ok(Vec::new());
    }
    let count = columns.saturating_mul(layer.required("__cHei", WHOLE)?);
    let admitted = Error::check_limit("cells", count, limits::SPRITES)
        .and_then(|()| layer.place.file.context.spend(count * size_of::<u32>()));
    admitted.map_err(|error| layer.error(error))?;
    let mut grid = vec![0; count];
    for Cell { index, value } in list(layer, "intGrid") {
        match grid.get_mut(index) {
            Some(cell) => *cell = u32::from(value) + 1,
            None => layer.place.warn(format!("cell {index} of `intGrid` is left out: the layer has {count} cells")),
        }
    }
    Ok(grid)
}

fn entity(node: &Node<'_>, defs: &Definitions) -> Result<Entity> {
    let def_uid = node.optional("defUid", WHOLE);
    // Before LDtk 0.8, every entity had the size of its definition.
    let defined_size = defs.entities.iter().find(|one| Some(one.uid) == def_uid).map_or(Vec2::ZERO, |one| one.size);
    Ok(Entity {
        name: node.string("__identifier"),
        iid: node.string("iid"),
        def_uid,
        px: node.required("px", PAIR)?,
        width: node.optional("width", PIXELS).unwrap_or(defined_size.x),
        height: node.optional("height", PIXELS).unwrap_or(defined_size.y),
        pivot: node.optional("__pivot", PAIR).unwrap_or_default(),
        tile: node.optional_child("__tile", tile_rect),
        field_instances: fields(node),
    })
}

fn tile_rect(node: &Node<'_>) -> Result<TileRect> {
    let side = |key| node.required(key, PIXELS);
    // Before LDtk 1.0, the rectangle was a list.
    let [x, y, w, h] = match node.json("srcRect", "four numbers of pixels")? {
        Some(rect) => rect,
        None => [side("x")?, side("y")?, side("w")?, side("h")?],
    };
    Ok(TileRect { tileset_uid: node.required("tilesetUid", WHOLE)?, x, y, w, h })
}
