//! A scene file's sprites, each of which shows an image, a shape, a text or a skeleton, or is a light.

use super::animate::{AnimateEntry, ParentEntry, ShapePose};
use super::loaded::SceneFile;
use super::material_list::MaterialList;
use super::meshes::MeshEntry;
use super::resolver::Resolver;
use super::texts::TextEntry;
use super::values::{Crop, Numbers, OneOr, Pair, Whole};
use super::warnings::ObjectReview;
use crate::{
    Blend, Color, Error, Facing, Fill, FlipbookId, GroupId, Handle, LightShape, LightSource, Result, Sprite, Tiling,
    Vec2,
};
use serde::Deserialize;
use std::borrow::Cow;

/// A sprite none of whose keys exclude each other. That is checked while it is parsed, so that an error has its line.
#[derive(Deserialize)]
#[serde(try_from = "SpriteKeys<'a>", bound(deserialize = "'de: 'a"))]
pub struct SpriteEntry<'a>(SpriteKeys<'a>);

impl<'a> TryFrom<SpriteKeys<'a>> for SpriteEntry<'a> {
    type Error = &'static str;

    fn try_from(keys: SpriteKeys<'a>) -> Result<Self, &'static str> {
        match keys {
            SpriteKeys { light: Some(ref light), .. } => keys.check_light(light.shape).map(|()| Self(keys)),
            SpriteKeys {
                skeleton: Some(_),
                image: None,
                shape: None,
                text: None,
                mesh: None,
                crop: None,
                nine_slice: None,
                tile: None,
                ..
            } => Ok(Self(keys)),
            SpriteKeys { skeleton: Some(_), .. } => Err(
                "a sprite with a `skeleton` cannot have `image`, `shape`, `text`, `mesh`, `crop`, `nine_slice` or `tile`",
            ),
            SpriteKeys { skin: Some(_), .. } => Err("only a sprite with a `skeleton` can have a `skin`"),
            SpriteKeys { image: None, shape: None, text: None, mesh: None, .. } => Err("missing field `image`"),
            SpriteKeys { mesh: Some(_), .. }
                if keys.shape.is_some() || keys.text.is_some() || keys.nine_slice.is_some() =>
            {
                Err("a sprite with a `mesh` cannot have `shape`, `text` or `nine_slice`")
            }
            SpriteKeys { image: Some(_), shape: Some(_), .. } => Err("a sprite has an `image` or a `shape`, not both"),
            SpriteKeys {
                text: Some(_), image: None, shape: None, crop: None, nine_slice: None, tile: None, ..
            } => Ok(Self(keys)),
            SpriteKeys { text: Some(_), .. } => {
                Err("a `text` cannot have `image`, `shape`, `crop`, `nine_slice` or `tile`")
            }
            SpriteKeys { nine_slice: Some(_), tile: Some(_), .. } => {
                Err("a sprite has `nine_slice` or `tile`, not both")
            }
            SpriteKeys { shape: Some(ref shape), .. }
                if matches!(**shape, ShapeEntry::Ring(_) | ShapeEntry::Frame(_))
                    && (keys.nine_slice.is_some() || keys.tile.is_some()) =>
            {
                Err("a `ring` or `frame` cannot have `nine_slice` or `tile`")
            }
            _ => Ok(Self(keys)),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sprite")]
struct SpriteKeys<'a> {
    #[serde(borrow)]
    image: Option<Name<'a>>,
    shape: Option<Box<ShapeEntry>>,
    text: Option<Box<TextEntry>>,
    mesh: Option<Box<MeshEntry>>,
    light: Option<Box<LightSource>>,
    skeleton: Option<Box<str>>,
    skin: Option<Box<OneOr<Vec<String>>>>,
    #[serde(default)]
    position: [f32; 2],
    #[serde(default)]
    height: f32,
    scale: Option<Pair>,
    #[serde(default)]
    rotation: f32,
    pivot: Option<Pair>,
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
    lit: Option<bool>,
    facing: Option<Facing>,
    #[serde(default)]
    in_pixels: bool,
    blocks_light: Option<bool>,
    sun_shadow: Option<bool>,
    nine_slice: Option<Vec2>,
    tile: Option<Box<Tiling>>,
    corners: Option<[Color; 4]>,
    #[serde(borrow, default)]
    material: MaterialList<'a>,
    data: Option<Numbers>,
    #[serde(default)]
    selected: bool,
    #[serde(default)]
    user: Whole<u64>,
    animate: Option<Box<AnimateEntry>>,
    parent: Option<Box<ParentEntry>>,
}

/// A name that is borrowed from the text. Serde borrows a `Cow` only where it is a field of its own.
#[derive(Deserialize)]
#[serde(transparent)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum ShapeEntry {
    Rect(Pair),
    Disc(f32),
    Line { to: Vec2, width: f32 },
    Ring(RingEntry),
    Frame(FrameEntry),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a ring, such as {\"radius\": 9, \"width\": 2}")]
struct RingEntry {
    radius: f32,
    width: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a frame, such as {\"size\": [40, 20], \"width\": 2}")]
struct FrameEntry {
    size: Pair,
    width: f32,
}

/// Warns of a rectangle that holds nothing, which is most often one that was written with a width and a height.
pub fn review_edges(object: &mut ObjectReview<'_>, key: &'static str, edges @ [left, top, right, bottom]: [f32; 4]) {
    let fault = if right <= left {
        "its right edge is not right of its left"
    } else if bottom <= top {
        "its bottom edge is not greater than its top"
    } else {
        return;
    };
    object.warn_of(key, format_args!("{edges:?} shows nothing, because {fault}: write left, top, right and bottom"));
}

impl SpriteEntry<'_> {
    /// Warns of what the entry says that is ambiguous, or that will not show.
    pub fn review(&self, sprite: &mut ObjectReview<'_>) {
        let SpriteKeys { shape, crop, nine_slice, tile, animate, .. } = &self.0;
        if let Some(Crop(edges)) = *crop {
            review_edges(sprite, "crop", edges);
        }
        for (key, size) in [("nine_slice", *nine_slice), ("tile", tile.as_ref().map(|tiling| tiling.size))] {
            if let Some(size) = size.filter(|size| size.min_element() <= 0.0) {
                sprite.warn_of(key, format_args!("a size of {size} shows nothing"));
            }
        }
        if let Some(ShapeEntry::Ring(RingEntry { width, .. }) | ShapeEntry::Frame(FrameEntry { width, .. })) =
            shape.as_deref()
            && *width <= 0.0
        {
            sprite.warn_of("shape", format_args!("a width of {width} shows nothing"));
        }
        if let Some(mesh) = &self.0.mesh {
            sprite.within(".mesh", |object| mesh.review(object));
        }
        if self.0.skeleton.is_some() || self.0.mesh.is_some() {
            if self.0.pivot.is_some() {
                sprite.warn_of("pivot", "it is ignored, because a mesh or a skeleton has its origin at `position`");
            }
            if self.0.corners.is_some() {
                sprite.warn_of("corners", "it is ignored, because a mesh or a skeleton is no rectangle");
            }
        }
        if let Some(light) = &self.0.light {
            self.0.review_light(light, sprite);
        }
        self.0.material.review(sprite);
        if let Some(animate) = animate {
            sprite.within(".animate", |object| animate.review(object));
        }
    }

    pub fn is_light(&self) -> bool {
        self.0.light.is_some()
    }

    /// Whether the entry is one plain sprite, with no animation, parent or text.
    pub fn is_still(&self) -> bool {
        self.0.animate.is_none() && self.0.parent.is_none() && self.0.text.is_none() && !self.0.material.has_tweens()
    }

    /// Builds the sprite as a pattern for those of an emitter, rig or compute step, which cannot be animated one by
    /// one. `flipbook` is what they will play.
    pub fn build_still(&self, resolver: &mut Resolver<'_>, flipbook: Option<FlipbookId>) -> Result<Sprite> {
        if !self.is_still() {
            let cause = "only a sprite in a group's `sprites` can have `animate`, `parent` or `text`, \
                or a `tween` in its `material`";
            return Err(Error::Keys(cause.into()));
        }
        let base = self.0.base(resolver, flipbook)?;
        self.0.build(resolver, &base)
    }

    pub fn add_to(&self, file: &mut SceneFile, group: GroupId) -> Result<Handle> {
        let SpriteKeys { text, skeleton, animate, parent, position, .. } = &self.0;
        let play = animate.as_ref().and_then(|animate| animate.play.as_ref());
        if text.is_some() && play.is_some() {
            return Err(Error::Keys("a text cannot `play` a flipbook".into()));
        }
        let flipbook = play.filter(|_| skeleton.is_none()).map(|name| file.flipbook(name)).transpose()?;
        let clip =
            skeleton.as_ref().zip(play).map(|(skeleton, name)| file.resolver().clip(skeleton, name)).transpose()?;
        let base = self.0.base(&mut file.resolver(), flipbook)?;
        let sprite = self.0.build(&mut file.resolver(), &base)?;
        let mut data_tweens = self.0.material.tweens(animate.as_ref().and_then(|animate| animate.data.as_ref()));
        let handle = if let Some(text) = text {
            let id = text.add_to(file, group, sprite)?;
            data_tweens.try_for_each(|tween| tween.start_all(&mut file.scene.edit_batch(id)?))?;
            animate.as_ref().map_or(Ok(()), |animate| animate.start_text(file, id))?;
            id.into()
        } else {
            let id = file.scene.add(group, sprite)?;
            data_tweens.try_for_each(|tween| tween.start(&mut file.scene.edit(id)?))?;
            let own =
                ShapePose { offset: base.position - Vec2::from(*position), scale: base.scale, rotation: base.rotation };
            animate.as_ref().map_or(Ok(()), |animate| animate.start_sprite(file, id, flipbook, own))?;
            if let Some((animate, clip)) = animate.as_ref().zip(clip) {
                file.scene.edit(id)?.play_clip(animate.playing(clip))?;
            }
            id.into()
        };
        parent.as_ref().map_or(Ok(()), |parent| parent.attach(file, handle)).map(|()| handle)
    }
}

