//! The store for a scene file. Edits go to the file's text, and the scene follows: in place where that is quick, and
//! otherwise by being loaded anew, so that what shows is what saving gives.

use super::live_store::{group_fields, sprite_fields};
use super::store::{FieldMap, FieldOwner, Named, NewSprite, Selected, Store, StoreChange, edit_sprite, json_number};
use crate::formats::{DetachedSceneFile, Document, Loader, Part};
use crate::{
    AtlasId, Error, Found, Group, GroupId, Handle, ImageId, MaterialId, Result, Scene, SkeletonId, Sprite, Vec2,
};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};

/// Where a sprite is in the file, as `[group, index]`.
type SpriteIndex = [usize; 2];

/// What takes a change of the document back.
#[derive(Clone, Copy)]
enum Rollback {
    Abandon,
    Undo,
    Redo,
}

impl Rollback {
    fn apply(self, document: &mut Document) {
        match self {
            Self::Abandon => document.abandon(),
            Self::Undo => document.undo(),
            Self::Redo => document.redo(),
        }
    }
}

/// One load of the file's text: a scene, and the file's handles into it.
struct Load {
    scene: Scene,
    file: DetachedSceneFile,
}

/// A change whose scene has been loaded but not yet drawn, with all that is needed to go back if drawing fails.
struct Trial {
    previous: Load,
    rollback: Rollback,
}

pub struct FileStore {
    /// The file that is edited. The app owns its scene.
    pub file: DetachedSceneFile,
    loader: Loader,
    /// Where each sprite or text is in the file. It is filled on first use.
    entry_by_handle: HashMap<Handle, SpriteIndex>,
    /// Whether the text has edits that the scene does not show yet.
    needs_rebuild: bool,
    /// Whether the scene that was loaded last could not be read or drawn.
    load_failed: bool,
    trial: Option<Trial>,
}

fn handle(found: Found) -> Handle {
    match found {
        Found::Sprite(id) => id.into(),
        Found::InBatch(batch, _) => batch.into(),
    }
}

impl FileStore {
    pub fn new(file: DetachedSceneFile, loader: &Loader) -> Self {
        Self {
            file,
            loader: loader.clone(),
            entry_by_handle: HashMap::new(),
            needs_rebuild: false,
            load_failed: false,
            trial: None,
        }
    }

    fn entry_of(&mut self, found: Found) -> Result<SpriteIndex> {
        if self.entry_by_handle.is_empty() {
            for (group, (_, sprites)) in self.file.entries.iter().enumerate() {
                self.entry_by_handle
                    .extend(sprites.iter().enumerate().map(|(index, &sprite)| (sprite, [group, index])));
            }
        }
        self.entry_by_handle.get(&handle(found)).copied().ok_or(Error::Stale("sprite"))
    }

    fn group_index(&self, id: GroupId) -> Result<usize> {
        self.file.entries.iter().position(|&(group, _)| group == id).ok_or(Error::Stale("group"))
    }

    fn material_name(&self, id: MaterialId) -> Option<String> {
        self.file.materials.iter().find(|&(_, &material)| material == id).map(|(name, _)| name.clone())
    }

    fn part(&mut self, owner: FieldOwner) -> Result<Part> {
        match owner {
            FieldOwner::Sprite(found) => self.entry_of(found).map(Part::Sprite),
            FieldOwner::Group(id) => self.group_index(id).map(Part::Group),
            FieldOwner::Material(id) => self.material_name(id).map(Part::Material).ok_or(Error::Stale("material")),
            FieldOwner::Lighting => Ok(Part::Lighting),
        }
    }

    fn selected_at(&self, [group, index]: SpriteIndex) -> Option<Selected> {
        let (group, sprites) = self.file.entries.get(group)?;
        let found = match *sprites.get(index)? {
            Handle::Sprite(id) => Found::Sprite(id),
            Handle::Batch(batch) => Found::InBatch(batch, 0),
            Handle::Node(_) => return None,
        };
        Some(Selected { found, group: *group })
    }

    /// Switches to another load of the same text, and returns the load that it replaces. The undo history stays here.
    fn switch_to(&mut self, scene: &mut Scene, mut new: Load) -> Load {
        std::mem::swap(&mut self.file.document, &mut new.file.document);
        self.entry_by_handle.clear();
        Load { scene: std::mem::replace(scene, new.scene), file: std::mem::replace(&mut self.file, new.file) }
    }

    /// Whether reloading would change nothing, unless a file that it names has changed.
    pub fn is_current(&self) -> bool {
        !self.load_failed && !self.file.document.has_changed_on_disk()
    }

