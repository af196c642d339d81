//! Lighting for a time of day.

use crate::scene::{Color, DirectionalLight, Lighting};
use glam::Vec2;
use std::f32::consts::PI;

const SUNRISE: f32 = 5.0;
const SUNSET: f32 = 19.0;

/// The colours at one hour. Those between two such hours are mixed.
struct Key {
    hour: f32,
    sky: Color,
    /// The light of the sun or the moon. It is black as one gives way to the other, so that their shadows do not jump.
    direct: Color,
}

const fn key(hour: f32, sky: [u8; 3], direct: [u8; 3]) -> Key {
    Key { hour, sky: Color::rgb(sky[0], sky[1], sky[2]), direct: Color::rgb(direct[0], direct[1], direct[2]) }
}

/// Around noon the two colours add up to white, so that art has its own colours there.
const KEYS: [Key; 13] = [
    key(0.0, [38, 46, 84], [30, 38, 52]),
    key(3.5, [38, 46, 84], [28, 35, 48]),
    key(SUNRISE, [84, 80, 124], [0, 0, 0]),
    key(6.0, [122, 108, 142], [128, 82, 36]),
    key(7.5, [138, 140, 172], [117, 98, 58]),
    key(10.0, [148, 158, 186], [107, 97, 69]),
    key(14.5, [148, 158, 186], [107, 97, 69]),
    key(16.5, [140, 138, 168], [115, 98, 52]),
    key(18.0, [118, 98, 134], [137, 80, 22]),
    key(18.5, [104, 82, 126], [104, 44, 8]),
    key(SUNSET, [82, 70, 118], [0, 0, 0]),
    key(20.5, [38, 46, 84], [28, 35, 48]),
    key(24.0, [38, 46, 84], [30, 38, 52]),
];

impl Lighting {
    /// Outdoor lighting at an hour of the day: a blue night with a moon, dawn at 6, white light around noon, and dusk
    /// at 18. It changes smoothly, and repeats every 24 hours.
    ///
    /// Its one directional light is the sun or the moon, and casts [shadows](DirectionalLight::shadows). It rises towards
    /// +x, passes towards +y, and sets towards -x. An hour that is not finite counts as noon.
    ///
    /// ```
    /// # let (mut scene, seconds) = (throng::Scene::new(), 90.0);
    /// // A day lasts two minutes.
    /// scene.lighting = Some(throng::Lighting::at_hour(seconds / 5.0));
    /// ```
    pub fn at_hour(hour: f32) -> Self {
        let hour = if hour.is_finite() { hour.rem_euclid(24.0) } else { 12.0 };
        let next = KEYS.partition_point(|key| key.hour <= hour).min(KEYS.len() - 1);
        let (before, after) = (&KEYS[next - 1], &KEYS[next]);
        let mix = (hour - before.hour) / (after.hour - before.hour);

        let day = SUNSET - SUNRISE;
        let is_day = (SUNRISE..SUNSET).contains(&hour);
        let crossed = if is_day { (hour - SUNRISE) / day } else { (hour - SUNSET).rem_euclid(24.0) / (24.0 - day) };
        // The path is lopsided, so that at noon shadows do not hide behind their casters. It stays clear of the x axis,
        // along which they would be thinnest.
        let bearing = (-68.0 + 140.0 * crossed.powf(0.62)).to_radians();
        let elevation = (8.0 + 44.0 * (crossed * PI).sin()).to_radians();
        let light = DirectionalLight::new(Vec2::new(bearing.sin(), -bearing.cos()));
        let light = light.color(before.direct.lerp(after.direct, mix)).elevation(elevation).shadows(true);
        Self::new(before.sky.lerp(after.sky, mix)).directional(light)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec4;

    #[test]
    fn a_day_has_no_jumps() {
        let minute = |minute: i32| Lighting::at_hour(minute as f32 / 60.0);
        for (before, after) in (-10..1450).map(|at| (minute(at), minute(at + 1))) {
            after.check().unwrap();
            let apart = |a: Color, b: Color| (Vec4::from(a) - Vec4::from(b)).abs().max_element();
            let (old, new) = (before.directional[0], after.directional[0]);
            assert!(apart(before.ambient, after.ambient) < 0.02 && apart(old.color, new.color) < 0.02);
            // Shadows move fast only while they are too faint to see.
            assert!(old.direction.distance(new.direction) * apart(new.color, Color::BLACK) < 0.01, "{old:?} {new:?}");
        }
    }

    #[test]
    fn noon_is_white_and_any_number_is_an_hour() {
        let noon = Lighting::at_hour(12.0);
        let (sky, sun) = (noon.ambient, noon.directional[0].color);
        assert_eq!([sky.r + sun.r, sky.g + sun.g, sky.b + sun.b], [255; 3]);
        for hour in [36.0, -12.0, f32::NAN, f32::INFINITY] {
            assert_eq!(Lighting::at_hour(hour), noon);
        }
        Lighting::at_hour(-1e-9).check().unwrap();
    }
}
