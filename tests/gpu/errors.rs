//! Each mistake names its cause, loses no edit, and leaves the renderer working.

use crate::rig::{GREEN, RED, Rig, assert_pixels, atlas, block, stage};
use throng::{Atlas, Camera, Color, Format, Grid, Group, Result, Scene, Sprite, Vec2, limits};

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, parts: &[&str]) {
    let message = result.err().expect("it should have been refused").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks some of {parts:?}");
}

#[test]
fn stale_and_foreign_handles_are_refused_by_kind() {
    let ((mut scene, group, white), (mut other, other_group, other_white)) = (stage(), stage());
    let sprite = Sprite::new(white);
    let removed = scene.add(group, sprite).unwrap();
    scene.remove(removed).unwrap();
    let heir = scene.add(group, sprite).unwrap();
    let foreign = other.add(other_group, Sprite::new(other_white)).unwrap();
    assert_refused(scene.edit(removed), &["stale sprite handle"]);
    assert_refused(scene.get(foreign), &["another scene"]);
    assert_refused(scene.add(other_group, sprite), &["stale group handle"]);
    assert_refused(scene.move_many([(removed, Vec2::X), (heir, Vec2::Y)]), &["stale sprite handle"]);
    assert_eq!(scene.get(heir).unwrap().position, Vec2::Y);

    let batches = [0, 3].map(|len| scene.add_batch(group, vec![sprite; len]).unwrap());
    assert_refused(scene.edit_batch(batches[1]).unwrap().sprite(3), &["out of range in a batch of 3"]);
    scene.remove_group(group).unwrap();
    batches.into_iter().for_each(|batch| assert_refused(scene.edit_batch(batch), &["stale batch handle"]));
    assert!(scene.is_empty() && !scene.contains(heir));
}

#[test]
fn an_unknown_image_is_refused_or_else_skipped_and_counted() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([2, 1]), stage());
    let sheet = scene.add_atlas(atlas(1, 1, |_, _| RED).region("only", [0, 0, 1, 1]).unwrap()).unwrap();
    assert_refused(scene.image(sheet, "onyl"), &["unknown image", "onyl", "only"]);
    let gone = scene.image(sheet, "only").unwrap();
    scene.remove_atlas(sheet).unwrap();
    assert_refused(scene.add(group, Sprite::new(gone)), &["unknown image"]);
    assert_refused(scene.images(sheet), &["stale atlas handle"]);

    let batch = scene.add_batch(group, [block(white, [0, 0, 2, 1], GREEN), block(white, [0, 0, 2, 1], RED)]).unwrap();
    for wild in [gone, bytemuck::cast(u32::MAX), bytemuck::cast(0_u32)] {
        scene.edit_batch(batch).unwrap().images()[1] = wild;
        assert_pixels(&rig.picture(&mut scene), |_, _| GREEN);
        assert_eq!(rig.counters().invalid, 1);
    }
}

#[test]
fn impossible_sizes_and_cameras_are_refused_and_the_renderer_goes_on() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([2, 2]), stage());
    assert_refused(rig.read(), &["draw a frame"]);
    let id = scene.add(group, block(white, [0, 0, 2, 2], RED)).unwrap();
    rig.picture(&mut scene);
    scene.edit(id).unwrap().tint(GREEN);

    assert_refused(rig.resize([0, 5]), &["a target cannot be 0x5"]);
    assert_refused(rig.resize([1_000_000, 5]), &["1000000x5", "allows 1 to"]);
    assert_refused(rig.draw(&mut scene, &Camera::new([2, 2]).zoom(0.0)), &["camera", "zoom 0"]);
    let wide = scene.add_atlas(Atlas::target([70_000, 1], Format::Rgba8).unwrap()).unwrap();
    assert_refused(rig.draw(&mut scene, &Camera::new([2, 2])), &["a target cannot be 70000x1"]);
    scene.remove_atlas(wide).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| GREEN);
}

