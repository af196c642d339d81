//! A scene's fonts, and the images of their glyphs.

use super::slab::{Key, Slab};
use super::{AtlasId, ImageId, Material, MaterialId, Scene};
use crate::font::Face;
use crate::font::layout::{Layout, Style};
use crate::{Atlas, Error, Filter, Font, Result};
use glam::Vec2;
use std::collections::HashMap;

/// Up to this many texels to the em, a glyph is drawn for each quarter of a texel, so that spacing is even.
const SMALL: f32 = 32.0;

/// A font in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FontId(Key);

#[cfg(feature = "formats")]
impl FontId {
    /// Stands in until there is a scene.
    pub(crate) const NONE: Self = Self(Key::NONE);
}

/// An image, and where its top left lies from the pen.
type Glyph = Option<(ImageId, Vec2)>;

pub struct Entry {
    font: Font,
    /// A BMFont's own, and one for each glyph that has been drawn.
    atlases: Vec<AtlasId>,
    /// By glyph, texels to the em, and quarters of a texel.
    glyphs: HashMap<[u32; 3], Glyph>,
    material: Option<MaterialId>,
    /// For sprites that show no glyph.
    blank: ImageId,
    warned: bool,
}

pub struct Fonts {
    slab: Slab<Option<Entry>>,
    default: Option<FontId>,
}

/// A text's glyphs as sprites need them.
pub struct Typeset {
    /// Each with the pivot that puts it in its place.
    pub glyphs: Vec<(ImageId, Vec2)>,
    /// World units to a texel.
    pub unit: f32,
    pub material: Option<MaterialId>,
    pub blank: ImageId,
}

impl Fonts {
    pub fn new(salt: u32) -> Self {
        Self { slab: Slab::new(salt), default: None }
    }

    pub fn get(&self, id: FontId) -> Result<&Font> {
        Ok(&self.slab.get(id.0).and_then(Option::as_ref).ok_or(Error::Stale("font"))?.font)
    }
}

impl Entry {
    fn glyph(&mut self, scene: &mut Scene, key @ [id, em, quarters]: [u32; 3]) -> Result<Glyph> {
        if let Some(&glyph) = self.glyphs.get(&key) {
            return Ok(glyph);
        }
        let glyph = match &self.font.face {
            Face::Bitmap(font) => {
                let images = scene.images(self.atlases[0])?;
                font.letters.get(&id).and_then(|letter| letter.image).map(|(index, corner)| (images[index], corner))
            }
            Face::Outline(font) => match font
                .draw(id, em as f32, quarters as f32 / 4.0)
                .map_err(|error| Error::Invalid(format!("{}: {error}", self.font.name)))?
            {
                Some((picture, corner)) => {
                    let image = scene.pack_image(Atlas::from_picture(picture)?.filter(self.font.filter))?;
                    self.atlases.push(scene.atlas_of(image)?);
                    Some((image, corner))
                }
                None => None,
            },
        };
        self.glyphs.insert(key, glyph);
        Ok(glyph)
    }

    fn typeset(&mut self, scene: &mut Scene, layout: Layout) -> Result<Typeset> {
        if let Some(character) = layout.missing.filter(|_| !std::mem::replace(&mut self.warned, true)) {
            log::warn!("{} has no glyph for {character:?}; others that it lacks are not reported", self.font.name);
        }
        let fine =
            matches!(self.font.face, Face::Outline(_)) && self.font.filter == Filter::Linear && layout.em <= SMALL;
        let mut glyphs = Vec::with_capacity(layout.glyphs.len());
        for (id, pen) in layout.glyphs {
            let quarters = if fine { (pen.x * 4.0).round() as i32 } else { pen.x.round() as i32 * 4 };
            if let Some((image, corner)) = self.glyph(scene, [id, layout.em as u32, quarters as u32 & 3])? {
                let corner = corner + Vec2::new((quarters >> 2) as f32, pen.y.round());
                glyphs.push((image, -corner / scene.image_size(image)?));
            }
        }
        Ok(Typeset { glyphs, unit: layout.unit, material: self.material, blank: self.blank })
    }
}

impl Scene {
    /// Adds a font, for [`Text`](crate::Text).
    pub fn add_font(&mut self, font: Font) -> Result<FontId> {
        let (mut atlases, mut material) = (Vec::new(), None);
        if let Face::Bitmap(bitmap) = &font.face {
            material = bitmap.distance_range.map(|range| self.add_material(Material::distance(range))).transpose()?;
            let filter = if material.is_some() { Filter::Linear } else { font.filter };
            atlases.push(self.add_atlas(bitmap.atlas.clone().filter(filter))?);
        }
        let blank = self.add_image(Atlas::from_rgba([1, 1], [0; 4])?)?;
        atlases.push(self.atlas_of(blank)?);
        let entry = Entry { font, atlases, glyphs: HashMap::new(), material, blank, warned: false };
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
        entry.material.map(|material| self.remove_material(material)).transpose()?;
        entry.atlases.into_iter().try_for_each(|atlas| self.remove_atlas(atlas).map(drop))
    }

    /// Lays a text out, and draws any of its glyphs that are new.
    pub(super) fn typeset(&mut self, id: FontId, text: &str, style: &Style) -> Result<Typeset> {
        let layout = self.fonts.get(id)?.layout(text, style)?;
        let mut entry = self.fonts.slab[id.0.index].take().ok_or(Error::Stale("font"))?;
        let typeset = entry.typeset(self, layout);
        self.fonts.slab[id.0.index] = Some(entry);
        typeset
    }
}
