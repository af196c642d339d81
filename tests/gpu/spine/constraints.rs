//! Constraints in cases whose results can be worked out by hand.

use super::{assert_at, bone, load};
use throng::Vec2;
use throng::formats::SkeletonFile;
use throng::formats::serde_json::{Value, json};

fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// An arm of 30 and 40 units, whose target moves along the x axis by 100 units a second.
fn arm(upper: Value, ik: Value) -> SkeletonFile {
    load(json!({
        "bones": [{"name": "root"}, merged(json!({"name": "upper", "parent": "root", "length": 30}), upper),
            {"name": "lower", "parent": "upper", "x": 30, "length": 40}, {"name": "goal", "parent": "root"}],
        "ik": [merged(json!({"name": "k", "bones": ["upper", "lower"], "target": "goal"}), ik)],
        "animations": {"a": {"bones": {"goal": {"translatex": [{"value": 0.1}, {"time": 1.5, "value": 150}]}}}}}))
}

fn tip(file: &SkeletonFile, time: f32) -> Vec2 {
    bone(file, 2, time).transform_point2(Vec2::X * 40.0)
}

#[test]
fn two_bones_reach_their_target_on_the_side_that_they_bend_to() {
    for upper in [json!({}), json!({"scaleX": -1}), json!({"scaleY": -1}), json!({"scaleX": 1.2, "scaleY": 0.7})] {
        for (positive, side) in [(true, -1.0), (false, 1.0)] {
            let file = arm(upper.clone(), json!({"bendPositive": positive}));
            assert!(tip(&file, 0.5).distance(Vec2::X * 50.0) < 0.1, "{upper}: {}", tip(&file, 0.5));
            assert_eq!(bone(&file, 2, 0.5).translation.y.signum(), side, "{upper}");
        }
    }
    let reached = |ik: Value, time: f32| tip(&arm(json!({}), ik), time).x.round();
    assert_eq!(reached(json!({}), 1.4), 70.0);
    assert_eq!(reached(json!({"stretch": true}), 1.4), 140.0);
    assert_eq!([0.45, 0.7, 0.95].map(|time| reached(json!({"softness": 20}), time)), [45.0, 65.0, 70.0]);
}

