//! A scene's fonts, and the images of their glyphs.

use crate::font::Face;
use crate::font::glyph::{Drawn, Picture, Request};
use crate::font::layout::{Layout, Style};
use crate::scene::store::slab::{Key, Slab};
use crate::scene::{AtlasId, ImageId, Scene};
use crate::{Atlas, Error, Filter, Font, Result};
use glam::Vec2;
use std::collections::HashMap;

/// Up to this many texels to the em, a glyph is drawn for each quarter of a texel, so that spacing is even.
const SMALL: u32 = 32;
/// Whenever this many bytes of glyphs have been drawn, those that no sprite shows are freed. Drawing that many takes
/// longer than looking through millions of sprites.
const BYTES_BETWEEN_SWEEPS: usize = 8 << 20;
/// About what a glyph takes beside its texels: its opacity field, its record and its atlas.
const GLYPH_OVERHEAD: usize = 2048;

/// A font in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FontId(pub(in crate::scene) Key);

#[cfg(feature = "formats")]
impl FontId {
    /// Stands in until there is a scene.
    pub(crate) const NONE: Self = Self(Key::NONE);
}

#[derive(Clone, Copy)]
struct Glyph {
    image: ImageId,
    /// Where its top left lies from the pen, in its own texels.
    corner: Vec2,
}

pub struct Entry {
    font: Font,
    /// A BMFont's glyphs.
    atlas: Option<AtlasId>,
    /// The glyphs that have been drawn of an outline font, each in an atlas of its own. A blank one is `None`.
    glyphs: HashMap<Request, Option<Glyph>>,
    /// For sprites that show no glyph.
    blank: ImageId,
    warned_of_missing: bool,
    warned_of_flaw: bool,
}

pub struct Fonts {
    slab: Slab<Option<Entry>>,
    default: Option<FontId>,
    /// What the glyphs take that were drawn since the last sweep.
    fresh_bytes: usize,
}

/// A text's glyphs as sprites need them.
pub struct Typeset {
    /// Each with the pivot that puts it in its place.
    pub glyphs: Vec<(ImageId, Vec2)>,
    /// World units to a texel.
    pub unit: f32,
    pub blank: ImageId,
}

/// The size at which glyphs are drawn for a text of `em` texels to the em. A glyph's memory grows with the square of
/// its size, so large texts share twelve sizes, and are scaled down from the next of those.
fn shared_size(em: u32) -> u32 {
    match em {
        ..=64 => em,
        65..=128 => em.next_multiple_of(8),
        _ => em.next_multiple_of(32),
    }
}

impl Fonts {
    pub fn new(salt: u32) -> Self {
        Self { slab: Slab::new(salt), default: None, fresh_bytes: 0 }
    }

    pub fn get(&self, id: FontId) -> Result<&Font> {
        Ok(&self.slab.get(id.0).and_then(Option::as_ref).ok_or(Error::Stale("font"))?.font)
    }
}

impl Entry {
    /// Draws the glyph if it is new.
    fn glyph(&mut self, scene: &mut Scene, request: Request) -> Result<Option<Glyph>> {
        let font = match &self.font.face {
            Face::Outline(font) => font,
            Face::Bitmap(font) => {
                let images = scene.images(self.atlas.ok_or(Error::Stale("atlas"))?)?;
                let found = font.letters.get(&request.id).and_then(|letter| letter.image);
                return Ok(found.map(|(index, corner)| Glyph { image: images[index], corner }));
            }
        };
        if let Some(&glyph) = self.glyphs.get(&request) {
            return Ok(glyph);
        }
        let name = &self.font.name;
        let Drawn { picture, flaw } = font.draw(request).map_err(|error| Error::damaged(format!("{name}: {error}")))?;
        if let Some(flaw) = flaw.filter(|_| !std::mem::replace(&mut self.warned_of_flaw, true)) {
            log::warn!("{name}: a stand-in is drawn for glyph {}: {flaw}; others like it are not reported", request.id);
        }
        scene.fonts.fresh_bytes += GLYPH_OVERHEAD + picture.as_ref().map_or(0, |picture| picture.texels.len());
        let add = |Picture { texels, corner }| {
            let image = scene.pack_image(Atlas::from_picture(texels)?.filter(self.font.filter).cached())?;
            Result::<_>::Ok(Glyph { image, corner })
        };
        let glyph = picture.map(add).transpose()?;
        self.glyphs.insert(request, glyph);
        Ok(glyph)
    }

