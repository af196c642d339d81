//! Nine-slices, tiles, shapes, clips, and sprites for one frame. `reference` has them at random too.

use super::Rig;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{BLUE, GREEN, RED, assert_near, assert_pixels, assert_same, atlas, block, numbered, painted, stage};
use std::time::Duration;
use throng::formats::load_atlas;
use throng::testing::Overrides;
use throng::{
    Affine2, Atlas, Blend, Camera, Color, Facing, Filter, Group, Order, Perspective, Projection, Sprite, Tiling, Vec2,
    Vec3,
};

#[test]
fn a_nine_slice_keeps_its_borders_and_a_flat_middle_and_is_itself_at_its_own_size() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([20, 9]), stage());
    let texels = atlas(4, 3, |x, y| numbered((y * 4 + x) * 20)).slices("", [2, 1, 1, 1]).unwrap();
    let id = scene.add(group, Sprite::new(white)).unwrap();
    for filter in [Filter::Nearest, Filter::Linear] {
        let panel = Sprite::new(scene.add_image(texels.clone().filter(filter)).unwrap()).at([10.0, 4.5]);
        scene.edit(id).unwrap().set(panel.nine_slice([20.0, 9.0])).unwrap();
        assert_pixels(&rig.picture(&mut scene), |x, y| numbered(((y.min(1) + y / 8) * 4 + x.min(2) + x / 19) * 20));
        scene.edit(id).unwrap().set(panel.scale(2.5)).unwrap();
        let plain = rig.picture(&mut scene);
        scene.edit(id).unwrap().set(panel.scale(2.5).nine_slice([4.0, 3.0])).unwrap();
        assert_near(&rig.picture(&mut scene), |x, y| {
            Vec3::from([0, 1, 2].map(|channel| plain[(x, y)][channel].into()))
        });
    }
    assert_refused(texels.slices("", [2, 0, 2, 0]), &["leave no middle in a 4x3 image"]);
}

#[test]
fn translucent_panels_and_tiles_cover_every_pixel_once() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([24, 24]), stage());
    let glass = atlas(9, 9, |x, y| if x.min(y) == 0 || x.max(y) == 8 { RED } else { Color::WHITE.with_alpha(128) });
    let glass =
        Sprite::new(scene.add_image(glass.region("in", [1, 1, 7, 7]).unwrap().slices("in", [2; 4]).unwrap()).unwrap())
            .pivot([0.0; 2]);
    scene.add_batch(group, [glass.nine_slice([33.0, 80.0]), glass.tiled([47.0, 80.0]).at([33.0, 0.0])]).unwrap();
    for (zoom, rotation) in [(1.0, 0.0), (0.6, 0.0), (3.3, 0.5)] {
        for step in 0..8 {
            let camera = Camera::new([24, 24]).center([31.0 + 0.25 * f64::from(step), 25.0 + 0.5 * f64::from(step)]);
            assert_pixels(&rig.picture_from(&mut scene, &camera.zoom(zoom).rotation(rotation)), |_, _| {
                Color::rgb(128, 128, 128)
            });
        }
    }
}

