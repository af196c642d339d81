//! A scene file's fonts and texts.

use super::loaded::{SceneFile, find};
use super::values::{OneOr, Pair};
use crate::formats::file::File;
use crate::formats::read;
use crate::{Align, Color, Error, Filter, Font, GroupId, Result, Sprite, Text, Vec2};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a font, such as {\"path\": \"title.ttf\"}")]
pub struct FontEntry {
    /// Without a path, it is the built-in font.
    path: Option<String>,
    #[serde(default)]
    fallback: OneOr<Vec<String>>,
    filter: Option<Filter>,
    density: Option<f32>,
}

impl FontEntry {
    pub fn load(&self, file: &File<'_>) -> Result<Font> {
        let read = |path: &str| read::font(file.context, &file.resolve(path));
        let mut font = match &self.path {
            Some(path) => read(path)?,
            None if self.fallback.0.is_empty() => {
                return Err(Error::Keys("a font needs a `path` or a `fallback`".into()));
            }
            None => Font::default(),
        };
        for (index, path) in self.fallback.0.iter().enumerate() {
            font = font.fallback(read(path).map_err(|error| error.at(format!("fallback[{index}]")))?);
        }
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
    string: Option<String>,
    spans: Option<Vec<SpanEntry>>,
    outline: Option<OutlineEntry>,
    shadow: Option<ShadowEntry>,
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a span, such as {\"string\": \"gold\", \"color\": \"#ffc800\"}")]
struct SpanEntry {
    string: String,
    color: Option<Color>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an outline, such as {\"color\": \"#000000\", \"width\": 2}")]
struct OutlineEntry {
    color: Option<Color>,
    width: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a shadow, such as {\"offset\": [2, 2], \"blur\": 3}")]
struct ShadowEntry {
    color: Option<Color>,
    offset: Option<Pair>,
    #[serde(default)]
    blur: f32,
}

impl TextEntry {
    pub fn add_to(&self, file: &mut SceneFile, group: GroupId, look: Sprite) -> Result<crate::BatchId> {
        if self.string.is_none() && self.spans.is_none() {
            return Err(Error::Keys("a text needs a `string` or `spans`".into()));
        }
        let font =
            self.font.as_ref().map_or_else(|| file.scene.default_font(), |name| find(&file.fonts, "font", name))?;
        let mut text = Text::new(font, self.string.as_deref().unwrap_or_default())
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
        for span in self.spans.iter().flatten() {
            text = text.span(&span.string, span.color);
        }
        // Whole units keep a text crisp, unless it is so small that it is meant to be seen enlarged.
        let default_length = self.size.map_or(1.0, |size| if size < 8.0 { size / 16.0 } else { (size / 16.0).round() });
        if let Some(OutlineEntry { color, width }) = self.outline {
            text = text.outline(color.unwrap_or(Color::BLACK), width.unwrap_or(default_length));
        }
        if let Some(ShadowEntry { color, offset, blur }) = self.shadow {
            text = text
                .shadow(color.unwrap_or(Color::BLACK), offset.map_or(Vec2::splat(default_length), Vec2::from))
                .shadow_blur(blur);
        }
        file.scene.add_text(group, &text)
    }
}
