//! Editing one sprite in place.

use super::streams::Columns;
use crate::scene::assets::clip_tables::Clips;
use crate::scene::assets::images::Images;
use crate::scene::assets::material_stack::check_place;
use crate::scene::assets::materials::Materials;
use crate::scene::assets::meshes::Meshes;
use crate::scene::figures::Skeletons;
use crate::scene::{Blend, Color, Facing, Fill, ImageId, LightSource, MaterialId, MeshId, Scene, Sprite};
use crate::{Result, abi};
use glam::{Vec2, Vec4};
use std::fmt;
use std::time::Duration;

/// A sprite that is borrowed for editing, from [`Scene::edit`]. Each setter at once changes the field of [`Sprite`]
/// that it names, and only that field is uploaded.
pub struct SpriteMut<'a> {
    pub(in crate::scene) columns: &'a mut Columns,
    pub(in crate::scene) images: &'a Images,
    pub(in crate::scene) materials: &'a Materials,
    pub(in crate::scene) meshes: &'a Meshes,
    pub(in crate::scene) skeletons: &'a mut Skeletons,
    pub(in crate::scene) clips: &'a Clips,
    pub(in crate::scene) clock: Duration,
    pub(in crate::scene) slot: usize,
}

impl fmt::Debug for SpriteMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SpriteMut").field(&self.get()).finish()
    }
}

