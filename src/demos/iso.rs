//! `iso`: woods and hopping creatures on stepped tiles, under clouds that move with parallax.

use super::land::{Land, Prop, TILES};
use super::{ShowcaseInput, Step, art};
use crate::{Atlas, Camera, Color, DVec2, Group, Order, Projection, Result, Sprite, Vec2, Vec3};

/// A tile's side in world units.
const SIDE: f32 = 24.0;
/// A terrace's height in world units.
const TERRACE: f32 = 9.0;

/// A layer of clouds, or of their shadows.
struct CloudLayer {
    parallax: f32,
    scale: f32,
    tint: Color,
}

/// The middle of the circle that a creature hops along.
struct Home {
    position: Vec2,
    height: f32,
}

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

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    let middle = DVec2::splat((TILES as f32 * SIDE / 2.0).into());
    *camera = Camera::with(camera.size, Projection::Isometric).center(middle);
    scene.background = art::tint(art::rgb(0x24609f));
    let land = Land::new(scene, random)?;
    let block = scene.add_image(block()?)?;

    let world = scene.add_group(Group::new().order(Order::Iso));
    let standing = |Prop { sprite, tile }| sprite.at(tile * SIDE).height(land.terraces(tile) * TERRACE);
    let ground = |tile| standing(Prop { sprite: Sprite::new(block).tint(land.color(tile)), tile });
    scene.add_batch(world, Land::tiles().map(ground))?;
    scene.add_batch(world, (0..count / 2).map(|i| standing(land.tree(i).scaled(0.42))))?;
    // Each creature hops around the middle of its own tile.
    let at_home: Vec<_> = (count / 2..count)
        .map(|i| land.creature(i).scaled(0.26))
        .map(|prop| standing(Prop { tile: prop.tile.floor() + 0.5, ..prop }))
        .collect();
    let creatures = scene.add_batch(world, at_home.iter().copied())?;
    let homes: Vec<_> =
        at_home.iter().map(|sprite| Home { position: sprite.position, height: sprite.height }).collect();

    let cloud = scene.add_image(Atlas::from_picture(art::cloud())?)?;
    let layers = [
        CloudLayer { parallax: 1.0, scale: 1.5, tint: Color::rgba(10, 20, 60, 45) },
        CloudLayer { parallax: 1.3, scale: 1.1, tint: Color::WHITE.with_alpha(190) },
        CloudLayer { parallax: 1.8, scale: 1.9, tint: Color::WHITE.with_alpha(225) },
    ];
    for (layer, CloudLayer { parallax, scale, tint }) in layers.into_iter().enumerate() {
        let sky = scene.add_group(Group::new().origin(middle).parallax([parallax; 2]));
        let at = |i: u32| (random.point(i + layer as u32 * 1000, 5) - 0.5) * TILES as f32 * SIDE * parallax;
        scene
            .add_batch(sky, (0..48).map(|i| Sprite::new(cloud).at(at(i)).scale(scale).tint(tint).flip_x(i % 2 == 0)))?;
    }

    let mut step: Step = Box::new(move |scene, camera| {
        let seconds = scene.clock.as_secs_f32();
        camera.center = middle + (Vec2::from_angle(seconds * 0.08) - Vec2::X).as_dvec2() * 900.0;
        let mut batch = scene.edit_batch(creatures)?;
        let (positions, poses) = batch.positions_and_poses();
        for (i, ((position, pose), home)) in positions.iter_mut().zip(poses).zip(&homes).enumerate() {
            let direction = Vec2::from_angle(seconds * 1.5 + i as f32 * 2.4);
            *position = home.position + direction * SIDE * 0.35;
            pose.height = home.height + (direction.x * direction.y).abs() * 9.0;
        }
        Ok(())
    });
    step(scene, camera)?;
    Ok(step)
}
