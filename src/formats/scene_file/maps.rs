//! A scene file's maps.

use crate::formats::MapFile;
use crate::formats::file::File;
use crate::{Filter, Result};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map, such as {\"path\": \"cave.tmx\"}")]
pub struct MapEntry {
    path: String,
    level: Option<String>,
    #[serde(default)]
    position: [f64; 2],
    #[serde(default)]
    layer: i32,
    filter: Option<Filter>,
    parallax: Option<bool>,
}

impl MapEntry {
    pub fn load(&self, file: &File<'_>) -> Result<MapFile> {
        let map = file.loader.map(file.beside(&self.path), self.level.as_deref())?.at(self.position).layer(self.layer);
        Ok(map.filter(self.filter.unwrap_or(Filter::Nearest)).parallax(self.parallax.unwrap_or(true)))
    }
}
