//! Bringing a loaded scene up to its edited document.

use super::groups::{GroupEntry, SpriteEntry};
use super::materials::MaterialEntry;
use super::{Part, SceneFile};
use crate::formats::Loader;
use crate::formats::file::{Content, File};
use crate::{Error, Handle, Result};

impl SceneFile {
    /// Loads the document's text as it is now, with all files that it names. The result's own document has no history.
    pub fn rebuilt(&self, loader: &Loader) -> Result<Self> {
        let (path, text) = (self.document.path(), self.document.text());
        loader.counted(1, || Self::read(&File::new(&loader.budgeted(), path, Content::Text(text)), self.size))
    }

    /// Carries edits of one entry over to the scene, which is quick. It returns false for what only [`Self::rebuilt`] can
    /// show: texts, animated sprites, another shader, and entries that were added. Once entries are removed, use that alone.
    pub fn refresh(&mut self, part: &Part) -> Result<bool> {
        let text = match part {
            Part::Group(_) => serde_json::Value::from(self.document.fields(part)?).to_string(),
            _ => self.document.with_entry(part, |entry| Ok(super::json::strict(&entry.to_string())))?,
        };
        // The place would be one in the entry, not in the file.
        let wrong = |error: serde_json::Error| {
            Error::Unchangeable(
                error.to_string().rsplit_once(" at line ").map_or(error.to_string(), |(cause, _)| cause.into()),
            )
        };
        match part {
            Part::Sprite([group, index]) => {
                let entry: SpriteEntry<'_> = serde_json::from_str(&text).map_err(wrong)?;
                let handle = self.entries.get(*group).and_then(|(_, sprites)| sprites.get(*index).copied());
                let Some(Handle::Sprite(id)) = handle.filter(|_| entry.is_still()) else { return Ok(false) };
                let sprite = entry.build_still(self, None)?;
                self.scene.edit(id)?.set(sprite)?;
            }
            Part::Group(index) => {
                let entry: GroupEntry<'_> = serde_json::from_str(&text).map_err(wrong)?;
                let Some(&(id, _)) = self.entries.get(*index) else { return Ok(false) };
                *self.scene.edit_group(id)? = entry.build();
            }
            Part::Material(name) => {
                let entry: MaterialEntry = serde_json::from_str(&text).map_err(wrong)?;
                let same_code = |_: &_| entry.path() == self.shaders.get(name).map(String::as_str);
                let Some(&id) = self.materials.get(name).filter(same_code) else { return Ok(false) };
                let shader = self.scene.material(id)?.shader.clone();
                let material = entry.build(self, |_| Ok(shader))?;
                material.check()?;
                *self.scene.edit_material(id)? = material;
            }
        }
        Ok(true)
    }
}
