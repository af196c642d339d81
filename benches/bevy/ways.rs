//! The ways to put a script's sprites in Bevy's world, and to move them there.

use crate::script::{Look, Script};
use bevy_asset::{Assets, Handle, RenderAssetUsages};
use bevy_camera::visibility::NoFrustumCulling;
use bevy_color::{Alpha, Color};
use bevy_ecs::bundle::NoBundleEffect;
use bevy_ecs::prelude::*;
use bevy_image::{Image, TextureAtlas, TextureAtlasLayout};
use bevy_math::{Quat, Vec2};
use bevy_sprite::{Sprite, SpriteAlphaMode, SpriteMesh};
use bevy_transform::components::Transform;
use std::sync::Arc;
use throng::bevy::{BatchSprite, ThrongBatch, ThrongSprite};

/// Sprites spread over z from 0 to this, which is well within what a default camera sees.
const DEEPEST: f32 = 500.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// Bevy's `Sprite`s, which it sorts and blends.
    Sprite,
    /// The same through an HDR camera, which blends in half floats.
    HdrSprite,
    /// Bevy's `SpriteMesh`es, sorted and blended.
    BlendedMesh,
    /// Bevy's `SpriteMesh`es with hard edges, which a depth buffer orders.
    MaskedMesh,
    /// The same, spawned from the front to the back, so that the depth test can drop more.
    MaskedMeshFrontFirst,
    /// A `ThrongSprite` for each sprite.
    Entities,
    /// One `ThrongBatch`.
    Batch,
}

/// The index of an entity's sprite in the script.
#[derive(Component)]
struct Row(u32);

/// A script's images as Bevy's assets.
pub struct Art {
    image: Handle<Image>,
    layout: Handle<TextureAtlasLayout>,
}

impl Art {
    pub fn add(world: &mut World, script: &Script) -> Self {
        let (width, height) = script.sheet.dimensions();
        let image = Image::new(
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            wgpu::TextureDimension::D2,
            script.sheet.to_vec(),
            wgpu::TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        let layout = TextureAtlasLayout { size: [width, height].into(), textures: script.frames.clone() };
        Self {
            image: world.resource_mut::<Assets<Image>>().add(image),
            layout: world.resource_mut::<Assets<TextureAtlasLayout>>().add(layout),
        }
    }

    fn sprite(&self, look: &Look) -> Sprite {
        let atlas = TextureAtlas { layout: self.layout.clone(), index: look.frame };
        let color = Color::WHITE.with_alpha(f32::from(look.alpha) / 255.0);
        Sprite { color, ..Sprite::from_atlas_image(self.image.clone(), atlas) }
    }

    fn mesh(&self, look: &Look, alpha_mode: SpriteAlphaMode) -> SpriteMesh {
        let Sprite { image, texture_atlas, color, .. } = self.sprite(look);
        SpriteMesh { image, texture_atlas, color, alpha_mode, ..Default::default() }
    }
}

/// Sprites of a script in Bevy's world.
pub struct Troupe {
    way: Way,
    /// Where they stand now.
    positions: Arc<[Vec2]>,
    /// The z for each unit of y, if the sprites are y-sorted: Bevy has no other way to do that, and throng needs none.
    z_per_y: Option<f32>,
    entities: QueryState<(&'static Row, &'static mut Transform)>,
    batches: QueryState<&'static mut ThrongBatch>,
}

impl Way {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sprite => "Sprite",
            Self::HdrSprite => "Sprite with HDR",
            Self::BlendedMesh => "blended SpriteMesh",
            Self::MaskedMesh => "masked SpriteMesh",
            Self::MaskedMeshFrontFirst => "masked SpriteMesh, front first",
            Self::Entities => "entities",
            Self::Batch => "batch",
        }
    }

    pub fn is_masked(self) -> bool {
        matches!(self, Self::MaskedMesh | Self::MaskedMeshFrontFirst)
    }

    pub fn is_throng(self) -> bool {
        matches!(self, Self::Entities | Self::Batch)
    }
}

