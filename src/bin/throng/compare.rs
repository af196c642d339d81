//! `throng compare`, and what `throng bench --compare` shares with it.

use crate::bench::within;
use crate::claims::{Claims, OutputKind};
use crate::output::{self, tell};
use std::path::PathBuf;
use std::process::ExitCode;
use throng::bench::{self as runner, Baseline, Change, Difference, Setup};
use throng::{Error, Result, demos};

/// The exit status when `--fail-over` finds a regression.
const REGRESSED: u8 = 3;

/// The keys of a setup that editing a scene's file can change.
const EDITABLE: [&str; 2] = ["initial_sprites", "size"];

#[derive(clap::Args)]
pub struct CompareCommand {
    /// The earlier records, from `throng bench --json`
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The later records
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// Exit with status 3 if a mean frame time rose by more than this
    #[arg(long, value_name = "PERCENT", value_parser = within(0.0, 1e9))]
    fail_over: Option<f64>,
    /// Write the comparison as one self-contained page; `-` is standard output
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl CompareCommand {
    pub fn run(self) -> Result<ExitCode> {
        let mut claims = Claims::default();
        claims.read([&self.old, &self.new])?;
        if let Some(path) = self.report.as_ref().filter(|path| !output::is_dash(path)) {
            claims.write(path, OutputKind::Report)?;
        }
        let comparison = Comparison { baseline: Baseline::load(&self.old)?, fail_over: self.fail_over };
        let new = Baseline::load(&self.new)?;
        if new.records().is_empty() {
            return Err(Error::file(&self.new, "it has no records"));
        }
        comparison.check(&Vec::from_iter(new.records().iter().map(|record| &record.setup)), false)?;

        let changes = comparison.baseline.changes(new.records());
        output::show(runner::change_table(&changes), &self.report)?;
        if let Some(path) = &self.report {
            output::save(path, &runner::report_with_changes(&[], &changes)?)?;
        }
        Ok(comparison.status(&changes))
    }
}

/// Old records, and how much slower new ones may be.
pub struct Comparison {
    pub baseline: Baseline,
    /// The percentage of `--fail-over`.
    pub fail_over: Option<f64>,
}

impl Comparison {
    /// Fails if no setup has an old record, and warns of each that has none.
    ///
    /// `--fail-over` must not pass or fail for the wrong reason. With it, records may therefore differ only by edits to
    /// a scene's file, and if the scenes `were_named`, each needs an old record.
    pub fn check(&self, setups: &[&Setup], were_named: bool) -> Result<()> {
        let refusal = |what: &str| Error::file(self.baseline.path(), format!("it has no record of {what}"));
        let mut missing = Vec::new();
        for (setup, mut counterpart) in setups.iter().zip(self.baseline.counterparts(setups)) {
            if self.fail_over.is_some() {
                let is_file = demos::find(&setup.scene).is_none();
                let is_edit = |difference: &Difference| is_file && EDITABLE.contains(&&*difference.key);
                counterpart = self.baseline.find_allowing(setup, is_edit)?;
                if counterpart.is_none() && were_named {
                    return Err(refusal(&setup.scene));
                }
            }
            if counterpart.is_none() {
                missing.push(&setup.scene);
            }
        }
        if missing.len() == setups.len() {
            return Err(refusal("any of these scenes"));
        }
        missing.dedup();
        for scene in missing {
            tell(format_args!("warn: there is no old record of {scene} to compare with"));
        }
        Ok(())
    }

    /// Names each change that is past `--fail-over`, and returns the exit status.
    pub fn status(&self, changes: &[Change<'_>]) -> ExitCode {
        let mut status = ExitCode::SUCCESS;
        for change in changes.iter().filter(|change| self.fail_over.is_some_and(|limit| change.percent() > limit)) {
            tell(format_args!("{} regressed by {:.1}%", change.new.setup.title(), change.percent()));
            status = REGRESSED.into();
        }
        status
    }
}
