//! Spine skeletons, written by hand: what Spine's own examples lack, and what is refused.

mod atlases;
mod baked;
mod constraints;
mod random;
mod refusals;

use crate::damage::assert_warned;
use crate::files::Folder;
use crate::rig::painted;
use throng::formats::serde_json::{Value, json};
use throng::formats::{Asset, ExactPose, Loader, SkeletonFile};
use throng::{Affine2, Blend, Color, Result, Scene, Vec2, Vec4};

/// A folder with the atlas `boy.atlas`, whose images are `a` and the sequence `s01` to `s03`.
fn folder() -> Folder {
    let folder = Folder::new();
    painted(4, 1, |_, _| Color::WHITE).save(folder.path("page.png")).unwrap();
    let regions = ["a", "s01", "s02", "s03"].iter().zip(0..).map(|(name, x)| format!("{name}\nbounds: {x},0,1,1\n"));
    folder.write("boy.atlas", format!("page.png\nfilter: Linear, Linear\n{}", String::from_iter(regions)));
    folder
}

fn try_load(skeleton: &Value) -> Result<SkeletonFile> {
    let folder = folder();
    Loader::new().skeleton(folder.write("boy.json", skeleton.to_string()), None)
}

/// Loads a skeleton with a square of 100 units on each bone, and checks that its bake follows its exact poses.
fn load(mut skeleton: Value) -> SkeletonFile {
    for bone in skeleton["bones"].as_array().unwrap().clone() {
        let name = format!("on {}", bone["name"]);
        skeleton["slots"] = with(&skeleton["slots"], json!({"name": name, "bone": bone["name"], "attachment": "a"}));
        if skeleton["skins"].is_null() {
            skeleton["skins"] = json!([{"name": "default"}]);
        }
        skeleton["skins"][0]["attachments"][name] = json!({"a": {"width": 100, "height": 100}});
    }
    let file = try_load(&skeleton).unwrap();
    let parts = file.exact_pose(None, None, 0.0).unwrap().parts;
    let ys = parts.iter().filter(|part| part.image.is_some()).flat_map(|part| &part.vertices).map(|vertex| vertex.y);
    let height = ys.clone().fold(f32::MIN, f32::max) - ys.fold(f32::MAX, f32::min);
    for skin in 0..file.skeleton.skins.len() {
        let error = baked::worst_error(&file, skin, 200.0);
        assert!(error <= 0.005 * height, "the bake is {error} off, of {height}");
    }
    try_load(&skeleton).unwrap().add_to(&mut Scene::new()).unwrap();
    file
}

fn with(list: &Value, item: Value) -> Value {
    list.as_array().into_iter().flatten().cloned().chain([item]).collect()
}

/// The exact pose of the animation `a`.
fn pose(file: &SkeletonFile, time: f32) -> ExactPose {
    file.exact_pose(None, Some("a"), time).unwrap()
}

/// A bone's transform in the animation `a`, with y up as in the file.
fn bone(file: &SkeletonFile, index: usize, time: f32) -> Affine2 {
    let flip = Affine2::from_scale(Vec2::new(1.0, -1.0));
    flip * pose(file, time).bones[index].unwrap() * flip
}

/// Checks a transform's x axis, y axis and position.
#[track_caller]
fn assert_at(got: Affine2, wanted: [f32; 6]) {
    assert!(got.abs_diff_eq(Affine2::from_cols_array(&wanted), 0.02), "{got}, not {wanted:?}");
}

#[test]
fn each_version_has_its_own_curves_and_turns() {
    let turned = |version: &str, keys: Value| {
        let file = load(json!({"skeleton": {"spine": version}, "bones": [{"name": "b", "rotation": 10}],
            "animations": {"a": {"bones": {"b": {"rotate": keys}}}}}));
        [0.25, 0.5].map(|time| bone(&file, 0, time).matrix2.x_axis.to_angle().to_degrees().round())
    };
    assert_eq!(turned("3.8.99", json!([{}, {"time": 1, "angle": 280}])), [-10.0, -30.0]);
    assert_eq!(turned("4.0.64", json!([{}, {"time": 1, "value": 280}])), [80.0, 150.0]);
    let old = turned("3.8.99", json!([{"angle": 20, "curve": 0.5, "c3": 0.5}, {"time": 1, "angle": 120}]));
    let new = turned("4.2.01", json!([{"value": 20, "curve": [0.5, 20, 0.5, 120]}, {"time": 1, "value": 120}]));
    assert_eq!([old, new], [[41.0, 80.0]; 2]);
    assert_eq!(
        turned("4.1-from-4.0", json!([{"time": 0.3, "value": 5, "curve": "stepped"}, {"time": 1}])),
        [10.0, 15.0]
    );
}

