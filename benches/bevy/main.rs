//! Times the standard scenes inside Bevy: with its own sprites in each way that can draw the picture, and with throng's as
//! entities and as a batch. It prints throng's ratios to the fastest of Bevy's ways.

#[path = "../yardstick/method.rs"]
mod method;
mod player;
mod script;
#[path = "../yardstick/sheet.rs"]
#[allow(dead_code, reason = "only part of it is needed here")]
mod sheet;
mod stage;
mod ways;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use method::{Method, cells, check_pictures, difference};
use player::{Notes, Player};
use script::Script;
use std::cell::RefCell;
use throng::bench::{Record, Summary, Workload, table};
use throng::demos::{self, Demo};
use throng::{Camera, Error, Raster, Result, RgbaImage, Scene};
use ways::Way;

/// The pictures may differ by this many levels on average, because of filtering and rounding.
const SAME_PICTURE: f64 = 0.5;
/// The same for translucent sprites, of which a pixel has hundreds, each rounded.
const SAME_TRANSLUCENT_PICTURE: f64 = 2.0;
/// Hard edges give another picture. They still compete, in Bevy's favour, if it is within this many levels on average.
const LIKE_PICTURE: f64 = 3.0;

#[derive(Parser)]
struct Command {
    /// Built-in scenes [default: all]
    #[arg(value_parser = PossibleValuesParser::new(scenes().map(|demo| demo.name)))]
    scenes: Vec<String>,
    #[command(flatten)]
    arguments: method::Arguments,
}

/// The standard scenes that a [`Script`] can hold. In `churn`, sprites come and go.
fn scenes() -> impl Iterator<Item = Demo> {
    demos::STANDARD.into_iter().filter(|demo| demo.name != "churn")
}

/// What one way made of a script.
struct Timing {
    way: Way,
    record: Record,
    notes: Notes,
}

struct Contest {
    method: Method,
    /// A row for each of Bevy's ways in each scene.
    bevy_rows: Vec<Vec<String>>,
    /// A row for each of throng's.
    throng_rows: Vec<Vec<String>>,
}

impl Contest {
    fn time(&mut self, script: &Script, way: Way, raster: Raster) -> Result<Timing> {
        eprintln!("timing {} as {}", script.name, way.name());
        let (Method { bench, gpu, .. }, notes) = (&mut self.method, RefCell::default());
        // The player has its script, so the runner needs no scene.
        let build = || Ok(Workload::new(&script.name, Scene::new(), Camera::new(script.size)));
        let record = bench.run_with(build, |_| Player::open(&gpu.info().name, script, way, raster, &notes))?.record;
        Ok(Timing { way, record, notes: notes.into_inner() })
    }

    /// Times Bevy's ways. Returns the picture of its `Sprite`s, and the fastest way's time for a frame.
    fn time_bevy(&mut self, script: &Script) -> Result<(RgbaImage, f64)> {
        // Each image is a material of its own, so blended meshes of several would take a draw for nearly every sprite.
        let ways = [
            Some(Way::Sprite),
            (script.frames.len() == 1).then_some(Way::BlendedMesh),
            script.is_opaque().then_some(Way::MaskedMesh),
            script.is_opaque().then_some(Way::MaskedMeshFrontFirst),
        ];
        let timings = ways.into_iter().flatten().map(|way| self.time(script, way, Raster::default()));
        let timings = timings.collect::<Result<Vec<_>>>()?;
        let reference = timings[0].notes.picture.clone();
        let difference_of = |timing: &Timing| difference([&reference, &timing.notes.picture]);
        let competes = |timing: &Timing| difference_of(timing) <= LIKE_PICTURE;
        let times = timings.iter().filter(|timing| competes(timing)).map(|timing| timing.record.frame_ms.mean);
        let fastest_ms = times.fold(f64::INFINITY, f64::min);
        for timing in &timings {
            if !timing.way.is_masked() {
                check(script, timing, &reference)?;
            }
            let verdict = if !competes(timing) {
                "another picture"
            } else if timing.record.frame_ms.mean == fastest_ms {
                "fastest"
            } else {
                "slower"
            };
            let names = [script.name.clone(), timing.way.name().into()];
            let findings = [format!("{:.3}", difference_of(timing)), verdict.into()];
            self.bevy_rows.push([&names[..], &cells(&timing.record), &findings].concat());
        }
        Ok((reference, fastest_ms))
    }

    fn time_scene(&mut self, demo: &Demo) -> Result<()> {
        let script = Script::record(demo.build(&self.method.options)?)?;
        let (mut reference, bevy_ms) = self.time_bevy(&script)?;
        if !script.is_opaque() {
            // Without HDR, Bevy rounds to eight bits after each layer, and ends up several levels off.
            reference = self.time(&script, Way::HdrSprite, Raster::default())?.notes.picture;
        }
        for raster in [Raster::Indirect, Raster::Tiled] {
            for way in [Way::Entities, Way::Batch] {
                let timing = self.time(&script, way, raster)?;
                let difference = check(&script, &timing, &reference)?;
                let own_cpu = Summary::of(timing.notes.own_cpu.iter().map(|time| time.as_secs_f64() * 1e3));
                let names = [script.name.clone(), way.name().into(), raster.name().into()];
                let findings = [
                    format!("{:.3}", own_cpu.unwrap_or_default().mean),
                    format!("{difference:.3}"),
                    format!("{bevy_ms:.3}"),
                    format!("{:.1}x", bevy_ms / timing.record.frame_ms.mean),
                ];
                self.throng_rows.push([&names[..], &cells(&timing.record), &findings].concat());
            }
        }
        Ok(())
    }

    fn print(self) {
        let bevy = ["scene", "Bevy's way", "frame ms", "spread", "cpu ms", "picture difference", "verdict"];
        let throng = [
            &["scene", "throng as", "rasteriser", "frame ms", "spread", "cpu ms"][..],
            &["own cpu ms", "picture difference", "Bevy's fastest ms", "ratio"],
        ];
        let info = self.method.gpu.info();
        println!("{} ({})\n\n{}", info.name, info.driver, table(&bevy, self.bevy_rows));
        print!("{}", table(&throng.concat(), self.throng_rows));
    }
}

/// How far a way's picture is from that of Bevy's `Sprite`s. It fails unless they are the same.
fn check(script: &Script, timing: &Timing, reference: &RgbaImage) -> Result<f64> {
    let tolerance = if script.is_opaque() { SAME_PICTURE } else { SAME_TRANSLUCENT_PICTURE };
    let what = format!("{} as {} and as Bevy's Sprite", script.name, timing.way.name());
    check_pictures(&what, [reference, &timing.notes.picture], tolerance)
}

fn main() -> Result<()> {
    let Command { scenes: names, arguments } = Command::parse();
    let method = Method::new(&arguments)?;
    if method.options.sprites == Some(0) {
        return Err(Error::Invalid("--sprites must be at least 1, or there is nothing to compare".into()));
    }
    let mut contest = Contest { method, bevy_rows: Vec::new(), throng_rows: Vec::new() };
    let mut chosen = scenes().filter(|demo| names.is_empty() || names.iter().any(|name| name == demo.name));
    let outcome = chosen.try_for_each(|demo| contest.time_scene(&demo));
    // What was timed before a failure is still worth having.
    contest.print();
    outcome
}
