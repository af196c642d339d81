//! The pictures that a project's levels use, and the parts that are cut from them.

use super::schema::{self, Definitions, LdtkLevel};
use crate::atlas::cut::{Cut, Stored};
use crate::atlas::page::Page;
use crate::atlas::shared::Digest;
use crate::formats::file::File;
use crate::formats::map::layer::ImageIndex;
use crate::formats::map::map_atlas::MapAtlas;
use crate::formats::map::tileset::Tileset;
use crate::formats::pictures;
use crate::{Atlas, Error, Result, RgbaImage, limits};
use glam::UVec2;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

/// A picture and the parts that are cut from it, which become one atlas.
struct SourcePicture {
    page: Page,
    /// The digest of the picture and of all cuts so far.
    digest: Digest,
    cuts: Vec<Cut>,
    parts: HashMap<[u32; 4], usize>,
}

impl SourcePicture {
    fn new(picture: RgbaImage, digest: Digest) -> Self {
        Self { page: Page::straight(picture), digest, cuts: Vec::new(), parts: HashMap::new() }
    }

    fn cut(&mut self, name: String, rect @ [x, y, width, height]: [u32; 4]) -> usize {
        self.digest = Digest::of((self.digest, &name, rect));
        self.parts.insert(rect, self.cuts.len());
        let whole = Cut::new("", Stored::upright(0, self.page.rect(0)));
        self.cuts.push(whole.part(name, UVec2::new(x, y).into(), UVec2::new(width, height).max(UVec2::ONE)));
        self.cuts.len() - 1
    }
}

/// A tileset that has a picture.
#[derive(Clone, Copy)]
pub struct LoadedTileset {
    /// The tileset's index among those of the map.
    pub index: u16,
    pub sheet: usize,
    pub tile_side: f32,
    pub tiles: u32,
}

pub struct Art {
    /// The pictures. The first is one white texel, for plain colours.
    sheets: Vec<SourcePicture>,
    tilesets: Vec<Tileset>,
    pub by_uid: HashMap<i64, LoadedTileset>,
    /// The sheets of levels' backgrounds, by path.
    pub backgrounds: HashMap<String, usize>,
}

fn tileset(definition: &schema::TilesetDefinition) -> Tileset {
    let mut tileset = Tileset { name: definition.identifier.clone(), ..Tileset::default() };
    for data in &definition.custom_data {
        tileset.tiles.entry(data.tile_id).or_default().properties.insert("data".into(), data.data.clone().into());
    }
    for (tag, &id) in definition.enum_tags.iter().flat_map(|tag| tag.tile_ids.iter().map(move |id| (tag, id))) {
        let tags = tileset.tiles.entry(id).or_default().properties.entry("tags").or_insert(serde_json::json!([]));
        if let Some(tags) = tags.as_array_mut() {
            tags.push(tag.enum_value_id.clone().into());
        }
    }
    tileset
}

