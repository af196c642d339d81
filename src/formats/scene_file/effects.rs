//! A scene file's post effects.

use super::loaded::SceneFile;
use super::material_list::MemberEntry;
use crate::formats::file::File;
use crate::{Bloom, Effect, Error, Lut, Result, limits};
use serde::Deserialize;

/// An element of `effects`, which must have one of these keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an effect, such as {\"bloom\": {}}")]
pub struct EffectEntry {
    bloom: Option<Bloom>,
    blur: Option<BlurEntry>,
    grade: Option<GradeEntry>,
    #[serde(deserialize_with = "MemberEntry::list")]
    material: Vec<MemberEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a blur, such as {\"radius\": 2}")]
struct BlurEntry {
    radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a grade, such as {\"lut\": \"dusk.cube\"}")]
struct GradeEntry {
    lut: String,
    strength: Option<f32>,
}

impl EffectEntry {
    /// The entry's effects, checked. Only a list of materials has more than one.
    fn build(&self, file: &SceneFile, source: &File<'_>) -> Result<Vec<Effect>> {
        let effects = match (self.bloom, &self.blur, &self.grade, &self.material[..]) {
            (Some(bloom), None, None, []) => vec![Effect::Bloom(bloom)],
            (None, Some(BlurEntry { radius }), None, []) => vec![Effect::blur(*radius)],
            (None, None, Some(GradeEntry { lut, strength }), []) => {
                let lut = Lut::load(source.resolve_and_record(lut))?;
                vec![Effect::Grade { lut, strength: strength.unwrap_or(1.0) }]
            }
            (None, None, None, list @ [_, ..]) => {
                list.iter().map(|entry| entry.effect(&file.materials)).collect::<Result<_>>()?
            }
            _ => {
                let cause = "an effect needs exactly one of `bloom`, `blur`, `grade` and `material`";
                return Err(Error::Keys(format!("{cause}: give each its own braces in the list")));
            }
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
