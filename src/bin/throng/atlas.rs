//! `throng atlas`.

use crate::output;
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;
use throng::bench::table;
use throng::formats::{Art, Loader, SkeletonFile};
use throng::skeleton::{Bone, Clip, Event, Skin};
use throng::{Animation, Atlas, Direction, ImageInfo, Result, Skeleton};

#[derive(clap::Args)]
pub struct AtlasCommand {
    /// An atlas of any kind, an image, a Tiled tileset, a folder of images, or a Spine skeleton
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

fn list_atlas(atlas: &Atlas, as_json: bool) -> Result<()> {
    let names: Vec<_> = atlas.names().collect();
    if as_json {
        let animation = |Animation { name, frames, direction, plays, .. }: &Animation| {
            let frame = |&(image, seconds): &(usize, f32)| json!({ "image": names[image], "milliseconds": (seconds * 1e3).round() as u64 });
            json!({ "name": name, "direction": direction, "plays": plays, "frames": Vec::from_iter(frames.iter().map(frame)) })
        };
        let images = Vec::from_iter(atlas.images());
        let animations = Vec::from_iter(atlas.animations().iter().map(animation));
        output::print(output::json(&json!({ "images": images, "animations": animations }))?)?;
    } else {
        output::print(image_table(atlas))?;
        if !atlas.animations().is_empty() {
            let rows = atlas.animations().iter().map(animation_row);
            output::print(format!("\n{}", table(&["animation", "frames", "seconds", "direction", "plays"], rows)))?;
        }
    }
    Ok(())
}

fn image_table(atlas: &Atlas) -> String {
    table(&["image", "size", "scale", "pivot", "slices"], atlas.images().map(image_row))
}

fn list_skeleton(SkeletonFile { skeleton, atlas, .. }: &SkeletonFile, as_json: bool) -> Result<()> {
    let Skeleton { bones, skins, clips, .. } = skeleton;
    if as_json {
        let milliseconds = |seconds: f32| (seconds * 1e3).round() as u64;
        let animation = |clip: &Clip| {
            let event = |event: &Event| json!({ "name": event.name, "milliseconds": milliseconds(event.time) });
            let events = Vec::from_iter(clip.events.iter().map(event));
            json!({ "name": clip.name, "milliseconds": milliseconds(clip.seconds()), "events": events })
        };
        return output::print(output::json(&json!({
            "images": Vec::from_iter(atlas.iter().flat_map(Atlas::images)),
            "animations": Vec::from_iter(clips.iter().map(animation)),
            "skins": Vec::from_iter(skins.iter().map(|skin| &skin.name)),
            "bones": Vec::from_iter(bones.iter().map(|bone| &bone.name)),
        }))?);
    }
    let clip_row =
        |clip: &Clip| vec![clip.name.clone(), format!("{:.3}", clip.seconds()), clip.events.len().to_string()];
    let skin_row = |skin: &Skin| vec![skin.name.clone(), skin.entries.len().to_string()];
    let bone_row = |bone: &Bone| vec![bone.name.clone(), bone.parent.map_or("-", |parent| &bones[parent].name).into()];
    let own_tables = [
        table(&["bone", "parent"], bones.iter().map(bone_row)),
        table(&["skin", "attachments"], skins.iter().map(skin_row)),
        table(&["animation", "seconds", "events"], clips.iter().map(clip_row)),
    ];
    output::print(Vec::from_iter(atlas.iter().map(image_table).chain(own_tables)).join("\n"))
}

impl AtlasCommand {
    pub fn run(self) -> Result<ExitCode> {
        match output::with_progress(&Loader::new(), move |loader| loader.art(self.file))? {
            Art::Atlas(atlas) => list_atlas(&atlas, self.json)?,
            Art::Skeleton(file) => list_skeleton(&file, self.json)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