#[test]
fn limits_are_refused_quickly() {
    let (mut scene, group, white) = stage();
    assert_refused(scene.reserve(group, usize::MAX), &["too many sprites"]);
    assert_refused(scene.add_batch(group, std::iter::repeat(Sprite::new(white))), &["too many sprites", "32000000"]);
    let last = (1..limits::GROUPS).map(|_| scene.add_group(Group::new())).reduce(|_, last| last).unwrap();
    let refused = scene.add_group(Group::new());
    assert_refused(scene.add(refused, Sprite::new(white)), &["too many groups", "65536"]);
    let texel = atlas(1, 1, |_, _| RED);
    let last_image =
        (1..limits::TEXTURES).map(|_| scene.add_image(texel.clone()).unwrap()).reduce(|_, last| last).unwrap();
    assert_refused(scene.add_image(texel), &["too many textures", "16384"]);

    scene.add(last, block(last_image, [0, 0, 1, 1], Color::WHITE)).unwrap();
    assert_pixels(&Rig::new([1, 1]).picture(&mut scene), |_, _| RED);
}

#[test]
fn a_scene_holds_a_million_images_and_no_more() {
    let (mut scene, group, _) = stage();
    let cells = |width, height| {
        atlas(width, height, |x, y| if (x, y) == (998, 1000) { GREEN } else { RED }).grid("", Grid::new([1, 1]))
    };
    assert_refused(cells(1001, 1000), &["too many images", "1000000"]);
    let sheet = scene.add_atlas(cells(999, 1001).unwrap()).unwrap();
    assert_refused(scene.add_atlas(atlas(1, 1, |_, _| RED)), &["too many images", "1000001"]);
    scene.add(group, block(scene.image(sheet, "999998").unwrap(), [0, 0, 1, 1], Color::WHITE)).unwrap();
    assert_pixels(&Rig::new([1, 1]).picture(&mut scene), |_, _| GREEN);
}

#[test]
fn a_batch_whose_iterator_panics_leaves_nothing_behind() {
    let (mut scene, group, white) = stage();
    let sprites = (0..9).map(|i| if i < 5 { Sprite::new(white) } else { std::panic::resume_unwind(Box::new(())) });
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| scene.add_batch(group, sprites))).is_err());
    assert_eq!((scene.len(), scene.sprites(group).unwrap().count()), (0, 0));
}

#[test]
fn any_renderer_picks_any_scene_up() {
    let mut rigs = [Rig::new([1, 1]), Rig::new([1, 1])];
    let mut scenes = [(); 2].map(|()| {
        let (mut scene, group, white) = stage();
        (scene.add(group, block(white, [0, 0, 1, 1], RED)).unwrap(), scene)
    });
    for turn in 0..12 {
        let ((id, scene), color) = (&mut scenes[turn / 3 % 2], Color::rgb(turn as u8, 9, 9));
        scene.edit(*id).unwrap().tint(color);
        let sent: Scene = std::thread::scope(|scope| scope.spawn(|| std::mem::take(scene)).join().unwrap());
        *scene = sent;
        assert_pixels(&rigs[turn / 2 % 2].picture(scene), |_, _| color);
    }
}

#[test]
fn frames_that_keep_failing_hold_no_more_memory_and_spoil_no_other_renderer() {
    let (mut rig, mut other, (mut scene, group, white)) = (Rig::new([1, 1]), Rig::new([1, 1]), stage());
    scene.add(group, block(white, [0, 0, 1, 1], RED)).unwrap();
    rig.picture(&mut scene);

    let green = scene.add_image(atlas(1, 1, |_, _| GREEN)).unwrap();
    scene.add(group, block(green, [0, 0, 1, 1], Color::WHITE)).unwrap();
    let wide = scene.add_image(Atlas::target([70_000, 1], Format::Rgba8).unwrap()).unwrap();
    let held = [(); 10].map(|()| {
        assert_refused(other.draw(&mut scene, &Camera::new([1, 1])), &["70000x1"]);
        other.gpu().allocated_bytes()
    });
    assert_eq!(held, [held[0]; 10]);
    scene.remove_atlas(scene.atlas_of(wide).unwrap()).unwrap();
    assert_pixels(&rig.picture(&mut scene), |_, _| GREEN);
}
