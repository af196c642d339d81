//! One self-contained HTML page of results.

use super::chart::{Series, chart};
use super::comparison::comparison;
use super::dispatches::{Part, parts};
use super::html::{figure, folded, html_table};
use super::table::{COUNTS, TIMES, counts, each, ms, times};
use super::{Change, Record, Sample};
use crate::{Error, Result, RgbaImage, Stage};
use base64::Engine;
use html_escape::encode_safe as escape;

/// Pictures are scaled down to this many pixels a side at most.
const PICTURE_SIDE: u32 = 640;

const LEGEND: &str =
    r#"<span class="key wall">wall</span> <span class="key gpu">GPU</span> <span class="key cpu">CPU</span>"#;

/// What the report shows of one scene.
pub struct Section {
    /// The main result. Its samples make the frame-time plot.
    pub record: Record,
    /// The picture of one of its frames.
    pub picture: RgbaImage,
    /// Results at other sprite counts, for the scaling curve.
    pub scaling: Vec<Record>,
}

impl std::fmt::Debug for Section {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Section").field("record", &self.record).finish_non_exhaustive()
    }
}

fn picture(picture: &RgbaImage) -> Result<String> {
    let shrink = picture.width().max(picture.height()).div_ceil(PICTURE_SIDE).max(1);
    let small =
        image::imageops::thumbnail(picture, picture.width().div_ceil(shrink), picture.height().div_ceil(shrink));
    let mut png = Vec::new();
    small
        .write_with_encoder(image::codecs::png::PngEncoder::new(&mut png))
        .map_err(|error| Error::Other(error.into()))?;
    Ok(format!(
        r#"<img alt="the last frame" src="data:image/png;base64,{}">"#,
        base64::prelude::BASE64_STANDARD.encode(png)
    ))
}

/// A chart of wall, GPU and CPU time. Each sample comes with its x coordinate.
fn times_chart(points: &[(f64, Sample)], x_title: &str) -> String {
    let series = |class, time: fn(&Sample) -> Option<f64>| Series {
        class,
        points: points.iter().filter_map(|(x, sample)| Some([*x, time(sample)?])).collect(),
    };
    let all = [series("wall", |s| Some(s.frame_ms)), series("gpu", |s| s.gpu_ms), series("cpu", |s| Some(s.cpu_ms))];
    chart(&all, x_title)
}

/// A time with a name, and any text that shows while the pointer is over its bar.
struct Bar {
    name: String,
    ms: f64,
    hint: Option<String>,
}

/// A bar for each time's share of them all.
fn bars(bars: &[Bar]) -> String {
    let total: f64 = bars.iter().map(|bar| bar.ms).sum();
    let row = |bar: &Bar| {
        let share = bar.ms / total.max(f64::MIN_POSITIVE) * 100.0;
        format!(
            r#"<span>{}</span><span title="{}"><i style="width:{share:.1}%"></i></span><span>{} ms</span><span>{share:.0}%</span>"#,
            escape(&bar.name),
            escape(bar.hint.as_deref().unwrap_or_default()),
            ms(bar.ms),
        )
    };
    format!(r#"<div class="stages">{}</div>"#, String::from_iter(bars.iter().map(row)))
}

/// A bar for each stage's share of the GPU time.
fn stages(record: &Record) -> String {
    let bar = |name: &str| Some(Bar { name: name.into(), ms: *record.stage_ms.get(name)?, hint: None });
    match &Vec::from_iter(Stage::ALL.map(Stage::name).into_iter().filter_map(bar))[..] {
        [] => "<p>This device has no timestamps.</p>".into(),
        stages => bars(stages),
    }
}

/// A bar for each shader's share of the GPU time, if dispatches were timed.
fn dispatches(record: &Record) -> Option<String> {
    let bar = |part: &Part<'_>| {
        let count = part.shader.map(|time| time.count.round()).filter(|&count| count > 1.0);
        let name = part.name() + &count.map(|count| format!(" ×{count}")).unwrap_or_default();
        Bar { name, ms: part.ms, hint: each(part) }
    };
    let all = Vec::from_iter(parts(record).iter().map(bar));
    (!all.is_empty()).then(|| bars(&all))
}

/// A chart of the mean times against the sprite count.
fn scaling(Section { record, scaling, .. }: &Section) -> String {
    let means = |record: &Record| Sample {
        frame_ms: record.frame_ms.mean,
        cpu_ms: record.cpu_ms.mean,
        gpu_ms: record.gpu_ms.map(|gpu| gpu.mean),
    };
    let mut points: Vec<_> =
        scaling.iter().chain([record]).map(|record| (record.counters.sprites as f64, means(record))).collect();
    points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    if scaling.is_empty() {
        "<p>This scene was measured at one sprite count only.</p>".into()
    } else {
        times_chart(&points, "sprites")
    }
}

fn section(section: &Section) -> Result<String> {
    let Record { setup, frame_ms, samples, runs, .. } = &section.record;
    let frames: Vec<_> = samples.iter().enumerate().map(|(index, &sample)| (index as f64, sample)).collect();
    let art = setup.flags.art.as_ref().map(|art| format!(", art {}", escape(art))).unwrap_or_default();
    Ok(format!(
        r#"<section><h2>{} <small>{} ms a frame · {}×{}, seed {}, culling {:?}{art}, runs: {runs}</small></h2><div class="grid">{}{}{}{}{}</div></section>"#,
        escape(&setup.title()),
        ms(frame_ms.mean),
        setup.size[0],
        setup.size[1],
        setup.seed,
        setup.flags.culling,
        figure("Last frame", picture(&section.picture)?),
        figure(&format!("Frame times {LEGEND}"), times_chart(&frames, "timed frame")),
        figure("GPU time by stage", stages(&section.record)),
        figure(&format!("Scaling {LEGEND}"), scaling(section)),
        dispatches(&section.record).map(|bars| folded("GPU time by shader", bars)).unwrap_or_default(),
    ))
}

/// A page with the tables, and each scene's picture, frame-time plot, stage breakdown and scaling curve. It has no
/// script and loads nothing.
pub fn report(sections: &[Section]) -> Result<String> {
    report_with_changes(sections, &[])
}

/// As [`report`], with a comparison after the tables. Saved records have no sections, and give the comparison alone.
pub fn report_with_changes(sections: &[Section], changes: &[Change<'_>]) -> Result<String> {
    let records = || sections.iter().map(|section| &section.record);
    let first = records().chain(changes.iter().map(|change| change.new)).next();
    let tables = html_table(&TIMES, records().map(times)) + &html_table(&COUNTS, records().map(counts));
    let about = |Record { setup, throng_version, .. }: &Record| {
        format!("throng {throng_version} · {} · {}", setup.device, setup.driver)
    };
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
         <title>throng benchmarks</title><style>{}</style>\n<h1>throng benchmarks</h1><p>{}</p>{}{}\n{}</html>\n",
        include_str!("report.css"),
        escape(&first.map(about).unwrap_or_default()),
        if sections.is_empty() { "" } else { &tables },
        comparison(changes),
        sections.iter().map(section).collect::<Result<String>>()?,
    ))
}
