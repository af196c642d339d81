//! The JSON scene file.

mod atlases;
mod document;
mod groups;
mod json;
mod json_tree;
mod maps;
mod materials;
mod motion;
mod names;
mod passes;
mod refresh;
mod resolver;
mod texts;
mod undrawn;
mod values;
mod warnings;

pub use document::{Document, Part};
pub use refresh::DetachedSceneFile;

use super::file::File;
use super::{Loader, TileMap};
use crate::{
    AtlasId, Camera, Color, Error, FlipbookId, FontId, GroupId, Handle, ImageId, MaterialId, NodeId, Result, RigId,
    Scene,
};
use atlases::AtlasEntry;
use groups::GroupEntry;
use maps::MapEntry;
use materials::MaterialEntry;
use motion::{FlipbookEntry, NodeEntry, RigEntry};
use names::GroupNames;
use passes::{CameraEntry, PassEntry};
use rayon::prelude::*;
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;
use texts::FontEntry;
use values::{Pixels, Whole};
use warnings::Warnings;

/// The newest version of the format. A file that names none is version 1.
const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a scene")]
struct Root<'a> {
    version: Whole<u32>,
    size: [Pixels; 2],
    background: Option<Color>,
    time: f64,
    camera: CameraEntry,
    atlases: BTreeMap<String, AtlasEntry>,
    fonts: BTreeMap<String, FontEntry>,
    maps: Vec<MapEntry>,
    materials: BTreeMap<String, MaterialEntry>,
    flipbooks: BTreeMap<String, FlipbookEntry>,
    #[serde(borrow)]
    rigs: BTreeMap<String, RigEntry<'a>>,
    nodes: BTreeMap<String, NodeEntry>,
    passes: Vec<PassEntry>,
    #[serde(borrow)]
    groups: Vec<GroupEntry<'a>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Whole<u32>,
}

impl Default for Root<'_> {
    fn default() -> Self {
        Self {
            version: Whole(1),
            size: [1280, 720].map(Pixels),
            background: None,
            time: 0.0,
            camera: CameraEntry::default(),
            atlases: BTreeMap::new(),
            fonts: BTreeMap::new(),
            maps: Vec::new(),
            materials: BTreeMap::new(),
            flipbooks: BTreeMap::new(),
            rigs: BTreeMap::new(),
            nodes: BTreeMap::new(),
            passes: Vec::new(),
            groups: Vec::new(),
        }
    }
}

impl<'a> Root<'a> {
    fn parse(path: &Path, text: &'a str) -> Result<Self> {
        let parsed = serde_json::from_str::<Self>(text);
        // A newer file is told from a faulty one even when it has keys that are unknown here.
        let declared = || serde_json::from_str(text).map_or(VERSION, |Versioned { version }| version.0);
        let version = parsed.as_ref().map_or_else(|_| declared(), |root| root.version.0);
        if version > VERSION {
            return Err(Error::file(path, format!("it is version {version}, and this throng reads up to {VERSION}")));
        }
        parsed.map_err(|error| Error::file(path, json::explain(text, &error)))
    }

    /// Finds what its entries say that is ambiguous, or that will not show.
    fn review(&self) -> Warnings {
        let mut warnings = Warnings::default();
        let figures = HashSet::<_>::from_iter(self.nodes.values().filter_map(NodeEntry::figure_rig));
        for (name, rig) in &self.rigs {
            rig.review(&mut warnings.about(format_args!("rigs.{name}")), figures.contains(name.as_str()));
        }
        for (name, node) in &self.nodes {
            node.animate.review(&mut warnings.about(format_args!("nodes.{name}.animate")));
        }
        for (index, group) in self.groups.iter().enumerate() {
            group.review(&mut warnings.about(format_args!("groups[{index}]")));
        }
        warnings
    }
}

/// What a scene file holds.
#[non_exhaustive]
pub struct SceneFile {
    /// All that it draws.
    pub scene: Scene,
    /// Its camera, whose `size` is the picture's.
    pub camera: Camera,
    /// Its atlases by name.
    pub atlases: HashMap<String, AtlasId>,
    /// Its fonts by name.
    pub fonts: HashMap<String, FontId>,
    /// Its maps, in order.
    pub maps: Vec<TileMap>,
    /// Its materials by name.
    pub materials: HashMap<String, MaterialId>,
    /// Its flipbooks by name, with those of its atlases' animations that it plays.
    pub flipbooks: HashMap<String, FlipbookId>,
    /// Its rigs by name.
    pub rigs: HashMap<String, RigId>,
    /// Its nodes by name.
    pub nodes: HashMap<String, NodeId>,
    /// One group for each name, a map's layers among them: the last, where several share it.
    /// [`Self::groups_named`] gives them all.
    pub groups: HashMap<String, GroupId>,
    /// All its groups, in the file's order, each with its sprites and texts.
    pub entries: Vec<(GroupId, Vec<Handle>)>,
    /// Its text, to edit and save.
    pub document: Document,
    names: GroupNames,
    /// The paths of its custom materials, by name.
    shaders: HashMap<String, String>,
    /// What overrides its own.
    size: Option<[u32; 2]>,
}

