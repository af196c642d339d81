//! Cost follows change: in bytes uploaded, in memory, and in allocations.

use crate::rig::{RED, Rig, block, stage};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering};
use throng::{
    Atlas, Camera, Compute, Effect, Field, Format, Group, Lut, Material, Mesh, Order, Pass, Scene, Sprite, StepShader,
    Vec2,
};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    /// Whether this thread counts towards [`HELD`].
    pub static WATCHED: Cell<bool> = const { Cell::new(false) };
}

/// The bytes that the watched threads have allocated, less those that they have freed.
pub static HELD: AtomicIsize = AtomicIsize::new(0);

fn hold(bytes: isize) {
    if WATCHED.get() {
        HELD.fetch_add(bytes, Ordering::Relaxed);
    }
}

struct Counting;

// SAFETY: the system's allocator does the work, and the counter needs no allocation of its own.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        hold(layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        hold(-(layout.size() as isize));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The bytes that the next frame uploads. The camera looks away, which keeps the test quick.
fn upload(rig: &mut Rig, scene: &mut Scene) -> u64 {
    let camera = rig.camera().center([-1e5, 0.0]);
    rig.draw(scene, &camera).unwrap();
    rig.counters().upload_bytes
}

#[test]
fn half_a_million_sprites_upload_only_what_changes_and_fit_their_memory() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1920, 1080]), stage());
    scene.edit_group(group).unwrap().order = Order::Y;
    let batch = scene.add_batch(group, (0..500_000).map(|_| block(white, [0, 0, 1, 1], RED))).unwrap();
    assert!((18_000_000..18_300_000).contains(&upload(&mut rig, &mut scene)));
    // The group's record is sent again when it gets blocks, and when those stop bounding positions.
    let with_record = upload(&mut rig, &mut scene);
    let still = upload(&mut rig, &mut scene);
    assert!(still < with_record && with_record < 4096, "{still} and {with_record}");

    for beside_positions in [with_record, still, still] {
        scene.edit_batch(batch).unwrap().positions().fill(Vec2::ONE);
        assert_eq!(upload(&mut rig, &mut scene), beside_positions + 4_000_000);
    }
    let peak = rig.totals().counters.buffer_bytes;
    assert!(peak <= 100_000_000, "{peak}");

    (0..500).for_each(|i| _ = scene.edit_batch(batch).unwrap().sprite(i * 1000).unwrap().tint(RED));
    assert_eq!(upload(&mut rig, &mut scene), still + 500 * 8);
    scene.edit_group(group).unwrap().tint = RED;
    assert!(upload(&mut rig, &mut scene) < 4096);

    // Growth is a copy on the device, and memory comes back when the sprites go.
    let more = scene.add_batch(group, (0..200_000).map(|_| block(white, [0, 0, 1, 1], RED))).unwrap();
    assert!(upload(&mut rig, &mut scene) < 200_000 * 36 + 4096);
    [batch, more].into_iter().for_each(|batch| scene.remove_batch(batch).unwrap());
    (0..40).for_each(|_| _ = upload(&mut rig, &mut scene));
    assert!(rig.counters().buffer_bytes < 5_000_000, "{:?}", rig.counters());
}

#[test]
fn endless_churn_uploads_no_survivor_again_and_settles_in_memory() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([8, 8]), stage());
    let (sprite, rng) = (block(white, [0, 0, 1, 1], RED), &mut fastrand::Rng::with_seed(1));
    let mut ids: Vec<_> = (0..20_000).map(|_| scene.add(group, sprite).unwrap()).collect();
    upload(&mut rig, &mut scene);
    let mut memory = Vec::new();
    for _ in 0..200 {
        for _ in 0..400 {
            let victim = rng.usize(..ids.len());
            scene.remove(ids[victim]).unwrap();
            ids[victim] = scene.add(group, sprite).unwrap();
        }
        assert!(upload(&mut rig, &mut scene) < 400 * (36 + 8) + 20_000 / 2);
        memory.push(rig.counters().buffer_bytes);
    }
    assert_eq!(scene.sprites(group).unwrap().count(), ids.len());
    assert!(memory[100..].iter().all(|&bytes| bytes == memory[100]), "{memory:?}");
}

