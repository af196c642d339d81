//! The sprites that show an entity's tile.

use super::art::Art;
use super::schema::{Entity, EntityDefinition, TileMode};
use crate::formats::map::layer::Piece;
use crate::{Color, Sprite, Vec2};
use bytemuck::Zeroable;

pub fn alpha(opacity: f32) -> u8 {
    (opacity * 255.0).round() as u8
}

/// The sprites for an entity. Returns `None` unless it has a tile from a tileset that has a picture.
pub fn piece(entity: &Entity, definition: &EntityDefinition, art: &mut Art<'_>) -> Option<Piece> {
    let tile = entity.tile?;
    let sheet = art.by_uid.get(&tile.tileset_uid)?.sheet;
    let rect = [tile.x, tile.y, tile.w.max(1), tile.h.max(1)].map(u32::from);
    let size = Vec2::new(entity.width, entity.height);
    let own = Vec2::new(rect[2] as f32, rect[3] as f32);
    let tint = Color::WHITE.with_alpha(alpha(definition.tile_opacity.unwrap_or(1.0)));
    let sprite = Sprite::new(Zeroable::zeroed()).at(entity.px).pivot(entity.pivot).tint(tint);
    // What does not fit is cut off evenly around the pivot.
    let cropped = |scale: f32| {
        let kept = (size / (own * scale)).min(Vec2::ONE);
        let start = entity.pivot * (1.0 - kept);
        sprite.scale(scale).crop([start.x, start.y, start.x + kept.x, start.y + kept.y])
    };
    let sprite = match (definition.tile_render_mode, &definition.nine_slice_borders[..]) {
        (TileMode::NineSlice, &[top, right, bottom, left]) => {
            // LDtk repeats the edges and the middle, so each ninth is a sprite: where it starts and ends in the tile and entity.
            let thirds = |axis: usize, before: u16, after: u16| {
                let before = f32::from(before).min(own[axis]);
                let after = f32::from(after).min(own[axis] - before);
                let [from, to] = [own[axis], size[axis]].map(|side| [0.0, before, side - after, side]);
                (0..3)
                    .map(move |i| [from[i], from[i + 1] - from[i], to[i], to[i + 1] - to[i]])
                    .filter(|third| third[1].min(third[3]) > 0.0)
            };
            let ninths =
                thirds(1, top, bottom).flat_map(|down| thirds(0, left, right).map(move |across| [across, down]));
            let ninth = |[across, down]: [[f32; 4]; 2]| {
                let [from, part, to, covered] = [0, 1, 2, 3].map(|i| Vec2::new(across[i], down[i]));
                let part = [rect[0] + from.x as u32, rect[1] + from.y as u32, part.x as u32, part.y as u32];
                (
                    art.part(sheet, Some(part)),
                    sprite.pivot((entity.pivot * size - to) / covered).tiled(covered.to_array()),
                )
            };
            return Some(Piece::Images(ninths.map(ninth).collect()));
        }
        (TileMode::Stretch | TileMode::NineSlice, _) => sprite.scale_xy(size / own),
        (TileMode::FitInside, _) => sprite.scale((size / own).min_element()),
        (TileMode::Cover, _) => cropped((size / own).max_element().max(f32::MIN_POSITIVE)),
        (TileMode::FullSizeCropped, _) => cropped(1.0),
        (TileMode::FullSizeUncropped, _) => sprite,
        (TileMode::Repeat, _) => sprite.tiled(size.to_array()),
    };
    Some(Piece::Images(vec![(art.part(sheet, Some(rect)), sprite)]))
}
