//! A long random run of edits, growth, reloads and resizes, with frames in flight.

use crate::cost::{HELD, WATCHED};
use crate::random::{self, pick};
use crate::rig::{Rig, assert_same};
use crate::twin::{SIZE, Twin};
use fastrand::Rng;
use throng::{Camera, Culling, Group, Pick, Raster, Text};

fn step(rng: &mut Rng, rig: &mut Rig, twin: &mut Twin) {
    let (scene, group) = (&mut twin.scene, twin.groups[0].0);
    match rng.u8(..40) {
        kind @ 0..14 => twin.edit_sprites(rng, kind / 2),
        14..17 => twin.edit_groups(rng),
        17 => twin.make_mistakes(rng, rig),
        18 => twin.fail_a_frame(rig),
        19 => rig.resize([rng.u32(1..200), rng.u32(1..200)]).unwrap(),
        20 => {
            let (image, art) = &twin.art.art[rng.usize(..twin.art.art.len())];
            scene.replace_atlas(scene.atlas_of(*image).unwrap(), art.atlas()).unwrap();
        }
        21 => {
            let sprite = random::sprite(rng, &twin.art, SIZE, 1.0).hidden(true);
            let burst = scene.add_batch(group, vec![sprite; rng.usize(..60_000)]).unwrap();
            rig.draw(scene, &Camera::new(SIZE)).unwrap();
            scene.remove_batch(burst).unwrap();
        }
        22 => {
            let font = scene.default_font().unwrap();
            let text = scene.add_text(group, &Text::new(font, "1")).unwrap();
            rig.draw(scene, &Camera::new(SIZE)).unwrap();
            scene.edit_text(text).unwrap().set(&rng.u64(..).to_string()).unwrap();
            scene.remove_batch(text).unwrap();
        }
        23 => {
            (rig.settings().raster, rig.settings().freeze_culling) =
                (pick(rng, &[Raster::Indirect, Raster::Tiled]), rng.bool())
        }
        kind => {
            let _picking = (kind == 24).then(|| scene.pick(Pick::within([0.0; 2], [50.0; 2])).unwrap());
            rig.settings().culling = pick(rng, &[Culling::Auto, Culling::Occlusion, Culling::View]);
            rig.draw(scene, &random::camera(rng, SIZE)).unwrap();
            (kind == 25).then(|| rig.capture().unwrap());
        }
    }
}

/// `THRONG_TEST_ROUNDS` makes it longer.
#[test]
fn memory_stays_flat_and_each_round_ends_as_a_fresh_build_would() {
    // Threads of its own, so that other tests' memory does not count.
    rayon::ThreadPoolBuilder::new().start_handler(|_| WATCHED.set(true)).build().unwrap().install(soak);
}

fn soak() {
    let rounds = std::env::var("THRONG_TEST_ROUNDS").map_or(8, |rounds| rounds.parse().unwrap());
    let (mut rig, mut other, rng) = (Rig::new(SIZE), Rig::new(SIZE), &mut Rng::with_seed(1));
    let (mut twin, mut held) = (Twin::new(crate::model::Model::new((0..3).map(|_| random::art(rng)))), Vec::new());
    for _ in 0..rounds {
        (0..200).for_each(|_| step(rng, &mut rig, &mut twin));
        rig.resize(SIZE).unwrap();
        (rig.settings().freeze_culling, other.settings().raster) = (false, rig.settings().raster);
        let (camera, mut fresh) = (random::camera(rng, SIZE), twin.model().build());
        // The glyphs' page decides some of a pass's features.
        for scene in [&mut twin.scene, &mut fresh] {
            let (font, group) = (scene.default_font().unwrap(), scene.add_group(Group::new()));
            scene.add_text(group, &Text::new(font, "0123456789")).and_then(|_| scene.remove_group(group)).unwrap();
        }
        assert_same(
            &rig.shot(&mut twin.scene, &camera, Culling::Occlusion),
            &other.shot(&mut fresh, &camera, Culling::Off),
        );

        // Each round starts empty, and its memory is read once what is idle has been let go.
        twin.groups.drain(..).for_each(|(group, ..)| twin.scene.remove_group(group).unwrap());
        (twin.groups, twin.dead) = (vec![(twin.scene.add_group(Group::new()), Group::new(), Vec::new())], Vec::new());
        (0..40).for_each(|_| _ = rig.draw(&mut twin.scene, &camera).unwrap());
        other.shot(&mut throng::Scene::new(), &camera, Culling::Off);
        drop(fresh);
        rig.finish().unwrap();
        held.push([rig.gpu().allocated_bytes() as isize, HELD.load(std::sync::atomic::Ordering::Relaxed)]);
    }
    let (early, late) = held.split_at(rounds / 2);
    let most = |rounds: &[[isize; 2]], kind: usize| rounds.iter().map(|held| held[kind]).max().unwrap();
    println!("{} frames; device and host bytes after each round: {held:?}", rig.totals().frames);
    assert!((0..2).all(|kind| most(late, kind) < most(early, kind) + (1 << 20)), "{held:?}");
}
