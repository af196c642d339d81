//! A scene file's post effects.

use super::loaded::SceneFile;
use super::material_list::MemberEntry;
use crate::formats::file::File;
use crate::{Bloom, Effect, Error, Lut, Result, limits};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum EffectEntry {
    Bloom(Bloom),
    Blur(BlurEntry),
    Grade(GradeEntry),
    Material(#[serde(deserialize_with = "MemberEntry::list")] Vec<MemberEntry>),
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

impl EffectEntry {
    /// The entry's effects, checked. Only a list of materials has more than one.
    fn build(&self, file: &SceneFile, source: &File<'_>) -> Result<Vec<Effect>> {
        let effects = match self {
            Self::Bloom(bloom) => vec![Effect::Bloom(*bloom)],
            Self::Blur(BlurEntry { radius }) => vec![Effect::blur(*radius)],
            Self::Grade(GradeEntry { lut, strength }) => {
                let lut = Lut::load(source.resolve_and_record(lut))?;
                vec![Effect::Grade { lut, strength: strength.unwrap_or(1.0) }]
            }
            Self::Material(list) => list.iter().map(|entry| entry.effect(&file.materials)).collect::<Result<_>>()?,
        };
        effects.iter().try_for_each(|effect| file.scene.check_effect(effect)).map(|()| effects)
    }
}

/// Builds and checks the list of a key `effects`. An error's place starts with that key.
pub fn build(entries: &[EffectEntry], file: &SceneFile, source: &File<'_>) -> Result<Vec<Effect>> {
    let mut effects = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let at = |error: Error| error.at(format!("effects[{index}]"));
        effects.extend(entry.build(file, source).map_err(at)?);
        Error::check_limit("effects in a list", effects.len(), limits::EFFECTS).map_err(at)?;
    }
    Ok(effects)
}
