//! The component that holds many sprites as slices.

use crate::{BatchId, Color};
use bevy_asset::Handle;
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_image::{Image, TextureAtlasLayout};
use bevy_math::Vec2;
use bevy_sprite::Anchor;
use bevy_transform::components::Transform;
use std::fmt;
use std::ops::{Deref, DerefMut, Range};

/// Up to millions of sprites of one image, in one component. Each field is a slice with a value for each sprite.
///
/// The entity's `Transform`, `Visibility`, `Anchor` and `RenderLayers` apply to all of them, and changing any but the
/// anchor sends none of them again. The batch lies flat at the entity's z. Within it, later sprites are in front, or
/// with [y-sorting](super::ThrongSettings::y_sort) those that are lower down.
///
/// ```
/// # use bevy_math::Vec2;
/// use throng::bevy::{BatchSprite, ThrongBatch};
///
/// # let image = Default::default();
/// let mut rain = ThrongBatch::from_image(image).with((0..1000).map(|i| BatchSprite::at(Vec2::X * i as f32)));
/// for position in &mut rain.positions {
///     position.y -= 4.0;
/// }
/// assert_eq!(rain.positions[7], Vec2::new(7.0, -4.0));
/// ```
#[derive(Component, Clone, Debug, Default)]
#[require(Transform, Visibility, Anchor)]
#[non_exhaustive]
pub struct ThrongBatch {
    /// The image that the sprites show. They appear once it has loaded.
    pub image: Handle<Image>,
    /// The layout that cuts the image into frames. Without one, each sprite shows the whole image.
    pub layout: Option<Handle<TextureAtlasLayout>>,
    /// Each sprite's position, relative to the entity.
    pub positions: BatchColumn<Vec2>,
    /// Each sprite's rotation, in radians anticlockwise.
    pub rotations: BatchColumn<f32>,
    /// What multiplies each sprite's size. A negative component mirrors that axis.
    pub scales: BatchColumn<Vec2>,
    /// Each sprite's tint. One of Bevy's colours converts with `into`.
    pub colors: BatchColumn<Color>,
    /// The index of each sprite's frame in `layout`.
    pub frames: BatchColumn<u32>,
}

/// One sprite of a [`ThrongBatch`], whose fields tell what these mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BatchSprite {
    /// Its position.
    pub position: Vec2,
    /// Its rotation.
    pub rotation: f32,
    /// Its scale.
    pub scale: Vec2,
    /// Its tint.
    pub color: Color,
    /// The index of its frame.
    pub frame: u32,
}

impl BatchSprite {
    /// A sprite that shows the first frame unchanged, at this position.
    pub const fn at(position: Vec2) -> Self {
        Self { position, rotation: 0.0, scale: Vec2::ONE, color: Color::WHITE, frame: 0 }
    }
}

impl Default for BatchSprite {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

/// Evaluates an expression for each column of a batch.
macro_rules! each_column {
    ($batch:expr, |$column:ident| $body:expr) => {
        each_column!($batch, |$column| $body; positions, rotations, scales, colors, frames)
    };
    ($batch:expr, |$column:ident| $body:expr; $($field:ident),*) => {
        [$({ let $column = &mut $batch.$field; $body }),*]
    };
}

impl ThrongBatch {
    /// An empty batch of sprites that show a whole image.
    pub fn from_image(image: Handle<Image>) -> Self {
        Self { image, ..Self::default() }
    }

    /// An empty batch of sprites that each show one frame of an image.
    pub fn from_atlas_image(image: Handle<Image>, layout: Handle<TextureAtlasLayout>) -> Self {
        Self { layout: Some(layout), ..Self::from_image(image) }
    }

    /// The batch with these sprites after its own.
    #[must_use]
    pub fn with(mut self, sprites: impl IntoIterator<Item = BatchSprite>) -> Self {
        self.extend(sprites);
        self
    }

