//! Flattens one frame's cels into a picture.

use super::{AsepriteFile, Cel, Encoding, Frame, Layer, blend};
use crate::Result;
use crate::formats::bytes::expand;
use crate::formats::file::File;
use glam::{I64Vec2, UVec2};
use image::RgbaImage;
use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;

impl AsepriteFile<'_> {
    /// Takes from the load's budget what flattening this many frames needs: each, and its nested groups meanwhile.
    pub fn spend(&self, file: &File<'_>, frames: usize) -> Result<()> {
        let apart = self.layers.iter().filter(|layer| layer.shown && layer.is_group && self.isolates_groups);
        let nested = apart.map(|group| usize::from(group.depth) + 1).max().unwrap_or(0);
        let (UVec2 { x, y }, canvases) = (self.size, frames + nested * frames.min(rayon::current_num_threads()));
        let spent = file.context.spend(x as usize * y as usize * 4 * canvases);
        spent.map_err(|error| file.error(error.at(format!("{frames} frames of {x}x{y}, in groups {nested} deep"))))
    }

    /// The visible layers of a frame, in sRGB with straight alpha. A damaged cel is left out, with a warning.
    pub fn frame(&self, index: usize) -> RgbaImage {
        let flat = self.flatten(&self.frames[index], None);
        match &self.conversion {
            Some(conversion) => conversion.apply(flat.into()),
            None => flat,
        }
    }

    /// Fails if parts of it were left out, and the frames so far had nothing else to show.
    pub fn check_usable(&self) -> Result<()> {
        self.file.check_usable(self.has_drawn_a_cel.load(Relaxed))
    }

    /// What is in a group that is drawn apart, or else in no such group.
    fn flatten(&self, frame: &Frame<'_>, group: Option<usize>) -> RgbaImage {
        let belongs = |layer: &Layer| layer.shown && (!self.isolates_groups || layer.parent == group);
        let mut order: Vec<_> = self.layers.iter().enumerate().filter(|(_, layer)| belongs(layer)).collect();
        let z = |index: usize| frame.cels.get(&index).map_or(0, |cel| i64::from(cel.z));
        order.sort_by_key(|&(index, _)| (index as i64 + z(index), z(index)));

        let mut canvas = RgbaImage::new(self.size.x, self.size.y);
        for (index, layer) in order {
            if layer.is_group && self.isolates_groups {
                for (below, above) in canvas.pixels_mut().zip(self.flatten(frame, Some(index)).pixels()) {
                    below.0 = blend::blend(below.0, above.0, layer.mode, layer.opacity);
                }
            } else if let Some(cel) = frame.cels.get(&index) {
                let drawn = self.file.or_leave_out("the cel", self.draw(&mut canvas, frame, layer, cel));
                self.has_drawn_a_cel.fetch_or(drawn.is_some(), Relaxed);
            }
        }
        canvas
    }

    fn draw(&self, canvas: &mut RgbaImage, frame: &Frame<'_>, layer: &Layer, cel: &Cel<'_>) -> Result<()> {
        let (mut data, place) = (cel.data, cel.data.place());
        let each = if let Encoding::Tiles(bytes, _) = cel.encoding { bytes } else { self.pixel_bytes };
        let len = cel.size.element_product() as usize * each;
        let values = match cel.encoding {
            Encoding::Raw => Cow::Borrowed(data.take(len)?.rest),
            _ => expand(flate2::read::ZlibDecoder::new(data.rest), len).map_err(|error| place.error(error))?.into(),
        };
        let value = |at: UVec2| &values[(at.y as usize * cel.size.x as usize + at.x as usize) * each..][..each];
        let Encoding::Tiles(_, masks) = cel.encoding else {
            self.paint(canvas, frame, layer, cel, cel.size, |at| Some(value(at)));
            return Ok(());
        };
        let tileset = self.tilesets.get(&layer.tileset).filter(|tileset| tileset.tile.min_element() > 0);
        let tileset = tileset.ok_or_else(|| place.error(format!("there is no tileset {}", layer.tileset)))?;
        self.paint(canvas, frame, layer, cel, cel.size * tileset.tile, |at| {
            let word = value(at / tileset.tile).iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
            let ([index, flip_x, flip_y, diagonal], within) = (masks.map(|mask| word & mask), at % tileset.tile);
            let within = UVec2::select([flip_x != 0, flip_y != 0].into(), tileset.tile - 1 - within, within);
            let within = Some(if diagonal != 0 { UVec2::new(within.y, within.x) } else { within });
            let UVec2 { x, y } = within.filter(|within| within.cmplt(tileset.tile).all())?;
            let row = index as usize * tileset.tile.y as usize + y as usize;
            tileset
                .pixels
                .chunks(self.pixel_bytes)
                .nth(row.checked_mul(tileset.tile.x as usize)?.checked_add(x as usize)?)
        });
        Ok(())
    }

    /// Blends in a cel of this size in pixels, whose `pixel`s are as the file has them.
    fn paint<'p>(
        &self,
        canvas: &mut RgbaImage,
        frame: &Frame<'_>,
        layer: &Layer,
        cel: &Cel<'_>,
        size: UVec2,
        pixel: impl Fn(UVec2) -> Option<&'p [u8]>,
    ) {
        let (corner, opacity) = (I64Vec2::from(cel.corner), blend::scaled(cel.opacity.into(), layer.opacity) as u8);
        let [start, end] = [corner, corner + I64Vec2::from(size)].map(|at| at.clamp(I64Vec2::ZERO, self.size.into()));
        for y in start.y..end.y {
            for x in start.x..end.x {
                let color = match pixel((I64Vec2::new(x, y) - corner).as_uvec2()) {
                    Some(&[r, g, b, a]) => [r, g, b, a],
                    Some(&[grey, alpha]) => [grey, grey, grey, alpha],
                    Some(&[index]) if index != self.clear_index || layer.background => {
                        frame.palette[usize::from(index)]
                    }
                    _ => continue,
                };
                let below = &mut canvas[(x as u32, y as u32)].0;
                *below = blend::blend(*below, color, layer.mode, opacity);
            }
        }
    }
}
