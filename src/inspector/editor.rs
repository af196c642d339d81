//! The selection, and the edits that are made to it.

use super::file_store::FileStore;
use super::live_store::LiveStore;
use super::store::{FieldMap, FieldOwner, Selected, Store, StoreChange, edit_sprite, get_figure, get_sprite};
use crate::formats::Document;
use crate::{Error, Found, GroupId, Hit, Result, Scene, SkeletonId, Vec2};
use serde_json::Value;
use std::collections::HashSet;

/// What a figure is given, by name.
pub enum FigureChange {
    /// With `None` it is put at rest.
    Clip(Option<String>),
    Skin(String),
}

#[derive(Default)]
pub struct Editor {
    /// Keeps the edits unless a scene file is being edited.
    live_store: LiveStore,
    pub file_store: Option<FileStore>,
    selection: Vec<Selected>,
    /// The sprites whose `selected` flag the editor has set. Flags that the program set are left alone.
    marked: Vec<Found>,
    /// The index, among the store's groups, of the one that is edited and that new sprites join.
    pub group: Option<usize>,
    /// Rises whenever the scene may have been replaced, which outdates picks that are under way.
    pub scene_version: u64,
    /// Rises whenever a file's entries may have moved, so that half-typed text does not pass to another entry.
    pub entries_version: u64,
    /// The message in the error banner.
    pub error: Option<String>,
}

impl Editor {
    /// Forgets the selection and the history, because another scene is shown.
    pub fn restart(&mut self, file_store: Option<FileStore>) {
        *self = Self {
            file_store,
            scene_version: self.scene_version + 1,
            entries_version: self.entries_version + 1,
            ..Self::default()
        };
    }

    pub fn store(&mut self) -> &mut dyn Store {
        self.file_store.as_mut().map_or(&mut self.live_store, |file_store| file_store)
    }

    pub fn document(&self) -> Option<&Document> {
        self.file_store.as_ref().map(|file_store| &file_store.file.document)
    }

    pub fn selection(&self) -> &[Selected] {
        &self.selection
    }

    /// What to select for these hits: those that can be edited, without repeats.
    pub fn selectable(&mut self, hits: &[Hit]) -> Vec<Selected> {
        let store = self.store();
        let mut seen = HashSet::new();
        let editable =
            hits.iter().filter_map(|hit| Some(Selected { found: store.selectable(hit.found)?, group: hit.group }));
        editable.filter(|selected| seen.insert(selected.found)).collect()
    }

    /// Runs `work` with the editor's `selected` flags cleared, and then sets them on whatever is selected afterwards.
    fn with_marks_cleared<T>(&mut self, scene: &mut Scene, work: impl FnOnce(&mut Self, &mut Scene) -> T) -> T {
        for found in self.marked.drain(..) {
            if let Ok(mut sprite) = edit_sprite(scene, found) {
                sprite.selected(false);
            }
        }
        let result = work(self, scene);
        for index in 0..self.selection.len() {
            let found = self.selection[index].found;
            for member in self.store().members(scene, found) {
                if let Some(mut sprite) = edit_sprite(scene, member).ok().filter(|sprite| !sprite.get().selected) {
                    sprite.selected(true);
                    self.marked.push(member);
                }
            }
        }
        result
    }

    pub fn select(&mut self, scene: &mut Scene, selection: Vec<Selected>) {
        self.with_marks_cleared(scene, |this, _| this.selection = selection);
    }

    /// Adds `others` to the selection. If all of them are selected already, it takes them out instead.
    pub fn toggle(&mut self, scene: &mut Scene, others: Vec<Selected>) {
        let mut selection = self.selection.clone();
        let held = HashSet::<_>::from_iter(self.selection.clone());
        if others.iter().all(|other| held.contains(other)) {
            let others = HashSet::<_>::from_iter(others);
            selection.retain(|selected| !others.contains(selected));
        } else {
            selection.extend(others.into_iter().filter(|other| !held.contains(other)));
        }
        self.select(scene, selection);
    }

    /// Takes back an edit that failed and shows its error. An edit that succeeded clears the banner.
    fn finish_edit(&mut self, scene: &mut Scene, result: Result<()>) {
        if result.is_err() {
            self.change(scene, StoreChange::Revert);
        }
        self.error = result.err().map(|error| error.to_string());
    }

