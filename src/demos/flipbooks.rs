//! `flipbooks`: rivers of butterflies, each of which flaps at its own pace and drifts on tweens.

use super::{ShowcaseInput, art, no_update, view_size};
use crate::bench::Step;
use crate::{Atlas, Curve, Direction, Ease, Flipbook, Group, Play, Result, RgbaImage, Sprite, Tween, Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

/// A butterfly with its wings this far open, from 0 to 1.
fn butterfly(open: f32) -> RgbaImage {
    art::paint([48, 48], |brush| {
        let body = brush.ellipse([24.0, 25.0], [1.8, 11.0]);
        brush.at.x = (brush.at.x - 24.0).abs() / open;
        for (center, radii) in [([9.0, 32.0], [8.0, 9.0]), ([12.0, 17.0], [11.0, 11.5])] {
            let wing = brush.ellipse(center, radii);
            brush.fill(wing * open, Vec3::splat(0.3));
            brush.fill((wing + 2.0) * open, Vec3::splat(0.7 + 0.3 * open));
            brush.fill(brush.ellipse([center[0] + 3.0, center[1] - 1.0], [2.5; 2]) * open, Vec3::splat(0.45));
        }
        brush.fill(body, Vec3::splat(0.15));
    })
}

/// A butterfly's place in one of five winding bands.
struct BandPoint {
    position: Vec2,
    /// The direction in which the band runs there.
    direction: Vec2,
    hue: f32,
}

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    let size = view_size(camera);
    scene.background = art::tint(art::rgb(0x101c2c));
    let frames = [1.0, 0.92, 0.76, 0.55, 0.34, 0.2]
        .into_iter()
        .enumerate()
        .map(|(index, open)| (index.to_string(), butterfly(open)));
    let atlas = scene.add_atlas(Atlas::pack(frames)?.mipmaps())?;
    let frames = scene.images(atlas)?.to_vec();
    // A butterfly rests a little with its wings open.
    let flap =
        Flipbook::new(frames.iter().copied().zip([0.12, 0.04, 0.03, 0.03, 0.03, 0.05])).direction(Direction::PingPong);
    let flap = scene.add_flipbook(flap)?;

    // The last few butterflies are the nearest, so they are larger and brighter.
    let near = |i: u32| (i as f32 / count as f32).powi(300);
    let band = |i: u32| {
        let along = random.unit(i, 0) * 1.1 - 0.05;
        let lane = (random.bits(i, 1) % 5) as f32;
        let (sin, cos) = (along * 7.0 + lane * 0.7).sin_cos();
        let aside = (random.unit(i, 2) - random.unit(i, 3)) * (0.075 + 0.05 * near(i));
        BandPoint {
            position: Vec2::new(along, 0.1 + lane * 0.2 + sin * 0.11 + aside) * size,
            direction: Vec2::new(size.x, cos * 0.77 * size.y).normalize(),
            hue: lane * 0.13 + along * 0.35,
        }
    };
    let sprite = |i: u32| {
        let BandPoint { position, direction, hue } = band(i);
        let color = art::hue(hue + random.unit(i, 4) * 0.1) * (0.55 + 0.45 * random.unit(i, 5)).max(near(i).sqrt());
        let pixels = (3.5 + 44.0 * near(i).powi(3) + 8.0 * near(i)) * size.y / 1080.0;
        Sprite::new(frames[0])
            .at(position)
            .scale(pixels / 48.0)
            .rotation(direction.to_angle() + FRAC_PI_2 + random.unit(i, 6) - 0.5)
            .tint(art::tint(color))
    };
    let group = scene.add_group(Group::new());
    let batch = scene.add_batch(group, (0..count).map(sprite))?;
    let mut batch = scene.edit_batch(batch)?;
    for i in 0..count {
        let BandPoint { position, direction, .. } = band(i);
        let drift = Tween::new(2.0 + 3.0 * random.unit(i, 5))
            .ease(Ease::InOut(Curve::Sine))
            .yoyo(true)
            .forever()
            .delay(-9.0 * random.unit(i, 6));
        let to =
            position + (direction + Vec2::from_angle(random.unit(i, 7) * TAU) * 0.5) * size.y * (0.02 + 0.06 * near(i));
        batch
            .sprite(i as usize)?
            .play(Play::new(flap).speed(0.7 + random.unit(i, 4)).phase(random.unit(i, 7)))?
            .tween_position(to, drift)?;
    }
    Ok(no_update())
}
