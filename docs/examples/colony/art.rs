//! The scene's images, and the pictures of the units, the storm and the fog. All are made in code.

use crate::buildings::{self, Building};
use std::f32::consts::TAU;
use throng::{
    Atlas, Blend, Color, Filter, Flipbook, FlipbookId, ImageId, Ramp, Result, RgbaImage, Scene, Sprite, Tiling, Vec2,
};

/// The width and height of the world, whose middle is the origin.
pub const SIZE: f32 = 5632.0;
pub const INK: Color = Color::rgb(20, 18, 34);
pub const GOLD: Color = Color::rgb(255, 214, 96);
pub const PAPER: Color = Color::rgb(244, 236, 214);
/// The colours of what burns.
pub const FLAME: Color = Color::rgb(255, 226, 140);
pub const EMBER: Color = Color::rgb(255, 176, 72);
pub const SPARK: Color = Color::rgba(255, 236, 190, 190);
/// The light and dark colours of the soldiers' cloth as it is drawn, which a palette swaps for their team's.
pub const CLOTH: [Color; 2] = [Color::rgb(200, 0, 200), Color::rgb(100, 0, 100)];

pub struct Team {
    pub name: &'static str,
    pub cloth: [Color; 2],
}

pub const TEAMS: [Team; 4] = [
    Team { name: "Westmarch", cloth: [Color::rgb(72, 156, 240), Color::rgb(44, 96, 200)] },
    Team { name: "Northreach", cloth: [Color::rgb(222, 170, 52), Color::rgb(160, 104, 36)] },
    Team { name: "Eastmere", cloth: [Color::rgb(220, 68, 64), Color::rgb(142, 36, 54)] },
    Team { name: "Southfold", cloth: [Color::rgb(172, 104, 220), Color::rgb(104, 58, 156)] },
];

/// The bodies of a spearman, a swordsman, a standard-bearer and a torchbearer, side by side. All face right.
const BODIES: [&str; 12] = [
    "........w. .......... ...CCCCCb. ........E.",
    "........w. .......... ....CCCCb. .......EF.",
    "...CC...b. .......... ...cccccb. ...CC..FFE",
    "..swws..b. ..swws..w. ........b. ..swws..F.",
    "..ssss..b. .ssssss.w. ..CCCC..b. ..ssss..b.",
    "..Sf#f..b. ..Sf#f..w. ..cf#f..b. ..Sf#f..b.",
    "..Sfff..b. ..Sfff..s. ..cfff..b. ..Sfff..b.",
    ".cCCCCCCf. cCCcCCCfyy .cCCCCCCf. .cCCCCCCf.",
    ".cCCCC..b. CyyCCC.... .cCCCC..b. .cCCCC....",
    ".fbbyb..b. CCCcby.... .fbbyb.... .fbbyb....",
    "..cCCC..b. .cccCC.... ..cCCC.... ..cCCC....",
    ".......... .......... .......... ..........",
];
pub const STANDARD_BEARER: usize = 2;
pub const TORCHBEARER: usize = 3;
/// The last two rows of a soldier, for each frame of a walk.
const LEGS: [&str; 2] = ["..S..S.... ...SS..... ..S..S.... ...SS.....", ".SS..SS... ...SSS.... ..SS.S.... ..SSS....."];

pub struct Art {
    pub soldier: ImageId,
    /// A walk for each kind of soldier.
    pub walks: [FlipbookId; 4],
    /// Drifting layers that cover the world.
    pub lightning: [Sprite; 3],
    pub clouds: [Sprite; 2],
    buildings: Vec<ImageId>,
    soft_disc: ImageId,
    halo: ImageId,
    runes: ImageId,
}

impl Art {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let soldiers = Vec::from_iter((0..16).map(|index| soldier(index / 4, index % 4)));
        let frames = add_glowing(scene, &soldiers, Vec2::new(5.0 / 12.0, 14.0 / 16.0))?;
        let foot = buildings::FOOT / Vec2::from(buildings::CANVAS.map(|side| side as f32));
        let buildings = add_glowing(scene, &Building::ALL.map(Building::picture), foot)?;
        let mut walk = |kind: usize| scene.add_flipbook(Flipbook::at_rate(&frames[kind * 4..][..4], 7.0));
        let walks = [walk(0)?, walk(1)?, walk(2)?, walk(3)?];

