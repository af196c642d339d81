//! The level, generated: a map of four layers, its towns, and where the units start.

use crate::art::{SIZE, STANDARD_BEARER, TORCHBEARER, hash, noise, numbered};
use crate::ground::{flowers, land, paving};
use crate::town::CAMPFIRE;
use crate::trees;
use std::collections::HashMap;
use std::ops::{Index, IndexMut};
use throng::formats::{MapBuilder, MapFile, Tile};
use throng::{Atlas, Color, Result, RgbaImage, Vec2};

/// The side of a tile, and how many there are along a side of the map.
const TILE: f32 = 16.0;
const TILES: i32 = (SIZE / TILE) as i32;
/// The side of a cell, which has room for one unit, and how many there are along a side of the map.
const CELL: f32 = 8.0;
const CELLS: usize = (SIZE / CELL) as usize;
const TOWNS: &str = "The Beacon,Ashford,Brackwater,Cinderby,Dunmoor,Elmstead,Foxhollow,Greywick,Harrow,Ivydale,Juniper";

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Free,
    Blocked,
    /// A unit of this team stands here.
    Held(u8),
}

/// Where a unit starts, and where it marches first.
pub struct Post {
    pub team: u8,
    pub kind: usize,
    pub position: Vec2,
    pub goal: Vec2,
}

#[derive(Clone)]
pub struct Town {
    pub name: &'static str,
    pub position: Vec2,
}

/// It is indexed by points of the world, for their cells.
pub struct Island {
    pub towns: Vec<Town>,
    /// A picture for the minimap, with a texel for each tile.
    pub overview: Atlas,
    cells: Vec<Cell>,
}

impl Index<Vec2> for Island {
    type Output = Cell;

    fn index(&self, point: Vec2) -> &Cell {
        &self.cells[cell_index(point)]
    }
}

impl IndexMut<Vec2> for Island {
    fn index_mut(&mut self, point: Vec2) -> &mut Cell {
        &mut self.cells[cell_index(point)]
    }
}

fn cell_index(point: Vec2) -> usize {
    let along = |value: f32| (((value + SIZE / 2.0) / CELL) as usize).min(CELLS - 1);
    along(point.y) * CELLS + along(point.x)
}

/// The top left of a tile, in the world.
fn corner([x, y]: [i32; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32) * TILE - SIZE / 2.0
}

/// A whole number at each corner of each tile.
struct Field(Vec<i8>);

impl Field {
    fn new(value: impl Fn([i32; 2]) -> f32) -> Self {
        Self((0..=TILES).flat_map(|y| (0..=TILES).map(move |x| [x, y])).map(|at| value(at).round() as i8).collect())
    }

    fn at(&self, [x, y]: [i32; 2]) -> i8 {
        self.0[(y * (TILES + 1) + x) as usize]
    }

    fn around(&self, [x, y]: [i32; 2]) -> [i8; 4] {
        [self.at([x, y]), self.at([x + 1, y]), self.at([x, y + 1]), self.at([x + 1, y + 1])]
    }

    /// A tile for each cell, and their tileset. `paint` gets the field's value at a pixel, and the pixel within a
    /// pattern of 2x2 tiles. Cells with the same corners share a tile, and those that are all zero have none.
    fn tiles(&self, paint: impl Fn(f32, [i32; 2]) -> Color) -> Result<(Vec<Option<u32>>, Atlas)> {
        let pixels = |side: i32| (0..side).flat_map(move |y| (0..side).map(move |x| [x, y]));
        let wobble = Vec::from_iter(pixels(32).map(|[x, y]| noise(Vec2::new(x as f32, y as f32) / 8.0, 4, 5) - 0.5));
        let (mut numbers, mut pictures) = (HashMap::new(), Vec::new());
        let tiles = Vec::from_iter(pixels(TILES).map(|cell| {
            let corners = Some(self.around(cell)).filter(|&corners| corners != [0; 4])?;
            let [left, top] = cell.map(|along| along % 2 * 16);
            Some(*numbers.entry((corners, left, top)).or_insert_with(|| {
                let [a, b, c, d] = corners.map(f32::from);
                let picture = RgbaImage::from_fn(16, 16, |x, y| {
                    let (u, v) = ((x as f32 + 0.5) / TILE, (y as f32 + 0.5) / TILE);
                    let value = (a + (b - a) * u) * (1.0 - v) + (c + (d - c) * u) * v;
                    let [x, y] = [left + x as i32, top + y as i32];
                    paint(value + wobble[(y * 32 + x) as usize] * 1.2, [x, y]).into()
                });
                pictures.push((pictures.len().to_string(), picture));
                pictures.len() as u32 - 1
            }))
        }));
        Ok((tiles, Atlas::pack(pictures)?))
    }
}

