//! The CPU's side of plain instancing: one sheet of images, and one record a sprite, in drawing order.

use bytemuck::{Pod, Zeroable};
use std::collections::BTreeSet;
use throng::glam::UVec2;
use throng::{Color, GroupId, ImageId, Order, Result, RgbaImage, Scene, Vec2};

/// One sprite, as the vertex shader reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    position: Vec2,
    size: Vec2,
    rotation: f32,
    tint: Color,
    /// The left, top, width and height in the sheet.
    rect: [u16; 4],
}

/// Where an image lies in the sheet.
struct SheetImage {
    id: ImageId,
    /// The left, top, width and height.
    rect: [u16; 4],
}

/// Turns a scene into instances. It handles only what the standard scenes use: one group, and sprites with a centred
/// pivot and alpha blending.
pub struct Instances {
    group: GroupId,
    /// The sheet's images, sorted by id.
    images: Vec<SheetImage>,
    unsorted: Vec<Instance>,
    /// For each instance, its sort key in the high half and its index into `unsorted` in the low one.
    keys: Vec<u64>,
    /// The other buffer of the radix sort.
    spare_keys: Vec<u64>,
}

impl Instances {
    /// Packs the scene's images into a sheet, and returns that too. Each image's edge is repeated once, so that
    /// filtering stays inside the image.
    pub fn new(scene: &Scene) -> Result<(Self, RgbaImage)> {
        const WIDTH: u32 = 4096;
        let group = scene.groups()[0];
        let ids: BTreeSet<_> = scene.sprites(group)?.map(|sprite| sprite.image).collect();
        let mut placed = Vec::new();
        let mut pen = UVec2::ZERO;
        let mut extent = UVec2::ONE;
        for id in ids {
            let texels = scene.image_texels(id)?;
            if pen.x + texels.width() + 2 > WIDTH {
                pen = UVec2::new(0, extent.y);
            }
            let rect = [pen.x + 1, pen.y + 1, texels.width(), texels.height()];
            pen.x += texels.width() + 2;
            extent = extent.max(UVec2::new(pen.x, pen.y + texels.height() + 2));
            placed.push((id, rect, texels));
        }
        let mut sheet = RgbaImage::new(extent.x, extent.y);
        for (_, [left, top, width, height], texels) in &placed {
            for (x, y) in (0..height + 2).flat_map(|y| (0..width + 2).map(move |x| (x, y))) {
                sheet[(left + x - 1, top + y - 1)] = texels[(x.clamp(1, *width) - 1, y.clamp(1, *height) - 1)];
            }
        }
        let images =
            placed.iter().map(|&(id, rect, _)| SheetImage { id, rect: rect.map(|value| value as u16) }).collect();
        Ok((Self { group, images, unsorted: Vec::new(), keys: Vec::new(), spare_keys: Vec::new() }, sheet))
    }

    /// Writes every sprite, back to front.
    pub fn write(&mut self, scene: &Scene, out: &mut [Instance]) -> Result<()> {
        let instances = scene.sprites(self.group)?.map(|sprite| {
            // In a small scene, an image that no sprite showed at first is not in the sheet, and its neighbour is drawn.
            let index = self.images.partition_point(|image| image.id < sprite.image).min(self.images.len() - 1);
            let rect @ [_, _, width, height] = self.images[index].rect;
            let size = sprite.scale * Vec2::new(width.into(), height.into());
            Instance { position: sprite.position, size, rotation: sprite.rotation, tint: sprite.tint, rect }
        });
        if scene.group(self.group)?.order == Order::Creation {
            out.iter_mut().zip(instances).for_each(|(out, instance)| *out = instance);
            return Ok(());
        }
        self.unsorted.clear();
        self.unsorted.extend(instances);
        self.sort_by_y();
        out.iter_mut().zip(&self.keys).for_each(|(out, &key)| *out = self.unsorted[key as u32 as usize]);
        Ok(())
    }

    /// Fills `keys`, and sorts them with a stable radix sort in three passes of 11 bits.
    fn sort_by_y(&mut self) {
        let ordered = |y: f32| y.to_bits() ^ if y.is_sign_negative() { u32::MAX } else { 1 << 31 };
        self.keys.clear();
        self.keys.extend(
            (0..).zip(&self.unsorted).map(|(index, sprite)| u64::from(ordered(sprite.position.y)) << 32 | index),
        );
        self.spare_keys.resize(self.unsorted.len(), 0);
        for shift in [32, 43, 54] {
            let Self { keys: from, spare_keys: to, .. } = self;
            let digit = |key: u64| (key >> shift) as usize % 2048;
            let mut next = [0; 2048];
            from.iter().for_each(|&key| next[digit(key)] += 1);
            next.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
            for &key in from.iter() {
                to[next[digit(key)]] = key;
                next[digit(key)] += 1;
            }
            std::mem::swap(from, to);
        }
    }
}
