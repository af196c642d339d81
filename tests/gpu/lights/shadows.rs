//! Shadows from blockers' alpha: their shapes, and that no light leaks.

use super::Rig;
use super::model::{center, floor, shine};
use super::tracer::{Blocker, assert_traced};
use crate::creature::creature;
use crate::damage::assert_warned;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::maps::{csv, picture, tmx};
use crate::rig::{assert_same, atlas, block};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use std::time::Duration;
use throng::formats::Loader;
use throng::{
    Area, Blend, Camera, Color, Culling, DVec2, Group, GroupId, ImageId, LightSource, LightView, Lighting, Material,
    Mesh, Pass, Perspective, Projection, RgbaImage, Scene, Shapes, Sprite, Stage, Vec2,
};

const SIZE: [u32; 2] = [160, 120];

/// A white floor without ambient light, so that the picture is the light.
struct Yard {
    scene: Scene,
    walls: GroupId,
    lamps: GroupId,
    white: ImageId,
    shapes: Shapes,
}

impl Yard {
    fn new(lights: &[Sprite], blockers: &[Blocker]) -> Self {
        let (mut scene, _, white) = floor();
        scene.lighting = Some(Lighting::new(Color::BLACK));
        let (walls, lamps) = (scene.add_group(Group::new().blocks_light(true)), scene.add_group(Group::new()));
        let shapes = scene.shapes().unwrap();
        scene.add_batch(walls, blockers.iter().map(|blocker| blocker.sprite(shapes))).unwrap();
        scene.add_batch(lamps, lights.to_vec()).unwrap();
        Self { scene, walls, lamps, white, shapes }
    }

    fn block(&mut self, sprites: impl IntoIterator<Item = Sprite>) {
        self.scene.add_batch(self.walls, Vec::from_iter(sprites)).unwrap();
    }
}

fn lamp(position: [f32; 2], radius: f32, size: f32) -> Sprite {
    Sprite::light(LightSource::point(radius).size(size).shadows(true)).at(position)
}

fn red(picture: &RgbaImage, x: u32, y: u32) -> u8 {
    picture[(x, y)][0]
}

fn clutter() -> [Blocker; 6] {
    [
        Blocker::wall([100.0, 50.0], [2.0, 30.0], 0.0),
        Blocker::wall([40.0, 30.0], [30.0, 8.0], -0.7),
        Blocker::disc([55.0, 85.0], 7.0),
        Blocker::disc([125.0, 72.0], 4.0),
        Blocker::wall([85.0, 92.0], [20.0, 5.0], 0.1).opacity(0.5),
        Blocker::wall([90.0, 106.0], [16.0, 4.0], 0.0).opacity(0.4),
    ]
}

#[test]
fn shadows_are_those_of_a_ray_tracer_for_lights_of_any_size() {
    let mut rig = Rig::new(SIZE);
    for size in [0.0, 3.0, 7.0] {
        let lights = [lamp([70.3, 58.6], 160.0, size)];
        assert_traced(&rig.picture(&mut Yard::new(&lights, &clutter()).scene), &lights, &clutter(), 1.0, center);
    }
    // A light without shadows shines through, beside a spot that has them.
    let spot = Sprite::light(LightSource::spot(150.0, 2.0).strength(0.7).shadows(true)).at([10.0, 60.0]);
    let plain = Sprite::light(LightSource::point(200.0).strength(0.2)).at([150.0, 10.0]);
    let mut picture = rig.picture(&mut Yard::new(&[plain, spot], &clutter()).scene);
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        pixel[0] = pixel[0].saturating_sub(shine(&plain, center(x, y)).x.round() as u8);
    }
    assert_traced(&picture, &[spot], &clutter(), 1.0, center);
}