impl SpriteMut<'_> {
    /// A copy of the sprite's fields, without the effect of any animation.
    #[inline]
    pub fn get(&self) -> Sprite {
        self.columns.get(self.slot)
    }

    /// Replaces every field. The sprite keeps its handle, its place in creation order, its animations and its parent.
    pub fn set(&mut self, sprite: Sprite) -> Result<&mut Self> {
        self.columns.sampled.outdated |= Scene::check_sprite(self.images, self.materials, self.meshes, &sprite)?;
        self.columns.set(self.slot, &sprite);
        Ok(self)
    }

    /// Shows another image.
    #[inline]
    pub fn image(&mut self, image: ImageId) -> Result<&mut Self> {
        self.columns.sampled.outdated |= self.images.record(image)?.is_target();
        *self.columns.images.edit(self.slot) = image;
        Ok(self)
    }

    /// Sets the sprite's position.
    #[inline]
    pub fn at(&mut self, position: impl Into<Vec2>) -> &mut Self {
        *self.columns.positions.edit(self.slot) = position.into();
        self
    }

    /// Adds an offset to the sprite's position.
    #[inline]
    pub fn move_by(&mut self, offset: impl Into<Vec2>) -> &mut Self {
        *self.columns.positions.edit(self.slot) += offset.into();
        self
    }

    /// Sets the height above the ground, in world units.
    #[inline]
    pub fn height(&mut self, height: f32) -> &mut Self {
        self.columns.poses.edit(self.slot).height = height;
        self
    }

    /// Sets the same scale for both axes.
    #[inline]
    pub fn scale(&mut self, scale: f32) -> &mut Self {
        self.scale_xy([scale; 2])
    }

    /// Sets the scale of each axis.
    #[inline]
    pub fn scale_xy(&mut self, scale: impl Into<Vec2>) -> &mut Self {
        self.columns.poses.edit(self.slot).scale = scale.into();
        self
    }

    /// Sets the rotation about the pivot, in radians.
    #[inline]
    pub fn rotation(&mut self, radians: f32) -> &mut Self {
        self.columns.poses.edit(self.slot).rotation = radians;
        self
    }

    /// Sets the scale, the rotation and the height.
    #[cfg(feature = "bevy")]
    #[inline]
    pub(crate) fn pose(&mut self, pose: crate::Pose) -> &mut Self {
        *self.columns.poses.edit(self.slot) = pose;
        self
    }

    /// Sets the colour that multiplies the image's colours.
    #[inline]
    pub fn tint(&mut self, tint: Color) -> &mut Self {
        *self.columns.tints.edit(self.slot) = tint;
        self
    }

    /// Sets the [sort key](Sprite::depth).
    #[inline]
    pub fn depth(&mut self, depth: f32) -> &mut Self {
        if depth != 0.0 || self.columns.depths.exists() {
            *self.columns.depths.require(self.columns.states.len()).edit(self.slot) = depth;
        }
        self
    }

    /// Overrides the image's pivot. `None` restores the image's own.
    pub fn pivot(&mut self, pivot: Option<Vec2>) -> &mut Self {
        if let Some(pivot) = pivot {
            *self.columns.pivots.require(self.columns.states.len()).edit(self.slot) = pivot;
        }
        self.flag(abi::STATE_PIVOT, pivot.is_some())
    }

    /// Shows only part of the image: left, top, right and bottom, from 0 to 1. `None` shows the whole image.
    pub fn crop(&mut self, edges: Option<[f32; 4]>) -> &mut Self {
        if let Some(edges) = edges {
            *self.columns.crops.require(self.columns.states.len()).edit(self.slot) = edges;
        }
        self.flag(abi::STATE_CROP, edges.is_some())
    }

    /// Sets whether the sprite is mirrored left to right.
    #[inline]
    pub fn flip_x(&mut self, flip: bool) -> &mut Self {
        self.flag(abi::STATE_FLIP_X, flip)
    }

    /// Sets whether the sprite is mirrored top to bottom.
    #[inline]
    pub fn flip_y(&mut self, flip: bool) -> &mut Self {
        self.flag(abi::STATE_FLIP_Y, flip)
    }

    /// Hides or shows the sprite.
    #[inline]
    pub fn hidden(&mut self, hidden: bool) -> &mut Self {
        self.flag(abi::STATE_HIDDEN, hidden)
    }

    /// Sets whether the sprite is [lit](field@Sprite::lit).
    pub fn lit(&mut self, lit: bool) -> &mut Self {
        self.flag(abi::STATE_UNLIT, !lit)
    }

    /// Sets whether the sprite is [selected](Sprite::selected).
    #[inline]
    pub fn selected(&mut self, selected: bool) -> &mut Self {
        self.flag(abi::STATE_SELECTED, selected)
    }

    /// Sets the [caller's own value](Sprite::user), which picks return.
    pub fn user(&mut self, value: u64) -> &mut Self {
        self.columns.users.set(self.columns.states.len(), self.slot, value);
        self
    }

    /// Sets how the sprite is blended with what lies behind it.
    #[inline]
    pub fn blend(&mut self, blend: Blend) -> &mut Self {
        self.state(abi::STATE_BLEND, blend.bits())
    }

    /// Sets which way the sprite faces.
    #[inline]
    pub fn facing(&mut self, facing: Facing) -> &mut Self {
        self.state(abi::STATE_FACING, facing.bits())
    }

    /// Sets whether the sprite's size is [in pixels](field@Sprite::in_pixels).
    pub fn in_pixels(&mut self, in_pixels: bool) -> &mut Self {
        self.flag(abi::STATE_IN_PIXELS, in_pixels)
    }

    /// Sets whether the sprite may [block lights](field@Sprite::blocks_light).
    pub fn blocks_light(&mut self, blocks: bool) -> &mut Self {
        self.flag(abi::STATE_PASSES_LIGHT, !blocks)
    }

    /// Sets whether the sprite may cast a [sun shadow](field@Sprite::sun_shadow).
    pub fn sun_shadow(&mut self, casts: bool) -> &mut Self {
        self.flag(abi::STATE_NO_SUN_SHADOW, !casts)
    }

    /// Gives a glyph a colour in place of its tint, of which only the alpha then counts.
    #[cfg(feature = "text")]
    pub(in crate::scene) fn ink(&mut self, ink: Option<Color>) -> &mut Self {
        self.columns.inks.write(self.columns.states.len(), self.slot, ink);
        self.flag(abi::STATE_INK, ink.is_some())
    }

    /// Sets the fraction by which each channel of the tint is greater than its eight bits say, for an image that is
    /// filtered in linear light. That gives a finer alpha, and colours past white.
    #[cfg(feature = "bevy")]
    pub(crate) fn tint_gain(&mut self, gain: Vec4) -> &mut Self {
        self.columns.tint_gains.set(self.columns.states.len(), self.slot, gain);
        self
    }

    /// Sets how the image covers the sprite.
    pub fn fill(&mut self, fill: Fill) -> &mut Self {
        if let Some(extent) = fill.extent() {
            *self.columns.extents.require(self.columns.states.len()).edit(self.slot) = extent;
        }
        self.state(abi::STATE_SLICED | abi::STATE_TILED, fill.bits())
    }

    /// Tints the top left, top right, bottom left and bottom right corners. `None` removes those tints.
    pub fn corners(&mut self, tints: Option<[Color; 4]>) -> &mut Self {
        if let Some(tints) = tints {
            *self.columns.corners.require(self.columns.states.len()).edit(self.slot) = tints;
        }
        self.flag(abi::STATE_CORNERS, tints.is_some())
    }

    /// Sets the sprite's material. `None` removes it.
    pub fn material(&mut self, material: impl Into<Option<MaterialId>>) -> Result<&mut Self> {
        let material = material.into();
        self.columns.sampled.outdated |= material.map(|id| self.materials.get(id)).transpose()?.is_some();
        self.columns.materials.write(self.columns.states.len(), self.slot, material.map(MaterialId::to_word));
        Ok(self.flag(abi::STATE_MATERIAL, material.is_some()))
    }

    /// Sets the mesh that the sprite shows. With `None` it is a rectangle again.
    pub fn mesh(&mut self, mesh: impl Into<Option<MeshId>>) -> Result<&mut Self> {
        let mesh = mesh.into();
        mesh.map(|id| self.meshes.record(id)).transpose()?;
        self.columns.recount_mesh(self.slot, mesh);
        self.columns.meshes.write(self.columns.states.len(), self.slot, mesh.map(MeshId::to_word));
        Ok(self.flag(abi::STATE_MESH, mesh.is_some()))
    }

    /// Makes the sprite a light with these settings. With `None` it is drawn again, which needs an image.
    pub fn light(&mut self, source: impl Into<Option<LightSource>>) -> Result<&mut Self> {
        let light = source.into();
        Scene::check_sprite(self.images, self.materials, self.meshes, &Sprite { light, ..self.get() })?;
        self.columns.lights.write(self.columns.states.len(), self.slot, light.map(LightSource::record));
        Ok(self.state(abi::STATES_OF_LIGHT, light.map_or(0, LightSource::bits)))
    }

    /// Sets the four numbers that the sprite passes to its material.
    #[inline]
    pub fn data(&mut self, data: impl Into<Vec4>) -> &mut Self {
        self.columns.set_data(self.slot, 0, data.into());
        self
    }

    /// Sets the four numbers for the material at this place of the sprite's [stack](crate::Material::stack). Place 0
    /// is [`Self::data`].
    #[inline]
    pub fn data_at(&mut self, place: usize, data: impl Into<Vec4>) -> Result<&mut Self> {
        check_place(place)?;
        self.columns.set_data(self.slot, place, data.into());
        Ok(self)
    }

    /// Sets or clears one state bit.
    #[inline]
    fn flag(&mut self, bit: u32, set: bool) -> &mut Self {
        self.state(bit, abi::when(set, bit))
    }

    /// Replaces the state bits under `mask`. Nothing is uploaded if they stay the same.
    #[inline]
    fn state(&mut self, mask: u32, bits: u32) -> &mut Self {
        let state = self.columns.states[self.slot];
        if state & mask != bits {
            self.columns.set_state(self.slot, state & !mask | bits);
        }
        self
    }
}

