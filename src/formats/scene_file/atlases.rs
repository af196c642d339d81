//! A scene file's atlases.

use super::image_maps::{LoadedMaps, MapPaths};
use super::values::{OneOr, Pair, Pixels};
use crate::formats::file::File;
use crate::formats::{pictures, read};
use crate::{Atlas, AtlasId, Error, Filter, Format, Grid, Result, RgbaImage, Scene};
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
    normal_map: Option<MapPaths>,
    emission_map: Option<MapPaths>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a target")]
struct TargetEntry {
    size: Option<[Pixels; 2]>,
    scale: Option<f32>,
    from: Option<String>,
    format: Format,
}

impl TargetEntry {
    /// `first_picture` is the one that `from` names.
    fn build(&self, first_picture: Option<&RgbaImage>) -> Result<Atlas> {
        match (self.size, self.scale, first_picture) {
            (Some(size), None, None) => Atlas::target(size.map(|side| side.0), self.format),
            (None, scale, None) => Atlas::scaled_screen_target(scale.unwrap_or(1.0), self.format),
            (None, None, Some(picture)) => Atlas::target(picture.dimensions().into(), self.format),
            _ => Err(Error::Keys("a target has at most one of `size`, `scale` and `from`".into())),
        }
    }
}

/// An atlas that has yet to join the scene.
pub struct LoadedAtlas {
    atlas: Atlas,
    /// What it holds before the first frame, if it is a target.
    first_picture: Option<RgbaImage>,
    maps: LoadedMaps,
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
    pub fn load(&self, file: &File<'_>, is_data: bool) -> Result<LoadedAtlas> {
        let context =
            file.context.color_profiles(self.color_profile.unwrap_or(file.context.converts_colors() && !is_data));
        let invalid = |cause: &str| Err(Error::Keys(cause.into()));
        let mut first_picture = None;
        let mut atlas = match (&self.path, &self.levels, &self.target) {
            (Some(path), None, None) => read::atlas(&context, &file.resolve(path))?,
            (None, Some(paths), None) => {
                Atlas::from_levels(context.read_each(paths, |path| pictures::load(&context, &file.resolve(path)))?)?
            }
            (None, None, Some(target)) => {
                first_picture =
                    target.from.as_ref().map(|path| pictures::load(&context, &file.resolve(path))).transpose()?;
                target.build(first_picture.as_ref())?
            }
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
        let maps = LoadedMaps::load(file, self.normal_map.as_ref(), self.emission_map.as_ref())?;
        Ok(LoadedAtlas { atlas, first_picture, maps })
    }

    pub fn add(&self, LoadedAtlas { atlas, first_picture, maps }: LoadedAtlas, scene: &mut Scene) -> Result<AtlasId> {
        let id = if self.pack {
            scene.pack_image(atlas).and_then(|image| scene.atlas_of(image))
        } else {
            scene.add_atlas(atlas)
        }?;
        maps.add_to(scene, id)?;
        first_picture.map_or(Ok(()), |picture| scene.update_atlas(id, &picture)).map(|()| id)
    }
}
