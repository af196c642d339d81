//! Opening a device that serves both.

use crate::rig::{Crowd, Listener, Rig, SIZE, assert_refused, difference, expected, now};
use throng::{Blend, Camera, Material, Shader, WgpuDevice, WgpuRenderer};
use wgpu::hal::api::Vulkan;

#[test]
fn the_listener_hears_of_a_missing_barrier() {
    let rig = Rig::new();
    let usage = wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false };
    let buffer = rig.device().create_buffer(&descriptor);
    // SAFETY: the commands are valid but for their order, and are never submitted.
    rig.encode(|encoder| unsafe {
        let buffer = buffer.as_hal::<Vulkan>().unwrap();
        encoder.as_hal_mut::<Vulkan, _, _>(|raw| {
            let raw = raw.unwrap();
            (0..2).for_each(|_| wgpu::hal::CommandEncoder::clear_buffer(raw, &buffer, 0..16));
        });
    });
    let heard = std::mem::take(&mut *rig.listener.messages.lock().unwrap());
    assert!(heard.len() == 1 && heard[0].contains("WRITE_AFTER_WRITE"), "{heard:?}");
}

#[test]
fn another_backend_is_refused_by_name() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.backend_options.noop.enable = true;
    let adapter = now(wgpu::Instance::new(descriptor).request_adapter(&Default::default())).unwrap();
    let refusal = WgpuDevice::open(&adapter, &Default::default()).unwrap_err().to_string();
    assert!(refusal.contains("needs wgpu's Vulkan backend") && refusal.contains("the Noop backend"), "{refusal}");
}

#[test]
fn a_descriptor_that_asks_too_much_is_refused() {
    let listener = Listener::new();
    let open = |descriptor| WgpuDevice::open(&listener.adapter(), &descriptor);
    // Only Metal and DirectX have it.
    let required_features = wgpu::Features::EXTERNAL_TEXTURE;
    assert_refused(open(wgpu::DeviceDescriptor { required_features, ..Default::default() }), "EXTERNAL_TEXTURE");
    let required_limits = wgpu::Limits { max_texture_dimension_2d: u32::MAX, ..Default::default() };
    assert_refused(open(wgpu::DeviceDescriptor { required_limits, ..Default::default() }), "max_texture_dimension_2d");
}

#[test]
fn a_device_with_all_of_wgpus_features_draws_materials_and_multiplies() {
    let listener = Listener::new();
    let adapter = listener.adapter();
    let descriptor = wgpu::DeviceDescriptor {
        required_features: adapter.features(),
        required_limits: adapter.limits(),
        // SAFETY: none of them is used.
        experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
        ..Default::default()
    };
    let rig = Rig { shared: WgpuDevice::open(&adapter, &descriptor).unwrap(), listener };
    assert_eq!(rig.device().features(), adapter.features());

    let Crowd { mut scene, group, sprite, .. } = Crowd::at(0);
    let shader = Shader::new("swap.glsl", "vec4 material(Fragment f) { return f.color.bgra; }").unwrap();
    let material = scene.add_material(Material::new(shader)).unwrap();
    scene.add(group, sprite.at([10.0, 10.0]).scale(2.0).material(material)).unwrap();
    scene.add(group, sprite.at([30.0, 20.0]).scale(2.0).blend(Blend::Multiply)).unwrap();
    let (texture, camera) = (rig.texture(), Camera::new(SIZE));
    rig.draw(&mut rig.renderer(), &mut scene, &camera, &texture).unwrap();
    assert_eq!(difference(&rig.read(&texture), &expected(&mut scene, &camera)), 0.0);
}

#[test]
fn a_renderer_keeps_its_device_open_and_goes_to_any_thread() {
    fn shareable<T: Send + Sync>(value: T) -> T {
        value
    }
    let listener = Listener::new();
    let shared = shareable(WgpuDevice::open(&listener.adapter(), &Default::default()).unwrap());
    let mut renderer = shareable(WgpuRenderer::new(&shared).unwrap());
    drop(shared);
    let draw = move || {
        let descriptor = crate::rig::descriptor(wgpu::TextureFormat::Rgba8Unorm, crate::rig::ALL_USAGES);
        let texture = renderer.device().device().create_texture(&descriptor);
        renderer.draw(&mut Crowd::at(0).scene, &Camera::new(SIZE), &texture).unwrap();
        renderer.finish().unwrap().counters.visible
    };
    assert_eq!(std::thread::spawn(draw).join().unwrap(), 40);
}
