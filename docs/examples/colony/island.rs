//! The level, generated: a map of three layers, its towns, and where the units start.

use crate::art::{SIZE, hash, noise};
use crate::scenery;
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
pub const SEA: Color = Color::rgb(22, 52, 92);
/// The colour of the ground up to each height. Land starts at 1.
const GROUND: [(f32, Color); 11] = [
    (-6.5, SEA),
    (-3.5, Color::rgb(26, 72, 116)),
    (-1.5, Color::rgb(34, 102, 138)),
    (0.3, Color::rgb(58, 142, 156)),
    (0.55, Color::rgb(170, 208, 204)),
    (0.8, Color::rgb(156, 138, 104)),
    (2.4, Color::rgb(194, 174, 122)),
    (2.65, Color::rgb(66, 104, 56)),
    (6.5, Color::rgb(96, 138, 68)),
    (8.5, Color::rgb(76, 120, 62)),
    (f32::MAX, Color::rgb(54, 96, 58)),
];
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

/// It is indexed by points of the world, for their cells.
pub struct Island {
    /// Each town's name, and the point above its tower.
    pub towns: Vec<(&'static str, Vec2)>,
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
    let meadow = 5.8 + (noise(point / 90.0, 99, 12) - 0.5) * 7.0;
    let land = wild + (meadow - wild) * clearing.max(near(Vec2::ZERO, 400.0));
    let woods = near(Vec2::new(-110.0, -190.0), 90.0) + near(Vec2::new(270.0, 150.0), 110.0);
    (land + woods * 6.0 - near(Vec2::new(-250.0, 200.0), 110.0) * 13.0).clamp(-8.0, 10.0)
}

/// How much of a road a point is: winding ones lead from the first town to the others, and each has a square.
fn road(point: Vec2, towns: &[Vec2]) -> f32 {
    let winding = point + Vec2::new((point.y / 70.0).sin(), (point.x / 90.0).sin()) * 22.0;
    let to_road = |&town: &Vec2| winding.distance(town * (winding.dot(town) / town.length_squared()).clamp(0.0, 1.0));
    let squares = towns.iter().map(|town| ((point - *town) * Vec2::new(1.0, 1.3)).length() - 40.0);
    let distance = towns[1..].iter().step_by(3).map(to_road).chain(squares).fold(f32::MAX, f32::min);
    (8.0 - distance / 4.0).clamp(0.0, 8.0)
}

fn ground(height: f32, [x, y]: [i32; 2]) -> Color {
    let dither = if height > 4.0 { hash(x, y / 2, 1) - 0.5 } else { 0.0 };
    let color = GROUND.iter().find(|band| height + dither * 1.2 < band.0).map_or(SEA, |band| band.1);
    let speck = if height < 0.3 { hash(x / 4, y, 2) } else { hash(x, y / 2, 3) };
    match speck {
        ..0.03 => color.lerp(Color::rgb(210, 230, 170), 0.16),
        0.95.. => color.lerp(Color::rgb(16, 40, 50), 0.16),
        _ => color,
    }
}

fn dirt(amount: f32, [x, y]: [i32; 2]) -> Color {
    let color = match amount + hash(x, y, 4) - 0.5 {
        ..3.6 => return Color::TRANSPARENT,
        ..4.3 => Color::rgb(112, 106, 66),
        _ => Color::rgb(150, 124, 86),
    };
    color.lerp(Color::rgb(96, 76, 62), (hash(x / 2, y, 6) - 0.85).max(0.0) * 3.0)
}

/// A tile with a few flowers, or with pebbles.
fn flowers(variant: i32) -> RgbaImage {
    let petals = [[214, 208, 190], [216, 186, 76], [204, 120, 150], [132, 138, 146]][variant as usize % 4];
    let mut picture = RgbaImage::new(16, 16);
    for index in 0..3 {
        let [x, y] = [0, 1].map(|axis| (hash(variant, index, axis) * 14.0) as u32);
        picture[(x, y)] = Color::rgb(petals[0], petals[1], petals[2]).into();
        picture[(x + 1, y)] = picture[(x, y)];
        picture[(x, y + 1)] = Color::rgb(44, 84, 54).into();
    }
    picture
}

fn numbered(pictures: impl IntoIterator<Item = RgbaImage>) -> Result<Atlas> {
    Atlas::pack(pictures.into_iter().enumerate().map(|(number, picture)| (number.to_string(), picture)))
}

impl Island {
    pub fn generate() -> Result<(Self, MapFile)> {
        let spiral = |index: f32| (Vec2::from_angle(index * 2.4) * index.sqrt() * 560.0 / TILE).round() * TILE;
        let towns = Vec::from_iter((0..TOWNS.split(',').count()).map(|index| spiral(index as f32)));
        // Heights are stored above the sea's floor, so that no cell is without a tile.
        let heights = Field::new(|at| height(corner(at), &towns) + 9.0);
        let lowest = |cell| heights.around(cell).into_iter().min().unwrap_or(0) - 9;
        let roads = Field::new(|at| road(corner(at), &towns).min(f32::from(heights.at(at) - 9).max(0.0) * 2.5));
        let is_grass = |cell| lowest(cell) > 2 && roads.around(cell) == [0; 4];
        let standing = |cell @ [x, y]: [i32; 2]| {
            let point = corner(cell);
            let town = towns.iter().map(|&town| point - town).find(|offset| offset.length() < 110.0);
            if let Some(offset) = town {
                let is_cottage = [[-5, -3], [4, -4], [-2, -5], [-3, 5]].contains(&(offset / TILE).as_ivec2().into());
                return if offset == Vec2::ZERO {
                    Some(scenery::TOWER)
                } else {
                    is_cottage.then_some(scenery::COTTAGE)
                };
            }
            let density = if lowest(cell) > 7 { 0.34 } else { 0.022 };
            (is_grass(cell) && hash(x, y, 7) < density).then(|| {
                let kind = match noise(point / 260.0, 99, 13) + hash(x, y, 8) * 0.3 {
                    ..0.58 => scenery::PINES,
                    ..0.8 => scenery::OAKS,
                    _ => scenery::MAPLES,
                };
                kind + (hash(x, y, 9) * scenery::VARIANTS as f32) as u32
            })
        };

        let (land, land_tiles) = heights.tiles(|height, pixel| ground(height - 9.0, pixel))?;
        let (paths, path_tiles) = roads.tiles(dirt)?;
        let index = |[x, y]: [i32; 2]| (y * TILES + x) as usize;
        let things = Vec::from_iter((0..TILES * TILES).map(|at| standing([at % TILES, at / TILES])));
        let blossom =
            |cell @ [x, y]: [i32; 2]| Some((hash(x, y, 10) * 50.0) as u32).filter(|&n| n < 8 && is_grass(cell));
        let map = MapBuilder::new([TILES as u32; 2], [TILE as u32; 2])?
            .tileset(land_tiles)?
            .tileset(path_tiles)?
            .tileset(numbered((0..8).map(flowers))?)?
            .tileset(numbered(scenery::pictures())?)?
            .layer("Ground", |cell| Some(Tile::new(0, land[index(cell)]?)))?
            .layer("Roads", |cell| Some(Tile::new(1, paths[index(cell)]?)))?
            .layer("Flowers", |cell| Some(Tile::new(2, blossom(cell)?)))?
            // A picture starts one cell left of its foot.
            .layer("Trees and towns", |cell| Some(Tile::new(3, (*things.get(index(cell) + 1)?)?)))?;

        let overview = Atlas::from_picture(RgbaImage::from_fn(TILES as u32, TILES as u32, |x, y| {
            let cell = [x as i32, y as i32];
            if roads.at(cell) > 2 { dirt(8.0, cell) } else { ground(f32::from(lowest(cell)), cell) }.into()
        }))?;
        let cell = |at: usize| {
            let [column, row] = [at % CELLS, at / CELLS].map(|along| along as i32);
            let tile = [column / 2, row / 2];
            let is_building = |step| things.get(index(tile).wrapping_add_signed(step)) >= Some(&Some(scenery::COTTAGE));
            let is_trunk = row % 2 == 1 && things[index(tile)].is_some();
            if lowest(tile) < 1 || is_trunk || (-1..=1).any(is_building) { Cell::Blocked } else { Cell::Free }
        };
        let cells = (0..CELLS * CELLS).map(cell).collect();
        let towns = TOWNS.split(',').zip(towns.iter().map(|&town| town + Vec2::new(8.0, -70.0))).collect();
        Ok((Self { towns, overview, cells }, map.build().at([f64::from(-SIZE / 2.0); 2])))
    }

