//! The town's pictures. One texel is one world unit.

use super::plan::TILE;
use crate::demos::art::{self, paint, rgb};
use crate::demos::random::HashRandom;
use crate::{Atlas, ImageId, Result, RgbaImage, Scene, Vec2, Vec3};

/// A roof's width and depth, and the height of the front below it.
pub const ROOF: Vec2 = Vec2::new(72.0, 52.0);
pub const FRONT_HEIGHT: f32 = 22.0;
/// How far a front's two windows are from its middle.
pub const WINDOW_OFFSET: f32 = 21.0;
/// The side of one stone of a wall.
pub const STONE: f32 = 10.0;
/// Where a walker's candle is, from the feet.
pub const CANDLE: Vec2 = Vec2::new(3.0, -6.0);

const CLOAKS: [u32; 6] = [0xb8433a, 0x3f6fb5, 0xd9b04a, 0x4f9160, 0x8a55a8, 0xd8d2c4];

/// The images of the town. Those that are grey are meant to be tinted.
pub struct Images {
    pub cobbles: [ImageId; 3],
    pub lawn: [ImageId; 3],
    pub flagstones: ImageId,
    pub planks: ImageId,
    pub roof: ImageId,
    pub front: ImageId,
    pub window: ImageId,
    pub stone: ImageId,
    pub pillar: ImageId,
    pub awning: ImageId,
    pub table: ImageId,
    pub barrel: ImageId,
    pub brazier: ImageId,
    pub flame: ImageId,
    pub tuft: ImageId,
    pub flower: ImageId,
    pub pebble: ImageId,
    pub spark: ImageId,
    pub trees: [ImageId; 3],
    pub walkers: [ImageId; CLOAKS.len()],
}

/// A tile that is paved with stones of this size, in rows of which every other is shifted by half a stone.
fn paving(stone: Vec2, color: u32, roundness: f32, seed: u32) -> RgbaImage {
    let random = HashRandom::new(seed);
    paint([TILE as u32; 2], |brush| {
        let row = (brush.at.y / stone.y).floor();
        let along = (brush.at.x + row % 2.0 * stone.x / 2.0) % TILE / stone.x;
        let within = (Vec2::new(along.fract(), (brush.at.y / stone.y).fract()) - 0.5) * stone;
        let edge = (within.abs() - stone / 2.0 + 0.6 + roundness).max(Vec2::ZERO).length() - roundness;
        let shade = 0.84 + 0.2 * random.unit(row as u32 * 8 + along as u32, 0) - 0.05 * within.y / stone.y;
        brush.blend(1.0, rgb(color) * 0.58);
        brush.fill(edge, rgb(color) * shade);
    })
}

fn lawn(seed: u32) -> RgbaImage {
    let random = HashRandom::new(seed);
    paint([TILE as u32; 2], |brush| {
        let blade = brush.at.x as u32 * 64 + (brush.at.y as u32 + brush.at.x as u32 % 3) / 3;
        brush.blend(1.0, rgb(0x55834a) * (0.88 + 0.2 * random.unit(blade, 0)));
    })
}

fn roof() -> RgbaImage {
    let random = HashRandom::new(1);
    paint(ROOF.as_uvec2().into(), |brush| {
        let Vec2 { x, y } = brush.at;
        let ridge = 20.0;
        let row = (y / 4.0).floor();
        let along = (x + row % 2.0 * 3.0) / 6.0;
        let slope = if y < ridge { 0.62 + y / 140.0 } else { 1.0 - (y - ridge) / 260.0 };
        let gap = if (y / 4.0).fract() > 0.75 || along.fract() < 0.17 { 0.78 } else { 1.0 };
        brush.blend(1.0, Vec3::splat(slope * gap * (0.86 + 0.14 * random.unit(row as u32 * 16 + along as u32, 0))));
        brush.fill((y - ridge).abs() - 1.0, Vec3::ONE);
        brush.fill(brush.rectangle([55.0, 14.0], [4.0, 6.0]), Vec3::splat(0.5));
        brush.fill(brush.rectangle([55.0, 11.0], [2.0, 1.0]), Vec3::splat(0.15));
        brush.fill(-1.0 - brush.rectangle((ROOF / 2.0).into(), (ROOF / 2.0).into()), Vec3::splat(0.45));
    })
}

/// The half-timbered wall below a roof, with a door and two dark windows.
fn front() -> RgbaImage {
    paint([66, FRONT_HEIGHT as u32], |brush| {
        brush.blend(1.0, rgb(0xe2d5b8));
        for x in [1.0, 23.0, 43.0, 65.0] {
            brush.fill((brush.at.x - x).abs() - 1.0, rgb(0x5a3c28));
        }
        brush.fill(20.0 - brush.at.y, rgb(0x6e675e));
        brush.fill(brush.rectangle([33.0, 15.0], [5.0, 7.0]), rgb(0x6b4226));
        for x in [33.0 - WINDOW_OFFSET, 33.0 + WINDOW_OFFSET] {
            brush.fill(brush.rectangle([x, 11.0], [5.0, 5.0]), rgb(0x30262a));
        }
        brush.darken((0.45 + brush.at.y / 9.0).min(1.0));
    })
}

