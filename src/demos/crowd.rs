//! The random sprites of the standard scenes. Other renderers' benchmarks use these same numbers.

use super::{Demo, Options};
use crate::{Atlas, Color, ImageId, Result, Scene, Sprite, Vec2};

fn hash(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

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
    salt: u32,
    /// The width and height that the sprites spread over.
    pub extent: Vec2,
}

impl Crowd {
    pub fn new(scene: &mut Scene, demo: &Demo, options: &Options, extent: Vec2) -> Result<Self> {
        let ids = match &options.art {
            Some((_, art)) => scene.add_atlas(art.clone()).and_then(|atlas| Ok(scene.images(atlas)?.to_vec()))?,
            None => (0..demo.atlases).map(|atlas| scene.add_image(disc(atlas)?)).collect::<Result<_>>()?,
        };
        let scaled = |id| Ok((id, demo.size / scene.image_size(id)?.max_element()));
        Ok(Self {
            images: ids.into_iter().map(scaled).collect::<Result<_>>()?,
            alpha: demo.alpha,
            salt: hash(options.seed),
            extent,
        })
    }

    /// The random bits of one of a sprite's eight fields.
    pub fn bits(&self, sprite: u32, field: u32) -> u32 {
        hash((sprite.wrapping_mul(8) + field) ^ self.salt)
    }

    fn unit(&self, sprite: u32, field: u32) -> f32 {
        (self.bits(sprite, field) >> 8) as f32 / (1 << 24) as f32
    }

    pub fn position(&self, i: u32) -> Vec2 {
        Vec2::new(self.unit(i, 0), self.unit(i, 1)) * self.extent
    }

    /// Pixels a second.
    pub fn velocity(&self, i: u32) -> Vec2 {
        (Vec2::new(self.unit(i, 5), self.unit(i, 6)) - 0.5) * 400.0
    }

    #[inline]
    pub fn sprite(&self, i: u32) -> Sprite {
        let (image, scale) = self.images[(self.bits(i, 4) % self.images.len() as u32) as usize];
        let [r, g, b, _] = (self.bits(i, 3) | 0x40_4040).to_le_bytes();
        let rotation = self.unit(i, 2) * std::f32::consts::TAU;
        Sprite::new(image).at(self.position(i)).scale(scale).rotation(rotation).tint(Color::rgba(r, g, b, self.alpha))
    }
}
