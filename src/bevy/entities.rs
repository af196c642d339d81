//! Finding the entities that have changed, among millions.
//!
//! `Changed<T>` would test one entity at a time. This reads each table's change ticks as slices, and looks closer only at
//! the *runs* of rows in which one is new. Threads sort those rows into the ones that have only moved or turned, which
//! are cheap to send, and the rest, which are worked out anew.

use super::ThrongSprite;
use super::bands::Bands;
use super::images::Outdated;
use super::place::{Attitude, Drawn, Looks, Orphans, Part, Placer, position_of};
use crate::{Pose, SpriteId, Vec2};
use bevy_camera::visibility::{InheritedVisibility, NoCpuCulling, RenderLayers};
use bevy_ecs::change_detection::{ContiguousRef, Tick};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemChangeTick, SystemParam};
use bevy_platform::collections::HashMap;
use bevy_sprite::Anchor;
use bevy_transform::components::GlobalTransform;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::ops::Range;

/// The rows of a run. Threads take whole runs.
const RUN: usize = 2048;
/// The runs that are sorted before their changes are sent, so that those are still in the cache.
const WAVE: usize = 32;

type Components = (
    Entity,
    Ref<'static, ThrongSprite>,
    Ref<'static, GlobalTransform>,
    Ref<'static, Anchor>,
    Ref<'static, InheritedVisibility>,
    Option<Ref<'static, RenderLayers>>,
);

/// Matches the entities that lack one of those, or are disabled. Naming `Disabled` lifts Bevy's own filter for it.
type Idle = Or<(
    With<Disabled>,
    Without<ThrongSprite>,
    Without<GlobalTransform>,
    Without<Anchor>,
    Without<InheritedVisibility>,
)>;

/// The entities that are, or have been, sprites.
#[derive(SystemParam)]
pub struct SpriteEntities<'w, 's> {
    commands: Commands<'w, 's>,
    current: Query<'w, 's, (Components, &'static mut Drawn), Without<Disabled>>,
    idle: Query<'w, 's, (Entity, Has<ThrongSprite>, &'static mut Drawn), Idle>,
    enabled: RemovedComponents<'w, 's, Disabled>,
    without_layers: RemovedComponents<'w, 's, RenderLayers>,
    orphans: ResMut<'w, Orphans>,
    ticks: SystemChangeTick,
    runs: Local<'s, Vec<RunChanges>>,
}

/// Why entities that have not changed may have to be worked out anew.
pub struct Recheck<'a> {
    /// All have to be.
    pub all: bool,
    /// Some lie in a band that no longer holds them.
    pub strays: bool,
    pub assets: &'a Outdated,
}

impl Recheck<'_> {
    fn concerns(&self, sprite: &ThrongSprite, drawn: &Drawn, bands: &Bands) -> bool {
        let layout = || sprite.texture_atlas.as_ref().map(|atlas| atlas.layout.id());
        self.all
            || self.strays && !drawn.parts.as_slice().iter().all(|part| bands.holds(part.band, drawn.attitude.z))
            || !self.assets.is_empty() && self.assets.concerns(sprite.image.id(), layout())
    }
}

impl SpriteEntities<'_, '_> {
    /// Brings the scene up to date with all entities.
    pub fn sync(&mut self, placer: &mut Placer<'_>, recheck: &Recheck<'_>) {
        self.remove_former(placer);
        for entity in self.enabled.read().chain(self.without_layers.read()) {
            if let Ok((components, mut drawn)) = self.current.get_mut(entity) {
                placer.place(looks_of(&components), &mut drawn);
            }
        }
        let window = TickWindow { last_run: self.ticks.last_run(), this_run: self.ticks.this_run() };
        if recheck.all || recheck.strays || !recheck.assets.is_empty() {
            self.recheck(placer, recheck, window);
        }
        // A query has no slices if the app disables entities by a component in a sparse set.
        if self.current.contiguous_iter_mut().is_err() {
            for (components, mut drawn) in &mut self.current {
                let (_, sprite, transform, anchor, visibility, layers) = &components;
                let changes =
                    [sprite.is_changed(), transform.is_changed(), anchor.is_changed(), visibility.is_changed()];
                if changes.contains(&true) || layers.as_ref().is_some_and(Ref::is_changed) {
                    placer.place(looks_of(&components), &mut drawn);
                }
            }
        }
        self.runs.resize_with(WAVE, RunChanges::default);
        for (columns, mut drawn) in self.current.contiguous_iter_mut().into_iter().flatten() {
            let (entities, sprites, transforms, anchors, visibilities, layers) = columns;
            let table = Table { entities, sprites, transforms, anchors, visibilities, layers, window };
            for (wave, drawn) in drawn.bypass_change_detection().chunks_mut(WAVE * RUN).enumerate() {
                table.sync_wave(placer, wave * WAVE * RUN, drawn, &mut self.runs);
            }
        }
    }

