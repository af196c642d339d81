//! `iso`: woods and hopping creatures on stepped tiles, under clouds that move with parallax.

use super::land::{Land, TILES};
use super::{Setting, Step, art};
use crate::{Atlas, Camera, Color, DVec2, Group, Order, Projection, Result, Sprite, Vec2, Vec3};

/// A tile's side in world units, and the height of a step.
const SIDE: f32 = 24.0;
const STEP: f32 = 9.0;

/// A white block with a 48x24 diamond on top.
fn block() -> Result<Atlas> {
    let picture = art::paint([50, 62], |brush| {
        let aside = (brush.at.x - 25.0).abs();
        let outline = (aside - 24.5).max(aside * 0.5 + 0.5 - brush.at.y).max(brush.at.y + aside * 0.5 - 61.0);
        brush.fill(outline, if brush.at.x < 25.0 { Vec3::new(0.76, 0.7, 0.66) } else { Vec3::new(0.54, 0.51, 0.55) });
        brush.fill(outline.max(brush.at.y + aside * 0.5 - 25.0), Vec3::ONE);
    });
    Atlas::from_picture(picture)?.pivot("", [0.5, 1.0 / 62.0])
}

pub fn build(Setting { scene, camera, count, dice }: Setting<'_>) -> Result<Step> {
    let middle = DVec2::splat((TILES as f32 * SIDE / 2.0).into());
    *camera = Camera::with(camera.size, Projection::Isometric).center(middle);
    scene.background = art::tint(art::rgb(0x24609f));
    let (land, block) = (Land::new(scene, dice)?, scene.add_image(block()?)?);

    let world = scene.add_group(Group::new().order(Order::Iso));
    let standing = |(sprite, at): (Sprite, Vec2), scale: f32| {
        sprite.at(at * SIDE).height(land.steps(at) * STEP).scale_xy(sprite.scale * scale)
    };
    scene
        .add_batch(world, Land::tiles().map(|tile| standing((Sprite::new(block).tint(land.color(tile)), tile), 1.0)))?;
    scene.add_batch(world, (0..count / 2).map(|i| standing(land.tree(i), 0.42)))?;
    // Each walks a circle on its own tile.
    let homes: Vec<_> = (count / 2..count)
        .map(|i| land.critter(i))
        .map(|(sprite, at)| standing((sprite, at.floor() + 0.5), 0.26))
        .collect();
    let critters = scene.add_batch(world, homes.iter().copied())?;
    let homes: Vec<_> = homes.iter().map(|sprite| (sprite.position, sprite.height)).collect();

    let cloud = scene.add_image(Atlas::from_picture(art::cloud())?)?;
    for (layer, (parallax, scale, tint)) in [
        (1.0, 1.5, Color::rgba(10, 20, 60, 45)),
        (1.3, 1.1, Color::WHITE.with_alpha(190)),
        (1.8, 1.9, Color::WHITE.with_alpha(225)),
    ]
    .into_iter()
    .enumerate()
    {
        let sky = scene.add_group(Group::new().origin(middle).parallax([parallax; 2]));
        let at = |i: u32| (dice.point(i + layer as u32 * 1000, 5) - 0.5) * TILES as f32 * SIDE * parallax;
        scene
            .add_batch(sky, (0..48).map(|i| Sprite::new(cloud).at(at(i)).scale(scale).tint(tint).flip_x(i % 2 == 0)))?;
    }

    let mut step: Step = Box::new(move |scene, camera| {
        let seconds = scene.clock.as_secs_f32();
        camera.center = middle + (Vec2::from_angle(seconds * 0.08) - Vec2::X).as_dvec2() * 900.0;
        let mut batch = scene.edit_batch(critters)?;
        let (positions, poses) = batch.positions_and_poses();
        for (i, ((position, pose), (home, height))) in positions.iter_mut().zip(poses).zip(&homes).enumerate() {
            let way = Vec2::from_angle(seconds * 1.5 + i as f32 * 2.4);
            (*position, pose.height) = (*home + way * SIDE * 0.35, height + (way.x * way.y).abs() * 9.0);
        }
        Ok(())
    });
    step(scene, camera)?;
    Ok(step)
}
