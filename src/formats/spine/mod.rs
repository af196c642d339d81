//! Spine's skeletons, exported as JSON. `read` makes a model of a file, `pose` poses that exactly, and `bake` samples
//! those poses into a [`Skeleton`].

mod art;
mod bake;
mod exact;
mod hulls;
mod model;
mod pose;
mod read;
mod track;
mod transform;

pub use exact::{ExactPart, ExactPose};

use super::context::LoadContext;
use super::file::File;
use super::kind::FileKind;
use crate::{Atlas, Error, Filter, Result, Scene, Skeleton, SkeletonId};
use std::fmt;
use std::path::{Path, PathBuf};

/// A Spine skeleton that has been read and baked, with its images, and is in no scene yet.
pub struct SkeletonFile {
    /// The baked skeleton, which may be changed before it is added. Its images are those of [`Self::atlas`].
    pub skeleton: Skeleton,
    /// The images, with mip levels. A skeleton that shows no image has no atlas.
    pub atlas: Option<Atlas>,
    normal_map: Option<Vec<Atlas>>,
    emission_map: Option<Vec<Atlas>>,
    model: model::Model,
    path: PathBuf,
}

impl SkeletonFile {
    /// Sets the filter of its images, in place of the one that its atlas names.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { atlas: self.atlas.map(|atlas| atlas.filter(filter)), ..self }
    }

    /// Gives its images a normal map, as [`Scene::set_normal_map`] does.
    #[must_use]
    pub fn normal_map(self, map: impl Into<Vec<Atlas>>) -> Self {
        Self { normal_map: Some(map.into()), ..self }
    }

    /// Gives its images an emission map, as [`Scene::set_emission_map`] does.
    #[must_use]
    pub fn emission_map(self, map: impl Into<Vec<Atlas>>) -> Self {
        Self { emission_map: Some(map.into()), ..self }
    }

    /// Adds the atlas and the skeleton, or on failure neither. The atlas stays when the skeleton is removed; a program
    /// that wants to remove it too adds both itself, with [`Scene::add_atlas`] and [`Scene::add_skeleton`].
    pub fn add_to(self, scene: &mut Scene) -> Result<SkeletonId> {
        let Self { skeleton, atlas, normal_map, emission_map, path, .. } = self;
        let added = match atlas {
            Some(atlas) => scene.add_atlas(atlas).and_then(|atlas| {
                let images = scene.images(atlas)?.to_vec();
                let added = scene
                    .set_maps(atlas, normal_map, emission_map)
                    .and_then(|()| scene.add_skeleton(&skeleton, &images));
                added.or_else(|error| scene.remove_atlas(atlas).and(Err(error)))
            }),
            // An attachment that draws nothing still needs the index of an image.
            None => scene.shapes().and_then(|shapes| scene.add_skeleton(&skeleton, &[shapes.solid])),
        };
        added.map_err(|error| Error::file(path, error))
    }
}

impl fmt::Debug for SkeletonFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkeletonFile")
            .field("bones", &self.skeleton.bones.len())
            .field("clips", &self.skeleton.clips.len())
            .field("atlas", &self.atlas)
            .finish_non_exhaustive()
    }
}

/// Opens a path as a skeleton.
pub fn open(context: &LoadContext, path: &Path, atlas: Option<&Path>) -> Result<SkeletonFile> {
    super::read::with_kind(context, path, |file, kind| read(file, kind, atlas))
}

/// Reads a skeleton and its images. Without `atlas`, those are looked for beside the file.
pub fn read(file: &File<'_>, kind: FileKind, atlas: Option<&Path>) -> Result<SkeletonFile> {
    if kind != FileKind::Spine {
        return Err(kind.unwanted(file, "a Spine skeleton"));
    }
    let model = file.with_root(read::read)?;
    let art::Art { atlas, image_of } = art::read(file, &model, atlas)?;
    let skeleton = bake::bake(&model, &image_of).map_err(|error| file.error(error))?;
    Ok(SkeletonFile { skeleton, atlas, normal_map: None, emission_map: None, model, path: file.path.clone() })
}