#[test]
fn a_penumbra_is_sharp_at_the_contact_and_widens_without_bands() {
    let light = lamp([10.0, 60.0], 2000.0, 10.0);
    let mut yard = Yard::new(&[light], &[Blocker::wall([50.0, 160.0], [2.0, 200.0], 0.0)]);
    let picture = Rig::new(SIZE).picture(&mut yard.scene);
    let column = |x| Vec::from_iter((0..SIZE[1]).map(|y| i32::from(red(&picture, x, y))));
    let width = |x| column(x).iter().filter(|level| (6..245).contains(*level)).count();
    assert!(width(53) <= 2 && (16..24).contains(&width(90)) && (38..52).contains(&width(150)));
    let steps = Vec::from_iter(column(150)[20..].windows(2).map(|pair| pair[0] - pair[1]));
    assert!(steps.iter().all(|step| *step >= -1) && steps.windows(2).all(|it| (it[0] - it[1]).abs() <= 2), "{steps:?}");
}

#[test]
fn no_light_leaves_a_room_whose_walls_are_one_unit_thick_at_any_zoom() {
    // Each room is a square on its corner, or its inner circle, or an upright square, and has walls this far out.
    const ROOM: f32 = 34.0;
    let mut rig = Rig::new(SIZE);
    for kind in ["upright", "diagonal", "lines", "ring", "image", "mesh"] {
        let mut yard = Yard::new(&[lamp([3.3, -6.0], 3000.0, 9.0)], &[]);
        let shapes = yard.shapes;
        let sides = |turn: f32| (0..4).map(move |side| turn + side as f32 * FRAC_PI_2);
        let wall = |angle: f32| Sprite::new(shapes.solid).at(Vec2::from_angle(angle) * ROOM).rotation(angle);
        let length = 2.0 * ROOM + 1.0;
        match kind {
            "upright" => yard.block(sides(0.0).map(|angle| wall(angle).scale_xy([1.0, length]))),
            "diagonal" => yard.block(sides(FRAC_PI_4).map(|angle| wall(angle).scale_xy([1.0, length]))),
            "lines" => yard.block(sides(0.3).map(|angle| {
                let [from, to] = [angle, angle + FRAC_PI_2].map(|angle| Vec2::from_angle(angle) * ROOM * 1.414);
                shapes.line(from, to, 1.0)
            })),
            "ring" => yard.block([shapes.ring(ROOM, 1.0)]),
            "image" => {
                let is_wall = |x: u32, y: u32| x.abs_diff(48) + y.abs_diff(48) == 48;
                let diamond = atlas(97, 97, |x, y| if is_wall(x, y) { Color::WHITE } else { Color::TRANSPARENT });
                let diamond = yard.scene.add_image(diamond).unwrap();
                yard.block([Sprite::new(diamond).at([0.2, 0.4])]);
            }
            _ => {
                let plank = Mesh::convex(&[[-0.5, -35.0], [0.5, -35.0], [0.5, 35.0], [-0.5, 35.0]].map(Vec2::from));
                let plank = yard.scene.add_mesh(&plank).unwrap();
                yard.block(sides(0.2).map(|angle| wall(angle).mesh(plank)));
            }
        }
        for zoom in [1.0, 1.3, 0.37, 0.11] {
            let camera = Camera::new(SIZE).center([0.3, 0.1]).zoom(zoom);
            let picture = rig.picture_from(&mut yard.scene, &camera);
            for (x, y, pixel) in picture.enumerate_pixels() {
                let away = camera.screen_to_world(center(x, y)).length();
                assert!(
                    away < ROOM * 1.414 + 1.0 + 2.0 / zoom || pixel[0] == 0,
                    "{kind} leaks at ({x}, {y}), zoom {zoom}"
                );
                assert!(away > ROOM - 1.0 - 2.5 / zoom || pixel[0] > 240, "{kind} is dark at ({x}, {y}), zoom {zoom}");
            }
        }
    }
}

