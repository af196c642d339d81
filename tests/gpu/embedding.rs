//! Recording into an engine's command buffers: those of the manual's example.

use crate::engine::{COMPLAINTS, Engine, HostBuffer};
use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, Rig, assert_pixels, assert_same, block, stage};

use std::sync::atomic::Ordering;
use throng::ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use throng::embed::{Embedded, Positions, Target};
use throng::{Camera, Color, Format, Headless, Pick, Raster, RgbaImage, Scene, Vec2};

const SIZE: [u32; 2] = [40, 24];

struct Host<'a> {
    engine: &'a mut Engine,
    renderer: Embedded,
    target: Target,
    picture: HostBuffer,
}

/// Runs a test on an engine of its own, which must leak nothing and leave the validation layer silent.
fn hosted(format: vk::Format, test: impl FnOnce(&mut Host<'_>, &throng::Gpu)) {
    let mut engine = Engine::new(true).unwrap();
    // SAFETY: the `Gpu` and the host are dropped first.
    let gpu = unsafe { engine.needs.lend(&engine.device, engine.queue) }.unwrap();
    let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let ((image, view), picture) = (engine.image(SIZE, format, usage).unwrap(), engine.buffer(40 * 24 * 4).unwrap());
    let target = Target {
        image,
        view,
        format,
        size: SIZE,
        usage,
        before: Layout::UNDEFINED,
        after: Layout::TRANSFER_SRC_OPTIMAL,
    };
    let mut host = Host { engine: &mut engine, renderer: Embedded::new(&gpu).unwrap(), target, picture };
    test(&mut host, &gpu);
    drop(host);
    assert_eq!(gpu.allocated_bytes(), 0);
    drop((gpu, engine));
    assert_eq!(COMPLAINTS.load(Ordering::Relaxed), 0);
}

impl Drop for Host<'_> {
    fn drop(&mut self) {
        self.engine.wait(0).unwrap();
    }
}

impl Host<'_> {
    /// Submits a frame after the engine's own work, and does not wait.
    fn draw(&mut self, scene: &mut Scene, own: impl FnOnce(&Engine, vk::CommandBuffer)) -> throng::Result<u64> {
        let (commands, done) = self.engine.begin().unwrap();
        own(self.engine, commands);
        // SAFETY: as in the example.
        unsafe {
            self.renderer.finished(done);
            let number = self.renderer.record(commands, scene, &Camera::new(SIZE), self.target)?;
            self.engine.read(commands, self.target.image, SIZE, self.picture.raw);
            self.engine.submit(commands).unwrap();
            Ok(number)
        }
    }

    fn picture(&mut self) -> RgbaImage {
        // SAFETY: all frames are done, and the buffer is this long.
        let bytes = unsafe {
            self.renderer.finished(self.engine.wait(0).unwrap());
            std::slice::from_raw_parts(self.picture.mapped, 40 * 24 * 4)
        };
        RgbaImage::from_raw(SIZE[0], SIZE[1], bytes.into()).unwrap()
    }
}

#[test]
fn an_engines_image_gets_what_a_headless_one_does() {
    use vk::Format as Vk;
    let options = throng::demos::Options { sprites: Some(300), size: Some(SIZE), ..Default::default() };
    for (format, ours, blue_first) in [
        (Vk::R8G8B8A8_UNORM, Format::Rgba8, false),
        (Vk::B8G8R8A8_UNORM, Format::Rgba8, true),
        (Vk::B8G8R8A8_SRGB, Format::Srgb8, true),
    ] {
        hosted(format, |host, _| {
            let (mut army, mut rig) = (throng::demos::find("army").unwrap().build(&options).unwrap(), Rig::new(SIZE));
            rig.set_format(ours).unwrap();
            for raster in [Raster::Indirect, Raster::Tiled] {
                (host.renderer.settings().raster, rig.settings().raster) = (raster, raster);
                for _ in 0..4 {
                    army.advance().unwrap();
                    host.draw(&mut army.scene, |_, _| {}).unwrap();
                }
                let mut got = host.picture();
                got.pixels_mut().filter(|_| blue_first).for_each(|pixel| pixel.0.swap(0, 2));
                assert_eq!(host.renderer.stats().counters.sprites, 300);
                assert_same(&got, &rig.picture(&mut army.scene));
            }
        });
    }
}

