//! Counters, timestamps and budgets.

use crate::rig::{RED, Rig, assert_pixels, block, stage};
use std::sync::Mutex;
use throng::testing::Overrides;
use throng::{Budgets, Culling, DispatchTime, GpuOptions, Order, OverBudget, Pass, Raster, Stage};

#[test]
fn the_devices_own_statistics_agree_with_the_counters() {
    let mut rig = Rig::with(GpuOptions { pipeline_statistics: true, ..Default::default() }, [64, 64]);
    let (mut scene, group, white) = stage();
    let tile = |i: u32| block(white, [i % 8 * 8, i / 8 % 8 * 8, 8, 8], RED);
    scene.add_batch(group, (0..192).map(tile)).unwrap();
    scene.add_batch(group, (0..10).map(|i| tile(i).at([-100.0, 0.0]))).unwrap();
    scene.add_batch(group, [tile(0).hidden(true), tile(0).rotation(f32::NAN)]).unwrap();
    let camera = rig.camera();
    for (culling, visible, drawn) in [(Culling::Off, 202, 202), (Culling::View, 192, 192), (Culling::Auto, 192, 64)] {
        rig.shot(&mut scene, &camera, culling);
        let (counters, invocations) = (rig.counters(), rig.stats().invocations.unwrap());
        assert_eq!((counters.sprites, counters.visible, counters.drawn, counters.invalid), (204, visible, drawn, 1));
        assert_eq!(invocations.triangles, drawn * 2);
        assert!((drawn * 4..=drawn * 6).contains(&invocations.vertices), "{invocations:?}");
        // Devices may count the helper invocations along each diagonal.
        assert!((drawn.min(192) * 64..=drawn * 64 * 3 / 2).contains(&invocations.fragments), "{invocations:?}");
    }
}

#[test]
fn counters_carry_their_frames_number_and_add_up() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([16, 16]), stage());
    let camera = rig.camera();
    for frame in 1..=10 {
        scene.add(group, block(white, [frame, 0, 1, 1], RED)).unwrap();
        assert_eq!(rig.draw(&mut scene, &camera).unwrap(), u64::from(frame));
        let stats = rig.stats();
        assert!((frame.saturating_sub(2).into()..frame.into()).contains(&stats.frame));
        assert_eq!((stats.counters.sprites, stats.counters.visible), (stats.frame, stats.frame));
    }
    let last = rig.counters();
    assert_eq!((rig.totals().frames, rig.totals().counters.drawn, rig.totals().counters.draw_calls), (10, 55, 10));
    assert_eq!((last.pipeline_binds, last.descriptor_binds), (last.dispatches + 1, 1));
    assert!(last.target_bytes >= 16 * 16 * 4 && last.texture_bytes >= 4);
    assert!(last.memory_bytes().abs_diff(rig.gpu().allocated_bytes()) < 65_536, "{last:?}");
}

#[test]
fn only_the_stages_that_ran_are_timed_and_creation_order_never_sorts() {
    use Stage::{Commands, Cull, Draw, Occlude, Project, Sort, Upload};
    let (mut rig, (mut scene, group, white)) = (Rig::new([16, 16]), stage());
    scene.add(group, block(white, [0, 0, 9, 9], RED)).unwrap();
    let camera = rig.camera();
    for (order, culling, stages) in [
        (Order::Creation, Culling::View, &[Upload, Cull, Project, Commands, Draw][..]),
        (Order::Y, Culling::Occlusion, &[Upload, Cull, Sort, Occlude, Commands, Draw]),
    ] {
        scene.edit_group(group).unwrap().order = order;
        rig.shot(&mut scene, &camera, culling);
        let (ran, times): (Vec<_>, Vec<_>) =
            Stage::ALL.into_iter().filter_map(|stage| Some((stage, rig.stats().stage_ms(stage)?))).unzip();
        assert_eq!(ran, stages);
        assert!((times.iter().sum::<f64>() - rig.stats().gpu_ms.unwrap()).abs() < 1e-6);
    }
}

