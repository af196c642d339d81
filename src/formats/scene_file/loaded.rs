//! A scene file that has been loaded, and the look-up of what it names.

use super::document::Document;
use super::meshes::SharedMeshes;
use crate::error::suggest;
use crate::formats::map::TileMap;
use crate::{
    AtlasId, Camera, Error, FlipbookId, FontId, GroupId, Handle, MaterialId, NodeId, PassId, Result, RigId, Scene,
    SkeletonId,
};
use std::collections::HashMap;

/// What a scene file holds.
#[non_exhaustive]
pub struct SceneFile {
    /// All that the file draws.
    pub scene: Scene,
    /// The file's camera, whose `size` is the picture's.
    pub camera: Camera,
    /// The file's atlases by name, and the tilesets of its named maps by `MAP/TILESET`.
    pub atlases: HashMap<String, AtlasId>,
    /// The file's skeletons by name.
    pub skeletons: HashMap<String, SkeletonId>,
    /// The file's fonts by name.
    pub fonts: HashMap<String, FontId>,
    /// The file's maps, in order.
    pub maps: Vec<TileMap>,
    /// The file's materials by name.
    pub materials: HashMap<String, MaterialId>,
    /// The file's flipbooks by name, and the atlas animations that it plays, by `ATLAS/NAME`.
    pub flipbooks: HashMap<String, FlipbookId>,
    /// The file's rigs by name.
    pub rigs: HashMap<String, RigId>,
    /// The file's nodes by name.
    pub nodes: HashMap<String, NodeId>,
    /// The file's passes that have a name: the last, where several share it.
    pub passes: HashMap<String, PassId>,
    /// One group for each name, a map's layers among them: the last, where several share it.
    /// [`Self::groups_named`] gives them all.
    pub groups: HashMap<String, GroupId>,
    /// All groups, in the file's order, each with its sprites and texts.
    pub entries: Vec<(GroupId, Vec<Handle>)>,
    /// The file's text, to edit and save.
    pub document: Document,
    pub(super) names: GroupNames,
    pub(super) meshes: SharedMeshes,
    /// The paths of the custom materials' shaders, by material name.
    pub(super) shaders: HashMap<String, String>,
    /// The size that the caller gave in place of the file's own, which a reload needs again.
    pub(super) size: Option<[u32; 2]>,
}

/// The message for a name that is not among the `known` ones. `what` is their kind, such as "font".
pub fn unknown<'a>(known: impl Iterator<Item = &'a String>, what: &str, name: &str) -> String {
    let mut names: Vec<_> = known.collect();
    names.sort();
    let suggestion = suggest(name, names.iter().copied());
    names.truncate(8);
    format!("{name:?} names no {what} of the file, which has {names:?}{suggestion}")
}

/// Looks a name up, or fails with the message of [`unknown`].
pub fn find<T: Copy>(known: &HashMap<String, T>, what: &str, name: &str) -> Result<T> {
    known.get(name).copied().ok_or_else(|| Error::UnknownName(unknown(known.keys(), what, name)))
}

/// The groups that each name means. Any number of groups may share a name.
#[derive(Default)]
pub struct GroupNames {
    /// The file's groups by name, and its maps' layers by `MAP/LAYER`.
    pub(super) groups: HashMap<String, Vec<GroupId>>,
    /// All layers of each named map. Such a name counts only where no group has it.
    pub(super) maps: HashMap<String, Vec<GroupId>>,
    pub(super) by_group: HashMap<GroupId, String>,
}

impl std::fmt::Debug for SceneFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SceneFile").field("path", &self.document.path()).finish_non_exhaustive()
    }
}