#[test]
fn no_light_gets_through_a_thin_wall_at_any_slant() {
    let (mut rig, mut rng) = (Rig::new(SIZE), fastrand::Rng::with_seed(2));
    for case in 0..90 {
        let normal = Vec2::from_angle(if case % 4 == 0 { FRAC_PI_2 * rng.u8(..4) as f32 } else { rng.f32() * 6.3 });
        let foot = Vec2::new(80.0 + rng.f32(), 60.0 + rng.f32());
        let position = foot - normal * (2.0 + 40.0 * rng.f32().powi(3)) + normal.perp() * (rng.f32() - 0.5) * 200.0;
        let light = lamp(position.into(), 150.0 + 500.0 * rng.f32(), 12.0 * rng.f32());
        let wall = Blocker::wall(foot.into(), [rng.f32().max(0.1), 3000.0], normal.to_angle());
        let picture = rig.shot(&mut Yard::new(&[light], &[wall]).scene, &Camera::new(SIZE), Culling::Auto);
        for (x, y, pixel) in picture.enumerate_pixels() {
            let (behind, full) = ((center(x, y) - foot).dot(normal), shine(&light, center(x, y)).x);
            // That is half the wall, half a texel's diagonal, and half the gap between two rays.
            assert!(behind < 1.71 || pixel[0] == 0, "case {case}: ({x}, {y}) is {}, {behind} behind", pixel[0]);
            assert!(behind > -8.0 || f32::from(pixel[0]) > 0.45 * full - 1.0, "case {case}: ({x}, {y}) is dark");
        }
    }
}

#[test]
fn smooth_edges_cast_no_spokes() {
    let light = lamp([10.0, 60.0], 2000.0, 8.0);
    let mut yard = Yard::new(&[light], &[]);
    let alpha = |x, y| ((17.0 - center(x, y).distance(Vec2::splat(20.0))).clamp(0.0, 1.0) * 255.0) as u8;
    let ball = yard.scene.add_image(atlas(40, 40, |x, y| Color::WHITE.with_alpha(alpha(x, y)))).unwrap();
    let id = yard.scene.add(yard.walls, Sprite::new(ball)).unwrap();
    let mut rig = Rig::new(SIZE);
    for (scale, rotation) in [(0.6, 0.0), (1.0, 0.0), (1.0, 0.4), (1.4, 1.0)] {
        let ball = Sprite::new(ball).at([60.3, 60.0 + 17.0 * scale]).scale(scale).rotation(rotation);
        yard.scene.edit(id).unwrap().set(ball).unwrap();
        let picture = rig.picture(&mut yard.scene);
        let steps =
            Vec::from_iter((30..85).map(|y| i32::from(red(&picture, 159, y)) - i32::from(red(&picture, 159, y + 1))));
        assert!(steps.iter().all(|step| (-1..=16).contains(step)) && steps.iter().sum::<i32>() > 240, "{steps:?}");
    }
}

#[test]
fn no_light_gets_through_a_wall_behind_a_thicket() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut blockers = vec![Blocker::wall([130.0, 60.0], [1.0, 900.0], 0.0)];
    blockers.extend((0..300).map(|index| {
        let stalk = Blocker::wall([30.0 + rng.f32() * 90.0, rng.f32() * 120.0], [1.0, 1.0 + rng.f32()], rng.f32());
        stalk.opacity([1.0, 0.3, 0.7][index % 3])
    }));
    let picture = Rig::new(SIZE).picture(&mut Yard::new(&[lamp([10.0, 60.0], 400.0, 12.0)], &blockers).scene);
    assert!(picture.enumerate_pixels().all(|(x, _, pixel)| x <= 130 || pixel[0] == 0));
    assert!((0..SIZE[1]).any(|y| red(&picture, 125, y) > 20));
}

