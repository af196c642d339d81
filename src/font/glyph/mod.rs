//! Draws one glyph of a TrueType or OpenType font, from whichever table holds it.

mod colr;
mod curve;
mod dilate;
mod gradient;
mod master;
mod overlap;
mod path;
mod silhouette;
mod strike;

pub use master::{Master, MasterFrame};
pub use silhouette::Silhouette;

use crate::{Error, Filter, Result};
use glam::{Affine2, Vec2};
use image::RgbaImage;
use path::Path;
use skrifa::bitmap::BitmapFormat;
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// Only a damaged font has a line or a glyph of more ems than this.
pub const MOST_EMS: f32 = 16.0;
/// How far a grown outline may stray from the true curves, in ems.
const SPREAD_TOLERANCE: f32 = 1.0 / 4096.0;

/// Which picture of a glyph is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlyphRequest {
    pub id: u32,
    /// Texels to the em.
    pub em: u32,
    /// The fraction of the pen's x, in quarters of a texel.
    pub quarters: u8,
    /// The shape that is wanted in place of the glyph itself, for an outline or a shadow.
    pub silhouette: Option<Silhouette>,
}

impl GlyphRequest {
    fn glyph(self) -> GlyphId {
        GlyphId::new(self.id)
    }

    fn size(self) -> Size {
        Size::new(self.em as f32)
    }

    /// The translation by the fraction of the pen's x.
    pub fn shift(self) -> Affine2 {
        Affine2::from_translation(Vec2::X * f32::from(self.quarters) / 4.0)
    }

    /// The most texels that a glyph of this size may measure on a side.
    fn most_texels(self) -> f32 {
        MOST_EMS * self.em as f32
    }
}

/// A glyph's straight-alpha texels, which are white unless it has colours.
pub struct GlyphPicture {
    pub texels: RgbaImage,
    /// The offset of the picture's top left from the pen, which is on the baseline and rounded down to a whole texel.
    pub corner: Vec2,
}

impl GlyphPicture {
    /// Adds a clear border, so that filtering fades its edges. A picture that shows nothing is dropped.
    fn bordered(self) -> Option<Self> {
        self.texels.pixels().any(|texel| texel[3] != 0).then(|| {
            let mut texels = RgbaImage::new(self.texels.width() + 2, self.texels.height() + 2);
            image::imageops::replace(&mut texels, &self.texels, 1, 1);
            Self { texels, corner: self.corner - 1.0 }
        })
    }
}

/// What a glyph is drawn from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GlyphKind {
    Outline,
    /// The box that is drawn for a glyph which cannot be read.
    StandIn,
    Color,
    /// A plain bitmap, or a BMFont's image. It is pixel art, and gets no master.
    Bitmap,
    /// A BMFont's distance field.
    Distances,
}

/// The result of drawing a glyph.
pub struct DrawnGlyph {
    /// A blank glyph has no picture.
    pub picture: Option<GlyphPicture>,
    pub kind: GlyphKind,
    /// Why the picture only stands in for the one that the font has.
    pub flaw: Option<String>,
}

/// The result of drawing a glyph from one table: `None` if the table lacks it, or an error that says what is wrong.
type Attempt = std::result::Result<Option<GlyphPicture>, String>;

/// Draws a glyph or its silhouette, to be sampled with this filter.
pub fn draw(font: &FontRef<'_>, request: GlyphRequest, filter: Filter) -> Result<DrawnGlyph> {
    let drawn = draw_itself(font, request)?;
    let Some(silhouette) = request.silhouette else { return Ok(drawn) };
    let em = request.em as f32;
    let picture = match path_of(font, request, drawn.kind).filter(|_| filter == Filter::Linear) {
        Some(path) => path.picture().and_then(GlyphPicture::bordered).map(|picture| silhouette.soften(picture, em)),
        None => drawn.picture.map(|picture| silhouette.of_picture(&picture, em, filter)),
    };
    Ok(DrawnGlyph { picture, ..drawn })
}

/// Makes the master of a glyph of this kind, from its picture or path at the request's size.
pub fn master(font: &FontRef<'_>, request: GlyphRequest, kind: GlyphKind) -> Option<Master> {
    if kind == GlyphKind::Color {
        let drawn = draw(font, request, Filter::Linear).ok().filter(|drawn| drawn.kind == kind)?;
        return Master::of_picture(drawn.picture?, request.em as f32);
    }
    Master::of_path(&path_of(font, request, kind)?, request.em as f32)
}