#[test]
fn sprites_go_over_the_engines_picture_where_its_buffer_puts_them() {
    hosted(vk::Format::R8G8B8A8_UNORM, |host, _| {
        let (mut scene, group, white) = stage();
        let first = scene.add(group, block(white, [0, 0, 2, 2], GREEN)).unwrap();
        let batch = scene.add_batch(group, [block(white, [36, 20, 2, 2], RED); 3]).unwrap();
        let HostBuffer { raw: buffer, address, .. } = host.engine.buffer(64).unwrap();
        let image = host.target.image;
        let check = |host: &mut Host<'_>, scene: &mut Scene, y: f32, reds: &[[u32; 2]]| {
            // SAFETY: the buffer is recording, and the others are the engine's own.
            let own = |engine: &Engine, commands| unsafe {
                engine.paint(commands, image, [0.0, 0.0, 1.0, 1.0]);
                engine.device.cmd_update_buffer(
                    commands,
                    buffer,
                    0,
                    bytemuck::cast_slice(&[9.0, 5.0, y, 9.0, 11.0, y]),
                );
            };
            host.draw(scene, own).unwrap();
            assert_pixels(&host.picture(), |x, y| match [x & !1, y & !1] {
                [0, 0] if scene.contains(first) => GREEN,
                corner if reds.contains(&corner) => RED,
                _ => BLUE,
            });
        };
        host.target.before = Layout::TRANSFER_DST_OPTIMAL;
        // SAFETY: the buffer lives as long as the engine, and holds two positions where they are given.
        let feed =
            |host: &mut Host<'_>, scene: &mut Scene, from| unsafe { host.renderer.set_positions(scene, batch, from) };
        let positions = Positions { address: address + 4, stride: 12, count: 2 };
        feed(host, &mut scene, Some(positions)).unwrap();
        check(host, &mut scene, 7.0, &[[4, 6], [10, 6], [36, 20]]);
        host.renderer.settings().raster = Raster::Tiled;
        scene.remove(first).unwrap();
        scene.add_batch(group, vec![block(white, [90, 0, 1, 1], RED); 50_000]).unwrap();
        check(host, &mut scene, 3.0, &[[4, 2], [10, 2], [36, 20]]);
        assert_refused(feed(host, &mut scene, Some(Positions { stride: 6, ..positions })), &["multiples of 4"]);
        feed(host, &mut scene, None).unwrap();
        check(host, &mut scene, 3.0, &[[36, 20]]);
        assert_eq!(scene.batch(batch).unwrap().positions()[0], Vec2::new(37.0, 21.0));
    });
}

#[test]
fn lights_shine_where_the_engines_buffer_puts_them() {
    hosted(vk::Format::R8G8B8A8_UNORM, |host, _| {
        let (mut scene, group, white) = stage();
        scene.lighting = Some(throng::Lighting::new(Color::BLACK));
        scene.add(group, block(white, [0, 0, 40, 24], Color::WHITE)).unwrap();
        let batch = scene.add_batch(group, [throng::Sprite::light(0.9).at([900.0, 0.0]).tint(RED)]).unwrap();
        let HostBuffer { raw: buffer, address, .. } = host.engine.buffer(64).unwrap();
        // SAFETY: the engine keeps the buffer until it is dropped.
        unsafe { host.renderer.set_positions(&mut scene, batch, Some(Positions { address, stride: 8, count: 1 })) }
            .unwrap();
        // SAFETY: the command buffer is recording, and the fill lies within the buffer.
        let place = |engine: &Engine, commands| unsafe {
            engine.device.cmd_fill_buffer(commands, buffer, 0, 64, 7.5f32.to_bits());
        };
        host.draw(&mut scene, place).unwrap();
        assert_pixels(&host.picture(), |x, y| if [x, y] == [7, 7] { RED } else { Color::BLACK });
    });
}

