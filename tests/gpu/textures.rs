//! Mip levels, updates, shared pages, split images and file formats.

use super::Rig;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::rig::{BLUE, GREEN, RED, assert_near, assert_pixels, assert_same, atlas, block, numbered, painted, stage};
use throng::testing::Overrides;
use throng::{Atlas, Camera, Color, Filter, Format, Grid, Patch, RgbaImage, Scene, Sprite, Vec3, Vec4};

fn channels(color: Color) -> Vec3 {
    Vec4::from(color).truncate() * 255.0
}

fn least(size: [u32; 2]) -> Rig {
    Rig::overridden(Overrides { force_least_device: true, ..Default::default() }, size)
}

/// An atlas's first image in the middle of a black target.
fn shown(rig: &mut Rig, atlas: Atlas, pose: impl Fn(Sprite) -> Sprite) -> RgbaImage {
    let (mut scene, group, _) = stage();
    let sprite = Sprite::new(scene.add_image(atlas).unwrap()).at(rig.camera().center.as_vec2());
    scene.add(group, pose(sprite)).unwrap();
    rig.picture(&mut scene)
}

#[test]
fn generated_levels_average_fine_detail_and_leave_full_size_alone() {
    let mut rig = Rig::new([4, 4]);
    let stripes = |x: u32, _| if x.is_multiple_of(4) { Color::WHITE } else { Color::BLACK };
    for texels in [atlas(64, 64, stripes), atlas(100, 70, stripes).region("", [12, 3, 52, 41]).unwrap()] {
        for scale in [0.25, 0.17, 0.125] {
            assert_near(&shown(&mut rig, texels.clone().mipmaps(), |sprite| sprite.scale(scale)), |_, _| {
                Vec3::splat(64.0)
            });
        }
        let off_centre = |sprite: Sprite| sprite.pivot([0.0; 2]).at([-8.0; 2]);
        assert_pixels(&shown(&mut rig, texels.mipmaps(), off_centre), stripes);
    }
}

#[test]
fn an_image_in_a_sheet_has_the_levels_that_it_has_alone() {
    let mut rig = Rig::new([24, 24]);
    let cell =
        |x: u32, y: u32| Color::rgba((x * 8) as u8, (y * 16) as u8, (x * y) as u8, if x + y < 9 { 0 } else { 255 });
    let sheet = atlas(99, 50, |x, y| {
        if (1..33).contains(&x) && (1..17).contains(&y) { cell(x - 1, y - 1) } else { Color::rgb(255, 0, 255) }
    });
    let sheet = sheet.grid("", Grid { cell: [32, 16], margin: 1, spacing: 0 }).unwrap();
    for scale in [0.9, 0.5, 0.31, 0.09] {
        let [packed, alone] = [sheet.clone(), atlas(32, 16, cell)]
            .map(|atlas| shown(&mut rig, atlas.mipmaps(), |sprite| sprite.scale(scale).rotation(0.3)));
        assert_same(&packed, &alone);
    }
}

