//! The scene's atlases, and the tables that the device reads them through.

mod install;
mod maps;
mod record;
mod update;

pub use update::TextureArea;

use crate::abi::{self, ImageRecord};
use crate::atlas::faint::Faintness;
use crate::atlas::page::Page;
use crate::atlas::picture;
use crate::scene::FlipbookId;
use crate::scene::assets::textures::{SharedRoom, Textures};
use crate::scene::store::column::Column;
use crate::scene::store::feature_counts::FeatureCounts;
use crate::scene::store::slab::{Slab, SlabKey};
use crate::{Atlas, Error, Result, limits};
use bytemuck::{Pod, Zeroable};
use image::RgbaImage;
use install::Uninstalled;
use maps::ImageMaps;
use std::collections::HashMap;
use std::sync::Arc;

/// The handle of one image of an atlas in a scene. A sprite whose image has been removed is skipped, and counted as
/// invalid.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
pub struct ImageId(pub(in crate::scene) u32);

/// The handle of an atlas, from [`Scene::add_atlas`](crate::Scene::add_atlas).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AtlasId(pub(in crate::scene) SlabKey);

/// An atlas with the entries that it took in the scene's tables.
pub struct AtlasEntry {
    /// The atlas's pages are moved to the texture table for as long as it is in the scene.
    pub atlas: Atlas,
    /// The id of each of the atlas's regions.
    pub images: Vec<ImageId>,
    /// The index of the atlas's first animation of each name.
    pub animation_indices: HashMap<String, usize>,
    /// The flipbooks that have been made of its animations, by name.
    pub flipbooks: HashMap<String, FlipbookId>,
    /// The index in the texture table of each of the atlas's pages.
    textures: Vec<usize>,
    /// The atlas's room in a shared page, if it was copied into one.
    shared_room: Option<SharedRoom>,
    /// How many words the opacity fields of its images take.
    field_words: usize,
    /// For each texture, the greatest faintness of the atlas's images in it.
    faintness: Vec<Faintness>,
    /// The `FEATURE_` bits that it was counted for.
    features: u32,
    /// Those that it was counted for because it has normal maps or emission maps.
    map_features: u32,
}

/// An atlas that passes draw into, and whose size follows the screen's.
#[derive(Clone, Copy)]
pub struct ScreenTarget {
    pub atlas: AtlasId,
    /// Its index in the texture table.
    pub texture: usize,
}

/// All atlases and images of a scene.
pub struct Images {
    atlases: Slab<Option<AtlasEntry>>,
    pub records: Column<ImageRecord>,
    /// The index of each image's atlas.
    owners: Vec<u32>,
    /// The ids to hand out next for the indices of removed images. Their tags are advanced already.
    free_ids: Vec<ImageId>,
    first_tag: u32,
    /// Every image's opacity field. The words of removed images lie in between until the table is defragmented.
    pub fields: Column<u32>,
    dead_field_words: usize,
    /// The words of glyphs' masters and placements, which the fonts keep.
    pub masters: Column<u32>,
    pub textures: Textures,
    pub maps: ImageMaps,
    pub feature_counts: FeatureCounts,
    /// How many of the atlases are targets.
    pub target_count: usize,
    /// How many of the atlases are filtered in linear light.
    pub srgb_count: usize,
    /// The targets that have the screen's size.
    screen_targets: Vec<AtlasId>,
    /// Rises whenever an atlas is replaced or removed.
    pub revision: u64,
}

/// The id of the image at this index. The tag tells it from earlier images there, and skips zero, so that a zeroed id
/// is never valid.
fn tagged(index: u32, tag: u32) -> ImageId {
    let shift = abi::IMAGE_INDEX.count_ones();
    ImageId(index | (tag % (u32::MAX >> shift) + 1) << shift)
}

impl ImageId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.0 & abi::IMAGE_INDEX) as usize
    }
}

impl Images {
    pub fn new(salt: u32) -> Self {
        Self {
            atlases: Slab::new(salt),
            records: Column::default(),
            owners: Vec::new(),
            free_ids: Vec::new(),
            first_tag: salt,
            fields: Column::default(),
            dead_field_words: 0,
            masters: Column::default(),
            textures: Textures::default(),
            maps: ImageMaps::default(),
            feature_counts: FeatureCounts::default(),
            target_count: 0,
            srgb_count: 0,
            screen_targets: Vec::new(),
            revision: 0,
        }
    }

    #[inline]
    pub fn record(&self, id: ImageId) -> Result<&ImageRecord> {
        #[cold]
        fn unknown(id: ImageId) -> Error {
            Error::UnknownImage(format!("{id:?} was removed, or belongs to another scene"))
        }
        self.records.get(id.index()).filter(|record| record.id == id.0).ok_or_else(|| unknown(id))
    }

    pub fn entry(&self, id: AtlasId) -> Result<&AtlasEntry> {
        self.atlases.get(id.0).and_then(Option::as_ref).ok_or(Error::Stale("atlas"))
    }

