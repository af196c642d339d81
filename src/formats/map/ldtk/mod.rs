//! LDtk's projects.

mod art;
mod entities;
mod levels;
mod parse;
mod schema;

use super::map_file::MapFile;
use super::tile_map::TileMap;
use crate::formats::file::File;
use crate::{Error, Result};
use glam::DVec2;
use schema::{Definitions, LdtkLevel, Project, World};

/// The gap that the editor leaves between the levels of a row or column.
const GAP: f64 = 32.0;

/// A level with the name of its world, and its top left corner in that world.
struct PlacedLevel {
    world: String,
    corner: DVec2,
    level: LdtkLevel,
}

fn laid_out(World { identifier, world_layout, levels }: World) -> impl Iterator<Item = PlacedLevel> {
    let mut next = DVec2::ZERO;
    levels.into_iter().map(move |level| {
        let size = DVec2::new(level.px_wid.into(), level.px_hei.into());
        let corner = match world_layout.as_deref() {
            Some("LinearHorizontal" | "LinearVertical") => next,
            _ => DVec2::new(level.world_x.into(), level.world_y.into()),
        };
        next = corner + (size + GAP) * DVec2::AXES[usize::from(world_layout.as_deref() == Some("LinearVertical"))];
        PlacedLevel { world: identifier.clone(), corner, level }
    })
}

/// Picks the level or world that `wanted` names, or without a name, the first world.
fn choose(file: &File<'_>, worlds: Vec<World>, wanted: Option<&str>) -> Result<Vec<PlacedLevel>> {
    let names = Vec::from_iter(worlds.iter().map(|world| world.identifier.clone()));
    let mut all: Vec<_> = worlds.into_iter().flat_map(laid_out).collect();
    let Some(wanted) = wanted else {
        let first = all.first().ok_or_else(|| file.error("it has no level"))?.world.clone();
        if names.len() > 1 {
            file.warn(format!("of its worlds {names:?}, only {first:?} is read: name another as the level"));
        }
        all.retain(|PlacedLevel { world, .. }| *world == first);
        return Ok(all);
    };
    let full = |PlacedLevel { world, level, .. }: &PlacedLevel| {
        if names.len() > 1 { format!("{world}/{}", level.identifier) } else { level.identifier.clone() }
    };
    let is_level = |PlacedLevel { world, level, .. }: &PlacedLevel| {
        wanted.strip_prefix(&format!("{world}/")).unwrap_or(wanted) == level.identifier
    };
    match Vec::from_iter(all.iter().filter(|chosen| is_level(chosen)).map(full)) {
        found if found.len() > 1 => return Err(file.error(format!("{wanted:?} could be any of {found:?}"))),
        found if found.len() == 1 => all.retain(is_level),
        _ if all.iter().any(|PlacedLevel { world, .. }| world == wanted) => {
            all.retain(|PlacedLevel { world, .. }| world == wanted)
        }
        _ => {
            let some = Vec::from_iter(all.iter().take(20).map(full));
            return Err(file.error(format!("{wanted:?} names none of its {} levels, such as {some:?}", all.len())));
        }
    }
    Ok(all)
}

/// Reads the file of a level whose layers are not in the project.
fn external_level(project: &File<'_>, stub: &LdtkLevel, defs: &Definitions) -> Result<LdtkLevel> {
    let neither = || Error::damaged("it has neither `layerInstances` nor `externalRelPath`");
    let path = stub.external_rel_path.as_deref().filter(|path| !path.is_empty()).ok_or_else(neither)?;
    File::read(project.context, &project.resolve(path))?.with_root(|root| parse::level(root, defs))
}

pub fn read(file: &File<'_>, wanted: Option<&str>) -> Result<MapFile> {
    let Project { bg_color, defs, worlds } = file.with_root(parse::project)?;
    file.check_usable(worlds.iter().any(|world| !world.levels.is_empty()))?;
    let mut chosen = choose(file, worlds, wanted)?;
    chosen.sort_by_key(|PlacedLevel { level, .. }| level.world_depth);

    let external = Vec::from_iter(
        chosen.iter_mut().map(|PlacedLevel { level, .. }| level).filter(|level| level.layer_instances.is_none()),
    );
    let read = file.context.read_each(&external, |stub| Ok(external_level(file, stub, &defs)))?;
    for (level, read) in external.into_iter().zip(read) {
        let read = read.map_err(|error| file.error(error.at(format!("level {:?}", level.identifier))));
        if let Some(read) = file.or_leave_out("the level", read) {
            *level = LdtkLevel { layer_instances: Some(read.layer_instances.unwrap_or_default()), ..read };
        }
    }
    chosen.retain(|PlacedLevel { level, .. }| level.layer_instances.is_some());
    file.check_usable(
        chosen.iter().any(|PlacedLevel { level, .. }| level.layer_instances.iter().flatten().next().is_some()),
    )?;

    let mut builder =
        levels::Builder::new(file, &defs, art::Art::load(file, &defs, chosen.iter().map(|chosen| &chosen.level))?);
    for PlacedLevel { world, corner, level } in chosen {
        builder.level(world, corner, level)?;
    }
    let (levels, layers, art) = builder.finish();
    let (tilesets, atlases) = art.finish(file)?;
    Ok(MapFile::new(TileMap::new(bg_color, levels, layers, tilesets), atlases))
}
