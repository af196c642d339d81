//! Times one view of a small world and of a large one, while the camera jumps to a random place in each frame.

use std::time::{Duration, Instant};
use throng::{Atlas, Camera, Flipbook, Group, Headless, Result, Scene, Sprite, Vec2};

const SIZE: [u32; 2] = [1920, 1080];
const WARM_UP_FRAMES: usize = 10;
const FRAMES: usize = 21;

#[derive(Clone, Copy, Debug)]
enum Layout {
    /// Tiles of 32 px, row by row.
    Tiles,
    /// Sprites of 32 px at random places, of which about 8,000 are in view.
    Scattered,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Activity {
    Still,
    /// One sprite in 100 moves a little in each frame.
    Edited,
    /// Every sprite plays a flipbook.
    Animated,
}

/// The median time of a whole frame, without the program's own edits.
fn frame_time(layout: Layout, count: usize, activity: Activity) -> Result<Duration> {
    let (mut scene, mut rng) = (Scene::new(), fastrand::Rng::with_seed(1));
    let mut image = |shade| scene.add_image(Atlas::from_rgba([32, 32], [shade, 128, 64, 255].repeat(32 * 32))?);
    let images = [image(0)?, image(255)?];
    let (group, flipbook) = (scene.add_group(Group::new()), scene.add_flipbook(Flipbook::at_rate(&images, 8.0))?);
    let columns = count.isqrt();
    let side = columns as f32 * if let Layout::Tiles = layout { 32.0 } else { 16.0 };
    let place = |index: usize| match layout {
        Layout::Tiles => Vec2::new((index % columns) as f32, (index / columns) as f32) * 32.0,
        Layout::Scattered => Vec2::new(rng.f32(), rng.f32()) * side,
    };
    let batch = scene.add_batch(group, (0..count).map(place).map(|at| Sprite::new(images[0]).at(at)))?;
    if activity == Activity::Animated {
        (0..count).try_for_each(|index| scene.edit_in_batch(batch, index)?.play(flipbook).map(drop))?;
    }

    let (mut headless, mut times) = (Headless::new(SIZE)?, Vec::new());
    for _ in 0..WARM_UP_FRAMES + FRAMES {
        for _ in 0..if activity == Activity::Edited { count / 100 } else { 0 } {
            scene.edit_in_batch(batch, rng.usize(..count))?.move_by([rng.f32() - 0.5, rng.f32() - 0.5]);
        }
        scene.clock += Duration::from_millis(16);
        let center = 1000.0 + Vec2::new(rng.f32(), rng.f32()) * (side - 2000.0);
        let start = Instant::now();
        headless.draw(&mut scene, &Camera::new(SIZE).center(center.as_dvec2()))?;
        headless.finish()?;
        times.push(start.elapsed());
    }
    Ok(*times[WARM_UP_FRAMES..].select_nth_unstable(FRAMES / 2).1)
}

fn main() -> Result<()> {
    for (layout, small, large) in [(Layout::Tiles, 65_536, 4_194_304), (Layout::Scattered, 500_000, 10_000_000)] {
        for activity in [Activity::Still, Activity::Edited, Activity::Animated] {
            let milliseconds = |count| frame_time(layout, count, activity).map(|time| time.as_secs_f64() * 1e3);
            let (small_ms, large_ms) = (milliseconds(small)?, milliseconds(large)?);
            let ratio = large_ms / small_ms;
            println!("{layout:?}, {activity:?}: {small} in {small_ms:.2} ms, {large} in {large_ms:.2} ms, {ratio:.2}x");
        }
    }
    Ok(())
}