#[test]
fn a_wall_of_tiles_is_lit_on_its_near_side_as_one_piece_and_dark_behind() {
    let mut rig = Rig::new(SIZE);
    for thickness in [1, 2, 24] {
        let light = lamp([40.0, 50.0], 200.0, 5.0);
        let mut whole = Yard::new(&[light], &[]);
        whole.block([
            block(whole.white, [80, 0, thickness, 400], Color::WHITE).at([80.0 + thickness as f32 / 2.0, 60.0])
        ]);
        let picture = rig.picture(&mut whole.scene);
        for y in 0..SIZE[1] {
            let face = shine(&light, center(80, y)).x;
            assert!(
                (f32::from(red(&picture, 80, y)) - face).abs() < 0.04 * face + 1.0,
                "the face at {y}, of {thickness}"
            );
            assert!(thickness < 3 || f32::from(red(&picture, 79 + thickness, y)) <= 0.1 * face, "the far face at {y}");
            assert!((80 + thickness..SIZE[0]).all(|x| red(&picture, x, y) == 0), "behind {y}, of {thickness}");
        }

        let (mut tiled, side) = (Yard::new(&[light], &[]), thickness.min(8));
        let tiles = (0..thickness / side).flat_map(|column| (0..50).map(move |row| [80 + column * side, row * 8]));
        let tiles = tiles.map(|[x, y]| block(tiled.white, [x, y, side, 8], Color::WHITE));
        tiled.block(Vec::from_iter(tiles.map(|tile| tile.at(tile.position - Vec2::Y * 140.0))));
        assert_same(&rig.picture(&mut tiled.scene), &picture);
    }
    let round =
        rig.picture(&mut Yard::new(&[lamp([20.0, 60.0], 300.0, 5.0)], &[Blocker::disc([80.0, 60.0], 15.0)]).scene);
    let levels = [[66, 60], [72, 50], [72, 70], [93, 60], [97, 60]].map(|[x, y]| red(&round, x, y));
    assert!(levels[..3].iter().all(|level| *level > 220) && levels[3] < 40 && levels[4] == 0, "{levels:?}");
}

#[test]
fn a_light_inside_a_blocker_stays_there_and_one_beside_it_does_not() {
    let mut rig = Rig::new(SIZE);
    for thickness in [1.0, 2.0, 20.0] {
        let wall = Blocker::wall([80.0 + thickness / 2.0, 60.0], [thickness, 400.0], 0.0);
        let picture = rig.picture(&mut Yard::new(&[lamp([80.0 + thickness / 2.0, 60.0], 200.0, 8.0)], &[wall]).scene);
        assert!(picture.enumerate_pixels().all(|(x, _, it)| it[0] == 0 || (80..80 + thickness as u32).contains(&x)));
    }
    // This one is nearer to the wall than its own size, and in the same texel as the wall's face.
    let (light, wall) = (lamp([80.1, 60.0], 200.0, 8.0), Blocker::wall([85.7, 60.0], [10.0, 400.0], 0.0));
    let picture = rig.picture(&mut Yard::new(&[light], &[wall]).scene);
    for (x, y, pixel) in picture.enumerate_pixels().filter(|it| !(79..91).contains(&it.0)) {
        // Along the wall, part of the light is hidden in it.
        let wanted = if x < 80 { shine(&light, center(x, y)).x } else { 0.0 };
        let least = if x < 60 { wanted - 1.0 } else { wanted / 2.0 };
        assert!(
            (least..=wanted + 1.0).contains(&f32::from(pixel[0])),
            "pixel ({x}, {y}) is {}, not {wanted}",
            pixel[0]
        );
    }
}

#[test]
fn one_sprite_of_a_blocking_group_can_let_its_own_lantern_out() {
    let mut rig = Rig::new(SIZE);
    let lights = [lamp([70.3, 58.6], 160.0, 3.0)];
    let mut yard = Yard::new(&lights, &clutter()[..2]);
    let without = rig.picture(&mut yard.scene);
    let carrier = yard.scene.add(yard.walls, block(yard.white, [60, 50, 20, 20], Color::WHITE)).unwrap();
    assert_eq!(red(&rig.picture(&mut yard.scene), 50, 60), 0);
    yard.scene.edit(carrier).unwrap().blocks_light(false);
    assert_same(&rig.picture(&mut yard.scene), &without);
}

