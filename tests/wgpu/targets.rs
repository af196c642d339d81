//! Every kind of texture, on both rasterisers.

use crate::rig::{
    ALL_USAGES, BLUE, Crowd, RED, Rig, SIZE, assert_refused, descriptor, difference, expected, expected_in,
};
use throng::{Blend, Camera, Color, Effect, Format, Raster, WgpuTarget};
use wgpu::hal::api::Vulkan;
use wgpu::{TextureFormat, TextureUsages as Usages};

const RASTERS: [Raster; 2] = [Raster::Indirect, Raster::Tiled];

#[test]
fn each_format_gets_what_headless_draws() {
    let rig = Rig::new();
    let (mut renderer, mut scene, camera) = (rig.renderer(), Crowd::at(0).scene, Camera::new(SIZE));
    for (format, own) in [
        (TextureFormat::Rgba8Unorm, Format::Rgba8),
        (TextureFormat::Bgra8Unorm, Format::Rgba8),
        (TextureFormat::Rgba8UnormSrgb, Format::Srgb8),
        (TextureFormat::Bgra8UnormSrgb, Format::Srgb8),
        (TextureFormat::Rgba16Float, Format::Half),
        (TextureFormat::Rgba32Float, Format::Float),
    ] {
        let texture = rig.device().create_texture(&descriptor(format, ALL_USAGES));
        for raster in RASTERS {
            renderer.settings().raster = raster;
            // What the texture holds must show, and not the background.
            scene.background = RED;
            rig.draw(&mut renderer, &mut scene, &camera, &texture).unwrap();
            let wanted = expected_in(own, raster, &mut Crowd::at(0).scene, &camera);
            assert_eq!(difference(&rig.read(&texture), &wanted), 0.0, "{format:?} {raster:?}");
        }
    }
}

#[test]
fn a_texture_that_was_never_written_is_clear_and_keeps_the_sprites() {
    let rig = Rig::new();
    let (mut renderer, mut scene, camera) = (rig.renderer(), Crowd::at(0).scene, Camera::new(SIZE));
    scene.background = Color::TRANSPARENT;
    for raster in RASTERS {
        for usage in [ALL_USAGES, ALL_USAGES - Usages::COPY_DST] {
            let texture = rig.device().create_texture(&descriptor(TextureFormat::Rgba8Unorm, usage));
            renderer.settings().raster = raster;
            renderer.draw(&mut scene, &camera, &texture).unwrap();
            let wanted = expected_in(Format::Rgba8, raster, &mut scene, &camera);
            assert_eq!(difference(&rig.read(&texture), &wanted), 0.0, "{raster:?} {usage:?}");
        }
    }
}

#[test]
fn srgb_views_and_textures_without_copy_usages_get_the_same_picture() {
    let rig = Rig::new();
    let (mut renderer, mut scene, camera) = (rig.renderer(), Crowd::at(0).scene, Camera::new(SIZE));
    let (plain, srgb) = (TextureFormat::Rgba8Unorm, TextureFormat::Rgba8UnormSrgb);
    let sampled = Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING;
    for usage in [ALL_USAGES, sampled, sampled | Usages::COPY_DST, Usages::RENDER_ATTACHMENT | Usages::COPY_SRC] {
        let texture =
            rig.device().create_texture(&wgpu::TextureDescriptor { view_formats: &[srgb], ..descriptor(plain, usage) });
        for (format, own) in [(plain, Format::Rgba8), (srgb, Format::Srgb8)] {
            for raster in RASTERS {
                renderer.settings().raster = raster;
                rig.draw(&mut renderer, &mut scene, &camera, WgpuTarget::new(&texture).format(format)).unwrap();
                // Without copies, the indirect rasteriser rounds its sprites once before it lays them over the texture.
                let allowed = if raster == Raster::Indirect { 1.0 } else { 0.0 };
                let found = difference(&rig.read(&texture), &expected_in(own, raster, &mut scene, &camera));
                assert!(found <= allowed, "{usage:?} {format:?} {raster:?}: {found}");
            }
        }
    }
}

#[test]
fn effects_multiplying_and_resolutions_read_a_texture_without_copy_usages() {
    let rig = Rig::new();
    let (mut renderer, Crowd { mut scene, group, sprite, .. }) = (rig.renderer(), Crowd::at(0));
    let usage = Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING;
    let (texture, camera) =
        (rig.device().create_texture(&descriptor(TextureFormat::Rgba8Unorm, usage)), Camera::new(SIZE));
    let mut check = |scene: &mut throng::Scene, camera| {
        rig.draw(&mut renderer, scene, &camera, &texture).unwrap();
        assert_eq!(difference(&rig.read(&texture), &expected(scene, &camera)), 0.0);
    };
    check(&mut scene, camera.resolution([32, 20]));
    scene.effects = vec![Effect::Blur { radius: 3.0 }];
    check(&mut scene, camera);
    scene.effects.clear();
    scene.add(group, sprite.at([8.0, 8.0]).scale(2.0).blend(Blend::Multiply)).unwrap();
    check(&mut scene, camera);
}

