//! The parts of an LDtk project that are read, in the shape that the newest version gives them.

use crate::{Color, Vec2};
use serde::Deserialize;
use serde_json::Value;

pub struct Project {
    pub bg_color: Option<Color>,
    pub defs: Definitions,
    /// The world of a project that has only one has no identifier.
    pub worlds: Vec<World>,
}

pub struct World {
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: Vec<LdtkLevel>,
}

pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Default)]
pub struct LayerDefinition {
    pub uid: i64,
    pub parallax_factor_x: f32,
    pub parallax_factor_y: f32,
    pub parallax_scaling: bool,
    pub tile_pivot_x: f64,
    pub tile_pivot_y: f64,
    pub int_grid_values: Vec<GridValue>,
}

pub struct GridValue {
    pub value: u32,
    pub color: Color,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub enum TileMode {
    #[default]
    Stretch,
    Cover,
    FitInside,
    Repeat,
    #[serde(alias = "Crop")]
    FullSizeCropped,
    FullSizeUncropped,
    NineSlice,
}

#[derive(Default)]
pub struct EntityDefinition {
    pub uid: i64,
    pub size: Vec2,
    pub tile_render_mode: TileMode,
    pub tile_opacity: Option<f32>,
    /// The widths of the top, right, bottom and left borders.
    pub nine_slice_borders: Vec<u16>,
}

pub struct TilesetDefinition {
    pub uid: i64,
    pub identifier: String,
    pub rel_path: Option<String>,
    pub px_wid: u32,
    pub px_hei: u32,
    pub tile_grid_size: u16,
    pub spacing: u16,
    pub padding: u16,
    pub custom_data: Vec<CustomData>,
    pub enum_tags: Vec<EnumTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

pub struct LdtkLevel {
    pub identifier: String,
    pub world_x: i32,
    pub world_y: i32,
    pub world_depth: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    pub color: Color,
    pub bg_rel_path: Option<String>,
    pub bg_pos: Option<String>,
    pub bg_pivot_x: f32,
    pub bg_pivot_y: f32,
    pub placing: Option<Placing>,
    pub external_rel_path: Option<String>,
    pub field_instances: Vec<FieldInstance>,
    /// The level's layers, front to back. It is `None` if they are in a file of their own.
    pub layer_instances: Option<Vec<LayerInstance>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Placing {
    pub top_left_px: Vec2,
    pub scale: Vec2,
    pub crop_rect: [f32; 4],
}

pub struct FieldInstance {
    pub name: String,
    pub value: Value,
}

pub struct LayerInstance {
    pub name: String,
    pub kind: String,
    pub columns: usize,
    pub grid: std::num::NonZeroU16,
    pub opacity: f32,
    pub offset_x: f32,
    pub offset_y: f32,
    pub tileset: Option<i64>,
    pub layer_def_uid: Option<i64>,
    pub visible: Option<bool>,
    pub int_grid_csv: Vec<u32>,
    pub auto_layer_tiles: Vec<TileInstance>,
    pub grid_tiles: Vec<TileInstance>,
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub struct TileInstance {
    pub px: [i32; 2],
    /// Bit 0 mirrors x, and bit 1 y.
    #[serde(default)]
    pub f: u8,
    pub t: u32,
    pub a: Option<f32>,
}

pub struct Entity {
    pub name: String,
    pub iid: String,
    pub def_uid: Option<i64>,
    pub px: Vec2,
    pub width: f32,
    pub height: f32,
    pub pivot: Vec2,
    pub tile: Option<TileRect>,
    pub field_instances: Vec<FieldInstance>,
}

#[derive(Clone, Copy)]
pub struct TileRect {
    pub tileset_uid: i64,
    pub x: u16,
    pub y: u16,
    pub w: u16,
    pub h: u16,
}