#[test]
fn a_trimmed_turned_frame_equals_the_untrimmed_image_when_flipped_sliced_or_tiled() {
    let (mut rig, folder) = (Rig::new([40, 40]), Folder::new());
    let whole = painted(9, 8, |x, y| {
        if (2..7).contains(&x) && (1..5).contains(&y) { numbered(x * 999 + y * 40) } else { Color::TRANSPARENT }
    });
    let mut page = painted(8, 8, |_, _| Color::rgb(255, 0, 255));
    image::imageops::replace(
        &mut page,
        &image::imageops::rotate90(&*image::imageops::crop_imm(&whole, 2, 1, 5, 4)),
        3,
        2,
    );
    page.save(folder.path("page.png")).unwrap();
    let xml = r#"<TextureAtlas imagePath="page.png"><SubTexture name="" x="3" y="2" width="4" height="5" rotated="true"
        frameX="-2" frameY="-1" frameWidth="9" frameHeight="8" pivotX="2.25" pivotY="6"/></TextureAtlas>"#;
    let [packed, plain] =
        [load_atlas(folder.write("a.xml", xml)), Atlas::from_picture(whole).unwrap().pivot("", [0.25, 0.75])].map(
            |atlas| {
                let (mut scene, group, _) = stage();
                let sprite = Sprite::new(scene.add_image(atlas.unwrap().slices("", [3, 2, 3, 4]).unwrap()).unwrap());
                let sprites = [
                    sprite.flip_x(true).at([9.3, 9.0]),
                    sprite.nine_slice([20.0, 14.0]).at([22.0, 12.2]),
                    sprite.tiled([30.0, 17.0]).flip_y(true).at([10.0, 24.0]),
                ];
                scene.add_batch(group, sprites).unwrap();
                rig.picture(&mut scene)
            },
        );
    assert!(plain.pixels().filter(|pixel| pixel[0] > 0).count() > 200);
    assert_same(&packed, &plain);
}

#[test]
fn tiles_scroll_with_the_clock_on_the_tenth_day_as_on_the_first() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([9, 9]), stage());
    let image = scene.add_image(atlas(4, 3, |x, y| numbered(y * 4 + x)).filter(Filter::Nearest)).unwrap();
    scene
        .add(
            group,
            Sprite::new(image).pivot([0.0; 2]).tiled(Tiling::new([9.0; 2]).offset([1.0, 0.0]).velocity([8.0, -4.0])),
        )
        .unwrap();
    for days in [0, 10] {
        scene.clock = Duration::from_secs(days * 86_400) + Duration::from_millis(250);
        assert_pixels(&rig.picture(&mut scene), |x, y| numbered((y + 1) % 3 * 4 + (x + 1) % 4));
    }
}

#[test]
fn shapes_cover_their_true_area_with_smooth_edges() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([64, 64]), stage());
    let (shapes, id) = (scene.shapes().unwrap(), scene.add(group, Sprite::new(white)).unwrap());
    assert_eq!(scene.shapes().unwrap(), shapes);
    scene.edit(id).unwrap().set(shapes.disc(20.3).at([31.7, 30.1])).unwrap();
    let distance = |x: u32, y: u32| (Vec2::new(x as f32, y as f32) + 0.5).distance(Vec2::new(31.7, 30.1));
    let picture = rig.picture(&mut scene);
    // The quad's corners are rounded to 1/256 px.
    assert!(
        picture
            .enumerate_pixels()
            .all(|(x, y, pixel)| (f32::from(pixel[0]) - (20.8 - distance(x, y)).clamp(0.0, 1.0) * 255.0).abs() < 2.5)
    );
    for (sprite, area) in [
        (shapes.rect([12.0, 7.0]).at([20.2, 20.7]), 84.0),
        (shapes.disc(2.0).at([9.3, 9.6]), 12.57),
        (shapes.disc(10.0).scale_xy([50.0, 14.0]).rotation(0.7).at([32.0; 2]), 549.8),
        (shapes.line([5.0, 5.0], [35.0, 45.0], 3.0), 150.0),
        (shapes.line([5.0, 20.3], [55.0, 20.3], 0.4), 20.0),
    ] {
        scene.edit(id).unwrap().set(sprite).unwrap();
        let covered = rig.picture(&mut scene).pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>();
        assert!((covered / area - 1.0).abs() < 0.03, "{covered} for {area}");
    }
}

#[test]
fn lines_and_discs_on_the_ground_keep_their_area_under_perspective() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([64, 64]), stage());
    let eye = Perspective { distance: 32.0, pitch: 1.57, fov: std::f32::consts::FRAC_PI_2, ..Default::default() };
    let shapes = scene.shapes().unwrap();
    scene
        .add_batch(group, [shapes.line([-20.0, -9.0], [20.0, -29.0], 1.0), shapes.disc(5.0).facing(Facing::Ground)])
        .unwrap();
    let picture = rig.picture_from(&mut scene, &Camera::with([64, 64], Projection::Perspective(eye)));
    let covered = picture.pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>();
    assert!((covered - 44.7 - 78.5).abs() < 6.0, "{covered}");
}