#[test]
fn wrong_use_is_refused_and_a_discarded_frame_loses_nothing() {
    hosted(vk::Format::R8G8B8A8_UNORM, |host, gpu| {
        let ((mut scene, group, white), right) = (stage(), host.target);
        host.renderer.settings().raster = Raster::Tiled;
        for (target, cause) in [
            (Target { format: vk::Format::R8_UNORM, ..right }, "R8_UNORM"),
            (Target { usage: Usage::SAMPLED, ..right }, "COLOR_ATTACHMENT"),
            (Target { usage: Usage::COLOR_ATTACHMENT, ..right }, "cannot be copied"),
            (Target { after: Layout::UNDEFINED, ..right }, "layout UNDEFINED"),
            (Target { size: [0, 1], ..right }, "0x1"),
        ] {
            host.target = target;
            assert_refused(host.draw(&mut scene, |_, _| {}), &[cause]);
        }
        host.target = right;
        assert_eq!(host.draw(&mut scene, |_, _| {}).unwrap(), 1);

        scene.add(group, block(white, [0, 0, 40, 24], GREEN)).unwrap();
        let (picking, (commands, _)) = (scene.pick(Pick::at([1.0; 2])).unwrap(), host.engine.begin().unwrap());
        // SAFETY: the second frame is discarded, and the next `begin` resets its buffer.
        unsafe {
            host.renderer.record(commands, &mut scene, &Camera::new(SIZE), right).unwrap();
            assert_refused(
                host.renderer.record(commands, &mut scene, &Camera::new(SIZE), right),
                &["wait for frame 1"],
            );
            host.renderer.discard();
        }
        assert_eq!(host.draw(&mut scene, |_, _| {}).unwrap(), 2);
        assert_pixels(&host.picture(), |_, _| GREEN);
        assert_eq!(scene.picked(&picking).unwrap().len(), 1);

        scene.edit_group(group).unwrap().tint = Color::BLACK;
        let picture = Headless::on(gpu, SIZE).unwrap().render(&mut scene, &Camera::new(SIZE)).unwrap();
        assert_pixels(&picture, |_, _| Color::BLACK);
    });
}

#[test]
fn faint_layers_add_up_in_an_image_that_cannot_be_copied() {
    hosted(vk::Format::R8G8B8A8_UNORM, |host, _| {
        let (mut scene, group, white) = stage();
        scene.add_batch(group, vec![block(white, [0, 0, 20, 24], throng::Color::rgba(96, 96, 96, 1)); 177]).unwrap();
        host.target.usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
        let image = host.target.image;
        // 177 layers let half of the engine's blue, or of the black background, show through.
        for (before, blue) in [(Layout::UNDEFINED, 0), (Layout::TRANSFER_DST_OPTIMAL, 255)] {
            host.target.before = before;
            // SAFETY: the buffer is recording, and the image is the engine's own.
            host.draw(&mut scene, |engine, commands| unsafe { engine.paint(commands, image, [0.0, 0.0, 1.0, 1.0]) })
                .unwrap();
            let picture = host.picture();
            let near = picture[(3, 3)]
                .0
                .iter()
                .zip([48, 48, 48 + blue / 2, 255])
                .all(|(got, wanted)| got.abs_diff(wanted) <= 1);
            assert!(near && picture[(30, 3)].0 == [0, 0, blue, 255], "{:?}", picture[(3, 3)]);
        }
    });
}

#[test]
fn a_masked_and_faded_group_goes_over_the_picture_of_an_image_that_cannot_be_copied() {
    hosted(vk::Format::B8G8R8A8_UNORM, |host, _| {
        let (mut scene, mask, white) = stage();
        let faded = scene.add_group(throng::Group::new().mask(mask).opacity(0.2));
        scene.add(mask, block(white, [0, 0, 35, 24], GREEN)).unwrap();
        scene.add_batch(faded, [GREEN, RED].map(|color| block(white, [0, 0, 40, 24], color))).unwrap();
        host.target.usage = Usage::COLOR_ATTACHMENT;
        host.target.before = Layout::TRANSFER_DST_OPTIMAL;
        let image = host.target.image;
        // SAFETY: the buffer is recording, and the image is the engine's own.
        host.draw(&mut scene, |engine, commands| unsafe { engine.paint(commands, image, [0.0, 0.0, 1.0, 1.0]) })
            .unwrap();
        // Blue comes first in this image's bytes.
        assert_pixels(&host.picture(), |x, _| if x < 35 { Color::rgb(204, 0, 51) } else { Color::rgb(255, 0, 0) });
    });
}