#[test]
fn keys_of_one_axis_and_of_parts_of_colours_leave_the_rest() {
    let ramp = |to: f32| json!([{}, {"time": 1, "value": to}]);
    let file = load(json!({"bones": [{"name": "b", "x": 1, "y": 2, "scaleX": 2}],
        "slots": [{"name": "s", "bone": "b", "attachment": "a", "color": "ff000080", "dark": "0000ff", "blend": "screen"}],
        "skins": [{"name": "default", "attachments": {"s": {"a": {"color": "ffffff80"}}}}],
        "events": {"step": {"int": 3, "string": "left"}},
        "animations": {
            "a": {"bones": {"b": {"translatey": ramp(10.0), "scalex": ramp(3.0), "sheary": ramp(90.0)}},
                "slots": {"s": {"rgb2": [{"light": "00ff00", "dark": "000000"}, {"time": 1, "light": "0000ff", "dark": "ff0000"}]}},
                "events": [{"time": 0.5, "name": "step", "float": 1.5}]},
            "fade": {"slots": {"s": {"alpha": ramp(1.0), "rgb": [{"time": 0.5, "color": "0000ff"}]}}}}}));
    assert_at(bone(&file, 0, 0.5), [4.0, 0.0, -0.707, 0.707, 1.0, 7.0]);
    let part = &pose(&file, 0.5).parts[0];
    assert!(part.color.abs_diff_eq(Vec4::new(0.0, 0.5, 0.5, 0.25), 0.01), "{part:?}");
    assert_eq!(part.dark, Some([0.5, 0.0, 0.0].into()));
    let faded = |time| file.exact_pose(None, Some("fade"), time).unwrap().parts[0].color;
    assert!(faded(0.25).abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 0.125), 0.01));
    assert!(faded(1.0).abs_diff_eq(Vec4::new(0.0, 0.0, 1.0, 0.5), 0.01));
    assert_eq!(file.skeleton.slots[0].blend, Blend::Screen);
    assert_eq!(
        file.skeleton.clips[0].events,
        [throng::skeleton::Event::new(0.5, "step").int(3).float(1.5).text("left")]
    );
}

#[test]
fn each_mode_inherits_its_part_even_of_a_parent_that_passes_through_nothing() {
    let modes = ["normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"];
    let keys = Vec::from_iter(modes.iter().zip(0..).map(|(mode, time)| json!({"time": time, "inherit": mode})));
    let file = load(json!({
        "bones": [{"name": "p", "rotation": 90, "scaleX": 2, "scaleY": -3}, {"name": "c", "parent": "p", "x": 5},
            {"name": "old", "parent": "p", "transform": "noScaleOrReflection"}],
        "animations": {"a": {"bones": {"c": {"inherit": keys}}},
            "flip": {"bones": {"p": {"scale": [{}, {"time": 1, "y": -1}]}, "c": {"inherit": [{"inherit": "noScale"}]}}}}}));
    assert_at(bone(&file, 1, 0.0), [0.0, 2.0, 3.0, 0.0, 0.0, 10.0]);
    assert_at(bone(&file, 1, 1.0), [1.0, 0.0, 0.0, 1.0, 0.0, 10.0]);
    assert_at(bone(&file, 1, 2.0), [3.0, 0.0, 0.0, 2.0, 0.0, 10.0]);
    assert_at(bone(&file, 1, 3.0), [0.0, 1.0, 1.0, 0.0, 0.0, 10.0]);
    assert_at(bone(&file, 1, 4.0), [0.0, 1.0, -1.0, 0.0, 0.0, 10.0]);
    assert_at(bone(&file, 2, 0.0), [0.0, 1.0, -1.0, 0.0, 0.0, 0.0]);
    assert!(file.skeleton.clips.iter().all(|clip| clip.samples.len() < 20), "steps and flips need few samples");
}

