//! Working out all of an entity's sprites, and putting them in the scene.

use super::bands::{BandIndex, Bands};
use super::images::{Images, SceneImage, Sources};
use super::pieces::{self, Measures, Piece};
use super::resources::{ThrongStatus, at};
use super::{ThrongSprite, to_scene};
use crate::{Color, Fill, GroupId, ImageId, Mesh, Pose, Result, Scene, Sprite, SpriteId, Tiling, Vec2, Vec4, Vertex};
use bevy_camera::visibility::RenderLayers;
use bevy_color::ColorToComponents;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Rect;
use bevy_transform::components::GlobalTransform;
use glam::{BVec2, Mat2};

/// One sprite of the scene that shows an entity.
#[derive(Clone, Copy)]
pub struct Part {
    pub id: SpriteId,
    pub band: BandIndex,
}

/// An entity has a part for each of its pieces and each audience that sees it.
#[derive(Default)]
pub enum Parts {
    #[default]
    None,
    One(Part),
    #[allow(clippy::box_collection, reason = "every entity has one of these, which each frame may read")]
    Many(Box<Vec<Part>>),
}

impl Parts {
    #[inline]
    pub fn as_slice(&self) -> &[Part] {
        match self {
            Self::None => &[],
            Self::One(part) => std::slice::from_ref(part),
            Self::Many(parts) => parts,
        }
    }

    fn set(&mut self, parts: &[Part]) {
        match (parts, &mut *self) {
            ([], _) => *self = Self::None,
            (&[part], _) => *self = Self::One(part),
            (_, Self::Many(own)) => parts.clone_into(own),
            _ => *self = Self::Many(Box::new(parts.into())),
        }
    }
}

/// All of a transform but its place on the ground, in the scene's space.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Attitude {
    /// The columns of its 2x2 matrix.
    pub linear: [f32; 4],
    pub z: f32,
}

impl Attitude {
    /// How far the axes may be from square, as a cosine, and still count as a rotation and a scale.
    const SQUARE_ENOUGH: f32 = 1e-4;

    #[inline]
    pub fn of(transform: &GlobalTransform) -> Self {
        let bevy_math::Affine3A { matrix3: matrix, translation } = transform.affine();
        Self { linear: [matrix.x_axis.x, -matrix.x_axis.y, -matrix.y_axis.x, matrix.y_axis.y], z: translation.z + 0.0 }
    }

    pub fn matrix(&self) -> Mat2 {
        Mat2::from_cols_array(&self.linear)
    }

    /// The pose of a sprite that has this scale of its own, or `None` if the transform shears.
    #[inline]
    pub fn pose(&self, stretch: Vec2, has_height: bool) -> Option<Pose> {
        let [across, down] = [Vec2::from_slice(&self.linear), Vec2::from_slice(&self.linear[2..])];
        let height = if has_height { self.z } else { 0.0 };
        if across.y == 0.0 && down.x == 0.0 {
            return Some(Pose { scale: Vec2::new(across.x, down.y) * stretch, rotation: 0.0, height });
        }
        let area = across.perp_dot(down);
        if area == 0.0 {
            return Some(Pose { scale: Vec2::ZERO, rotation: 0.0, height });
        }
        if across.dot(down).abs() > Self::SQUARE_ENOUGH * area.abs() {
            return None;
        }
        let width = across.length();
        Some(Pose { scale: Vec2::new(width, area / width) * stretch, rotation: across.to_angle(), height })
    }
}

/// Where an entity stands in the scene.
#[inline]
pub fn position_of(transform: &GlobalTransform) -> Vec2 {
    to_scene(transform.translation().truncate())
}

/// What the scene has of an entity.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore, on_remove = orphan_parts)]
pub struct Drawn {
    pub parts: Parts,
    pub attitude: Attitude,
    /// The scale that all its parts have before the transform. It is NaN if they differ, or are meshes.
    pub stretch: Vec2,
}

/// The parts of the entities that have been despawned since the last frame.
#[derive(Resource, Default)]
pub struct Orphans(pub Vec<Part>);

fn orphan_parts(mut world: DeferredWorld<'_>, context: HookContext) {
    let parts = world.get_mut::<Drawn>(context.entity).map(|mut drawn| std::mem::take(&mut drawn.parts));
    if let (Some(parts), Some(mut orphans)) = (parts, world.get_resource_mut::<Orphans>()) {
        orphans.0.extend(parts.as_slice());
    }
}

/// The components that say how an entity looks.
#[derive(Clone, Copy)]
pub struct Looks<'a> {
    pub entity: Entity,
    pub sprite: &'a ThrongSprite,
    pub transform: &'a GlobalTransform,
    pub anchor: bevy_math::Vec2,
    pub is_visible: bool,
    pub layers: &'a RenderLayers,
}

