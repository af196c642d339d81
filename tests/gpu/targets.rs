//! Targets of another scale than the screen, of 32-bit floats, and on their way to and from the CPU.

use super::Rig;
use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, assert_same, block, bytes, painted, stage};
use throng::{
    Atlas, Blend, Camera, Clear, Color, Filter, Format, Group, Pass, Patch, Pick, Rgba32FImage, Scene, Sprite,
    TargetReading,
};

#[test]
fn a_scaled_target_keeps_the_framing_of_the_world_the_hud_and_picks() {
    let (mut rig, (mut scene, world, white)) = (Rig::new([32, 16]), stage());
    let hud = scene.add_group(Group::new().screen([0.5, 0.5]).origin([-16.0, -8.0]).clip([0.0, 0.0, 12.0, 16.0]));
    scene.add(world, block(white, [4, 4, 8, 4], RED).user(1)).unwrap();
    scene.add(hud, block(white, [8, 0, 12, 4], GREEN).user(2)).unwrap();
    let mut pixel_art = Camera::pixel_art([16, 8]);
    pixel_art.size = [32, 16];
    let shown = scene.add_group(Group::new().screen([0.5, 0.5]));
    let cameras = [Camera::new([32, 16]), Camera::new([48, 24]).zoom(2.0).center([12.0, 6.0]), pixel_art];
    for (camera, scale) in cameras.into_iter().zip([0.25, 0.5, 0.5]).chain([(cameras[0], 2.0)]) {
        rig.resize(camera.size).unwrap();
        scene.passes = vec![Pass::new().except([shown])];
        let wanted = rig.picture_from(&mut scene, &camera);

        let atlas = Atlas::scaled_screen_target(scale, Format::Rgba8).unwrap().filter(Filter::Nearest);
        let target = scene.add_image(atlas).unwrap();
        scene.clear_group(shown).unwrap();
        scene.add(shown, Sprite::new(target)).unwrap();
        scene.passes = vec![Pass::new().except([shown]).target(target), Pass::new().only([shown])];
        let places =
            [camera.world_to_screen([4.5, 7.5]), camera.group_to_screen(scene.group(hud).unwrap(), [11.5, 3.5])];
        let pickings = places.map(|place| scene.pick(Pick::at(place)).unwrap());
        let reading = scene.read_target(target).unwrap();
        assert_same(&rig.picture_from(&mut scene, &camera), &wanted);
        rig.finish().unwrap();
        let width = camera.resolution.unwrap_or(camera.size)[0] as f32 * scale;
        assert_eq!(reading.picture().unwrap().unwrap().width() as f32, width);
        // Under the pixel-art camera, the HUD lies partly outside the view.
        let users = pickings.map(|picking| scene.picked(&picking).unwrap().first().map(|hit| hit.user));
        assert_eq!(users, [Some(1), camera.resolution.is_none().then_some(2)]);
    }
    assert_refused(Atlas::scaled_screen_target(0.0, Format::Rgba8), &["from 1/64 to 4"]);
}

/// Draws a frame, and returns what it left in the scene's first pass's target.
fn read(rig: &mut Rig, scene: &mut Scene) -> TargetReading {
    let (reading, camera) = (scene.read_target(scene.passes[0].target.unwrap()).unwrap(), rig.camera());
    assert_eq!(reading.floats().unwrap(), None);
    rig.draw(scene, &camera).unwrap();
    rig.finish().unwrap();
    reading
}

#[test]
fn a_target_is_filled_drawn_on_saved_and_restored_in_every_format() {
    let mut rig = Rig::new([4, 3]);
    for format in [Format::Rgba8, Format::Srgb8, Format::Half, Format::Float] {
        let (mut scene, brush, white) = stage();
        let [first, second] = [(); 2].map(|()| scene.add_image(Atlas::target([4, 3], format).unwrap()).unwrap());
        let mut wanted = painted(4, 3, |x, y| Color::rgb(x as u8 * 70, y as u8 * 90, 5));
        scene.update_image(first, &wanted).unwrap();
        scene.update_image(first, Patch::new([1, 1], &[255, 0, 0, 51]).at([3, 1])).unwrap();
        scene.add_once(brush, block(white, [0, 2, 1, 1], BLUE)).unwrap();
        scene.passes = vec![Pass::new().target(first).clear(Clear::Keep)];
        (wanted[(3, 1)], wanted[(0, 2)]) = ([255, 0, 0, 51].into(), bytes(BLUE).into());
        let saved = read(&mut rig, &mut scene);
        assert_same(&saved.picture().unwrap().unwrap(), &wanted);

        let floats = saved.floats().unwrap().unwrap();
        scene.fill_target(second, &floats).unwrap();
        scene.passes[0].target = Some(second);
        assert_eq!(read(&mut rig, &mut scene).floats().unwrap(), Some(floats), "{format:?}");
    }
}

#[test]
fn a_float_target_keeps_terms_that_half_floats_lose() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([2, 2]), stage());
    let target = scene.add_image(Atlas::target([2, 2], Format::Float).unwrap()).unwrap();
    scene.fill_target(target, &Rgba32FImage::from_pixel(2, 2, [100_000.0, 0.0, 0.0, 1.0].into())).unwrap();
    scene.add(group, block(white, [0, 0, 2, 2], RED).blend(Blend::Additive)).unwrap();
    scene.passes = vec![Pass::new().target(target).clear(Clear::Keep)];
    let sums = [(); 3].map(|()| read(&mut rig, &mut scene).floats().unwrap().unwrap()[(1, 1)][0]);
    assert_eq!(sums, [100_001.0, 100_002.0, 100_003.0]);

    assert_refused(scene.read_target(white), &["not a target"]);
    assert_refused(scene.fill_target(target, &Rgba32FImage::new(3, 2)), &["2x2", "3x2"]);
    assert_refused(scene.fill_target(target, &Rgba32FImage::from_pixel(2, 2, [f32::NAN; 4].into())), &["not finite"]);
    let (late, camera) = (scene.read_target(target).unwrap(), rig.camera());
    scene.remove_atlas(scene.atlas_of(target).unwrap()).unwrap();
    scene.passes.clear();
    rig.draw(&mut scene, &camera).unwrap();
    assert_refused(late.picture(), &["removed"]);
}
