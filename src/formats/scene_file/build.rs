//! Builds the scene that a scene file describes, section by section.

use super::document::Document;
use super::groups::GroupEntry;
use super::loaded::{GroupNames, SceneFile};
use super::masks::MaskEntry;
use super::root::Root;
use super::{effects, json, warnings};
use crate::formats::file::File;
use crate::formats::syntax;
use crate::{Color, Error, GroupId, Order, Result, Scene};
use rayon::prelude::*;
use std::collections::HashMap;
use std::time::Duration;

impl SceneFile {
    /// Parses a scene file, and loads all that it names. `size` overrides the file's own.
    pub(in crate::formats) fn read(source: &File<'_>, size: Option<[u32; 2]>) -> Result<Self> {
        let _zone = crate::profile::zone("load scene file");
        let json = syntax::uncommented(source.text());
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
            skeletons: HashMap::new(),
            fonts: HashMap::new(),
            maps: Vec::new(),
            materials: HashMap::new(),
            flipbooks: HashMap::new(),
            rigs: HashMap::new(),
            nodes: HashMap::new(),
            passes: HashMap::new(),
            groups: HashMap::new(),
            entries: Vec::new(),
            names: GroupNames::default(),
            meshes: Default::default(),
            shaders: HashMap::new(),
            document: Document::new(path, source.text()),
            size,
        };
        let early = |_| at("time", Error::Value(format!("{} is not a number of seconds from 0", root.time)));
        let clock = Duration::try_from_secs_f64(root.time).map_err(early)?;
        Error::check_limit("groups", root.groups.len(), crate::limits::GROUPS).map_err(|error| at("groups", error))?;
        let is_data = |atlas: &str| root.materials.values().any(|material| material.reads(atlas));
        let loaded: Vec<_> =
            root.atlases.par_iter().map(|(name, entry)| (name, entry, entry.load(source, is_data(name)))).collect();
        for (name, entry, atlas) in loaded {
            let added = atlas.and_then(|atlas| entry.add(atlas, &mut file.scene));
            file.atlases.insert(name.clone(), added.map_err(|error| at(&format!("atlases.{name}"), error))?);
        }
        let loaded: Vec<_> = root.skeletons.par_iter().map(|(name, entry)| (name, entry.load(source))).collect();
        for (name, skeleton) in loaded {
            let added = skeleton.and_then(|skeleton| skeleton.add_to(&mut file.scene));
            file.skeletons.insert(name.clone(), added.map_err(|error| at(&format!("skeletons.{name}"), error))?);
        }
        file.scene.use_system_fonts(root.system_fonts.unwrap_or(source.context.uses_system_fonts));
        for (name, entry) in root.fonts {
            let added = entry.load(source).and_then(|font| file.scene.add_font(font));
            let id = added.map_err(|error| at(&format!("fonts.{name}"), error))?;
            file.fonts.insert(name, id);
        }
        for (index, entry) in root.maps.iter().enumerate() {
            let added = entry.load(source).and_then(|map| map.add_to(&mut file.scene));
            let added = added.and_then(|map| entry.apply_lighting(source, &map, &mut file.scene).map(|()| map));
            let map = added.map_err(|error| at(&format!("maps[{index}]"), error))?;
            let blocking = entry.set_blockers(&map, &mut file.scene);
            blocking.map_err(|error| at(&format!("maps[{index}].blocks_light"), error))?;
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
            let shader = |path: &str| crate::Shader::from_file(&source.resolve_and_record(path));
            let added = entry.build(&file.resolver(), shader).and_then(|material| file.scene.add_material(material));
            let id = added.map_err(|error| at(&format!("materials.{name}"), error))?;
            file.materials.insert(name, id);
        }
        for (index, entry) in root.maps.iter().enumerate() {
            entry.apply_materials(&mut file, index).map_err(|error| at(&format!("maps[{index}]"), error))?;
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
        let mut masks = Vec::new();
        for (index, entry) in root.maps.iter().enumerate() {
            masks
                .extend(entry.apply_layers(&mut file, index, &mut warnings).map_err(|error| Error::file(path, error))?);
        }
        for (index, mut entry) in root.groups.into_iter().enumerate() {
            // Merged tiles would cover all sprites of a group that is not sorted.
            if entry.name.as_ref().is_some_and(|name| root.maps.iter().any(|map| map.merges_into(name))) {
                entry.order.get_or_insert(Order::Y);
            }
            let mask = entry.mask.take();
            let group = file.add_group(entry, source, |part, error| at(&format!("groups[{index}]{part}"), error))?;
            masks.extend(mask.map(|name| MaskEntry { group, place: format!("groups[{index}]"), name }));
        }
        for (index, entry) in root.maps.iter().enumerate() {
            let merged = entry.merge(&mut file, index, &mut warnings.about(format_args!("maps[{index}]")));
            merged.map_err(|error| Error::file(path, error))?;
        }
        file.set_masks(&masks, &mut warnings, at)?;
        for (name, entry) in &root.nodes {
            let id = file.nodes[name];
            entry.fill_in(&mut file, id).map_err(|error| at(&format!("nodes.{name}"), error))?;
        }
        // Animations start at zero, whatever time the picture is of.
        file.scene.clock = clock;
        file.scene.lighting = root.lighting.and_then(|entry| entry.0);
        file.scene.effects = effects::build(&root.effects, &file, source).map_err(|error| Error::file(path, error))?;
        Error::check_limit("passes", root.passes.len(), crate::limits::PASSES).map_err(|error| at("passes", error))?;
        for (index, entry) in root.passes.iter().enumerate() {
            let added = entry.build(&file, source).and_then(|pass| file.scene.add_pass(pass));
            let id = added.map_err(|error| at(&format!("passes[{index}]"), error))?;
            file.passes.extend(entry.name.clone().map(|name| (name, id)));
        }
        file.warn_of_lost_passes(&mut warnings);
        file.warn_of_undrawn_groups(&mut warnings);
        warnings.report(source, json);
        Ok(file)
    }

    /// Adds a group with all that is in it. `at` gives an error its place, from the part of the entry that is at fault.
    fn add_group(
        &mut self,
        entry: GroupEntry<'_>,
        source: &File<'_>,
        at: impl Fn(&str, Error) -> Error,
    ) -> Result<GroupId> {
        let settings = entry.build(&mut self.resolver()).map_err(|error| at("", error))?;
        let group = self.scene.add_group(settings);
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
            if entry.blocks_light {
                self.block_light_with_layers(&name)?;
            }
            self.name_group(name, group);
        }
        Ok(group)
    }
}
