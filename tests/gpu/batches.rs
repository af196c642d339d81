//! Batches that grow and shrink, their slices and animations, and what a program can read of those.

use crate::errors::assert_refused;
use crate::rig::{BLUE, GREEN, RED, Rig, assert_pixels, atlas, block, numbered, stage};
use std::time::Duration;
use throng::testing::Overrides;
use throng::{Camera, Color, Direction, Emitter, Flipbook, Found, Grid, Group, Handle, Pick, Play, Sprite, Text, Vec2};

/// A batch or a single sprite, with the numbers of the sprites that it should hold.
struct Part {
    handle: Handle,
    numbers: Vec<u32>,
}

#[test]
fn batches_follow_vectors_and_keep_their_place_in_the_order() {
    const WIDTH: u32 = 64;
    for seed in 0..6 {
        let mut rig =
            Rig::overridden(Overrides { force_blocks: Some(seed % 2 == 0), ..Default::default() }, [WIDTH, 1]);
        let (rng, (mut scene, group, white)) = (&mut fastrand::Rng::with_seed(seed), stage());
        let sprite = |number: u32| block(white, [number * 7 % WIDTH, 0, 1, 1], numbered(number)).user(number.into());
        let (mut parts, mut numbers) = (Vec::<Part>::new(), 0..);
        for _ in 0..150 {
            let (at, count) = (rng.usize(..parts.len().max(1)), [1, 3, 20, 400][rng.usize(..4)]);
            match (rng.u8(..10), parts.get_mut(at)) {
                (0..4, Some(Part { handle: Handle::Batch(id), numbers: own })) => {
                    for number in numbers.by_ref().take(count) {
                        assert_eq!(scene.push(*id, sprite(number)).unwrap(), own.len());
                        own.push(number);
                    }
                }
                (4..7, Some(Part { handle: Handle::Batch(id), numbers: own })) => {
                    for _ in 0..count.min(own.len()) {
                        let index = rng.usize(..own.len());
                        assert_eq!(scene.swap_remove(*id, index).unwrap(), sprite(own.swap_remove(index)));
                    }
                }
                (7, Some(_)) => match parts.remove(at).handle {
                    Handle::Batch(id) => scene.remove_batch(id).unwrap(),
                    Handle::Sprite(id) => scene.remove(id).unwrap(),
                    Handle::Node(_) => unreachable!(),
                },
                (8, _) => {
                    let number = numbers.next().unwrap();
                    parts
                        .push(Part { handle: scene.add(group, sprite(number)).unwrap().into(), numbers: vec![number] });
                }
                _ => {
                    let own = Vec::from_iter(numbers.by_ref().take(count - 1));
                    let handle = scene.add_batch(group, own.iter().copied().map(sprite)).unwrap().into();
                    parts.push(Part { handle, numbers: own });
                }
            }
            if rng.u8(..4) > 0 {
                continue;
            }
            let all = Vec::from_iter(parts.iter().flat_map(|part| part.numbers.iter().copied()));
            assert!(scene.sprites(group).unwrap().map(|sprite| sprite.user as u32).eq(all.iter().copied()));
            let top = |x: u32| all.iter().rfind(|&number| number * 7 % WIDTH == x).copied().map(numbered);
            assert_pixels(&rig.picture(&mut scene), |x, _| top(x).unwrap_or(Color::BLACK));
            assert_eq!((scene.len(), rig.counters().visible), (all.len(), all.len() as _));
            for Part { handle, numbers } in &parts {
                let first = match *handle {
                    Handle::Sprite(id) => scene.get(id).ok(),
                    Handle::Batch(id) => scene.batch(id).unwrap().get(0),
                    Handle::Node(_) => unreachable!(),
                };
                assert_eq!(first, numbers.first().copied().map(sprite));
            }
        }
    }
}

#[test]
fn pushing_before_many_sprites_seldom_uploads_those_again() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([1, 1]), stage());
    let unseen = Sprite::new(white).at([900.0; 2]);
    let squads = [(); 20].map(|()| scene.add_batch(group, []).unwrap());
    scene.add_batch(group, vec![unseen; 20_000]).unwrap();
    let mut is_large_upload = |scene: &mut throng::Scene| {
        rig.draw(scene, &Camera::new([1, 1])).unwrap();
        rig.counters().upload_bytes > 20_000
    };
    assert!(is_large_upload(&mut scene));
    let large_uploads = (0..200).filter(|_| {
        squads.iter().for_each(|&squad| _ = scene.push(squad, unseen).unwrap());
        is_large_upload(&mut scene)
    });
    assert_eq!(large_uploads.count(), 1);

    // Slices that are only read, or not taken, are not uploaded.
    let crowd = scene.add_batch(group, vec![unseen; 4000]).unwrap();
    assert!(is_large_upload(&mut scene));
    let mut batch = scene.edit_batch(crowd).unwrap();
    let slices = batch.slices();
    let (positions, poses, tints) = (slices.positions.read(), slices.poses.read(), slices.tints.edit());
    tints[positions.len() - poses.len()] = RED;
    assert!(!is_large_upload(&mut scene));
    assert_eq!(scene.batch(crowd).unwrap().tints()[0], RED);
}

