//! `throng atlas`.

use crate::output;
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;
use throng::bench::table;
use throng::formats::Loader;
use throng::{Animation, Direction, ImageInfo, Result};

#[derive(clap::Args)]
pub struct AtlasCommand {
    /// An atlas of any kind, an image, a Tiled tileset, or a folder of images
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn image_row(ImageInfo { name, size: [width, height], scale, pivot, slices, .. }: ImageInfo<'_>) -> Vec<String> {
    let slices = slices.map_or("-".into(), |borders| borders.map(|border| border.to_string()).join(","));
    vec![name.into(), format!("{width}x{height}"), scale.to_string(), format!("{:.3},{:.3}", pivot.x, pivot.y), slices]
}

fn animation_row(Animation { name, frames, direction, plays, .. }: &Animation) -> Vec<String> {
    let direction = match direction {
        Direction::Forward => "forward",
        Direction::Reverse => "reverse",
        Direction::PingPong => "ping-pong",
    };
    let seconds = format!("{:.3}", frames.iter().map(|&(_, seconds)| seconds).sum::<f32>());
    vec![
        name.clone(),
        frames.len().to_string(),
        seconds,
        direction.into(),
        plays.map_or("loops".into(), |plays| plays.to_string()),
    ]
}

impl AtlasCommand {
    pub fn run(self) -> Result<ExitCode> {
        let atlas = output::with_progress(&Loader::new(), move |loader| loader.atlas(self.file))?;
        let names: Vec<_> = atlas.names().collect();
        if self.json {
            let animation = |Animation { name, frames, direction, plays, .. }: &Animation| {
                let frame = |&(image, seconds): &(usize, f32)| json!({ "image": names[image], "milliseconds": (seconds * 1e3).round() as u64 });
                json!({ "name": name, "direction": direction, "plays": plays, "frames": Vec::from_iter(frames.iter().map(frame)) })
            };
            let images = Vec::from_iter(atlas.images());
            let animations = Vec::from_iter(atlas.animations().iter().map(animation));
            output::print(output::json(&json!({ "images": images, "animations": animations }))?)?;
        } else {
            output::print(table(&["image", "size", "scale", "pivot", "slices"], atlas.images().map(image_row)))?;
            if !atlas.animations().is_empty() {
                let rows = atlas.animations().iter().map(animation_row);
                output::print(format!("\n{}", table(&["animation", "frames", "seconds", "direction", "plays"], rows)))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