/// Defines methods that do what [`SpriteMut`]'s of the same names do, for a type that stands for one or more slots.
///
/// The type needs the method `try_each(&mut self, impl FnMut(&mut SpriteMut) -> Result<()>) -> Result<&mut Self>`. An
/// argument is written `name: Given => Converted`, and is converted once for all slots.
macro_rules! forward_to_sprites {
    (
        setters { $($name:ident($($argument:ident: $given:ty => $converted:ty),*);)* }
        tweens { $($tween:ident($goal:ty => $converted_goal:ty);)* }
    ) => {
        $(
            #[doc = concat!("Applies [`SpriteMut::", stringify!($name), "`] to the whole node, text or batch.")]
            pub fn $name(&mut self $(, $argument: $given)*) -> &mut Self {
                $(let $argument: $converted = $argument.into();)*
                // A setter cannot fail.
                _ = self.try_each(|sprite| {
                    sprite.$name($($argument),*);
                    Ok(())
                });
                self
            }
        )*
        $(
            #[doc = concat!("Applies [`SpriteMut::", stringify!($tween), "`] to the whole node, text or batch.")]
            pub fn $tween(&mut self, to: $goal, tween: impl Into<Tween>) -> Result<&mut Self> {
                let to: $converted_goal = to.into();
                let tween: Tween = tween.into();
                self.try_each(|sprite| sprite.$tween(to, tween).map(drop))
            }
        )*
    };
}
pub(in crate::scene) use forward_to_sprites;