#[test]
fn a_hud_ignores_the_camera_and_its_clip_stays_while_it_scrolls() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([40, 30]), stage());
    scene.add(group, block(white, [0, 0, 1, 1], BLUE).scale(1e4)).unwrap();
    let hud =
        scene.add_group(Group::new().screen([1.0, 1.0]).origin([-20.0, -20.0]).clip([2.0, 3.0, 12.0, f32::INFINITY]));
    scene.add_batch(hud, (0..100).map(|row| block(white, [0, row, 30, 1], numbered(row)))).unwrap();
    scene.edit_group(hud).unwrap().transform = Affine2::from_translation(Vec2::new(0.0, -40.0));
    let picture = rig.picture_from(&mut scene, &Camera::new([40, 30]).zoom(3.0).rotation(1.0).y_up(true));
    assert_pixels(&picture, |x, y| if (22..32).contains(&x) && y >= 13 { numbered(y + 30) } else { BLUE });
    assert!(rig.counters().visible <= 20);
}

#[test]
fn a_sprite_for_one_frame_is_ordered_as_any_other_and_then_gone() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([3, 1]), stage());
    scene.edit_group(group).unwrap().order = Order::Depth;
    scene.add(group, block(white, [0, 0, 1, 1], BLUE).depth(1.0)).unwrap();
    for frame in 0..200 {
        scene.add_once(group, block(white, [0, 0, 3, 1], RED)).unwrap();
        let kept = scene.add(group, block(white, [2, 0, 1, 1], GREEN)).unwrap();
        scene.add_once(group, block(white, [1, 0, 1, 1], numbered(frame)).blend(Blend::Opaque)).unwrap();
        assert!(rig.draw(&mut scene, &Camera::new([3, 1]).zoom(0.0)).is_err());
        assert_pixels(&rig.render(&mut scene, &Camera::new([3, 1])).unwrap(), |x, _| {
            [BLUE, numbered(frame), GREEN][x as usize]
        });
        scene.remove(kept).unwrap();
        assert_eq!(scene.len(), 1);
    }
    assert_pixels(&rig.picture(&mut scene), |x, _| if x == 0 { BLUE } else { Color::BLACK });
}

#[test]
fn multiply_keeps_alpha_and_a_device_without_it_refuses_only_while_a_pass_has_it() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([2, 1]), stage());
    scene.background = Color::rgba(200, 100, 40, 102);
    let grey = Color::rgb(51, 51, 255);
    let both = scene
        .add_batch(
            group,
            [
                block(white, [0, 0, 1, 1], grey).blend(Blend::Multiply),
                block(white, [1, 0, 1, 1], grey).blend(Blend::Screen),
            ],
        )
        .unwrap();
    assert_pixels(&rig.picture(&mut scene), |x, _| [Color::rgba(16, 8, 16, 102), Color::rgb(115, 83, 255)][x as usize]);

    let mut least = Rig::overridden(Overrides { force_least_device: true, ..Default::default() }, [2, 1]);
    if Rig::TILED {
        return assert_same(&least.picture(&mut scene), &rig.picture(&mut scene));
    }
    assert_refused(least.draw(&mut scene, &Camera::new([2, 1])), &["cannot multiply or screen", "dual-source"]);
    scene.edit_batch(both).unwrap().sprite(0).unwrap().blend(Blend::Alpha);
    assert!(least.draw(&mut scene, &Camera::new([2, 1])).is_err());
    scene.remove_batch(both).unwrap();
    scene.add(group, block(white, [0, 0, 2, 1], RED)).unwrap();
    assert_pixels(&least.picture(&mut scene), |_, _| RED);
}
