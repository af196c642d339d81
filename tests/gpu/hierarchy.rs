//! Nodes and rigs, against still sprites that plain matrices have placed.

use super::Rig;
use super::animation::assert_alike;
use crate::errors::assert_refused;
use crate::random::{between, pick};
use crate::rig::{BLUE, GREEN, RED, assert_pixels, assert_same, block, numbered, stage};
use std::time::Duration;
use throng::{Affine2, Bone, Color, Group, Key, Order, Parent, Play, Sprite, Vec2, limits};

#[test]
fn random_trees_match_plain_matrices_through_moves_and_removals() {
    let mut rig = Rig::new([120, 120]);
    for seed in 0..8 {
        let (rng, (mut scene, back, white)) = (&mut fastrand::Rng::with_seed(seed), stage());
        let groups = [back, scene.add_group(Group::new())];
        // Each node with its own matrix and height, and its parent's index and whether it takes only the position.
        let mut nodes = Vec::new();
        for index in 0..24 {
            let mut point = |low, high| Vec2::new(between(rng, low, high), between(rng, low, high));
            let (position, scale, turn) =
                (point(-14.0, 14.0) + if index < 2 { 60.0 } else { 0.0 }, point(0.7, 1.4), point(-3.0, 3.0));
            let (id, flip) = (scene.add_node(position).unwrap(), rng.bool());
            scene.edit_node(id).unwrap().scale_xy(scale).rotation(turn.x).height(turn.y).flip_x(flip);
            let matrix = Affine2::from_scale_angle_translation(
                scale * Vec2::new(if flip { -1.0 } else { 1.0 }, 1.0),
                turn.x,
                position,
            );
            nodes.push((id, matrix, turn.y, None));
        }
        let sprites = Vec::from_iter((0..40).map(|i| {
            let sprite = Sprite::new(white)
                .at([between(rng, -9.0, 9.0), 2.0])
                .scale_xy([9.0, 4.0])
                .rotation(rng.f32())
                .tint(numbered(i * 399_999));
            let (node, only, id) =
                (rng.usize(..24), rng.u8(..4) == 0, scene.add(groups[i as usize / 20], sprite).unwrap());
            scene.attach(id, Parent::new(nodes[node].0).position_only(only)).unwrap();
            (id, sprite, node, only)
        }));
        for round in 0..3 {
            for index in 2..24 {
                let (parent, only) = (rng.usize(..index), rng.u8(..4) == 0);
                if (round == 0 || rng.bool())
                    && scene.attach(nodes[index].0, Parent::new(nodes[parent].0).position_only(only)).is_ok()
                {
                    nodes[index].3 = Some((parent, only));
                }
            }
            let removed = (round == 1).then(|| pick(rng, &[5, 6, 7]));
            removed.inspect(|&index| scene.remove_node(nodes[index].0).unwrap());

            let inherited = |(matrix, height, alive): (Affine2, f32, bool), only| {
                (if only { Affine2::from_translation(matrix.translation) } else { matrix }, height, alive)
            };
            let mut worlds = Vec::new();
            for (index, &(id, matrix, height, parent)) in nodes.iter().enumerate() {
                let above =
                    parent.map_or((Affine2::IDENTITY, 0.0, true), |(parent, only)| inherited(worlds[parent], only));
                worlds.push((
                    above.0 * matrix,
                    above.1 + height,
                    above.2 && removed != Some(index) && (round < 2 || scene.has(id)),
                ));
                assert_eq!(scene.has(id), worlds[index].2);
            }
            let (mut model, _, white) = stage();
            for &(id, mut sprite, node, only) in &sprites {
                let (matrix, height, alive) = inherited(worlds[node], only);
                assert_eq!(scene.has(id), alive);
                let group = model.add_group(Group::new().transform(matrix).visible(alive));
                sprite.image = white;
                model.add(group, sprite.height(height)).unwrap();
            }
            assert_alike(&rig.picture(&mut scene), &rig.picture(&mut model), 3);
        }
    }
}

