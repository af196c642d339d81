//! The scene's atlases, and the tables that the device reads them through.

use super::column::{AnyColumn, Column};
use super::slab::{Key, Slab};
use crate::abi::{self, ImageRecord};
use crate::atlas::field::Field;
use crate::{Atlas, Error, Filter, Result, limits, profile};
use bytemuck::{Pod, Zeroable};
use image::RgbaImage;
use rayon::prelude::*;
use std::sync::Arc;

/// An image of an atlas in a scene. A sprite whose image has gone is skipped, and counted as invalid.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
pub struct ImageId(u32);

/// An atlas in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AtlasId(Key);

/// An atlas with the entries that it took in the scene's tables.
pub struct Entry {
    pub atlas: Atlas,
    pub images: Vec<ImageId>,
    textures: Vec<usize>,
    /// Words that its opacity fields take.
    field_words: usize,
}

pub struct Images {
    atlases: Slab<Option<Entry>>,
    pub records: Column<ImageRecord>,
    /// Ids to hand out again, with their tags already moved on.
    free_ids: Vec<ImageId>,
    first_tag: u32,
    /// Every image's opacity field, with the words of removed ones in between.
    pub fields: Column<u32>,
    dead_field_words: usize,
    /// By descriptor index.
    pub textures: Vec<Option<Arc<RgbaImage>>>,
    free_textures: Vec<usize>,
    /// Descriptor indices whose texture has come or gone since the last frame.
    pub changed_textures: Vec<usize>,
    /// How many atlases have an image that is part of a texture.
    pub with_parts: usize,
    /// How many atlases are filtered by nearest texel.
    pub with_nearest: usize,
}

/// An id for this index. Tags skip zero, so that a zeroed id is never valid.
fn tagged(index: u32, tag: u32) -> ImageId {
    let shift = abi::IMAGE_INDEX.count_ones();
    ImageId(index | (tag % (u32::MAX >> shift) + 1) << shift)
}

impl ImageId {
    #[inline]
    fn index(self) -> usize {
        (self.0 & abi::IMAGE_INDEX) as usize
    }
}

impl Images {
    pub fn new(salt: u32) -> Self {
        Self {
            atlases: Slab::new(salt),
            records: Column::default(),
            free_ids: Vec::new(),
            first_tag: salt,
            fields: Column::default(),
            dead_field_words: 0,
            textures: Vec::new(),
            free_textures: Vec::new(),
            changed_textures: Vec::new(),
            with_parts: 0,
            with_nearest: 0,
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

    pub fn atlas_of(&self, id: ImageId) -> Result<AtlasId> {
        let texture = (self.record(id)?.texture & abi::TEXTURE_INDEX) as usize;
        let mut atlases = self.atlases.iter();
        let found = atlases.find(|(_, entry)| entry.as_ref().is_some_and(|entry| entry.textures.contains(&texture)));
        found.map(|(key, _)| AtlasId(key)).ok_or(Error::Stale("atlas"))
    }

    pub fn texels(&self, id: ImageId) -> Result<RgbaImage> {
        let record = self.record(id)?;
        let page =
            self.textures[(record.texture & abi::TEXTURE_INDEX) as usize].as_deref().ok_or(Error::Stale("atlas"))?;
        let [left, top, width, height] = record.rect.map(|value| value as u32);
        Ok(image::imageops::crop_imm(page, left, top, width, height).to_image())
    }

    pub fn add(&mut self, atlas: Atlas) -> Result<AtlasId> {
        let _zone = profile::zone("add atlas");
        Error::check_limit("images", self.records.len() - self.free_ids.len() + atlas.regions.len(), limits::IMAGES)?;
        Error::check_limit(
            "textures",
            self.textures.len() - self.free_textures.len() + atlas.pages.len(),
            limits::TEXTURES,
        )?;
        let textures: Vec<_> = atlas.pages.iter().map(|page| self.add_texture(page)).collect();
        let fields: Vec<_> =
            atlas.regions.par_iter().map(|region| Field::new(&atlas.pages[region.page], region.rect)).collect();

        let first_field = self.fields.len();
        let nearest = if atlas.filter == Filter::Nearest { abi::TEXTURE_NEAREST } else { 0 };
        let mut images = Vec::with_capacity(fields.len());
        for (region, field) in atlas.regions.iter().zip(fields) {
            let id = self.free_ids.pop().unwrap_or_else(|| tagged(self.records.len() as u32, self.first_tag));
            let page = &atlas.pages[region.page];
            let record = ImageRecord {
                rect: region.rect.map(|value| value as f32),
                pivot: region.pivot.into(),
                texture_size: [page.width() as f32, page.height() as f32],
                id: id.0,
                texture: textures[region.page] as u32
                    | nearest
                    | if field.clear_border { abi::TEXTURE_CLEAR_BORDER } else { 0 },
                field: self.fields.len() as u32,
                field_block: field.block[0] | field.block[1] << 16,
            };
            self.records.put(id.index(), record);
            self.fields.extend(field.radii.as_chunks::<4>().0.iter().map(|&radii| bytemuck::cast::<_, u32>(radii)));
            images.push(id);
        }
        let field_words = self.fields.len() - first_field;
        self.with_parts += usize::from(atlas.has_parts());
        self.with_nearest += usize::from(atlas.filter == Filter::Nearest);
        Ok(AtlasId(self.atlases.insert(Some(Entry { atlas, images, textures, field_words }))))
    }

    fn add_texture(&mut self, page: &Arc<RgbaImage>) -> usize {
        let index = self.free_textures.pop().unwrap_or_else(|| {
            self.textures.push(None);
            self.textures.len() - 1
        });
        self.set_texture(index, Some(page.clone()));
        index
    }

    fn set_texture(&mut self, index: usize, page: Option<Arc<RgbaImage>>) {
        self.textures[index] = page;
        self.changed_textures.push(index);
        // Keeps the list short for a scene that is edited and never drawn.
        if self.changed_textures.len() > 2 * self.textures.len() {
            self.unsync_textures();
        }
    }

    pub fn remove(&mut self, id: AtlasId) -> Result<Atlas> {
        let entry = self.atlases.remove(id.0).flatten().ok_or(Error::Stale("atlas"))?;
        for &index in &entry.textures {
            self.set_texture(index, None);
            self.free_textures.push(index);
        }
        for image in &entry.images {
            // No id matches this: its index bits name another entry.
            self.records.edit(image.index()).id = !image.0;
            self.free_ids.push(tagged(image.index() as u32, image.0 >> abi::IMAGE_INDEX.count_ones()));
        }
        self.with_parts -= usize::from(entry.atlas.has_parts());
        self.with_nearest -= usize::from(entry.atlas.filter == Filter::Nearest);
        self.dead_field_words += entry.field_words;
        if self.dead_field_words * 2 > self.fields.len() {
            self.squeeze_fields();
        }
        Ok(entry.atlas)
    }

    fn squeeze_fields(&mut self) {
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

    fn unsync_textures(&mut self) {
        self.changed_textures.clear();
        self.changed_textures.extend(0..self.textures.len());
    }

    /// Declares that the device has none of it.
    pub fn unsync(&mut self) {
        self.records.words().dirty.truncate(0);
        self.fields.words().dirty.truncate(0);
        self.unsync_textures();
    }
}
