//! `flock`: birds that a compute step steers.

use super::{ShowcaseInput, art, no_update, view_size};
use crate::bench::Step;
use crate::{Atlas, Compute, Field, Group, Result, Sprite, StepShader, Vec2, Vec3};
use glam::UVec2;

/// The columns and rows of the grid in which the birds sum up their neighbours.
const GRID: UVec2 = UVec2::new(128, 72);

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    let size = view_size(camera);
    scene.background = art::tint(art::rgb(0x0a0d1f));
    let dart = art::paint([16, 8], |brush| {
        brush.fill(((brush.at.y - 4.0).abs() - (15.0 - brush.at.x) * 0.24).max(1.0 - brush.at.x), Vec3::ONE)
    });
    let dart = Sprite::new(scene.add_image(Atlas::from_picture(dart)?.mipmaps())?).scale(size.y / 1080.0 * 0.3);
    // The birds start in loose skeins, so that the first frame is a flock too.
    let bird = |i: u32| {
        let skein = |at: &Vec2| (random.noise(*at * Vec2::new(4.0, 2.5)) * 5.0).fract() < 0.35 * random.unit(i, 2);
        let at = (0..32)
            .map(|attempt| random.point(i.wrapping_mul(32).wrapping_add(attempt), 0))
            .find(skein)
            .unwrap_or(random.point(i, 3));
        // A bird heads along the contour of the noise, which is along its skein.
        let noise = |offset: Vec2| random.noise((at + offset * 0.004) * Vec2::new(4.0, 2.5));
        let heading = Vec2::new(noise(Vec2::Y) - noise(Vec2::ZERO), noise(Vec2::ZERO) - noise(Vec2::X)).to_angle();
        let color = Vec3::new(0.0, 1.1, 2.4).map(|shift| 0.6 + 0.4 * (heading + shift).cos());
        dart.at(at * size).rotation(heading).tint(art::tint(color).with_alpha(140))
    };
    let group = scene.add_group(Group::new());
    let birds = scene.add_batch(group, (0..count).map(bird))?;
    let steer = Compute::new(
        StepShader::new("flock.glsl", include_str!("flock.glsl"))?,
        [Field::Position, Field::Rotation, Field::Tint],
    );
    let steer =
        steer.params([[size.x, size.y, GRID.x as f32, GRID.y as f32]]).sums(GRID.element_product() as usize * 3);
    scene.start_compute(birds, steer, |_| Default::default())?;
    Ok(no_update())
}
