//! Glyphs of a COLR table, version 0 or 1. Skrifa walks a glyph's paints, and tiny-skia composites them.

use super::gradient::Gradient;
use super::path::Path;
use super::{Attempt, GlyphPicture, GlyphRequest, demultiply};
use glam::{Affine2, Vec2};
use image::RgbaImage;
use skrifa::color::{Brush, Color, ColorPainter, CompositeMode, Transform};
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::raw::types::BoundingBox;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{BlendMode, IntRect, Pixmap, PixmapPaint};

/// Only a damaged glyph has more paint operations than this.
const MOST_OPS: usize = 1 << 16;
/// The most texels that all of a glyph's operations may visit, which bounds the time to draw it.
const MOST_VISITS: u64 = 1 << 28;
/// The most texels that a glyph's open layers and clips may hold at once, which bounds the memory to draw it.
const MOST_HELD: u64 = 1 << 25;

/// One operation of painting a glyph. An area of `None` is empty.
enum PaintOp {
    /// Without a path, the clip covers all of its area.
    PushClip {
        path: Option<Path>,
        area: Option<IntRect>,
    },
    PopClip,
    Fill {
        gradient: Gradient,
        brush_from_texels: Affine2,
    },
    PushLayer,
    PopLayer(BlendMode),
}

/// Records a glyph's operations, because the size of its picture is known only after the last one.
struct PaintRecorder<'a> {
    font: &'a FontRef<'a>,
    palette: &'a [Color],
    /// The transform from the current paint's space to texels, with y up.
    transform: Affine2,
    outer_transforms: Vec<Affine2>,
    /// The area of each open clip, within those before it.
    clips: Vec<Option<IntRect>>,
    /// The area of a fill that nothing clips.
    em_square: Option<IntRect>,
    /// The bounds of all fills so far.
    painted: Option<IntRect>,
    ops: Vec<PaintOp>,
    flaw: Option<String>,
}

impl PaintRecorder<'_> {
    fn record(&mut self, op: PaintOp) {
        if self.ops.len() < MOST_OPS {
            self.ops.push(op);
        } else {
            self.flaw.get_or_insert_with(|| format!("it has over {MOST_OPS} paints"));
        }
    }

    fn push_clip(&mut self, path: Option<Path>, own_area: Option<IntRect>) {
        let area = match self.clips.last() {
            Some(outer) => outer.zip(own_area).and_then(|(outer, own)| outer.intersect(&own)),
            None => own_area,
        };
        self.clips.push(area);
        self.record(PaintOp::PushClip { path, area });
    }
}

