//! What differs between two records, besides their times.

use super::{Record, Setup};
use serde_json::{Value, json};
use std::fmt;

/// The counters that tell how a scene has changed. The others follow from these, or from the renderer.
const SCENE_COUNTERS: [&str; 6] = ["passes", "visible", "drawn", "invalid", "upload_bytes", "texture_bytes"];

/// Counters are those of one frame, and so vary in a scene that moves. They differ only if the smaller is under this
/// share of the larger.
const SAME_COUNT: f64 = 0.95;

/// A value that two records do not share. It is displayed as a phrase: `seed was 0 and is 4`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Its key in a record's JSON, or in the record's `flags`.
    pub key: String,
    /// The old value, as JSON.
    pub old: String,
    /// The new value, as JSON.
    pub new: String,
}

impl Difference {
    fn between(key: &str, old: &Value, new: &Value) -> Option<Self> {
        (old != new).then(|| Self { key: key.into(), old: old.to_string(), new: new.to_string() })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was {} and is {}", self.key, self.old, self.new)
    }
}

impl Setup {
    /// All in which a new setup departs from this one.
    pub fn differences(&self, new: &Self) -> Vec<Difference> {
        leaves("", &json!(self), &json!(new))
    }
}

/// The leaves that differ between two JSON trees of one shape. `key` is the name of this pair of values.
fn leaves(key: &str, old: &Value, new: &Value) -> Vec<Difference> {
    match new.as_object() {
        Some(fields) => fields.iter().flat_map(|(key, new)| leaves(key, &old[key], new)).collect(),
        None => Vec::from_iter(Difference::between(key, old, new)),
    }
}

/// What differs in two records' setups, their versions of throng, and the counters that describe their scenes.
pub(super) fn of_records(old: &Record, new: &Record) -> Vec<Difference> {
    let mut found = old.setup.differences(&new.setup);
    found.extend(Difference::between("throng_version", &json!(old.throng_version), &json!(new.throng_version)));
    let [old, new] = [old, new].map(|record| json!(record.counters));
    for key in SCENE_COUNTERS {
        let [a, b] = [&old, &new].map(|counters| counters[key].as_f64().unwrap_or_default());
        found.extend(Difference::between(key, &old[key], &new[key]).filter(|_| a.min(b) < a.max(b) * SAME_COUNT));
    }
    found
}

/// Differences as one line of text.
pub(super) fn phrase(differences: &[Difference]) -> String {
    Vec::from_iter(differences.iter().map(ToString::to_string)).join("; ")
}