#[test]
fn dispatches_are_timed_on_request_by_stage_and_shader() {
    for force_least_device in [false, true] {
        let mut rig = Rig::overridden(Overrides { force_least_device, ..Default::default() }, [16, 16]);
        let (mut scene, group, white) = stage();
        scene.add(group, block(white, [0, 0, 9, 9], RED)).unwrap();
        scene.edit_group(group).unwrap().order = Order::Y;
        scene.passes = vec![Pass::new(), Pass::new().raster(Raster::Tiled)];
        let untimed = rig.picture(&mut scene);
        assert_eq!(rig.dispatch_times(), []);

        rig.settings().time_dispatches = true;
        assert!(rig.picture(&mut scene) == untimed);
        let times = rig.dispatch_times();
        assert_eq!(times.len() as u64, rig.stats().counters.dispatches);
        let stages_of =
            |shader| Vec::from_iter(times.iter().filter(|time| time.shader.starts_with(shader)).map(|time| time.stage));
        assert_eq!(stages_of("sort/scatter"), [Stage::Sort; 8]);
        assert_eq!(stages_of("draw/commands"), [Stage::Commands]);
        assert_eq!(stages_of("tiles/composite"), [Stage::Tiles]);
        for stage in Stage::ALL {
            let sum: f64 = times.iter().filter(|time| time.stage == stage).map(|time| time.ms).sum();
            assert!(sum <= rig.stats().stage_ms(stage).unwrap_or(0.0) + 1e-6, "{stage:?}");
        }

        rig.settings().time_dispatches = false;
        rig.picture(&mut scene);
        assert_eq!(rig.dispatch_times(), []);
    }
}

#[test]
fn only_so_many_dispatches_are_timed_and_none_without_timestamps() {
    for (force_no_timestamps, timed) in [(false, DispatchTime::MOST_IN_A_FRAME), (true, 0)] {
        let mut rig = Rig::overridden(Overrides { force_no_timestamps, ..Default::default() }, [4, 4]);
        let (mut scene, group, white) = stage();
        scene.add(group, block(white, [0, 0, 4, 4], RED)).unwrap();
        scene.edit_group(group).unwrap().order = Order::Y;
        scene.passes = vec![Pass::new(); 150];
        rig.settings().time_dispatches = true;
        let camera = rig.camera();
        assert_pixels(&rig.shot(&mut scene, &camera, Culling::Occlusion), |_, _| RED);
        assert!(rig.counters().dispatches > DispatchTime::MOST_IN_A_FRAME as u64);
        assert_eq!((rig.dispatch_times().len(), rig.stats().gpu_ms.is_none()), (timed, force_no_timestamps));
    }
}

#[test]
fn going_over_a_budget_is_flagged_counted_and_warned_of_sparingly_and_the_frame_is_drawn() {
    struct Warnings(Mutex<Vec<String>>);
    impl log::Log for Warnings {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }
        fn log(&self, record: &log::Record<'_>) {
            self.0.lock().unwrap().extend(Some(record.args().to_string()).filter(|text| text.contains("over budget")));
        }
        fn flush(&self) {}
    }
    static WARNINGS: Warnings = Warnings(Mutex::new(Vec::new()));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let (mut rig, (mut scene, group, white)) = (Rig::new([2, 1]), stage());
    scene.add_batch(group, (0..2).map(|x| block(white, [x, 0, 1, 1], RED))).unwrap();
    rig.settings().budgets = Budgets { draw_calls: Some(1), sprites: Some(2), ..Budgets::default() };
    rig.picture(&mut scene);
    assert!(!rig.stats().over_budget.any());

    rig.settings().budgets =
        Budgets { draw_calls: Some(0), upload_bytes: Some(1), sprites: Some(1), memory_bytes: Some(1) };
    let start = std::time::Instant::now();
    (0..10).for_each(|_| assert_pixels(&rig.picture(&mut scene), |_, _| RED));
    assert_eq!(
        rig.stats().over_budget,
        OverBudget { draw_calls: true, upload_bytes: true, sprites: true, memory_bytes: true }
    );
    assert_eq!(rig.totals().frames_over_budget, 20);
    let warnings = WARNINGS.0.lock().unwrap().clone();
    assert!((4..=4 + 4 * (start.elapsed().as_secs() / 5)).contains(&(warnings.len() as u64)), "{warnings:?}");
    assert_eq!(warnings[2], "frame 3 is over budget: 2 sprites, where 1 are allowed");
}
