//! A scene file's cameras and passes.

use super::effects::{self, EffectEntry};
use super::lights::LightingEntry;
use super::loaded::SceneFile;
use super::values::{OneOr, Pixels, Whole};
use crate::formats::file::File;
use crate::{Area, Camera, Clear, DVec2, Error, ImageId, Pass, PassLighting, Projection, Raster, Result};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a camera")]
pub struct CameraEntry {
    center: Option<DVec2>,
    zoom: Option<f32>,
    rotation: f32,
    snap: bool,
    projection: Projection,
    y_up: bool,
    resolution: Option<[Pixels; 2]>,
}

impl CameraEntry {
    pub fn build(&self, size: [u32; 2]) -> Result<Camera> {
        let resolution = self.resolution.map(|sides| sides.map(|side| side.0));
        let zoom = self.zoom.unwrap_or(1.0);
        let camera =
            Camera::with(size, self.projection).zoom(zoom).rotation(self.rotation).snap(self.snap).y_up(self.y_up);
        let camera = Camera { resolution, ..camera };
        camera.check()?;
        // By default, a flat camera has the world's origin in a corner of its view, and any other has it in the middle.
        let default_center = match self.projection {
            Projection::Flat => Camera::new(resolution.unwrap_or(size)).center / f64::from(zoom),
            _ => DVec2::ZERO,
        };
        Ok(camera.center(self.center.unwrap_or(default_center)))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a pass")]
pub struct PassEntry {
    pub name: Option<String>,
    camera: Option<CameraEntry>,
    only: Option<OneOr<Vec<String>>>,
    except: Option<OneOr<Vec<String>>>,
    target: Option<String>,
    viewport: Option<AreaEntry>,
    scissor: Option<AreaEntry>,
    clear: Option<String>,
    channels: Option<String>,
    raster: Option<Raster>,
    effects: Option<Vec<EffectEntry>>,
    trail: Option<f32>,
    pub lighting: Option<LightingEntry>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum AreaEntry {
    Pixels([Pixels; 4]),
    Fraction([f32; 4]),
    Anchored { anchor: [f32; 2], rect: [Whole<i32>; 4] },
}

impl From<AreaEntry> for Area {
    fn from(entry: AreaEntry) -> Self {
        match entry {
            AreaEntry::Pixels(rect) => Self::Pixels(rect.map(|value| value.0)),
            AreaEntry::Fraction(rect) => Self::Fraction(rect),
            AreaEntry::Anchored { anchor, rect } => Self::Anchored { anchor, rect: rect.map(|value| value.0) },
        }
    }
}

impl SceneFile {
    /// The size of a pass's target, which without an image is the picture's.
    pub(super) fn target_size(&self, target: Option<ImageId>) -> Result<[u32; 2]> {
        target.map_or(Ok(self.camera.size), |image| Ok(self.scene.image_size(image)?.as_uvec2().into()))
    }
}

impl PassEntry {
    pub fn build(&self, file: &SceneFile, source: &File<'_>) -> Result<Pass> {
        let groups = |OneOr(names): &OneOr<Vec<String>>| {
            names.iter().map(|name| file.groups_named(name)).collect::<Result<Vec<_>>>().map(|lists| lists.concat())
        };
        let mut pass = match (&self.only, &self.except) {
            (None, None) => Pass::new(),
            (Some(names), None) => Pass::new().only(groups(names)?),
            (None, Some(names)) => Pass::new().except(groups(names)?),
            _ => return Err(Error::Keys("a pass has `only` or `except`, not both".into())),
        };
        [pass.viewport, pass.scissor] = [self.viewport, self.scissor].map(|area| area.map_or(Area::ALL, Area::from));
        pass.target = self.target.as_ref().map(|name| file.image(name)).transpose()?;
        pass.raster = self.raster;
        pass.effects = self.effects.as_ref().map(|entries| effects::build(entries, file, source)).transpose()?;
        pass.trail = self.trail;
        pass.lighting = self.lighting.clone().map_or(PassLighting::Scene, PassLighting::from);
        pass.clear = match self.clear.as_deref() {
            None if self.trail.is_some() => Clear::Keep,
            None | Some("background") => Clear::Background,
            Some("keep") => Clear::Keep,
            Some(color) => {
                Clear::Color(color.parse().map_err(|error| Error::Value(format!("{error}, keep or background")))?)
            }
        };
        if let Some(channels) = &self.channels {
            if channels.contains(|letter| !"rgba".contains(letter)) {
                return Err(Error::Value(format!("channels {channels:?} has a letter other than r, g, b and a")));
            }
            pass.channels = ['r', 'g', 'b', 'a'].map(|letter| channels.contains(letter));
        }
        let [.., width, height] = pass.viewport.pixels(file.target_size(pass.target)?);
        pass.camera = self.camera.as_ref().map(|camera| camera.build([width.max(1), height.max(1)])).transpose()?;
        Ok(pass)
    }
}
