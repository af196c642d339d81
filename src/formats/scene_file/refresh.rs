//! Bringing a loaded scene up to its edited document, whether the file owns that scene or borrows it.

use super::groups::GroupEntry;
use super::lights::LightingEntry;
use super::materials::MaterialEntry;
use super::meshes::SharedMeshes;
use super::resolver::Resolver;
use super::sprites::SpriteEntry;
use super::{Document, Part, SceneFile};
use crate::formats::Loader;
use crate::formats::file::{File, FileContent};
use crate::{AtlasId, Camera, Error, GroupId, Handle, MaterialId, Result, Scene, SkeletonId};
use std::collections::HashMap;
use std::fmt;

/// What is needed to go on editing a [`SceneFile`] once something else, such as an `App`, owns its scene.
#[non_exhaustive]
pub struct DetachedSceneFile {
    /// The file's camera, whose `size` is the picture's.
    pub camera: Camera,
    /// The file's atlases by name.
    pub atlases: HashMap<String, AtlasId>,
    /// The file's materials by name.
    pub materials: HashMap<String, MaterialId>,
    /// The file's skeletons by name.
    pub skeletons: HashMap<String, SkeletonId>,
    /// All groups in the file's order, each with its sprites and texts.
    pub entries: Vec<(GroupId, Vec<Handle>)>,
    /// The names of the groups in `entries` that have one.
    pub group_names: HashMap<GroupId, String>,
    /// The file's text, to edit and save.
    pub document: Document,
    /// The paths of the custom materials' shaders, by material name.
    shaders: HashMap<String, String>,
    meshes: SharedMeshes,
    /// The groups that maps have merged layers into.
    hosts: Vec<GroupId>,
    /// The size that overrides the file's own.
    size: Option<[u32; 2]>,
}

impl SceneFile {
    /// Gives the scene up to another owner, with the part of the file that can go on editing it there.
    pub fn detach(self) -> (Scene, DetachedSceneFile) {
        let group_names = self.entries.iter().filter_map(|&(id, _)| Some((id, self.group_name(id)?.into()))).collect();
        let hosts = self.hosts();
        let Self { scene, camera, atlases, materials, skeletons, entries, document, shaders, meshes, size, .. } = self;
        (
            scene,
            DetachedSceneFile {
                camera,
                atlases,
                materials,
                skeletons,
                entries,
                group_names,
                document,
                shaders,
                meshes,
                hosts,
                size,
            },
        )
    }

    /// Loads the document's text as it is now, with all files that it names. The result's own document has no history.
    pub fn rebuilt(&self, loader: &Loader) -> Result<Self> {
        load(&self.document, loader, self.size)
    }

    /// Applies the edits of one entry to the scene, which is quick. It returns false for what only [`Self::rebuilt`] can
    /// show: texts, animated sprites, another shader, a group with a mask or merged tiles, and entries that were added.
    /// Once any entry has been removed, only `rebuilt` gives the right scene.
    pub fn refresh(&mut self, part: &Part) -> Result<bool> {
        let hosts = &self.hosts();
        let resolver = Resolver {
            scene: &mut self.scene,
            atlases: &self.atlases,
            materials: &self.materials,
            skeletons: &self.skeletons,
            meshes: &mut self.meshes,
        };
        Refresher { resolver, document: &mut self.document, entries: &self.entries, shaders: &self.shaders, hosts }
            .apply(part)
    }

    /// The groups that maps have merged layers into.
    fn hosts(&self) -> Vec<GroupId> {
        self.maps.iter().flat_map(|map| &map.layers).filter_map(|layer| layer.merged_into).collect()
    }
}

impl DetachedSceneFile {
    /// Loads the document's text as it is now, as [`SceneFile::rebuilt`] does.
    pub fn rebuilt(&self, loader: &Loader) -> Result<SceneFile> {
        load(&self.document, loader, self.size)
    }

