//! The time of day, and the light that it gives.

use throng::{Bloom, Color, GroupId, Lighting, Result, Scene};

pub const LAMPLIGHT: Color = Color::rgb(255, 156, 56);
const SECONDS_AN_HOUR: f32 = 15.0;

pub struct Daylight {
    /// From 0 to 24.
    hour: f32,
    /// The group that shines only in the dark.
    night: GroupId,
}

impl Daylight {
    pub fn new(scene: &mut Scene, hour: f32, night: GroupId) -> Result<Self> {
        let mut daylight = Self { hour, night };
        daylight.advance(scene, 0.0, 0.0)?;
        Ok(daylight)
    }

    /// Lets some seconds of the game pass, and skips some hours.
    pub fn advance(&mut self, scene: &mut Scene, seconds: f32, hours: f32) -> Result<()> {
        self.hour = (self.hour + seconds / SECONDS_AN_HOUR + hours).rem_euclid(24.0);
        let (mut lighting, from_noon) = (Lighting::at_hour(self.hour), (self.hour - 12.0).abs());
        // A low sun is made stronger, for a golden hour.
        lighting.directional[0].strength = 1.0 + 0.27 * (1.0 - (from_noon - 5.5).abs() / 2.5).max(0.0);
        scene.lighting = Some(lighting);
        // Lamps come on as the sun sets, and go out as it rises.
        let darkness = ((from_noon - 5.5) / 1.5).clamp(0.0, 1.0);
        scene.edit_group(self.night)?.tint = Color::WHITE.with_alpha((darkness * 255.0) as u8);
        let bloom = Bloom::new().threshold(0.87).knee(0.13).radius(64.0);
        scene.effects = vec![bloom.intensity(0.35 + darkness).into()];
        Ok(())
    }

    /// The time, as a clock shows it.
    pub fn time(&self) -> String {
        format!("{:02}:{:02}", self.hour as u32, (self.hour.fract() * 60.0) as u32)
    }
}
