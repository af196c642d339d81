//! `billboards`: a forest at dusk under an orbiting perspective camera, with shadows on the ground and fireflies.

use super::land::{Land, TILES};
use super::{ShowcaseInput, Step, art, view_size};
use crate::{Atlas, Blend, Camera, Facing, Group, Order, Perspective, Projection, Result, Sprite, Vec2, Vec3};

/// A tile's side in world units.
const SIDE: f32 = 110.0;

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    let eye = Perspective { distance: 1500.0, altitude: 120.0, pitch: 0.24, ..Perspective::default() };
    *camera = Camera::with(camera.size, Projection::Perspective(eye));
    let land = Land::new(scene, random)?;
    let shapes = scene.shapes()?;
    let haze = art::rgb(0xf6c9a0);
    let size = view_size(camera);
    let extent = TILES as f32 * SIDE;
    let place = |tile: Vec2| tile * SIDE - extent / 2.0;
    scene.background = art::tint(haze);

    // The horizon is where the pitch puts it, and things fade into the haze towards the land's edge.
    let horizon = size.y / 2.0 * (1.0 - eye.pitch.tan() / (eye.fov / 2.0).tan());
    let sky = scene.add_group(Group::new().screen([0.5, 0.0]));
    let [high, low] = [art::rgb(0x5a6fb5), haze].map(art::tint);
    scene.add(sky, shapes.rect([size.x * 4.0, horizon]).pivot([0.5, 0.0]).corners([high, high, low, low]))?;
    let clarity = |at: Vec2| ((1.0 - at.length() / (extent / 2.0)) * 1.6).clamp(0.0, 1.0);
    let faded = |sprite: Sprite| {
        sprite.tint(sprite.tint.with_alpha((f32::from(sprite.tint.a) * clarity(sprite.position)) as u8))
    };

    let ground = scene.add_group(Group::new());
    let map = art::paint([TILES * 4; 2], |brush| {
        let tile = brush.at / 4.0;
        brush.blend(clarity(place(tile)), crate::Vec4::from(land.color(tile)).truncate() * Vec3::new(0.95, 0.88, 0.85));
    });
    let map = scene.add_image(Atlas::from_picture(map)?.mipmaps())?;
    scene.add(ground, Sprite::new(map).scale(SIDE / 4.0).facing(Facing::Ground))?;

    // Each tree has a shadow, and the remaining sprites are fireflies.
    let trees = count * 2 / 5;
    let flies = count - trees * 2;
    let standing: Vec<_> = (0..trees)
        .map(|i| if i % 8 == 0 { land.creature(i).scaled(0.6) } else { land.tree(i).scaled(1.5) })
        .map(|prop| faded(prop.sprite.at(place(prop.tile)).facing(Facing::Upright)))
        .collect();
    let shadow = |sprite: &Sprite| {
        let disc = shapes.disc(sprite.scale.x * 24.0).at(sprite.position).facing(Facing::Ground);
        faded(disc.tint(art::tint(art::rgb(0x14203c)).with_alpha(70)))
    };
    scene.add_batch(ground, standing.iter().map(shadow))?;
    let things = scene.add_group(Group::new().order(Order::View));
    scene.add_batch(things, standing)?;
    let glow = scene.add_image(Atlas::from_picture(art::glow())?.mipmaps())?;
    let fly = |i: u32| {
        let sprite =
            Sprite::new(glow).at(place(land.tree(trees + i).tile)).height(30.0 + 170.0 * random.unit(i, 6)).scale(0.7);
        faded(sprite.tint(art::tint(art::rgb(0xffe070))).blend(Blend::Additive))
    };
    scene.add_batch(things, (0..flies).map(fly))?;
    Ok(Box::new(|_, camera| {
        camera.orbit(0.002, 0.0);
        Ok(())
    }))
}