#[test]
fn a_wall_outside_the_view_casts_a_shadow_that_stands_still_as_the_camera_moves() {
    let mut rig = Rig::new(SIZE);
    // The farther walls lie in coarser levels of the mask, whose texels are this large.
    for (away, texel) in [(20.0, 1.0), (800.0, 4.0), (3000.0, 16.0)] {
        let light = lamp([-2.0 * away - 30.0, 60.0], 20.0, 0.02).scale(away + 10.0);
        let walls = [Blocker::wall([-away, 64.0 - away], [texel, 2.0 * away], 0.0)];
        // The light is only that large once its tween has ended, and the crowd gives the walls blocks.
        let mut yard = Yard::new(&[], &walls);
        yard.block(vec![yard.shapes.rect([4.0; 2]).at([9e4, 0.0]); 5000]);
        let id = yard.scene.add(yard.lamps, light.scale(0.1)).unwrap();
        yard.scene.edit(id).unwrap().tween_scale(light.scale, 1.0).unwrap();
        rig.picture(&mut yard.scene);
        yard.scene.clock += Duration::from_secs(2);
        let still = rig.picture(&mut yard.scene);
        assert_traced(&still, &[light], &walls, texel, center);
        for shift in [1, 7, 33] {
            let camera = rig.camera().center(rig.camera().center + f64::from(shift));
            let moved = rig.picture_from(&mut yard.scene, &camera);
            for (x, y, pixel) in moved.enumerate_pixels().filter(|it| it.0 + shift < SIZE[0] && it.1 + shift < SIZE[1])
            {
                assert!(
                    pixel[0].abs_diff(red(&still, x + shift, y + shift)) <= 1,
                    "({x}, {y}), {away} away, by {shift}"
                );
            }
        }
    }
}

#[test]
fn shadows_lie_on_the_ground_under_every_camera_and_far_from_the_origin() {
    let (mut rig, lights) = (Rig::new(SIZE), [lamp([70.3, 58.6], 160.0, 4.0)]);
    let mut yard = Yard::new(&lights, &clutter());
    let eye = Projection::Perspective(Perspective { distance: 130.0, pitch: 0.9, ..Perspective::default() });
    let cameras = [
        Camera::new(SIZE).zoom(0.6),
        Camera::new(SIZE).zoom(2.7).rotation(0.4).y_up(true),
        Camera::with(SIZE, Projection::Isometric).zoom(1.1),
        Camera::with(SIZE, eye).rotation(-0.5),
    ];
    for (camera, texel) in cameras.into_iter().zip([2.0, 0.5, 1.0, 1.0]) {
        let camera = camera.center([80.2, 60.7]);
        let picture = rig.picture_from(&mut yard.scene, &camera);
        assert_traced(&picture, &lights, &clutter(), texel, |x, y| camera.screen_to_world(center(x, y)));
    }

    let (near, far) = (rig.picture(&mut yard.scene), DVec2::new(3e9, -5e9));
    let art = Camera::pixel_art([80, 60]).center([80.3, 59.8]).zoom(0.5);
    let ground = |x: u32, y: u32| center(x / 2, y / 2) * 2.0;
    assert_traced(&rig.picture_from(&mut yard.scene, &art), &lights, &clutter(), 2.0, ground);
    for group in yard.scene.groups() {
        yard.scene.edit_group(group).unwrap().origin = far;
    }
    let camera = rig.camera().center(rig.camera().center + far);
    assert_same(&rig.picture_from(&mut yard.scene, &camera), &near);
}

#[test]
fn each_view_of_a_split_screen_has_the_shadows_of_its_own_groups() {
    let (mut rig, lights) = (Rig::new(SIZE), [lamp([70.3, 58.6], 160.0, 4.0)]);
    let mut yard = Yard::new(&lights, &clutter());
    let whole = rig.picture(&mut yard.scene);
    let third = |row: f32| {
        let camera = Camera::new([160, 40]).center([80.0, f64::from(20.0 + row * 40.0)]);
        Pass::new().camera(camera).viewport(Area::Fraction([0.0, row / 3.0, 1.0, 1.0 / 3.0]))
    };
    yard.scene.passes = vec![third(0.0), third(1.0).except([yard.walls]), third(2.0)];
    for (x, y, pixel) in rig.picture(&mut yard.scene).enumerate_pixels() {
        let wanted = if y / 40 == 1 { shine(&lights[0], center(x, y)).x.round() as u8 } else { red(&whole, x, y) };
        assert!(pixel[0].abs_diff(wanted) <= 1, "pixel ({x}, {y}) is {}, not {wanted}", pixel[0]);
    }
}

