//! Turning the names that a scene file's entries use into handles of its scene.

use super::loaded::{SceneFile, find, unknown};
use super::meshes::SharedMeshes;
use crate::{AtlasId, Error, FlipbookId, ImageId, MaterialId, Result, Scene, SkeletonId};
use std::collections::HashMap;

/// A borrowed scene with the names of its atlases, materials and skeletons: all that a still sprite or a material needs.
pub struct Resolver<'a> {
    pub scene: &'a mut Scene,
    pub atlases: &'a HashMap<String, AtlasId>,
    pub materials: &'a HashMap<String, MaterialId>,
    pub skeletons: &'a HashMap<String, SkeletonId>,
    pub meshes: &'a mut SharedMeshes,
}

impl Resolver<'_> {
    pub fn image(&self, reference: &str) -> Result<ImageId> {
        image(self.scene, self.atlases, reference)
    }
}

impl SceneFile {
    pub(super) fn resolver(&mut self) -> Resolver<'_> {
        Resolver {
            scene: &mut self.scene,
            atlases: &self.atlases,
            materials: &self.materials,
            skeletons: &self.skeletons,
            meshes: &mut self.meshes,
        }
    }

    /// An image by the name that sprites use in the file: `ATLAS` or `ATLAS/NAME`.
    pub fn image(&self, reference: &str) -> Result<ImageId> {
        image(&self.scene, &self.atlases, reference)
    }

    /// Finds one of the file's flipbooks, or makes one on first use from an atlas's animation, named as `ATLAS/NAME`.
    pub(super) fn flipbook(&mut self, reference: &str) -> Result<FlipbookId> {
        find(&self.flipbooks, "flipbook", reference).or_else(|unknown| {
            let flipbook = |atlas, name: &str| self.scene.flipbook(atlas, name);
            let id = in_atlas(&self.atlases, reference, flipbook).ok_or(unknown)??;
            self.flipbooks.insert(reference.into(), id);
            Ok(id)
        })
    }
}

/// The image that `ATLAS` or `ATLAS/NAME` refers to.
fn image(scene: &Scene, atlases: &HashMap<String, AtlasId>, reference: &str) -> Result<ImageId> {
    let found = in_atlas(atlases, reference, |atlas, name| scene.image(atlas, name));
    found.unwrap_or_else(|| Err(Error::UnknownImage(unknown(atlases.keys(), "atlas", reference))))
}

/// Splits `ATLAS` or `ATLAS/NAME`, and calls `find` with the atlas and the name. The result is `None` if no atlas is named.
fn in_atlas<T>(
    atlases: &HashMap<String, AtlasId>,
    reference: &str,
    mut find: impl FnMut(AtlasId, &str) -> Result<T>,
) -> Option<Result<T>> {
    // Names on both sides may hold slashes of their own, so every split is tried.
    let splits = reference.match_indices('/').map(|(slash, _)| (&reference[..slash], &reference[slash + 1..]));
    let found = |(atlas, name)| Some(find(*atlases.get(atlas)?, name));
    [(reference, "")].into_iter().chain(splits).filter_map(found).min_by_key(Result::is_err)
}