    /// Applies the edits of one entry, as [`SceneFile::refresh`] does. `scene` must be the one that this was
    /// detached from.
    pub fn refresh(&mut self, scene: &mut Scene, part: &Part) -> Result<bool> {
        let resolver = Resolver {
            scene,
            atlases: &self.atlases,
            materials: &self.materials,
            skeletons: &self.skeletons,
            meshes: &mut self.meshes,
        };
        Refresher {
            resolver,
            document: &mut self.document,
            entries: &self.entries,
            shaders: &self.shaders,
            hosts: &self.hosts,
        }
        .apply(part)
    }
}

impl fmt::Debug for DetachedSceneFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DetachedSceneFile").field("document", &self.document).finish_non_exhaustive()
    }
}

fn load(document: &Document, loader: &Loader, size: Option<[u32; 2]>) -> Result<SceneFile> {
    let content = FileContent::Text(document.text());
    loader.counted(1, || SceneFile::read(&File::new(&loader.budgeted(), document.path(), content), size))
}

/// A scene and its file, borrowed to apply one entry's edits.
struct Refresher<'a> {
    resolver: Resolver<'a>,
    document: &'a mut Document,
    entries: &'a [(GroupId, Vec<Handle>)],
    shaders: &'a HashMap<String, String>,
    hosts: &'a [GroupId],
}

impl Refresher<'_> {
    fn apply(mut self, part: &Part) -> Result<bool> {
        let text = match part {
            Part::Group(_) => serde_json::Value::from(self.document.fields(part)?).to_string(),
            Part::Lighting => self.document.fields(part)?.remove("lighting").unwrap_or_default().to_string(),
            _ => self.document.with_entry(part, |entry| Ok(super::json::strict(&entry.to_string())))?,
        };
        // The error's line and column are left out, because they count from the entry and not from the file.
        let wrong = |error: serde_json::Error| {
            Error::Unchangeable(
                error.to_string().rsplit_once(" at line ").map_or(error.to_string(), |(cause, _)| cause.into()),
            )
        };
        match part {
            Part::Sprite([group, index]) => {
                let entry: SpriteEntry<'_> = serde_json::from_str(&text).map_err(wrong)?;
                let handle = self.entries.get(*group).and_then(|(_, sprites)| sprites.get(*index).copied());
                let Some(Handle::Sprite(id)) = handle.filter(|_| entry.is_still()) else { return Ok(false) };
                let sprite = entry.build_still(&mut self.resolver, None)?;
                let Resolver { scene, meshes, .. } = self.resolver;
                let old = scene.get(id)?.mesh;
                scene.edit(id)?.set(sprite)?;
                if let Some(old) = old {
                    meshes.release(old, scene);
                }
            }
            Part::Group(index) => {
                let entry: GroupEntry<'_> = serde_json::from_str(&text).map_err(wrong)?;
                let Some(&(id, _)) = self.entries.get(*index) else { return Ok(false) };
                // Merged tiles were placed for the group as it was, and a mask's name needs the whole file.
                if self.hosts.contains(&id) || entry.mask.is_some() {
                    return Ok(false);
                }
                let group = entry.build(&mut self.resolver)?;
                *self.resolver.scene.edit_group(id)? = group;
            }
            Part::Lighting => {
                let entry: Option<LightingEntry> = serde_json::from_str(&text).map_err(wrong)?;
                self.resolver.scene.lighting = entry.and_then(|entry| entry.0);
            }
            Part::Material(name) => {
                let entry: MaterialEntry = serde_json::from_str(&text).map_err(wrong)?;
                let same_code = |_: &_| entry.path() == self.shaders.get(name).map(String::as_str);
                let Some(&id) = self.resolver.materials.get(name).filter(same_code) else { return Ok(false) };
                let shader = self.resolver.scene.material(id)?.shader.clone();
                let material = entry.build(&self.resolver, |_| Ok(shader))?;
                material.check()?;
                *self.resolver.scene.edit_material(id)? = material;
            }
        }
        Ok(true)
    }
}
