//! What stands in one ward of the town: a street along its top and its left, and a plot with a fire in its middle.

use super::art::{FRONT_HEIGHT, Images, ROOF, STONE, WINDOW_OFFSET};
use crate::demos::art::{hue, rgb, tint};
use crate::demos::random::HashRandom;
use crate::{Color, ImageId, Sprite, Vec2, Vec3};
use std::f32::consts::TAU;

/// The side of a tile of the ground.
pub const TILE: f32 = 30.0;
/// A ward's width and depth. Four by two of them fill a screen.
pub const WARD: Vec2 = Vec2::new(480.0, 540.0);
const STREET_WIDTH: f32 = 90.0;
/// The middle of the plot, and how far it reaches each way from there.
const MIDDLE: Vec2 = Vec2::new(285.0, 315.0);
const PLOT_REACH: Vec2 = Vec2::new(195.0, 225.0);

const ROOF_COLORS: [u32; 5] = [0xe0785a, 0xc96a4c, 0x9aa4bc, 0xdcb878, 0xb8625a];

/// What a ward's plot holds.
#[derive(Clone, Copy, PartialEq)]
enum Plot {
    /// Houses around a garden.
    Houses,
    /// Stalls on a paved square, between two rows of houses.
    Market,
    /// A ring of pillars among trees.
    Park,
    /// A hall that is shown without its roof, whose windows throw beams over a garden.
    Tavern,
}

/// The group that a sprite goes in.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Ground,
    Walls,
    /// What is sorted by y.
    Standing,
    /// What is not lit.
    Glowing,
}

/// A sprite that does not move.
pub struct Fixture {
    pub layer: Layer,
    pub sprite: Sprite,
}

/// The way along which something goes back and forth with a small light.
pub struct Stroll {
    pub from: Vec2,
    pub to: Vec2,
    pub is_firefly: bool,
}

/// A ward as it is being laid out. Its positions are from its own top left corner.
pub struct Ward<'a> {
    images: &'a Images,
    plot: Plot,
    random: HashRandom,
    /// How many random numbers have been drawn.
    drawn: u32,
    pub fixtures: Vec<Fixture>,
    /// The places of its two large lights.
    pub fires: [Vec2; 2],
}

impl<'a> Ward<'a> {
    /// Lays out the ward at this column and row of the town, with exactly `count` fixtures.
    pub fn new(images: &'a Images, [column, row]: [u32; 2], random: HashRandom, count: usize) -> Self {
        use Plot::{Houses, Market, Park, Tavern};
        const PATTERN: [Plot; 7] = [Houses, Market, Houses, Park, Houses, Tavern, Houses];
        let plot = PATTERN[(column + row * 3) as usize % PATTERN.len()];
        let fires = [Vec2::splat(STREET_WIDTH / 2.0), MIDDLE];
        let mut ward = Self { images, plot, random, drawn: 0, fixtures: Vec::with_capacity(count), fires };
        ward.pave();
        for fire in fires {
            ward.put(Layer::Ground, Sprite::new(images.brazier).at(fire));
            ward.put(Layer::Glowing, Sprite::new(images.flame).at(fire).pivot([0.5, 0.8]));
        }
        match plot {
            Houses => ward.houses(),
            Market => ward.market(),
            Park => ward.park(),
            Tavern => ward.tavern(),
        }
        while ward.fixtures.len() < count {
            ward.strew();
        }
        ward.fixtures.truncate(count);
        ward
    }

    /// A random number from 0 to 1.
    pub fn unit(&mut self) -> f32 {
        self.drawn += 1;
        self.random.unit(self.drawn, 0)
    }

