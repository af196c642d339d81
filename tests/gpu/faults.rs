//! Allocations that fail and devices that are lost, through a lent device whose functions are wrapped.

use crate::engine::{COMPLAINTS, Engine};
use crate::game::{self, Game};
use crate::rig::{BLUE, GREEN, RED, assert_same, atlas, block, seeds, stage};
use std::collections::HashSet;
use std::ffi::{CStr, c_void};
use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard, PoisonError};
use throng::ash::{self, vk};
use throng::{
    Area, Atlas, Camera, Clear, Compute, Error, Field, Format, Gpu, Group, Headless, Material, Order, Pass, Pick,
    Raster, Result, RgbaImage, Scene, Sprite, StepShader, Tween,
};

/// The innermost return addresses on the stack, which tell one place of a call from another.
type CallSite = [usize; 12];

#[derive(Default)]
struct Faults {
    real: Option<ash::Device>,
    /// While this is there, an allocation fails the first time that it is called from each place.
    places: Option<HashSet<CallSite>>,
    /// While this is there, any other allocation fails too, by lot.
    lot: Option<fastrand::Rng>,
    /// How many more submissions and waits succeed.
    lost_after: Option<u32>,
    injected: usize,
}

static FAULTS: Mutex<Option<Faults>> = Mutex::new(None);

fn faults<T>(work: impl FnOnce(&mut Faults) -> T) -> T {
    work(FAULTS.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_default())
}

#[inline(always)]
fn out_of_memory() -> Option<vk::Result> {
    let mut place = CallSite::default();
    let mut addresses = place.iter_mut();
    backtrace::trace(|frame| addresses.next().map(|address| *address = frame.ip().addr()).is_some());
    let is_first = faults(|faults| faults.places.as_mut().is_some_and(|places| places.insert(place)));
    // The odds fall with each failure, so that even a frame with hundreds of allocations succeeds in the end.
    let is_unlucky = faults(|faults| faults.lot.as_mut().is_some_and(|lot| lot.usize(..8 + faults.injected / 3) == 0));
    (is_first || is_unlucky).then_some(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)
}

fn lost() -> Option<vk::Result> {
    let left = faults(|faults| faults.lost_after.inspect(|left| faults.lost_after = Some(left.saturating_sub(1))));
    // SAFETY: only the test's thread uses the queue. A lost device runs nothing, so this one must not either.
    (left == Some(0)).then(|| unsafe { real().device_wait_idle() }.err().unwrap_or(vk::Result::ERROR_DEVICE_LOST))
}

fn real() -> ash::Device {
    faults(|faults| faults.real.clone().unwrap())
}

/// Defines `wrapper`, which finds the stand-in for a Vulkan function. Their arguments are all integers and addresses.
macro_rules! wrap {
    ($($name:literal: $fault:ident, $table:ident.$function:ident($($argument:ident)*);)*) => {
        fn wrapper(name: &CStr) -> Option<*const c_void> {
            $(
                unsafe extern "system" fn $function($($argument: u64),*) -> vk::Result {
                    type Plain = unsafe extern "system" fn($($argument: u64),*) -> vk::Result;
                    match $fault() {
                        Some(failure) => faults(|faults| (faults.injected += 1, failure).1),
                        // SAFETY: the caller's own call, passed on in the same registers.
                        None => unsafe { std::mem::transmute::<*const (), Plain>(real().$table().$function as _)($($argument),*) },
                    }
                }
                if name == $name {
                    return Some($function as _);
                }
            )*
            None
        }
    };
}

wrap! {
    c"vkAllocateMemory": out_of_memory, fp_v1_0.allocate_memory(a b c d);
    c"vkMapMemory": out_of_memory, fp_v1_0.map_memory(a b c d e f);
    c"vkCreateBuffer": out_of_memory, fp_v1_0.create_buffer(a b c d);
    c"vkBindBufferMemory": out_of_memory, fp_v1_0.bind_buffer_memory(a b c d);
    c"vkCreateImage": out_of_memory, fp_v1_0.create_image(a b c d);
    c"vkBindImageMemory": out_of_memory, fp_v1_0.bind_image_memory(a b c d);
    c"vkCreateImageView": out_of_memory, fp_v1_0.create_image_view(a b c d);
    c"vkCreateSampler": out_of_memory, fp_v1_0.create_sampler(a b c d);
    c"vkCreateSemaphore": out_of_memory, fp_v1_0.create_semaphore(a b c d);
    c"vkCreateQueryPool": out_of_memory, fp_v1_0.create_query_pool(a b c d);
    c"vkCreateCommandPool": out_of_memory, fp_v1_0.create_command_pool(a b c d);
    c"vkAllocateCommandBuffers": out_of_memory, fp_v1_0.allocate_command_buffers(a b c);
    c"vkBeginCommandBuffer": out_of_memory, fp_v1_0.begin_command_buffer(a b);
    c"vkEndCommandBuffer": out_of_memory, fp_v1_0.end_command_buffer(a);
    c"vkCreateDescriptorSetLayout": out_of_memory, fp_v1_0.create_descriptor_set_layout(a b c d);
    c"vkCreateDescriptorPool": out_of_memory, fp_v1_0.create_descriptor_pool(a b c d);
    c"vkAllocateDescriptorSets": out_of_memory, fp_v1_0.allocate_descriptor_sets(a b c);
    c"vkCreatePipelineLayout": out_of_memory, fp_v1_0.create_pipeline_layout(a b c d);
    c"vkCreateShaderModule": out_of_memory, fp_v1_0.create_shader_module(a b c d);
    c"vkCreateComputePipelines": out_of_memory, fp_v1_0.create_compute_pipelines(a b c d e f);
    c"vkCreateGraphicsPipelines": out_of_memory, fp_v1_0.create_graphics_pipelines(a b c d e f);
    c"vkQueueSubmit2": either, fp_v1_3.queue_submit2(a b c d);
    c"vkWaitSemaphores": lost, fp_v1_2.wait_semaphores(a b c);
    c"vkGetSemaphoreCounterValue": lost, fp_v1_2.get_semaphore_counter_value(a b c);
}

