//! The plugin's public resources.

use crate::{Color, Error, GroupId, PassId, Result, Scene, Settings, Stats, Vec2};
use bevy_camera::visibility::RenderLayers;
use bevy_color::ColorToPacked;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_platform::collections::{HashMap, HashSet};
use std::ops::{Deref, DerefMut};
use std::time::Duration;

/// The [`Scene`] that the plugin draws, for maps, skeletons, lights and all else that is no entity.
///
/// It keeps throng's conventions, so y runs down in it: [`to_scene`] converts a point of Bevy's world. A group's
/// [`layer`](crate::Group::layer) is its z, and entities at that same z are in front of it.
#[derive(Resource, Debug, Default)]
pub struct ThrongScene {
    pub(super) scene: Scene,
    pub(super) layers: HashMap<GroupId, RenderLayers>,
    pub(super) views: EntityHashMap<CameraView>,
    pub(super) wants_pipelines: bool,
}

/// How the scene is drawn for one of Bevy's cameras.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CameraView {
    /// The camera's pass. The plugin sets its camera, groups, viewport and clearing in each frame. Its effects,
    /// lighting and rasteriser are yours to set.
    pub pass: PassId,
    /// All cameras share one screen, on which this one's viewport has its top left corner here. Add it to a position in
    /// physical pixels of the viewport, for a [`Pick`](crate::Pick).
    pub corner: Vec2,
}

impl ThrongScene {
    /// Shows one of your own groups only to the cameras that share a layer with it. A group starts on layer 0.
    pub fn set_render_layers(&mut self, group: GroupId, layers: RenderLayers) {
        self.layers.insert(group, layers);
    }

    /// Has the next frame that draws anything ready the pipelines that the scene can need, as
    /// [`Headless::prepare`](crate::Headless::prepare) does. Call it once a level has loaded.
    pub fn prepare(&mut self) {
        self.wants_pipelines = true;
    }

    /// How the scene is drawn for a `Camera2d`, from the end of that camera's first frame on.
    pub fn view(&self, camera: Entity) -> Option<CameraView> {
        self.views.get(&camera).copied()
    }
}

impl Deref for ThrongScene {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

impl DerefMut for ThrongScene {
    fn deref_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }
}

/// Where a point of Bevy's world, whose y runs up, lies in the [`ThrongScene`].
#[inline]
pub fn to_scene(point: bevy_math::Vec2) -> Vec2 {
    Vec2::new(point.x, -point.y)
}

/// Where a point of the [`ThrongScene`] lies in Bevy's world.
#[inline]
pub fn from_scene(point: Vec2) -> bevy_math::Vec2 {
    bevy_math::Vec2::new(point.x, -point.y)
}

/// The nearest eight-bit colour to one of Bevy's.
impl From<bevy_color::Color> for Color {
    fn from(color: bevy_color::Color) -> Self {
        let [r, g, b, a] = color.to_srgba().to_u8_array();
        Self { r, g, b, a }
    }
}

/// The plugin's settings. They may change between any two frames.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct ThrongSettings {
    /// Orders sprites by the whole part of their z, and then from the top of the world to the bottom. The rest of z
    /// counts as that much lower down. Each batch is sorted by y within itself.
    pub y_sort: bool,
    /// The rasteriser, culling, precision and budgets.
    pub renderer: Settings,
}

/// What the plugin did in the last frame, and what has gone wrong.
#[derive(Resource, Debug, Default)]
pub struct ThrongStatus {
    /// The time that it took to bring the scene up to date with the entities.
    pub sync_time: Duration,
    /// The time that it took to record and submit throng's frame, without `wait_time`.
    pub record_time: Duration,
    /// The time spent waiting for the device to finish an earlier frame.
    pub wait_time: Duration,
    /// The counters and GPU times of the last frame that the device has finished.
    pub stats: Stats,
    last_error: Option<Error>,
    /// The messages that have been logged, so that one which recurs in every frame is logged once.
    logged: HashSet<String>,
}

impl ThrongStatus {
    /// The most different messages that are logged.
    const MOST_LOGGED: usize = 256;

    /// throng's own share of the last frame on the CPU.
    pub fn cpu_time(&self) -> Duration {
        self.sync_time + self.record_time
    }

    /// The latest error, which has also been logged. Whatever it does not concern is still drawn.
    pub fn last_error(&self) -> Option<&Error> {
        self.last_error.as_ref()
    }

    pub(super) fn report(&mut self, error: Error) {
        if self.logged.len() < Self::MOST_LOGGED && self.logged.insert(error.to_string()) {
            log::error!("{error}");
        }
        self.last_error = Some(error);
    }

    /// The value of a result, whose error is reported.
    pub(super) fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }
}

/// Makes an error say what it concerns.
pub(super) fn at(place: impl std::fmt::Display, error: Error) -> Error {
    Error::At { place: place.to_string(), source: error.into() }
}
