//! What safe code can do wrong. None of it may upset the validation layer, or lose an edit.

use crate::rig::{ALL_USAGES, BLUE, Crowd, Rig, SIZE, assert_refused, descriptor, difference, expected, now};
use throng::{Atlas, Camera, Error, Pick, RgbaImage, Scene, Sprite, WgpuFrame, WgpuRenderer};

/// Draws a frame of an edited scene after `mishap`, which gets an open frame whose three draws hold those edits.
fn survives(rig: &Rig, renderer: &mut WgpuRenderer, mishap: impl FnOnce(WgpuFrame<'_>, &wgpu::Texture)) {
    let (Crowd { mut scene, group, .. }, camera) = (Crowd::at(0), Camera::new(SIZE));
    let (texture, victim) = (rig.texture(), rig.texture());
    renderer.draw(&mut scene, &camera, &texture).unwrap();
    let picture = RgbaImage::from_pixel(6, 6, [0, 255, 0, 200].into());
    let image = scene.add_image(Atlas::from_picture(picture).unwrap()).unwrap();
    scene.add(group, Sprite::new(image).at([5.0, 5.0]).user(77)).unwrap();
    let picking = scene.pick(Pick::at([5.0, 5.0])).unwrap();
    let mut frame = renderer.frame(&mut scene);
    (0..3).for_each(|_| frame.draw(&camera, &victim).unwrap());
    mishap(frame, &victim);

    rig.draw(renderer, &mut scene, &camera, &texture).unwrap();
    assert_eq!(renderer.finish().unwrap().counters.visible, 41);
    assert_eq!(scene.picked(&picking).unwrap()[0].user, 77);
    assert_eq!(difference(&rig.read(&texture), &expected(&mut scene, &camera)), 0.0);
}

#[test]
fn a_frame_may_be_dropped_forgotten_or_refused() {
    let rig = Rig::new();
    let renderer = &mut rig.renderer();
    survives(&rig, renderer, |frame, _| drop(frame));
    survives(&rig, renderer, |frame, _| std::mem::forget(frame));
    survives(&rig, renderer, |frame, victim| {
        victim.destroy();
        assert_refused(frame.submit(), "has been destroyed");
    });
    let (other, _queue) = now(rig.listener.adapter().request_device(&Default::default())).unwrap();
    survives(&rig, renderer, |mut frame, _| {
        frame.add(other.create_command_encoder(&Default::default()).finish());
        assert_refused(frame.submit(), "wgpu refused the frame");
    });
    assert_eq!(renderer.stats().frame, 8);
}

#[test]
fn a_failed_draw_leaves_its_frame_whole_and_a_texture_may_go_while_in_flight() {
    let rig = Rig::new();
    survives(&rig, &mut rig.renderer(), |mut frame, victim| {
        let (camera, destroyed) = (Camera::new(SIZE), rig.texture());
        destroyed.destroy();
        assert_refused(frame.draw(&camera, &destroyed), "was destroyed");
        assert!(matches!(frame.draw(&camera.zoom(0.0), victim), Err(Error::Camera(_))));
        // This texture is dropped before the submit.
        frame.draw(&camera, &rig.texture()).unwrap();
        frame.submit().unwrap();
        victim.destroy();
    });
}

#[test]
fn a_texture_of_another_device_or_instance_is_refused() {
    let (rig, stranger) = (Rig::new(), Rig::new());
    let (mut renderer, mut scene, camera) = (rig.renderer(), Crowd::at(0).scene, Camera::new(SIZE));
    // wgpu knows textures and views by ids that count from zero in each instance. With these, the first of the other
    // instance's are taken for this one's, and the later ones for none at all.
    let own = rig.texture();
    let _view = own.create_view(&Default::default());
    let foreign = [(); 4].map(|()| stranger.texture());
    for texture in &foreign {
        assert_refused(renderer.draw(&mut scene, &camera, texture), "another device");
    }
    let (sibling, _queue) = now(rig.listener.adapter().request_device(&Default::default())).unwrap();
    let texture = sibling.create_texture(&descriptor(wgpu::TextureFormat::Rgba8Unorm, ALL_USAGES));
    assert_refused(renderer.draw(&mut scene, &camera, &texture), "doesn't match Device");

    rig.draw(&mut renderer, &mut scene, &camera, &own).unwrap();
    assert_eq!(difference(&rig.read(&own), &expected(&mut scene, &camera)), 0.0);
}

#[test]
fn a_renderer_may_be_dropped_with_frames_in_flight_or_forgotten() {
    let rig = Rig::new();
    let (mut renderer, mut crowd, camera) = (rig.renderer(), Crowd::at(0), Camera::new(SIZE));
    let texture = rig.texture();
    for frame in 0..3 {
        crowd.move_to(frame);
        rig.draw(&mut renderer, &mut crowd.scene, &camera, &texture).unwrap();
    }
    let mut frame = renderer.frame(&mut crowd.scene);
    frame.draw(&camera, &texture).unwrap();
    std::mem::forget(frame);
    drop(renderer);
    assert_eq!(rig.shared.allocated_bytes(), 0);
    assert_eq!(difference(&rig.read(&texture), &expected(&mut crowd.scene, &camera)), 0.0);
}

#[test]
fn a_destroyed_device_is_lost_and_another_picks_the_scene_up() {
    let (mut scene, camera): (Scene, _) = (Crowd::at(0).scene, Camera::new(SIZE));
    let rig = Rig::new();
    let (mut renderer, texture) = (rig.renderer(), rig.texture());
    renderer.draw(&mut scene, &camera, &texture).unwrap();
    let mut frame = renderer.frame(&mut scene);
    frame.add(rig.clear(&texture, BLUE));
    frame.draw(&camera, &texture).unwrap();
    rig.device().destroy();
    assert!(matches!(frame.submit(), Err(Error::DeviceLost)));
    assert!(matches!(renderer.draw(&mut scene, &camera, &texture), Err(Error::DeviceLost)));
    assert!(matches!(WgpuRenderer::new(&rig.shared), Err(Error::DeviceLost)));
    drop(renderer);

    let rig = Rig::new();
    let texture = rig.texture();
    rig.draw(&mut rig.renderer(), &mut scene, &camera, &texture).unwrap();
    assert_eq!(difference(&rig.read(&texture), &expected(&mut scene, &camera)), 0.0);
}
