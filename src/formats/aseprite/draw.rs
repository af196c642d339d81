//! Flattens one frame's cels into a picture.

use super::{AsepriteFile, AsepriteFrame, AsepriteLayer, Cel, Encoding, blend};
use crate::Result;
use crate::formats::bytes::expand;
use crate::formats::file::File;
use glam::{I64Vec2, UVec2};
use image::RgbaImage;
use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;

impl AsepriteFile<'_> {
    /// Takes from the load's budget the memory for flattening this many frames: a canvas for each, and one for value_bytes
    /// level of isolated groups in the frames that are being drawn at once.
    pub fn spend(&self, file: &File<'_>, frames: usize) -> Result<()> {
        let apart = self.layers.iter().filter(|layer| layer.shown && layer.is_group && self.isolates_groups);
        let nested = apart.map(|group| usize::from(group.depth) + 1).max().unwrap_or(0);
        let UVec2 { x, y } = self.size;
        let canvases = frames + nested * frames.min(rayon::current_num_threads());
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

    /// Fails if parts of the file were left out, and no frame so far had a cel that could be drawn.
    pub fn check_usable(&self) -> Result<()> {
        self.file.check_usable(self.has_drawn_a_cel.load(Relaxed))
    }

    /// Draws the layers of an isolated group, or for `None`, those that are in no isolated group.
    fn flatten(&self, frame: &AsepriteFrame<'_>, group: Option<usize>) -> RgbaImage {
        let belongs = |layer: &AsepriteLayer| layer.shown && (!self.isolates_groups || layer.parent == group);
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

    fn draw(
        &self,
        canvas: &mut RgbaImage,
        frame: &AsepriteFrame<'_>,
        layer: &AsepriteLayer,
        cel: &Cel<'_>,
    ) -> Result<()> {
        let mut data = cel.data;
        let place = cel.data.place();
        let value_bytes = if let Encoding::Tiles { bytes, .. } = cel.encoding { bytes } else { self.pixel_bytes };
        let len = cel.size.element_product() as usize * value_bytes;
        let values = match cel.encoding {
            Encoding::Raw => Cow::Borrowed(data.take(len)?.rest),
            _ => expand(flate2::read::ZlibDecoder::new(data.rest), len).map_err(|error| place.error(error))?.into(),
        };
        let value =
            |at: UVec2| &values[(at.y as usize * cel.size.x as usize + at.x as usize) * value_bytes..][..value_bytes];
        let Encoding::Tiles { masks, .. } = cel.encoding else {
            self.paint(canvas, frame, layer, cel, cel.size, |at| Some(value(at)));
            return Ok(());
        };
        let tileset = self.tilesets.get(&layer.tileset).filter(|tileset| tileset.tile.min_element() > 0);
        let tileset = tileset.ok_or_else(|| place.error(format!("there is no tileset {}", layer.tileset)))?;
        self.paint(canvas, frame, layer, cel, cel.size * tileset.tile, |at| {
            let word = value(at / tileset.tile).iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
            let [index, flip_x, flip_y, diagonal] = masks.map(|mask| word & mask);
            let within = at % tileset.tile;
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

    /// Blends a cel of `size` pixels into the canvas. `pixel` gives a pixel's bytes as the file stores them.
    fn paint<'p>(
        &self,
        canvas: &mut RgbaImage,
        frame: &AsepriteFrame<'_>,
        layer: &AsepriteLayer,
        cel: &Cel<'_>,
        size: UVec2,
        pixel: impl Fn(UVec2) -> Option<&'p [u8]>,
    ) {
        let corner = I64Vec2::from(cel.corner);
        let opacity = blend::scaled(cel.opacity.into(), layer.opacity) as u8;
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
