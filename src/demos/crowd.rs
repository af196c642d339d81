//! The random sprites of the standard scenes. Other renderers' benchmarks use these same numbers.

use super::Options;
use super::dice::Dice;
use super::standard::Recipe;
use crate::{Atlas, Color, ImageId, Result, Scene, Sprite, Vec2};

/// A 32x32 disc with a soft edge, in a colour of its own for each atlas.
fn disc(atlas: u32) -> Result<Atlas> {
    let texel = |index: u32| {
        let (x, y) = ((index % 32) as f32 - 15.5, (index / 32) as f32 - 15.5);
        let alpha = (15.0 - x.hypot(y)).clamp(0.0, 1.0);
        [(255 - atlas * 8) as f32, 190.0 + x * 4.0, 190.0 + y * 4.0, alpha * 255.0].map(|channel| channel as u8)
    };
    Atlas::from_rgba([32, 32], (0..32 * 32).flat_map(texel).collect::<Vec<_>>())
}

/// An endless, seeded supply of sprites.
pub struct Crowd {
    /// Each with the scale that gives it the scene's sprite size.
    images: Vec<(ImageId, f32)>,
    alpha: u8,
    pub dice: Dice,
    /// The width and height that the sprites spread over.
    pub extent: Vec2,
}

impl Crowd {
    pub fn new(scene: &mut Scene, demo: &Recipe, options: &Options, extent: Vec2) -> Result<Self> {
        let ids = match &options.art {
            Some((_, art)) => scene.add_atlas(art.clone()).and_then(|atlas| Ok(scene.images(atlas)?.to_vec()))?,
            None => (0..demo.atlases).map(|atlas| scene.add_image(disc(atlas)?)).collect::<Result<_>>()?,
        };
        let scaled = |id| Ok((id, demo.size / scene.image_size(id)?.max_element()));
        Ok(Self {
            images: ids.into_iter().map(scaled).collect::<Result<_>>()?,
            alpha: demo.alpha,
            dice: Dice::new(options.seed),
            extent,
        })
    }

    pub fn position(&self, i: u32) -> Vec2 {
        self.dice.point(i, 0) * self.extent
    }

    /// Pixels a second.
    pub fn velocity(&self, i: u32) -> Vec2 {
        (self.dice.point(i, 5) - 0.5) * 400.0
    }

    #[inline]
    pub fn sprite(&self, i: u32) -> Sprite {
        let (image, scale) = self.images[(self.dice.bits(i, 4) % self.images.len() as u32) as usize];
        let [r, g, b, _] = (self.dice.bits(i, 3) | 0x40_4040).to_le_bytes();
        let rotation = self.dice.unit(i, 2) * std::f32::consts::TAU;
        Sprite::new(image).at(self.position(i)).scale(scale).rotation(rotation).tint(Color::rgba(r, g, b, self.alpha))
    }
}
