//! `Raster::Auto`. Which rasteriser wins depends on timing, so nothing here depends on that.

use crate::rig::{Rig, assert_same, block, stage};
use throng::testing::Overrides;
use throng::{Area, Blend, Color, Culling, Pass, Precision, Raster, Scene};

/// Faint layers that the two rasterisers round differently.
fn layers(blend: Blend) -> Scene {
    let (mut scene, group, white) = stage();
    scene.background = Color::rgb(90, 120, 150);
    let layer = |i: u32| block(white, [i % 5, i % 7, 9, 9], Color::rgba(i as u8 * 6, 200, 30, 9)).blend(blend);
    scene.add_batch(group, (0..40).map(layer)).unwrap();
    scene
}

/// The number of tiled passes in each of 24 frames, with the index of the first frame that was not part of a choice.
fn tiled_passes(rig: &mut Rig, scene: &mut Scene) -> (Vec<u64>, Option<usize>) {
    let camera = rig.camera();
    let stats = Vec::from_iter((0..24).map(|_| {
        rig.draw(scene, &camera).unwrap();
        *rig.finish().unwrap()
    }));
    (
        stats.iter().map(|stats| stats.counters.tiled_passes).collect(),
        stats.iter().position(|stats| !stats.choosing_raster),
    )
}

#[test]
fn both_are_tried_and_one_is_kept_and_each_frame_has_the_bytes_of_one() {
    for force_no_timestamps in [false, true] {
        let mut rig = Rig::overridden(Overrides { force_no_timestamps, ..Default::default() }, [16, 16]);
        let (mut scene, camera) = (layers(Blend::Alpha), rig.camera());
        let pictures = [Raster::Indirect, Raster::Tiled].map(|raster| {
            rig.settings().raster = raster;
            rig.picture(&mut scene)
        });
        rig.settings().raster = Raster::Auto;
        let mut tiled = Vec::new();
        for frame in 0..30 {
            let picture = rig.shot(&mut scene, &camera, Culling::Auto);
            tiled.push(rig.counters().tiled_passes);
            assert_same(&picture, &pictures[tiled[frame] as usize]);
            assert!(rig.stats().choosing_raster == (frame < 14) || (9..14).contains(&frame), "{frame}");
        }
        assert_eq!(tiled[..9], [0, 0, 0, 0, 0, 0, 0, 1, 1]);
        assert!(tiled[14..].iter().all(|&passes| passes == tiled[14]), "{tiled:?}");
    }
}

#[test]
fn a_pass_that_names_a_rasteriser_keeps_it() {
    let (mut rig, mut scene) = (Rig::new([16, 16]), layers(Blend::Alpha));
    let strip = |left| Pass::new().viewport(Area::Pixels([left, 0, 4, 16]));
    scene.passes = vec![strip(0), strip(4).raster(Raster::Tiled), strip(8).raster(Raster::Auto)];
    let (tiled, settled) = tiled_passes(&mut rig, &mut scene);
    assert_eq!(tiled[..9], [1, 1, 1, 1, 1, 1, 1, 2, 2]);
    assert!(settled.is_some_and(|frame| (9..=14).contains(&frame)), "{settled:?}");
}

#[test]
fn there_is_no_trial_where_the_two_would_not_draw_alike() {
    let mut rig = Rig::overridden(Overrides { force_least_device: true, ..Default::default() }, [16, 16]);
    rig.settings().raster = Raster::Auto;
    assert_eq!(tiled_passes(&mut rig, &mut layers(Blend::Multiply)), (vec![1; 24], Some(0)));
    rig.settings().overdraw = true;
    assert_eq!(tiled_passes(&mut rig, &mut layers(Blend::Alpha)), (vec![0; 24], Some(0)));
    (rig.settings().overdraw, rig.settings().precision) = (false, Precision::Target);
    assert_eq!(tiled_passes(&mut rig, &mut layers(Blend::Alpha)), (vec![0; 24], Some(0)));
}
