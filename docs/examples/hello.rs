//! Half a million bunnies, and one that follows the cursor. Run it in a folder that has a `bunny.png`.

use throng::{App, Group, Order, Sprite, Vec2};

fn spiral(i: u32) -> Vec2 {
    Vec2::new(640.0, 360.0) + Vec2::from_angle(i as f32 * 2.399_963) * (i as f32).sqrt() * 12.0
}

fn main() -> throng::Result<()> {
    let mut app = App::new("hello", [1280, 720])?;
    let bunny = app.load_image("bunny.png")?;
    let crowd = app.scene.add_group(Group::new().order(Order::Y));
    app.scene.add_batch(crowd, (0..500_000).map(|i| Sprite::new(bunny).at(spiral(i))))?;
    let hero = app.scene.add(crowd, Sprite::new(bunny).scale(4.0))?;
    app.run(move |frame| {
        let cursor = frame.camera.screen_to_world(frame.input.cursor());
        frame.scene.edit(hero)?.at(cursor);
        Ok(())
    })
}
