//! The random sprites of the standard scenes. Other renderers' benchmarks use these same numbers.

use super::Options;
use super::random::HashRandom;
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

/// An image, with the scale that gives it the scene's sprite size.
#[derive(Clone, Copy)]
struct ScaledImage {
    image: ImageId,
    scale: f32,
}

/// An endless, seeded supply of sprites.
pub struct Crowd {
    images: Vec<ScaledImage>,
    alpha: u8,
    pub random: HashRandom,
    /// The width and height that the sprites spread over.
    pub extent: Vec2,
}

impl Crowd {
    pub fn new(scene: &mut Scene, recipe: &Recipe, options: &Options, extent: Vec2) -> Result<Self> {
        let ids = match &options.art {
            Some((_, art)) => scene.add_atlas(art.clone()).and_then(|atlas| Ok(scene.images(atlas)?.to_vec()))?,
            None => (0..recipe.atlases).map(|atlas| scene.add_image(disc(atlas)?)).collect::<Result<_>>()?,
        };
        let scaled = |image| Ok(ScaledImage { image, scale: recipe.size / scene.image_size(image)?.max_element() });
        Ok(Self {
            images: ids.into_iter().map(scaled).collect::<Result<_>>()?,
            alpha: recipe.alpha,
            random: HashRandom::new(options.seed),
            extent,
        })
    }

    pub fn position(&self, i: u32) -> Vec2 {
        self.random.point(i, 0) * self.extent
    }

    /// Sprite `i`'s velocity, in pixels a second.
    pub fn velocity(&self, i: u32) -> Vec2 {
        (self.random.point(i, 5) - 0.5) * 400.0
    }

    #[inline]
    pub fn sprite(&self, i: u32) -> Sprite {
        let ScaledImage { image, scale } = self.images[(self.random.bits(i, 4) % self.images.len() as u32) as usize];
        let [r, g, b, _] = (self.random.bits(i, 3) | 0x40_4040).to_le_bytes();
        let rotation = self.random.unit(i, 2) * std::f32::consts::TAU;
        Sprite::new(image).at(self.position(i)).scale(scale).rotation(rotation).tint(Color::rgba(r, g, b, self.alpha))
    }
}
