//! The selection, and what is done to it.

use super::filed::Filed;
use super::live::Live;
use super::store::{Change, Picked, Store, Target, edit};
use crate::formats::Document;
use crate::{Error, Found, GroupId, Hit, Result, Scene, Vec2};
use serde_json::Value;
use std::collections::HashSet;

#[derive(Default)]
pub struct Editor {
    live: Live,
    pub filed: Option<Filed>,
    selection: Vec<Picked>,
    /// The sprites whose `selected` flag is ours.
    marked: Vec<Found>,
    /// The index, among the store's groups, of the one that is edited and that new sprites join.
    pub group: Option<usize>,
    /// Rises whenever the scene may have been replaced.
    pub epoch: u64,
    /// Rises whenever entries may have moved.
    pub layout: u64,
    /// Why the last thing that was asked could not be done.
    pub error: Option<String>,
}

impl Editor {
    /// For another scene.
    pub fn restart(&mut self, filed: Option<Filed>) {
        *self = Self { filed, epoch: self.epoch + 1, layout: self.layout + 1, ..Self::default() };
    }

    pub fn store(&mut self) -> &mut dyn Store {
        self.filed.as_mut().map_or(&mut self.live, |filed| filed)
    }

    pub fn document(&self) -> Option<&Document> {
        self.filed.as_ref().map(|filed| &filed.file.document)
    }

    pub fn selection(&self) -> &[Picked] {
        &self.selection
    }

    /// Those of the hits that can be edited, each once.
    pub fn claim(&mut self, hits: &[Hit]) -> Vec<Picked> {
        let (store, mut seen) = (self.store(), HashSet::new());
        let claimed = hits.iter().filter_map(|hit| Some(Picked { found: store.claim(hit.found)?, group: hit.group }));
        claimed.filter(|picked| seen.insert(picked.found)).collect()
    }

    /// Changes the selection, with the flags off while it is done.
    fn unmarked<T>(&mut self, scene: &mut Scene, work: impl FnOnce(&mut Self, &mut Scene) -> T) -> T {
        for found in self.marked.drain(..) {
            if let Ok(mut sprite) = edit(scene, found) {
                sprite.selected(false);
            }
        }
        let result = work(self, scene);
        for index in 0..self.selection.len() {
            let found = self.selection[index].found;
            for member in self.store().members(scene, found) {
                if let Some(mut sprite) = edit(scene, member).ok().filter(|sprite| !sprite.get().selected) {
                    sprite.selected(true);
                    self.marked.push(member);
                }
            }
        }
        result
    }

    pub fn select(&mut self, scene: &mut Scene, selection: Vec<Picked>) {
        self.unmarked(scene, |this, _| this.selection = selection);
    }

    /// Adds those that are not selected yet; or if all are, takes them out.
    pub fn toggle(&mut self, scene: &mut Scene, others: Vec<Picked>) {
        let (mut selection, held) = (self.selection.clone(), HashSet::<_>::from_iter(self.selection.clone()));
        if others.iter().all(|other| held.contains(other)) {
            let others = HashSet::<_>::from_iter(others);
            selection.retain(|picked| !others.contains(picked));
        } else {
            selection.extend(others.into_iter().filter(|other| !held.contains(other)));
        }
        self.select(scene, selection);
    }

    /// Notes how an edit went, and takes back one that failed.
    fn settle(&mut self, scene: &mut Scene, result: Result<()>) {
        if result.is_err() {
            self.change(scene, Change::Revert);
        }
        self.error = result.err().map(|error| error.to_string());
    }

    /// Works on each selected sprite. One that has gone meanwhile is no failure.
    fn each(
        &mut self,
        scene: &mut Scene,
        mut work: impl FnMut(&mut dyn Store, &mut Scene, Picked) -> Result<()>,
    ) -> Result<()> {
        for index in 0..self.selection.len() {
            let picked = self.selection[index];
            match work(self.store(), scene, picked) {
                Ok(()) | Err(Error::Stale(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Sets a field of a group or material.
    pub fn set(&mut self, scene: &mut Scene, target: Target, key: &str, value: &Value) {
        let result = self.store().set(scene, target, key, value);
        self.settle(scene, result);
    }

    /// Sets a field of all selected sprites: the whole of it, or one number of a list.
    pub fn set_all(&mut self, scene: &mut Scene, key: &str, part: Option<usize>, value: &Value) {
        let set = |store: &mut dyn Store, scene: &mut Scene, picked: Picked| {
            let target = Target::Sprite(picked.found);
            let Some(part) = part else { return store.set(scene, target, key, value) };
            let mut own = store.fields(scene, target)?.remove(key).unwrap_or_default();
            match own.get_mut(part) {
                Some(number) => number.clone_from(&value[part]),
                None => own.clone_from(value),
            }
            store.set(scene, target, key, &own)
        };
        let result = self.unmarked(scene, |this, scene| this.each(scene, set));
        self.settle(scene, result);
    }

    /// Moves each selected sprite as far as `by` says for its group.
    pub fn shift(&mut self, scene: &mut Scene, by: impl Fn(GroupId) -> Vec2) {
        let result = self.each(scene, |store, scene, picked| match by(picked.group) {
            by if by.is_finite() && by != Vec2::ZERO => store.shift(scene, picked.found, by),
            _ => Ok(()),
        });
        self.settle(scene, result);
    }

    pub fn change(&mut self, scene: &mut Scene, change: Change) {
        self.epoch += 1;
        self.layout += u64::from(!matches!(change, Change::CatchUp));
        self.unmarked(scene, |this, scene| {
            let selection = std::mem::take(&mut this.selection);
            let result = this.store().change(scene, &selection, change);
            this.error = result.as_ref().err().map(ToString::to_string);
            this.selection = result.unwrap_or(selection);
        });
    }
}
