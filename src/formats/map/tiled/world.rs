//! Tiled's worlds, which lay maps out beside each other.

use super::tilesets::Tilesets;
use crate::formats::file::File;
use crate::formats::kind::FileKind;
use crate::formats::map::map_file::MapFile;
use crate::formats::map::tile_map::TileMap;
use crate::formats::paths;
use crate::formats::tree::{self, Node};
use crate::{Error, Result, limits};
use glam::DVec2;
use std::path::{Path, PathBuf};

/// A map that a world names.
struct Member<'a> {
    /// The entry or pattern that names it.
    node: &'a Node<'a>,
    path: PathBuf,
    /// Where the map's origin lies in the world.
    position: DVec2,
}

impl Member<'_> {
    fn name(&self) -> String {
        paths::composed(&self.path.file_stem().unwrap_or_default().to_string_lossy())
    }

    fn read(&self, tilesets: &mut Tilesets) -> Result<TileMap> {
        let context = self.node.place.file.context;
        let read = || {
            let file = File::read(context, &self.path)?;
            match FileKind::of(&file)? {
                FileKind::Tiled => file.with_root(|root| super::read_layers(root, tilesets)),
                _ => Err(file.error("it is not a Tiled map, and a world holds nothing else")),
            }
        };
        context.counted(1, read).map_err(|error| self.node.error(error))
    }
}

fn listed<'a>(node: &'a Node<'a>) -> Result<Member<'a>> {
    let name: String = node.required("fileName", "a path")?;
    Ok(Member { node, path: node.place.file.resolve(&name), position: node.pair(["x", "y"], 0.0)? })
}

/// The maps in the world's folder whose file names match a pattern. The two numbers in a name give the map's place.
fn matched<'a>(node: &'a Node<'a>) -> Result<Vec<Member<'a>>> {
    let text: String = node.required("regexp", "a regular expression")?;
    let pattern = regex_lite::Regex::new(&text).map_err(|error| node.error(Error::damaged(error).at("`regexp`")))?;
    if pattern.captures_len() != 3 {
        return Err(node.error(format!("`regexp` is {text:?}, and must capture two numbers: x and y")));
    }
    let multiplier = node.pair(["multiplierX", "multiplierY"], 1.0)?;
    let offset = node.pair(["offsetX", "offsetY"], 0.0)?;
    let member = |path: PathBuf| {
        let name = paths::composed(&path.file_name()?.to_string_lossy());
        let found = pattern.captures(&name).filter(|_| path.is_file())?;
        // As in Tiled, a part that is no number counts as zero.
        let cell = [1, 2].map(|part| found.get(part).and_then(|part| tree::number(part.as_str())).unwrap_or(0.0));
        Some(Member { node, position: DVec2::from(cell) * multiplier + offset, path })
    };
    let file = node.place.file;
    for world in paths::link_chain(&file.path) {
        let folder = world.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let entries = folder.read_dir().map_err(|error| node.error(Error::file(folder, error)))?;
        let mut members = Vec::from_iter(entries.flatten().filter_map(|entry| member(entry.path())));
        members.sort_by(|a, b| a.path.cmp(&b.path));
        if !members.is_empty() {
            return Ok(members);
        }
    }
    Err(node.error(format!("no file beside the world matches {text:?}")))
}

/// Reads all maps of a world, or the one that `wanted` names. Each becomes a level.
pub fn read(root: &Node<'_>, wanted: Option<&str>) -> Result<MapFile> {
    let file = root.place.file;
    let (entries, patterns) = (root.optional_list(&[], "maps"), root.optional_list(&[], "patterns"));
    let mut members = Vec::from_iter(entries.iter().filter_map(|node| file.or_leave_out("the map", listed(node))));
    members.extend(patterns.iter().filter_map(|node| file.or_leave_out("the pattern", matched(node))).flatten());
    file.check_usable(!members.is_empty())?;
    if members.is_empty() {
        return Err(file.error("it is a Tiled world without any map"));
    }
    if let Some(wanted) = wanted {
        let is_wanted = |member: &Member<'_>| member.name() == paths::composed(wanted) || member.path.ends_with(wanted);
        if !members.iter().any(is_wanted) {
            let some = Vec::from_iter(members.iter().take(20).map(Member::name));
            return Err(file.error(format!("{wanted:?} names none of its {} maps, such as {some:?}", members.len())));
        }
        members.retain(is_wanted);
    }

    // The maps are read in turn into one list of tilesets, so that a `Tile` means the same in all of them.
    let mut tilesets = Tilesets::default();
    let mut world = TileMap::default();
    let mut tiles = 0;
    for member in &members {
        let Some(map) = file.or_leave_out("the map", member.read(&mut tilesets)) else { continue };
        tiles += map.layers.iter().flat_map(|layer| &layer.cells).map(|cells| cells.cells().count()).sum::<usize>();
        append(&mut world, map, member);
        let fits = Error::check_limit("groups", world.layers.len(), limits::GROUPS);
        fits.and(Error::check_limit("sprites", tiles, limits::SPRITES)).map_err(|error| member.node.error(error))?;
    }
    file.check_usable(!world.levels.is_empty())?;
    Ok(tilesets.finish(world))
}

/// Adds a map to the world as a level, in its place.
fn append(world: &mut TileMap, map: TileMap, member: &Member<'_>) {
    world.background = world.background.or(map.background);
    let first_layer = world.layers.len();
    for mut layer in map.layers {
        layer.level = world.levels.len();
        layer.parent = layer.parent.map(|parent| first_layer + parent);
        layer.settings.still.origin += member.position;
        layer.settings.with_parallax.origin += member.position;
        world.layers.push(layer);
    }
    for mut level in map.levels {
        level.name = member.name();
        level.corner += member.position;
        world.levels.push(level);
    }
}
