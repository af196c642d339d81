//! What the editor needs of the place where edits are kept.

use crate::{AtlasId, Error, Found, GroupId, ImageId, MaterialId, Result, Scene, Sprite, SpriteMut, Vec2};
use serde_json::{Map, Value};
use std::collections::HashMap;

/// Keys and values, as a scene file spells them.
pub type Fields = Map<String, Value>;

/// A selected sprite.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Picked {
    pub found: Found,
    pub group: GroupId,
}

/// Something that has fields.
#[derive(Clone, Copy)]
pub enum Target {
    Sprite(Found),
    Group(GroupId),
    Material(MaterialId),
}

/// What may change the selection, or all of the scene's handles.
pub enum Change {
    /// Adds a sprite with this [`Store::image`], to a new group if none is given.
    Add {
        group: Option<GroupId>,
        image: Value,
        position: Vec2,
    },
    AddGroup,
    Duplicate,
    Regroup(GroupId),
    Delete,
    Undo,
    Redo,
    /// Shows the edits that could not be shown as they were made.
    CatchUp,
    /// Reads the file again, with all that it names.
    Reload,
    /// Takes back what was done since the last commit.
    Revert,
}

pub trait Store {
    /// What stands for a sprite in the selection, if it can be edited.
    fn claim(&mut self, found: Found) -> Option<Found>;
    /// The sprites that something in the selection stands for.
    fn members(&self, scene: &Scene, found: Found) -> Vec<Found>;
    /// The groups that can be edited, with their names, back to front.
    fn groups(&self, scene: &Scene) -> Vec<(GroupId, String)>;
    fn materials(&self, scene: &Scene) -> Vec<(MaterialId, String)>;
    /// The names of the atlases that have one.
    fn atlas_names(&self) -> HashMap<AtlasId, &str>;
    /// The value of a sprite's `image` that shows this one, if there is any.
    fn image(&self, atlas: AtlasId, name: &str, image: ImageId) -> Option<Value>;
    fn fields(&mut self, scene: &Scene, target: Target) -> Result<Fields>;
    fn set(&mut self, scene: &mut Scene, target: Target, key: &str, value: &Value) -> Result<()>;
    fn shift(&mut self, scene: &mut Scene, found: Found, by: Vec2) -> Result<()>;
    /// Returns the new selection.
    fn change(&mut self, scene: &mut Scene, selection: &[Picked], change: Change) -> Result<Vec<Picked>>;
    /// Whether [`Change::CatchUp`] has something to do.
    fn is_behind(&self) -> bool;
    /// Makes one step of undo of what was done since the last call.
    fn commit(&mut self);
    /// Whether there is a step to undo, and one to redo.
    fn history(&self) -> [bool; 2];
}

pub fn get(scene: &Scene, found: Found) -> Result<Sprite> {
    match found {
        Found::Sprite(id) => scene.get(id),
        Found::InBatch(batch, index) => scene.batch(batch)?.get(index).ok_or(Error::Stale("sprite")),
    }
}

pub fn edit(scene: &mut Scene, found: Found) -> Result<SpriteMut<'_>> {
    match found {
        Found::Sprite(id) => scene.edit(id),
        Found::InBatch(batch, index) => scene.edit_in_batch(batch, index),
    }
}

/// A number without a point if it is whole.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}
