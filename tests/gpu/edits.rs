//! Random sequences of edits, mistakes and frames, against a plain model and a fresh build.

use super::Rig;
use crate::errors::assert_refused;
use crate::model::Model;
use crate::random::{self, pick};
use crate::rig::{BLUE, GREEN, RED, assert_pixels, assert_same, block, cases, stage};
use crate::twin::{SIZE, Twin};
use fastrand::Rng;
use proptest::prelude::*;
use std::cell::RefCell;
use throng::{Area, Camera, Clear, Color, Culling, Emitter, Error, Group, Handle, Pass, Sprite};

#[test]
fn a_scene_reached_by_edits_equals_one_built_fresh() {
    let rigs = RefCell::new((Rig::new(SIZE), Rig::new(SIZE)));
    proptest!(cases(32), |(seed: u64, steps in prop::collection::vec((0_u8..13, any::<u64>()), 20..90))| {
        let (rig, other) = &mut *rigs.borrow_mut();
        let rng = &mut Rng::with_seed(seed);
        let (mut twin, camera) = (Twin::new(Model::new((0..3).map(|_| random::art(rng)))), random::camera(rng, SIZE));
        let (mut synced, mut most_bytes) = (false, 0);
        for (kind, seed) in steps {
            let rng = &mut Rng::with_seed(seed);
            match kind {
                0..=6 => twin.edit_sprites(rng, kind),
                7 | 8 => twin.edit_groups(rng),
                9 if rng.u8(..4) == 0 => (twin.fail_a_frame(rig), synced = false).0,
                9 => twin.make_mistakes(rng, rig),
                _ => {
                    rig.settings().culling = pick(rng, &[Culling::Auto, Culling::Occlusion, Culling::View]);
                    let frame = rig.draw(&mut twin.scene, &camera).unwrap();
                    // The frame before is read, so that one is always in flight.
                    let stats = *rig.wait(frame - 1).unwrap();
                    assert!(most_bytes == 0 || stats.frame != frame - 1 || stats.counters.upload_bytes <= most_bytes, "{stats:?}");
                    // A sprite has up to 64 bytes, which a dense or scattered upload may make four times as many. The
                    // first depth, pivot or crop in a group, and so only once, costs a column.
                    let columns = if twin.touched > 0 { twin.scene.len() as u64 * 28 } else { 0 };
                    most_bytes = u64::from(synced) * (4096 + std::mem::take(&mut twin.touched) * 256 + columns);
                    synced = true;
                }
            }
        }

        let model = twin.model();
        for ((id, ..), (_, sprites)) in twin.groups.iter().zip(&model.groups) {
            assert!(twin.scene.sprites(*id).unwrap().eq(sprites.iter().copied()));
        }
        let edited = rig.shot(&mut twin.scene, &camera, Culling::Occlusion);
        assert_same(&edited, &other.shot(&mut model.build(), &camera, Culling::Off));
        assert_eq!(other.counters().drawn, model.painters_order(false).len() as u64);
        assert_eq!(rig.counters().sprites, other.counters().sprites);

        // The order alone: the same sprites, already sorted, each in a group of its own. One sorted group keeps the
        // draw on the same shader.
        let alone = |(group, sprite): (Group, Sprite)| (group.layer(0), vec![sprite]);
        let hidden = model.groups.iter().map(|(group, sprites)| (*group, sprites.iter().map(|sprite| sprite.hidden(true)).collect()));
        let flat = Model { groups: model.painters_order(false).into_iter().map(alone).chain(hidden).collect(), ..model.clone() };
        assert_same(&edited, &other.shot(&mut flat.build(), &camera, Culling::Off));
    });
}

