//! The names of a scene file's groups, and of its maps' layers.

use super::loaded::{GroupNames, SceneFile, unknown};
use crate::formats::map::TileMap;
use crate::{Error, GroupId, Result};

impl SceneFile {
    /// All the groups that a name means in a pass: those of the file that have it, the layers that `MAP/LAYER` names,
    /// or else all layers of the maps that have it.
    ///
    /// # Errors
    /// If the file has no such name.
    pub fn groups_named(&self, name: &str) -> Result<&[GroupId]> {
        let GroupNames { groups, maps, .. } = &self.names;
        let found = groups.get(name).or_else(|| maps.get(name)).map(Vec::as_slice);
        found.ok_or_else(|| Error::UnknownName(unknown(groups.keys().chain(maps.keys()), "group or map", name)))
    }

    /// The name of one of the file's groups, or `MAP/LAYER` for a layer of a map that has a name.
    pub fn group_name(&self, group: GroupId) -> Option<&str> {
        self.names.by_group.get(&group).map(String::as_str)
    }

    pub(super) fn name_group(&mut self, name: String, group: GroupId) {
        self.names.groups.entry(name.clone()).or_default().push(group);
        self.names.by_group.insert(group, name.clone());
        self.groups.insert(name, group);
    }

    /// The group that a name means. If it means several, the error starts with `rule`.
    pub(super) fn only_group_named(&self, name: &str, rule: &str) -> Result<GroupId> {
        match self.groups_named(name)? {
            &[group] => Ok(group),
            groups => Err(crate::Error::Keys(format!("{rule}, and {name:?} names {}", groups.len()))),
        }
    }

    /// Makes the layers that `MAP/LAYER` names block light. Any other name changes nothing.
    pub(super) fn block_light_with_layers(&mut self, name: &str) -> Result<()> {
        let named = self.names.groups.get(name).map_or(&[][..], Vec::as_slice);
        for layer in self.maps.iter().flat_map(|map| &map.layers).filter(|layer| named.contains(&layer.group)) {
            self.scene.edit_group(layer.group)?.blocks_light = true;
        }
        Ok(())
    }

    pub(super) fn name_map(&mut self, name: &str, map: &TileMap) {
        self.names.maps.entry(name.into()).or_default().extend(map.layers.iter().map(|layer| layer.group));
        for (tileset, atlas) in map.tilesets.iter().filter_map(|tileset| Some((&tileset.name, tileset.atlas?))) {
            self.atlases.entry(format!("{name}/{tileset}")).or_insert(atlas);
        }
        for layer in &map.layers {
            self.name_group(format!("{name}/{}", layer.name), layer.group);
            // A group layer of Tiled draws nothing itself, so its name stands for the layers in it too.
            for folder in std::iter::successors(layer.parent, |&folder| map.layers[folder].parent) {
                let named = self.names.groups.entry(format!("{name}/{}", map.layers[folder].name)).or_default();
                if named.last() != Some(&layer.group) {
                    named.push(layer.group);
                }
            }
        }
    }
}
