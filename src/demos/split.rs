//! `split`: two players' views, a minimap and a HUD, from one scene in four passes.

use super::land::{Land, TILES};
use super::{ShowcaseInput, Step, art};
use crate::{Area, Atlas, Camera, Clear, Color, Group, Material, Order, Pass, Result, Sprite, Vec2, Vec3};

/// A tile's side in world units.
const SIDE: f32 = 64.0;
/// Each player's colour.
const PLAYERS: [Color; 2] = [Color::rgb(255, 120, 90), Color::rgb(110, 180, 255)];

/// A rounded frame to nine-slice.
fn panel() -> Result<Atlas> {
    let picture = art::paint([24, 24], |brush| {
        let distance = ((brush.at - 12.0).abs() - 3.0).max(Vec2::ZERO).length() - 8.5;
        brush.fill(distance, art::rgb(0xf4ead2));
        brush.fill(distance + 2.5, Vec3::splat(0.12));
    });
    Atlas::from_picture(picture)?.slices("", [10; 4])
}

pub fn build(ShowcaseInput { scene, camera, count, random }: ShowcaseInput<'_>) -> Result<Step> {
    let land = Land::new(scene, random)?;
    let shapes = scene.shapes()?;
    let panel = scene.add_image(panel()?)?;
    let extent = TILES as f32 * SIDE;
    // Sizes on the screen are given for a height of 1080, and multiplied by this.
    let unit = camera.size[1] as f32 / 1080.0;
    let [ground, props, marks] =
        [Order::Creation, Order::Y, Order::Creation].map(|order| scene.add_group(Group::new().order(order)));
    scene.add_batch(
        ground,
        Land::tiles().map(|tile| shapes.rect([SIDE; 2]).at((tile + 0.5) * SIDE).tint(land.color(tile))),
    )?;
    let prop = |i| if i % 8 == 0 { land.creature(i).scaled(0.4) } else { land.tree(i).scaled(0.55) };
    scene.add_batch(props, (0..count).map(prop).map(|prop| prop.sprite.at(prop.tile * SIDE)))?;

    let outline = scene.add_material(Material::outline(Color::WHITE, 3.0))?;
    let player = |color| land.creature(0).sprite.scale(1.3).tint(color).material(outline).depth(200.0);
    let players = scene.add_batch(props, PLAYERS.map(player))?;
    let dots = scene.add_batch(marks, PLAYERS.map(|color| shapes.disc(extent / 36.0).tint(color)))?;

    let hud = |anchor: [f32; 2]| Group::new().screen(anchor).transform(crate::Affine2::from_scale(Vec2::splat(unit)));
    let [left, right, bottom] = [[0.25, 0.0], [0.75, 0.0], [0.5, 1.0]].map(|anchor| scene.add_group(hud(anchor)));
    for (group, color, health) in [(left, PLAYERS[0], 0.8), (right, PLAYERS[1], 0.55)] {
        scene.add(group, Sprite::new(panel).nine_slice([340.0, 44.0]).at([0.0, 44.0]))?;
        let bar = shapes.rect([316.0 * health, 20.0]).pivot([0.0, 0.5]).at([-158.0, 44.0]).tint(color);
        scene.add(
            group,
            bar.corners([Color::WHITE, Color::WHITE, Color::rgb(170, 170, 170), Color::rgb(170, 170, 170)]),
        )?;
    }
    scene.add(bottom, shapes.rect([6.0, 2160.0]).tint(art::tint(art::rgb(0xf4ead2))))?;
    scene.add(bottom, Sprite::new(panel).nine_slice([320.0; 2]).at([0.0, -180.0]))?;

    let [width, height] = camera.size.map(|side| side as f32);
    let side = 300.0 * unit;
    let minimap_area = Area::Fraction([
        (0.5 - side / width / 2.0).max(0.0),
        1.0 - 330.0 / 1080.0,
        (side / width).min(1.0),
        side / height,
    ]);
    let view = |x| Pass::new().only([ground, props]).viewport(Area::Fraction([x, 0.0, 0.5, 1.0]));
    let minimap_camera = Camera::new(camera.size).center([f64::from(extent) / 2.0; 2]).zoom(side / extent);
    scene.passes = vec![
        view(0.0),
        view(0.5),
        Pass::new().only([left, right, bottom]).clear(Clear::Keep),
        Pass::new().only([ground, marks]).viewport(minimap_area).camera(minimap_camera),
    ];

    camera.zoom = unit;
    let mut step: Step = Box::new(move |scene, camera| {
        let seconds = scene.clock.as_secs_f32();
        let places = [(0.02, 5.3, 0.24), (-0.03, 3.6, 0.3)]
            .map(|(speed, start, radius)| (Vec2::from_angle(start + seconds * speed) * radius + 0.5) * extent);
        for batch in [players, dots] {
            scene.edit_batch(batch)?.positions().copy_from_slice(&places);
        }
        for (pass, place) in scene.passes.iter_mut().zip(places) {
            pass.camera = Some(camera.center(place.as_dvec2()));
        }
        Ok(())
    });
    step(scene, camera)?;
    Ok(step)
}