    /// Runs `work` on each selected sprite, and skips those that have left the scene.
    fn for_each_selected(
        &mut self,
        scene: &mut Scene,
        mut work: impl FnMut(&mut dyn Store, &mut Scene, Selected) -> Result<()>,
    ) -> Result<()> {
        for index in 0..self.selection.len() {
            let selected = self.selection[index];
            match work(self.store(), scene, selected) {
                Ok(()) | Err(Error::Stale(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Sets a field of a group or material, or the lighting.
    pub fn set(&mut self, scene: &mut Scene, owner: FieldOwner, key: &str, value: &Value) {
        let result = self.store().set(scene, owner, key, value);
        self.finish_edit(scene, result);
    }

    /// Sets a field of all selected sprites. With `component`, only that element of a list is set.
    pub fn set_all(&mut self, scene: &mut Scene, key: &str, component: Option<usize>, value: &Value) {
        let set = |store: &mut dyn Store, scene: &mut Scene, selected: Selected| {
            let owner = FieldOwner::Sprite(selected.found);
            let Some(component) = component else { return store.set(scene, owner, key, value) };
            let mut own = store.fields(scene, owner)?.remove(key).unwrap_or_default();
            match own.get_mut(component) {
                Some(number) => number.clone_from(&value[component]),
                None => own.clone_from(value),
            }
            store.set(scene, owner, key, &own)
        };
        let result = self.with_marks_cleared(scene, |this, scene| this.for_each_selected(scene, set));
        self.finish_edit(scene, result);
    }

    /// Whether the first selected sprite, which forms show, is a light.
    pub fn has_light_selected(&self, scene: &Scene) -> bool {
        self.selection.first().is_some_and(|first| get_sprite(scene, first.found).is_ok_and(|it| it.light.is_some()))
    }

    /// Changes the `light` of each selected sprite that has one.
    pub fn edit_lights(&mut self, scene: &mut Scene, edit: impl Fn(&mut FieldMap)) {
        let set = |store: &mut dyn Store, scene: &mut Scene, selected: Selected| {
            let owner = FieldOwner::Sprite(selected.found);
            let Some(Value::Object(mut light)) = store.fields(scene, owner)?.remove("light") else { return Ok(()) };
            edit(&mut light);
            store.set(scene, owner, "light", &light.into())
        };
        let result = self.with_marks_cleared(scene, |this, scene| this.for_each_selected(scene, set));
        self.finish_edit(scene, result);
    }

    /// Changes each selected figure of a skeleton.
    pub fn change_figures(&mut self, scene: &mut Scene, skeleton: SkeletonId, change: &FigureChange) {
        let set = |store: &mut dyn Store, scene: &mut Scene, selected: Selected| {
            if !get_figure(scene, selected.found).is_ok_and(|figure| figure.skeleton().id == skeleton) {
                return Ok(());
            }
            let owner = FieldOwner::Sprite(selected.found);
            match change {
                FigureChange::Skin(name) => store.set(scene, owner, "skin", &name.as_str().into()),
                FigureChange::Clip(name) => {
                    let animate = store.fields(scene, owner)?.remove("animate");
                    let mut animate = animate.filter(Value::is_object).unwrap_or_default();
                    animate["play"] = name.as_deref().into();
                    store.set(scene, owner, "animate", &animate)
                }
            }
        };
        let result = self.with_marks_cleared(scene, |this, scene| this.for_each_selected(scene, set));
        self.finish_edit(scene, result);
    }

    /// Moves each selected sprite as far as `by` says for its group.
    pub fn move_selection(&mut self, scene: &mut Scene, by: impl Fn(GroupId) -> Vec2) {
        let result = self.for_each_selected(scene, |store, scene, selected| {
            let offset = by(selected.group);
            if offset.is_finite() && offset != Vec2::ZERO {
                store.move_sprite(scene, selected.found, offset)
            } else {
                Ok(())
            }
        });
        self.finish_edit(scene, result);
    }

    pub fn change(&mut self, scene: &mut Scene, change: StoreChange) {
        self.scene_version += 1;
        self.entries_version += u64::from(!matches!(change, StoreChange::Rebuild));
        self.with_marks_cleared(scene, |this, scene| {
            let selection = std::mem::take(&mut this.selection);
            let result = this.store().change(scene, &selection, change);
            this.error = result.as_ref().err().map(ToString::to_string);
            this.selection = result.unwrap_or(selection);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Loader;

    const SCENE: &str = r#"{"skeletons": {"bot": {"path": "bot.json"}}, "groups": [{"sprites": [
        {"skeleton": "bot", "animate": {"play": "walk", "speed": 2}}, {"shape": {"disc": 2}}]}]}"#;
    const SKELETON: &str = r#"{"skeleton": {"spine": "4.2"}, "bones": [{"name": "root"}],
        "skins": [{"name": "default"}, {"name": "red"}], "animations": {"walk": {}, "wave": {}}}"#;

    /// The names of the skin and the clip of the first selected sprite.
    fn shown(scene: &Scene, editor: &Editor) -> [String; 2] {
        let figure = get_figure(scene, editor.selection()[0].found).unwrap();
        let (info, playing) = (figure.skeleton(), figure.playing().unwrap().clip);
        let skin = info.skins.iter().find(|skin| skin.id == figure.skin()).unwrap();
        [skin.name.clone(), info.clips.iter().find(|clip| clip.id == playing).unwrap().name.clone()]
    }

    #[test]
    fn selected_figures_take_a_skin_and_a_clip_in_a_file_and_without_one() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.json"), SCENE).unwrap();
        std::fs::write(folder.path().join("bot.json"), SKELETON).unwrap();
        for has_file in [false, true] {
            let loader = Loader::new();
            let (mut scene, file) = loader.scene(folder.path().join("scene.json"), None).unwrap().detach();
            let (skeleton, (group, handles)) = (file.skeletons["bot"], file.entries[0].clone());
            let mut editor = Editor::default();
            editor.restart(has_file.then(|| FileStore::new(file, &loader)));
            let selected = handles.iter().map(|&handle| {
                let crate::Handle::Sprite(id) = handle else { panic!("{handle:?} is no sprite") };
                Selected { found: Found::Sprite(id), group }
            });
            editor.select(&mut scene, selected.collect());
            editor.change_figures(&mut scene, skeleton, &FigureChange::Skin("red".into()));
            editor.change_figures(&mut scene, skeleton, &FigureChange::Clip(Some("wave".into())));
            editor.change(&mut scene, StoreChange::Rebuild);
            assert_eq!((shown(&scene, &editor), &editor.error), (["red", "wave"].map(String::from), &None));
            if let Some(document) = editor.document() {
                assert!(document.text().contains(r#"{"play": "wave", "speed": 2}"#), "{}", document.text());
            } else {
                editor.change(&mut scene, StoreChange::Undo);
                assert_eq!(shown(&scene, &editor), ["default", "walk"]);
            }
        }
    }
}
