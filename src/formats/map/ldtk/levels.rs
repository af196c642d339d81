//! Turns a project's levels into layers.

use super::art::Art;
use super::entities::{self, alpha};
use super::schema::{self, Definitions, EntityDefinition, FieldInstance, LayerDefinition};
use crate::formats::file::File;
use crate::formats::map::cells::{Cells, Nudge, Placed};
use crate::formats::map::lattice::Lattice;
use crate::formats::map::layer::{GroupSettings, IntGrid, Layer, LayerPiece, Level, Piece};
use crate::formats::map::object::{Object, Properties};
use crate::formats::map::tile::Tile;
use crate::{Affine2, Color, Error, Group, Result, Sprite, Tiling, Vec2, limits};
use bytemuck::Zeroable;
use glam::{DVec2, IVec2};
use std::collections::{BTreeMap, BTreeSet};

pub struct Builder<'a> {
    file: &'a File<'a>,
    definitions: &'a Definitions,
    art: Art<'a>,
    levels: Vec<Level>,
    layers: Vec<Layer>,
    /// For each reason, the names of what is not drawn.
    left_out: BTreeMap<&'static str, BTreeSet<String>>,
}

fn properties(fields: Vec<FieldInstance>) -> Properties {
    fields.into_iter().map(|field| (field.name, field.value)).collect()
}

/// A layer's group without parallax, and with it. `clip` cuts it to its level.
fn groups(layer: &schema::LayerInstance, definition: &LayerDefinition, level: &Level, clip: bool) -> GroupSettings {
    let size = level.size.as_vec2();
    let offset = Vec2::new(layer.offset_x, layer.offset_y);
    let around = |origin: Vec2, scale: f32| Group {
        origin: level.corner + origin.as_dvec2(),
        transform: Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, offset * scale - origin),
        clip: clip.then_some([-origin.x, -origin.y, size.x * scale - origin.x, size.y * scale - origin.y]),
        ..Group::new().tint(Color::WHITE.with_alpha(alpha(layer.opacity))).visible(layer.visible != Some(false))
    };
    let parallax = 1.0 - Vec2::new(definition.parallax_factor_x, definition.parallax_factor_y);
    let moving = if definition.parallax_scaling || parallax == Vec2::ONE {
        around(Vec2::ZERO, parallax.x.max(0.01))
    } else {
        around(size / 2.0, 1.0)
    };
    GroupSettings { still: around(Vec2::ZERO, 1.0), with_parallax: moving.parallax(parallax) }
}

impl<'a> Builder<'a> {
    pub fn new(file: &'a File<'a>, definitions: &'a Definitions, art: Art<'a>) -> Self {
        Self { file, definitions, art, levels: Vec::new(), layers: Vec::new(), left_out: BTreeMap::new() }
    }

    fn leave_out(&mut self, reason: &'static str, name: &str) {
        self.left_out.entry(reason).or_default().insert(name.into());
    }

    pub fn finish(self) -> (Vec<Level>, Vec<Layer>, Art<'a>) {
        for (reason, names) in &self.left_out {
            self.file.warn(format!("{reason}: {:?}", Vec::from_iter(names)));
        }
        (self.levels, self.layers, self.art)
    }

    pub fn level(&mut self, world: String, corner: DVec2, mut from: schema::LdtkLevel) -> Result<()> {
        let size = DVec2::new(from.px_wid.into(), from.px_hei.into());
        let properties = properties(std::mem::take(&mut from.field_instances));
        let level = Level { name: from.identifier.clone(), world, corner, size, properties };
        let first = self.layers.len();
        let background = self.background(&from, &level);
        self.layers.push(background);
        let layers = from.layer_instances.unwrap_or_default();
        let has_tiles = layers.iter().any(|layer| layer.grid_tiles.len() + layer.auto_layer_tiles.len() > 0);
        for layer in layers.into_iter().rev() {
            let layer = self.layer(layer, &level, has_tiles);
            self.layers.push(layer);
        }
        Error::check_limit("groups", self.layers.len(), limits::GROUPS).map_err(|error| self.file.error(error))?;
        for layer in &mut self.layers[first..] {
            layer.level = self.levels.len();
        }
        self.levels.push(level);
        Ok(())
    }

    fn background(&mut self, from: &schema::LdtkLevel, level: &Level) -> Layer {
        let sprite = Sprite::new(Zeroable::zeroed()).pivot(Vec2::ZERO);
        let size = level.size.as_vec2();
        let mut sprites = vec![(self.art.part(0, None), sprite.scale_xy(size).tint(from.color))];
        if let Some((&sheet, placing)) =
            from.bg_rel_path.as_ref().and_then(|path| self.art.backgrounds.get(path)).zip(from.placing.as_ref())
        {
            let whole = self.art.size(sheet);
            let [x, y, width, height] = placing.crop_rect;
            let start = Vec2::new(x, y);
            let kept = Vec2::new(width, height);
            // The editor shows whole texels of the part, and begins with the fraction.
            let [start, end] = [start, start + kept.floor()].map(|edge| edge / whole);
            let sprite = sprite.crop([start.x, start.y, end.x, end.y]);
            let sprite = match from.bg_pos.as_deref() {
                Some("Repeat") => sprite.tiled(
                    Tiling::new(size).offset(((size - kept) * Vec2::new(from.bg_pivot_x, from.bg_pivot_y)).floor()),
                ),
                _ => sprite.at(placing.top_left_px).scale_xy(placing.scale),
            };
            sprites.push((self.art.part(sheet, None), sprite));
        }
        let still = Group::new().origin(level.corner);
        let mut layer = Layer::new("background".into(), GroupSettings { still, with_parallax: still });
        layer.pieces.push(LayerPiece { object: None, piece: Piece::Images(sprites) });
        layer
    }

