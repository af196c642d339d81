//! The store for a scene that has no file. Edits change the scene in place, and remove nothing, since the program that
//! built it may hold handles: a deleted sprite is hidden.

use super::store::{
    FieldMap, FieldOwner, Named, NewSprite, Selected, Store, StoreChange, edit_sprite, get_figure, get_sprite,
};
use crate::undo::{History, UndoEntry};
use crate::{
    Affine2, AtlasId, ClipId, Error, Found, Group, GroupId, ImageId, Lighting, MaterialId, Result, Scene, SkeletonId,
    Sprite, Vec2, Vec4,
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;

/// The most sprites, groups and materials that all undo entries hold together, at about 200 bytes each.
const MOST_SAVED_STATES: usize = 4_000_000;

/// An undo entry: the states of sprites, groups and materials before they were edited.
#[derive(Default)]
struct SavedStates {
    sprites: HashMap<Found, Sprite>,
    /// What figures played. Undoing starts that again.
    clips: HashMap<Found, ClipId>,
    groups: HashMap<GroupId, Group>,
    params: HashMap<MaterialId, Vec<Vec4>>,
    /// The scene's `lighting`, if that was edited.
    lighting: Option<Option<Lighting>>,
}

impl UndoEntry for SavedStates {
    fn cost(&self) -> usize {
        self.sprites.len() + self.clips.len() + self.groups.len() + self.params.len() + self.lighting.iter().len()
    }
}

impl SavedStates {
    /// Writes the states to the scene, and returns the ones that they replace. Whatever has left the scene is skipped.
    fn restore(self, scene: &mut Scene) -> Self {
        let mut replaced = Self::default();
        for (found, saved) in self.sprites {
            let Ok(mut sprite) = edit_sprite(scene, found) else { continue };
            let current = sprite.get();
            if sprite.set(saved.selected(current.selected)).is_ok() {
                replaced.sprites.insert(found, current);
            }
        }
        for (found, saved) in self.clips {
            replaced.clips.extend(replace_clip(scene, found, saved).ok().map(|current| (found, current)));
        }
        for (id, saved) in self.groups {
            if let Ok(group) = scene.edit_group(id) {
                replaced.groups.insert(id, std::mem::replace(group, saved));
            }
        }
        for (id, saved) in self.params {
            if let Ok(material) = scene.edit_material(id) {
                replaced.params.insert(id, std::mem::replace(&mut material.params, saved));
            }
        }
        replaced.lighting = self.lighting.map(|saved| std::mem::replace(&mut scene.lighting, saved));
        replaced
    }
}

/// Has a figure play a clip, and returns the one that it played.
fn replace_clip(scene: &mut Scene, found: Found, clip: ClipId) -> Result<ClipId> {
    let old = get_figure(scene, found)?.playing().map_or(clip.skeleton().rest(), |now| now.clip);
    edit_sprite(scene, found)?.play_clip(clip).map(|_| old)
}

#[derive(Default)]
pub struct LiveStore {
    history: History<SavedStates>,
}

fn from_json<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T> {
    T::deserialize(value).map_err(|error| Error::Other(error.into()))
}

/// Defines a getter and a setter for the fields that have the same name and value in a struct and in a scene file.
macro_rules! plain_fields {
    ($get:ident, $set:ident, $type:ty: $($field:ident)*) => {
        fn $get(from: &$type) -> FieldMap {
            FieldMap::from_iter([$((stringify!($field).into(), json!(from.$field)),)*])
        }

        fn $set(to: &mut $type, key: &str, value: &Value) -> Result<()> {
            match key {
                $(stringify!($field) => to.$field = from_json(value)?,)*
                _ => return Err(Error::Unchangeable(format!("{key:?} cannot be edited here"))),
            }
            Ok(())
        }
    };
}

plain_fields!(plain_sprite_fields, set_plain_sprite_field, Sprite:
    position height scale rotation depth tint blend facing in_pixels flip_x flip_y hidden lit blocks_light sun_shadow data);
plain_fields!(plain_group_fields, set_plain_group_field, Group:
    order layer origin parallax tint opacity visible lit blocks_light sun_shadows);

/// A sprite's fields. The image is left out and the material is null, because only a store knows their names.
pub fn sprite_fields(sprite: &Sprite) -> FieldMap {
    plain_sprite_fields(sprite).into_iter().chain([("material".into(), Value::Null)]).collect()
}

/// A group's fields, of which the material is null as a sprite's is.
pub fn group_fields(group: &Group) -> FieldMap {
    let (scale, rotation, position) = group.transform.to_scale_angle_translation();
    let placing = [("position", json!(position)), ("rotation", json!(rotation)), ("scale", json!(scale))];
    let others = placing.into_iter().chain([("material", Value::Null)]).map(|(key, value)| (key.into(), value));
    plain_group_fields(group).into_iter().chain(others).collect()
}

impl LiveStore {
    /// The undo entry for the edits since the last commit.
    fn pending(&mut self) -> &mut SavedStates {
        self.history.pending_or(SavedStates::default)
    }

    /// Gives the `material` field the name of this material, if the scene has it.
    fn with_material(&self, scene: &Scene, mut fields: FieldMap, material: Option<MaterialId>) -> FieldMap {
        let named = self.materials(scene).into_iter().find(|named| Some(named.id) == material);
        fields.extend(named.map(|named| ("material".into(), named.name.into())));
        fields
    }

    fn material_named(&self, scene: &Scene, name: &Value) -> Option<MaterialId> {
        self.materials(scene).into_iter().find(|named| *name == named.name).map(|named| named.id)
    }

    /// Returns a sprite's current state, and saves it for undo unless an earlier state is saved already.
    fn remember(&mut self, scene: &Scene, found: Found) -> Result<Sprite> {
        let sprite = get_sprite(scene, found)?;
        self.pending().sprites.entry(found).or_insert(sprite);
        Ok(sprite)
    }

    fn add(&mut self, scene: &mut Scene, group: GroupId, sprite: Sprite) -> Result<Selected> {
        let found = Found::Sprite(scene.add(group, sprite)?);
        // Undoing the addition hides the sprite.
        self.pending().sprites.insert(found, sprite.hidden(true));
        Ok(Selected { found, group })
    }

    /// Adds a copy of each selected sprite, to the group `to` or else to its own, and returns the copies.
    fn copy(&mut self, scene: &mut Scene, selection: &[Selected], to: Option<GroupId>) -> Result<Vec<Selected>> {
        let copy = |selected: &Selected| {
            get_sprite(scene, selected.found).and_then(|sprite| self.add(scene, to.unwrap_or(selected.group), sprite))
        };
        selection.iter().map(copy).collect()
    }

    fn hide(&mut self, scene: &mut Scene, selection: &[Selected]) -> Result<()> {
        selection
            .iter()
            .try_for_each(|selected| self.set(scene, FieldOwner::Sprite(selected.found), "hidden", &true.into()))
    }
}

impl Store for LiveStore {
    fn selectable(&mut self, found: Found) -> Option<Found> {
        Some(found)
    }

    fn members(&self, _: &Scene, found: Found) -> Vec<Found> {
        vec![found]
    }

    fn groups(&self, scene: &Scene) -> Vec<Named<GroupId>> {
        scene.groups().into_iter().zip(0..).map(|(id, index)| Named { id, name: format!("group {index}") }).collect()
    }

    fn materials(&self, scene: &Scene) -> Vec<Named<MaterialId>> {
        scene.materials().zip(0..).map(|(id, index)| Named { id, name: format!("material {index}") }).collect()
    }

    fn atlas_names(&self) -> HashMap<AtlasId, &str> {
        HashMap::new()
    }

    fn skeleton_name(&self, _: SkeletonId) -> Option<&str> {
        None
    }

    fn image_value(&self, _: AtlasId, _: &str, image: ImageId) -> Option<Value> {
        Some(bytemuck::cast::<_, u32>(image).into())
    }

    fn fields(&mut self, scene: &Scene, owner: FieldOwner) -> Result<FieldMap> {
        Ok(match owner {
            FieldOwner::Sprite(found) => {
                let sprite = get_sprite(scene, found)?;
                let mut fields = sprite_fields(&sprite);
                if let Some(mesh) = sprite.mesh.and_then(|id| scene.mesh(id).ok()) {
                    let summary = format!("{} vertices, {} triangles", mesh.vertices.len(), mesh.triangles.len());
                    fields.insert("mesh".into(), summary.into());
                }
                fields.extend(sprite.light.map(|light| ("light".into(), json!(light))));
                self.with_material(scene, fields, sprite.material)
            }
            FieldOwner::Group(id) => {
                let group = scene.group(id)?;
                self.with_material(scene, group_fields(group), group.material)
            }
            FieldOwner::Material(id) => FieldMap::from_iter([("params".into(), json!(scene.material(id)?.params))]),
            FieldOwner::Lighting => FieldMap::from_iter([("lighting".into(), json!(scene.lighting))]),
        })
    }

    fn set(&mut self, scene: &mut Scene, owner: FieldOwner, key: &str, value: &Value) -> Result<()> {
        match owner {
            FieldOwner::Sprite(found) if key == "animate" => {
                let info = get_figure(scene, found)?.skeleton();
                let clip = value["play"].as_str().map_or(Ok(info.id.rest()), |name| info.clip(name))?;
                let old = replace_clip(scene, found, clip)?;
                self.pending().clips.entry(found).or_insert(old);
            }
            FieldOwner::Sprite(found) if key == "skin" => {
                self.remember(scene, found)?;
                let skin = get_figure(scene, found)?.skeleton().skin(from_json(value)?)?;
                edit_sprite(scene, found)?.skin(skin)?;
            }
            FieldOwner::Sprite(found) => {
                let mut sprite = self.remember(scene, found)?;
                match key {
                    "image" => sprite.image = bytemuck::cast(from_json::<u32>(value)?),
                    "light" => sprite.light = from_json(value)?,
                    "material" => sprite.material = self.material_named(scene, value),
                    _ => set_plain_sprite_field(&mut sprite, key, value)?,
                }
                edit_sprite(scene, found)?.set(sprite)?;
            }
            FieldOwner::Group(id) => {
                let material = self.material_named(scene, value);
                let group = scene.edit_group(id)?;
                self.pending().groups.entry(id).or_insert(*group);
                let (scale, angle, position) = group.transform.to_scale_angle_translation();
                match key {
                    "material" => group.material = material,
                    "position" => group.transform.translation = from_json(value)?,
                    "rotation" => {
                        group.transform = Affine2::from_scale_angle_translation(scale, from_json(value)?, position)
                    }
                    "scale" => {
                        group.transform = Affine2::from_scale_angle_translation(from_json(value)?, angle, position)
                    }
                    _ => set_plain_group_field(group, key, value)?,
                }
            }
            FieldOwner::Material(id) => {
                let old = std::mem::replace(&mut scene.edit_material(id)?.params, from_json(value)?);
                self.pending().params.entry(id).or_insert(old);
            }
            FieldOwner::Lighting => {
                let lighting = value.is_object().then(|| from_json(value)).transpose()?;
                let old = std::mem::replace(&mut scene.lighting, lighting);
                self.pending().lighting.get_or_insert(old);
            }
        }
        Ok(())
    }

    fn move_sprite(&mut self, scene: &mut Scene, found: Found, by: Vec2) -> Result<()> {
        self.remember(scene, found)?;
        edit_sprite(scene, found)?.move_by(by);
        Ok(())
    }

    fn change(&mut self, scene: &mut Scene, selection: &[Selected], change: StoreChange) -> Result<Vec<Selected>> {
        match change {
            StoreChange::Add { group, sprite, position } => {
                let group = group.unwrap_or_else(|| scene.add_group(Group::new()));
                let sprite = match sprite {
                    NewSprite::Image(image) => Sprite::new(bytemuck::cast(from_json::<u32>(&image)?)),
                    NewSprite::Light { radius } => Sprite::light(radius),
                };
                return Ok(vec![self.add(scene, group, sprite.at(position))?]);
            }
            StoreChange::AddGroup => {
                scene.add_group(Group::new());
            }
            StoreChange::Duplicate => return self.copy(scene, selection, None),
            StoreChange::Regroup(group) => {
                let copies = self.copy(scene, selection, Some(group))?;
                return self.hide(scene, selection).map(|()| copies);
            }
            StoreChange::Delete => return self.hide(scene, selection).map(|()| Vec::new()),
            StoreChange::Undo => {
                self.commit();
                self.history.undo(|saved| saved.restore(scene));
            }
            StoreChange::Redo => {
                self.commit();
                self.history.redo(|saved| saved.restore(scene));
            }
            StoreChange::Revert => {
                if let Some(saved) = self.history.take_pending() {
                    saved.restore(scene);
                }
            }
            StoreChange::Rebuild | StoreChange::Reload => {}
        }
        let is_shown = |selected: &Selected| get_sprite(scene, selected.found).is_ok_and(|sprite| !sprite.hidden);
        Ok(selection.iter().copied().filter(is_shown).collect())
    }

    fn needs_rebuild(&self) -> bool {
        false
    }

    fn commit(&mut self) {
        self.history.commit(MOST_SAVED_STATES);
    }

    fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    fn can_redo(&self) -> bool {
        self.history.can_redo()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_groups_material_is_shown_and_set_by_its_name() {
        let (mut scene, mut store) = (Scene::new(), LiveStore::default());
        let flash = scene.add_material(crate::Material::flash()).unwrap();
        let group = scene.add_group(Group::new());
        for (name, material) in [(json!("material 0"), Some(flash)), (Value::Null, None)] {
            store.set(&mut scene, FieldOwner::Group(group), "material", &name).unwrap();
            assert_eq!(scene.group(group).unwrap().material, material);
            assert_eq!(store.fields(&scene, FieldOwner::Group(group)).unwrap()["material"], name);
        }
    }
}
