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
    /// Its identifier in LDtk, or the map's class in Tiled. In a Tiled world, it is the stem of the map's file.
    pub name: String,
    /// The identifier of its LDtk world, if the project has several.
    pub world: String,
    /// Its top left, in the world.
    pub corner: DVec2,
    /// Its width and height.
    pub size: DVec2,
    /// Its custom properties.
    pub properties: Properties,
}

/// Something to draw that is not in a cell. Its images and font get their handles when the map joins a scene.
#[expect(clippy::large_enum_variant, reason = "most pieces are tiles, and a box would cost each an allocation")]
pub enum Piece {
    /// Sprites, each with the image that it will show.
    Images(Vec<(ImageIndex, Sprite)>),
    Tile(Tile, Sprite),
    /// A text in the built-in font of this style.
    Text(FontStyle, Box<Text<'static>>),
}

/// A layer of a map, which is a group of its scene.
#[non_exhaustive]
pub struct Layer {
    /// Its name in the editor.
    pub name: String,
    /// Its class in Tiled.
    pub class: String,
    /// The index of its level.
    pub level: usize,
    /// The index of the Tiled group layer that it is in, whose offset, parallax, tint and visibility it has taken on.
    pub parent: Option<usize>,
    /// Holds its sprites, and may be given others.
    pub group: GroupId,
    /// The group that has its tiles instead, since [`TileMap::merge`](crate::formats::TileMap::merge).
    pub merged_into: Option<GroupId>,
    /// Its custom properties.
    pub properties: Properties,
    /// The layer's objects, in the order of the file.
    pub objects: Vec<Object>,
    /// The settings of the layer's group.
    pub(super) settings: GroupSettings,
    pub(super) blend: Blend,
    pub(super) cells: Option<Cells>,
    /// What the layer draws besides its cells, back to front.
    pub(super) pieces: Vec<LayerPiece>,
    /// The values of an LDtk IntGrid layer. Other layers have none.
    pub(super) values: IntGrid,
}

impl Layer {
    pub(super) fn new(name: String, settings: GroupSettings) -> Self {
        Self {
            name,
            class: String::new(),
            level: 0,
            parent: None,
            group: GroupId::NONE,
            merged_into: None,
            properties: Properties::new(),
            objects: Vec::new(),
            settings,
            blend: Blend::default(),
            cells: None,
            pieces: Vec::new(),
            values: IntGrid::default(),
        }
    }

    /// Whether its file gave it any tile, picture or object.
    pub(super) fn has_content(&self) -> bool {
        let has_tiles = self.cells.as_ref().is_some_and(|cells| cells.cells().next().is_some());
        has_tiles || !self.pieces.is_empty() || !self.objects.is_empty()
    }

    /// The tile in the cell at this column and row. Of several, it is the top one.
    pub fn tile(&self, cell: [i32; 2]) -> Option<Tile> {
        self.cells.as_ref()?.get(cell)
    }

    /// The value in a cell of an LDtk IntGrid, where 0 is empty.
    pub fn value(&self, [x, y]: [i32; 2]) -> Option<u32> {
        let IntGrid { columns, values } = &self.values;
        let x = usize::try_from(x).ok().filter(|x| x < columns)?;
        let y = usize::try_from(y).ok()?;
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

impl std::fmt::Debug for Layer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layer").field("name", &self.name).field("group", &self.group).finish_non_exhaustive()
    }
}

/// The two forms of a layer's group, between which [`MapFile::parallax`](crate::formats::MapFile::parallax) chooses.
#[derive(Clone, Copy)]
pub struct GroupSettings {
    pub still: Group,
    pub with_parallax: Group,
}

pub struct LayerPiece {
    /// The index of the layer's object that the piece draws, if it draws one.
    pub object: Option<usize>,
    pub piece: Piece,
}

/// An image by the index of its atlas among the map's, and its own index in that atlas.
#[derive(Clone, Copy)]
pub struct ImageIndex {
    pub atlas: usize,
    pub image: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FontStyle {
    pub bold: bool,
    pub italic: bool,
}

/// A number for each cell, row by row.
#[derive(Default)]
pub struct IntGrid {
    pub columns: usize,
    pub values: Vec<u32>,
}
