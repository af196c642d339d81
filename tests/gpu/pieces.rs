//! Meshes that take several windows of pieces, and picks among meshes.

use super::Rig;
use crate::random::between;
use crate::rig::{BLUE, RED, assert_pixels, assert_same, atlas, block, stage};
use throng::testing::Overrides;
use throng::{Color, Filter, Group, GroupId, ImageId, Mesh, Order, Pick, Scene, Sprite, Vec2};

const SIZE: [u32; 2] = [72, 56];

/// Adds translucent plain sprites and meshes of several sizes in turn. Each has its number as its red and its user value.
fn scatter(scene: &mut Scene, group: GroupId, image: ImageId, seed: u64, alpha: u8) {
    let rng = &mut fastrand::Rng::with_seed(seed);
    let meshes = [[1, 1], [3, 5], [19, 17]].map(|cells| scene.add_mesh(&Mesh::grid([18.0, 14.0], cells)).unwrap());
    for number in 1..25 {
        let sprite =
            Sprite::new(image).at([between(rng, 0.0, 72.0), between(rng, 0.0, 56.0)]).rotation(rng.f32() * 6.0);
        let sprite = sprite.tint(Color::rgb(number, rng.u8(..), rng.u8(..)).with_alpha(alpha)).user(number.into());
        scene
            .add(group, meshes.get(usize::from(number) % 4).map_or(sprite.scale(4.0), |&mesh| sprite.mesh(mesh)))
            .unwrap();
    }
}

fn small_windows() -> Rig {
    Rig::overridden(Overrides { force_window_pieces: Some(512), ..Default::default() }, SIZE)
}

#[test]
fn where_windows_are_cut_changes_no_byte() {
    let (mut whole, mut cut, (mut scene, back, _)) = (Rig::new(SIZE), small_windows(), stage());
    let image = scene.add_image(atlas(4, 4, |x, y| Color::rgb(255, 60 * x as u8, 60 * y as u8))).unwrap();
    scene.edit_group(back).unwrap().order = Order::Y;
    scatter(&mut scene, back, image, 0, 150);
    assert_same(&cut.picture(&mut scene), &whole.picture(&mut scene));
    whole.assert_draws(1);
    assert_eq!(cut.counters().triangles, 6 * (2 + 30 + 646));

    let mask = scene.add_group(Group::new());
    let later = [Group::new().opacity(0.5), Group::new(), Group::new().mask(mask), Group::new()];
    for (seed, group) in (1..).zip([mask].into_iter().chain(later.map(|group| scene.add_group(group)))) {
        scatter(&mut scene, group, image, seed, 150);
    }
    assert_same(&cut.picture(&mut scene), &whole.picture(&mut scene));
}

#[test]
fn a_pick_finds_the_mesh_that_is_drawn_there_and_lists_it_once() {
    let (mut rig, (mut scene, group, _)) = (small_windows(), stage());
    let checks = atlas(3, 3, |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::TRANSPARENT });
    let image = scene.add_image(checks.filter(Filter::Nearest)).unwrap();
    scatter(&mut scene, group, image, 5, 255);
    let pixels = Vec::from_iter((0..48).map(|i| (i % 8 * 9 + 2, i / 8 * 9 + 3)));
    let at = Vec::from_iter(pixels.iter().map(|&(x, y)| scene.pick(Pick::at([x as f32, y as f32])).unwrap()));
    let all = scene.pick(Pick::within([0.0, 0.0], [72.0, 56.0])).unwrap();
    let picture = rig.picture(&mut scene);
    let users = |picking| Vec::from_iter(scene.picked(picking).unwrap().iter().map(|hit| hit.user));
    for (&pixel, picking) in pixels.iter().zip(&at) {
        assert_eq!(users(picking).first().map_or(0, |&user| user), u64::from(picture[pixel][0]), "at {pixel:?}");
    }
    assert!(at.iter().filter(|picking| !users(picking).is_empty()).count() > 10);
    assert_eq!(users(&all), Vec::from_iter(1..25));
}

#[test]
fn a_pick_goes_by_the_triangles_of_a_mesh_and_of_a_mask() {
    let (mut rig, (mut scene, masked, white)) = (Rig::new(SIZE), stage());
    let wedge = scene.add_mesh(&Mesh::convex(&[Vec2::ZERO, Vec2::new(30.0, 0.0), Vec2::new(0.0, 30.0)])).unwrap();
    let [mask, front] = [(); 2].map(|()| scene.add_group(Group::new()));
    scene.edit_group(masked).unwrap().mask = Some(mask);
    scene.add(mask, Sprite::new(white).mesh(wedge)).unwrap();
    scene.add(masked, block(white, [0, 0, 30, 30], RED).user(1)).unwrap();
    scene.add(front, Sprite::new(white).mesh(wedge).at([40.0, 0.0]).user(2)).unwrap();
    let picks = [5.0, 25.0, 45.0, 65.0].map(|x| [Pick::at([x, 20.0]), Pick::within([x, 20.0], [x + 2.0, 22.0])]);
    let pickings = picks.map(|pair| pair.map(|pick| scene.pick(pick).unwrap()));
    rig.picture(&mut scene);
    let users = pickings.map(|pair| pair.map(|picking| scene.picked(&picking).unwrap().first().map(|hit| hit.user)));
    assert_eq!(users, [[Some(1); 2], [None; 2], [Some(2); 2], [None; 2]]);
}

#[test]
fn a_tile_takes_all_of_a_deep_pile_of_triangles() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([8, 8]), stage());
    let square = scene.add_mesh(&Mesh::grid([16.0, 16.0], [1, 1])).unwrap();
    scene.add(group, block(white, [0, 0, 8, 8], RED)).unwrap();
    let clear = Sprite::new(white).mesh(square).at([4.0, 4.0]).tint(Color::TRANSPARENT);
    scene.add_batch(group, vec![clear; 40_000]).unwrap();
    // The later frames have only as many laps as the earlier ones have called for.
    for _ in 0..2 {
        assert!(rig.picture(&mut scene).pixels().all(|pixel| pixel.0 == [255, 0, 0, 255]));
    }
}

#[test]
fn a_tile_finds_what_shows_behind_a_deep_pile_of_hidden_triangles() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([8, 8]), stage());
    let [square, strip] = [[4.0, 4.0], [2.0, 8.0]].map(|size| scene.add_mesh(&Mesh::grid(size, [1, 1])).unwrap());
    scene.add(group, Sprite::new(white).mesh(strip).at([7.0, 4.0]).tint(RED)).unwrap();
    scene.add_batch(group, vec![Sprite::new(white).mesh(square).at([4.0, 4.0]); 20_000]).unwrap();
    scene.add(group, block(white, [0, 0, 7, 8], BLUE)).unwrap();
    assert_pixels(&rig.picture(&mut scene), |x, _| if x < 7 { BLUE } else { RED });
}
