//! A scene file's atlases.

use super::values::{OneOr, Pair, Pixels};
use crate::formats::file::File;
use crate::formats::{pictures, read};
use crate::{Atlas, AtlasId, Error, Filter, Format, Grid, Result, Scene};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an atlas, such as {\"path\": \"hero.png\"}")]
pub struct AtlasEntry {
    path: Option<String>,
    levels: Option<Vec<String>>,
    target: Option<TargetEntry>,
    filter: Option<Filter>,
    color_profile: Option<bool>,
    mipmaps: bool,
    pack: bool,
    pivot: Option<Pair>,
    grid: Option<GridEntry>,
    regions: BTreeMap<String, [Pixels; 4]>,
    slices: BTreeMap<String, OneOr<[Pixels; 4]>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a target")]
struct TargetEntry {
    size: Option<[Pixels; 2]>,
    format: Format,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a grid")]
struct GridEntry {
    cell: OneOr<[Pixels; 2]>,
    #[serde(default)]
    margin: Pixels,
    #[serde(default)]
    spacing: Pixels,
}

impl AtlasEntry {
    /// Loads the atlas. `is_data` tells that a material reads it, so that its pixels are numbers and not colours.
    pub fn load(&self, file: &File<'_>, is_data: bool) -> Result<Atlas> {
        let context =
            file.context.color_profiles(self.color_profile.unwrap_or(file.context.converts_colors() && !is_data));
        let invalid = |cause: &str| Err(Error::Keys(cause.into()));
        let mut atlas = match (&self.path, &self.levels, self.target) {
            (Some(path), None, None) => read::atlas(&context, &file.resolve(path))?,
            (None, Some(paths), None) => {
                Atlas::from_levels(context.read_each(paths, |path| pictures::load(&context, &file.resolve(path)))?)?
            }
            (None, None, Some(TargetEntry { size: Some(size), format })) => {
                Atlas::target(size.map(|side| side.0), format)?
            }
            (None, None, Some(TargetEntry { size: None, format })) => Atlas::screen_target(format),
            _ => return invalid("an atlas needs exactly one of `path`, `levels` and `target`"),
        };
        if self.mipmaps {
            atlas = atlas.mipmaps();
        }
        if let Some(filter) = self.filter {
            atlas = atlas.filter(filter);
        }
        if let Some(pivot) = self.pivot {
            atlas = atlas.pivots(pivot);
        }
        if (self.grid.is_some() || !self.regions.is_empty()) && atlas.names().ne([""]) {
            return invalid("`grid` and `regions` need a lone image, and this atlas has images already");
        }
        if let Some(GridEntry { cell, margin, spacing }) = self.grid {
            atlas = atlas.grid("", Grid { cell: cell.0.map(|side| side.0), margin: margin.0, spacing: spacing.0 })?;
        }
        for (name, rect) in &self.regions {
            atlas = atlas.region(name, rect.map(|value| value.0))?;
        }
        for (name, borders) in &self.slices {
            atlas = atlas.slices(name, borders.0.map(|border| border.0.try_into().unwrap_or(u16::MAX)))?;
        }
        Ok(atlas)
    }

    pub fn add(&self, atlas: Atlas, scene: &mut Scene) -> Result<AtlasId> {
        if self.pack { scene.pack_image(atlas).and_then(|image| scene.atlas_of(image)) } else { scene.add_atlas(atlas) }
    }
}
