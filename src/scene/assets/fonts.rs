//! A scene's fonts, and the images of their glyphs.

use super::masters::Masters;
use super::typeset::{Decoration, SpanStart, Typeset};
use crate::font::Face;
use crate::font::glyph::{DrawnGlyph, GlyphKind, GlyphPicture, GlyphRequest, MasterFrame, Silhouette};
use crate::font::layout::{Style, TextLayout};
use crate::scene::store::slab::{Slab, SlabKey};
use crate::scene::{AtlasId, ImageId, Scene};
use crate::{Atlas, Error, Filter, Font, Result};
use glam::Vec2;
use std::collections::HashMap;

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
pub struct GlyphImage {
    pub image: ImageId,
    /// The offset of the image's top left from the pen, in the image's texels.
    pub corner: Vec2,
    pub kind: GlyphKind,
}

/// Names one picture of a glyph of a font or of its fallbacks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GlyphKey {
    /// The key of the face that has the glyph.
    pub face: usize,
    pub request: GlyphRequest,
}

/// A font with the images of its glyphs.
pub struct FontEntry {
    pub font: Font,
    /// The atlas that holds the glyphs, if the font is a BMFont.
    atlas: Option<AtlasId>,
    /// The glyphs that have been drawn, each in an atlas of its own. A blank one is `None`.
    glyphs: HashMap<GlyphKey, Option<GlyphImage>>,
    /// A clear image, for a text's spare sprites.
    pub blank: ImageId,
    warned_of_missing: bool,
    warned_of_flaw: bool,
}

/// All fonts of a scene.
pub struct Fonts {
    /// An entry is `None` while it is vacant, or taken out to typeset a text.
    slab: Slab<Option<FontEntry>>,
    default: Option<FontId>,
    masters: Masters,
    /// Whether the installed fonts are every font's last fallbacks.
    uses_system: bool,
    /// The memory taken by the glyphs that were drawn since the last sweep.
    fresh_bytes: usize,
}

impl Fonts {
    pub fn new(salt: u32) -> Self {
        Self { slab: Slab::new(salt), default: None, masters: Masters::default(), uses_system: false, fresh_bytes: 0 }
    }

    pub fn layout(&self, id: FontId, text: &str, style: &Style) -> Result<TextLayout> {
        let entry = self.slab.get(id.0).and_then(Option::as_ref).ok_or(Error::Stale("font"))?;
        entry.font.layout(text, style, self.uses_system)
    }
}

impl FontEntry {
    /// Finds the image of a glyph of this font or of a fallback, and draws it first if it is new. A blank glyph
    /// has none.
    pub fn glyph(
        &mut self,
        scene: &mut Scene,
        fallback: Option<&Font>,
        request: GlyphRequest,
    ) -> Result<Option<GlyphImage>> {
        if request.silhouette == Some(Silhouette::default()) {
            // A glyph without colours is its own silhouette.
            let itself = self.glyph(scene, fallback, GlyphRequest { silhouette: None, ..request })?;
            if itself.is_none_or(|glyph| !matches!(glyph.kind, GlyphKind::Color | GlyphKind::Bitmap)) {
                return Ok(itself);
            }
        }
        let Font { face, name, .. } = fallback.unwrap_or(&self.font);
        if let (Face::Bitmap(font), None) = (face, request.silhouette) {
            let images = scene.images(self.atlas.ok_or(Error::Stale("atlas"))?)?;
            let found = font.glyphs.get(&request.id).and_then(|glyph| glyph.image);
            return Ok(found.map(|found| GlyphImage {
                image: images[found.index],
                corner: found.corner,
                kind: font.kind(),
            }));
        }
        let key = GlyphKey { face: face.key(), request };
        if let Some(&glyph) = self.glyphs.get(&key) {
            return Ok(glyph);
        }
        let DrawnGlyph { picture, kind, flaw } =
            face.draw(request, self.font.filter).map_err(|error| Error::damaged(error.at(name.to_string())))?;
        if let Some(flaw) = flaw
            && !std::mem::replace(&mut self.warned_of_flaw, true)
        {
            log::warn!("{name}: a stand-in is drawn for glyph {}: {flaw}; others like it are not reported", request.id);
        }
        scene.fonts.fresh_bytes += GLYPH_OVERHEAD;
        let glyph = picture.map(|picture| self.add_glyph(scene, face, request, picture, kind)).transpose()?;
        self.glyphs.insert(key, glyph);
        Ok(glyph)
    }