/// The path of a glyph that is drawn from one, grown as the request's silhouette says.
fn path_of(font: &FontRef<'_>, request: GlyphRequest, kind: GlyphKind) -> Option<Path> {
    let path = match kind {
        GlyphKind::Outline => Path::of_glyph(font, request.glyph(), request.size(), request.shift()).ok()?,
        GlyphKind::StandIn => stand_in(font, request),
        GlyphKind::Color | GlyphKind::Bitmap | GlyphKind::Distances => return None,
    };
    let em = request.em as f32;
    let spread = request.silhouette.unwrap_or_default().spread(em);
    Some(if spread > 0.0 { path.dilated(spread, em * SPREAD_TOLERANCE) } else { path })
}

/// Draws a glyph from the first table that shows it. If the font has a picture that cannot be drawn, and no other, a
/// box stands in.
fn draw_itself(font: &FontRef<'_>, request: GlyphRequest) -> Result<DrawnGlyph> {
    let outline = Path::of_glyph(font, request.glyph(), request.size(), request.shift());
    if let Some(area) = outline.as_ref().ok().and_then(Path::area) {
        let texels = area.width().max(area.height()) as f32;
        if texels > request.most_texels() + 2.0 {
            let ems = texels / request.em as f32;
            return Err(Error::damaged(format!("glyph {} is damaged: it is {ems:.0} ems across", request.id)));
        }
    }
    let sources: [(GlyphKind, &dyn Fn() -> Attempt); 5] = [
        (GlyphKind::Color, &|| colr::draw(font, request)),
        (GlyphKind::Color, &|| strike::draw(font, BitmapFormat::Sbix, request)),
        (GlyphKind::Color, &|| strike::draw(font, BitmapFormat::Cbdt, request)),
        (GlyphKind::Outline, &|| outline.as_ref().map(Path::picture).map_err(String::clone)),
        (GlyphKind::Bitmap, &|| strike::draw(font, BitmapFormat::Ebdt, request)),
    ];
    let mut flaw = has_svg(font, request.glyph()).then(|| "SVG pictures are not read".to_owned());
    for (kind, source) in sources {
        match source().map(|picture| picture.and_then(GlyphPicture::bordered)) {
            Ok(None) => {}
            Ok(picture) => return Ok(DrawnGlyph { picture, kind, flaw }),
            Err(cause) => flaw = Some(cause),
        }
    }
    let picture = flaw.as_ref().and_then(|_| stand_in(font, request).picture()?.bordered());
    Ok(DrawnGlyph { picture, kind: GlyphKind::StandIn, flaw })
}

/// Whether an SVG document is the only colour picture of a glyph.
fn has_svg(font: &FontRef<'_>, glyph: GlyphId) -> bool {
    // A document may cover a range of glyphs with the space among them, and shaping turns joiners into spaces.
    font.svg().is_ok_and(|svg| svg.glyph_data(glyph).is_some())
        && font.color_glyphs().get(glyph).is_none()
        && font.charmap().map(' ') != Some(glyph)
}

/// A hollow box on the baseline, about as wide as the glyph's advance and as high as a capital.
fn stand_in(font: &FontRef<'_>, request: GlyphRequest) -> Path {
    let em = request.em as f32;
    let advance = font.glyph_metrics(request.size(), LocationRef::default()).advance_width(request.glyph());
    let width = advance.unwrap_or(0.0).clamp(0.5 * em, 2.0 * em);
    let (low, high) = (Vec2::new(0.1 * width, 0.0), Vec2::new(0.9 * width, 0.7 * em));
    let stroke = em / 16.0;
    let mut path = Path::new(request.shift());
    path.add_rectangle(low, high);
    // The hole runs the other way round.
    path.add_rectangle(Vec2::new(high.x - stroke, low.y + stroke), Vec2::new(low.x + stroke, high.y - stroke));
    path
}

/// Turns premultiplied texels into straight ones.
fn demultiply(texels: &mut RgbaImage) {
    for texel in texels.pixels_mut().filter(|texel| texel[3] != 0) {
        let alpha = u32::from(texel[3]);
        for channel in &mut texel.0[..3] {
            *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
        }
    }
}