/// Rolling land that sinks into the sea, with a clearing at each town and a lake by the first.
fn height(point: Vec2, towns: &[Vec2]) -> f32 {
    let ragged = 0.6 + noise(point / 130.0, 99, 14) * 0.8;
    let near = |center: Vec2, radius: f32| (1.6 - point.distance(center) * ragged / radius).clamp(0.0, 1.0);
    let wild = 6.5 + (noise(point / 420.0, 99, 11) - 0.5) * 36.0 - (point.length() - 2350.0).max(0.0) * 0.08;
    let clearing = towns.iter().map(|&town| near(town, 150.0)).fold(0.0, f32::max);
    let meadow = 5.4 + (noise(point / 90.0, 99, 12) - 0.5) * 7.0;
    let land = wild + (meadow - wild) * clearing.max(near(Vec2::ZERO, 520.0));
    let woods = [[-110.0, -240.0], [-250.0, -170.0], [180.0, -215.0], [330.0, 190.0], [-340.0, 240.0]];
    let woods: f32 = woods.map(|middle| near(middle.into(), 75.0)).iter().sum();
    let lake = ((point - Vec2::new(-30.0, 200.0)) / Vec2::new(135.0, 84.0)).length()
        * (0.72 + noise(point / 70.0, 99, 15) * 0.56);
    (land + woods * 6.0).min(lake * 15.0 - 14.0).clamp(-8.0, 10.0)
}

/// How much of a road a point is: winding ones lead from the first town to the others, and each has a square.
fn road(point: Vec2, towns: &[Vec2]) -> f32 {
    let winding = point + Vec2::new((point.y / 70.0).sin(), (point.x / 90.0).sin()) * 22.0;
    let to_road = |&town: &Vec2| winding.distance(town * (winding.dot(town) / town.length_squared()).clamp(0.0, 1.0));
    let to_road = [1, 4, 8, 10].map(|town| to_road(&towns[town])).into_iter().fold(f32::MAX, f32::min);
    let to_square = towns.iter().map(|&town| ((point - town) * Vec2::new(1.0, 1.3)).length()).fold(f32::MAX, f32::min);
    let to_dirt = to_road.min(((point - CAMPFIRE) * Vec2::new(1.0, 1.2)).length() - 44.0).max(0.0);
    (7.0 - to_dirt / 4.0).max(24.0 - to_square / 5.0).clamp(0.0, 12.0)
}

impl Island {
    pub fn generate() -> Result<(Self, MapFile)> {
        let spiral = |index: f32| (Vec2::from_angle(index * 2.4) * index.sqrt() * 560.0 / TILE).round() * TILE;
        let towns = Vec::from_iter((0..TOWNS.split(',').count()).map(|index| spiral(index as f32)));
        // Heights are stored above the sea's floor, so that no cell is without a tile.
        let heights = Field::new(|at| height(corner(at), &towns) + 9.0);
        let lowest = |cell| heights.around(cell).into_iter().min().unwrap_or(0) - 9;
        let roads = Field::new(|at| road(corner(at), &towns).min(f32::from(heights.at(at) - 9).max(0.0) * 4.0));
        let is_grass = |cell| lowest(cell) > 2 && roads.around(cell) == [0; 4];
        let standing = |cell @ [x, y]: [i32; 2]| {
            let point = corner(Some(cell).filter(|&cell| is_grass(cell))?);
            let is_farmed = point.distance(Vec2::new(-250.0, 120.0)) < 95.0 || point.distance(CAMPFIRE) < 80.0;
            let is_cleared = is_farmed || towns.iter().any(|town| town.distance(point) < 150.0);
            let density = if lowest(cell) > 7 { 0.34 } else { 0.03 };
            let kind = match noise(point / 260.0, 99, 13) + hash(x, y, 8) * 0.45 {
                _ if is_cleared || hash(x, y, 7) > density => Some(trees::SHRUBS).filter(|_| hash(x, y, 11) < 0.035)?,
                ..0.62 => trees::PINES,
                ..0.84 => trees::OAKS,
                _ => trees::MAPLES,
            };
            Some(kind + (hash(x, y, 9) * trees::VARIANTS as f32) as u32)
        };

        let (ground, ground_tiles) = heights.tiles(|height, pixel| land(height - 9.0, pixel))?;
        let (paths, path_tiles) = roads.tiles(paving)?;
        let index = |[x, y]: [i32; 2]| (y * TILES + x) as usize;
        let things = Vec::from_iter((0..TILES * TILES).map(|at| standing([at % TILES, at / TILES])));
        let blossom =
            |cell @ [x, y]: [i32; 2]| Some((hash(x, y, 10) * 40.0) as u32).filter(|&n| n < 14 && is_grass(cell));
        let map = MapBuilder::new([TILES as u32; 2], [TILE as u32; 2])?
            .tileset(ground_tiles)?
            .tileset(path_tiles)?
            .tileset(numbered((0..14).map(flowers))?)?
            .tileset(numbered(trees::pictures())?)?
            .layer("Ground", |cell| Some(Tile::new(0, ground[index(cell)]?)))?
            .layer("Roads", |cell| Some(Tile::new(1, paths[index(cell)]?)))?
            .layer("Flowers", |cell| Some(Tile::new(2, blossom(cell)?)))?
            // A picture starts one cell left of its foot.
            .layer("Trees", |cell| Some(Tile::new(3, (*things.get(index(cell) + 1)?)?)))?;

        let overview = Atlas::from_picture(RgbaImage::from_fn(TILES as u32, TILES as u32, |x, y| {
            let cell = [x as i32, y as i32];
            if roads.at(cell) > 2 { paving(7.0, cell) } else { land(f32::from(lowest(cell)), cell) }.into()
        }))?;
        let cell = |at: usize| {
            let [column, row] = [at % CELLS, at / CELLS].map(|along| along as i32);
            let tile = [column / 2, row / 2];
            let is_trunk = row % 2 == 1 && things[index(tile)].is_some();
            if lowest(tile) < 1 || is_trunk { Cell::Blocked } else { Cell::Free }
        };
        let cells = (0..CELLS * CELLS).map(cell).collect();
        let towns = TOWNS.split(',').zip(towns).map(|(name, position)| Town { name, position }).collect();
        Ok((Self { towns, overview, cells }, map.build().at([f64::from(-SIZE / 2.0); 2])))
    }