impl SceneFile {
    /// Reads a scene file and the images that it names. `size` overrides the file's own.
    ///
    /// # Errors
    /// [`Error::File`], with the place in the file and the cause.
    pub fn load(path: impl AsRef<Path>, size: Option<[u32; 2]>) -> Result<Self> {
        Loader::new().scene(path, size)
    }

    pub(super) fn read(source: &File<'_>, size: Option<[u32; 2]>) -> Result<Self> {
        let _zone = crate::profile::zone("load scene file");
        let json = super::syntax::uncommented(source.text());
        // Few files repeat a key, so the search for that runs beside a parse that assumes there is none.
        let (root, repeats) = rayon::join(|| Root::parse(&source.path, &json), || json::repeats(&json));
        if repeats.is_empty() {
            return Self::build(root?, &json, source, size);
        }
        drop(root);
        let json = json::without(&json, &repeats);
        let root = Root::parse(&source.path, &json)?;
        warnings::report_repeats(source, &repeats);
        Self::build(root, &json, source, size)
    }

    /// `json` is the text that `root` was parsed from.
    fn build(root: Root<'_>, json: &str, source: &File<'_>, size: Option<[u32; 2]>) -> Result<Self> {
        let path = &*source.path;
        let mut warnings = root.review();
        let at = |place: &str, error: Error| Error::file(path, error.at(place));
        let own_size = root.size.map(|side| side.0);
        crate::atlas::picture::check_size(own_size).map_err(|error| at("size", error))?;
        let camera = root.camera.build(size.unwrap_or(own_size)).map_err(|error| at("camera", error))?;

        let mut file = Self {
            scene: Scene::new(),
            camera,
            atlases: HashMap::new(),
            fonts: HashMap::new(),
            maps: Vec::new(),
            materials: HashMap::new(),
            flipbooks: HashMap::new(),
            rigs: HashMap::new(),
            nodes: HashMap::new(),
            groups: HashMap::new(),
            entries: Vec::new(),
            names: GroupNames::default(),
            shaders: HashMap::new(),
            document: Document::new(path, source.text()),
            size,
        };
        let early = |_| Error::file(path, format!("time: {} is not a number of seconds from 0", root.time));
        let clock = Duration::try_from_secs_f64(root.time).map_err(early)?;
        let is_data = |atlas: &str| root.materials.values().any(|material| material.reads(atlas));
        let loaded: Vec<_> =
            root.atlases.par_iter().map(|(name, entry)| (name, entry, entry.load(source, is_data(name)))).collect();
        for (name, entry, atlas) in loaded {
            let added = atlas.and_then(|atlas| entry.add(atlas, &mut file.scene));
            file.atlases.insert(name.clone(), added.map_err(|error| at(&format!("atlases.{name}"), error))?);
        }
        for (name, entry) in root.fonts {
            let added = entry.load(source).and_then(|font| file.scene.add_font(font));
            let id = added.map_err(|error| at(&format!("fonts.{name}"), error))?;
            file.fonts.insert(name, id);
        }
        for (index, entry) in root.maps.iter().enumerate() {
            let added = entry.load(source).and_then(|map| map.add_to(&mut file.scene));
            let map = added.map_err(|error| at(&format!("maps[{index}]"), error))?;
            if let Some(name) = &entry.name {
                file.name_map(name, &map);
            }
            file.maps.push(map);
        }
        let of_maps = || file.maps.iter().find_map(|map| map.background);
        file.scene.background = root.background.or_else(of_maps).unwrap_or(Color::TRANSPARENT);
        file.scene.size_screen_targets(&camera, camera.size)?;
        for (name, entry) in root.materials {
            file.shaders.extend(entry.path().map(|path| (name.clone(), path.into())));
            let shader = |path: &str| crate::Shader::load(noted(source, path));
            let added = entry.build(&file.resolver(), shader).and_then(|material| file.scene.add_material(material));
            let id = added.map_err(|error| at(&format!("materials.{name}"), error))?;
            file.materials.insert(name, id);
        }
        for (name, entry) in root.flipbooks {
            let added = entry.build(&file).and_then(|flipbook| file.scene.add_flipbook(flipbook));
            let id = added.map_err(|error| at(&format!("flipbooks.{name}"), error))?;
            file.flipbooks.insert(name, id);
        }
        for (name, entry) in root.rigs {
            let added = entry.build(&mut file).and_then(|rig| file.scene.add_rig(rig));
            let id = added.map_err(|error| at(&format!("rigs.{name}"), error))?;
            file.rigs.insert(name, id);
        }
        for name in root.nodes.keys() {
            let id = file.scene.add_node([0.0; 2]).map_err(|error| at("nodes", error))?;
            file.nodes.insert(name.clone(), id);
        }
        for (index, entry) in root.groups.into_iter().enumerate() {
            file.add_group(entry, source, |part, error| at(&format!("groups[{index}]{part}"), error))?;
        }
        for (name, entry) in &root.nodes {
            let id = file.nodes[name];
            entry.fill_in(&mut file, id).map_err(|error| at(&format!("nodes.{name}"), error))?;
        }
        // Animations start at zero, whatever time the picture is of.
        file.scene.clock = clock;
        Error::check_limit("passes", root.passes.len(), crate::limits::PASSES).map_err(|error| at("passes", error))?;
        for (index, entry) in root.passes.iter().enumerate() {
            let pass = entry.build(&file).and_then(|pass| file.scene.check_pass(&pass).map(|()| pass));
            file.scene.passes.push(pass.map_err(|error| at(&format!("passes[{index}]"), error))?);
        }
        file.warn_of_lost_passes(&mut warnings);
        file.warn_of_undrawn_groups(&mut warnings);
        warnings.report(source, json);
        Ok(file)
    }