/// One piece of an entity, ready for the scene.
struct Draft {
    sprite: Sprite,
    /// Its corners, if it is sheared and so has to be a mesh.
    corners: Option<[Vertex; 4]>,
}

/// Lists that each entity fills in turn.
#[derive(Default)]
pub struct PlacerScratch {
    pieces: Vec<Piece>,
    drafts: Vec<Draft>,
    parts: Vec<Part>,
}

/// All that it takes to put entities in the scene.
pub struct Placer<'a> {
    pub scene: &'a mut Scene,
    pub images: &'a mut Images,
    pub bands: &'a mut Bands,
    pub sources: Sources<'a>,
    pub status: &'a mut ThrongStatus,
    /// Whether z is also a sprite's height, as cameras with perspective need.
    pub has_heights: bool,
    pub scratch: &'a mut PlacerScratch,
}

impl Placer<'_> {
    /// Makes the scene show an entity as it is. Its parts keep their place among those of the same z where they can.
    pub fn place(&mut self, looks: Looks<'_>, drawn: &mut Drawn) {
        drawn.attitude = Attitude::of(looks.transform);
        self.scratch.drafts.clear();
        self.scratch.parts.clear();
        let mut old = drawn.parts.as_slice().iter().copied();
        let tint = ExactTint::of(looks.sprite.color);
        let placed = self.draft(looks, drawn.attitude, tint.nearest).and_then(|stretch| {
            drawn.stretch = stretch;
            self.put_drafts(looks, drawn.attitude.z, tint.gain, &mut old)
        });
        self.status.check(placed.map_err(|error| at(format_args!("the sprite of entity {}", looks.entity), error)));
        old.for_each(|part| self.remove(part));
        drawn.parts.set(&self.scratch.parts);
    }

    /// Takes a part out of the scene, unless the user has done so.
    pub fn remove(&mut self, part: Part) {
        if let Some(mesh) = self.scene.get(part.id).ok().and_then(|sprite| sprite.mesh) {
            _ = self.scene.remove_mesh(mesh);
        }
        _ = self.scene.remove(part.id);
        self.bands.touch(part.band);
    }

    /// Takes all of an entity's parts out of the scene.
    pub fn remove_all(&mut self, drawn: &mut Drawn) {
        std::mem::take(&mut drawn.parts).as_slice().iter().for_each(|&part| self.remove(part));
    }

    /// Drafts an entity's pieces, and returns its [`Drawn::stretch`].
    fn draft(&mut self, looks: Looks<'_>, attitude: Attitude, tint: Color) -> Result<Vec2> {
        let own = looks.sprite;
        let layout = own.texture_atlas.as_ref().and_then(|atlas| self.images.layout(self.sources, atlas.layout.id()));
        let frame = layout.zip(own.texture_atlas.as_ref()).and_then(|(layout, atlas)| layout.textures.get(atlas.index));
        let image = self.images.get(self.scene, self.sources, self.status, own.image.id());
        let Some(image) = image.filter(|_| attitude.z.is_finite()) else { return Ok(Vec2::NAN) };
        let measures = Measures {
            image_size: image.size.as_vec2(),
            layout_size: layout.map(|layout| layout.size.as_vec2()),
            frame: frame.map(|frame| frame.as_rect()),
        };
        let PlacerScratch { pieces, drafts, .. } = &mut *self.scratch;
        pieces.clear();
        pieces::cut(own, looks.anchor, measures, pieces)?;

        let mut shared_stretch = Vec2::NAN;
        for piece in &*pieces {
            let own_image = match layout.zip(frame).filter(|_| measures.frame == Some(piece.texels)) {
                Some((layout, &frame)) => image.frame(self.scene, layout, frame)?,
                None => None,
            };
            let mut sprite = showing(image, own_image, piece.texels)
                .at(position_of(looks.transform))
                .depth(attitude.z)
                .tint(tint)
                .hidden(!looks.is_visible)
                .user(looks.entity.to_bits());
            let [size, texels, origin] =
                [piece.size, piece.texels.size(), piece.origin].map(|it| Vec2::new(it.x, it.y));
            // Bevy mirrors an image within its rectangle, and throng about its pivot.
            let flips = BVec2::new(own.flip_x, own.flip_y);
            let pivot = Vec2::select(flips, 1.0 - origin, origin);
            let size = Vec2::select(flips, -size, size);
            let Some(pose) = attitude.pose(size / texels, self.has_heights) else {
                let is_tiled = sprite.fill != Fill::Image;
                let uv_size = if is_tiled { texels / Vec2::from(measures.image_size.to_array()) } else { Vec2::ONE };
                let corner = |at: Vec2| Vertex::new(attitude.matrix() * ((at - pivot) * size), at * uv_size);
                let sprite = sprite.height(if self.has_heights { attitude.z } else { 0.0 });
                drafts.push(Draft { sprite, corners: Some([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner)) });
                continue;
            };
            sprite = sprite.scale_xy(pose.scale).rotation(pose.rotation).height(pose.height);
            sprite.pivot = Some(pivot).filter(|&pivot| pivot != Vec2::splat(0.5));
            drafts.push(Draft { sprite, corners: None });
            shared_stretch = if pieces.len() == 1 { size / texels } else { Vec2::NAN };
        }
        Ok(shared_stretch)
    }

    /// Gives each audience that sees an entity a copy of the drafts, in place of its `old` parts.
    fn put_drafts(&mut self, looks: Looks<'_>, z: f32, gain: Vec4, old: &mut impl Iterator<Item = Part>) -> Result<()> {
        for audience in 0..self.bands.audience_count() {
            if self.scratch.drafts.is_empty() || !self.bands.sees(audience, looks.layers) {
                continue;
            }
            let group = self.bands.group_for(self.scene, audience, z)?;
            for index in 0..self.scratch.drafts.len() {
                let Draft { mut sprite, corners } = self.scratch.drafts[index];
                let mesh = corners.map(|corners| self.scene.add_mesh(&Mesh::new(corners, [[0, 1, 2], [2, 1, 3]])));
                sprite.mesh = mesh.transpose()?;
                let id = self.put(group, sprite, old.next())?;
                self.scratch.parts.push(Part { id, band: group.index() });
                self.scene.edit(id)?.tint_gain(gain);
            }
        }
        Ok(())
    }

    /// Puts a sprite in a group. It takes over the slot of an old part of that group.
    fn put(&mut self, group: GroupId, sprite: Sprite, old: Option<Part>) -> Result<SpriteId> {
        if let Some(part) = old {
            if let Some(before) = self.scene.get(part.id).ok().filter(|_| part.band == group.index()) {
                self.scene.edit(part.id)?.set(sprite)?;
                if before.depth != sprite.depth || before.hidden != sprite.hidden {
                    self.bands.touch(part.band);
                }
                before.mesh.map(|mesh| self.scene.remove_mesh(mesh));
                return Ok(part.id);
            }
            self.remove(part);
        }
        self.bands.touch(group.index());
        self.scene.add(group, sprite)
    }
}