    /// Keeps units off a building, which reaches this many cells to each side of its foot, and as far back.
    pub fn block(&mut self, foot: Vec2, cells: i32) {
        for (x, y) in (-cells..=cells).flat_map(|x| (-cells..=0).map(move |y| (x, y))) {
            self[foot + Vec2::new(x as f32, y as f32) * CELL] = Cell::Blocked;
        }
    }

    /// Regiments in ranks, from the middle outwards. Each team has a quarter of the island, and marches on the middle.
    pub fn posts(&self, count: usize) -> Vec<Post> {
        let place = |x: i32, y: i32| Vec2::new((x as f32 + y.rem_euclid(2) as f32 / 2.0) * 190.0, y as f32 * 140.0);
        let mut camps = Vec::from_iter((-18..=18).flat_map(|y| (-14..=14).map(move |x| place(x, y))));
        camps.sort_by_key(|camp| camp.length() as u32);
        // The first town is left clear, but for the regiments on the two lines through its square.
        camps.retain(|camp| camp.length() > 330.0 || (camp.x == 0.0) != (camp.y == 0.0));
        let regiments = camps.into_iter().enumerate().flat_map(|(number, camp)| {
            let team = ((camp.to_angle() / std::f32::consts::FRAC_PI_2 + 2.5) % 4.0) as u8;
            let march = Vec2::from_angle(hash(number as i32, 0, 0) - 0.5).rotate(-camp.normalize()) * 240.0;
            (0..108).map(move |rank| {
                let (file, row) = ((rank % 12) as f32, (rank / 12) as f32);
                let position = camp + Vec2::new(file + row % 2.0 * 0.5 - 5.75, row - 4.0) * Vec2::new(14.0, 12.0);
                let kind = match rank {
                    17 | 54 | 91 => STANDARD_BEARER,
                    11 | 26 | 52 | 56 | 71 | 101 => TORCHBEARER,
                    _ => number % 2,
                };
                Post { team, kind, position, goal: position + march }
            })
        });
        let ring = |team: u8, middle: Vec2, radii: Vec2| {
            (0..7).map(move |seat| {
                let position = middle + Vec2::from_angle(seat as f32 * 0.9 + 0.2) * radii;
                Post { team, kind: seat % 2, position, goal: position }
            })
        };
        let sentries = ring(0, Vec2::Y * 4.0, Vec2::new(32.0, 26.0));
        let resting = ring(2, CAMPFIRE + Vec2::Y * 5.0, Vec2::new(36.0, 30.0));
        sentries.chain(resting).chain(regiments).filter(|post| self[post.position] == Cell::Free).take(count).collect()
    }
}