        let mist = Ramp::new([Color::rgb(10, 12, 30), Color::rgb(24, 28, 60), Color::rgb(72, 82, 130)]);
        let cloud = scene.add_image(swirl(1, |value| mist.at(value * 1.6 - 0.3))?.mipmaps())?;
        let bolt = |value: f32| 1.0 / (1.0 + ((value - 0.5) * 50.0).powi(2));
        let veins = scene.add_image(swirl(2, |value| Color::WHITE.with_alpha((bolt(value) * 255.0) as u8))?)?;
        let drifting = |image, scale: f32, velocity: [f32; 2], tint: Color| {
            Sprite::new(image).tiled(Tiling::new([SIZE * 2.0 / scale; 2]).velocity(velocity)).scale(scale).tint(tint)
        };
        let soft_disc = disc(|point| (1.0 - point.length()) * 3.0)?;
        Ok(Self {
            soldier: frames[0],
            walks,
            lightning: [
                drifting(cloud, 1.0, [14.0, 6.0], Color::rgba(190, 130, 255, 125)),
                drifting(veins, 0.9, [26.0, -12.0], Color::rgb(90, 200, 255)).blend(Blend::Additive),
                drifting(veins, 0.6, [-30.0, 22.0], Color::rgb(110, 50, 200)).blend(Blend::Additive),
            ],
            clouds: [
                drifting(cloud, 7.0, [1.0, 0.3], Color::WHITE.with_alpha(200)).rotation(0.4),
                drifting(cloud, 2.3, [-2.0, 1.5], Color::WHITE.with_alpha(110)).rotation(-0.6),
            ],
            buildings,
            halo: scene.add_image(disc(|point| (1.0 - point.length()).powi(3))?)?,
            soft_disc: scene.add_image(soft_disc)?,
            runes: scene.add_image(disc(runes)?)?,
        })
    }

    pub fn building(&self, building: Building) -> Sprite {
        Sprite::new(self.buildings[building as usize])
    }

    /// The glow in the air around a light.
    pub fn halo(&self, radius: f32) -> Sprite {
        Sprite::new(self.halo).scale(radius / 128.0).blend(Blend::Additive)
    }

    /// A white disc that fades towards its rim.
    pub fn soft_disc(&self, radius: f32) -> Sprite {
        Sprite::new(self.soft_disc).scale(radius / 128.0)
    }

    /// A glowing circle of runes.
    pub fn runes(&self, radius: f32) -> Sprite {
        Sprite::new(self.runes).scale(radius / 112.0).tint(Color::rgb(130, 226, 255))
    }
}

/// An atlas whose images are named 0, 1, 2 and so on.
pub fn numbered(pictures: impl IntoIterator<Item = RgbaImage>) -> Result<Atlas> {
    Atlas::pack(pictures.into_iter().enumerate().map(|(number, picture)| (number.to_string(), picture)))
}

/// Adds pictures with an emission map, so that their colours with a channel at 255 stay bright in the dark.
fn add_glowing(scene: &mut Scene, pictures: &[RgbaImage], pivot: Vec2) -> Result<Vec<ImageId>> {
    let atlas = scene.add_atlas(numbered(pictures.to_vec())?.filter(Filter::Nearest).pivots(pivot))?;
    let emission = pictures.iter().cloned().map(|mut picture| {
        picture.pixels_mut().filter(|pixel| !pixel.0[..3].contains(&255)).for_each(|pixel| pixel.0[..3].fill(0));
        picture
    });
    scene.set_emission_map(atlas, numbered(emission)?)?;
    Ok(scene.images(atlas)?.to_vec())
}

/// A number from 0 to 1 that looks random, and is always the same for the same arguments.
pub fn hash(x: i32, y: i32, seed: i32) -> f32 {
    let mut bits = (x.wrapping_mul(0x27d4_eb2d) ^ y.wrapping_mul(0x1656_67b1) ^ seed.wrapping_mul(0x3c6e_f372)) as u32;
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    (bits >> 8) as f32 / 16_777_216.0
}

