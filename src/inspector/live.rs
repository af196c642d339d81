//! Edits of a scene that has no file. They change it in place, and remove nothing, since the program that built it may
//! hold handles: a deleted sprite is hidden.

use super::store::{Change, Fields, Picked, Store, Target, edit, get};
use crate::{Affine2, AtlasId, Error, Found, Group, GroupId, ImageId, MaterialId, Result, Scene, Sprite, Vec2, Vec4};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};

/// The most states that all steps of undo hold together, at about 200 bytes each.
const HISTORY: usize = 4_000_000;

/// How things were before a step.
#[derive(Default)]
struct Step {
    sprites: HashMap<Found, Sprite>,
    groups: HashMap<GroupId, Group>,
    params: HashMap<MaterialId, Vec<Vec4>>,
}

impl Step {
    fn len(&self) -> usize {
        self.sprites.len() + self.groups.len() + self.params.len()
    }

    /// Puts them back, as far as they are still there, and returns how they were until now.
    fn swap(mut self, scene: &mut Scene) -> Self {
        self.sprites.retain(|&found, old| {
            let Ok(mut sprite) = edit(scene, found) else { return false };
            let now = sprite.get();
            sprite.set(std::mem::replace(old, now).selected(now.selected)).is_ok()
        });
        self.groups.retain(|&id, old| scene.edit_group(id).map(|group| std::mem::swap(group, old)).is_ok());
        self.params.retain(|&id, old| scene.edit_material(id).map(|now| std::mem::swap(&mut now.params, old)).is_ok());
        self
    }
}

#[derive(Default)]
pub struct Live {
    open: Step,
    past: VecDeque<Step>,
    future: Vec<Step>,
}

fn read<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T> {
    T::deserialize(value).map_err(|error| Error::Other(error.into()))
}

/// Defines how the fields that have the same name and value in a struct and in a scene file are read and set.
macro_rules! plain_fields {
    ($get:ident, $set:ident, $type:ty: $($field:ident)*) => {
        fn $get(from: &$type) -> Fields {
            Fields::from_iter([$((stringify!($field).into(), json!(from.$field)),)*])
        }

        fn $set(to: &mut $type, key: &str, value: &Value) -> Result<()> {
            match key {
                $(stringify!($field) => to.$field = read(value)?,)*
                _ => return Err(Error::Unchangeable(format!("{key:?} cannot be edited here"))),
            }
            Ok(())
        }
    };
}

plain_fields!(get_sprite, set_sprite, Sprite: position height scale rotation depth tint blend facing flip_x flip_y hidden data);
plain_fields!(get_group, set_group, Group: order layer origin parallax tint visible);

/// Without its image and material, which have no names of their own.
pub fn sprite_fields(sprite: &Sprite) -> Fields {
    get_sprite(sprite).into_iter().chain([("material".into(), Value::Null)]).collect()
}

pub fn group_fields(group: &Group) -> Fields {
    let (scale, rotation, position) = group.transform.to_scale_angle_translation();
    let placing = [("position", json!(position)), ("rotation", json!(rotation)), ("scale", json!(scale))];
    get_group(group).into_iter().chain(placing.map(|(key, value)| (key.into(), value))).collect()
}

impl Live {
    /// A sprite as it is, which undo will bring back.
    fn remember(&mut self, scene: &Scene, found: Found) -> Result<Sprite> {
        let sprite = get(scene, found)?;
        self.open.sprites.entry(found).or_insert(sprite);
        Ok(sprite)
    }

    fn add(&mut self, scene: &mut Scene, group: GroupId, sprite: Sprite) -> Result<Picked> {
        let found = Found::Sprite(scene.add(group, sprite)?);
        self.open.sprites.insert(found, sprite.hidden(true));
        Ok(Picked { found, group })
    }

    fn copy(&mut self, scene: &mut Scene, selection: &[Picked], to: Option<GroupId>) -> Result<Vec<Picked>> {
        let copy = |picked: &Picked| {
            get(scene, picked.found).and_then(|sprite| self.add(scene, to.unwrap_or(picked.group), sprite))
        };
        selection.iter().map(copy).collect()
    }

    fn hide(&mut self, scene: &mut Scene, selection: &[Picked]) -> Result<()> {
        selection.iter().try_for_each(|picked| self.set(scene, Target::Sprite(picked.found), "hidden", &true.into()))
    }
}

impl Store for Live {
    fn claim(&mut self, found: Found) -> Option<Found> {
        Some(found)
    }

    fn members(&self, _: &Scene, found: Found) -> Vec<Found> {
        vec![found]
    }