#[test]
fn a_long_catch_up_is_spread_over_frames_and_skips_no_step() {
    hosted(vk::Format::R8G8B8A8_UNORM, |host, _| {
        let (mut scene, group, white) = stage();
        let batch = scene.add_batch(group, [block(white, [0, 0, 1, 1], RED)]).unwrap();
        let walk =
            throng::StepShader::new("walk", "void update(inout Agent a) { a.position.x += 1.0 / 256.0; }").unwrap();
        scene
            .start_compute(batch, throng::Compute::new(walk, [throng::Field::Position]), |_| Default::default())
            .unwrap();
        scene.clock = std::time::Duration::from_secs(128);
        let mut behind = Vec::new();
        while behind.last() != Some(&0) {
            host.draw(&mut scene, |_, _| {}).unwrap();
            host.picture();
            behind.push(host.renderer.stats().counters.steps_behind);
            assert!(behind.len() < 200);
        }
        assert!(behind.len() > 1 && behind.is_sorted_by(|a, b| a > b), "{behind:?}");
        assert_eq!(host.picture()[(30, 0)].0, [255, 0, 0, 255]);
    });
}

#[test]
fn a_prepared_engine_makes_no_pipeline_for_a_fade_a_pick_or_a_feed() {
    hosted(vk::Format::B8G8R8A8_UNORM, |host, _| {
        let (mut scene, group, white) = stage();
        let hero = scene.add(group, block(white, [0, 0, 2, 2], GREEN)).unwrap();
        let batch = scene.add_batch(group, [block(white, [36, 20, 2, 2], RED); 3]).unwrap();
        let described = Target { image: vk::Image::null(), view: vk::ImageView::null(), ..host.target };
        host.renderer.prepare(&mut scene, &Camera::new(SIZE), described).unwrap();
        host.draw(&mut scene, |_, _| {}).unwrap();

        scene.edit(hero).unwrap().tween_tint(Color::rgba(0, 0, 0, 0), 1.0).unwrap();
        let picking = scene.pick(Pick::at([1.0, 1.0])).unwrap();
        let HostBuffer { raw: buffer, address, .. } = host.engine.buffer(64).unwrap();
        // SAFETY: the engine keeps the buffer until it is dropped.
        unsafe { host.renderer.set_positions(&mut scene, batch, Some(Positions { address, stride: 8, count: 3 })) }
            .unwrap();
        // SAFETY: the command buffer is recording, and the fill lies within the buffer.
        let far_away = |engine: &Engine, commands| unsafe {
            engine.device.cmd_fill_buffer(commands, buffer, 0, 64, 99f32.to_bits());
        };
        host.draw(&mut scene, far_away).unwrap();
        assert_eq!(host.picture()[(37, 21)].0, [0, 0, 0, 255]);
        assert_eq!((host.renderer.totals().counters.pipelines_made, scene.picked(&picking).unwrap().len()), (0, 1));
    });
}

#[test]
fn effects_reach_an_image_that_cannot_be_copied_unless_they_need_its_picture() {
    hosted(vk::Format::B8G8R8A8_UNORM, |host, _| {
        let (mut scene, group, white) = stage();
        let hud = scene.add_group(throng::Group::new().screen([0.0, 0.0]));
        scene.add(group, block(white, [4, 4, 9, 9], GREEN)).unwrap();
        scene.add_batch(hud, [block(white, [8, 8, 20, 9], GREEN.with_alpha(90)); 2]).unwrap();
        scene.effects = vec![throng::Effect::blur(2.0)];
        host.target.usage = Usage::COLOR_ATTACHMENT;
        host.draw(&mut scene, |_, _| {}).unwrap();
        assert_same(&host.picture(), &Rig::new(SIZE).picture(&mut scene));

        host.target.before = Layout::TRANSFER_SRC_OPTIMAL;
        assert_refused(host.draw(&mut scene, |_, _| {}), &["cannot be copied from, which effects need"]);
    });
}