    /// Saves the text, if it loads.
    pub fn save(&mut self) -> Result<()> {
        self.file.rebuilt(&self.loader)?;
        self.commit();
        self.file.document.save()
    }

    /// Loads the text anew, and returns the load that this replaces. The clock is kept unless `restart` is set.
    fn rebuild(&mut self, scene: &mut Scene, restart: bool) -> Result<Load> {
        self.needs_rebuild = false;
        self.load_failed = true;
        let mut new = self.file.rebuilt(&self.loader)?;
        self.load_failed = false;
        // A scene with a compute step always restarts, because it would have to simulate all the time that has passed.
        if !restart && !new.scene.has_compute() {
            new.scene.clock = scene.clock;
        }
        let (new_scene, file) = new.detach();
        Ok(self.switch_to(scene, Load { scene: new_scene, file }))
    }

    /// Adds, removes or moves entries of the document, and returns what takes that back. `entries` is the selection,
    /// which is updated to follow.
    fn restructure(&mut self, entries: &mut Vec<SpriteIndex>, change: StoreChange) -> Result<Rollback> {
        let group = match change {
            StoreChange::Add { group: Some(id), .. } | StoreChange::Regroup(id) => self.group_index(id)?,
            StoreChange::Add { .. } | StoreChange::AddGroup => self.file.document.add_group()?,
            _ => 0,
        };
        let document = &mut self.file.document;
        match change {
            StoreChange::Add { sprite, position, .. } => {
                let position = position.as_dvec2().to_array().map(json_number);
                let entry = match sprite {
                    NewSprite::Image(image) => json!({"image": image, "position": position}),
                    NewSprite::Light { radius } => {
                        json!({"light": {"radius": json_number(radius.into())}, "position": position})
                    }
                };
                *entries = vec![document.add_sprite(group, &entry)?];
            }
            StoreChange::Duplicate => {
                entries.sort_unstable();
                *entries = entries
                    .iter()
                    .map(|&[group, index]| document.copy_sprite([group, index], group))
                    .collect::<Result<_>>()?;
            }
            StoreChange::Regroup(_) => {
                let moving: BTreeSet<_> = entries.extract_if(.., |&mut [own_group, _]| own_group != group).collect();
                for &entry in &moving {
                    entries.push(document.copy_sprite(entry, group)?);
                }
                document.remove_sprites(&moving)?;
            }
            StoreChange::Delete => document.remove_sprites(&entries.drain(..).collect())?,
            StoreChange::Undo => {
                document.undo();
                entries.clear();
                return Ok(Rollback::Redo);
            }
            StoreChange::Redo => {
                document.redo();
                entries.clear();
                return Ok(Rollback::Undo);
            }
            StoreChange::Reload if document.reread()? => entries.clear(),
            StoreChange::Reload | StoreChange::AddGroup | StoreChange::Rebuild | StoreChange::Revert => {}
        }
        Ok(Rollback::Abandon)
    }
}

impl Store for FileStore {
    fn selectable(&mut self, found: Found) -> Option<Found> {
        self.entry_of(found).ok().and_then(|entry| self.selected_at(entry)).map(|selected| selected.found)
    }

    fn members(&self, scene: &Scene, found: Found) -> Vec<Found> {
        let Found::InBatch(text, _) = found else { return vec![found] };
        (0..scene.batch(text).map_or(0, |text| text.len())).map(|index| Found::InBatch(text, index)).collect()
    }

    fn groups(&self, _: &Scene) -> Vec<Named<GroupId>> {
        let name = |id, index| self.file.group_names.get(&id).cloned().unwrap_or_else(|| format!("group {index}"));
        self.file.entries.iter().zip(0..).map(|(&(id, _), index)| Named { id, name: name(id, index) }).collect()
    }

    fn materials(&self, scene: &Scene) -> Vec<Named<MaterialId>> {
        scene.materials().filter_map(|id| Some(Named { id, name: self.material_name(id)? })).collect()
    }

    fn atlas_names(&self) -> HashMap<AtlasId, &str> {
        self.file.atlases.iter().map(|(name, &id)| (id, name.as_str())).collect()
    }

    fn skeleton_name(&self, id: SkeletonId) -> Option<&str> {
        self.file.skeletons.iter().find(|&(_, &skeleton)| skeleton == id).map(|(name, _)| name.as_str())
    }

    fn image_value(&self, atlas: AtlasId, name: &str, _: ImageId) -> Option<Value> {
        let atlas = *self.atlas_names().get(&atlas)?;
        Some(if name.is_empty() { atlas.into() } else { format!("{atlas}/{name}").into() })
    }

