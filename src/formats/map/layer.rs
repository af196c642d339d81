//! The levels and layers of a map.

use super::cells::Cells;
use super::object::{Object, Properties};
use super::tile::Tile;
use crate::{Blend, Group, GroupId, Sprite, Text};
use glam::{DVec2, Vec2};

/// A level of an LDtk project, or all of a Tiled map.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// Its identifier in LDtk, or the map's class in Tiled.
    pub name: String,
    /// The identifier of its LDtk world, if the project has several.
    pub world: String,
    /// Its top left, in the world.
    pub corner: DVec2,
    /// Its width and height.
    pub size: DVec2,
    /// Its own.
    pub properties: Properties,
}

/// Something to draw that is not in a cell, with no handles so far.
pub enum Piece {
    /// Sprites, each with the indices of an atlas and of an image in it.
    Images(Vec<([usize; 2], Sprite)>),
    Tile(Tile, Sprite),
    /// With whether it is bold, and italic.
    Text([bool; 2], Box<Text<'static>>),
}

/// A layer of a map, which is a group of its scene.
#[non_exhaustive]
pub struct Layer {
    /// Its name.
    pub name: String,
    /// Its class in Tiled.
    pub class: String,
    /// The index of its level.
    pub level: usize,
    /// The index of the Tiled group layer that it is in, whose offset, parallax, tint and visibility it has taken on.
    pub parent: Option<usize>,
    /// Holds its sprites, and may be given others.
    pub group: GroupId,
    /// Its own.
    pub properties: Properties,
    /// In the order of the file.
    pub objects: Vec<Object>,
    /// Its group's settings without parallax, and with it.
    pub(super) settings: [Group; 2],
    pub(super) blend: Blend,
    pub(super) cells: Option<Cells>,
    /// Back to front, each with the index of its object.
    pub(super) pieces: Vec<(Option<usize>, Piece)>,
    /// The columns and values of an IntGrid.
    pub(super) values: (usize, Vec<u32>),
}

impl Layer {
    pub(super) fn new(name: String, settings: [Group; 2]) -> Self {
        Self {
            name,
            class: String::new(),
            level: 0,
            parent: None,
            group: GroupId::NONE,
            properties: Properties::new(),
            objects: Vec::new(),
            settings,
            blend: Blend::default(),
            cells: None,
            pieces: Vec::new(),
            values: (0, Vec::new()),
        }
    }

    /// Whether its file gave it any tile, picture or object.
    pub(super) fn has_content(&self) -> bool {
        let has_tiles = self.cells.as_ref().is_some_and(|cells| cells.cells().next().is_some());
        has_tiles || !self.pieces.is_empty() || !self.objects.is_empty()
    }

    /// The tile in a cell: its column and row. Of several, the top one.
    pub fn tile(&self, cell: [i32; 2]) -> Option<Tile> {
        self.cells.as_ref()?.get(cell)
    }

    /// The value in a cell of an LDtk IntGrid, where 0 is empty.
    pub fn value(&self, [x, y]: [i32; 2]) -> Option<u32> {
        let (columns, values) = &self.values;
        let (x, y) = (usize::try_from(x).ok().filter(|x| x < columns)?, usize::try_from(y).ok()?);
        values.get(y * columns + x).copied()
    }

    /// The cell that holds a point of its group, if it has cells. See [`Camera::screen_to_group`](crate::Camera::screen_to_group).
    pub fn cell_at(&self, point: impl Into<Vec2>) -> Option<[i32; 2]> {
        Some(self.cells.as_ref()?.lattice.cell_at(point.into().as_dvec2()))
    }

    /// The middle of a cell in its group, if it has cells.
    pub fn cell_center(&self, cell: [i32; 2]) -> Option<Vec2> {
        Some(self.cells.as_ref()?.lattice.center(cell).as_vec2())
    }
}
