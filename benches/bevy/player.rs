//! Plays a script in Bevy in one way, as a subject of throng's runner.

use crate::script::{Look, Script};
use crate::stage::Stage;
use crate::ways::{Art, Troupe, Way};
use std::cell::RefCell;
use std::time::{Duration, Instant};
use throng::bench::Subject;
use throng::bevy::ThrongSettings;
use throng::{Camera, Error, Raster, Result, RgbaImage, Scene, Stats};

/// The frame whose picture is compared. Sprites have moved by then, and the runner is still warming up.
const COMPARED_FRAME: u64 = 2;
/// How long Bevy may take to load and compile its shaders.
const PATIENCE: Duration = Duration::from_secs(120);

/// What the runner's record has no place for.
#[derive(Default)]
pub struct Notes {
    /// The picture of [`COMPARED_FRAME`].
    pub picture: RgbaImage,
    /// throng's own share of the CPU's time in each frame after that one.
    pub own_cpu: Vec<Duration>,
}

pub struct Player<'a> {
    stage: Stage,
    script: &'a Script,
    troupe: Troupe,
    notes: &'a RefCell<Notes>,
    /// How many frames the runner has asked for.
    frames: u64,
    /// How many frames the stage drew before those.
    rehearsed: u64,
}

/// Draws one sprite until it shows, since Bevy draws nothing while it loads its shaders. Returns the last frame's number.
fn rehearse(stage: &mut Stage, way: Way, script: &Script, art: &Art) -> Result<u64> {
    let (start, center) = (Instant::now(), script.moment(0).camera);
    let look = Look { alpha: u8::MAX, scale: bevy_math::Vec2::ONE, ..script.looks[0] };
    let troupe = Troupe::spawn(stage.world(), way, script, art, &[look], &[center].into());
    while start.elapsed() < PATIENCE {
        let frame = stage.draw(center)?;
        if stage.picture()?.pixels().any(|pixel| pixel.0[..3] != [0; 3]) {
            troupe.despawn(stage.world());
            return Ok(frame);
        }
    }
    Err(Error::Invalid(format!("{}: Bevy shows nothing as {}", script.name, way.name())))
}

impl<'a> Player<'a> {
    /// Opens an app of its own, and spawns the sprites. `raster` matters only for throng's ways.
    pub fn open(device: &str, script: &'a Script, way: Way, raster: Raster, notes: &'a RefCell<Notes>) -> Result<Self> {
        let mut settings = ThrongSettings::default();
        (settings.y_sort, settings.renderer.raster) = (script.is_y_sorted, raster);
        let mut stage = Stage::open(device, script.size, way.is_throng().then_some(settings));
        if way == Way::HdrSprite {
            stage.use_hdr();
        }
        let art = Art::add(stage.world(), script);
        let mut rehearsed = rehearse(&mut stage, way, script, &art)?;
        let first = script.moment(0);
        let troupe = Troupe::spawn(stage.world(), way, script, &art, &script.looks, &first.positions);
        if way == Way::BlendedMesh || way.is_masked() {
            // These get their meshes and materials in their first frame, which must not shorten the warm-up.
            rehearsed = stage.draw(first.camera)?;
            stage.wait(rehearsed)?;
        }
        Ok(Self { stage, script, troupe, notes, frames: 0, rehearsed })
    }
}

impl Subject for Player<'_> {
    fn draw(&mut self, _: &mut Scene, _: &Camera) -> Result<u64> {
        let moment = self.script.moment(self.frames);
        self.troupe.move_to(self.stage.world(), &moment.positions);
        self.stage.draw(moment.camera)?;
        self.frames += 1;
        if self.frames == COMPARED_FRAME {
            self.notes.borrow_mut().picture = self.stage.picture()?;
        } else if self.frames > COMPARED_FRAME {
            self.notes.borrow_mut().own_cpu.extend(self.stage.status().map(|status| status.cpu_time()));
        }
        Ok(self.frames)
    }

    fn wait(&mut self, frame: u64) -> Result<Stats> {
        self.stage.wait(self.rehearsed + frame).map(|()| Stats::default())
    }

    fn picture(&mut self) -> Result<RgbaImage> {
        self.stage.picture()
    }
}
