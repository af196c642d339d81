//! Lets what a target has kept from earlier frames fade out fully: by the scene's clock, or under faint sprites.

use super::painter::{Destination, ImagePart, Painter};
use crate::abi;
use crate::gpu::{Access, TargetRect};
use crate::render::programs::EffectShader;

/// The scene's clock in the last frame and in this one, in ticks.
#[derive(Clone, Copy, Default)]
pub struct ClockStep {
    pub before: u64,
    pub now: u64,
}

/// Copies the painter's target to a picture, since no draw can read what it writes. Returns the picture's texture.
fn copy_target(painter: &Painter<'_>, picture: ImagePart<'_>) -> u32 {
    let commands = painter.frame.commands;
    let copy = TargetRect { image: picture.image.image.raw(), rect: picture.rect };
    commands.transition(copy.image, Access::SAMPLE, Access::TARGET);
    commands.stretch(TargetRect { image: painter.target.image, ..copy }, copy);
    commands.transition(copy.image, Access::TARGET, Access::SAMPLE);
    picture.image.texture
}

/// Resolves the picture that a pass has drawn into its target, so that no change to a pixel is rounded away.
pub fn settle(painter: &Painter<'_>) {
    // Both pictures are copied from the target alike, so a pixel that no sprite has touched is the same in both.
    let [after, before] = [0, 1].map(|copy| painter.picture(painter.plan.sprite_format(), copy));
    let args = abi::SettleArgs { before: copy_target(painter, before), after: after.image.texture };
    painter.draw(EffectShader::Settle, &args, Destination::Attachment(painter.target, painter.plan.format));
}

/// Fades the painter's target, in which an opaque pixel lasts this many seconds.
pub fn fade(painter: &Painter<'_>, seconds: f32, clock: ClockStep) {
    // The clock is counted in whole eight-bit levels, so the frames' amounts add up to the same at any frame rate.
    let period = ((f64::from(seconds) * f64::from(abi::TICKS_PER_SECOND)).round() as u128).max(1);
    let [before, now] = [clock.before, clock.now].map(|ticks| u128::from(ticks) * 255 / period);
    if before == now {
        return;
    }

    // Multiples of the golden ratio spread evenly from 0 to 1, whatever the step between them.
    let spread = (now as u32).wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
    let amount = now.abs_diff(before).min(255) as f32 / 255.0;
    let source = copy_target(painter, painter.picture(painter.plan.format, 0));
    let args = abi::TrailArgs { source, amount, dither: 0.01 + 0.98 * spread };
    painter.draw(EffectShader::Trail, &args, Destination::Attachment(painter.target, painter.plan.format));
}
