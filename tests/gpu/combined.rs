//! Random scenes in which all features meet.

use crate::game::{self, Game, SIZE, VIEWS};
use crate::model::Model;
use crate::random;
use crate::rig::{Rig, assert_same, seeds};
use crate::twin::{self, Twin};
use fastrand::Rng;
use throng::testing::Overrides;
use throng::{Culling, Raster, RgbaImage};

/// What one frame shows, and the numbers of the sprites that each of its picks finds.
struct Observation {
    picture: RgbaImage,
    hits: Vec<Vec<u64>>,
}

fn observe(game: &mut Game, rig: &mut Rig, culling: Culling) -> Observation {
    let pickings = game.pick();
    let picture = rig.shot(&mut game.scene, &game.camera, culling);
    rig.finish().unwrap();
    Observation { picture, hits: game.picked(&pickings) }
}

fn with_blocks(size: [u32; 2]) -> Rig {
    Rig::overridden(Overrides { force_blocks: Some(true), ..Default::default() }, size)
}

#[test]
fn culling_history_and_the_rasteriser_change_neither_pictures_nor_picks() {
    let mut rig = with_blocks(SIZE);
    let mut hits = 0;
    for seed in seeds(VIEWS) {
        let [indirect, tiled] = [Raster::Indirect, Raster::Tiled].map(|raster| {
            println!("seed {seed}, {raster:?}");
            rig.settings().raster = raster;
            let mut earlier = Game::new(seed + VIEWS);
            rig.shot(&mut earlier.scene, &earlier.camera, Culling::Occlusion);
            let (mut edited, mut fresh) = (Game::on(earlier.leave(), seed), Game::new(seed));
            for _ in 0..2 {
                rig.shot(&mut edited.scene, &edited.camera, Culling::Occlusion);
                edited.play();
                fresh.play();
            }
            let edited = observe(&mut edited, &mut rig, Culling::Occlusion);
            let fresh = observe(&mut fresh, &mut rig, Culling::Off);
            assert_same(&edited.picture, &fresh.picture);
            assert_eq!(edited.hits, fresh.hits);
            edited
        });
        hits += indirect.hits.concat().len();
        assert_eq!(indirect.hits, tiled.hits);
        // The rasterisers round differently, and may disagree on a pixel at the edge of a quad that the view cuts.
        let channels = indirect.picture.iter().zip(tiled.picture.iter());
        let differing = channels.filter(|(one, other)| one.abs_diff(**other) > 2).count();
        assert!(differing < 100, "{differing} channels differ");
    }
    assert!(hits > 25, "{hits}");
}

#[test]
fn a_scene_with_figures_lights_masks_and_growing_batches_equals_one_built_from_its_lists() {
    let mut rig = with_blocks(twin::SIZE);
    for seed in seeds(2) {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        rig.settings().raster = [Raster::Indirect, Raster::Tiled][seed as usize % 2];
        let (_, mut scene) = Model::new([]);
        let art = random::add_full_art(rng, &mut scene);
        game::use_every_feature(&mut scene, &art);
        let (mut twin, camera) = (Twin::new((art, scene)), random::camera(rng, twin::SIZE));
        for step in 0..60 {
            match rng.u8(..13) {
                kind @ 0..7 => twin.edit_sprites(rng, kind),
                7 => twin.resize_batches(rng),
                8 => twin.edit_art(rng),
                _ => twin.edit_groups(rng),
            }
            if step % 15 == 10 {
                rig.shot(&mut twin.scene, &camera, Culling::Occlusion);
            }
        }
        let model = twin.model();
        for ((id, ..), (_, sprites)) in twin.groups.iter().zip(&model.groups) {
            assert!(twin.scene.sprites(*id).unwrap().eq(sprites.iter().copied()));
        }
        let (art, mut fresh) = model.build_with_art();
        game::use_every_feature(&mut fresh, &art);
        let edited = rig.shot(&mut twin.scene, &camera, Culling::Occlusion);
        assert_same(&edited, &rig.shot(&mut fresh, &camera, Culling::Off));
    }
}