#[test]
fn one_bone_points_and_is_scaled_if_it_may() {
    let aimed = |ik: Value, time| bone(&arm(json!({"rotation": 90}), merged(json!({"bones": ["upper"]}), ik)), 1, time);
    assert_at(aimed(json!({"mix": 0.5}), 0.6), [0.707, 0.707, -0.707, 0.707, 0.0, 0.0]);
    assert_at(aimed(json!({"stretch": true}), 0.6), [2.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    assert_at(aimed(json!({"stretch": true}), 0.15), [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    assert_at(aimed(json!({"compress": true, "uniform": true}), 0.15), [0.5, 0.0, 0.0, 0.5, 0.0, 0.0]);
}

#[test]
fn transform_constraints_are_absolute_or_relative_in_the_world_or_locally() {
    let followed = |options: Value| {
        let constraint = merged(json!({"name": "t", "bones": ["b"], "target": "goal", "x": 1}), options);
        let file = load(json!({
            "bones": [{"name": "root"}, {"name": "b", "parent": "root", "x": 4, "rotation": 90},
                {"name": "base", "parent": "root", "y": 100},
                {"name": "goal", "parent": "base", "x": 10, "rotation": 90, "scaleX": 2}],
            "transform": [constraint],
            "animations": {"a": {"transform": {"t": [{"time": 0.5}, {"time": 1, "mixRotate": 0, "mixX": 0.5, "mixScaleX": 0}]}}}}));
        [0.0, 1.0].map(|time| bone(&file, 1, time))
    };
    let [whole, keyed] = followed(json!({}));
    assert_at(whole, [0.0, 2.0, -1.0, 0.0, 10.0, 102.0]);
    assert_at(keyed, [0.0, 1.0, -1.0, 0.0, 7.0, 51.0]);
    assert_at(followed(json!({"relative": true}))[0], [-2.0, 0.0, 0.0, -1.0, 14.0, 102.0]);
    assert_at(followed(json!({"local": true}))[0], [0.0, 2.0, -1.0, 0.0, 11.0, 0.0]);
    assert_at(followed(json!({"local": true, "relative": true}))[0], [-2.0, 0.0, 0.0, -1.0, 15.0, 0.0]);
    assert_at(
        followed(json!({"translateMix": 0, "scaleMix": 0, "shearY": -45}))[0],
        [0.0, 1.0, -0.707, 0.707, 4.0, 0.0],
    );
}

#[test]
fn bones_lie_along_a_path_in_every_mode() {
    // Straight from the origin to (90, 0) and to (90, 120). Closed, it runs straight back in another 150 units.
    let vertices = [30, 40, 0, 0, 30, 0, 60, 0, 90, 0, 90, 40, 90, 80, 90, 120, 60, 80];
    let laid = |path: Value, options: Value| {
        let path =
            merged(json!({"type": "path", "vertexCount": 9, "vertices": vertices, "lengths": [10, 20, 30]}), path);
        let file = load(json!({
            "bones": [{"name": "root"}, {"name": "b", "parent": "root", "length": 10}, {"name": "c", "parent": "b", "length": 20}],
            "slots": [{"name": "s", "bone": "root", "attachment": "p"}],
            "skins": [{"name": "default", "attachments": {"s": {"p": path}}}],
            "path": [merged(json!({"name": "k", "bones": ["b", "c"], "target": "s", "positionMode": "fixed"}), options)],
            "animations": {"a": {"path": {"k": {"position": [{"time": 0.5}, {"time": 1, "value": 1}]}}}}}));
        [1, 2].map(|index| bone(&file, index, 0.0))
    };
    let second = |path, options| laid(path, options)[1].translation.round().to_array();
    assert_eq!(second(json!({}), json!({"position": 20, "spacing": 5})), [35.0, 0.0]);
    assert_eq!(second(json!({}), json!({"position": -20, "spacingMode": "fixed", "spacing": 5})), [-15.0, 0.0]);
    assert_eq!(second(json!({}), json!({"position": 220})), [90.0, 140.0]);
    assert_eq!(second(json!({"closed": true}), json!({"position": -60})), [30.0, 40.0]);
    assert_eq!(second(json!({"constantSpeed": false}), json!({"position": 5})), [90.0, 60.0]);
    let percent = json!({"positionMode": "percent", "position": 0.1, "spacingMode": "percent", "spacing": 0.5});
    assert_at(laid(json!({}), percent)[1], [0.0, 1.0, -1.0, 0.0, 90.0, 36.0]);
    let shared = json!({"spacingMode": "proportional", "spacing": 1, "rotateMode": "chainScale"});
    assert_at(laid(json!({}), shared)[0], [7.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    let [first, next] = laid(json!({}), json!({"position": 60, "spacing": 60, "rotateMode": "chain"}));
    assert_at(first, [0.6, 0.8, -0.8, 0.6, 60.0, 0.0]);
    assert_eq!(next.translation.round(), Vec2::new(66.0, 8.0));
    assert_at(laid(json!({}), json!({"rotation": 90}))[0], [0.0, 1.0, -1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_constraint_that_flips_between_keys_is_sharp_to_the_tick() {
    // Half of the short way round changes sides as the target passes behind the bone, at 0.43211 seconds.
    let file = load(json!({
        "bones": [{"name": "root"}, {"name": "b", "parent": "root"}, {"name": "goal", "parent": "root", "x": -90}],
        "ik": [{"name": "k", "bones": ["b"], "target": "goal", "mix": 0.5}],
        "animations": {"a": {"bones": {"goal": {"translatey": [{"value": -43.211}, {"time": 1, "value": 56.789}]}}}}}));
    assert!(bone(&file, 1, 0.432).matrix2.x_axis.y < -0.99 && bone(&file, 1, 0.433).matrix2.x_axis.y > 0.99);
    let clip = &file.skeleton.clips[0];
    for tick in 15_540..15_570 {
        assert!(super::baked::error_at(&file, 0, clip, tick as f32 / 36_000.0) < 0.5, "{tick}");
    }
    assert!(clip.samples.len() < 12, "{} samples", clip.samples.len());
}
