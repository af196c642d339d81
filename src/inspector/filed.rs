//! Edits of a scene file. Its text is the truth, and the scene follows: at once where that is quick, and otherwise by
//! being loaded anew, so that what shows is what saving gives.

use super::live::{group_fields, sprite_fields};
use super::store::{Change, Fields, Picked, Store, Target, edit, number};
use crate::formats::{Document, Loader, Part, SceneFile};
use crate::{AtlasId, Error, Found, Group, GroupId, Handle, ImageId, MaterialId, Result, Scene, Sprite, Vec2};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::mem::swap;

/// A move through a document's history.
type Way = fn(&mut Document);

pub struct Filed {
    /// Its scene is with the app.
    pub file: SceneFile,
    loader: Loader,
    /// Each sprite's place in the file, once one was asked for.
    places: HashMap<Handle, [usize; 2]>,
    behind: bool,
    /// Whether the last loading could not be read or drawn.
    failed: bool,
    /// Until the next commit: the file that was loaded before, with its scene, and how to take the text back to it.
    trial: Option<(SceneFile, Way)>,
}

fn handle(found: Found) -> Handle {
    match found {
        Found::Sprite(id) => id.into(),
        Found::InBatch(batch, _) => batch.into(),
    }
}

impl Filed {
    /// Moves the file's scene to `scene`.
    pub fn new(mut file: SceneFile, loader: &Loader, scene: &mut Scene) -> Self {
        *scene = std::mem::take(&mut file.scene);
        Self { file, loader: loader.clone(), places: HashMap::new(), behind: false, failed: false, trial: None }
    }

    fn place(&mut self, found: Found) -> Result<[usize; 2]> {
        if self.places.is_empty() {
            for (group, (_, sprites)) in self.file.entries.iter().enumerate() {
                self.places.extend(sprites.iter().enumerate().map(|(index, &sprite)| (sprite, [group, index])));
            }
        }
        self.places.get(&handle(found)).copied().ok_or(Error::Stale("sprite"))
    }

    fn group(&self, id: GroupId) -> Result<usize> {
        self.file.entries.iter().position(|entry| entry.0 == id).ok_or(Error::Stale("group"))
    }

    fn material_name(&self, id: MaterialId) -> Option<String> {
        self.file.materials.iter().find(|named| *named.1 == id).map(|(name, _)| name.clone())
    }

    fn part(&mut self, target: Target) -> Result<Part> {
        match target {
            Target::Sprite(found) => self.place(found).map(Part::Sprite),
            Target::Group(id) => self.group(id).map(Part::Group),
            Target::Material(id) => self.material_name(id).map(Part::Material).ok_or(Error::Stale("material")),
        }
    }

    fn picked(&self, [group, index]: [usize; 2]) -> Option<Picked> {
        let (group, sprites) = self.file.entries.get(group)?;
        let found = match *sprites.get(index)? {
            Handle::Sprite(id) => Found::Sprite(id),
            Handle::Batch(batch) => Found::InBatch(batch, 0),
            Handle::Node(_) => return None,
        };
        Some(Picked { found, group: *group })
    }

    /// Puts another loading of the file in this one's place, and returns this one.
    fn exchange(&mut self, scene: &mut Scene, mut other: SceneFile) -> SceneFile {
        swap(scene, &mut other.scene);
        swap(&mut self.file, &mut other);
        swap(&mut self.file.scene, &mut other.scene);
        swap(&mut self.file.document, &mut other.document);
        self.places.clear();
        other
    }

    /// Whether reloading would change nothing, unless a file that it names has changed.
    pub fn is_current(&self) -> bool {
        !self.failed && !self.file.document.has_changed_on_disk()
    }

    /// Saves the text, if it loads.
    pub fn save(&mut self) -> Result<()> {
        self.file.rebuilt(&self.loader)?;
        self.commit();
        self.file.document.save()
    }

    /// Loads the text anew, and returns the loading that it replaces.
    fn rebuild(&mut self, scene: &mut Scene, restart: bool) -> Result<SceneFile> {
        self.behind = false;
        self.failed = true;
        let mut new = self.file.rebuilt(&self.loader)?;
        self.failed = false;
        // A compute step would have to run through all that time again.
        if !restart && !new.scene.has_compute() {
            new.scene.clock = scene.clock;
        }
        Ok(self.exchange(scene, new))
    }

    /// Changes which entries there are, and keeps `places` on the selection. It returns the way back.
    fn restructure(&mut self, places: &mut Vec<[usize; 2]>, change: Change) -> Result<Way> {
        let group = match change {
            Change::Add { group: Some(id), .. } | Change::Regroup(id) => self.group(id)?,
            Change::Add { .. } | Change::AddGroup => self.file.document.add_group()?,
            _ => 0,
        };
        let document = &mut self.file.document;
        match change {
            Change::Add { image, position, .. } => {
                let position = position.as_dvec2().to_array().map(number);
                *places = vec![document.add_sprite(group, &json!({"image": image, "position": position}))?];
            }
            Change::Duplicate => {
                places.sort_unstable();
                *places = places.iter().map(|&place| document.copy_sprite(place, place[0])).collect::<Result<_>>()?;
            }
            Change::Regroup(_) => {
                let moving = places.extract_if(.., |place| place[0] != group).collect();
                for &place in &moving {
                    places.push(document.copy_sprite(place, group)?);
                }
                document.remove_sprites(&moving)?;
            }
            Change::Delete => document.remove_sprites(&places.drain(..).collect())?,
            Change::Undo | Change::Redo => {
                let [there, back]: [Way; 2] = if matches!(change, Change::Undo) {
                    [Document::undo, Document::redo]
                } else {
                    [Document::redo, Document::undo]
                };
                there(document);
                places.clear();
                return Ok(back);
            }
            Change::Reload if document.reread()? => places.clear(),
            Change::Reload | Change::AddGroup | Change::CatchUp | Change::Revert => {}
        }
        Ok(Document::abandon)
    }
}

