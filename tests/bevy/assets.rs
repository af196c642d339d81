//! Images and layouts that load late, change, lose their data and go.

use crate::art::{self, BLOB, LAYOUT, SHEET};
use crate::rig::{Rig, Tag, Twins, headless, tagged};
use bevy_asset::{AssetPlugin, AssetServer, Assets, Handle, RenderAssetUsages, uuid_handle};
use bevy_image::{Image, ImagePlugin, TextureAtlasLayout};
use bevy_math::{URect, Vec2, Vec3};
use bevy_sprite::{Sprite, SpriteImageMode};
use bevy_transform::components::Transform;
use throng::RgbaImage;
use throng::bevy::ThrongSprite;
use wgpu::TextureFormat;

fn at(x: f32, scale: f32) -> Transform {
    Transform::from_xyz(x, 0.0, x).with_scale(Vec3::splat(scale))
}

#[test]
fn an_image_file_shows_once_it_has_loaded_and_follows_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hero.png");
    throng::save_png(&file, &art::blobs(1)).unwrap();
    let assets = || AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..Default::default() };
    let mut twins = Twins::with(|| headless().set(assets()).set(ImagePlugin::default_nearest()));
    twins.edit(|world| {
        let image = world.resource::<AssetServer>().load("hero.png");
        world.spawn((Sprite::from_image(image), at(0.0, 4.0), Tag(0)));
    });
    let wait_for_width = |twins: &mut Twins, width: u32| {
        for rig in [&mut twins.ours, &mut twins.bevys] {
            rig.run_until(|rig| {
                let image = rig.world().resource::<AssetServer>().get_handle::<Image>("hero.png").unwrap();
                rig.world().resource::<Assets<Image>>().get(&image).is_some_and(|image| image.width() == width)
            });
        }
    };
    wait_for_width(&mut twins, 16);
    twins.compare("loaded");

    throng::save_png(&file, &art::blobs(2)).unwrap();
    twins.edit(|world| world.resource::<AssetServer>().reload("hero.png"));
    wait_for_width(&mut twins, 32);
    twins.compare("reloaded");

    assert_eq!(twins.ours.scene().atlases().count(), 1);
    tagged(twins.ours.world(), Tag(0)).despawn();
    twins.ours.run_until(|rig| rig.scene().atlases().count() == 0);
}

#[test]
fn sprites_follow_edits_of_their_images_and_layouts() {
    const LATE: Handle<Image> = uuid_handle!("00000000-0000-0000-0000-0000000000d1");
    let mut twins = Twins::new();
    twins.edit(|world| {
        world.spawn((Sprite::from_image(BLOB), at(-60.0, 3.0)));
        world.spawn((Sprite::from_atlas_image(SHEET, art::frame(1)), at(0.0, 3.0)));
        world.spawn((Sprite::from_image(LATE), at(60.0, 2.0)));
    });
    twins.compare("before edits");
    twins.edit(|world| world.resource_mut::<Assets<Image>>().insert(&LATE, art::image(art::blobs(2))).unwrap());
    twins.compare("late image");
    twins.edit(|world| {
        for handle in [BLOB, SHEET] {
            let mut images = world.resource_mut::<Assets<Image>>();
            images.get_mut(&handle).unwrap().data.as_mut().unwrap().chunks_mut(4).for_each(|texel| texel.swap(0, 2));
        }
    });
    twins.compare("edited texels");
    twins.edit(|world| {
        world.resource_mut::<Assets<TextureAtlasLayout>>().get_mut(&LAYOUT).unwrap().textures[1] =
            URect::new(32, 0, 64, 16);
    });
    twins.compare("edited layout");
    assert_eq!(twins.ours.scene().atlases().count(), 3);
}

