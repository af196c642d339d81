//! The countryside that several scenes share: 256x256 tiles, with trees and creatures on the dry ones.

use super::art;
use super::random::HashRandom;
use crate::{Atlas, Color, ImageId, Result, Scene, Sprite, Vec2, Vec3};

/// The number of tiles along each side.
pub const TILES: u32 = 256;

/// A seeded terrain, with the images of what stands on it.
pub struct Land {
    random: HashRandom,
    /// An image for each kind of [`art::tree`].
    trees: [ImageId; 3],
    creature: ImageId,
}

/// A tree or creature, for a scene to place in its own units.
#[derive(Clone, Copy)]
pub struct Prop {
    /// The sprite, which has no position yet.
    pub sprite: Sprite,
    /// Where it stands, in tiles.
    pub tile: Vec2,
}

impl Prop {
    /// Multiplies the sprite's scale.
    pub fn scaled(self, factor: f32) -> Self {
        Self { sprite: self.sprite.scale_xy(self.sprite.scale * factor), ..self }
    }
}

impl Land {
    pub fn new(scene: &mut Scene, random: HashRandom) -> Result<Self> {
        let pictures =
            (0..3).map(art::tree).chain([art::creature()]).zip(0..).map(|(picture, i)| (format!("{i}"), picture));
        let atlas =
            (0..4).try_fold(Atlas::pack(pictures)?.mipmaps(), |atlas, i| atlas.pivot(&format!("{i}"), [0.5, 0.96]))?;
        let atlas = scene.add_atlas(atlas)?;
        let images = scene.images(atlas)?;
        Ok(Self { random, trees: [images[0], images[1], images[2]], creature: images[3] })
    }

    /// Every tile's corner, in tiles.
    pub fn tiles() -> impl Iterator<Item = Vec2> {
        (0..TILES * TILES).map(|i| Vec2::new((i % TILES) as f32, (i / TILES) as f32))
    }

    /// A tile's height above the water, in terraces. It is negative under water.
    fn rise(&self, tile: Vec2) -> f32 {
        self.random.noise(tile.floor() / 26.0) * 22.0 - 7.5
    }

    /// How many whole terraces above the water a tile lies.
    pub fn terraces(&self, tile: Vec2) -> f32 {
        self.rise(tile).max(0.0).ceil()
    }

    /// A tile's colour: water, sand, grass, rock or snow, by its height.
    pub fn color(&self, tile: Vec2) -> Color {
        let color = match self.terraces(tile) as u32 {
            0 => art::rgb(0x52b8d8).lerp(art::rgb(0x24609f), (self.rise(tile) / -3.0).min(1.0)),
            1 => art::rgb(0xead9a0),
            terraces @ 2..=8 => art::rgb(0x9ccf62).lerp(art::rgb(0x4c9450), (terraces - 2) as f32 / 6.0),
            9 | 10 => art::rgb(0x9a9ba4),
            _ => art::rgb(0xf2f6fb),
        };
        art::tint(color * (0.96 + 0.04 * self.random.unit(tile.x as u32 + tile.y as u32 * TILES, 7)))
    }

    /// Tree number `i`. Trees grow in woods, with firs on the higher ground.
    pub fn tree(&self, i: u32) -> Prop {
        let wooded =
            |at: &Vec2| (2.0..=9.0).contains(&self.terraces(*at)) && self.random.noise(*at / 9.0 + 70.0) > 0.52;
        let at = self.spot(i, wooded);
        let kind = if self.terraces(at) > 4.0 { 0 } else { 1 + usize::from(self.random.unit(i, 3) > 0.8) };
        let shade = art::tint(Vec3::splat(0.82 + 0.18 * self.random.unit(i, 5)));
        Prop { sprite: Sprite::new(self.trees[kind]).scale(0.75 + 0.45 * self.random.unit(i, 4)).tint(shade), tile: at }
    }

    /// Creature number `i`. Creatures live on dry land outside the woods.
    pub fn creature(&self, i: u32) -> Prop {
        let home = self.spot(i, |at| self.terraces(*at) > 0.0 && self.random.noise(*at / 9.0 + 70.0) < 0.4);
        let color = art::hue(self.random.noise(home / 7.0) * 3.0).lerp(Vec3::ONE, 0.3);
        Prop { sprite: Sprite::new(self.creature).tint(art::tint(color)), tile: home }
    }

    /// The first of up to 64 random points that suits, in tiles.
    fn spot(&self, i: u32, suits: impl Fn(&Vec2) -> bool) -> Vec2 {
        let mut tries =
            (0..64).map(|attempt| self.random.point(i.wrapping_mul(64).wrapping_add(attempt), 0) * TILES as f32);
        tries.find(suits).unwrap_or_default()
    }
}