impl Store for Filed {
    fn claim(&mut self, found: Found) -> Option<Found> {
        self.place(found).ok().and_then(|place| self.picked(place)).map(|picked| picked.found)
    }

    fn members(&self, scene: &Scene, found: Found) -> Vec<Found> {
        let Found::InBatch(text, _) = found else { return vec![found] };
        (0..scene.batch(text).map_or(0, |text| text.len())).map(|index| Found::InBatch(text, index)).collect()
    }

    fn groups(&self, _: &Scene) -> Vec<(GroupId, String)> {
        let name = |id, index| self.file.group_name(id).map_or_else(|| format!("group {index}"), Into::into);
        self.file.entries.iter().zip(0..).map(|((id, _), index)| (*id, name(*id, index))).collect()
    }

    fn materials(&self, scene: &Scene) -> Vec<(MaterialId, String)> {
        scene.materials().filter_map(|id| Some((id, self.material_name(id)?))).collect()
    }

    fn atlas_names(&self) -> HashMap<AtlasId, &str> {
        self.file.atlases.iter().map(|(name, &id)| (id, name.as_str())).collect()
    }

    fn image(&self, atlas: AtlasId, name: &str, _: ImageId) -> Option<Value> {
        let atlas = *self.atlas_names().get(&atlas)?;
        Some(if name.is_empty() { atlas.into() } else { format!("{atlas}/{name}").into() })
    }

    fn fields(&mut self, _: &Scene, target: Target) -> Result<Fields> {
        let mut fields = match target {
            Target::Sprite(_) => sprite_fields(&Sprite::new(bytemuck::Zeroable::zeroed())),
            Target::Group(_) => group_fields(&Group::new()),
            Target::Material(_) => Fields::new(),
        };
        let part = self.part(target)?;
        fields.extend(self.file.document.fields(&part)?.into_iter().filter(|(_, value)| !value.is_null()));
        Ok(fields)
    }

    fn set(&mut self, scene: &mut Scene, target: Target, key: &str, value: &Value) -> Result<()> {
        let part = self.part(target)?;
        self.file.document.set(&part, key, value)?;
        swap(scene, &mut self.file.scene);
        let shown = self.file.refresh(&part);
        swap(scene, &mut self.file.scene);
        // Other entries may know a group by its name.
        self.behind |= !shown? || key == "name";
        Ok(())
    }

    fn shift(&mut self, scene: &mut Scene, found: Found, by: Vec2) -> Result<()> {
        let part = self.part(Target::Sprite(found))?;
        let mut fields = self.file.document.fields(&part)?;
        fields.entry("position").or_insert_with(|| json!([0, 0]));
        // A line's other end and a tween's goal go along.
        for (key, path) in [("position", ""), ("shape", "/line/to"), ("animate", "/position/to")] {
            let Some(value) = fields.get_mut(key) else { continue };
            let Some(Value::Array(point)) = value.pointer_mut(path) else { continue };
            for (part, by) in point.iter_mut().zip(by.to_array()).filter(|(_, by)| *by != 0.0) {
                *part = number(((part.as_f64().unwrap_or_default() + f64::from(by)) * 1e9).round() / 1e9);
            }
            self.file.document.set(&part, key, value)?;
        }
        self.behind |= fields.contains_key("animate");
        // One whose lifetime is over has gone from the scene.
        for member in self.members(scene, found) {
            if let Ok(mut sprite) = edit(scene, member) {
                sprite.move_by(by);
            }
        }
        Ok(())
    }

    fn change(&mut self, scene: &mut Scene, selection: &[Picked], change: Change) -> Result<Vec<Picked>> {
        let mut places = selection.iter().map(|picked| self.place(picked.found)).collect::<Result<Vec<_>>>()?;
        let [can_undo, can_redo] = self.history();
        match change {
            Change::Undo if !can_undo => {}
            Change::Redo if !can_redo => {}
            // These edits moved no entry, so if they do not load they can stay, to be undone or mended.
            Change::CatchUp => {
                self.rebuild(scene, false)?;
            }
            Change::Revert => {
                self.file.document.abandon();
                if let Some((old, back)) = self.trial.take() {
                    back(&mut self.file.document);
                    self.exchange(scene, old);
                    self.failed = true;
                    places.clear();
                } else {
                    self.rebuild(scene, false)?;
                }
            }
            change => {
                // A failure takes back this change alone, which leaves the entries where the scene has them.
                self.commit();
                let restart = matches!(change, Change::Reload);
                let back = self.restructure(&mut places, change).inspect_err(|_| self.file.document.abandon())?;
                let old = self.rebuild(scene, restart).inspect_err(|_| back(&mut self.file.document))?;
                self.trial = Some((old, back));
            }
        }
        Ok(places.into_iter().filter_map(|place| self.picked(place)).collect())
    }

    fn is_behind(&self) -> bool {
        self.behind
    }

    fn commit(&mut self) {
        self.trial = None;
        self.file.document.commit();
    }

    fn history(&self) -> [bool; 2] {
        self.file.document.history()
    }
}