fn window() -> RgbaImage {
    paint([8, 8], |brush| {
        brush.blend(1.0, rgb(0xffe9a8).lerp(rgb(0xffa040), brush.at.y / 8.0));
        brush.blend(if (brush.at - 4.0).abs().min_element() < 1.0 { 0.45 } else { 0.0 }, rgb(0x40200c));
    })
}

fn awning() -> RgbaImage {
    paint([36, 24], |brush| {
        let stripe = if ((brush.at.x / 4.0) as u32).is_multiple_of(2) { 1.0 } else { 0.6 };
        let scallop = 21.5 + 2.0 * (brush.at.x / 4.0 * std::f32::consts::PI).sin().abs();
        brush.fill(brush.at.y - scallop, Vec3::splat(stripe * if brush.at.y < 9.0 { 0.75 } else { 1.0 }));
    })
}

fn table() -> RgbaImage {
    paint([34, 14], |brush| {
        brush.blend(1.0, rgb(0x4c3020));
        brush.fill(brush.rectangle([17.0, 6.0], [16.0, 5.0]), rgb(0xb07c48));
        for x in [7.0, 17.0, 27.0] {
            brush.fill(brush.ellipse([x, 6.0], [2.2; 2]), rgb(0xf0e8d8));
        }
    })
}

/// Something round, seen from above: a disc with a rim.
fn round(side: u32, rim: u32, middle: u32) -> RgbaImage {
    let radius = side as f32 / 2.0;
    paint([side; 2], |brush| {
        let distance = brush.ellipse([radius; 2], [radius - 0.5; 2]);
        brush.fill(distance, rgb(rim));
        brush.fill(distance + radius / 4.0, rgb(middle));
    })
}

fn flame() -> RgbaImage {
    paint([16, 24], |brush| {
        for (color, size) in [(0xf0601c, 1.0), (0xffb030, 0.72), (0xfff4c0, 0.42)] {
            let taper = (brush.at.y / 17.0).min(1.0);
            brush.fill(
                brush.ellipse([8.0, 22.0 - 10.5 * size], [(7.0 * size * taper).max(0.5), 11.0 * size]),
                rgb(color),
            );
        }
    })
}

fn tuft() -> RgbaImage {
    paint([7, 6], |brush| {
        for lean in [-0.5, 0.0, 0.5] {
            brush.fill((brush.at.x - 3.5 - lean * (6.0 - brush.at.y)).abs() - 0.3, rgb(0x7fb060));
        }
    })
}

/// Someone in a cloak, who holds a candle.
fn walker(cloak: u32) -> RgbaImage {
    paint([10, 14], |brush| {
        brush.fill(brush.ellipse([5.0, 12.4], [4.0, 1.5]), rgb(0x282430));
        brush.fill(brush.ellipse([4.6, 9.0], [3.0, 4.2]), rgb(cloak) * (1.15 - brush.at.y / 40.0));
        brush.fill(brush.ellipse([4.6, 3.2], [2.4; 2]), rgb(0x4a3426));
        brush.fill(brush.ellipse([4.8, 4.0], [1.8, 1.7]), rgb(0xf0c8a0));
        brush.fill(brush.ellipse((Vec2::new(5.0, 14.0) + CANDLE).into(), [1.3, 1.6]), rgb(0xfff8d0));
    })
}

impl Images {
    /// Paints the images, and packs them into pages that they share.
    pub fn add_to(scene: &mut Scene) -> Result<Self> {
        let mut add = |picture: RgbaImage| scene.pack_image(Atlas::from_picture(picture)?);
        let cobbles = |seed| paving(Vec2::new(7.5, 5.0), 0xa39c92, 1.2, seed);
        let tree = |kind| image::imageops::thumbnail(&art::tree(kind), 32, 48);
        let mut walkers = [add(walker(CLOAKS[0]))?; CLOAKS.len()];
        for (image, cloak) in walkers.iter_mut().zip(CLOAKS).skip(1) {
            *image = add(walker(cloak))?;
        }
        Ok(Self {
            cobbles: [add(cobbles(0))?, add(cobbles(1))?, add(cobbles(2))?],
            lawn: [add(lawn(0))?, add(lawn(1))?, add(lawn(2))?],
            flagstones: add(paving(Vec2::splat(15.0), 0xc2b59c, 0.5, 3))?,
            planks: add(paving(Vec2::new(TILE, 5.0), 0xb8854f, 0.1, 4))?,
            roof: add(roof())?,
            front: add(front())?,
            window: add(window())?,
            stone: add(paint([STONE as u32; 2], |brush| {
                brush.blend(1.0, rgb(0x8a8580));
                brush.fill(brush.rectangle([4.5; 2], [3.5; 2]), rgb(0xd0c9be));
            }))?,
            pillar: add(round(12, 0x948d84, 0xe0dacd))?,
            awning: add(awning())?,
            table: add(table())?,
            barrel: add(round(10, 0x4c3828, 0xa87848))?,
            brazier: add(round(18, 0x38343a, 0x8a3818))?,
            flame: add(flame())?,
            tuft: add(tuft())?,
            flower: add(round(4, 0xffffff, 0xffffff))?,
            pebble: add(round(4, 0x77716a, 0x9a948a))?,
            spark: add(image::imageops::thumbnail(&art::glow(), 8, 8))?,
            trees: [add(tree(0))?, add(tree(1))?, add(tree(2))?],
            walkers,
        })
    }
}