    fn typeset(&mut self, scene: &mut Scene, layout: Layout) -> Result<Typeset> {
        if let Some(character) = layout.missing.filter(|_| !std::mem::replace(&mut self.warned_of_missing, true)) {
            log::warn!("{} has no glyph for {character:?}; others that it lacks are not reported", self.font.name);
        }
        let smooth = matches!(self.font.face, Face::Outline(_)) && self.font.filter == Filter::Linear;
        let em = if smooth { shared_size(layout.em as u32) } else { layout.em as u32 };
        // The pictures' texels to one of the layout's.
        let oversampling = if smooth { em as f32 / layout.em } else { 1.0 };
        let mut glyphs = Vec::with_capacity(layout.glyphs.len());
        for (id, pen) in layout.glyphs {
            let quarters = if smooth && em <= SMALL { (pen.x * 4.0).round() as i32 } else { pen.x.round() as i32 * 4 };
            if let Some(glyph) = self.glyph(scene, Request { id, em, quarters: (quarters & 3) as u8 })? {
                let corner = glyph.corner + Vec2::new((quarters >> 2) as f32, pen.y.round()) * oversampling;
                glyphs.push((glyph.image, -corner / scene.image_size(glyph.image)?));
            }
        }
        Ok(Typeset { glyphs, unit: layout.unit / oversampling, blank: self.blank })
    }
}

impl Scene {
    /// Adds a font, for [`Text`](crate::Text).
    pub fn add_font(&mut self, font: Font) -> Result<FontId> {
        let atlas = match &font.face {
            Face::Bitmap(bitmap) => {
                let filter = if bitmap.has_distances { Filter::Linear } else { font.filter };
                Some(self.add_atlas(bitmap.atlas.clone().filter(filter))?)
            }
            Face::Outline(_) => None,
        };
        let blank = self.add_image(Atlas::from_rgba([1, 1], [0; 4])?)?;
        let entry =
            Entry { font, atlas, glyphs: HashMap::new(), blank, warned_of_missing: false, warned_of_flaw: false };
        Ok(FontId(self.fonts.slab.insert(Some(entry))))
    }

    /// The built-in font, which is added on first use.
    pub fn default_font(&mut self) -> Result<FontId> {
        match self.fonts.default.filter(|id| self.fonts.slab.get(id.0).is_some()) {
            Some(id) => Ok(id),
            None => self.add_font(Font::default()).inspect(|&id| self.fonts.default = Some(id)),
        }
    }

    /// Removes a font and its glyphs. Texts that still show them are skipped, and counted as invalid.
    pub fn remove_font(&mut self, id: FontId) -> Result<()> {
        let entry = self.fonts.slab.remove(id.0).flatten().ok_or(Error::Stale("font"))?;
        entry.atlas.map(|atlas| self.remove_atlas(atlas)).transpose()?;
        self.remove_glyphs(entry.glyphs.values().flatten().map(|glyph| glyph.image).chain([entry.blank]).collect())
    }

    /// Removes the atlas of each image, unless the user has.
    fn remove_glyphs(&mut self, mut images: Vec<ImageId>) -> Result<()> {
        images.retain(|&image| self.images.record(image).is_ok());
        // The order decides which room is free afterwards, and must not be a hash table's.
        images.sort_unstable_by_key(|image| image.index());
        images.into_iter().try_for_each(|image| self.remove_atlas(self.atlas_of(image)?).map(drop))
    }

    /// Frees the drawn glyphs that no sprite has, be it hidden or a copy outside any text.
    fn sweep_glyphs(&mut self) -> Result<()> {
        let mut used = vec![false; self.images.records.len()];
        for (_, group) in self.groups.slab.iter() {
            let images = group.columns.images.iter().enumerate().filter(|&(slot, _)| group.columns.is_alive(slot));
            for (_, image) in images {
                if let Some(mark) = used.get_mut(image.index()) {
                    *mark = true;
                }
            }
        }
        let mut unused = Vec::new();
        for index in 0..self.fonts.slab.extent() as u32 {
            let Some(entry) = &mut self.fonts.slab[index] else { continue };
            let swept = entry.glyphs.extract_if(|_, glyph| glyph.is_none_or(|glyph| !used[glyph.image.index()]));
            unused.extend(swept.filter_map(|(_, glyph)| Some(glyph?.image)));
        }
        self.fonts.fresh_bytes = 0;
        self.remove_glyphs(unused)
    }

    /// Lays a text out, and draws any of its glyphs that are new.
    pub(in crate::scene) fn typeset(&mut self, id: FontId, text: &str, style: &Style) -> Result<Typeset> {
        let layout = self.fonts.get(id)?.layout(text, style)?;
        if self.fonts.fresh_bytes >= BYTES_BETWEEN_SWEEPS {
            self.sweep_glyphs()?;
        }
        let mut entry = self.fonts.slab[id.0.index].take().ok_or(Error::Stale("font"))?;
        let typeset = entry.typeset(self, layout);
        self.fonts.slab[id.0.index] = Some(entry);
        typeset
    }
}
