//! Editing a scene file's text, with undo, and saving it.

use super::json_tree::JsonTree;
use crate::undo::{History, UndoEntry};
use crate::{Cause, Error, Result, files, save};
use serde_json::{Map, Value};
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The memory for undo. One undo entry can cost as much as the whole text, so a large file gets fewer entries.
const HISTORY_BYTES: usize = 1 << 30;
/// A group's keys that are not settings.
const CONTENTS: [&str; 3] = ["sprites", "emitters", "compute"];

/// An entry of a scene file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// `groups[group].sprites[index]`, as `[group, index]`.
    Sprite([usize; 2]),
    /// The settings of the group at this index.
    Group(usize),
    /// The material of this name.
    Material(String),
    /// The top level, as far as its key `lighting` goes.
    Lighting,
}

/// The text at one point of its history.
#[derive(Clone)]
struct Version {
    tree: JsonTree,
    /// A number that no other version of the document has.
    id: u64,
}

impl UndoEntry for Version {
    fn cost(&self) -> usize {
        1
    }
}

/// The file as it was last read or written.
struct OnDisk {
    text: Arc<str>,
    /// The id of the version that has this text.
    version: u64,
}

/// Why a document could not be saved.
#[derive(Debug, thiserror::Error)]
#[error("not saved: {0}")]
struct NotSaved(#[source] Cause);

/// A scene file's text, to edit and save. Whatever is not edited keeps its spelling and its comments, to the byte.
pub struct Document {
    path: PathBuf,
    current: Version,
    history: History<Version>,
    /// The id of the newest version.
    last_id: u64,
    on_disk: OnDisk,
    /// The value of `on_disk` before a [`Self::reread`] that can still be abandoned.
    on_disk_before_reread: Option<OnDisk>,
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("path", &self.path)
            .field("modified", &self.is_modified())
            .finish_non_exhaustive()
    }
}

impl Document {
    pub(super) fn new(path: &Path, text: &str) -> Self {
        let text = Arc::<str>::from(text);
        Self {
            path: path.into(),
            current: Version { tree: JsonTree::Text(text.clone()), id: 0 },
            history: History::default(),
            last_id: 0,
            on_disk: OnDisk { text, version: 0 },
            on_disk_before_reread: None,
        }
    }

    /// The path of the scene file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text as it is now.
    pub fn text(&self) -> String {
        self.current.tree.to_string()
    }

    /// Whether the text has been edited since it was last read or saved.
    pub fn is_modified(&self) -> bool {
        self.current.id != self.on_disk.version
    }

    /// Runs `work` on an entry's syntax tree. An error names the file and the entry.
    pub(super) fn with_entry<T>(
        &mut self,
        part: &Part,
        work: impl FnOnce(&mut JsonTree) -> serde_json::Result<T>,
    ) -> Result<T> {
        let root = &mut self.current.tree;
        let found = match part {
            Part::Sprite([group, index]) => {
                existing(root, "groups").and_then(|groups| existing(groups.index(*group)?, "sprites")?.index(*index))
            }
            Part::Group(group) => existing(root, "groups").and_then(|groups| groups.index(*group)),
            Part::Material(name) => existing(root, "materials").and_then(|materials| existing(materials, name)),
            Part::Lighting => Ok(root),
        };
        found.and_then(work).map_err(|error| Error::file(&self.path, Error::damaged(error).at(format!("{part:?}"))))
    }

    /// The keys that an entry has, with their values. A group's sprites, emitters and compute step are left out.
    pub fn fields(&mut self, part: &Part) -> Result<Map<String, Value>> {
        self.with_entry(part, |entry| {
            if matches!(entry, JsonTree::Text(text) if text.starts_with('"')) {
                return Ok(Map::new());
            }
            let named = entry.container()?.items.iter().filter_map(|item| Some((item.key.as_deref()?, &item.value)));
            named
                .filter(|(key, _)| if *part == Part::Lighting { *key == "lighting" } else { !CONTENTS.contains(key) })
                .map(|(key, value)| Ok((key.into(), value.read()?)))
                .collect()
        })
    }

    /// Starts a new version, and keeps the old one for undo if this is the first edit since a commit.
    fn begin_edit(&mut self) {
        self.history.pending_or(|| self.current.clone());
        self.last_id += 1;
        self.current.id = self.last_id;
    }

    /// Sets one key of an entry.
    pub fn set(&mut self, part: &Part, key: &str, value: &Value) -> Result<()> {
        self.begin_edit();
        self.with_entry(part, |entry| entry.key(key, "null")?.assign(value))
    }

    /// Adds an empty group in front of the others, and returns its index.
    pub fn add_group(&mut self) -> Result<usize> {
        self.begin_edit();
        let groups = self.current.tree.key("groups", "[]").and_then(JsonTree::container);
        Ok(groups.map_err(|error| Error::file(&self.path, error))?.push(None, JsonTree::Text("{}".into())))
    }

