//! A scene's fonts, and the images of their glyphs.

use crate::font::Face;
use crate::font::glyph::{DrawnGlyph, GlyphPicture, GlyphRequest};
use crate::font::layout::{PlacedGlyph, Style, TextLayout};
use crate::scene::store::slab::{Slab, SlabKey};
use crate::scene::{AtlasId, ImageId, Scene};
use crate::{Atlas, Error, Filter, Font, Result};
use glam::Vec2;
use std::collections::HashMap;

/// Up to this many texels to the em, a glyph is drawn for each quarter of a texel, so that spacing is even.
const SUBPIXEL_EM: u32 = 32;
/// Whenever this many bytes of glyphs have been drawn, the glyphs that no sprite shows are freed. Drawing that many
/// takes longer than looking through millions of sprites.
const BYTES_BETWEEN_SWEEPS: usize = 8 << 20;
/// About what a glyph takes beside its texels: its opacity field, its record and its atlas.
const GLYPH_OVERHEAD: usize = 2048;

/// The handle of a font, from [`Scene::add_font`] or [`Scene::default_font`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FontId(pub(in crate::scene) SlabKey);

#[cfg(feature = "formats")]
impl FontId {
    /// A placeholder for a font that has not been added to a scene yet.
    pub(crate) const NONE: Self = Self(SlabKey::NONE);
}

/// The image that a glyph was drawn into.
#[derive(Clone, Copy)]
struct GlyphImage {
    image: ImageId,
    /// The offset of the image's top left from the pen, in the image's texels.
    corner: Vec2,
}

/// A font with the images of its glyphs.
pub struct FontEntry {
    font: Font,
    /// The atlas that holds the glyphs, if the font is a BMFont.
    atlas: Option<AtlasId>,
    /// The glyphs that have been drawn of an outline font, each in an atlas of its own. A blank one is `None`.
    glyphs: HashMap<GlyphRequest, Option<GlyphImage>>,
    /// A clear image, for a text's spare sprites.
    blank: ImageId,
    warned_of_missing: bool,
    warned_of_flaw: bool,
}

/// All fonts of a scene.
pub struct Fonts {
    /// An entry is `None` while it is vacant, or taken out to typeset a text.
    slab: Slab<Option<FontEntry>>,
    default: Option<FontId>,
    /// The memory taken by the glyphs that were drawn since the last sweep.
    fresh_bytes: usize,
}

/// The fields in which the sprites of one text differ.
#[derive(Clone, Copy)]
pub struct GlyphSprite {
    pub image: ImageId,
    /// The pivot that puts the glyph in its place, relative to the text's position.
    pub pivot: Vec2,
}

/// A text that has been laid out, in the form that its sprites need.
pub struct Typeset {
    pub glyphs: Vec<GlyphSprite>,
    /// The size of one texel of the glyphs, in world units.
    pub unit: f32,
    /// A clear image, for the text's spare sprites.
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

impl FontEntry {
    /// Finds a glyph's image, and draws the glyph first if it is new. A blank glyph has no image.
    fn glyph(&mut self, scene: &mut Scene, request: GlyphRequest) -> Result<Option<GlyphImage>> {
        let font = match &self.font.face {
            Face::Outline(font) => font,
            Face::Bitmap(font) => {
                let images = scene.images(self.atlas.ok_or(Error::Stale("atlas"))?)?;
                let found = font.glyphs.get(&request.id).and_then(|glyph| glyph.image);
                return Ok(found.map(|stored| GlyphImage { image: images[stored.index], corner: stored.corner }));
            }
        };
        if let Some(&glyph) = self.glyphs.get(&request) {
            return Ok(glyph);
        }
        let name = &self.font.name;
        let DrawnGlyph { picture, flaw } =
            font.draw(request).map_err(|error| Error::damaged(error.at(name.to_string())))?;
        if let Some(flaw) = flaw
            && !self.warned_of_flaw
        {
            self.warned_of_flaw = true;
            log::warn!("{name}: a stand-in is drawn for glyph {}: {flaw}; others like it are not reported", request.id);
        }
        scene.fonts.fresh_bytes += GLYPH_OVERHEAD + picture.as_ref().map_or(0, |picture| picture.texels.len());
        let add = |GlyphPicture { texels, corner }| {
            let image = scene.pack_image(Atlas::from_picture(texels)?.filter(self.font.filter).cached())?;
            Result::<_>::Ok(GlyphImage { image, corner })
        };
        let glyph = picture.map(add).transpose()?;
        self.glyphs.insert(request, glyph);
        Ok(glyph)
    }

    fn typeset(&mut self, scene: &mut Scene, layout: TextLayout) -> Result<Typeset> {
        if let Some(character) = layout.missing
            && !self.warned_of_missing
        {
            self.warned_of_missing = true;
            log::warn!("{} has no glyph for {character:?}; others that it lacks are not reported", self.font.name);
        }
        let smooth = matches!(self.font.face, Face::Outline(_)) && self.font.filter == Filter::Linear;
        let em = if smooth { shared_size(layout.em as u32) } else { layout.em as u32 };
        // This many texels of a glyph's picture span one texel of the layout.
        let oversampling = if smooth { em as f32 / layout.em } else { 1.0 };
        let mut glyphs = Vec::with_capacity(layout.glyphs.len());
        for PlacedGlyph { id, pen } in layout.glyphs {
            // The pen's x is rounded to quarter texels for small smooth glyphs, and otherwise to whole texels.
            let quarters =
                if smooth && em <= SUBPIXEL_EM { (pen.x * 4.0).round() as i32 } else { pen.x.round() as i32 * 4 };
            if let Some(glyph) = self.glyph(scene, GlyphRequest { id, em, quarters: (quarters & 3) as u8 })? {
                let corner = glyph.corner + Vec2::new((quarters >> 2) as f32, pen.y.round()) * oversampling;
                glyphs.push(GlyphSprite { image: glyph.image, pivot: -corner / scene.image_size(glyph.image)? });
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
            FontEntry { font, atlas, glyphs: HashMap::new(), blank, warned_of_missing: false, warned_of_flaw: false };
        Ok(FontId(self.fonts.slab.insert(Some(entry))))
    }

    /// The built-in font, which is added on first use.
    pub fn default_font(&mut self) -> Result<FontId> {
        if let Some(id) = self.fonts.default
            && self.fonts.slab.get(id.0).is_some()
        {
            return Ok(id);
        }
        let id = self.add_font(Font::default())?;
        self.fonts.default = Some(id);
        Ok(id)
    }

    /// Removes a font and its glyphs. Texts that still show them are skipped, and counted as invalid.
    pub fn remove_font(&mut self, id: FontId) -> Result<()> {
        let entry = self.fonts.slab.remove(id.0).flatten().ok_or(Error::Stale("font"))?;
        if let Some(atlas) = entry.atlas {
            self.remove_atlas(atlas)?;
        }
        self.remove_glyphs(entry.glyphs.values().flatten().map(|glyph| glyph.image).chain([entry.blank]).collect())
    }

    /// Removes the atlas of each glyph image, unless the user has removed it already.
    fn remove_glyphs(&mut self, mut images: Vec<ImageId>) -> Result<()> {
        images.retain(|&image| self.images.record(image).is_ok());
        // The order decides which room is free afterwards, and must not be a hash table's.
        images.sort_unstable_by_key(|image| image.index());
        images.into_iter().try_for_each(|image| self.remove_atlas(self.atlas_of(image)?).map(drop))
    }

    /// Frees the drawn glyphs whose images no sprite has. Hidden sprites count, and so do sprites outside any text.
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
