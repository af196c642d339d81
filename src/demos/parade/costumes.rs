//! The pictures of the parade's animals. Each function paints one part about its own origin, with a texel for each pixel.

use crate::Vec2;
use crate::demos::art::{Brush, rgb};

const INK: u32 = 0x33243a;
const GOLD: u32 = 0xffd45e;
const CREAM: u32 = 0xfff6e6;
const PINK: u32 = 0xf79aa6;
/// The width of the line around each shape.
const OUTLINE: f32 = 0.8;

/// One kind of animal, in its band's uniform.
pub struct Costume {
    pub name: &'static str,
    fur: u32,
    coat: u32,
    trousers: u32,
    flag: u32,
    /// How far an ear reaches from its base, and its radii there and at its tip.
    ear: Taper,
    tail: Taper,
    /// How far the muzzle sticks out.
    snout: f32,
}

/// A limb that narrows or widens evenly between two round ends.
#[derive(Clone, Copy)]
struct Taper {
    length: f32,
    base: f32,
    tip: f32,
}

const fn taper(length: f32, base: f32, tip: f32) -> Taper {
    Taper { length, base, tip }
}

pub const COSTUMES: [Costume; 5] = [
    Costume {
        name: "fox",
        fur: 0xf28a3c,
        coat: 0x2f9e8f,
        trousers: 0x3c4a6b,
        flag: CREAM,
        ear: taper(9.0, 3.9, 0.9),
        tail: taper(9.0, 2.0, 4.4),
        snout: 3.0,
    },
    Costume {
        name: "rabbit",
        fur: 0xf4eee8,
        coat: 0xe0485a,
        trousers: 0x41508c,
        flag: GOLD,
        ear: taper(9.0, 2.0, 2.9),
        tail: taper(4.0, 2.0, 3.4),
        snout: 0.8,
    },
    Costume {
        name: "bear",
        fur: 0xa86f45,
        coat: 0x4a7fdc,
        trousers: CREAM,
        flag: 0xf0605a,
        ear: taper(2.8, 3.0, 3.6),
        tail: taper(3.5, 2.0, 2.4),
        snout: 1.6,
    },
    Costume {
        name: "cat",
        fur: 0x9aa3b8,
        coat: 0xf5b83d,
        trousers: 0x6b4680,
        flag: 0x5cc8e8,
        ear: taper(6.5, 3.9, 0.9),
        tail: taper(11.5, 1.7, 1.9),
        snout: 0.4,
    },
    Costume {
        name: "pig",
        fur: 0xf9bcc0,
        coat: 0x8a5fd0,
        trousers: 0x35604f,
        flag: 0x9be05c,
        ear: taper(4.5, 3.6, 1.6),
        tail: taper(6.0, 1.3, 1.5),
        snout: 2.2,
    },
];

impl Taper {
    /// A point's signed distance from the limb, approximately, if that starts at the origin and runs in a direction.
    fn distance(self, point: Vec2, direction: Vec2) -> f32 {
        let share = (point.dot(direction) / self.length).clamp(0.0, 1.0);
        point.distance(direction * self.length * share) - (self.base + (self.tip - self.base) * share)
    }
}

/// Paints a shape with a dark line just inside its edge.
fn outlined(brush: &mut Brush, distance: f32, color: u32) {
    brush.fill(distance, rgb(INK).lerp(rgb(color), 0.2));
    brush.fill(distance + OUTLINE, rgb(color));
}

pub fn head(brush: &mut Brush, costume: &Costume) {
    let muzzle = brush.ellipse([4.0 + costume.snout, 2.6], [4.4, 3.4]);
    let outline = brush.ellipse([0.0, 0.0], [9.2, 8.0]).min(muzzle);
    outlined(brush, outline, costume.fur);
    brush.fill(muzzle.max(outline + OUTLINE), rgb(costume.fur).lerp(rgb(CREAM), 0.75));
    brush.fill(brush.ellipse([-3.2, 3.0], [1.9, 1.2]), rgb(PINK));
    for x in [-0.5, 5.5] {
        brush.fill(brush.ellipse([x, -1.0], [1.15, 1.7]), rgb(INK));
    }
    brush.fill(brush.ellipse([5.8 + costume.snout, 1.5], [1.4, 1.0]), rgb(INK));
    let smile = brush.ellipse([3.2 + costume.snout, 3.6], [1.7, 1.7]).max(3.7 - brush.at.y);
    brush.fill(smile, rgb(0xb5445a));
}

pub fn ear(brush: &mut Brush, costume: &Costume) {
    let distance = costume.ear.distance(brush.at, -Vec2::Y);
    outlined(brush, distance, costume.fur);
    brush.fill(distance + 1.9, rgb(PINK));
}

pub fn tail(brush: &mut Brush, costume: &Costume) {
    let distance = costume.tail.distance(brush.at, -Vec2::X);
    outlined(brush, distance, costume.fur);
    brush.fill((distance + OUTLINE).max(brush.at.x + 9.0), rgb(CREAM));
}

pub fn coat(brush: &mut Brush, costume: &Costume) {
    let distance = brush.ellipse([0.0, 2.0], [6.6, 9.5]).max(brush.at.y - 8.0);
    outlined(brush, distance, costume.coat);
    brush.fill((distance + OUTLINE).max((brush.at.y - 4.0).abs() - 1.0), rgb(CREAM));
    for y in [-2.5, 0.5, 4.0] {
        brush.fill(brush.ellipse([2.5, y], [1.0; 2]), rgb(GOLD));
    }
}

pub fn arm(brush: &mut Brush, costume: &Costume) {
    outlined(brush, brush.ellipse([0.0, 9.2], [2.4; 2]), costume.fur);
    let sleeve = taper(6.0, 2.5, 2.2).distance(brush.at, Vec2::Y);
    outlined(brush, sleeve, costume.coat);
    brush.fill((sleeve + OUTLINE).max(brush.at.y), rgb(GOLD));
}

pub fn leg(brush: &mut Brush, costume: &Costume) {
    outlined(brush, taper(10.0, 2.8, 2.0).distance(brush.at, Vec2::Y), costume.trousers);
}

pub fn foot(brush: &mut Brush, _: &Costume) {
    outlined(brush, brush.ellipse([1.3, 0.4], [3.9, 2.7]).max(brush.at.y - 2.0), 0x6a4638);
}

pub fn pole(brush: &mut Brush, _: &Costume) {
    brush.fill(brush.rectangle([0.0, -13.0], [0.7, 16.0]), rgb(0x7a5238));
    outlined(brush, brush.ellipse([0.0, -30.0], [1.8; 2]), GOLD);
}

pub fn flag(brush: &mut Brush, costume: &Costume) {
    outlined(brush, taper(10.5, 3.8, 0.9).distance(brush.at, -Vec2::X), costume.flag);
    brush.fill(brush.ellipse([-3.5, 0.0], [1.3; 2]), rgb(costume.coat));
}
