//! Fades what a target has kept from earlier frames, by the scene's clock.

use super::painter::{Destination, Painter};
use crate::abi;
use crate::gpu::{Access, TargetRect};
use crate::render::programs::EffectShader;

/// The scene's clock in the last frame and in this one, in ticks.
#[derive(Clone, Copy, Default)]
pub struct ClockStep {
    pub before: u64,
    pub now: u64,
}

/// Fades the painter's target, in which an opaque pixel lasts this many seconds.
pub fn fade(painter: &Painter<'_>, seconds: f32, clock: ClockStep) {
    // The clock is counted in whole eight-bit levels, so the frames' amounts add up to the same at any frame rate.
    let period = ((f64::from(seconds) * f64::from(abi::TICKS_PER_SECOND)).round() as u128).max(1);
    let [before, now] = [clock.before, clock.now].map(|ticks| u128::from(ticks) * 255 / period);
    if before == now {
        return;
    }
    let (commands, target, format) = (painter.frame.commands, painter.target, painter.plan.format);
    let kept = painter.picture(format, 0);
    let copy = TargetRect { image: kept.image.image.raw(), rect: target.area };
    commands.transition(copy.image, Access::SAMPLE, Access::TARGET);
    commands.stretch(TargetRect { image: target.image, ..copy }, copy);
    commands.transition(copy.image, Access::TARGET, Access::SAMPLE);

    // Multiples of the golden ratio spread evenly from 0 to 1, whatever the step between them.
    let spread = (now as u32).wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
    let amount = now.abs_diff(before).min(255) as f32 / 255.0;
    let args = abi::TrailArgs { source: kept.image.texture, amount, dither: 0.01 + 0.98 * spread };
    painter.draw(EffectShader::Trail, &args, Destination::Attachment(target, format));
}