    /// A random point that is up to `reach` from the origin along each axis.
    fn spread(&mut self, reach: Vec2) -> Vec2 {
        (Vec2::new(self.unit(), self.unit()) * 2.0 - 1.0) * reach
    }

    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.unit() * choices.len() as f32) as usize]
    }

    fn put(&mut self, layer: Layer, sprite: Sprite) {
        self.fixtures.push(Fixture { layer, sprite });
    }

    fn is_lawn(&self, at: Vec2) -> bool {
        let aside = (at - MIDDLE).abs();
        let within = |reach: [f32; 2]| aside.cmplt(reach.into()).all();
        within(PLOT_REACH.into())
            && match self.plot {
                Plot::Houses => !within([45.0; 2]),
                Plot::Market => false,
                Plot::Park => !within([75.0; 2]) && aside.min_element() > 15.0,
                Plot::Tavern => !within([105.0; 2]) && (aside.x > 15.0 || at.y < MIDDLE.y),
            }
    }

    fn pave(&mut self) {
        let [columns, rows] = (WARD / TILE).as_uvec2().to_array();
        for at in (0..columns * rows).map(|i| (Vec2::new((i % columns) as f32, (i / columns) as f32) + 0.5) * TILE) {
            let images = self.images;
            let image = match self.plot {
                _ if at.min_element() < STREET_WIDTH => self.choose(&images.cobbles),
                _ if self.is_lawn(at) => self.choose(&images.lawn),
                Plot::Tavern if (at - MIDDLE).abs().max_element() < 105.0 => images.planks,
                _ => images.flagstones,
            };
            let shade = tint(Vec3::splat(0.93 + 0.07 * self.unit()));
            self.put(Layer::Ground, Sprite::new(image).at(at).tint(shade));
        }
    }

    /// A house, around `at`. Its roof blocks light, and its front stands in the light of the street.
    fn house(&mut self, at: Vec2) {
        let at = (at + self.spread(Vec2::new(4.0, 5.0))).round();
        let (color, flip) = (tint(rgb(self.choose(&ROOF_COLORS))), self.unit() < 0.5);
        let roof = Sprite::new(self.images.roof).at(at - Vec2::Y * FRONT_HEIGHT / 2.0);
        self.put(Layer::Walls, roof.tint(color).flip_x(flip));
        let front = at + Vec2::Y * ROOF.y / 2.0;
        self.put(Layer::Standing, standing(self.images.front, front + Vec2::Y * FRONT_HEIGHT / 2.0));
        for side in [-WINDOW_OFFSET, WINDOW_OFFSET] {
            if self.unit() < 0.75 {
                self.put(Layer::Glowing, Sprite::new(self.images.window).at(front + Vec2::X * side));
            }
        }
    }

    /// A row of houses along the top of the plot, and one along its bottom.
    fn house_rows(&mut self) {
        for y in [-178.0, 178.0] {
            for x in [-150.0, -52.0, 52.0, 150.0] {
                self.house(MIDDLE + Vec2::new(x, y));
            }
        }
    }

    /// A tree, whose trunk blocks light.
    fn tree(&mut self, foot: Vec2) {
        let image = self.choose(&self.images.trees);
        self.put(Layer::Walls, Sprite::new(self.images.barrel).at(foot.round() - Vec2::Y * 3.0).scale(0.5));
        self.put(Layer::Standing, standing(image, foot.round()));
    }

    /// Things that block light, evenly spaced on a circle around the middle.
    fn ring(&mut self, image: ImageId, count: u32, radius: f32) {
        for index in 0..count {
            let at = MIDDLE + Vec2::from_angle((index as f32 + 0.5) / count as f32 * TAU) * radius;
            self.put(Layer::Walls, Sprite::new(image).at(at.round()));
        }
    }

    /// A wall around the middle. It has a gap wherever `is_open` says so for a stone's number from the middle of its side.
    fn wall(&mut self, stones_each_way: [i32; 2], is_open: impl Fn(i32) -> bool) {
        let [wide, deep] = stones_each_way;
        let across =
            (-wide..=wide).filter(|x| x.abs() == wide || !is_open(x.abs())).flat_map(|x| [[x, -deep], [x, deep]]);
        let down = (1 - deep..deep).filter(|y| !is_open(y.abs())).flat_map(|y| [[-wide, y], [wide, y]]);
        for [x, y] in across.chain(down) {
            self.put(Layer::Walls, Sprite::new(self.images.stone).at(MIDDLE + Vec2::new(x as f32, y as f32) * STONE));
        }
    }

    fn houses(&mut self) {
        self.house_rows();
        for offset in [[-150.0, -62.0], [-150.0, 58.0], [150.0, -62.0], [150.0, 58.0]] {
            self.house(MIDDLE + Vec2::from(offset));
        }
        self.wall([5, 5], |stone| stone < 3);
        for corner in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
            let foot = MIDDLE + Vec2::from(corner) * Vec2::new(78.0, 96.0) + self.spread(Vec2::splat(12.0));
            self.tree(foot + Vec2::Y * 12.0);
        }
    }

    fn market(&mut self) {
        self.house_rows();
        self.ring(self.images.barrel, 7, 44.0);
        for index in 0..10 {
            let at = MIDDLE + Vec2::from_angle(index as f32 / 10.0 * TAU) * Vec2::new(135.0, 104.0);
            let color = tint(hue(self.unit()));
            self.put(Layer::Walls, Sprite::new(self.images.awning).at(at.round()).tint(color));
        }
    }

    fn park(&mut self) {
        self.wall([19, 22], |stone| stone < 3);
        self.ring(self.images.pillar, 12, 56.0);
        self.grove(90, 95.0);
    }

    fn tavern(&mut self) {
        self.wall([10, 10], |stone| matches!(stone, 0 | 1 | 5 | 6));
        for offset in [[-28.0, -72.0], [28.0, -72.0], [-28.0, 72.0], [28.0, 72.0], [-70.0, 0.0], [70.0, 0.0]] {
            self.put(Layer::Ground, Sprite::new(self.images.table).at(MIDDLE + Vec2::from(offset)));
        }
        self.ring(self.images.pillar, 4, 48.0);
        self.grove(60, 150.0);
    }

    /// Tries this many random places for a tree. It needs lawn, outside the square that reaches `clearing` from the middle.
    fn grove(&mut self, tries: u32, clearing: f32) {
        for _ in 0..tries {
            let offset = self.spread(PLOT_REACH - 22.0);
            if offset.abs().max_element() > clearing && self.is_lawn(MIDDLE + offset) {
                self.tree(MIDDLE + offset);
            }
        }
    }

    /// Adds grass or a flower to the lawn, or a pebble anywhere else.
    fn strew(&mut self) {
        let at = (WARD / 2.0 + self.spread(WARD / 2.0 - 4.0)).round();
        let sprite = match self.unit() {
            _ if !self.is_lawn(at) => Sprite::new(self.images.pebble),
            ..0.7 => Sprite::new(self.images.tuft),
            _ => Sprite::new(self.images.flower).tint(tint(hue(self.unit())).lerp(Color::WHITE, 0.4)),
        };
        self.put(Layer::Ground, sprite.at(at));
    }

    /// The way of one more walker or firefly.
    pub fn stroll(&mut self) -> Stroll {
        let lot = self.unit();
        if lot < 0.4 {
            // A procession passes on each side of the fire at the crossing.
            let lane = STREET_WIDTH / 2.0 + self.choose(&[-21.0, 25.0]) + (self.unit() - self.unit()) * 19.0;
            let [along, across] = if lot < 0.19 { [Vec2::X, Vec2::Y] } else { [Vec2::Y, Vec2::X] };
            let from = along * WARD * self.unit() + across * lane;
            return Stroll { from, to: from + along * self.choose(&[-110.0, -70.0, 70.0, 110.0]), is_firefly: false };
        }
        if self.plot == Plot::Market && lot < 0.55 {
            let (angle, distance) = (self.unit() * TAU, 56.0 + 36.0 * self.unit());
            let [from, to] =
                [angle, angle + 0.6].map(|angle| MIDDLE + Vec2::from_angle(angle) * Vec2::new(1.2, 0.95) * distance);
            return Stroll { from, to, is_firefly: false };
        }
        // Fireflies keep to swarms, each of which has its place from its number.
        let swarm = (self.unit() * 7.0) as u32;
        let heading = Vec2::from_angle((swarm as f32 + self.random.unit(swarm, 1)) / 7.0 * TAU);
        let middle = MIDDLE + heading * PLOT_REACH * (0.55 + 0.25 * self.random.unit(swarm, 2));
        let from = middle + self.spread(Vec2::splat(34.0)) + self.spread(Vec2::splat(34.0));
        Stroll { from, to: from + self.spread(Vec2::splat(30.0)), is_firefly: true }
    }
}

/// A sprite whose position is the middle of its bottom edge.
pub fn standing(image: ImageId, foot: Vec2) -> Sprite {
    Sprite::new(image).at(foot).pivot([0.5, 1.0])
}
