//! Fetches the pictures of targets that the scene has asked for.

use super::textures::DeviceTextures;
use crate::gpu::{Access, Buffer, Location, TargetRect};
use crate::render::context::FrameContext;
use crate::scene::sync::{SceneSync, TargetImage};
use crate::{Result, TargetReading};

/// A reading that a frame in flight is answering.
struct ReadingInFlight {
    frame: u64,
    target: TargetImage,
    texels: Buffer,
    reading: TargetReading,
}

fn bytes_of(TargetImage { area: [.., width, height], format, .. }: TargetImage) -> u64 {
    u64::from(width) * u64::from(height) * format.pixel_bytes()
}

#[derive(Default)]
pub struct TargetReadings(Vec<ReadingInFlight>);

impl TargetReadings {
    /// Drops the readings that a failed attempt at this frame was to answer.
    pub fn forget(&mut self, number: u64) {
        self.0.retain(|asked| asked.frame < number);
    }

    /// Makes this frame answer the scene's new readings.
    pub(super) fn prepare(&mut self, frame: &FrameContext<'_>, scene: &mut SceneSync<'_>) -> Result<()> {
        scene.take_target_readings(|target, reading| {
            let texels = Buffer::new(frame.commands.gpu(), "a target's picture", bytes_of(target), Location::GpuToCpu)?;
            self.0.push(ReadingInFlight { frame: frame.number, target, texels, reading });
            Ok(())
        })
    }

    /// Records this frame's copies, once its passes have drawn.
    pub fn record(&self, frame: &FrameContext<'_>, textures: &DeviceTextures) {
        for ReadingInFlight { target, texels, .. } in self.0.iter().filter(|asked| asked.frame == frame.number) {
            let Some(image) = textures.image(target.texture).map(|image| image.raw()) else { continue };
            frame.commands.transition(image, Access::SAMPLE, Access::TARGET);
            frame.commands.read_target(TargetRect { image, rect: target.area.into() }, texels);
            frame.commands.transition(image, Access::TARGET, Access::SAMPLE);
            frame.commands.barrier(Access::TRANSFER, Access::HOST);
        }
    }

    /// Answers the readings of the frames up to this one, which have finished.
    pub fn finished(&mut self, number: u64) {
        for ReadingInFlight { target, texels, reading, .. } in self.0.extract_if(.., |asked| asked.frame <= number) {
            reading.answer(target, &texels.mapped()[..bytes_of(target) as usize]);
        }
    }
}