    pub fn entry_mut(&mut self, id: AtlasId) -> Result<&mut AtlasEntry> {
        self.atlases.get_mut(id.0).and_then(Option::as_mut).ok_or(Error::Stale("atlas"))
    }

    pub fn atlases(&self) -> impl Iterator<Item = AtlasId> {
        self.atlases.iter().map(|(key, _)| AtlasId(key))
    }

    pub fn atlas_of(&self, id: ImageId) -> Result<AtlasId> {
        self.record(id).map(|_| AtlasId(self.atlases.key(self.owners[id.index()])))
    }

    /// A premultiplied copy of an image, with any trimmed margins.
    pub fn texels(&self, id: ImageId) -> Result<RgbaImage> {
        let record = self.record(id)?;
        let page = self.textures.get(record.texture_index()).filter(|page| !page.levels.is_empty());
        let page = page.ok_or_else(|| {
            Error::WrongKind("a target's texels are on the device alone: ask `read_target` for them".into())
        })?;
        let mut whole = RgbaImage::new(record.rect[2] as u32, record.rect[3] as u32);
        let [left, top, ..] = record.margins().map(u32::from);
        picture::copy(&page.levels[0], record.area(), &mut whole, [left, top]);
        Ok(if page.premultiplied { whole } else { picture::premultiplied(whole) })
    }

    /// Generates an atlas's mip levels, and checks that there is room for the atlas once `leaving` has gone.
    fn admit(&self, atlas: Atlas, leaving: Option<&AtlasEntry>) -> Result<Atlas> {
        let atlas = atlas.finished()?;
        let leaving_images = leaving.map_or(0, |entry| entry.images.len());
        let leaving_textures =
            leaving.map_or(0, |entry| entry.textures.len() - usize::from(entry.shared_room.is_some()));
        let images = self.records.len() - self.free_ids.len() - leaving_images + atlas.regions.len();
        Error::check_limit("images", images, limits::IMAGES)?;
        Error::check_limit("textures", self.textures.len() - leaving_textures + atlas.pages.len(), limits::TEXTURES)?;
        Ok(atlas)
    }

    /// Adds an atlas. With `share`, an atlas of one small plain page is copied into a page that it shares with others.
    pub fn add(&mut self, atlas: Atlas, share: bool) -> Result<AtlasId> {
        let atlas = self.admit(atlas, None)?;
        let id = AtlasId(self.atlases.insert(None));
        self.install(id, atlas, share, &[]);
        Ok(id)
    }

    /// Replaces an atlas. The images whose names are in both keep their ids.
    pub fn replace(&mut self, id: AtlasId, atlas: Atlas) -> Result<()> {
        let old = self.entry(id)?;
        let atlas = self.admit(atlas, Some(old))?;
        let kept: Vec<_> = atlas.names().map(|name| old.atlas.find(name).map(|index| old.images[index])).collect();
        let share = old.shared_room.is_some();
        let Uninstalled { atlas: old, images } = self.uninstall(id)?;
        for (name, image) in old.names().zip(images) {
            if atlas.find(name).is_none() {
                self.free(image);
            }
        }
        self.install(id, atlas, share, &kept);
        Ok(())
    }

    pub fn remove(&mut self, id: AtlasId) -> Result<Atlas> {
        let Uninstalled { atlas, images } = self.uninstall(id)?;
        self.atlases.remove(id.0);
        for image in images {
            self.free(image);
        }
        self.unlink_map(id);
        Ok(atlas)
    }

    /// Makes an image's id stale, and its index free for another image.
    fn free(&mut self, image: ImageId) {
        // No id matches the inverted one, because its index bits name another entry.
        self.records.edit(image.index()).id = !image.0;
        self.free_ids.push(tagged(image.index() as u32, image.0 >> abi::IMAGE_INDEX.count_ones()));
    }

    pub fn screen_targets(&self) -> impl Iterator<Item = ScreenTarget> {
        self.screen_targets
            .iter()
            .filter_map(|&atlas| Some(ScreenTarget { atlas, texture: self.entry(atlas).ok()?.textures[0] }))
    }

    /// Gives a screen target the size that it has on a screen of this size, unless it has that already.
    pub fn resize_target(&mut self, id: AtlasId, screen: [u32; 2]) -> Result<()> {
        let entry = self.entry(id)?;
        let size = picture::scaled_size(screen, entry.atlas.regions[0].unit.recip());
        let Some(page) = self.textures.get(entry.textures[0]).filter(|page| page.size != size) else { return Ok(()) };
        let mut atlas = entry.atlas.clone();
        atlas.pages = vec![Arc::new(Page { size, ..page.clone() })];
        atlas.regions[0].rect = atlas.pages[0].rect(0);
        // Replacing the target would move it to the end of the list, which callers walk as they resize.
        let order = self.screen_targets.clone();
        self.replace(id, atlas)?;
        self.screen_targets = order;
        Ok(())
    }
}