#[test]
fn any_number_of_lights_cast_shadows() {
    let (mut rig, walls) = (Rig::new([64, 32]), [Blocker::wall([41.0, 16.0], [2.0, 400.0], 0.0)]);
    // The last ask for more rays than there are, and take several laps.
    for count in [17, 257, 4000] {
        let source = LightSource::point(60.0).shadows(true).strength(1.0 / count as f32);
        let lights = Vec::from_iter((0..count).map(|i| Sprite::light(source).at([20.0, 8.0 + (i % 17) as f32])));
        let picture = rig.picture(&mut Yard::new(&lights, &walls).scene);
        for (x, y) in [(0, 0), (20, 16), (38, 31), (43, 0), (43, 16), (63, 31)] {
            let wanted = if x < 40 { lights.iter().map(|light| shine(light, center(x, y)).x).sum() } else { 0.0 };
            assert!((f32::from(red(&picture, x, y)) - wanted).abs() <= 1.0, "({x}, {y}) of {count} lights");
        }
    }
}

/// How many pixels the blockers' view shows, and their left, top, right and bottom.
fn blocked(rig: &mut Rig, scene: &mut Scene, camera: &Camera) -> (usize, [u32; 4]) {
    rig.settings().light_view = LightView::Blockers;
    let picture = rig.picture_from(scene, camera);
    rig.settings().light_view = LightView::Off;
    let set = Vec::from_iter(picture.enumerate_pixels().filter(|it| it.2[0] > 100).map(|(x, y, _)| [x, y]));
    let grow = |[left, top, right, bottom]: [u32; 4], &[x, y]: &[u32; 2]| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    };
    (set.len(), set.iter().fold([u32::MAX, u32::MAX, 0, 0], grow))
}

#[test]
fn what_stands_blocks_the_ground_around_its_foot() {
    let (mut rig, mut yard) = (Rig::new(SIZE), Yard::new(&[], &[]));
    let post = Sprite::new(yard.white).scale_xy([20.0, 50.0]).pivot([0.5, 1.0]).height(5.0);
    let post = yard.scene.add(yard.walls, post).unwrap();
    let iso = Camera::with(SIZE, Projection::Isometric);
    // On the ground it is as deep as it is wide, which this camera foreshortens by half.
    let is_near = |got: [u32; 4], wanted: [u32; 4]| got.iter().zip(wanted).all(|(got, it)| got.abs_diff(it) <= 2);
    assert!(is_near(blocked(&mut rig, &mut yard.scene, &iso).1, [70, 55, 90, 65]));

    let tall = Mesh::convex(&[[-0.5, -1.0], [0.5, -1.0], [0.5, 0.0], [-0.5, 0.0]].map(Vec2::from));
    let tall = yard.scene.add_mesh(&tall).unwrap();
    yard.scene.edit(post).unwrap().mesh(Some(tall)).unwrap();
    assert!(is_near(blocked(&mut rig, &mut yard.scene, &iso).1, [70, 55, 90, 65]));

    yard.scene.remove(post).unwrap();
    let skeleton = yard.scene.add_skeleton(&creature(), &[yard.white; 2]).unwrap();
    let figure = Sprite::figure(yard.scene.skeleton(skeleton).unwrap().default_skin());
    yard.scene.add(yard.walls, figure).unwrap();
    let (count, [_, top, _, bottom]) = blocked(&mut rig, &mut yard.scene, &iso);
    assert!(count > 30 && top > 45 && bottom < 75, "{count} pixels from {top} to {bottom}");
}

#[test]
fn only_what_shows_in_the_world_blocks_light() {
    let (mut rig, mut yard) = (Rig::new(SIZE), Yard::new(&[], &[]));
    let (camera, square) = (rig.camera(), block(yard.white, [20, 30, 40, 10], Color::WHITE));
    let cutoff = yard.scene.add_material(Material::cutoff(0.9)).unwrap();
    let pale = yard.scene.add_image(atlas(1, 1, |_, _| Color::WHITE.with_alpha(200))).unwrap();
    let triangle = yard.scene.add_mesh(&Mesh::convex(&[Vec2::ZERO, Vec2::X, Vec2::Y])).unwrap();
    let others = [
        square.hidden(true),
        square.blocks_light(false),
        square.mesh(triangle).blocks_light(false),
        square.blend(Blend::Additive),
        square.in_pixels(true),
        block(pale, [0, 0, 9, 9], Color::WHITE).material(cutoff),
    ];
    yard.block(others.map(|other| other.at([100.0, 90.0])));
    let hud = yard.scene.add_group(Group::new().screen([0.0; 2]).blocks_light(true));
    yard.scene.add(hud, square.at([100.0, 90.0])).unwrap();
    yard.block([square]);
    assert_eq!(blocked(&mut rig, &mut yard.scene, &camera), (400, [20, 30, 60, 40]));
    yard.scene.edit_group(yard.walls).unwrap().clip = Some([0.0, 0.0, 50.0, 99.0]);
    assert_eq!(blocked(&mut rig, &mut yard.scene, &camera), (300, [20, 30, 50, 40]));
    yard.scene.edit_group(yard.walls).unwrap().opacity = 0.3;
    assert_eq!(blocked(&mut rig, &mut yard.scene, &camera).0, 0);
}

