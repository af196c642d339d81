//! Bringing the scene up to date with the [`ThrongBatch`]es. Each is one batch, alone in a group.

use super::images::Outdated;
use super::place::{Attitude, Placer, position_of};
use super::resources::at;
use super::{BatchSprite, ThrongBatch, to_scene};
use crate::{
    Affine2, BatchId, BatchSlices, Group, GroupId, ImageId, LentSlice, Order, Pose, Result, Scene, Sprite, Vec2,
};
use bevy_asset::AssetId;
use bevy_camera::visibility::{InheritedVisibility, RenderLayers};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_image::{Image, TextureAtlasLayout};
use bevy_sprite::Anchor;
use bevy_transform::components::GlobalTransform;
use bytemuck::Pod;
use std::ops::Range;

/// Values are compared and sent in stretches of this many.
const STRETCH: usize = 256;

#[derive(QueryData)]
#[query_data(mutable)]
pub struct BatchEntity {
    entity: Entity,
    batch: &'static mut ThrongBatch,
    pub transform: &'static GlobalTransform,
    anchor: &'static Anchor,
    visibility: &'static InheritedVisibility,
    layers: Option<&'static RenderLayers>,
}

/// What the scene has of a batch.
pub struct DrawnBatch {
    pub group: GroupId,
    pub z: f32,
    pub layers: RenderLayers,
    /// It is `None` until the image has arrived.
    id: Option<BatchId>,
    image: AssetId<Image>,
    layout: Option<AssetId<TextureAtlasLayout>>,
    template: Template,
}

/// All that a batch's sprites have in common.
#[derive(Default)]
struct Template {
    /// The whole image, and then each frame of the layout. It is empty until the image has arrived.
    images: Vec<ImageId>,
    pivot: Option<Vec2>,
    height: f32,
}

impl Template {
    /// A frame that the layout lacks is the whole image, as it is for a sprite of Bevy's.
    #[inline]
    fn image(&self, frame: u32) -> ImageId {
        *self.images[1..].get(frame as usize).unwrap_or(&self.images[0])
    }

    #[inline]
    fn pose(&self, rotation: f32, scale: bevy_math::Vec2) -> Pose {
        Pose { scale: Vec2::new(scale.x, scale.y), rotation: -rotation, height: self.height }
    }

    fn sprite(&self, entity: Entity, own: BatchSprite) -> Sprite {
        let Pose { scale, rotation, height } = self.pose(own.rotation, own.scale);
        let mut sprite = Sprite::new(self.image(own.frame)).at(to_scene(own.position)).tint(own.color);
        sprite.pivot = self.pivot;
        sprite.scale_xy(scale).rotation(rotation).height(height).user(entity.to_bits())
    }
}

#[derive(Default)]
pub struct Batches(EntityHashMap<DrawnBatch>);

impl Batches {
    pub fn iter(&self) -> impl Iterator<Item = &DrawnBatch> {
        self.0.values()
    }

    pub fn sync(&mut self, placer: &mut Placer<'_>, query: &mut Query<BatchEntity>, outdated: &Outdated, y_sort: bool) {
        // The user may have removed a group, too.
        self.0.retain(|&entity, drawn| {
            if !query.contains(entity) {
                _ = placer.scene.remove_group(drawn.group);
            }
            placer.scene.group(drawn.group).is_ok()
        });
        for mut own in query {
            let drawn = self.0.entry(own.entity).or_insert_with(|| DrawnBatch {
                group: placer.scene.add_group(Group::new()),
                z: f32::NAN,
                layers: RenderLayers::default(),
                id: None,
                image: own.batch.image.id(),
                layout: None,
                template: Template::default(),
            });
            let synced =
                drawn.set_group(placer.scene, &own, y_sort).and_then(|()| drawn.send(placer, &mut own, outdated));
            placer.status.check(synced.map_err(|error| at(format_args!("the batch of entity {}", own.entity), error)));
        }
    }
}

impl DrawnBatch {
    fn set_group(&mut self, scene: &mut Scene, own: &BatchEntityItem<'_, '_>, y_sort: bool) -> Result<()> {
        let attitude = Attitude::of(own.transform);
        self.layers.clone_from(own.layers.unwrap_or_default());
        if std::mem::replace(&mut self.z, attitude.z) != attitude.z {
            scene.place_group(self.group, attitude.z, false)?;
        }
        let before = *scene.group(self.group)?;
        let settings = before
            .transform(Affine2::from_mat2(attitude.matrix()))
            .origin(position_of(own.transform))
            .visible(own.visibility.get())
            .order(if y_sort { Order::Y } else { Order::Creation });
        if settings != before {
            *scene.edit_group(self.group)? = settings;
        }
        Ok(())
    }

