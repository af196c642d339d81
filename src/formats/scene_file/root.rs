//! The top level of a scene file, as it is parsed.

use super::atlases::AtlasEntry;
use super::effects::EffectEntry;
use super::groups::GroupEntry;
use super::json;
use super::lights::LightingEntry;
use super::maps::MapEntry;
use super::materials::MaterialEntry;
use super::motion::{FlipbookEntry, NodeEntry, RigEntry};
use super::passes::{CameraEntry, PassEntry};
use super::skeletons::SkeletonEntry;
use super::texts::FontEntry;
use super::values::{Pixels, Whole};
use super::warnings::Warnings;
use crate::formats::causes::Reworded;
use crate::{Color, Error, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// The newest version of the format. A file that names none is version 1.
const VERSION: u32 = 1;

/// A whole scene file, as it is written.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a scene")]
pub struct Root<'a> {
    version: Whole<u32>,
    pub size: [Pixels; 2],
    pub background: Option<Color>,
    pub time: f64,
    pub camera: CameraEntry,
    pub atlases: BTreeMap<String, AtlasEntry>,
    pub skeletons: BTreeMap<String, SkeletonEntry>,
    pub fonts: BTreeMap<String, FontEntry>,
    pub system_fonts: Option<bool>,
    #[serde(borrow)]
    pub maps: Vec<MapEntry<'a>>,
    pub materials: BTreeMap<String, MaterialEntry>,
    pub flipbooks: BTreeMap<String, FlipbookEntry>,
    #[serde(borrow)]
    pub rigs: BTreeMap<String, RigEntry<'a>>,
    pub nodes: BTreeMap<String, NodeEntry>,
    pub passes: Vec<PassEntry>,
    pub effects: Vec<EffectEntry>,
    pub lighting: Option<LightingEntry>,
    #[serde(borrow)]
    pub groups: Vec<GroupEntry<'a>>,
}

/// Reads only the version, from a file that cannot be parsed as a whole.
#[derive(Deserialize)]
struct DeclaredVersion {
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
            skeletons: BTreeMap::new(),
            fonts: BTreeMap::new(),
            system_fonts: None,
            maps: Vec::new(),
            materials: BTreeMap::new(),
            flipbooks: BTreeMap::new(),
            rigs: BTreeMap::new(),
            nodes: BTreeMap::new(),
            passes: Vec::new(),
            effects: Vec::new(),
            lighting: None,
            groups: Vec::new(),
        }
    }
}

impl<'a> Root<'a> {
    pub fn parse(path: &Path, text: &'a str) -> Result<Self> {
        let parsed = serde_json::from_str::<Self>(text);
        // A newer file is told from a faulty one even when it has keys that are unknown here.
        let declared = || serde_json::from_str(text).map_or(VERSION, |DeclaredVersion { version }| version.0);
        let version = parsed.as_ref().map_or_else(|_| declared(), |root| root.version.0);
        if version > VERSION {
            return Err(Error::file(path, format!("it is version {version}, and this throng reads up to {VERSION}")));
        }
        parsed.map_err(|error| Error::file(path, Reworded::new(json::explain(text, &error), error)))
    }

    /// Finds what the file's entries say that is ambiguous, or that will not show.
    pub fn review(&self) -> Warnings {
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
        // With `"lighting": false`, the lights are off on purpose.
        if self.lighting.is_none()
            && self.passes.iter().all(|pass| pass.lighting.is_none())
            && let Some(path) = self.first_light()
        {
            let cause = "no light shines, because the file has no `lighting`, such as {\"ambient\": \"#202030\"}";
            warnings.about(format_args!("{path}")).warn_of("light", cause);
        }
        warnings
    }

    /// The path of the first sprite that is a light.
    fn first_light(&self) -> Option<String> {
        let in_group =
            |(index, group): (usize, &GroupEntry<'_>)| Some(format!("groups[{index}]{}", group.first_light()?));
        let in_rig = |(name, rig): (&String, &RigEntry<'_>)| Some(format!("rigs.{name}{}", rig.first_light()?));
        self.groups.iter().enumerate().find_map(in_group).or_else(|| self.rigs.iter().find_map(in_rig))
    }
}
