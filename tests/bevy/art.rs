//! The tests' images, which every app has under the same handles.

use bevy_asset::{Assets, Handle, RenderAssetUsages, uuid_handle};
use bevy_ecs::world::World;
use bevy_image::{Image, ImageAddressMode, ImageSampler, TextureAtlas, TextureAtlasLayout};
use bevy_math::{UVec2, Vec2};
use throng::RgbaImage;
use wgpu::{Extent3d, TextureDimension, TextureFormat};

/// A 16x16 disc of harsh colours, with a translucent side and a soft edge. Its clear texels are green.
pub const BLOB: Handle<Image> = uuid_handle!("00000000-0000-0000-0000-0000000000a1");
/// 12x8 opaque texels that all differ, filtered by nearest texel. It repeats across and mirrors down.
pub const TILE: Handle<Image> = uuid_handle!("00000000-0000-0000-0000-0000000000a2");
/// Four blobs in a row.
pub const SHEET: Handle<Image> = uuid_handle!("00000000-0000-0000-0000-0000000000a3");
/// It cuts [`SHEET`] into its blobs.
pub const LAYOUT: Handle<TextureAtlasLayout> = uuid_handle!("00000000-0000-0000-0000-0000000000a4");

pub fn add_to(world: &mut World) {
    let mut tile =
        image(RgbaImage::from_fn(12, 8, |x, y| [x as u8 * 23, y as u8 * 36, (x + y) as u8 % 2 * 200, 255].into()));
    tile.sampler = ImageSampler::nearest();
    let sampler = tile.sampler.get_or_init_descriptor();
    (sampler.address_mode_u, sampler.address_mode_v) = (ImageAddressMode::Repeat, ImageAddressMode::MirrorRepeat);
    let mut images = world.resource_mut::<Assets<Image>>();
    for (handle, image) in [(BLOB, image(blobs(1))), (TILE, tile), (SHEET, image(blobs(4)))] {
        images.insert(&handle, image).unwrap();
    }
    let layout = TextureAtlasLayout::from_grid(UVec2::splat(16), 4, 1, None, None);
    world.resource_mut::<Assets<TextureAtlasLayout>>().insert(&LAYOUT, layout).unwrap();
}

pub fn frame(index: usize) -> TextureAtlas {
    TextureAtlas { layout: LAYOUT, index }
}

/// A row of blobs, each in other colours.
pub fn blobs(count: u32) -> RgbaImage {
    RgbaImage::from_fn(16 * count, 16, |x, y| {
        let (blob, x) = (x as usize / 16, x % 16);
        let inside = ((6.4 - Vec2::new(x as f32, y as f32).distance(Vec2::splat(7.5))) / 1.5).clamp(0.0, 1.0);
        let mut color = [if (x / 3 + y / 4) % 2 == 0 { 255 } else { 40 }, y as u8 * 14 + 30, 230 - x as u8 * 12];
        color.rotate_left(blob % 3);
        let [r, g, b] = if inside > 0.0 { color.map(|level| level >> (blob / 3)) } else { [0, 255, 0] };
        [r, g, b, (inside * if x < 6 { 150.0 } else { 255.0 }) as u8].into()
    })
}

pub fn image(picture: RgbaImage) -> Image {
    let size = Extent3d { width: picture.width(), height: picture.height(), depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        picture.into_raw(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}