#[inline(always)]
fn either() -> Option<vk::Result> {
    lost().or_else(out_of_memory)
}

/// Runs a test on a wrapped device, which must leak nothing and leave the validation layer silent.
fn faulty(test: impl FnOnce(&Gpu)) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn: MutexGuard<'_, ()> = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let engine = Engine::new(true).unwrap();
    faults(|faults| *faults = Faults { real: Some(engine.device.clone()), ..Faults::default() });
    // SAFETY: each function is the device's own or stands in for it, and the `Gpu` is dropped before the engine.
    let gpu = unsafe {
        let own = |name: &CStr| engine.instance.get_device_proc_addr(engine.device.handle(), name.as_ptr());
        let find = |name: &CStr| wrapper(name).or(own(name).map(|function| function as _)).unwrap_or_default();
        engine.needs.lend(&ash::Device::load_with(find, engine.device.handle()), engine.queue).unwrap()
    };
    test(&gpu);
    assert_eq!(gpu.allocated_bytes(), 0);
    drop((gpu, engine));
    assert_eq!(COMPLAINTS.load(Ordering::Relaxed), 0);
}

/// Draws a scene that uses every kind of resource, as it grows, and returns its last picture and what a pick found. Each
/// call that can fail goes through `attempt`.
fn story(gpu: &Gpu, attempt: impl Fn(&mut dyn FnMut() -> Result<()>)) -> (RgbaImage, usize) {
    let ((mut scene, group, white), camera) = (stage(), Camera::new([48, 32]));
    let (sorted, flash) =
        (scene.add_group(Group::new().order(Order::Y)), scene.add_material(Material::flash()).unwrap());
    let art = scene.add_image(atlas(16, 16, |x, _| [RED, GREEN][x as usize / 8]).mipmaps()).unwrap();
    let target = scene.add_image(Atlas::target([8, 8], Format::Half).unwrap()).unwrap();
    let mover = scene.add(sorted, Sprite::new(art).at([8.0, 8.0]).material(flash)).unwrap();
    scene.edit(mover).unwrap().tween_position([30.0, 8.0], Tween::new(1.0)).unwrap();
    scene.add(group, Sprite::new(target).at([40.0, 24.0])).unwrap();
    let agents = scene.add_batch(sorted, [block(white, [0, 20, 3, 3], BLUE); 3]).unwrap();
    let step = StepShader::new("step", "void update(inout Agent a) { a.position.x += float(agent_index()); }").unwrap();
    scene.start_compute(agents, Compute::new(step, [Field::Position]), |_| Default::default()).unwrap();
    scene.lighting = Some(throng::Lighting::new(BLUE));
    scene.add(group, Sprite::light(30.0)).unwrap();
    let inset = Pass::new().camera(Camera::pixel_art([8, 8])).viewport(Area::Pixels([32, 0, 16, 16]));
    scene.passes =
        vec![Pass::new().only([sorted]).target(target), Pass::new(), inset.raster(Raster::Tiled).clear(Clear::Keep)];

    let (mut headless, mut picture) = (None, None);
    attempt(&mut || Headless::on(gpu, [1, 1]).map(|made| headless = Some(made)));
    let mut headless = headless.unwrap();
    attempt(&mut || headless.resize(camera.size));
    attempt(&mut || headless.draw(&mut scene, &camera).map(drop));
    scene.add_batch(group, vec![block(white, [90, 0, 1, 1], RED); 300_000]).unwrap();
    scene.update_image(art, &crate::rig::painted(16, 16, |_, y| [BLUE, GREEN][y as usize / 8])).unwrap();
    scene.clock += std::time::Duration::from_millis(100);
    let (picking, reading) =
        (scene.pick(Pick::within([0.0; 2], [30.0; 2])).unwrap(), scene.read_compute(agents).unwrap());
    headless.settings().freeze_culling = true;
    attempt(&mut || headless.draw(&mut scene, &camera).map(drop));
    attempt(&mut || headless.read().map(|read| picture = Some(read)));
    assert_eq!(reading.get().unwrap().unwrap()[2].position.x, 13.5);
    (picture.unwrap(), scene.picked(&picking).unwrap().len())
}

