//! A scene file's post effects.

use super::loaded::{SceneFile, find};
use super::values::Numbers;
use crate::formats::file::File;
use crate::{Bloom, Effect, Error, Lut, Result};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum EffectEntry {
    Bloom(Bloom),
    Blur(BlurEntry),
    Grade(GradeEntry),
    Material(MaterialUse),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a blur, such as {\"radius\": 2}")]
pub struct BlurEntry {
    radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a grade, such as {\"lut\": \"dusk.cube\"}")]
pub struct GradeEntry {
    lut: String,
    strength: Option<f32>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a material's name, or {\"name\": …, \"data\": …}")]
pub enum MaterialUse {
    Name(String),
    WithData {
        name: String,
        #[serde(default)]
        data: Numbers,
    },
}

impl EffectEntry {
    fn build(&self, file: &SceneFile, source: &File<'_>) -> Result<Effect> {
        let material = |name| find(&file.materials, "material", name);
        Ok(match self {
            Self::Bloom(bloom) => Effect::Bloom(*bloom),
            Self::Blur(BlurEntry { radius }) => Effect::blur(*radius),
            Self::Grade(GradeEntry { lut, strength }) => {
                Effect::Grade { lut: Lut::load(source.resolve_and_record(lut))?, strength: strength.unwrap_or(1.0) }
            }
            Self::Material(MaterialUse::Name(name)) => Effect::material(material(name)?),
            Self::Material(MaterialUse::WithData { name, data }) => {
                Effect::Material { material: material(name)?, data: data.0 }
            }
        })
    }
}

/// Builds and checks the list of a key `effects`. An error's place starts with that key.
pub fn build(entries: &[EffectEntry], file: &SceneFile, source: &File<'_>) -> Result<Vec<Effect>> {
    Error::check_limit("effects in a list", entries.len(), crate::limits::EFFECTS)?;
    let build = |(index, entry): (usize, &EffectEntry)| {
        entry.build(file, source).map_err(|error| error.at(format!("effects[{index}]")))
    };
    let effects = entries.iter().enumerate().map(build).collect::<Result<Vec<_>>>()?;
    file.scene.check_effects(&effects).map(|()| effects)
}
