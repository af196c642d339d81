//! Editing a scene file's text, with undo, and saving it.

use super::spelling::Spelled;
use crate::{Error, Result, files, save};
use serde_json::{Map, Value};
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A step of undo can cost as much memory as the text, so a large file gets fewer.
const HISTORY_BYTES: usize = 1 << 30;
/// A group's keys that are not settings.
const CONTENTS: [&str; 3] = ["sprites", "emitters", "compute"];

/// An entry of a scene file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// `groups[group].sprites[index]`, as `[group, index]`.
    Sprite([usize; 2]),
    /// The settings of the group at this index.
    Group(usize),
    /// The material of this name.
    Material(String),
}

/// The text at some time, with a number that no other has.
#[derive(Clone)]
struct Version(Spelled, u64);

/// A scene file's text, to edit and save. Whatever is not edited keeps its spelling and its comments, to the byte.
pub struct Document {
    path: PathBuf,
    now: Version,
    /// `now` and `on_disk` before the edits that [`Self::commit`] has yet to make a step of.
    open: Option<(Version, (Arc<str>, u64))>,
    past: VecDeque<Version>,
    future: Vec<Version>,
    versions: u64,
    /// The file as it was last read or written, and that version's number.
    on_disk: (Arc<str>, u64),
}

impl Document {
    pub(super) fn new(path: &Path, text: &str) -> Self {
        let text = Arc::<str>::from(text);
        let now = Version(Spelled::Whole(text.clone()), 0);
        Self {
            path: path.into(),
            now,
            open: None,
            past: VecDeque::new(),
            future: Vec::new(),
            versions: 0,
            on_disk: (text, 0),
        }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text as it is now.
    pub fn text(&self) -> String {
        self.now.0.to_string()
    }

    /// Whether it differs from what was last read or saved.
    pub fn is_modified(&self) -> bool {
        self.now.1 != self.on_disk.1
    }

    pub(super) fn with<T>(
        &mut self,
        part: &Part,
        work: impl FnOnce(&mut Spelled) -> serde_json::Result<T>,
    ) -> Result<T> {
        let root = &mut self.now.0;
        let found = match part {
            Part::Sprite([group, index]) => {
                existing(root, "groups").and_then(|groups| existing(groups.index(*group)?, "sprites")?.index(*index))
            }
            Part::Group(group) => existing(root, "groups").and_then(|groups| groups.index(*group)),
            Part::Material(name) => existing(root, "materials").and_then(|materials| existing(materials, name)),
        };
        found.and_then(work).map_err(|error| Error::file(&self.path, format!("{part:?}: {error}")))
    }

    /// The keys that an entry has, with their values. A group's sprites, emitters and compute step are left out.
    pub fn fields(&mut self, part: &Part) -> Result<Map<String, Value>> {
        self.with(part, |entry| {
            if matches!(entry, Spelled::Whole(text) if text.starts_with('"')) {
                return Ok(Map::new());
            }
            let named = entry.parts()?.items.iter().filter_map(|item| Some((item.key.as_deref()?, &item.value)));
            named
                .filter(|(key, _)| !CONTENTS.contains(key))
                .map(|(key, value)| Ok((key.into(), value.read()?)))
                .collect()
        })
    }

    fn begin(&mut self) {
        self.open.get_or_insert_with(|| (self.now.clone(), self.on_disk.clone()));
        self.versions += 1;
        self.now.1 = self.versions;
    }

    /// Sets one key of an entry.
    pub fn set(&mut self, part: &Part, key: &str, value: &Value) -> Result<()> {
        self.begin();
        self.with(part, |entry| entry.key(key, "null")?.assign(value))
    }

    /// Adds an empty group in front of the others, and returns its index.
    pub fn add_group(&mut self) -> Result<usize> {
        self.begin();
        let groups = self.now.0.key("groups", "[]").and_then(Spelled::parts);
        Ok(groups.map_err(|error| Error::file(&self.path, error))?.push(None, Spelled::Whole("{}".into())))
    }

    fn push(&mut self, group: usize, sprite: Spelled) -> Result<[usize; 2]> {
        self.begin();
        self.with(&Part::Group(group), |entry| Ok([group, entry.key("sprites", "[]")?.parts()?.push(None, sprite)]))
    }

    /// Adds a sprite at the end of a group, and returns its place.
    pub fn add_sprite(&mut self, group: usize, sprite: &Value) -> Result<[usize; 2]> {
        self.push(group, Spelled::new(sprite).map_err(|error| Error::Other(error.into()))?)
    }

    /// The same with a copy of a sprite.
    pub fn copy_sprite(&mut self, sprite: [usize; 2], group: usize) -> Result<[usize; 2]> {
        let copy = self.with(&Part::Sprite(sprite), |entry| Ok(entry.clone()))?;
        self.push(group, copy)
    }

    /// Removes sprites. Those after them in their groups move up.
    pub fn remove_sprites(&mut self, sprites: &BTreeSet<[usize; 2]>) -> Result<()> {
        for group in sprites.iter().map(|sprite| sprite[0]).collect::<BTreeSet<_>>() {
            self.begin();
            self.with(&Part::Group(group), |entry| {
                existing(entry, "sprites")?.parts().map(|list| list.remove(|index| sprites.contains(&[group, index])))
            })?;
        }
        Ok(())
    }

    /// Whether the file is no longer what was last read or saved.
    pub fn has_changed_on_disk(&self) -> bool {
        !files::read_text(&self.path).is_ok_and(|text| *text == *self.on_disk.0)
    }

    /// Reads the file again. If another program has changed it, its text replaces this one, as an edit that can be undone,
    /// and the result is true.
    pub fn reread(&mut self) -> Result<bool> {
        let text = Arc::from(files::read_text(&self.path)?);
        if text == self.on_disk.0 {
            return Ok(false);
        }
        self.commit();
        self.begin();
        self.now.0 = Spelled::Whole(Arc::clone(&text));
        self.on_disk = (text, self.now.1);
        Ok(true)
    }

    /// Makes one step of undo of all edits since the last one.
    pub fn commit(&mut self) {
        if let Some((before, _)) = self.open.take() {
            self.future.clear();
            self.past.push_back(before);
            let steps = (HISTORY_BYTES / self.on_disk.0.len().max(1)).clamp(8, 1000);
            self.past.drain(..self.past.len().saturating_sub(steps));
        }
    }

    /// Takes back the edits since the last commit, for good.
    pub fn abandon(&mut self) {
        if let Some(before) = self.open.take() {
            (self.now, self.on_disk) = before;
        }
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn history(&self) -> [bool; 2] {
        [self.open.is_some() || !self.past.is_empty(), self.open.is_none() && !self.future.is_empty()]
    }

    /// Goes back a step, if there is one.
    pub fn undo(&mut self) {
        self.commit();
        self.future.extend(self.past.pop_back().map(|before| std::mem::replace(&mut self.now, before)));
    }

    /// Goes forward again.
    pub fn redo(&mut self) {
        self.commit();
        self.past.extend(self.future.pop().map(|after| std::mem::replace(&mut self.now, after)));
    }

    /// Replaces the file in one step, as UTF-8, so that a crash leaves the old text or the new. It keeps the file's
    /// permissions, and writes through a symbolic link.
    ///
    /// # Errors
    /// [`Error::File`], also if the file is read-only, or if another program has changed it since it was last read.
    pub fn save(&mut self) -> Result<()> {
        self.commit();
        let text = self.text();
        let not_saved = |cause: &str| Error::file(&self.path, format!("not saved: {cause}"));
        if self.path.exists() && self.has_changed_on_disk() {
            return Err(not_saved("another program has changed it, and saving would lose that"));
        }
        save::write(&self.path, text.as_bytes()).map_err(|error| match error {
            Error::File { cause, .. } => not_saved(&cause.to_string()),
            other => other,
        })?;
        self.on_disk = (text.into(), self.now.1);
        Ok(())
    }
}

fn existing<'a>(object: &'a mut Spelled, key: &str) -> serde_json::Result<&'a mut Spelled> {
    let item = object.parts()?.items.iter_mut().find(|item| item.key.as_deref() == Some(key));
    item.map(|item| &mut item.value).ok_or_else(|| serde::de::Error::custom(format!("there is no {key:?}")))
}
