//! Bloom. The light that glows is halved again and again, and all those levels are added up on the way back. Each takes
//! an equal share, so the glow falls with the square of the distance, as it does in a lens.

use super::images::ImageKey;
use super::painter::{Destination, ImagePart, Painter};
use crate::Bloom;
use crate::abi::FilterArgs;
use crate::render::programs::EffectShader;

/// The shaders that draw into the pyramid.
pub const LEVEL_SHADERS: &[EffectShader] = &[EffectShader::Bright, EffectShader::Shrink, EffectShader::Gather];
/// The shader that draws the result.
pub const LAST_SHADERS: &[EffectShader] = &[EffectShader::Glow];

/// The finest level that has a share. The one before it is a plain mean of four pixels, which would show as blocks.
const FINEST: u32 = 2;

/// How a bloom's light is shared among the levels.
struct Shares {
    /// The coarsest level that has a share.
    top: u32,
    /// How many levels take part. The top one counts in part, so that the glow follows the radius smoothly.
    levels: f32,
}

impl Shares {
    fn new(bloom: &Bloom) -> Self {
        // A level's glow reaches about two of its texels. Under the finest level's reach, the glow fades instead.
        let reach = bloom.radius / (2 << FINEST) as f32;
        let levels = if reach > 1.0 { 1.0 + reach.log2() } else { reach };
        Self { top: FINEST + (levels.ceil() as u32).saturating_sub(1), levels }
    }

    fn of(&self, level: u32) -> f32 {
        level.checked_sub(FINEST).map_or(0.0, |finer| (self.levels - finer as f32).min(1.0) / self.levels.max(1.0))
    }
}

pub fn images(bloom: &Bloom) -> impl Iterator<Item = ImageKey> {
    let top = Shares::new(bloom).top;
    let copy = |copy| move |level| ImageKey::Level { level, copy };
    (1..=top).map(copy(0)).chain((1..top).map(copy(1)))
}

pub fn bloom<'a>(painter: &Painter<'a>, bloom: &Bloom, picture: ImagePart<'a>, result: Destination<'a>) {
    let shares = Shares::new(bloom);
    let weights = [bloom.threshold, bloom.knee.max(1e-4), 0.0, 0.0];
    painter.draw(EffectShader::Bright, &FilterArgs { weights, ..picture.as_source() }, painter.level(1, 0));
    for level in 2..=shares.top {
        painter.draw(EffectShader::Shrink, &painter.level(level - 1, 0).as_source(), painter.level(level, 0));
    }
    let (mut coarser, mut coarser_share) = (painter.level(shares.top, 0), shares.of(shares.top));
    for level in (1..shares.top).rev() {
        let (weights, base) = ([coarser_share, shares.of(level), 0.0, 0.0], painter.level(level, 0).image.texture);
        let gathered = painter.level(level, 1);
        painter.draw(EffectShader::Gather, &FilterArgs { weights, base, ..coarser.as_source() }, gathered);
        (coarser, coarser_share) = (gathered, 1.0);
    }
    let (weights, base) = ([bloom.intensity, 0.0, 0.0, 0.0], picture.image.texture);
    let args = FilterArgs { weights, base, origin: painter.origin(), ..coarser.as_source() };
    painter.draw(EffectShader::Glow, &args, result);
}