#[test]
fn so_does_one_that_uses_every_feature_and_has_had_sprites_for_one_frame() {
    let (mut rig, mut other) = (Rig::new(SIZE), Rig::new(SIZE));
    for seed in 0..3 {
        let rng = &mut Rng::with_seed(seed);
        let (mut twin, camera) = (Twin::new(random::rich_art(rng)), random::rich_camera(rng, SIZE));
        for step in 0..60 {
            match rng.u8(..10) {
                kind @ 0..=6 => twin.edit_sprites(rng, kind),
                7 => twin.edit_groups(rng),
                _ => (0..90).for_each(|_| {
                    twin.scene.add_once(twin.groups[0].0, random::sprite(rng, &twin.art, SIZE, 9.0)).unwrap()
                }),
            }
            if step % 20 == 19 {
                rig.draw(&mut twin.scene, &camera).unwrap();
            }
        }
        let model = twin.model();
        for ((id, ..), (_, sprites)) in twin.groups.iter().zip(&model.groups) {
            assert!(twin.scene.sprites(*id).unwrap().eq(sprites.iter().copied()));
        }
        assert_same(
            &rig.shot(&mut twin.scene, &camera, Culling::Occlusion),
            &other.shot(&mut model.build(), &camera, Culling::Off),
        );
    }
}

#[test]
fn a_cleared_group_is_empty_and_keeps_its_place_in_the_passes() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([3, 1]), stage());
    let (other, red) = (scene.add_group(Group::new()), block(white, [0, 0, 3, 1], RED));
    scene.passes = vec![Pass::new().only([group, other])];
    let kept = scene.add_batch(other, [block(white, [0, 0, 1, 1], BLUE)]).unwrap();
    let node = scene.add_node([0.0, 0.0]).unwrap();
    // Enough for a defragmentation on the way, among holes, batches and sprites for one frame.
    let mut handles = Vec::from_iter((0..300).map(|_| Handle::from(scene.add(group, red).unwrap())));
    handles.extend([0, 100].map(|len| Handle::from(scene.add_batch(group, vec![red; len]).unwrap())));
    handles.push(scene.add_emitter(group, &Emitter::stream(red, 9.0)).unwrap().into());
    scene.attach(handles[0], node).unwrap();
    scene.remove_after(handles[1], 0.0).unwrap();
    assert_pixels(&rig.picture(&mut scene), |x, _| [BLUE, RED, RED][x as usize]);
    scene.add_once(group, red).unwrap();
    handles.push(scene.add(group, red).unwrap().into());

    scene.clear_group(group).unwrap();
    assert!(scene.len() == 1 && scene.has(kept) && scene.has(node) && !handles.iter().any(|&handle| scene.has(handle)));
    scene.add_once(group, block(white, [0, 0, 2, 1], GREEN)).unwrap();
    assert_pixels(&rig.shot(&mut scene, &Camera::new([3, 1]), Culling::Auto), |x, _| {
        [BLUE, GREEN, Color::BLACK][x as usize]
    });
    assert_eq!(scene.len(), 1);

    scene.remove_group(group).unwrap();
    assert!(matches!(scene.clear_group(group), Err(Error::Stale("group"))));
}

#[test]
fn an_anchored_viewport_keeps_its_size_and_follows_its_corner() {
    let (mut scene, ..) = stage();
    let inset = |anchor| Pass::new().viewport(Area::Anchored { anchor, rect: [-6, -4, 4, 3] }).clear(Clear::Color(RED));
    scene.passes = vec![inset([1.0, 1.0])];
    for (size, [left, top]) in [([20, 10], [14, 6]), ([9, 31], [3, 27]), ([5, 2], [0, 0])] {
        let inside = |x, y| (left..left + 4).contains(&x) && (top..top + 3).contains(&y);
        assert_pixels(&Rig::new(size).picture(&mut scene), |x, y| if inside(x, y) { RED } else { Color::BLACK });
    }
    scene.passes = vec![inset([f32::NAN, 1.0])];
    assert_refused(Rig::new(SIZE).draw(&mut scene, &Camera::new(SIZE)), &["from 0 to 1"]);
}
