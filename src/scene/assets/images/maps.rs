//! The normal maps and emission maps of atlases. Each is an atlas of its own, to whose images the records point.

use super::{AtlasEntry, Images};
use crate::abi::{self, ImageRecord};
use crate::atlas::page::Content;
use crate::scene::{AtlasId, ImageId, Scene};
use crate::{Atlas, Error, Result};
use std::collections::HashMap;

/// What a map holds. Its value is its index in [`ImageRecord::maps`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MapKind {
    Normal = abi::NORMAL_MAP as isize,
    Emission = abi::EMISSION_MAP as isize,
}

const KINDS: [MapKind; 2] = [MapKind::Normal, MapKind::Emission];

/// What an atlas is the map of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Role {
    owner: AtlasId,
    kind: MapKind,
}

/// Which atlases are the maps of which.
#[derive(Default)]
pub struct ImageMaps {
    by_role: HashMap<Role, AtlasId>,
    roles: HashMap<AtlasId, Role>,
    /// How many of them are normal maps.
    pub normal_count: usize,
}

impl ImageMaps {
    fn insert(&mut self, map: AtlasId, role: Role) {
        self.by_role.insert(role, map);
        self.roles.insert(map, role);
        self.normal_count += usize::from(role.kind == MapKind::Normal);
    }

    fn remove(&mut self, map: AtlasId) -> Option<Role> {
        let role = self.roles.remove(&map)?;
        self.by_role.remove(&role);
        self.normal_count -= usize::from(role.kind == MapKind::Normal);
        Some(role)
    }

    /// The maps that an atlas has, in the order of [`KINDS`].
    pub fn of(&self, owner: AtlasId) -> [Option<AtlasId>; 2] {
        KINDS.map(|kind| self.by_role.get(&Role { owner, kind }).copied())
    }
}

/// For each image of `owner`, the index of its match in `map`: by name, or by order if no name is in both.
fn matches(owner: &Atlas, map: &Atlas) -> Vec<Option<usize>> {
    let by_name = Vec::from_iter(owner.names().map(|name| map.find(name)));
    let goes_by_order = by_name.iter().all(Option::is_none) && by_name.len() == map.names().len();
    if goes_by_order { (0..by_name.len()).map(Some).collect() } else { by_name }
}

/// Whether a map lies in its texture just as its image does, so that the same coordinates serve both.
fn lies_alike(image: &ImageRecord, map: &ImageRecord) -> bool {
    let flags = !(abi::TEXTURE_INDEX | abi::TEXTURE_CLEAR_BORDER | abi::TEXTURE_NEAREST);
    image.rect == map.rect
        && image.texture_size == map.texture_size
        && image.trim == map.trim
        && (image.texture ^ map.texture) & flags == 0
}

impl Images {
    /// Makes the records agree with an atlas that has just been installed, whether it has maps or is one.
    pub(super) fn link_maps_of(&mut self, id: AtlasId) {
        if self.maps.of(id) != [None; 2] {
            self.link_maps(id);
        }
        if let Some(role) = self.maps.roles.get(&id) {
            self.link_maps(role.owner);
        }
    }

    /// Takes an atlas that has been removed from the images whose map it was.
    pub(super) fn unlink_map(&mut self, map: AtlasId) {
        if let Some(role) = self.maps.remove(map) {
            self.link_maps(role.owner);
        }
    }

    /// Points the records of an atlas's images at their maps, and counts the features that this needs.
    fn link_maps(&mut self, owner: AtlasId) {
        let Ok(entry) = self.entry(owner) else { return };
        let matched = |map: &AtlasEntry| -> Vec<Option<ImageId>> {
            matches(&entry.atlas, &map.atlas).into_iter().map(|index| Some(map.images[index?])).collect()
        };
        let lists = self.maps.of(owner).map(|map| self.entry(map?).ok().map(matched));
        let shared = abi::when(entry.shared_room.is_some(), abi::TEXTURE_SHARED);
        let mut features = 0;
        for (ordinal, image) in entry.images.clone().into_iter().enumerate() {
            let mut record = ImageRecord { maps: [0; 2], map_textures: 0, ..self.records[image.index()] };
            record.texture = record.texture & !abi::TEXTURE_SHARED | shared;
            let mut all_lie_alike = true;
            for (kind, list) in lists.iter().enumerate() {
                let Some(map) = list.as_ref().and_then(|list| list[ordinal]) else { continue };
                let map_record = &self.records[map.index()];
                // A map may have been replaced by a target since, which a pass must not sample unawares.
                if map_record.is_target() {
                    continue;
                }
                all_lie_alike &= lies_alike(&record, map_record);
                record.maps[kind] = map.index() as u32 + 1;
                record.map_textures |= (map_record.texture_index() as u32 + 1) << (16 * kind);
                features |= abi::FEATURE_IMAGE_MAPS;
            }
            if !all_lie_alike {
                record.map_textures = abi::MAPS_LIE_APART;
                record.texture |= abi::TEXTURE_SHARED;
                features |= abi::FEATURE_ODD_TEXTURES;
            }
            self.records.put(image.index(), record);
        }
        let Ok(entry) = self.entry_mut(owner) else { return };
        let before = std::mem::replace(&mut entry.map_features, features);
        self.feature_counts.leave(before);
        self.feature_counts.join(features);
    }

