//! The system that brings the scene up to date with Bevy's world.

use super::bands::{Bands, Cuts};
use super::batches::{BatchEntity, Batches};
use super::cameras::{CameraQuery, Lens, SheetPlan, Sights};
use super::entities::{Recheck, SpriteEntities};
use super::images::{Images, Sources};
use super::place::{Placer, PlacerScratch};
use super::{ThrongScene, ThrongSettings, ThrongStatus};
use crate::profile;
use bevy_asset::{AssetEvent, Assets};
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_image::{Image, TextureAtlasLayout};
use std::time::Instant;

/// All that ties the scene to Bevy's world.
#[derive(Resource, Default)]
pub struct Link {
    pub images: Images,
    pub plan: SheetPlan,
    bands: Bands,
    batches: Batches,
    has_heights: bool,
    lenses: Vec<Lens>,
    /// Room for this frame's cuts.
    cuts: Cuts,
    scratch: PlacerScratch,
}

/// One kind of Bevy's assets with its events, which an app may lack.
#[derive(SystemParam)]
pub struct Watched<'w, 's, A: bevy_asset::Asset> {
    assets: Option<Res<'w, Assets<A>>>,
    events: Option<Res<'w, Messages<AssetEvent<A>>>>,
    cursor: Local<'s, MessageCursor<AssetEvent<A>>>,
}

/// The parts of Bevy's world that the scene follows.
#[derive(SystemParam)]
pub struct Followed<'w, 's> {
    sprites: SpriteEntities<'w, 's>,
    batches: Query<'w, 's, BatchEntity>,
    cameras: CameraQuery<'w, 's>,
    images: Watched<'w, 's, Image>,
    layouts: Watched<'w, 's, TextureAtlasLayout>,
}

pub fn sync(
    mut scene: ResMut<ThrongScene>,
    mut link: ResMut<Link>,
    mut status: ResMut<ThrongStatus>,
    settings: Res<ThrongSettings>,
    mut world: Followed,
) {
    let (start, _zone) = (Instant::now(), profile::zone("sync with Bevy"));
    let Link { images, plan, bands, batches, has_heights, lenses, cuts, scratch } = &mut *link;
    let status = &mut *status;

    let sources = Sources { images: world.images.assets.as_deref(), layouts: world.layouts.assets.as_deref() };
    images.forget_removed(&scene);
    if let Some(events) = &world.images.events {
        world.images.cursor.read(events).for_each(|event| images.follow_image(&mut scene, sources, status, event));
    }
    if let Some(events) = &world.layouts.events {
        world.layouts.cursor.read(events).for_each(|event| images.follow_layout(event));
    }
    let outdated = std::mem::take(&mut images.outdated);

    lenses.clear();
    lenses.extend(world.cameras.iter().map(|camera| Lens::new(&camera)));
    let needs_heights = lenses.iter().any(Lens::needs_heights);
    let all = bands.forget_removed(&scene)
        | bands.set_audiences(lenses.iter().map(|lens| &lens.layers))
        | (std::mem::replace(has_heights, needs_heights) != needs_heights);

    let of_groups = scene.group_listing().filter(|group| !group.is_placed).map(|group| group.settings.layer as f32);
    let of_batches = world.batches.iter().map(|batch| batch.transform.translation().z);
    cuts.set(of_groups.chain(of_batches).chain(lenses.iter().flat_map(Lens::cuts)), settings.y_sort);
    let strays = status.check(bands.recut(&mut scene, cuts)).unwrap_or(true);

    let mut placer = Placer { scene: &mut scene, images, bands, sources, status, has_heights: needs_heights, scratch };
    world.sprites.sync(&mut placer, &Recheck { all, strays, assets: &outdated });
    batches.sync(&mut placer, &mut world.batches, &outdated, settings.y_sort);
    status.check(bands.settle(&mut scene));

    Sights { bands, batches, has_heights: needs_heights }.plan(&mut scene, lenses, status, plan);
    status.sync_time = start.elapsed();
}
