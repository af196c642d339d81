//! The interface between the editor and whatever keeps its edits: a scene file's text, or the scene itself.

use crate::{
    AtlasId, Error, Figure, Found, GroupId, ImageId, MaterialId, Result, Scene, SkeletonId, Sprite, SpriteMut, Vec2,
};
use serde_json::{Map, Value};
use std::collections::HashMap;

/// Keys and values, as a scene file spells them.
pub type FieldMap = Map<String, Value>;

/// A selected sprite.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Selected {
    pub found: Found,
    pub group: GroupId,
}

/// A group, material or atlas with the name that lists show for it.
pub struct Named<T> {
    pub id: T,
    pub name: String,
}

/// What has the fields that are read or set.
#[derive(Clone, Copy)]
pub enum FieldOwner {
    Sprite(Found),
    Group(GroupId),
    Material(MaterialId),
    /// The scene, whose one field is `lighting`.
    Lighting,
}

/// What a sprite that is added shows.
pub enum NewSprite {
    /// An image, as a value from [`Store::image_value`].
    Image(Value),
    Light {
        radius: f32,
    },
}

/// An edit that may change the selection, or replace all of the scene's handles.
pub enum StoreChange {
    /// Adds a sprite. Without a group, it goes in a new one.
    Add {
        group: Option<GroupId>,
        sprite: NewSprite,
        position: Vec2,
    },
    AddGroup,
    Duplicate,
    /// Moves the selection to another group.
    Regroup(GroupId),
    Delete,
    Undo,
    Redo,
    /// Loads the scene anew, to show the edits that could not be applied to it in place.
    Rebuild,
    /// Reads the file again, with all that it names.
    Reload,
    /// Takes back what was done since the last commit.
    Revert,
}

/// Keeps edits and their undo history, and applies them to a scene that it borrows.
pub trait Store {
    /// What to select when this sprite is clicked, or `None` if it cannot be edited. A glyph may select its whole text.
    fn selectable(&mut self, found: Found) -> Option<Found>;
    /// All the sprites that one item of the selection stands for, such as the glyphs of a text.
    fn members(&self, scene: &Scene, found: Found) -> Vec<Found>;
    /// The groups that can be edited, with their names, back to front.
    fn groups(&self, scene: &Scene) -> Vec<Named<GroupId>>;
    fn materials(&self, scene: &Scene) -> Vec<Named<MaterialId>>;
    /// The names of the atlases that have one.
    fn atlas_names(&self) -> HashMap<AtlasId, &str>;
    fn skeleton_name(&self, id: SkeletonId) -> Option<&str>;
    /// The value that a sprite's `image` field needs to show this image, if the store can refer to it.
    fn image_value(&self, atlas: AtlasId, name: &str, image: ImageId) -> Option<Value>;
    fn fields(&mut self, scene: &Scene, owner: FieldOwner) -> Result<FieldMap>;
    fn set(&mut self, scene: &mut Scene, owner: FieldOwner, key: &str, value: &Value) -> Result<()>;
    fn move_sprite(&mut self, scene: &mut Scene, found: Found, by: Vec2) -> Result<()>;
    /// Makes a change, and returns the new selection.
    fn change(&mut self, scene: &mut Scene, selection: &[Selected], change: StoreChange) -> Result<Vec<Selected>>;
    /// Whether some edits will show only after a [`StoreChange::Rebuild`].
    fn needs_rebuild(&self) -> bool;
    /// Makes one undo entry of the edits since the last commit.
    fn commit(&mut self);
    fn can_undo(&self) -> bool;
    fn can_redo(&self) -> bool;
}

pub fn get_sprite(scene: &Scene, found: Found) -> Result<Sprite> {
    match found {
        Found::Sprite(id) => scene.get(id),
        Found::InBatch(batch, index) => scene.batch(batch)?.get(index).ok_or(Error::Stale("sprite")),
    }
}

/// A sprite with its tweens and flight applied.
pub fn get_sprite_now(scene: &Scene, found: Found) -> Result<Sprite> {
    let now = match found {
        Found::Sprite(id) => scene.now(id)?,
        Found::InBatch(batch, index) => scene.batch(batch)?.now(index).ok_or(Error::Stale("sprite"))?,
    };
    Ok(now.sprite)
}

pub fn get_figure(scene: &Scene, found: Found) -> Result<Figure<'_>> {
    match found {
        Found::Sprite(id) => scene.figure(id),
        Found::InBatch(batch, index) => scene.figure_in_batch(batch, index),
    }
}

pub fn edit_sprite(scene: &mut Scene, found: Found) -> Result<SpriteMut<'_>> {
    match found {
        Found::Sprite(id) => scene.edit(id),
        Found::InBatch(batch, index) => scene.edit_in_batch(batch, index),
    }
}

/// A JSON number, which is written without a decimal point if it is whole.
pub fn json_number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}