    fn fields(&mut self, _: &Scene, owner: FieldOwner) -> Result<FieldMap> {
        let mut fields = match owner {
            FieldOwner::Sprite(_) => sprite_fields(&Sprite::new(bytemuck::Zeroable::zeroed())),
            FieldOwner::Group(_) => group_fields(&Group::new()),
            FieldOwner::Material(_) | FieldOwner::Lighting => FieldMap::new(),
        };
        let part = self.part(owner)?;
        fields.extend(self.file.document.fields(&part)?.into_iter().filter(|(_, value)| !value.is_null()));
        Ok(fields)
    }

    fn set(&mut self, scene: &mut Scene, owner: FieldOwner, key: &str, value: &Value) -> Result<()> {
        let part = self.part(owner)?;
        self.file.document.set(&part, key, value)?;
        let shown = self.file.refresh(scene, &part)?;
        // Other entries may refer to a group by its name, and a map's layer of the same name blocks light with it.
        let has_layer_name = |id| self.file.group_names.get(&id).is_some_and(|name| name.contains('/'));
        let blocks_with_layer = key == "blocks_light" && matches!(owner, FieldOwner::Group(id) if has_layer_name(id));
        self.needs_rebuild |= !shown || key == "name" || blocks_with_layer;
        Ok(())
    }

    fn move_sprite(&mut self, scene: &mut Scene, found: Found, by: Vec2) -> Result<()> {
        let part = self.part(FieldOwner::Sprite(found))?;
        let mut fields = self.file.document.fields(&part)?;
        fields.entry("position").or_insert_with(|| json!([0, 0]));
        // A line's other end and a tween's goal move with the sprite.
        for (key, path) in [("position", ""), ("shape", "/line/to"), ("animate", "/position/to")] {
            let Some(value) = fields.get_mut(key) else { continue };
            let Some(Value::Array(point)) = value.pointer_mut(path) else { continue };
            for (coordinate, by) in point.iter_mut().zip(by.to_array()).filter(|(_, by)| *by != 0.0) {
                let moved = coordinate.as_f64().unwrap_or_default() + f64::from(by);
                // Rounding keeps the noise of binary fractions out of the file.
                *coordinate = json_number((moved * 1e9).round() / 1e9);
            }
            self.file.document.set(&part, key, value)?;
        }
        self.needs_rebuild |= fields.contains_key("animate");
        // A sprite whose lifetime is over has left the scene, and only its entry moves.
        for member in self.members(scene, found) {
            if let Ok(mut sprite) = edit_sprite(scene, member) {
                sprite.move_by(by);
            }
        }
        Ok(())
    }

    fn change(&mut self, scene: &mut Scene, selection: &[Selected], change: StoreChange) -> Result<Vec<Selected>> {
        let mut entries = selection.iter().map(|selected| self.entry_of(selected.found)).collect::<Result<Vec<_>>>()?;
        match change {
            StoreChange::Undo if !self.can_undo() => {}
            StoreChange::Redo if !self.can_redo() => {}
            // Edits that wait for a rebuild moved no entry, so if they do not load they can stay, to be undone or
            // mended.
            StoreChange::Rebuild => {
                self.rebuild(scene, false)?;
            }
            StoreChange::Revert => {
                self.file.document.abandon();
                if let Some(Trial { previous, rollback }) = self.trial.take() {
                    rollback.apply(&mut self.file.document);
                    self.switch_to(scene, previous);
                    self.load_failed = true;
                    entries.clear();
                } else {
                    self.rebuild(scene, false)?;
                }
            }
            change => {
                // Committing first means that a failure takes back only this change, so the entries still match the
                // scene.
                self.commit();
                let restart = matches!(change, StoreChange::Reload);
                let rollback = self.restructure(&mut entries, change).inspect_err(|_| self.file.document.abandon())?;
                let previous = self.rebuild(scene, restart).inspect_err(|_| rollback.apply(&mut self.file.document))?;
                self.trial = Some(Trial { previous, rollback });
            }
        }
        Ok(entries.into_iter().filter_map(|entry| self.selected_at(entry)).collect())
    }

    fn needs_rebuild(&self) -> bool {
        self.needs_rebuild
    }

    fn commit(&mut self) {
        self.trial = None;
        self.file.document.commit();
    }

    fn can_undo(&self) -> bool {
        self.file.document.can_undo()
    }

    fn can_redo(&self) -> bool {
        self.file.document.can_redo()
    }
}