#[test]
fn filling_many_small_batches_in_turn_moves_only_their_neighbours() {
    const BATCHES: usize = 2000;
    const EACH: usize = 12;
    let mut shuffled = Vec::from_iter(0..BATCHES);
    fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
    for order in [Vec::from_iter(0..BATCHES), Vec::from_iter((0..BATCHES).rev()), shuffled] {
        let (mut rig, (mut scene, group, white)) = (Rig::new([1, 1]), stage());
        let batches = Vec::from_iter((0..BATCHES).map(|_| scene.add_batch(group, []).unwrap()));
        let mut uploads = Vec::new();
        for (turn, &batch) in order.iter().enumerate() {
            for number in batch * EACH..(batch + 1) * EACH {
                scene.push(batches[batch], Sprite::new(white).at([900.0; 2]).user(number as u64)).unwrap();
            }
            if (BATCHES / 2..BATCHES / 2 + 40).contains(&turn) {
                rig.draw(&mut scene, &Camera::new([1, 1])).unwrap();
                uploads.push(rig.counters().upload_bytes);
            }
        }
        assert!(scene.sprites(group).unwrap().map(|sprite| sprite.user as usize).eq(0..BATCHES * EACH));
        let whole_group = uploads[0];
        uploads.sort_unstable();
        assert!(uploads[uploads.len() / 2] < whole_group / 20, "{uploads:?}");
    }
}

#[test]
fn animations_parents_and_picks_follow_a_batchs_sprites() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([5, 1]), stage());
    let unit = |x: u32, color: Color| block(white, [x, 0, 1, 1], color).user(x.into());
    let units = scene.add_batch(group, []).unwrap();
    let (flag, node) = (scene.add(group, unit(4, Color::WHITE)).unwrap(), scene.add_node([1.0, 0.0]).unwrap());
    scene.attach(units, node).unwrap();
    (0..3).for_each(|x| _ = scene.push(units, unit(x, RED)).unwrap());
    scene
        .edit_batch(units)
        .unwrap()
        .range(1..3)
        .unwrap()
        .tween_tint(GREEN, throng::Tween::new(1.0).delay(1.0))
        .unwrap();
    scene.edit_in_batch(units, 2).unwrap().launch([-1.0, 0.0], Vec2::ZERO);
    let picking = scene.pick(Pick::within([0.0; 2], [5.0; 2])).unwrap();
    rig.draw(&mut scene, &Camera::new([5, 1])).unwrap();

    // The new sprites take the slot of one that was launched, and then make the flag move along.
    scene.swap_remove(units, 0).unwrap();
    (0..20).for_each(|_| _ = scene.push(units, unit(2, BLUE)).unwrap());
    rig.finish().unwrap();
    let hits = Vec::from_iter(scene.picked(&picking).unwrap().iter().map(|hit| (hit.found, hit.user)));
    assert_eq!(hits, [(Found::InBatch(units, 0), 2), (Found::InBatch(units, 1), 1), (Found::Sprite(flag), 4)]);
    scene.clock = Duration::from_secs(3);
    assert_pixels(&rig.picture(&mut scene), |x, _| [GREEN, Color::BLACK, GREEN, BLUE, Color::WHITE][x as usize]);

    assert_refused(scene.swap_remove(units, 22), &["22 is out of range in a batch of 22"]);
    let font = scene.default_font().unwrap();
    let text = scene.add_text(group, &Text::new(font, "a")).unwrap();
    let emitter = scene.add_emitter(group, &Emitter::stream(unit(0, RED), 1.0)).unwrap();
    assert_refused(scene.push(text, unit(0, RED)), &["a text"]);
    assert_refused(scene.swap_remove(emitter, 0), &["an emitter"]);
}

#[test]
fn a_growing_text_moves_no_handle_that_has_taken_over_a_holes() {
    let (mut scene, group, white) = stage();
    let (font, other) = (scene.default_font().unwrap(), scene.add_group(Group::new()));
    let text = scene.add_text(group, &Text::new(font, "a")).unwrap();
    let removed = scene.add(group, Sprite::new(white)).unwrap();
    scene.remove(removed).unwrap();
    let heir = scene.add(other, Sprite::new(white).user(7)).unwrap();
    scene.edit_text(text).unwrap().set("far more than fits").unwrap();
    assert_eq!(scene.get(heir).unwrap().user, 7);
}

#[test]
fn a_program_reads_the_frame_that_is_drawn() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([3, 1]), stage());
    let sheet = scene.add_atlas(atlas(4, 1, |x, _| numbered(x)).grid("", Grid::new([1, 1])).unwrap()).unwrap();
    let frames = scene.images(sheet).unwrap().to_vec();
    let walk = scene.add_flipbook(Flipbook::at_rate(&frames, 10.0).direction(Direction::PingPong)).unwrap();
    let die = scene.add_flipbook(Flipbook::at_rate(&frames, 10.0).once(true)).unwrap();
    let units = scene.add_batch(group, (0..3).map(|x| block(white, [x, 0, 1, 1], Color::WHITE))).unwrap();
    scene.edit_batch(units).unwrap().play(Play::new(walk).speed(1.3)).unwrap().sprite(2).unwrap().play(die).unwrap();
    for millis in (0..1000).step_by(50) {
        scene.clock = Duration::from_millis(millis);
        let picture = rig.picture(&mut scene);
        let shown = |x: u32| scene.batch(units).unwrap().now(x as usize).unwrap().sprite.image;
        assert_pixels(&picture, |x, _| numbered(frames.iter().position(|&frame| frame == shown(x)).unwrap() as u32));
    }
    let playing = |scene: &throng::Scene, index| scene.batch(units).unwrap().now(index).unwrap().playing;
    let [walking, dead] = [0, 2].map(|index| playing(&scene, index).unwrap());
    assert_eq!((walking.flipbook, walking.loops, walking.is_finished), (walk, 2, false));
    assert_eq!((dead.flipbook, dead.frame, dead.is_finished), (die, 3, true));
    scene.remove_flipbook(die).unwrap();
    assert_eq!(playing(&scene, 2), None);
}