#[test]
fn one_mip_level_of_one_layer_is_drawn_and_the_others_keep_what_they_hold() {
    let rig = Rig::new();
    let (mut renderer, mut scene) = (rig.renderer(), Crowd::at(0).scene);
    let texture = rig.device().create_texture(&wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width: 128, height: 80, depth_or_array_layers: 2 },
        mip_level_count: 2,
        ..descriptor(TextureFormat::Rgba8Unorm, ALL_USAGES)
    });
    let parts = [0, 1, 2, 3].map(|index| WgpuTarget::new(&texture).mip_level(index & 1).layer(index >> 1));
    for raster in RASTERS {
        for (index, drawn) in parts.into_iter().enumerate() {
            rig.shared.queue().submit(parts.map(|part| rig.clear(part, RED)));
            renderer.settings().raster = raster;
            let camera = Camera::new(drawn.size());
            rig.draw(&mut renderer, &mut scene, &camera, drawn).unwrap();
            let found = difference(&rig.read(drawn), &expected_in(Format::Rgba8, raster, &mut scene, &camera));
            assert!(found <= if raster == Raster::Indirect { 1.0 } else { 0.0 }, "{raster:?} {index}: {found}");
            for other in (0..4).filter(|&other| other != index) {
                assert!(rig.read(parts[other]).chunks(4).all(|pixel| pixel == [255.0, 0.0, 0.0, 255.0]));
            }
        }
    }
}

/// A second handle to a texture's image, which is like a surface's: wgpu does not own it, and it can only be drawn into.
///
/// # Safety
/// It is dropped first, and is in the state `COLOR_TARGET` whenever `texture` is used.
unsafe fn like_a_surfaces(rig: &Rig, texture: &wgpu::Texture) -> wgpu::Texture {
    let outer = descriptor(texture.format(), Usages::RENDER_ATTACHMENT);
    let inner = wgpu::hal::TextureDescriptor {
        label: None,
        size: outer.size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: outer.dimension,
        format: outer.format,
        usage: wgpu::TextureUses::COLOR_TARGET,
        memory_flags: wgpu::hal::MemoryFlags::empty(),
        view_formats: Vec::new(),
    };
    // SAFETY: both descriptors fit the image, and with a callback wgpu does not destroy it.
    unsafe {
        let (image, memory) =
            (texture.as_hal::<Vulkan>().unwrap().raw_handle(), wgpu::hal::vulkan::TextureMemory::External);
        let raw =
            rig.device().as_hal::<Vulkan>().unwrap().texture_from_raw(image, &inner, Some(Box::new(|| {})), memory);
        rig.device().create_texture_from_hal::<Vulkan>(raw, &outer)
    }
}

#[test]
fn a_texture_that_cannot_be_read_is_drawn_over_unless_the_frame_must_read_it() {
    let rig = Rig::new();
    let (mut renderer, Crowd { mut scene, group, sprite, .. }, camera) =
        (rig.renderer(), Crowd::at(0), Camera::new(SIZE));
    let readable = rig.texture();
    // SAFETY: it is declared later, and is put in that state before each reading.
    let texture = unsafe { like_a_surfaces(&rig, &readable) };
    for raster in RASTERS {
        rig.shared.queue().submit([rig.clear(&readable, BLUE)]);
        renderer.settings().raster = raster;
        rig.draw(&mut renderer, &mut scene, &camera, &texture).unwrap();
        let back =
            wgpu::TextureTransition { texture: &texture, selector: None, state: wgpu::TextureUses::COLOR_TARGET };
        let back = rig.encode(|encoder| encoder.transition_resources([].into_iter(), [back].into_iter()));
        rig.shared.queue().submit([back]);
        // The sprites are rounded once before they are laid over the texture.
        let found = difference(&rig.read(&readable), &expected_in(Format::Rgba8, raster, &mut scene, &camera));
        assert!(found <= 1.0, "{raster:?}: {found}");
    }
    scene.add(group, sprite.blend(Blend::Multiply)).unwrap();
    assert_refused(renderer.draw(&mut scene, &camera, &texture), "the usage COPY_SRC or TEXTURE_BINDING");
}

#[test]
fn what_cannot_be_drawn_into_is_refused_with_the_reason() {
    let rig = Rig::new();
    let (mut renderer, mut scene, camera) = (rig.renderer(), Crowd::at(0).scene, Camera::new(SIZE));
    let usual = descriptor(TextureFormat::Rgba8Unorm, Usages::RENDER_ATTACHMENT);
    for (descriptor, reason) in [
        (wgpu::TextureDescriptor { format: TextureFormat::R8Unorm, ..usual }, "a texture of R8Unorm: use one of"),
        (wgpu::TextureDescriptor { format: TextureFormat::Depth32Float, ..usual }, "Depth32Float"),
        (wgpu::TextureDescriptor { sample_count: 4, ..usual }, "its resolve target"),
        (wgpu::TextureDescriptor { dimension: wgpu::TextureDimension::D3, ..usual }, "not 2D"),
        (wgpu::TextureDescriptor { usage: Usages::COPY_DST, ..usual }, "without the usage RENDER_ATTACHMENT"),
        (wgpu::TextureDescriptor { usage: usual.usage | Usages::TRANSIENT, ..usual }, "TRANSIENT"),
    ] {
        assert_refused(renderer.draw(&mut scene, &camera, &rig.device().create_texture(&descriptor)), reason);
    }
    let texture = rig.texture();
    let target = WgpuTarget::new(&texture);
    for raster in RASTERS {
        renderer.settings().raster = raster;
        assert_refused(renderer.draw(&mut scene, &camera, target.mip_level(40)), "has no mip level 40 of layer 0");
        assert_refused(renderer.draw(&mut scene, &camera, target.layer(1)), "has no mip level 0 of layer 1");
        for format in [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba16Float] {
            assert_refused(renderer.draw(&mut scene, &camera, target.format(format)), "view");
        }
    }
}
