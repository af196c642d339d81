//! Comparing new records with stored ones.

use super::difference::{self, Difference};
use super::{FORMAT_VERSION, Record, Setup};
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// Records read from a file, to compare new ones with.
#[derive(Debug)]
pub struct Baseline {
    path: PathBuf,
    records: Vec<Record>,
}

/// An old and a new record to compare.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    /// The stored record.
    pub old: &'a Record,
    /// The later record.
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

    /// What differs besides the times: the setup, throng's version, and the counters that describe the scene, where
    /// they differ by more than 5%.
    pub fn differences(&self) -> Vec<Difference> {
        difference::of_records(self.old, self.new)
    }

    /// Whether the change exceeds the spread, and which way.
    pub(super) fn verdict(&self) -> &'static str {
        match self.spread_percent() {
            spread if self.percent().abs() <= spread.unwrap_or(0.0) => "within spread",
            _ if self.percent() > 0.0 => "slower",
            _ => "faster",
        }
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

    /// The file that it was read from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// All its records, in the file's order.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The record with this setup, or `None` if there is none of this scene at all.
    ///
    /// # Errors
    /// If the scene was measured under other circumstances, the error names each difference.
    pub fn find(&self, setup: &Setup) -> Result<Option<&Record>> {
        self.find_allowing(setup, |_| false)
    }

    /// As [`Self::find`], but the record may have the differences that `is_allowed` accepts.
    pub fn find_allowing(&self, setup: &Setup, is_allowed: impl Fn(&Difference) -> bool) -> Result<Option<&Record>> {
        let Some(record) = self.nearest(&setup.scene, setup) else { return Ok(None) };
        let mut differences = record.setup.differences(setup);
        differences.retain(|difference| !is_allowed(difference));
        if differences.is_empty() {
            return Ok(Some(record));
        }
        let cause = format!("its record of {} is not comparable: {}", setup.scene, difference::phrase(&differences));
        Err(Error::file(&self.path, cause))
    }

    /// For each new setup, the record of its scene that is most like it, whatever differs. If both sides have only one
    /// scene, its name may differ too, since an edited copy has a name of its own.
    pub fn counterparts(&self, setups: &[&Setup]) -> Vec<Option<&Record>> {
        let old_scene = only_scene(self.records.iter().map(|record| &record.setup));
        let renamed_from = old_scene.filter(|_| only_scene(setups.iter().copied()).is_some());
        setups.iter().map(|setup| self.nearest(renamed_from.unwrap_or(&setup.scene), setup)).collect()
    }

    /// Pairs each new record with its [counterpart](Self::counterparts), and leaves out those that have none.
    pub fn changes<'a>(&'a self, records: &'a [Record]) -> Vec<Change<'a>> {
        let counterparts = self.counterparts(&Vec::from_iter(records.iter().map(|record| &record.setup)));
        records.iter().zip(counterparts).filter_map(|(new, old)| Some(Change { old: old?, new })).collect()
    }

    /// Of a scene's records, the one with the fewest other circumstances, and then the nearest number of sprites.
    fn nearest(&self, scene: &str, new: &Setup) -> Option<&Record> {
        self.records.iter().filter(|record| record.setup.scene == scene).min_by_key(|Record { setup: old, .. }| {
            let other_device = old.device != new.device || old.driver != new.driver;
            let circumstances = [other_device, old.raster != new.raster, old.flags != new.flags, old.seed != new.seed];
            let differing = circumstances.into_iter().filter(|&differs| differs).count();
            (differing, old.size != new.size, old.initial_sprites.abs_diff(new.initial_sprites))
        })
    }
}

/// The scene's name, if there are setups and all are of one scene.
fn only_scene<'a>(mut setups: impl Iterator<Item = &'a Setup>) -> Option<&'a str> {
    let first = &setups.next()?.scene;
    setups.all(|setup| setup.scene == *first).then_some(first)
}