#[test]
fn children_inherit_tint_and_hiding_and_sort_with_their_parent() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([2, 1]), stage());
    scene.edit_group(group).unwrap().order = Order::Y;
    let [unit, hand] = [[0.0, 5.0], [0.0, -90.0]].map(|at| scene.add_node(at).unwrap());
    let tall = |x, y, color| block(white, [x, 0, 1, 400], color).at([x as f32 + 0.5, y]);
    let [sword, bar] = [0, 1].map(|x| scene.add(group, tall(x, 0.0, Color::WHITE)).unwrap());
    scene.add_batch(group, [tall(0, 0.0, BLUE), tall(1, 0.0, BLUE)]).unwrap();
    scene.edit_node(unit).unwrap().tint(Color::rgb(255, 255, 0));
    scene.edit_node(hand).unwrap().tint(Color::rgb(0, 255, 255));
    scene.attach(sword, Parent::new(hand).sorted_with(true)).unwrap();
    scene.attach(bar, Parent::new(unit).position_only(true)).unwrap();
    for (sorted, hidden, wanted) in
        [(false, false, [BLUE, Color::WHITE]), (true, false, [GREEN, Color::WHITE]), (true, true, [BLUE; 2])]
    {
        scene.attach(hand, Parent::new(unit).sorted_with(sorted)).unwrap();
        scene.edit_node(unit).unwrap().hidden(hidden);
        assert_pixels(&rig.picture(&mut scene), |x, _| wanted[x as usize]);
    }
    scene.detach(bar).unwrap();
    scene.edit(bar).unwrap().tint(RED).depth(1.0);
    scene.remove_after(unit, 0.0).unwrap();
    assert_pixels(&rig.picture(&mut scene), |x, _| [BLUE, RED][x as usize]);
    assert!(!scene.has(sword) && !scene.has(hand) && scene.groups() == [group]);
    assert_refused(scene.attach(bar, hand), &["stale node"]);
}

#[test]
fn a_chain_may_have_256_nodes_and_no_cycle() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([300, 1]), stage());
    let nodes = Vec::from_iter((0..=limits::DEPTH).map(|_| scene.add_node([1.0, 0.0]).unwrap()));
    // From both ends, so that two long chains are joined in the middle.
    (1..128)
        .chain((129..256).rev())
        .chain([128])
        .for_each(|index| scene.attach(nodes[index], nodes[index - 1]).unwrap());
    assert_refused(scene.attach(nodes[256], nodes[255]), &["too many nodes in a chain", "257"]);
    assert_refused(scene.attach(nodes[0], nodes[256]), &["too many nodes in a chain"]);
    assert_refused(scene.attach(nodes[3], nodes[200]), &["under it"]);
    assert_refused(scene.attach(nodes[3], nodes[3]), &["itself"]);
    let leaf = scene.add_batch(group, [block(white, [0, 0, 1, 1], RED); 2]).unwrap();
    let empty = scene.add_batch(group, []).unwrap();
    [leaf, empty].into_iter().for_each(|batch| scene.attach(batch, nodes[255]).unwrap());
    // Children that leave and come back cost nothing more.
    (1..60).for_each(|index| {
        scene.detach(nodes[index]).and_then(|()| scene.attach(nodes[index], nodes[index - 1])).unwrap()
    });
    assert!(scene.attach(nodes[0], nodes[256]).is_err());
    assert_pixels(&rig.picture(&mut scene), |x, _| if x == 256 { RED } else { Color::BLACK });
    scene.remove_node(nodes[0]).unwrap();
    assert!(scene.is_empty() && !scene.has(empty) && scene.has(nodes[256]));

    // A node in a reused slot starts afresh.
    let (heir, id) = (scene.add_node([7.0, 0.0]).unwrap(), scene.add(group, block(white, [0, 0, 1, 1], RED)).unwrap());
    scene.attach(id, heir).unwrap();
    assert_eq!((scene.parent(id).unwrap(), scene.parent(heir).unwrap()), (Some(heir), None));
    assert_pixels(&rig.picture(&mut scene), |x, _| if x == 7 { RED } else { Color::BLACK });
}