/// Repeats a call, each of whose failures must be one that was injected, and must say that memory ran out.
fn until_it_succeeds(call: &mut dyn FnMut() -> Result<()>) {
    for _ in 0..2000 {
        let before = faults(|faults| faults.injected);
        let Err(error) = call() else { return };
        let named = matches!(
            error,
            Error::OutOfMemory { .. } | Error::Vulkan { code: vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, .. }
        );
        assert!(named && faults(|faults| faults.injected) > before, "{error}");
    }
    panic!("it never succeeds");
}

#[test]
fn each_allocation_can_fail_and_the_same_renderer_then_draws_the_same() {
    faulty(|gpu| {
        let (wanted, found) = story(gpu, |call| call().unwrap());
        faults(|faults| faults.places = Some(HashSet::new()));
        let (picture, found_again) = story(gpu, until_it_succeeds);
        assert_same(&picture, &wanted);
        let injected = faults(|faults| faults.injected);
        println!("{injected} failures");
        assert!(found == found_again && found == 4 && injected > 100, "{found}, {found_again}, {injected}");
    });
}

#[test]
fn a_device_can_be_lost_at_any_call_and_a_new_renderer_picks_the_scene_up() {
    faulty(|gpu| {
        let ((mut scene, group, white), camera) = (stage(), Camera::new([32, 1]));
        let frames = |scene: &mut Scene, x| {
            let mut headless = Headless::on(gpu, camera.size)?;
            let id = scene.add(group, block(white, [x, 0, 1, 1], GREEN))?;
            for _ in 0..3 {
                headless.draw(scene, &camera)?;
                scene.edit(id)?.rotation(0.0);
            }
            headless.read()
        };
        for calls in 0.. {
            faults(|faults| faults.lost_after = Some(calls));
            match frames(&mut scene, calls) {
                Err(error) => assert!(matches!(error, Error::DeviceLost) && gpu.allocated_bytes() == 0, "{error}"),
                Ok(picture) => {
                    assert!(calls > 10 && (0..=calls).all(|x| picture[(x, 0)].0 == [0, 255, 0, 255]));
                    break;
                }
            }
        }
    });
}

/// Plays a round of a game on each rasteriser, and returns the pictures and what their picks found.
fn play(gpu: &Gpu, seed: u64, attempt: impl Fn(&mut dyn FnMut() -> Result<()>)) -> [(RgbaImage, Vec<Vec<u64>>); 2] {
    let (mut game, mut headless) = (Game::new(seed), None);
    attempt(&mut || Headless::on(gpu, game::SIZE).map(|made| headless = Some(made)));
    let mut headless = headless.unwrap();
    [Raster::Indirect, Raster::Tiled].map(|raster| {
        headless.settings().raster = raster;
        game.play();
        let (pickings, mut picture) = (game.pick(), None);
        attempt(&mut || headless.draw(&mut game.scene, &game.camera).map(drop));
        attempt(&mut || headless.read().map(|read| picture = Some(read)));
        (picture.unwrap(), game.picked(&pickings))
    })
}

#[test]
fn a_game_with_every_feature_survives_failed_allocations_and_lost_devices() {
    faulty(|gpu| {
        let _pipelines = throng::testing::keep_pipelines(gpu).unwrap();
        for seed in seeds(1).map(|seed| seed + game::SPLIT) {
            // The failures come first, so that they meet the making of pipelines too.
            faults(|faults| (faults.places, faults.lot) = (Some(HashSet::new()), Some(fastrand::Rng::with_seed(seed))));
            let survived = play(gpu, seed, until_it_succeeds);
            let injected = faults(|faults| std::mem::take(&mut faults.injected));
            assert!(injected > 100, "{injected}");
            faults(|faults| (faults.places, faults.lot) = (None, None));
            let wanted = play(gpu, seed, |call| call().unwrap());
            for ((picture, hits), (wanted_picture, wanted_hits)) in survived.iter().zip(&wanted) {
                assert_same(picture, wanted_picture);
                assert_eq!(hits, wanted_hits);
            }

            let mut game = Game::new(seed);
            game.play();
            let mut frames = || {
                let mut headless = Headless::on(gpu, game::SIZE)?;
                headless.settings().raster = Raster::Indirect;
                let _pickings = game.pick();
                headless.draw(&mut game.scene, &game.camera)?;
                headless.draw(&mut game.scene, &game.camera)?;
                headless.read()
            };
            for calls in 0.. {
                faults(|faults| faults.lost_after = Some(calls));
                match frames() {
                    Err(error) => assert!(matches!(error, Error::DeviceLost) && gpu.allocated_bytes() == 0, "{error}"),
                    Ok(picture) => {
                        assert_same(&picture, &wanted[0].0);
                        break;
                    }
                }
            }
            faults(|faults| faults.lost_after = None);
        }
    });
}
