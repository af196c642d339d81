//! Scene, atlas, map, skeleton and font files. Each kind is told by its content.
//!
//! [`Scene::load_atlas`], [`Scene::load_map`], [`Scene::load_skeleton`] and [`Scene::load_font`] open one in a call.
//! A [`Loader`] also gives progress and warnings, and reads in the background.

// The modules are in layers, and each imports only from those before it.

// What every reader builds on.
mod atlas_cache;
mod bytes;
mod causes;
mod context;
mod file;
mod kind;
mod paths;
mod syntax;
mod tree;

// The readers. `read` picks the one for an atlas, a map or a font, which a scene file needs too.
mod aseprite;
mod atlas;
mod bmfont;
mod map;
mod pictures;
mod read;
mod spine;

// A scene file names files of all those kinds.
mod scene_file;

// The public entry points.
mod loader;
mod packer;

pub use context::Progress;
pub use loader::{Art, Asset, Loader, Loading};
pub use map::{Layer, Level, MapBuilder, MapFile, Object, Properties, Shape, Tile, TileData, TileMap, Tileset};
pub use packer::{Packed, Packer};
pub use scene_file::{DetachedSceneFile, Document, Part, SceneFile};
pub use serde_json;
pub use spine::{ExactPart, ExactPose, SkeletonFile};

use crate::{Atlas, AtlasId, FontId, Result, Scene, SkeletonId};
use std::path::Path;

/// Reads an atlas, as [`Loader::atlas`] does.
pub fn load_atlas(path: impl AsRef<Path>) -> Result<Atlas> {
    Loader::new().atlas(path)
}

impl Scene {
    /// Adds an atlas file, of any kind that [`Loader::atlas`] reads.
    pub fn load_atlas(&mut self, path: impl AsRef<Path>) -> Result<AtlasId> {
        self.add_atlas(load_atlas(path)?)
    }

    /// Adds a Tiled map or world, or the first world of an LDtk project. A tileset that the scene has from another
    /// map is shared, and is not decoded again.
    pub fn load_map(&mut self, path: impl AsRef<Path>) -> Result<TileMap> {
        let loader = Loader::new();
        for known in self.shared_atlases() {
            loader.context.atlases.insert(known);
        }
        loader.map(path, None)?.add_to(self)
    }

    /// Adds a Spine skeleton with its images, which are found as [`Loader::skeleton`] says.
    pub fn load_skeleton(&mut self, path: impl AsRef<Path>) -> Result<SkeletonId> {
        Loader::new().skeleton(path, None)?.add_to(self)
    }

    /// Adds a TrueType, OpenType or BMFont file.
    pub fn load_font(&mut self, path: impl AsRef<Path>) -> Result<FontId> {
        self.add_font(Loader::new().font(path)?)
    }
}
