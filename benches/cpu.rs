//! The CPU's side of throng: adding, removing, editing, squeezing, and recording a frame.
#![allow(missing_docs, reason = "Criterion's macros make undocumented functions")]

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use std::time::{Duration, Instant};
use throng::{Atlas, Camera, Culling, Group, GroupId, Headless, ImageId, Pick, Result, Scene, Sprite, SpriteId, Vec2};

const COUNT: usize = 500_000;

struct Stage {
    scene: Scene,
    group: GroupId,
    image: ImageId,
    camera: Camera,
}

fn must<T>(result: Result<T>) -> T {
    result.expect("the benchmark's scene is valid")
}

impl Stage {
    fn new() -> Self {
        let mut scene = Scene::new();
        let image = must(scene.add_image(must(Atlas::from_rgba([1, 1], [255; 4]))));
        // The camera looks away, so that the device has little to do between timings.
        Self { group: scene.add_group(Group::new()), scene, image, camera: Camera::new([64, 64]).center([-1e4, 0.0]) }
    }

    fn sprites(&self, count: usize) -> impl Iterator<Item = Sprite> + use<> {
        let image = self.image;
        (0..count).map(move |i| Sprite::new(image).at([(i % 1000) as f32, (i / 1000) as f32]))
    }

    fn add(&mut self, count: usize) -> Vec<SpriteId> {
        self.sprites(count).map(|sprite| must(self.scene.add(self.group, sprite))).collect()
    }

    /// A stage that has been drawn, so that edits are tracked, with its handles in random order.
    fn drawn(headless: &mut Headless) -> (Self, Vec<SpriteId>) {
        let mut stage = Self::new();
        let mut ids = stage.add(COUNT);
        fastrand::Rng::with_seed(1).shuffle(&mut ids);
        stage.frames(headless, 1, |_| {});
        (stage, ids)
    }

    /// The time to edit, record and submit, without the waiting for the device.
    fn frames(&mut self, headless: &mut Headless, count: u64, mut edit: impl FnMut(&mut Scene)) -> Duration {
        let frame = |_| {
            let start = Instant::now();
            edit(&mut self.scene);
            must(headless.draw(&mut self.scene, &self.camera));
            let took = start.elapsed();
            must(headless.finish());
            took
        };
        (0..count).map(frame).sum()
    }
}

fn sprites(criterion: &mut Criterion) {
    let headless = &mut must(Headless::new([64, 64]));
    let mut group = criterion.benchmark_group("500k");
    group.throughput(Throughput::Elements(COUNT as u64));
    let fresh = BatchSize::PerIteration;

    group.bench_function("add by handle", |b| b.iter_batched_ref(Stage::new, |stage| stage.add(COUNT), fresh));
    group.bench_function("add as a batch", |b| {
        b.iter_batched_ref(Stage::new, |stage| must(stage.scene.add_batch(stage.group, stage.sprites(COUNT))), fresh);
    });
    group.bench_function("remove in random order", |b| {
        let remove = |(stage, ids): &mut (Stage, Vec<_>)| ids.iter().for_each(|&id| must(stage.scene.remove(id)));
        b.iter_batched_ref(|| Stage::drawn(headless), remove, fresh);
    });
    group.bench_function("squeeze a quarter out", |b| {
        let one_short = || {
            let (mut stage, ids) = Stage::drawn(headless);
            ids[1..COUNT / 4].iter().for_each(|&id| must(stage.scene.remove(id)));
            (stage, ids[0])
        };
        b.iter_batched_ref(one_short, |(stage, last)| must(stage.scene.remove(*last)), fresh);
    });

    let (mut stage, mut ids) = Stage::drawn(headless);
    for order in ["random", "creation"] {
        group.bench_function(format!("edit by handle in {order} order"), |b| {
            b.iter(|| ids.iter().for_each(|&id| _ = must(stage.scene.edit(id)).at(Vec2::ONE)));
        });
        group.bench_function(format!("move_many in {order} order"), |b| {
            b.iter(|| must(stage.scene.move_many(ids.iter().map(|&id| (id, Vec2::ONE)))));
        });
        ids.sort();
    }
}

fn frames(criterion: &mut Criterion) {
    let headless = &mut must(Headless::new([64, 64]));
    let mut group = criterion.benchmark_group("frame");
    // Criterion counts only the time reported, and most of each iteration is the wait for the device.
    group.warm_up_time(Duration::from_millis(5)).measurement_time(Duration::from_millis(20));
    for count in [10, COUNT] {
        let mut stage = Stage::new();
        let batch = must(stage.scene.add_batch(stage.group, stage.sprites(count)));
        stage.frames(headless, 3, |_| {});
        group.bench_function(format!("no edits, {count} sprites"), |b| {
            b.iter_custom(|frames| stage.frames(headless, frames, |_| {}))
        });
        let nudge = |scene: &mut Scene| {
            must(scene.edit_batch(batch)).positions().iter_mut().for_each(|position| *position += 1e-3)
        };
        group.bench_function(format!("batch edit, {count} sprites"), |b| {
            b.iter_custom(|frames| stage.frames(headless, frames, nudge))
        });
    }
}

/// Whole frames, with the wait for the device, in which all sprites are in view.
fn picks(criterion: &mut Criterion) {
    let (headless, mut stage) = (&mut must(Headless::new([1000, 500])), Stage::new());
    must(stage.scene.add_batch(stage.group, stage.sprites(COUNT)));
    headless.settings().culling = Culling::View;
    let mut group = criterion.benchmark_group("pick among 500k");
    group.sample_size(10);
    let (point, all) = (Pick::at([900.0, 400.0]), Pick::within([-1.0; 2], [1000.0; 2]));
    must(headless.render(&mut stage.scene, &Camera::new([1000, 500])));
    for (name, pick) in [("none", None), ("at a pixel", Some(point)), ("all of them", Some(all))] {
        group.bench_function(name, |b| {
            b.iter(|| {
                let picking = pick.map(|pick| must(stage.scene.pick(pick)));
                must(headless.draw(&mut stage.scene, &Camera::new([1000, 500])).and_then(|frame| headless.wait(frame)));
                picking.map(|picking| stage.scene.picked(&picking).map(<[_]>::len))
            })
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = sprites, frames, picks
}
criterion_main!(benches);