    /// A layer's tiles, and whether any reaches past its level.
    fn cells(&mut self, from: &schema::LayerInstance, definition: &LayerDefinition, level: &Level) -> (Cells, bool) {
        let grid = i32::from(from.grid.get());
        let loaded = from.tileset.and_then(|uid| self.art.by_uid.get(&uid).copied());
        let anchor = DVec2::new(definition.tile_pivot_x, definition.tile_pivot_y);
        let mut placed = Vec::new();
        let mut nudges = Vec::new();
        let mut overflows = false;
        for tile in from.auto_layer_tiles.iter().chain(&from.grid_tiles) {
            let Some(loaded) = loaded.filter(|loaded| tile.t < loaded.tiles) else {
                self.leave_out("tiles that no tileset has a picture for are left out of the layers", &from.name);
                continue;
            };
            let at = IVec2::from(tile.px);
            let flips = [tile.f & 1 != 0, tile.f & 2 != 0];
            let spare = grid as f32 - loaded.tile_side;
            let cell = at.saturating_add(IVec2::splat(grid / 2)).div_euclid(IVec2::splat(grid));
            // A tile of another size is mirrored within its cell.
            let mirrored = Vec2::select(flips.into(), (1.0 - 2.0 * anchor.as_vec2()) * spare, Vec2::ZERO);
            let corner = at.as_vec2() + anchor.as_vec2() * spare + mirrored + Vec2::new(from.offset_x, from.offset_y);
            overflows |= corner.min_element() < 0.0 || (corner + loaded.tile_side).cmpgt(level.size.as_vec2()).any();
            nudges.push(Nudge {
                offset: at.as_vec2() - cell.as_vec2() * grid as f32 + mirrored,
                alpha: alpha(tile.a.unwrap_or(1.0)),
            });
            placed.push(Placed {
                cell: cell.into(),
                tile: Some(Tile { flip_x: flips[0], flip_y: flips[1], ..Tile::new(loaded.index, tile.t) }),
            });
        }
        (
            Cells::free(
                Lattice { orientation: Lattice::PLAIN, cell: DVec2::splat(grid.into()), anchor },
                placed,
                nudges,
            ),
            overflows,
        )
    }

    /// An IntGrid's values in their colours, with a sprite for each run of equal ones.
    fn colors(&mut self, from: &schema::LayerInstance, definition: &LayerDefinition) -> Piece {
        let white = self.art.part(0, None);
        let grid = f32::from(from.grid.get());
        let mut sprites = Vec::new();
        for (row, values) in from.int_grid_csv.chunks(from.columns.max(1)).enumerate() {
            let mut column = 0;
            for run in values.chunk_by(PartialEq::eq) {
                let sprite =
                    Sprite::new(Zeroable::zeroed()).pivot(Vec2::ZERO).at(Vec2::new(column as f32, row as f32) * grid);
                let color = definition.int_grid_values.iter().find(|one| one.value == run[0] && run[0] != 0);
                sprites
                    .extend(color.map(|one| (white, sprite.scale_xy([run.len() as f32 * grid, grid]).tint(one.color))));
                column += run.len();
            }
        }
        Piece::Images(sprites)
    }

    fn layer(&mut self, from: schema::LayerInstance, level: &Level, has_tiles: bool) -> Layer {
        let Definitions { layers, entities, .. } = self.definitions;
        let plain = LayerDefinition::default();
        let definition = layers.iter().find(|layer| Some(layer.uid) == from.layer_def_uid).unwrap_or(&plain);
        let (cells, overflows) = self.cells(&from, definition, level);
        let mut layer = Layer::new(from.name.clone(), groups(&from, definition, level, overflows));
        let visible = layer.settings.still.visible;
        if from.tileset.is_none() && from.int_grid_csv.iter().any(|&value| value != 0) {
            layer.pieces.push(LayerPiece { object: None, piece: self.colors(&from, definition) });
            // In a level with tiles, a bare IntGrid is collision data or feeds rules, and LDtk exports no picture of it.
            if visible && has_tiles {
                layer.settings.still.visible = false;
                layer.settings.with_parallax.visible = false;
                self.leave_out("IntGrid layers without tiles are hidden", &from.name);
            }
        }
        layer.cells = (from.kind != "Entities").then_some(cells);
        layer.values = IntGrid { columns: from.columns, values: from.int_grid_csv };

        let plain = EntityDefinition::default();
        for entity in from.entity_instances {
            match entities::piece(
                &entity,
                entities.iter().find(|one| Some(one.uid) == entity.def_uid).unwrap_or(&plain),
                &mut self.art,
            ) {
                Some(piece) => layer.pieces.push(LayerPiece { object: Some(layer.objects.len()), piece }),
                None if !visible => {}
                None if entity.tile.is_some() => self.leave_out(
                    "entities whose tiles are LDtk's own icons, or have no picture, are not drawn",
                    &entity.name,
                ),
                None => self.leave_out("entities without tiles are data, and are not drawn", &entity.name),
            }
            layer.objects.push(Object {
                id: entity.iid,
                class: entity.name,
                position: entity.px,
                stored_position: entity.px,
                size: Vec2::new(entity.width, entity.height),
                pivot: entity.pivot,
                properties: properties(entity.field_instances),
                ..Object::default()
            });
        }
        layer
    }
}
