//! Planets that are plain discs with one material, `material.glsl`. It writes `material.png` in the current folder.

use std::time::Duration;
use throng::{Camera, Color, Group, Headless, Material, Scene, Shader};

const SIZE: [u32; 2] = [960, 540];

struct Planet {
    position: [f32; 2],
    radius: f32,
    tilt: f32,
    /// The colour of the light bands, which is the sprite's tint.
    light: Color,
    /// The colour of the dark bands, which goes in the sprite's data.
    dark: Color,
}

const PLANETS: [Planet; 5] = [
    Planet {
        position: [130.0, 130.0],
        radius: 56.0,
        tilt: 0.5,
        light: Color::rgb(255, 170, 210),
        dark: Color::rgb(120, 50, 170),
    },
    Planet {
        position: [790.0, 150.0],
        radius: 96.0,
        tilt: 0.3,
        light: Color::rgb(150, 230, 255),
        dark: Color::rgb(30, 80, 200),
    },
    Planet {
        position: [440.0, 290.0],
        radius: 200.0,
        tilt: -0.3,
        light: Color::rgb(255, 226, 180),
        dark: Color::rgb(196, 84, 44),
    },
    Planet {
        position: [800.0, 420.0],
        radius: 64.0,
        tilt: -0.8,
        light: Color::rgb(220, 255, 170),
        dark: Color::rgb(20, 140, 120),
    },
    Planet {
        position: [150.0, 420.0],
        radius: 40.0,
        tilt: 0.1,
        light: Color::rgb(240, 240, 250),
        dark: Color::rgb(110, 116, 150),
    },
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    scene.background = Color::rgb(8, 8, 20);
    let sky = scene.add_group(Group::new());
    let shapes = scene.shapes()?;

    let mut random = fastrand::Rng::with_seed(1);
    let star = |_| shapes.disc(0.3 + random.f32().powi(6)).at(SIZE.map(|side| side as f32 * random.f32()));
    scene.add_batch(sky, (0..600).map(star))?;

    // Parameters belong to the material, and data to each sprite.
    let sun = [-0.7, -0.5, 0.55, 0.0];
    let atmosphere = [0.35, 0.55, 1.0, 0.0];
    let shader = Shader::new("material.glsl", include_str!("material.glsl"))?;
    let gas = scene.add_material(Material::new(shader).params([sun, atmosphere]))?;
    for Planet { position, radius, tilt, light, dark } in PLANETS {
        let bands_and_seed = throng::Vec4::from(dark).with_w(random.f32() * 10.0);
        scene
            .add(sky, shapes.disc(radius).at(position).rotation(tilt).tint(light).material(gas).data(bands_and_seed))?;
    }

    // The material turns the planets as the clock advances.
    scene.clock = Duration::from_secs(3);
    Headless::new(SIZE)?.render(&mut scene, &Camera::new(SIZE))?.save("material.png")?;
    Ok(())
}
