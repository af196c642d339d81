//! A scene file's skeletons, and the skins and clips that its figures name.

use super::image_maps::{LoadedMaps, MapPaths};
use super::loaded::find;
use super::resolver::Resolver;
use crate::formats::file::File;
use crate::formats::spine::{self, SkeletonFile};
use crate::{ClipId, Filter, Result, SkeletonInfo, SkinId};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a skeleton, such as {\"path\": \"boy.json\"}")]
pub struct SkeletonEntry {
    path: String,
    atlas: Option<String>,
    filter: Option<Filter>,
    normal_map: Option<MapPaths>,
    emission_map: Option<MapPaths>,
}

impl SkeletonEntry {
    pub fn load(&self, file: &File<'_>) -> Result<SkeletonFile> {
        let atlas = self.atlas.as_ref().map(|path| file.resolve(path));
        let skeleton = spine::open(file.context, &file.resolve(&self.path), atlas.as_deref())?;
        let LoadedMaps { normal, emission } =
            LoadedMaps::load(file, self.normal_map.as_ref(), self.emission_map.as_ref())?;
        let skeleton = normal.into_iter().fold(skeleton, SkeletonFile::normal_map);
        let skeleton = emission.into_iter().fold(skeleton, SkeletonFile::emission_map);
        Ok(self.filter.into_iter().fold(skeleton, SkeletonFile::filter))
    }
}

impl Resolver<'_> {
    fn skeleton(&self, name: &str) -> Result<&SkeletonInfo> {
        self.scene.skeleton(find(self.skeletons, "skeleton", name)?)
    }

    /// The skin that these make together, or without any the default one.
    pub fn skin(&mut self, skeleton: &str, names: &[String]) -> Result<SkinId> {
        let info = self.skeleton(skeleton)?;
        match names {
            [] => Ok(info.default_skin()),
            [name] => info.skin(name),
            _ => {
                let skins = names.iter().map(|name| info.skin(name)).collect::<Result<Vec<_>>>()?;
                self.scene.combine_skins(&skins)
            }
        }
    }

    pub fn clip(&self, skeleton: &str, name: &str) -> Result<ClipId> {
        self.skeleton(skeleton)?.clip(name)
    }
}