    /// Adds a group with all that is in it. `at` gives an error its place, from the part of the entry that is at fault.
    fn add_group(&mut self, entry: GroupEntry<'_>, source: &File<'_>, at: impl Fn(&str, Error) -> Error) -> Result<()> {
        let group = self.scene.add_group(entry.build());
        self.scene.reserve(group, entry.sprites.len()).map_err(|error| at("", error))?;
        let mut handles = Vec::with_capacity(entry.sprites.len());
        for (index, sprite) in entry.sprites.iter().enumerate() {
            handles.push(sprite.add_to(self, group).map_err(|error| at(&format!(".sprites[{index}]"), error))?);
        }
        self.entries.push((group, handles));
        for (index, emitter) in entry.emitters.into_iter().enumerate() {
            emitter.add_to(self, group).map_err(|error| at(&format!(".emitters[{index}]"), error))?;
        }
        if let Some(compute) = entry.compute {
            compute.add_to(self, group, source).map_err(|error| at(".compute", error))?;
        }
        if let Some(name) = entry.name {
            self.name_group(name, group);
        }
        Ok(())
    }

    /// An image by the name that sprites use in the file: `ATLAS` or `ATLAS/NAME`.
    pub fn image(&self, reference: &str) -> Result<ImageId> {
        resolver::image(&self.scene, &self.atlases, reference)
    }

    /// One of its flipbooks, or an atlas's animation as `ATLAS/NAME`.
    fn flipbook(&mut self, reference: &str) -> Result<FlipbookId> {
        find(&self.flipbooks, "flipbook", reference).or_else(|unknown| {
            let flipbook =
                resolver::in_atlas(&self.atlases, reference, |atlas, name| self.scene.animation(atlas, name))
                    .ok_or(unknown)??;
            let id = self.scene.add_flipbook(flipbook)?;
            self.flipbooks.insert(reference.into(), id);
            Ok(id)
        })
    }
}

/// The path of a shader that the file names, which its loader does not read itself.
fn noted(source: &File<'_>, path: &str) -> PathBuf {
    let path = source.beside(path);
    source.loader.note(&path);
    path
}

fn unknown<'a>(known: impl Iterator<Item = &'a String>, what: &str, name: &str) -> String {
    let mut names: Vec<_> = known.collect();
    names.sort();
    names.truncate(8);
    format!("{name:?} names no {what} of the file, which has {names:?}")
}

fn find<T: Copy>(known: &HashMap<String, T>, what: &str, name: &str) -> Result<T> {
    known.get(name).copied().ok_or_else(|| Error::UnknownName(unknown(known.keys(), what, name)))
}
