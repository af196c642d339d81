//! Seeded random numbers that are hashed from an index, so they are the same in whatever order they are asked for.

use crate::Vec2;

fn hash(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

/// Gives each sprite eight independent random values, which are called its fields.
#[derive(Clone, Copy)]
pub struct HashRandom(u32);

impl HashRandom {
    pub fn new(seed: u32) -> Self {
        Self(hash(seed))
    }

    /// The random bits of one of a sprite's eight fields.
    pub fn bits(self, sprite: u32, field: u32) -> u32 {
        hash((sprite.wrapping_mul(8) + field) ^ self.0)
    }

    /// A field as a number from 0 to 1.
    pub fn unit(self, sprite: u32, field: u32) -> f32 {
        (self.bits(sprite, field) >> 8) as f32 / (1 << 24) as f32
    }

    /// A field and the next one as a point in the unit square.
    pub fn point(self, sprite: u32, field: u32) -> Vec2 {
        Vec2::new(self.unit(sprite, field), self.unit(sprite, field + 1))
    }

    /// Three octaves of value noise, from 0 to 1. The largest features are about one unit wide.
    pub fn noise(self, at: Vec2) -> f32 {
        let octave = |scale: f32, field: u32| {
            let cell = (at * scale).floor().as_ivec2();
            let within = (at * scale).fract_gl();
            let ease = within * within * (3.0 - 2.0 * within);
            let corner =
                |x: i32, y: i32| self.unit(((cell.x + x) as u32).wrapping_add(((cell.y + y) as u32) << 14), field);
            let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
            row(0) + (row(1) - row(0)) * ease.y
        };
        octave(1.0, 0) * 0.62 + octave(2.3, 1) * 0.26 + octave(5.1, 2) * 0.12
    }
}