#[test]
fn supplied_levels_are_chosen_by_size_and_blended_and_each_can_be_updated() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([1, 1]), stage());
    let levels =
        [(13, 8, RED), (6, 4, GREEN), (3, 2, BLUE)].map(|(width, height, color)| painted(width, height, |_, _| color));
    assert_refused(Atlas::from_levels([levels[0].clone(), levels[2].clone()]), &["mip level 1 must be 6x4, not 3x2"]);
    let image = scene.add_image(Atlas::from_levels(levels).unwrap()).unwrap();
    scene.add(group, Sprite::new(image)).unwrap();
    let mut at = |scene: &mut Scene, level: f32| {
        rig.picture_from(scene, &Camera::new([1, 1]).center([0.0; 2]).zoom(0.5_f32.powf(level)))
    };
    for (level, wanted) in
        [(-1.0, [255.0, 0.0, 0.0]), (1.0, [0.0, 255.0, 0.0]), (1.4, [0.0, 153.0, 102.0]), (2.5, [0.0, 0.0, 255.0])]
    {
        assert_near(&at(&mut scene, level), |_, _| wanted.into());
    }
    scene.update_image(image, Patch::new([6, 4], &[255; 200]).pitch(40).level(1)).unwrap();
    assert_pixels(&at(&mut scene, 1.0), |_, _| Color::WHITE);
    assert_pixels(&at(&mut scene, 2.0), |_, _| BLUE);
    for (patch, cause) in [
        (Patch::new([1, 1], &[0; 4]).level(3), "no mip level 3"),
        (Patch::new([3, 1], &[0; 12]).level(2).at([1, 0]), "leaves its 3x2 image"),
        (Patch::new([2, 2], &[0; 16]).pitch(7), "pitch of 7"),
        (Patch::new([2, 2], &[0; 16]).pitch(9), "takes 17 bytes"),
        (Patch::new([1, 1], &[0; 4]).at([u32::MAX, 0]), "leaves"),
    ] {
        assert_refused(scene.update_image(image, patch), &[cause]);
    }
}

#[test]
fn a_changed_texture_has_fresh_levels_and_opacity_at_a_quarter_size() {
    let mut rig = Rig::new([16, 16]);
    let solid =
        || atlas(130, 66, |_, _| GREEN).region("other", [0, 0, 9, 9]).unwrap().region("it", [65, 1, 64, 64]).unwrap();
    let holed =
        painted(64, 64, |x, y| if (16..48).contains(&x.min(y)) && x.max(y) < 48 { Color::TRANSPARENT } else { BLUE });
    for (mipmaps, replace) in [(true, true), (true, false), (false, false)] {
        let (mut scene, group, white) = stage();
        let sheet = scene.add_atlas(if mipmaps { solid().mipmaps() } else { solid() }).unwrap();
        let (image, other) = (scene.image(sheet, "it").unwrap(), scene.image(sheet, "other").unwrap());
        scene.add_batch(group, [block(white, [6, 6, 4, 4], RED), Sprite::new(image).at([8.0; 2]).scale(0.25)]).unwrap();
        assert_pixels(&rig.picture(&mut scene), |_, _| GREEN);
        assert_eq!(rig.counters().drawn, if Rig::TILED { 2 } else { 1 });
        rig.draw(&mut scene, &Camera::new([16, 16])).unwrap();
        if replace {
            scene.replace_atlas(sheet, Atlas::pack([("it".into(), holed.clone())]).unwrap().mipmaps()).unwrap();
            assert_refused(scene.image_size(other), &["unknown image"]);
        } else {
            scene.update_image(image, &holed).unwrap();
        }
        let ring = |x: u32, y: u32| (2 * x).abs_diff(15).max((2 * y).abs_diff(15)) / 4;
        assert_pixels(&rig.picture(&mut scene), |x, y| [RED, Color::BLACK, BLUE, BLUE][ring(x, y) as usize]);
    }
}

#[test]
fn patches_in_flight_upload_only_themselves_and_end_as_a_fresh_atlas_would() {
    let (mut rig, rng) = (Rig::new([40, 30]), &mut fastrand::Rng::with_seed(2));
    for (framed, mipmaps) in [(false, false), (true, false), (false, true), (true, true)] {
        let made = |picture: &RgbaImage| {
            let atlas = Atlas::from_picture(picture.clone()).unwrap();
            let atlas = if framed { atlas.region("", [0, 0, 149, 99]).unwrap() } else { atlas };
            if mipmaps { atlas.mipmaps() } else { atlas }
        };
        let ((mut scene, group, _), mut picture) = (stage(), painted(150, 101, |_, _| RED));
        let image = scene.add_image(made(&picture)).unwrap();
        scene.add(group, Sprite::new(image).at([20.0, 15.0]).scale(0.21)).unwrap();
        for step in 0..30 {
            for _ in 0..2 {
                let corner = if step % 4 == 0 { [129, 89] } else { [rng.u32(..130), rng.u32(..90)] };
                let color = Color::rgba(rng.u8(..), rng.u8(..), 0, rng.u8(..));
                let stroke = painted(20, 10, |_, _| color);
                image::imageops::replace(&mut picture, &stroke, corner[0].into(), corner[1].into());
                let patch = Patch::from(&stroke).at(corner);
                match scene.update_atlas(scene.atlas_of(image).unwrap(), patch) {
                    Ok(()) => assert!(!(framed && mipmaps)),
                    Err(_) => scene.update_image(image, patch).unwrap(),
                }
            }
            rig.draw(&mut scene, &Camera::new([40, 30])).unwrap();
        }
        assert!(rig.counters().upload_bytes < 8000, "{:?}", rig.counters());
        assert_same(&rig.picture(&mut scene), &shown(&mut rig, made(&picture), |sprite| sprite.scale(0.21)));
    }
}