/// A sprite that shows some texels of an image. `frame` is an image of exactly those, if the scene has one.
fn showing(image: &SceneImage, frame: Option<ImageId>, texels: Rect) -> Sprite {
    let whole = Rect { min: bevy_math::Vec2::ZERO, max: image.size.as_vec2() };
    let sprite = Sprite::new(frame.unwrap_or(image.whole));
    if frame.is_some() || texels == whole {
        sprite
    } else if whole.inflate(1.0 / 512.0).contains(texels.min) && whole.inflate(1.0 / 512.0).contains(texels.max) {
        let (min, max) = (texels.min / whole.max, texels.max / whole.max);
        sprite.crop([min.x, min.y, max.x, max.y])
    } else {
        // Past the image's edges, its sampler says what shows.
        sprite.tiled(Tiling::new(texels.size().to_array()).offset((-texels.min).to_array()).wrap(image.wrap))
    }
}

/// One of Bevy's colours, as an eight-bit tint and what that lacks.
struct ExactTint {
    nearest: Color,
    /// As `SpriteMut::tint_gain` takes it. It is zero unless the difference would show.
    gain: Vec4,
}

impl ExactTint {
    /// Where one of two blended colours has less than this share, half a level of alpha can be a whole level of sRGB.
    const SMALL_SHARE: f32 = 0.2;

    fn of(color: bevy_color::Color) -> Self {
        if color == bevy_color::Color::WHITE {
            return Self { nearest: Color::WHITE, gain: Vec4::ZERO };
        }
        let exact = Vec4::from(color.to_srgba().to_f32_array());
        let exact = Vec4::select(exact.is_nan_mask(), Vec4::ZERO, exact).clamp(Vec4::ZERO, BRIGHTEST);
        let mut nearest = Color::nearest(exact);
        let is_alpha_fine = (exact.w * 255.0 - f32::from(nearest.a)).abs() < 0.01
            || (Self::SMALL_SHARE..1.0 - Self::SMALL_SHARE).contains(&exact.w);
        if is_alpha_fine && exact.max_element() < 1.001 {
            return Self { nearest, gain: Vec4::ZERO };
        }
        if !is_alpha_fine {
            // Culling takes 0 for nothing, and occlusion 255 for opaque.
            nearest.a = nearest.a.clamp(1, 254);
        }
        let rounded = Vec4::from(nearest);
        Self { nearest, gain: Vec4::select(rounded.cmpgt(Vec4::ZERO), exact / rounded - 1.0, Vec4::ZERO) }
    }
}

/// The greatest tint. In linear light it is about the greatest half float.
const BRIGHTEST: Vec4 = Vec4::new(100.0, 100.0, 100.0, 1.0);