    /// Finds the images of a batch's frames, which it has none of while its image has yet to arrive.
    fn find_images(&mut self, placer: &mut Placer<'_>) -> Result<()> {
        let images = &mut self.template.images;
        images.clear();
        let layout = self.layout.and_then(|layout| placer.images.layout(placer.sources, layout));
        let Some(image) = placer.images.get(placer.scene, placer.sources, placer.status, self.image) else {
            return Ok(());
        };
        images.push(image.whole);
        if let Some(layout) = layout {
            for &rect in &layout.textures {
                images.push(image.frame(placer.scene, layout, rect)?.unwrap_or(image.whole));
            }
        }
        Ok(())
    }

    /// Sends what has changed of the sprites.
    fn send(&mut self, placer: &mut Placer<'_>, own: &mut BatchEntityItem<'_, '_>, outdated: &Outdated) -> Result<()> {
        let batch = own.batch.bypass_change_detection();
        let (image, layout) = (batch.image.id(), batch.layout.as_ref().map(|layout| layout.id()));
        let has_new_images =
            self.id.is_none() || (self.image, self.layout) != (image, layout) || outdated.concerns(image, layout);
        if has_new_images {
            (self.image, self.layout) = (image, layout);
            self.find_images(placer)?;
        }
        let pivot = Some(to_scene(own.anchor.as_vec()) + 0.5).filter(|&pivot| pivot != Vec2::splat(0.5));
        let has_new_pivot = std::mem::replace(&mut self.template.pivot, pivot) != pivot;
        let height = if placer.has_heights { self.z } else { 0.0 };
        let has_new_height = std::mem::replace(&mut self.template.height, height) != height;

        let (scene, template, len) = (&mut *placer.scene, &self.template, batch.len());
        let sprites =
            |rows: Range<usize>| rows.filter_map(|row| batch.get(row)).map(|it| template.sprite(own.entity, it));
        let is_obsolete = |id: &mut BatchId| has_new_pivot || template.images.is_empty() || scene.batch(*id).is_err();
        if let Some(id) = self.id.take_if(is_obsolete) {
            _ = scene.remove_batch(id);
        }
        if template.images.is_empty() {
            return Ok(());
        }
        let id = match self.id {
            Some(id) => id,
            None => *self.id.insert(scene.add_batch(self.group, sprites(0..len))?),
        };
        let sent_len = scene.batch(id)?.len();
        (len..sent_len).rev().try_for_each(|last| scene.swap_remove(id, last).map(drop))?;
        sprites(sent_len..len).try_for_each(|sprite| scene.push(id, sprite).map(drop))?;

        let or_all = |edits: Range<usize>, all: bool| if all { 0..len } else { edits };
        let mut sender = Sender { scene, id, len };
        let ThrongBatch { positions, rotations, scales, colors, frames, .. } = batch;
        sender.send(
            positions.take_edits(id),
            |it| it.positions,
            |rows| positions[rows].iter().map(|&at| to_scene(at)),
        )?;
        sender.send(colors.take_edits(id), |it| it.tints, |rows| colors[rows].iter().copied())?;
        let edits = or_all(frames.take_edits(id), has_new_images);
        sender.send(edits, |it| it.images, |rows| frames[rows].iter().map(|&frame| template.image(frame)))?;
        let turned = or_all(rotations.take_edits(id), has_new_height);
        let scaled = Some(scales.take_edits(id)).filter(|scaled| *scaled != turned);
        let poses = |rows: Range<usize>| {
            rotations[rows.clone()].iter().zip(&scales[rows]).map(|(&rotation, &scale)| template.pose(rotation, scale))
        };
        [turned].into_iter().chain(scaled).try_for_each(|edits| sender.send(edits, |it| it.poses, poses))
    }
}

/// A batch of the scene, to be brought up to date.
struct Sender<'a> {
    scene: &'a mut Scene,
    id: BatchId,
    len: usize,
}

impl Sender<'_> {
    /// Writes those stretches of one slice within `rows` that differ from what `values` gives for them.
    fn send<T: Pod + Send + PartialEq, I: Iterator<Item = T>>(
        &mut self,
        rows: Range<usize>,
        slice: impl Fn(BatchSlices<'_>) -> LentSlice<'_, T>,
        values: impl Fn(Range<usize>) -> I,
    ) -> Result<()> {
        let end = rows.end.min(self.len);
        for rows in (rows.start..end).step_by(STRETCH).map(|first| first..end.min(first + STRETCH)) {
            let mut batch = self.scene.edit_batch(self.id)?;
            let mut stretch = batch.range(rows.clone())?;
            if slice(stretch.slices()).read().iter().zip(values(rows.clone())).any(|(sent, value)| *sent != value) {
                slice(stretch.slices()).edit().iter_mut().zip(values(rows)).for_each(|(sent, value)| *sent = value);
            }
        }
        Ok(())
    }
}
