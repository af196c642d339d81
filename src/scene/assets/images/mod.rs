//! The scene's atlases, and the tables that the device reads them through.

mod record;
mod update;

use crate::abi::{self, ImageRecord};
use crate::atlas::faint::Faintness;
use crate::atlas::field::{OpacityField, Survey};
use crate::atlas::page::{Content, Page};
use crate::atlas::picture;
use crate::scene::assets::textures::{Lease, Textures};
use crate::scene::store::column::Column;
use crate::scene::store::feature_counts::FeatureCounts;
use crate::scene::store::slab::{Key, Slab};
use crate::{Atlas, Error, Filter, Result, limits, profile};
use bytemuck::{Pod, Zeroable};
use image::RgbaImage;
use record::page_flags;
use std::collections::HashMap;
use std::sync::Arc;

/// An image of an atlas in a scene. A sprite whose image has gone is skipped, and counted as invalid.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
pub struct ImageId(pub(in crate::scene) u32);

/// An atlas in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AtlasId(pub(in crate::scene) Key);

/// An atlas with the entries that it took in the scene's tables.
pub struct Entry {
    /// Its pages are in the texture table meanwhile.
    pub atlas: Atlas,
    pub images: Vec<ImageId>,
    /// The index of the atlas's first animation of each name.
    pub animation_indices: HashMap<String, usize>,
    textures: Vec<usize>,
    /// Where it lies, if that is in a shared page.
    lease: Option<Lease>,
    /// Words that its opacity fields take.
    field_words: usize,
    /// For each texture, the most that any of the atlas's images in it needs.
    faintness: Vec<Faintness>,
    features: u32,
}

pub struct Images {
    atlases: Slab<Option<Entry>>,
    pub records: Column<ImageRecord>,
    /// The index of each image's atlas.
    owners: Vec<u32>,
    /// Ids to hand out again, with their tags already moved on.
    free_ids: Vec<ImageId>,
    first_tag: u32,
    /// Every image's opacity field, with the words of removed ones in between.
    pub fields: Column<u32>,
    dead_field_words: usize,
    pub textures: Textures,
    pub feature_counts: FeatureCounts,
    /// How many of the atlases are targets.
    pub target_count: usize,
    /// The targets that have the screen's size.
    screen_targets: Vec<AtlasId>,
    /// Rises whenever an atlas is replaced or removed.
    pub revision: u64,
}

