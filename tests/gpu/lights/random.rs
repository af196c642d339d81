//! Random lit scenes: neither edits, culling nor blocks change a byte.

use super::Rig;
use super::model::AMBIENT;
use crate::model::Model;
use crate::random;
use crate::rig::assert_same;
use crate::twin::{SIZE, Twin};
use fastrand::Rng;
use throng::testing::Overrides;
use throng::{Culling, Lighting};

#[test]
fn a_lit_scene_reached_by_edits_equals_one_built_fresh_and_unculled() {
    let mut rig = Rig::overridden(Overrides { force_blocks: Some(true), ..Default::default() }, SIZE);
    let mut other = Rig::new(SIZE);
    let mut lights = 0;
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        // All scenes have the same art, so that few pipelines have to be compiled.
        let (art, mut scene) = Model::new((0..3).map(|index| random::art(&mut Rng::with_seed(index))));
        scene.lighting = Some(Lighting::new(AMBIENT));
        let mut twin = Twin::new((Model { lighting: scene.lighting.clone(), ..art }, scene));
        // The views are close, so that blocks have lights to reject.
        let camera = if seed < 8 { random::camera(rng, SIZE) } else { random::rich_camera(rng, SIZE) }.zoom(3.0);
        for step in 0..40 {
            match rng.u8(..8) {
                7 => twin.edit_groups(rng),
                kind => twin.edit_sprites(rng, kind),
            }
            if step % 10 == 9 {
                rig.draw(&mut twin.scene, &camera).unwrap();
            }
        }
        let model = twin.model();
        for ((id, ..), (_, sprites)) in twin.groups.iter().zip(&model.groups) {
            assert!(twin.scene.sprites(*id).unwrap().eq(sprites.iter().copied()));
        }
        let edited = rig.shot(&mut twin.scene, &camera, Culling::Occlusion);
        let fresh = &mut model.build();
        assert_same(&edited, &other.picture_from(fresh, &camera));
        assert_eq!(rig.counters().lights, other.counters().lights, "seed {seed}");
        lights += rig.counters().lights;
    }
    assert!(lights > 200, "{lights}");
}