#[test]
fn loose_images_share_pages_and_give_their_room_back() {
    let (mut rig, (mut scene, group, _)) = (Rig::new([200, 100]), stage());
    let empty = (rig.picture(&mut scene), rig.counters().texture_bytes).1;
    // More than there may be textures.
    let images =
        Vec::from_iter((0..20_000).map(|i| scene.pack_image(atlas(1 + i % 9, 1 + i % 7, |_, _| numbered(i))).unwrap()));
    let dot =
        |(i, &image): (usize, _)| Sprite::new(image).at([(i % 200) as f32 + 0.5, (i / 200) as f32 + 0.5]).scale(0.1);
    scene.add_batch(group, images.iter().enumerate().map(dot)).unwrap();
    assert_pixels(&rig.picture(&mut scene), |x, y| numbered(y * 200 + x));
    assert!(rig.counters().texture_bytes < 13 << 20);

    scene.replace_atlas(scene.atlas_of(images[7]).unwrap(), atlas(9, 9, |_, _| RED)).unwrap();
    scene.update_image(images[9], &painted(1, 3, |_, _| BLUE)).unwrap();
    assert_pixels(&rig.picture(&mut scene), |x, y| match y * 200 + x {
        7 => RED,
        9 => BLUE,
        i => numbered(i),
    });
    let removed: Vec<_> =
        images.iter().map(|&image| scene.remove_atlas(scene.atlas_of(image).unwrap()).unwrap()).collect();
    assert_eq!((rig.picture(&mut scene), rig.counters().texture_bytes).1, empty);
    assert_pixels(&shown(&mut rig, removed[77].clone(), |sprite| sprite.scale(400.0)), |_, _| numbered(77));
}

#[test]
fn an_image_too_large_for_the_device_draws_as_on_one_that_holds_it() {
    let (mut small, mut large) = (least([64, 48]), Rig::new([64, 48]));
    let plain = atlas(4500, 1100, |x, y| Color::rgb((x % 32 * 8) as u8, (y % 16 * 16) as u8, (x / 18) as u8));
    // About a corner where four tiles meet, and the image's own far corner.
    for (pivot, scale) in [([2048.0, 1024.0], 5.3), ([4096.0, 1024.0], 0.3), ([4500.0, 1100.0], 0.04)] {
        for texels in [plain.clone().mipmaps(), plain.clone().filter(Filter::Nearest).mipmaps()] {
            let pose = |sprite: Sprite| sprite.pivot([pivot[0] / 4500.0, pivot[1] / 1100.0]).scale(scale).rotation(0.2);
            let whole = shown(&mut large, texels.clone(), pose);
            let split = shown(&mut small, texels, pose);
            assert!(whole.pixels().filter(|pixel| pixel[2] > 100).count() > 500);
            assert_near(&split, |x, y| channels(bytemuck::pod_read_unaligned(&whole[(x, y)].0)));
        }
    }

    let (mut scene, group, _) = stage();
    let strip = scene.add_image(atlas(large.gpu().info().max_image + 100, 2, |_, _| RED)).unwrap();
    scene.add(group, Sprite::new(strip).pivot([0.0; 2]).at([-1000.0, 0.0]).scale_xy([1.0, 24.0])).unwrap();
    assert_pixels(&large.picture(&mut scene), |_, _| RED);
    scene.update_image(strip, Patch::from(&painted(30, 2, |_, _| GREEN)).at([1010, 0])).unwrap();
    assert_pixels(&large.picture(&mut scene), |x, _| if (10..40).contains(&x) { GREEN } else { RED });
}

