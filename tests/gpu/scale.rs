//! Many sprites, textures and groups, and counts at the edges of workgroups and commands.

use crate::rig::{Rig, assert_pixels, atlas, block, numbered, stage};
use throng::testing::Overrides;
use throng::{Color, Culling, Group, ImageId, Sprite};

/// The sprite that gives the `i`-th pixel of a target this wide the `i`-th colour.
fn dot(white: ImageId, width: u32, i: u32) -> Sprite {
    block(white, [i % width, i / width, 1, 1], numbered(i))
}

#[track_caller]
fn assert_dots(picture: &throng::RgbaImage, count: u32) {
    let width = picture.width();
    assert_pixels(picture, |x, y| if y * width + x < count { numbered(y * width + x) } else { Color::BLACK });
}

#[test]
fn every_sprite_is_whole_either_side_of_each_power_of_two_with_or_without_a_count_buffer() {
    for force_count_fallback in [false, true] {
        let mut rig = Rig::overridden(Overrides { force_count_fallback, ..Default::default() }, [256, 257]);
        assert!(!(force_count_fallback && rig.gpu().info().draw_indirect_count));
        let (mut scene, group, white) = stage();
        // Sprites out of view leave spare commands.
        let far = scene.add_group(Group::new().origin([1e6, 0.0]));
        for count in (0..=16).flat_map(|power| [(1 << power) - 1, 1 << power, (1 << power) + 1]) {
            let batch = scene.add_batch(group, (0..count).map(|i| dot(white, 256, i))).unwrap();
            assert_dots(&rig.picture(&mut scene), count);
            let counters = rig.counters();
            assert_eq!(
                (counters.drawn, counters.indirect_commands, counters.draw_calls),
                (count.into(), count.div_ceil(16_383).into(), 1)
            );
            scene.remove_batch(batch).unwrap();
            scene.add_batch(far, (0..500).map(|i| dot(white, 256, i))).unwrap();
        }
    }
}

#[test]
fn handles_follow_their_sprites_through_defragmentations_of_a_large_group() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([200, 100]), stage());
    let ids: Vec<_> =
        (0..60_000).map(|i| scene.add(group, dot(white, 200, i / 3).tint(Color::WHITE)).unwrap()).collect();
    rig.picture(&mut scene);
    ids.chunks(3).flat_map(|three| &three[1..]).for_each(|&id| scene.remove(id).unwrap());
    rig.picture(&mut scene);
    scene.edit_many(ids.into_iter().step_by(3).zip(0..), |mut sprite, i| _ = sprite.tint(numbered(i))).unwrap();
    assert_dots(&rig.picture(&mut scene), 20_000);
}

#[test]
fn a_scene_grows_and_shrinks_with_frames_in_flight() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([100, 100]), stage());
    let (camera, mut ids) = (rig.camera(), Vec::new());
    for i in 0..10_000 {
        ids.push(scene.add(group, dot(white, 100, i)).unwrap());
        if i < 20 || i % 97 == 0 {
            rig.draw(&mut scene, &camera).unwrap();
        }
    }
    assert_dots(&rig.picture(&mut scene), 10_000);
    for (removed, id) in ids.drain(7..).rev().enumerate() {
        scene.remove(id).unwrap();
        if removed % 1500 == 0 {
            rig.draw(&mut scene, &camera).unwrap();
        }
    }
    assert_dots(&rig.picture(&mut scene), 7);
}

#[test]
fn a_thousand_textures_take_one_draw_call_and_can_be_replaced_in_flight() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([100, 100]), stage());
    let camera = rig.camera();
    for shade in [0, 5000] {
        let atlases: Vec<_> =
            (0..1000).map(|i| scene.add_atlas(atlas(1, 1, |_, _| numbered(shade + i))).unwrap()).collect();
        let images: Vec<_> = atlases.iter().map(|&atlas| scene.images(atlas).unwrap()[0]).collect();
        scene
            .add_batch(group, (0..10_000).map(|i| dot(images[i as usize * 7 % 1000], 100, i).tint(Color::WHITE)))
            .unwrap();
        assert_pixels(&rig.picture(&mut scene), |x, y| numbered(shade + (y * 100 + x) * 7 % 1000));
        // The second time round, the first sprites have lost their images, although others took their entries.
        let counters = rig.counters();
        assert_eq!((counters.draw_calls, counters.descriptor_binds, counters.invalid), (1, 1, u64::from(shade * 2)));
        rig.draw(&mut scene, &camera).unwrap();
        atlases.into_iter().for_each(|atlas| drop(scene.remove_atlas(atlas).unwrap()));
    }
}

#[test]
fn fifty_thousand_groups_cost_nothing_each_under_a_moving_camera() {
    let (mut rig, (mut scene, _, white)) = (Rig::without_blocks([250, 200]), stage());
    for i in 0..50_000 {
        let group = scene.add_group(Group::new());
        scene.add(group, dot(white, 250, i)).unwrap();
    }
    let camera = rig.camera();
    rig.draw(&mut scene, &camera.center([0.0, 0.0])).unwrap();
    assert_dots(&rig.shot(&mut scene, &camera, Culling::Auto), 50_000);
    let counters = rig.counters();
    assert!(
        counters.draw_calls == 1 && counters.upload_bytes < 4096 && counters.buffer_bytes < 50_000_000,
        "{counters:?}"
    );
}

#[test]
fn three_million_sprites_are_all_drawn() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([2000, 1500]), stage());
    scene.add_batch(group, (0..3_000_000).map(|i| dot(white, 2000, i))).unwrap();
    let camera = rig.camera();
    assert_dots(&rig.shot(&mut scene, &camera, Culling::Auto), 3_000_000);
}

#[test]
fn five_million_sprites_need_a_second_row_of_workgroups() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([16, 16]), stage());
    scene
        .add_batch(group, (0..5_000_000).map(|i| block(white, [i % 4 * 4, i / 4 % 4 * 4, 4, 4], numbered(i))))
        .unwrap();
    let camera = rig.camera();
    assert_pixels(&rig.shot(&mut scene, &camera, Culling::Auto), |x, y| numbered(5_000_000 - 16 + y / 4 * 4 + x / 4));
    assert_eq!((rig.counters().visible, rig.counters().drawn), (5_000_000, 16));
}
