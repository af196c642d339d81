//! A scene file's maps.

use super::groups::checked_opacity;
use super::image_maps::{LoadedMaps, MapPaths};
use super::loaded::SceneFile;
use super::masks::MaskEntry;
use super::material_list::MaterialList;
use super::resolver::Resolver;
use super::values::{OneOr, Whole};
use super::warnings::{ObjectReview, Warnings};
use crate::formats::file::File;
use crate::formats::map::{Layer, MapFile, TileMap};
use crate::formats::read;
use crate::{Error, Filter, Order, Result, Scene};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map, such as {\"path\": \"cave.tmx\"}")]
pub struct MapEntry<'a> {
    path: String,
    pub name: Option<String>,
    level: Option<String>,
    #[serde(default)]
    position: [f64; 2],
    #[serde(default)]
    layer: Whole<i32>,
    filter: Option<Filter>,
    #[serde(default)]
    mipmaps: bool,
    parallax: Option<bool>,
    /// The group that each of these layers is merged into.
    #[serde(default)]
    merge: BTreeMap<String, String>,
    #[serde(borrow, default)]
    material: MaterialList<'a>,
    /// By the name of a layer. These take the place of `material`.
    #[serde(borrow, default)]
    materials: BTreeMap<String, MaterialList<'a>>,
    /// The names of the layers that the lighting leaves as they are.
    #[serde(default)]
    unlit: OneOr<Vec<String>>,
    /// By the name of a tileset.
    #[serde(default)]
    normal_maps: BTreeMap<String, MapPaths>,
    #[serde(default)]
    emission_maps: BTreeMap<String, MapPaths>,
    blocks_light: Option<Blockers>,
    /// By the name of a layer.
    #[serde(default)]
    layers: BTreeMap<String, LayerEntry>,
}

/// The settings of a layer that override its map's own.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a layer's settings, such as {\"opacity\": 0.5}")]
struct LayerEntry {
    visible: Option<bool>,
    opacity: Option<f32>,
    mask: Option<String>,
    mask_inverted: bool,
}

/// The layers of a map that cast shadows.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected true, false, or a list of the names of layers")]
enum Blockers {
    All(bool),
    One(String),
    Named(Vec<String>),
}

/// The names that stand for a layer: its own, and then those of the group layers of Tiled that it is in.
fn names_of<'a>(map: &'a TileMap, layer: &'a Layer) -> impl Iterator<Item = &'a String> {
    std::iter::successors(Some(layer), |layer| layer.parent.map(|at| &map.layers[at])).map(|layer| &layer.name)
}

