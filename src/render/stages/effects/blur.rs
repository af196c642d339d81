//! A Gaussian blur whose cost hardly depends on its radius. The picture is halved until the radius is a texel or two,
//! blurred there, and doubled back.

use super::images::ImageKey;
use super::painter::{Destination, ImagePart, Painter};
use crate::abi::FilterArgs;
use crate::render::programs::EffectShader;

/// The shaders that draw into the pyramid.
pub const LEVEL_SHADERS: &[EffectShader] = &[EffectShader::Shrink, EffectShader::Gauss, EffectShader::Enlarge];
/// The shaders that may draw the result. Both are made, so that a radius can grow without a hitch.
pub const LAST_SHADERS: &[EffectShader] = &[EffectShader::Gauss, EffectShader::Enlarge];

/// Texels that weigh less than this, beside the middle one, change an eight-bit pixel too little to be worth a sample.
const FAINTEST_WEIGHT: f32 = 1.0 / 512.0;

/// The level at which a blur is made. What is left of the radius there is under two texels, which 13 texels cover.
fn level_for(radius: f32) -> u32 {
    (radius as u32).max(1).ilog2()
}

pub fn images(radius: f32) -> impl Iterator<Item = ImageKey> {
    let top = level_for(radius);
    (1..=top).map(|level| ImageKey::Level { level, copy: 0 }).chain([ImageKey::Level { level: top, copy: 1 }])
}

/// The samples of `gauss.frag` that complete a blur at its level.
struct Taps {
    weights: [f32; 4],
    offsets: [f32; 4],
}

impl Taps {
    fn new(radius: f32) -> Self {
        // Each halving and each doubling has already spread a point, by a variance of three quarters of the finer texel.
        let texel_area = 4.0_f32.powi(level_for(radius) as i32);
        let variance = ((radius * radius - (texel_area - 1.0) / 2.0) / texel_area).max(1e-6);
        let mut bell: [f32; 7] = std::array::from_fn(|at| (-0.5 * (at * at) as f32 / variance).exp());
        bell.iter_mut().filter(|weight| **weight < FAINTEST_WEIGHT).for_each(|weight| *weight = 0.0);
        let total = 2.0 * bell.iter().sum::<f32>() - bell[0];
        let mut taps = Self { weights: [0.0; 4], offsets: [0.0; 4] };
        for (pair, &[near, far]) in bell[1..].as_chunks().0.iter().enumerate() {
            taps.weights[pair] = (near + far) / total;
            taps.offsets[pair] = (2 * pair + 1) as f32 + far / (near + far).max(f32::MIN_POSITIVE);
        }
        taps
    }
}

pub fn blur<'a>(painter: &Painter<'a>, radius: f32, picture: ImagePart<'a>, result: Destination<'a>) {
    let (top, Taps { weights, offsets }) = (level_for(radius), Taps::new(radius));
    let source = |level| if level == 0 { picture } else { painter.level(level, 0) }.as_source();
    // Level 0 is the picture on the way down, and the result on the way up.
    let draw_level = |shader, args: FilterArgs, level| match level {
        0 => painter.draw(shader, &FilterArgs { origin: painter.origin(), ..args }, result),
        _ => painter.draw(shader, &args, painter.level(level, 0)),
    };
    for level in 1..=top {
        draw_level(EffectShader::Shrink, source(level - 1), level);
    }
    let halfway = painter.level(top, 1);
    painter.draw(EffectShader::Gauss, &FilterArgs { weights, offsets, axis: [1.0, 0.0], ..source(top) }, halfway);
    draw_level(EffectShader::Gauss, FilterArgs { weights, offsets, axis: [0.0, 1.0], ..halfway.as_source() }, top);
    for level in (0..top).rev() {
        draw_level(EffectShader::Enlarge, source(level + 1), level);
    }
}
