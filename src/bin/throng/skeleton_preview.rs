//! A scene that shows a skeleton's animations and skins side by side.

use crate::preview::{CARD, PAGE, Preview, WIDTH, label};
use std::time::Duration;
use throng::formats::SkeletonFile;
use throng::{Camera, ClipInfo, Group, PosedFigure, Result, Scene, SkinId, Sprite, SpriteId, Vec2};

/// The room under each card for its label.
const LABEL_HEIGHT: f32 = 24.0;
/// The gap around each card, and the same again between the card's edge and its figure.
const MARGIN: f32 = 4.0;
/// Cells get no narrower than this, though some are then out of view.
const NARROWEST: f32 = 96.0;
/// Without a size, a picture has cells of at most this width, and stops at this height.
const WIDEST: f32 = 400.0;
const MOST_HEIGHT: f32 = 8192.0;
/// At how many times an animation is posed, to find the room that it takes.
const MOMENTS: u32 = 48;
/// A figure at rest takes this share of its card, so that most animations fit at the same scale.
const REST_SHARE: f32 = 0.8;
const GREATEST_SCALE: f32 = 4.0;

/// What one cell shows.
struct CellContent<'a> {
    name: &'a str,
    skin: SkinId,
    clip: Option<&'a ClipInfo>,
}

/// Square cells in rows, each with room for a label under it.
struct Layout {
    columns: usize,
    side: f32,
}

impl Layout {
    /// The largest cells of which this many fit a picture.
    fn new(count: usize, size: Option<[u32; 2]>) -> Self {
        let Some([width, height]) = size.map(|size| size.map(|side| side as f32)) else {
            let columns = count.min(if count > 16 { 6 } else { 4 });
            return Self { columns, side: (WIDTH as f32 / columns as f32).min(WIDEST).floor() };
        };
        let side =
            |columns: usize| (width / columns as f32).min(height / count.div_ceil(columns) as f32 - LABEL_HEIGHT);
        let side = (1..=count).map(side).fold(NARROWEST, f32::max).floor();
        Self { columns: ((width / side) as usize).clamp(1, count), side }
    }

    fn pitch(&self) -> Vec2 {
        Vec2::new(self.side, self.side + LABEL_HEIGHT)
    }

    fn middle(&self, index: usize) -> Vec2 {
        Vec2::new((index % self.columns) as f32, (index / self.columns) as f32) * self.pitch() + self.side / 2.0
    }
}

/// A box in a skeleton's units.
#[derive(Clone, Copy)]
struct Extent {
    low: Vec2,
    high: Vec2,
}

impl Extent {
    /// All that a figure shows in its first `seconds`, if it shows anything.
    fn of(scene: &mut Scene, figure: SpriteId, seconds: f32) -> Result<Option<Self>> {
        let mut posed = PosedFigure::default();
        let mut whole = Self { low: Vec2::MAX, high: Vec2::MIN };
        for moment in 0..if seconds > 0.0 { MOMENTS } else { 1 } {
            scene.clock = Duration::from_secs_f32(seconds) * moment / MOMENTS;
            scene.figure(figure)?.pose(&mut posed);
            if let Some([left, top, right, bottom]) = posed.bounds() {
                whole =
                    Self { low: whole.low.min(Vec2::new(left, top)), high: whole.high.max(Vec2::new(right, bottom)) };
            }
        }
        scene.clock = Duration::ZERO;
        Ok(Some(whole).filter(|whole| whole.low.cmple(whole.high).all()))
    }

    /// The scale at which it just fits a square.
    fn scale_for(self, side: f32) -> f32 {
        side / (self.high - self.low).max_element()
    }
}

/// Shows each animation, playing in the first skin that dresses the whole figure. Each skin follows at rest, if there
/// are several or there is no animation.
pub fn skeleton(file: SkeletonFile, size: Option<[u32; 2]>) -> Result<Preview> {
    let mut scene = Scene::new();
    scene.background = PAGE;
    scene.use_system_fonts(true);
    let dressed = file.skeleton.whole_skins()[0];
    let id = file.add_to(&mut scene)?;
    let info = scene.skeleton(id)?.clone();
    let dressed = info.skins[dressed].id;
    let clips = info.clips.iter().map(|clip| CellContent { name: &clip.name, skin: dressed, clip: Some(clip) });
    let skins = info.skins.iter().map(|skin| CellContent { name: &skin.name, skin: skin.id, clip: None });
    let cells = Vec::from_iter(clips.chain(skins.filter(|_| info.skins.len() > 1 || info.clips.is_empty())));

    let layout = Layout::new(cells.len(), size);
    let room = layout.side - 4.0 * MARGIN;
    let [cards, figures, labels] = [(); 3].map(|()| scene.add_group(Group::new()));
    let at_rest = scene.add(figures, Sprite::figure(dressed))?;
    let usual_scale = Extent::of(&mut scene, at_rest, 0.0)?.map_or(f32::MAX, |rest| rest.scale_for(room * REST_SHARE));
    scene.remove(at_rest)?;
    let (font, shapes) = (scene.default_font()?, scene.shapes()?);
    for (index, CellContent { name, skin, clip }) in cells.iter().enumerate() {
        let middle = layout.middle(index);
        scene.add(cards, shapes.rect([layout.side - 2.0 * MARGIN; 2]).at(middle).tint(CARD))?;
        let figure = scene.add(figures, Sprite::figure(*skin).at(middle))?;
        if let Some(clip) = clip {
            scene.edit(figure)?.play_clip(clip.id)?;
        }
        if let Some(extent) = Extent::of(&mut scene, figure, clip.map_or(0.0, |clip| clip.seconds))? {
            let scale = extent.scale_for(room).min(usual_scale).min(GREATEST_SCALE);
            scene.edit(figure)?.scale(scale).at((middle - extent.low.midpoint(extent.high) * scale).round());
        }
        let label = label(font, name, clip.is_some()).size((layout.side / 16.0).clamp(9.0, 14.0).round());
        scene.add_text(labels, &label.wrap(layout.side).at((middle + Vec2::Y * layout.side / 2.0).round()))?;
    }

    let whole = Vec2::new(layout.columns as f32, cells.len().div_ceil(layout.columns) as f32) * layout.pitch();
    if whole.y > MOST_HEIGHT && size.is_none() {
        log::warn!("only the first of {} animations and skins are in view", cells.len());
    }
    let size = size.unwrap_or([whole.x, whole.y.min(MOST_HEIGHT)].map(|side| side as u32));
    // What is smaller than the picture lies in its middle, and what is taller starts at its top.
    let view = Vec2::from(size.map(|side| side as f32));
    let center = (view / 2.0 - ((view - whole) / 2.0).max(Vec2::ZERO).round()).as_dvec2();
    Ok(Preview { scene, camera: Camera::new(size).center(center) })
}