impl Troupe {
    /// Spawns a sprite for each of these looks and positions.
    pub fn spawn(world: &mut World, way: Way, script: &Script, art: &Art, looks: &[Look], at: &Arc<[Vec2]>) -> Self {
        let slope = if way.is_throng() { 0.0 } else { -DEEPEST / script.size[1] as f32 };
        let z_per_y = script.is_y_sorted.then_some(slope);
        let troupe = Self { way, positions: at.clone(), z_per_y, entities: world.query(), batches: world.query() };
        match way {
            Way::Sprite | Way::HdrSprite => troupe.spawn_bevys(world, script, looks, |look| art.sprite(look)),
            Way::BlendedMesh => troupe.spawn_bevys(world, script, looks, |look| art.mesh(look, SpriteAlphaMode::Blend)),
            Way::MaskedMesh | Way::MaskedMeshFrontFirst => {
                troupe.spawn_bevys(world, script, looks, |look| art.mesh(look, SpriteAlphaMode::Mask(0.5)))
            }
            Way::Entities => troupe.spawn_entities(world, looks, |look| ThrongSprite::from(art.sprite(look))),
            Way::Batch => {
                let sprites = looks.iter().zip(at.iter()).map(|(look, &position)| BatchSprite {
                    position,
                    rotation: look.rotation,
                    scale: look.scale,
                    color: throng::Color { a: look.alpha, ..throng::Color::WHITE },
                    frame: look.frame as u32,
                });
                world.spawn(ThrongBatch::from_atlas_image(art.image.clone(), art.layout.clone()).with(sprites));
            }
        }
        troupe
    }

    /// Spawns Bevy's own sprites, and spares it culling them where that would drop none.
    fn spawn_bevys<C: Component>(&self, world: &mut World, script: &Script, looks: &[Look], of: impl Fn(&Look) -> C) {
        if script.is_all_in_view() {
            self.spawn_entities(world, looks, |look| (of(look), NoFrustumCulling));
        } else {
            self.spawn_entities(world, looks, of);
        }
    }

    fn spawn_entities<B>(&self, world: &mut World, looks: &[Look], bundle_of: impl Fn(&Look) -> B)
    where
        B: Bundle<Effect: NoBundleEffect>,
    {
        let z_of = |row: usize| {
            self.z_per_y.map_or(row as f32 / looks.len() as f32 * DEEPEST, |slope| self.positions[row].y * slope)
        };
        let mut rows = Vec::from_iter(0..looks.len());
        if self.way == Way::MaskedMeshFrontFirst {
            rows.sort_by(|&a, &b| z_of(b).total_cmp(&z_of(a)));
        }
        world.spawn_batch(rows.into_iter().map(|row| {
            let look = &looks[row];
            let transform = Transform {
                translation: self.positions[row].extend(z_of(row)),
                rotation: Quat::from_rotation_z(look.rotation),
                scale: look.scale.extend(1.0),
            };
            (bundle_of(look), transform, Row(row as u32))
        }));
    }

    /// Moves the sprites whose positions differ from these. The others are not marked as changed.
    pub fn move_to(&mut self, world: &mut World, positions: &Arc<[Vec2]>) {
        let before = std::mem::replace(&mut self.positions, positions.clone());
        if Arc::ptr_eq(&before, positions) {
            return;
        }
        if self.way == Way::Batch {
            return self.batches.iter_mut(world).for_each(|mut batch| batch.positions.copy_from_slice(positions));
        }
        let z_per_y = self.z_per_y;
        self.entities.par_iter_mut(world).for_each(|(&Row(row), mut transform)| {
            let position = positions[row as usize];
            if position != before[row as usize] {
                let z = z_per_y.map_or(transform.translation.z, |slope| position.y * slope);
                transform.translation = position.extend(z);
            }
        });
    }

    pub fn despawn(self, world: &mut World) {
        let mut all = world.query_filtered::<Entity, Or<(With<Row>, With<ThrongBatch>)>>();
        for entity in Vec::from_iter(all.iter(world)) {
            world.despawn(entity);
        }
    }
}
