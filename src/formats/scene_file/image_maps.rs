//! The normal maps and emission maps that a scene file gives its atlases, skeletons and tilesets.

use super::values::OneOr;
use crate::formats::file::File;
use crate::formats::read;
use crate::{Atlas, AtlasId, Result, Scene};

/// The path of an atlas or a picture, or those of a picture for each page.
pub type MapPaths = OneOr<Vec<String>>;

/// An atlas's maps, which have yet to join the scene.
pub struct LoadedMaps {
    pub normal: Option<Vec<Atlas>>,
    pub emission: Option<Vec<Atlas>>,
}

impl LoadedMaps {
    pub fn load(file: &File<'_>, normal: Option<&MapPaths>, emission: Option<&MapPaths>) -> Result<Self> {
        let load = |paths: Option<&MapPaths>, holds_colors: bool| {
            let context = file.context.color_profiles(holds_colors && file.context.converts_colors());
            paths
                .map(|paths| context.read_each(&paths.0, |path| read::atlas(&context, &file.resolve(path))))
                .transpose()
        };
        Ok(Self {
            normal: load(normal, false).map_err(|error| error.at("normal map"))?,
            emission: load(emission, true).map_err(|error| error.at("emission map"))?,
        })
    }

    pub fn add_to(self, scene: &mut Scene, atlas: AtlasId) -> Result<()> {
        scene.set_maps(atlas, self.normal, self.emission)
    }
}
