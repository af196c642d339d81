//! Screen targets, which post effects draw the world into: what size each has, and where a pass shows it.

use super::feedback::Sampling;
use crate::Result;
use crate::scene::assets::images::ScreenTarget;
use crate::scene::{Blend, Camera, Fill, Group, GroupId, Pass, Projection, Scene, Sprite};
use glam::{Affine2, Vec2};

/// A sprite that shows a screen target, and that picks therefore look through.
pub struct ShownTarget {
    pub group: GroupId,
    /// The target's index in the texture table.
    pub texture: usize,
    /// Maps the pixels of the pass's viewport to the texels of the target.
    pub texels_from_pixels: Affine2,
    /// The top left and bottom right of the part of the target that the sprite shows, in texels.
    pub part: [Vec2; 2],
}

impl Scene {
    /// Gives each screen target the size at which it is shown: a pass's resolution, or else the screen's size. So the
    /// picture of a pixel-art camera is enlarged once, by the last pass, however many effects it goes through.
    pub(crate) fn size_screen_targets(&mut self, camera: &Camera, screen: [u32; 2]) -> Result<()> {
        let passes = std::mem::take(&mut self.passes);
        let result = (0..self.images.screen_targets().count()).try_for_each(|index| {
            let Some(target) = self.images.screen_targets().nth(index) else { return Ok(()) };
            let size = self.resolution_showing(target, &passes, camera).unwrap_or(screen);
            self.images.resize_target(target.atlas, size)
        });
        self.passes = passes;
        result
    }

    /// The resolution of the first pass that has one and shows a screen target. `camera` is the frame's camera.
    fn resolution_showing(&mut self, target: ScreenTarget, passes: &[Pass], camera: &Camera) -> Option<[u32; 2]> {
        let resolution = |pass: &Pass| pass.camera.unwrap_or(*camera).resolution.filter(|size| !size.contains(&0));
        passes.iter().find_map(|pass| {
            let size = resolution(pass)?;
            // A material reads a texture of any size alike, so it counts only if the target is also drawn at this size.
            let as_image = self.sampling_by(pass, target.texture)? == Sampling::AsImage;
            let draws_it =
                |pass: &&Pass| pass.target.is_some_and(|image| self.atlas_of(image).ok() == Some(target.atlas));
            (as_image || passes.iter().filter(draws_it).all(|pass| resolution(pass) == Some(size))).then_some(size)
        })
    }

    /// Where the pass at `index` shows screen targets through `camera`, front first. Sprites that only add to the
    /// picture or darken it, as a bloom or a light map does, are left out.
    pub(in crate::scene) fn shown_targets(&mut self, index: usize, camera: &Camera) -> Vec<ShownTarget> {
        let textures = Vec::from_iter(self.images.screen_targets().map(|target| target.texture));
        if textures.is_empty() {
            return Vec::new();
        }
        let selection = self.passes.get(index).map(|pass| pass.groups.clone()).unwrap_or_default();
        let mut groups = Vec::from_iter(selection.indices(self.groups.slab.extent() as u32));
        groups
            .retain(|&group| textures.iter().any(|&texture| self.sampling(group, texture) == Some(Sampling::AsImage)));
        groups.sort_by_key(|&group| self.groups.slab[group].draw_order());

        let mut shown = Vec::new();
        for index in groups {
            let id = GroupId(self.groups.slab.key(index));
            let entry = &self.groups.slab[index];
            if entry.mask_links.is_mask || entry.group.screen.is_none() && camera.projection != Projection::Flat {
                continue;
            }
            let slots = (0..entry.columns.len()).filter(|&slot| entry.columns.is_alive(slot));
            shown.extend(slots.filter_map(|slot| {
                let record = self.images.record(entry.columns.images[slot]).ok()?;
                let texture = Some(record.texture_index()).filter(|texture| textures.contains(texture))?;
                let mut sprite = entry.columns.get(slot);
                sprite.scale *= record.unit;
                let covers = matches!(sprite.blend, Blend::Alpha | Blend::Opaque)
                    && sprite.fill == Fill::Image
                    && sprite.mesh.is_none();
                let size = Vec2::from_slice(&record.rect[2..]);
                let texels_from_pixels =
                    pixels_from_texels(&sprite, size, record.pivot.into(), &entry.group, camera).inverse();
                let shows = covers && !sprite.hidden && texels_from_pixels.is_finite();
                shows.then_some(ShownTarget {
                    group: id,
                    texture,
                    texels_from_pixels,
                    part: crop_of(&sprite).map(|corner| corner * size),
                })
            }));
        }
        shown.reverse();
        shown
    }
}

/// The top left and bottom right of what a sprite shows, as fractions of its image.
fn crop_of(sprite: &Sprite) -> [Vec2; 2] {
    let [left, top, right, bottom] = sprite.crop.unwrap_or([0.0, 0.0, 1.0, 1.0]).map(|edge| edge.clamp(0.0, 1.0));
    [Vec2::new(left, top), Vec2::new(right, bottom)]
}

/// The transform from the texels of a flat sprite's image to the viewport's pixels. `size` and `pivot` are the image's.
fn pixels_from_texels(sprite: &Sprite, size: Vec2, pivot: Vec2, group: &Group, camera: &Camera) -> Affine2 {
    let [first, last] = crop_of(sprite);
    let pivot = (first + sprite.pivot.unwrap_or(pivot) * (last - first)) * size;
    let upside_down = camera.y_up && group.screen.is_none();
    let flip = Vec2::select([sprite.flip_x, sprite.flip_y != upside_down].into(), Vec2::NEG_ONE, Vec2::ONE);
    let placed = Affine2::from_scale_angle_translation(sprite.scale * flip, sprite.rotation, sprite.position);
    let lift = sprite.height
        * if group.screen.is_some() { camera.hud_zoom } else { camera.zoom }
        * camera.canvas().scale as f32;
    let pixel = |texel: Vec2| camera.group_to_screen(group, placed.transform_point2(texel - pivot)) - Vec2::Y * lift;
    let corner = pixel(Vec2::ZERO);
    let [across, down] = Vec2::AXES.map(|axis| (pixel(size * axis) - corner) / size.dot(axis));
    let matrices = camera.matrices();
    let corner = if camera.snap { matrices.to_target((matrices.to_canvas(corner) + 0.5).floor()) } else { corner };
    Affine2::from_cols(across, down, corner)
}