impl MapEntry<'_> {
    /// Makes the layers block light that the entry names, as `LAYER` or as `MAP/LAYER`.
    pub fn set_blockers(&self, map: &TileMap, scene: &mut Scene) -> Result<()> {
        let names = match &self.blocks_light {
            None | Some(Blockers::All(false)) => return Ok(()),
            Some(Blockers::All(true)) => return map.layers.iter().try_for_each(|it| map.block_light(scene, &it.name)),
            Some(Blockers::One(name)) => std::slice::from_ref(name),
            Some(Blockers::Named(names)) => names,
        };
        names.iter().try_for_each(|name| {
            let short = self.name.as_ref().and_then(|map| name.strip_prefix(map)?.strip_prefix('/'));
            map.block_light(scene, short.filter(|_| map.find(name).is_err()).unwrap_or(name))
        })
    }

    /// Gives their materials to the layers of the file's map at this index.
    pub fn apply_materials(&self, file: &mut SceneFile, index: usize) -> Result<()> {
        let SceneFile { scene, atlases, materials, skeletons, meshes, maps, .. } = file;
        let (map, resolver) = (&maps[index], &mut Resolver { scene, atlases, materials, skeletons, meshes });
        self.materials.keys().try_for_each(|name| map.find(name).map(drop))?;
        for layer in &map.layers {
            let list = names_of(map, layer).find_map(|name| self.materials.get(name)).unwrap_or(&self.material);
            let settings = list.apply_to(*resolver.scene.group(layer.group)?, None, resolver)?;
            *resolver.scene.edit_group(layer.group)? = settings;
        }
        Ok(())
    }

    /// Takes the map's unlit layers out of the light, and gives its tilesets their normal maps and emission maps.
    pub fn apply_lighting(&self, file: &File<'_>, map: &TileMap, scene: &mut Scene) -> Result<()> {
        self.unlit.0.iter().try_for_each(|name| map.find(name).map(drop)).map_err(|error| error.at("unlit"))?;
        for layer in &map.layers {
            scene.edit_group(layer.group)?.lit = !names_of(map, layer).any(|name| self.unlit.0.contains(name));
        }
        for name in BTreeSet::from_iter(self.normal_maps.keys().chain(self.emission_maps.keys())) {
            let Some(tileset) = map.tilesets.iter().find(|tileset| tileset.name == *name) else {
                let some = Vec::from_iter(map.tilesets.iter().take(12).map(|tileset| &tileset.name));
                return Err(Error::UnknownName(format!("{name:?} names no tileset of the map, which has {some:?}")));
            };
            let Some(atlas) = tileset.atlas else { continue };
            let maps = LoadedMaps::load(file, self.normal_maps.get(name), self.emission_maps.get(name));
            maps.and_then(|maps| maps.add_to(scene, atlas)).map_err(|error| error.at(format!("tileset {name:?}")))?;
        }
        Ok(())
    }

    /// Whether the entry merges layers into the group of this name.
    pub fn merges_into(&self, group: &str) -> bool {
        self.merge.values().any(|name| name == group)
    }

    /// Hides, shows and fades the layers of the file's map at `index`, and returns their masks, which may come later in
    /// the file. A layer's own entry counts over that of a group layer which it is in.
    pub fn apply_layers(&self, file: &mut SceneFile, index: usize, warnings: &mut Warnings) -> Result<Vec<MaskEntry>> {
        let (map, mut masks) = (&file.maps[index], Vec::new());
        let place = |name: &str| format!("maps[{index}].layers.{name}");
        for (name, entry) in &self.layers {
            map.find(name).and(checked_opacity(entry.opacity)).map_err(|error| error.at(place(name)))?;
            if entry.mask_inverted && entry.mask.is_none() {
                warnings.about(format_args!("{}", place(name))).warn("`mask_inverted` does nothing without a `mask`");
            }
        }
        for layer in &map.layers {
            let entries = || names_of(map, layer).filter_map(|name| self.layers.get_key_value(name));
            let is_merged = names_of(map, layer).any(|name| self.merge.contains_key(name));
            let flattened = entries().find(|(_, entry)| entry.opacity.is_some() || entry.mask.is_some());
            if let Some((name, _)) = flattened.filter(|_| is_merged) {
                let cause = format!("{:?} is merged, and so has the opacity and mask of its new group", layer.name);
                return Err(Error::Keys(cause).at(place(name)));
            }
            let group = file.scene.edit_group(layer.group)?;
            group.visible = entries().find_map(|(_, entry)| entry.visible).unwrap_or(group.visible);
            group.opacity = entries().find_map(|(_, entry)| entry.opacity).unwrap_or(group.opacity);
            if let Some((name, entry, mask)) = entries().find_map(|(name, it)| Some((name, it, it.mask.clone()?))) {
                group.mask_inverted = entry.mask_inverted;
                masks.push(MaskEntry { group: layer.group, place: place(name), name: mask });
            }
        }
        Ok(masks)
    }

    pub fn load(&self, file: &File<'_>) -> Result<MapFile> {
        let mut map = read::map(file.context, &file.resolve(&self.path), self.level.as_deref())?;
        if let Some(filter) = self.filter {
            map = map.filter(filter);
        }
        if self.mipmaps {
            map = map.mipmaps();
        }
        Ok(map.at(self.position).layer(self.layer.0).parallax(self.parallax.unwrap_or(true)))
    }

    /// Merges layers of the file's map at `index`, once the file has all its groups.
    pub fn merge(&self, file: &mut SceneFile, index: usize, review: &mut ObjectReview<'_>) -> Result<()> {
        for (layer, name) in &self.merge {
            let at = |error: Error| error.at(format!("maps[{index}].merge.{layer}"));
            let group = file.only_group_named(name, "a layer is merged into one group").map_err(at)?;
            file.maps[index].merge(&mut file.scene, layer, group).map_err(at)?;
            let own = file.maps[index].layer(layer)?.group;
            if file.scene.group(own)?.blocks_light && !file.scene.group(group)?.blocks_light {
                let cause = format_args!("{layer:?} casts no shadows there unless {name:?} has `blocks_light`");
                review.warn_of("merge", cause);
            }
            if file.scene.group(group)?.order == Order::Creation {
                let advice = "give it \"order\": \"y\"";
                review.warn_of(
                    "merge",
                    format_args!("{name:?} is not sorted, so {layer:?} covers its sprites: {advice}"),
                );
            }
        }
        Ok(())
    }
}