impl ColorPainter for PaintRecorder<'_> {
    fn push_transform(&mut self, Transform { xx, yx, xy, yy, dx, dy }: Transform) {
        self.outer_transforms.push(self.transform);
        self.transform *= Affine2::from_cols_array(&[xx, yx, xy, yy, dx, dy]);
    }

    fn pop_transform(&mut self) {
        self.transform = self.outer_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        let path = Path::of_glyph(self.font, glyph, Size::unscaled(), self.transform);
        let path = path.map_err(|cause| self.flaw = Some(format!("its layer is glyph {}: {cause}", glyph.to_u32())));
        let area = path.as_ref().ok().and_then(Path::area);
        self.push_clip(path.ok(), area);
    }

    fn push_clip_box(&mut self, bounds: BoundingBox<f32>) {
        let mut path = Path::new(self.transform);
        path.add_rectangle(Vec2::new(bounds.x_min, bounds.y_min), Vec2::new(bounds.x_max, bounds.y_max));
        // An upright box keeps whole texels, or it would fade the edges of the outlines that touch it a second time.
        let turned = self.transform.x_axis.y != 0.0 || self.transform.y_axis.x != 0.0;
        let area = path.area();
        self.push_clip(turned.then_some(path), area);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
        self.record(PaintOp::PopClip);
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let unclipped = self.clips.is_empty();
        if unclipped {
            self.push_clip(None, self.em_square);
        }
        if let Some(&Some(area)) = self.clips.last() {
            let all = self.painted.unwrap_or(area);
            let (left, top) = (all.left().min(area.left()), all.top().min(area.top()));
            self.painted =
                IntRect::from_ltrb(left, top, all.right().max(area.right()), all.bottom().max(area.bottom()));
            let gradient = Gradient::new(&brush, self.palette);
            self.record(PaintOp::Fill { gradient, brush_from_texels: self.transform.inverse() });
        }
        if unclipped {
            self.pop_clip();
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.record(PaintOp::PushLayer);
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        self.record(PaintOp::PopLayer(blend_mode(mode)));
    }
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    match mode {
        CompositeMode::Clear => BlendMode::Clear,
        CompositeMode::Src => BlendMode::Source,
        CompositeMode::Dest => BlendMode::Destination,
        CompositeMode::DestOver => BlendMode::DestinationOver,
        CompositeMode::SrcIn => BlendMode::SourceIn,
        CompositeMode::DestIn => BlendMode::DestinationIn,
        CompositeMode::SrcOut => BlendMode::SourceOut,
        CompositeMode::DestOut => BlendMode::DestinationOut,
        CompositeMode::SrcAtop => BlendMode::SourceAtop,
        CompositeMode::DestAtop => BlendMode::DestinationAtop,
        CompositeMode::Xor => BlendMode::Xor,
        CompositeMode::Plus => BlendMode::Plus,
        CompositeMode::Screen => BlendMode::Screen,
        CompositeMode::Overlay => BlendMode::Overlay,
        CompositeMode::Darken => BlendMode::Darken,
        CompositeMode::Lighten => BlendMode::Lighten,
        CompositeMode::ColorDodge => BlendMode::ColorDodge,
        CompositeMode::ColorBurn => BlendMode::ColorBurn,
        CompositeMode::HardLight => BlendMode::HardLight,
        CompositeMode::SoftLight => BlendMode::SoftLight,
        CompositeMode::Difference => BlendMode::Difference,
        CompositeMode::Exclusion => BlendMode::Exclusion,
        CompositeMode::Multiply => BlendMode::Multiply,
        CompositeMode::HslHue => BlendMode::Hue,
        CompositeMode::HslSaturation => BlendMode::Saturation,
        CompositeMode::HslColor => BlendMode::Color,
        CompositeMode::HslLuminosity => BlendMode::Luminosity,
        _ => BlendMode::SourceOver,
    }
}

/// How much of each texel of an area the open clips let through.
struct ClipMask {
    area: IntRect,
    coverage: Vec<u8>,
}

/// Each texel of an area, row by row.
fn texels_of(area: IntRect) -> impl Iterator<Item = [i32; 2]> {
    (area.top()..area.bottom()).flat_map(move |y| (area.left()..area.right()).map(move |x| [x, y]))
}

fn texel_count(area: IntRect) -> u64 {
    u64::from(area.width()) * u64::from(area.height())
}

impl ClipMask {
    /// Intersects a path, or else all of `area`, with an outer clip. `area` must lie within the outer clip's area.
    fn new(path: Option<&Path>, area: IntRect, outer: Option<&Self>) -> Self {
        let mut coverage = path.map_or_else(|| vec![255; texel_count(area) as usize], |path| path.coverage(area));
        if let Some(outer) = outer {
            for (own, [x, y]) in coverage.iter_mut().zip(texels_of(area)) {
                let index = (y - outer.area.top()) * outer.area.width() as i32 + x - outer.area.left();
                *own = ((u32::from(*own) * u32::from(outer.coverage[index as usize]) + 127) / 255) as u8;
            }
        }
        Self { area, coverage }
    }