#[test]
fn jpeg_and_webp_load_by_content_and_a_photograph_is_turned_upright() {
    let (folder, mut scene) = (Folder::new(), Scene::new());
    let picture = painted(32, 16, |x, _| if x < 16 { RED } else { BLUE.with_alpha(0) });
    picture.save(folder.path("a.webp")).unwrap();
    let webp = scene.load_image(folder.write("misnamed.png", std::fs::read(folder.path("a.webp")).unwrap())).unwrap();
    assert_pixels(&scene.image_texels(webp).unwrap(), |x, _| if x < 16 { RED } else { Color::TRANSPARENT });

    image::DynamicImage::from(picture).to_rgb8().save(folder.path("a.jpg")).unwrap();
    let jpeg = std::fs::read(folder.path("a.jpg")).unwrap();
    let turn_right = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let photo = scene.load_image(folder.write("PHOTO.JPG", [&jpeg[..2], turn_right, &jpeg[2..]].concat())).unwrap();
    let texels = scene.image_texels(photo).unwrap();
    assert!(texels.dimensions() == (16, 32) && texels[(8, 4)][0] > 240 && texels[(8, 28)][2] > 240);
    assert_refused(Atlas::load(folder.write("cut.jpg", &jpeg[..100])), &["cut.jpg"]);
}

/// A KTX2 file of this `VkFormat`, with a minimal data format descriptor.
pub fn ktx2(format: u32, [width, height]: [u32; 2], scheme: u32, levels: &[Vec<u8>]) -> Vec<u8> {
    let descriptor = [28, 0, 2 | 24 << 16, 0, 0, 0, 0];
    let start = 80 + 24 * levels.len() as u32;
    let mut words = vec![format, 1, width, height, 0, 0, 1, levels.len() as u32, scheme, start, 28, 0, 0, 0, 0, 0, 0];
    let mut offset = start + 28;
    for level in levels {
        words.extend([offset, 0, level.len() as u32, 0, level.len() as u32, 0]);
        offset += level.len() as u32;
    }
    words.extend(descriptor);
    [b"\xABKTX 20\xBB\r\n\x1A\n", bytemuck::cast_slice(&words), &levels.concat()[..]].concat()
}