/// An id for this index. Tags skip zero, so that a zeroed id is never valid.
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
            textures: Textures::default(),
            feature_counts: FeatureCounts::default(),
            target_count: 0,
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

    pub fn entry(&self, id: AtlasId) -> Result<&Entry> {
        self.atlases.get(id.0).and_then(Option::as_ref).ok_or(Error::Stale("atlas"))
    }

    pub fn atlases(&self) -> impl Iterator<Item = AtlasId> {
        self.atlases.iter().map(|(key, _)| AtlasId(key))
    }

    pub fn atlas_of(&self, id: ImageId) -> Result<AtlasId> {
        self.record(id).map(|_| AtlasId(self.atlases.key(self.owners[id.index()])))
    }

    pub fn texels(&self, id: ImageId) -> Result<RgbaImage> {
        let record = self.record(id)?;
        let page = self.textures.get(record.texture_index()).filter(|page| !page.levels.is_empty());
        let page = page.ok_or_else(|| Error::WrongKind("a target's texels are on the device alone".into()))?;
        let mut whole = RgbaImage::new(record.rect[2] as u32, record.rect[3] as u32);
        let [left, top, ..] = record.margins().map(u32::from);
        picture::copy(&page.levels[0], record.area(), &mut whole, [left, top]);
        Ok(if page.premultiplied { whole } else { picture::premultiplied(whole) })
    }

    /// Readies an atlas, and checks that there is room for it once `leaving` has gone.
    fn admit(&self, atlas: Atlas, leaving: Option<&Entry>) -> Result<Atlas> {
        let atlas = atlas.finished()?;
        let own_textures = |entry: &Entry| entry.textures.len() - usize::from(entry.lease.is_some());
        let (images, textures) = leaving.map_or((0, 0), |entry| (entry.images.len(), own_textures(entry)));
        Error::check_limit(
            "images",
            self.records.len() - self.free_ids.len() - images + atlas.regions.len(),
            limits::IMAGES,
        )?;
        Error::check_limit("textures", self.textures.len() - textures + atlas.pages.len(), limits::TEXTURES)?;
        Ok(atlas)
    }

    /// With `share`, an atlas of one small plain page goes into a page with others.
    pub fn add(&mut self, atlas: Atlas, share: bool) -> Result<AtlasId> {
        let atlas = self.admit(atlas, None)?;
        let id = AtlasId(self.atlases.insert(None));
        self.install(id, atlas, share, &[]);
        Ok(id)
    }

    pub fn replace(&mut self, id: AtlasId, atlas: Atlas) -> Result<()> {
        let old = self.entry(id)?;
        let atlas = self.admit(atlas, Some(old))?;
        let kept: Vec<_> = atlas.names().map(|name| old.atlas.find(name).map(|index| old.images[index])).collect();
        let share = old.lease.is_some();
        let (old, images) = self.uninstall(id)?;
        for (name, image) in old.names().zip(images) {
            if atlas.find(name).is_none() {
                self.free(image);
            }
        }
        self.install(id, atlas, share, &kept);
        Ok(())
    }

    pub fn remove(&mut self, id: AtlasId) -> Result<Atlas> {
        let (atlas, images) = self.uninstall(id)?;
        self.atlases.remove(id.0);
        images.into_iter().for_each(|image| self.free(image));
        Ok(atlas)
    }

    /// Fills the tables for an atlas. Its images take the ids in `kept`, where there are any.
    fn install(&mut self, id: AtlasId, mut atlas: Atlas, share: bool, kept: &[Option<ImageId>]) {
        let _zone = profile::zone("add atlas");
        let (surveys, pages) = (atlas.take_surveys(), std::mem::take(&mut atlas.pages));
        let mut faintness = vec![Faintness::None; pages.len()];
        for (region, survey) in atlas.regions.iter().zip(&surveys) {
            faintness[region.page] = faintness[region.page].max(survey.faintness);
        }
        let is_fine = |page: usize| faintness[page] == Faintness::FineStorage;
        let lease = match &pages[..] {
            [page] if share && matches!(page.content, Content::Plain) => self.textures.lease(page, is_fine(0)),
            _ => None,
        };
        let textures = match lease {
            Some(lease) => vec![lease.texture],
            None => {
                pages.iter().enumerate().map(|(index, page)| self.textures.add(page.clone(), is_fine(index))).collect()
            }
        };

        let first_field = self.fields.len();
        // Cached glyphs come and go with earlier texts, so it is the groups with texts that count as faint.
        let is_faint = !atlas.is_cached && faintness.iter().any(|&need| need != Faintness::None);
        let mut features = abi::when(is_faint, abi::FEATURE_FAINT);
        let flags = abi::when(atlas.filter == Filter::Nearest, abi::TEXTURE_NEAREST)
            | abi::when(lease.is_some(), abi::TEXTURE_SHARED);
        let mut images = Vec::with_capacity(surveys.len());
        for (ordinal, (region, Survey { field, .. })) in atlas.regions.iter().zip(surveys).enumerate() {
            let image = kept.get(ordinal).copied().flatten().or_else(|| self.free_ids.pop());
            let image = image.unwrap_or_else(|| tagged(self.records.len() as u32, self.first_tag));
            let (texture, [left, top]) = (textures[region.page], lease.map_or([0, 0], |lease| lease.corner));
            let ([x, y, ..], [width, height], [before, above, ..]) = (region.rect, region.size(), region.trim);
            let record = ImageRecord {
                rect: [
                    (left + x) as f32 - f32::from(before),
                    (top + y) as f32 - f32::from(above),
                    width as f32,
                    height as f32,
                ],
                pivot: region.pivot.into(),
                texture_size: self.textures.get(texture).map_or([1; 2], |page| page.size).map(|side| side as f32),
                id: image.0,
                texture: texture as u32 | flags | region.flags | page_flags(&pages[region.page], region.rect),
                field: self.fields.len() as u32,
                field_block: field.block[0] | field.block[1] << 16,
                slices: bytemuck::cast(region.slices),
                ordinal: ordinal as u32,
                unit: region.unit,
                trim: bytemuck::cast(region.trim),
                distance_range: region.distance_range,
                pad: 0,
            };
            // A file may say that it is premultiplied, and hold colours brighter than their alpha.
            let foreign = atlas.premultiplied_elsewhere;
            features |= record.features() | abi::when(foreign, abi::FEATURE_ADDS_LIGHT);
            self.records.put(image.index(), record);
            self.set_field(image, &field);
            self.owners.resize(self.records.len(), 0);
            self.owners[image.index()] = id.0.index;
            images.push(image);
        }
        self.feature_counts.join(features);
        self.target_count += usize::from(pages[0].is_target());
        self.screen_targets.extend(matches!(pages[0].content, Content::Target { follows: true, .. }).then_some(id));
        if lease.is_some() {
            // What a lease was copied from is kept only as a size.
            atlas.pages.push(Arc::new(Page::without_texels(pages[0].size, Content::Plain)));
        }
        let field_words = self.fields.len() - first_field;
        let named = atlas.animations().iter().enumerate().rev();
        let animation_indices = named.map(|(index, animation)| (animation.name.clone(), index)).collect();
        self.atlases[id.0.index] =
            Some(Entry { atlas, images, animation_indices, textures, lease, field_words, faintness, features });
    }

    fn set_field(&mut self, image: ImageId, field: &OpacityField) {
        let record = self.records[image.index()];
        for (word, &radii) in (record.field as usize..).zip(field.radii.as_chunks::<4>().0) {
            self.fields.put(word, bytemuck::cast(radii));
        }
        let texture =
            record.texture & !abi::TEXTURE_CLEAR_BORDER | abi::when(field.clear_border, abi::TEXTURE_CLEAR_BORDER);
        self.records.put(image.index(), ImageRecord { texture, ..record });
    }

    /// Takes an atlas out of the tables, all but its images' ids.
    fn uninstall(&mut self, id: AtlasId) -> Result<(Atlas, Vec<ImageId>)> {
        let entry = self.atlases.get_mut(id.0).and_then(Option::take).ok_or(Error::Stale("atlas"))?;
        let Entry { mut atlas, images, textures, lease, field_words, features, .. } = entry;
        if let Some(lease @ Lease { corner: [x, y], .. }) = lease {
            let ([width, height], shared) = (atlas.pages[0].size, self.textures.get(lease.texture));
            let cut =
                |page: &Page| Page::new(picture::part(&page.levels[0], [x, y, width, height]), page.premultiplied);
            atlas.pages = shared.map(cut).map(Arc::new).into_iter().collect();
            self.textures.release(lease);
        } else {
            atlas.pages = textures.into_iter().filter_map(|index| self.textures.remove(index)).collect();
        }
        self.feature_counts.leave(features);
        self.target_count -= usize::from(atlas.pages.first().is_some_and(|page| page.is_target()));
        self.screen_targets.retain(|&target| target != id);
        self.revision += 1;
        self.dead_field_words += field_words;
        if self.dead_field_words * 2 > self.fields.len() {
            self.defragment_fields();
        }
        Ok((atlas, images))
    }

    fn free(&mut self, image: ImageId) {
        // No id matches this: its index bits name another entry.
        self.records.edit(image.index()).id = !image.0;
        self.free_ids.push(tagged(image.index() as u32, image.0 >> abi::IMAGE_INDEX.count_ones()));
    }

    fn defragment_fields(&mut self) {
        let old = std::mem::take(&mut self.fields);
        for entry in self.atlases.iter().filter_map(|(_, entry)| entry.as_ref()) {
            let (from, to) = (self.records[entry.images[0].index()].field, self.fields.len() as u32);
            self.fields.extend(old[from as usize..][..entry.field_words].iter().copied());
            for image in &entry.images {
                let field = &mut self.records.edit(image.index()).field;
                *field = *field - from + to;
            }
        }
        self.dead_field_words = 0;
    }

    /// The screen targets, each with its texture.
    pub fn screen_targets(&self) -> impl Iterator<Item = (AtlasId, usize)> {
        self.screen_targets.iter().filter_map(|&id| Some((id, self.entry(id).ok()?.textures[0])))
    }

    /// Gives a screen target this size, unless it has it.
    pub fn resize_target(&mut self, id: AtlasId, size: [u32; 2]) -> Result<()> {
        let entry = self.entry(id)?;
        let Some(page) = self.textures.get(entry.textures[0]).filter(|page| page.size != size) else { return Ok(()) };
        let mut atlas = entry.atlas.clone();
        atlas.pages = vec![Arc::new(Page { size, ..page.clone() })];
        atlas.regions[0].rect = atlas.pages[0].rect(0);
        // Replacing it puts it last, and callers walk the list as they resize.
        let order = self.screen_targets.clone();
        self.replace(id, atlas)?;
        self.screen_targets = order;
        Ok(())
    }
}
