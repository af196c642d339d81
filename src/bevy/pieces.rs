//! The rectangles that a sprite of Bevy's is drawn as, by Bevy's own rules. All here has y up, except for texels.

use super::ThrongSprite;
use crate::{Error, Result};
use bevy_math::{BVec2, Rect, Vec2};
use bevy_sprite::{SliceScaleMode, SpriteImageMode, SpriteScalingMode, TextureSlice};

/// The most tiles that one sprite may be cut into.
const MOST_TILES: f32 = 1_000_000.0;

/// One rectangle of a sprite.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The part of the image that it shows.
    pub texels: Rect,
    pub size: Vec2,
    /// Where the entity's origin lies, as a fraction of `size` from the top left.
    pub origin: Vec2,
}

/// What a sprite's assets say of it.
#[derive(Clone, Copy)]
pub struct Measures {
    pub image_size: Vec2,
    /// The size of its layout, if it has one.
    pub layout_size: Option<Vec2>,
    /// Its frame of that layout, if there is such a frame.
    pub frame: Option<Rect>,
}

/// Adds a sprite's pieces to a list. Those without an area are left out.
pub fn cut(sprite: &ThrongSprite, anchor: Vec2, measures: Measures, pieces: &mut Vec<Piece>) -> Result<()> {
    match slices(sprite, measures)? {
        Some(slices) => {
            let shift = anchor * sprite.custom_size.or(sprite.rect.map(|rect| rect.size())).unwrap_or_default();
            let mirror = Vec2::select(flips(sprite), Vec2::NEG_ONE, Vec2::ONE);
            pieces.extend(slices.into_iter().map(|slice| Piece {
                texels: slice.texture_rect,
                size: slice.draw_size,
                origin: from_top_left((shift - slice.offset * mirror) / slice.draw_size + 0.5),
            }));
        }
        None => pieces.push(whole(sprite, anchor, measures)),
    }
    pieces.retain(|piece| piece.size.cmpne(Vec2::ZERO).all() && piece.texels.size().cmpgt(Vec2::ZERO).all());
    Ok(())
}

fn flips(sprite: &ThrongSprite) -> BVec2 {
    BVec2::new(sprite.flip_x, sprite.flip_y)
}

/// Converts a fraction of a size from the bottom left.
fn from_top_left(fraction: Vec2) -> Vec2 {
    Vec2::new(fraction.x, 1.0 - fraction.y)
}

/// The one piece of a sprite that is not sliced.
fn whole(sprite: &ThrongSprite, anchor: Vec2, measures: Measures) -> Piece {
    let within = measures.frame.unwrap_or(Rect { min: Vec2::ZERO, max: measures.image_size });
    let texels = sprite.rect.map_or(within, |rect| Rect { min: within.min + rect.min, max: within.min + rect.max });
    let size = sprite.custom_size.unwrap_or(texels.size());
    let plain = Piece { texels, size, origin: from_top_left(anchor + 0.5) };
    let Some(mode) = sprite.image_mode.scale() else { return plain };

    use SpriteScalingMode::*;
    let ratios = size / texels.size();
    // This runs from 0 at the left and top to 1 at the right and bottom.
    let alignment = match mode {
        FillStart | FitStart => 0.0,
        FillCenter | FitCenter => 0.5,
        FillEnd | FitEnd => 1.0,
    };
    if matches!(mode, FillStart | FillCenter | FillEnd) {
        let kept = (size / ratios.max_element()).min(texels.size());
        let alignment = Vec2::select(flips(sprite), Vec2::splat(1.0 - alignment), Vec2::splat(alignment));
        let min = texels.min + (texels.size() - kept) * alignment;
        return Piece { texels: Rect { min, max: min + kept }, ..plain };
    }
    let fitted = texels.size() * ratios.min_element();
    // Bevy aligns a fitted image by applying the anchor to a size that is greater or less by the spare room.
    let anchored_size = fitted + (size - fitted) * Vec2::new(1.0, -1.0) * (1.0 - 2.0 * alignment);
    Piece { texels, size: fitted, origin: from_top_left((anchor + 0.5) * anchored_size / fitted) }
}

/// The slices of a sprite that is sliced or tiled, unless it lacks its frame.
fn slices(sprite: &ThrongSprite, measures: Measures) -> Result<Option<Vec<TextureSlice>>> {
    let whole_image = Rect { min: Vec2::ZERO, max: measures.image_size };
    let texels = if sprite.texture_atlas.is_some() { measures.frame } else { sprite.rect.or(Some(whole_image)) };
    let Some(texels) = texels else { return Ok(None) };
    Ok(match &sprite.image_mode {
        SpriteImageMode::Auto | SpriteImageMode::Scale(_) => None,
        SpriteImageMode::Sliced(slicer) => {
            let middle = texels.size() - slicer.border.min_inset - slicer.border.max_inset;
            for mode in [slicer.center_scale_mode, slicer.sides_scale_mode] {
                if let SliceScaleMode::Tile { stretch_value } = mode {
                    check_tiles(sprite.custom_size.unwrap_or(texels.size()), middle * stretch_value, BVec2::TRUE)?;
                }
            }
            Some(slicer.compute_slices(texels, sprite.custom_size))
        }
        &SpriteImageMode::Tiled { tile_x, tile_y, stretch_value } => {
            let draw_size = sprite.custom_size.or(measures.layout_size).unwrap_or(measures.image_size);
            check_tiles(draw_size, texels.size() * stretch_value, BVec2::new(tile_x, tile_y))?;
            let slice = TextureSlice { texture_rect: texels, draw_size, offset: Vec2::ZERO };
            Some(slice.tiled(stretch_value, (tile_x, tile_y)))
        }
    })
}

/// Fails if tiling a size along these axes would take too many tiles, or never end.
fn check_tiles(size: Vec2, tile: Vec2, axes: BVec2) -> Result<()> {
    let counts = Vec2::select(axes, (size / tile.max(Vec2::ONE)).max(Vec2::ONE), Vec2::ONE);
    if size.is_finite() && counts.element_product() <= MOST_TILES {
        return Ok(());
    }
    Err(Error::Value(format!("tiles of {tile} cannot cover {size}: a sprite may have {MOST_TILES} of them")))
}
