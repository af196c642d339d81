//! A post effect changes the colours of a picture, and neither its framing nor what picks find.

use super::Rig;
use crate::rig::{BLUE, GREEN, RED, assert_same, block, custom, stage};
use throng::{Atlas, Blend, Camera, Color, Format, Group, GroupId, ImageId, Pass, Pick, Scene, Sprite, SpriteId};

/// Three blocks, whose `user` values are 1, 2 and 3.
fn world() -> (Scene, GroupId, ImageId) {
    let (mut scene, group, white) = stage();
    for (user, (rect, color)) in (1..).zip([([0, 0, 3, 2], RED), ([6, 3, 4, 4], GREEN), ([15, 8, 1, 1], BLUE)]) {
        scene.add(group, block(white, rect, color).user(user)).unwrap();
    }
    (scene, group, white)
}

/// Draws `groups` into a new screen target, and returns the HUD group and the sprite that show it.
fn add_effect(scene: &mut Scene, groups: GroupId) -> (GroupId, SpriteId) {
    let picture = scene.add_image(Atlas::screen_target(Format::Rgba8)).unwrap();
    let neutral = scene.add_material(custom("return f.color;")).unwrap();
    let post = scene.add_group(Group::new().screen([0.5, 0.5]));
    let quad = scene.add(post, Sprite::new(picture).material(neutral).user(99)).unwrap();
    scene.passes.pop();
    scene.passes.extend([Pass::new().only([groups]).target(picture), Pass::new().only([post])]);
    (post, quad)
}

fn found(rig: &mut Rig, scene: &mut Scene, camera: &Camera, picks: impl IntoIterator<Item = Pick>) -> Vec<Vec<u64>> {
    let pickings = Vec::from_iter(picks.into_iter().map(|pick| scene.pick(pick).unwrap()));
    rig.draw(scene, camera).unwrap();
    rig.finish().unwrap();
    pickings.iter().map(|picking| scene.picked(picking).unwrap().iter().map(|hit| hit.user).collect()).collect()
}

#[test]
fn neutral_effects_change_no_byte_and_no_pick_under_any_camera_or_size() {
    let mut rig = Rig::new([16, 9]);
    let (mut plain, (mut scene, group, _)) = (world().0, world());
    let (first, _) = add_effect(&mut scene, group);
    add_effect(&mut scene, first);
    for size in [[16, 9], [64, 36], [53, 31], [12, 9]] {
        rig.resize(size).unwrap();
        for camera in [Camera::pixel_art([16, 9]), Camera::new(size).zoom(2.0).center([8.0, 4.0])] {
            assert_same(&rig.picture_from(&mut scene, &camera), &rig.picture_from(&mut plain, &camera));
            let at = |step: u32| [(step * 7 % size[0]) as f32, (step * 5 % size[1]) as f32];
            let picks = || (0..24).flat_map(|step| [Pick::at(at(step)), Pick::within(at(step), at(step + 2))]);
            let wanted = found(&mut rig, &mut plain, &camera, picks());
            assert!(wanted.concat().contains(&2));
            assert_eq!(found(&mut rig, &mut scene, &camera, picks()), wanted, "at {size:?}");
        }
    }
}

#[test]
fn an_effect_with_a_camera_of_its_own_works_on_the_enlarged_picture() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([64, 36]), world());
    add_effect(&mut scene, group);
    scene.passes[1].camera = Some(Camera::new([64, 36]));
    let camera = Camera::pixel_art([16, 9]);
    assert_same(&rig.picture_from(&mut scene, &camera), &rig.picture_from(&mut world().0, &camera));
    assert_eq!(found(&mut rig, &mut scene, &camera, [Pick::at([62.0, 34.0])]), [[3]]);
}

#[test]
fn picks_follow_the_effects_sprite_and_keep_the_order_of_what_lies_around_it() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([16, 10]), world());
    let camera = rig.camera();
    let (post, quad) = add_effect(&mut scene, group);
    let [sky, hud] = [-1, 1].map(|layer| scene.add_group(Group::new().screen([0.0, 0.0]).layer(layer)));
    scene.add(sky, block(white, [0, 0, 16, 10], Color::WHITE).user(7)).unwrap();
    scene.add(hud, block(white, [6, 3, 1, 1], Color::WHITE).user(8)).unwrap();
    scene.passes[1] = Pass::new().only([sky, post, hud]);
    let at = |x: f32, y: f32| Pick::at([x, y]);
    let picks = [at(6.0, 3.0), at(7.0, 4.0), at(12.0, 1.0), at(7.0, 4.0).pass(1)];
    assert_eq!(found(&mut rig, &mut scene, &camera, picks), [[8], [2], [7], [99]]);

    // Mirrored and at half size, the red block's corner is at (12, 2.5).
    scene.edit(quad).unwrap().scale(0.5).flip_x(true);
    assert_eq!(found(&mut rig, &mut scene, &camera, [at(11.0, 2.0), at(0.0, 0.0)]), [[1], [7]]);
    // What only adds light is no picture of the world.
    scene.edit(quad).unwrap().blend(Blend::Additive);
    assert_eq!(found(&mut rig, &mut scene, &camera, [at(11.0, 2.0)]), [[7]]);
}

#[test]
fn an_inset_of_the_same_picture_takes_only_the_picks_that_lie_on_it() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([16, 10]), world());
    let camera = rig.camera();
    let (post, quad) = add_effect(&mut scene, group);
    // The top left 4x5 pixels, with their corner in the middle of the screen, over part of the green block.
    let inset = Sprite::new(scene.get(quad).unwrap().image).crop([0.0, 0.0, 0.25, 0.5]).pivot([0.0, 0.0]);
    scene.add(post, inset).unwrap();
    let picks = [[8.0, 5.0], [7.0, 4.0], [15.0, 8.0], [14.0, 8.0]].map(Pick::at);
    assert_eq!(found(&mut rig, &mut scene, &camera, picks), [vec![1], vec![2], vec![3], vec![]]);
}
