//! Skeletons whose bones, constraints and keys are drawn by lot.

use super::load;
use crate::rig::seeds;
use fastrand::Rng;
use throng::formats::serde_json::{Map, Value, json};

const BONES: usize = 7;
const INHERITS: [&str; 5] = ["normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"];

fn within(random: &mut Rng, reach: f32) -> f32 {
    ((random.f32() * 2.0 - 1.0) * reach * 100.0).round() / 100.0
}

fn scale(random: &mut Rng) -> f32 {
    random.choice([1.0, 1.0, 1.0, -1.0, 0.6, 1.3]).unwrap()
}

/// Three keys, which are joined in any way. Each has a value for each of `names`.
fn keys(random: &mut Rng, names: &[&str], value: impl Fn(&mut Rng) -> f32) -> Value {
    let mut key = |time: f32| {
        let mut key = Value::from_iter(names.iter().map(|&name| (name, value(random))));
        key["time"] = time.into();
        key["curve"] = match random.u8(..3) {
            0 => "stepped".into(),
            1 => names.iter().flat_map(|_| [time + 0.05, value(random), time + 0.2, value(random)]).collect(),
            _ => Value::Null,
        };
        key
    };
    json!([key(0.0), key(0.25), key(0.5)])
}

/// Bones 0 to 2 are a limb, and each later one hangs on any that is before it.
fn skeleton(random: &mut Rng) -> Value {
    let (mut bones, mut timelines) = (Vec::new(), Map::new());
    for index in 0..BONES {
        let parent = (index > 0).then(|| if index < 3 { index - 1 } else { random.usize(..index) }.to_string());
        let inherit = INHERITS[if index > 2 { random.usize(..INHERITS.len()) } else { 0 }];
        bones.push(json!({"name": index.to_string(), "parent": parent, "length": 40, "inherit": inherit,
            "x": within(random, 60.0), "y": within(random, 60.0), "rotation": within(random, 180.0),
            "scaleX": scale(random), "scaleY": scale(random)}));
        let keyed = match random.u8(..4) {
            0 => json!({"rotate": keys(random, &["value"], |random| within(random, 200.0))}),
            1 => json!({"translate": keys(random, &["x", "y"], |random| within(random, 50.0))}),
            2 => json!({"scale": keys(random, &["x", "y"], |random| random.choice([1.0, 0.0, -1.0, 1.2]).unwrap())}),
            _ => json!({"shear": keys(random, &["x", "y"], |random| within(random, 30.0))}),
        };
        timelines.insert(index.to_string(), keyed);
    }
    bones.push(json!({"name": "goal", "x": within(random, 90.0), "y": within(random, 90.0)}));
    json!({"skeleton": {"spine": "4.2.43"}, "bones": bones,
        "ik": [{"name": "k", "order": random.u8(..2), "bones": &["1", "2"][..random.usize(1..3)], "target": "goal",
            "stretch": random.bool(), "bendPositive": random.bool()}],
        "transform": [{"name": "t", "bones": [random.usize(3..BONES).to_string()], "target": "2",
            "local": random.bool(), "relative": random.bool(), "mixX": 0.5, "mixScaleX": random.u8(..2)}],
        "animations": {"a": {"bones": timelines, "ik": {"k": keys(random, &["mix", "softness"], Rng::f32)}}}})
}

/// Several of these have a bone that ignores scale under one that is flattened, where rounding must not mirror it.
#[test]
fn the_bakes_of_random_skeletons_follow_their_exact_poses() {
    for seed in seeds(70) {
        load(skeleton(&mut Rng::with_seed(seed)));
    }
}