    /// Works out anew the entities that a recheck concerns, apart from those that were spawned in this frame.
    ///
    /// Sprites of one z are drawn in the order in which the scene got them. An entity whose image came late would thus cover
    /// those that were spawned after it, so they are all added again, in the order of their spawning.
    fn recheck(&mut self, placer: &mut Placer<'_>, recheck: &Recheck<'_>, window: TickWindow) {
        let seniority = |sprite: &Ref<ThrongSprite>, row| Seniority { age: Reverse(window.age(sprite.added())), row };
        let z_bits = |transform: &GlobalTransform| Attitude::of(transform).z.to_bits();
        let mut first_late = HashMap::<u32, Seniority>::new();
        for (row, (components, mut drawn)) in self.current.iter_mut().enumerate() {
            let (_, sprite, transform, ..) = &components;
            if sprite.is_added() || !recheck.concerns(sprite, &drawn, placer.bands) {
                continue;
            }
            let last_id = |drawn: &Drawn| drawn.parts.as_slice().last().map(|part| part.id);
            let before = last_id(&drawn);
            if before.is_some() {
                placer.place(looks_of(&components), &mut drawn);
            }
            if before.is_none() || before != last_id(&drawn) {
                let own = seniority(sprite, row);
                first_late.entry(z_bits(transform)).and_modify(|first| *first = own.min(*first)).or_insert(own);
            }
        }
        if first_late.is_empty() {
            return;
        }
        let mut again = Vec::new();
        for (row, ((entity, sprite, transform, ..), _)) in self.current.iter().enumerate() {
            let own = seniority(&sprite, row);
            if !sprite.is_added() && first_late.get(&z_bits(&transform)).is_some_and(|first| *first <= own) {
                again.push((own, entity));
            }
        }
        again.sort_unstable();
        for (_, entity) in again {
            if let Ok((components, mut drawn)) = self.current.get_mut(entity) {
                placer.remove_all(&mut drawn);
                placer.place(looks_of(&components), &mut drawn);
            }
        }
    }

    /// Takes the entities out of the scene that have been despawned or disabled, or have lost a component.
    fn remove_former(&mut self, placer: &mut Placer<'_>) {
        self.orphans.0.drain(..).for_each(|part| placer.remove(part));
        for (entity, is_sprite, mut drawn) in &mut self.idle {
            placer.remove_all(&mut drawn);
            if !is_sprite {
                // Bevy would not draw a sprite of its own on an entity that it does not cull.
                self.commands.entity(entity).try_remove::<(Drawn, NoCpuCulling)>();
            }
        }
    }
}

fn looks_of<'a>(components: &'a bevy_ecs::query::QueryItem<'_, '_, Components>) -> Looks<'a> {
    let (entity, sprite, transform, anchor, visibility, layers) = components;
    let layers = layers.as_deref().unwrap_or_default();
    Looks { entity: *entity, sprite, transform, anchor: anchor.as_vec(), is_visible: visibility.get(), layers }
}

/// Orders entities by when they got their sprite, and those that got it together by their row in the query.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Seniority {
    age: Reverse<u32>,
    row: usize,
}

/// The time since the system last ran.
#[derive(Clone, Copy)]
struct TickWindow {
    last_run: Tick,
    this_run: Tick,
}

impl TickWindow {
    #[inline]
    fn age(self, tick: Tick) -> u32 {
        self.this_run.get().wrapping_sub(tick.get())
    }

    /// As `Tick::is_newer_than`, in a form that the compiler vectorises.
    #[inline]
    fn holds(self, tick: Tick) -> bool {
        self.age(tick) < self.age(self.last_run).min(Tick::MAX.get())
    }

    fn holds_any(self, ticks: &[Tick]) -> bool {
        ticks.iter().fold(0, |count, &tick| count + u32::from(self.holds(tick))) > 0
    }
}

/// A sprite that has turned, has been scaled, or has another z within its band.
struct Turn {
    part: Part,
    pose: Pose,
    /// Its z, if that has changed.
    z: Option<f32>,
}

/// What has changed in one run.
#[derive(Default)]
struct RunChanges {
    has_moves: bool,
    has_restyles: bool,
    moves: Vec<(SpriteId, Vec2)>,
    turns: Vec<Turn>,
    /// The rows that have to be worked out anew.
    others: Vec<usize>,
}