#[test]
fn the_view_of_the_light_map_is_the_picture_of_a_white_floor() {
    let (mut rig, mut yard) = (Rig::new(SIZE), Yard::new(&[lamp([70.3, 58.6], 160.0, 4.0)], &clutter()[..2]));
    let picture = rig.picture(&mut yard.scene);
    yard.scene.edit_group(yard.walls).unwrap().tint = Color::BLACK;
    rig.settings().light_view = LightView::LightMap;
    let shown = rig.picture(&mut yard.scene);
    assert!(shown.iter().zip(picture.iter()).all(|(shown, drawn)| shown.abs_diff(*drawn) <= 1));
}

#[test]
fn shadows_cost_nothing_without_both_blockers_and_lights_that_cast_them() {
    let measure = |casts: bool, blocks: bool| {
        let light = Sprite::light(LightSource::point(90.0).shadows(casts)).at([70.0, 60.0]);
        let (mut rig, mut yard) = (Rig::new(SIZE), Yard::new(&[light], &clutter()));
        yard.scene.edit_group(yard.walls).unwrap().blocks_light = blocks;
        let picture = rig.picture(&mut yard.scene);
        let stats = *rig.finish().unwrap();
        assert!(stats.stage_ms(Stage::Shadows).is_none());
        (picture, [stats.counters.dispatches, stats.counters.buffer_bytes, stats.counters.target_bytes])
    };
    let plain = measure(false, false);
    assert!(measure(true, false) == plain && measure(false, true) == plain);
}

#[test]
fn a_scene_file_names_the_groups_and_layers_that_block_light() {
    let folder = Folder::new();
    picture("gg gg").save(folder.path("t.png")).unwrap();
    let tileset = r#"<tileset firstgid="1" name="t" tilewidth="2" tileheight="2"><image source="t.png"/></tileset>"#;
    folder.write("m.tmx", tmx("", [1, 1], &format!("{tileset}{}", csv([1, 1], "1"))));
    let text = |map: &str, group: &str| {
        format!(r#"{{"maps": [{{"path": "m.tmx", "name": "m" {map}}}], "groups": [{{"order": "y", {group}}}]}}"#)
    };
    let blocking = |map: &str, group: &str| {
        let scene = folder.scene(text(map, group)).unwrap().scene;
        Vec::from_iter(scene.groups().into_iter().map(|id| scene.group(id).unwrap().blocks_light))
    };
    assert_eq!(blocking("", r#""blocks_light": true"#), [false, true]);
    assert_eq!(blocking("", r#""name": "m/l", "blocks_light": true"#), [true, true]);
    for layers in ["true", r#""l""#, r#"["m/l"]"#] {
        assert_eq!(blocking(&format!(r#", "blocks_light": {layers}"#), r#""name": "a""#), [true, false]);
    }
    let unknown = text(r#", "blocks_light": ["x"]"#, r#""name": "a""#);
    assert_refused(folder.scene(unknown), &["maps[0].blocks_light: ", "names no layer"]);
    let loader = Loader::new();
    let merged = text(r#", "blocks_light": true, "merge": {"l": "a"}"#, r#""name": "a""#);
    loader.scene(folder.write("s.json", merged), None).unwrap();
    assert_warned(&loader, &["casts no shadows there"]);
}
