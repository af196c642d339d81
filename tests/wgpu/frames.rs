//! Order, pacing, and what comes back from the device.

use crate::rig::{ALL_USAGES, BLUE, Crowd, RED, Rig, SIZE, descriptor, difference, expected, expected_in};
use throng::{Camera, Format, Pick, Raster};

#[test]
fn many_draws_and_the_users_passes_run_in_order_in_one_submit() {
    let rig = Rig::new();
    let (mut renderer, mut crowd) = (rig.renderer(), Crowd::at(0));
    let (shared, kept) = (rig.texture(), [(); 15].map(|()| rig.texture()));
    let camera = |draw: usize| Camera::new(SIZE).zoom(1.0 + draw as f32 / 8.0);
    let background = |draw: usize| [BLUE, RED][draw % 2];
    // Three frames are recorded before anything is read, and each has five draws into the same texture.
    for first in [0, 5, 10] {
        let mut frame = renderer.frame(&mut crowd.scene);
        for (draw, kept) in kept.iter().enumerate().skip(first).take(5) {
            let moved = Crowd::at(draw as u32);
            let positions = Vec::from(moved.scene.batch(moved.batch).unwrap().positions());
            frame.scene().edit_batch(crowd.batch).unwrap().positions().copy_from_slice(&positions);
            frame.add(rig.clear(&shared, background(draw)));
            frame.draw(&camera(draw), &shared).unwrap();
            let (from, to) = (shared.as_image_copy(), kept.as_image_copy());
            frame.add(rig.encode(|encoder| encoder.copy_texture_to_texture(from, to, kept.size())));
        }
        frame.submit().unwrap();
        assert!(renderer.stats().frame + 5 >= first as u64, "at most two frames are in flight");
    }
    for (draw, kept) in kept.iter().enumerate() {
        let mut scene = Crowd::at(draw as u32).scene;
        scene.background = background(draw);
        assert_eq!(difference(&rig.read(kept), &expected(&mut scene, &camera(draw))), 0.0, "draw {draw}");
    }
    assert_eq!(renderer.finish().unwrap().frame, 15);
}

#[test]
fn targets_of_different_sizes_and_formats_share_a_frame_and_its_passing_sprites() {
    let rig = Rig::new();
    let (mut renderer, Crowd { mut scene, group, sprite, .. }) = (rig.renderer(), Crowd::at(0));
    let size = wgpu::Extent3d { width: 32, height: 24, depth_or_array_layers: 1 };
    let small = wgpu::TextureDescriptor { size, ..descriptor(wgpu::TextureFormat::Rgba16Float, ALL_USAGES) };
    let targets = [(rig.texture(), Format::Rgba8), (rig.device().create_texture(&small), Format::Half)];
    let camera = |texture: &wgpu::Texture| Camera::new([texture.width(), texture.height()]);
    for has_spark in [true, false] {
        let spark = has_spark.then_some(sprite.at([6.0, 6.0]));
        spark.inspect(|&spark| scene.add_once(group, spark).unwrap());
        let mut frame = renderer.frame(&mut scene);
        for (texture, _) in &targets {
            frame.add(rig.clear(texture, BLUE));
            frame.draw(&camera(texture), texture).unwrap();
        }
        frame.submit().unwrap();
        for (texture, format) in &targets {
            let mut twin = Crowd::at(0);
            spark.inspect(|_| twin.scene.add_once(twin.group, twin.sprite.at([6.0, 6.0])).unwrap());
            let wanted = expected_in(*format, Raster::Indirect, &mut twin.scene, &camera(texture));
            assert_eq!(difference(&rig.read(texture), &wanted), 0.0, "{format:?} {has_spark}");
        }
    }
}

#[test]
fn prepared_frames_make_no_pipeline_answer_picks_and_hold_steady_memory() {
    let rig = Rig::new();
    let (mut renderer, mut crowd, camera) = (rig.renderer(), Crowd::at(0), Camera::new(SIZE));
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    let texture = rig.device().create_texture(&descriptor(wgpu::TextureFormat::Rgba8Unorm, usage));
    crowd.scene.add(crowd.group, crowd.sprite.at([5.0, 5.0]).user(77)).unwrap();
    renderer.settings().raster = Raster::Tiled;
    renderer.prepare(&mut crowd.scene, &camera, &texture).unwrap();

    let picking = crowd.scene.pick(Pick::at([5.0, 5.0])).unwrap();
    let index = renderer.draw(&mut crowd.scene, &camera, &texture).unwrap();
    assert!(crowd.scene.picked(&picking).is_none());
    rig.device().poll(wgpu::PollType::Wait { submission_index: Some(index), timeout: None }).unwrap();
    let stats = renderer.poll().unwrap();
    assert_eq!([stats.frame, stats.counters.visible, stats.counters.tiled_passes], [1, 41, 1]);
    assert_eq!(stats.gpu_ms.is_some(), rig.shared.info().timestamps);
    assert_eq!(Vec::from_iter(crowd.scene.picked(&picking).unwrap().iter().map(|hit| hit.user)), [77]);

    let mut memory_after_ten = || {
        for frame in 0..10 {
            crowd.move_to(frame);
            renderer.draw(&mut crowd.scene, &camera, &texture).unwrap();
            renderer.finish().unwrap();
        }
        rig.shared.allocated_bytes()
    };
    assert_eq!(memory_after_ten(), memory_after_ten());
    assert_eq!([renderer.totals().frames, renderer.totals().counters.pipelines_made], [21, 0]);
}

#[test]
fn renderers_on_several_threads_share_a_device() {
    let rig = Rig::new();
    let (shared, camera) = (&rig.shared, &Camera::new(SIZE));
    let textures = [(); 3].map(|()| rig.texture());
    std::thread::scope(|scope| {
        for (first, texture) in (0..).zip(&textures) {
            let clears = [(); 6].map(|()| rig.clear(texture, BLUE));
            scope.spawn(move || {
                let (mut renderer, mut crowd) = (throng::WgpuRenderer::new(shared).unwrap(), Crowd::at(0));
                for (frame, clear) in (first..).zip(clears) {
                    crowd.move_to(frame);
                    shared.queue().submit([clear]);
                    renderer.draw(&mut crowd.scene, camera, texture).unwrap();
                }
            });
        }
    });
    for (last, texture) in (5..).zip(&textures) {
        assert_eq!(difference(&rig.read(texture), &expected(&mut Crowd::at(last).scene, camera)), 0.0);
    }
}
