//! A plugin that draws sprites for Bevy 0.19. `docs/wgpu-and-bevy.md` is its manual.
//!
//! Add [`ThrongPlugin`] before Bevy's `DefaultPlugins`, and spawn a [`ThrongSprite`] where you would spawn a `Sprite`.
//! A [`ThrongBatch`] holds millions of sprites in one component, and [`ThrongScene`] is the whole [`Scene`](crate::Scene).

// A frame takes three steps. In `Last`, `sync` brings the scene up to date with the entities. During extraction, when no
// system of the main world runs, `draw` has throng draw what each camera sees into one texture, the *sheet*. Bevy's own
// main pass then lays each camera's part of it among its sprites, through `composite`.

mod bands;
mod batch;
mod batches;
mod cameras;
mod composite;
mod draw;
mod entities;
mod fetch;
mod images;
mod pieces;
mod place;
mod resources;
mod sprite;
mod sync;

pub use batch::{BatchColumn, BatchSprite, ThrongBatch};
pub use resources::{CameraView, ThrongScene, ThrongSettings, ThrongStatus, from_scene, to_scene};
pub use sprite::ThrongSprite;

use crate::Error;
use bevy_app::{App, AppExit, First, Last, Plugin};
use bevy_ecs::prelude::*;
use bevy_render::{RenderApp, RenderPlugin};
use bevy_time::{Time, TimeSystems};

/// Draws [`ThrongSprite`]s, [`ThrongBatch`]es and the [`ThrongScene`] through every `Camera2d`.
///
/// Add it before `DefaultPlugins`, since it has a say in how Bevy opens the device. If it comes later, the app exits with
/// an error that says so.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThrongPlugin;

/// The systems in `Last` that bring the [`ThrongScene`] up to date with the entities.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThrongSystems;

impl Plugin for ThrongPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<ThrongSprite>()
            .init_resource::<ThrongScene>()
            .init_resource::<ThrongSettings>()
            .init_resource::<ThrongStatus>();
        if app.is_plugin_added::<RenderPlugin>() {
            let message = "ThrongPlugin was added after Bevy's RenderPlugin, which has opened the device without it: \
                write `add_plugins((ThrongPlugin, DefaultPlugins))`";
            app.world_mut().resource_mut::<ThrongStatus>().report(Error::Sequence(message.into()));
            app.add_systems(Last, |mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::error()));
            return;
        }
        draw::ask_for_device(app);
        app.init_resource::<sync::Link>()
            .init_resource::<place::Orphans>()
            .add_systems(First, advance_clock.after(TimeSystems))
            .add_systems(Last, sync::sync.in_set(ThrongSystems));
    }

    fn finish(&self, app: &mut App) {
        if !app.world().contains_resource::<sync::Link>() {
            return;
        }
        if app.get_sub_app(RenderApp).is_some() {
            draw::add_systems(app);
            composite::add_systems(app);
        } else {
            // An app without a renderer, such as a server, would pile up the sprites that last one frame.
            app.add_systems(Last, (|mut scene: ResMut<ThrongScene>| scene.skip_frame()).after(ThrongSystems));
        }
    }
}

/// Has the scene's clock keep step with Bevy's virtual time, wherever it has been set to.
fn advance_clock(mut scene: ResMut<ThrongScene>, time: Option<Res<Time>>) {
    scene.clock = scene.clock.saturating_add(time.map(|time| time.delta()).unwrap_or_default());
}
