//! A scene file's groups and sprites.

use super::SceneFile;
use super::motion::{AnimateEntry, ComputeEntry, EmitterEntry, ParentEntry};
use super::texts::TextEntry;
use super::values::{Crop, Numbers};
use crate::{Affine2, Blend, Color, Error, Facing, Fill, Group, GroupId, Handle, Order, Result, Sprite, Tiling, Vec2};
use serde::Deserialize;
use std::borrow::Cow;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a group")]
pub struct GroupEntry<'a> {
    pub name: Option<String>,
    order: Order,
    layer: i32,
    position: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    origin: [f64; 2],
    parallax: Option<[f32; 2]>,
    tint: Option<Color>,
    visible: Option<bool>,
    screen: Option<Vec2>,
    clip: Option<[f32; 4]>,
    #[serde(borrow)]
    pub sprites: Vec<SpriteEntry<'a>>,
    #[serde(borrow)]
    pub emitters: Vec<EmitterEntry<'a>>,
    #[serde(borrow)]
    pub compute: Option<ComputeEntry<'a>>,
}

/// Checked while it is parsed, so that an error has its line.
#[derive(Deserialize)]
#[serde(try_from = "Fields<'a>", bound(deserialize = "'de: 'a"))]
pub struct SpriteEntry<'a>(Fields<'a>);

impl<'a> TryFrom<Fields<'a>> for SpriteEntry<'a> {
    type Error = &'static str;

    fn try_from(fields: Fields<'a>) -> Result<Self, &'static str> {
        match fields {
            Fields { image: None, shape: None, text: None, .. } => Err("missing field `image`"),
            Fields { image: Some(_), shape: Some(_), .. } => Err("a sprite has an `image` or a `shape`, not both"),
            Fields { text: Some(_), image: None, shape: None, crop: None, nine_slice: None, tile: None, .. } => {
                Ok(Self(fields))
            }
            Fields { text: Some(_), .. } => {
                Err("a `text` cannot have `image`, `shape`, `crop`, `nine_slice` or `tile`")
            }
            Fields { nine_slice: Some(_), tile: Some(_), .. } => Err("a sprite has `nine_slice` or `tile`, not both"),
            _ => Ok(Self(fields)),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sprite")]
struct Fields<'a> {
    #[serde(borrow)]
    image: Option<Name<'a>>,
    shape: Option<Box<Shape>>,
    text: Option<Box<TextEntry>>,
    #[serde(default)]
    position: [f32; 2],
    #[serde(default)]
    height: f32,
    scale: Option<[f32; 2]>,
    #[serde(default)]
    rotation: f32,
    pivot: Option<[f32; 2]>,
    crop: Option<Crop>,
    #[serde(default)]
    flip_x: bool,
    #[serde(default)]
    flip_y: bool,
    tint: Option<Color>,
    #[serde(default)]
    blend: Blend,
    #[serde(default)]
    depth: f32,
    #[serde(default)]
    hidden: bool,
    facing: Option<Facing>,
    nine_slice: Option<Vec2>,
    tile: Option<Box<Tiling>>,
    corners: Option<[Color; 4]>,
    #[serde(borrow)]
    material: Option<Name<'a>>,
    #[serde(default)]
    data: Numbers,
    #[serde(default)]
    selected: bool,
    #[serde(default)]
    user: u64,
    animate: Option<Box<AnimateEntry>>,
    parent: Option<Box<ParentEntry>>,
}

/// Serde borrows a `Cow` only where it is a field of its own.
#[derive(Deserialize)]
#[serde(transparent)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Shape {
    Rect(Vec2),
    Disc(f32),
    Line { to: Vec2, width: f32 },
}

impl GroupEntry<'_> {
    pub fn build(&self) -> Group {
        let scale = self.scale.map_or(Vec2::ONE, Vec2::from);
        Group {
            order: self.order,
            layer: self.layer,
            transform: Affine2::from_scale_angle_translation(scale, self.rotation, self.position.into()),
            origin: self.origin.into(),
            parallax: self.parallax.map_or(Vec2::ONE, Vec2::from),
            tint: self.tint.unwrap_or(Color::WHITE),
            visible: self.visible.unwrap_or(true),
            screen: self.screen,
            clip: self.clip,
        }
    }
}

impl SpriteEntry<'_> {
    pub fn is_still(&self) -> bool {
        self.0.animate.is_none() && self.0.parent.is_none() && self.0.text.is_none()
    }

    /// As a pattern for other sprites, which has no handle to animate.
    pub fn build_still(&self, file: &mut SceneFile) -> Result<Sprite> {
        match self.is_still() {
            false => Err(Error::Invalid(
                "only a sprite in a group's `sprites` can have `animate`, `parent` or `text`".into(),
            )),
            true => self.0.build(file),
        }
    }

    pub fn add_to(&self, file: &mut SceneFile, group: GroupId) -> Result<Handle> {
        if let Some(text) = &self.0.text {
            let id = self.0.build(file).and_then(|look| text.add_to(file, group, look))?;
            self.0.animate.as_ref().map_or(Ok(()), |animate| animate.start_text(file, id))?;
            return self.0.parent.as_ref().map_or(Ok(()), |parent| parent.attach(file, id)).map(|()| id.into());
        }
        let id = self.0.build(file).and_then(|sprite| file.scene.add(group, sprite))?;
        self.0.animate.as_ref().map_or(Ok(()), |animate| animate.start_sprite(file, id))?;
        self.0.parent.as_ref().map_or(Ok(()), |parent| parent.attach(file, id)).map(|()| id.into())
    }
}

impl Fields<'_> {
    fn build(&self, file: &mut SceneFile) -> Result<Sprite> {
        let position = Vec2::from(self.position);
        let base = match self.shape.as_deref() {
            None if self.text.is_some() => Sprite::new(bytemuck::Zeroable::zeroed()).at(position),
            None => Sprite::new(file.image(self.image.as_ref().map_or("", |name| &name.0))?).at(position),
            Some(Shape::Rect(size)) => file.scene.shapes()?.rect(*size).at(position),
            Some(Shape::Disc(radius)) => file.scene.shapes()?.disc(*radius).at(position),
            Some(Shape::Line { to, width }) => file.scene.shapes()?.line(position, *to, *width),
        };
        let tiled = self.tile.as_deref().map_or(Fill::Image, |&tiling| Fill::Tiled(tiling));
        let fill = self.nine_slice.map_or(tiled, Fill::NineSlice);
        let material = self.material.as_ref().map(|name| super::find(&file.materials, "material", &name.0));
        Ok(Sprite {
            image: base.image,
            position: base.position,
            height: self.height,
            scale: base.scale * self.scale.map_or(Vec2::ONE, Vec2::from),
            rotation: base.rotation + self.rotation,
            pivot: self.pivot.map(Vec2::from),
            crop: self.crop.map(|crop| crop.0),
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            tint: self.tint.unwrap_or(Color::WHITE),
            blend: self.blend,
            depth: self.depth,
            hidden: self.hidden,
            facing: self.facing.unwrap_or(base.facing),
            fill,
            corners: self.corners,
            material: material.transpose()?,
            data: self.data.0,
            selected: self.selected,
            user: self.user,
        })
    }
}