impl SpriteKeys<'_> {
    /// Refuses the keys that a light of this shape cannot have.
    fn check_light(&self, shape: LightShape) -> Result<(), &'static str> {
        let Self {
            shape: None, text: None, mesh: None, skeleton: None, skin: None, nine_slice: None, tile: None, ..
        } = self
        else {
            return Err("a `light` cannot have `shape`, `text`, `mesh`, `skeleton`, `skin`, `nine_slice` or `tile` \
                beside it: it draws nothing, so add a second sprite for what is to be seen");
        };
        if shape == LightShape::Image && self.image.is_none() {
            return Err("a `light` whose `shape` is \"image\" needs an `image` beside it");
        }
        if shape != LightShape::Image && self.image.is_some() {
            return Err("a sprite has an `image` or a `light`, not both: add a second sprite, or give the light \
                \"shape\": \"image\" to have it shine in that form");
        }
        Ok(())
    }

    /// Warns of a light that does not shine, and of the keys that only a sprite which is drawn has a use for.
    fn review_light(&self, light: &LightSource, sprite: &mut ObjectReview<'_>) {
        if light.radius == 0.0 || matches!(light.shape, LightShape::Spot { angle: 0.0, .. }) {
            sprite.warn_of("light", "with a radius or an angle of 0, it reaches nothing");
        }
        let is_bare = self.image.is_none();
        let ignored = [
            ("pivot", is_bare && self.pivot.is_some()),
            ("crop", is_bare && self.crop.is_some()),
            ("corners", self.corners.is_some()),
            ("blend", self.blend != Blend::Alpha),
            ("material", !matches!(self.material, MaterialList::None)),
            ("in_pixels", self.in_pixels),
        ];
        for (key, _) in ignored.into_iter().filter(|&(_, is_given)| is_given) {
            sprite.warn_of(key, "it is ignored, because a light is not drawn");
        }
    }

    fn skins(&self) -> &[String] {
        self.skin.as_ref().map_or(&[], |names| &names.0)
    }

    /// Makes a sprite from the image, shape, skin or light and the position alone. [`Self::build`] applies the other keys.
    fn base(&self, resolver: &mut Resolver<'_>, flipbook: Option<FlipbookId>) -> Result<Sprite> {
        let position = Vec2::from(self.position);
        if let Some(skeleton) = &self.skeleton {
            return Ok(Sprite::figure(resolver.skin(skeleton, self.skins())?).at(position));
        }
        if let Some(light) = self.light.as_deref().filter(|_| self.image.is_none()) {
            if flipbook.is_some() {
                return Err(Error::Keys("only a light whose `shape` is \"image\" can play a flipbook".into()));
            }
            return Ok(Sprite::light(*light).at(position));
        }
        let shape = match self.shape.as_deref() {
            None if self.text.is_some() => return Ok(Sprite::new(bytemuck::Zeroable::zeroed()).at(position)),
            // A mesh without an image is filled with its colours.
            None if self.mesh.is_some() && self.image.is_none() => {
                return Ok(Sprite::new(resolver.scene.shapes()?.solid).at(position));
            }
            None => {
                return Ok(Sprite::new(resolver.image(self.image.as_ref().map_or("", |name| &name.0))?).at(position));
            }
            Some(ShapeEntry::Rect(size)) => resolver.scene.shapes()?.rect(*size).at(position),
            Some(ShapeEntry::Disc(radius)) => resolver.scene.shapes()?.disc(*radius).at(position),
            Some(ShapeEntry::Line { to, width }) => resolver.scene.shapes()?.line(position, *to, *width),
            Some(ShapeEntry::Ring(RingEntry { radius, width })) => {
                resolver.scene.shapes()?.ring(*radius, *width).at(position)
            }
            Some(ShapeEntry::Frame(FrameEntry { size, width })) => {
                resolver.scene.shapes()?.frame(*size, *width).at(position)
            }
        };
        let Some(flipbook) = flipbook else { return Ok(shape) };
        // A shape's scale is its size, which must not multiply that of the frames: they are fitted to it instead.
        let image = resolver.scene.first_frame(flipbook)?;
        Ok(Sprite { image, fill: Fill::Image, scale: shape.scale / resolver.scene.image_size(image)?, ..shape })
    }

    fn build(&self, resolver: &mut Resolver<'_>, base: &Sprite) -> Result<Sprite> {
        let tiled = self.tile.as_deref().map_or(base.fill, |&tiling| Fill::Tiled(tiling));
        let fill = self.nine_slice.map_or(tiled, Fill::NineSlice);
        let [data, stacked_data @ ..] = self.material.data(self.data).map(Option::unwrap_or_default);
        let material = self.material.resolve(resolver)?;
        let mesh = self.mesh.as_ref().map(|mesh| resolver.meshes.resolve(mesh, resolver.scene));
        Ok(Sprite {
            light: self.light.as_deref().copied(),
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
            lit: self.lit.unwrap_or(true),
            facing: self.facing.unwrap_or(base.facing),
            in_pixels: self.in_pixels,
            blocks_light: self.blocks_light.unwrap_or(true),
            sun_shadow: self.sun_shadow.unwrap_or(true),
            fill,
            corners: self.corners,
            mesh: mesh.transpose().map_err(|error| error.at("mesh"))?.or(base.mesh),
            material,
            data,
            stacked_data,
            selected: self.selected,
            user: self.user.0,
        })
    }
}