#[test]
fn images_of_other_formats_with_mip_levels_or_without_data_look_as_they_do_in_bevy() {
    let reformatted = |format| {
        let mut image = art::image(art::blobs(1));
        image.texture_descriptor.format = format;
        image
    };
    let dropped = Image { asset_usage: RenderAssetUsages::RENDER_WORLD, ..art::image(art::blobs(2)) };
    let mut with_levels = art::image(RgbaImage::from_pixel(64, 64, [255, 0, 0, 255].into()));
    with_levels
        .data
        .as_mut()
        .unwrap()
        .extend([[0, 200, 0, 200].repeat(32 * 32), [0, 0, 255, 255].repeat(16 * 16)].concat());
    with_levels.texture_descriptor.mip_level_count = 3;
    let fetched_levels = Image { asset_usage: RenderAssetUsages::RENDER_WORLD, ..with_levels.clone() };
    let images = [
        (reformatted(TextureFormat::Bgra8UnormSrgb), 2.0),
        (reformatted(TextureFormat::Rgba8Unorm), 2.0),
        (dropped, 1.3),
        (with_levels, 0.5),
        (fetched_levels, 0.25),
    ];
    let handle = |index: usize| Handle::<Image>::from(bevy_asset::uuid::Uuid::from_u128(0xe0 + index as u128));
    let mut twins = Twins::new();
    twins.edit(|world| {
        for (index, (image, _)) in images.iter().enumerate() {
            world.resource_mut::<Assets<Image>>().insert(&handle(index), image.clone()).unwrap();
        }
    });
    // Bevy drops the data before any sprite has asked for it.
    twins.ours.run(2);
    assert!(twins.ours.world().resource::<Assets<Image>>().get(&handle(2)).unwrap().data.is_none());
    twins.edit(|world| {
        for (index, (_, scale)) in images.iter().enumerate() {
            let sprite = Sprite { color: bevy_color::Color::srgb(1.0, 0.6, 0.3), ..Sprite::from_image(handle(index)) };
            world.spawn((sprite, at(index as f32 * 38.0 - 76.0, *scale)));
        }
    });
    twins.ours.run(2);
    twins.compare("fetched images");
}

#[test]
fn many_equal_layouts_share_one_copy_of_their_image() {
    let mut rig = Rig::new();
    for index in 0..50 {
        let mut layouts = rig.world().resource_mut::<Assets<TextureAtlasLayout>>();
        let copy = layouts.get(&LAYOUT).unwrap().clone();
        let atlas = bevy_image::TextureAtlas { layout: layouts.add(copy), index: index % 4 };
        rig.world().spawn(ThrongSprite::from_atlas_image(SHEET, atlas));
    }
    rig.run(1);
    let scene = rig.scene();
    assert_eq!(Vec::from_iter(scene.atlases().map(|atlas| scene.images(atlas).unwrap().len())), [5]);
}

#[test]
fn sprites_of_one_z_are_in_the_order_of_their_spawning_whichever_image_comes_first() {
    let handle = |index: usize| Handle::<Image>::from(bevy_asset::uuid::Uuid::from_u128(0xf0 + index as u128));
    let mut twins = Twins::new();
    let tiled = SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1.0 };
    let ground =
        Sprite { custom_size: Some(Vec2::new(160.0, 64.0)), image_mode: tiled, ..Sprite::from_image(handle(0)) };
    twins.edit(|world| {
        let blob = |x, image| (Sprite::from_image(image), at(x, 4.0).with_translation(Vec3::X * x));
        world.spawn(ground.clone());
        world.spawn_batch([blob(-30.0, BLOB), blob(0.0, handle(1)), blob(30.0, BLOB)]);
    });
    // Bevy leaves the order within one z open, so its blobs each get their own.
    let world = twins.bevys.world();
    for mut transform in world.query::<&mut Transform>().iter_mut(world).filter(|transform| transform.scale.x > 1.0) {
        transform.translation.z = 100.0 + transform.translation.x;
    }
    twins.compare("before late images");
    for index in [1, 0] {
        twins.edit(|world| {
            world.resource_mut::<Assets<Image>>().insert(&handle(index), art::image(art::blobs(1))).unwrap();
        });
        // Bevy tiles a sprite a frame after its image has come.
        twins.bevys.run(1);
        twins.compare(&format!("late image {index}"));
    }
}

#[test]
fn new_texels_are_not_replaced_by_older_ones_that_were_being_fetched() {
    let mut twins = Twins::new();
    let mut older = art::image(art::blobs(1));
    older.texture_descriptor.format = TextureFormat::Bgra8UnormSrgb;
    twins.edit(|world| {
        world.resource_mut::<Assets<Image>>().insert(&BLOB, older.clone()).unwrap();
        world.spawn((Sprite::from_image(BLOB), at(0.0, 4.0)));
    });
    twins.ours.run(1);
    twins.edit(|world| world.resource_mut::<Assets<Image>>().insert(&BLOB, art::image(art::blobs(1))).unwrap());
    twins.ours.run(3);
    twins.compare("replaced while fetched");
}
