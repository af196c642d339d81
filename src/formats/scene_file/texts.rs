//! A scene file's fonts and texts.

use super::loaded::{SceneFile, find};
use crate::formats::file::File;
use crate::formats::read;
use crate::{Align, Filter, Font, GroupId, Result, Sprite, Text};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a font, such as {\"path\": \"title.ttf\"}")]
pub struct FontEntry {
    path: String,
    filter: Option<Filter>,
    density: Option<f32>,
}

impl FontEntry {
    pub fn load(&self, file: &File<'_>) -> Result<Font> {
        let mut font = read::font(file.context, &file.resolve(&self.path))?;
        if let Some(filter) = self.filter {
            font = font.filter(filter);
        }
        if let Some(density) = self.density {
            font = font.density(density);
        }
        Ok(font)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a text, such as {\"string\": \"Hello\"}")]
pub struct TextEntry {
    string: String,
    font: Option<String>,
    size: Option<f32>,
    wrap: Option<f32>,
    #[serde(default)]
    align: Align,
    line_spacing: Option<f32>,
    #[serde(default)]
    letter_spacing: f32,
    kerning: Option<bool>,
}

impl TextEntry {
    pub fn add_to(&self, file: &mut SceneFile, group: GroupId, look: Sprite) -> Result<crate::BatchId> {
        let font =
            self.font.as_ref().map_or_else(|| file.scene.default_font(), |name| find(&file.fonts, "font", name))?;
        let mut text = Text::new(font, &self.string)
            .align(self.align)
            .pivot(look.pivot.unwrap_or_default())
            .line_spacing(self.line_spacing.unwrap_or(1.0))
            .letter_spacing(self.letter_spacing)
            .kerning(self.kerning.unwrap_or(true))
            .look(|_| look);
        if let Some(size) = self.size {
            text = text.size(size);
        }
        if let Some(width) = self.wrap {
            text = text.wrap(width);
        }
        file.scene.add_text(group, &text)
    }
}
