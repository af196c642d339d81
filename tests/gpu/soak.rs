//! A long random run of edits, growth, reloads and resizes, with frames in flight.

use crate::cost::{HELD, WATCHED};
use crate::files::Folder;
use crate::game::{self, Game};
use crate::random::{self, pick};
use crate::rig::{Rig, assert_same};
use crate::twin::{SIZE, Twin};
use fastrand::Rng;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};
use throng::{Bone, Camera, Culling, Group, Key, Pick, Raster, Scene, Text};

/// Runs a test on threads of its own, and one such test at a time, so that other tests' memory does not count.
fn watched(test: fn()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    rayon::ThreadPoolBuilder::new().start_handler(|_| WATCHED.set(true)).build().unwrap().install(test);
}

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
    watched(soak);
}

#[test]
fn a_hundred_level_changes_leave_memory_flat() {
    watched(change_levels);
}

#[test]
fn so_do_a_hundred_games_with_every_feature() {
    watched(change_games);
}

/// Five games follow each other in one scene, again and again. Each is drawn once, on the rasterisers in turn.
fn change_games() {
    let (mut rig, mut scene) = (Rig::new(game::SIZE), Game::new(0).leave());
    let (mut device_bytes, mut host_bytes) = (Vec::with_capacity(100), Vec::with_capacity(100));
    for level in 0..100 {
        let mut game = Game::on(scene, level % 5 * game::VIEWS);
        game.play();
        rig.settings().raster = [Raster::Indirect, Raster::Tiled][level as usize % 2];
        rig.draw(&mut game.scene, &game.camera).unwrap();
        rig.finish().unwrap();
        device_bytes.push(rig.gpu().allocated_bytes());
        scene = game.leave();
        host_bytes.push(HELD.load(Ordering::Relaxed));
    }
    assert!(device_bytes[50..].iter().max() <= device_bytes[..50].iter().max(), "{device_bytes:?}");
    let most = |levels: &[isize]| *levels.iter().max().unwrap();
    assert!(most(&host_bytes[50..]) < most(&host_bytes[..50]) + (8 << 10), "{host_bytes:?}");
}

/// Each level has a map with a tile of 2,000 frames, which take 16 KB, and a rig whose keys take 32 KB.
fn change_levels() {
    let (mut rig, mut scene, folder) = (Rig::new([2, 1]), Scene::new(), Folder::new());
    let frames = r#"<frame tileid="1" duration="10"/>"#.repeat(2000);
    let map = format!(
        r#"<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
        <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="art/héro.png"/>
        <tile id="0"><animation>{frames}</animation></tile></tileset>
        <layer width="1" height="1"><data encoding="csv">1</data></layer></map>"#
    );
    let path = folder.write("level.tmx", map);
    let (mut device_bytes, mut host_bytes) = (Vec::with_capacity(100), Vec::with_capacity(100));
    for _ in 0..100 {
        let map = scene.load_map(&path).unwrap();
        let bones = vec![Bone { parent: None, keys: vec![Key::default(); 1000] }];
        let skeleton = scene.add_rig(throng::Rig { seconds: 1.0, bones, ..Default::default() }).unwrap();
        assert_eq!(rig.picture(&mut scene)[(0, 0)].0, [0, 255, 0, 255]);
        device_bytes.push(rig.counters().buffer_bytes);
        map.remove(&mut scene);
        scene.remove_rig(skeleton).unwrap();
        host_bytes.push(HELD.load(Ordering::Relaxed));
    }
    println!(
        "levels 20 and 100: device {} and {}, host {} and {}",
        device_bytes[19], device_bytes[99], host_bytes[19], host_bytes[99]
    );
    assert!(device_bytes[50..].iter().max() <= device_bytes[..50].iter().max(), "{device_bytes:?}");
    // Leaking either kind of clip would add 800 KB or more.
    let most = |levels: &[isize]| *levels.iter().max().unwrap();
    assert!(most(&host_bytes[50..]) < most(&host_bytes[..50]) + (64 << 10), "{host_bytes:?}");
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
        other.shot(&mut Scene::new(), &camera, Culling::Off);
        drop(fresh);
        rig.finish().unwrap();
        held.push([rig.gpu().allocated_bytes() as isize, HELD.load(Ordering::Relaxed)]);
    }
    let (early, late) = held.split_at(rounds / 2);
    let most = |rounds: &[[isize; 2]], kind: usize| rounds.iter().map(|held| held[kind]).max().unwrap();
    println!("{} frames; device and host bytes after each round: {held:?}", rig.totals().frames);
    assert!((0..2).all(|kind| most(late, kind) < most(early, kind) + (1 << 20)), "{held:?}");
}
