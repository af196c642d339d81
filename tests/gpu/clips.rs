//! Removing flipbooks and rigs.

use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, Rig, assert_pixels, atlas, block, numbered, stage};
use throng::{Bone, Color, Emitter, Flipbook, Grid, Key, Parent, Sprite};

/// A rig whose one bone stands this far to the right. More keys only make it take more room.
fn reaching(x: u32, keys: usize) -> throng::Rig {
    let bone = Bone { parent: None, keys: vec![Key::new(0.0, [x as f32, 0.0], 0.0); keys] };
    throng::Rig { seconds: 1.0, bones: vec![bone], ..Default::default() }
}

#[test]
fn players_of_a_removed_clip_fall_back_and_never_play_the_clip_that_takes_its_place() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([6, 1]), stage());
    let [red, green] = [RED, GREEN].map(|color| scene.add_image(atlas(1, 1, |_, _| color)).unwrap());
    let flipbook = scene.add_flipbook(Flipbook::at_rate(&[red], 1.0)).unwrap();
    let skeleton = scene.add_rig(reaching(1, 1)).unwrap();
    let sprite = scene.add(group, block(white, [0, 0, 1, 1], Color::WHITE)).unwrap();
    scene.edit(sprite).unwrap().play(flipbook).unwrap();
    let emitter = Emitter::burst(block(white, [1, 0, 1, 1], Color::WHITE), 1).flipbook(flipbook);
    scene.add_emitter(group, &emitter).unwrap();
    let (node, part) =
        (scene.add_node([2.0, 0.0]).unwrap(), scene.add(group, block(white, [0, 0, 1, 1], BLUE)).unwrap());
    scene.edit_node(node).unwrap().play(skeleton).unwrap();
    scene.attach(part, Parent::new(node).bone(0)).unwrap();
    let row = |colors: [Color; 4]| move |x: u32, _| colors.get(x as usize).copied().unwrap_or(Color::BLACK);
    assert_pixels(&rig.picture(&mut scene), row([RED, RED, Color::BLACK, BLUE]));

    let fallen_back = row([Color::WHITE, Color::WHITE, BLUE, Color::BLACK]);
    scene.remove_flipbook(flipbook).unwrap();
    scene.remove_rig(skeleton).unwrap();
    assert_pixels(&rig.picture(&mut scene), fallen_back);
    // Each entry is taken by a clip of the same kind, and then by one of the other.
    for _ in 0..2 {
        let heir = scene.add_rig(reaching(3, 1)).unwrap();
        let heiress = scene.add_flipbook(Flipbook::at_rate(&[green], 1.0)).unwrap();
        assert_pixels(&rig.picture(&mut scene), fallen_back);
        assert_refused(scene.remove_flipbook(flipbook), &["stale flipbook"]);
        assert_refused(scene.edit(sprite).unwrap().play(flipbook), &["stale flipbook"]);
        assert_refused(scene.add_emitter(group, &emitter), &["stale flipbook"]);
        assert_refused(scene.remove_rig(skeleton), &["stale rig"]);
        assert_refused(scene.add_figure(group, node, skeleton), &["stale rig"]);
        scene.remove_rig(heir).unwrap();
        scene.remove_flipbook(heiress).unwrap();
    }
}

#[test]
fn clips_that_stay_play_on_while_others_come_and_go() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([8, 8]), stage());
    let sheet = scene.add_atlas(atlas(8, 1, |x, _| numbered(x)).grid("", Grid::new([1, 1])).unwrap()).unwrap();
    let (images, mut random) = (scene.images(sheet).unwrap().to_vec(), fastrand::Rng::with_seed(1));
    let mut rows = [None; 8];
    for _ in 0..60 {
        // The sprite of a row shows the image, and stands in the column, that one number picks.
        let (row, number) = (random.usize(..8), random.u32(..8));
        if let Some((_, node, flipbook, skeleton)) = rows[row] {
            scene.remove_node(node).unwrap();
            scene.remove_flipbook(flipbook).unwrap();
            scene.remove_rig(skeleton).unwrap();
        }
        let frames = vec![images[number as usize]; random.usize(1..40)];
        let flipbook = scene.add_flipbook(Flipbook::at_rate(&frames, 1.0)).unwrap();
        let parts = vec![(0, block(white, [0, row as u32, 1, 1], Color::WHITE))];
        let skeleton = scene.add_rig(throng::Rig { parts, ..reaching(number, random.usize(1..40)) }).unwrap();
        let node = scene.add_node([0.0; 2]).unwrap();
        let figure = scene.add_figure(group, node, skeleton).unwrap();
        scene.edit_batch(figure).unwrap().sprite(0).unwrap().play(flipbook).unwrap();
        rows[row] = Some((number, node, flipbook, skeleton));
        let shown = |x, y: u32| rows[y as usize].is_some_and(|(number, ..)| number == x);
        assert_pixels(&rig.picture(&mut scene), |x, y| if shown(x, y) { numbered(x) } else { Color::BLACK });
    }
}

#[test]
fn a_flipbook_goes_with_the_last_atlas_of_its_frames() {
    let (mut scene, group, white) = stage();
    let [first, second] = [RED, GREEN].map(|color| scene.add_image(atlas(1, 1, |_, _| color)).unwrap());
    let [own, shared, other] = [[first, first], [first, second], [white, white]]
        .map(|frames| scene.add_flipbook(Flipbook::at_rate(&frames, 1.0)).unwrap());
    let sprite = scene.add(group, Sprite::new(white)).unwrap();
    for (image, wanted) in [(first, [false, true, true]), (second, [false, false, true])] {
        scene.remove_atlas(scene.atlas_of(image).unwrap()).unwrap();
        assert_eq!([own, shared, other].map(|flipbook| scene.edit(sprite).unwrap().play(flipbook).is_ok()), wanted);
    }
}
