//! Results as tables for a terminal.

use super::difference::phrase;
use super::dispatches::{Part, parts};
use super::{Change, Record};
use crate::units::bytes;
use crate::{Stage, escape};

/// A longer cell sticks out of its column, instead of having every other row padded to match it.
const WIDEST_COLUMN: usize = 120;

/// Lines up rows of cells: the first column to the left, the others to the right. Control characters are escaped.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let escaped = |row: Vec<String>| Vec::from_iter(row.iter().map(|cell| escape::line(cell)));
    let header = header.iter().map(ToString::to_string).collect();
    let rows: Vec<_> = [header].into_iter().chain(rows).map(escaped).collect();

    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().clamp(*width, WIDEST_COLUMN);
        }
    }
    let cell = |(column, cell): (usize, &String)| match widths[column] {
        width if column == 0 => format!("{cell:<width$}"),
        width => format!("  {cell:>width$}"),
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>() + "\n").collect()
}

/// Milliseconds to three or four significant digits.
pub(super) fn ms(time: f64) -> String {
    format!("{time:.*}", [100.0, 10.0, 1.0].iter().filter(|&&bound| time < bound).count())
}

pub(super) fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "-".into())
}

fn spread(percent: Option<f64>) -> String {
    or_dash(percent.map(|percent| format!("{percent:.1}%")))
}

/// The header for the rows that [`times`] makes.
pub(super) const TIMES: [&str; 11] =
    ["scene", "sprites", "frames", "frame ms", "p50", "p99", "max", "spread", "cpu ms", "cpu max", "gpu ms"];

pub(super) fn times(record: &Record) -> Vec<String> {
    let wall = record.frame_ms;
    let cpu = record.cpu_ms;
    let counts = [record.setup.title(), record.counters.sprites.to_string(), record.frames.to_string()];
    let rest =
        [spread(record.spread_percent), ms(cpu.mean), ms(cpu.max), or_dash(record.gpu_ms.map(|gpu| ms(gpu.mean)))];
    counts.into_iter().chain([wall.mean, wall.p50, wall.p99, wall.max].map(ms)).chain(rest).collect()
}

/// The header for the rows that [`counts`] makes.
pub(super) const COUNTS: [&str; 7] = ["scene", "visible", "drawn", "draws", "tiled", "uploaded", "memory"];

pub(super) fn counts(Record { setup, counters, .. }: &Record) -> Vec<String> {
    let numbers =
        [counters.visible, counters.drawn, counters.draw_calls, counters.tiled_passes].map(|count| count.to_string());
    [setup.title()]
        .into_iter()
        .chain(numbers)
        .chain([counters.upload_bytes, counters.memory_bytes()].map(bytes))
        .collect()
}

/// Tells a record from the others of a sweep.
pub(super) fn heading(record: &Record) -> String {
    format!("{}, {} sprites", record.setup.title(), record.counters.sprites)
}

/// A table of where a record's GPU time went, shader by shader, if its dispatches were timed.
fn dispatch_table(record: &Record) -> Option<String> {
    let parts = parts(record);
    let total: f64 = parts.iter().map(|part| part.ms).sum();
    let row = |part: &Part<'_>| {
        let count = part.shader.map(|time| ((time.count * 100.0).round() / 100.0).to_string());
        let share = format!("{:.1}%", part.ms / total.max(f64::MIN_POSITIVE) * 100.0);
        [part.name(), or_dash(count), ms(part.ms), share].into_iter().chain(each(part)).collect()
    };
    (!parts.is_empty()).then(|| table(&[&heading(record), "dispatches", "ms", "share", "each"], parts.iter().map(row)))
}

/// The times of a part's dispatches as a sum, if they were kept apart.
pub(super) fn each(part: &Part<'_>) -> Option<String> {
    let times = &part.shader.filter(|time| !time.each_ms.is_empty())?.each_ms;
    Some(Vec::from_iter(times.iter().copied().map(ms)).join(" + "))
}

/// Two tables: the times, and then the counters with the mean GPU time of each stage that ran. One more follows for
/// each record whose dispatches were timed.
pub fn record_table(records: &[Record]) -> String {
    let mut stages = Vec::from(Stage::ALL.map(Stage::name));
    stages.retain(|&stage| records.iter().any(|record| record.stage_ms.contains_key(stage)));
    let details = |record: &Record| {
        let stages = stages.iter().map(|&stage| or_dash(record.stage_ms.get(stage).copied().map(ms)));
        counts(record).into_iter().chain(stages).collect()
    };
    table(&TIMES, records.iter().map(times))
        + "\n"
        + &table(&[&COUNTS[..], &stages].concat(), records.iter().map(details))
        + &String::from_iter(records.iter().filter_map(dispatch_table).map(|table| format!("\n{table}")))
}

/// The header for the rows that [`change`] makes.
pub(super) const CHANGES: [&str; 7] = ["scene", "sprites", "old ms", "new ms", "change", "spread", "verdict"];

pub(super) fn change(change: &Change<'_>) -> Vec<String> {
    vec![
        change.new.setup.title(),
        change.new.counters.sprites.to_string(),
        ms(change.old.frame_ms.mean),
        ms(change.new.frame_ms.mean),
        format!("{:+.1}%", change.percent()),
        spread(change.spread_percent()),
        change.verdict().into(),
    ]
}

/// Each change of mean wall time, beside the spread that it must exceed to mean anything. A line follows for each pair
/// of records in which [more differs](Change::differences) than the times.
pub fn change_table(changes: &[Change<'_>]) -> String {
    let note = |change: &Change<'_>| {
        let differences = Some(change.differences()).filter(|differences| !differences.is_empty())?;
        Some(escape::line(&format!("{}: {}", heading(change.new), phrase(&differences))) + "\n")
    };
    let notes = String::from_iter(changes.iter().filter_map(note));
    table(&CHANGES, changes.iter().map(change)) + if notes.is_empty() { "" } else { "\n" } + &notes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_after_escaping_and_one_vast_cell_pads_no_other_to_its_width() {
        let row = |name: &str| vec![name.to_owned(), "1".into()];
        assert_eq!(table(&["name", "size"], [row("a\nb\t"), row("é")]), "name    size\na\\nb\\t     1\né          1\n");
        let text = table(&["name", "size"], [row(&"a".repeat(70_000)), row("b")]);
        assert_eq!(Vec::from_iter(text.lines().map(str::len)), [WIDEST_COLUMN + 6, 70_006, WIDEST_COLUMN + 6]);
    }
}
