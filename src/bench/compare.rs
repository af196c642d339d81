//! Comparing new records with stored ones.

use super::{FORMAT_VERSION, Record, Setup};
use crate::{Error, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Records read from a file, to compare new ones with.
#[derive(Debug)]
pub struct Baseline {
    path: PathBuf,
    records: Vec<Record>,
}

/// An old and a new record of the same setup.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    /// The stored record.
    pub old: &'a Record,
    /// The record that was just measured.
    pub new: &'a Record,
}

impl Change<'_> {
    /// How much the mean wall time rose, as a percentage. Negative is faster.
    pub fn percent(&self) -> f64 {
        (self.new.frame_ms.mean / self.old.frame_ms.mean - 1.0) * 100.0
    }

    /// The larger of the two records' run-to-run spreads.
    pub fn spread_percent(&self) -> Option<f64> {
        [self.old.spread_percent, self.new.spread_percent].into_iter().flatten().reduce(f64::max)
    }
}

impl Baseline {
    /// Reads what `throng bench --json` wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        #[derive(serde::Deserialize)]
        #[serde(expecting = "a benchmark record")]
        struct Versioned {
            format_version: u32,
        }
        let path = path.as_ref();
        let text = crate::files::read_text(path)?;
        let versions: Vec<Versioned> = serde_json::from_str(&text).map_err(|error| Error::file(path, error))?;
        if let Some(version) =
            versions.iter().map(|record| record.format_version).find(|&version| version != FORMAT_VERSION)
        {
            return Err(Error::file(
                path,
                format!("its format_version is {version}, and this throng reads {FORMAT_VERSION}"),
            ));
        }
        let records: Vec<Record> = serde_json::from_str(&text).map_err(|error| Error::file(path, error))?;
        if let Some(record) = records.iter().find(|record| record.frame_ms.mean <= 0.0) {
            return Err(Error::file(path, format!("{}: frame_ms.mean must be above 0", record.setup.scene)));
        }
        Ok(Self { path: path.to_owned(), records })
    }

    /// The record with this setup, or `None` if there is none of this scene at all.
    ///
    /// # Errors
    /// If the scene was measured under other circumstances, the error names each difference.
    pub fn find(&self, setup: &Setup) -> Result<Option<&Record>> {
        let of_scene = self.records.iter().filter(|record| record.setup.scene == setup.scene);
        let compared = of_scene.map(|record| {
            let mut found = Vec::new();
            differences("", &serde_json::json!(record.setup), &serde_json::json!(setup), &mut found);
            (record, found)
        });
        match compared.min_by_key(|(_, found)| found.len()) {
            Some((_, found)) if !found.is_empty() => Err(Error::file(
                &self.path,
                format!("its record of {} is not comparable: {}", setup.scene, found.join("; ")),
            )),
            nearest => Ok(nearest.map(|(record, _)| record)),
        }
    }
}

/// Adds a phrase to `found` for each value that differs between two JSON trees. `key` is the name of this pair of
/// values.
fn differences(key: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
    match new.as_object() {
        Some(fields) => {
            for (key, new) in fields {
                differences(key, &old[key], new, found);
            }
        }
        None if old != new => found.push(format!("{key} was {old} and is {new}")),
        None => {}
    }
}
