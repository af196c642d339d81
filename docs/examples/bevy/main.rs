//! Entities that circle over a batch of 500,000 sprites, under Bevy's UI. A number as the argument sizes the batch.
//!
//! `cargo run --release --features bevy-dev --example bevy`.

mod bevy;

use bevy::prelude::*;
use throng::bevy::{BatchSprite, ThrongBatch, ThrongPlugin, ThrongSprite, ThrongStatus};
use throng::wgpu::{Extent3d, TextureDimension, TextureFormat};

fn main() -> AppExit {
    App::new()
        .add_plugins((ThrongPlugin, DefaultPlugins))
        .add_systems(Startup, spawn)
        .add_systems(Update, (circle, swirl, show_status))
        .run()
}

fn spawn(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let dot = images.add(dot());
    commands.spawn(Camera2d);
    commands.spawn(Text::default());

    let count = std::env::args().nth(1).and_then(|count| count.parse().ok()).unwrap_or(500_000);
    let dust = (0..count).map(|i| {
        let out = (i as f32 / count as f32).sqrt();
        let position = Vec2::from_angle((i % 3) as f32 * 2.094 + out * 6.0 + (i as f32).sin() * 0.6) * out * 340.0;
        let color = Color::hsl(180.0 + out * 120.0, 0.7, 0.3 + (i % 7) as f32 * 0.06).into();
        BatchSprite { scale: Vec2::splat(0.08), color, ..BatchSprite::at(position) }
    });
    commands.spawn(ThrongBatch::from_image(dot.clone()).with(dust));

    for i in 0..24 {
        let sprite =
            ThrongSprite { color: Color::hsl(i as f32 * 15.0, 0.9, 0.6), ..ThrongSprite::from_image(dot.clone()) };
        commands
            .spawn((sprite, Transform::from_translation((Vec2::from_angle(i as f32 * 0.2618) * 200.0).extend(1.0))));
    }
}

fn circle(time: Res<Time>, sprites: Query<&mut Transform, With<ThrongSprite>>) {
    for mut transform in sprites {
        transform.translate_around(Vec3::ZERO, Quat::from_rotation_z(time.delta_secs() * -0.5));
    }
}

fn swirl(time: Res<Time>, mut dust: Single<&mut ThrongBatch>) {
    let turn = Vec2::from_angle(time.delta_secs() * 0.2);
    dust.positions.iter_mut().for_each(|position| *position = turn.rotate(*position));
}

fn show_status(status: Res<ThrongStatus>, mut text: Single<&mut Text>) {
    text.0 = format!("{} sprites, {:.1?} of CPU time", status.stats.counters.sprites, status.cpu_time());
}

/// A white disc. A game would load its images with the `AssetServer`.
fn dot() -> Image {
    let alpha =
        |i: u32| (15.5 - Vec2::new((i % 32) as f32, (i / 32) as f32).distance(Vec2::splat(15.5))).clamp(0.0, 1.0);
    let texels = (0..32 * 32).flat_map(|i| [255, 255, 255, (alpha(i) * 255.0) as u8]).collect();
    let size = Extent3d { width: 32, height: 32, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, texels, TextureFormat::Rgba8UnormSrgb, Default::default())
}