#[test]
fn reserved_room_fills_without_growing() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([8, 8]), stage());
    scene.reserve(group, 30_000).unwrap();
    (0..2).for_each(|_| _ = upload(&mut rig, &mut scene));
    let before = rig.counters().buffer_bytes;
    for _ in 0..10 {
        let allocations = ALLOCATIONS.get();
        (0..3000).for_each(|_| _ = scene.add(group, block(white, [0, 0, 1, 1], RED)).unwrap());
        assert_eq!(ALLOCATIONS.get(), allocations);
        upload(&mut rig, &mut scene);
    }
    assert_eq!(rig.counters().buffer_bytes, before);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([32, 32]), stage());
    scene.edit_group(group).unwrap().order = Order::Y;
    let batch = scene.add_batch(group, (0..5000).map(|_| block(white, [0, 0, 9, 9], RED))).unwrap();
    let hero = scene.add(group, block(white, [0, 0, 1, 1], RED)).unwrap();
    let lit = scene.add_material(Material::lit([1.0; 3], &[])).unwrap();
    let (target, hud) =
        (scene.add_image(Atlas::screen_target(Format::Half)).unwrap(), scene.add_group(Group::new().screen([0.5; 2])));
    let node = scene.add_node([0.0; 2]).unwrap();
    scene.attach(hero, node).unwrap();
    let glsl = StepShader::new("", "void update(inout Agent a) { a.height += 0.01; }").unwrap();
    scene.start_compute(batch, Compute::new(glsl, [Field::Height]), |_| Default::default()).unwrap();
    scene.passes = vec![Pass::new().only([group]).target(target), Pass::new().camera(Camera::pixel_art([8, 8]))];
    let mask = scene.add_group(Group::new());
    let faded = scene.add_group(Group::new().mask(mask));
    [mask, faded].into_iter().for_each(|group| _ = scene.add(group, block(white, [0, 0, 9, 9], RED)).unwrap());
    let grade = Effect::grade(Lut::from_fn(2, |color| 1.0 - color).unwrap());
    scene.effects = vec![Effect::bloom(), Effect::blur(3.0), grade];
    scene.lighting = Some(throng::Lighting::new(RED));
    scene.add(group, Sprite::light(9.0)).unwrap();
    let mut camera = rig.camera();
    let [_, steady] = [(); 2].map(|()| {
        let before = ALLOCATIONS.get();
        for _ in 0..8 {
            scene.edit_batch(batch).unwrap().positions().fill(Vec2::ONE);
            scene.edit(hero).unwrap().rotation(1.0);
            scene.edit_group(faded).unwrap().opacity *= 0.9;
            camera.pan([0.1, 0.0]);
            scene.clock += std::time::Duration::from_millis(20);
            scene.edit_node(node).unwrap().tween_rotation(1.0, 0.5).unwrap();
            scene.edit_material(lit).unwrap().set_lights([camera.center.x as f32; 3], &[]);
            scene.add_once(hud, Sprite::new(target).material(lit)).unwrap();
            rig.draw(&mut scene, &camera).unwrap();
        }
        ALLOCATIONS.get() - before
    });
    assert_eq!(steady, 0);
}

#[test]
fn edited_meshes_upload_only_what_changes_and_allocate_nothing() {
    let (mut rig, (mut scene, group, white)) = (Rig::without_blocks([32, 32]), stage());
    let points = Vec::from_iter((0..30).map(|index| Vec2::new(index as f32, 0.0)));
    let mut strip = Mesh::strip(&points, 2.0);
    let trails = Vec::from_iter((0..200).map(|_| scene.add_mesh(&strip).unwrap()));
    scene.add_batch(group, trails.iter().map(|&trail| Sprite::new(white).mesh(trail))).unwrap();
    upload(&mut rig, &mut scene);
    let still = upload(&mut rig, &mut scene);
    trails.iter().for_each(|&trail| _ = scene.edit_mesh(trail).unwrap().set(&strip).unwrap());
    assert_eq!(upload(&mut rig, &mut scene), still);
    // A vertex has six words, and each goes with its address.
    scene.edit_mesh(trails[7]).unwrap().positions(20, &[Vec2::new(10.5, 0.0)]).unwrap();
    assert_eq!(upload(&mut rig, &mut scene), still + 6 * 8);

    // Trails grow and shrink, and one is replaced in each frame.
    let (camera, mut passing) = (rig.camera(), scene.add_mesh(&strip).unwrap());
    let [_, _, steady] = [(); 3].map(|()| {
        let before = ALLOCATIONS.get();
        for frame in 0..6 {
            for (index, &trail) in trails.iter().enumerate() {
                strip.set_strip(&points[..(index + frame * 5) % 30], |along| along);
                scene.edit_mesh(trail).unwrap().set(&strip).unwrap();
            }
            scene.remove_mesh(passing).unwrap();
            passing = scene.add_mesh(&strip).unwrap();
            scene.add_once(group, Sprite::new(white).mesh(passing)).unwrap();
            rig.draw(&mut scene, &camera).unwrap();
        }
        ALLOCATIONS.get() - before
    });
    assert_eq!(steady, 0);
}

#[test]
fn timing_dispatches_and_choosing_the_rasteriser_allocate_nothing() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([32, 32]), stage());
    scene.add_batch(group, (0..50).map(|_| block(white, [0, 0, 9, 9], RED))).unwrap();
    (rig.settings().time_dispatches, rig.settings().raster) = (true, throng::Raster::Auto);
    let camera = rig.camera();
    // The first trial is over within 18 frames, and the next cannot start within 21 more.
    let [_, steady] = [18, 8].map(|frames| {
        let before = ALLOCATIONS.get();
        for _ in 0..frames {
            rig.draw(&mut scene, &camera).unwrap();
        }
        ALLOCATIONS.get() - before
    });
    assert_eq!(steady, 0);
}