    /// Cuts and filters a map as its owner is, and checks that it can serve.
    fn fit_map(&self, owner: AtlasId, pictures: Vec<Atlas>) -> Result<Atlas> {
        let entry = self.entry(owner)?;
        if self.maps.roles.contains_key(&owner) {
            return Err(Error::WrongKind("a normal map or an emission map cannot have maps of its own".into()));
        }
        if pictures.iter().any(|picture| picture.pages[0].is_target()) {
            return Err(Error::WrongKind("a target cannot be a normal map or an emission map".into()));
        }
        let pages = || entry.textures.iter().filter_map(|&texture| self.textures.get(texture));
        let sheet = match entry.shared_room {
            Some(_) => entry.atlas.sheet([entry.atlas.pages[0].size]),
            None => entry.atlas.sheet(pages().map(|page| page.size)),
        };
        let map = sheet.fit(pictures, entry.images.len())?.filter(entry.atlas.filter);
        if matches(&entry.atlas, &map).iter().all(Option::is_none) {
            let [own, other] = [&entry.atlas, &map].map(|atlas| Vec::from_iter(atlas.names().take(4)));
            let cause = "it has neither the atlas's names nor as many images";
            return Err(Error::UnknownImage(format!("{cause}: it starts with {other:?}, and the atlas with {own:?}")));
        }
        let wants_mips = pages().any(|page| page.level_count() > 1) && matches!(map.pages[0].content, Content::Plain);
        Ok(if wants_mips { map.mipmaps() } else { map })
    }
}

impl Scene {
    /// Gives an atlas's images normal maps, by which the scene's [lights](Self::lighting) shade them. Red points to an
    /// image's right, and green to its top. Read the file with [`Atlas::load_data`].
    ///
    /// `map` is a picture that is laid out as the atlas's own file was, or a list with one for each page, or an atlas
    /// whose images have the same names. Images without a match stay flat. It joins the scene as the atlas that is
    /// returned, in place of any earlier one, and leaves when that atlas or its owner is [removed](Self::remove_atlas).
    ///
    /// ```
    /// # use throng::{Atlas, Scene};
    /// # let mut scene = Scene::new();
    /// let wall = scene.add_image(Atlas::from_rgba([1, 1], [200, 180, 160, 255])?)?;
    /// scene.set_normal_map(scene.atlas_of(wall)?, Atlas::from_rgba([1, 1], [128, 200, 230, 255])?)?;
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn set_normal_map(&mut self, atlas: AtlasId, map: impl Into<Vec<Atlas>>) -> Result<AtlasId> {
        self.set_map(Role { owner: atlas, kind: MapKind::Normal }, map.into()).map_err(|error| error.at("normal map"))
    }

    /// Gives an atlas's images emission maps, as [`Self::set_normal_map`] does normal maps. However dark it is, a lit
    /// sprite is at least as bright as its emission map times its tint.
    pub fn set_emission_map(&mut self, atlas: AtlasId, map: impl Into<Vec<Atlas>>) -> Result<AtlasId> {
        self.set_map(Role { owner: atlas, kind: MapKind::Emission }, map.into())
            .map_err(|error| error.at("emission map"))
    }

    /// Gives an atlas those of the two maps that a file has named.
    #[cfg(feature = "formats")]
    pub(crate) fn set_maps(
        &mut self,
        atlas: AtlasId,
        normal: Option<Vec<Atlas>>,
        emission: Option<Vec<Atlas>>,
    ) -> Result<()> {
        normal.map(|map| self.set_normal_map(atlas, map)).transpose()?;
        emission.map(|map| self.set_emission_map(atlas, map)).transpose().map(drop)
    }

    fn set_map(&mut self, role: Role, pictures: Vec<Atlas>) -> Result<AtlasId> {
        let map = self.add_atlas(self.images.fit_map(role.owner, pictures)?)?;
        if let Some(&earlier) = self.images.maps.by_role.get(&role) {
            self.remove_atlas(earlier)?;
        }
        self.images.maps.insert(map, role);
        self.images.link_maps(role.owner);
        Ok(map)
    }
}
