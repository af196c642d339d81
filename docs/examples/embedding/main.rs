//! throng inside another engine: on its device, in its command buffers, over its picture, with positions from its
//! buffer. It writes `embedding.png`. With `--validate` it fails if the validation layer says anything.

mod engine;

use engine::{COMPLAINTS, Engine, Result};
use throng::ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use throng::embed::{Embedded, Positions, Target};
use throng::{Camera, Color, Gpu, Group, RgbaImage, Scene, Vec2};

const SIZE: [u32; 2] = [640, 360];
const BODIES: u32 = 2000;

/// The engine's simulation. Each of its bodies has a position, and then a velocity that the stride skips.
fn bodies(frame: u32) -> Vec<[Vec2; 2]> {
    let body = |index: f32| {
        let outward = Vec2::from_angle(index * 2.399_963 + frame as f32 * 0.02);
        [Vec2::new(320.0, 180.0) + outward * index.sqrt() * 3.8, outward.perp()]
    };
    (0..BODIES).map(|index| body(index as f32)).collect()
}

fn draw(engine: &mut Engine, gpu: &Gpu) -> Result<RgbaImage> {
    let format = vk::Format::R8G8B8A8_UNORM;
    let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let (image, view) = engine.image(SIZE, format, usage)?;
    // The engine paints the image before throng draws, and copies from it afterwards.
    let before = Layout::TRANSFER_DST_OPTIMAL;
    let after = Layout::TRANSFER_SRC_OPTIMAL;
    let target = Target { image, view, format, size: SIZE, usage, before, after };
    let simulation = engine.buffer(u64::from(BODIES) * 16)?;
    let bytes = SIZE[0] as usize * SIZE[1] as usize * 4;
    let picture = engine.buffer(bytes as u64)?;

    let mut scene = Scene::new();
    let group = scene.add_group(Group::new());
    let dot = scene.shapes()?.disc(2.6);
    let batch = scene.add_batch(group, (0..BODIES).map(|index| dot.tint(Color::rgb(255, (index / 9) as u8, 90))))?;
    let mut renderer = Embedded::new(gpu)?;
    let positions = Positions { address: simulation.address, stride: 16, count: BODIES };
    // SAFETY: the buffer has a device address, and lives as long as the engine.
    unsafe { renderer.set_positions(&mut scene, batch, Some(positions)) }?;

    let frames = (0..10).try_for_each(|frame| {
        let (commands, done) = engine.begin()?;
        // SAFETY: the engine has seen frame `done` finish, each frame is submitted once and in order, and the wait below
        // comes before the renderer is dropped.
        unsafe {
            renderer.finished(done);
            engine.paint(commands, image, [0.06, 0.08, 0.2, 1.0]);
            engine.device.cmd_update_buffer(commands, simulation.raw, 0, bytemuck::cast_slice(&bodies(frame)));
            renderer.record(commands, &mut scene, &Camera::new(SIZE), target)?;
            engine.read(commands, image, SIZE, picture.raw);
            engine.submit(commands)
        }
    });
    engine.wait(0).and(frames)?;
    // SAFETY: the buffer is this long, and the device is done with it.
    let pixels = unsafe { std::slice::from_raw_parts(picture.mapped, bytes) };
    Ok(RgbaImage::from_raw(SIZE[0], SIZE[1], pixels.into()).ok_or("too few pixels")?)
}

fn main() -> Result<()> {
    let mut engine = Engine::new(std::env::args().any(|argument| argument == "--validate"))?;
    // SAFETY: the device has throng's features. The `Gpu` is dropped first, and nothing that is made with it leaves `draw`.
    let gpu = unsafe { engine.needs.lend(&engine.device, engine.queue) }?;
    throng::save_png("embedding.png", &draw(&mut engine, &gpu)?)?;
    drop((gpu, engine));
    match COMPLAINTS.load(std::sync::atomic::Ordering::Relaxed) {
        0 => Ok(()),
        count => Err(format!("the validation layer complained {count} times").into()),
    }
}