impl Art {
    pub fn load<'a>(
        file: &File<'_>,
        definitions: &Definitions,
        levels: impl Iterator<Item = &'a LdtkLevel> + Clone,
    ) -> Result<Self> {
        let tilesets_in_use = |hidden_too: bool| {
            let layers = levels.clone().flat_map(|level| level.layer_instances.iter().flatten());
            let layers = layers.filter(|layer| hidden_too || layer.visible != Some(false));
            let of_entities = layers.clone().flat_map(|layer| &layer.entity_instances).filter_map(|entity| entity.tile);
            let filled = layers.filter(|layer| hidden_too || layer.grid_tiles.len() + layer.auto_layer_tiles.len() > 0);
            BTreeSet::from_iter(
                filled.filter_map(|layer| layer.tileset).chain(of_entities.map(|tile| tile.tileset_uid)),
            )
        };
        let shown = tilesets_in_use(false);
        let used = tilesets_in_use(true);
        let tilesets = (0..=u16::MAX).zip(&definitions.tilesets).filter(|(_, tileset)| used.contains(&tileset.uid));
        let mut tilesets: Vec<_> = tilesets
            .filter_map(|(index, tileset)| Some((index, tileset, file.resolve(tileset.rel_path.as_ref()?))))
            .collect();
        for (_, tileset, path) in
            tilesets.extract_if(.., |(_, tileset, path)| !shown.contains(&tileset.uid) && !path.exists())
        {
            file.warn(format!("tileset {:?} is left out: {} is missing", tileset.identifier, path.display()));
        }
        let backgrounds: BTreeSet<_> = levels.filter_map(|level| level.bg_rel_path.as_ref()).collect();

        let named =
            tilesets.iter().map(|(_, tileset, path)| (format!("tileset {:?}", tileset.identifier), path.clone()));
        let named: Vec<_> =
            named.chain(backgrounds.iter().map(|path| ("a level's background".into(), file.resolve(path)))).collect();
        let sheet = |(what, path): &(String, PathBuf)| {
            File::binary(file.context, path)
                .and_then(|file| {
                    Ok(SourcePicture::new(pictures::as_in_map_editors(&file, None)?, pictures::digest(&file, None)))
                })
                .map_err(|error| file.error(error.at(what)))
        };
        let mut sheets: Vec<SourcePicture> = file.context.read_each(&named, sheet)?;
        sheets.insert(0, SourcePicture::new(RgbaImage::from_pixel(1, 1, [255; 4].into()), Digest::of("white")));

        let mut by_uid = HashMap::new();
        for (&(index, tileset, ref path), sheet) in tilesets.iter().zip(1..) {
            let [width, height] = sheets[sheet].page.size;
            let schema::TilesetDefinition { ref identifier, px_wid, px_hei, .. } = *tileset;
            if width < px_wid || height < px_hei {
                let sizes = format!("{} is {width}x{height}, not {px_wid}x{px_hei}", path.display());
                file.warn(format!("tileset {identifier:?}: {sizes}, so the tiles beyond it are blank"));
            }
            let [side, spacing, padding] =
                [tileset.tile_grid_size.max(1), tileset.spacing, tileset.padding].map(u32::from);
            // A tile that the picture's edge cuts through counts too.
            let [columns, rows] = [tileset.px_wid, tileset.px_hei]
                .map(|whole| whole.saturating_sub(2 * padding).div_ceil(side + spacing));
            let too_many = |error: Error| file.error(error.at(format!("tileset {identifier:?}")));
            Error::check_limit("images", columns as usize * rows as usize, limits::IMAGES).map_err(too_many)?;
            for id in 0..columns * rows {
                let [x, y] = [id % columns, id / columns].map(|line| padding.saturating_add(line * (side + spacing)));
                sheets[sheet].cut(id.to_string(), [x, y, side, side]);
            }
            by_uid.insert(tileset.uid, LoadedTileset { index, sheet, tile_side: side as f32, tiles: columns * rows });
        }
        let backgrounds = backgrounds.into_iter().cloned().zip(tilesets.len() + 1..).collect();
        Ok(Self { sheets, tilesets: definitions.tilesets.iter().map(tileset).collect(), by_uid, backgrounds })
    }

    /// Cuts a rectangle from a picture, unless it was cut before, and returns its image. `None` is the whole picture.
    pub fn part(&mut self, index: usize, rect: Option<[u32; 4]>) -> ImageIndex {
        let sheet = &mut self.sheets[index];
        let rect @ [x, y, width, height] = rect.unwrap_or(sheet.page.rect(0));
        let image =
            sheet.parts.get(&rect).copied().unwrap_or_else(|| sheet.cut(format!("{width}x{height}+{x}+{y}"), rect));
        ImageIndex { atlas: index, image }
    }

    pub fn size(&self, sheet: usize) -> glam::Vec2 {
        UVec2::from(self.sheets[sheet].page.size).as_vec2()
    }

    pub fn finish(mut self, file: &File<'_>) -> Result<(Vec<Tileset>, Vec<MapAtlas>)> {
        let mut atlases = Vec::new();
        for (index, mut sheet) in self.sheets.into_iter().enumerate() {
            if sheet.cuts.is_empty() {
                sheet.cut("whole".into(), sheet.page.rect(0));
            }
            let cut = || Atlas::from_cuts(vec![sheet.page], &sheet.cuts).map_err(|error| file.error(error));
            let atlas = MapAtlas::new(file.context.atlases.get_or_make(sheet.digest, cut)?);
            match self.by_uid.values().find(|loaded| loaded.sheet == index) {
                Some(loaded) => self.tilesets[usize::from(loaded.index)].use_atlas(atlas, &mut atlases),
                None => atlases.push(atlas),
            }
        }
        Ok((self.tilesets, atlases))
    }
}