/// The columns of one of Bevy's tables.
struct Table<'a> {
    entities: &'a [Entity],
    sprites: ContiguousRef<'a, ThrongSprite>,
    transforms: ContiguousRef<'a, GlobalTransform>,
    anchors: ContiguousRef<'a, Anchor>,
    visibilities: ContiguousRef<'a, InheritedVisibility>,
    layers: Option<ContiguousRef<'a, RenderLayers>>,
    window: TickWindow,
}

impl Table<'_> {
    /// The change ticks of the components other than the transform.
    fn style_ticks(&self) -> impl Iterator<Item = &[Tick]> {
        let required = [
            self.sprites.changed_ticks_slice(),
            self.anchors.changed_ticks_slice(),
            self.visibilities.changed_ticks_slice(),
        ];
        required.into_iter().chain(self.layers.as_ref().map(ContiguousRef::changed_ticks_slice))
    }

    /// Sends the changes of the rows from `first` on, for which `drawn` is what the scene has.
    fn sync_wave(&self, placer: &mut Placer<'_>, first: usize, drawn: &mut [Drawn], runs: &mut [RunChanges]) {
        let end = first + drawn.len();
        let rows_of = |run: usize| first + run * RUN..end.min(first + (run + 1) * RUN);
        let runs = &mut runs[..drawn.len().div_ceil(RUN)];
        for (index, run) in runs.iter_mut().enumerate() {
            run.has_moves = self.window.holds_any(&self.transforms.changed_ticks_slice()[rows_of(index)]);
            run.has_restyles = self.style_ticks().any(|ticks| self.window.holds_any(&ticks[rows_of(index)]));
        }
        let (bands, has_heights) = (&*placer.bands, placer.has_heights);
        let sort = |(index, (run, drawn)): (usize, (&mut RunChanges, &mut [Drawn]))| {
            self.sort_rows(rows_of(index), drawn, bands, has_heights, run);
        };
        // Waking other threads takes longer than a few runs do.
        if runs.iter().filter(|run| run.has_moves).count() > 4 {
            runs.par_iter_mut().zip(drawn.par_chunks_mut(RUN)).enumerate().for_each(sort);
        } else {
            runs.iter_mut().zip(drawn.chunks_mut(RUN)).enumerate().for_each(sort);
        }

        for run in runs.iter_mut().filter(|run| run.has_moves || run.has_restyles) {
            // A sprite is stale only if the user has removed it from the scene.
            _ = placer.scene.move_many(run.moves.drain(..));
            _ = placer.scene.edit_many(run.turns.drain(..).map(|turn| (turn.part.id, turn)), |mut sprite, turn| {
                sprite.pose(turn.pose);
                if let Some(z) = turn.z {
                    sprite.depth(z);
                    placer.bands.touch(turn.part.band);
                }
            });
            for row in run.others.drain(..) {
                placer.place(self.looks(row), &mut drawn[row - first]);
            }
        }
    }

    /// Sorts the changed rows of a run by what has to be sent of them.
    fn sort_rows(
        &self,
        rows: Range<usize>,
        drawn: &mut [Drawn],
        bands: &Bands,
        has_heights: bool,
        run: &mut RunChanges,
    ) {
        if !run.has_moves && !run.has_restyles {
            return;
        }
        let moved = self.transforms[rows.clone()].iter().zip(&self.transforms.changed_ticks_slice()[rows.clone()]);
        for ((row, drawn), (transform, &tick)) in rows.zip(drawn).zip(moved) {
            if run.has_restyles && self.style_ticks().any(|ticks| self.window.holds(ticks[row])) {
                run.others.push(row);
                continue;
            }
            if !self.window.holds(tick) {
                continue;
            }
            let (attitude, parts) = (Attitude::of(transform), drawn.parts.as_slice());
            if attitude != drawn.attitude {
                let stays = !drawn.stretch.is_nan() && parts.iter().all(|part| bands.holds(part.band, attitude.z));
                let Some(pose) = attitude.pose(drawn.stretch, has_heights).filter(|_| stays) else {
                    run.others.push(row);
                    continue;
                };
                let z = Some(attitude.z).filter(|&z| z != drawn.attitude.z);
                run.turns.extend(parts.iter().map(|&part| Turn { part, pose, z }));
                drawn.attitude = attitude;
            }
            let position = position_of(transform);
            for part in parts {
                run.moves.push((part.id, position));
            }
        }
    }

    fn looks(&self, row: usize) -> Looks<'_> {
        Looks {
            entity: self.entities[row],
            sprite: &self.sprites[row],
            transform: &self.transforms[row],
            anchor: self.anchors[row].as_vec(),
            is_visible: self.visibilities[row].get(),
            layers: self.layers.as_ref().map(|layers| &layers[row]).unwrap_or_default(),
        }
    }
}