    fn groups(&self, scene: &Scene) -> Vec<(GroupId, String)> {
        scene.groups().into_iter().zip(0..).map(|(id, index)| (id, format!("group {index}"))).collect()
    }

    fn materials(&self, scene: &Scene) -> Vec<(MaterialId, String)> {
        scene.materials().zip(0..).map(|(id, index)| (id, format!("material {index}"))).collect()
    }

    fn atlas_names(&self) -> HashMap<AtlasId, &str> {
        HashMap::new()
    }

    fn image(&self, _: AtlasId, _: &str, image: ImageId) -> Option<Value> {
        Some(bytemuck::cast::<_, u32>(image).into())
    }

    fn fields(&mut self, scene: &Scene, target: Target) -> Result<Fields> {
        Ok(match target {
            Target::Sprite(found) => {
                let sprite = get(scene, found)?;
                let material = self.materials(scene).into_iter().find(|(id, _)| Some(*id) == sprite.material);
                let name = material.map(|(_, name)| ("material".into(), name.into()));
                sprite_fields(&sprite).into_iter().chain(name).collect()
            }
            Target::Group(id) => group_fields(scene.group(id)?),
            Target::Material(id) => Fields::from_iter([("params".into(), json!(scene.material(id)?.params))]),
        })
    }

    fn set(&mut self, scene: &mut Scene, target: Target, key: &str, value: &Value) -> Result<()> {
        match target {
            Target::Sprite(found) => {
                let mut sprite = self.remember(scene, found)?;
                match key {
                    "image" => sprite.image = bytemuck::cast(read::<u32>(value)?),
                    "material" => {
                        sprite.material =
                            self.materials(scene).into_iter().find(|(_, name)| value == name).map(|found| found.0);
                    }
                    _ => set_sprite(&mut sprite, key, value)?,
                }
                edit(scene, found)?.set(sprite)?;
            }
            Target::Group(id) => {
                let group = scene.edit_group(id)?;
                self.open.groups.entry(id).or_insert(*group);
                let (scale, angle, position) = group.transform.to_scale_angle_translation();
                match key {
                    "position" => group.transform.translation = read(value)?,
                    "rotation" => {
                        group.transform = Affine2::from_scale_angle_translation(scale, read(value)?, position)
                    }
                    "scale" => group.transform = Affine2::from_scale_angle_translation(read(value)?, angle, position),
                    _ => set_group(group, key, value)?,
                }
            }
            Target::Material(id) => {
                let old = std::mem::replace(&mut scene.edit_material(id)?.params, read(value)?);
                self.open.params.entry(id).or_insert(old);
            }
        }
        Ok(())
    }

    fn shift(&mut self, scene: &mut Scene, found: Found, by: Vec2) -> Result<()> {
        self.remember(scene, found)?;
        edit(scene, found)?.move_by(by);
        Ok(())
    }

    fn change(&mut self, scene: &mut Scene, selection: &[Picked], change: Change) -> Result<Vec<Picked>> {
        match change {
            Change::Add { group, image, position } => {
                let group = group.unwrap_or_else(|| scene.add_group(Group::new()));
                let sprite = Sprite::new(bytemuck::cast(read::<u32>(&image)?)).at(position);
                return Ok(vec![self.add(scene, group, sprite)?]);
            }
            Change::AddGroup => {
                scene.add_group(Group::new());
            }
            Change::Duplicate => return self.copy(scene, selection, None),
            Change::Regroup(group) => {
                let copies = self.copy(scene, selection, Some(group))?;
                return self.hide(scene, selection).map(|()| copies);
            }
            Change::Delete => return self.hide(scene, selection).map(|()| Vec::new()),
            Change::Undo => {
                self.commit();
                self.future.extend(self.past.pop_back().map(|step| step.swap(scene)));
            }
            Change::Redo => {
                self.commit();
                self.past.extend(self.future.pop().map(|step| step.swap(scene)));
            }
            Change::Revert => {
                std::mem::take(&mut self.open).swap(scene);
            }
            Change::CatchUp | Change::Reload => {}
        }
        Ok(selection
            .iter()
            .copied()
            .filter(|picked| get(scene, picked.found).is_ok_and(|sprite| !sprite.hidden))
            .collect())
    }

    fn is_behind(&self) -> bool {
        false
    }

    fn commit(&mut self) {
        if self.open.len() > 0 {
            self.future.clear();
            self.past.push_back(std::mem::take(&mut self.open));
            while self.past.len() > 1 && self.past.iter().map(Step::len).sum::<usize>() > HISTORY {
                self.past.pop_front();
            }
        }
    }

    fn history(&self) -> [bool; 2] {
        [self.open.len() > 0 || !self.past.is_empty(), self.open.len() == 0 && !self.future.is_empty()]
    }
}
