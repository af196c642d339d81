//! Outlines, and how much of each texel they cover.

use super::curve::{self, Curve};
use super::{GlyphPicture, overlap};
use glam::{Affine2, Vec2};
use image::RgbaImage;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use swash::zeno::{self, Command, Mask, Origin, Point};
use tiny_skia::IntRect;

/// Points are kept within this many texels of the pen, where the rasteriser's fixed-point numbers cannot overflow.
const REACH: f32 = 16_384.0;

/// Closed contours in texels from the pen, with y up as in a font. Areas of texels have y down, as in a picture.
pub struct Path {
    commands: Vec<Command>,
    /// The transform that is applied to each point as it is added.
    transform: Affine2,
}

impl Path {
    pub fn new(transform: Affine2) -> Self {
        Self { commands: Vec::new(), transform }
    }

    /// A glyph's outline, which is empty in a font without outlines.
    pub fn of_glyph(font: &FontRef<'_>, glyph: GlyphId, size: Size, transform: Affine2) -> Result<Self, String> {
        let mut path = Self::new(transform);
        let outlines = font.outline_glyphs();
        if outlines.format().is_some() {
            let outline = outlines.get(glyph).ok_or("its outline is missing or cut short")?;
            let drawn = outline.draw((size, LocationRef::default()), &mut path);
            drawn.map_err(|error| format!("its outline is damaged: {error}"))?;
        }
        Ok(path)
    }

    pub fn add_rectangle(&mut self, from: Vec2, to: Vec2) {
        self.move_to(from.x, from.y);
        self.line_to(from.x, to.y);
        self.line_to(to.x, to.y);
        self.line_to(to.x, from.y);
        self.close();
    }

    /// Draws a line to a point, or starts a contour there if none is open.
    pub fn line_or_move_to(&mut self, Vec2 { x, y }: Vec2) {
        if matches!(self.commands.last(), None | Some(Command::Close)) {
            self.move_to(x, y)
        } else {
            self.line_to(x, y)
        }
    }

    pub fn scaled(&self, factor: f32) -> Self {
        let scale = zeno::Transform::scale(factor, factor);
        let commands = self.commands.iter().map(|command| command.transform(&scale)).collect();
        Self { commands, transform: Affine2::IDENTITY }
    }

    /// The closed contours, with cubic curves replaced to within `tolerance`.
    pub fn contours(&self, tolerance: f32) -> Vec<Vec<Curve>> {
        curve::contours(&self.commands, tolerance)
    }

    /// The rectangle of texels that the path may touch, unless that is empty.
    pub fn area(&self) -> Option<IntRect> {
        let bounds = zeno::bounds(&self.commands[..], zeno::Fill::NonZero, None);
        let (low, high) = (bounds.min.floor(), bounds.max.ceil());
        IntRect::from_ltrb(low.x as i32, -high.y as i32, high.x as i32, -low.y as i32)
    }

    /// How much of each texel of an area the path covers by the non-zero rule, row by row from the top.
    pub fn coverage(&self, area: IntRect) -> Vec<u8> {
        let union = overlap::union(&self.commands);
        let mut mask = Mask::new(&union.as_ref().unwrap_or(&self.commands)[..]);
        mask.origin(Origin::BottomLeft).size(area.width(), area.height());
        let (coverage, _) = mask.offset([-area.left() as f32, area.bottom() as f32]).render();
        coverage
    }

    /// Fills the path with white. An empty path has no picture.
    pub fn picture(&self) -> Option<GlyphPicture> {
        let area = self.area()?;
        let mut texels = RgbaImage::new(area.width(), area.height());
        for (texel, alpha) in texels.as_chunks_mut::<4>().0.iter_mut().zip(self.coverage(area)) {
            *texel = [255, 255, 255, alpha];
        }
        Some(GlyphPicture { texels, corner: Vec2::new(area.left() as f32, area.top() as f32) })
    }

    fn point(&self, x: f32, y: f32) -> Point {
        let point = self.transform.transform_point2(Vec2::new(x, y));
        let point = if point.is_finite() { point.clamp(Vec2::splat(-REACH), Vec2::splat(REACH)) } else { Vec2::ZERO };
        Point::new(point.x, point.y)
    }
}

impl OutlinePen for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        self.commands.push(Command::MoveTo(self.point(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.commands.push(Command::LineTo(self.point(x, y)));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.commands.push(Command::QuadTo(self.point(cx, cy), self.point(x, y)));
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.commands.push(Command::CurveTo(self.point(cx0, cy0), self.point(cx1, cy1), self.point(x, y)));
    }

    fn close(&mut self) {
        self.commands.push(Command::Close);
    }
}

#[cfg(test)]
mod tests {
    use super::super::dilate::winding;
    use super::*;
    use swash::scale::{Render, ScaleContext, Source};

    fn polygons(polygons: &[Vec<Vec2>]) -> Path {
        let mut path = Path::new(Affine2::IDENTITY);
        for corners in polygons {
            path.move_to(corners[0].x, corners[0].y);
            corners[1..].iter().for_each(|corner| path.line_to(corner.x, corner.y));
            path.close();
        }
        path
    }

    #[test]
    fn polygons_that_cross_themselves_and_each_other_cover_what_they_enclose() {
        const SAMPLES: u32 = 48;
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..24 {
            let mut polygon = || Vec::from_iter((0..5).map(|_| Vec2::new(random.f32(), random.f32()) * 4.0));
            let shapes = Vec::from_iter((0..1 + round % 3).map(|_| polygon()));
            let coverage = polygons(&shapes).coverage(IntRect::from_xywh(0, -4, 4, 4).unwrap());
            for (texel, got) in (0..).zip(coverage) {
                let corner = Vec2::new((texel % 4) as f32, (3 - texel / 4) as f32);
                let sample = |i: u32| (Vec2::new((i % SAMPLES) as f32, (i / SAMPLES) as f32) + 0.5) / SAMPLES as f32;
                let inside = (0..SAMPLES * SAMPLES).filter(|&i| winding(&shapes, corner + sample(i)) != 0).count();
                let wanted = inside as f32 * 255.0 / (SAMPLES * SAMPLES) as f32;
                assert!((f32::from(got) - wanted).abs() < 4.0, "round {round}, texel {texel}: {got}, not {wanted}");
            }
        }
    }

    #[test]
    fn outlines_without_overlaps_are_rasterised_as_swash_does_it() {
        let (bytes, mut context) = (dejavu::sans::regular(), ScaleContext::new());
        let font = FontRef::new(bytes).unwrap();
        for em in [9.0, 16.0, 60.0] {
            let mut scaler = context.builder(swash::FontRef::from_index(bytes, 0).unwrap()).size(em).build();
            for character in '!'..='~' {
                let glyph = font.charmap().map(character).unwrap();
                let wanted = Render::new(&[Source::Outline]).render(&mut scaler, glyph.to_u32() as u16).unwrap();
                let path = Path::of_glyph(&font, glyph, Size::new(em), Affine2::IDENTITY).unwrap();
                assert!(path.coverage(path.area().unwrap()) == wanted.data, "{character} at {em}");
            }
        }
    }
}
