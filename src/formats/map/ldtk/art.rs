//! The pictures that a project's levels use, and the parts that are cut from them.

use super::schema::{self, Definitions, LdtkLevel};
use crate::atlas::cut::{Cut, Stored};
use crate::atlas::page::Page;
use crate::atlas::shared::{Digest, PictureSize, SharedAtlas};
use crate::formats::atlas_cache::AtlasCache;
use crate::formats::file::File;
use crate::formats::map::layer::ImageIndex;
use crate::formats::map::map_atlas::MapAtlas;
use crate::formats::map::tileset::Tileset;
use crate::formats::pictures;
use crate::{Atlas, Error, Result, RgbaImage, limits};
use glam::UVec2;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

/// A picture's texels, or the file that has them.
enum Texels<'a> {
    Decoded(RgbaImage),
    /// An earlier level has told the picture's size, so it is decoded only if its atlas is not known too.
    InFile(File<'a>),
}

/// A picture and the parts that are cut from it, which become one atlas.
struct SourcePicture<'a> {
    texels: Texels<'a>,
    whole: PictureSize,
    /// The digest of the picture and of all cuts so far.
    digest: Digest,
    cuts: Vec<Cut>,
    parts: HashMap<[u32; 4], usize>,
}

impl<'a> SourcePicture<'a> {
    fn new(texels: Texels<'a>, whole: PictureSize) -> Self {
        Self { texels, whole, digest: whole.digest, cuts: Vec::new(), parts: HashMap::new() }
    }

    fn decoded(picture: RgbaImage, digest: Digest) -> Self {
        let size = picture.dimensions().into();
        Self::new(Texels::Decoded(picture), PictureSize { digest, size })
    }

    fn of_file(file: File<'a>) -> Result<Self> {
        let digest = pictures::digest(&file, None);
        Ok(match file.context.atlases.picture_size(digest) {
            Some(size) => Self::new(Texels::InFile(file), PictureSize { digest, size }),
            None => Self::decoded(pictures::as_in_map_editors(&file, None)?, digest),
        })
    }

    fn rect(&self) -> [u32; 4] {
        let [width, height] = self.whole.size;
        [0, 0, width, height]
    }

    fn cut(&mut self, name: String, rect @ [x, y, width, height]: [u32; 4]) -> usize {
        self.digest = Digest::of((self.digest, &name, rect));
        self.parts.insert(rect, self.cuts.len());
        let whole = Cut::new("", Stored::upright(0, self.rect()));
        self.cuts.push(whole.part(name, UVec2::new(x, y).into(), UVec2::new(width, height).max(UVec2::ONE)));
        self.cuts.len() - 1
    }

    fn into_atlas(mut self, cache: &AtlasCache) -> Result<SharedAtlas> {
        if self.cuts.is_empty() {
            self.cut("whole".into(), self.rect());
        }
        let cut = || {
            let picture = match self.texels {
                Texels::Decoded(picture) => picture,
                Texels::InFile(file) => pictures::as_in_map_editors(&file, None)?,
            };
            Atlas::from_cuts(vec![Page::straight(picture)], &self.cuts)
        };
        let shared = SharedAtlas { cut_from: Some(self.whole), ..cache.get_or_make(self.digest, cut)? };
        cache.insert(&shared);
        Ok(shared)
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

pub struct Art<'a> {
    /// The pictures. The first is one white texel, for plain colours.
    sheets: Vec<SourcePicture<'a>>,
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

impl<'a> Art<'a> {
    pub fn load<'b>(
        file: &File<'a>,
        definitions: &Definitions,
        levels: impl Iterator<Item = &'b LdtkLevel> + Clone,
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
                .and_then(SourcePicture::of_file)
                .map_err(|error| file.error(error.at(what)))
        };
        let mut sheets = file.context.read_each(&named, sheet)?;
        sheets.insert(0, SourcePicture::decoded(RgbaImage::from_pixel(1, 1, [255; 4].into()), Digest::of("white")));

        let mut by_uid = HashMap::new();
        for (&(index, tileset, ref path), sheet) in tilesets.iter().zip(1..) {
            let [width, height] = sheets[sheet].whole.size;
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
        let rect @ [x, y, width, height] = rect.unwrap_or(sheet.rect());
        let image =
            sheet.parts.get(&rect).copied().unwrap_or_else(|| sheet.cut(format!("{width}x{height}+{x}+{y}"), rect));
        ImageIndex { atlas: index, image }
    }

    pub fn size(&self, sheet: usize) -> glam::Vec2 {
        UVec2::from(self.sheets[sheet].whole.size).as_vec2()
    }

    pub fn finish(mut self, file: &File<'_>) -> Result<(Vec<Tileset>, Vec<MapAtlas>)> {
        let mut atlases = Vec::new();
        for (index, sheet) in self.sheets.into_iter().enumerate() {
            let atlas = MapAtlas::new(sheet.into_atlas(&file.context.atlases).map_err(|error| file.error(error))?);
            match self.by_uid.values().find(|loaded| loaded.sheet == index) {
                Some(loaded) => self.tilesets[usize::from(loaded.index)].use_atlas(atlas, &mut atlases),
                None => atlases.push(atlas),
            }
        }
        Ok((self.tilesets, atlases))
    }
}
