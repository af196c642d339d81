//! Painter's order, checked pixel by pixel.

use super::Rig;
use crate::rig::{BLUE, GREEN, RED, assert_pixels, atlas, block, numbered, stage};
use throng::{Blend, Color, Culling, Group, Order};

#[test]
fn of_equal_keys_the_later_sprite_stays_in_front_while_others_move_spawn_and_die() {
    let mut rig = Rig::new([64, 40]);
    let rng = &mut fastrand::Rng::with_seed(3);
    for order in [Order::Creation, Order::Depth, Order::Y] {
        let (mut scene, group, white) = stage();
        scene.edit_group(group).unwrap().order = order;
        let other = |rng: &mut fastrand::Rng| {
            block(white, [rng.u32(32..60), rng.u32(..40), 3, 3], BLUE).depth(rng.i8(-1..2).into())
        };
        let mut others = Vec::new();
        for color in [RED, GREEN] {
            for pair in 0..32 * 40 {
                scene.add(group, block(white, [pair % 32, pair / 32, 1, 1], color)).unwrap();
                others.push(scene.add(group, other(rng)).unwrap());
            }
        }
        for _ in 0..12 {
            for _ in 0..500 {
                scene.remove(others.swap_remove(rng.usize(..others.len()))).unwrap();
                others.push(scene.add(group, other(rng)).unwrap());
                scene.edit(others[rng.usize(..others.len())]).unwrap().at(other(rng).position);
            }
            let picture = rig.shot(&mut scene, &rig.camera(), Culling::Occlusion);
            assert_pixels(&image::imageops::crop_imm(&picture, 0, 0, 32, 40).to_image(), |_, _| GREEN);
        }
    }
}

#[test]
fn depths_interleave_atlases_and_blends_in_one_draw_call() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([3, 1]), stage());
    let blue = scene.add_image(atlas(1, 1, |_, _| BLUE)).unwrap();
    scene.edit_group(group).unwrap().order = Order::Depth;
    scene.add(group, block(white, [2, 0, 1, 1], GREEN).depth(3.0)).unwrap();
    scene.add(group, block(white, [0, 0, 3, 1], RED).depth(1.0).blend(Blend::Opaque)).unwrap();
    scene.add(group, block(blue, [1, 0, 2, 1], Color::WHITE).depth(2.0).blend(Blend::Additive)).unwrap();
    assert_pixels(&rig.picture(&mut scene), |x, _| [RED, Color::rgb(255, 0, 255), GREEN][x as usize]);
    rig.assert_draws(1);
}

#[test]
fn groups_go_by_layer_and_then_by_creation_even_in_a_reused_slot() {
    let (mut rig, (mut scene, first, white)) = (Rig::new([1, 1]), stage());
    let second = scene.add_group(Group::new());
    scene.remove_group(first).unwrap();
    let third = scene.add_group(Group::new());
    scene.add(third, block(white, [0, 0, 1, 1], numbered(3))).unwrap();
    scene.add(second, block(white, [0, 0, 1, 1], numbered(2))).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| numbered(3));
    scene.edit_group(second).unwrap().layer = 1;
    assert_eq!(scene.groups(), [third, second]);
    assert_pixels(&rig.picture(&mut scene), |_, _| numbered(2));
    scene.edit_group(second).unwrap().visible = false;
    assert_pixels(&rig.picture(&mut scene), |_, _| numbered(3));
}
