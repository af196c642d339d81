//! The pictures of what a town is made of.

use crate::art::{EMBER, FLAME};
use crate::canvas::{STONE, Shades, WOOD, grain, picture, shade};
use throng::{Color, RgbaImage, Vec2};

const PLASTER: Shades = [[116, 96, 94], [162, 140, 120], [194, 174, 144], [212, 196, 164], [220, 210, 186]];
const TILES: Shades = [[78, 36, 48], [122, 50, 52], [164, 70, 56], [194, 98, 64], [216, 136, 86]];
const SLATE: Shades = [[38, 48, 78], [50, 74, 108], [66, 102, 134], [90, 132, 156], [132, 168, 180]];
const STRAW: Shades = [[104, 70, 46], [150, 108, 52], [186, 146, 62], [208, 176, 82], [220, 200, 122]];
const CRYSTAL: Shades = [[50, 130, 255], [60, 180, 255], [100, 220, 255], [170, 245, 255], [240, 255, 255]];

/// The size of each picture, and where its foot is.
pub const CANVAS: [u32; 2] = [80, 128];
pub const FOOT: Vec2 = Vec2::new(40.0, 96.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Building {
    Tower,
    Inn,
    Cottage,
    Hut,
    Mill,
    Sails,
    Stall,
    Tent,
    Lamp,
    Hearth,
    Wheat,
    Fence,
    Pier,
    Boat,
}

impl Building {
    pub const ALL: [Self; 14] = {
        use Building::*;
        [Tower, Inn, Cottage, Hut, Mill, Sails, Stall, Tent, Lamp, Hearth, Wheat, Fence, Pier, Boat]
    };

    pub fn picture(self) -> RgbaImage {
        // Wheat has no outline, so that its pieces join into one field.
        picture(CANVAS, FOOT, self != Self::Wheat, |point| match self {
            Self::Tower => tower(point),
            Self::Inn => house(point, 26.0, 26.0, &SLATE),
            Self::Cottage => house(point, 18.0, 15.0, &TILES),
            Self::Hut => house(point, 16.0, 13.0, &STRAW),
            Self::Mill => mill(point),
            Self::Sails => sails(point),
            Self::Stall => stall(point),
            Self::Tent => tent(point),
            Self::Lamp => lamp(point),
            Self::Hearth => hearth(point),
            Self::Wheat => wheat(point),
            Self::Fence => fence(point),
            Self::Pier => pier(point),
            Self::Boat => boat(point),
        })
    }
}

/// Whether a point lies within `half` to either side of the middle, and between two heights.
fn is_in(point: Vec2, half: f32, low: f32, high: f32) -> bool {
    point.x.abs() < half && (low..high).contains(&point.y)
}

/// A lit window in a frame, around the origin.
fn window(point: Vec2) -> Option<Color> {
    let pane = if point.y > 0.0 { EMBER } else { FLAME };
    let is_pane = is_in(point, 2.6, -2.6, 2.6) && point.x.abs() > 0.4;
    is_in(point, 3.6, -3.6, 3.6).then(|| if is_pane { pane } else { shade(&WOOD, 0.3) })
}

fn door(point @ Vec2 { x, y }: Vec2) -> Option<Color> {
    is_in(point, 3.0, 0.0, 10.0 - x * x * 0.25).then(|| if y < 8.0 && x > 1.0 { EMBER } else { shade(&WOOD, 0.3) })
}

/// A half-timbered house with a gable and a chimney.
fn house(point @ Vec2 { x, y }: Vec2, half: f32, eaves: f32, roof: &Shades) -> Option<Color> {
    let (up, below_gable) = (y - eaves, eaves + 14.0 - x.abs() - y);
    if is_in(point - Vec2::X * 11.0, if up > 24.0 { 3.0 } else { 2.0 }, eaves + 15.0, eaves + 26.0) {
        Some(shade(&STONE, 1.8 - x * 0.12 + grain(point, [3.0, 2.0], 5) * 0.3))
    } else if up > 0.0 && below_gable > 3.0 {
        let wall = shade(&PLASTER, below_gable * 0.1 - 0.35);
        Some(window(Vec2::new(x - 0.5, up - 4.0)).unwrap_or(wall))
    } else if up > 0.0 && below_gable > 0.0 {
        Some(shade(roof, if x < 0.0 { 0.9 } else { 0.1 }))
    } else if is_in(point, half + 4.0 - up * 0.2, eaves, eaves + 21.0) {
        let light = 0.3 + up * 0.014 - x * 0.005 + up % 3.0 * 0.07 + grain(point, [4.0, 3.0], 6) * 0.25;
        Some(shade(roof, if up < 1.0 { 0.2 } else { light }))
    } else if is_in(point, half, 0.0, eaves) {
        let bay = (x.abs() - 4.0).rem_euclid(10.0);
        let is_beam = x.abs() > half - 1.0 || y % 13.0 > 12.0;
        let wall = match y {
            ..3.0 => shade(&STONE, 0.45 + grain(point, [3.0, 2.0], 8) * 0.4),
            _ if is_beam => shade(&WOOD, 0.3),
            _ => shade(&PLASTER, if up > -2.0 { 0.1 } else { 0.7 - x * 0.008 }),
        };
        let panes = window(Vec2::new(bay - 5.5, y % 12.0 - 7.5))
            .filter(|_| (4.0..half - 2.0).contains(&x.abs()) && y < eaves - 1.0);
        Some(door(point).or(panes).unwrap_or(wall))
    } else {
        None
    }
}

/// A point on something round, whose level lines bend down towards the viewer.
fn bent(point: Vec2, radius: f32) -> Vec2 {
    point + Vec2::Y * ((1.0 - (point.x / radius).powi(2)).max(0.0).sqrt() - 1.0) * radius * 0.3
}

/// A round tower under a floating crystal.
fn tower(point @ Vec2 { x, y }: Vec2) -> Option<Color> {
    let wall @ Vec2 { y: up, .. } = bent(point, 15.0);
    let radius = if (6.0..=46.0).contains(&up) { 12.0 } else { 15.0 };
    if x.abs() / 7.0 + (y - 76.0).abs() / 13.0 < 1.0 {
        Some(shade(&CRYSTAL, 0.5 - (x / 3.0).round() * 0.18 + (y - 76.0).signum() * 0.2))
    } else if is_in(wall, 4.0, 24.0 + x.abs(), 43.0) {
        Some(if x.abs() + (up - 35.0).abs() < 3.0 { shade(&STRAW, 0.9) } else { Color::rgb(52, 104, 190) })
    } else if is_in(wall, radius, 0.0, if (x + 14.0).rem_euclid(6.0) < 4.0 { 57.0 } else { 54.0 }) {
        let is_dark = (43.0..46.0).contains(&up) || up % 4.0 < 1.0;
        let light = 0.66 - x / radius * 0.34 + grain(wall, [5.0, 4.0], 7) * 0.25 - f32::from(is_dark) * 0.2;
        Some(door(wall).or(window(point - Vec2::new(0.5, 17.5))).unwrap_or(shade(&STONE, light)))
    } else {
        (Vec2::new(x / 15.0, (y - 58.0) / 5.0).length() < 1.0).then(|| shade(&STONE, 0.3))
    }
}

fn mill(point @ Vec2 { x, .. }: Vec2) -> Option<Color> {
    let wall @ Vec2 { y: up, .. } = bent(point, 15.0);
    let light = 0.6 - x * 0.028 + grain(wall, [4.0, 3.0], 9) * 0.2;
    if is_in(wall, 12.0 - (up - 36.0).powi(2) * 0.05, 36.0, 52.0) {
        return Some(shade(&TILES, light));
    }
    let stone = shade(if up < 7.0 { &STONE } else { &PLASTER }, if up > 34.0 { 0.0 } else { light });
    let front = door(wall).or(window(point - Vec2::new(0.5, 18.5))).unwrap_or(stone);
    is_in(wall, 15.0 - up * 0.15, 0.0, 36.0).then_some(front)
}

/// Four sails around the origin.
fn sails(point: Vec2) -> Option<Color> {
    [point, point.perp(), -point, -point.perp()].into_iter().find_map(|arm @ Vec2 { x, y }| {
        let cloth = shade(&PLASTER, if y % 5.0 < 1.0 { 0.2 } else { 0.9 });
        let is_cloth = (1.0..8.0).contains(&x) && (8.0..30.0).contains(&y);
        is_in(arm, 1.0, 0.0, 30.0).then(|| shade(&WOOD, 0.5)).or(is_cloth.then_some(cloth))
    })
}

/// A table of fruit under a striped awning.
fn stall(point @ Vec2 { x, y }: Vec2) -> Option<Color> {
    let stripe = x.rem_euclid(8.0);
    if is_in(point, 16.0 - y * 0.2, 12.0 + (stripe % 4.0 - 2.0).abs(), 23.0) {
        Some(shade(if stripe < 4.0 { &TILES } else { &PLASTER }, if y < 16.0 { 0.4 } else { 0.75 }))
    } else if is_in(point, 9.0, 5.0, 8.0) {
        Some(shade(if x < 0.0 { &TILES } else { &STRAW }, 0.7 + grain(point, [2.0, 1.0], 3)))
    } else {
        is_in(point, 11.0, 0.0, if x.abs() > 10.0 { 15.0 } else { 5.0 }).then(|| shade(&WOOD, 0.4 + y % 2.0 * 0.2))
    }
}

fn tent(point @ Vec2 { x, y }: Vec2) -> Option<Color> {
    let half = (15.0 - y * 0.15).min((25.0 - y) * 1.05);
    let is_stripe = (x / half * 2.5 + 0.5).rem_euclid(2.0) < 1.0;
    let cloth = shade(if is_stripe { &TILES } else { &PLASTER }, 0.6 - x / half * 0.3 - f32::from(y < 10.0) * 0.2);
    let color = if x.abs() < 4.0 - y * 0.4 { EMBER } else { cloth };
    is_in(bent(point, 16.0), half, 0.0, 25.0).then_some(color)
}

/// A post with a lantern on top.
fn lamp(point: Vec2) -> Option<Color> {
    let is_iron = is_in(point, 1.0, 0.0, 17.0) || is_in(point, 26.5 - point.y, 23.0, 26.0);
    is_in(point, 2.0, 17.0, 23.0).then_some(FLAME).or(is_iron.then(|| shade(&STONE, 0.1)))
}

/// Embers in a ring of stones.
fn hearth(point: Vec2) -> Option<Color> {
    let speck = grain(point, [2.0, 2.0], 2);
    match (point * Vec2::new(1.0, 1.6)).length() {
        ..4.5 => Some(if speck > 0.0 { EMBER } else { shade(&WOOD, 0.0) }),
        ..7.5 => Some(shade(&STONE, 0.3 + speck * 0.6)),
        _ => None,
    }
}

fn wheat(point: Vec2) -> Option<Color> {
    let (stalk, ear) = (grain(point, [1.0, 99.0], 1), grain(point, [1.0, 2.0], 2));
    is_in(point, 8.0, 0.0, 8.0 + stalk * 7.0).then(|| shade(&STRAW, 0.3 + point.y * 0.07 + ear * 0.3))
}

fn fence(point @ Vec2 { x, y }: Vec2) -> Option<Color> {
    let is_wood = (x.abs() - 4.0).abs() < 1.0 || y % 4.0 > 3.0;
    (is_in(point, 8.0, 0.0, 10.0) && is_wood).then(|| shade(&WOOD, 0.5 + y * 0.04))
}

/// Planks on piles, seen from above.
fn pier(point @ Vec2 { y, .. }: Vec2) -> Option<Color> {
    let plank = if y.rem_euclid(4.0) < 1.0 { 0.3 } else { 0.75 + grain(point, [99.0, 4.0], 4) * 0.4 };
    let is_pile = is_in(point, 12.0, -30.0, 30.0) && y.rem_euclid(15.0) < 4.0;
    is_in(point, 10.0, -28.0, 30.0).then(|| shade(&WOOD, plank)).or(is_pile.then(|| shade(&WOOD, 0.3)))
}

fn boat(point @ Vec2 { x, y }: Vec2) -> Option<Color> {
    if is_in(point, 11.0 + y, 0.0, 5.0 + x * x * 0.012) && x.abs() < 17.0 {
        Some(if y > 3.0 + x * x * 0.012 { shade(&TILES, 0.7) } else { shade(&WOOD, 0.3 + y % 2.0 * 0.2) })
    } else if is_in(point + Vec2::X * 14.0, 1.1, 7.0, 11.0) {
        Some(FLAME)
    } else if is_in(point + Vec2::X * 2.5, 0.6, 0.0, 34.0) {
        Some(shade(&WOOD, 0.5))
    } else {
        let is_sail = (8.0..32.0).contains(&y) && (-2.0..14.0 - (y - 8.0).powi(2) * 0.027).contains(&x);
        is_sail.then(|| shade(&PLASTER, 1.0 - x * 0.03 - f32::from(y % 6.0 < 1.0) * 0.25))
    }
}