#[test]
fn each_bc_format_stays_compressed_and_draws_as_its_decoded_texels() {
    let (mut rig, rng) = (Rig::new([30, 22]), &mut fastrand::Rng::with_seed(3));
    for (format, block_bytes) in [(131, 8), (134, 8), (135, 16), (137, 16), (139, 8), (141, 16), (146, 16)] {
        // Any bytes are blocks. An odd first byte keeps BC7's valid.
        let blocks = Vec::from_iter((0..12 * block_bytes).map(|i| rng.u8(..) | u8::from(i % 16 == 0) << (i / 16 % 8)));
        let atlas = Atlas::decode(&ktx2(format, [14, 10], 0, &[blocks])).unwrap();
        let mut scene = Scene::new();
        let image = scene.add_image(atlas.clone()).unwrap();
        let texels = scene.image_texels(image).unwrap();
        let picture = shown(&mut rig, atlas, |sprite| sprite.at([15.5, 11.0]));
        // Half way between two texels, which are premultiplied first. Devices interpolate endpoints each in their own way.
        for (x, y) in (0..13).flat_map(|x| (0..10).map(move |y| (x, y))) {
            let wanted = |channel| (f32::from(texels[(x, y)][channel]) + f32::from(texels[(x + 1, y)][channel])) / 2.0;
            assert!(
                (0..3).all(|channel| (f32::from(picture[(x + 9, y + 6)][channel]) - wanted(channel)).abs() <= 4.0),
                "{format} at {x}, {y}"
            );
        }
    }

    // Blocks of one colour: red, green and blue levels.
    let flat = |color: u16, blocks: usize| [color, color, 0, 0].map(u16::to_le_bytes).concat().repeat(blocks);
    let levels = [flat(0xf800, 256 * 256), flat(0x07e0, 128 * 128), flat(0x001f, 64 * 64)];
    let packed = levels
        .each_ref()
        .map(|level| ruzstd::encoding::compress_to_vec(&level[..], ruzstd::encoding::CompressionLevel::Fastest));
    for file in [ktx2(131, [1024; 2], 0, &levels), ktx2(131, [1024; 2], 2, &packed)] {
        assert_pixels(&shown(&mut rig, Atlas::decode(&file).unwrap(), |sprite| sprite.scale(0.5)), |_, _| GREEN);
        assert!(rig.counters().texture_bytes < 1 << 20);
    }
    let wide = rig.gpu().info().max_image + 2;
    let strip = Atlas::decode(&ktx2(131, [wide, 3], 0, &[flat(0x001f, wide.div_ceil(4) as usize)])).unwrap();
    assert_pixels(&shown(&mut rig, strip, |sprite| sprite.pivot([0.9999, 0.5]).scale(20.0)), |_, _| BLUE);
    let raw = Atlas::decode(&ktx2(43, [1, 1], 0, &[vec![255, 0, 0, 51]])).unwrap();
    let mut glow = ktx2(43, [1, 1], 0, &[vec![200, 100, 0, 0]]);
    // The descriptor's flag for premultiplied alpha.
    glow[80 + 24 + 15] = 1;
    assert_pixels(&shown(&mut rig, Atlas::decode(&glow).unwrap(), |sprite| sprite.scale(99.0)), |_, _| {
        Color::rgb(200, 100, 0)
    });
    assert_pixels(&shown(&mut rig, raw, |sprite| sprite.scale(99.0)), |_, _| Color::rgb(51, 0, 0));
}

#[test]
fn what_a_texture_or_device_cannot_do_is_refused_with_the_reason() {
    let block = [vec![0; 8]];
    let good = ktx2(131, [4, 4], 0, &block);
    for (file, cause) in [
        (ktx2(143, [4, 4], 0, &block), "BC6H"),
        (ktx2(0, [4, 4], 1, &block), "Basis Universal"),
        (ktx2(131, [4, 4], 3, &block), "Zstandard"),
        (ktx2(131, [8, 4], 0, &block), "level 0 should have 16 bytes, not 8"),
        (ktx2(131, [1, 1], 0, &[vec![0; 8], vec![0; 8]]), "cannot have 2 levels"),
        (ktx2(131, [1 << 20; 2], 0, &block), "2 GiB"),
        (b"\xABKTX 11\xBB".to_vec(), "KTX 1"),
    ] {
        assert_refused(Atlas::decode(&file), &[cause]);
    }
    (5..good.len()).for_each(|len| assert_refused(Atlas::decode(&good[..len]), &["damaged"]));

    let (mut scene, compressed) = (Scene::new(), Atlas::decode(&good).unwrap());
    assert_refused(scene.add_atlas(compressed.clone().mipmaps()), &["cannot be generated for a compressed"]);
    assert_refused(
        scene.add_atlas(Atlas::screen_target(Format::Half).mipmaps()),
        &["cannot be generated for a target"],
    );
    let image = scene.add_image(compressed).unwrap();
    assert_refused(scene.update_image(image, Patch::new([1, 1], &[0; 4])), &["compressed"]);
    assert_refused(least([1, 1]).draw(&mut scene, &Camera::new([1, 1])), &["cannot sample BC-compressed"]);
}
