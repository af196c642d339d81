//! A scene file's maps.

use super::values::Whole;
use crate::formats::file::File;
use crate::formats::map::MapFile;
use crate::formats::read;
use crate::{Filter, Result};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map, such as {\"path\": \"cave.tmx\"}")]
pub struct MapEntry {
    path: String,
    pub name: Option<String>,
    level: Option<String>,
    #[serde(default)]
    position: [f64; 2],
    #[serde(default)]
    layer: Whole<i32>,
    filter: Option<Filter>,
    parallax: Option<bool>,
}

impl MapEntry {
    pub fn load(&self, file: &File<'_>) -> Result<MapFile> {
        let mut map = read::map(file.context, &file.resolve(&self.path), self.level.as_deref())?;
        if let Some(filter) = self.filter {
            map = map.filter(filter);
        }
        Ok(map.at(self.position).layer(self.layer.0).parallax(self.parallax.unwrap_or(true)))
    }
}
