//! `parade` and `muster`: crowds of skinned figures, each in a skin and a clip of its own, sorted by y.

mod body;
mod costumes;
mod moves;

use super::random::HashRandom;
use super::{Options, view_size};
use crate::bench::{STEPS_PER_SECOND, Workload};
use crate::{
    Color, DVec2, Error, Group, ImageId, Order, Play, PosedFigure, Result, Scene, Skeleton, SkeletonId, SkinId, Sprite,
    Vec2,
};

/// A figure's height at rest, in pixels.
const HEIGHT: f32 = 48.0;
/// The figures of the whole parade. With more, the plain grows so that as many stay in view.
pub const FIGURES: usize = 100_000;
/// How many views the plain holds, with the figures that reach into each from outside.
const VIEWS: f32 = 5.25;
/// The room of one company, which shares a skin and a clip. Its feet take up the lower `RANKS` of that.
const COMPANY: Vec2 = Vec2::new(240.0, 72.0);
const RANKS: f32 = 0.25;
/// The share of figures that have a skin or a clip other than their company's.
const STRAYS: f32 = 0.2;
/// The camera's top speed along each axis, in pixels a second.
const PAN: DVec2 = DVec2::new(90.0, 30.0);

/// How much of a crowd of figures is seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    /// A fifth, by a moving camera.
    Fifth,
    /// All of it, by a still camera.
    All,
}

/// What a scene of figures is made of, so that another renderer can draw it too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cast {
    /// The skeleton of all figures.
    pub skeleton: Skeleton,
    /// Its handle in the scene.
    pub id: SkeletonId,
    /// The scene's images that its attachments index.
    pub images: Vec<ImageId>,
    /// Whether those have mip levels.
    pub has_mips: bool,
    /// The figures, in the order in which they were added. None moves from its place.
    pub figures: Vec<Marcher>,
}

/// One figure of a [`Cast`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marcher {
    /// Where the skeleton's origin lies.
    pub position: Vec2,
    /// Its scale, whose x is negative if it is mirrored.
    pub scale: Vec2,
    /// The index of its skin.
    pub skin: usize,
    /// The index of the clip that it loops from time zero, unless the skeleton has none.
    pub clip: Option<usize>,
    /// As in [`Play::speed`].
    pub speed: f32,
    /// As in [`Play::phase`].
    pub phase: f32,
}

/// The height of a skin at rest, or zero if it shows nothing then.
fn height_at_rest(scene: &mut Scene, skin: SkinId) -> Result<f32> {
    let group = scene.add_group(Group::new());
    let figure = scene.add(group, Sprite::figure(skin))?;
    let mut posed = PosedFigure::default();
    scene.figure(figure)?.pose(&mut posed);
    scene.remove_group(group)?;
    Ok(posed.bounds().map_or(0.0, |[_, top, _, bottom]| bottom - top))
}

impl Cast {
    /// Adds the skeleton that the options name, or else the built-in one, and no figure yet.
    fn add_skeleton(scene: &mut Scene, options: &Options) -> Result<Self> {
        let (skeleton, atlas) = match &options.skeleton {
            Some((_, file)) => (file.skeleton.clone(), file.atlas.clone()),
            None => body::build().map(|(skeleton, atlas)| (skeleton, Some(atlas)))?,
        };
        let atlas = scene.add_atlas(atlas.ok_or_else(|| Error::Value("the skeleton shows no image".into()))?)?;
        let images = scene.images(atlas)?.to_vec();
        let id = scene.add_skeleton(&skeleton, &images)?;
        Ok(Self { skeleton, id, images, has_mips: options.skeleton.is_some(), figures: Vec::new() })
    }

    /// Spreads figures over a plain, in rows of companies that face each way in turn.
    fn spread(&mut self, count: u32, plain: Vec2, scale: f32, random: HashRandom) {
        let skins = self.skeleton.whole_skins();
        let clips = self.skeleton.clips.len();
        let companies = (plain / COMPANY).round().max(Vec2::ONE);
        let marcher = |index: u32| {
            let spot = random.point(index, 0) * companies;
            let [column, row] = spot.as_uvec2().to_array();
            let company = u32::MAX - (row * companies.x as u32 + column);
            let choose = |field: u32| {
                let is_stray = random.unit(index, field) < STRAYS;
                random.bits(if is_stray { index } else { company }, field + 1) as usize
            };
            Marcher {
                position: Vec2::new(spot.x, row as f32 + 1.0 - RANKS * spot.y.fract()) * plain / companies,
                scale: Vec2::new(if row % 2 == 0 { scale } else { -scale }, scale),
                skin: skins[choose(2) % skins.len()],
                clip: choose(4).checked_rem(clips),
                speed: 0.8 + 0.4 * random.unit(index, 6),
                phase: random.unit(index, 7),
            }
        };
        self.figures = Vec::from_iter((0..count).map(marcher));
    }

    fn add_figures(&self, scene: &mut Scene) -> Result<()> {
        let info = scene.skeleton(self.id)?.clone();
        let group = scene.add_group(Group::new().order(Order::Y));
        let sprite = |own: &Marcher| Sprite::figure(info.skins[own.skin].id).at(own.position).scale_xy(own.scale);
        let batch = scene.add_batch(group, self.figures.iter().map(sprite))?;
        for (index, &Marcher { clip, speed, phase, .. }) in self.figures.iter().enumerate() {
            if let Some(clip) = clip {
                let play = Play::new(info.clips[clip].id).speed(speed).phase(phase).once(false);
                scene.edit_in_batch(batch, index)?.play_clip(play)?;
            }
        }
        Ok(())
    }
}

impl Sight {
    /// Adds `count` figures to an empty workload, and gives it its update.
    pub fn fill(self, mut workload: Workload, options: &Options, count: usize) -> Result<(Workload, Cast)> {
        let Workload { scene, camera, .. } = &mut workload;
        scene.background = Color::rgb(150, 200, 120);
        let mut cast = Cast::add_skeleton(scene, options)?;
        let mut scale = 1.0;
        if options.skeleton.is_some() {
            let skin = scene.skeleton(cast.id)?.skins[cast.skeleton.whole_skins()[0]].id;
            scale = Some(HEIGHT / height_at_rest(scene, skin)?).filter(|scale| scale.is_finite()).unwrap_or(1.0);
        }
        let view = view_size(camera);
        let views = if self == Self::All { 1.0 } else { VIEWS * (count as f32 / FIGURES as f32).max(1.0) };
        let plain = view * views.sqrt();
        cast.spread(count as u32, plain, scale, HashRandom::new(options.seed));
        cast.add_figures(scene)?;

        camera.center = plain.as_dvec2() / 2.0;
        if self == Self::Fifth {
            let room = (plain - view).as_dvec2() / 2.0;
            workload = workload.with_step(move |scene, camera| {
                // Moving by the difference leaves the viewer's user free to pan as well.
                let offset = |seconds: f64| room * (PAN * seconds / room).map(f64::sin);
                let now = scene.clock.as_secs_f64();
                camera.center += offset(now) - offset(now - 1.0 / f64::from(STEPS_PER_SECOND));
                Ok(())
            });
        }
        Ok((workload, cast))
    }
}
