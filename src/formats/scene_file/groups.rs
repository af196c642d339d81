//! A scene file's groups.

use super::material_list::MaterialList;
use super::motion::{ComputeEntry, EmitterEntry};
use super::resolver::Resolver;
use super::sprites::{SpriteEntry, review_edges};
use super::values::{Numbers, Pair, Whole};
use super::warnings::ObjectReview;
use crate::{Affine2, Color, Error, Group, Order, Result, Vec2};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a group")]
pub struct GroupEntry<'a> {
    pub name: Option<String>,
    pub order: Option<Order>,
    layer: Whole<i32>,
    position: [f32; 2],
    rotation: f32,
    scale: Option<Pair>,
    origin: [f64; 2],
    parallax: Option<Pair>,
    tint: Option<Color>,
    #[serde(borrow)]
    material: MaterialList<'a>,
    data: Option<Numbers>,
    visible: Option<bool>,
    screen: Option<Vec2>,
    clip: Option<[f32; 4]>,
    opacity: Option<f32>,
    pub mask: Option<String>,
    mask_inverted: bool,
    lit: Option<bool>,
    pub blocks_light: bool,
    sun_shadows: Option<bool>,
    #[serde(borrow)]
    pub sprites: Vec<SpriteEntry<'a>>,
    #[serde(borrow)]
    pub emitters: Vec<EmitterEntry<'a>>,
    #[serde(borrow)]
    pub compute: Option<ComputeEntry<'a>>,
}

/// The value of an `opacity` key.
pub fn checked_opacity(opacity: Option<f32>) -> Result<f32> {
    let opacity = opacity.unwrap_or(1.0);
    if !(0.0..=1.0).contains(&opacity) {
        return Err(Error::Value(format!("the opacity {opacity} is not from 0 to 1")));
    }
    Ok(opacity)
}

impl GroupEntry<'_> {
    /// The group's settings without its mask, which may come later in the file.
    pub fn build(&self, resolver: &mut Resolver<'_>) -> Result<Group> {
        let opacity = checked_opacity(self.opacity)?;
        let scale = self.scale.map_or(Vec2::ONE, Vec2::from);
        let group = Group {
            order: self.order.unwrap_or_default(),
            layer: self.layer.0,
            transform: Affine2::from_scale_angle_translation(scale, self.rotation, self.position.into()),
            origin: self.origin.into(),
            parallax: self.parallax.map_or(Vec2::ONE, Vec2::from),
            tint: self.tint.unwrap_or(Color::WHITE),
            material: None,
            data: Default::default(),
            visible: self.visible.unwrap_or(true),
            screen: self.screen,
            clip: self.clip,
            opacity,
            mask: None,
            mask_inverted: self.mask_inverted,
            lit: self.lit.unwrap_or(true),
            blocks_light: self.blocks_light,
            sun_shadows: self.sun_shadows,
        };
        self.material.apply_to(group, self.data, resolver)
    }

    /// The path from the group to its first sprite that is a light.
    pub fn first_light(&self) -> Option<String> {
        let sprite = self.sprites.iter().position(SpriteEntry::is_light).map(|index| format!(".sprites[{index}]"));
        let emitter = self.emitters.iter().position(|emitter| emitter.sprite.is_light());
        let compute = self.compute.as_ref().filter(|compute| compute.sprite.is_light());
        sprite
            .or_else(|| emitter.map(|index| format!(".emitters[{index}].sprite")))
            .or_else(|| compute.map(|_| ".compute.sprite".into()))
    }

    /// Warns of what the group and its contents say that is ambiguous, or that will not show.
    pub fn review(&self, group: &mut ObjectReview<'_>) {
        if let Some(edges) = self.clip {
            review_edges(group, "clip", edges);
        }
        if self.data.is_some() && matches!(self.material, MaterialList::None) {
            group.warn_of("data", "it is ignored, because only the group's own `material` would read it");
        }
        if self.lit == Some(true) && self.screen.is_some() {
            group.warn_of("lit", "it is ignored, because a HUD is never lit");
        }
        if self.screen.is_some() {
            for (key, casts) in [("blocks_light", self.blocks_light), ("sun_shadows", self.sun_shadows == Some(true))] {
                if casts {
                    group.warn_of(key, "it is ignored, because a HUD casts no shadows");
                }
            }
        }
        if self.mask_inverted && self.mask.is_none() {
            group.warn("`mask_inverted` does nothing without a `mask`");
        }
        for (index, sprite) in self.sprites.iter().enumerate() {
            group.within(format_args!(".sprites[{index}]"), |object| sprite.review(object));
        }
        for (index, emitter) in self.emitters.iter().enumerate() {
            group.within(format_args!(".emitters[{index}]"), |object| emitter.review(object));
        }
        if let Some(compute) = &self.compute {
            group.within(".compute.sprite", |object| compute.sprite.review(object));
        }
    }
}
