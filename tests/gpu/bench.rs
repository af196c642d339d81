//! The benchmark runner, and the built-in scenes.

use crate::rig::{Rig, stage};
use throng::bench::{Bench, Section, Workload, report};
use throng::{Camera, Color, Sprite, Vec2, demos};

fn sprites(name: &str, count: usize, seed: u32, steps: usize) -> Vec<Sprite> {
    let options = demos::Options { sprites: Some(count), seed, ..Default::default() };
    let mut workload = demos::find(name).unwrap().build(&options).unwrap();
    for _ in 0..steps {
        workload.advance().unwrap();
    }
    workload.scene.sprites(workload.scene.groups()[0]).unwrap().collect()
}

#[test]
fn seed_zero_gives_the_published_numbers_and_other_seeds_differ() {
    let second = sprites("bunnymark", 2, 0, 1)[1];
    assert!(second.position.abs_diff_eq(Vec2::new(1755.717, 282.257), 1e-3), "{}", second.position);
    assert_eq!(second.tint, Color::rgb(251, 249, 104));
    assert_ne!(sprites("bunnymark", 2, 1, 1)[1].position, second.position);
}

#[test]
fn churn_and_sparse_touch_their_share_each_frame() {
    for (name, share) in [("churn", 195..=200), ("sparse", 97..=100)] {
        let [before, after] = [0, 1].map(|steps| sprites(name, 10_000, 0, steps));
        let old: std::collections::HashSet<_> =
            before.iter().map(|sprite| sprite.position.to_array().map(f32::to_bits)).collect();
        let new = after.iter().filter(|sprite| !old.contains(&sprite.position.to_array().map(f32::to_bits))).count();
        assert!(after.len() == 10_000 && share.contains(&new), "{name}: {new}");
    }
}

#[test]
fn every_built_in_scene_is_unchanged_by_culling() {
    let mut rig = Rig::new([160, 90]);
    for demo in demos::STANDARD {
        for count in [0, 3000] {
            let mut workload = demo
                .build(&demos::Options { sprites: Some(count), size: Some(rig.size()), ..Default::default() })
                .unwrap();
            workload.advance().unwrap();
            let picture = rig.picture_from(&mut workload.scene, &workload.camera);
            assert_eq!(picture.pixels().any(|pixel| pixel[0] > 0), count > 0, "{}", demo.name);
        }
    }
}

#[test]
fn each_showcase_takes_one_draw_call_a_pass_and_is_unchanged_by_culling() {
    let mut rig = Rig::new([160, 90]);
    for demo in demos::SHOWCASE {
        let passes = if demo.name == "split" { 4 } else { 1 };
        let mut workload =
            demo.build(&demos::Options { sprites: Some(3000), size: Some(rig.size()), ..Default::default() }).unwrap();
        workload.advance().unwrap();
        let picture = rig.picture_from(&mut workload.scene, &workload.camera);
        let colors: std::collections::HashSet<_> = picture.pixels().collect();
        // Shadows take draw calls of their own.
        rig.settings().unlit = true;
        rig.draw(&mut workload.scene, &workload.camera).unwrap();
        rig.settings().unlit = false;
        let counters = rig.counters();
        assert!(colors.len() > 50, "{} has {} colours", demo.name, colors.len());
        assert_eq!((counters.passes, counters.draw_calls, counters.invalid), (passes, passes, 0), "{}", demo.name);
    }
}

#[test]
fn the_animated_showcases_move_with_under_a_kilobyte_a_frame() {
    let mut rig = Rig::new([160, 90]);
    for name in ["flipbooks", "particles", "hierarchy", "flock"] {
        let options = demos::Options { sprites: Some(20_000), size: Some(rig.size()), ..Default::default() };
        let mut workload = demos::find(name).unwrap().build(&options).unwrap();
        let first = rig.render(&mut workload.scene, &workload.camera).unwrap();
        for _ in 0..20 {
            workload.advance().unwrap();
        }
        assert!(rig.render(&mut workload.scene, &workload.camera).unwrap() != first, "{name}");
        assert_eq!(rig.counters().sprites, 20_000, "{name}");
        assert!(rig.counters().upload_bytes < 1000, "{name}");
    }
}

#[test]
fn the_parade_shows_a_fifth_of_its_figures_and_the_muster_all_and_neither_uploads_them_again() {
    let mut rig = Rig::new([640, 360]);
    for (name, count, in_view) in [("parade", 1000, 170..290), ("muster", 100, 100..101)] {
        let options = demos::Options { sprites: Some(count), size: Some(rig.size()), ..Default::default() };
        let mut workload = demos::find(name).unwrap().build(&options).unwrap();
        let first = rig.picture_from(&mut workload.scene, &workload.camera);
        workload.advance().unwrap();
        assert!(rig.render(&mut workload.scene, &workload.camera).unwrap() != first, "{name}");
        let counters = rig.counters();
        assert!(in_view.contains(&counters.visible) && counters.upload_bytes < 4000, "{name}: {counters:?}");
    }
}

#[test]
fn a_users_workload_is_stepped_once_a_frame_and_its_name_stays_text() {
    let rig = Rig::new([1, 1]);
    let mut bench = Bench::new(rig.gpu());
    (bench.plan.frames, bench.plan.warmup, bench.plan.runs) = (Some(5), Some(2), Some(2));
    let growing = || {
        let (scene, group, white) = stage();
        Ok(Workload::new("<script>&", scene, Camera::new([8, 8]))
            .with_step(move |scene, _| scene.add(group, Sprite::new(white)).map(drop)))
    };
    let measured = bench.run(growing).unwrap();
    let record = measured.record;
    assert_eq!(
        (record.frames, record.samples.len(), record.warmup, record.runs, record.counters.sprites),
        (10, 10, 2, 2, 6)
    );
    assert_eq!(record.samples[record.frame_ms.worst_frame].frame_ms, record.frame_ms.max);
    assert!((record.stage_ms.values().sum::<f64>() - record.gpu_ms.unwrap().mean).abs() < 1e-6);

    let page = report(&[Section { record, picture: measured.picture, scaling: Vec::new() }]).unwrap();
    assert!(page.contains("&lt;script&gt;&amp;") && !page.contains("<script") && !page.contains("NaN"));
}

#[test]
fn the_torches_keep_their_proportions_at_any_count() {
    for (count, small, large) in [(0, 0, 0), (7, 3, 2), (12_500, 6250, 16)] {
        let options = demos::Options { sprites: Some(count), ..Default::default() };
        let scene = demos::find("torches").unwrap().build(&options).unwrap().scene;
        let groups = scene.groups();
        let lights = Vec::from_iter(groups.iter().flat_map(|&group| scene.lights(group).unwrap()));
        let like = |radius, shadows| {
            lights.iter().filter(|light| (light.source.radius, light.source.shadows) == (radius, shadows)).count()
        };
        assert_eq!([like(16.0, false), like(200.0, true), scene.len()], [small, large, count + small + large]);
    }
}
