//! The GPU's order equals a stable sort on the CPU.
//!
//! Pixels are threaded on one snaking path, and the sprite that should come r-th covers pixels r and r + 1 of it. Each
//! pixel then shows which of two neighbours in the order is in front, and together they prove the whole order.

use crate::model::key;
use crate::random::{ORDERS, pick};
use crate::rig::{Rig, assert_pixels, block, cases, numbered, stage};
use fastrand::Rng;
use proptest::prelude::*;
use std::cell::RefCell;
use throng::{Color, Group, Order, Sprite, Vec2};

const SIDE: u32 = 512;

fn on_path(step: u32) -> [u32; 2] {
    let (x, y) = (step % SIDE, step / SIDE);
    [if y % 2 == 0 { x } else { SIDE - 1 - x }, y]
}

fn depth(rng: &mut Rng, style: u8) -> f32 {
    match style {
        0 => 0.0,
        1 => pick(rng, &[-0.0, 0.0, 1.0, -1.0, f32::MAX, f32::MIN, f32::MIN_POSITIVE, -f32::MIN_POSITIVE, 1e30]),
        2 => rng.f32() * 8.0 - 4.0,
        _ => Some(f32::from_bits(rng.u32(..))).filter(|depth| depth.is_normal()).unwrap_or(0.0),
    }
}

fn check(rig: &mut Rig, rng: &mut Rng, groups: &[(Order, u32)]) {
    let (mut scene, _, white) = stage();
    let mut shown = 0;
    for &(order, count) in groups {
        let style = rng.u8(..4);
        let keyed = |_| {
            Sprite::new(white)
                .at([rng.i8(..).into(), rng.i8(-3..3).into()])
                .depth(depth(rng, style))
                .hidden(rng.u8(..9) == 0)
        };
        let mut sprites: Vec<_> = (0..count).map(keyed).collect();
        let mut sorted: Vec<_> = sprites.iter_mut().filter(|sprite| !sprite.hidden).collect();
        sorted.sort_by(|a, b| key(order, a).partial_cmp(&key(order, b)).unwrap());
        for sprite in sorted {
            let ([x0, y0], [x1, y1]) = (on_path(shown), on_path(shown + 1));
            let wanted = block(white, [x0.min(x1), y0, x0.abs_diff(x1) + 1, y1 - y0 + 1], numbered(shown));
            // The pivot carries the sprite to its pixels, and leaves its position free to be the key.
            let pivot = Vec2::splat(0.5) + (sprite.position - wanted.position) / wanted.scale;
            *sprite = wanted.at(sprite.position).depth(sprite.depth).pivot(pivot);
            shown += 1;
        }
        let group = scene.add_group(Group::new().order(order));
        scene.add_batch(group, sprites).unwrap();
    }
    assert_pixels(&rig.picture(&mut scene), |x, y| match y * SIDE + on_path(y * SIDE + x)[0] {
        step if step <= shown && shown > 0 => numbered(step.min(shown - 1)),
        _ => Color::BLACK,
    });
    assert_eq!(rig.counters().draw_calls, 1);
}

#[test]
fn random_groups_of_any_order_sort_as_on_the_cpu() {
    let rig = RefCell::new(Rig::new([SIDE; 2]));
    let counts = prop::sample::select(vec![0, 1, 2, 33, 255, 256, 257, 2047, 2305, 5000]);
    proptest!(cases(24), |(seed: u64, groups in prop::collection::vec((prop::sample::select(&ORDERS), counts), 1..6))| {
        check(&mut rig.borrow_mut(), &mut Rng::with_seed(seed), &groups);
    });
}

#[test]
fn many_groups_and_large_groups_sort_as_on_the_cpu() {
    let (rig, rng) = (&mut Rig::new([SIDE; 2]), &mut Rng::with_seed(5));
    for count in [256, 257, 3000] {
        check(rig, rng, &vec![(Order::Y, 7); count]);
    }
    let mixed: Vec<_> = (0..2000).map(|_| (pick(rng, &ORDERS), rng.u32(..20))).collect();
    check(rig, rng, &mixed);
    // Several tiles of keys, but too few for a scan.
    check(rig, rng, &[(Order::Y, 9000), (Order::Depth, 11_000)]);
    check(rig, rng, &[(Order::Iso, 150_000), (Order::Creation, 9000), (Order::Depth, 100_000)]);
}