/// Smooth noise from 0 to 1, in three octaves. It repeats after `period` units.
pub fn noise(point: Vec2, period: i32, seed: i32) -> f32 {
    let octave = |density: i32| {
        let (x, y) = (point.x * density as f32, point.y * density as f32);
        let (left, top) = (x.floor() as i32, y.floor() as i32);
        let at = |x: i32, y: i32| hash(x.rem_euclid(period * density), y.rem_euclid(period * density), seed + density);
        let mix = |from: f32, to: f32, t: f32| from + (to - from) * t * t * (3.0 - 2.0 * t);
        let row = |y: i32| mix(at(left, y), at(left + 1, y), x - left as f32);
        mix(row(top), row(top + 1), y - top as f32)
    };
    (octave(1) * 4.0 + octave(2) * 2.0 + octave(4)) / 7.0
}

/// One frame of a soldier's walk, with an outline.
fn soldier(kind: usize, frame: usize) -> RgbaImage {
    let letter = |rows: &[&str], drawing: usize, x: i32, y: i32| {
        let row = rows.get(usize::try_from(y).ok()?)?.split(' ').nth(drawing)?;
        paint(*row.as_bytes().get(usize::try_from(x).ok()?)?)
    };
    let at = |x, y| letter(&BODIES, kind, x, y + frame as i32 % 2 - 1).or(letter(&LEGS, frame, x, y - 11));
    RgbaImage::from_fn(12, 16, |x, y| {
        let (x, y) = (x as i32 - 1, y as i32 - 1);
        // The weapon is only a pixel wide, and reads better without a line.
        let outline = at(x - 1, y).or(at(x + 1, y)).or(at(x, y - 1)).or(at(x, y + 1)).filter(|_| x < 7).map(|_| INK);
        at(x, y).or(outline).unwrap_or(Color::TRANSPARENT).into()
    })
}

/// The colour of a letter of the drawings. A dot has none.
fn paint(letter: u8) -> Option<Color> {
    Some(match letter {
        b'#' => INK,
        b'F' => FLAME,
        b'E' => EMBER,
        b'C' => CLOTH[0],
        b'c' => CLOTH[1],
        b'w' => Color::rgb(208, 214, 222),
        b's' => Color::rgb(150, 160, 180),
        b'S' => Color::rgb(84, 88, 112),
        b'b' => Color::rgb(104, 68, 48),
        b'y' => Color::rgb(214, 180, 84),
        b'f' => Color::rgb(222, 174, 136),
        _ => return None,
    })
}

/// A picture of noise that tiles without a seam.
fn swirl(seed: i32, color: impl Fn(f32) -> Color) -> Result<Atlas> {
    let warped = |point: Vec2| point + Vec2::new(noise(point, 6, seed + 20), noise(point, 6, seed + 40)) * 0.7;
    let value = |x: u32, y: u32| noise(warped(Vec2::new(x as f32, y as f32) / 32.0), 6, seed);
    Atlas::from_picture(RgbaImage::from_fn(192, 192, |x, y| color(value(x, y)).into()))
}

/// A white picture whose opacity follows from the point, which is 1 from the middle at the picture's sides.
fn disc(opacity: impl Fn(Vec2) -> f32) -> Result<Atlas> {
    Atlas::from_picture(RgbaImage::from_fn(256, 256, |x, y| {
        let opacity = opacity((Vec2::new(x as f32, y as f32) - 127.5) / 128.0);
        Color::WHITE.with_alpha((opacity * 255.0) as u8).into()
    }))
}

/// Two circles with a band of made-up letters between them.
fn runes(point: Vec2) -> f32 {
    let radius = point.length();
    let circle = |at: f32, width: f32| (width - (radius - at).abs()) * 128.0;
    let column = ((point.to_angle() / TAU + 0.5) * 200.0) as i32;
    let row = ((radius - 0.83) * 42.0).floor() as i32;
    let is_stroke = (0..4).contains(&row) && column % 5 < 3 && (column % 5 == 0 || hash(column, row, 0) < 0.5);
    circle(0.97, 0.016).max(circle(0.785, 0.01)).max(f32::from(is_stroke))
}
