//! The objects and custom properties of a map.

use super::tile::Tile;
use crate::Handle;
use glam::Vec2;

/// Custom properties or fields by name, with the values that the editor's JSON format gives them.
pub type Properties = serde_json::Map<String, serde_json::Value>;

/// What an object is. Points are in pixels from its position, as they are drawn, before its rotation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A rectangle of its size. Every LDtk entity is one.
    #[default]
    Rectangle,
    /// An ellipse of its size.
    Ellipse,
    /// A rectangle with round ends.
    Capsule,
    /// Its position alone.
    Point,
    /// A closed outline.
    Polygon(Vec<Vec2>),
    /// An open line through these points.
    Polyline(Vec<Vec2>),
    /// A tile, stretched to its size.
    Tile(Tile),
    /// A text within its size.
    Text(String),
}

/// A Tiled object, with what its template and tile give it; or an LDtk entity.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Tiled's number or LDtk's `iid`, as other objects' properties refer to it.
    pub id: String,
    /// Its name in Tiled.
    pub name: String,
    /// Its class in Tiled, or its identifier in LDtk.
    pub class: String,
    /// Where it is drawn, in its layer's group.
    pub position: Vec2,
    /// The position in the file, which differs on isometric and oblique maps.
    pub stored_position: Vec2,
    /// Its width and height, as in the file.
    pub size: Vec2,
    /// The fraction of its size that lies at its position, from its top left.
    pub pivot: Vec2,
    /// Radians, clockwise.
    pub rotation: f32,
    /// Whether the editor hides it.
    pub hidden: bool,
    /// The object's shape.
    pub shape: Shape,
    /// The object's custom properties.
    pub properties: Properties,
    /// The sprite or text that draws the object, if it has a tile or is a text.
    pub handle: Option<Handle>,
}