#[test]
fn sequences_run_in_every_mode() {
    for (mode, wanted) in [
        ("hold", "3222222"),
        ("once", "3233333"),
        ("loop", "3231231"),
        ("pingpong", "3232123"),
        ("onceReverse", "3211111"),
        ("loopReverse", "3213213"),
        ("pingpongReverse", "3212321"),
    ] {
        let keys = json!([{"time": 0.1, "mode": mode, "index": 1, "delay": 0.1}, {"time": 0.7}]);
        let file = load(json!({"bones": [{"name": "b"}], "slots": [{"name": "s", "bone": "b", "attachment": "s"}],
            "skins": [{"name": "default", "attachments": {"s": {"s": {"sequence": {"count": 3, "digits": 2, "setup": 2}}}}}],
            "animations": {"a": {"attachments": {"default": {"s": {"s": {"sequence": keys}}}}}}}));
        let image = |frame: u8| pose(&file, f32::from(frame) * 0.1 + 0.05).parts[0].image.clone().unwrap().split_off(2);
        assert_eq!(String::from_iter((0..7).map(image)), wanted, "{mode}");
    }
}

#[test]
fn linked_meshes_follow_deform_keys_unless_they_say_not_and_skins_bring_their_bones() {
    let linked = |follows: bool| json!({"s": {"a": {"type": "linkedmesh", "parent": "a", "deform": follows}}});
    let mesh =
        json!({"type": "mesh", "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2], "vertices": [0, 0, 9, 0, 0, 9]});
    let file = load(json!({"skeleton": {"spine": "4.0.64"},
        "bones": [{"name": "b"}, {"name": "hat", "parent": "b", "skin": true, "x": 30}],
        "slots": [{"name": "s", "bone": "b", "attachment": "a"}],
        "transform": [{"name": "t", "skin": true, "bones": ["b"], "target": "hat"}],
        "skins": [{"name": "default", "attachments": {"s": {"a": mesh}}},
            {"name": "follows", "attachments": linked(true)},
            {"name": "still", "attachments": linked(false), "bones": ["hat"], "transform": ["t"]}],
        "animations": {"a": {"deform": {"default": {"s": {"a": [{}, {"time": 1, "offset": 3, "vertices": [20]}]}}}}}}));
    let parts = |skin| file.exact_pose(Some(skin), Some("a"), 0.5).unwrap().parts;
    assert_eq!(parts("follows")[0].vertices[1], Vec2::new(9.0, -10.0));
    assert_eq!(parts("still")[0].vertices[1], Vec2::new(39.0, 0.0));
    assert_eq!(["default", "still"].map(|skin| parts(skin).len()), [2, 3]);
    assert_eq!([file.skeleton.morphs.len(), file.skeleton.clips[0].samples.len()], [1, 2]);
    assert_eq!(file.skeleton.skins[2].rest.len(), 1);
}

#[test]
fn images_are_found_where_users_put_them() {
    let text = json!({"bones": [{"name": "b"}], "slots": [{"name": "s", "bone": "b"}],
        "skins": {"default": {"s": {"a": {}, "lost": {}}}}});
    let (folder, loader) = (folder(), Loader::new());
    let images = |name: &str| {
        let Asset::Skeleton(file) = loader.open(folder.write(name, format!("\u{feff}{text}")), None, None)? else {
            panic!("it is a skeleton")
        };
        assert_warned(&loader, &["has no image \"lost\"; what shows it is left out"]);
        Ok(file.atlas.unwrap().names().count())
    };
    assert_eq!(images("only.json").unwrap(), 4);
    folder.write("girl.atlas.txt", "page.png\na\nbounds: 0,0,1,1");
    assert_eq!([images("boy-pro.json").unwrap(), images("girl.json.txt").unwrap()], [4, 1]);
    crate::errors::assert_refused(images("loose.json"), &["not found", "boy.atlas and girl.atlas.txt", "loose.atlas"]);
    std::fs::create_dir(folder.path("far")).unwrap();
    crate::errors::assert_refused(images("far/lone.json"), &["its images were not found: put lone.atlas or"]);
    std::fs::create_dir(folder.path("images")).unwrap();
    std::fs::copy(folder.path("page.png"), folder.path("images/a.png")).unwrap();
    assert_eq!(images("loose.json").unwrap(), 1);
    for name in ["boy-pro.json", "boy.atlas", "page.png", "images/a.png"] {
        assert!(loader.files().contains(&folder.path(name)), "{name}");
    }
    let named = loader.skeleton(folder.path("loose.json"), Some(&folder.path("boy.atlas"))).unwrap();
    assert_eq!(named.atlas.unwrap().names().count(), 4);
}
