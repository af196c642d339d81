//! Putting an atlas into the scene's tables of textures, images and opacity fields, and taking it out again.

use super::record::page_flags;
use super::{AtlasEntry, Images, tagged};
use crate::abi::{self, ImageRecord};
use crate::atlas::faint::Faintness;
use crate::atlas::field::OpacityField;
use crate::atlas::finish::ImageAnalysis;
use crate::atlas::page::{Content, Page};
use crate::atlas::picture;
use crate::scene::{AtlasId, ImageId};
use crate::{Atlas, Error, Filter, Result, profile};
use std::sync::Arc;

/// An atlas that has been taken out of the tables.
pub struct Uninstalled {
    /// The atlas, with its pages again.
    pub atlas: Atlas,
    /// The ids that its images had. The caller frees them, or gives them to new images.
    pub images: Vec<ImageId>,
}

impl Images {
    /// Fills the tables for an atlas. Its images take the ids in `kept`, where there are any. With `share`, an atlas of
    /// one small plain page is copied into a shared page.
    pub(super) fn install(&mut self, id: AtlasId, mut atlas: Atlas, share: bool, kept: &[Option<ImageId>]) {
        let _zone = profile::zone("add atlas");
        let analyses = atlas.take_analyses();
        let pages = std::mem::take(&mut atlas.pages);
        let mut faintness = vec![Faintness::None; pages.len()];
        for (region, analysis) in atlas.regions.iter().zip(&analyses) {
            faintness[region.page] = faintness[region.page].max(analysis.faintness);
        }
        let is_fine = |page: usize| faintness[page] == Faintness::FineStorage;
        let shared_room = match &pages[..] {
            [page] if share && matches!(page.content, Content::Plain) && !page.is_srgb => {
                self.textures.add_to_shared(page, is_fine(0))
            }
            _ => None,
        };
        let textures = match shared_room {
            Some(shared_room) => vec![shared_room.texture],
            None => {
                pages.iter().enumerate().map(|(index, page)| self.textures.add(page.clone(), is_fine(index))).collect()
            }
        };

        let first_field = self.fields.len();
        // Cached glyphs come and go with earlier texts, so it is the groups with texts that count as faint.
        let is_faint = !atlas.is_cached && faintness.iter().any(|&need| need != Faintness::None);
        // A file may say that it is premultiplied, and hold colours brighter than their alpha.
        let mut features =
            abi::when(is_faint, abi::FEATURE_FAINT) | abi::when(atlas.premultiplied_elsewhere, abi::FEATURE_ADDS_LIGHT);
        let flags = abi::when(atlas.filter == Filter::Nearest, abi::TEXTURE_NEAREST)
            | abi::when(shared_room.is_some(), abi::TEXTURE_SHARED);
        let [page_left, page_top] = shared_room.map_or([0, 0], |shared_room| shared_room.corner);
        let mut images = Vec::with_capacity(analyses.len());
        for (ordinal, (region, ImageAnalysis { field, .. })) in atlas.regions.iter().zip(analyses).enumerate() {
            let image = kept.get(ordinal).copied().flatten().unwrap_or_else(|| self.unused_id());
            let texture = textures[region.page];
            let [x, y, ..] = region.rect;
            let [width, height] = region.size();
            let [left_margin, top_margin, ..] = region.trim.map(f32::from);
            let record = ImageRecord {
                rect: [
                    (page_left + x) as f32 - left_margin,
                    (page_top + y) as f32 - top_margin,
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
                ..Default::default()
            };
            features |= record.features();
            self.records.put(image.index(), record);
            self.set_field(image, &field);
            self.owners.resize(self.records.len(), 0);
            self.owners[image.index()] = id.0.index;
            images.push(image);
        }

        self.feature_counts.join(features);
        self.target_count += usize::from(pages[0].is_target());
        self.srgb_count += usize::from(pages[0].is_srgb);
        if matches!(pages[0].content, Content::Target { follows: true, .. }) {
            self.screen_targets.push(id);
        }
        if shared_room.is_some() {
            // The texels are in the shared page now, so the atlas keeps only their size.
            atlas.pages.push(Arc::new(Page::without_texels(pages[0].size, Content::Plain)));
        }
        let field_words = self.fields.len() - first_field;
        // Going backwards leaves the first animation of each name in the map.
        let animations = atlas.animations().iter().enumerate().rev();
        let animation_indices = animations.map(|(index, animation)| (animation.name.clone(), index)).collect();
        self.atlases[id.0.index] = Some(AtlasEntry {
            atlas,
            images,
            animation_indices,
            flipbooks: Default::default(),
            textures,
            shared_room,
            field_words,
            faintness,
            features,
            map_features: 0,
        });
        self.link_maps_of(id);
    }

    /// An id for a new image, whose record must be written before the next call.
    fn unused_id(&mut self) -> ImageId {
        self.free_ids.pop().unwrap_or_else(|| tagged(self.records.len() as u32, self.first_tag))
    }

    /// Writes an image's opacity field where its record says that the field lies.
    pub(super) fn set_field(&mut self, image: ImageId, field: &OpacityField) {
        let record = self.records[image.index()];
        for (word, &radii) in (record.field as usize..).zip(field.radii.as_chunks::<4>().0) {
            self.fields.put(word, bytemuck::cast(radii));
        }
        let texture =
            record.texture & !abi::TEXTURE_CLEAR_BORDER | abi::when(field.clear_border, abi::TEXTURE_CLEAR_BORDER);
        self.records.put(image.index(), ImageRecord { texture, ..record });
    }

    /// Takes an atlas out of the tables. Its own id and those of its images stay taken.
    pub(super) fn uninstall(&mut self, id: AtlasId) -> Result<Uninstalled> {
        let entry = self.atlases.get_mut(id.0).and_then(Option::take).ok_or(Error::Stale("atlas"))?;
        let AtlasEntry { mut atlas, images, textures, shared_room, field_words, features, map_features, .. } = entry;
        if let Some(shared_room) = shared_room {
            let [x, y] = shared_room.corner;
            let [width, height] = atlas.pages[0].size;
            let copy_out = |shared: &Page| {
                Page::new(picture::part(&shared.levels[0], [x, y, width, height]), shared.premultiplied)
            };
            atlas.pages = Vec::from_iter(self.textures.get(shared_room.texture).map(copy_out).map(Arc::new));
            self.textures.release(shared_room);
        } else {
            atlas.pages = textures.into_iter().filter_map(|index| self.textures.remove(index)).collect();
        }
        self.feature_counts.leave(features);
        self.feature_counts.leave(map_features);
        self.target_count -= usize::from(atlas.pages.first().is_some_and(|page| page.is_target()));
        self.srgb_count -= usize::from(atlas.pages.first().is_some_and(|page| page.is_srgb));
        self.screen_targets.retain(|&target| target != id);
        self.revision += 1;
        self.dead_field_words += field_words;
        if self.dead_field_words * 2 > self.fields.len() {
            self.defragment_fields();
        }
        Ok(Uninstalled { atlas, images })
    }

    /// Moves the opacity fields that are in use to a new table, which the next frame uploads whole.
    fn defragment_fields(&mut self) {
        let old = std::mem::take(&mut self.fields);
        for entry in self.atlases.iter().filter_map(|(_, entry)| entry.as_ref()) {
            // The fields of one atlas lie together, starting with that of its first image.
            let from = self.records[entry.images[0].index()].field;
            let to = self.fields.len() as u32;
            self.fields.extend(old[from as usize..][..entry.field_words].iter().copied());
            for image in &entry.images {
                let field = &mut self.records.edit(image.index()).field;
                *field = *field - from + to;
            }
        }
        self.dead_field_words = 0;
    }
}
