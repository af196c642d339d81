//! The CPU's side of plain instancing: one sheet of images, and one record a sprite, in drawing order.

use bytemuck::{Pod, Zeroable};
use std::collections::BTreeSet;
use throng::{Color, GroupId, ImageId, Order, Result, RgbaImage, Scene, Vec2};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    position: Vec2,
    size: Vec2,
    rotation: f32,
    tint: Color,
    /// Left, top, width and height in the sheet.
    rect: [u16; 4],
}

/// Knows what the built-in scenes use: one group, and sprites with a centred pivot and alpha blending.
pub struct Instances {
    group: GroupId,
    /// Sorted by id.
    rects: Vec<(ImageId, [u16; 4])>,
    unsorted: Vec<Instance>,
    /// A key in the high half and an index in the low one.
    keys: [Vec<u64>; 2],
}

impl Instances {
    /// Also returns the sheet, in which each image's edge is repeated once so that filtering stays inside it.
    pub fn new(scene: &Scene) -> Result<(Self, RgbaImage)> {
        const WIDTH: u32 = 4096;
        let group = scene.groups()[0];
        let ids: BTreeSet<_> = scene.sprites(group)?.map(|sprite| sprite.image).collect();
        let (mut placed, mut pen, mut extent) = (Vec::new(), [0, 0], [1, 1]);
        for id in ids {
            let texels = scene.image_texels(id)?;
            if pen[0] + texels.width() + 2 > WIDTH {
                pen = [0, extent[1]];
            }
            let rect = [pen[0] + 1, pen[1] + 1, texels.width(), texels.height()];
            pen[0] += texels.width() + 2;
            extent = [extent[0].max(pen[0]), extent[1].max(pen[1] + texels.height() + 2)];
            placed.push((id, rect, texels));
        }
        let mut sheet = RgbaImage::new(extent[0], extent[1]);
        for (_, [left, top, width, height], texels) in &placed {
            for (x, y) in (0..height + 2).flat_map(|y| (0..width + 2).map(move |x| (x, y))) {
                sheet[(left + x - 1, top + y - 1)] = texels[(x.clamp(1, *width) - 1, y.clamp(1, *height) - 1)];
            }
        }
        let rects = placed.iter().map(|&(id, rect, _)| (id, rect.map(|value| value as u16))).collect();
        Ok((Self { group, rects, unsorted: Vec::new(), keys: Default::default() }, sheet))
    }

    /// Writes every sprite, back to front.
    pub fn write(&mut self, scene: &Scene, out: &mut [Instance]) -> Result<()> {
        let instances = scene.sprites(self.group)?.map(|sprite| {
            // In a small scene, an image that no sprite showed at first is not in the sheet, and its neighbour is drawn.
            let rect = self.rects[self.rects.partition_point(|&(id, _)| id < sprite.image).min(self.rects.len() - 1)].1;
            let size = sprite.scale * Vec2::new(rect[2].into(), rect[3].into());
            Instance { position: sprite.position, size, rotation: sprite.rotation, tint: sprite.tint, rect }
        });
        if scene.group(self.group)?.order == Order::Creation {
            out.iter_mut().zip(instances).for_each(|(out, instance)| *out = instance);
            return Ok(());
        }
        self.unsorted.clear();
        self.unsorted.extend(instances);
        self.sort_by_y();
        out.iter_mut().zip(&self.keys[0]).for_each(|(out, &key)| *out = self.unsorted[key as u32 as usize]);
        Ok(())
    }

    /// A stable radix sort in three passes of 11 bits.
    fn sort_by_y(&mut self) {
        let ordered = |y: f32| y.to_bits() ^ if y.is_sign_negative() { u32::MAX } else { 1 << 31 };
        self.keys[0].clear();
        self.keys[0].extend(
            (0..).zip(&self.unsorted).map(|(index, sprite)| u64::from(ordered(sprite.position.y)) << 32 | index),
        );
        self.keys[1].resize(self.unsorted.len(), 0);
        for shift in [32, 43, 54] {
            let [from, to] = &mut self.keys;
            let digit = |key: u64| (key >> shift) as usize % 2048;
            let mut next = [0; 2048];
            from.iter().for_each(|&key| next[digit(key)] += 1);
            next.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
            for &key in from.iter() {
                to[next[digit(key)]] = key;
                next[digit(key)] += 1;
            }
            self.keys.reverse();
        }
    }
}
