//! A standard scene, recorded in Bevy's terms, so that every way of drawing it gets the same sprites and motion.

use crate::sheet::Sheet;
use bevy_math::{URect, Vec2};
use std::collections::BTreeSet;
use std::sync::Arc;
use throng::bench::Workload;
use throng::bevy::from_scene;
use throng::{GroupId, Order, Result, RgbaImage};

/// This many moments are recorded. Frames play them forwards and backwards, so that no time goes to the game's logic.
const MOMENTS: usize = 8;

/// What stays the same of one sprite. It has no tint, since each tint would be a material of its own for a `SpriteMesh`.
#[derive(Clone, Copy)]
pub struct Look {
    /// The index of its image among the script's frames.
    pub frame: usize,
    /// In radians anticlockwise.
    pub rotation: f32,
    pub scale: Vec2,
    pub alpha: u8,
}

/// Where everything is in one frame.
#[derive(Clone)]
pub struct Moment {
    pub camera: Vec2,
    /// It is shared with the moment before if no sprite has moved.
    pub positions: Arc<[Vec2]>,
}

pub struct Script {
    pub name: String,
    pub size: [u32; 2],
    /// All images in one, with straight alpha. Bevy can then draw all its `Sprite`s in one batch.
    pub sheet: RgbaImage,
    /// Where each image lies in the sheet.
    pub frames: Vec<URect>,
    /// From back to front, unless they are y-sorted.
    pub looks: Vec<Look>,
    pub is_y_sorted: bool,
    moments: Vec<Moment>,
}

/// A premultiplied picture with straight alpha. A clear texel takes its neighbours' colour, as atlas packers have it, or
/// Bevy's filtering would darken every edge.
fn straightened(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        let alpha = picture[(x, y)][3];
        let around = |at: u32| at.saturating_sub((alpha == 0).into())..=at + u32::from(alpha == 0);
        let texels = || around(y).flat_map(|y| around(x).filter_map(move |x| picture.get_pixel_checked(x, y)));
        let sum = |channel: usize| texels().map(|texel| f32::from(texel[channel])).sum::<f32>();
        let [r, g, b] = [0, 1, 2].map(|channel| (sum(channel) * 255.0 / sum(3).max(1.0)).round() as u8);
        [r, g, b, alpha].into()
    })
}

impl Moment {
    fn of(Workload { scene, camera, .. }: &Workload, group: GroupId, before: Option<&Self>) -> Result<Self> {
        let positions: Arc<[Vec2]> = scene.sprites(group)?.map(|sprite| from_scene(sprite.position)).collect();
        let unchanged = before.map(|before| &before.positions).filter(|before| **before == positions);
        Ok(Self { camera: from_scene(camera.center.as_vec2()), positions: unchanged.cloned().unwrap_or(positions) })
    }
}

impl Script {
    /// Records a scene of one group, in which only positions and the camera's centre change.
    pub fn record(mut workload: Workload) -> Result<Self> {
        let scene = &workload.scene;
        let group = scene.groups()[0];
        let images = Vec::from_iter(BTreeSet::from_iter(scene.sprites(group)?.map(|sprite| sprite.image)));
        let sheet = Sheet::new(scene, &images, 1)?;
        let looks = Vec::from_iter(scene.sprites(group)?.map(|sprite| Look {
            frame: images.partition_point(|&image| image < sprite.image),
            rotation: -sprite.rotation,
            scale: sprite.scale.to_array().into(),
            alpha: sprite.tint.a,
        }));
        let is_y_sorted = scene.group(group)?.order == Order::Y;

        let mut moments = Vec::new();
        while moments.len() < MOMENTS {
            moments.push(Moment::of(&workload, group, moments.last())?);
            workload.advance()?;
        }
        let frame = |&[left, top, width, height]: &[u32; 4]| URect::new(left, top, left + width, top + height);
        Ok(Self {
            name: workload.name,
            size: workload.camera.size,
            sheet: straightened(&sheet.levels[0]),
            frames: sheet.rects.iter().map(frame).collect(),
            looks,
            is_y_sorted,
            moments,
        })
    }

    /// The moment that follows this many updates.
    pub fn moment(&self, updates: u64) -> &Moment {
        let period = 2 * (MOMENTS - 1);
        let phase = (updates % period as u64) as usize;
        &self.moments[phase.min(period - phase)]
    }

    pub fn is_opaque(&self) -> bool {
        self.looks.iter().all(|look| look.alpha == u8::MAX)
    }

    /// Whether the camera sees every sprite at the start, so that culling would be wasted.
    pub fn is_all_in_view(&self) -> bool {
        let Moment { camera, positions } = self.moment(0);
        let reach = bevy_math::UVec2::from(self.size).as_vec2() / 2.0;
        positions.iter().all(|position| (position - camera).abs().cmple(reach).all())
    }
}
