//! Two million agents that live on the device, exported to `agents.mp4` through ffmpeg. Arguments: how many agents, and how
//! many frames.

use std::process::{Command, Stdio};
use std::time::Duration;
use throng::{Atlas, Blend, Camera, Color, Compute, Field, Group, Headless, Scene, Sprite, StepShader, Vec2, Video};

const SIZE: [u32; 2] = [1280, 720];
/// The columns and rows of the grid in which the agents count themselves.
const CELLS: [usize; 2] = [320, 180];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse());
    let count = argument(1, 2_000_000)?;
    let frames = argument(2, 600)?;

    let mut scene = Scene::new();
    scene.background = Color::rgb(3, 4, 12);
    let speck = Sprite::new(scene.add_image(Atlas::from_rgba([1, 1], [255; 4])?)?).blend(Blend::Additive);
    let group = scene.add_group(Group::new());
    let size = Vec2::from(SIZE.map(|side| side as f32));
    let agent = |_| speck.at(Vec2::new(fastrand::f32(), fastrand::f32()) * size).rotation(fastrand::f32() * 6.3);
    fastrand::seed(1);
    let agents = scene.add_batch(group, (0..count).map(agent))?;
    // The fewer agents there are, the brighter each one glows.
    let glow = (8e4 / count as f32).min(1.0);
    let mould = Compute::new(
        StepShader::new("agents.glsl", include_str!("agents.glsl"))?,
        [Field::Position, Field::Rotation, Field::Tint],
    );
    let mould = mould.params([[size.x, size.y, CELLS[0] as f32, CELLS[1] as f32], [glow; 4]]).sums(CELLS[0] * CELLS[1]);
    scene.start_compute(agents, mould, |_| Default::default())?;

    let input = format!("-loglevel error -f rawvideo -pix_fmt rgba -s {}x{} -r 60 -i -", SIZE[0], SIZE[1]);
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(input.split(' ')).args(["-pix_fmt", "yuv420p", "-y", "agents.mp4"]).stdin(Stdio::piped());
    let mut ffmpeg = ffmpeg.spawn().map_err(|error| format!("could not start ffmpeg: {error}"))?;

    let mut headless = Headless::new(SIZE)?;
    let mut video = Video::raw(ffmpeg.stdin.take().ok_or("ffmpeg has no input")?);
    for frame in 1..=frames {
        scene.clock = Duration::from_secs(frame) / 60;
        headless.draw(&mut scene, &Camera::new(SIZE))?;
        video.push(headless.capture()?)?;
    }
    video.finish()?;
    if ffmpeg.wait()?.success() { Ok(()) } else { Err("ffmpeg failed".into()) }
}