    /// Fills the clip's area with a gradient, weighted by the coverage.
    fn filled(&self, gradient: &Gradient, brush_from_texels: Affine2) -> Option<Pixmap> {
        let mut pixmap = Pixmap::new(self.area.width(), self.area.height())?;
        let texels = pixmap.data_mut().as_chunks_mut::<4>().0.iter_mut().zip(texels_of(self.area));
        for ((texel, [x, y]), &coverage) in texels.zip(&self.coverage).filter(|&(_, &coverage)| coverage != 0) {
            let center = Vec2::new(x as f32 + 0.5, -(y as f32 + 0.5));
            let color = gradient.color_at(brush_from_texels.transform_point2(center)) * f32::from(coverage);
            *texel = color.to_array().map(|channel| (channel + 0.5) as u8);
        }
        Some(pixmap)
    }
}

/// Runs the operations within the area `canvas`. It returns `None` if that would take too much time or memory.
fn paint(ops: &[PaintOp], canvas: IntRect) -> Option<Pixmap> {
    let new_layer = || Pixmap::new(canvas.width(), canvas.height());
    let mut layers = vec![new_layer()?];
    let mut clips = Vec::<Option<ClipMask>>::new();
    let mut visits = 0;
    let unmoved = tiny_skia::Transform::identity();
    for op in ops {
        if visits > MOST_VISITS || (layers.len() + clips.len()) as u64 * texel_count(canvas) > MOST_HELD {
            return None;
        }
        let clip = clips.last().and_then(Option::as_ref);
        match op {
            PaintOp::PushClip { path, area } => {
                let area = area.and_then(|area| area.intersect(&canvas));
                visits += area.map_or(0, texel_count);
                clips.push(area.map(|area| ClipMask::new(path.as_ref(), area, clip)));
            }
            PaintOp::PopClip => _ = clips.pop(),
            PaintOp::Fill { gradient, brush_from_texels } => {
                let clip = clip?;
                visits += texel_count(clip.area);
                let (x, y) = (clip.area.left() - canvas.left(), clip.area.top() - canvas.top());
                let fill = clip.filled(gradient, *brush_from_texels)?;
                layers.last_mut()?.draw_pixmap(x, y, fill.as_ref(), &PixmapPaint::default(), unmoved, None);
            }
            PaintOp::PushLayer => layers.push(new_layer()?),
            &PaintOp::PopLayer(blend_mode) => {
                visits += texel_count(canvas);
                let layer = layers.pop()?;
                let blending = PixmapPaint { blend_mode, ..PixmapPaint::default() };
                layers.last_mut()?.draw_pixmap(0, 0, layer.as_ref(), &blending, unmoved, None);
            }
        }
    }
    layers.pop()
}

/// Draws a glyph in the colours of the font's first palette.
pub fn draw(font: &FontRef<'_>, request: GlyphRequest) -> Attempt {
    let Some(glyph) = font.color_glyphs().get(request.glyph()) else { return Ok(None) };
    let scale = request.size().linear_scale(font.head().map_or(0, |head| head.units_per_em()));
    let palettes = font.color_palettes();
    let palette = palettes.get(0);
    let mut recorder = PaintRecorder {
        font,
        palette: palette.as_ref().map_or(&[], |palette| palette.colors()),
        transform: request.shift() * Affine2::from_scale(Vec2::splat(scale)),
        outer_transforms: Vec::new(),
        clips: Vec::new(),
        em_square: IntRect::from_xywh(0, -(request.em as i32), request.em, request.em),
        painted: None,
        ops: Vec::new(),
        flaw: None,
    };
    glyph.paint(LocationRef::default(), &mut recorder).map_err(|error| format!("its paints are damaged: {error}"))?;
    recorder.flaw.map_or(Ok(()), Err)?;
    let Some(canvas) = recorder.painted else { return Ok(None) };
    let fits = canvas.width().max(canvas.height()) as f32 <= request.most_texels();
    let pixmap = fits.then(|| paint(&recorder.ops, canvas)).flatten().ok_or("its paints are too large")?;
    Ok(RgbaImage::from_raw(canvas.width(), canvas.height(), pixmap.take()).map(|mut texels| {
        demultiply(&mut texels);
        GlyphPicture { texels, corner: Vec2::new(canvas.left() as f32, canvas.top() as f32) }
    }))
}