    /// Adds the picture that a face has drawn to the scene, with its master.
    fn add_glyph(
        &self,
        scene: &mut Scene,
        face: &Face,
        request: GlyphRequest,
        GlyphPicture { texels, corner }: GlyphPicture,
        kind: GlyphKind,
    ) -> Result<GlyphImage> {
        Masters::check_room(&scene.images)?;
        scene.fonts.fresh_bytes += texels.len();
        let image = scene.pack_image(Atlas::from_picture(texels)?.filter(self.font.filter).cached())?;
        if let Some(shared) = request.for_master(kind, self.font.filter) {
            let Scene { fonts, images, .. } = scene;
            let words_before = images.masters.len();
            let own = MasterFrame { em: face.em_of(request), corner: corner - request.shift().translation };
            let key = GlyphKey { face: face.key(), request: shared };
            fonts.masters.attach(images, image, own, key, || face.master(shared, kind));
            fonts.fresh_bytes += 4 * (images.masters.len() - words_before);
        }
        Ok(GlyphImage { image, corner, kind })
    }
}

impl Scene {
    /// Adds a font, for [`Text`](crate::Text).
    pub fn add_font(&mut self, mut font: Font) -> Result<FontId> {
        if let Some(bitmap) = font.fallbacks.iter().find(|fallback| matches!(fallback.face, Face::Bitmap(_))) {
            let name = &bitmap.name;
            return Err(Error::WrongKind(format!(
                "{name} is a BMFont, and only a TrueType or OpenType font can be a fallback"
            )));
        }
        let mut atlas = None;
        if let Face::Bitmap(bitmap) = &font.face {
            font.filter = if bitmap.has_distances { Filter::Linear } else { font.filter };
            atlas = Some(self.add_atlas(bitmap.atlas.clone().filter(font.filter))?);
        }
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

    /// Sets whether later texts fall back on the fonts that are installed on this computer, for characters that their
    /// own font and its [fallbacks](Font::fallback) lack. It is off at first, because it makes the picture depend on
    /// the computer. No font is looked for until a text needs one.
    pub fn use_system_fonts(&mut self, uses_system: bool) {
        self.fonts.uses_system = uses_system;
    }

    /// Removes a font and its glyphs. Texts that still show them are skipped, and counted as invalid.
    pub fn remove_font(&mut self, id: FontId) -> Result<()> {
        let entry = self.fonts.slab.remove(id.0).flatten().ok_or(Error::Stale("font"))?;
        if let Some(atlas) = entry.atlas {
            self.remove_atlas(atlas)?;
        }
        self.remove_glyphs(entry.glyphs.values().flatten().map(|glyph| glyph.image).chain([entry.blank]).collect())
    }

    /// Removes the atlas of each glyph image, unless the user has removed it already, and the masters that only those
    /// images used.
    fn remove_glyphs(&mut self, mut images: Vec<ImageId>) -> Result<()> {
        images.retain(|&image| self.images.record(image).is_ok());
        // The order decides which room is free afterwards, and must not be a hash table's.
        images.sort_unstable_by_key(|image| image.index());
        images.into_iter().try_for_each(|image| self.remove_atlas(self.atlas_of(image)?).map(drop))?;
        self.fonts.masters.sweep(&mut self.images);
        Ok(())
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
    pub(in crate::scene) fn typeset(
        &mut self,
        id: FontId,
        text: &str,
        spans: &[SpanStart],
        style: &Style,
        decoration: Decoration,
    ) -> Result<Typeset> {
        let layout = self.fonts.layout(id, text, style)?;
        if self.fonts.fresh_bytes >= BYTES_BETWEEN_SWEEPS {
            self.sweep_glyphs()?;
        }
        let mut entry = self.fonts.slab[id.0.index].take().ok_or(Error::Stale("font"))?;
        if let Some(character) = layout.missing
            && !std::mem::replace(&mut entry.warned_of_missing, true)
        {
            log::warn!("{} has no glyph for {character:?}; others that it lacks are not reported", entry.font.name);
        }
        let typeset = entry.typeset(self, &layout, spans, decoration);
        self.fonts.slab[id.0.index] = Some(entry);
        typeset
    }
}