    /// The number of sprites.
    pub fn len(&self) -> usize {
        // The lengths differ only if a column has been swapped with that of another batch.
        self.positions
            .len()
            .min(self.rotations.len())
            .min(self.scales.len())
            .min(self.colors.len())
            .min(self.frames.len())
    }

    /// Whether the batch has no sprites.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A copy of the sprite at an index.
    pub fn get(&self, index: usize) -> Option<BatchSprite> {
        Some(BatchSprite {
            position: *self.positions.get(index)?,
            rotation: *self.rotations.get(index)?,
            scale: *self.scales.get(index)?,
            color: *self.colors.get(index)?,
            frame: *self.frames.get(index)?,
        })
    }

    /// Adds a sprite after the others.
    pub fn push(&mut self, sprite: BatchSprite) {
        self.positions.push(sprite.position);
        self.rotations.push(sprite.rotation);
        self.scales.push(sprite.scale);
        self.colors.push(sprite.color);
        self.frames.push(sprite.frame);
    }

    /// Removes the sprite at an index and returns it, if there is one. The last sprite takes its index.
    pub fn swap_remove(&mut self, index: usize) -> Option<BatchSprite> {
        let removed = self.get(index)?;
        each_column!(self, |column| column.swap_remove(index));
        Some(removed)
    }

    /// Keeps only the first sprites.
    pub fn truncate(&mut self, len: usize) {
        each_column!(self, |column| column.values.truncate(len));
    }

    /// Removes all sprites.
    pub fn clear(&mut self) {
        self.truncate(0);
    }
}

impl Extend<BatchSprite> for ThrongBatch {
    fn extend<I: IntoIterator<Item = BatchSprite>>(&mut self, sprites: I) {
        let sprites = sprites.into_iter();
        each_column!(self, |column| column.values.reserve(sprites.size_hint().0));
        sprites.for_each(|sprite| self.push(sprite));
    }
}

/// One field of all sprites of a [`ThrongBatch`], to be used as a slice.
///
/// A column that has been borrowed mutably is compared with what was last sent, and the stretches that differ are sent.
/// [`Self::range_mut`] spares comparing the rest.
pub struct BatchColumn<T> {
    values: Vec<T>,
    /// The batch of the scene that has these values, apart from those in `edited`.
    sent_to: Option<BatchId>,
    edited: Range<usize>,
}

impl<T> BatchColumn<T> {
    /// Borrows some of the values, or returns `None` if the range leaves the batch.
    pub fn range_mut(&mut self, range: Range<usize>) -> Option<&mut [T]> {
        self.values.get(range.clone())?;
        self.mark(range.clone());
        self.values.get_mut(range)
    }

    fn mark(&mut self, range: Range<usize>) {
        let Range { start, end } = if self.edited.is_empty() { range.clone() } else { self.edited.clone() };
        self.edited = start.min(range.start)..end.max(range.end);
    }

    fn push(&mut self, value: T) {
        self.mark(self.values.len()..self.values.len() + 1);
        self.values.push(value);
    }

    fn swap_remove(&mut self, index: usize) {
        self.mark(index..index + 1);
        self.values.swap_remove(index);
    }

    /// The indices whose values a batch of the scene may lack. They then count as sent.
    pub(super) fn take_edits(&mut self, batch: BatchId) -> Range<usize> {
        let edited = std::mem::take(&mut self.edited);
        if self.sent_to.replace(batch) == Some(batch) { edited } else { 0..self.values.len() }
    }
}

impl<T> Default for BatchColumn<T> {
    fn default() -> Self {
        Self { values: Vec::new(), sent_to: None, edited: 0..0 }
    }
}

impl<T: Clone> Clone for BatchColumn<T> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), ..Self::default() }
    }
}

impl<T> fmt::Debug for BatchColumn<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BatchColumn").field("len", &self.values.len()).finish_non_exhaustive()
    }
}

impl<T> Deref for BatchColumn<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T> DerefMut for BatchColumn<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.edited = 0..self.values.len();
        &mut self.values
    }
}

impl<'a, T> IntoIterator for &'a BatchColumn<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut BatchColumn<T> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
