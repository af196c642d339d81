//! `flock`: birds that a compute step steers.

use super::{Setting, art};
use crate::bench::Step;
use crate::{Atlas, Compute, Field, Group, Result, Sprite, StepShader, Vec2, Vec3};

const CELLS: [usize; 2] = [128, 72];

pub fn build(Setting { scene, camera, count, dice }: Setting<'_>) -> Result<Step> {
    let size = Vec2::from(camera.size.map(|side| side as f32));
    scene.background = art::tint(art::rgb(0x0a0d1f));
    let dart = art::paint([16, 8], |brush| {
        brush.fill(((brush.at.y - 4.0).abs() - (15.0 - brush.at.x) * 0.24).max(1.0 - brush.at.x), Vec3::ONE)
    });
    let dart = Sprite::new(scene.add_image(Atlas::from_picture(dart)?.mipmaps())?).scale(size.y / 1080.0 * 0.3);
    // They start in loose skeins, so that the first frame is a flock too.
    let bird = |i: u32| {
        let skein = |at: &Vec2| (dice.hills(*at * Vec2::new(4.0, 2.5)) * 5.0).fract() < 0.35 * dice.unit(i, 2);
        let at = (0..32)
            .map(|attempt| dice.point(i.wrapping_mul(32).wrapping_add(attempt), 0))
            .find(skein)
            .unwrap_or(dice.point(i, 3));
        let hills = |step: Vec2| dice.hills((at + step * 0.004) * Vec2::new(4.0, 2.5));
        let heading = Vec2::new(hills(Vec2::Y) - hills(Vec2::ZERO), hills(Vec2::ZERO) - hills(Vec2::X)).to_angle();
        let color = Vec3::new(0.0, 1.1, 2.4).map(|shift| 0.6 + 0.4 * (heading + shift).cos());
        dart.at(at * size).rotation(heading).tint(art::tint(color).with_alpha(140))
    };
    let group = scene.add_group(Group::new());
    let birds = scene.add_batch(group, (0..count).map(bird))?;
    let steer = Compute::new(
        StepShader::new("flock.glsl", include_str!("flock.glsl"))?,
        [Field::Position, Field::Rotation, Field::Tint],
    );
    let steer = steer.params([[size.x, size.y, CELLS[0] as f32, CELLS[1] as f32]]).sums(CELLS[0] * CELLS[1] * 3);
    scene.start_compute(birds, steer, |_| Default::default())?;
    Ok(Box::new(|_, _| Ok(())))
}
