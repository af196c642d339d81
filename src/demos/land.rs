//! The countryside that several scenes share: 256x256 tiles, with trees and creatures on the dry ones.

use super::art;
use super::dice::Dice;
use crate::{Atlas, Color, ImageId, Result, Scene, Sprite, Vec2};

pub const TILES: u32 = 256;

pub struct Land {
    dice: Dice,
    /// Three trees, then the creature.
    images: Vec<ImageId>,
}

impl Land {
    pub fn new(scene: &mut Scene, dice: Dice) -> Result<Self> {
        let pictures =
            (0..3).map(art::tree).chain([art::critter()]).zip(0..).map(|(picture, i)| (format!("{i}"), picture));
        let atlas =
            (0..4).try_fold(Atlas::pack(pictures)?.mipmaps(), |atlas, i| atlas.pivot(&format!("{i}"), [0.5, 0.96]))?;
        let atlas = scene.add_atlas(atlas)?;
        Ok(Self { dice, images: scene.images(atlas)?.to_vec() })
    }

    /// Every tile's corner, in tiles.
    pub fn tiles() -> impl Iterator<Item = Vec2> {
        (0..TILES * TILES).map(|i| Vec2::new((i % TILES) as f32, (i / TILES) as f32))
    }

    fn rise(&self, tile: Vec2) -> f32 {
        self.dice.hills(tile.floor() / 26.0) * 22.0 - 7.5
    }

    /// Steps above the water at a point, in tiles.
    pub fn steps(&self, tile: Vec2) -> f32 {
        self.rise(tile).max(0.0).ceil()
    }

    pub fn color(&self, tile: Vec2) -> Color {
        let color = match self.steps(tile) as u32 {
            0 => art::rgb(0x52b8d8).lerp(art::rgb(0x24609f), (self.rise(tile) / -3.0).min(1.0)),
            1 => art::rgb(0xead9a0),
            steps @ 2..=8 => art::rgb(0x9ccf62).lerp(art::rgb(0x4c9450), (steps - 2) as f32 / 6.0),
            9 | 10 => art::rgb(0x9a9ba4),
            _ => art::rgb(0xf2f6fb),
        };
        art::tint(color * (0.96 + 0.04 * self.dice.unit(tile.x as u32 + tile.y as u32 * TILES, 7)))
    }

    /// A tree, at its own size, and where it grows, in tiles. They grow in woods.
    pub fn tree(&self, i: u32) -> (Sprite, Vec2) {
        let wooded = |at: &Vec2| (2.0..=9.0).contains(&self.steps(*at)) && self.dice.hills(*at / 9.0 + 70.0) > 0.52;
        let at = self.spot(i, wooded);
        let kind = if self.steps(at) > 4.0 { 0 } else { 1 + usize::from(self.dice.unit(i, 3) > 0.8) };
        let shade = art::tint(crate::Vec3::splat(0.82 + 0.18 * self.dice.unit(i, 5)));
        (Sprite::new(self.images[kind]).scale(0.75 + 0.45 * self.dice.unit(i, 4)).tint(shade), at)
    }

    /// A creature, and its home, in tiles.
    pub fn critter(&self, i: u32) -> (Sprite, Vec2) {
        let home = self.spot(i, |at| self.steps(*at) > 0.0 && self.dice.hills(*at / 9.0 + 70.0) < 0.4);
        (
            Sprite::new(self.images[3])
                .tint(art::tint(art::hue(self.dice.hills(home / 7.0) * 3.0).lerp(crate::Vec3::ONE, 0.3))),
            home,
        )
    }

    fn spot(&self, i: u32, suits: impl Fn(&Vec2) -> bool) -> Vec2 {
        let mut tries =
            (0..64).map(|attempt| self.dice.point(i.wrapping_mul(64).wrapping_add(attempt), 0) * TILES as f32);
        tries.find(suits).unwrap_or_default()
    }
}