    /// Regiments in ranks, from the middle outwards. Each team has a quarter of the island, and marches on the middle.
    pub fn posts(&self, count: usize) -> Vec<Post> {
        let place = |x: i32, y: i32| Vec2::new((x as f32 + y.rem_euclid(2) as f32 / 2.0) * 190.0, y as f32 * 140.0);
        let mut camps = Vec::from_iter((-18..=18).flat_map(|y| (-14..=14).map(move |x| place(x, y))));
        camps.sort_by_key(|camp| camp.length() as u32);
        // The very middle is the first town's.
        let regiments = camps.into_iter().skip(1).enumerate().flat_map(|(number, camp)| {
            let team = ((camp.to_angle() / std::f32::consts::FRAC_PI_2 + 2.5) % 4.0) as u8;
            let march = Vec2::from_angle(hash(number as i32, 0, 0) - 0.5).rotate(-camp.normalize()) * 240.0;
            (0..108).map(move |rank| {
                let position = camp + Vec2::new((rank % 12) as f32 - 5.5, (rank / 12) as f32 - 4.0) * 12.0;
                Post { team, kind: if rank % 37 == 17 { 2 } else { number % 2 }, position, goal: position + march }
            })
        });
        regiments.filter(|post| self[post.position] == Cell::Free).take(count).collect()
    }
}
