//! Planets that are plain discs with one material, `material.glsl`. It writes `material.png` in the current folder.

use std::time::Duration;
use throng::{Camera, Color, Group, Headless, Material, Scene, Shader};

const SIZE: [u32; 2] = [960, 540];

/// The position, radius, tilt and two colours of each.
const PLANETS: [([f32; 2], f32, f32, Color, Color); 5] = [
    ([130.0, 130.0], 56.0, 0.5, Color::rgb(255, 170, 210), Color::rgb(120, 50, 170)),
    ([790.0, 150.0], 96.0, 0.3, Color::rgb(150, 230, 255), Color::rgb(30, 80, 200)),
    ([440.0, 290.0], 200.0, -0.3, Color::rgb(255, 226, 180), Color::rgb(196, 84, 44)),
    ([800.0, 420.0], 64.0, -0.8, Color::rgb(220, 255, 170), Color::rgb(20, 140, 120)),
    ([150.0, 420.0], 40.0, 0.1, Color::rgb(240, 240, 250), Color::rgb(110, 116, 150)),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    scene.background = Color::rgb(8, 8, 20);
    let (sky, shapes) = (scene.add_group(Group::new()), scene.shapes()?);

    let mut random = fastrand::Rng::with_seed(1);
    let star = |_| shapes.disc(0.3 + random.f32().powi(6)).at(SIZE.map(|side| side as f32 * random.f32()));
    scene.add_batch(sky, (0..600).map(star))?;

    // Parameters belong to the material, and data to each sprite.
    let (sun, atmosphere) = ([-0.7, -0.5, 0.55, 0.0], [0.35, 0.55, 1.0, 0.0]);
    let shader = Shader::new("material.glsl", include_str!("material.glsl"))?;
    let gas = scene.add_material(Material::new(shader).params([sun, atmosphere]))?;
    for (position, radius, tilt, light, dark) in PLANETS {
        let bands_and_seed = throng::Vec4::from(dark).with_w(random.f32() * 10.0);
        scene
            .add(sky, shapes.disc(radius).at(position).rotation(tilt).tint(light).material(gas).data(bands_and_seed))?;
    }

    // Any other time shows them turned.
    scene.clock = Duration::from_secs(3);
    Headless::new(SIZE)?.render(&mut scene, &Camera::new(SIZE))?.save("material.png")?;
    Ok(())
}