#[test]
fn each_figure_plays_its_rig_at_its_own_phase_on_any_day() {
    let (mut rig, (mut scene, group, white)) = (Rig::new([150, 50]), stage());
    let limb = |image, color| Sprite::new(image).pivot([0.0, 0.5]).scale_xy([12.0, 5.0]).tint(color);
    let bones = vec![
        Bone {
            parent: None,
            keys: vec![
                Key::new(0.5, [0.0, -3.0], 1.0),
                Key { scale: Vec2::new(1.5, 1.0), ..Key::new(1.5, [0.0, 3.0], -1.0) },
            ],
        },
        Bone { parent: Some(0), keys: vec![Key::new(0.0, [12.0, 0.0], 0.7)] },
    ];
    let skeleton =
        throng::Rig { seconds: 2.0, once: false, bones, parts: vec![(0, limb(white, RED)), (1, limb(white, GREEN))] };
    let [looping, once] = [false, true].map(|once| scene.add_rig(throng::Rig { once, ..skeleton.clone() }).unwrap());
    let plays = [(looping, 1.0, 0.0), (looping, 2.0, 0.3), (once, 1.0, 0.0)];
    for (x, (clip, speed, phase)) in (0..).zip(plays) {
        let (node, torch) =
            (scene.add_node([x as f32 * 45.0 + 15.2, 25.3]).unwrap(), scene.add_node([12.0, 0.0]).unwrap());
        scene.add_figure(group, node, Play::new(clip).speed(speed).phase(phase)).unwrap();
        let flame = scene.add(group, Sprite::new(white).scale(4.0).tint(BLUE)).unwrap();
        scene.attach(torch, Parent::new(node).bone(1)).and_then(|()| scene.attach(flame, torch)).unwrap();
    }
    for seconds in [0.2, 0.9, 1.8, 3.1] {
        let (mut model, _, white) = stage();
        for (x, (clip, speed, phase)) in (0..).zip(plays) {
            let time: f32 = seconds * speed + phase * 2.0;
            let t = if clip == once { (time - 0.5).clamp(0.0, 1.0) } else { 1.0 - ((time + 1.5) % 2.0 - 1.0).abs() };
            let upper = Affine2::from_scale_angle_translation(
                Vec2::new(1.0 + t / 2.0, 1.0),
                1.0 - 2.0 * t,
                Vec2::new(x as f32 * 45.0 + 15.2, 22.3 + 6.0 * t),
            );
            let lower = upper * Affine2::from_angle_translation(0.7, Vec2::X * 12.0);
            for (matrix, sprite) in [
                (upper, limb(white, RED)),
                (lower, limb(white, GREEN)),
                (lower, Sprite::new(white).at([12.0, 0.0]).scale(4.0).tint(BLUE)),
            ] {
                let group = model.add_group(Group::new().transform(matrix));
                model.add(group, sprite).unwrap();
            }
        }
        scene.clock = Duration::from_secs_f32(seconds);
        let picture = rig.picture(&mut scene);
        assert_alike(&picture, &rig.picture(&mut model), 1);
        scene.clock += Duration::from_secs(if seconds > 2.0 { 864_000 } else { 0 });
        assert_same(&rig.picture(&mut scene), &picture);
    }
    let with = |bone| throng::Rig { bones: vec![bone], ..skeleton.clone() };
    assert_refused(
        scene.add_rig(with(Bone { parent: Some(0), keys: vec![Key::default()] })),
        &["bone 0", "earlier bone"],
    );
    assert_refused(
        scene.add_rig(with(Bone { parent: None, keys: vec![Key::new(3.0, Vec2::ZERO, 0.0)] })),
        &["bone 0", "within"],
    );
    assert_refused(scene.add_rig(with(Bone { parent: None, keys: vec![Key::default()] })), &["part 1", "no bone 1"]);
}
