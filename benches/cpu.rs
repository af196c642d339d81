//! The CPU's side of throng: adding, removing, editing, defragmenting, and recording a frame.
#![allow(missing_docs, reason = "Criterion's macros make undocumented functions")]

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use std::time::{Duration, Instant};
use throng::{
    Atlas, Camera, Culling, Group, GroupId, Headless, ImageId, Mesh, Pick, Result, Scene, Sprite, SpriteId, Vec2,
};

const COUNT: usize = 500_000;

/// A scene with one group and one image, to add sprites to.
struct Fixture {
    scene: Scene,
    group: GroupId,
    image: ImageId,
    camera: Camera,
}

fn must<T>(result: Result<T>) -> T {
    result.expect("the benchmark's scene is valid")
}

impl Fixture {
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

    /// A full scene that has been drawn once, so that edits are tracked, and its sprites' handles in random order.
    fn drawn(headless: &mut Headless) -> (Self, Vec<SpriteId>) {
        let mut fixture = Self::new();
        let mut ids = fixture.add(COUNT);
        fastrand::Rng::with_seed(1).shuffle(&mut ids);
        fixture.frames(headless, 1, |_| {});
        (fixture, ids)
    }

    /// Draws `count` frames, and returns the time to edit, record and submit them, without the waits for the device.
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

    group.bench_function("add by handle", |b| b.iter_batched_ref(Fixture::new, |fixture| fixture.add(COUNT), fresh));
    group.bench_function("add as a batch", |b| {
        b.iter_batched_ref(
            Fixture::new,
            |fixture| must(fixture.scene.add_batch(fixture.group, fixture.sprites(COUNT))),
            fresh,
        );
    });
    for batches in [50, 5_000, 50_000] {
        group.bench_function(format!("push to {batches} batches, one after the other"), |b| {
            let fill = |fixture: &mut Fixture| {
                let empty = Vec::from_iter((0..batches).map(|_| must(fixture.scene.add_batch(fixture.group, []))));
                for (index, sprite) in fixture.sprites(COUNT).enumerate() {
                    must(fixture.scene.push(empty[index / (COUNT / batches)], sprite));
                }
            };
            b.iter_batched_ref(Fixture::new, fill, fresh);
        });
    }
    group.bench_function("remove in random order", |b| {
        let remove = |(fixture, ids): &mut (Fixture, Vec<_>)| ids.iter().for_each(|&id| must(fixture.scene.remove(id)));
        b.iter_batched_ref(|| Fixture::drawn(headless), remove, fresh);
    });
    group.bench_function("defragment a quarter out", |b| {
        // One more removal makes a quarter of the group holes, which defragments it.
        let one_short = || {
            let (mut fixture, ids) = Fixture::drawn(headless);
            ids[1..COUNT / 4].iter().for_each(|&id| must(fixture.scene.remove(id)));
            (fixture, ids[0])
        };
        b.iter_batched_ref(one_short, |(fixture, last)| must(fixture.scene.remove(*last)), fresh);
    });

    let (mut fixture, mut ids) = Fixture::drawn(headless);
    for order in ["random", "creation"] {
        group.bench_function(format!("edit by handle in {order} order"), |b| {
            b.iter(|| ids.iter().for_each(|&id| _ = must(fixture.scene.edit(id)).at(Vec2::ONE)));
        });
        group.bench_function(format!("move_many in {order} order"), |b| {
            b.iter(|| must(fixture.scene.move_many(ids.iter().map(|&id| (id, Vec2::ONE)))));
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
        let mut fixture = Fixture::new();
        let batch = must(fixture.scene.add_batch(fixture.group, fixture.sprites(count)));
        fixture.frames(headless, 3, |_| {});
        group.bench_function(format!("no edits, {count} sprites"), |b| {
            b.iter_custom(|frames| fixture.frames(headless, frames, |_| {}))
        });
        let nudge = |scene: &mut Scene| {
            must(scene.edit_batch(batch)).positions().iter_mut().for_each(|position| *position += 1e-3)
        };
        group.bench_function(format!("batch edit, {count} sprites"), |b| {
            b.iter_custom(|frames| fixture.frames(headless, frames, nudge))
        });
    }
}

/// Times frames in which each of 10,000 trails of 16 points is made anew.
fn trails(criterion: &mut Criterion) {
    let (headless, mut fixture, mut strip) = (&mut must(Headless::new([64, 64])), Fixture::new(), Mesh::default());
    let trails = Vec::from_iter((0..10_000).map(|_| must(fixture.scene.add_mesh(&strip))));
    let sprites = fixture.sprites(trails.len()).zip(&trails).map(|(sprite, &trail)| sprite.mesh(trail));
    must(fixture.scene.add_batch(fixture.group, sprites));
    let mut points: [Vec2; 16] = std::array::from_fn(|index| Vec2::from_angle(index as f32 / 8.0) * 50.0);
    let mut redraw = |scene: &mut Scene| {
        points = points.map(|point| Vec2::from_angle(0.1).rotate(point));
        for &trail in &trails {
            must(must(scene.edit_mesh(trail)).set(strip.set_strip(&points, |along| 4.0 * along)));
        }
    };
    fixture.frames(headless, 3, &mut redraw);
    let mut group = criterion.benchmark_group("frame");
    group.bench_function("10,000 trails", |b| b.iter_custom(|frames| fixture.frames(headless, frames, &mut redraw)));
}

/// Times whole frames with a pick, including the wait for the device. All sprites are in view.
fn picks(criterion: &mut Criterion) {
    let headless = &mut must(Headless::new([1000, 500]));
    let mut fixture = Fixture::new();
    must(fixture.scene.add_batch(fixture.group, fixture.sprites(COUNT)));
    headless.settings().culling = Culling::View;
    let mut group = criterion.benchmark_group("pick among 500k");
    group.sample_size(10);
    let point = Pick::at([900.0, 400.0]);
    let all = Pick::within([-1.0; 2], [1000.0; 2]);
    must(headless.render(&mut fixture.scene, &Camera::new([1000, 500])));
    for (name, pick) in [("none", None), ("at a pixel", Some(point)), ("all of them", Some(all))] {
        group.bench_function(name, |b| {
            b.iter(|| {
                let picking = pick.map(|pick| must(fixture.scene.pick(pick)));
                must(
                    headless.draw(&mut fixture.scene, &Camera::new([1000, 500])).and_then(|frame| headless.wait(frame)),
                );
                picking.map(|picking| fixture.scene.picked(&picking).map(<[_]>::len))
            })
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = sprites, frames, trails, picks
}
criterion_main!(benches);
