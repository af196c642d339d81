//! The part of a report that compares old records with new ones.

use super::chart::{Series, chart};
use super::dispatches::parts;
use super::html::{figure, folded, html_table};
use super::table::{CHANGES, change, heading, ms};
use super::{Change, Record};
use crate::Stage;
use html_escape::encode_safe as escape;

const LEGEND: &str = r#"<span class="key old">old</span> <span class="key new">new</span>"#;

/// A time that at least one of two records has.
struct TimePair {
    name: String,
    old: Option<f64>,
    new: Option<f64>,
}

impl TimePair {
    fn of(change: &Change<'_>, name: &str, time: impl Fn(&Record) -> Option<f64>) -> Option<Self> {
        let (old, new) = (time(change.old), time(change.new));
        old.or(new).map(|_| Self { name: name.into(), old, new })
    }
}

/// Two bars for each time, all on one scale, with their values and the change between them.
fn paired_bars(pairs: &[TimePair]) -> String {
    let longest = pairs.iter().flat_map(|pair| [pair.old, pair.new]).flatten().fold(f64::MIN_POSITIVE, f64::max);
    let bar = |class: &str, time: Option<f64>| match time {
        Some(time) => format!(r#"<i class="{class}" style="width:{:.1}%"></i>"#, time.max(0.0) / longest * 100.0),
        None => "<i></i>".into(),
    };
    let value = |time: Option<f64>| time.map_or("none".into(), ms);
    let row = |TimePair { name, old, new }: &TimePair| {
        // A percentage would make the shortest times, which are the noisiest, look like the greatest changes.
        let rise = new.unwrap_or(0.0) - old.unwrap_or(0.0);
        format!(
            "<span>{}</span><span>{}{}</span><span>{} → {}</span><span>{}{} ms</span>",
            escape(name),
            bar("old", *old),
            bar("new", *new),
            value(*old),
            value(*new),
            if rise < 0.0 { '-' } else { '+' },
            ms(rise.abs()),
        )
    };
    format!(r#"<div class="stages paired">{}</div>"#, String::from_iter(pairs.iter().map(row)))
}

fn whole_frames(change: &Change<'_>) -> Vec<TimePair> {
    let pairs = [
        TimePair::of(change, "wall", |record| Some(record.frame_ms.mean)),
        TimePair::of(change, "wall, p99", |record| Some(record.frame_ms.p99)),
        TimePair::of(change, "GPU", |record| record.gpu_ms.map(|gpu| gpu.mean)),
        TimePair::of(change, "CPU", |record| Some(record.cpu_ms.mean)),
    ];
    pairs.into_iter().flatten().collect()
}

fn stages(change: &Change<'_>) -> Vec<TimePair> {
    let pair = |name| TimePair::of(change, name, |record| record.stage_ms.get(name).copied());
    Stage::ALL.map(Stage::name).into_iter().filter_map(pair).collect()
}

/// The time of each shader, if both records have those.
fn shaders(change: &Change<'_>) -> Vec<TimePair> {
    let (old_parts, new_parts) = (parts(change.old), parts(change.new));
    if old_parts.is_empty() || new_parts.is_empty() {
        return Vec::new();
    }
    let mut unpaired = std::collections::BTreeMap::from_iter(old_parts.iter().map(|part| (part.name(), part.ms)));
    let mut pairs = Vec::from_iter(new_parts.iter().map(|part| {
        let name = part.name();
        TimePair { old: unpaired.remove(&name), new: Some(part.ms), name }
    }));
    pairs.extend(unpaired.into_iter().map(|(name, ms)| TimePair { name, old: Some(ms), new: None }));
    pairs
}

/// A chart of both records' wall times, if both have samples.
fn frame_times(change: &Change<'_>) -> Option<String> {
    let series = |class, record: &Record| {
        let points = record.samples.iter().enumerate().map(|(index, sample)| [index as f64, sample.frame_ms]);
        (!record.samples.is_empty()).then(|| Series { class, points: points.collect() })
    };
    Some(chart(&[series("old", change.old)?, series("new", change.new)?], "timed frame"))
}

fn section(change: &Change<'_>) -> String {
    let bars = |pairs: Vec<TimePair>| (!pairs.is_empty()).then(|| paired_bars(&pairs));
    let figures = [
        ("Whole frames", bars(whole_frames(change))),
        ("GPU time by stage", bars(stages(change))),
        ("Frame times", frame_times(change)),
    ];
    let figures = figures.into_iter().filter_map(|(caption, body)| Some(figure(&format!("{caption} {LEGEND}"), body?)));
    let shaders = bars(shaders(change)).map(|bars| folded(&format!("GPU time by shader {LEGEND}"), bars));
    let differences = match change.differences() {
        differences if differences.is_empty() => String::new(),
        differences => html_table(
            &["what differs", "old", "new"],
            differences.into_iter().map(|difference| vec![difference.key, difference.old, difference.new]),
        ),
    };
    format!(
        r#"<h3>{} <small class="{verdict}">{:+.1}%, {verdict}</small></h3>{differences}<div class="grid">{}</div>"#,
        escape(&heading(change.new)),
        change.percent(),
        String::from_iter(figures.chain(shaders)),
        verdict = change.verdict(),
    )
}

/// The table of changes, and then what differs in each and where its time went. It is empty without changes.
pub fn comparison(changes: &[Change<'_>]) -> String {
    if changes.is_empty() {
        return String::new();
    }
    let table = html_table(&CHANGES, changes.iter().map(change));
    format!("<section><h2>Comparison</h2>{table}{}</section>", String::from_iter(changes.iter().map(section)))
}