    fn push_sprite(&mut self, group: usize, sprite: JsonTree) -> Result<[usize; 2]> {
        self.begin_edit();
        self.with_entry(&Part::Group(group), |entry| {
            Ok([group, entry.key("sprites", "[]")?.container()?.push(None, sprite)])
        })
    }

    /// Adds a sprite at the end of a group, and returns its `[group, index]`.
    pub fn add_sprite(&mut self, group: usize, sprite: &Value) -> Result<[usize; 2]> {
        self.push_sprite(group, JsonTree::new(sprite).map_err(|error| Error::Other(error.into()))?)
    }

    /// Adds a copy of a sprite at the end of a group, and returns the copy's `[group, index]`.
    pub fn copy_sprite(&mut self, sprite: [usize; 2], group: usize) -> Result<[usize; 2]> {
        let copy = self.with_entry(&Part::Sprite(sprite), |entry| Ok(entry.clone()))?;
        self.push_sprite(group, copy)
    }

    /// Removes the sprites at each `[group, index]`. The later sprites of those groups get lower indices.
    pub fn remove_sprites(&mut self, sprites: &BTreeSet<[usize; 2]>) -> Result<()> {
        for group in sprites.iter().map(|&[group, _]| group).collect::<BTreeSet<_>>() {
            self.begin_edit();
            self.with_entry(&Part::Group(group), |entry| {
                existing(entry, "sprites")?
                    .container()
                    .map(|list| list.remove(|index| sprites.contains(&[group, index])))
            })?;
        }
        Ok(())
    }

    /// Whether the file is no longer what was last read or saved.
    pub fn has_changed_on_disk(&self) -> bool {
        !files::read_text(&self.path).is_ok_and(|text| *text == *self.on_disk.text)
    }

    /// Reads the file again. If another program has changed it, its text replaces this one, as an edit that can be undone,
    /// and the result is true.
    pub fn reread(&mut self) -> Result<bool> {
        let text = Arc::from(files::read_text(&self.path)?);
        if text == self.on_disk.text {
            return Ok(false);
        }
        self.commit();
        self.begin_edit();
        self.current.tree = JsonTree::Text(Arc::clone(&text));
        let reread = OnDisk { text, version: self.current.id };
        self.on_disk_before_reread = Some(std::mem::replace(&mut self.on_disk, reread));
        Ok(true)
    }

    /// Makes one undo entry of all edits since the last commit.
    pub fn commit(&mut self) {
        let most_entries = (HISTORY_BYTES / self.on_disk.text.len().max(1)).clamp(8, 1000);
        self.history.commit(most_entries);
        self.on_disk_before_reread = None;
    }

    /// Takes back the edits since the last commit. They cannot be redone.
    pub fn abandon(&mut self) {
        if let Some(before) = self.history.take_pending() {
            self.current = before;
        }
        if let Some(before) = self.on_disk_before_reread.take() {
            self.on_disk = before;
        }
    }

    /// Whether [`Self::undo`] would change anything.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether [`Self::redo`] would change anything.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Commits, and then takes back the newest undo entry, if there is one.
    pub fn undo(&mut self) {
        self.commit();
        self.history.undo(|before| std::mem::replace(&mut self.current, before));
    }

    /// Commits, and then brings back the edits that were undone last, if there are any.
    pub fn redo(&mut self) {
        self.commit();
        self.history.redo(|after| std::mem::replace(&mut self.current, after));
    }

    /// Replaces the file atomically, as UTF-8, so that a crash leaves the old text or the new. It keeps the file's
    /// permissions, and writes through a symbolic link.
    ///
    /// # Errors
    /// [`Error::File`], also if the file is read-only, or if another program has changed it since it was last read.
    pub fn save(&mut self) -> Result<()> {
        self.commit();
        let text = self.text();
        let not_saved = |cause: Cause| Error::file(&self.path, NotSaved(cause));
        if self.path.exists() && self.has_changed_on_disk() {
            return Err(not_saved("another program has changed it, and saving would lose that".into()));
        }
        save::write(&self.path, text.as_bytes()).map_err(|error| match error {
            Error::File { cause, .. } => not_saved(cause),
            other => other,
        })?;
        self.on_disk = OnDisk { text: text.into(), version: self.current.id };
        Ok(())
    }
}

/// An object's value for a key, which must be there.
fn existing<'a>(object: &'a mut JsonTree, key: &str) -> serde_json::Result<&'a mut JsonTree> {
    let item = object.container()?.items.iter_mut().find(|item| item.key.as_deref() == Some(key));
    item.map(|item| &mut item.value).ok_or_else(|| serde::de::Error::custom(format!("there is no {key:?}")))
}
